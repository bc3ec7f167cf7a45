//! What an operation on constants comes to.

use crate::ir::{BinaryOp, Function, Intrinsic, Op, Scalar, Type, Types, UnaryOp, Words};
use smallvec::SmallVec;

/// A constant with its type.
pub(crate) type Operand<'a> = (Type, &'a [u32]);

pub(crate) enum Outcome {
    /// Compilers take the constant form.
    Exact(Words),
    /// This is the run-time result, but the constant form overflows and compilers may refuse it.
    Wrapped(Words),
    /// The first lane that is infinite or NaN, and all the lanes.
    NonFinite(f64, Words),
}

/// The outcome of `op`, whose result has type `ty`. `None` if it is not computed here.
pub(crate) fn operation(types: &Types, op: &Op, args: &[Operand], ty: Type) -> Option<Outcome> {
    let &(first_ty, first) = args.first()?;
    let part = |index: u32| types.split(first_ty, first).nth(index as usize).map(|part| part.1);
    let words = match op {
        Op::Let(_) => first.into(),
        Op::Member(index) => part(*index)?.into(),
        Op::Index => part(args[1].1[0])?.into(),
        Op::Swizzle(lanes) => {
            lanes[..ty.lanes()?.1.into()].iter().map(|&lane| first[usize::from(lane)]).collect()
        }
        Op::Construct => {
            let given = args.iter().flat_map(|(_, words)| words.iter().copied());
            given.cycle().take(types.facts(ty).words as usize).collect()
        }
        _ => return lane_by_lane(op, args, ty),
    };
    Some(Outcome::Exact(words))
}

/// The value that an override's default returns, given the values of the overrides before it.
pub(crate) fn initializer(
    types: &Types,
    code: &Function,
    overrides: &[Option<u32>],
) -> Option<u32> {
    let mut values: Vec<Words> = Vec::new();
    for inst in code.body.items() {
        let args: Vec<Operand> =
            inst.args.iter().map(|&arg| (code[arg].ty, &values[arg.index()][..])).collect();
        values.push(match (&inst.op, &inst.known) {
            (_, Some(words)) => words.clone(),
            (Op::Return, _) => return Some(args[0].1[0]),
            (Op::Override(handle), _) => Words::from_elem(overrides[handle.index()]?, 1),
            (op, _) if is_refused(op, &args) => return None,
            (op, _) => match operation(types, op, &args, inst.ty)? {
                Outcome::Wrapped(_) if inst.ty.is_float() => return None,
                Outcome::Exact(words) | Outcome::Wrapped(words) => words,
                Outcome::NonFinite(..) => return None,
            },
        });
    }
    None
}

/// Whether WebGPU refuses a pipeline whose overrides come to this, though it has a run-time result.
fn is_refused(op: &Op, args: &[Operand]) -> bool {
    let Some(scalar) = args.first().and_then(|arg| arg.0.scalar()) else { return false };
    let lane = |at: usize, lane: usize| {
        let (ty, words) = args[at];
        ty.scalar().map_or(0.0, |scalar| scalar.number(words[lane % words.len()]))
    };
    (0..4).any(|at| match *op {
        Op::Binary(op) if op.is_division() && scalar.is_integer() => {
            lane(1, at) == 0.0 || (lane(0, at), lane(1, at)) == (i32::MIN.into(), -1.0)
        }
        Op::Binary(op) if op.is_shift() => {
            let exact = integer_operator(op, lane(0, at) as i128, lane(1, at) as i128);
            lane(1, at) >= 32.0 || scalar.number(exact as u32) != exact as f64
        }
        Op::Intrinsic(Intrinsic::Clamp) => lane(1, at) > lane(2, at),
        _ => false,
    })
}

type Numbers = SmallVec<[f64; 4]>;

fn lane_by_lane(op: &Op, args: &[Operand], ty: Type) -> Option<Outcome> {
    let (to, count) = ty.lanes()?;
    let (from, width) = args[0].0.lanes()?;
    let mut inputs = SmallVec::<[Numbers; 3]>::new();
    for &(ty, words) in args {
        let (scalar, _) = ty.lanes()?;
        let lanes = words.iter().cycle().take(width.max(count).into());
        inputs.push(lanes.map(|&word| scalar.number(word)).collect());
    }
    let across = match op {
        Op::Intrinsic(intrinsic) => across_lanes(*intrinsic, &inputs, from),
        _ => None,
    };

    let mut words = Words::new();
    let mut wrapped = false;
    let mut non_finite = None;
    for lane in 0..usize::from(count) {
        let [a, b, c] = std::array::from_fn(|arg| inputs.get(arg).map_or(0.0, |lanes| lanes[lane]));
        let number = match op {
            _ if across.is_some() => across.as_ref()?[lane],
            Op::Convert if from.is_float() && to.is_integer() => {
                let (low, high) = to.float_bounds();
                wrapped |= !(low..=high).contains(&a);
                a.clamp(low, high).trunc()
            }
            Op::Convert if to == Scalar::Bool => f64::from(a != 0.0),
            Op::Convert => a,
            Op::Bitcast if from.size() == 4 && to.size() == 4 => to.number(args[0].1[lane]),
            Op::Unary(UnaryOp::Negate) => -a,
            Op::Unary(UnaryOp::Not) => 1.0 - a,
            Op::Unary(UnaryOp::Complement) => to.number(!to.word(a)),
            Op::Binary(op) if op.is_comparison() => compare(*op, a, b).into(),
            Op::Binary(op) if to.is_float() => float_operator(*op, a, b),
            Op::Binary(op) => {
                let exact = integer_operator(*op, a as i128, b as i128);
                let number = to.number(exact as u32);
                // `i32::MIN % -1` is 0, but the division behind it overflows.
                wrapped |= number != exact as f64 || (op.is_division() && b == -1.0);
                number
            }
            Op::Intrinsic(intrinsic) => one_lane(*intrinsic, [a, b, c], from)?,
            _ => return None,
        };
        let word = if to.is_integer() { number as i64 as u32 } else { to.word(number) };
        if to.is_integer() {
            wrapped |= to.number(word) != number;
        } else if !to.number(word).is_finite() {
            non_finite = non_finite.or(Some(to.number(word)));
        } else {
            // It rounds to the largest float from above, which compilers count as an overflow.
            let largest = if to == Scalar::F16 { 65504.0 } else { f32::MAX.into() };
            wrapped |= number.abs() > largest;
            // They get a remainder from the quotient, which may overflow by itself.
            wrapped |= *op == Op::Binary(BinaryOp::Remainder) && (a / b).abs() > largest;
        }
        words.push(word);
    }
    Some(match non_finite {
        Some(number) => Outcome::NonFinite(number, words),
        None if wrapped => Outcome::Wrapped(words),
        None => Outcome::Exact(words),
    })
}

fn compare(op: BinaryOp, a: f64, b: f64) -> bool {
    match op {
        BinaryOp::Equal => a == b,
        BinaryOp::NotEqual => a != b,
        BinaryOp::Less => a < b,
        BinaryOp::LessEqual => a <= b,
        BinaryOp::Greater => a > b,
        _ => a >= b,
    }
}

fn float_operator(op: BinaryOp, a: f64, b: f64) -> f64 {
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        _ => a % b,
    }
}

/// The result before it wraps to 32 bits. Serves `bool`s too.
fn integer_operator(op: BinaryOp, a: i128, b: i128) -> i128 {
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a.checked_div(b).unwrap_or(a),
        BinaryOp::Remainder => a.checked_rem(b).unwrap_or(0),
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::ShiftLeft => a << (b & 31),
        BinaryOp::ShiftRight => a >> (b & 31),
        _ => a ^ b,
    }
}

/// Whether no product of two such floats can overflow or vanish on the way to a result.
fn is_tame(scalar: Scalar, number: f64) -> bool {
    scalar == Scalar::F32 && (number == 0.0 || (1e-15..1e15).contains(&number.abs()))
}

fn one_lane(intrinsic: Intrinsic, [a, b, c]: [f64; 3], scalar: Scalar) -> Option<f64> {
    use Intrinsic::*;
    let tame = [a, b, c].iter().all(|&number| is_tame(scalar, number));
    let bits = a as i64 as u32;
    Some(match intrinsic {
        Select => [a, b][c as usize],
        Abs => a.abs(),
        // What the others make of a NaN is for the front end to say.
        _ if [a, b, c].iter().any(|number| number.is_nan()) => return None,
        Sign => f64::from(a > 0.0) - f64::from(a < 0.0),
        Min => a.min(b),
        Max => a.max(b),
        Clamp => a.max(b).min(c),
        Saturate => a.clamp(0.0, 1.0),
        Floor => a.floor(),
        Ceil => a.ceil(),
        Round => a.round_ties_even(),
        Trunc => a.trunc(),
        Fract => a - a.floor(),
        Step => (b >= a).into(),
        Fma if tame => a * b + c,
        Mix if tame => a * (1.0 - c) + b * c,
        Sqrt => a.sqrt(),
        InverseSqrt => a.sqrt().recip(),
        Exp => a.exp(),
        Exp2 => a.exp2(),
        Log => a.ln(),
        Log2 => a.log2(),
        Pow if a > 0.0 => a.powf(b),
        Degrees => a.to_degrees(),
        Radians => a.to_radians(),
        Sin => a.sin(),
        Cos => a.cos(),
        Tan => a.tan(),
        Asin => a.asin(),
        Acos => a.acos(),
        Atan => a.atan(),
        Atan2 => a.atan2(b),
        CountOneBits => bits.count_ones().into(),
        CountLeadingZeros => bits.leading_zeros().into(),
        CountTrailingZeros => bits.trailing_zeros().into(),
        _ => return None,
    })
}

fn across_lanes(intrinsic: Intrinsic, inputs: &[Numbers], scalar: Scalar) -> Option<Numbers> {
    let (a, b) = (inputs.first()?, inputs.last()?);
    let tame = inputs.iter().flatten().all(|&number| is_tame(scalar, number));
    let dot: f64 = a.iter().zip(b).map(|(a, b)| a * b).sum();
    let number = match intrinsic {
        Intrinsic::All => a.iter().all(|&lane| lane != 0.0).into(),
        Intrinsic::Any => a.iter().any(|&lane| lane != 0.0).into(),
        Intrinsic::Dot if tame => dot,
        Intrinsic::Length if tame => dot.sqrt(),
        Intrinsic::Normalize if tame => return Some(a.iter().map(|a| a / dot.sqrt()).collect()),
        _ => return None,
    };
    Some(Numbers::from_elem(number, 1))
}
