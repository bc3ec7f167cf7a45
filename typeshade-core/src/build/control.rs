//! Control flow. Each `begin_…` call opens a block, and [`Builder::end`] closes the construct.

use super::*;
use crate::limits;
use std::sync::Arc;

/// An open construct.
pub(super) struct Scope {
    /// The marker that opened it.
    opener: Id,
    /// The marker that opened its current block.
    pub block: Id,
    /// The labels of a `switch` so far.
    labels: Labels,
}

impl Frame {
    pub(super) fn track_scopes(&mut self, id: Id, inst: &Inst) {
        if inst.op.opens() {
            self.scopes.push(Scope { opener: id, block: id, labels: Labels::default() });
        } else if inst.op.divides() || matches!(inst.op, Op::End) {
            let Some(scope) = self.scopes.pop() else { return };
            self.closed[scope.block.index()] = true;
            if inst.op.divides() {
                self.scopes.push(Scope { block: id, ..scope });
            }
        }
    }
}

impl Builder {
    /// Opens the block that runs if `condition` holds.
    pub fn begin_if(&mut self, condition: Id) {
        let condition = self.or_placeholder(condition, |b| b.expect(condition, Type::BOOL));
        self.open(Op::If, &[condition]);
    }

    /// Opens the block that runs otherwise.
    pub fn begin_else(&mut self) {
        self.divide(Op::Else, "`else` needs an `if`", |block| matches!(block, Op::If));
    }

    /// Opens a block that repeats until something leaves it.
    pub fn begin_loop(&mut self) {
        self.open(Op::Loop, &[]);
    }

    /// Leaves the loop that this stands directly in, unless `condition` holds.
    pub fn while_(&mut self, condition: Id) {
        self.checked(|b| {
            b.expect(condition, Type::BOOL)?;
            let in_loop = matches!(b.block(), Some(Op::Loop));
            ensure!(in_loop, ControlFlow, "a loop's condition must stand directly in the loop");
            Ok(b.push_statement(Op::While, &[condition]))
        });
    }

    /// Opens the block that runs between two passes of a loop, after a `continue` too.
    pub fn begin_continuing(&mut self) {
        self.divide(Op::Continuing, "`continuing` needs a loop", |block| matches!(block, Op::Loop));
    }

    /// Ends a loop from its continuing block, leaving it whenever `condition` holds there.
    pub fn end_break_if(&mut self, condition: Id) {
        self.checked(|b| {
            b.expect(condition, Type::BOOL)?;
            let in_place = matches!(b.block(), Some(Op::Continuing));
            ensure!(in_place, ControlFlow, "`break if` must end a continuing block");
            Ok(b.push_statement(Op::BreakIf, &[condition]))
        });
        self.end();
    }

    /// Builds a loop that counts from `start` up to, but not including, `end`.
    pub fn count(&mut self, name: &str, start: Id, end: Id, body: impl FnOnce(&mut Self, Id)) {
        let counter = self.begin_count(name, start, end);
        let index = self.load(counter);
        body(self, index);
        self.end_count(counter);
    }

    /// Opens the body of a [`count`](Self::count) loop, and returns the place of its counter.
    pub(crate) fn begin_count(&mut self, name: &str, start: Id, end: Id) -> Id {
        let counter = self.var(name, start);
        self.begin_loop();
        let current = self.load(counter);
        let more = self.binary(BinaryOp::Less, current, end);
        self.while_(more);
        counter
    }

    pub(crate) fn end_count(&mut self, counter: Id) {
        self.begin_continuing();
        let current = self.load(counter);
        let next = self.binary_with(BinaryOp::Add, current, 1);
        self.store(counter, next);
        self.end();
    }

    /// Opens a `switch` on an integer. Arms follow; with no default, other values do nothing.
    pub fn begin_switch(&mut self, selector: Id) {
        let selector = self.or_placeholder(selector, |b| match b.value(selector)? {
            Type::U32 => Ok(()),
            ty => b.same_type(Type::I32, ty),
        });
        self.open(Op::Switch, &[selector]);
    }

    /// Opens an arm.
    pub fn begin_case(&mut self, labels: Labels) {
        self.attempt(|b| {
            let Some(scope) = b.frame.scopes.last_mut() else { return Ok(()) };
            let after_switch = &b.frame.body.items()[scope.opener.index() + 1..];
            let stray = scope.block == scope.opener && !after_switch.iter().all(Inst::floats);
            ensure!(!stray, ControlFlow, "only arms can stand directly in a `switch`");
            ensure!(
                labels.default || !labels.values.is_empty(),
                ControlFlow,
                "an arm has no label"
            );
            let seen = &mut scope.labels;
            ensure!(!(seen.default && labels.default), ControlFlow, "a `switch` has two defaults");
            seen.default |= labels.default;
            for &value in &labels.values {
                ensure!(!seen.values.contains(&value), ControlFlow, "a `switch` has a label twice");
                seen.values.push(value);
                limits::check("labels in one `switch`", seen.values.len(), limits::CASE_LABELS)?;
            }
            Ok(())
        });
        let in_switch = |block: &Op| matches!(block, Op::Switch | Op::Case(_));
        self.divide(Op::Case(Arc::new(labels)), "an arm needs a `switch`", in_switch);
    }

    /// Closes the innermost `if`, loop or `switch`.
    pub fn end(&mut self) {
        let Some(scope) = self.frame.scopes.last() else {
            return self.report(problem!(ControlFlow, "there is no block to end"));
        };
        if self.body()[scope.opener].op == Op::Switch && !scope.labels.default {
            self.begin_case(Labels { values: Vec::new(), default: true });
        }
        self.push_statement(Op::End, &[]);
    }

    /// Leaves the innermost loop or `switch`.
    pub fn break_(&mut self) {
        self.jump(Op::Break, "break", |block| matches!(block, Op::Loop | Op::Case(_)));
    }

    /// Goes on to the innermost loop's next pass.
    pub fn continue_(&mut self) {
        self.jump(Op::Continue, "continue", |block| matches!(block, Op::Loop));
    }

    /// Returns from the function.
    pub fn return_(&mut self, value: Option<Id>) {
        self.checked(|b| {
            let ty = value.map_or(Ok(Type::Void), |value| b.value(value))?;
            if !b.frame.result_is_set {
                b.result(ty);
            }
            b.same_type(b.frame.function.result, ty)?;
            let trapped = b.blocks().any(|block| matches!(block, Op::Continuing));
            ensure!(!trapped, ControlFlow, "`return` cannot leave the step of a loop");
            Ok(b.push_statement(Op::Return, value.as_slice()))
        });
    }

    /// Returns the zero of the result's type. It is pruned if control cannot get here.
    pub fn return_zero(&mut self) {
        let result = self.frame.function.result;
        let zero = (result != Type::Void).then(|| self.zero(result));
        self.return_(zero);
    }

    /// Throws the fragment away. Control goes on, so a function still needs its `return`.
    pub fn discard(&mut self) {
        self.push_statement(Op::Discard, &[]);
    }

    /// Whether a constant condition turns off the code being built.
    pub(super) fn is_dead(&self) -> bool {
        let body = self.body();
        self.frame.scopes.iter().any(|scope| {
            let taken = u32::from(scope.block == scope.opener);
            let opener = &body[scope.opener];
            opener.op == Op::If
                && body[opener.args[0]].known.as_ref().is_some_and(|c| c[0] != taken)
        })
    }

    /// The markers of the open blocks, innermost first.
    fn blocks(&self) -> impl Iterator<Item = &Op> {
        self.frame.scopes.iter().rev().map(|scope| &self.body()[scope.block].op)
    }

    fn block(&self) -> Option<&Op> {
        self.blocks().next()
    }

    /// `value` if it passes `check`. If not, a stand-in, so that the construct can still be built.
    fn or_placeholder(&mut self, value: Id, check: impl FnOnce(&mut Self) -> Checked<()>) -> Id {
        match self.attempt(check) {
            Some(()) => value,
            None => self.push(self.inst(Op::Zero, &[], Type::BOOL)),
        }
    }

    fn open(&mut self, op: Op, args: &[Id]) {
        self.push_statement(op, args);
        if !self.frame.failed && !self.in_pass {
            let depth = self
                .blocks()
                .map(|block| 1 + u32::from(matches!(block, Op::Case(_) | Op::Continuing)))
                .sum();
            let within = limits::check::<u32>("levels of nested blocks", depth, limits::NESTING);
            let help = "each `else if` is one more; use a `switch`, or move some into a function";
            self.attempt(|_| Ok(within.map_err(|problem| problem.help(help))?));
        }
    }

    fn divide(&mut self, op: Op, misplaced: &str, follows: impl Fn(&Op) -> bool) {
        self.checked(|b| {
            ensure!(b.block().is_some_and(follows), ControlFlow, "{misplaced}");
            Ok(b.push_statement(op, &[]))
        });
    }

    fn jump(&mut self, op: Op, keyword: &str, is_target: impl Fn(&Op) -> bool) {
        self.checked(|b| {
            let nearest = b.blocks().find(|block| is_target(block) || **block == Op::Continuing);
            ensure!(nearest.is_some_and(is_target), ControlFlow, "`{keyword}` is outside a loop");
            Ok(b.push_statement(op, &[]))
        });
    }
}
