//! Takes structs and arrays apart, so that no struct is a value and no array is local.
//!
//! - Adreno up to the 600 series gives a struct's members 16 bits in a fragment shader. So a struct
//!   becomes one variable or parameter for each of its [`leaves`]: `hit.normal` is `hit_normal`.
//!   Only a uniform block keeps its structs, and it is read one member at a time.
//! - GLSL ES 3.00 has no arrays of arrays. Each leaf under any arrays is one flat array.
//! - Some Mali drivers find no precision for a constructor of a float array, and ANGLE gives every
//!   local array one to zero it. So arrays live at module scope, and are filled element by element.
//!   Nothing recurses, so one copy of each is enough.

mod body;
mod calls;
mod constants;
mod leaves;
mod lifetimes;
mod nodes;
mod raw;

use calls::Signature;
use leaves::{Counts, is_aggregate};
use nodes::{Home, Node};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::{Diagnostic, limits};

/// What the pass knows of the whole program.
#[derive(Default)]
struct Splitter {
    counts: Counts,
    /// What each [`Node::Stored`] points into.
    homes: Vec<Home>,
    /// What each [`Node::Parts`] points into.
    parts: Vec<Node>,
    privates: FxHashMap<Handle<Global>, Node>,
    constants: FxHashMap<Handle<Constant>, Node>,
    tables: FxHashMap<(Type, Words), Node>,
    /// The arrays that an entry fills before all else, with these words or with zeros.
    first_values: FxHashMap<Handle<Global>, Option<Words>>,
    signatures: FxHashMap<Handle<Function>, Rc<Signature>>,
    /// The name of the function being split, which starts the names of its arrays.
    owner: Name,
}

/// For each function that gives its result through `out` parameters, the first of those.
pub(crate) type FirstResults = FxHashMap<Handle<Function>, usize>;

pub(super) fn run(b: &mut Builder) -> FirstResults {
    let program = b.program();
    if !has_aggregates(program) {
        return FirstResults::default();
    }
    let mut splitter = Splitter { counts: Counts::of(&program.types), ..Splitter::default() };
    // A call needs the new signature and effects of its callee, which comes first here.
    for handle in Reach::of(program, &program.entries).functions {
        let program = b.program();
        let function = &program.functions[handle];
        let mut effects = function.effects;
        let mut splits = false;
        for inst in function.body.items() {
            let is_in_uniform = inst.kind == Kind::Ref && !matches!(inst.op, Op::Param(_));
            splits |= is_aggregate(inst.ty) && !is_in_uniform;
            if let Op::Call(callee) = inst.op {
                effects = effects | program.functions[callee].effects;
            }
        }
        if splits {
            splitter.split(b, handle);
        } else {
            b.program_mut().functions[handle].effects = effects;
        }
    }
    splitter.fill_first_values(b);
    let signatures = splitter.signatures.iter();
    signatures.filter_map(|(&handle, signature)| Some((handle, signature.first_result?))).collect()
}

fn has_aggregates(program: &Program) -> bool {
    !(program.types.arrays.is_empty() && program.types.structs.is_empty())
}

/// Every reason why the pass cannot take a program.
pub(crate) fn check(program: &Program) -> Vec<Diagnostic> {
    if !has_aggregates(program) {
        return Vec::new();
    }
    let types = &program.types;
    let counts = Counts::of(types);
    let mut problems = Vec::new();
    let mut statements = 0_u64;
    for function in program.functions.items() {
        let body = &*function.body;
        for inst in body.items() {
            match &inst.op {
                Op::Raw(text) => {
                    let fault = raw::resolve(types, text, |at| body[inst.args[at]].ty).err();
                    problems.extend(fault.map(|fault| fault.at(program.locate(inst.span))));
                }
                Op::Var(_)
                | Op::Let(_)
                | Op::Param(_)
                | Op::Call(_)
                | Op::Load
                | Op::Store
                | Op::Return => {
                    let handled = inst.args.iter().map(|&arg| body[arg].ty).chain([inst.ty]);
                    let copies = handled.filter(|&ty| is_aggregate(ty));
                    statements += copies.map(|ty| counts.statements(types, ty)).sum::<u64>();
                }
                _ => {}
            }
        }
    }
    let what = "members of structs to copy one by one";
    let fault = limits::check(what, statements, limits::COPIED_MEMBERS).err();
    problems.extend(fault.map(|fault| fault.help("copy large structs less often, or use arrays")));
    problems
}
