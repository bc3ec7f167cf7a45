//! The same bits as another type: `to_le_bytes`, `from_le_bytes` and `transmute`.

use super::*;

impl Lowerer<'_> {
    /// The bits of a value as a `to`, in the order of a little-endian CPU.
    ///
    /// Each of the two is made of one type of number, with the given `Describe::BITS`.
    pub(in crate::lower) fn reinterpreted(
        &mut self,
        value: Val,
        bits: u8,
        to: Type,
        to_bits: u8,
    ) -> Flow<Id> {
        let numbers = self.scalars(vec![value])?;
        let lane = self.innermost(to);
        let from_width = self.width(self.b.ty(numbers[0]), bits).min(32);
        let to_width = self.width(lane, to_bits).min(32);

        let mut pieces = Vec::new();
        for number in numbers {
            pieces.extend(self.words_of(number, bits)?);
        }
        let pieces = self.recut(&pieces, from_width, to_width);
        let per_lane = if self.has_64_bits(lane) { 2 } else { 1 };
        let mut lanes = Vec::new();
        for words in pieces.chunks(per_lane) {
            lanes.push(Val::Data(self.number_of(words, lane, to_bits)?));
        }
        self.regroup(to, lanes)
    }

    fn innermost(&self, ty: Type) -> Type {
        self.lane(ty).unwrap_or_else(|| self.innermost(self.b.program().types.part(ty, 0)))
    }

    /// The bits of a number as one or two `u32`s.
    fn words_of(&mut self, number: Id, bits: u8) -> Flow<Vec<Id>> {
        if !self.has_64_bits(self.b.ty(number)) {
            let is_signed = self.is_signed(self.b.ty(number));
            let word = self.b.bitcast(number, Type::U32);
            return Ok(vec![if is_signed { self.wrapped(word, bits) } else { word }]);
        }
        let whole = self.bits_of(number);
        let high = self.b.binary_with(BinaryOp::ShiftRight, whole, 32);
        Ok([whole, high].map(|half| self.b.convert(half, Scalar::U32)).into())
    }

    fn number_of(&mut self, words: &[Id], ty: Type, bits: u8) -> Flow<Id> {
        if let &[word] = words {
            let number = self.b.bitcast(word, ty);
            return Ok(if self.is_signed(ty) { self.wrapped(number, bits) } else { number });
        }
        let whole = self.helper("from_halves", words)?;
        Ok(self.with_bits(ty, whole))
    }

    /// Cuts pieces of one width into pieces of another.
    fn recut(&mut self, pieces: &[Id], from: u32, to: u32) -> Vec<Id> {
        let b = &mut *self.b;
        if to < from {
            let starts =
                pieces.iter().flat_map(|&piece| (0..from / to).map(move |at| (piece, at * to)));
            let cut = |(piece, start)| {
                let shifted = if start == 0 {
                    piece
                } else {
                    b.binary_with(BinaryOp::ShiftRight, piece, start)
                };
                b.binary_with(BinaryOp::And, shifted, (1 << to) - 1)
            };
            return starts.map(cut).collect();
        }
        let join = |group: &[Id]| {
            (1..).zip(&group[1..]).fold(group[0], |low, (at, &piece)| {
                let high = b.binary_with(BinaryOp::ShiftLeft, piece, at * from);
                b.binary(BinaryOp::Or, low, high)
            })
        };
        pieces.chunks((to / from) as usize).map(join).collect()
    }
}
