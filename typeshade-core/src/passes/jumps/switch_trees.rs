//! Turns a long `switch` into a tree of `if`s, with a short `switch` at each leaf.
//!
//! The arms keep their order, and nothing follows a leaf, so a `break` means what it did.

use crate::build::Builder;
use crate::ir::*;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// The most arms that a leaf has.
const ARMS: usize = 8;

/// A part of a tree, in the order of the text.
enum Step {
    /// Opens the block of the leaves before this one.
    If(u32),
    Else,
    End,
    Leaf,
}

/// A tree that is being built.
struct Tree {
    selector: Id,
    /// The number of the leaf that has the selector's arm.
    leaf: Id,
    steps: VecDeque<Step>,
}

pub(super) fn run(b: &mut Builder, function: Handle<Function>) {
    let body = b.program().functions[function].body.clone();
    if body.items().iter().filter(|inst| matches!(inst.op, Op::Case(_))).count() <= ARMS {
        return;
    }
    let closers = body.closers();
    // For each arm of a long `switch`, whether it starts a leaf after the first, and its new labels.
    let mut changed = BTreeMap::new();
    // Each open tree, with the `End` of its `switch`.
    let mut open = Vec::<(Id, Tree)>::new();
    b.rewrite(function, |b, id, inst| {
        if inst.op == Op::Switch {
            let mut arms = arms(&body, &closers, id);
            if arms.len() <= ARMS {
                return b.push(inst);
            }
            let mut tree = Tree::new(b, inst.args[0], &arms);
            tree.next_leaf(b);
            open.push((body.end(&closers, id), tree));
            arms.chunks_mut(ARMS).for_each(ensure_default);
            for (at, (arm, labels)) in arms.into_iter().enumerate() {
                changed.insert(arm, (at > 0 && at % ARMS == 0, labels));
            }
        } else if let Some((starts_leaf, labels)) = changed.remove(&id) {
            if let Some((_, tree)) = open.last_mut().filter(|_| starts_leaf) {
                b.end();
                tree.next_leaf(b);
            }
            b.begin_case(labels);
        } else if let Some((_, mut tree)) = open.pop_if(|(end, _)| *end == id) {
            b.end();
            tree.next_leaf(b);
        } else {
            return b.push(inst);
        }
        // Nothing uses a statement.
        id
    });
}

fn arms(body: &Arena<Inst>, closers: &[Id], switch: Id) -> Vec<(Id, Labels)> {
    let mut arms = Vec::new();
    let mut marker = closers[switch.index()];
    while let Op::Case(labels) = &body[marker].op {
        arms.push((marker, Labels::clone(labels)));
        marker = closers[marker.index()];
    }
    arms
}

/// A leaf with no default gets only its own labels, so its last arm can take what is left.
fn ensure_default(leaf: &mut [(Id, Labels)]) {
    if leaf.iter().all(|(_, labels)| !labels.default)
        && let Some((_, last)) = leaf.last_mut()
    {
        *last = Labels { values: Vec::new(), default: true };
    }
}

impl Tree {
    fn new(b: &mut Builder, selector: Id, arms: &[(Id, Labels)]) -> Self {
        let mut steps = VecDeque::new();
        add_steps(&mut steps, 0..arms.len().div_ceil(ARMS) as u32);
        Self { selector, leaf: leaf_of(b, selector, arms), steps }
    }

    /// Opens the `switch` of the next leaf. After the last one, ends the tree.
    fn next_leaf(&mut self, b: &mut Builder) {
        while let Some(step) = self.steps.pop_front() {
            match step {
                Step::If(middle) => {
                    let is_before = b.binary_with(BinaryOp::Less, self.leaf, middle);
                    b.begin_if(is_before);
                }
                Step::Else => b.begin_else(),
                Step::End => b.end(),
                Step::Leaf => return b.begin_switch(self.selector),
            }
        }
    }
}

fn add_steps(steps: &mut VecDeque<Step>, leaves: Range<u32>) {
    if leaves.len() == 1 {
        return steps.push_back(Step::Leaf);
    }
    let middle = leaves.start.midpoint(leaves.end);
    steps.push_back(Step::If(middle));
    add_steps(steps, leaves.start..middle);
    steps.push_back(Step::Else);
    add_steps(steps, middle..leaves.end);
    steps.push_back(Step::End);
}

/// Finds the leaf with no branch, by one test for each run of labels that share one.
fn leaf_of(b: &mut Builder, selector: Id, arms: &[(Id, Labels)]) -> Id {
    let default = arms.iter().position(|(_, labels)| labels.default).unwrap_or(0) / ARMS;
    let mut labels = Vec::new();
    for (at, (_, arm)) in arms.iter().enumerate().filter(|(at, _)| at / ARMS != default) {
        labels.extend(arm.values.iter().map(|&value| (value, (at / ARMS) as u32)));
    }
    labels.sort_unstable();

    let word = b.convert(selector, Scalar::U32);
    let mut found = b.number(Type::U32, default as u32);
    for run in labels.chunk_by(|low, high| (low.0 + 1, low.1) == *high) {
        let (first, leaf) = run[0];
        let offset = b.binary_with(BinaryOp::Subtract, word, first);
        let is_in_run = b.binary_with(BinaryOp::Less, offset, run.len() as u32);
        let leaf = b.number(Type::U32, leaf);
        found = b.intrinsic(Intrinsic::Select, &[found, leaf, is_in_run]);
    }
    found
}
