//! Rust's operators on values. They mean what WGSL's do: integers wrap, `x / 0` is `x`, and a shift
//! counts modulo 32.

use super::session::{self, Node};
use super::{Dynamic, Expr, IntoExpr, Number, Place};
use crate::data::*;
use crate::ir::{BinaryOp, Intrinsic, UnaryOp};
use glam::*;
use half::f16;
use std::ops;

macro_rules! operand_traits {
    ($($name:ident $operators:literal;)*) => {$(
        #[doc = concat!("A type that takes `", $operators, "` with an `R` on its right.")]
        #[diagnostic::on_unimplemented(message = "a shader has no such operator for `{Self}` and `{R}`")]
        pub trait $name<R> {
            /// The type of the result.
            type Output;
        }

        impl<R> $name<R> for Dynamic {
            type Output = Dynamic;
        }
    )*};
}
operand_traits! { Sum "+ -"; Times "*"; Broadcast "/ %"; Bits "& | ^"; Shift "<< >>"; }

macro_rules! rule {
    ($($trait:ident)*: $rule:tt) => {$( rule!(@one $trait $rule); )*};
    (@one $trait:ident [$left:ty, $right:ty => $output:ty]) => {
        impl $trait<$right> for $left {
            type Output = $output;
        }
    };
}

/// A scalar or a vector with itself, and a vector with its scalar on either side.
macro_rules! lane_rules {
    ($traits:tt for $($scalar:ident)*) => {$(
        lane_rules!(@shapes $traits $scalar X2 X3 X4);
    )*};
    (@shapes $traits:tt $scalar:ident $($shape:ident)*) => {
        lane_rules!(@each $traits [$scalar, $scalar => $scalar]);
        $(lane_rules!(@vector $traits $scalar, <$scalar as ScalarType>::$shape);)*
    };
    (@vector $traits:tt $scalar:ty, $vector:ty) => {
        lane_rules!(@each $traits [$vector, $vector => $vector]);
        lane_rules!(@each $traits [$vector, $scalar => $vector]);
        lane_rules!(@each $traits [$scalar, $vector => $vector]);
    };
    (@each [$($trait:ident)*] $rule:tt) => { rule!($($trait)*: $rule); };
}
lane_rules!([Sum Times Broadcast] for f32 f16 i32 u32);
lane_rules!([Bits] for bool i32 u32);

macro_rules! shift_rules {
    ($($vector:ident by $count:ident),*) => {$(
        rule!(Shift: [$vector, $count => $vector]);
        rule!(Shift: [$vector, u32 => $vector]);
    )*};
}
rule!(Shift: [i32, u32 => i32]);
rule!(Shift: [u32, u32 => u32]);
shift_rules!(IVec2 by UVec2, IVec3 by UVec3, IVec4 by UVec4, UVec2 by UVec2, UVec3 by UVec3, UVec4 by UVec4);

type MatrixOf<Column, Row> = <Column as ColumnOf<Row>>::Matrix;

macro_rules! matrix_rules {
    ($scalar:ident $vectors:tt) => { matrix_rules!(@columns $scalar $vectors $vectors); };
    (@columns $scalar:ident [$($column:ident)*] $vectors:tt) => {
        $(matrix_rules!(@rows $scalar $column $vectors $vectors);)*
    };
    (@rows $scalar:ident $column:ident [$($row:ident)*] $vectors:tt) => {
        $(matrix_rules!(@one $scalar $column $row $vectors MatrixOf<$column, $row>);)*
    };
    (@one $scalar:ident $column:ident $row:ident [$($other:ident)*] $matrix:ty) => {
        rule!(Sum: [$matrix, $matrix => $matrix]);
        rule!(Times: [$matrix, $scalar => $matrix]);
        rule!(Times: [$scalar, $matrix => $matrix]);
        rule!(Times: [$matrix, $row => $column]);
        rule!(Times: [$column, $matrix => $row]);
        $(rule!(Times: [$matrix, MatrixOf<$row, $other> => MatrixOf<$column, $other>]);)*
    };
}
matrix_rules!(f32 [Vec2 Vec3 Vec4]);
matrix_rules!(f16 [HVec2 HVec3 HVec4]);

#[track_caller]
fn binary<T>(op: BinaryOp, left: Node, right: Node) -> Expr<T> {
    Expr::new(session::value([left, right], |b, [left, right]| b.binary(op, left, right)))
}

macro_rules! operators {
    ($($operator:ident $method:ident $rule:ident $op:ident;)*) => {$(
        operators!(@one [L: $rule<R::Type>, R: IntoExpr] Expr<L>, R, L, R::Type, $operator $method $rule $op);
        operators!(@one [L: $rule<R::Type>, R: IntoExpr, const W: bool] Place<L, W>, R, L, R::Type, $operator $method $rule $op);
        operators!(@constants $operator $method $rule $op: f32 i32 u32 Vec2 Vec3 Vec4 Mat2 Mat3 Mat4);
    )*};
    (@constants $operator:ident $method:ident $rule:ident $op:ident: $($left:ident)*) => {$(
        operators!(@one [R] $left, Expr<R>, $left, R, $operator $method $rule $op);
    )*};
    (@one [$($generics:tt)*] $left:ty, $right:ty, $l:ty, $r:ty, $operator:ident $method:ident $rule:ident $op:ident) => {
        impl<$($generics)*> ops::$operator<$right> for $left
        where
            $l: $rule<$r>,
        {
            type Output = Expr<<$l as $rule<$r>>::Output>;

            #[track_caller]
            fn $method(self, right: $right) -> Self::Output {
                binary(BinaryOp::$op, self.node(), right.node())
            }
        }
    };
}

operators! {
    Add add Sum Add;
    Sub sub Sum Subtract;
    Mul mul Times Multiply;
    Div div Broadcast Divide;
    Rem rem Broadcast Remainder;
    BitAnd bitand Bits And;
    BitOr bitor Bits Or;
    BitXor bitxor Bits Xor;
    Shl shl Shift ShiftLeft;
    Shr shr Shift ShiftRight;
}

impl<T: Sum<T>> ops::Neg for Expr<T> {
    type Output = Self;

    #[track_caller]
    fn neg(self) -> Self {
        Self::new(session::value([self.0], |b, [value]| b.unary(UnaryOp::Negate, value)))
    }
}

/// Logical on `bool`s and bitwise on integers, as in Rust.
impl<T: Bits<T>> ops::Not for Expr<T> {
    type Output = Self;

    #[track_caller]
    fn not(self) -> Self {
        Self::new(session::value([self.0], |b, [value]| {
            let op = if b.ty(value).is_integer() { UnaryOp::Complement } else { UnaryOp::Not };
            b.unary(op, value)
        }))
    }
}

macro_rules! comparisons {
    ($bound:path: $($method:ident $op:ident $symbol:literal),*) => {
        impl<T: Lanes<Scalar: $bound>> Expr<T> {$(
            #[doc = concat!("`self ", $symbol, " other`, lane by lane.")]
            #[track_caller]
            pub fn $method(self, other: impl IntoExpr<Type = T>) -> Expr<T::With<bool>> {
                binary(BinaryOp::$op, self.0, other.node())
            }
        )*}
    };
}
comparisons!(ScalarType: eq Equal "==", ne NotEqual "!=");
comparisons!(Number: lt Less "<", le LessEqual "<=", gt Greater ">", ge GreaterEqual ">=");

impl Expr<Dynamic> {
    /// Applies any operator, comparisons included.
    #[track_caller]
    pub fn binary(self, op: BinaryOp, right: impl IntoExpr) -> Self {
        binary(op, self.0, right.node())
    }
}

impl<C: Lanes<Scalar = bool>> Expr<C> {
    /// `then` where this holds and `otherwise` where not. Both are computed.
    ///
    /// One `bool` picks between values of any type; a vector of them picks lane by lane.
    #[track_caller]
    pub fn select<V: IntoExpr>(
        self,
        then: V,
        otherwise: impl IntoExpr<Type = V::Type>,
    ) -> Expr<V::Type> {
        let then = then.node();
        Expr::intrinsic(Intrinsic::Select, &[otherwise.node(), then, self.0])
    }
}
