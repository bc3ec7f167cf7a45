//! Closures. What one captures travels with it, as arguments of each function that it is passed to.

use super::instances::Code;
use super::*;

/// The number and name of each local that a closure uses and does not declare, in order of use.
pub(super) fn captures(def: &Def, closure: Node) -> Vec<(usize, &'static str)> {
    let mut numbers = Vec::new();
    closure.any(&mut |node| {
        if node.kind == NodeKind::Local
            && node.number < closure.number
            && !numbers.contains(&node.number)
        {
            numbers.push(node.number);
        }
        false
    });
    let name = |number| {
        let mut name = "";
        Node::first(def.syntax)?.0.any(&mut |node| {
            name = node.text;
            node.kind.binds() && node.number == number
        });
        Some((number?, name))
    };
    if closure.kind == NodeKind::Closure {
        numbers.into_iter().filter_map(name).collect()
    } else {
        Vec::new()
    }
}

/// Whether a closure or a function might write through an argument, as far as its syntax shows.
pub(super) fn may_act(callee: &Val) -> bool {
    let Val::Parts(Form::Code(code), _) = callee else { return true };
    let acts = &mut |node: Node| {
        matches!(
            node.kind,
            NodeKind::Assign | NodeKind::Update | NodeKind::Call | NodeKind::Method | NodeKind::Raw
        )
    };
    code.node.kind != NodeKind::Closure || code.node.any(acts)
}

/// The local that a place is part of.
fn root(place: Node) -> Option<usize> {
    match place.kind {
        NodeKind::Local => place.number,
        NodeKind::Field | NodeKind::Index | NodeKind::Deref | NodeKind::Method => {
            root(place.children().next()?)
        }
        _ => None,
    }
}

impl Lowerer<'_> {
    pub(super) fn closure(&mut self, node: Node) -> Flow {
        let mut parts = Vec::new();
        for (number, name) in captures(self.frame.def, node) {
            let val = self.frame.locals[number].1.clone();
            let is_written = val.has_state() || (val.has_places() && self.may_write(node, number));
            parts.push(match (is_written, node.text) {
                (false, _) => self.pass(val, "value")?,
                (true, "move") => {
                    let copy = self.settled(val);
                    Val::Parts(Form::State, vec![self.variables(name, copy)?])
                }
                (true, _) => Val::Parts(Form::Captured, vec![val]),
            });
        }
        Ok(self.code(node, parts))
    }

    /// A closure or a function of the current body, as a value.
    pub(super) fn code(&self, node: Node, captured: Vec<Val>) -> Val {
        // One expression reads best where it is used. More becomes a function, as `return` needs.
        let is_inline = !node.any(&mut |node| {
            matches!(node.kind, NodeKind::Return | NodeKind::Try | NodeKind::Let | NodeKind::Semi)
        });
        let Frame { def, subject, .. } = self.frame;
        Val::Parts(Form::Code(Box::new(Code { def, node, subject, is_inline })), captured)
    }

    fn may_write(&self, closure: Node, local: usize) -> bool {
        closure.any(&mut |node| {
            let is_target = |place: Node| place.any(&mut |part| root(part) == Some(local));
            match node.kind {
                NodeKind::Assign
                    if matches!(node.parts::<1>()[0].kind, NodeKind::Tuple | NodeKind::Array) =>
                {
                    is_target(node.parts::<1>()[0])
                }
                NodeKind::Assign | NodeKind::Update | NodeKind::RefMut => {
                    root(node.parts::<1>()[0]) == Some(local)
                }
                NodeKind::Method => root(node) == Some(local) && self.receiver_mode(node) == "mut",
                kind => kind == NodeKind::BindRefMut,
            }
        })
    }

    pub(super) fn call_closure(&mut self, code: Code, captured: Vec<Val>, args: Vec<Val>) -> Flow {
        let captures = captures(code.def, code.node).into_iter().zip(captured);
        self.invoke(code, args, captures.map(|((number, name), val)| (number, name, val)).collect())
    }
}
