//! Textures, and parts of them.

use crate::device::{Descriptor, Rectangle, Region, Texels, TextureDescriptor, Transfer};
use crate::gpu::Gpu;
use crate::queue::Object;
use crate::support::cold;
use std::cell::Cell;
use std::rc::Rc;
use typeshade_core::glam::{UVec2, UVec3, Vec3Swizzles};
use typeshade_core::ir::Dimension;
use typeshade_core::{Error, problem};
use wgpu_types::{TextureFormat, TextureFormatFeatureFlags, TextureFormatFeatures, TextureUsages};

/// A texture on a device, or a part of one. A clone shares it.
///
/// [`level`](Self::level), [`layer`](Self::layer) and [`area`](Self::area) give a part, which can be
/// written, read and copied as the whole can. Row 0 is the top of a picture on every API.
///
/// ```no_run
/// # use typeshade_host::*;
/// # fn glyph(gpu: &Gpu) -> Result<(), typeshade_core::Error> {
/// let atlas = gpu.texture(TextureDescriptor::d2([256, 256], TextureFormat::R8Unorm))?;
/// atlas.area([16, 0], [2, 2]).write(&[0_u8, 255, 255, 0])?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Texture {
    pub(crate) gpu: Gpu,
    pub(crate) image: Rc<Image>,
    pub(crate) level: Option<u32>,
    pub(crate) layer: Option<u32>,
    pub(crate) area: Option<Rectangle>,
}

/// A whole texture.
pub(crate) struct Image {
    pub object: Object,
    pub descriptor: TextureDescriptor,
    pub features: TextureFormatFeatures,
    /// Whether a pass has left it with nothing in it.
    pub is_discarded: Cell<bool>,
}

impl Image {
    pub fn is_renderable(&self) -> bool {
        self.features.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT)
            && self.descriptor.dimension != Dimension::D1
    }

    pub fn is_filterable(&self) -> bool {
        self.features.flags.contains(TextureFormatFeatureFlags::FILTERABLE)
            && !self.descriptor.format.is_depth_stencil_format()
    }

    #[inline]
    pub fn check_is_whole(&self) -> Result<(), Error> {
        if !self.is_discarded.get() {
            return Ok(());
        }
        cold(|| {
            let problem = problem!(BadResource, "a pass has discarded what this texture held");
            Err(problem.help("clear it in a pass first, or do not `discard` it").into())
        })
    }
}

impl Gpu {
    /// A texture of zeros.
    pub fn texture(&self, descriptor: TextureDescriptor) -> Result<Texture, Error> {
        self.create_texture(descriptor, true)
    }

    fn create_texture(
        &self,
        descriptor: TextureDescriptor,
        is_zeroed: bool,
    ) -> Result<Texture, Error> {
        self.check_texture(&descriptor)?;
        let object =
            self.queue.create(Descriptor::Texture { descriptor: &descriptor, is_zeroed })?;
        Ok(Texture::new(self, object, descriptor))
    }

    /// A texture with these texels in its level 0, as [`Texture::write`] takes them.
    pub fn texture_with<P: bytemuck::NoUninit>(
        &self,
        descriptor: TextureDescriptor,
        texels: &[P],
    ) -> Result<Texture, Error> {
        let texture = self.create_texture(descriptor, descriptor.levels > 1)?;
        texture.write(texels).map(|()| texture)
    }

    /// What the device can do with a format. Fails if it lacks the format.
    pub(crate) fn format_features(
        &self,
        format: TextureFormat,
    ) -> Result<TextureFormatFeatures, Error> {
        let features = self.queue.device.format_features(format);
        let adapter = &self.record().adapter;
        if features.allowed_usages.is_empty() {
            let problem = problem!(DeviceLacks, "{adapter} lacks the format {format:?}");
            return Err(problem.help("a compressed format needs a `wish` for its feature").into());
        }
        Ok(features)
    }

    pub(crate) fn check_texture(&self, descriptor: &TextureDescriptor) -> Result<(), Error> {
        let TextureDescriptor { dimension, size, format, levels, samples, is_storage } =
            *descriptor;
        let record = self.record();
        record.alive()?;
        let has_shape = match dimension {
            Dimension::D1 => size.y == 1 && size.z == 1,
            Dimension::D2 => size.z == 1,
            Dimension::Cube => size.x == size.y && size.z == 6,
            Dimension::CubeArray => size.x == size.y && size.z.is_multiple_of(6),
            Dimension::D2Array | Dimension::D3 => true,
        };
        let is_whole_blocks = size % descriptor.block() == UVec3::ZERO;
        ensure!(
            has_shape && is_whole_blocks && size.min_element() > 0,
            BadResource,
            "a {dimension} texture of {format:?} cannot have the size {size}"
        );
        let most = descriptor.most_levels();
        ensure!(
            (1..=most).contains(&levels),
            BadResource,
            "a {size} texture has 1 to {most} levels"
        );
        let is_flat = !matches!(dimension, Dimension::D1 | Dimension::D3);
        let is_plain = !format.is_compressed() && !format.is_depth_stencil_format();
        ensure!(is_flat || is_plain, BadResource, "a {dimension} texture cannot be of {format:?}");
        ensure!(
            samples == 1
                || samples == 4 && dimension == Dimension::D2 && levels == 1 && !is_storage,
            BadResource,
            "a texture has 1 sample, or 4 if it is 2D, has one level and is not for storage"
        );

        let (side, layers) = match dimension {
            Dimension::D1 => ("maxTextureDimension1D", 1),
            Dimension::D3 => ("maxTextureDimension3D", 1),
            _ => ("maxTextureDimension2D", size.z),
        };
        record.require(side, descriptor.longest_side().into())?;
        record.require("maxTextureArrayLayers", layers.into())?;
        let features = self.format_features(format)?;
        let adapter = &record.adapter;
        let has_cube_arrays =
            record.granted.extensions.contains(typeshade_artifact::needs::core::CUBE_ARRAYS);
        ensure!(
            dimension != Dimension::CubeArray || has_cube_arrays,
            DeviceLacks,
            "{adapter} lacks cube arrays"
        );
        ensure!(
            features.flags.sample_count_supported(samples),
            DeviceLacks,
            "{adapter} cannot multisample {format:?}"
        );
        ensure!(
            !is_storage || features.allowed_usages.contains(TextureUsages::STORAGE_BINDING),
            DeviceLacks,
            "{adapter} has no storage textures of {format:?}"
        );
        Ok(())
    }
}

impl Texture {
    pub(crate) fn new(gpu: &Gpu, object: Object, descriptor: TextureDescriptor) -> Self {
        let features = gpu.queue.device.format_features(descriptor.format);
        Self::of(
            gpu,
            Rc::new(Image { object, descriptor, features, is_discarded: Cell::new(false) }),
        )
    }

    pub(crate) fn of(gpu: &Gpu, image: Rc<Image>) -> Self {
        Self { gpu: gpu.clone(), image, level: None, layer: None, area: None }
    }

    /// What the whole texture was made from.
    pub fn descriptor(&self) -> TextureDescriptor {
        self.image.descriptor
    }

    /// Its format.
    pub fn format(&self) -> TextureFormat {
        self.image.descriptor.format
    }

    /// The width and the height of this part.
    pub fn size(&self) -> UVec2 {
        self.area.map_or_else(|| self.level_size().xy(), |area| area.size)
    }

    fn level_size(&self) -> UVec3 {
        self.image.descriptor.level_size(self.level.unwrap_or(0))
    }

    /// One mip level. It can be bound while a pass draws to another.
    #[must_use]
    pub fn level(&self, level: u32) -> Self {
        Self { level: Some(level), ..self.clone() }
    }

    /// One layer of an array, one face of a cube, or one slice of a 3D texture.
    #[must_use]
    pub fn layer(&self, layer: u32) -> Self {
        Self { layer: Some(layer), ..self.clone() }
    }

    /// A rectangle, by its top left corner in the level and its size.
    #[must_use]
    pub fn area(&self, origin: impl Into<UVec2>, size: impl Into<UVec2>) -> Self {
        Self { area: Some(Rectangle { origin: origin.into(), size: size.into() }), ..self.clone() }
    }

    /// The texels of this part, which is in level 0 unless it names another.
    pub(crate) fn texels(&self) -> Result<Texels, Error> {
        self.gpu.record().alive()?;
        let level = self.level.unwrap_or(0);
        let levels = self.image.descriptor.levels;
        ensure!(level < levels, BadResource, "a texture of {levels} levels has no level {level}");
        let whole = self.level_size();
        let origin =
            self.area.map_or(UVec2::ZERO, |area| area.origin).extend(self.layer.unwrap_or(0));
        let size = self.size().extend(if self.layer.is_some() { 1 } else { whole.z });
        let end = origin.saturating_add(size);
        ensure!(
            end.cmple(whole).all(),
            BadResource,
            "a level of {whole} has no texels from {origin} to {end}"
        );
        Ok(Texels { texture: self.image.object.id, region: Region { level, origin, size } })
    }

    /// As [`texels`](Self::texels), for a write, a read or a copy.
    pub(crate) fn transferred(&self) -> Result<Texels, Error> {
        let texels = self.texels()?;
        self.image.check_is_whole()?;
        let descriptor = &self.image.descriptor;
        if descriptor.samples > 1 {
            let problem = problem!(BadResource, "only a pass can reach a multisampled texture");
            return Err(problem.help("`resolve` it into one with a single sample").into());
        }
        let Region { origin, size, .. } = texels.region;
        let block = descriptor.block();
        let end = origin + size;
        let ends_well = (end % block).cmpeq(UVec3::ZERO) | end.cmpeq(self.level_size());
        ensure!(
            origin % block == UVec3::ZERO && ends_well.all(),
            BadResource,
            "the texels from {origin} to {end} are not whole blocks of {block}"
        );
        Ok(texels)
    }

    /// As [`transferred`](Self::transferred), for what WebGPU does only to whole levels of depth.
    fn copied(&self) -> Result<Texels, Error> {
        let is_whole = self.size() == self.level_size().xy();
        let is_depth = self.format().is_depth_stencil_format();
        ensure!(
            is_whole || !is_depth,
            BadResource,
            "depth is written and copied only in whole layers"
        );
        self.transferred()
    }

    /// Replaces its texels: layer by layer, then row by row from the top, with no padding. A
    /// compressed format takes rows of blocks. Commands before this see the old texels.
    pub fn write<P: bytemuck::NoUninit>(&self, texels: &[P]) -> Result<(), Error> {
        self.write_bytes(bytemuck::cast_slice(texels))
    }

    fn write_bytes(&self, bytes: &[u8]) -> Result<(), Error> {
        let to = self.copied()?;
        let format = self.format();
        let is_writable =
            format == TextureFormat::Depth16Unorm || !format.is_depth_stencil_format();
        ensure!(is_writable, BadResource, "only a pass can write {format:?}");
        let size = to.region.size;
        let wanted = self.image.descriptor.bytes_in(size);
        let given = bytes.len() as u64;
        ensure!(
            given == wanted,
            BadResource,
            "{size} texels of {format:?} are {wanted} bytes, not {given}"
        );
        if bytes.is_empty() {
            return Ok(());
        }
        self.gpu.queue.before_write(to.texture)?;
        self.gpu.queue.device.write_texture(to, bytes)
    }

    /// Replaces its texels with an image, a canvas or a video frame of the same size.
    ///
    /// The texture has four bytes a texel. `premultiplied` is whether it holds colours multiplied
    /// by their alpha.
    #[cfg(target_arch = "wasm32")]
    pub fn write_image(
        &self,
        image: &wgpu_types::ExternalImageSource,
        premultiplied: bool,
    ) -> Result<(), Error> {
        let to = self.transferred()?;
        let TextureDescriptor { format, dimension, .. } = self.descriptor();
        let is_flat = !matches!(dimension, Dimension::D1 | Dimension::D3);
        ensure!(
            is_flat && format.remove_srgb_suffix() == TextureFormat::Rgba8Unorm,
            BadResource,
            "an image goes into a flat texture of Rgba8Unorm or Rgba8UnormSrgb"
        );
        let size = UVec3::new(image.width(), image.height(), 1);
        let wanted = to.region.size;
        ensure!(size == wanted, BadResource, "an image of {size} is written to {wanted} texels");
        if size.min_element() == 0 {
            return Ok(());
        }
        self.gpu.queue.before_write(to.texture)?;
        self.gpu.queue.device.write_image(to, image, premultiplied)
    }

    /// Copies its texels to a part of the same size and format, on the device.
    ///
    /// WebGL2 copies only what it can draw to, so that holds everywhere.
    pub fn copy_to(&self, other: &Self) -> Result<(), Error> {
        Gpu::owns(&self.gpu.queue, &other.gpu.queue)?;
        let from = self.copied()?;
        let to = other.copied()?;
        let [own, wanted] =
            [(self, from), (other, to)].map(|(part, texels)| (texels.region.size, part.format()));
        ensure!(
            own == wanted,
            BadResource,
            "{} texels of {:?} are copied to {} of {:?}",
            own.0,
            own.1,
            wanted.0,
            wanted.1
        );
        let is_renderable = self.image.is_renderable() && other.image.is_renderable();
        ensure!(
            is_renderable,
            DeviceLacks,
            "{:?} cannot be drawn to here, and so not copied",
            own.1
        );
        let is_volume = self.descriptor().dimension == Dimension::D3;
        let shares_layers =
            is_volume || from.region.origin.z.abs_diff(to.region.origin.z) < own.0.z;
        let is_same =
            from.texture == to.texture && from.region.level == to.region.level && shares_layers;
        ensure!(!is_same, BadResource, "a copy cannot be within one layer of one level");
        if own.0.min_element() > 0 {
            self.gpu.queue.recording.borrow_mut().transfer(Transfer::Texture { from, to });
        }
        Ok(())
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Texture").field(&self.image.descriptor).finish()
    }
}
