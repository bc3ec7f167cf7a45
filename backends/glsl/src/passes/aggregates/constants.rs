//! Constants, and the first values of private variables.
//!
//! A short array is a variable that the entry fills first. That would cost too much for a long one,
//! so it stays a constant, with any floats as their bits. Integers always have a default precision.

use super::Splitter;
use super::leaves::{self, Leaf, is_aggregate};
use super::nodes::{Home, Node, private};
use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

/// The most scalars of a short array.
const SHORT: usize = 32;

impl Splitter {
    /// A value that has no name. `is_copied` says that nothing but one copy reads it.
    pub(super) fn literal(
        &mut self,
        b: &mut Builder,
        ty: Type,
        words: &[u32],
        is_copied: bool,
    ) -> Node {
        if !is_aggregate(ty) {
            return Node::Plain(b.literal(ty, words.into()));
        }
        if words.iter().all(|&word| word == 0) {
            return Node::Zero;
        }
        if matches!(ty, Type::Struct(_)) || (is_copied && words.len() <= SHORT) {
            let parts = b.program().types.split(ty, words);
            let parts: Vec<_> = parts.map(|(ty, words)| (ty, Words::from(words))).collect();
            let parts = parts.iter().map(|(ty, words)| self.literal(b, *ty, words, is_copied));
            let parts: Vec<Node> = parts.collect();
            return self.list(parts);
        }
        let key = (ty, words.into());
        self.tables.get(&key).copied().unwrap_or_else(|| {
            let table = self.add_constant(b, "table", ty, words);
            *self.tables.entry(key).or_insert(table)
        })
    }

    pub(super) fn constant(&mut self, b: &mut Builder, handle: Handle<Constant>) -> Node {
        self.constants.get(&handle).copied().unwrap_or_else(|| {
            let Constant { name, ty, words } = b.program().constants[handle].clone();
            let node = self.add_constant(b, &name, ty, &words);
            *self.constants.entry(handle).or_insert(node)
        })
    }

    fn add_constant(&mut self, b: &mut Builder, name: &str, ty: Type, words: &[u32]) -> Node {
        let leaves = leaves::of(&b.program().types, ty, name);
        let words = self.words_by_leaf(&b.program().types, ty, words);
        self.store_with(|this| {
            for (leaf, words) in leaves.into_iter().zip(words) {
                let home = match leaf.length {
                    None => constant(b, leaf, words),
                    Some(_) if words.len() <= SHORT => this.add_private(b, &leaf, Some(words)),
                    Some(length) => constant(b, as_bits(leaf, length), words),
                };
                this.homes.push(home);
            }
        })
    }

    pub(super) fn private(&mut self, b: &mut Builder, handle: Handle<Global>) -> Node {
        if let Some(&node) = self.privates.get(&handle) {
            return node;
        }
        let Program { globals, types, .. } = b.program();
        let Global { identifier, ty, init, .. } = &globals[handle];
        let leaves = leaves::of(types, *ty, identifier);
        let mut words = init.as_ref().map(|init| self.words_by_leaf(types, *ty, init).into_iter());
        let node = self.store_with(|this| {
            for leaf in &leaves {
                let home = this.add_private(b, leaf, words.as_mut().and_then(Iterator::next));
                this.homes.push(home);
            }
        });
        *self.privates.entry(handle).or_insert(node)
    }

    fn add_private(&mut self, b: &mut Builder, leaf: &Leaf, init: Option<Words>) -> Home {
        if leaf.length.is_none() {
            return Home::Global(private(b, leaf, init));
        }
        let array = private(b, leaf, None);
        self.first_values.insert(array, init);
        Home::Global(array)
    }

    /// Starts each entry with the stores that fill the arrays which it reaches.
    pub(super) fn fill_first_values(&mut self, b: &mut Builder) {
        let first_values = std::mem::take(&mut self.first_values);
        if first_values.is_empty() {
            return;
        }
        for entry in b.program().entries.clone() {
            let mut arrays = Reach::of(b.program(), [&entry]).globals;
            arrays.retain(|array| first_values.contains_key(array));
            b.rewrite(entry.function, |b, _, inst| {
                for array in std::mem::take(&mut arrays) {
                    let ty = b.program().globals[array].ty;
                    let words = first_values[&array].as_ref();
                    let value = words.map_or(Node::Zero, |words| self.literal(b, ty, words, true));
                    let place = self.store_with(|this| this.homes.push(Home::Global(array)));
                    self.assign(b, place, value, ty);
                }
                b.push(inst)
            });
        }
    }

    fn words_by_leaf(&self, types: &Types, ty: Type, words: &[u32]) -> Vec<Words> {
        let mut by_leaf = vec![Words::new(); self.counts.leaves(types, ty) as usize];
        self.deal(types, ty, words, &mut by_leaf);
        by_leaf
    }

    fn deal(&self, types: &Types, ty: Type, words: &[u32], by_leaf: &mut [Words]) {
        if !is_aggregate(ty) {
            return by_leaf[0].extend_from_slice(words);
        }
        for (at, (part, words)) in (0..).zip(types.split(ty, words)) {
            let first = if let Type::Struct(of) = ty { self.counts.before(of, at) } else { 0 };
            self.deal(types, part, words, &mut by_leaf[first..]);
        }
    }
}

fn constant(b: &mut Builder, leaf: Leaf, words: Words) -> Home {
    let program = b.program_mut();
    let ty = leaf.held(&mut program.types);
    Home::Constant(program.constants.add(Constant { name: leaf.name.into(), ty, words }))
}

/// The leaf with the same words and no floats.
fn as_bits(leaf: Leaf, length: u32) -> Leaf {
    match leaf.ty {
        Type::Matrix { columns, rows, .. } => Leaf {
            ty: Type::Vector(Scalar::U32, rows),
            length: Some(length * u32::from(columns)),
            ..leaf
        },
        ty if ty.is_float() => Leaf { ty: ty.with_scalar(Scalar::U32), ..leaf },
        _ => leaf,
    }
}
