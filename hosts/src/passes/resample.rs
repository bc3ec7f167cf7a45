//! Draws one texture from the texels of another.

use crate::binding::Binder;
use crate::binding::signature::hash;
use crate::device::TextureDescriptor;
use crate::gpu::Gpu;
use crate::pipelines::built_in::{BuiltIn, Resample};
use crate::queue::{Shape, Writer};
use crate::resources::{Image, Texture, channels};
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::data::Sampler;
use typeshade_core::glam::Vec3;
use typeshade_core::ir::Scalar;
use wgpu_types::TextureFormat;

impl Gpu {
    /// Fills one layer of `target`. Its pixel `p` is made from the texels at `first + p * step` in
    /// the level of `source`.
    pub(crate) fn resample(
        &self,
        how: Resample,
        source: &Texture,
        [first, step]: [Vec3; 2],
        target: &Texture,
    ) -> Result<(), Error> {
        let source = Texture::of(self, source.image.clone()).level(source.level.unwrap_or(0));
        let program =
            self.built_in(BuiltIn::Resample(how, source.descriptor().dimension, target.format()))?;
        let job = [first.extend(source.size().x as f32), step.extend(0.0)];
        let give = |binder: &mut Binder| {
            binder.give_value(hash("job"), &job);
            binder.give(hash("source"), &source);
            binder.give(hash("nearest"), &Sampler::default());
        };
        self.pass([target.clear(0)])?.draw_program(&program, &(0..3).into(), give)
    }

    /// A texture from the pool, which holds anything.
    pub(crate) fn scratch(&self, descriptor: TextureDescriptor) -> Result<Texture, Error> {
        let object = self.queue.acquire(Shape::Texture(descriptor), Writer::Command)?;
        Ok(Texture::new(self, object, descriptor))
    }

    /// SwiftShader copies the edges of a cube's faces to their neighbours only for a draw.
    pub(super) fn mend_seams(&self, cube: &Rc<Image>) -> Result<(), Error> {
        if channels::scalar(cube.descriptor.format) != Scalar::F32 {
            return Ok(());
        }
        let pixel = self.scratch(TextureDescriptor::d2([1, 1], TextureFormat::Rgba32Uint))?;
        let cube = Texture::of(self, cube.clone());
        let mut levels = (0..cube.descriptor().levels).map(|level| cube.level(level));
        levels.try_for_each(|level| self.resample(Resample::Bits, &level, [Vec3::ZERO; 2], &pixel))
    }
}
