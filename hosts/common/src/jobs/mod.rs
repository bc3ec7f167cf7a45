//! One job, described once, for any driver to run offscreen.

pub(crate) mod checked;
mod inputs;
mod job;
mod objects;

pub use inputs::Inputs;
pub use job::{Bound, Job, dispatch_uniform};
pub use objects::Objects;

use crate::{Format, Host, Shader, TextureData};
use typeshade_core::Error;
use typeshade_core::glam::UVec2;

/// A driver that runs one job at a time, offscreen, and waits for the result.
///
/// Each call builds its pipeline afresh, so this suits tools and tests rather than a frame loop.
pub trait Device: Host {
    /// The driver and the hardware.
    fn name(&self) -> String {
        self.record().adapter.to_string()
    }

    /// Runs a portable kernel for `count` elements, and returns them. It fills the dispatch uniform.
    ///
    /// Fails with SD0205 if the driver ends one of its loops early.
    fn run_kernel(
        &self,
        module: &dyn Shader,
        entry: &str,
        count: u32,
        inputs: &Inputs,
    ) -> Result<Vec<u32>, Error>;

    /// Draws triangles with the pipeline that has `entry`, and returns the colours at location 0.
    fn draw(
        &self,
        module: &dyn Shader,
        entry: &str,
        draw: &Draw,
        inputs: &Inputs,
    ) -> Result<TextureData, Error>;
}

/// One draw of a list of triangles into a target that starts as zero, with its depth at 1.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    /// The target's size in pixels.
    pub size: UVec2,
    /// The target's format.
    pub format: Format,
    /// How many vertices.
    pub vertices: u32,
    /// How many instances.
    pub instances: u32,
    /// How a fragment meets the colour already there.
    pub blend: Blend,
    /// Whether only the nearest fragment counts.
    pub depth_test: bool,
}

impl Draw {
    /// One instance into an `rgba8unorm` target, with no blending and no depth test.
    pub fn new(size: UVec2, vertices: u32) -> Self {
        Self {
            size,
            format: Format::Rgba8Unorm,
            vertices,
            instances: 1,
            blend: Blend::Replace,
            depth_test: false,
        }
    }
}

/// How a fragment meets the colour already in the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// It takes its place.
    Replace,
    /// The two add up.
    Add,
    /// Blend source 0, plus the target times blend source 1.
    DualSource,
}
