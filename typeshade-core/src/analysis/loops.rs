//! A bound on how often an invocation's loops repeat, for drivers that ration that.

use super::{Ranges, Reach};
use crate::ir::*;
use rustc_hash::FxHashMap;

/// The most passes that all the loops of one invocation of an entry can make together, where each
/// loop also counts the pass that leaves it. `u64::MAX` if there is no telling.
///
/// Both ways of every branch count, since invocations that run side by side take both. So does each
/// scalar of an array that starts as zero, which a compiler may clear in a loop.
pub fn most_loop_passes(program: &Program, entry: &Entry) -> u64 {
    let reach = Reach::of(program, [entry]);
    let mut passes = FxHashMap::default();
    for &function in &reach.functions {
        passes.insert(function, of_body(program, &program.functions[function].body, &passes));
    }
    let globals = reach.globals.iter().map(|&global| &program.globals[global]);
    let privates = globals.filter(|global| global.space == Space::Private);
    privates
        .map(|global| to_clear(program, global.ty))
        .fold(passes[&entry.function], u64::saturating_add)
}

fn to_clear(program: &Program, ty: Type) -> u64 {
    // A nested array has a loop for each level.
    let facts = program.types.facts(ty);
    if ty.scalar().is_some() { 0 } else { 2 * u64::from(facts.words) * u64::from(facts.depth) }
}

/// A construct that is being walked, or the function.
struct Open {
    /// The passes of the loops in it, for one run of its body.
    inner: u64,
    /// How often its body runs, if it is a loop.
    runs: Option<u64>,
    is_continuing: bool,
}

fn of_body(
    program: &Program,
    body: &Arena<Inst>,
    callees: &FxHashMap<Handle<Function>, u64>,
) -> u64 {
    let ranges = std::cell::LazyCell::new(|| Ranges::of(body));
    let mut outer = Vec::new();
    let mut here = Open { inner: 0, runs: None, is_continuing: false };
    for inst in body.items() {
        let passes = match inst.op {
            _ if inst.op.opens() => {
                let runs = (inst.op == Op::Loop).then_some(u64::MAX);
                outer.push(std::mem::replace(
                    &mut here,
                    Open { inner: 0, runs, is_continuing: false },
                ));
                0
            }
            Op::Continuing => {
                here.is_continuing = true;
                0
            }
            Op::Store if here.is_continuing => {
                // A variable has a narrow range only as the counter of this loop.
                if let Some(range) = stepped(body, inst).map(|counter| ranges[counter]) {
                    let values = (range.high - range.low) as u64 + 1;
                    here.runs = here.runs.min(Some(values + 1));
                }
                0
            }
            Op::End => {
                let Some(around) = outer.pop() else { continue };
                let Open { inner, runs, .. } = std::mem::replace(&mut here, around);
                runs.map_or(inner, |runs| runs.saturating_mul(inner.saturating_add(1)))
            }
            Op::Call(callee) => callees[&callee],
            Op::Raw(_) => u64::MAX,
            Op::Zero | Op::Var(_) => to_clear(program, inst.ty),
            _ => 0,
        };
        here.inner = here.inner.saturating_add(passes);
    }
    here.inner
}

/// If a store adds to an integer variable, the old value of that.
fn stepped(body: &Arena<Inst>, store: &Inst) -> Option<Id> {
    let sum = &body[store.args[1]];
    let old = *sum.args.first().filter(|_| sum.op == Op::Binary(BinaryOp::Add))?;
    let is_step = body[old].op == Op::Load && body[old].args[0] == store.args[0];
    (is_step && matches!(sum.ty, Type::U32 | Type::I32)).then_some(old)
}
