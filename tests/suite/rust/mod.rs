//! `#[shader]` code. Each test runs the Rust itself, and holds the drivers to what it computes.

#[macro_use]
mod probe;

mod bodies;
mod entries;
mod everyday;
mod examples;
mod hazards;
mod items;
mod library;
mod numbers;
mod public_names;
pub mod resources;
mod types;
