//! Types as small values.

use super::{Array, Handle, Struct, Texture};

named! {
    /// The type of one lane.
    pub enum Scalar {
        Bool "bool",
        I32 "i32",
        U32 "u32",
        F32 "f32",
        F16 "f16",
    }
}

impl Scalar {
    /// Whether it is `f32` or `f16`.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F16)
    }

    /// Whether it is `i32` or `u32`.
    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self, Self::I32 | Self::U32)
    }

    /// Its size in a buffer, where a `bool` is a `u32`.
    pub fn size(self) -> u32 {
        if self == Self::F16 { 2 } else { 4 }
    }

    /// The number that a constant's word stands for.
    #[inline]
    pub fn number(self, word: u32) -> f64 {
        match self {
            Self::Bool | Self::U32 => word.into(),
            Self::I32 => (word as i32).into(),
            Self::F32 | Self::F16 => f32::from_bits(word).into(),
        }
    }

    /// The word nearest to a number. Integers truncate and saturate.
    #[inline]
    pub fn word(self, number: f64) -> u32 {
        match self {
            Self::Bool => (number != 0.0).into(),
            Self::I32 => number as i32 as u32,
            Self::U32 => number as u32,
            Self::F32 => (number as f32).to_bits(),
            Self::F16 => half::f16::from_f64(number).to_f32().to_bits(),
        }
    }

    /// For an integer, the lowest and highest `f32` that it can hold. Conversions clamp to these.
    pub fn float_bounds(self) -> (f64, f64) {
        if self == Self::I32 { (-2147483648.0, 2147483520.0) } else { (0.0, 4294967040.0) }
    }
}

/// A type. Arrays and structs are handles into [`Types`](super::Types), equal when the types are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value: the type of a statement.
    #[default]
    Void,
    /// One lane.
    Scalar(Scalar),
    /// Two to four lanes.
    Vector(Scalar, u8),
    /// Two to four columns of floats.
    Matrix {
        /// `f32` or `f16`.
        scalar: Scalar,
        /// How many columns.
        columns: u8,
        /// The lanes in each column.
        rows: u8,
    },
    /// An unsigned integer of 64 bits. No target has one, so a finished module holds it as a `u32`, or
    /// as a `vec2<u32>` with the low half first.
    U64,
    /// An atomic `i32` or `u32`.
    Atomic(Scalar),
    /// The result of a compare-exchange: the old value, then whether it was replaced.
    Exchange(Scalar),
    /// An array.
    Array(Handle<Array>),
    /// A struct.
    Struct(Handle<Struct>),
    /// A texture.
    Texture(Texture),
    /// A sampler.
    Sampler {
        /// Whether it compares depths.
        comparison: bool,
    },
    /// Stands where an error was already reported.
    Invalid,
}

impl Type {
    /// `bool`.
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    /// `i32`.
    pub const I32: Self = Self::Scalar(Scalar::I32);
    /// `u32`.
    pub const U32: Self = Self::Scalar(Scalar::U32);
    /// `f32`.
    pub const F32: Self = Self::Scalar(Scalar::F32);

    /// The two halves of a [`U64`](Self::U64).
    pub const HALVES: Self = Self::Vector(Scalar::U32, 2);

    /// A vector, or the scalar itself if `count` is 1.
    pub const fn of_lanes(scalar: Scalar, count: u8) -> Self {
        if count == 1 { Self::Scalar(scalar) } else { Self::Vector(scalar, count) }
    }

    /// The scalar and lane count of a scalar or vector.
    #[inline]
    pub fn lanes(self) -> Option<(Scalar, u8)> {
        match self {
            Self::Scalar(scalar) => Some((scalar, 1)),
            Self::Vector(scalar, count) => Some((scalar, count)),
            _ => None,
        }
    }

    /// The scalar of a scalar, vector or matrix.
    #[inline]
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Matrix { scalar, .. } => {
                Some(scalar)
            }
            _ => None,
        }
    }

    /// The same shape with another scalar.
    pub fn with_scalar(self, scalar: Scalar) -> Self {
        match self {
            Self::Scalar(_) => Self::Scalar(scalar),
            Self::Vector(_, count) => Self::Vector(scalar, count),
            Self::Matrix { columns, rows, .. } => Self::Matrix { scalar, columns, rows },
            other => other,
        }
    }

    /// Whether it is an integer or a vector of them.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }

    /// Whether it is a float, or a vector or matrix of them.
    #[inline]
    pub fn is_float(self) -> bool {
        self.scalar().is_some_and(Scalar::is_float)
    }

    /// Whether it is a texture or a sampler.
    #[inline]
    pub fn is_handle(self) -> bool {
        matches!(self, Self::Texture(_) | Self::Sampler { .. })
    }
}
