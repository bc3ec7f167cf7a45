//! What GLSL ES 3.00 lacks, supplied in the IR.

mod demote;
mod exact_floats;
mod helpers;
mod indices;
mod loop_tests;
mod matrix_cells;
mod nested_arrays;
mod nested_continue;
mod polyfills;
mod textures;
pub(crate) mod zeroes;

pub(crate) use textures::Unit;

use crate::GlslEs300;
use typeshade_core::Error;
use typeshade_core::build::Builder;
use typeshade_core::ir::{Global, Handle, Program, Stage};
use typeshade_core::passes::{self, Lowered, bools, uniform_layout, unname, zero_lanes};

/// WebGL2 lets structs nest four deep, and counts the block as one.
const STD140: uniform_layout::Rules =
    uniform_layout::Rules { wide_columns: true, member_attributes: false, struct_depth: 3 };

/// A program that is ready to print, and what the passes left for the writer and the host.
pub(crate) struct Raised {
    pub program: Program,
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
    // First, while an index into a buffer is still an index.
    indices::run(b, options.native);
    let lowered = passes::lower(b);
    // After the lowering, which reads a storage buffer's `bool`s without changing their structs.
    bools::run(b);
    // After `bools`, as it takes a `bool` for the `u32` that it has become.
    uniform_layout::run(b, STD140);
    let discarded = demote::run(b);
    // Before `polyfills`, which hides vector operations in GLSL functions.
    zero_lanes::run(b);
    matrix_cells::run(b);
    nested_continue::run(b);
    loop_tests::run(b);
    // After the passes that add variables.
    zeroes::run(b);
    // After every pass that indexes an array.
    nested_arrays::run(b);
    // After every pass that divides, and before `textures` hides that a size is never zero.
    polyfills::run(b);
    if options.minify {
        unname::run(b);
    }
    let units = textures::run(b);
    if !options.native {
        // After every pass that adds a float constant, or takes one out of an array.
        exact_floats::run(b);
    }
    if is_lone_vertex(program) {
        // Linking makes one uniform of two with a name, and the fragment stage has its own of these.
        let sizes = lowered.sizes.iter().map(|sizes| sizes.uniform);
        for global in units.iter().map(|unit| unit.global).chain(sizes) {
            let identifier = &mut b.program_mut().globals[global].identifier;
            *identifier = format!("{identifier}_vertex").into();
        }
    }
    Ok(Raised { program: Program::try_from(std::mem::take(b))?, lowered, units, discarded })
}
