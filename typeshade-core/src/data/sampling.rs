//! What a `#[shader]` function can do with a texture, as it runs on the CPU.
//!
//! A call that needs the derivatives between neighbouring pixels has no meaning there, and panics.

use super::shape::{self, Layered};
use super::*;
use crate::ir::{Dimension, Words};
use glam::{IVec2, IVec3, UVec3, Vec2, Vec3, Vec4};
use std::marker::PhantomData;

/// Stops a call that only has a meaning among many invocations.
#[track_caller]
pub fn gpu_only(what: &str) -> ! {
    panic!("`{what}` has no meaning in a single call on the CPU; run this shader on a GPU")
}

/// One texel of a texture of the shape `D`: its integer coordinates, or `(coordinates, layer)`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a texel of a `{D}` texture")]
pub trait TexelIndex<D>: GpuType {}

macro_rules! texel_indices {
    ($($shape:ident: $($index:ty),*;)*) => {$($(impl TexelIndex<shape::$shape> for $index {})*)*};
}

texel_indices! {
    D1: i32, u32;
    D2: glam::IVec2, glam::UVec2;
    D2Array: (glam::IVec2, u32), (glam::UVec2, u32);
    D3: IVec3, UVec3;
}

/// Up to three words as a vector, with zeros after them.
fn padded(words: &[u32]) -> UVec3 {
    UVec3::from_array(std::array::from_fn(|at| words.get(at).copied().unwrap_or(0)))
}

/// Texels that a sampler can blend: `f32` colour, and [`Depth`].
pub trait Filterable: Contents {}
impl Filterable for f32 {}
impl Filterable for Depth {}

impl<D: Shape, C: Contents> Texture<D, C> {
    /// A texture for a call on the CPU. `extent` is its width, its height, and its depth or number
    /// of layers; a cube has six. Each of `levels` is a mip level, or a sample, row by row.
    ///
    /// # Panics
    ///
    /// If there is no level, or one has the wrong number of texels.
    pub fn new(extent: UVec3, levels: Vec<Vec<C::Texel>>) -> Self {
        let texture = Self { extent, levels, identity: Default::default(), shape: PhantomData };
        let fits = |(level, texels): (u32, &Vec<_>)| {
            texture.extent_at(level).element_product() as usize == texels.len()
        };
        let is_whole = !texture.levels.is_empty() && (0..).zip(&texture.levels).all(fits);
        assert!(
            is_whole && extent.min_element() > 0,
            "these are not the levels of a {extent} texture"
        );
        texture
    }

    /// The extent and the levels that it was made of.
    pub fn texels(&self) -> (UVec3, &[Vec<C::Texel>]) {
        (self.extent, &self.levels)
    }

    /// Points where no other texture's does, and lives until this one is dropped.
    pub fn identity(&self) -> std::sync::Weak<()> {
        std::sync::Arc::downgrade(&self.identity)
    }

    fn extent_at(&self, level: u32) -> UVec3 {
        let is_multisampled =
            crate::ir::Texture { dimension: D::DIMENSION, class: C::CLASS }.is_multisampled();
        let halved =
            (self.extent >> if is_multisampled { 0 } else { level.min(31) }).max(UVec3::ONE);
        if D::DIMENSION == Dimension::D3 { halved } else { halved.with_z(self.extent.z) }
    }

    /// Where the texel nearest to `at` is, in a level that the texture has.
    fn position(&self, at: UVec3, level: u32) -> usize {
        let extent = self.extent_at(level);
        let at = at.min(extent - 1);
        ((at.z * extent.y + at.y) * extent.x + at.x) as usize
    }

    /// The size of level 0, in texels.
    pub fn size(&self) -> D::Size {
        self.size_at(0)
    }

    /// The size of a mip level, in texels.
    pub fn size_at(&self, level: u32) -> D::Size {
        let mut lanes = self.extent_at(level).to_array().into_iter();
        D::Size::read_words(&mut || lanes.next().unwrap_or(1))
    }

    /// How many layers it has.
    pub fn layers(&self) -> u32
    where
        D: Shape<Layers = Layered<true>>,
    {
        self.extent.z / if D::DIMENSION.is_cube() { 6 } else { 1 }
    }

    /// How many mip levels it has.
    pub fn levels(&self) -> u32 {
        self.levels.len() as u32
    }

    /// How many samples each texel has.
    pub fn samples(&self) -> u32 {
        self.levels()
    }

    /// One texel of a mip level, or one sample of a multisampled texel. Outside the texture, it
    /// is zero.
    pub fn load(&self, at: impl TexelIndex<D>, level_or_sample: u32) -> C::Texel {
        let at = padded(&at.to_words());
        match self.levels.get(level_or_sample as usize) {
            Some(texels) if at.cmplt(self.extent_at(level_or_sample)).all() => {
                texels[self.position(at, level_or_sample)]
            }
            _ => C::Texel::read_words(&mut || 0),
        }
    }

    /// One texel of a storage or external texture, which has no levels.
    pub fn read(&self, at: impl TexelIndex<D>) -> C::Texel {
        self.load(at, 0)
    }

    /// The texels around a position in one level, each with its weight in a linear blend.
    fn footprint(
        &self,
        sampler: Sampler,
        at: &D::Position,
        level: u32,
        offset: IVec3,
    ) -> [(C::Texel, f32); 8] {
        let (words, count) = (at.to_words(), usize::from(D::DIMENSION.coordinates()));
        let mut point = Vec3::from_array(padded(&words[..count]).to_array().map(f32::from_bits));
        let mut layer = words.get(count).copied().unwrap_or(0);
        let (extent, volume) = (self.extent_at(level).as_ivec3(), D::DIMENSION == Dimension::D3);
        if D::DIMENSION.is_cube() {
            let face;
            (face, point) = cube_face(point);
            layer = layer.min(self.extent.z / 6 - 1) * 6 + face;
        }
        let scaled = point * extent.as_vec3() - if sampler.linear { 0.5 } else { 0.0 };
        let along = if sampler.linear { scaled.fract_gl() } else { Vec3::ZERO };
        let mut off_corner = None;
        let mut footprint = std::array::from_fn(|corner| {
            let step = IVec3::new(corner as i32, corner as i32 >> 1, corner as i32 >> 2) & 1;
            let cell = scaled.floor().as_ivec3().saturating_add(offset + step);
            let cell = if D::DIMENSION.is_cube() && sampler.linear {
                let is_outside = (cell.cmplt(IVec3::ZERO) | cell.cmpge(extent)).bitmask() & 0b11;
                if is_outside == 0b11 {
                    off_corner = Some(corner % 4);
                }
                across_seam(cell.truncate(), layer, extent.x)
            } else {
                let wraps = sampler.repeat && !D::DIMENSION.is_cube();
                let cell = if wraps { cell.rem_euclid(extent) } else { cell.max(IVec3::ZERO) };
                if volume { cell.as_uvec3() } else { cell.as_uvec3().with_z(layer) }
            };
            let texel = self.levels[level as usize][self.position(cell, level)];
            (texel, Vec3::select(step.cmpeq(IVec3::ONE), along, 1.0 - along).element_product())
        });
        // Only three texels meet at a corner of a cube. They share the weight of the fourth.
        if let Some(missing) = off_corner {
            for corner in [0, 4].map(|first| first + missing) {
                let share = std::mem::take(&mut footprint[corner].1) / 3.0;
                (1..4).for_each(|other| footprint[corner ^ other].1 += share);
            }
        }
        footprint
    }

    /// What sampling gives when each texel counts as `value` of it.
    fn blend(
        &self,
        sampler: Sampler,
        at: &D::Position,
        lod: f32,
        offset: &[u32],
        value: impl Fn(Words) -> Vec4,
    ) -> Vec4 {
        let in_level = |level: f32| -> Vec4 {
            let texels = self.footprint(sampler, at, level as u32, padded(offset).as_ivec3());
            texels.iter().map(|(texel, weight)| value(texel.to_words()) * weight).sum()
        };
        let lod = lod.clamp(0.0, (self.levels() - 1) as f32);
        match sampler.linear {
            true => in_level(lod.floor()).lerp(in_level(lod.ceil()), lod.fract()),
            false => in_level((lod - 0.5).ceil()),
        }
    }

    /// The four texels that sampling would blend, in the order of a gather.
    fn four(&self, sampler: Sampler, at: &D::Position) -> [C::Texel; 4] {
        let texels = self.footprint(Sampler { linear: true, ..sampler }, at, 0, IVec3::ZERO);
        [2, 3, 1, 0].map(|corner| texels[corner].0)
    }

    /// One channel, given by a constant, of the four texels that sampling would blend.
    pub fn gather(&self, sampler: &Sampler, at: D::Position, channel: u32) -> C::Texel
    where
        C::Texel: VectorType,
    {
        let mut texels = self.four(*sampler, &at).into_iter();
        C::Texel::read_words(&mut || {
            texels.next().map_or(0, |texel| texel.to_words()[channel as usize])
        })
    }
}

/// The face of a cube that a direction points at, and where on it.
fn cube_face(direction: Vec3) -> (u32, Vec3) {
    let axis = direction.abs().max_position();
    let Vec3 { x, y, z } = direction / direction[axis].abs();
    let (u, v) = [(-x * z, -y), (x, y * z), (x * z, -y)][axis];
    (axis as u32 * 2 + u32::from(direction[axis] < 0.0), Vec3::new(u, v, 0.0) * 0.5 + 0.5)
}

/// The texel of a cube that stands at `cell` of a layer, which is on the next face if it is past an edge.
fn across_seam(cell: IVec2, layer: u32, size: i32) -> UVec3 {
    let Vec2 { x: u, y: v } = (cell.as_vec2() + 0.5) * 2.0 / size as f32 - 1.0;
    let directions =
        [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]];
    let (face, point) = cube_face(directions[layer as usize % 6].into());
    (point * size as f32).as_uvec3().with_z(layer / 6 * 6 + face)
}

fn floats(words: Words) -> Vec4 {
    Vec4::from_array(std::array::from_fn(|at| {
        words.get(at).map_or(0.0, |&word| f32::from_bits(word))
    }))
}

impl<D: Shape, C: Filterable> Texture<D, C> {
    /// Samples at the level of detail that the derivatives give. Fragment entries only.
    ///
    /// # Panics
    ///
    /// On the CPU, which has no derivatives.
    #[track_caller]
    pub fn sample(&self, _sampler: &Sampler, _at: D::Position) -> C::Texel {
        gpu_only("sample")
    }

    /// As [`sample`](Self::sample), moved by a constant -8 to 7 texels in each direction.
    #[track_caller]
    pub fn sample_offset(
        &self,
        _sampler: &Sampler,
        _at: D::Position,
        _offset: D::Signed,
    ) -> C::Texel {
        gpu_only("sample_offset")
    }
}

impl<D: Shape> Texture<D, f32> {
    /// As [`sample`](Self::sample), with `bias` added to the level of detail.
    #[track_caller]
    pub fn sample_bias(&self, _sampler: &Sampler, _at: D::Position, _bias: f32) -> Vec4 {
        gpu_only("sample_bias")
    }

    /// Samples at a level of detail.
    pub fn sample_level(&self, sampler: &Sampler, at: D::Position, level: f32) -> Vec4 {
        self.blend(*sampler, &at, level, &[], floats)
    }

    /// As [`sample_level`](Self::sample_level), moved by a constant -8 to 7 texels.
    pub fn sample_level_offset(
        &self,
        sampler: &Sampler,
        at: D::Position,
        level: f32,
        offset: D::Signed,
    ) -> Vec4 {
        self.blend(*sampler, &at, level, &offset.to_words(), floats)
    }

    /// Samples at the level of detail that these derivatives give.
    pub fn sample_grad(
        &self,
        sampler: &Sampler,
        at: D::Position,
        ddx: D::Coordinates,
        ddy: D::Coordinates,
    ) -> Vec4 {
        let texels = |step: D::Coordinates| {
            (floats(step.to_words()).truncate() * self.extent.as_vec3()).length()
        };
        self.sample_level(sampler, at, texels(ddx).max(texels(ddy)).log2())
    }
}

impl<D: Shape> Texture<D, Depth> {
    /// Samples the depth at a mip level.
    pub fn sample_level(&self, sampler: &Sampler, at: D::Position, level: u32) -> f32 {
        self.blend(*sampler, &at, level as f32, &[], floats).x
    }

    /// How much of the footprint passes the comparison. Fragment entries only.
    ///
    /// # Panics
    ///
    /// On the CPU, which has no derivatives.
    #[track_caller]
    pub fn sample_compare(
        &self,
        _sampler: &ComparisonSampler,
        _at: D::Position,
        _reference: f32,
    ) -> f32 {
        gpu_only("sample_compare")
    }

    /// As [`sample_compare`](Self::sample_compare), at level 0 and in any stage.
    pub fn sample_compare_level(
        &self,
        sampler: &ComparisonSampler,
        at: D::Position,
        reference: f32,
    ) -> f32 {
        let passes = |depth| Vec4::splat(sampler.compare.passes(reference, floats(depth).x));
        self.blend(sampler.sampler, &at, 0.0, &[], passes).x
    }

    /// The depths of the four texels that sampling would blend.
    pub fn gather_depth(&self, sampler: &Sampler, at: D::Position) -> Vec4 {
        self.four(*sampler, &at).into()
    }

    /// The comparison for each of the four texels that sampling would blend.
    pub fn gather_compare(
        &self,
        sampler: &ComparisonSampler,
        at: D::Position,
        reference: f32,
    ) -> Vec4 {
        self.four(sampler.sampler, &at).map(|depth| sampler.compare.passes(reference, depth)).into()
    }
}

impl Compare {
    fn passes(self, reference: f32, depth: f32) -> f32 {
        f32::from(if self == Self::Less { reference < depth } else { reference > depth })
    }
}

impl<D: Shape, F: format::Format, A: access::Access> Texture<D, Storage<F, A>> {
    /// Writes one texel. On the CPU it is not rounded to the format.
    pub fn write(&mut self, at: impl TexelIndex<D>, texel: F::Texel) {
        let at = padded(&at.to_words());
        if at.cmplt(self.extent).all() {
            let position = self.position(at, 0);
            self.levels[0][position] = texel;
        }
    }
}
