//! Computes the elements of an array in a fragment pass, whose target then holds their bytes.
//!
//! This is the one lowering behind both a portable entry and a `#[kernel]`.

use super::in_place::is_long;
use super::words::divided;
use crate::build::Builder;
use crate::diagnostic::problem;
use crate::ir::BinaryOp::*;
use crate::ir::*;

/// An array of elements, and the target of unsigned integers that holds it row by row.
pub struct Target {
    /// The type of an element.
    pub element: Type,
    /// How many words a texel has: 1 or 4.
    pub channels: u32,
    /// How many texels a row has.
    pub row: Id,
    /// How many elements there are: a `u32`, or a `vec2<u32>` for a grid. `None` if a texel is one
    /// element, which sees for itself whether it is past the end.
    pub size: Option<Id>,
}

/// Builds the body of a fragment entry, and yields its texel of the target.
///
/// `element` builds the value at an index, which has the type of the size. It runs once for each
/// element that the texel has a part of.
pub fn gather(
    b: &mut Builder,
    target: &Target,
    mut element: impl FnMut(&mut Builder, Id) -> Id,
) -> Id {
    let facts = b.program().types.facts(target.element);
    let stride = facts.size.next_multiple_of(facts.align.max(1));
    if facts.has_f16 {
        b.report(problem!(Unsupported, "a fragment pass cannot give `f16` elements"));
        return Id::INVALID;
    }
    let (words, channels) = ((stride / 4).max(1), target.channels);
    // A texel starts a multiple of `step` words into an element, and reaches into so many.
    let step = channels.min(1 << words.trailing_zeros());
    let elements = (words - step + channels).div_ceil(words);

    let (texel, word) = (Type::of_lanes(Scalar::U32, channels as u8), first_word(b, target));
    let [first, start] = divided(b, word, words);
    let values = match target.size {
        None => vec![element(b, first)],
        Some(size) => {
            let index = first_index(b, first, size, texel);
            if is_long(&b.program().types, target.element) {
                let element = outlined(b, b.ty(index), element);
                return from_long(b, &Long { element, words, index, size, start }, texel);
            }
            several(b, elements, index, size, element)
        }
    };
    let all: Vec<Id> = values.into_iter().flat_map(|value| words_of(b, value, words)).collect();

    let mut chosen = b.construct(texel, &all[..channels as usize]);
    for from in (step..words).step_by(step as usize) {
        let other = b.construct(texel, &all[from as usize..][..channels as usize]);
        let is_it = b.binary_with(Equal, start, from);
        chosen = b.intrinsic(Intrinsic::Select, &[chosen, other, is_it]);
    }
    chosen
}

/// Where a texel starts in an element that has too many words to choose among.
struct Long {
    /// Computes an element.
    element: Handle<Function>,
    /// How many words an element has.
    words: u32,
    /// The index of the element.
    index: Id,
    /// How many elements there are.
    size: Id,
    /// The word of it that is the texel's first.
    start: Id,
}

/// A texel of four words, which may reach into the next element.
fn from_long(b: &mut Builder, long: &Long, texel: Type) -> Id {
    let &Long { element, words, index, size, start } = long;
    let lanes = b.literal(texel, Words::from_slice(&[0, 1, 2, 3]));
    let first = b.binary(Add, lanes, start);
    let wanted = b.var("wanted", first);
    let cursor = b.var("index", index);
    let found = b.var_zeroed("found", texel);

    let last = b.binary_with(Add, start, 3);
    let [further, _] = divided(b, last, words);
    let elements = b.binary_with(Add, further, 1);
    let none = b.number(Type::U32, 0);
    b.count("at", none, elements, |b, _| {
        let index = b.load(cursor);
        let value = b.call(element, &[index]);
        // The position of a word of the other element is too high, or has wrapped.
        let positions = b.load(wanted);
        let own = [0, 1, 2, 3].map(|lane| {
            let position = b.part(positions, lane);
            word_at(b, value, position, words)
        });
        let own = b.construct(texel, &own);
        let is_own = b.binary_with(Less, positions, words);
        let so_far = b.load(found);
        let merged = b.intrinsic(Intrinsic::Select, &[so_far, own, is_own]);
        b.store(found, merged);

        let positions = b.binary_with(Subtract, positions, words);
        b.store(wanted, positions);
        let index = next(b, index, size);
        b.store(cursor, index);
    });
    b.load(found)
}

/// One of the `count` words that a buffer holds of a value. At a position past those, anything.
fn word_at(b: &mut Builder, value: Id, position: Id, count: u32) -> Id {
    let ty = b.ty(value);
    let types = &b.program().types;
    if !is_long(types, ty) {
        let words = words_of(b, value, count);
        return (1..count).fold(words[0], |other, at| {
            let is_it = b.binary_with(Equal, position, at);
            b.intrinsic(Intrinsic::Select, &[other, words[at as usize], is_it])
        });
    }
    let parts = types.part_count(ty).unwrap_or(0);
    if let Type::Array(_) = ty {
        let stride = types.offset(ty, 1) / 4;
        let [index, position] = divided(b, position, stride);
        let last = b.number(Type::U32, parts - 1);
        let index = b.intrinsic(Intrinsic::Min, &[index, last]);
        let element = b.index(value, index);
        return word_at(b, element, position, stride);
    }
    (0..parts).fold(b.number(Type::U32, 0), |other, at| {
        let types = &b.program().types;
        let count = types.facts(types.part(ty, at)).size / 4;
        let position = b.binary_with(Subtract, position, types.offset(ty, at) / 4);
        let member = b.part(value, at);
        let word = word_at(b, member, position, count);
        let is_it = b.binary_with(Less, position, count);
        b.intrinsic(Intrinsic::Select, &[other, word, is_it])
    })
}

/// A function from an index to its element.
fn outlined(
    b: &mut Builder,
    index: Type,
    mut element: impl FnMut(&mut Builder, Id) -> Id,
) -> Handle<Function> {
    b.begin_function("element_at");
    let at = b.param("index", index, Kind::Value, None);
    let value = element(b, at);
    b.return_(Some(value));
    b.end_function()
}

/// The values of so many elements, from an index on.
fn several(
    b: &mut Builder,
    count: u32,
    mut index: Id,
    size: Id,
    element: impl FnMut(&mut Builder, Id) -> Id,
) -> Vec<Id> {
    let function = outlined(b, b.ty(index), element);
    if count == 1 || is_worth_copying(b.program(), function) {
        let call = |_| {
            let value = b.call(function, &[index]);
            index = next(b, index, size);
            value
        };
        return (0..count).map(call).collect();
    }

    let array = b.array(b.program().functions[function].result, Some(Extent::Fixed(count)));
    let (values, cursor) = (b.var_zeroed("values", array), b.var("index", index));
    let [start, end] = [0, count].map(|bound| b.number(Type::U32, bound));
    b.count("at", start, end, |b, at| {
        let (index, place) = (b.load(cursor), b.index(values, at));
        let (value, after) = (b.call(function, &[index]), next(b, index, size));
        b.store(place, value);
        b.store(cursor, after);
    });
    let values = b.load(values);
    (0..count).map(|at| b.part(values, at)).collect()
}

/// Copies of a long function, or of many loops, gain nothing and can take a driver minutes to compile.
fn is_worth_copying(program: &Program, function: Handle<Function>) -> bool {
    const MOST_INSTRUCTIONS: u32 = 1000;
    const MOST_LOOPS: usize = 2;

    let is_short = |found: &Function| found.inlined < MOST_INSTRUCTIONS;
    let found = program.functions.get(function);
    found.is_none_or(|found| is_short(found) && loops_in(program, found) <= MOST_LOOPS)
}

/// How many loops a function has with every call inlined.
fn loops_in(program: &Program, function: &Function) -> usize {
    let loops = |inst: &Inst| match inst.op {
        Op::Loop => 1,
        Op::Call(callee) => loops_in(program, &program.functions[callee]),
        _ => 0,
    };
    function.body.items().iter().map(loops).sum()
}

/// The position in the array of this fragment's first word.
fn first_word(b: &mut Builder, target: &Target) -> Id {
    let (ty, role) = (Type::Vector(Scalar::F32, 4), BuiltIn::Position.into());
    let position = b.param("position", ty, Kind::Value, Some(role));
    let xy = b.swizzle(position, &[0, 1]);
    let pixel = b.convert(xy, Scalar::U32);
    let pixel = b.let_("pixel", pixel);
    let [x, y] = [0, 1].map(|lane| b.part(pixel, lane));
    let above = b.binary(Multiply, y, target.row);
    let texel = b.binary(Add, above, x);
    if target.channels == 1 { texel } else { b.binary_with(Multiply, texel, target.channels) }
}

/// The index of the element at a position. Past the end, the entry returns zeros instead.
fn first_index(b: &mut Builder, position: Id, size: Id, texel: Type) -> Id {
    let grid = (b.ty(size) != Type::U32).then(|| [0, 1].map(|lane| b.part(size, lane)));
    let count = grid.map_or(size, |[width, height]| b.binary(Multiply, width, height));
    let is_past = b.binary(GreaterEqual, position, count);
    b.begin_if(is_past);
    let nothing = b.zero(texel);
    b.return_(Some(nothing));
    b.end();
    grid.map_or(position, |[width, _]| {
        let y = b.binary(Divide, position, width);
        let above = b.binary(Multiply, y, width);
        let x = b.binary(Subtract, position, above);
        b.construct(b.ty(size), &[x, y])
    })
}

/// The index after this one. It stays within the size, so a kernel sees only its own indices.
fn next(b: &mut Builder, index: Id, size: Id) -> Id {
    let (last, after) = (b.binary_with(Subtract, size, 1), b.binary_with(Add, index, 1));
    let after = b.intrinsic(Intrinsic::Min, &[after, last]);
    if b.ty(index) == Type::U32 {
        return after;
    }
    let [[x, y], [right, below]] = [index, after].map(|pair| [0, 1].map(|lane| b.part(pair, lane)));
    let (wraps, left) = (b.binary(Equal, x, right), b.number(Type::U32, 0));
    let [same_row, next_row] =
        [[right, y], [left, below]].map(|cell| b.construct(b.ty(size), &cell));
    b.intrinsic(Intrinsic::Select, &[same_row, next_row, wraps])
}

/// The words that a buffer holds of an element, padding included.
fn words_of(b: &mut Builder, element: Id, count: u32) -> Vec<Id> {
    let (mut words, mut parts) = (vec![b.number(Type::U32, 0); count as usize], vec![(element, 0)]);
    while let Some((part, offset)) = parts.pop() {
        let (ty, types) = (b.ty(part), &b.program().types);
        let offsets =
            (0..types.part_count(ty).unwrap_or(0)).map(|at| offset + types.offset(ty, at));
        let offsets: Vec<u32> = offsets.collect();
        parts.extend((0..).zip(offsets).map(|(at, offset)| (b.part(part, at), offset)));
        match ty {
            Type::F32 => words[offset as usize / 4] = b.bitcast(part, Type::U32),
            Type::Scalar(_) => words[offset as usize / 4] = b.convert(part, Scalar::U32),
            Type::U64 => {
                let halves = [part, b.binary_with(ShiftRight, part, 32)];
                parts.extend(
                    (0..)
                        .zip(halves)
                        .map(|(at, half)| (b.convert(half, Scalar::U32), offset + 4 * at)),
                );
            }
            _ => {}
        }
    }
    words
}

/// Adds a vertex entry, three vertices of which cover the target.
pub(super) fn add_full_screen_entry(b: &mut Builder) {
    let mut name = String::from("full_screen");
    while b.program().entries.iter().any(|entry| *entry.name == name) {
        name.push('x');
    }
    b.begin_function(&name);
    let vertex = b.param("vertex", Type::U32, Kind::Value, Some(BuiltIn::VertexIndex.into()));
    let (near, far) = (b.number(Type::F32, -1), b.number(Type::F32, 3));
    let [x, y] = [1, 2].map(|corner| {
        let is_corner = b.binary_with(Equal, vertex, corner);
        b.intrinsic(Intrinsic::Select, &[near, far, is_corner])
    });
    let (z, w) = (b.number(Type::F32, 0), b.number(Type::F32, 1));
    let position = b.construct(Type::Vector(Scalar::F32, 4), &[x, y, z, w]);
    b.return_(Some(position));
    b.end_entry(Stage::Vertex, None, [Extent::Fixed(1); 3], false);
}
