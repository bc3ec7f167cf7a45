//! A kernel whose elements have 8 or 16 bits. Its pass computes a whole word of them at a time.

use super::{CELLS, Element, loaded, own};
use typeshade_core::build::Builder;
use typeshade_core::data::Packing;
use typeshade_core::ir::BinaryOp::*;
use typeshade_core::ir::*;

/// Makes the words of the output from its elements. The word after the last of those is their count.
pub(super) fn words<'a>(
    element: Element<'a>,
    packing: Packing,
    uniform: Handle<Global>,
    is_grid: bool,
) -> Element<'a> {
    Box::new(move |b: &mut Builder, position| {
        let cells = loaded(b, uniform, own(CELLS));
        let [width, height] = [0, 1].map(|lane| b.part(cells, lane));
        let count = b.binary(Multiply, width, height);
        let first = b.binary_with(Multiply, position, packing.per_word());
        let is_last = b.binary(GreaterEqual, first, count);
        let zero = b.zero(Type::U32);
        let start = b.intrinsic(Intrinsic::Select, &[zero, count, is_last]);
        let word = b.var("word", start);

        let counter = b.var("part", zero);
        b.begin_loop();
        let part = b.load(counter);
        let has_room = b.binary_with(Less, part, packing.per_word());
        b.while_(has_room);
        let part = b.load(counter);
        let at = b.binary(Add, first, part);
        let exists = b.binary(Less, at, count);
        b.begin_if(exists);
        let index = if is_grid {
            let cell = [Remainder, Divide].map(|op| b.binary(op, at, width));
            b.construct(super::PAIR, &cell)
        } else {
            at
        };
        let value = element(b, index);
        let value = b.convert(value, Scalar::U32);
        let bits = b.binary_with(And, value, (1 << packing.bits) - 1);
        let shift = b.binary_with(Multiply, part, packing.bits);
        let placed = b.binary(ShiftLeft, bits, shift);
        let so_far = b.load(word);
        let joined = b.binary(Or, so_far, placed);
        b.store(word, joined);
        b.end();
        b.begin_continuing();
        let part = b.load(counter);
        let next = b.binary_with(Add, part, 1);
        b.store(counter, next);
        b.end();
        b.load(word)
    })
}
