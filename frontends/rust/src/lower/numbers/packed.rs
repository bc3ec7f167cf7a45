//! Reading a buffer of 8- or 16-bit integers.

use super::*;
use BinaryOp::*;
use typeshade_core::data::Packing;

impl Lowerer<'_> {
    /// The words of a packed slice, and how they hold its elements.
    pub(in crate::lower) fn packed(&mut self, slice: &Val) -> Option<(Id, Packing)> {
        let (&Val::Place(place) | &Val::Ref(place, _)) = slice else { return None };
        let packing = Packing::of(&self.b.program().types, self.b.ty(place))?;
        Some((self.b.part(place, 0), packing))
    }

    /// The count in the last word. It is cut to fit, since an app's own buffer may have anything there.
    pub(in crate::lower) fn packed_length(&mut self, (words, packing): (Id, Packing)) -> Id {
        let b = &mut *self.b;
        let all = b.intrinsic(Intrinsic::ArrayLength, &[words]);
        let last = b.binary_with(Subtract, all, 1);
        let count = b.index(words, last);
        let count = b.load(count);
        let room = b.binary_with(Multiply, last, packing.per_word());
        b.intrinsic(Intrinsic::Min, &[count, room])
    }

    pub(in crate::lower) fn packed_element(
        &mut self,
        (words, packing): (Id, Packing),
        index: Id,
    ) -> Flow {
        let b = &mut *self.b;
        let index = b.convert(index, Scalar::U32);
        let at = b.binary_with(ShiftRight, index, packing.per_word().ilog2());
        let word = b.index(words, at);
        let word = b.load(word);
        let position = b.binary_with(And, index, packing.per_word() - 1);
        let start = b.binary_with(Multiply, position, packing.bits);
        let shifted = b.binary(ShiftRight, word, start);
        let lane = if packing.is_signed { Type::I32 } else { Type::U32 };
        self.cast_to(shifted, lane, packing.bits as u8).map(Val::Data)
    }
}
