//! `as`, `From` and `TryFrom`.

use super::*;
use typeshade_core::data::{Declared, tuple_type};

impl Lowerer<'_> {
    pub(in crate::lower) fn cast(&mut self, node: Node) -> Flow {
        let mut value = self.operand(node.parts::<1>()[0])?;
        self.at(node);
        let Some(&Hole { target: Target::Cast(to, from), bits, .. }) = self.hole(node) else {
            let to = Scalar::from_name(node.text).map_or(Type::U64, Type::Scalar);
            return self.converted(value, to).map(Val::Data);
        };
        let to = self.type_of(to)?;
        if from.is_signed_enum {
            value = self.b.convert(value, Scalar::I32);
        }
        self.doubles.note_name(self.is_double(to));
        if self.is_for_32_bits {
            return self.cast_for_32_bits(value, from.bits, to, bits).map(Val::Data);
        }
        self.cast_to(value, to, bits).map(Val::Data)
    }

    /// Rust's `as`, for each lane.
    pub(in crate::lower) fn cast_to(&mut self, value: Id, lane: Type, bits: u8) -> Flow<Id> {
        let from = self.b.ty(value);
        if !self.stand_in(from).is_float() || self.stand_in(lane).is_float() {
            let converted = self.converted(value, lane)?;
            return Ok(self.wrapped(converted, bits));
        }
        if is_narrow(bits) {
            let whole = self.cast_to(value, Type::I32, 0)?;
            let ty = self.b.ty(whole);
            let [least, most] =
                self.limits(lane, bits).map(|limit| self.b.number(ty, limit as f64));
            let clamped = self.b.intrinsic(Intrinsic::Clamp, &[whole, least, most]);
            return self.converted(clamped, lane);
        }
        match lane {
            _ if self.is_double(from) => self.converted(value, lane),
            Type::I32 => self.helper("to_i32", &[value]),
            Type::U32 => self.helper("to_u32", &[value]),
            _ => self.lanewise(&[value], &mut |this, float| {
                let bits =
                    this.helper(if lane == Type::U64 { "to_u64" } else { "to_i64" }, float)?;
                Ok(this.with_bits(lane, bits))
            }),
        }
    }

    /// WGSL's conversion of each lane. It does not wrap, nor bring an `f32` into range.
    pub(in crate::lower) fn converted(&mut self, value: Id, lane: Type) -> Flow<Id> {
        let from = self.b.ty(value);
        match lane {
            _ if self.lane(from) == Some(lane) => Ok(value),
            Type::Scalar(scalar) if !self.is_emulated(from) => Ok(self.b.convert(value, scalar)),
            _ => self.lanewise(&[value], &mut |this, number| this.converted_wide(number[0], lane)),
        }
    }

    /// Converts one number, where either type has 64 bits.
    fn converted_wide(&mut self, value: Id, to: Type) -> Flow<Id> {
        let from = self.b.ty(value);
        let types = &self.b.program().types;
        match (self.wide(from), self.wide(to)) {
            (Some(Wide::F64), _) => self.routine(&format!("into_{}", types.name(to)), &[value]),
            (_, Some(Wide::F64)) => self.routine(&format!("from_{}", types.name(from)), &[value]),
            (Some(Wide::I64), _) if to == Type::F32 && self.is_for_32_bits => Ok(self.unknown(to)),
            (Some(Wide::I64), _) => {
                let bits = self.bits_of(value);
                if to == Type::F32 {
                    self.helper("i64_to_f32", &[bits])
                } else {
                    self.converted(bits, to)
                }
            }
            _ => Ok(match to {
                Type::Scalar(scalar) => self.b.convert(value, scalar),
                _ => {
                    let bits = self.b.to_u64(value);
                    self.with_bits(to, bits)
                }
            }),
        }
    }

    /// `To::from(value)` between types that shaders have.
    pub(in crate::lower) fn convert(&mut self, to: Type, value: Val) -> Flow<Id> {
        let from = self.ty(&value);
        self.doubles.note_name(self.is_double(to));
        if to == from {
            return self.read(value);
        }
        if self.is_library_struct(from, "Affine") {
            let affine = self.read(value)?;
            return self.helper("matrix_of", &[affine]);
        }
        // glam makes an array of masks from a vector of `bool`s, where a vector gets ones.
        let is_mask =
            matches!(to, Type::Array(_)) && self.b.program().types.part(to, 0) == Type::U32;
        if is_mask && from.scalar() == Some(Scalar::Bool) {
            let lanes = self.read(value)?;
            let ty = from.with_scalar(Scalar::U32);
            let [none, all] = [0, u32::MAX].map(|mask| self.b.number(ty, mask));
            let masks = self.b.intrinsic(Intrinsic::Select, &[none, all, lanes]);
            return self.regroup(to, vec![Val::Data(masks)]);
        }
        self.regroup(to, vec![value])
    }

    /// `To::try_from(value)`, between integers or from a slice to an array.
    pub(in crate::lower) fn try_convert(&mut self, to: Type, bits: u8, value: Val) -> Flow<Id> {
        let (fits, converted) = match (self.lane(to), self.b.program().types.part_count(to)) {
            (Some(lane), _) if lane == to => {
                let value = self.read(value)?;
                let converted = self.cast_to(value, to, bits)?;
                let back = self.converted(converted, self.b.ty(value))?;
                (self.helper("is_same_number", &[value, converted, back])?, converted)
            }
            (_, Some(count))
                if matches!(to, Type::Array(_)) && !matches!(self.ty(&value), Type::Vector(..)) =>
            {
                let length = self.slice_length(&value)?;
                let array = self
                    .tabulate(count, &mut |this, at| this.element(value.clone(), Val::Data(at)))?;
                (self.b.binary_with(BinaryOp::Equal, length, count), self.stored(array)?)
            }
            _ => return self.refuse("try this conversion", "convert each lane by itself"),
        };
        let result = self.b.type_with(|types| {
            let error = tuple_type(types, &[])?;
            <Result<u32, u32>>::DECLARATION.ty(types, &[to, error])
        });
        let done = self.enumerated(result, 0, 1, &[converted]);
        let failed = self.enumerated(result, 1, 2, &[]);
        Ok(self.b.intrinsic(Intrinsic::Select, &[failed, done, fits]))
    }
}
