//! The table of built-in functions: one row each, with its signature, stages and capability.

mod signature;

pub use signature::Operand;
pub(crate) use signature::{Domain, Signature};

use super::{Access, Dimension, Effects, Scalar, Stage, Texture, TextureClass, Type};
use crate::Capability;
use Operand::*;

/// The rules for one [`Intrinsic`].
#[derive(Clone, Copy)]
pub struct IntrinsicRow {
    pub(crate) signature: Signature,
    /// The stages that have it.
    pub stages: &'static [Stage],
    /// What a target must have for it.
    pub capability: Option<Capability>,
    /// What it does besides yielding a value.
    pub effects: Effects,
}

/// A pure function of every stage, generic over the types in `domain`.
const fn row(domain: Domain, params: &'static [Operand], result: Operand) -> IntrinsicRow {
    IntrinsicRow {
        signature: Signature { domain, params, result },
        stages: Stage::ALL,
        capability: None,
        effects: Effects { reads: false, writes: false, collective: false },
    }
}

impl IntrinsicRow {
    const fn needs(self, capability: Capability) -> Self {
        Self { capability: Some(capability), ..self }
    }

    const fn collective(mut self, stages: &'static [Stage]) -> Self {
        (self.stages, self.effects.collective) = (stages, true);
        self
    }

    const fn derivative(self) -> Self {
        self.collective(&[Stage::Fragment])
    }

    const fn subgroup(self) -> Self {
        self.collective(&[Stage::Fragment, Stage::Compute]).needs(Capability::Subgroups)
    }

    const fn barrier(self) -> Self {
        self.writes().collective(&[Stage::Compute])
    }

    const fn reads(mut self) -> Self {
        self.effects.reads = true;
        self
    }

    const fn writes(mut self) -> Self {
        (self.stages, self.effects.writes) = (&[Stage::Fragment, Stage::Compute], true);
        self.reads()
    }
}

const FLOATS: &[Scalar] = &[Scalar::F32, Scalar::F16];
const NUMBERS: &[Scalar] = &[Scalar::F32, Scalar::F16, Scalar::I32, Scalar::U32];
const ANY: Domain = Domain::Lanes(Scalar::ALL, 1, 4);
const BOOL: Domain = Domain::Lanes(&[Scalar::Bool], 1, 4);
const F32: Domain = Domain::Lanes(&[Scalar::F32], 1, 4);
const FLOAT: Domain = Domain::Lanes(FLOATS, 1, 4);
const FLOAT_VECTOR: Domain = Domain::Lanes(FLOATS, 2, 4);
const INTEGER: Domain = Domain::Lanes(&[Scalar::I32, Scalar::U32], 1, 4);
const NUMBER: Domain = Domain::Lanes(NUMBERS, 1, 4);
const SIGNED: Domain = Domain::Lanes(&[Scalar::F32, Scalar::F16, Scalar::I32], 1, 4);

const VOID: Operand = Is(Type::Void);
const U32: Operand = Is(Type::U32);
const VEC2: Operand = Is(Type::Vector(Scalar::F32, 2));
const VEC4: Operand = Is(Type::Vector(Scalar::F32, 4));
const IVEC4: Operand = Is(Type::Vector(Scalar::I32, 4));
const UVEC4: Operand = Is(Type::Vector(Scalar::U32, 4));

const FLOAT_1: IntrinsicRow = row(FLOAT, &[T], T);
const FLOAT_2: IntrinsicRow = row(FLOAT, &[T, T], T);
const FLOAT_3: IntrinsicRow = row(FLOAT, &[T, T, T], T);
const BITS: IntrinsicRow = row(INTEGER, &[T], T);
const DERIVATIVE: IntrinsicRow = row(F32, &[T], T).derivative();
const ATOMIC_UPDATE: IntrinsicRow = row(Domain::Atomic, &[T, Lane], Lane).writes();
const BARRIER: IntrinsicRow = fixed(&[], VOID).barrier();
const SUBGROUP: IntrinsicRow = row(NUMBER, &[T], T).subgroup();
const SUBGROUP_BITS: IntrinsicRow = BITS.subgroup();
const SUBGROUP_VOTE: IntrinsicRow = fixed(&[Is(Type::BOOL)], Is(Type::BOOL)).subgroup();
const SUBGROUP_SHIFT: IntrinsicRow = row(NUMBER, &[T, U32], T).subgroup();

const fn fixed(params: &'static [Operand], result: Operand) -> IntrinsicRow {
    row(Domain::None, params, result)
}

const fn packed(params: &'static [Operand], result: Operand) -> IntrinsicRow {
    fixed(params, result).needs(Capability::Packed4x8Dot)
}

const fn texture(
    accepts: fn(Texture) -> bool,
    params: &'static [Operand],
    result: Operand,
) -> IntrinsicRow {
    row(Domain::Texture(accepts), params, result)
}

fn float_colour(t: Texture) -> bool {
    t.class == TextureClass::Sampled(Scalar::F32)
}

fn depth(t: Texture) -> bool {
    t.class == TextureClass::Depth
}

fn filterable(t: Texture) -> bool {
    float_colour(t) || depth(t)
}

fn mipmapped_colour(t: Texture) -> bool {
    float_colour(t) && t.dimension != Dimension::D1
}

fn gatherable(t: Texture) -> bool {
    t.has_levels() && t.dimension.extents() == 2
}

fn frame(t: Texture) -> bool {
    t.dimension == Dimension::D2 && (float_colour(t) || t.class == TextureClass::External)
}

fn loadable(t: Texture) -> bool {
    !t.dimension.is_cube() && !matches!(t.class, TextureClass::Storage(_, Access::Write))
}

fn storable(t: Texture) -> bool {
    matches!(t.class, TextureClass::Storage(_, Access::Write | Access::ReadWrite))
}

macro_rules! intrinsics {
    ($($variant:ident $name:literal $row:expr;)*) => {
        named! {
            /// A built-in function, named as in WGSL.
            ///
            /// Arguments are in WGSL's order, except that a gather's component comes after the
            /// coordinates. `modf` and `frexp` are one function for each member of their result.
            pub enum Intrinsic { $($variant $name,)* }
        }

        impl Intrinsic {
            /// Its row in the table.
            pub const fn row(self) -> &'static IntrinsicRow {
                static ROWS: &[IntrinsicRow] = &[$($row),*];
                &ROWS[self as usize]
            }
        }
    };
}

intrinsics! {
    All "all" row(BOOL, &[T], Lane);
    Any "any" row(BOOL, &[T], Lane);
    Select "select" row(ANY, &[T, T, Condition], T);
    ArrayLength "arrayLength" row(Domain::Slice, &[T], U32);

    Abs "abs" row(NUMBER, &[T], T);
    Sign "sign" row(SIGNED, &[T], T);
    Min "min" row(NUMBER, &[T, T], T);
    Max "max" row(NUMBER, &[T, T], T);
    Clamp "clamp" row(NUMBER, &[T, T, T], T);
    Saturate "saturate" FLOAT_1;
    Floor "floor" FLOAT_1;
    Ceil "ceil" FLOAT_1;
    Round "round" FLOAT_1;
    Trunc "trunc" FLOAT_1;
    Fract "fract" FLOAT_1;
    ModfFract "modf.fract" FLOAT_1;
    ModfWhole "modf.whole" FLOAT_1;
    FrexpFract "frexp.fract" FLOAT_1;
    FrexpExp "frexp.exp" row(FLOAT, &[T], With(Scalar::I32));
    Ldexp "ldexp" row(FLOAT, &[T, With(Scalar::I32)], T);
    QuantizeToF16 "quantizeToF16" row(F32, &[T], T);
    Fma "fma" FLOAT_3;
    Mix "mix" row(FLOAT, &[T, T, TOrLane], T);
    Step "step" FLOAT_2;
    Smoothstep "smoothstep" FLOAT_3;

    Sqrt "sqrt" FLOAT_1;
    InverseSqrt "inverseSqrt" FLOAT_1;
    Exp "exp" FLOAT_1;
    Exp2 "exp2" FLOAT_1;
    Log "log" FLOAT_1;
    Log2 "log2" FLOAT_1;
    Pow "pow" FLOAT_2;
    Degrees "degrees" FLOAT_1;
    Radians "radians" FLOAT_1;
    Sin "sin" FLOAT_1;
    Cos "cos" FLOAT_1;
    Tan "tan" FLOAT_1;
    Asin "asin" FLOAT_1;
    Acos "acos" FLOAT_1;
    Atan "atan" FLOAT_1;
    Atan2 "atan2" FLOAT_2;
    Sinh "sinh" FLOAT_1;
    Cosh "cosh" FLOAT_1;
    Tanh "tanh" FLOAT_1;
    Asinh "asinh" FLOAT_1;
    Acosh "acosh" FLOAT_1;
    Atanh "atanh" FLOAT_1;

    Dot "dot" row(Domain::Lanes(NUMBERS, 2, 4), &[T, T], Lane);
    Cross "cross" row(Domain::Lanes(FLOATS, 3, 3), &[T, T], T);
    Length "length" row(FLOAT, &[T], Lane);
    Distance "distance" row(FLOAT, &[T, T], Lane);
    Normalize "normalize" row(FLOAT_VECTOR, &[T], T);
    FaceForward "faceForward" row(FLOAT_VECTOR, &[T, T, T], T);
    Reflect "reflect" row(FLOAT_VECTOR, &[T, T], T);
    Refract "refract" row(FLOAT_VECTOR, &[T, T, Lane], T);
    Transpose "transpose" row(Domain::Matrix, &[T], Transposed);
    Determinant "determinant" row(Domain::SquareMatrix, &[T], Lane);

    CountOneBits "countOneBits" BITS;
    CountLeadingZeros "countLeadingZeros" BITS;
    CountTrailingZeros "countTrailingZeros" BITS;
    FirstLeadingBit "firstLeadingBit" BITS;
    FirstTrailingBit "firstTrailingBit" BITS;
    ReverseBits "reverseBits" BITS;
    ExtractBits "extractBits" row(INTEGER, &[T, U32, U32], T);
    InsertBits "insertBits" row(INTEGER, &[T, T, U32, U32], T);

    Pack4x8Snorm "pack4x8snorm" fixed(&[VEC4], U32);
    Pack4x8Unorm "pack4x8unorm" fixed(&[VEC4], U32);
    Pack2x16Snorm "pack2x16snorm" fixed(&[VEC2], U32);
    Pack2x16Unorm "pack2x16unorm" fixed(&[VEC2], U32);
    Pack2x16Float "pack2x16float" fixed(&[VEC2], U32);
    Unpack4x8Snorm "unpack4x8snorm" fixed(&[U32], VEC4);
    Unpack4x8Unorm "unpack4x8unorm" fixed(&[U32], VEC4);
    Unpack2x16Snorm "unpack2x16snorm" fixed(&[U32], VEC2);
    Unpack2x16Unorm "unpack2x16unorm" fixed(&[U32], VEC2);
    Unpack2x16Float "unpack2x16float" fixed(&[U32], VEC2);
    Dot4U8Packed "dot4U8Packed" packed(&[U32, U32], U32);
    Dot4I8Packed "dot4I8Packed" packed(&[U32, U32], Is(Type::I32));
    Pack4xI8 "pack4xI8" packed(&[IVEC4], U32);
    Pack4xU8 "pack4xU8" packed(&[UVEC4], U32);
    Pack4xI8Clamp "pack4xI8Clamp" packed(&[IVEC4], U32);
    Pack4xU8Clamp "pack4xU8Clamp" packed(&[UVEC4], U32);
    Unpack4xI8 "unpack4xI8" packed(&[U32], IVEC4);
    Unpack4xU8 "unpack4xU8" packed(&[U32], UVEC4);

    Dpdx "dpdx" DERIVATIVE;
    DpdxCoarse "dpdxCoarse" DERIVATIVE;
    DpdxFine "dpdxFine" DERIVATIVE;
    Dpdy "dpdy" DERIVATIVE;
    DpdyCoarse "dpdyCoarse" DERIVATIVE;
    DpdyFine "dpdyFine" DERIVATIVE;
    Fwidth "fwidth" DERIVATIVE;
    FwidthCoarse "fwidthCoarse" DERIVATIVE;
    FwidthFine "fwidthFine" DERIVATIVE;

    TextureDimensions "textureDimensions" texture(|_| true, &[T, OptionalLevel], Size);
    TextureNumLayers "textureNumLayers" texture(|t| t.dimension.is_array(), &[T], U32);
    TextureNumLevels "textureNumLevels" texture(Texture::has_levels, &[T], U32);
    TextureNumSamples "textureNumSamples" texture(Texture::is_multisampled, &[T], U32);
    TextureLoad "textureLoad" texture(loadable, &[T, Address, Layer, Level, Sample], Texel).reads();
    TextureStore "textureStore" texture(storable, &[T, Address, Layer, Texel], VOID).writes();
    TextureSample "textureSample"
        texture(filterable, &[T, Sampler, Coordinates, Layer, Offset], Texel).derivative();
    TextureSampleBias "textureSampleBias"
        texture(mipmapped_colour, &[T, Sampler, Coordinates, Layer, Bias, Offset], Texel)
            .derivative();
    TextureSampleLevel "textureSampleLevel"
        texture(filterable, &[T, Sampler, Coordinates, Layer, Lod, Offset], Texel);
    TextureSampleGrad "textureSampleGrad"
        texture(mipmapped_colour, &[T, Sampler, Coordinates, Layer, Ddx, Ddy, Offset], Texel);
    TextureSampleCompare "textureSampleCompare"
        texture(depth, &[T, Comparison, Coordinates, Layer, Reference, Offset], Texel).derivative();
    TextureSampleCompareLevel "textureSampleCompareLevel"
        texture(depth, &[T, Comparison, Coordinates, Layer, Reference, Offset], Texel);
    TextureSampleBaseClampToEdge "textureSampleBaseClampToEdge"
        texture(frame, &[T, Sampler, Coordinates], Texel);
    TextureGather "textureGather"
        texture(gatherable, &[T, Sampler, Coordinates, Layer, Component, Offset], Gathered)
            .needs(Capability::TextureGather);
    TextureGatherCompare "textureGatherCompare"
        texture(depth, &[T, Comparison, Coordinates, Layer, Reference, Offset], Gathered)
            .needs(Capability::TextureGather);

    AtomicLoad "atomicLoad" row(Domain::Atomic, &[T], Lane).writes();
    AtomicStore "atomicStore" row(Domain::Atomic, &[T, Lane], VOID).writes();
    AtomicAdd "atomicAdd" ATOMIC_UPDATE;
    AtomicSub "atomicSub" ATOMIC_UPDATE;
    AtomicMax "atomicMax" ATOMIC_UPDATE;
    AtomicMin "atomicMin" ATOMIC_UPDATE;
    AtomicAnd "atomicAnd" ATOMIC_UPDATE;
    AtomicOr "atomicOr" ATOMIC_UPDATE;
    AtomicXor "atomicXor" ATOMIC_UPDATE;
    AtomicExchange "atomicExchange" ATOMIC_UPDATE;
    AtomicCompareExchangeWeak "atomicCompareExchangeWeak"
        row(Domain::Atomic, &[T, Lane, Lane], Exchanged).writes();

    WorkgroupBarrier "workgroupBarrier" BARRIER;
    StorageBarrier "storageBarrier" BARRIER;
    TextureBarrier "textureBarrier" BARRIER;
    WorkgroupUniformLoad "workgroupUniformLoad" row(Domain::Place, &[T], Loaded).barrier();

    SubgroupElect "subgroupElect" fixed(&[], Is(Type::BOOL)).subgroup();
    SubgroupAll "subgroupAll" SUBGROUP_VOTE;
    SubgroupAny "subgroupAny" SUBGROUP_VOTE;
    SubgroupBallot "subgroupBallot" fixed(&[Is(Type::BOOL)], UVEC4).subgroup();
    SubgroupAdd "subgroupAdd" SUBGROUP;
    SubgroupExclusiveAdd "subgroupExclusiveAdd" SUBGROUP;
    SubgroupInclusiveAdd "subgroupInclusiveAdd" SUBGROUP;
    SubgroupMul "subgroupMul" SUBGROUP;
    SubgroupExclusiveMul "subgroupExclusiveMul" SUBGROUP;
    SubgroupInclusiveMul "subgroupInclusiveMul" SUBGROUP;
    SubgroupMin "subgroupMin" SUBGROUP;
    SubgroupMax "subgroupMax" SUBGROUP;
    SubgroupAnd "subgroupAnd" SUBGROUP_BITS;
    SubgroupOr "subgroupOr" SUBGROUP_BITS;
    SubgroupXor "subgroupXor" SUBGROUP_BITS;
    SubgroupBroadcast "subgroupBroadcast" row(NUMBER, &[T, Below(128)], T).subgroup();
    SubgroupBroadcastFirst "subgroupBroadcastFirst" SUBGROUP;
    SubgroupShuffle "subgroupShuffle" SUBGROUP_SHIFT;
    SubgroupShuffleUp "subgroupShuffleUp" SUBGROUP_SHIFT;
    SubgroupShuffleDown "subgroupShuffleDown" SUBGROUP_SHIFT;
    SubgroupShuffleXor "subgroupShuffleXor" SUBGROUP_SHIFT;
    QuadBroadcast "quadBroadcast" row(NUMBER, &[T, Below(4)], T).subgroup();
    QuadSwapX "quadSwapX" SUBGROUP;
    QuadSwapY "quadSwapY" SUBGROUP;
    QuadSwapDiagonal "quadSwapDiagonal" SUBGROUP;
}

impl Intrinsic {
    /// Whether its first argument is a texture.
    pub fn is_texture(self) -> bool {
        matches!(self.row().signature.domain, Domain::Texture(_))
    }

    /// Which waiver lets it be called where control flow is not uniform. A barrier has none.
    pub fn uniformity(self) -> Option<super::Uniformity> {
        match self.row() {
            IntrinsicRow { capability: Some(Capability::Subgroups), .. } => {
                Some(super::Uniformity::Subgroup)
            }
            IntrinsicRow { stages: [Stage::Fragment], .. } => Some(super::Uniformity::Derivative),
            _ => None,
        }
    }

    /// Whether it works on an atomic.
    pub fn is_atomic(self) -> bool {
        matches!(self.row().signature.domain, Domain::Atomic)
    }

    /// The role of each argument, in order, when the first has type `first`.
    pub fn operands(self, first: Type) -> impl Iterator<Item = Operand> {
        self.row().signature.params.iter().copied().filter(move |operand| operand.applies(first))
    }
}
