//! The typing rules of `u64`, and what its operations on constants come to.

use super::*;
use BinaryOp::*;

impl Builder {
    /// A `u64` constant.
    pub fn u64(&mut self, number: u64) -> Id {
        self.literal(Type::U64, halves(number))
    }

    /// An integer or a `bool` as a `u64`. An `i32` extends its sign.
    pub fn to_u64(&mut self, value: Id) -> Id {
        self.checked(|b| {
            let ty = b.value(value)?;
            if ty == Type::U64 {
                return Ok(value);
            }
            let fits = matches!(ty, Type::BOOL | Type::I32 | Type::U32);
            ensure!(fits, TypeMismatch, "`{}` cannot become `u64`", b.type_name(ty));
            let number = b.body()[value].numbers().and_then(|mut numbers| numbers.next());
            let known = number.map(|number| halves(number as i64 as u64));
            b.push_wide(Op::Convert, &[value], Type::U64, known)
        })
    }

    /// A `u64` that the caller knows to be no greater than `bound`. That may spare its upper half.
    pub fn at_most(&mut self, value: Id, bound: Id) -> Id {
        self.checked(|b| {
            b.expect(value, Type::U64)?;
            b.expect(bound, Type::U64)?;
            if b.body()[value].known.is_some() {
                return Ok(value);
            }
            b.push_wide(Op::AtMost, &[value, bound], Type::U64, None)
        })
    }

    /// The place of the first operation in the finished functions that would give another result if a
    /// `u64` had 32 bits. A program with a problem has no result to differ from.
    ///
    /// It passes over the operations at `exempt`.
    pub fn needs_a_wide_host(&self, exempt: &[Span]) -> Option<Span> {
        let is_valid = self.problems.is_empty();
        is_valid.then(|| crate::passes::narrow::needs_a_wide_host(self.program(), exempt))?
    }

    /// The count of a shift is a `u32`, of which six bits count.
    pub(super) fn wide_binary(&mut self, op: BinaryOp, left: Id, right: Id) -> Checked<Id> {
        self.expect(right, if op.is_shift() { Type::U32 } else { Type::U64 })?;
        let operands = self.known_integer(left).zip(self.known_integer(right));
        let result = operands.map(|(left, right)| evaluate(op, left, right));
        if op.is_comparison() {
            let known = result.map(|holds| Words::from_elem(holds as u32, 1));
            return self.push_wide(Op::Binary(op), &[left, right], Type::BOOL, known);
        }
        self.push_wide(Op::Binary(op), &[left, right], Type::U64, result.map(halves))
    }

    /// An integer takes the low half, and an `f32` is the nearest.
    pub(super) fn wide_convert(&mut self, value: Id, to: Scalar) -> Checked<Id> {
        let fits = matches!(to, Scalar::I32 | Scalar::U32 | Scalar::F32);
        ensure!(fits, TypeMismatch, "`u64` cannot become `{to}`");
        let word = |number| if to.is_float() { (number as f32).to_bits() } else { number as u32 };
        let known = self.known_integer(value).map(|number| Words::from_elem(word(number), 1));
        self.push_wide(Op::Convert, &[value], Type::Scalar(to), known)
    }

    /// An index with an upper half is past every end, where any element will do.
    pub(super) fn wide_index(&mut self, index: Id) -> Id {
        match self.known_integer(index) {
            Some(number) if number > u32::MAX.into() => self.number(Type::U32, u32::MAX),
            _ => self.convert(index, Scalar::U32),
        }
    }

    pub(super) fn wide_intrinsic(&mut self, intrinsic: Intrinsic, args: &[Id]) -> Checked<Id> {
        let known = |at: usize| args.get(at).and_then(|&arg| self.known_integer(arg));
        let pair = known(0).zip(known(1));
        let result = match (intrinsic, args) {
            (Intrinsic::Min, [_, _]) => pair.map(|(a, b)| a.min(b)),
            (Intrinsic::Max, [_, _]) => pair.map(|(a, b)| a.max(b)),
            (Intrinsic::Clamp, &[value, low, high]) => {
                let raised = self.intrinsic(Intrinsic::Max, &[value, low]);
                return Ok(self.intrinsic(Intrinsic::Min, &[raised, high]));
            }
            (Intrinsic::Select, &[_, _, condition]) => {
                self.expect(condition, Type::BOOL)?;
                if let Some(chosen) = known(2) {
                    return Ok(args[chosen as usize]);
                }
                None
            }
            _ => return Err(problem!(TypeMismatch, "`{intrinsic}` cannot take a `u64`").into()),
        };
        self.expect(args[1], Type::U64)?;
        self.push_wide(Op::Intrinsic(intrinsic), args, Type::U64, result.map(halves))
    }

    fn known_integer(&self, id: Id) -> Option<u64> {
        let inst = self.body().get(id)?;
        inst.known_u64().or_else(|| Some(inst.known.as_ref()?[0].into()))
    }

    /// What follows from named constants stays as the author wrote it.
    fn push_wide(&mut self, op: Op, args: &[Id], ty: Type, known: Option<Words>) -> Checked<Id> {
        match known {
            Some(words) if args.iter().all(|&arg| self.body()[arg].op == Op::Literal) => {
                self.push_literal(ty, words)
            }
            known => Ok(self.push(Inst { known, ..self.inst(op, args, ty) })),
        }
    }
}

fn halves(number: u64) -> Words {
    Words::from_slice(&[number as u32, (number >> 32) as u32])
}

/// As for a `u32`, `x / 0` is `x` and `x % 0` is 0. A comparison gives 0 or 1.
fn evaluate(op: BinaryOp, a: u64, b: u64) -> u64 {
    match op {
        Add => a.wrapping_add(b),
        Subtract => a.wrapping_sub(b),
        Multiply => a.wrapping_mul(b),
        Divide => a / b.max(1),
        Remainder => a % b.max(1),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        ShiftLeft => a.wrapping_shl(b as u32),
        ShiftRight => a.wrapping_shr(b as u32),
        Equal => (a == b).into(),
        NotEqual => (a != b).into(),
        Less => (a < b).into(),
        LessEqual => (a <= b).into(),
        Greater => (a > b).into(),
        GreaterEqual => (a >= b).into(),
    }
}
