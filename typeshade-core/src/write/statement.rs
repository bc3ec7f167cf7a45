//! Statements and control flow.

use super::{Level, Syntax, Writer};
use crate::ir::*;

impl<S: Syntax> Writer<'_, S> {
    /// Prints statements in braces.
    pub fn block(&mut self, statements: &[Id]) -> &mut Self {
        self.braces(|w| w.statements(statements))
    }

    /// Prints statements, each on its own line.
    pub fn statements(&mut self, mut rest: &[Id]) {
        while let [id, after @ ..] = rest {
            let inst = &self.body[*id];
            self.line();
            rest = match inst.op {
                Op::If => self.branches(*id, after),
                Op::Switch => self.switch(*id, after),
                Op::Loop => self.repeat(None, *id, after),
                Op::Var(_)
                    if after.first().is_some_and(|&next| self.is_counter(*id, next, after)) =>
                {
                    self.repeat(Some(*id), after[0], &after[1..])
                }
                Op::While | Op::BreakIf => {
                    let negate = inst.op == Op::While;
                    self.text("if ").text(S::CONDITION[0]).text(if negate { "!" } else { "" });
                    self.operand(
                        inst.args[0],
                        if negate { Level::Atom } else { Level::Conditional },
                    );
                    self.text(S::CONDITION[1]).text(" ").braces(|w| _ = w.line().text("break;"));
                    after
                }
                Op::Raw(ref raw) => {
                    self.raw(raw.text(S::TARGET).unwrap_or_default(), &inst.args);
                    after
                }
                _ => {
                    self.simple(*id).text(";");
                    after
                }
            };
        }
    }

    /// Splits what follows a marker into its block, the marker that closes it, and the rest.
    fn split<'s>(&self, marker: Id, after: &'s [Id]) -> (&'s [Id], Id, &'s [Id]) {
        let closer = self.schedule.closers[marker.index()];
        let (block, rest) = after.split_at(after.partition_point(|&id| id < closer));
        (block, closer, &rest[1..])
    }

    fn head(&mut self, keyword: &str, condition: Id) -> &mut Self {
        self.text(keyword).text(" ").text(S::CONDITION[0]).expr(condition);
        self.text(S::CONDITION[1]).text(" ")
    }

    fn branches<'s>(&mut self, opener: Id, after: &'s [Id]) -> &'s [Id] {
        let (then, closer, rest) = self.split(opener, after);
        self.head("if", self.body[opener].args[0]).block(then);
        if self.body[closer].op == Op::End {
            return rest;
        }
        let (otherwise, _, rest) = self.split(closer, rest);
        match otherwise {
            [] => {}
            [first, inner @ .., last]
                if self.body[*first].op == Op::If
                    && self.body.end(&self.schedule.closers, *first) == *last =>
            {
                self.text(" else ").branches(*first, &otherwise[1..=inner.len() + 1]);
            }
            _ => _ = self.text(" else ").block(otherwise),
        }
        rest
    }

    fn switch<'s>(&mut self, opener: Id, after: &'s [Id]) -> &'s [Id] {
        let selector = self.body[opener].args[0];
        let scalar = self.body[selector].ty.scalar().unwrap_or(Scalar::I32);
        let (_, mut marker, mut rest) = self.split(opener, after);
        self.head("switch", selector).braces(|w| {
            while let Op::Case(labels) = &w.body[marker].op {
                let arm;
                (arm, marker, rest) = w.split(marker, rest);
                S::arm(w, labels, scalar, arm);
            }
        });
        rest
    }

    /// Splits what follows a `Loop` into its body, its continuing block, and the rest.
    fn split_loop<'s>(&self, opener: Id, after: &'s [Id]) -> [&'s [Id]; 3] {
        let (body, closer, rest) = self.split(opener, after);
        if self.body[closer].op == Op::End {
            return [body, &[], rest];
        }
        let (continuing, _, rest) = self.split(closer, rest);
        [body, continuing, rest]
    }

    /// Whether a variable can be declared in the head of the `for` that comes `next`.
    fn is_counter(&self, var: Id, next: Id, from_next: &[Id]) -> bool {
        self.body[next].op == Op::Loop
            && self.schedule.last_use(var) <= self.body.end(&self.schedule.closers, next)
            && self
                .step(self.split_loop(next, &from_next[1..])[1])
                .is_some_and(|step| self.body.root(self.body[step].args[0]) == var)
    }

    /// The one assignment that a continuing block consists of, if it does.
    fn step(&self, continuing: &[Id]) -> Option<Id> {
        match *continuing {
            [step] if self.body[step].op == Op::Store => Some(step),
            _ => None,
        }
    }

    fn repeat<'s>(&mut self, counter: Option<Id>, opener: Id, after: &'s [Id]) -> &'s [Id] {
        let [whole, continuing, rest] = self.split_loop(opener, after);
        let (test, body) = match *whole {
            [first, ref body @ ..] if self.body[first].op == Op::While => {
                (Some(self.body[first].args[0]), body)
            }
            _ => (None, whole),
        };
        if let Some(step) = self.step(continuing) {
            self.scope(|w| {
                w.text("for (");
                counter.map(|counter| w.simple(counter));
                w.text(";");
                test.map(|test| w.text(" ").expr(test));
                w.text("; ").simple(step).text(") ").block(body);
            });
        } else if !continuing.is_empty() && self.has_continue(body) {
            S::general_loop(self, whole, continuing);
        } else {
            match test {
                // Chrome's uniformity analysis takes a `while` to repeat even if it cannot.
                Some(test) if self.may_end_in_jump(body) => {
                    self.text("for (; ").expr(test).text(";) ")
                }
                Some(test) => self.head("while", test),
                None => self.text(S::FOREVER).text(" "),
            };
            self.braces(|w| [body, continuing].into_iter().for_each(|part| w.statements(part)));
        }
        rest
    }

    /// False only if control can get to the end of a block.
    fn may_end_in_jump(&self, block: &[Id]) -> bool {
        let Some(&last) = block.last() else { return false };
        if self.body[last].op != Op::End {
            return matches!(self.body[last].op, Op::Break | Op::Return);
        }
        let is_opener = |&id: &Id| {
            self.body[id].op.opens() && self.body.end(&self.schedule.closers, id) == last
        };
        let opener = block.iter().position(is_opener).unwrap_or_default();
        let (first, closer, rest) = self.split(block[opener], &block[opener + 1..]);
        match (&self.body[block[opener]].op, &self.body[closer].op) {
            (Op::If, Op::End) => false,
            (Op::If, _) => {
                self.may_end_in_jump(first) && self.may_end_in_jump(self.split(closer, rest).0)
            }
            _ => block[opener..].iter().any(|&id| self.body[id].op == Op::Return),
        }
    }

    /// Whether a loop's body has a `continue` of its own.
    fn has_continue(&self, mut body: &[Id]) -> bool {
        while let [first, after @ ..] = body {
            body = match self.body[*first].op {
                Op::Continue => return true,
                Op::Loop => self.split_loop(*first, after)[2],
                _ => after,
            };
        }
        false
    }

    fn raw(&mut self, text: &str, operands: &[Id]) {
        for (run, operand) in Raw::pieces(text.trim()) {
            for (index, line) in run.split('\n').enumerate() {
                if index > 0 {
                    self.line();
                }
                self.text(line);
            }
            operand.map(|operand| self.operand(operands[operand], Level::Atom));
        }
    }

    /// Prints a statement that takes one line, without its semicolon.
    fn simple(&mut self, id: Id) -> &mut Self {
        let inst = &self.body[id];
        match (&inst.op, &inst.args[..]) {
            (Op::Break, _) => self.text("break"),
            (Op::Continue, _) => self.text("continue"),
            (Op::Discard, _) => self.text("discard"),
            (Op::Mention, &[resource]) => self
                .text(if self.body[resource].ty.is_handle() { "_ = " } else { "_ = &" })
                .expr(resource),
            (Op::Return, []) => self.text("return"),
            (Op::Return, &[value]) => self.text("return ").expr(value),
            (Op::Store, &[place, value]) => self.assign(place, value),
            (Op::Let(name) | Op::Var(name), first) => self.bind(id, name, first.first().copied()),
            _ if self.schedule.is_used(id) => {
                self.bind(id, &self.suggest_name(inst).into(), Some(id))
            }
            _ => self.text(S::ignore(inst)).expr(id),
        }
    }

    fn bind(&mut self, id: Id, wanted: &Name, value: Option<Id>) -> &mut Self {
        let name = self.locals.claim(wanted);
        S::declare(self, &name, &self.body[id]);
        value.map(|value| self.text(" = ").expr(value));
        self.bound[id.index()] = Some(name);
        self
    }

    fn assign(&mut self, place: Id, value: Id) -> &mut Self {
        let (body, ty) = (self.body, self.body[place].ty);
        let updates = |op: &BinaryOp| {
            let old = body[value].args[0];
            ty.scalar() != Some(Scalar::Bool)
                && !op.is_comparison()
                && (body[old].op == Op::Load && self.bound[old.index()].is_none())
                && same_place(body, body[old].args[0], place)
        };
        let Some(op) = self.inline_operator(value).filter(updates) else {
            return self.expr(place).text(" = ").expr(value);
        };
        let change = body[value].args[1];
        let by_one = matches!(ty, Type::I32 | Type::U32)
            && (body[change].op == Op::Literal && body[change].known.as_deref() == Some(&[1]));
        match op {
            BinaryOp::Add if by_one => self.operand(place, Level::Atom).text("++"),
            BinaryOp::Subtract if by_one => self.operand(place, Level::Atom).text("--"),
            _ => self.expr(place).text(" ").text(op.name()).text("= ").expr(change),
        }
    }
}

impl<'a, S> Writer<'a, S> {
    /// A name for a value that the author did not name.
    fn suggest_name(&self, inst: &Inst) -> &'a str {
        let source = if inst.op == Op::Load { &self.body[inst.args[0]] } else { inst };
        match source.op {
            Op::Member(index) => match self.body[source.args[0]].ty {
                Type::Struct(handle) => {
                    &self.program.types.structs[handle].members[index as usize].name
                }
                _ => "value",
            },
            Op::Index => "item",
            Op::Intrinsic(Intrinsic::TextureDimensions) => "size",
            Op::Intrinsic(intrinsic) if intrinsic.is_texture() => "texel",
            Op::Var(_) | Op::Param(_) | Op::Global(_) => "old",
            Op::Call(_) => "result",
            _ => "value",
        }
    }
}

fn same_place(body: &Arena<Inst>, a: Id, b: Id) -> bool {
    let (x, y) = (&body[a], &body[b]);
    a == b
        || (x.op == y.op
            && matches!(x.op, Op::Global(_) | Op::Member(_) | Op::Index | Op::Literal)
            && x.known == y.known
            && x.args.iter().zip(&y.args).all(|(&a, &b)| same_place(body, a, b)))
}
