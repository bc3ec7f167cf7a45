//! The swapchain of a window or a canvas.

use crate::device::{Record, Window};
use typeshade_core::glam::UVec2;
use typeshade_core::{Code, Diagnostic, Error};
use wgpu::CurrentSurfaceTexture::{Occluded, Outdated, Suboptimal, Success, Timeout};
use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};

pub(super) struct Swapchain {
    pub surface: wgpu::Surface<'static>,
    /// What it is configured for, unless it must be configured again.
    size: Option<UVec2>,
    /// The frame that is being drawn.
    pub frame: Option<wgpu::SurfaceTexture>,
}

impl Swapchain {
    pub fn new(instance: &wgpu::Instance, window: &Window) -> Result<Self, Error> {
        #[cfg(target_arch = "wasm32")]
        let target = wgpu::SurfaceTarget::Canvas(window.clone());
        #[cfg(not(target_arch = "wasm32"))]
        let target = wgpu::SurfaceTarget::from(window.clone());
        let refusal = |why: wgpu::CreateSurfaceError| {
            Diagnostic::new(Code::NoDevice, "wgpu cannot draw to the window").note(why.to_string())
        };
        Ok(Self {
            surface: instance.create_surface(target).map_err(refusal)?,
            size: None,
            frame: None,
        })
    }

    /// The texture of the next frame. `None` if the window is hidden.
    pub fn acquire(
        &mut self,
        (adapter, device): (&wgpu::Adapter, &wgpu::Device),
        record: &Record,
        size: UVec2,
    ) -> Result<Option<wgpu::Texture>, Error> {
        // A window that was resized makes the swapchain out of date, which a second try mends.
        for _ in 0..2 {
            if self.size.replace(size) != Some(size) {
                self.frame = None;
                self.configure(adapter, device, record, size)?;
            }
            match self.surface.get_current_texture() {
                Success(frame) | Suboptimal(frame) => {
                    return Ok(Some(self.frame.insert(frame).texture.clone()));
                }
                Timeout | Occluded => break,
                Outdated => self.size = None,
                other => return Err(record.refusal("a frame", format!("{other:?}")).into()),
            }
        }
        Ok(None)
    }

    fn configure(
        &self,
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        record: &Record,
        size: UVec2,
    ) -> Result<(), Error> {
        let has = self.surface.get_capabilities(adapter);
        let format =
            has.formats.iter().copied().find(|format| matches!(format, Bgra8Unorm | Rgba8Unorm));
        let defaults = self.surface.get_default_config(adapter, size.x, size.y);
        let Some((format, defaults)) = format.zip(defaults) else {
            return Err(record.refusal("a surface", "it has no plain 8-bit format").into());
        };
        // The first mode that a surface lists need not wait for the display.
        let present_mode = wgpu::PresentMode::Fifo;
        self.surface
            .configure(device, &wgpu::SurfaceConfiguration { format, present_mode, ..defaults });
        Ok(())
    }
}
