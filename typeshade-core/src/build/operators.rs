//! The typing rules of operators.

use super::*;

impl Builder {
    /// `-x`, `!x` or `~x`.
    pub fn unary(&mut self, op: UnaryOp, operand: Id) -> Id {
        self.checked(|b| {
            let ty = b.value(operand)?;
            if (op, ty) == (UnaryOp::Complement, Type::U64) {
                let ones = b.u64(u64::MAX);
                return b.wide_binary(BinaryOp::Subtract, ones, operand);
            }
            let fits = ty.lanes().is_some_and(|(scalar, _)| match op {
                UnaryOp::Negate => scalar.is_float() || scalar == Scalar::I32,
                UnaryOp::Not => scalar == Scalar::Bool,
                UnaryOp::Complement => scalar.is_integer(),
            });
            ensure!(fits, TypeMismatch, "`{op}` cannot take `{}`", b.type_name(ty));
            b.push_value(Op::Unary(op), &[operand], ty)
        })
    }

    /// Applies an operator. A scalar beside a vector stands for every lane.
    pub fn binary(&mut self, op: BinaryOp, mut left: Id, mut right: Id) -> Id {
        self.checked(|b| {
            let (l, r) = (b.value(left)?, b.value(right)?);
            if l == Type::U64 {
                return b.wide_binary(op, left, right);
            }
            let Some(ty) = result_type(op, l, r) else {
                let (l, r) = (b.type_name(l), b.type_name(r));
                return Err(problem!(TypeMismatch, "`{op}` cannot take `{l}` and `{r}`").into());
            };
            // Browsers refuse these as constants, so write what they come to at run time.
            if op.is_shift() {
                right = b.map_constant(right, |count| count % 32);
            } else if op.is_division() && ty.is_integer() {
                right = b.map_constant(right, |divisor| if divisor == 0 { 1 } else { divisor });
            }
            if !op.is_arithmetic() {
                (left, right) = (b.widen(left, ty), b.widen(right, ty));
            }
            let is_logical_xor = op == BinaryOp::Xor && !ty.is_integer();
            let op = if is_logical_xor { BinaryOp::NotEqual } else { op };
            b.push_value(Op::Binary(op), &[left, right], ty)
        })
    }

    /// Applies an operator to a value and a constant of the same scalar type.
    pub fn binary_with(&mut self, op: BinaryOp, left: Id, number: impl Into<f64>) -> Id {
        let ty = match self.ty(left) {
            _ if op.is_shift() => Type::U32,
            Type::U64 => Type::U64,
            other => Type::Scalar(other.scalar().unwrap_or(Scalar::U32)),
        };
        let right = self.number(ty, number);
        self.binary(op, left, right)
    }

    /// Repeats a scalar to as many lanes as `shape` has. Anything else stays as it is.
    pub fn widen(&mut self, value: Id, shape: Type) -> Id {
        match (self.ty(value), shape) {
            (Type::Scalar(scalar), Type::Vector(_, count)) => {
                self.construct(Type::Vector(scalar, count), &[value])
            }
            _ => value,
        }
    }

    /// Replaces a known value by a literal with `change` applied to each word, if that changes any.
    fn map_constant(&mut self, value: Id, change: impl Fn(u32) -> u32) -> Id {
        match &self.body()[value].known {
            Some(words) if words.iter().any(|&word| change(word) != word) => {
                self.literal(self.ty(value), words.iter().map(|&word| change(word)).collect())
            }
            _ => value,
        }
    }
}

fn result_type(op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    use BinaryOp::*;
    let (Some((scalar, l)), Some((other, r))) = (left.lanes(), right.lanes()) else {
        return matrix_result(op, left, right).filter(|_| left.scalar() == right.scalar());
    };
    let fits = match op {
        ShiftLeft | ShiftRight => scalar.is_integer() && other == Scalar::U32,
        _ if scalar != other => false,
        Equal | NotEqual => true,
        And | Or | Xor => !scalar.is_float(),
        _ => scalar != Scalar::Bool,
    };
    let scalar = if op.is_comparison() { Scalar::Bool } else { scalar };
    (fits && (l == r || l == 1 || r == 1)).then(|| Type::of_lanes(scalar, l.max(r)))
}

fn matrix_result(op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    use {BinaryOp::*, Type::*};
    match (op, left, right) {
        (Add | Subtract, Matrix { .. }, _) if left == right => Some(left),
        (Multiply, Matrix { .. }, Scalar(_)) => Some(left),
        (Multiply, Scalar(_), Matrix { .. }) => Some(right),
        (Multiply, Matrix { scalar, columns, rows }, Vector(_, count)) if count == columns => {
            Some(Vector(scalar, rows))
        }
        (Multiply, Vector(_, count), Matrix { scalar, columns, rows }) if count == rows => {
            Some(Vector(scalar, columns))
        }
        (
            Multiply,
            Matrix { scalar, columns: inner, rows },
            Matrix { columns, rows: count, .. },
        ) if count == inner => Some(Matrix { scalar, columns, rows }),
        _ => None,
    }
}
