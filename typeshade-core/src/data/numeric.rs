//! Scalars, vectors and matrices: glam's types, and those that glam lacks.

use super::{
    Declaration, Declared, Describe, Field, GpuType, HVec2, HVec3, HVec4, TypeOf, Variant,
};
use crate::Diagnostic;
use crate::capability::Mask;
use crate::ir::{Scalar, Type, Types};
use glam::*;
use half::f16;

/// A scalar or a vector.
pub trait Lanes: GpuType + Copy {
    /// The type of each lane.
    type Scalar: ScalarType;
    /// The same shape with another scalar.
    type With<S: ScalarType>: Lanes<Scalar = S>;
    /// How many lanes.
    const COUNT: u8;
}

/// `bool`, `i32`, `u32`, `f32` or `f16`.
pub trait ScalarType: Lanes<Scalar = Self> {
    /// Its type in the IR.
    const SCALAR: Scalar;
    /// Its vector of two lanes.
    type X2: VectorType<Scalar = Self>;
    /// Its vector of three lanes.
    type X3: VectorType<Scalar = Self>;
    /// Its vector of four lanes.
    type X4: VectorType<Scalar = Self>;
}

/// A vector.
pub trait VectorType: Lanes {}

/// A matrix.
pub trait MatrixType: GpuType + Copy {
    /// One of its columns.
    type Column: VectorType;
    /// One of its rows.
    type Row: VectorType;
}

/// A float vector, as the column of a matrix whose rows are `Row`s.
pub trait ColumnOf<Row> {
    /// That matrix.
    type Matrix: MatrixType;
}

/// A matrix of `COLUMNS` vectors, for the shapes that glam lacks: those not square or not `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<Column, const COLUMNS: usize>(pub [Column; COLUMNS]);

/// Implements `Describe` and `GpuType` for a type that converts to and from an array of parts.
macro_rules! by_parts {
    (@words $type:ty, $parts:ty, $into:expr, $from:expr) => {
        impl GpuType for $type {
            #[inline(always)]
            fn write_words(&self, put: &mut impl FnMut(u32)) {
                <$parts>::write_words(&$into(*self), put);
            }

            fn read_words(next: &mut impl FnMut() -> u32) -> Self {
                $from(<$parts>::read_words(next))
            }
        }
    };
    ($type:ty, $ty:expr, $parts:ty, $into:expr, $from:expr) => {
        impl Describe for $type {
            const NEEDS: Mask = Mask::of_type($ty);

            fn describe(_: &mut Types) -> Result<Type, Diagnostic> {
                Ok($ty)
            }
        }

        by_parts!(@words $type, $parts, $into, $from);
    };
}
pub(super) use by_parts;

impl Describe for u32 {
    fn describe(_: &mut Types) -> Result<Type, Diagnostic> {
        Ok(Type::U32)
    }
}

impl GpuType for u32 {
    fn write_words(&self, put: &mut impl FnMut(u32)) {
        put(*self);
    }

    fn read_words(next: &mut impl FnMut() -> u32) -> Self {
        next()
    }
}

by_parts!(bool, Type::BOOL, u32, u32::from, |word| word != 0);
by_parts!(i32, Type::I32, u32, i32::cast_unsigned, u32::cast_signed);
by_parts!(f32, Type::F32, u32, f32::to_bits, f32::from_bits);
by_parts!(f16, Type::Scalar(Scalar::F16), f32, f16::to_f32, f16::from_f32);

by_parts!(Quat, Type::Vector(Scalar::F32, 4), Vec4, Vec4::from, Self::from_vec4);
by_parts!(Vec3A, Type::Vector(Scalar::F32, 3), Vec3, Vec3::from, Self::from);
by_parts!(
    Mat3A,
    Type::Matrix { scalar: Scalar::F32, columns: 3, rows: 3 },
    Mat3,
    Mat3::from,
    Self::from
);
by_parts!(BVec3A, Type::Vector(Scalar::Bool, 3), [bool; 3], Into::into, Self::from);
by_parts!(BVec4A, Type::Vector(Scalar::Bool, 4), [bool; 4], Into::into, Self::from);

macro_rules! affine {
    ($($type:ident { $linear:ident: $matrix:ty, translation: $vector:ty })*) => {$(
        impl Declared for $type {
            const DECLARATION: &Declaration = &Declaration {
                name: stringify!($type),
                variants: &[Variant { name: "", fields: &[Field::new(stringify!($linear)), Field::new("translation")] }],
                origin: None,
            };
            const TYPE: Option<TypeOf> = Some(Self::describe);
        }

        impl Describe for $type {
            fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
                let fields = [<$matrix>::describe(types)?, <$vector>::describe(types)?];
                Self::DECLARATION.ty(types, &fields)
            }
        }

        by_parts!(
            @words $type,
            ($matrix, $vector),
            |affine: Self| (affine.$linear, affine.translation),
            |($linear, translation)| Self { $linear, translation }
        );
    )*};
}

affine! {
    Affine2 { matrix2: Mat2, translation: Vec2 }
    Affine3A { matrix3: Mat3A, translation: Vec3A }
}

macro_rules! lanes {
    ($($scalar:ident $variant:ident: $x2:ident $x3:ident $x4:ident;)*) => {$(
        impl ScalarType for $scalar {
            const SCALAR: Scalar = Scalar::$variant;
            type X2 = $x2;
            type X3 = $x3;
            type X4 = $x4;
        }

        impl Lanes for $scalar {
            type Scalar = Self;
            type With<S: ScalarType> = S;
            const COUNT: u8 = 1;
        }

        lanes!(@vector $scalar $x2 X2 2);
        lanes!(@vector $scalar $x3 X3 3);
        lanes!(@vector $scalar $x4 X4 4);
    )*};
    (@vector $scalar:ident $vector:ident $shape:ident $count:literal) => {
        by_parts!($vector, Type::Vector($scalar::SCALAR, $count), [$scalar; $count], Into::into, Self::from);

        impl VectorType for $vector {}

        impl Lanes for $vector {
            type Scalar = $scalar;
            type With<S: ScalarType> = S::$shape;
            const COUNT: u8 = $count;
        }
    };
}

lanes! {
    bool Bool: BVec2 BVec3 BVec4;
    i32 I32: IVec2 IVec3 IVec4;
    u32 U32: UVec2 UVec3 UVec4;
    f32 F32: Vec2 Vec3 Vec4;
    f16 F16: HVec2 HVec3 HVec4;
}

macro_rules! matrices {
    ($($column:ident by $($row:ident $count:literal)*;)*) => {$($(
        matrices!(@one Matrix<$column, $count>, $column, $row, [$column; $count], |m: Self| m.0, Self);
    )*)*};
    (@one $matrix:ty, $column:ident, $row:ident, $parts:ty, $into:expr, $from:expr) => {
        by_parts!(
            $matrix,
            Type::Matrix {
                scalar: <$column as Lanes>::Scalar::SCALAR,
                columns: $row::COUNT,
                rows: $column::COUNT,
            },
            $parts,
            $into,
            $from
        );

        impl MatrixType for $matrix {
            type Column = $column;
            type Row = $row;
        }

        impl ColumnOf<$row> for $column {
            type Matrix = $matrix;
        }
    };
}

matrices!(@one Mat2, Vec2, Vec2, [f32; 4], |m: Self| m.to_cols_array(), |a| Self::from_cols_array(&a));
matrices!(@one Mat3, Vec3, Vec3, [f32; 9], |m: Self| m.to_cols_array(), |a| Self::from_cols_array(&a));
matrices!(@one Mat4, Vec4, Vec4, [f32; 16], |m: Self| m.to_cols_array(), |a| Self::from_cols_array(&a));
matrices! {
    Vec2 by Vec3 3 Vec4 4;
    Vec3 by Vec2 2 Vec4 4;
    Vec4 by Vec2 2 Vec3 3;
    HVec2 by HVec2 2 HVec3 3 HVec4 4;
    HVec3 by HVec2 2 HVec3 3 HVec4 4;
    HVec4 by HVec2 2 HVec3 3 HVec4 4;
}
