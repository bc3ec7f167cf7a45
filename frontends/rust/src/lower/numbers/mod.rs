//! Numbers of every width.
//!
//! The IR computes with words and with `u64`. A narrow integer is a word that is wrapped after each
//! operation. An `i64`, an `f64` and the vectors of 64-bit numbers are emulated. The operations here
//! take all of those, and leave the rest to the builder.

mod accidents;
mod bytes;
mod casts;
mod emulated;
mod packed;

pub(super) use accidents::Doubles;

use super::*;
use typeshade_core::data::Wide;

/// What `Self` is, in the library.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Subject {
    pub ty: Type,
    /// As `Describe::BITS`.
    pub bits: u8,
    /// Whether a float literal with nothing beside it is an `f64`.
    pub is_double: bool,
    /// What the method compares values by.
    pub comparison: Option<ordering::Comparison>,
}

fn is_narrow(bits: u8) -> bool {
    matches!(bits, 8 | 16)
}

impl Lowerer<'_> {
    pub(super) fn wide(&self, ty: Type) -> Option<Wide> {
        Wide::of(&self.b.program().types, ty)
    }

    /// The type of a number, or of each lane of a vector or a matrix.
    pub(super) fn lane(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Array(_) => {
                self.lane(self.b.program().types.part(ty, 0)).filter(|lane| lane.scalar().is_none())
            }
            _ if ty == Type::U64 || self.wide(ty).is_some() => Some(ty),
            _ => ty.scalar().map(Type::Scalar),
        }
    }

    pub(super) fn is_emulated(&self, ty: Type) -> bool {
        ty != Type::U64 && self.has_64_bits(ty)
    }

    pub(super) fn has_64_bits(&self, ty: Type) -> bool {
        self.lane(ty).is_some_and(|lane| lane.scalar().is_none())
    }

    /// Whether a value is one number of 64 bits.
    pub(super) fn is_wide_number(&self, value: Id) -> bool {
        let ty = self.b.ty(value);
        ty == Type::U64 || self.wide(ty).is_some()
    }

    pub(super) fn is_double(&self, ty: Type) -> bool {
        self.lane(ty).and_then(|lane| self.wide(lane)) == Some(Wide::F64)
    }

    /// The type of the same shape and kind with lanes of 32 bits.
    pub(super) fn stand_in(&self, ty: Type) -> Type {
        let types = &self.b.program().types;
        match (ty, self.wide(ty)) {
            (Type::U64, _) => Type::U32,
            (_, Some(Wide::I64)) => Type::I32,
            (_, Some(Wide::F64)) => Type::F32,
            (Type::Array(_), _) if self.has_64_bits(ty) => {
                match (self.stand_in(types.part(ty, 0)), types.part_count(ty)) {
                    (Type::Scalar(scalar), Some(count @ 2..=4)) => {
                        Type::Vector(scalar, count as u8)
                    }
                    (Type::Vector(scalar, rows), Some(columns @ 2..=4)) => {
                        Type::Matrix { scalar, columns: columns as u8, rows }
                    }
                    _ => ty,
                }
            }
            _ => ty,
        }
    }

    /// The type with the shape of a scalar, a vector or a matrix of the IR, and these lanes.
    pub(super) fn with_lane(&mut self, shape: Type, lane: Type) -> Type {
        let array =
            |b: &mut Builder, part, count: u8| b.array(part, Some(Extent::Fixed(count.into())));
        match (shape, lane) {
            (_, Type::Scalar(scalar)) => shape.with_scalar(scalar),
            (Type::Scalar(_), _) => lane,
            (Type::Vector(_, count), _) => array(self.b, lane, count),
            (Type::Matrix { columns, rows, .. }, _) => {
                let column = array(self.b, lane, rows);
                array(self.b, column, columns)
            }
            _ => shape,
        }
    }

    /// The `Self` of a method that the author calls.
    pub(super) fn subject_of(&self, ty: Type, bits: u8) -> Subject {
        Subject { ty, bits, is_double: self.is_double(ty), comparison: None }
    }

    /// The `Self` of a call from the library. An integer there has the width of the caller's, and a
    /// helper, whose type is `Void`, has all that the caller has.
    pub(super) fn inner_subject(&self, ty: Type) -> Subject {
        let outer = self.frame.subject;
        match ty {
            Type::Void => Subject { ty, ..outer },
            Type::Array(_) if outer.comparison.is_some() => Subject { ty, ..outer },
            _ if ty.is_integer() && is_narrow(outer.bits) => Subject { ty, ..outer },
            _ if self.has_64_bits(ty) && outer.bits == 64 => self.subject_of(ty, 64),
            _ => self.subject_of(ty, 0),
        }
    }

    pub(super) fn float_type(&mut self, is_double: bool) -> Type {
        if is_double { self.b.type_with(|types| Wide::F64.ty(types)) } else { Type::F32 }
    }

    /// A constant of any type of integer, with the lowest bits of `number`.
    pub(super) fn integer(&mut self, lane: Type, number: i128) -> Id {
        let words = [number as u32, (number >> 32) as u32];
        let count = if self.has_64_bits(lane) { 2 } else { 1 };
        self.b.literal(lane, words[..count].into())
    }

    /// A constant of any type of number or vector, with `number` in each lane.
    pub(super) fn number(&mut self, ty: Type, number: f64) -> Id {
        if !self.is_emulated(ty) {
            return self.b.number(ty, number);
        }
        let bits = if self.is_double(ty) { number.to_bits() } else { number as i64 as u64 };
        let count = self.b.program().types.facts(ty).words as usize;
        self.b.literal(
            ty,
            [bits as u32, (bits >> 32) as u32].into_iter().cycle().take(count).collect(),
        )
    }

    /// How many bits each lane of a type has, given its `Describe::BITS`.
    pub(super) fn width(&self, ty: Type, bits: u8) -> u32 {
        match ty {
            _ if self.has_64_bits(ty) => 64,
            _ if is_narrow(bits) => bits.into(),
            _ => 32,
        }
    }

    pub(super) fn is_signed(&self, ty: Type) -> bool {
        self.stand_in(ty).scalar() == Some(Scalar::I32)
    }

    /// The least and the greatest value of a type of integer.
    pub(super) fn limits(&self, ty: Type, bits: u8) -> [i128; 2] {
        let count = 1_i128 << self.width(ty, bits);
        if self.is_signed(ty) { [-count / 2, count / 2 - 1] } else { [0, count - 1] }
    }

    /// Brings a word back into the range of a narrow integer. Any other value stays as it is.
    pub(super) fn wrapped(&mut self, value: Id, bits: u8) -> Id {
        match self.b.ty(value).scalar() {
            Some(Scalar::U32) if is_narrow(bits) => {
                self.b.binary_with(BinaryOp::And, value, (1 << bits) - 1)
            }
            Some(Scalar::I32) if is_narrow(bits) => {
                // WGSL refuses a constant that a shift to the left would overflow.
                let sign = 1 << (bits - 1);
                let low = self.b.binary_with(BinaryOp::And, value, 2 * sign - 1);
                let flipped = self.b.binary_with(BinaryOp::Xor, low, sign);
                self.b.binary_with(BinaryOp::Subtract, flipped, sign)
            }
            _ => value,
        }
    }

    /// The count of a shift as the IR takes it. Only as many bits count as the shifted type needs.
    pub(super) fn shift_count(&mut self, count: Id, bits: u8) -> Flow<Id> {
        let count = self.converted(count, Type::U32)?;
        Ok(if is_narrow(bits) { self.b.binary_with(BinaryOp::And, count, bits - 1) } else { count })
    }

    pub(super) fn negated(&mut self, value: Id) -> Flow<Id> {
        match self.b.ty(value) {
            Type::Matrix { .. } => Ok(self.b.binary_with(BinaryOp::Multiply, value, -1)),
            ty if self.is_double(ty) => self.routine("negate", &[value]),
            ty if self.has_64_bits(ty) || ty.scalar() == Some(Scalar::U32) => {
                let zero = self.b.zero(ty);
                self.binary_of(BinaryOp::Subtract, zero, value)
            }
            _ => Ok(self.b.unary(UnaryOp::Negate, value)),
        }
    }

    /// Rust's `!`.
    pub(super) fn inverted(&mut self, value: Id) -> Flow<Id> {
        match self.b.ty(value) {
            ty if self.is_emulated(ty) => {
                let ones = self.number(ty, -1.0);
                self.binary_of(BinaryOp::Xor, value, ones)
            }
            ty if ty.is_integer() || ty == Type::U64 => {
                Ok(self.b.unary(UnaryOp::Complement, value))
            }
            _ => Ok(self.b.unary(UnaryOp::Not, value)),
        }
    }

    /// One of WGSL's operators.
    pub(super) fn binary_of(&mut self, op: BinaryOp, left: Id, right: Id) -> Flow<Id> {
        if self.is_emulated(self.b.ty(left)) || self.is_emulated(self.b.ty(right)) {
            return self.emulated_binary(op, left, right);
        }
        Ok(self.b.binary(op, left, right))
    }

    /// One of WGSL's built-in functions.
    pub(super) fn intrinsic_of(&mut self, intrinsic: Intrinsic, args: &[Id]) -> Flow<Id> {
        let is_emulated = |&arg: &Id| self.is_emulated(self.b.ty(arg));
        let is_masked = || matches!(args, &[_, _, mask] if matches!(self.b.ty(mask), Type::Vector(Scalar::Bool, _)));
        let has_64_bits = args.first().is_some_and(|&first| self.has_64_bits(self.b.ty(first)));
        if intrinsic != Intrinsic::WorkgroupUniformLoad
            && (args.iter().any(is_emulated) || has_64_bits && is_masked())
        {
            return self.emulated_intrinsic(intrinsic, args);
        }
        Ok(self.b.intrinsic(intrinsic, args))
    }

    /// The integer in a `Wrapping`.
    pub(super) fn unwrapped(&mut self, value: Id) -> Option<Id> {
        let is_wrapping = self.is_library_struct(self.b.ty(value), "Wrapping");
        is_wrapping.then(|| self.b.part(value, 0))
    }

    /// Whether a type is a struct of Rust's or of glam's, whose name starts so.
    pub(super) fn is_library_struct(&self, ty: Type, start: &str) -> bool {
        let declaration = self.b.program().types.declaration(ty);
        declaration.is_some_and(|own| own.origin.is_none() && own.name.starts_with(start))
    }
}
