//! Sampling, loading and storing texels.
//!
//! Which kind of texture has which call is WGSL's rule, and a misfit is a coded error.

use super::session::Node;
use super::{Expr, Integer, IntoExpr};
use crate::data::shape::Layered;
use crate::data::*;
use crate::ir::Intrinsic;
use glam::Vec4;

/// Where to sample a texture of the shape `D`.
///
/// That is its coordinates, or a [`Layer`] if it has layers, or either in [`Offset`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not a position in a `{D}` texture")]
pub trait At<D> {
    /// The coordinates and layer, and the offset.
    #[doc(hidden)]
    fn nodes(self) -> (Vec<Node>, Option<Node>);
}

impl<D: Shape<Layers = Layered<false>>, V: IntoExpr<Type = D::Coordinates>> At<D> for V {
    #[track_caller]
    fn nodes(self) -> (Vec<Node>, Option<Node>) {
        (vec![self.node()], None)
    }
}

impl<D, V, L> At<D> for Layer<V, L>
where
    D: Shape<Layers = Layered<true>>,
    V: IntoExpr<Type = D::Coordinates>,
    L: IntoExpr<Type: Integer>,
{
    #[track_caller]
    fn nodes(self) -> (Vec<Node>, Option<Node>) {
        (vec![self.0.node(), self.1.node()], None)
    }
}

/// Coordinates, and a layer of an array texture.
#[derive(Clone, Copy, Debug)]
pub struct Layer<V, L>(pub V, pub L);

/// A position moved by a constant number of texels, from -8 to 7 in each direction.
#[derive(Clone, Copy, Debug)]
pub struct Offset<P, V>(pub P, pub V);

impl<D: Shape<Signed = V>, P: At<D>, V: GpuType> At<D> for Offset<P, V> {
    #[track_caller]
    fn nodes(self) -> (Vec<Node>, Option<Node>) {
        (self.0.nodes().0, Some(self.1.node()))
    }
}

/// One texel of a texture of the shape `D`: its integer coordinates, or a [`Layer`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not a texel of a `{D}` texture")]
pub trait TexelAt<D> {
    #[doc(hidden)]
    fn nodes(self) -> Vec<Node>;
}

impl<
    D: Shape<Layers = Layered<false>>,
    V: IntoExpr<Type: Lanes<With<i32> = D::Signed, Scalar: Integer>>,
> TexelAt<D> for V
{
    #[track_caller]
    fn nodes(self) -> Vec<Node> {
        vec![self.node()]
    }
}

impl<D, V, L> TexelAt<D> for Layer<V, L>
where
    D: Shape<Layers = Layered<true>>,
    V: IntoExpr<Type: Lanes<With<i32> = D::Signed, Scalar: Integer>>,
    L: IntoExpr<Type: Integer>,
{
    #[track_caller]
    fn nodes(self) -> Vec<Node> {
        vec![self.0.node(), self.1.node()]
    }
}

/// Methods that pass the texture, a sampler, a position and then their arguments to an intrinsic.
macro_rules! sampling {
    ($([$($generics:tt)*] $contents:ty, $sampler:ty {
        $($(#[$doc:meta])* $method:ident $intrinsic:ident ($($arg:ident: $type:ty),*) -> $result:ty;)*
    })*) => {$(
        impl<D: Shape, $($generics)*> Expr<Texture<D, $contents>> {$(
            $(#[$doc])*
            #[track_caller]
            pub fn $method(
                self,
                sampler: Expr<$sampler>,
                at: impl At<D>,
                $($arg: impl IntoExpr<Type = $type>),*
            ) -> Expr<$result> {
                let (position, offset) = at.nodes();
                let args = [self.0, sampler.0].into_iter().chain(position);
                let args: Vec<Node> = args.chain([$($arg.node()),*]).chain(offset).collect();
                Expr::intrinsic(Intrinsic::$intrinsic, &args)
            }
        )*}
    )*};
}

sampling! {
    [C: Contents] C, Sampler {
        /// Samples at the level of detail that the derivatives give. Fragment entries only.
        sample TextureSample() -> C::Texel;
        /// Samples level 0, keeping half a texel away from the edges.
        sample_base_clamp_to_edge TextureSampleBaseClampToEdge() -> C::Texel;
    }
    [C: Contents<Texel: VectorType>] C, Sampler {
        /// One channel, given by a constant, of the four texels that sampling would blend.
        gather TextureGather(channel: u32) -> C::Texel;
    }
    [] f32, Sampler {
        /// As `sample`, with `bias` added to the level of detail.
        sample_bias TextureSampleBias(bias: f32) -> Vec4;
        /// Samples at a level of detail.
        sample_level TextureSampleLevel(level: f32) -> Vec4;
        /// Samples at the level of detail that these derivatives give.
        sample_grad TextureSampleGrad(ddx: D::Coordinates, ddy: D::Coordinates) -> Vec4;
    }
    [] Depth, Sampler {
        /// Samples the depth at a mip level.
        sample_level TextureSampleLevel(level: u32) -> f32;
        /// The depths of the four texels that sampling would blend.
        gather_depth TextureGather() -> Vec4;
    }
    [] Depth, ComparisonSampler {
        /// How much of the footprint passes the comparison. Fragment entries only.
        sample_compare TextureSampleCompare(reference: f32) -> f32;
        /// As `sample_compare`, at level 0 and in any stage.
        sample_compare_level TextureSampleCompareLevel(reference: f32) -> f32;
        /// The comparison for each of the four texels that sampling would blend.
        gather_compare TextureGatherCompare(reference: f32) -> Vec4;
    }
}

impl<D: Shape, C: Contents> Expr<Texture<D, C>> {
    /// The size of level 0, in texels.
    #[track_caller]
    pub fn size(self) -> Expr<D::Size> {
        Expr::intrinsic(Intrinsic::TextureDimensions, &[self.0])
    }

    /// The size of a mip level, in texels.
    #[track_caller]
    pub fn size_at(self, level: impl IntoExpr<Type: Integer>) -> Expr<D::Size> {
        Expr::intrinsic(Intrinsic::TextureDimensions, &[self.0, level.node()])
    }

    /// How many layers it has.
    #[track_caller]
    pub fn layers(self) -> Expr<u32> {
        Expr::intrinsic(Intrinsic::TextureNumLayers, &[self.0])
    }

    /// How many mip levels it has.
    #[track_caller]
    pub fn levels(self) -> Expr<u32> {
        Expr::intrinsic(Intrinsic::TextureNumLevels, &[self.0])
    }

    /// How many samples each texel has.
    #[track_caller]
    pub fn samples(self) -> Expr<u32> {
        Expr::intrinsic(Intrinsic::TextureNumSamples, &[self.0])
    }

    /// One texel of a mip level, or one sample of a multisampled texel.
    #[track_caller]
    pub fn load(
        self,
        at: impl TexelAt<D>,
        level_or_sample: impl IntoExpr<Type: Integer>,
    ) -> Expr<C::Texel> {
        self.access(Intrinsic::TextureLoad, at.nodes(), Some(level_or_sample.node()))
    }

    /// One texel of a storage or external texture, which has no levels.
    #[track_caller]
    pub fn read(self, at: impl TexelAt<D>) -> Expr<C::Texel> {
        self.access(Intrinsic::TextureLoad, at.nodes(), None)
    }

    #[track_caller]
    fn access<T>(self, intrinsic: Intrinsic, at: Vec<Node>, last: Option<Node>) -> Expr<T> {
        Expr::intrinsic(intrinsic, &[self.0].into_iter().chain(at).chain(last).collect::<Vec<_>>())
    }
}

impl<D: Shape, F: format::Format, A: access::Access> Expr<Texture<D, Storage<F, A>>> {
    /// Writes one texel.
    #[track_caller]
    pub fn write(self, at: impl TexelAt<D>, texel: impl IntoExpr<Type = F::Texel>) {
        self.access::<()>(Intrinsic::TextureStore, at.nodes(), Some(texel.node()));
    }
}
