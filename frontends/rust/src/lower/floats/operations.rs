//! Which helper of the library stands for which operation.

use super::cancellation::Pinned;
use super::*;
use typeshade_core::analysis::may_be_nan;

/// Replaces the operations of a function that mean less in WGSL than in Rust.
pub(super) fn replace(
    b: &mut Builder,
    helpers: &mut Helpers,
    function: Handle<Function>,
    pinned: &Pinned,
) {
    let body = b.program().functions[function].body.clone();
    let is_pinned = |id| pinned.contains(&(function, id));
    let chosen: Vec<_> = body.handles().map(|id| helper(&body, id, is_pinned(id))).collect();
    if chosen.iter().all(Option::is_none) && !body.handles().any(is_pinned) {
        return;
    }
    b.rewrite(function, |b, id, inst| {
        let value = match (chosen[id.index()], &inst.known) {
            (None, _) if !is_pinned(id) => return b.push(inst),
            (_, Some(words)) => return b.literal(inst.ty, words.clone()),
            (Some(name), _) => call(b, helpers, name, &inst),
            (None, _) => b.push(inst),
        };
        if is_pinned(id) { helpers.call(b, "rounded", &[value]) } else { value }
    });
}

/// Helpers take `f32`s of one shape, so an `f16` goes there and back.
fn call(b: &mut Builder, helpers: &mut Helpers, name: &str, inst: &Inst) -> Id {
    let args = inst.args.iter().map(|&arg| {
        let wide = b.convert(arg, Scalar::F32);
        b.widen(wide, inst.ty)
    });
    let args: Args = args.collect();
    let result = helpers.call(b, name, &args);
    b.convert(result, inst.ty.scalar().unwrap_or(Scalar::F32))
}

fn helper(body: &Arena<Inst>, id: Id, is_pinned: bool) -> Option<&'static str> {
    let inst = &body[id];
    if !body[*inst.args.first()?].ty.is_float() {
        return None;
    }
    let meets_nan = || match inst.op {
        // It also makes one of an infinity.
        Op::Intrinsic(Intrinsic::Fract) => may_be_nan(body, id),
        _ => inst.args.iter().any(|&arg| may_be_nan(body, arg)),
    };
    for_accuracy(body, inst, is_pinned).or_else(|| for_nan(inst).filter(|_| meets_nan()))
}

fn for_accuracy(body: &Arena<Inst>, inst: &Inst, is_pinned: bool) -> Option<&'static str> {
    use Intrinsic::*;
    Some(match inst.op {
        Op::Binary(BinaryOp::Remainder) if is_power_of_two(&body[inst.args[1]]) => {
            "rem_by_power_of_two"
        }
        Op::Binary(BinaryOp::Remainder) => "float_rem",
        Op::Binary(BinaryOp::Divide) if is_pinned => "float_div",
        Op::Intrinsic(Fma) if is_pinned => "fused_mul_add",
        Op::Intrinsic(Fma) => "float_mul_add",
        Op::Intrinsic(Mix) => "float_lerp",
        Op::Intrinsic(Sin) => "float_sin",
        Op::Intrinsic(Cos) => "float_cos",
        Op::Intrinsic(Tan) => "float_tan",
        Op::Intrinsic(Asin) => "float_asin",
        Op::Intrinsic(Acos) => "float_acos",
        Op::Intrinsic(Atan) => "float_atan",
        Op::Intrinsic(Atan2) => "float_atan2",
        Op::Intrinsic(Log) => "float_ln",
        Op::Intrinsic(Log2) => "float_log2",
        Op::Intrinsic(Pow) => "float_pow",
        Op::Intrinsic(Sinh) => "float_sinh",
        Op::Intrinsic(Cosh) => "float_cosh",
        Op::Intrinsic(Tanh) => "float_tanh",
        Op::Intrinsic(Asinh) => "float_asinh",
        Op::Intrinsic(Acosh) => "float_acosh",
        Op::Intrinsic(Atanh) => "float_atanh",
        _ => return None,
    })
}

/// Whether each lane is a constant 1, 2, 4 or the like, whose reciprocal is a normal float.
fn is_power_of_two(inst: &Inst) -> bool {
    let is_one = |number: f64| (1.0..1e37).contains(&number) && number.to_bits() << 12 == 0;
    inst.numbers().is_some_and(|mut lanes| lanes.all(is_one))
}

/// The helper that is needed only if an operand may be NaN.
fn for_nan(inst: &Inst) -> Option<&'static str> {
    use Intrinsic::*;
    let is_vector = matches!(inst.ty, Type::Vector(..));
    Some(match inst.op {
        Op::Convert if inst.ty.is_integer() => "zero_if_nan",
        Op::Binary(BinaryOp::Equal) => "float_eq",
        Op::Binary(BinaryOp::NotEqual) => "float_ne",
        Op::Binary(BinaryOp::Less) => "float_lt",
        Op::Binary(BinaryOp::LessEqual) => "float_le",
        Op::Binary(BinaryOp::Greater) => "float_gt",
        Op::Binary(BinaryOp::GreaterEqual) => "float_ge",
        Op::Intrinsic(Exp) => "float_exp",
        Op::Intrinsic(Exp2) => "float_exp2",
        Op::Intrinsic(Fract) => "float_fract",
        Op::Intrinsic(Step) => "float_step",
        Op::Intrinsic(Min) if is_vector => "lanes_min",
        Op::Intrinsic(Max) if is_vector => "lanes_max",
        Op::Intrinsic(Clamp) if is_vector => "lanes_clamp",
        Op::Intrinsic(Saturate) if is_vector => "lanes_saturate",
        Op::Intrinsic(Smoothstep) if is_vector => "lanes_smoothstep",
        Op::Intrinsic(Min) => "float_min",
        Op::Intrinsic(Max) => "float_max",
        Op::Intrinsic(Clamp) => "float_clamp",
        Op::Intrinsic(Saturate) => "float_saturate",
        Op::Intrinsic(Smoothstep) => "float_smoothstep",
        _ => return None,
    })
}
