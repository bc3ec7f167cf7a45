//! Rust tries a guard again for each alternative of `|` that fits. A shader tries it once, so an arm
//! where that could show is refused.

use super::Out;
use typeshade_syntax::{Node, NodeKind};

/// Whether the guard reads a name that two alternatives of the pattern can both bind.
pub fn is_tried_twice(pattern: &Out, guard: &Out) -> bool {
    if !pattern.twin.to_string().contains('|') {
        return false;
    }
    let guard = read_back(guard);
    let mut is_read = |part: Node| {
        let bound = part.number.filter(|_| part.kind.binds());
        bound.is_some_and(|number| guard.any(&mut |node| node.is_local(number)))
    };
    read_back(pattern).any(&mut |part| has_overlap(part) && part.any(&mut is_read))
}

/// Nodes are read from static text. Few arms have both a guard and a `|`, so little is leaked.
fn read_back(out: &Out) -> Node {
    let (node, _) = Node::first(out.node.write().leak()).expect("it was just written");
    node
}

fn has_overlap(pattern: Node) -> bool {
    let cases = pattern.children();
    let overlaps_later = |(next, a)| cases.clone().skip(next).any(|b| may_overlap(a, b));
    pattern.kind == NodeKind::Or && (1..).zip(cases.clone()).any(overlaps_later)
}

/// Whether one value can fit both patterns.
fn may_overlap(a: Node, b: Node) -> bool {
    let has_rest =
        [a, b].iter().any(|pattern| pattern.children().any(|part| part.kind == NodeKind::Rest));
    match (a.kind, b.kind) {
        (NodeKind::Some, NodeKind::None) | (NodeKind::None, NodeKind::Some) => false,
        (NodeKind::Int, NodeKind::Int) | (NodeKind::Bool, NodeKind::Bool) => a.text == b.text,
        (NodeKind::Variant, NodeKind::Variant) => {
            let [a, b] = [a, b].map(|pattern| pattern.text.split(':').next());
            a == b || [a, b].contains(&Some("Self"))
        }
        (NodeKind::Tuple, NodeKind::Tuple) | (NodeKind::Some, NodeKind::Some) if !has_rest => {
            a.children().zip(b.children()).all(|(a, b)| may_overlap(a, b))
        }
        _ => true,
    }
}
