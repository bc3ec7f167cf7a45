//! What is done with a pass of the host's own.

mod loops;
mod mips;
mod picture;
mod present;
mod read;
