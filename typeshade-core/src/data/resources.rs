//! The types of textures and samplers.

use super::{Describe, GpuType, Lanes, ScalarType, VectorType};
use crate::Diagnostic;
use crate::capability::Mask;
use crate::ir::{self, Dimension, TextureClass, Type, Types};
use glam::{IVec2, IVec3, UVec2, UVec3, Vec2, Vec3};
use std::marker::PhantomData;

/// A texture with the shape `D` that holds `C`. Its aliases, such as [`Texture2d`], read better.
///
/// On the CPU it holds texels, so that a test can call a shader that reads it.
pub struct Texture<D, C: Contents> {
    /// Its width, its height, and its depth or number of layers.
    pub(super) extent: UVec3,
    /// The texels of each mip level, or of each sample.
    pub(super) levels: Vec<Vec<C::Texel>>,
    /// Lives as long as it does, so that a device knows when to drop its copy.
    pub(super) identity: std::sync::Arc<()>,
    pub(super) shape: PhantomData<D>,
}

impl<D: Shape, C: Contents> Describe for Texture<D, C> {
    const NEEDS: Mask = Mask::of_texture(ir::Texture { dimension: D::DIMENSION, class: C::CLASS });

    fn describe(_: &mut Types) -> Result<Type, Diagnostic> {
        let texture = ir::Texture { dimension: D::DIMENSION, class: C::CLASS };
        if matches!(C::CLASS, TextureClass::Storage(format, access) if format.tier(access).is_none())
        {
            return Err(crate::problem!(InvalidType, "no WebGPU device can bind a `{texture}`"));
        }
        Ok(Type::Texture(texture))
    }
}

/// A 1D texture.
pub type Texture1d<C = f32> = Texture<shape::D1, C>;
/// A 2D texture.
pub type Texture2d<C = f32> = Texture<shape::D2, C>;
/// An array of 2D textures.
pub type Texture2dArray<C = f32> = Texture<shape::D2Array, C>;
/// A 3D texture.
pub type Texture3d<C = f32> = Texture<shape::D3, C>;
/// A cube texture.
pub type TextureCube<C = f32> = Texture<shape::Cube, C>;
/// An array of cube textures.
pub type TextureCubeArray<C = f32> = Texture<shape::CubeArray, C>;

/// The shape of a texture; one of the types in [`shape`].
pub trait Shape {
    /// It, in the IR.
    const DIMENSION: Dimension;
    /// Where to sample.
    type Coordinates: Lanes;
    /// Where to sample, with the layer if it has layers: `(coordinates, layer)`.
    type Position: GpuType;
    /// A texel's position, or an offset.
    type Signed: Lanes;
    /// The size.
    type Size: Lanes;
    /// `true` as a type if it has layers.
    type Layers;
}

/// The shapes of textures.
pub mod shape {
    use super::*;

    /// Whether a shape has layers.
    pub struct Layered<const YES: bool>;

    macro_rules! shapes {
        ($($name:ident $coordinates:ty, $position:ty, $signed:ty, $size:ty, $layers:literal;)*) => {$(
            #[doc = concat!("[`Dimension::", stringify!($name), "`] as a type.")]
            pub struct $name;

            impl Shape for $name {
                const DIMENSION: Dimension = Dimension::$name;
                type Coordinates = $coordinates;
                type Position = $position;
                type Signed = $signed;
                type Size = $size;
                type Layers = Layered<$layers>;
            }
        )*};
    }

    shapes! {
        D1 f32, f32, i32, u32, false;
        D2 Vec2, Vec2, IVec2, UVec2, false;
        D2Array Vec2, (Vec2, u32), IVec2, UVec2, true;
        D3 Vec3, Vec3, IVec3, UVec3, false;
        Cube Vec3, Vec3, IVec3, UVec2, false;
        CubeArray Vec3, (Vec3, u32), IVec3, UVec2, true;
    }
}

/// What a texture holds: `f32`, `i32` or `u32` colour, [`Depth`], [`Multisampled`], [`External`]
/// or [`Storage`].
pub trait Contents {
    /// It, in the IR.
    const CLASS: TextureClass;
    /// One texel.
    type Texel: Lanes;
}

/// Depth.
pub struct Depth;
/// Several samples of `C` a texel.
pub struct Multisampled<C = f32>(PhantomData<C>);
/// A video frame.
pub struct External;
/// Texels of a format from [`format`](mod@format), with an access from [`access`].
pub struct Storage<F, A = access::Write>(PhantomData<(F, A)>);

macro_rules! contents {
    ($($type:ty: $class:expr, $texel:ty;)*) => {$(
        impl Contents for $type {
            const CLASS: TextureClass = $class;
            type Texel = $texel;
        }
    )*};
    ($($scalar:ident)*) => {$(contents! {
        $scalar: TextureClass::Sampled($scalar::SCALAR), <$scalar as ScalarType>::X4;
        Multisampled<$scalar>: TextureClass::Multisampled($scalar::SCALAR), <$scalar as ScalarType>::X4;
    })*};
}
contents!(f32 i32 u32);
contents! {
    Depth: TextureClass::Depth, f32;
    Multisampled<Depth>: TextureClass::DepthMultisampled, f32;
    External: TextureClass::External, glam::Vec4;
}

impl<F: format::Format, A: access::Access> Contents for Storage<F, A> {
    const CLASS: TextureClass = TextureClass::Storage(F::FORMAT, A::ACCESS);
    type Texel = F::Texel;
}

/// The formats of storage textures.
pub mod format {
    use super::*;

    /// One of the types in this module.
    pub trait Format {
        /// It, in the IR.
        const FORMAT: ir::StorageFormat;
        /// One texel, as a shader sees it.
        type Texel: VectorType;
    }

    macro_rules! formats {
        ($($variant:ident $name:literal $scalar:ident $_tier:literal $_read_write:literal,)*) => {$(
            #[doc = concat!("`", $name, "`.")]
            pub struct $variant;

            impl Format for $variant {
                const FORMAT: ir::StorageFormat = ir::StorageFormat::$variant;
                type Texel = <$scalar as ScalarType>::X4;
            }
        )*};
    }
    crate::with_storage_formats!(formats);
}

/// What a shader may do with a storage texture.
pub mod access {
    use crate::ir;

    /// One of the types in this module.
    pub trait Access {
        /// It, in the IR.
        const ACCESS: ir::Access;
    }

    macro_rules! accesses {
        ($($name:ident)*) => {$(
            #[doc = concat!("[`ir::Access::", stringify!($name), "`] as a type.")]
            pub struct $name;

            impl Access for $name {
                const ACCESS: ir::Access = ir::Access::$name;
            }
        )*};
    }
    accesses!(Read Write ReadWrite);
}

/// A sampler. The default takes the nearest texel and clamps to the edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    /// Whether it blends texels and mip levels.
    pub linear: bool,
    /// Whether coordinates wrap around.
    pub repeat: bool,
}

/// A sampler that compares depths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ComparisonSampler {
    /// Which texels it compares, and how it blends the outcomes.
    pub sampler: Sampler,
    /// When the reference passes.
    pub compare: Compare,
}

/// When a reference depth passes against a texel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compare {
    /// When it is lower.
    #[default]
    Less,
    /// When it is higher.
    Greater,
}

impl Describe for Sampler {
    fn describe(_: &mut Types) -> Result<Type, Diagnostic> {
        Ok(Type::Sampler { comparison: false })
    }
}

impl Describe for ComparisonSampler {
    fn describe(_: &mut Types) -> Result<Type, Diagnostic> {
        Ok(Type::Sampler { comparison: true })
    }
}
