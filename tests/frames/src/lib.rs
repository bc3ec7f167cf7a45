//! Frames whose pixels are worked out on the CPU. `tests/drawing` draws them on every device.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(target_arch = "wasm32")]
mod canvases;
mod check;
mod rules;
mod sheet;
mod texels;

pub mod cases;
pub mod random;

pub use check::{Failure, Outcome, refused, same, watched};
pub use sheet::{Patch, RGBA8, SIDE, cover, expect_pixels, patch_fs, patch_vs, sheet};
