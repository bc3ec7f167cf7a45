//! Shows the particles on the page's canvas.

use crate::galaxy::View;
use typeshade::Error;
use typeshade::host::{Canvas, Gpu, WgpuScreen};

/// On WebGL2 the context is the canvas's already.
pub struct Screen(Option<WgpuScreen>);

impl Screen {
    pub fn new(gpu: &Gpu, canvas: &Canvas) -> Result<Self, Error> {
        let Gpu::Wgpu(gpu) = gpu else { return Ok(Self(None)) };
        Ok(Self(Some(gpu.screen_on(canvas)?)))
    }

    pub fn show(&self, view: &View) -> Result<(), Error> {
        match view {
            View::Wgpu(.., target) => self.0.iter().try_for_each(|screen| screen.present(target)),
            View::Gl(.., target) => target.present(),
        }
    }
}
