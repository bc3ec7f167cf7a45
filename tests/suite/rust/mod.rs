//! `#[shader]` code. Each test runs the Rust itself, and holds the drivers to what it computes.

#[macro_use]
mod probe;
#[macro_use]
mod refusal;

mod bodies;
mod entries;
mod everyday;
mod examples;
mod hazards;
mod hosts;
mod implicit;
mod items;
mod iterators;
mod library;
mod macros;
mod modules;
mod numbers;
mod orders;
mod pairs;
mod ported;
mod public_names;
pub mod resources;
mod shadowing;
mod types;
mod views;
mod wide;
