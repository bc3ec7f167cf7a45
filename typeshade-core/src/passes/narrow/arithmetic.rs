//! The longer operations on the two halves of a `u64`, as functions of the module.
//!
//! None has a loop, as some drivers ration those.

use crate::build::Builder;
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Routine {
    Less,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ToF32,
}

/// The routines that a module has so far.
#[derive(Default)]
pub(super) struct Routines(FxHashMap<Routine, Handle<Function>>);

impl Routines {
    pub fn call(&mut self, b: &mut Builder, routine: Routine, args: &[Id]) -> Id {
        if !self.0.contains_key(&routine) {
            let function = self.define(b, routine, args);
            self.0.insert(routine, function);
        }
        b.call(self.0[&routine], args)
    }

    fn define(&mut self, b: &mut Builder, routine: Routine, args: &[Id]) -> Handle<Function> {
        let (name, body): (_, for<'a> fn(&[Term<'a>]) -> Term<'a>) = match routine {
            Routine::Less => ("u64_less", less),
            Routine::Multiply => ("u64_multiply", multiply),
            Routine::Divide => ("u64_divide", divide),
            Routine::Remainder => ("u64_remainder", remainder),
            Routine::ShiftLeft => ("u64_shift_left", shift_left),
            Routine::ShiftRight => ("u64_shift_right", shift_right),
            Routine::ToF32 => ("u64_to_f32", to_f32),
        };
        let types = Vec::from_iter(args.iter().map(|&arg| b.ty(arg)));
        b.begin_function(name);
        let params = ["a", "b"].into_iter().zip(types);
        let params = Vec::from_iter(params.map(|(name, ty)| b.param(name, ty, Kind::Value, None)));

        let site = RefCell::new(Site { b: std::mem::take(b), routines: std::mem::take(self) });
        let result =
            body(&Vec::from_iter(params.into_iter().map(|id| Term { id, site: &site }))).id;
        Site { b: *b, routines: *self } = site.into_inner();

        b.return_(Some(result));
        b.end_function()
    }
}

fn less<'a>(args: &[Term<'a>]) -> Term<'a> {
    let [(a_low, a_high), (b_low, b_high)] = [args[0].halves(), args[1].halves()];
    a_high.is(BinaryOp::Equal, b_high).choose(a_low.below(b_low), a_high.below(b_high))
}

fn multiply<'a>(args: &[Term<'a>]) -> Term<'a> {
    let [(a_low, a_high), (b_low, b_high)] = [args[0].halves(), args[1].halves()];
    // The product of the lower halves, from their 16-bit digits. No partial sum overflows.
    let [a0, a1] = [a_low & 0xffff, a_low >> 16];
    let [b0, b1] = [b_low & 0xffff, b_low >> 16];
    let middle = (a1 * b0 + ((a0 * b0) >> 16)).named("middle");
    let carry = (a1 * b1 + (middle >> 16) + ((a0 * b1 + (middle & 0xffff)) >> 16)).named("carry");
    (a_low * b_low).under(carry + a_low * b_high + a_high * b_low)
}

fn subtract<'a>(a: Term<'a>, b: Term<'a>) -> Term<'a> {
    let [(a_low, a_high), (b_low, b_high)] = [a.halves(), b.halves()];
    (a_low - b_low).under(a_high - b_high - a_low.below(b_low).to(Scalar::U32))
}

fn shift_left<'a>(args: &[Term<'a>]) -> Term<'a> {
    let (low, high) = args[0].halves();
    let count = (args[1] & 31).named("count");
    // In two steps, since a shift by 32 is a shift by none.
    let crossing = (low >> 1) >> (count ^ 31);
    let is_long = (args[1] & 32).is(BinaryOp::NotEqual, 0);
    let shifted = (low << count).named("shifted");
    is_long.choose(low.word(0).under(shifted), shifted.under((high << count) | crossing))
}

fn shift_right<'a>(args: &[Term<'a>]) -> Term<'a> {
    let (low, high) = args[0].halves();
    let count = (args[1] & 31).named("count");
    let crossing = (high << 1) << (count ^ 31);
    let is_long = (args[1] & 32).is(BinaryOp::NotEqual, 0);
    let shifted = (high >> count).named("shifted");
    is_long.choose(shifted.under(low.word(0)), ((low >> count) | crossing).under(shifted))
}

/// Long division by the divisor's leading 32 bits, which is off by one at most if it has more.
fn divide<'a>(args: &[Term<'a>]) -> Term<'a> {
    let (dividend, divisor) = (args[0], args[1]);
    let [(low, high), (by_low, by_high)] = [dividend.halves(), divisor.halves()];
    let zero = low.word(0);
    (high | by_high).is(BinaryOp::Equal, 0).then_return(|| (low / by_low).under(zero));

    let is_short = by_high.is(BinaryOp::Equal, 0).named("is_short");
    let short = by_low.intrinsic(Intrinsic::Max, &[low.word(1)]).named("short");
    let zeros = is_short.choose(short, by_high).intrinsic(Intrinsic::CountLeadingZeros, &[]);
    let zeros = zeros.named("zeros");
    let leading = divisor.call(Routine::ShiftLeft, zeros).halves().1;
    let leading = is_short.choose(short << zeros, leading).named("leading");

    // Both leave an upper half below `leading`, so that the quotient has 32 bits.
    let rest = low.under(high % short).call(Routine::ShiftLeft, zeros);
    let halved = dividend.call(Routine::ShiftRight, low.word(1));
    let (rest_low, rest_high) = is_short.choose(rest, halved).named("rest").halves();
    let (upper, carried) = digit(rest_high, rest_low >> 16, leading);
    let (lower, _) = digit(carried, rest_low & 0xffff, leading);
    let quotient = ((upper << 16) | lower).named("quotient");
    is_short.then_return(|| quotient.under(high / short));

    let guess = (quotient >> (zeros ^ 31)).intrinsic(Intrinsic::Max, &[low.word(1)]) - 1;
    let guess = guess.named("guess");
    let left = subtract(dividend, guess.under(zero).call(Routine::Multiply, divisor));
    left.call(Routine::Less, divisor).choose(guess, guess + 1).under(zero)
}

/// One 16-bit digit of a quotient, and the remainder, of `rest` followed by the digit `next`.
///
/// The divisor has its top bit set, so a guess from its upper digit is at most two too high.
fn digit<'a>(rest: Term<'a>, next: Term<'a>, divisor: Term<'a>) -> (Term<'a>, Term<'a>) {
    let [upper, lower] = [divisor >> 16, divisor & 0xffff];
    let mut guess = (rest / upper).intrinsic(Intrinsic::Min, &[rest.word(0xffff)]).named("digit");
    for _ in 0..2 {
        let spare = (rest - guess * upper).named("spare");
        let is_high = spare.below(0x1_0000) & ((spare << 16) | next).below(guess * lower);
        guess = (guess - is_high.to(Scalar::U32)).named("digit");
    }
    (guess, (((rest << 16) | next) - guess * divisor).named("carried"))
}

fn remainder<'a>(args: &[Term<'a>]) -> Term<'a> {
    let (dividend, divisor) = (args[0], args[1]);
    let (by_low, by_high) = divisor.halves();
    (by_low | by_high).is(BinaryOp::Equal, 0).then_return(|| divisor);
    let quotient = dividend.call(Routine::Divide, divisor);
    subtract(dividend, quotient.call(Routine::Multiply, divisor).named("product"))
}

/// Rounds the leading 32 bits, with the lowest set if any bit after them is, and scales that.
fn to_f32<'a>(args: &[Term<'a>]) -> Term<'a> {
    let (_, high) = args[0].halves();
    let zeros = high.intrinsic(Intrinsic::CountLeadingZeros, &[]).named("zeros");
    let (rest, leading) = args[0].call(Routine::ShiftLeft, zeros).named("shifted").halves();
    let sticky = rest.is(BinaryOp::NotEqual, 0).to(Scalar::U32);
    let scale = (high.word(127 + 32) - zeros) << 23;
    (leading | sticky).to(Scalar::F32) * scale.build(|b, bits| b.bitcast(bits, Type::F32))
}

/// Where a routine is being built.
struct Site {
    b: Builder,
    routines: Routines,
}

/// A value of that routine, with Rust's operators.
#[derive(Clone, Copy)]
struct Term<'a> {
    id: Id,
    site: &'a RefCell<Site>,
}

/// A [`Term`], or a `u32` constant.
trait Operand<'a> {
    fn beside(self, other: Term<'a>) -> Term<'a>;
}

impl<'a> Operand<'a> for Term<'a> {
    fn beside(self, _: Self) -> Self {
        self
    }
}

impl<'a> Operand<'a> for u32 {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        other.word(self)
    }
}

impl<'a> Term<'a> {
    fn build(self, build: impl FnOnce(&mut Builder, Id) -> Id) -> Self {
        Self { id: build(&mut self.site.borrow_mut().b, self.id), ..self }
    }

    fn word(self, word: u32) -> Self {
        self.build(|b, _| b.number(Type::U32, word))
    }

    fn named(self, name: &str) -> Self {
        self.build(|b, id| b.let_(name, id))
    }

    fn to(self, scalar: Scalar) -> Self {
        self.build(|b, id| b.convert(id, scalar))
    }

    fn halves(self) -> (Self, Self) {
        (self.build(|b, id| b.part(id, 0)), self.build(|b, id| b.part(id, 1)))
    }

    /// The `u64` with this lower half.
    fn under(self, high: Self) -> Self {
        self.build(|b, low| b.construct(Type::HALVES, &[low, high.id]))
    }

    fn is(self, op: BinaryOp, other: impl Operand<'a>) -> Self {
        let other = other.beside(self);
        self.build(|b, id| b.binary(op, id, other.id))
    }

    fn below(self, other: impl Operand<'a>) -> Self {
        self.is(BinaryOp::Less, other)
    }

    fn intrinsic(self, intrinsic: Intrinsic, others: &[Self]) -> Self {
        let args = Vec::from_iter([self].iter().chain(others).map(|term| term.id));
        self.build(|b, _| b.intrinsic(intrinsic, &args))
    }

    fn choose(self, then: Self, otherwise: Self) -> Self {
        otherwise.intrinsic(Intrinsic::Select, &[then, self])
    }

    fn then_return(self, result: impl FnOnce() -> Self) {
        self.site.borrow_mut().b.begin_if(self.id);
        let result = result();
        let b = &mut self.site.borrow_mut().b;
        b.return_(Some(result.id));
        b.end();
    }

    fn call(self, routine: Routine, other: Self) -> Self {
        let Site { b, routines } = &mut *self.site.borrow_mut();
        Self { id: routines.call(b, routine, &[self.id, other.id]), ..self }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident;)*) => {$(
        impl<'a, R: Operand<'a>> ops::$trait<R> for Term<'a> {
            type Output = Self;

            fn $method(self, other: R) -> Self {
                self.is(BinaryOp::$op, other)
            }
        }
    )*};
}

operators! {
    Add add Add;
    Sub sub Subtract;
    Mul mul Multiply;
    Div div Divide;
    Rem rem Remainder;
    BitAnd bitand And;
    BitOr bitor Or;
    BitXor bitxor Xor;
    Shl shl ShiftLeft;
    Shr shr ShiftRight;
}
