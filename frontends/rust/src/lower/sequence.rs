//! Sequences: the ranges, slices and iterators that have a length, and an item for each position.
//!
//! A loop over one only counts. Counts and positions are `usize`s, as Rust's are.

use super::*;
use BinaryOp::{Add, Multiply, Subtract};

/// No buffer has more elements: its size in bytes is a `u32`, and each takes two at least.
const LONGEST_SLICE: u64 = (1 << 31) - 1;

impl Lowerer<'_> {
    /// Whether items can be had in any order, with no difference that code could see.
    pub(super) fn is_sequence(&self, items: &Val) -> bool {
        match items {
            _ if self.own_source(items).is_some() => false,
            Val::Parts(Form::Borrowed, inner)
                if matches!(inner[0], Val::Parts(Form::Window, _)) =>
            {
                true
            }
            Val::Parts(
                Form::Cursor | Form::Borrowed | Form::Iterator("filter" | "take_while"),
                _,
            ) => false,
            Val::Parts(Form::Iterator("map"), _) if self.has_effects(items) => false,
            Val::Parts(Form::Iterator("zip"), parts) => {
                parts[..2].iter().all(|side| self.is_sequence(side))
            }
            Val::Parts(Form::Iterator(_), parts) => self.is_sequence(&parts[0]),
            _ => true,
        }
    }

    /// Whether an iterator has a `map`, or a `next` of the author's, that may write something.
    pub(super) fn has_effects(&self, items: &Val) -> bool {
        if self.own_source(items).is_some() {
            // Its own variables are nobody else's.
            let is_foreign = |part: &Val| matches!(part, Val::Data(_) | Val::Ref(..));
            return items.any(&|part| is_foreign(part) && self.can_write_through(part));
        }
        let Val::Parts(Form::Iterator(name), parts) = items else {
            return matches!(items, Val::Parts(Form::Cursor | Form::Borrowed, parts) if self.has_effects(&parts[0]));
        };
        match *name {
            "map" if self.can_write_through(&parts[1]) => true,
            "map" if self.gives_exclusive_items(&parts[0]) && closures::may_act(&parts[1]) => true,
            "zip" => self.has_effects(&parts[0]) || self.has_effects(&parts[1]),
            _ => self.has_effects(&parts[0]),
        }
    }

    fn gives_exclusive_items(&self, items: &Val) -> bool {
        match items {
            Val::Parts(Form::Iterator("zip"), parts) => {
                parts[..2].iter().any(|side| self.gives_exclusive_items(side))
            }
            Val::Parts(Form::Iterator(_) | Form::Cursor | Form::Borrowed, parts) => {
                self.gives_exclusive_items(&parts[0])
            }
            _ => self.can_write_through(items),
        }
    }

    /// An operator on two integers, left out where it would change nothing.
    pub(super) fn unsigned(&mut self, op: BinaryOp, left: Id, right: Id) -> Id {
        match (op, self.known(left), self.known(right)) {
            (Add, Some(0.0), _) => right,
            (Add | Subtract, _, Some(0.0)) | (Multiply, _, Some(1.0)) => left,
            _ => self.b.binary(op, left, right),
        }
    }

    /// The lesser of two unsigned integers, left out where that is the first for sure.
    pub(super) fn unsigned_min(&mut self, first: Id, second: Id) -> Id {
        if first == second || self.known(first) == Some(0.0) {
            return first;
        }
        self.b.intrinsic(Intrinsic::Min, &[first, second])
    }

    /// A `usize` as the `u32` that a loop counts to. No device finishes as many passes as that has.
    pub(super) fn passes_for(&mut self, count: Id) -> Id {
        let most = self.b.u64(u32::MAX.into());
        let count = match self.known(count) {
            Some(known) if known <= u32::MAX.into() => count,
            _ => self.b.intrinsic(Intrinsic::Min, &[count, most]),
        };
        self.b.convert(count, Scalar::U32)
    }

    /// A `u32` as a `usize` that is no greater than `bound`.
    pub(super) fn position_below(&mut self, counter: Id, bound: Id) -> Id {
        let position = self.b.to_u64(counter);
        self.b.at_most(position, bound)
    }

    /// The number of elements in a slice or an array, or of items in a range or an iterator.
    pub(super) fn item_count(&mut self, items: &Val) -> Flow<Id> {
        let (name, parts) = match items {
            Val::Parts(Form::Range(closed), ends) => return self.range_length(ends, *closed),
            Val::Parts(Form::Borrowed, inner) => return self.item_count(&inner[0]),
            Val::Parts(Form::Cursor, parts) => return self.items_left(parts),
            Val::Parts(Form::Iterator(name @ ("chunks" | "chunks_exact" | "windows")), parts) => {
                return self.piece_count(name, parts);
            }
            Val::Parts(Form::Iterator(name), parts) => (*name, parts),
            _ if self.own_source(items).is_some() => {
                return self.refuse("tell the `len` of an iterator of yours", "call `count`");
            }
            slice => {
                let length = self.slice_length(slice)?;
                let longest = self.b.u64(LONGEST_SLICE);
                return Ok(self.position_below(length, longest));
            }
        };
        let inner = self.item_count(&parts[0])?;
        let method = match name {
            "take" | "skip" | "step_by" if parts.len() > 2 => {
                return self.refuse(
                    &format!("tell the `len` of a `{name}` that is under way"),
                    "keep a count of your own",
                );
            }
            "zip" => {
                let other = self.item_count(&parts[1])?;
                return Ok(self.unsigned_min(inner, other));
            }
            "take" => "min",
            "skip" => "saturating_sub",
            "step_by" => "div_ceil",
            _ => return Ok(inner),
        };
        let amount = self.read(parts[1].clone())?;
        let count = self.library_method(method, &[inner, amount])?;
        Ok(self.b.at_most(count, inner))
    }

    fn range_length(&mut self, ends: &[Val], closed: bool) -> Flow<Id> {
        let start = self.read(ends[0].clone())?;
        if ends[1].is_unit() {
            return Ok(self.b.u64(u64::MAX));
        }
        let end = self.read(ends[1].clone())?;
        let ty = self.b.ty(end);
        if self.is_emulated(ty) {
            // Counted from the least `i64`, the two are in the same order.
            let least = self.integer(ty, i64::MIN.into());
            let mut from_least = |end| {
                let count = self.binary_of(Subtract, end, least)?;
                Ok(Val::Data(self.bits_of(count)))
            };
            let ends = [from_least(start)?, from_least(end)?];
            return self.range_length(&ends, closed);
        }
        let is_from_zero = self.known(start) == Some(0.0) && ty != Type::I32;
        let top = if is_from_zero { end } else { self.b.intrinsic(Intrinsic::Max, &[start, end]) };
        let span = self.unsigned(Subtract, top, start);
        let span = match ty {
            Type::U64 if is_from_zero => span,
            Type::U64 => self.b.at_most(span, end),
            _ => {
                let span = self.b.convert(span, Scalar::U32);
                self.b.to_u64(span)
            }
        };
        if !closed {
            return Ok(span);
        }
        let has_end = self.b.binary(BinaryOp::LessEqual, start, end);
        let extra = self.b.to_u64(has_end);
        // All the `usize`s are one too many to count.
        let most = self.b.u64(u64::MAX - 1);
        let span = if ty == Type::U64 { self.unsigned_min(span, most) } else { span };
        Ok(self.unsigned(Add, span, extra))
    }

    /// The item of a sequence at a position.
    pub(super) fn item(&mut self, items: &Val, position: Id) -> Flow {
        let (name, parts) = match items {
            Val::Parts(Form::Range(_), ends) => return self.range_item(ends, Add, position),
            Val::Parts(Form::Iterator(name), parts) => (*name, parts),
            slice => return self.element(slice.clone(), Val::Data(position)),
        };
        let item = match name {
            "rev" => return self.item_from_back(&parts[0], position),
            "chunks" | "chunks_exact" | "windows" => return self.piece(name, parts, position),
            "skip" | "step_by" => {
                let amount = self.read(parts[1].clone())?;
                let inner =
                    self.unsigned(if name == "skip" { Add } else { Multiply }, position, amount);
                let count = self.item_count(&parts[0])?;
                let inner = self.b.at_most(inner, count);
                return self.item(&parts[0], inner);
            }
            _ => self.item(&parts[0], position)?,
        };
        Ok(match name {
            "enumerate" => Val::Parts(Form::Tuple, vec![Val::Data(position), item]),
            "zip" => Val::Parts(Form::Tuple, vec![item, self.item(&parts[1], position)?]),
            _ => self.adapt(name, parts, item)?,
        })
    }

    /// The item of a sequence that has so many after it.
    pub(super) fn item_from_back(&mut self, items: &Val, after: Id) -> Flow {
        match items {
            // With no count, which a range over a whole type would overflow.
            Val::Parts(Form::Range(true), ends) => self.range_item(ends, Subtract, after),
            Val::Parts(Form::Iterator(name @ ("map" | "iter")), parts) => {
                let item = self.item_from_back(&parts[0], after)?;
                self.adapt(name, parts, item)
            }
            _ => {
                let count = self.item_count(items)?;
                let last = self.b.binary_with(Subtract, count, 1);
                let position = self.unsigned(Subtract, last, after);
                let position = self.b.at_most(position, count);
                self.item(items, position)
            }
        }
    }

    /// The start of a range plus an offset, or its end minus one.
    fn range_item(&mut self, ends: &[Val], op: BinaryOp, offset: Id) -> Flow {
        let from = self.read(ends[usize::from(op == Subtract)].clone())?;
        let offset = self.converted(offset, self.b.ty(from))?;
        if self.is_emulated(self.b.ty(from)) {
            return self.binary_of(op, from, offset).map(Val::Data);
        }
        let item = self.unsigned(op, from, offset);
        if self.b.ty(item) != Type::U64 || ends[1].is_unit() {
            return Ok(Val::Data(item));
        }
        let end = self.read(ends[1].clone())?;
        Ok(Val::Data(self.b.at_most(item, end)))
    }

    /// What an adapter that takes one item and gives one makes of it.
    pub(super) fn adapt(&mut self, name: &str, parts: &[Val], item: Val) -> Flow {
        match name {
            "map" => self.apply(parts[1].clone(), vec![item]),
            "copied" => Ok(self.settled(item.dereferenced())),
            "cloned" => self.clone_of(item, ""),
            "cloned or copied" => self.copy_of(item.dereferenced()),
            _ => Ok(item),
        }
    }
}
