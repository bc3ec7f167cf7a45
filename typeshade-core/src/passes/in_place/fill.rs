//! Recognises the loop that `array::from_fn` becomes.

use crate::ir::*;

/// A loop that writes each element of a local array once, in order, before anything else uses it.
pub(super) struct Fill {
    opener: Id,
    counter: Id,
    /// The write of an element.
    pub store: Id,
}

impl Fill {
    pub fn of(program: &Program, body: &Arena<Inst>, variable: Id) -> Option<Self> {
        let mut uses = users(body, variable);
        let element = uses.next().filter(|&element| body[element].op == Op::Index)?;
        let [store] = users(body, element).collect::<Vec<_>>()[..] else { return None };
        let counter = loaded(body, body[element].args[1])?;

        // The loop opens in the variable's block, and the store stands directly in it.
        let closers = body.closers();
        let mut around = (variable.index()..store.index())
            .map(Id::new)
            .filter(|&id| body[id].op.opens() && body.end(&closers, id) > store);
        let opener = around.next().filter(|&opener| body[opener].op == Op::Loop)?;
        let continuing = closers[opener.index()];
        let end = body.end(&closers, opener);
        let fill = Self { opener, counter, store };

        let length = program.types.part_count(body[variable].ty)?;
        let is_it = around.next().is_none()
            && body[store].op == Op::Store
            && store < continuing
            && fill.is_own_element(body, element)
            && uses.all(|other| other > end)
            && counter > variable
            && fill.counts_to(body, length, [continuing, end]);
        is_it.then_some(fill)
    }

    /// Whether an instruction takes from some array the element that this pass is about to write.
    pub fn is_own_element(&self, body: &Arena<Inst>, id: Id) -> bool {
        body[id].op == Op::Index
            && loaded(body, body[id].args[1]) == Some(self.counter)
            && body.unnamed(body[id].args[1]) > self.opener
            && id < self.store
    }

    /// Whether the counter takes each value below `length`, and every pass runs to its end.
    fn counts_to(&self, body: &Arena<Inst>, length: u32, [continuing, end]: [Id; 2]) -> bool {
        let is = |id: &Id, number: u32| body[*id].known.as_deref() == Some(&[number]);
        // Whether a value is the counter, as it is after `from`, with an operator and a number.
        let applies = |value: Id, op: BinaryOp, number: u32, from: Id| {
            let Inst { op: own, args, .. } = &body[value];
            *own == Op::Binary(op)
                && loaded(body, args[0]) == Some(self.counter)
                && body.unnamed(args[0]) > from
                && is(&args[1], number)
        };
        let mut writes = users(body, self.counter).filter(|&id| body[id].op != Op::Load);
        let steps_by_one = writes.next().is_some_and(|step| {
            (continuing..end).contains(&step)
                && body[step].op == Op::Store
                && applies(body[step].args[1], BinaryOp::Add, 1, continuing)
        });
        let inside = |from: Id| body.items()[from.index()..end.index()].iter();
        let runs_through = inside(self.opener).all(|inst| match inst.op {
            Op::While => applies(inst.args[0], BinaryOp::Less, length, self.opener),
            Op::Break | Op::BreakIf | Op::Continue | Op::Return => false,
            _ => true,
        });
        let is_tested_first = body.items()[self.opener.index()..self.store.index()]
            .iter()
            .any(|inst| inst.op == Op::While);
        body[self.counter].args.iter().all(|first| is(first, 0))
            && steps_by_one
            && writes.next().is_none()
            && inside(continuing).all(|inst| !inst.op.opens())
            && runs_through
            && is_tested_first
    }
}

fn users(body: &Arena<Inst>, operand: Id) -> impl Iterator<Item = Id> {
    body.iter().filter(move |(_, inst)| inst.args.contains(&operand)).map(|(id, _)| id)
}

/// The local variable that a value was read from.
fn loaded(body: &Arena<Inst>, value: Id) -> Option<Id> {
    let load = &body[body.unnamed(value)];
    let &place = load.args.first().filter(|_| load.op == Op::Load)?;
    matches!(body[place].op, Op::Var(_)).then_some(place)
}
