//! Seeded random frames: passes, draws, writes, copies and reads, in any order.
//!
//! A model on the CPU does each step too, and every device must give its pixels. Colours have no
//! tolerance, because a frame is made only of steps whose result is exact:
//!
//! - No pixel's centre is on an edge, and no triangle is clipped. With four samples, only
//!   rectangles of whole pixels are drawn, and with no scissor. There are no lines.
//! - Each channel of a new colour is 0 or 1, so every blend gives a small whole number.
//! - Textures are loaded, and not filtered.
//! - A triangle has one depth, which is never that of a clear. Depths are read to within 1e-4.
//!
//! The chosen cases have lines, filters and fractional blends, each with its tolerance.

mod choices;
mod frame;
mod geometry;
mod image;
mod model;
mod pass;
mod shaders;

use crate::check::{Outcome, all};
use typeshade::host::Gpu;

/// Draws the frame of each seed. A failure lists the steps of its frame.
pub async fn frames(gpu: &Gpu, seeds: impl IntoIterator<Item = u32>) -> Outcome {
    let module = shaders::module()?;
    let mut outcomes = Vec::new();
    for seed in seeds {
        outcomes.push(frame::run(gpu, &module, seed.into()).await);
    }
    all(outcomes)
}
