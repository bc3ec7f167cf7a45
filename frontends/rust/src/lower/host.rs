//! Whether a kernel means the same on a CPU whose `usize` has 32 bits.
//!
//! The kernel is lowered once more, only to be looked at. The core then finds where an upper half is
//! seen. It takes `+`, `-` and `*` not to overflow, so this lowering marks what else depends on the width.

use super::*;
use crate::{Entry, Hole, Kernel};
use typeshade_core::{Error, needs_64_bits};

/// The methods of `usize` whose result has another meaning in 32 bits, even in its lower half.
const BY_WIDTH: &str = "checked_add checked_mul checked_shl checked_shr count_zeros leading_ones \
    leading_zeros overflowing_add overflowing_mul overflowing_neg overflowing_sub reverse_bits \
    rotate_left rotate_right saturating_add saturating_mul swap_bytes trailing_ones trailing_zeros \
    wrapping_shl wrapping_shr overflowing_shl overflowing_shr checked_pow overflowing_pow saturating_pow \
    checked_next_power_of_two checked_add_signed saturating_add_signed to_be from_be to_le_bytes \
    to_be_bytes to_ne_bytes from_le_bytes from_be_bytes from_ne_bytes";

/// Fails where the kernel's function may give another result with 32 bits.
pub fn check_32_bits(kernel: &Kernel, callee: &Hole) -> Result<(), Error> {
    let mut b = Builder::new();
    let (file, line, column) = kernel.place;
    b.at(file, line, column).begin_function("launch");
    let mut param = |describe, kind| {
        let ty = b.type_with(describe);
        b.param("argument", ty, kind, None)
    };
    let index = param(kernel.index, Kind::Ref);
    let output = param(kernel.result, Kind::Mut);
    let given = kernel.parameters.iter().map(|&(_, ty, is_ref)| (param(ty, Kind::Ref), is_ref));
    let given = Vec::from_iter(given);

    let index = b.load(index);
    let mut arguments = vec![Val::Data(kernel.bounded(&mut b, index))];
    for (place, is_ref) in given {
        arguments.push(if is_ref { Val::Ref(place, false) } else { Val::Data(b.load(place)) });
    }
    let mut lowerer = Lowerer { is_for_32_bits: true, ..Lowerer::new(&mut b) };
    if let Ok(result) = lowerer.call_hole(callee, arguments, false) {
        lowerer.b.at(file, line, column);
        let _ = lowerer.store(Val::Place(output), result);
    }
    lowerer.b.end_function();
    lowerer.verdict()
}

impl Entry {
    /// As [`Kernel::check_32_bits`].
    pub fn check_32_bits(&self) -> Result<(), Error> {
        let mut b = Builder::new();
        let mut lowerer = Lowerer { is_for_32_bits: true, ..Lowerer::new(&mut b) };
        lowerer.entry(self, &mut super::slots::Slots::new(&[self]));
        lowerer.verdict()
    }
}

impl Lowerer<'_> {
    fn verdict(&self) -> Result<(), Error> {
        let Some(span) =
            self.first_by_width.or_else(|| self.b.needs_a_wide_host(&self.always_wide))
        else {
            return Ok(());
        };
        Err(Diagnostic { location: self.b.program().locate(span), ..needs_64_bits("this") }.into())
    }

    /// Notes the current place as one that depends on the width.
    pub(super) fn depend_on_width(&mut self) {
        self.first_by_width.get_or_insert(self.b.span());
    }

    /// What stands for the result of the library's method `name`, or of an operator.
    pub(super) fn marked_by_width(&mut self, subject: Subject, name: &str, result: Val) -> Flow {
        let is_in_the_library = self.frame.def.file.is_empty() && name.is_empty();
        if !self.is_for_32_bits || is_in_the_library {
            return Ok(result);
        }
        if subject.bits == 64 {
            self.always_wide.push(self.b.span());
            let result = self.stored(result)?;
            return Ok(Val::Data(self.unknown(self.b.ty(result))));
        }
        if self.is_emulated(subject.ty) {
            // That is an `isize`.
            self.depend_on_width();
        }
        if subject.ty != Type::U64 {
            return Ok(result);
        }
        if BY_WIDTH.split_whitespace().any(|known| known == name) {
            self.depend_on_width();
        }
        let result = match name {
            "wrapping_sub" | "wrapping_neg" => Val::Data(self.only_to_compare(result)?),
            "wrapping_add"
            | "wrapping_add_signed"
            | "wrapping_mul"
            | "wrapping_pow"
            | "unbounded_shl" => {
                let result = self.read(result)?;
                let upper_bit = self.b.u64(1 << 32);
                Val::Data(self.b.binary(BinaryOp::Or, result, upper_bit))
            }
            _ => result,
        };
        Ok(self.unfolded(result))
    }

    /// A value of which nothing is known, but that it fits in 32 bits.
    pub(super) fn unknown(&mut self, ty: Type) -> Id {
        let variable = self.b.var_zeroed("unknown", ty);
        self.b.load(variable)
    }

    /// What stands for a literal or a constant.
    pub(super) fn as_written(&mut self, node: Node, value: Id) -> Val {
        match self.hole(node) {
            Some(Hole { bits: 64, .. }) if self.is_for_32_bits => {
                Val::Data(self.unknown(self.b.ty(value)))
            }
            _ => self.unfolded(Val::Data(value)),
        }
    }

    /// What stands for `as`, between types with these `Describe::BITS`.
    pub(super) fn cast_for_32_bits(
        &mut self,
        value: Id,
        from_bits: u8,
        to: Type,
        bits: u8,
    ) -> Flow<Id> {
        let from = self.b.ty(value);
        let is_isize = |ty, bits| bits == 0 && self.is_emulated(ty);
        if is_isize(from, from_bits) || is_isize(to, bits) {
            self.depend_on_width();
        }
        if bits == 64 {
            // That looks at all of a `usize`, as keeping it in memory does.
            self.array(&[value])?;
            return Ok(self.unknown(to));
        }
        if to == Type::U64 && (from_bits == 64 || from.is_float()) {
            let word = self.unknown(Type::I32);
            return self.only_to_compare(Val::Data(word));
        }
        self.cast_to(value, to, bits)
    }

    /// Hides a constant that has an upper half, since folding would do away with what looks at it.
    pub(super) fn unfolded(&mut self, value: Val) -> Val {
        let is_wide = |id| self.inst(id).and_then(Inst::known_u64) > Some(u32::MAX.into());
        match value {
            Val::Data(id) if self.is_for_32_bits && is_wide(id) => {
                let variable = self.b.var("wide", id);
                Val::Data(self.b.load(variable))
            }
            other => other,
        }
    }

    /// A `usize` that is the same on both hosts, or else past every length on both.
    pub(super) fn only_to_compare(&mut self, number: Val) -> Flow<Id> {
        let number = self.read(number)?;
        let signed = self.b.convert(number, Scalar::I32);
        Ok(self.b.to_u64(signed))
    }
}
