//! Runs a `#[kernel]` wherever it can. Needs the feature `runner`; `bake` alone has what a build
//! script needs for a [`reduction`].

mod combine;
#[cfg(feature = "runner")]
mod reduce;
mod steps;

pub use combine::{Combine, Max, Min, Sum};
pub use steps::reduction;
#[cfg(feature = "runner")]
pub use {reduce::Reduce, typeshade_runner::*};
