//! What stands for a struct or an array once it is apart, and how to read and write that.

use super::Splitter;
use super::leaves::{self, Leaf, UNROLLED_WORDS, is_aggregate};
use crate::passes::polyfills::built_in;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

/// A value or a place of the program as it was. Its type is kept beside it.
#[derive(Clone, Copy)]
pub(super) enum Node {
    /// A scalar, vector or matrix: a value or a place.
    Plain(Id),
    Zero,
    /// Its parts are in [`Splitter::parts`], from here on. An array of these is only ever copied.
    Parts(usize),
    /// Its leaves are in [`Splitter::homes`], from `first` on. `index` counts the arrays around it as
    /// one. As a value, nothing writes those leaves until its last use.
    Stored {
        first: usize,
        index: Option<Id>,
    },
    /// A place in a uniform block.
    Uniform(Id),
}

/// What holds one leaf.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Local(Id),
    Global(Handle<Global>),
    Constant(Handle<Constant>),
}

impl Home {
    fn id(self, b: &mut Builder) -> Id {
        match self {
            Self::Local(id) => id,
            Self::Global(global) => b.global(global),
            Self::Constant(constant) => b.constant(constant),
        }
    }

    fn ty(self, b: &Builder) -> Type {
        match self {
            Self::Local(id) => b.ty(id),
            Self::Global(global) => b.program().globals[global].ty,
            Self::Constant(constant) => b.program().constants[constant].ty,
        }
    }
}

impl Node {
    /// The value or place of a scalar, vector or matrix.
    pub fn id(self, b: &mut Builder, ty: Type) -> Id {
        match self {
            Self::Plain(id) => id,
            _ => b.zero(ty),
        }
    }

    /// The value of a scalar, vector or matrix.
    pub fn value(self, b: &mut Builder, ty: Type) -> Id {
        let id = self.id(b, ty);
        loaded(b, id)
    }
}

fn loaded(b: &mut Builder, id: Id) -> Id {
    if b.body()[id].kind == Kind::Value { id } else { b.load(id) }
}

impl Splitter {
    /// The node of the homes that `add` appends.
    pub(super) fn store_with(&mut self, add: impl FnOnce(&mut Self)) -> Node {
        let first = self.homes.len();
        add(self);
        Node::Stored { first, index: None }
    }

    pub(super) fn list(&mut self, parts: impl IntoIterator<Item = Node>) -> Node {
        let first = self.parts.len();
        self.parts.extend(parts);
        Node::Parts(first)
    }

    /// A member of a struct, or an element with a fixed number.
    pub(super) fn part(&self, b: &mut Builder, node: Node, of: Type, at: u32) -> Node {
        let ty = b.program().types.part(of, at);
        match (node, of) {
            (Node::Parts(first), _) => self.parts[first + at as usize],
            (Node::Uniform(place), _) => in_uniform(b.part(place, at), ty),
            (Node::Stored { first, index }, Type::Struct(handle)) => {
                self.stored(b, first + self.counts.before(handle, at), index, ty)
            }
            (Node::Stored { .. }, _) => {
                let index = b.number(Type::I32, at);
                self.element(b, node, of, index)
            }
            _ => node,
        }
    }

    /// An element of an array. The index is in range.
    pub(super) fn element(&self, b: &mut Builder, node: Node, of: Type, index: Id) -> Node {
        let types = &b.program().types;
        let ty = types.part(of, 0);
        let length = types.part_count(of).unwrap_or(1);
        match node {
            Node::Uniform(place) => in_uniform(b.index(place, index), ty),
            Node::Stored { first, index: outer } => {
                let index = outer.map_or(index, |outer| flat_index(b, outer, length, index));
                self.stored(b, first, Some(index), ty)
            }
            _ => node,
        }
    }

    fn stored(&self, b: &mut Builder, first: usize, index: Option<Id>, ty: Type) -> Node {
        if is_aggregate(ty) {
            return Node::Stored { first, index };
        }
        let home = self.homes[first].id(b);
        Node::Plain(match index {
            None => home,
            Some(index) if b.program().types.part(b.ty(home), 0) == ty => b.index(home, index),
            Some(index) => from_bits(b, home, index, ty),
        })
    }

    /// The homes of an array, if it is all that they hold, and they hold it as its own type.
    fn whole(&self, b: &Builder, node: Node, ty: Type) -> Option<&[Home]> {
        let Node::Stored { first, index: None } = node else { return None };
        let types = &b.program().types;
        let homes = &self.homes[first..][..self.counts.leaves(types, ty) as usize];
        let is_as_it_is = |(home, leaf): (&Home, Leaf)| types.part(home.ty(b), 0) == leaf.ty;
        homes.iter().zip(leaves::of(types, ty, "")).all(is_as_it_is).then_some(homes)
    }

    /// Copies a value to a place that has no part of it.
    pub(super) fn assign(&self, b: &mut Builder, to: Node, from: Node, ty: Type) {
        let types = &b.program().types;
        let count = types.part_count(ty).unwrap_or(0);
        let is_long = count > 1 && types.facts(ty).words > UNROLLED_WORDS;
        if !is_aggregate(ty) {
            let place = to.id(b, ty);
            let value = from.value(b, ty);
            return b.store(place, value);
        }
        if let Type::Array(_) = ty {
            if let Some(sources) = self.whole(b, from, ty)
                && let Some(targets) = self.whole(b, to, ty)
            {
                for (target, source) in targets.iter().zip(sources) {
                    let [place, source] = [target, source].map(|home| home.id(b));
                    let value = loaded(b, source);
                    b.store(place, value);
                }
                return;
            }
            if is_long && !matches!(from, Node::Parts(_)) {
                let [start, end] = [0, count].map(|bound| b.number(Type::I32, bound));
                return b.count("i", start, end, |b, index| {
                    let [to, from] = [to, from].map(|node| self.element(b, node, ty, index));
                    self.assign(b, to, from, b.program().types.part(ty, 0));
                });
            }
        }
        for at in 0..count {
            let [to, from] = [to, from].map(|node| self.part(b, node, ty, at));
            self.assign(b, to, from, b.program().types.part(ty, at));
        }
    }

    /// A new variable. With no first value, its arrays hold anything.
    pub(super) fn declare(
        &mut self,
        b: &mut Builder,
        name: &str,
        ty: Type,
        value: Option<Node>,
    ) -> Node {
        self.store_with(|this| this.declare_leaves(b, name, ty, value))
    }

    fn declare_leaves(&mut self, b: &mut Builder, name: &str, ty: Type, value: Option<Node>) {
        match (ty, value) {
            (Type::Struct(_), _) => {
                for at in 0..b.program().types.part_count(ty).unwrap_or(0) {
                    let value = value.map(|value| self.part(b, value, ty, at));
                    let types = &b.program().types;
                    let name = leaves::member_name(types, ty, name, at);
                    self.declare_leaves(b, &name, types.part(ty, at), value);
                }
            }
            (Type::Array(_), _) => {
                let array = self.declare_outside(b, name, ty);
                value.into_iter().for_each(|value| self.assign(b, array, value, ty));
            }
            (_, None | Some(Node::Zero)) => self.homes.push(Home::Local(b.var_zeroed(name, ty))),
            (_, Some(value)) => {
                let value = value.value(b, ty);
                self.homes.push(Home::Local(b.var(name, value)));
            }
        }
    }

    /// A new variable of the current function, with every leaf at module scope.
    pub(super) fn declare_outside(&mut self, b: &mut Builder, name: &str, ty: Type) -> Node {
        let leaves = leaves::of(&b.program().types, ty, &leaves::joined(&self.owner, name));
        let homes = leaves.iter().map(|leaf| Home::Global(private(b, leaf, None)));
        self.store_with(|this| this.homes.extend(homes))
    }

    /// Appends each leaf as one operand: a place if `is_place` or if it is an array, or else a value.
    pub(super) fn spread(
        &mut self,
        b: &mut Builder,
        node: Node,
        ty: Type,
        is_place: bool,
        operands: &mut Args,
    ) {
        match ty {
            Type::Struct(_) => {
                for at in 0..b.program().types.part_count(ty).unwrap_or(0) {
                    let member = self.part(b, node, ty, at);
                    self.spread(b, member, b.program().types.part(ty, at), is_place, operands);
                }
            }
            Type::Array(_) => match self.whole(b, node, ty) {
                Some(homes) => operands.extend(homes.iter().map(|home| home.id(b))),
                None => {
                    let copy = self.declare(b, "items", ty, Some(node));
                    self.spread(b, copy, ty, is_place, operands);
                }
            },
            _ if is_place => operands.push(node.id(b, ty)),
            _ => operands.push(node.value(b, ty)),
        }
    }
}

/// Adds the module-scope variable of a leaf.
pub(super) fn private(b: &mut Builder, leaf: &Leaf, init: Option<Words>) -> Handle<Global> {
    let span = b.span();
    let program = b.program_mut();
    let name = Name::from(&*leaf.name);
    program.globals.add(Global {
        identifier: name.clone(),
        name,
        ty: leaf.held(&mut program.types),
        space: Space::Private,
        slot: None,
        init,
        span,
    })
}

fn in_uniform(place: Id, ty: Type) -> Node {
    if is_aggregate(ty) { Node::Uniform(place) } else { Node::Plain(place) }
}

/// `outer * length + inner`, with no step that does nothing.
fn flat_index(b: &mut Builder, outer: Id, length: u32, inner: Id) -> Id {
    let is_zero = |b: &Builder, id: Id| b.body()[id].known.as_deref() == Some(&[0]);
    if is_zero(b, outer) {
        return inner;
    }
    if length == 1 {
        return outer;
    }
    let varying = if b.body()[outer].known.is_some() { inner } else { outer };
    let scalar = b.ty(varying).scalar().unwrap_or(Scalar::U32);
    let [outer, inner] = [outer, inner].map(|index| b.convert(index, scalar));
    let start = b.binary_with(BinaryOp::Multiply, outer, length);
    if is_zero(b, inner) { start } else { b.binary(BinaryOp::Add, start, inner) }
}

/// An element of a table that holds floats as their bits, and a matrix as its columns.
fn from_bits(b: &mut Builder, table: Id, index: Id, ty: Type) -> Id {
    let Type::Matrix { scalar, columns, rows } = ty else {
        let bits = b.index(table, index);
        return b.native(built_in!("uintBitsToFloat"), &[bits], ty);
    };
    let column = |at| {
        let at = b.number(Type::I32, at);
        let index = flat_index(b, index, columns.into(), at);
        from_bits(b, table, index, Type::Vector(scalar, rows))
    };
    let columns: Args = (0..columns).map(column).collect();
    b.construct(ty, &columns)
}
