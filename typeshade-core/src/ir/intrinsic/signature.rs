//! The notation that the table of intrinsics is written in, and matching a call against it.

use crate::ir::{Dimension, Kind, Scalar, Texture, Type, Types};
use std::ops::RangeInclusive;

/// The types that an intrinsic's first argument, `T`, may have.
#[derive(Clone, Copy)]
pub(crate) enum Domain {
    /// It is not generic.
    None,
    /// One of these scalars, with at least and at most so many lanes.
    Lanes(&'static [Scalar], u8, u8),
    Matrix,
    SquareMatrix,
    Texture(fn(Texture) -> bool),
    /// The place of an atomic.
    Atomic,
    /// The place of an array as long as its buffer.
    Slice,
    /// The place of a value or an atomic.
    Place,
}

/// The role of an intrinsic's argument or result, which gives its type in terms of `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The type of the first argument.
    T,
    /// The scalar of `T`.
    Lane,
    /// `T` or its scalar.
    TOrLane,
    /// The shape of `T` with this scalar.
    With(Scalar),
    /// A `bool`, or one for each lane of `T`.
    Condition,
    /// This type.
    Is(Type),
    /// A constant `u32` below this number.
    Below(u8),
    /// `T` with rows and columns swapped.
    Transposed,
    /// What the place `T` holds.
    Loaded,
    /// The result of a compare-exchange.
    Exchanged,
    /// A sampler.
    Sampler,
    /// A comparison sampler.
    Comparison,
    /// Where to sample.
    Coordinates,
    /// Which texel.
    Address,
    /// Which layer, of an array texture.
    Layer,
    /// Which mip level, of a texture that has them.
    Level,
    /// As `Level`, but 0 if left out.
    OptionalLevel,
    /// Which sample, of a multisampled texture.
    Sample,
    /// The level of detail: a float for colour and an integer for depth.
    Lod,
    /// Added to the level of detail.
    Bias,
    /// How the coordinates change along x.
    Ddx,
    /// How the coordinates change along y.
    Ddy,
    /// The depth to compare with.
    Reference,
    /// Which channel to gather, of a colour texture.
    Component,
    /// A constant shift in texels, which may be left out.
    Offset,
    /// One texel.
    Texel,
    /// One channel of four texels.
    Gathered,
    /// A texture's size.
    Size,
}

impl Operand {
    /// Whether a call whose first argument has type `first` has this argument.
    pub(super) fn applies(self, first: Type) -> bool {
        let Type::Texture(texture) = first else { return true };
        match self {
            Self::Layer => texture.dimension.is_array(),
            Self::Level | Self::OptionalLevel => texture.has_levels(),
            Self::Sample => texture.is_multisampled(),
            Self::Component => !texture.is_depth(),
            Self::Offset => !texture.dimension.is_cube() && texture.dimension != Dimension::D1,
            _ => true,
        }
    }

    /// For an argument that must be a constant, the values that each lane may have.
    pub(crate) fn constant_range(self) -> Option<RangeInclusive<f64>> {
        match self {
            Self::Below(end) => Some(0.0..=f64::from(end - 1)),
            Self::Component => Some(0.0..=3.0),
            Self::Offset => Some(-8.0..=7.0),
            _ => None,
        }
    }

    /// Its type when the first argument has type `t`, and another that is allowed as well.
    pub fn types(self, t: Type) -> (Type, Option<Type>) {
        let lane = match t {
            Type::Atomic(scalar) => scalar,
            Type::Texture(texture) => texture.scalar(),
            _ => t.scalar().unwrap_or(Scalar::Bool),
        };
        let coordinates = |scalar| match t {
            Type::Texture(texture) => Type::of_lanes(scalar, texture.dimension.coordinates()),
            _ => Type::Invalid,
        };
        let only = match (self, t) {
            (Self::TOrLane, _) => return (t, Some(Type::Scalar(lane))),
            (Self::Condition, _) => return (Type::BOOL, Some(t.with_scalar(Scalar::Bool))),
            (Self::Address, _) => {
                return (coordinates(Scalar::I32), Some(coordinates(Scalar::U32)));
            }
            (Self::Lod, Type::Texture(texture)) if !texture.is_depth() => Type::F32,
            (Self::Layer | Self::Level | Self::OptionalLevel, _)
            | (Self::Sample | Self::Lod | Self::Component, _) => {
                return (Type::I32, Some(Type::U32));
            }
            (Self::Lane, _) | (Self::Loaded, Type::Atomic(_)) => Type::Scalar(lane),
            (Self::With(scalar), _) => t.with_scalar(scalar),
            (Self::Is(ty), _) => ty,
            (Self::Below(_), _) => Type::U32,
            (Self::Transposed, Type::Matrix { scalar, columns, rows }) => {
                Type::Matrix { scalar, columns: rows, rows: columns }
            }
            (Self::Exchanged, _) => Type::Exchange(lane),
            (Self::Sampler, _) => Type::Sampler { comparison: false },
            (Self::Comparison, _) => Type::Sampler { comparison: true },
            (Self::Coordinates | Self::Ddx | Self::Ddy, _) => coordinates(Scalar::F32),
            (Self::Offset, _) => coordinates(Scalar::I32),
            (Self::Bias | Self::Reference, _) => Type::F32,
            (Self::Gathered, _) => Type::Vector(lane, 4),
            (Self::Texel, Type::Texture(texture)) => texture.texel(),
            (Self::Size, Type::Texture(texture)) => {
                Type::of_lanes(Scalar::U32, texture.dimension.extents())
            }
            _ => t,
        };
        (only, None)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub domain: Domain,
    pub params: &'static [Operand],
    pub result: Operand,
}

impl Signature {
    /// How the first argument is passed. The others are values.
    pub fn first_kind(&self) -> Kind {
        match self.domain {
            Domain::Atomic | Domain::Slice | Domain::Place => Kind::Ref,
            _ => Kind::Value,
        }
    }

    /// The result of a call with arguments of these types, if they fit.
    pub fn resolve(&self, types: &Types, args: &[Type]) -> Option<Type> {
        let t = args.first().copied().unwrap_or_default();
        let in_domain = match (self.domain, t) {
            (Domain::None, _) | (Domain::Matrix, Type::Matrix { .. }) => true,
            (Domain::Lanes(scalars, least, most), _) => t.lanes().is_some_and(|(scalar, count)| {
                scalars.contains(&scalar) && (least..=most).contains(&count)
            }),
            (Domain::SquareMatrix, Type::Matrix { columns, rows, .. }) => columns == rows,
            (Domain::Texture(accepts), Type::Texture(texture)) => accepts(texture),
            (Domain::Atomic | Domain::Place, Type::Atomic(_)) => true,
            (Domain::Slice, Type::Array(array)) => types.arrays[array].length.is_none(),
            (Domain::Place, _) => types.facts(t).constructible(),
            _ => false,
        };
        let mut args = args.iter();
        let mut params = self.params.iter().filter(|param| param.applies(t));
        let each_fits = params.all(|param| match args.next() {
            Some(&arg) => {
                let (ty, other) = param.types(t);
                arg == ty || Some(arg) == other
            }
            None => matches!(param, Operand::Offset | Operand::OptionalLevel),
        });
        (in_domain && each_fits && args.next().is_none()).then(|| self.result.types(t).0)
    }
}
