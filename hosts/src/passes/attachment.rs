//! What a pass draws to.

use crate::device::{Surface, Target, Targets};
use crate::gpu::Gpu;
use crate::pipelines::Formats;
use crate::resources::{Texture, channels};
use typeshade_core::Error;
use typeshade_core::glam::{IVec4, UVec4, Vec4};
use typeshade_core::ir::Scalar;
use wgpu_types::{TextureFormat, TextureFormatFeatureFlags};

/// A colour, or a depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClearValue([f64; 4]);

macro_rules! clear_values {
    ($($type:ty => |$value:ident| $lanes:expr;)*) => {$(
        impl From<$type> for ClearValue {
            fn from($value: $type) -> Self {
                Self($lanes.map(f64::from))
            }
        }
    )*};
}

clear_values! {
    f32 => |value| [value; 4];
    u32 => |value| [value; 4];
    [f32; 4] => |color| color;
    Vec4 => |color| color.to_array();
    UVec4 => |color| color.to_array();
    IVec4 => |color| color.to_array();
}

/// One level of one layer of a texture, and what a pass does with it at its start and its end.
///
/// [`Texture::clear`] and [`Texture::load`] give one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Attachment {
    pub(super) texture: Texture,
    clear: Option<ClearValue>,
    clear_stencil: Option<u32>,
    pub(super) resolve: Option<Texture>,
    is_discarded: bool,
}

impl Texture {
    /// Draws over what it has.
    pub fn load(&self) -> Attachment {
        Attachment {
            texture: self.clone(),
            clear: None,
            clear_stencil: None,
            resolve: None,
            is_discarded: false,
        }
    }

    /// Starts from a colour, or from a depth and a stencil of 0.
    pub fn clear(&self, value: impl Into<ClearValue>) -> Attachment {
        Attachment { clear: Some(value.into()), clear_stencil: Some(0), ..self.load() }
    }
}

impl Attachment {
    /// Starts from this depth, whatever it does with the stencil.
    pub fn clear_depth(self, depth: f32) -> Self {
        Self { clear: Some(depth.into()), ..self }
    }

    /// Starts from this stencil, whatever it does with the depth.
    pub fn clear_stencil(self, stencil: u32) -> Self {
        Self { clear_stencil: Some(stencil), ..self }
    }

    /// Also leaves the mean of each texel's samples in another texture.
    pub fn resolve(self, into: &Texture) -> Self {
        Self { resolve: Some(into.clone()), ..self }
    }

    /// Does not keep what the pass draws, which spares a phone's GPU the trip to memory. Only a pass
    /// that clears the texture can use it next.
    pub fn discard(self) -> Self {
        Self { is_discarded: true, ..self }
    }

    fn target(&self, gpu: &Gpu) -> Result<Target, Error> {
        let descriptor = self.texture.descriptor();
        let format = descriptor.format;
        let has_values = format.has_color_aspect() || format.has_depth_aspect();
        let clear = self
            .clear
            .filter(|_| has_values)
            .map(|value| check_clear(value, format))
            .transpose()?;
        let clear_stencil = self.clear_stencil.filter(|_| format.has_stencil_aspect());
        let clears_all =
            clear.is_some() == has_values && clear_stencil.is_some() == format.has_stencil_aspect();
        if !clears_all {
            self.texture.image.check_is_whole()?;
        }
        if let Some(resolve) = &self.resolve {
            let can = self
                .texture
                .image
                .features
                .flags
                .contains(TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE);
            ensure!(
                can && descriptor.samples > 1,
                BadResource,
                "only multisampled colours that blend can be resolved"
            );
            let fits = (resolve.format(), resolve.size(), resolve.descriptor().samples)
                == (format, self.texture.size(), 1);
            ensure!(
                fits,
                BadResource,
                "a resolve goes into a texture of the same size and format, with one sample"
            );
        }
        Ok(Target {
            surface: surface(gpu, &self.texture)?,
            clear,
            clear_stencil: clear_stencil.map(|stencil| stencil & 0xff),
            resolve: self.resolve.as_ref().map(|resolve| surface(gpu, resolve)).transpose()?,
            // One flag tells whether a texture was discarded, so a part of one is kept.
            is_discarded: self.is_discarded && descriptor.levels == 1 && descriptor.size.z == 1,
        })
    }
}

fn surface(gpu: &Gpu, texture: &Texture) -> Result<Surface, Error> {
    Gpu::owns(&gpu.queue, &texture.gpu.queue)?;
    let texels = texture.texels()?;
    let region = texels.region;
    ensure!(
        region.size.z == 1,
        BadResource,
        "a pass draws to one `layer`, and this has {}",
        region.size.z
    );
    ensure!(
        texture.area.is_none(),
        BadResource,
        "a pass draws to a whole level. Its `scissor` keeps to an area"
    );
    let descriptor = texture.descriptor();
    ensure!(
        texture.image.is_renderable(),
        DeviceLacks,
        "{} cannot draw to a {} texture of {:?}",
        gpu.record().adapter,
        descriptor.dimension,
        descriptor.format
    );
    Ok(Surface { texture: texels.texture, level: region.level, layer: region.origin.z })
}

/// Drivers differ on a number that a format cannot hold.
fn check_clear(ClearValue(lanes): ClearValue, format: TextureFormat) -> Result<[f64; 4], Error> {
    if format.has_depth_aspect() {
        ensure!(
            (0.0..=1.0).contains(&lanes[0]),
            BadResource,
            "a depth is from 0 to 1, not {}",
            lanes[0]
        );
        return Ok(lanes);
    }
    let scalar = channels::scalar(format);
    for (lane, bits) in lanes.into_iter().zip(channels::bits(format)) {
        let count = (1_u64 << bits) as f64;
        let fits = match scalar {
            Scalar::U32 => lane.fract() == 0.0 && (0.0..count).contains(&lane),
            Scalar::I32 => lane.fract() == 0.0 && (-count / 2.0..count / 2.0).contains(&lane),
            _ => lane.is_finite(),
        };
        ensure!(fits, BadResource, "{format:?} cannot be cleared to {lane}");
    }
    Ok(lanes)
}

/// Checks that some attachments make one pass.
pub(super) fn gather(gpu: &Gpu, attachments: &[Attachment]) -> Result<(Targets, Formats), Error> {
    ensure!(!attachments.is_empty(), BadResource, "a pass needs an attachment");
    let first = &attachments[0].texture;
    let mut targets = Targets { size: first.size(), ..Targets::default() };
    let mut formats = Formats { samples: first.descriptor().samples, ..Formats::default() };
    let mut surfaces = Vec::new();
    for attachment in attachments {
        let target = attachment.target(gpu)?;
        let descriptor = attachment.texture.descriptor();
        let is_alike =
            attachment.texture.size() == targets.size && descriptor.samples == formats.samples;
        ensure!(
            is_alike,
            BadResource,
            "the attachments of a pass have one size and one number of samples"
        );
        for surface in [target.surface].into_iter().chain(target.resolve) {
            ensure!(
                !surfaces.contains(&surface),
                BadResource,
                "a pass has one texture as two attachments"
            );
            surfaces.push(surface);
        }
        if descriptor.format.is_depth_stencil_format() {
            ensure!(
                targets.depth_stencil.is_none(),
                BadResource,
                "a pass has one attachment for depth and stencil"
            );
            targets.depth_stencil = Some(target);
            formats.depth_stencil = Some(descriptor.format);
        } else {
            targets.colors.push(target);
            formats.colors.push(descriptor.format);
        }
    }
    gpu.record().require("maxColorAttachments", targets.colors.len() as u64)?;
    Ok((targets, formats))
}
