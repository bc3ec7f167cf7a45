//! Replaces jumps by flags. What follows a jump runs under an `if` that tests them.
//!
//! No `continue` may stand in a `switch`.

use super::{carry, starts_with_test};
use crate::build::Builder;
use crate::ir::*;
use crate::write;
use std::collections::BTreeMap;

/// A loop or a `switch`.
#[derive(Clone, Copy, Default)]
pub struct Construct {
    /// Whether it is a loop.
    pub is_loop: bool,
    /// How many jumps of its own it has, with each `return` at any depth.
    pub jumps: u32,
    /// Whether it takes a derivative, directly or through calls.
    pub has_derivative: bool,
}

/// Replaces the jumps of each construct that `picks` chooses.
pub fn flag_constructs(
    b: &mut Builder,
    handle: Handle<Function>,
    picks: impl Fn(&Construct) -> bool,
) {
    let mut exits = Exits::new(b.program(), handle, picks);
    if !exits.plans.is_empty() {
        b.rewrite(handle, |b, id, inst| exits.instruction(b, id, inst));
        carry::run(b, handle);
    }
}

/// The same, and leaves the function with no `return` but at its end.
pub(super) fn flag_function(
    b: &mut Builder,
    handle: Handle<Function>,
    picks: impl Fn(&Construct) -> bool,
) {
    let mut exits = Exits::new(b.program(), handle, picks);
    let length = b.program().functions[handle].body.len();
    b.rewrite(handle, |b, id, inst| {
        if id.index() == 0 {
            exits.enter_flagged(b, Plan::default());
        }
        let new = exits.instruction(b, id, inst);
        if id.index() + 1 == length {
            exits.end_function(b);
        }
        new
    });
    carry::run(b, handle);
}

/// How a construct changes.
#[derive(Clone, Copy, Default)]
struct Plan {
    /// The `While` that stays its condition, if it has one that prints in its head.
    test: Option<Id>,
    has_continue: bool,
    /// Whether its step only writes a counter that nothing reads after the loop.
    has_idle_step: bool,
}

/// What is known of an open loop or `switch`.
struct Found {
    opener: Id,
    end: Id,
    plan: Plan,
    construct: Construct,
}

/// The constructs that must change, by their openers.
fn plans(
    program: &Program,
    body: &Arena<Inst>,
    picks: impl Fn(&Construct) -> bool,
) -> BTreeMap<Id, Plan> {
    /// A longer test may be too deep to print as one expression once it has a flag in it.
    const LONGEST_TEST: usize = 20;

    let statements = write::statements(program, body);
    let closers = body.closers();
    let last_uses = carry::last_uses(body);
    let test_of = |opener: Id| {
        let next = statements[statements.partition_point(|&id| id <= opener)];
        let is_short = next.index() - opener.index() <= LONGEST_TEST;
        let is_first = starts_with_test(&body.items()[opener.index() + 1..]);
        (body[next].op == Op::While && is_short && is_first).then_some(next)
    };
    let has_idle_step = |opener: Id| {
        let counter = Id::new(opener.index().saturating_sub(1));
        let end = body.end(&closers, opener);
        let step = &body.items()[closers[opener.index()].index()..end.index()];
        let is_idle = |inst: &Inst| match inst.op {
            Op::Store => inst.args[0] == counter,
            Op::Call(_) => false,
            _ => inst.ty != Type::Void,
        };
        matches!(body[counter].op, Op::Var(_))
            && last_uses[counter.index()] < end
            && step.iter().skip(1).all(is_idle)
    };

    let mut plans = BTreeMap::new();
    let mut open = Vec::<Found>::new();
    for (id, inst) in body.iter() {
        match (&inst.op, open.last_mut()) {
            (Op::Loop | Op::Switch, _) => {
                let is_loop = inst.op == Op::Loop;
                let test = if is_loop { test_of(id) } else { None };
                let plan = Plan { test, ..Plan::default() };
                let end = body.end(&closers, id);
                let construct = Construct { is_loop, ..Construct::default() };
                open.push(Found { opener: id, end, plan, construct });
            }
            (Op::End, _) => {
                let Some(found) = open.pop_if(|found| found.end == id) else { continue };
                let Found { opener, plan, construct, .. } = found;
                if picks(&construct) {
                    let has_idle_step = construct.is_loop && has_idle_step(opener);
                    plans.insert(opener, Plan { has_idle_step, ..plan });
                }
                if let Some(outer) = open.last_mut() {
                    outer.construct.has_derivative |= construct.has_derivative;
                }
            }
            (Op::Return, _) => open.iter_mut().for_each(|found| found.construct.jumps += 1),
            (Op::Break | Op::BreakIf | Op::While | Op::Continue, Some(found)) => {
                found.construct.jumps += u32::from(found.plan.test != Some(id));
                found.plan.has_continue |= inst.op == Op::Continue;
            }
            (_, Some(found)) => {
                found.construct.has_derivative |= program.effects(body, inst).collective
            }
            _ => {}
        }
    }
    plans
}

/// The flags of a construct that changes, or of a whole function.
#[derive(Clone, Copy)]
struct Flags {
    /// Cleared to leave it.
    running: Id,
    /// Set to end this pass.
    skips: Option<Id>,
}

enum Role {
    If,
    /// A `switch` or a loop that keeps its jumps.
    Breakable,
    Flagged(Plan, Flags),
}

/// An open construct, and the state of its current block.
struct Open {
    role: Role,
    /// Whether an `if` that tests the flags is open in the block.
    is_guarded: bool,
    /// Whether a flag may have changed since that `if` began.
    needs_guard: bool,
    /// Whether the construct may change a flag of the one around it.
    has_jumped: bool,
    has_returned: bool,
}

struct Exits {
    plans: BTreeMap<Id, Plan>,
    open: Vec<Open>,
    result_type: Type,
    /// The flag of a `return` on its way out of the outermost construct that changes, and its value.
    returning: Option<(Id, Option<Id>)>,
}

impl Exits {
    fn new(
        program: &Program,
        handle: Handle<Function>,
        picks: impl Fn(&Construct) -> bool,
    ) -> Self {
        let function = &program.functions[handle];
        let plans = plans(program, &function.body, picks);
        Self { plans, open: Vec::new(), result_type: function.result, returning: None }
    }

    fn instruction(&mut self, b: &mut Builder, id: Id, inst: Inst) -> Id {
        if inst.op.divides() || inst.op == Op::End {
            return self.close_block(b, inst);
        }
        if !inst.floats() {
            self.guard(b);
        }
        match (&inst.op, self.flagged()) {
            (Op::Loop | Op::Switch, _) if self.plans.contains_key(&id) => {
                self.open_flagged(b, id, inst)
            }
            (op, _) if op.opens() => {
                self.enter(if *op == Op::If { Role::If } else { Role::Breakable });
                b.push(inst);
            }
            (Op::While, Some((plan, flags))) if plan.test == Some(id) => {
                let running = b.load(flags.running);
                let goes_on = unchecked(b, Op::Binary(BinaryOp::And), &[inst.args[0], running]);
                b.while_(goes_on);
                self.start_pass(b, flags);
            }
            (Op::While | Op::BreakIf, Some((_, flags))) => {
                let mut goes_on = inst.args[0];
                if inst.op == Op::BreakIf {
                    goes_on = unchecked(b, Op::Unary(UnaryOp::Not), &[goes_on]);
                }
                unchecked(b, Op::Store, &[flags.running, goes_on]);
                self.note_jump();
            }
            (Op::Break, Some(_)) => self.leave(b),
            (Op::Continue, Some((_, Flags { skips: Some(skips), .. }))) => {
                set(b, skips, true);
                self.note_jump();
            }
            (Op::Return, _) if self.returning.is_some() => self.start_return(b, inst),
            _ => return b.push(inst),
        }
        // Nothing uses a statement.
        id
    }

    /// The construct that a `break` here would leave, if it is one that changes.
    fn flagged(&self) -> Option<(Plan, Flags)> {
        match self.open.iter().rfind(|open| !matches!(open.role, Role::If))?.role {
            Role::Flagged(plan, flags) => Some((plan, flags)),
            _ => None,
        }
    }

    fn enter(&mut self, role: Role) {
        self.open.push(Open {
            role,
            is_guarded: false,
            needs_guard: false,
            has_jumped: false,
            has_returned: false,
        });
    }

    fn enter_flagged(&mut self, b: &mut Builder, plan: Plan) -> Flags {
        // A variable with no first value goes again if nothing uses it.
        self.returning.get_or_insert_with(|| {
            let has_result = self.result_type != Type::Void;
            let result = has_result.then(|| b.var_zeroed("result", self.result_type));
            (b.var_zeroed("returns", Type::BOOL), result)
        });
        let yes = b.number(Type::BOOL, 1);
        let flags = Flags {
            running: b.var("running", yes),
            skips: plan.has_continue.then(|| b.var_zeroed("skips", Type::BOOL)),
        };
        self.enter(Role::Flagged(plan, flags));
        flags
    }

    fn open_flagged(&mut self, b: &mut Builder, id: Id, opener: Inst) {
        let plan = self.plans[&id];
        let flags = self.enter_flagged(b, plan);
        let needs_test = opener.op == Op::Loop && plan.test.is_none();
        b.push(opener);
        if needs_test {
            let running = b.load(flags.running);
            b.while_(running);
            self.start_pass(b, flags);
        }
    }

    fn start_pass(&self, b: &mut Builder, flags: Flags) {
        flags.skips.into_iter().for_each(|skips| set(b, skips, false));
    }

    /// Opens an `if` for what follows a jump. One follows another, so many jumps do not nest.
    fn guard(&mut self, b: &mut Builder) {
        if !self.open.last().is_some_and(|open| open.needs_guard) {
            return;
        }
        let Some(((_, flags), open)) = self.flagged().zip(self.open.last_mut()) else { return };
        if open.is_guarded {
            b.end();
        }
        let mut goes_on = b.load(flags.running);
        if let Some(skips) = flags.skips {
            let skips = b.load(skips);
            let stays = b.unary(UnaryOp::Not, skips);
            goes_on = b.binary(BinaryOp::And, goes_on, stays);
        }
        b.begin_if(goes_on);
        open.is_guarded = true;
        open.needs_guard = false;
    }

    fn note_jump(&mut self) {
        if let Some(open) = self.open.last_mut() {
            open.needs_guard = true;
            open.has_jumped = true;
        }
    }

    /// Leaves the innermost loop or `switch`.
    fn leave(&mut self, b: &mut Builder) {
        match self.flagged() {
            Some((_, flags)) => {
                set(b, flags.running, false);
                self.note_jump();
            }
            None => b.break_(),
        }
    }

    fn start_return(&mut self, b: &mut Builder, inst: Inst) {
        let Some((returns, result)) = self.returning else { return };
        if let Some(result) = result {
            unchecked(b, Op::Store, &[result, inst.args[0]]);
        }
        set(b, returns, true);
        self.open.iter_mut().for_each(|open| open.has_returned = true);
        self.leave(b);
    }

    fn close_block(&mut self, b: &mut Builder, marker: Inst) -> Id {
        let Some(open) = self.open.last_mut() else { return b.push(marker) };
        if std::mem::take(&mut open.is_guarded) {
            b.end();
        }
        open.needs_guard = false;
        if let (Op::Continuing, Role::Flagged(plan, flags)) = (&marker.op, &mut open.role) {
            // The step runs after a `continue`, but not after a `break`.
            flags.skips = None;
            open.needs_guard = !plan.has_idle_step;
        }
        let is_end = marker.op == Op::End;
        let id = b.push(marker);
        match self.open.pop_if(|_| is_end) {
            Some(Open { role: Role::If, has_jumped: true, .. }) => self.note_jump(),
            Some(Open { role: Role::If, .. }) | None => {}
            Some(closed) => self.pass_return_on(b, closed.has_returned),
        }
        id
    }

    fn end_function(&mut self, b: &mut Builder) {
        if self.open.pop().is_some_and(|open| open.is_guarded) {
            b.end();
        }
        if let Some((_, Some(result))) = self.returning {
            let value = b.load(result);
            b.return_(Some(value));
        }
    }

    /// After a loop or a `switch`, takes a `return` one step further out.
    fn pass_return_on(&mut self, b: &mut Builder, has_returned: bool) {
        let is_in_flagged = self.open.iter().any(|open| matches!(open.role, Role::Flagged(..)));
        let returning = if is_in_flagged { self.returning } else { self.returning.take() };
        let Some((returns, result)) = returning.filter(|_| has_returned) else { return };
        let is_set = b.load(returns);
        b.begin_if(is_set);
        if is_in_flagged {
            self.leave(b);
        } else {
            let value = result.map(|result| b.load(result));
            b.return_(value);
        }
        b.end();
    }
}

/// A store, or an operator on `bool`s. Until `carry` has run, an operand may be in an earlier `if`.
fn unchecked(b: &mut Builder, op: Op, args: &[Id]) -> Id {
    let ty = if op == Op::Store { Type::Void } else { Type::BOOL };
    b.push(Inst { op, args: args.into(), ty, kind: Kind::Value, known: None, span: b.span() })
}

fn set(b: &mut Builder, flag: Id, value: bool) {
    let value = b.number(Type::BOOL, u8::from(value));
    b.store(flag, value);
}
