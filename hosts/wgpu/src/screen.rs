//! A canvas or a window, to show a target on.

use crate::WgpuDevice;
use typeshade_core::Error;
use typeshade_core::glam::UVec2;
use wgpu::CurrentSurfaceTexture::{Occluded, Suboptimal, Success, Timeout};
use wgpu::util::TextureBlitter;

/// A surface that shows a [`target`](WgpuDevice::target)'s colours as they are, as GL's `present` does.
pub struct WgpuScreen {
    gpu: WgpuDevice,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
    blitter: TextureBlitter,
}

impl WgpuDevice {
    /// Claims a canvas or a window of some size. Make another if the size changes, or the device is lost.
    pub fn screen(
        &self,
        target: impl Into<wgpu::SurfaceTarget<'static>>,
        size: UVec2,
    ) -> Result<WgpuScreen, Error> {
        self.record.require("maxTextureDimension2D", size.max_element().into())?;
        let refusal = |why: &dyn std::fmt::Display| self.record.refusal("a surface", why);
        let surface = self.instance.create_surface(target).map_err(|why| refusal(&why))?;
        let settings = surface.get_default_config(&self.adapter, size.x.max(1), size.y.max(1));
        let settings = settings.ok_or_else(|| refusal(&"this adapter cannot draw to it"))?;
        let format = settings.format.remove_srgb_suffix();
        surface.configure(&self.device, &wgpu::SurfaceConfiguration { format, ..settings });
        Ok(WgpuScreen {
            gpu: self.clone(),
            surface,
            format,
            blitter: TextureBlitter::new(&self.device, format),
        })
    }
}

#[cfg(target_arch = "wasm32")]
impl WgpuDevice {
    /// The [`screen`](Self::screen) of a canvas, at its size.
    pub fn screen_on(
        &self,
        canvas: &wgpu::web_sys::HtmlCanvasElement,
    ) -> Result<WgpuScreen, Error> {
        self.screen(
            wgpu::SurfaceTarget::Canvas(canvas.clone()),
            UVec2::new(canvas.width(), canvas.height()),
        )
    }
}

impl WgpuScreen {
    /// Copies a target to it. A window that cannot be seen skips the frame.
    pub fn present(&self, target: &wgpu::TextureView) -> Result<(), Error> {
        let WgpuDevice { device, queue, record, .. } = &self.gpu;
        record.alive()?;
        let frame = match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => frame,
            Timeout | Occluded => return Ok(()),
            other => {
                return Err(record
                    .refusal("a frame", format!("{other:?}"))
                    .help("make the screen again")
                    .into());
            }
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        self.blitter.copy(
            device,
            &mut encoder,
            target,
            &frame.texture.create_view(&Default::default()),
        );
        queue.submit([encoder.finish()]);
        queue.present(frame);
        Ok(())
    }
}

impl std::fmt::Debug for WgpuScreen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("WgpuScreen").field(&self.format).finish()
    }
}
