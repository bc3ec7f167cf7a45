//! `for`, and the slices, ranges and iterators that it runs over.
//!
//! Each is one counting loop. Up to its first `filter` or `take_while`, an iterator has a length and
//! an item for each position. From there on, each adapter is code at the start of the loop's body.

use super::flow::Dest;
use super::jumps::Construct;
use super::*;
use BinaryOp::{Add, Divide, Multiply, Subtract};

/// A count below this cannot get near overflow in any number of passes that a GPU would finish.
const SMALL: f64 = 1e6;

type Body<'a, 'b, T> = &'a mut dyn FnMut(&mut Lowerer<'b>, T) -> Flow<()>;

impl<'b> Lowerer<'b> {
    pub(super) fn for_(&mut self, node: Node) -> Flow {
        let [pattern, items, body] = node.parts();
        let items = self.value(items)?;
        self.at(node);
        // The counter takes the name that it is bound to.
        let counted = match &items {
            Val::Parts(Form::Iterator("enumerate"), _) => pattern.children().next(),
            _ => Some(pattern).filter(|_| self.plain_range(&items).is_some()),
        };
        let name = counted.filter(|counted| counted.kind == "bind").map(|counted| counted.text);
        self.each(items, name.unwrap_or("i"), node.text, &mut |this, item| {
            this.frame.already_named = this.frame.already_named.filter(|_| name.is_some());
            this.bind(pattern, item)?;
            this.flow(body, Dest::Discard).map(drop)
        })?;
        Ok(Val::UNIT)
    }

    /// Runs `body` for each item.
    pub(super) fn each(
        &mut self,
        items: Val,
        counter: &str,
        label: &'static str,
        body: Body<'_, 'b, Val>,
    ) -> Flow<()> {
        if let Some((start, op, end, step)) = self.plain_range(&items) {
            self.counting([start, end], op, step, counter, label, &mut |this, index| {
                body(this, Val::Data(index))
            });
            return Ok(());
        }
        if let Val::Parts(
            Form::Iterator(
                name @ ("filter" | "take_while" | "map" | "copied" | "cloned" | "enumerate"),
            ),
            parts,
        ) = &items
            && is_filtered(&items)
        {
            let seen = (*name == "enumerate").then(|| self.b.var_zeroed("seen", Type::U32));
            return self.each(parts[0].clone(), "i", label, &mut |this, mut item| {
                this.frame.already_named = None;
                if let Some(seen) = seen {
                    let position = this.b.load(seen);
                    let next = this.b.binary_with(Add, position, 1);
                    this.b.store(seen, next);
                    item = Val::Parts(Form::Tuple, vec![Val::Data(position), item]);
                }
                let item = this.adapt(name, parts, item)?;
                body(this, item)
            });
        }
        let count = self.item_count(&items)?;
        self.count(count, counter, label, &mut |this, position| {
            let item = this.item(&items, position)?;
            body(this, item)
        });
        Ok(())
    }

    /// The start, test, end and step of a range that can count for itself with no overflow.
    fn plain_range(&self, items: &Val) -> Option<(Id, BinaryOp, Id, f64)> {
        let (range, step) = match items {
            Val::Parts(Form::Iterator("step_by"), parts) => (
                &parts[0],
                if let Val::Data(step) = parts[1] { self.known(step)? } else { return None },
            ),
            _ => (items, 1.0),
        };
        let Val::Parts(Form::Range(closed), ends) = range else { return None };
        let [Val::Data(start), Val::Data(end)] = ends[..] else { return None };
        let is_small = |id| self.known(id).is_some_and(|number| number < SMALL);
        let is_mirrored =
            self.inst(start)?.op == Op::Unary(UnaryOp::Negate) && self.inst(start)?.args[0] == end;
        let cannot_wrap = (step == 1.0 && !closed)
            || ((1.0..=1024.0).contains(&step)
                && (is_small(start) || is_small(end) || is_mirrored));
        cannot_wrap.then_some((
            start,
            if *closed { BinaryOp::LessEqual } else { BinaryOp::Less },
            end,
            step,
        ))
    }

    /// Runs `body` for each `u32` below `end`.
    pub(super) fn count(
        &mut self,
        end: Id,
        counter: &str,
        label: &'static str,
        body: Body<'_, 'b, Id>,
    ) {
        let start = self.b.number(Type::U32, 0);
        self.counting([start, end], BinaryOp::Less, 1.0, counter, label, body);
    }

    fn counting(
        &mut self,
        [start, end]: [Id; 2],
        test: BinaryOp,
        step: f64,
        name: &str,
        label: &'static str,
        body: Body<'_, 'b, Id>,
    ) {
        let (construct, counter) =
            (self.enter(Construct::Loop, label, Dest::Discard), self.b.var(name, start));
        self.b.begin_loop();
        let current = self.b.load(counter);
        let more = self.b.binary(test, current, end);
        self.b.while_(more);
        self.begin_pass();
        let index = self.b.load(counter);
        self.frame.already_named = Some(index);
        let _ = body(self, index);
        self.b.begin_continuing();
        let current = self.b.load(counter);
        let next = self.b.binary_with(Add, current, step);
        self.b.store(counter, next);
        self.leave(construct);
    }

    /// An operator on two `u32`s, left out where it would change nothing.
    fn unsigned(&mut self, op: BinaryOp, left: Id, right: Id) -> Id {
        match (op, self.known(left), self.known(right)) {
            (Add, Some(0.0), _) => right,
            (Add | Subtract, _, Some(0.0)) | (Multiply | Divide, _, Some(1.0)) => left,
            _ => self.b.binary(op, left, right),
        }
    }

    /// The number of elements in a slice or an array, or of items in a range or an iterator.
    pub(super) fn item_count(&mut self, items: &Val) -> Flow<Id> {
        let Val::Parts(form, parts) = items else {
            return match (self.part_count(items), items) {
                (Some(count), _) if matches!(self.ty(items), Type::Array(_)) => {
                    Ok(self.b.number(Type::U32, count))
                }
                (None, Val::Place(slice) | Val::Ref(slice, _)) => {
                    Ok(self.b.intrinsic(Intrinsic::ArrayLength, &[*slice]))
                }
                _ => self.refuse("loop over this", "loop over a range, an array or a slice"),
            };
        };
        let argument = |this: &mut Self, at: usize| this.read(parts[at].clone());
        Ok(match *form {
            Form::Window => argument(self, 2)?,
            Form::Range(_) if parts[1].is_unit() => self.b.number(Type::U32, u32::MAX),
            Form::Range(closed) => {
                let (start, end) = (argument(self, 0)?, argument(self, 1)?);
                let is_natural = self.known(start) == Some(0.0) && self.b.ty(end) == Type::U32;
                let top =
                    if is_natural { end } else { self.b.intrinsic(Intrinsic::Max, &[start, end]) };
                let length = self.unsigned(Subtract, top, start);
                let (length, has_end) = (
                    self.b.convert(length, Scalar::U32),
                    self.b.binary(BinaryOp::LessEqual, start, end),
                );
                let extra = if closed {
                    self.b.convert(has_end, Scalar::U32)
                } else {
                    self.b.number(Type::U32, 0)
                };
                self.unsigned(Add, length, extra)
            }
            Form::Iterator("filter" | "take_while") => {
                return self.refuse(
                    "use `rev`, `zip`, `skip`, `take` or `step_by` on what is filtered",
                    "filter last, or write a `for` loop with an `if`",
                );
            }
            Form::Iterator(name) => {
                let inner = self.item_count(&parts[0])?;
                let other = match name {
                    "zip" => self.item_count(&parts[1])?,
                    "take" | "skip" | "step_by" => argument(self, 1)?,
                    _ => return Ok(inner),
                };
                let method = match name {
                    "skip" => "saturating_sub",
                    "step_by" => "div_ceil",
                    _ => "min",
                };
                self.library_method(method, &[inner, other])?
            }
            _ => return self.refuse("loop over this", "loop over a range, an array or a slice"),
        })
    }

    /// The item at a position.
    pub(super) fn item(&mut self, items: &Val, position: Id) -> Flow {
        let Val::Parts(form @ (Form::Range(_) | Form::Iterator(_)), parts) = items else {
            return self.element(items.clone(), Val::Data(position));
        };
        let Form::Iterator(name) = *form else {
            let start = self.read(parts[0].clone())?;
            let offset = self.b.convert(position, self.b.ty(start).scalar().unwrap_or(Scalar::U32));
            return Ok(Val::Data(self.unsigned(Add, start, offset)));
        };
        let inner_position = match name {
            "rev" => {
                let count = self.item_count(&parts[0])?;
                let last = self.b.binary_with(Subtract, count, 1);
                self.unsigned(Subtract, last, position)
            }
            "skip" | "step_by" => {
                let amount = self.read(parts[1].clone())?;
                self.unsigned(if name == "skip" { Add } else { Multiply }, position, amount)
            }
            _ => position,
        };
        let item = self.item(&parts[0], inner_position)?;
        Ok(match name {
            "enumerate" => Val::Parts(Form::Tuple, vec![Val::Data(position), item]),
            "zip" => Val::Parts(Form::Tuple, vec![item, self.item(&parts[1], position)?]),
            _ => self.adapt(name, parts, item)?,
        })
    }

    /// What an adapter that needs no position makes of an item.
    fn adapt(&mut self, name: &str, parts: &[Val], item: Val) -> Flow {
        match name {
            "map" => return self.apply(parts[1].clone(), vec![item]),
            "copied" | "cloned" => return Ok(self.settled(item.dereferenced())),
            "filter" | "take_while" => {
                let passes = self.passes(&parts[1], item.clone())?;
                let fails = self.b.unary(UnaryOp::Not, passes);
                self.b.begin_if(fails);
                if name == "filter" {
                    self.b.continue_()
                } else {
                    self.b.break_()
                }
                self.b.end();
            }
            _ => {}
        }
        Ok(item)
    }

    /// `base[index]`, as the same kind of value as `base`. A range gives part of it.
    pub(super) fn element(&mut self, base: Val, index: Val) -> Flow {
        if let Val::Parts(Form::Range(closed), ends) = index {
            let start = if ends[0].is_unit() {
                self.b.number(Type::U32, 0)
            } else {
                self.read(ends[0].clone())?
            };
            let end = if ends[1].is_unit() {
                self.item_count(&base)?
            } else {
                self.read(ends[1].clone())?
            };
            let end = if closed { self.b.binary_with(Add, end, 1) } else { end };
            let length = self.unsigned(Subtract, end, start);
            let base = match base {
                Val::Place(place) => {
                    Val::Ref(place, self.inst(place).is_some_and(|inst| inst.kind == Kind::Mut))
                }
                other => other,
            };
            return Ok(Val::Parts(Form::Window, vec![base, Val::Data(start), Val::Data(length)]));
        }
        let index = self.read(index)?;
        let Val::Parts(Form::Window, window) = base else {
            return self.project(base, |b, base| b.index(base, index));
        };
        let start = self.read(window[1].clone())?;
        let index = self.unsigned(Add, start, index);
        self.element(window[0].clone(), Val::Data(index))
    }
}

/// Whether an iterator's length shows only as it runs.
fn is_filtered(items: &Val) -> bool {
    matches!(items, Val::Parts(Form::Iterator(name), parts)
        if matches!(*name, "filter" | "take_while") || is_filtered(&parts[0]))
}
