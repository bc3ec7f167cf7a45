//! Making mip levels.

use crate::pipelines::built_in::Resample;
use crate::resources::{Texture, channels};
use typeshade_core::Error;
use typeshade_core::glam::Vec3;
use typeshade_core::ir::Scalar;

impl Texture {
    /// Fills each level after this one from the level before it, in every layer or in this one.
    ///
    /// A texel is the mean of all that it covers, and sRGB colours are averaged as linear ones. The
    /// same shader does that on every API, so no driver's own filter shows.
    pub fn generate_mips(&self) -> Result<(), Error> {
        let descriptor = self.descriptor();
        let format = descriptor.format;
        let first = self.transferred()?.region;
        let is_float = format.has_color_aspect() && channels::scalar(format) == Scalar::F32;
        ensure!(is_float, BadResource, "texels of {format:?} have no mean");
        let whole = Texture::of(&self.gpu, self.image.clone());
        for level in first.level + 1..descriptor.levels {
            let size = descriptor.level_size(level);
            let step = descriptor.level_size(level - 1).as_vec3() / size.as_vec3();
            let is_only_layer =
                |layer: &u32| step.z > 1.0 || self.layer.is_none_or(|own| own == *layer);
            for layer in (0..size.z).filter(is_only_layer) {
                let start = Vec3::Z * layer as f32 * step.z;
                let target = whole.level(level).layer(layer);
                self.gpu.resample(
                    Resample::Shrink,
                    &whole.level(level - 1),
                    [start, step],
                    &target,
                )?;
            }
        }
        Ok(())
    }
}
