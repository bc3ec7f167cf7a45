//! `match`: a `switch` where it can be, and otherwise a chain of `if`s.

use super::flow::Dest;
use super::jumps::Construct;
use super::*;

impl Lowerer<'_> {
    /// The value that a `match` tests. It is read once, unless an arm refers into it.
    fn subject(&mut self, node: Node) -> Flow {
        let patterns = node.children().skip(1).map(|arm| arm.parts::<1>()[0]);
        let subject = self.place(node.parts::<1>()[0], Access::of_patterns(patterns))?;
        self.at(node);
        let borrows = node
            .children()
            .skip(1)
            .any(|arm| arm.parts::<1>()[0].any(&mut |part| part.kind.binds_by_reference()));
        let whole = node
            .children()
            .skip(1)
            .map(|arm| arm.parts::<1>()[0])
            .find(|pattern| pattern.kind == NodeKind::Bind);
        match subject {
            Val::Data(value) if self.known(value).is_none() && whole.is_some() => {
                Ok(Val::Data(self.b.let_(whole.map_or("", |whole| whole.text), value)))
            }
            Val::Place(_) if !borrows => Ok(self.settled(subject)),
            Val::Ref(_, false) => self.pass(subject, "ref"),
            other => Ok(other),
        }
    }

    /// Whether an arm's pattern fits and its guard holds.
    fn arm_applies(&mut self, arm: Node, subject: &Val) -> Flow<Id> {
        let [pattern, guard] = arm.parts();
        let fits = self.test(pattern, subject.clone())?;
        let Some(guard) = guard.present() else { return Ok(fits) };
        let start = self.b.body().len();
        let applies = self.short_circuit(true, fits, guard)?;
        let is_struct = |node| matches!(self.target(node), Target::Declared(declaration, ..) if !declaration.is_enum());
        let second_try_shows = pattern.any(&mut |part| {
            part.has_overlap(&is_struct)
                && (guard.reads_binding_of(part) || self.writes_since(start))
        });
        if second_try_shows {
            self.at(pattern);
            return self.refuse(
                "try a guard again for another alternative of `|`",
                "write an arm for each alternative",
            );
        }
        Ok(applies)
    }

    /// Whether the instructions from `start` on write memory, or a variable from before them.
    fn writes_since(&self, start: usize) -> bool {
        let (program, body) = (self.b.program(), self.b.body());
        let is_older = |place: Id| body.root(place).index() < start;
        body.items()[start..].iter().any(|inst| {
            let writes_variable = match inst.op {
                Op::Store => is_older(inst.args[0]),
                Op::Call(callee) => {
                    let mut passed = inst.args.iter().zip(&program.functions[callee].params);
                    passed.any(|(&arg, param)| param.kind == Kind::Mut && is_older(arg))
                }
                _ => false,
            };
            writes_variable || program.effects(body, inst).writes
        })
    }

    fn arm_body(&mut self, arm: Node, dest: Dest) -> Flow {
        let [pattern, guard, body] = arm.parts();
        self.name_bindings(pattern)?;
        self.name_tested(guard)?;
        self.flow(body, dest)
    }

    pub(super) fn matches(&mut self, node: Node) -> Flow<Id> {
        let subject = self.subject(node)?;
        self.arm_applies(node.parts::<2>()[1], &subject)
    }

    pub(super) fn arms(&mut self, node: Node, dest: Dest) -> Flow {
        let (subject, arms) = (self.subject(node)?, node.children().skip(1).collect::<Vec<_>>());
        match self.as_switch(&arms, &subject)? {
            Some((selector, labels)) => self.merge(dest, |this, dest| {
                let construct = this.enter(Construct::Switch, "", dest);
                this.b.begin_switch(selector);
                let mut comes_out = false;
                for (&arm, labels) in arms
                    .iter()
                    .zip(labels)
                    .filter(|(_, labels)| labels.default || !labels.values.is_empty())
                {
                    this.b.begin_case(labels);
                    comes_out |= this
                        .arm_applies(arm, &subject)
                        .and_then(|_| this.arm_body(arm, dest))
                        .is_ok();
                }
                this.leave(construct);
                comes_out
            }),
            None => self.chain(&arms, &subject, dest),
        }
    }

    /// rustc has shown that some arm applies, so the last needs no test.
    fn chain(&mut self, arms: &[Node], subject: &Val, dest: Dest) -> Flow {
        let [arm, rest @ ..] = arms else { return Err(Stop) };
        let applies = self.arm_applies(*arm, subject)?;
        match self.truth(applies) {
            Some(false) => self.chain(rest, subject, dest),
            None if !rest.is_empty() => self.merge(dest, |this, dest| {
                this.b.begin_if(applies);
                let this_comes_out = this.arm_body(*arm, dest).is_ok();
                this.b.begin_else();
                let another_comes_out = this.chain(rest, subject, dest).is_ok();
                this.b.end();
                this_comes_out || another_comes_out
            }),
            _ => self.arm_body(*arm, dest),
        }
    }

    /// The selector and each arm's labels, if every test compares one integer with constants.
    fn as_switch(&mut self, arms: &[Node], subject: &Val) -> Flow<Option<(Id, Vec<Labels>)>> {
        if arms.len() < 3 || arms.iter().any(|arm| arm.parts::<2>()[1].present().is_some()) {
            return Ok(None);
        }
        let (mut selector, mut seen, mut all) = (None, Vec::new(), Vec::new());
        for &arm in &arms[..arms.len() - 1] {
            let (applies, start) = (self.arm_applies(arm, subject)?, seen.len());
            if self.collect_labels(applies, &mut selector, &mut seen).is_none() {
                return Ok(None);
            }
            all.push(Labels { values: seen[start..].to_vec(), default: false });
        }
        all.push(Labels { values: Vec::new(), default: true });
        Ok(selector.map(|selector| (selector, all)))
    }

    fn collect_labels(
        &self,
        condition: Id,
        selector: &mut Option<Id>,
        labels: &mut Vec<u32>,
    ) -> Option<()> {
        let inst = self.inst(condition).filter(|inst| inst.known.is_none())?;
        match (&inst.op, &inst.args[..]) {
            (Op::Binary(BinaryOp::Or), sides) => {
                sides.iter().try_for_each(|&side| self.collect_labels(side, selector, labels))
            }
            (Op::Binary(BinaryOp::Equal), &[value, label])
                if matches!(self.b.ty(value), Type::I32 | Type::U32) =>
            {
                let (first, this) = (self.inst(*selector.get_or_insert(value))?, self.inst(value)?);
                let is_same = *selector == Some(value)
                    || (matches!(this.op, Op::Member(_))
                        && (&first.op, &first.args) == (&this.op, &this.args));
                let label = self.inst(label)?.known.as_ref()?[0];
                labels.extend(Some(label).filter(|label| !labels.contains(label)));
                is_same.then_some(())
            }
            _ => None,
        }
    }
}
