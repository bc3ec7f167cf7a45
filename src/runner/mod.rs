//! Runs a `#[kernel]` wherever it can. Needs the feature `runner`; `bake` alone has what a build
//! script needs for a [`reduction`].

mod combine;
#[cfg(feature = "kernels")]
mod reduce;
mod steps;

pub use combine::{Combine, Max, Min, Sum};
pub use steps::reduction;
#[cfg(feature = "kernels")]
pub use {reduce::Reduce, typeshade_host::runner::*};
