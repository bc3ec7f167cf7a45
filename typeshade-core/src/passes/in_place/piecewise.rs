//! Copies and clears large values a part at a time, with a loop for each long array.
//!
//! A driver spells out the copy of a whole array element by element, and can take time that grows
//! with the square of that to compile it.

use crate::build::Builder;
use crate::ir::*;

/// Whether a value has too many scalars to spell out.
pub(super) fn is_large(types: &Types, ty: Type) -> bool {
    let facts = types.facts(ty);
    facts.words > 16 && facts.constructible()
}

/// Sets a place to zero.
pub(super) fn clear(b: &mut Builder, place: Id) {
    each_piece(b, [place], &mut |b, [piece]| {
        let zero = b.zero(b.ty(piece));
        b.store(piece, zero);
    });
}

/// Copies one place to another, which is the same one or lies apart from it.
pub(super) fn copy(b: &mut Builder, from: Id, to: Id) {
    each_piece(b, [from, to], &mut |b, [from, to]| {
        let value = b.load(from);
        b.store(to, value);
    });
}

/// Visits the parts that are not large of some places of one type, side by side.
fn each_piece<const N: usize>(
    b: &mut Builder,
    places: [Id; N],
    visit: &mut impl FnMut(&mut Builder, [Id; N]),
) {
    let ty = b.ty(places[0]);
    if !is_large(&b.program().types, ty) {
        return visit(b, places);
    }
    let count = b.program().types.part_count(ty).unwrap_or(0);
    if let Type::Array(_) = ty {
        let [start, end] = [0, count].map(|bound| b.number(Type::U32, bound));
        return b.count("i", start, end, |b, index| {
            let elements = places.map(|place| b.index(place, index));
            each_piece(b, elements, visit);
        });
    }
    for member in 0..count {
        let members = places.map(|place| b.part(place, member));
        each_piece(b, members, visit);
    }
}
