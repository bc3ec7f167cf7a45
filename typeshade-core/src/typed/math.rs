//! WGSL's built-in functions on values, as methods. Each means what WGSL says, which is not always
//! what Rust's method of that name does: `round` takes a tie to the even number.

use super::{Expr, IntoExpr, session};
use crate::data::*;
use crate::ir::Intrinsic;
use glam::{IVec4, UVec4, Vec2, Vec4};
use half::f16;

/// `f32`, `f16`, `i32` or `u32`.
pub trait Number: ScalarType {}
/// `f32` or `f16`.
pub trait Float: Number {}
/// `i32` or `u32`.
pub trait Integer: Number {}

impl Number for f32 {}
impl Number for f16 {}
impl Number for i32 {}
impl Number for u32 {}
impl Float for f32 {}
impl Float for f16 {}
impl Integer for i32 {}
impl Integer for u32 {}

/// Methods that pass `self` and then their arguments to an intrinsic.
macro_rules! methods {
    ($([$($generics:tt)*] $self:ty {
        $($method:ident $intrinsic:ident ($($arg:ident: $type:ty),*) -> $result:ty;)*
    })*) => {$(
        impl<$($generics)*> $self {$(
            #[doc = concat!("Calls [`Intrinsic::", stringify!($intrinsic), "`], with `self` first.")]
            #[track_caller]
            pub fn $method(self, $($arg: impl IntoExpr<Type = $type>),*) -> Expr<$result> {
                Expr::intrinsic(Intrinsic::$intrinsic, &[self.0, $($arg.node()),*])
            }
        )*}
    )*};
}
pub(super) use methods;

methods! {
    [T: Lanes<Scalar = bool>] Expr<T> {
        all All() -> bool;
        any Any() -> bool;
    }
    [T: Lanes<Scalar: Number>] Expr<T> {
        abs Abs() -> T;
        sign Sign() -> T;
        min Min(other: T) -> T;
        max Max(other: T) -> T;
        clamp Clamp(low: T, high: T) -> T;
    }
    [T: Lanes<Scalar: Float>] Expr<T> {
        saturate Saturate() -> T;
        floor Floor() -> T;
        ceil Ceil() -> T;
        round Round() -> T;
        trunc Trunc() -> T;
        fract Fract() -> T;
        modf_fract ModfFract() -> T;
        modf_whole ModfWhole() -> T;
        frexp_fract FrexpFract() -> T;
        frexp_exp FrexpExp() -> T::With<i32>;
        ldexp Ldexp(exponent: T::With<i32>) -> T;
        fma Fma(times: T, plus: T) -> T;
        sqrt Sqrt() -> T;
        inverse_sqrt InverseSqrt() -> T;
        exp Exp() -> T;
        exp2 Exp2() -> T;
        log Log() -> T;
        log2 Log2() -> T;
        pow Pow(exponent: T) -> T;
        degrees Degrees() -> T;
        radians Radians() -> T;
        sin Sin() -> T;
        cos Cos() -> T;
        tan Tan() -> T;
        asin Asin() -> T;
        acos Acos() -> T;
        atan Atan() -> T;
        atan2 Atan2(x: T) -> T;
        sinh Sinh() -> T;
        cosh Cosh() -> T;
        tanh Tanh() -> T;
        asinh Asinh() -> T;
        acosh Acosh() -> T;
        atanh Atanh() -> T;
        length Length() -> T::Scalar;
        distance Distance(other: T) -> T::Scalar;
    }
    [T: Lanes<Scalar = f32>] Expr<T> {
        quantize_to_f16 QuantizeToF16() -> T;
        dpdx Dpdx() -> T;
        dpdx_coarse DpdxCoarse() -> T;
        dpdx_fine DpdxFine() -> T;
        dpdy Dpdy() -> T;
        dpdy_coarse DpdyCoarse() -> T;
        dpdy_fine DpdyFine() -> T;
        fwidth Fwidth() -> T;
        fwidth_coarse FwidthCoarse() -> T;
        fwidth_fine FwidthFine() -> T;
    }
    [T: VectorType<Scalar: Number>] Expr<T> {
        dot Dot(other: T) -> T::Scalar;
    }
    [T: VectorType<Scalar: Float>] Expr<T> {
        cross Cross(other: T) -> T;
        normalize Normalize() -> T;
        face_forward FaceForward(incident: T, reference: T) -> T;
        reflect Reflect(normal: T) -> T;
        refract Refract(normal: T, ratio: T::Scalar) -> T;
    }
    [M: MatrixType<Row: ColumnOf<M::Column>>] Expr<M> {
        transpose Transpose() -> <M::Row as ColumnOf<M::Column>>::Matrix;
        determinant Determinant() -> <M::Column as Lanes>::Scalar;
    }
    [T: Lanes<Scalar: Integer>] Expr<T> {
        count_one_bits CountOneBits() -> T;
        count_leading_zeros CountLeadingZeros() -> T;
        count_trailing_zeros CountTrailingZeros() -> T;
        first_leading_bit FirstLeadingBit() -> T;
        first_trailing_bit FirstTrailingBit() -> T;
        reverse_bits ReverseBits() -> T;
        extract_bits ExtractBits(offset: u32, count: u32) -> T;
        insert_bits InsertBits(bits: T, offset: u32, count: u32) -> T;
    }
    [] Expr<Vec2> {
        pack2x16snorm Pack2x16Snorm() -> u32;
        pack2x16unorm Pack2x16Unorm() -> u32;
        pack2x16float Pack2x16Float() -> u32;
    }
    [] Expr<Vec4> {
        pack4x8snorm Pack4x8Snorm() -> u32;
        pack4x8unorm Pack4x8Unorm() -> u32;
    }
    [] Expr<IVec4> {
        pack4x_i8 Pack4xI8() -> u32;
        pack4x_i8_clamp Pack4xI8Clamp() -> u32;
    }
    [] Expr<UVec4> {
        pack4x_u8 Pack4xU8() -> u32;
        pack4x_u8_clamp Pack4xU8Clamp() -> u32;
    }
    [] Expr<u32> {
        unpack2x16snorm Unpack2x16Snorm() -> Vec2;
        unpack2x16unorm Unpack2x16Unorm() -> Vec2;
        unpack2x16float Unpack2x16Float() -> Vec2;
        unpack4x8snorm Unpack4x8Snorm() -> Vec4;
        unpack4x8unorm Unpack4x8Unorm() -> Vec4;
        unpack4x_i8 Unpack4xI8() -> IVec4;
        unpack4x_u8 Unpack4xU8() -> UVec4;
        dot4_i8_packed Dot4I8Packed(other: u32) -> i32;
        dot4_u8_packed Dot4U8Packed(other: u32) -> u32;
    }
}

impl<T: Lanes<Scalar: Float>> Expr<T> {
    /// `self` at 0 and `other` at 1. The amount is a scalar, or has one for each lane.
    #[track_caller]
    pub fn mix(
        self,
        other: impl IntoExpr<Type = T>,
        amount: impl IntoExpr<Type: Lanes<Scalar = T::Scalar>>,
    ) -> Self {
        Self::intrinsic(Intrinsic::Mix, &[self.0, other.node(), amount.node()])
    }

    /// 1 where `self` is at least `edge`, and 0 elsewhere.
    #[track_caller]
    pub fn step(self, edge: impl IntoExpr<Type = T>) -> Self {
        Self::intrinsic(Intrinsic::Step, &[edge.node(), self.0])
    }

    /// A smooth curve that is 0 where `self` is `from` and 1 where it is `to`. It may fall.
    #[track_caller]
    pub fn smoothstep(self, from: impl IntoExpr<Type = T>, to: impl IntoExpr<Type = T>) -> Self {
        Self::intrinsic(Intrinsic::Smoothstep, &[from.node(), to.node(), self.0])
    }
}

impl<T: Lanes> Expr<T> {
    /// The nearest value with another scalar type. Floats truncate and saturate; `i32` and `u32`
    /// keep their bits.
    #[track_caller]
    pub fn cast<S: ScalarType>(self) -> Expr<T::With<S>> {
        Expr::new(session::value([self.0], |b, [value]| b.convert(value, S::SCALAR)))
    }

    /// The same bits as another type of the same size.
    #[track_caller]
    pub fn bitcast<U: Lanes>(self) -> Expr<U> {
        Expr::new(session::value([self.0], |b, [value]| {
            let to = b.type_of::<U>();
            b.bitcast(value, to)
        }))
    }
}
