//! Frames whose pixels are worked out on the CPU. `tests/drawing` draws them on every device.

#[cfg(target_arch = "wasm32")]
mod browser;
mod check;
mod rules;
mod sheet;
mod texels;

pub mod cases;
pub mod random;

pub use check::{Failure, Outcome, same, watched};
pub use sheet::{Patch, SIDE, expect_pixels, patch_fs, patch_vs, sheet};
