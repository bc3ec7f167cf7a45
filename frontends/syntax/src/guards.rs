//! Rust tries a guard again for each alternative of `|` that fits, and a shader tries it once.
//! The macros refuse the arms where the text shows a difference, and the lowering refuses the rest.

use crate::{Node, NodeKind};

impl Node {
    /// Whether this is a `|` with two alternatives that one value can fit. `is_struct` tells a
    /// struct's pattern, which an alias may name, from a variant's, which has only one name.
    pub fn has_overlap(self, is_struct: &impl Fn(Self) -> bool) -> bool {
        let cases = self.children();
        let overlaps_later =
            |(next, a)| cases.clone().skip(next).any(|b| may_overlap(a, b, is_struct));
        self.kind == NodeKind::Or && (1..).zip(cases.clone()).any(overlaps_later)
    }

    /// Whether this expression reads a name that the pattern binds.
    pub fn reads_binding_of(self, pattern: Self) -> bool {
        pattern.any(&mut |part| {
            let bound = part.number.filter(|_| part.kind.binds());
            bound.is_some_and(|number| self.any(&mut |node| node.is_local(number)))
        })
    }
}

/// Whether one value can fit both patterns.
fn may_overlap(a: Node, b: Node, is_struct: &impl Fn(Node) -> bool) -> bool {
    let has_rest =
        [a, b].iter().any(|pattern| pattern.children().any(|part| part.kind == NodeKind::Rest));
    match (a.kind, b.kind) {
        (NodeKind::Some, NodeKind::None) | (NodeKind::None, NodeKind::Some) => false,
        (NodeKind::Int, NodeKind::Int) | (NodeKind::Bool, NodeKind::Bool) => a.text == b.text,
        (NodeKind::Variant, NodeKind::Variant) if !is_struct(a) => {
            let [a, b] = [a, b].map(|pattern| pattern.text.split(':').next());
            a == b || [a, b].contains(&Some("Self"))
        }
        (NodeKind::Tuple, NodeKind::Tuple) | (NodeKind::Some, NodeKind::Some) if !has_rest => {
            a.children().zip(b.children()).all(|(a, b)| may_overlap(a, b, is_struct))
        }
        _ => true,
    }
}
