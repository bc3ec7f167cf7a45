//! `for`, and the one loop that runs any range, slice or iterator.

use super::flow::Dest;
use super::jumps::Construct;
use super::pull::Source;
use super::*;

/// A loop from a number below this would make 2^31 passes before its counter overflowed.
const SMALL: f64 = 1e6;

type Body<'a, 'b, T> = &'a mut dyn FnMut(&mut Lowerer<'b>, T) -> Flow<()>;

/// A counter of 32 bits.
#[derive(Clone, Copy)]
struct Counter {
    start: Id,
    /// `<` or `<=`.
    test: BinaryOp,
    end: Id,
    step: f64,
}

impl<'b> Lowerer<'b> {
    pub(super) fn for_(&mut self, node: Node) -> Flow {
        let [pattern, items, body] = node.parts();
        let mut items = self.value(items)?;
        self.at(node);
        if let Some(ty) = self.hole(node).and_then(|hole| hole.operand) {
            items = self.iterator_of(items, ty())?;
        }
        // The counter takes the name that it is bound to.
        let counted = match &items {
            Val::Parts(Form::Iterator("enumerate"), _) if self.is_sequence(&items) => {
                pattern.children().next()
            }
            _ => Some(pattern).filter(|_| self.plain_range(&items).is_some()),
        };
        let name =
            counted.filter(|counted| counted.kind == NodeKind::Bind).map(|counted| counted.text);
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
        name: &str,
        label: &'static str,
        body: Body<'_, 'b, Val>,
    ) -> Flow<()> {
        if let Some(counter) = self.plain_range(&items) {
            self.counting(counter, name, label, &mut |this, index| body(this, Val::Data(index)));
            return Ok(());
        }
        let items = self.with_state("other", items, false)?;
        let mut pass = |this: &mut Self, position| {
            let item = this.pull(&items, Source { position, is_backwards: false })?;
            body(this, item)
        };
        if let Some(sequence) = self.uncounted_source(&items) {
            let count = self.item_count(sequence)?;
            self.count(count, name, label, &mut |this, position| pass(this, Some(position)));
        } else {
            let construct = self.enter(Construct::Loop, label, Dest::Discard);
            self.b.begin_loop();
            self.begin_pass();
            let _ = pass(self, None);
            self.leave(construct);
        }
        Ok(())
    }

    /// The counter of a range that can count for itself with no overflow.
    fn plain_range(&self, items: &Val) -> Option<Counter> {
        let (range, step) = match items {
            Val::Parts(Form::Iterator("step_by"), parts) => match parts[1] {
                Val::Data(step) => (&parts[0], self.known(step)?),
                _ => return None,
            },
            _ => (items, 1.0),
        };
        let Val::Parts(Form::Range(closed), ends) = range else { return None };
        let [Val::Data(start), Val::Data(end)] = ends[..] else { return None };
        let is_small = |id| self.known(id).is_some_and(|number| number < SMALL);
        let first = self.inst(start)?;
        let is_mirrored = first.op == Op::Unary(UnaryOp::Negate) && first.args[0] == end;
        let cannot_wrap = match step {
            _ if self.is_emulated(first.ty) => false,
            _ if first.ty == Type::U64 && !is_small(start) => false,
            1.0 => !closed || is_small(start) || is_small(end) || is_mirrored,
            _ => (2.0..SMALL).contains(&step) && is_small(end),
        };
        let test = if *closed { BinaryOp::LessEqual } else { BinaryOp::Less };
        cannot_wrap.then_some(Counter { start, test, end, step })
    }

    /// Runs `body` for each number below `end`, which is a `u32` or a `usize`.
    pub(super) fn count(
        &mut self,
        end: Id,
        name: &str,
        label: &'static str,
        body: Body<'_, 'b, Id>,
    ) {
        let start = self.b.zero(self.b.ty(end));
        self.counting(Counter { start, test: BinaryOp::Less, end, step: 1.0 }, name, label, body);
    }

    fn counting(
        &mut self,
        counter: Counter,
        name: &str,
        label: &'static str,
        body: Body<'_, 'b, Id>,
    ) {
        let Counter { mut start, test, mut end, step } = counter;
        let is_wide = self.b.ty(end) == Type::U64;
        if is_wide {
            start = self.b.convert(start, Scalar::U32);
            end = self.passes_for(end);
        }
        let construct = self.enter(Construct::Loop, label, Dest::Discard);
        let variable = self.b.var(name, start);
        self.b.begin_loop();
        let current = self.b.load(variable);
        let more = self.b.binary(test, current, end);
        self.b.while_(more);
        self.begin_pass();
        let mut index = self.b.load(variable);
        if is_wide {
            index = self.position_below(index, counter.end);
        }
        self.frame.already_named = Some(index);
        let _ = body(self, index);
        self.b.begin_continuing();
        let current = self.b.load(variable);
        let next = self.b.binary_with(BinaryOp::Add, current, step);
        self.b.store(variable, next);
        self.leave(construct);
    }
}
