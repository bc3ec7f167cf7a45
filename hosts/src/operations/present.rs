//! Showing a picture in a window or on a canvas.

use crate::device::TextureDescriptor;
use crate::gpu::Gpu;
use crate::pipelines::built_in::Resample;
use crate::resources::{Faults, Texture, channels};
use typeshade_core::Error;
use typeshade_core::glam::{Vec3, vec3};
use typeshade_core::ir::Scalar;

impl Gpu {
    /// Submits the frame, and shows a picture in the window or on the canvas that the device was
    /// booted with. Its stored colours are shown as they are, and opaque.
    ///
    /// The canvas or the swapchain takes the picture's size. So to resize, draw a picture of the new
    /// size. Natively this waits for the display's refresh, and a hidden window skips the frame.
    pub fn present(&self, picture: &Texture) -> Result<(), Error> {
        Gpu::owns(&self.queue, &picture.gpu.queue)?;
        let region = picture.transferred()?.region;
        let format = picture.format();
        let is_colour = format.has_color_aspect() && channels::scalar(format) == Scalar::F32;
        let is_flat = region.size.z == 1 && region.size.min_element() > 0;
        ensure!(is_colour && is_flat, BadResource, "only one layer of colours can be shown");
        self.kept::<Faults>().poll_used()?;

        let device = &self.queue.device;
        let mut acquired = None;
        let frame = self.queue.register(0, |id| {
            device.acquire_frame(id, picture.size()).map(|format| acquired = format)
        })?;
        let Some(frame_format) = acquired else { return self.submit() };
        let frame = Texture::new(self, frame, TextureDescriptor::d2(picture.size(), frame_format));

        let top = region.origin.as_vec3();
        let walk = if self.queue.quirks.window_is_upside_down {
            [top + Vec3::Y * (region.size.y - 1) as f32, vec3(1.0, -1.0, 1.0)]
        } else {
            [top, Vec3::ONE]
        };
        self.resample(Resample::Show { is_srgb: format.has_srgb_suffix() }, picture, walk, &frame)?;
        self.submit()?;
        device.present(frame.image.object.id)
    }

    /// Waits until it is time to draw the next frame: in a browser, for `requestAnimationFrame`.
    /// Natively [`present`](Self::present) has waited already.
    pub async fn next_frame(&self) {
        #[cfg(target_arch = "wasm32")]
        crate::support::browser::next_frame().await;
    }
}
