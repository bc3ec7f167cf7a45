//! Keeps a compiler from evaluating early what it would then refuse.
//!
//! WGSL makes an error of `sqrt(-1.0)` or a bit field past bit 32 when the operands are constants or
//! overrides, though each has a result at run time. Where the builder could not show that the early
//! form is sound, one operand goes through a variable. A `let` would do for Chrome, but naga, which
//! is in Firefox too, sees through it.
//!
//! Where there are overrides, naga folds constants a second time, and breaks the function if it so
//! takes a part out of a vector or the like. Those go through a variable too.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;

/// When a compiler knows a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Constant,
    Override,
    /// A vector of which some lanes are known early. naga checks those.
    Mixed,
    Runtime,
}

pub(crate) fn run(b: &mut Builder) {
    let (mut phases, folds_twice) = (Vec::new(), !b.program().overrides.is_empty());
    for function in b.program().functions.handles() {
        let delays = delays(&b.program().functions[function].body, &mut phases, folds_twice);
        if !delays.is_empty() {
            b.rewrite(function, |b, id, mut inst| {
                if let Ok(found) = delays.binary_search_by_key(&id, |delay| delay.0) {
                    let arg = &mut inst.args[delays[found].1];
                    let variable = b.var("value", *arg);
                    *arg = b.load(variable);
                }
                b.push(inst)
            });
        }
    }
}

/// Each instruction that needs an operand delayed, with that operand's position.
fn delays(body: &Arena<Inst>, phases: &mut Vec<Phase>, folds_twice: bool) -> Vec<(Id, usize)> {
    let mut delays = Vec::new();
    phases.clear();
    phases.reserve(body.len());
    for (id, inst) in body.iter() {
        let phase_of = |arg: &Id| phases[arg.index()];
        let mut phase = match inst.op {
            Op::Literal | Op::Zero | Op::Constant(_) => Phase::Constant,
            Op::Override(_) => Phase::Override,
            Op::Var(_) | Op::Call(_) => Phase::Runtime,
            Op::Intrinsic(intrinsic) if intrinsic.row().effects.collective => Phase::Runtime,
            _ if inst.ty == Type::Void => Phase::Runtime,
            Op::Let(_) => phase_of(&inst.args[0]),
            _ => match inst.args.iter().map(phase_of).max() {
                Some(last) if last < Phase::Mixed => last,
                _ if inst.op == Op::Construct
                    && inst.args.iter().any(|arg| phase_of(arg) < Phase::Runtime) =>
                {
                    Phase::Mixed
                }
                _ => Phase::Runtime,
            },
        };
        let is_early = |at: usize| phase_of(&inst.args[at]) < Phase::Runtime;
        let unproven = match phase {
            Phase::Mixed | Phase::Runtime => false,
            _ if folds_twice && matches!(inst.op, Op::Member(_) | Op::Index) => {
                phase == Phase::Override || !body[inst.args[0]].floats()
            }
            Phase::Constant => inst.known.is_none() && can_fail(&inst.op),
            Phase::Override => can_fail_on_overrides(body, inst),
        };
        if let Some(at) = doubtful_operand(body, inst, is_early).or(unproven.then_some(0)) {
            delays.push((id, at));
            phase = Phase::Runtime;
        }
        phases.push(phase);
    }
    delays
}

fn can_fail(op: &Op) -> bool {
    match op {
        Op::Binary(op) => op.is_arithmetic() || op.is_shift(),
        op => {
            matches!(op, Op::Intrinsic(_) | Op::Convert | Op::Bitcast | Op::Unary(UnaryOp::Negate))
        }
    }
}

/// Whether some values of the overrides would make a pipeline fail, even in a branch not taken.
fn can_fail_on_overrides(body: &Arena<Inst>, inst: &Inst) -> bool {
    use Intrinsic::*;
    match inst.op {
        // Integers wrap, but for these and `i32::MIN / -1`.
        Op::Binary(op) if inst.ty.is_integer() => {
            let by_minus_one =
                body[inst.args[1]].numbers().is_some_and(|mut n| n.any(|n| n == -1.0));
            op == BinaryOp::ShiftLeft || (op.is_division() && by_minus_one)
        }
        Op::Convert => inst.ty.scalar() == Some(Scalar::F16),
        Op::Unary(_) | Op::Intrinsic(Abs | Min | Max | Clamp | Select | All | Any) => false,
        ref op => can_fail(op),
    }
}

/// An early operand that is checked by itself, whatever the others are, and may not pass.
fn doubtful_operand(
    body: &Arena<Inst>,
    inst: &Inst,
    is_early: impl Fn(usize) -> bool,
) -> Option<usize> {
    use Intrinsic::*;
    let one = |at: usize, passes: &dyn Fn(f64) -> bool| {
        let sound = body[inst.args[at]].numbers().is_some_and(|mut lanes| lanes.all(passes));
        (is_early(at) && !sound).then_some(at)
    };
    let two = |at: usize, pass: fn(f64, f64) -> bool| {
        let mut pairs = body.lane_pairs(inst.args[at], inst.args[at + 1]).peekable();
        let sound = pairs.peek().is_some() && pairs.all(|(a, b)| pass(a, b));
        (is_early(at) && is_early(at + 1) && !sound).then_some(at)
    };
    match inst.op {
        // The builder has already dealt with each value of these that it knew.
        Op::Index => one(1, &|_| true),
        Op::Binary(op) if op.is_shift() || (op.is_division() && inst.ty.is_integer()) => {
            one(1, &|_| true)
        }
        Op::Intrinsic(Clamp) => two(1, |low, high| low <= high),
        Op::Intrinsic(Smoothstep) => two(0, |low, high| low < high),
        Op::Intrinsic(ExtractBits | InsertBits) => {
            two(inst.args.len() - 2, |offset, count| offset + count <= 32.0)
        }
        Op::Intrinsic(Ldexp) => {
            let highest = if inst.ty.scalar() == Some(Scalar::F16) { 16.0 } else { 128.0 };
            one(1, &|exponent| exponent <= highest)
        }
        Op::Intrinsic(
            SubgroupShuffle | SubgroupShuffleUp | SubgroupShuffleDown | SubgroupShuffleXor,
        ) => one(1, &|id| id < 128.0),
        _ => None,
    }
}
