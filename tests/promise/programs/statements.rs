//! The statements and functions of a random program.

use super::catalog::*;
use super::values::*;
use crate::Choices;
use crate::oracle::{self, Range, Step};
use std::rc::Rc;
use typeshade::ir::*;

/// How deep blocks and calls nest.
pub const DEPTH: u32 = 3;

impl Generator<'_> {
    /// Builds steps in a scope of their own.
    fn scoped(&mut self, build: impl FnOnce(&mut Self)) -> Vec<Step> {
        let (scope, outer) = (self.scope.clone(), std::mem::take(&mut self.steps));
        build(self);
        self.scope = scope;
        std::mem::replace(&mut self.steps, outer)
    }

    fn statements(&mut self, depth: u32) {
        // The outermost block takes all that are left.
        let count =
            if depth == DEPTH { usize::MAX } else { self.choices.below(2 + 3 * depth as usize) };
        for _ in 0..count {
            let Some(&seed) = self.seeds.next().filter(|_| !self.is_giving_up) else { return };
            let outer = std::mem::replace(&mut self.choices, Choices::seeded(seed));
            self.statement(depth);
            self.choices = outer;
        }
    }

    /// Statements, and now and then a jump.
    fn block(&mut self, depth: u32) {
        self.statements(depth);
        match (self.choices.below(9), self.scope.result) {
            (6, _) if self.scope.can_break => (self.b.break_(), self.steps.push(Step::Break)).1,
            (7, _) if self.scope.can_continue => {
                (self.b.continue_(), self.steps.push(Step::Continue)).1
            }
            (8, Some(result)) => self.return_(result),
            _ => {}
        }
    }

    fn return_(&mut self, ty: Type) {
        let value = self.value(ty);
        self.b.return_(Some(value.id));
        self.steps.push(Step::Return(value.name));
    }

    /// Keeps a value for later steps, and mostly shows it.
    fn keep(&mut self, mut value: Value) {
        if self.choices.one_in(4) {
            value.id = self.b.let_(self.choices.of(NAMES), value.id);
        }
        if !self.choices.one_in(4) && self.length(value.ty) <= 9 {
            self.observe(value);
        }
        self.scope.values.extend((!self.is_giving_up).then_some(value));
    }

    fn variable(&mut self, first: Option<Value>, ty: Type) -> Value {
        let (name, length) = (self.choices.of(NAMES), self.length(ty));
        let id = match first {
            Some(first) => self.b.var(name, first.id),
            None => self.b.var_zeroed(name, ty),
        };
        self.define(id, "a variable", first.as_slice(), move |args| {
            args.first().map_or(vec![Range::exactly(0.0); length], |first| first.to_vec())
        })
    }

    fn statement(&mut self, depth: u32) {
        let value = match self.choices.below(if depth == 0 { 22 } else { 27 }) {
            choice @ 0..11 => {
                // Operators are few, and matter most.
                let (operation, overloads) =
                    &OPERATIONS[self.choices.below(if choice < 4 { 26 } else { OPERATIONS.len() })];
                let args: Vec<_> =
                    self.choices.of(overloads).into_iter().map(|ty| self.value(ty)).collect();
                self.apply(*operation, &args)
            }
            11 => {
                let whole = self.choices.of(&self.scope.values);
                let part = self.narrow(self.whole(whole));
                self.read(part)
            }
            12 => {
                let ty = self.any_type();
                let args = [ty, ty, Type::BOOL].map(|ty| self.value(ty));
                let id = self.b.intrinsic(Intrinsic::Select, &args.map(|arg| arg.id));
                self.define(id, "a select", &args, |args| {
                    args[2][0].point().map_or(vec![Range::UNKNOWN; args[0].len()], |is| {
                        args[is as usize].to_vec()
                    })
                })
            }
            13..16 => match self.place(false) {
                Some(place) => self.read(place),
                None => return,
            },
            16 | 17 => {
                let ty = self.any_type();
                let first = (!self.choices.one_in(3)).then(|| self.value(ty));
                let variable = self.variable(first, ty);
                return self.scope.variables.push(variable);
            }
            18..20 => return self.assign(),
            20 | 21 => match self.call(depth) {
                Some(result) => result,
                None => return,
            },
            22 | 23 => return self.branch(depth - 1),
            24 => return self.switch(depth - 1),
            _ => return self.repeat(depth - 1),
        };
        self.keep(value);
    }

    fn assign(&mut self) {
        let Some(place) = self.place(true) else { return };
        let ty = self.b.ty(place.id);
        let mut value = self.value(ty);
        if ty.is_integer() && self.choices.one_in(2) {
            let (old, op) = (self.read(place.clone()), self.choices.of(&BinaryOp::ALL[..8]));
            value = self.apply(Operation::Binary(op), &[old, value]);
        }
        self.write(place, value);
    }

    fn branch(&mut self, depth: u32) {
        let condition = self.value(Type::BOOL);
        self.b.begin_if(condition.id);
        let then = self.scoped(|this| this.block(depth));
        let otherwise = self
            .choices
            .one_in(2)
            .then(|| self.scoped(|this| (this.b.begin_else(), this.block(depth)).1));
        self.b.end();
        self.steps.push(Step::If(condition.name, then, otherwise.unwrap_or_default()));
    }

    fn switch(&mut self, depth: u32) {
        let ty = self.choices.of(&[Type::I32, Type::U32]);
        let any = self.value(ty);
        let selector = self.apply_with(BinaryOp::Remainder, any, 4);
        self.b.begin_switch(selector.id);
        let labels = self.choices.of(&[
            vec![vec![0], vec![]],
            vec![vec![1, u32::MAX], vec![3], vec![2]],
            vec![vec![]],
        ]);
        let count = labels.len();
        let arms = (1..).zip(labels).map(|(number, values)| {
            self.b.begin_case(Labels { values: values.clone(), default: number == count });
            (values, self.scoped(|this| (this.scope.can_break = true, this.block(depth)).1))
        });
        let arms = arms.collect();
        self.b.end();
        self.steps.push(Step::Switch(selector.name, arms));
    }

    /// At most three passes, by a test at the top or at the bottom.
    fn repeat(&mut self, depth: u32) {
        let (ty, tests_first) = (self.choices.of(&[Type::U32, Type::I32]), !self.choices.one_in(3));
        let (any, zero) = (self.value(ty), self.number(ty, 0));
        let (bound, counter) =
            (self.apply_with(BinaryOp::And, any, 3), self.variable(Some(zero), ty));
        let test = |this: &mut Self, op| {
            let current = this.read(this.whole(counter));
            this.scope.values.push(current);
            this.apply(Operation::Binary(op), &[current, bound])
        };
        self.b.begin_loop();
        let body = self.scoped(|this| {
            if tests_first {
                let more = test(this, BinaryOp::Less);
                this.b.while_(more.id);
                this.steps.push(Step::If(more.name, Vec::new(), vec![Step::Break]));
            }
            (this.scope.can_break, this.scope.can_continue) = (true, true);
            this.block(depth);
        });
        self.b.begin_continuing();
        let continuing = self.scoped(|this| {
            (this.scope.can_break, this.scope.can_continue, this.scope.result) =
                (false, false, None);
            this.statements(0);
            let current = this.read(this.whole(counter));
            let next = this.apply_with(BinaryOp::Add, current, 1);
            this.write(this.whole(counter), next);
            if tests_first {
                return this.b.end();
            }
            let is_done = test(this, BinaryOp::GreaterEqual);
            this.b.end_break_if(is_done.id);
            this.steps.push(Step::If(is_done.name, vec![Step::Break], Vec::new()));
        });
        self.steps.push(Step::Loop(body, continuing));
    }

    /// Calls a new function, or one that there is. At most one reference is passed, so none alias.
    fn call(&mut self, depth: u32) -> Option<Value> {
        let kind = self.choices.of(&[Kind::Mut, Kind::Ref]);
        let place = self.place(kind == Kind::Mut);
        let references = Vec::from_iter(place.iter().map(|place| (self.b.ty(place.id), kind)));
        let known = self.helpers.iter().position(|helper| helper.references == references);
        if known.is_none() {
            let params = std::iter::once(self.scope.values[0].ty)
                .chain((0..self.choices.below(3)).map(|_| self.any_type()))
                .collect();
            let (result, depth) = (self.any_type(), depth.checked_sub(1)?);
            let helper = self.function(params, references, result, depth);
            self.helpers.push(helper);
        }
        let at = known.unwrap_or(self.helpers.len() - 1);
        let given = self.helpers[at]
            .params
            .clone()
            .into_iter()
            .skip(1)
            .map(|ty| self.value(ty))
            .collect::<Vec<_>>();
        let values = [&self.scope.values[..1], &given].concat();
        let ids: Vec<_> =
            values.iter().map(|value| value.id).chain(place.iter().map(|place| place.id)).collect();
        let id = self.b.call(self.helpers[at].handle, &ids);
        let result = self.name(id, "a call");
        let (names, parts) = (
            values.iter().map(|value| value.name).collect(),
            place.into_iter().map(|place| place.part).collect(),
        );
        self.steps.push(Step::Call(result.name, self.helpers[at].code.clone(), names, parts));
        Some(result)
    }

    /// Its first parameter is the case's numbers.
    pub fn function(
        &mut self,
        params: Vec<Type>,
        references: Vec<(Type, Kind)>,
        result: Type,
        depth: u32,
    ) -> Helper {
        self.b.begin_function(self.choices.of(NAMES));
        self.b.result(result);
        let mut param = |(ty, kind)| {
            let id = self.b.param(self.choices.of(NAMES), ty, kind, None);
            self.name(id, "a parameter")
        };
        let values: Vec<_> = params.iter().map(|&ty| param((ty, Kind::Value))).collect();
        let variables: Vec<_> = references.iter().copied().map(param).collect();
        let [value_names, reference_names] =
            [&values, &variables].map(|all| all.iter().map(|param| param.name).collect());
        let body = self.scoped(|this| {
            this.scope = Scope { values, variables, result: Some(result), ..Scope::default() };
            this.statements(depth);
            this.return_(result);
        });
        let code =
            Rc::new(oracle::Function { params: value_names, references: reference_names, body });
        Helper { handle: self.b.end_function(), code, params, references }
    }
}
