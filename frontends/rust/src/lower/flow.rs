//! Blocks, statements, `if` and loops.

use super::jumps::Construct;
use super::*;

/// Where the value of an expression goes. Passing this down into branches saves a variable.
#[derive(Clone, Copy)]
pub(super) enum Dest {
    /// To the caller. If that takes a variable, it gets this name.
    Value(&'static str),
    Return,
    Store(Id),
    Discard,
}

impl Lowerer<'_> {
    /// Lowers an expression into `dest`. Only for [`Dest::Value`] is the result anything but `()`.
    pub(super) fn flow(&mut self, node: Node, dest: Dest) -> Flow {
        self.at(node);
        let val = match node.kind {
            NodeKind::Block if node.text.is_empty() => return self.block(node, dest),
            NodeKind::Block | NodeKind::Loop => return self.repeat_until_break(node, dest),
            NodeKind::If => return self.branch(node, dest),
            NodeKind::Match => return self.arms(node, dest),
            NodeKind::While => self.while_(node),
            NodeKind::For => self.for_(node),
            NodeKind::Semi => self.flow(node.parts::<1>()[0], Dest::Discard),
            NodeKind::Let | NodeKind::Declare => self.let_(node),
            NodeKind::Test => self.let_condition(node).map(Val::Data),
            NodeKind::Matches => self.matches(node).map(Val::Data),
            NodeKind::Try => self.try_(node),
            NodeKind::Return => self.return_(node),
            NodeKind::Break | NodeKind::Continue => self.jump(node),
            NodeKind::Unreachable => self.give_up(),
            NodeKind::None if matches!(dest, Dest::Return) => self.return_none(),
            NodeKind::None => self.refuse("tell the type of this `None`", "return it from a `let`"),
            _ => self.expr(node),
        };
        self.deliver(val?, dest)
    }

    fn let_condition(&mut self, node: Node) -> Flow<Id> {
        let [pattern, value] = node.parts();
        let value = self.place(value, Access::of_patterns([pattern].into_iter()))?;
        self.test(pattern, value)
    }

    pub(super) fn deliver(&mut self, val: Val, dest: Dest) -> Flow {
        match dest {
            Dest::Value(_) => return Ok(self.settled(val)),
            _ if val.is_unit() => {}
            Dest::Discard => {}
            Dest::Store(variable) if self.is_needless_else(variable, &val) => {}
            Dest::Store(variable) => self.store(Val::Place(variable), val)?,
            Dest::Return if !self.can_be_returned(&val) => {
                self.setback = Some(instances::Setback::NoValue);
                return Err(Stop);
            }
            Dest::Return => {
                let value = self.stored(val)?;
                return self.leave_function(Some(value));
            }
        }
        Ok(Val::UNIT)
    }

    /// Whether an `else` would do nothing but store the zero that a variable starts with.
    fn is_needless_else(&self, variable: Id, val: &Val) -> bool {
        let Val::Data(value) = *val else { return false };
        let last =
            self.b.body().items().iter().rev().find(|inst| !inst.floats() && inst.known.is_none());
        last.is_some_and(|inst| inst.op == Op::Else)
            && self.is_zero(value)
            && self
                .inst(variable)
                .is_some_and(|inst| inst.args.is_empty() && inst.ty == self.b.ty(value))
    }

    /// Runs `branches` with a destination that all of them can share. It says whether any comes out.
    pub(super) fn merge(
        &mut self,
        dest: Dest,
        branches: impl FnOnce(&mut Self, Dest) -> bool,
    ) -> Flow {
        let Dest::Value(name) = dest else {
            return if branches(self, dest) { Ok(Val::UNIT) } else { Err(Stop) };
        };
        let variable = self.b.var_zeroed(name, Type::Void);
        if !branches(self, Dest::Store(variable)) {
            return Err(Stop);
        }
        if self.b.ty(variable) == Type::Void {
            return Ok(Val::UNIT);
        }
        let value = self.b.load(variable);
        self.frame.already_named = (name != "chosen").then_some(value);
        Ok(Val::Data(value))
    }

    pub(super) fn block(&mut self, node: Node, dest: Dest) -> Flow {
        let outer = self.frame.guards.len();
        let outcome =
            self.statements(node, dest).and_then(|val| self.drop_guards(outer).map(|()| val));
        self.frame.guards.truncate(outer);
        outcome
    }

    fn statements(&mut self, node: Node, dest: Dest) -> Flow {
        let mut statements = node.children().peekable();
        while let Some(statement) = statements.next() {
            if statements.peek().is_none() {
                return self.flow(statement, dest);
            }
            self.flow(statement, Dest::Discard)?;
        }
        Ok(Val::UNIT)
    }

    fn let_(&mut self, node: Node) -> Flow {
        let mut parts = node.children();
        let pattern = parts.next().ok_or(Stop)?;
        let Some(value) = parts.next() else {
            // It is assigned later, which gives it its type.
            pattern.any(&mut |part| {
                if let Some(number) = part.number.filter(|_| part.kind.binds()) {
                    self.frame.locals[number] =
                        (part.text, Val::Place(self.b.var_zeroed(part.text, Type::Void)));
                }
                false
            });
            return Ok(Val::UNIT);
        };
        if let Some(drop) = self.drop_of(pattern, value) {
            return self.declare_guard(pattern, value, drop);
        }
        let value = match (pattern.kind, value.kind) {
            (NodeKind::Bind, NodeKind::If | NodeKind::Match | NodeKind::Loop | NodeKind::Block) => {
                self.flow(value, Dest::Value(pattern.text))?
            }
            _ => self.place(value, Access::of_patterns([pattern].into_iter()))?,
        };
        self.at(node);
        let fits = self.test(pattern, value)?;
        if let Some(otherwise) = parts.next().filter(|_| self.truth(fits) != Some(true)) {
            let misfits = self.b.unary(UnaryOp::Not, fits);
            self.b.begin_if(misfits);
            let _ = self.flow(otherwise, Dest::Discard);
            self.b.end();
        }
        self.name_bindings(pattern).map(|()| Val::UNIT)
    }

    fn branch(&mut self, node: Node, dest: Dest) -> Flow {
        let [test, then, otherwise] = node.parts();
        let condition = self.operand(test)?;
        self.at(node);
        let taken =
            |this: &mut Self, dest| this.name_tested(test).and_then(|()| this.flow(then, dest));
        match self.truth(condition) {
            Some(true) => return taken(self, dest),
            // The library's `if` with no `else` yields a zero of the type that its block has.
            Some(false) if otherwise.present().is_some() || !self.frame.def.file.is_empty() => {
                return self.flow(otherwise, dest);
            }
            _ => {}
        }
        if let Some(values) = self.simple_choice(then, otherwise)? {
            let chosen =
                self.intrinsic_of(Intrinsic::Select, &[values[1], values[0], condition])?;
            return self.deliver(Val::Data(chosen), dest);
        }
        self.merge(dest, |this, dest| {
            this.b.begin_if(condition);
            let then_comes_out = taken(this, dest).is_ok();
            this.b.begin_else();
            let else_comes_out = this.flow(otherwise, dest).is_ok();
            this.b.end();
            then_comes_out || else_comes_out
        })
    }

    /// The values of two branches, if both are numbers or vectors that cost nothing to compute.
    fn simple_choice(&mut self, then: Node, otherwise: Node) -> Flow<Option<[Id; 2]>> {
        let is_simple = |branch: Node| {
            let is_trivial = |node: Node| {
                matches!(
                    node.kind,
                    NodeKind::Block
                        | NodeKind::Local
                        | NodeKind::Bool
                        | NodeKind::Int
                        | NodeKind::Float
                        | NodeKind::F32
                        | NodeKind::Constant
                        | NodeKind::Field
                        | NodeKind::Glam
                )
            };
            let is_glam = |node: Node| {
                node.kind == NodeKind::Call && node.parts::<1>()[0].kind == NodeKind::Glam
            };
            branch.children().count() == 1
                && !branch.any(&mut |node| !(is_trivial(node) || is_glam(node)))
        };
        if !(is_simple(then) && is_simple(otherwise)) {
            return Ok(None);
        }
        Ok(match [self.value(then)?, self.value(otherwise)?] {
            [Val::Data(then), Val::Data(otherwise)]
                if self.b.ty(then).lanes().is_some() || self.is_wide_number(then) =>
            {
                Some([then, otherwise])
            }
            _ => None,
        })
    }

    /// Names what the `let`s in a condition bound, once it has held.
    pub(super) fn name_tested(&mut self, condition: Node) -> Flow<()> {
        match condition.kind {
            NodeKind::Test => self.name_bindings(condition.parts::<1>()[0]),
            NodeKind::And => condition.children().try_for_each(|side| self.name_tested(side)),
            _ => Ok(()),
        }
    }

    /// `loop`, or a block with a label, which is a loop that runs once.
    fn repeat_until_break(&mut self, node: Node, dest: Dest) -> Flow {
        let is_loop = node.kind == NodeKind::Loop;
        self.merge(dest, |this, dest| {
            let construct = this.enter(
                if is_loop { Construct::Loop } else { Construct::Block },
                node.text,
                dest,
            );
            this.b.begin_loop();
            this.begin_pass();
            let comes_out = if is_loop {
                this.flow(node.parts::<1>()[0], Dest::Discard)
            } else {
                this.block(node, dest)
            };
            if !is_loop {
                this.b.break_();
            }
            this.leave(construct) || (comes_out.is_ok() && !is_loop)
        })
    }

    fn while_(&mut self, node: Node) -> Flow {
        let [test, body] = node.parts();
        let construct = self.enter(Construct::Loop, node.text, Dest::Discard);
        self.b.begin_loop();
        if let Ok(condition) = self.operand(test) {
            self.b.while_(condition);
            self.begin_pass();
            if self.truth(condition) != Some(false) {
                let _ = self.name_tested(test).and_then(|()| self.flow(body, Dest::Discard));
            }
        }
        self.leave(construct);
        Ok(Val::UNIT)
    }

    fn return_(&mut self, node: Node) -> Flow {
        if self.frame.is_inline {
            return self.refuse(
                "`return` early from a function whose result holds a `&mut`, a slice, a texture, a closure or an iterator",
                "make the result the last expression",
            );
        }
        self.flow(node.parts::<1>()[0], Dest::Return)?;
        self.leave_function(None)
    }

    fn try_(&mut self, node: Node) -> Flow {
        let value = self.operand(node.parts::<1>()[0])?;
        self.at(node);
        if self.frame.is_inline {
            return self.refuse("use `?` in a function that returns a reference", "use `match`");
        }
        let tag = self.b.part(value, 0);
        let is_option = self.b.ty(tag) == Type::BOOL;
        let failed = if is_option {
            self.b.unary(UnaryOp::Not, tag)
        } else {
            self.b.binary_with(BinaryOp::Equal, tag, 1)
        };
        self.b.begin_if(failed);
        let _ = if is_option { self.return_none() } else { self.return_error(node, value) };
        self.b.end();
        Ok(Val::Data(self.b.part(value, 1)))
    }

    fn return_error(&mut self, mark: Node, outcome: Id) -> Flow {
        let result = self.hole_type(mark)?;
        let error = self.b.part(outcome, 2);
        let failure = self.enumerated(result, 1, 2, &[error]);
        self.leave_function(Some(failure))
    }
}
