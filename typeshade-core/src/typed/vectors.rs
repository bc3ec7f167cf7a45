//! Making vectors, matrices and arrays, and taking lanes.

use super::{Expr, IntoExpr, session};
use crate::data::*;
use glam::*;
use half::f16;

/// A vector of two lanes.
pub type X2<S> = <S as ScalarType>::X2;
/// A vector of three lanes.
pub type X3<S> = <S as ScalarType>::X3;
/// A vector of four lanes.
pub type X4<S> = <S as ScalarType>::X4;

impl<S: ScalarType> Expr<S> {
    /// A vector of two lanes.
    #[track_caller]
    pub fn vec2(x: impl IntoExpr<Type = S>, y: impl IntoExpr<Type = S>) -> Expr<X2<S>> {
        Expr::construct(&[x.node(), y.node()])
    }

    /// A vector of three lanes.
    #[track_caller]
    pub fn vec3(
        x: impl IntoExpr<Type = S>,
        y: impl IntoExpr<Type = S>,
        z: impl IntoExpr<Type = S>,
    ) -> Expr<X3<S>> {
        Expr::construct(&[x.node(), y.node(), z.node()])
    }

    /// A vector of four lanes.
    #[track_caller]
    pub fn vec4(
        x: impl IntoExpr<Type = S>,
        y: impl IntoExpr<Type = S>,
        z: impl IntoExpr<Type = S>,
        w: impl IntoExpr<Type = S>,
    ) -> Expr<X4<S>> {
        Expr::construct(&[x.node(), y.node(), z.node(), w.node()])
    }

    /// A vector with this in every lane.
    #[track_caller]
    pub fn splat<V: VectorType<Scalar = S>>(self) -> Expr<V> {
        Expr::construct(&[self.0])
    }
}

impl<V: VectorType> Expr<V> {
    /// Any one to four lanes, such as `swizzle::<Vec3>("zyx")`.
    #[track_caller]
    pub fn swizzle<U: Lanes<Scalar = V::Scalar>>(self, pattern: &str) -> Expr<U> {
        self.erase().lanes(pattern).downcast()
    }
}

impl<M: MatrixType> Expr<M> {
    /// A matrix from its columns.
    #[track_caller]
    pub fn from_cols(columns: &[Expr<M::Column>]) -> Self {
        Self::construct(&columns.iter().map(|column| column.0).collect::<Vec<_>>())
    }
}

impl<T: GpuType, const N: usize> Expr<[T; N]> {
    /// An array from its elements.
    #[track_caller]
    pub fn array(elements: [Expr<T>; N]) -> Self {
        Self::construct(&elements.map(|element| element.0))
    }
}

macro_rules! lanes {
    ($($scalar:ident: $x2:ident $x3:ident $x4:ident;)*) => {$(
        lanes!(@take $x2: x $scalar [0], y $scalar [1], yx $x2 [1, 0]);
        lanes!(@take $x3: x $scalar [0], y $scalar [1], z $scalar [2], xy $x2 [0, 1], xz $x2 [0, 2]);
        lanes!(@take $x4: x $scalar [0], y $scalar [1], z $scalar [2], w $scalar [3],
            xy $x2 [0, 1], zw $x2 [2, 3], xyz $x3 [0, 1, 2]);
        lanes!(@extend $scalar $x2 $x3);
        lanes!(@extend $scalar $x3 $x4);
    )*};
    (@take $vector:ident: $($method:ident $result:ident $lanes:tt),*) => {
        impl Expr<$vector> {$(
            #[doc = concat!("`.", stringify!($method), "`.")]
            #[track_caller]
            pub fn $method(self) -> Expr<$result> {
                Expr::new(session::value([self.0], |b, [vector]| b.swizzle(vector, &$lanes)))
            }
        )*}
    };
    (@extend $scalar:ident $vector:ident $longer:ident) => {
        impl Expr<$vector> {
            /// The vector with one more lane.
            #[track_caller]
            pub fn extend(self, last: impl IntoExpr<Type = $scalar>) -> Expr<$longer> {
                Expr::construct(&[self.0, last.node()])
            }
        }
    };
}

lanes! {
    bool: BVec2 BVec3 BVec4;
    i32: IVec2 IVec3 IVec4;
    u32: UVec2 UVec3 UVec4;
    f32: Vec2 Vec3 Vec4;
    f16: HVec2 HVec3 HVec4;
}
