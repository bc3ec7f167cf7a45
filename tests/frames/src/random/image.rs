//! One level of one layer of a texture, with what it should hold.

use super::choices::{Area, Choices};
use super::model::Plane;
use crate::check::Outcome;
use crate::sheet::compare;
use crate::texels::{Kind, Layout, Texel};
use typeshade::host::*;
use typeshade::ir::Dimension;
use typeshade::{Error, prelude::*};

pub struct Image {
    pub texture: Texture,
    pub layout: Layout,
    pub plane: Plane<Vec4>,
}

impl Image {
    /// Each layer of each level of a new texture.
    pub fn all_of(gpu: &Gpu, descriptor: TextureDescriptor) -> Result<Vec<Self>, Error> {
        let whole = gpu.texture(descriptor)?;
        let layout = Layout::of(descriptor.format);
        let mut images = Vec::new();
        for level in 0..descriptor.levels {
            let size = descriptor.level_size(level);
            for layer in 0..size.z {
                let level = whole.level(level);
                let is_flat = descriptor.dimension == Dimension::D2;
                let texture = if is_flat { level } else { level.layer(layer) };
                images.push(Self {
                    texture,
                    layout,
                    plane: Plane::new(size.xy(), stored(layout, Vec4::ZERO)),
                });
            }
        }
        Ok(images)
    }

    /// The kind of number that a shader has for it.
    pub fn kind(&self) -> Kind {
        if self.layout.is_integer() { self.layout.kind } else { Kind::Float }
    }

    pub fn is_multisampled(&self) -> bool {
        self.texture.descriptor().samples > 1
    }

    fn part(&self, area: Area) -> Texture {
        self.texture.area(area.origin, area.size)
    }

    fn texels(&self, area: Area) -> Vec<Texel> {
        area.pixels().map(|pixel| self.plane[pixel].to_array().map(f64::from)).collect()
    }

    pub fn write(&mut self, area: Area, choices: &mut Choices) -> Result<(), Error> {
        area.pixels().for_each(|pixel| self.plane[pixel] = stored(self.layout, choices.color()));
        self.part(area).write(&self.layout.encode(&self.texels(area)))
    }

    pub fn copy(&mut self, to: Area, source: &Self, from: Area) -> Result<(), Error> {
        to.pixels().zip(from.pixels()).for_each(|(to, from)| self.plane[to] = source.plane[from]);
        source.part(from).copy_to(&self.part(to))
    }

    /// Starts a read, whose check may be awaited after any later step.
    pub fn check(&self, area: Area) -> impl Future<Output = Outcome> + use<> {
        let layout = self.layout;
        let wanted = self.texels(area);
        let read = self.part(area).read();
        async move { compare(&layout.decode(&read.await?), &wanted, area.size.x, 0.0) }
    }
}

/// What a format keeps of a colour of small whole numbers.
pub fn stored(layout: Layout, color: Vec4) -> Vec4 {
    let clamped = match layout.format {
        _ if layout.kind == Kind::Unorm => color.clamp(Vec4::ZERO, Vec4::ONE),
        TextureFormat::Rg11b10Ufloat => color.max(Vec4::ZERO),
        _ => color,
    };
    layout.keep(clamped.to_array().map(f64::from)).map(|channel| channel as f32).into()
}
