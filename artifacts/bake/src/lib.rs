//! Turns modules into constants at build time, so that a program has no compiler in it.
//!
//! A build script gives modules to a [`Bakery`]. The program has [`include_baked!`], and hands each
//! [`Baked`] to a host where it would hand a module.

#![forbid(unsafe_code)]

mod baked;
mod bakery;
mod facts;
mod options;

pub use baked::{Baked, BakedKernel};
#[doc(hidden)]
pub use baked::{BakedArtifact, BakedEntry, BakedPass};
pub use bakery::Bakery;
pub use options::Options;
#[doc(hidden)]
pub use typeshade_artifact::{Target, needs::Language, pass::Variant};

/// Declares a `static` for each module and kernel that the build script baked.
#[macro_export]
macro_rules! include_baked {
    () => {
        use $crate as __typeshade_bake;
        include!(concat!(env!("OUT_DIR"), "/typeshade.rs"));
    };
}
