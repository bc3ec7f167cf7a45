//! What GLSL ES 3.00 lacks, supplied in the IR.

pub(crate) mod aggregates;
mod demote;
mod exact_floats;
mod helpers;
mod indices;
mod loop_counts;
mod loop_exits;
mod loop_tests;
mod matrix_cells;
mod polyfills;
mod switches;
mod texels;
mod textures;

pub(crate) use exact_floats::TINY;
pub(crate) use textures::Unit;

use crate::GlslEs300;
use typeshade_core::Error;
use typeshade_core::build::Builder;
use typeshade_core::ir::{Entry, Function, Global, Handle, Op, Program, Space, Stage};
use typeshade_core::passes::{
    self, Lowered, bools, jumps, level_sizes, uniform_layout, unname, zero_lanes,
};

/// WebGL2 lets structs nest four deep, and counts the block as one.
const STD140: uniform_layout::Rules = uniform_layout::Rules {
    wide_columns: true,
    member_attributes: false,
    nested_arrays: false,
    struct_depth: 3,
};

/// A program that is ready to print, and what the passes left for the writer and the host.
pub(crate) struct Raised {
    pub program: Program,
    /// Each entry with the parameters and the result that it declared, and with no code.
    pub interfaces: Vec<Entry>,
    pub first_results: aggregates::FirstResults,
    pub lowered: Lowered,
    pub units: Vec<Unit>,
    /// The flag that says to discard once the entry has returned.
    pub discarded: Option<Handle<Global>>,
}

pub(crate) fn is_lone_vertex(program: &Program) -> bool {
    program.entries.iter().all(|entry| entry.stage == Stage::Vertex)
}

pub(crate) fn run(program: &Program, options: &GlslEs300) -> Result<Raised, Error> {
    let b = &mut Builder::from(program.clone());
    // The writer has the value of each override, so what a default reaches is not needed.
    let overrides = &mut b.program_mut().overrides;
    overrides.handles().for_each(|handle| overrides[handle].default = None);
    // First, while an index into a buffer is still an index.
    indices::run(b, options.native);
    level_sizes::run(b);
    if options.native {
        // Before the lowering, which supplies the number of levels.
        texels::clamp_levels(b);
    }
    let lowered = passes::lower(b);
    // After the lowering, which reads a storage buffer's `bool`s without changing their structs.
    bools::run(b);
    // After `bools`, as it takes a `bool` for the `u32` that it has become.
    uniform_layout::run(b, STD140);
    let discarded = demote::run(b);
    // Before `polyfills`, which hides vector operations in GLSL functions.
    zero_lanes::run(b);
    matrix_cells::run(b);
    // After every pass that divides, and before `textures` hides that a size is never zero.
    polyfills::run(b);
    if options.minify {
        unname::run(b);
    }
    if options.native {
        // After the lowering, which turns a load from a buffer into one from a texture.
        texels::clamp_addresses(b);
    }
    let units = textures::run(b);
    let interfaces = keep_interfaces(b.program_mut());
    // After every pass that adds a struct or an array, and after `indices`, which needs their lengths.
    let first_results = aggregates::run(b);
    if !options.native {
        // After every pass that adds a float constant, or takes one out of an array.
        exact_floats::run(b);
    }
    if jumps::nests_deeply(b.program()) {
        jumps::unnest_branches(b);
        // Before `switches`, as it can leave a `switch` with one arm.
        jumps::split_switches(b);
        jumps::flag_long_runs(b);
    }
    switches::run(b);
    loop_counts::run(b);
    // After every pass that adds a jump, or a statement ahead of a loop's test.
    loop_exits::run(b);
    // After `loop_exits`, whose loops start with a test and must get no other.
    loop_tests::run(b);
    if is_lone_vertex(program) {
        // Linking makes one uniform of two with a name, and the fragment stage has its own of these.
        let sizes = lowered.sizes.iter().map(|sizes| sizes.uniform);
        for global in units.iter().map(|unit| unit.global).chain(sizes) {
            let identifier = &mut b.program_mut().globals[global].identifier;
            *identifier = format!("{identifier}_vertex").into();
        }
    }
    let program = Program::try_from(std::mem::take(b))?;
    Ok(Raised { program, interfaces, first_results, lowered, units, discarded })
}

/// Renames the uniform buffers of a lone vertex stage, so that a fragment stage from any module can
/// have its own by those names. A raw statement may spell a name out, so with one they stay.
pub(crate) fn set_uniforms_apart(program: &mut Program) {
    let has_raw = !program.functions_where(|_, inst| matches!(inst.op, Op::Raw(_))).is_empty();
    if has_raw || !is_lone_vertex(program) {
        return;
    }
    for handle in program.globals.handles() {
        let global = &mut program.globals[handle];
        if global.space == Space::Uniform {
            global.identifier = format!("{}_vs", global.identifier).into();
        }
    }
}

fn keep_interfaces(program: &mut Program) -> Vec<Entry> {
    let Program { entries, functions, .. } = program;
    let keep = |entry: &Entry| {
        let signature = Function { body: Default::default(), ..functions[entry.function].clone() };
        Entry { function: functions.add(signature), ..entry.clone() }
    };
    entries.iter().map(keep).collect()
}
