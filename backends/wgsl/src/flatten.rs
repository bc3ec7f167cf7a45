//! Keeps flat code from nesting deeper in lavapipe than it can run.

use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::passes::jumps;

pub(crate) fn run(b: &mut Builder) {
    let program = b.program();
    if !jumps::nests_deeply(program) {
        return;
    }
    let reach = Reach::of(program, &program.entries);
    if reach.insts(program).any(|(_, _, inst)| rules_out_flags(inst)) {
        return jumps::split_switches(b);
    }
    jumps::unnest_branches(b);
    jumps::split_switches(b);
    jumps::flag_long_runs(b);
    // The derivatives were proved uniform before flags hid that.
    let functions = &mut b.program_mut().functions;
    for handle in functions.handles() {
        let Function { effects, waived, .. } = &mut functions[handle];
        if effects.collective && !waived.contains(&Uniformity::Derivative) {
            waived.push(Uniformity::Derivative);
        }
    }
}

fn rules_out_flags(inst: &Inst) -> bool {
    match inst.op {
        // WGSL cannot declare the variable that would carry its result past a jump.
        _ if matches!(inst.ty, Type::Exchange(_)) => true,
        // A browser must still see that a barrier or a subgroup call is uniform.
        Op::Intrinsic(call) => {
            call.row().effects.collective && call.row().stages != [Stage::Fragment]
        }
        Op::Raw(_) => true,
        _ => false,
    }
}
