//! `<` and `cmp` beyond numbers: by the holes that `#[shader]` has made of each `PartialOrd` and `Ord`.
//!
//! An order is an `Ordering` as a `u32`, or [`UNORDERED`].

use super::*;
use std::hash::{Hash, Hasher};

const LESS: u32 = u32::MAX;
const EQUAL: u32 = 0;
const GREATER: u32 = 1;
const UNORDERED: u32 = 2;

/// Rust's unstable sorts are insertion sorts up to this length, and so keep equal elements in order.
const ALWAYS_STABLE: u32 = 20;

/// The hole of the comparison that a method of the library calls.
#[derive(Clone, Copy)]
pub(super) struct Comparison(pub &'static Hole);

impl PartialEq for Comparison {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Comparison {}

impl Hash for Comparison {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl Lowerer<'_> {
    /// `<`, `<=`, `>` or `>=`.
    pub(super) fn is_in_order(&mut self, op: BinaryOp, hole: &Hole, sides: [Val; 2]) -> Flow<Id> {
        if let Target::Builtin(..) = hole.target {
            let [left, right] = self.numbers(sides)?;
            return self.binary_of(op, left, right);
        }
        let order = self.order(hole, sides)?;
        let strict =
            if matches!(op, BinaryOp::Less | BinaryOp::LessEqual) { LESS } else { GREATER };
        let is_strict = self.b.binary_with(BinaryOp::Equal, order, strict);
        if matches!(op, BinaryOp::Less | BinaryOp::Greater) {
            return Ok(is_strict);
        }
        let is_equal = self.b.binary_with(BinaryOp::Equal, order, EQUAL);
        Ok(self.logical(false, is_strict, is_equal))
    }

    /// Two numbers or `bool`s, as the IR can order them.
    fn numbers(&mut self, [left, right]: [Val; 2]) -> Flow<[Id; 2]> {
        let sides = [self.number_in(left)?, self.number_in(right)?];
        Ok(sides.map(|side| match self.b.ty(side) {
            Type::BOOL => self.b.convert(side, Scalar::U32),
            _ => side,
        }))
    }

    fn order(&mut self, hole: &Hole, sides: [Val; 2]) -> Flow<Id> {
        match hole.target {
            Target::Function(_) => {
                let outcome = self.call_hole(hole, sides.into(), false)?;
                let outcome = self.read(outcome)?;
                if self.b.ty(outcome) == Type::U32 {
                    return Ok(outcome);
                }
                let [is_some, order] = [0, 1].map(|at| self.b.part(outcome, at));
                let unordered = self.b.number(Type::U32, UNORDERED);
                Ok(self.b.intrinsic(Intrinsic::Select, &[unordered, order, is_some]))
            }
            Target::OrderedParts(parts) => {
                let [left, right] = self.compared(hole, sides)?;
                self.order_of_parts(parts, left, right)
            }
            Target::OrderedVariants(true) => {
                let signed = self.numbers(sides)?.map(|side| self.b.bitcast(side, Type::I32));
                self.helper("ordering_of", &signed)
            }
            _ => {
                let numbers = self.numbers(sides)?;
                let may_be_nan = self.stand_in(self.b.ty(numbers[0])).is_float();
                self.helper(
                    if may_be_nan { "partial_ordering_of" } else { "ordering_of" },
                    &numbers,
                )
            }
        }
    }

    fn order_of_parts(&mut self, holes: &[Hole], left: Id, right: Id) -> Flow<Id> {
        let ty = self.b.ty(left);
        let variants = self.variants(ty);
        let first = if variants.iter().any(|(tag, _)| tag.is_some()) {
            let tags = [left, right].map(|side| Val::Data(self.b.part(side, 0)));
            let tags = self.numbers(tags)?;
            self.helper("ordering_of", &tags)?
        } else {
            self.b.number(Type::U32, EQUAL)
        };
        let order = self.b.var("order", first);
        if let Type::Array(_) = ty {
            let end = self.slice_length(&Val::Data(left))?;
            let yes = self.boolean(true);
            self.count(end, "i", "", &mut |this, index| {
                let elements = [left, right].map(|side| this.b.index(side, index));
                this.break_tie(order, yes, &holes[0], elements)
            });
        }
        let members =
            variants.into_iter().flat_map(|(tag, members)| members.map(move |at| (tag, at)));
        for ((tag, at), hole) in members.zip(holes) {
            let applies = self.is_variant(left, tag);
            let fields = [left, right].map(|side| self.b.part(side, at));
            self.break_tie(order, applies, hole, fields)?;
        }
        Ok(self.b.load(order))
    }

    /// Lets two parts decide the `order`, if no earlier ones have.
    fn break_tie(&mut self, order: Id, applies: Id, hole: &Hole, parts: [Id; 2]) -> Flow<()> {
        let so_far = self.b.load(order);
        let is_tied = self.b.binary_with(BinaryOp::Equal, so_far, EQUAL);
        let decides = self.logical(true, is_tied, applies);
        self.b.begin_if(decides);
        let own = self.order(hole, parts.map(Val::Data));
        own.iter().for_each(|&own| self.b.store(order, own));
        self.b.end();
        own.map(drop)
    }

    /// The helpers by which the library uses the comparison of its caller.
    pub(super) fn by_comparison(&mut self, name: &str, hole: &Hole, args: Vec<Val>) -> Flow<Id> {
        let sides = [args[0].clone(), args[args.len() - 1].clone()];
        match name {
            "order_of" => self.order(hole, sides),
            "is_less" => self.is_in_order(BinaryOp::Less, hole, sides),
            "is_equal" => self.equal(hole, sides[0].clone(), sides[1].clone()),
            "contains" => self.contains(hole, sides),
            _ => {
                let is_builtin = matches!(hole.target, Target::Builtin(..));
                Ok(self.boolean(is_builtin && self.ty(&sides[0]) != Type::BOOL))
            }
        }
    }

    fn contains(&mut self, hole: &Hole, [range, value]: [Val; 2]) -> Flow<Id> {
        let Val::Parts(Form::Range(closed), ends) = self.what_is_left(range.dereferenced())? else {
            return self.refuse("tell what this contains", "call `contains` on a range");
        };
        let value = Val::Data(self.read(value)?);
        let after =
            self.is_in_order(BinaryOp::GreaterEqual, hole, [value.clone(), ends[0].clone()])?;
        let op = if closed { BinaryOp::LessEqual } else { BinaryOp::Less };
        let before = self.is_in_order(op, hole, [value, ends[1].clone()])?;
        Ok(self.logical(true, after, before))
    }

    pub(super) fn must_be_short(&mut self, slice: &Val) -> Flow {
        let length = self.slice_length(slice)?;
        if self.known(length).is_some_and(|length| length <= ALWAYS_STABLE.into()) {
            return Ok(Val::UNIT);
        }
        self.refuse(
            &format!(
                "tell where an unstable sort leaves equal elements, among more than {ALWAYS_STABLE}"
            ),
            "call `sort`, `sort_by` or `sort_by_key`",
        )
    }
}
