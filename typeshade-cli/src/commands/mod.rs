//! One file for each subcommand: its arguments, its help, and what it does.

pub mod check;
pub mod emit;
pub mod matrix;
pub mod probe;
pub mod reflect;
