//! Whether a kernel means the same on a CPU whose `usize` has 32 bits.
//!
//! The kernel is lowered once more, only to be looked at. The core then finds where an upper half is
//! seen. It takes `+`, `-` and `*` not to overflow, so this lowering marks what else depends on the width.

use super::*;
use crate::kernel::needs_64_bits;
use crate::{Entry, Kernel};
use typeshade_core::Error;

/// The methods of `usize` whose result has another meaning in 32 bits, even in its lower half.
const BY_WIDTH: &str = "checked_add checked_mul checked_shl checked_shr count_zeros leading_ones \
    leading_zeros overflowing_add overflowing_mul overflowing_neg overflowing_sub reverse_bits \
    rotate_left rotate_right saturating_add saturating_mul swap_bytes trailing_ones trailing_zeros \
    wrapping_shl wrapping_shr";

/// Fails where the kernel's function may give another result with 32 bits.
pub(crate) fn check_32_bits(kernel: &Kernel) -> Result<(), Error> {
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
    if let Ok(result) = lowerer.call_hole(&kernel.callee, arguments, false) {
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
        lowerer.entry(self);
        lowerer.verdict()
    }
}

impl Lowerer<'_> {
    fn verdict(&self) -> Result<(), Error> {
        let Some(span) = self.first_by_width.or_else(|| self.b.needs_a_wide_host()) else {
            return Ok(());
        };
        Err(Diagnostic { location: self.b.program().locate(span), ..needs_64_bits("this") }.into())
    }

    /// Notes the current place as one that depends on the width.
    pub(super) fn depend_on_width(&mut self) {
        self.first_by_width.get_or_insert(self.b.span());
    }

    /// What stands for the result of the library's method `name` of `ty`.
    pub(super) fn marked_by_width(&mut self, ty: Type, name: &str, result: Val) -> Flow {
        if !self.is_for_32_bits || ty != Type::U64 {
            return Ok(result);
        }
        if BY_WIDTH.split_whitespace().any(|known| known == name) {
            self.depend_on_width();
        }
        let result = match name {
            "wrapping_sub" | "wrapping_neg" => Val::Data(self.only_to_compare(result)?),
            "wrapping_add" | "wrapping_mul" | "wrapping_pow" | "unbounded_shl" => {
                let result = self.read(result)?;
                let upper_bit = self.b.u64(1 << 32);
                Val::Data(self.b.binary(BinaryOp::Or, result, upper_bit))
            }
            _ => result,
        };
        Ok(self.unfolded(result))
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
