//! Makes operators and built-in functions mean what they do in WGSL.
//!
//! A guard that a constant or a known range makes needless is left out.

use super::helpers::*;
use typeshade_core::analysis::{Range, float_bounds};
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

macro_rules! built_in {
    ($name:literal) => {
        const { &Native::built_in($name) }
    };
}
pub(super) use built_in;

/// Whether an instruction may mean something else in GLSL. It only spares work, so it may err to yes.
fn may_differ(
    _: &Program,
    body: &Arena<Inst>,
    inst: &Inst,
    range: &dyn Fn(usize) -> Range,
) -> bool {
    use Intrinsic::*;
    let is_rising = |low: usize| {
        body.lane_pairs(inst.args[low], inst.args[low + 1]).map(|(low, high)| low < high).min()
            == Some(true)
    };
    match inst.op {
        Op::Binary(BinaryOp::Divide) if inst.ty.is_float() => false,
        Op::Binary(op) if op.is_division() => {
            inst.ty.is_float() || range(0).low < 0 || range(1).low <= 0
        }
        Op::Binary(op) if op.is_shift() => body[inst.args[1]].known.is_none(),
        Op::Binary(_) | Op::Unary(_) => matches!(inst.ty, Type::Vector(Scalar::Bool, _)),
        Op::Convert => inst.ty.is_integer() && body[inst.args[0]].ty.is_float(),
        Op::Intrinsic(Abs | Dot) => inst.ty.is_integer(),
        Op::Intrinsic(Select) => body[inst.args[2]].ty != Type::BOOL,
        Op::Intrinsic(Asin | Acos) => true,
        Op::Intrinsic(Clamp) => !is_rising(1),
        Op::Intrinsic(Smoothstep) => !is_rising(0),
        Op::Intrinsic(Min | Max | Floor | Ceil | Trunc | Fract | Mix | Step | Sign) => false,
        Op::Intrinsic(intrinsic) => {
            !((Sqrt..=Determinant).contains(&intrinsic) || intrinsic.is_texture())
        }
        ref op => matches!(op, Op::Bitcast),
    }
}

pub(super) fn run(b: &mut Builder) {
    b.rewrite_with_ranges(may_differ, |b, inst, range| {
        let replacement = match inst.op {
            Op::Binary(op) => binary(b, op, &inst, range),
            Op::Intrinsic(intrinsic) if !intrinsic.is_texture() => call(b, intrinsic, &inst, range),
            Op::Unary(UnaryOp::Not) if inst.ty != Type::BOOL => {
                Some(b.native(built_in!("not"), &inst.args, inst.ty))
            }
            Op::Convert => saturate(b, &inst),
            Op::Bitcast => Some(bitcast(b, &inst)),
            _ => None,
        };
        replacement.unwrap_or_else(|| b.push(inst))
    });
}

fn binary(
    b: &mut Builder,
    op: BinaryOp,
    inst: &Inst,
    range: &dyn Fn(usize) -> Range,
) -> Option<Id> {
    use BinaryOp::*;
    let (left, right, (scalar, count)) = (inst.args[0], inst.args[1], inst.ty.lanes()?);
    let native = match (op, scalar) {
        (Divide | Remainder, Scalar::I32 | Scalar::U32)
            if range(0).low >= 0 && range(1).low > 0 =>
        {
            return None;
        }
        (Divide, Scalar::I32) => &DIV_SIGNED,
        (Divide, Scalar::U32) => &DIV_UNSIGNED,
        (Remainder, Scalar::I32) => &REM_SIGNED,
        (Remainder, Scalar::U32) => &REM_UNSIGNED,
        (Remainder, _) => &REM_FLOAT,
        (ShiftLeft | ShiftRight, _) if !range(1).within(0, 31) => {
            let masked = b.binary_with(And, right, 31);
            return Some(b.binary(op, left, masked));
        }
        _ if count == 1 => return None,
        (And | Or, Scalar::Bool) => {
            let [left, right] = [left, right].map(|lanes| b.convert(lanes, Scalar::U32));
            let bits = b.binary(op, left, right);
            return Some(b.convert(bits, Scalar::Bool));
        }
        (Equal, _) => built_in!("equal"),
        (NotEqual, _) => built_in!("notEqual"),
        (Less, _) => built_in!("lessThan"),
        (LessEqual, _) => built_in!("lessThanEqual"),
        (Greater, _) => built_in!("greaterThan"),
        (GreaterEqual, _) => built_in!("greaterThanEqual"),
        _ => return None,
    };
    let args = [left, right].map(|arg| b.widen(arg, inst.ty));
    Some(b.native(native, &args, inst.ty))
}

/// Clamps a float that is about to become an integer.
fn saturate(b: &mut Builder, inst: &Inst) -> Option<Id> {
    let (value, to) = (inst.args[0], inst.ty.scalar()?);
    if !(b.ty(value).is_float() && to.is_integer() && inst.known.is_none()) {
        return None;
    }
    let (low, high) = to.float_bounds();
    let bounds = float_bounds(b.body(), value);
    if low <= *bounds.start() && *bounds.end() <= high {
        return None;
    }
    let clamped = clamp_between(b, value, low, high);
    Some(b.convert(clamped, to))
}

fn clamp_between(b: &mut Builder, value: Id, low: f64, high: f64) -> Id {
    let ty = b.ty(value);
    let (low, high) = (b.number(ty, low), b.number(ty, high));
    b.intrinsic(Intrinsic::Clamp, &[value, low, high])
}

fn bitcast(b: &mut Builder, inst: &Inst) -> Id {
    let native = match (b.ty(inst.args[0]).scalar(), inst.ty.scalar()) {
        (_, Some(Scalar::I32)) => built_in!("floatBitsToInt"),
        (_, Some(Scalar::U32)) => built_in!("floatBitsToUint"),
        (Some(Scalar::I32), _) => built_in!("intBitsToFloat"),
        _ => built_in!("uintBitsToFloat"),
    };
    b.native(native, &inst.args, inst.ty)
}

fn call(
    b: &mut Builder,
    intrinsic: Intrinsic,
    inst: &Inst,
    range: &dyn Fn(usize) -> Range,
) -> Option<Id> {
    use Intrinsic::*;
    let (args, ty) = (&inst.args[..], inst.ty);
    let (scalar, count) = b.ty(*args.first()?).lanes()?;
    let rising = |b: &Builder, low: usize, strictly: bool| {
        let mut pairs = b.body().lane_pairs(args[low], args[low + 1]).peekable();
        pairs.peek().is_some() && pairs.all(|(low, high)| low < high || (low == high && !strictly))
    };
    Some(match intrinsic {
        All | Any if count == 1 => args[0],
        Abs if scalar == Scalar::U32 => args[0],
        Select if b.ty(args[2]) != Type::BOOL => match scalar {
            Scalar::F32 => b.native(&SELECT_FLOAT, args, ty),
            Scalar::Bool => {
                let [otherwise, then] = [0, 1].map(|at| b.convert(args[at], Scalar::U32));
                let bits = b.native(&SELECT, &[otherwise, then, args[2]], b.ty(then));
                b.convert(bits, Scalar::Bool)
            }
            _ => b.native(&SELECT, args, ty),
        },
        Clamp if !(rising(b, 1, false) || (ty.is_integer() && range(1).high <= range(2).low)) => {
            let raised = b.intrinsic(Max, &args[..2]);
            b.intrinsic(Min, &[raised, args[2]])
        }
        Smoothstep if !rising(b, 0, true) => b.native(&SMOOTHSTEP, args, ty),
        Asin => b.native(&ASIN, args, ty),
        Acos => b.native(&ACOS, args, ty),
        Saturate => clamp_between(b, args[0], 0.0, 1.0),
        Fma => {
            let product = operator(b, inst, BinaryOp::Multiply, args[0], args[1]);
            operator(b, inst, BinaryOp::Add, product, args[2])
        }
        ModfWhole => b.intrinsic(Trunc, args),
        ModfFract => {
            let whole = b.intrinsic(Trunc, args);
            b.binary(BinaryOp::Subtract, args[0], whole)
        }
        Dot if scalar.is_integer() => {
            let products = b.binary(BinaryOp::Multiply, args[0], args[1]);
            (1..count).fold(b.part(products, 0), |sum, lane| {
                let product = b.part(products, lane.into());
                b.binary(BinaryOp::Add, sum, product)
            })
        }
        FrexpFract => each_lane(b, &FREXP_FRACT, inst),
        FrexpExp => each_lane(b, &FREXP_EXP, inst),
        Ldexp => each_lane(b, &LDEXP, inst),
        QuantizeToF16 => each_lane(b, &QUANTIZE, inst),
        FirstLeadingBit if scalar == Scalar::I32 => b.native(&FIRST_LEADING_BIT_SIGNED, args, ty),
        FirstLeadingBit => on_bits(b, &FIRST_LEADING_BIT, args[0], scalar),
        FirstTrailingBit => on_bits(b, &FIRST_TRAILING_BIT, args[0], scalar),
        CountOneBits => on_bits(b, &COUNT_ONE_BITS, args[0], scalar),
        CountLeadingZeros => on_bits(b, &COUNT_LEADING_ZEROS, args[0], scalar),
        CountTrailingZeros => on_bits(b, &COUNT_TRAILING_ZEROS, args[0], scalar),
        ReverseBits => on_bits(b, &REVERSE_BITS, args[0], scalar),
        ExtractBits => b.native(&EXTRACT_BITS, args, ty),
        InsertBits => b.native(&INSERT_BITS, args, ty),
        Pack4x8Unorm => b.native(&PACK_4X8_UNORM, args, ty),
        Pack4x8Snorm => b.native(&PACK_4X8_SNORM, args, ty),
        Unpack2x16Float => b.native(&UNPACK_2X16_FLOAT, args, ty),
        Unpack4x8Unorm => b.native(&UNPACK_4X8_UNORM, args, ty),
        Unpack4x8Snorm => b.native(&UNPACK_4X8_SNORM, args, ty),
        _ => return None,
    })
}

/// An operator with the type of `like`. Not folded, since one step of a sound constant may overflow.
fn operator(b: &mut Builder, like: &Inst, op: BinaryOp, left: Id, right: Id) -> Id {
    b.push(Inst {
        op: Op::Binary(op),
        args: Args::from_slice(&[left, right]),
        known: None,
        ..like.clone()
    })
}

/// Calls a helper for unsigned integers on the bits of any integer.
fn on_bits(b: &mut Builder, helper: &'static Native, value: Id, scalar: Scalar) -> Id {
    let bits = b.convert(value, Scalar::U32);
    let result = b.native(helper, &[bits], b.ty(bits));
    b.convert(result, scalar)
}

/// Calls a helper for scalars once for each lane.
fn each_lane(b: &mut Builder, helper: &'static Native, inst: &Inst) -> Id {
    let Type::Vector(scalar, count) = inst.ty else { return b.native(helper, &inst.args, inst.ty) };
    let lanes = (0..count.into()).map(|lane| {
        let args: Args = inst.args.iter().map(|&arg| b.part(arg, lane)).collect();
        b.native(helper, &args, Type::Scalar(scalar))
    });
    let lanes: Args = lanes.collect();
    b.construct(inst.ty, &lanes)
}
