//! What WGSL says each operator and built-in function gives, and how exactly.
//!
//! A number such as §15.7.4 is a section of the WGSL specification. "The table" is that of §15.7.4.1,
//! "Accuracy of Concrete Floating Point Expressions". Where it says that a function's accuracy is
//! inherited from an expression, the code is that expression over ranges. A range that is wider than
//! any rule allows says so.

use super::Range;
use std::f64::consts::PI;
use typeshade::half::f16;
use typeshade::ir::{BinaryOp, Intrinsic, Scalar, Type, UnaryOp};

const UNKNOWN: Range = Range::UNKNOWN;

/// The scalars of a value with its type. A matrix is by columns.
pub type Operand<'a> = (Type, &'a [Range]);

pub fn word(range: Range) -> Option<u32> {
    range.point().map(|number| number as i64 as u32)
}

fn integer(scalar: Scalar, word: Option<u32>) -> Range {
    word.map_or(UNKNOWN, |word| scalar.number(word).into())
}

/// An integer or a `bool` from floats, if it is the same over their ranges.
fn decided(range: Range) -> Range {
    range.point().map_or(UNKNOWN, Range::from)
}

/// Applies a function to each lane. A scalar stands for every lane.
fn lanes(args: &[Operand], f: impl Fn([Range; 4]) -> Range) -> Vec<Range> {
    let lane = |at: usize| {
        std::array::from_fn(|arg| {
            args.get(arg).map_or(0.0.into(), |(_, lanes)| lanes[at % lanes.len()])
        })
    };
    (0..args.iter().map(|arg| arg.1.len()).max().unwrap()).map(|at| f(lane(at))).collect()
}

/// The table: inherited from the sum of the products. It serves the products of matrices too.
fn dot(a: impl Iterator<Item = Range> + Clone, b: &[Range]) -> Range {
    Range::sum(a.zip(b).map(|(a, &b)| a * b))
}

pub fn unary(op: UnaryOp, operand: Operand) -> Vec<Range> {
    let scalar = operand.0.scalar().unwrap();
    lanes(&[operand], |[a, ..]| match op {
        UnaryOp::Negate if scalar.is_float() => -a,
        UnaryOp::Negate => integer(scalar, word(a).map(u32::wrapping_neg)),
        UnaryOp::Not => integer(scalar, word(a).map(|a| a ^ 1)),
        UnaryOp::Complement => integer(scalar, word(a).map(|a| !a)),
    })
}

pub fn binary(op: BinaryOp, left: Operand, right: Operand) -> Vec<Range> {
    use BinaryOp::*;
    if let (Multiply, true) = (
        op,
        [left.0, right.0].iter().all(|ty| !matches!(ty, Type::Scalar(_)))
            && left.0.lanes().and(right.0.lanes()).is_none(),
    ) {
        let rows = if let Type::Matrix { rows, .. } = left.0 { rows.into() } else { 1 };
        let cell =
            |column: &[Range], row| dot(left.1.iter().copied().skip(row).step_by(rows), column);
        return right
            .1
            .chunks(left.1.len() / rows)
            .flat_map(|column| (0..rows).map(move |row| cell(column, row)))
            .collect();
    }
    let scalar = left.0.scalar().unwrap();
    lanes(&[left, right], |[a, b, ..]| match op {
        Less | LessEqual | Greater | GreaterEqual => decided(a.map_with(b, |a, b| {
            [a < b, a <= b, a > b, a >= b][op as usize - Less as usize].into()
        })),
        Equal | NotEqual if !(a.is_known() && b.is_known()) => UNKNOWN,
        Equal | NotEqual if a.high < b.low || b.high < a.low => f64::from(op == NotEqual).into(),
        Equal | NotEqual => {
            a.point().and(b.point()).map_or(UNKNOWN, |_| f64::from(op == Equal).into())
        }
        Add if scalar.is_float() => a + b,
        Subtract if scalar.is_float() => a - b,
        Multiply if scalar.is_float() => a * b,
        Divide if scalar.is_float() => a / b,
        // The table: inherited from `x - y * trunc(x / y)`.
        Remainder if scalar.is_float() => a - b * (a / b).map(f64::trunc),
        _ => integer(
            scalar,
            a.point().zip(b.point()).map(|(a, b)| {
                let (a, b) = (a as i64, b as i64);
                (match op {
                    Add => a + b,
                    Subtract => a - b,
                    Multiply => a.wrapping_mul(b),
                    Divide => a.checked_div(b).unwrap_or(a),
                    Remainder => a.checked_rem(b).unwrap_or(0),
                    And => a & b,
                    Or => a | b,
                    Xor => a ^ b,
                    ShiftLeft => a << (b & 31),
                    _ => a >> (b & 31),
                }) as u32
            }),
        ),
    })
}

pub fn convert(operand: Operand, to: Scalar) -> Vec<Range> {
    let from = operand.0.scalar().unwrap();
    lanes(&[operand], |[a, ..]| match to {
        Scalar::Bool => {
            binary(BinaryOp::NotEqual, (Type::F32, &[a]), (Type::F32, &[0.0.into()]))[0]
        }
        // §15.7.6: a number goes to the float on either side, and a float is clamped to an integer.
        _ if to.is_float() => a.map(|number| number),
        Scalar::I32 if from.is_float() => {
            decided(a.map(|number| number.clamp(-2147483648.0, 2147483520.0).trunc()))
        }
        _ if from.is_float() => decided(a.map(|number| number.clamp(0.0, 4294967040.0).trunc())),
        _ => integer(to, word(a)),
    })
}

pub fn bitcast(operand: Operand, to: Scalar) -> Vec<Range> {
    lanes(&[operand], |[a, ..]| {
        // §15.7.2: zero may have either sign, and a subnormal may be flushed here too.
        let bits = if operand.0.is_float() {
            a.point().filter(|&a| a != 0.0).map(|a| (a as f32).to_bits())
        } else {
            word(a)
        };
        let is_sound =
            |&bits: &u32| !to.is_float() || bits << 1 == 0 || f32::from_bits(bits).is_normal();
        integer(to, bits.filter(is_sound))
    })
}

/// The table: 2 ULP.
fn inverse_sqrt(a: Range) -> Range {
    a.within(f32::MIN_POSITIVE.into(), f64::MAX).map(|a| a.sqrt().recip()).ulps(2.0)
}

/// The table: inherited from `1 / inverseSqrt(x)`. This asks for more at zero, which must be exact.
fn sqrt(a: Range) -> Range {
    if a.point() == Some(0.0) { a } else { Range::from(1.0) / inverse_sqrt(a) }
}

/// The table: 3 + 2|x| ULP.
fn exp(a: Range, f: fn(f64) -> f64) -> Range {
    a.map(f).ulps(3.0 + 2.0 * a.magnitude())
}

/// The table: an absolute error of 2^-21 from 0.5 to 2, and 3 ULP elsewhere.
fn log(a: Range, f: fn(f64) -> f64) -> Range {
    let exact = a.within(f32::MIN_POSITIVE.into(), f64::MAX).map(f);
    exact.ulps(3.0).or(if a.high >= 0.5 && a.low <= 2.0 {
        exact.give_or_take(0.5_f64.powi(21))
    } else {
        exact
    })
}

/// The table: an absolute error of 2^-11 from -π to π. The width of `a` covers a turning point in it.
fn wave(a: Range, f: fn(f64) -> f64) -> Range {
    a.within(-PI, PI).map(f).give_or_take(0.5_f64.powi(11) + (a.high - a.low))
}

/// The table: 4,096 ULP, for a normal `y` and an `x` whose size is from 2^-126 to 2^126.
fn atan2(y: Range, x: Range) -> Range {
    let is_away =
        |a: Range| a.abs().within(f32::MIN_POSITIVE.into(), 0.5_f64.powi(-126)).is_known();
    if is_away(y) && is_away(x) { y.map_with(x, f64::atan2).ulps(4096.0) } else { UNKNOWN }
}

/// The table: inherited from `sqrt(dot(x, x))`. A scalar may also get the exact result.
fn length(v: &[Range]) -> Range {
    let root = sqrt(dot(v.iter().copied(), v));
    if let [only] = v { root.or(only.abs()) } else { root }
}

fn float_lane(intrinsic: Intrinsic, [a, b, c, _]: [Range; 4]) -> Range {
    use Intrinsic::*;
    let (one, [up, down]) = (Range::from(1.0), [a, -a].map(|a| exp(a, f64::exp)));
    let exponent = |a: f64| if a == 0.0 { 0.0 } else { a.abs().log2().floor() + 1.0 };
    let clamp =
        |a: Range, low: Range, high: Range| a.map_with(low, f64::max).map_with(high, f64::min);
    match intrinsic {
        Abs => a.abs(),
        Sign => a.map(|a| f64::from(a > 0.0) - f64::from(a < 0.0)),
        Min => a.map_with(b, f64::min),
        Max => a.map_with(b, f64::max),
        // The table: with crossed bounds it may be the median instead.
        Clamp => clamp(a, b, c).or(clamp(a, b.map_with(c, f64::min), b.map_with(c, f64::max))),
        Saturate => clamp(a, 0.0.into(), one),
        Floor => a.map(f64::floor),
        Ceil => a.map(f64::ceil),
        Round => a.map(f64::round_ties_even),
        Trunc | ModfWhole => a.map(f64::trunc),
        // The table: inherited from `x - floor(x)`. The parts of `modf` are correctly rounded.
        Fract => a - a.map(f64::floor),
        ModfFract => a - a.map(f64::trunc),
        FrexpExp => decided(a).map(exponent),
        FrexpFract => decided(a).map(|a| a / exponent(a).exp2()),
        // §17.5, `ldexp`: at an exponent too low for a normal float, the result may be zero.
        Ldexp => a.map_with(b.within(-126.0, 128.0), |a, b| a * b.exp2()),
        QuantizeToF16 => half(a),
        // The table: inherited from `x * y + z`.
        Fma => a * b + c,
        // The table: inherited from `x * (1 - z) + y * z`. The others are reassociations (§15.7.5).
        Mix => (a * (one - c) + b * c)
            .or(a + (b - a) * c)
            .or(Range::sum([a, -a * c, b * c].into_iter())),
        Step => a.map_with(b, |edge, x| (edge <= x).into()),
        // The table: inherited from this expression.
        Smoothstep => {
            let t = clamp((c - a) / (b - a), 0.0.into(), one);
            t * t * (t * -2.0 + 3.0)
        }
        Sqrt => sqrt(a),
        InverseSqrt => inverse_sqrt(a),
        Exp => up,
        Exp2 => exp(a, f64::exp2),
        Log => log(a, f64::ln),
        Log2 => log(a, f64::log2),
        // The table: these three are inherited from `exp2(y * log2(x))` and from products.
        Pow => exp(b * log(a, f64::log2), f64::exp2),
        Degrees => a * Range::around([180.0 / PI]),
        Radians => a * Range::around([PI / 180.0]),
        Sin => wave(a, f64::sin),
        Cos => wave(a, f64::cos),
        // The table: inherited from `sin(x) / cos(x)`.
        Tan => wave(a, f64::sin) / wave(a, f64::cos),
        // The table: the worse of these absolute errors and of `atan2` of a square root, which is
        // taken as its 4,096 ULP and 4 more for the root.
        Asin => a
            .within(-1.0, 1.0)
            .map(f64::asin)
            .give_or_take(6.81e-5)
            .or(a.map(f64::asin).ulps(4100.0)),
        Acos => a
            .within(-1.0, 1.0)
            .map(f64::acos)
            .give_or_take(6.77e-5)
            .or(a.map(f64::acos).ulps(4100.0)),
        // The table: 4,096 ULP.
        Atan => a.map(f64::atan).ulps(4096.0),
        Atan2 => atan2(a, b),
        // The table: the hyperbolic functions and their inverses are inherited from these
        // expressions, and `tanh` may instead have an absolute error of 1e-5.
        Sinh => (up - down) * 0.5,
        Cosh => (up + down) * 0.5,
        Tanh => (((up - down) * 0.5) / ((up + down) * 0.5)).or(a.map(f64::tanh).give_or_take(1e-5)),
        Asinh => log(a + sqrt(a * a + 1.0), f64::ln),
        // The second form is a reassociation (§15.7.5).
        Acosh => {
            log(a + sqrt(a * a - 1.0), f64::ln).or(log(a + sqrt((a + 1.0) * (a - 1.0)), f64::ln))
        }
        Atanh => log((one + a) / (one - a), f64::ln) * 0.5,
        _ => unreachable!("`{intrinsic}` has no oracle"),
    }
}

/// The halves around a float (the table: correctly rounded). A subnormal one may be flushed (§15.7.2).
fn half(a: Range) -> Range {
    let step = a.magnitude().max(f16::MIN_POSITIVE.into()).log2().floor().exp2() / 1024.0;
    let near = a
        .within(-65504.0, 65504.0)
        .map(|a| (a / step).floor() * step)
        .or(a.map(|a| (a / step).ceil() * step));
    if a.abs().low < f16::MIN_POSITIVE.into() { near.or(0.0.into()) } else { near }
}

fn integer_lane(intrinsic: Intrinsic, scalar: Scalar, [a, b, c, d]: [i64; 4]) -> u32 {
    use Intrinsic::*;
    let field = |offset: i64, count: i64| (offset.min(32), count.min(32 - offset.min(32)));
    (match intrinsic {
        Abs => a.abs(),
        Sign => a.signum(),
        Min => a.min(b),
        Max => a.max(b),
        Clamp => a.max(b).min(c),
        CountOneBits => (a as u32).count_ones().into(),
        CountLeadingZeros => (a as u32).leading_zeros().into(),
        CountTrailingZeros => (a as u32).trailing_zeros().into(),
        FirstLeadingBit => 31 - i64::from((a.max(!a) as u32).leading_zeros()),
        FirstTrailingBit => {
            if a == 0 {
                -1
            } else {
                a.trailing_zeros().into()
            }
        }
        ReverseBits => (a as u32).reverse_bits().into(),
        ExtractBits => {
            let (offset, count) = field(b, c);
            let bits = (a >> offset) & ((1 << count) - 1);
            if scalar == Scalar::I32 && count > 0 && bits >> (count - 1) == 1 {
                bits - (1 << count)
            } else {
                bits
            }
        }
        InsertBits => {
            let (offset, count) = field(c, d);
            let mask = ((1 << count) - 1) << offset;
            a & !mask | (b << offset) & mask
        }
        _ => unreachable!("`{intrinsic}` has no oracle"),
    }) as u32
}

fn determinant(cells: &[Range], size: usize) -> Range {
    let minor = |column: usize| {
        Vec::from_iter(
            (0..size * size).filter(|at| at / size != column && at % size != 0).map(|at| cells[at]),
        )
    };
    let term = |column: usize| {
        cells[column * size] * determinant(&minor(column), size - 1) * [1.0, -1.0][column % 2]
    };
    // The table allows any error. This asks for less: what another order of expansion could give.
    let columns = cells
        .chunks(size.max(1))
        .map(|column| column.iter().map(|cell| cell.magnitude()).sum::<f64>());
    match size {
        0 => 1.0.into(),
        _ if columns.clone().map(|sum| sum.max(1.0)).product::<f64>() > f32::MAX.into() => UNKNOWN,
        _ => Range::sum((0..size).map(term)).give_or_take(columns.product::<f64>() * 1e-6),
    }
}

pub fn intrinsic(intrinsic: Intrinsic, args: &[Operand]) -> Vec<Range> {
    use Intrinsic::*;
    let ((ty, a), name) = (args[0], intrinsic.name());
    let (scalar, b, c) =
        (ty.scalar().unwrap(), args[1.min(args.len() - 1)].1, args[args.len() - 1].1);
    let (bits, signed) = (if name.contains("4x8") { 8 } else { 16 }, name.contains("snorm"));
    let (top, inner) =
        (f64::from((1 << (bits - u32::from(signed))) - 1), || dot(a.iter().copied(), b));
    let minus = |from: &[Range], by: Range, other: &[Range]| {
        Vec::from_iter(from.iter().zip(other).map(|(&from, &other)| from - by * other))
    };
    let unpacked = |f: &dyn Fn(u32) -> Range| {
        Vec::from_iter(
            (0..32).step_by(bits as usize).map(|at| word(a[0]).map_or(UNKNOWN, |all| f(all >> at))),
        )
    };
    let packed = |f: &dyn Fn(Range) -> Option<u32>| {
        vec![integer(
            Scalar::U32,
            a.iter()
                .rev()
                .try_fold(0, |all, &lane| Some(all << bits | f(lane)? & ((1 << bits) - 1))),
        )]
    };
    match intrinsic {
        Select => lanes(args, |[otherwise, then, condition, _]| {
            condition.point().map_or(UNKNOWN, |is| [otherwise, then][is as usize])
        }),
        All => vec![decided(
            a.iter().fold(1.0.into(), |all: Range, &lane| all.map_with(lane, f64::min)),
        )],
        Any => vec![decided(
            a.iter().fold(0.0.into(), |any: Range, &lane| any.map_with(lane, f64::max)),
        )],
        Dot if scalar.is_integer() => vec![integer(
            scalar,
            a.iter().zip(b).try_fold(0_u32, |sum, (&a, &b)| {
                Some(sum.wrapping_add(word(a)?.wrapping_mul(word(b)?)))
            }),
        )],
        Dot => vec![inner()],
        // The table: from here to `refract`, each is inherited from the expression that defines it.
        Cross => [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| Range::sum([a[i] * b[j], -a[j] * b[i]].into_iter()))
            .into(),
        Length => vec![length(a)],
        Distance => vec![length(&minus(a, 1.0.into(), b))],
        Normalize => a.iter().map(|&lane| lane / length(a)).collect(),
        FaceForward => a
            .iter()
            .map(|&lane| {
                lane * decided(
                    dot(b.iter().copied(), c).map(|dot| if dot < 0.0 { 1.0 } else { -1.0 }),
                )
            })
            .collect(),
        // §15.7.5: the factors may be multiplied in any order, and so may overflow.
        Reflect
            if a.iter()
                .any(|&a| b.iter().any(|&b| !((a.abs() + 1.0) * b * b * 8.0).is_known())) =>
        {
            vec![UNKNOWN; a.len()]
        }
        Reflect => minus(a, inner() * 2.0, b),
        Refract => {
            let k = -(c[0] * c[0] * (-(inner() * inner()) + 1.0)) + 1.0;
            let scaled = Vec::from_iter(a.iter().map(|&lane| lane * c[0]));
            if k.is_known() && k.high < 0.0 {
                vec![0.0.into(); a.len()]
            } else {
                minus(&scaled, c[0] * inner() + sqrt(k), b)
            }
        }
        Transpose | Determinant => {
            let Type::Matrix { rows, .. } = ty else { unreachable!() };
            let transposed =
                (0..rows.into()).flat_map(|row| a.iter().copied().skip(row).step_by(rows.into()));
            if intrinsic == Transpose {
                transposed.collect()
            } else {
                vec![determinant(a, rows.into())]
            }
        }
        Pack2x16Float => packed(&|lane| {
            half(lane)
                .point()
                .filter(|&lane| lane != 0.0)
                .map(|lane| f16::from_f64(lane).to_bits().into())
        }),
        Unpack2x16Float => {
            unpacked(&|bits| half(Range::around([f16::from_bits(bits as u16).into()])))
        }
        // The table rounds the scaled lane either way. Beyond the rule, 1e-4 is allowed around a tie,
        // which drivers round to even.
        _ if name.starts_with("pack") => packed(&|lane| {
            word(
                (lane.map(|lane| lane.clamp(-f64::from(signed), 1.0)) * top + 0.5)
                    .give_or_take(1e-4)
                    .map(f64::floor),
            )
        }),
        // The table: 3 ULP.
        _ if name.starts_with("unpack") => unpacked(&|all| {
            let number = if signed {
                ((all << (32 - bits)) as i32 >> (32 - bits)).into()
            } else {
                f64::from(all & ((1 << bits) - 1))
            };
            Range::around([(number / top).max(-1.0)]).ulps(3.0)
        }),
        _ if scalar.is_float() => lanes(args, |lane| float_lane(intrinsic, lane)),
        _ => lanes(args, |lane| {
            let known = lane.iter().all(|arg| arg.point().is_some());
            integer(
                scalar,
                known.then(|| integer_lane(intrinsic, scalar, lane.map(|arg| arg.low as i64))),
            )
        }),
    }
}
