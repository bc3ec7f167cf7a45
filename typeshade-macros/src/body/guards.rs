//! Guards that Rust tries more than once, as far as their text shows it.

use super::Out;
use typeshade_syntax::Node;

/// Whether the guard reads a name that two alternatives of the pattern can both bind.
pub fn is_tried_twice(pattern: &Out, guard: &Out) -> bool {
    if !pattern.twin.to_string().contains('|') {
        return false;
    }
    let guard = read_back(guard);
    // Only the lowering can tell a struct from a variant.
    let is_struct = |_| false;
    read_back(pattern).any(&mut |part| part.has_overlap(&is_struct) && guard.reads_binding_of(part))
}

/// Nodes are read from static text. Few arms have both a guard and a `|`, so little is leaked.
fn read_back(out: &Out) -> Node {
    let (node, _) = Node::first(out.node.write().leak()).expect("it was just written");
    node
}
