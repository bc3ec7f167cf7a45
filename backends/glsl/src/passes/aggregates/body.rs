//! Splits the instructions of one function.

use super::calls::Signature;
use super::leaves::{self, is_aggregate};
use super::lifetimes::Lifetimes;
use super::nodes::Node;
use super::{Splitter, raw};
use smallvec::SmallVec;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

/// A function being split.
struct Body<'a> {
    splitter: &'a mut Splitter,
    old: &'a Arena<Inst>,
    lifetimes: Lifetimes<'a>,
    /// What stands for each instruction so far.
    nodes: Vec<Node>,
}

impl Splitter {
    pub(super) fn split(&mut self, b: &mut Builder, handle: Handle<Function>) {
        let is_entry = b.program().entries.iter().any(|entry| entry.function == handle);
        let old = b.program().functions[handle].clone();
        b.program_mut().functions[handle].params.clear();
        self.owner = old.name.clone();

        let mut body = Body {
            splitter: self,
            old: &old.body,
            lifetimes: Lifetimes::of(&old.body),
            nodes: Vec::with_capacity(old.body.len()),
        };
        let mut signature = None;
        b.rewrite(handle, |b, id, inst| {
            let signature = signature.get_or_insert_with(|| body.splitter.sign(b, &old, is_entry));
            let node = body.instruction(b, signature, id, inst);
            body.nodes.push(node);
            // The users of any other node look it up, so any id will do.
            if let Node::Plain(new) = node { new } else { id }
        });
        self.signatures.extend(signature.map(|signature| (handle, signature.into())));
    }
}

impl Body<'_> {
    fn instruction(&mut self, b: &mut Builder, signature: &Signature, id: Id, inst: Inst) -> Node {
        let old = self.old;
        let takes_aggregate = old[id].args.iter().any(|&arg| is_aggregate(old[arg].ty));
        if let Op::Param(at) = inst.op {
            return signature.params[at as usize].1;
        }
        if !takes_aggregate && !is_aggregate(inst.ty) {
            return Node::Plain(b.push(inst));
        }
        let args: SmallVec<[Node; 4]> =
            old[id].args.iter().map(|arg| self.nodes[arg.index()]).collect();
        let first_type = old[id].args.first().map_or(Type::Void, |&first| old[first].ty);
        let is_copied = || self.lifetimes.is_only_copied(id);
        let takes_over_result = self.takes_over_result(id);
        let splitter = &mut *self.splitter;
        let ty = inst.ty;
        let node = match inst.op {
            Op::Zero => Node::Zero,
            Op::Literal => {
                splitter.literal(b, ty, inst.known.as_deref().unwrap_or_default(), is_copied())
            }
            Op::Constant(constant) => splitter.constant(b, constant),
            Op::Global(global) if inst.kind == Kind::Mut => splitter.private(b, global),
            Op::Global(_) => Node::Uniform(b.push(inst)),
            Op::Construct if matches!(ty, Type::Array(_)) && !is_copied() => {
                let parts = splitter.list(args);
                splitter.declare(b, "items", ty, Some(parts))
            }
            Op::Construct => splitter.list(args),
            Op::Let(name) => named(splitter, b, &name, args[0], ty),
            Op::Var(_) if takes_over_result => args[0],
            Op::Var(name) => {
                let value = args.first().copied().unwrap_or(Node::Zero);
                splitter.declare(b, &name, ty, Some(value))
            }
            Op::Load if self.lifetimes.is_overwritten(b.program(), id) => {
                splitter.declare(b, name_after(old, id).unwrap_or("old"), ty, Some(args[0]))
            }
            Op::Load => args[0],
            Op::Member(member) => splitter.part(b, args[0], first_type, member),
            Op::Index => match inst.known.filter(|_| !is_aggregate(ty)) {
                Some(words) => Node::Plain(b.literal(ty, words)),
                None => splitter.element(b, args[0], first_type, inst.args[1]),
            },
            Op::Call(callee) => {
                let callee_name = b.program().functions[callee].name.clone();
                let name = name_after(old, id).unwrap_or(&callee_name);
                splitter.call(b, callee, inst, &args, name)
            }
            Op::Store => {
                splitter.assign(b, args[0], args[1], first_type);
                return Node::Zero;
            }
            Op::Return => {
                let mut args_now = Args::new();
                match signature.result_place {
                    Some(place) => splitter.assign(b, place, args[0], first_type),
                    None => splitter.spread(b, args[0], first_type, false, &mut args_now),
                }
                let is_needless = args_now.is_empty() && id.index() + 1 == old.len();
                if !is_needless {
                    b.push(Inst { args: args_now, ..inst });
                }
                return Node::Zero;
            }
            Op::Raw(_) => {
                let types: Vec<Type> = old[id].args.iter().map(|&arg| old[arg].ty).collect();
                let is_place = |at: usize| old[old[id].args[at]].kind != Kind::Value;
                return Node::Plain(raw::rewrite(splitter, b, inst, &args, &types, is_place));
            }
            op => unreachable!("{op:?} has no struct or array in GLSL"),
        };
        match old[id].kind {
            Kind::Value if ty.scalar().is_some() => Node::Plain(node.value(b, ty)),
            _ => node,
        }
    }

    /// Whether a declaration can take over the variables that the call before it has just filled.
    fn takes_over_result(&self, var: Id) -> bool {
        self.old[var].args.first().is_some_and(|&value| {
            matches!(self.old[var].op, Op::Var(_))
                && value.index() + 1 == var.index()
                && matches!(self.old[value].op, Op::Call(_))
                && matches!(self.nodes[value.index()], Node::Stored { .. })
                && self.lifetimes.is_only_copied(value)
        })
    }
}

/// The name that the next instruction gives to a value.
fn name_after(body: &Arena<Inst>, value: Id) -> Option<&str> {
    let next = body.get(Id::new(value.index() + 1)).filter(|next| next.args[..] == [value])?;
    if let Op::Let(name) | Op::Var(name) = &next.op { Some(name) } else { None }
}

/// The same value, with a name for each part that has none.
fn named(splitter: &mut Splitter, b: &mut Builder, name: &str, node: Node, ty: Type) -> Node {
    match (node, ty) {
        (Node::Parts(_), Type::Array(_)) => splitter.declare(b, name, ty, Some(node)),
        (Node::Parts(_), _) => {
            let members = (0..b.program().types.part_count(ty).unwrap_or(0)).map(|at| {
                let member = splitter.part(b, node, ty, at);
                let types = &b.program().types;
                let name = leaves::member_name(types, ty, name, at);
                named(splitter, b, &name, member, types.part(ty, at))
            });
            let members: Vec<Node> = members.collect();
            splitter.list(members)
        }
        (Node::Plain(value), _) => match &b.body()[value] {
            inst if inst.floats() || matches!(inst.op, Op::Let(_)) => node,
            _ => Node::Plain(b.let_(name, value)),
        },
        _ => node,
    }
}
