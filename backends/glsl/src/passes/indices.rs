//! Clamps each index that could be past the end.
//!
//! OpenGL ES leaves that undefined, up to a crash. WebGL2 clamps a negative index to the first
//! element, where WebGPU's compilers take the last.
//!
//! For a native driver, so is each index into a variable that is not a constant. Mesa 22 stores to
//! the wrong element if the index is also the first value of a loop's variable.

use typeshade_core::analysis::Range;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

pub(super) fn run(b: &mut Builder, is_native: bool) {
    b.rewrite_with_ranges(
        |program, body, inst, range| {
            last_if_unsafe(program, body, inst, range, is_native).is_some()
        },
        |b, mut inst, range| {
            if let Some(last) = last_if_unsafe(b.program(), b.body(), &inst, range, is_native) {
                let (index, last) =
                    (b.convert(inst.args[1], Scalar::U32), b.number(Type::U32, last));
                inst.args[1] = b.intrinsic(Intrinsic::Min, &[index, last]);
            }
            b.push(inst)
        },
    );
}

/// The last index, if an instruction indexes and may go past that.
fn last_if_unsafe(
    program: &Program,
    body: &Arena<Inst>,
    inst: &Inst,
    range: &dyn Fn(usize) -> Range,
    is_native: bool,
) -> Option<u32> {
    let [base, index]: [Id; 2] =
        inst.args[..].try_into().ok().filter(|_| matches!(inst.op, Op::Index))?;
    let last = program.types.part_count(body[base].ty)? - 1;
    let is_safe = body[index].known.as_ref().map_or_else(
        || !(is_native && inst.kind == Kind::Mut) && range(1).within(0, last.into()),
        |known| known[0] <= last,
    );
    (!is_safe).then_some(last)
}
