//! How deep a driver that has no jumps may nest the blocks of a module.

use crate::ir::*;

/// A bound for the deepest entry, where each block, each earlier arm and each earlier jump is a level.
pub(super) fn in_a_driver(program: &Program) -> u32 {
    let mut known = vec![None; program.functions.len()];
    let depths = program.entries.iter().map(|entry| of(program, entry.function, &mut known));
    depths.max().unwrap_or(0)
}

/// This recurses on calls, whose depth is limited.
fn of(program: &Program, function: Handle<Function>, known: &mut [Option<u32>]) -> u32 {
    if let Some(depth) = known[function.index()] {
        return depth;
    }
    // For each open construct, the depth after its end. An `if` has none, as its jumps still count.
    let mut open = Vec::new();
    let mut depth = 0;
    // Each counts to the end of the function. So does a `continue`, which may leave a `switch`.
    let mut far_jumps = 0;
    let mut deepest = 0;
    for inst in program.functions[function].body.items() {
        let mut inlined = 0;
        match inst.op {
            Op::If | Op::Loop | Op::Switch => {
                open.push((inst.op != Op::If).then_some(depth));
                depth += 1;
            }
            Op::Case(_) | Op::Break | Op::While => depth += 1,
            Op::Return | Op::Continue => far_jumps += 1,
            Op::End => depth = open.pop().flatten().unwrap_or(depth - 1),
            Op::Call(callee) => inlined = of(program, callee, known),
            _ => continue,
        }
        deepest = deepest.max(depth + far_jumps + inlined);
    }
    known[function.index()] = Some(deepest);
    deepest
}
