//! Iterators that go one item at a time, as Rust's do: those that filter, that write as they go, or
//! that code can come back to.
//!
//! Each adapter is code at the start of a loop's body. It leaves the loop when it has no more, and
//! starts the next pass to drop an item. Its state is in variables, which travel with it.

use super::*;
use BinaryOp::{Add, Equal, Less, NotEqual, Subtract};

/// Where the items of the sequence under an iterator come from.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// The loop's own position, for a sequence that has no [`Form::Cursor`].
    pub position: Option<Id>,
    pub is_backwards: bool,
}

/// Whether pulling an item may start the loop's next pass.
fn may_drop_items(items: &Val) -> bool {
    match items {
        Val::Parts(Form::Iterator("filter" | "skip" | "step_by"), _) => true,
        Val::Parts(Form::Iterator(_) | Form::Borrowed, parts) => may_drop_items(&parts[0]),
        _ => false,
    }
}

fn is_borrowed(items: &Val) -> bool {
    match items {
        Val::Parts(Form::Iterator("zip"), parts) => parts[..2].iter().any(is_borrowed),
        Val::Parts(Form::Iterator(_), parts) => is_borrowed(&parts[0]),
        _ => matches!(items, Val::Parts(Form::Borrowed, _)),
    }
}

fn variable(state: Option<&Val>) -> Option<Id> {
    match state? {
        Val::Parts(Form::State, inner) => match inner[0] {
            Val::Place(variable) => Some(variable),
            _ => None,
        },
        _ => None,
    }
}

impl Lowerer<'_> {
    fn new_state(&mut self, name: &str, ty: Type) -> Val {
        Val::Parts(Form::State, vec![Val::Place(self.b.var_zeroed(name, ty))])
    }

    /// An iterator with all the state that lets code step it and come back to it.
    pub(super) fn started(&mut self, name: &str, items: Val) -> Flow {
        self.with_state(name, items, true)
    }

    /// Gives each adapter its state. The sequence under them needs its own only if it `is_kept`.
    pub(super) fn with_state(&mut self, name: &str, items: Val, is_kept: bool) -> Flow {
        if self.is_sequence(&items) {
            if !is_kept {
                return Ok(items);
            }
            let ends =
                ["front", "back"].map(|end| self.new_state(&format!("{name}_{end}"), Type::U32));
            return Ok(Val::Parts(Form::Cursor, [items].into_iter().chain(ends).collect()));
        }
        if self.own_source(&items).is_some() {
            return self.own_state(name, items);
        }
        let Val::Parts(Form::Iterator(adapter), mut parts) = items else { return Ok(items) };
        parts[0] = self.with_state(name, parts[0].clone(), is_kept)?;
        let state = match adapter {
            _ if adapter != "zip" && parts.len() > 1 && variable(parts.last()).is_some() => None,
            "zip" => {
                parts[1] = self.started(name, parts[1].clone())?;
                None
            }
            "enumerate" | "take" | "skip" | "step_by" => Some(self.new_state("seen", Type::U32)),
            "take_while" if is_kept => Some(self.new_state("ended", Type::BOOL)),
            _ => None,
        };
        parts.extend(state);
        Ok(Val::Parts(Form::Iterator(adapter), parts))
    }

    /// The sequence under an iterator, unless that keeps its own place.
    pub(super) fn uncounted_source<'v>(&self, items: &'v Val) -> Option<&'v Val> {
        match items {
            _ if self.is_sequence(items) => Some(items),
            Val::Parts(Form::Iterator(_), parts) => self.uncounted_source(&parts[0]),
            _ => None,
        }
    }

    /// The next item. This stands directly in a loop.
    pub(super) fn pull(&mut self, items: &Val, source: Source) -> Flow {
        if let Some(declaration) = self.own_source(items) {
            if source.is_backwards {
                return self
                    .refuse("reverse an iterator of yours", "write one that goes backwards");
            }
            let item = self.own_next(declaration, items)?;
            let is_some = self.b.part(item, 0);
            self.b.while_(is_some);
            return Ok(Val::Data(self.b.part(item, 1)));
        }
        let (name, parts) = match items {
            Val::Parts(Form::Borrowed, inner) => return self.pull(&inner[0], source),
            Val::Parts(Form::Cursor, parts) => return self.advance(parts, source.is_backwards),
            Val::Parts(Form::Iterator(name), parts) if !self.is_sequence(items) => (*name, parts),
            _ => {
                return match source.position {
                    Some(position) if source.is_backwards => self.item_from_back(items, position),
                    Some(position) => self.item(items, position),
                    None => self.refuse("loop over this", "loop over a range, an array or a slice"),
                };
            }
        };
        let inner = &parts[0];
        match (name, variable(parts.last())) {
            ("rev", _) => self.pull(inner, Source { is_backwards: !source.is_backwards, ..source }),
            ("zip" | "enumerate" | "take" | "skip" | "step_by", _) if source.is_backwards => self
                .refuse(
                    &format!("reverse `{name}` of an iterator that is borrowed or that writes"),
                    "call `rev` first, or write a `for` loop",
                ),
            ("zip", _) => self.pull_pair(inner, &parts[1], source),
            ("filter", _) => {
                let item = self.pull(inner, source)?;
                let passes = self.passes(&parts[1], item.clone())?;
                let fails = self.b.unary(UnaryOp::Not, passes);
                self.drop_item_if(fails);
                Ok(item)
            }
            ("take_while", ended) => self.pull_while(inner, &parts[1], ended, source),
            ("enumerate" | "take" | "skip" | "step_by", Some(seen)) => {
                self.pull_counted(name, parts, seen, source)
            }
            _ => {
                let item = self.pull(inner, source)?;
                self.adapt(name, parts, item)
            }
        }
    }

    fn drop_item_if(&mut self, condition: Id) {
        self.b.begin_if(condition);
        self.b.continue_();
        self.b.end();
    }

    /// Adds one to a variable, and returns what it held.
    fn increment(&mut self, variable: Id) -> Id {
        let before = self.b.load(variable);
        let after = self.b.binary_with(Add, before, 1);
        self.b.store(variable, after);
        before
    }

    /// How many items have gone from the front and from the back of a cursor.
    fn gone(&mut self, cursor: &[Val]) -> [Id; 2] {
        [1, 2].map(|at| self.b.load(variable(cursor.get(at)).unwrap_or(Id::INVALID)))
    }

    fn advance(&mut self, cursor: &[Val], is_backwards: bool) -> Flow {
        let count = self.item_count(&cursor[0])?;
        let [front, back] = self.gone(cursor);
        let gone = self.b.binary(Add, front, back);
        let passes = self.passes_for(count);
        let has_more = self.b.binary(Less, gone, passes);
        self.b.while_(has_more);
        let end = variable(cursor.get(if is_backwards { 2 } else { 1 })).unwrap_or(Id::INVALID);
        let position = self.increment(end);
        let position = self.position_below(position, count);
        if is_backwards {
            self.item_from_back(&cursor[0], position)
        } else {
            self.item(&cursor[0], position)
        }
    }

    pub(super) fn items_left(&mut self, cursor: &[Val]) -> Flow<Id> {
        let count = self.item_count(&cursor[0])?;
        let [front, back] = self.gone(cursor);
        let gone = self.b.binary(Add, front, back);
        let gone = self.b.to_u64(gone);
        let left = self.b.binary(Subtract, count, gone);
        Ok(self.b.at_most(left, count))
    }

    /// What is left of a range in a variable, as a range. Any other value stays as it is.
    pub(super) fn what_is_left(&mut self, val: Val) -> Flow {
        let Val::Parts(Form::Cursor, cursor) = &val else { return Ok(val) };
        let Val::Parts(Form::Range(closed), ends) = &cursor[0] else { return Ok(val) };
        if *closed {
            return self
                .refuse("look at an inclusive range that is `mut`", "keep its ends in variables");
        }
        let gone = self.gone(cursor);
        let mut left = ends.clone();
        for ((end, gone), op) in left.iter_mut().zip(gone).zip([Add, Subtract]) {
            if !end.is_unit() {
                let before = self.read(end.clone())?;
                let ty = self.b.ty(before);
                let gone = self.converted(gone, ty)?;
                *end = Val::Data(self.binary_of(op, before, gone)?);
            }
        }
        Ok(Val::Parts(Form::Range(false), left))
    }

    fn pull_pair(&mut self, left: &Val, right: &Val, source: Source) -> Flow {
        if may_drop_items(right) {
            return self.refuse(
                "`zip` with an iterator that filters, or that skips items as it writes",
                "make that the first of the two",
            );
        }
        // Rust takes one more of the first when the second has ended, or not, as it sees fit.
        if self.has_effects(left) || is_borrowed(left) {
            return self.refuse(
                "`zip` an iterator that is borrowed or that writes",
                "make that the second of the two",
            );
        }
        let first = self.pull(left, source)?;
        let second = self.pull(right, Source { position: None, ..source })?;
        Ok(Val::Parts(Form::Tuple, vec![first, second]))
    }

    fn pull_while(&mut self, inner: &Val, test: &Val, ended: Option<Id>, source: Source) -> Flow {
        if let Some(ended) = ended {
            let has_ended = self.b.load(ended);
            let goes_on = self.b.unary(UnaryOp::Not, has_ended);
            self.b.while_(goes_on);
        }
        let item = self.pull(inner, source)?;
        let passes = self.passes(test, item.clone())?;
        if let Some(ended) = ended {
            let fails = self.b.unary(UnaryOp::Not, passes);
            self.b.store(ended, fails);
        }
        self.b.while_(passes);
        Ok(item)
    }

    fn skips_effects(&self, items: &Val) -> bool {
        match items {
            Val::Parts(Form::Iterator("skip"), _) => self.has_effects(items),
            Val::Parts(Form::Iterator(_), parts) => self.skips_effects(&parts[0]),
            _ => false,
        }
    }

    /// The next item of an adapter that counts those it has `seen`.
    fn pull_counted(&mut self, name: &str, parts: &[Val], seen: Id, source: Source) -> Flow {
        if name == "enumerate" {
            let item = self.pull(&parts[0], source)?;
            let position = self.increment(seen);
            return Ok(Val::Parts(Form::Tuple, vec![Val::Data(self.b.to_u64(position)), item]));
        }
        let amount = self.read(parts[1].clone())?;
        let amount = self.passes_for(amount);
        if name == "take" {
            // Rust runs the closure for the skipped items, or not, if they are all that there is.
            if self.skips_effects(&parts[0]) {
                return self.refuse(
                    "`take` after `skip` of an iterator that writes",
                    "call `skip` before `map`, or write a `for` loop",
                );
            }
            let taken = self.b.load(seen);
            let has_more = self.b.binary(Less, taken, amount);
            self.b.while_(has_more);
        }
        let item = self.pull(&parts[0], source)?;
        let position = self.increment(seen);
        match name {
            "skip" => {
                let is_skipped = self.b.binary(Less, position, amount);
                self.drop_item_if(is_skipped);
            }
            "step_by" => {
                let after = self.b.load(seen);
                let is_round = self.b.binary(Equal, after, amount);
                let zero = self.b.zero(Type::U32);
                let phase = self.b.intrinsic(Intrinsic::Select, &[after, zero, is_round]);
                self.b.store(seen, phase);
                let is_between = self.b.binary_with(NotEqual, position, 0);
                self.drop_item_if(is_between);
            }
            _ => {}
        }
        Ok(item)
    }
}
