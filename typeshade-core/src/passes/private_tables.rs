//! Looks up constant arrays in a private variable.
//!
//! naga copies a constant array for each expression that indexes it at run time, and Mesa takes time
//! that grows with the square of all those copies to compile them. A variable is filled once.

use crate::build::Builder;
use crate::ir::*;
use rustc_hash::FxHashMap;

/// The most scalars that are cheap to copy.
const COPIED_WORDS: u32 = 4;

/// Runs the pass.
pub fn run(b: &mut Builder) {
    let mut variables = FxHashMap::default();
    for function in b.program().functions.handles() {
        let old = b.program().functions[function].body.clone();
        if !old.items().iter().any(|inst| table(b.program(), &old, inst).is_some()) {
            continue;
        }
        let mut new_ids = Vec::new();
        b.rewrite(function, |b, id, inst| {
            let new = match table(b.program(), &old, &old[id]) {
                None => b.push(inst),
                Some(handle) => {
                    let variable = *variables.entry(handle).or_insert_with(|| declare(b, handle));
                    let steps = old.path(id).into_iter().map(|step| &old[step]);
                    let place = steps.fold(b.global(variable), |base, step| match step.op {
                        Op::Member(member) => b.part(base, member),
                        _ => b.index(base, new_ids[step.args[1].index()]),
                    });
                    b.load(place)
                }
            };
            new_ids.push(new);
            new
        });
    }
}

fn declare(b: &mut Builder, constant: Handle<Constant>) -> Handle<Global> {
    let Constant { name, ty, words } = b.program().constants[constant].clone();
    b.add_private(&format!("{name}_table"), ty, Some(words))
}

/// The constant in which an instruction indexes an array at run time, if it does.
fn table(program: &Program, body: &Arena<Inst>, inst: &Inst) -> Option<Handle<Constant>> {
    let (Op::Index, &[base, index]) = (&inst.op, &inst.args[..]) else { return None };
    let Op::Constant(handle) = body[body.unnamed(body.root(base))].op else { return None };
    let ty = body[base].ty;
    let is_costly = matches!(ty, Type::Array(_)) && program.types.facts(ty).words > COPIED_WORDS;
    (is_costly && body[index].known.is_none()).then_some(handle)
}
