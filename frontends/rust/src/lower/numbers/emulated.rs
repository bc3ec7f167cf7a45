//! Operations on `i64` and `f64`, and on the vectors and matrices of 64-bit numbers.

use super::*;
use crate::double::{self, Routine};
use BinaryOp::*;

type OnLanes<'a, 'b> = &'a mut dyn FnMut(&mut Lowerer<'b>, &[Id]) -> Flow<Id>;

impl<'b> Lowerer<'b> {
    /// The bits of an `i64` or an `f64`. A `u64` is its own.
    pub(in crate::lower) fn bits_of(&mut self, number: Id) -> Id {
        match self.inst(number) {
            Some(inst) if inst.ty == Type::U64 => number,
            Some(Inst { op: Op::Construct, args, .. }) => args[0],
            _ => self.b.part(number, 0),
        }
    }

    pub(in crate::lower) fn with_bits(&mut self, ty: Type, bits: Id) -> Id {
        if ty == Type::U64 { bits } else { self.b.construct(ty, &[bits]) }
    }

    /// 0 for a scalar, 1 for a vector and 2 for a matrix.
    fn rank(&self, value: Id) -> u32 {
        match self.stand_in(self.b.ty(value)) {
            Type::Matrix { .. } => 2,
            Type::Vector(..) => 1,
            _ => 0,
        }
    }

    /// A vector or a matrix of these parts.
    pub(in crate::lower) fn gathered(&mut self, parts: &[Id]) -> Flow<Id> {
        let count = parts.len() as u8;
        let ty = match self.b.ty(parts[0]) {
            _ if count == 1 => return Ok(parts[0]),
            Type::Scalar(scalar) => Type::Vector(scalar, count),
            Type::Vector(scalar, rows) if scalar.is_float() => {
                Type::Matrix { scalar, columns: count, rows }
            }
            Type::Invalid => return Err(Stop),
            part => self.b.array(part, Some(Extent::Fixed(count.into()))),
        };
        Ok(self.b.construct(ty, parts))
    }

    /// Applies an operation on scalars to each lane. A scalar stands for every lane.
    pub(in crate::lower) fn lanewise(
        &mut self,
        args: &[Id],
        operation: OnLanes<'_, 'b>,
    ) -> Flow<Id> {
        let Some(&widest) = args.iter().find(|&&arg| self.rank(arg) > 0) else {
            return operation(self, args);
        };
        let mut results = Vec::new();
        for at in 0..self.part_count(&Val::Data(widest)).unwrap_or(0) {
            let part = |&arg: &Id| if self.rank(arg) > 0 { self.b.part(arg, at) } else { arg };
            let parts = Vec::from_iter(args.iter().map(part));
            results.push(self.lanewise(&parts, operation)?);
        }
        self.gathered(&results)
    }

    /// Calls one of the routines of `f64` on each lane.
    pub(in crate::lower) fn routine(&mut self, name: &str, args: &[Id]) -> Flow<Id> {
        let Some(routine) = double::routine(name) else {
            return self.refuse(&format!("compute `{name}` of an `f64`"), "convert it to an `f32`");
        };
        self.lanewise(args, &mut |this, lanes| this.call_routine(routine, lanes))
    }

    fn call_routine(&mut self, routine: Routine, args: &[Id]) -> Flow<Id> {
        let known: Option<Vec<Words>> =
            args.iter().map(|&arg| self.inst(arg)?.known.clone()).collect();
        if known.is_none() && !self.is_for_32_bits {
            self.doubles.note_work(self.b.span());
            let result = self.call_hole(
                &routine.hole,
                args.iter().copied().map(Val::Data).collect(),
                false,
            )?;
            return self.read(result);
        }
        let mut given = known.iter().flatten().flatten().copied();
        let (ty, words) =
            self.computed(|types| (routine.fold)(&mut || given.next().unwrap_or(0), types))?;
        Ok(if known.is_some() { self.b.literal(ty, words) } else { self.unknown(ty) })
    }

    pub(super) fn emulated_binary(&mut self, op: BinaryOp, left: Id, right: Id) -> Flow<Id> {
        match (op, self.rank(left), self.rank(right)) {
            (Multiply, 2, 1) => self.helper("combination_of", &[left, right]),
            (Multiply, 1, 2) => self.helper("dots_with", &[right, left]),
            (Multiply, 2, 2) => self.helper("matrix_product", &[left, right]),
            (_, 0, 0) if self.is_double(self.b.ty(left)) => self.double_binary(op, left, right),
            (_, 0, 0) => self.signed_binary(op, left, right),
            _ => self.lanewise(&[left, right], &mut |this, lanes| {
                this.binary_of(op, lanes[0], lanes[1])
            }),
        }
    }

    fn double_binary(&mut self, op: BinaryOp, left: Id, right: Id) -> Flow<Id> {
        let name = match op {
            Add => "add",
            Subtract => "subtract",
            Multiply => "multiply",
            Divide => "divide",
            Remainder => "remainder",
            Equal | NotEqual => "equal",
            Less | Greater => "less",
            _ => "less_or_equal",
        };
        let is_mirrored = matches!(op, Greater | GreaterEqual);
        let result =
            self.routine(name, &if is_mirrored { [right, left] } else { [left, right] })?;
        Ok(if op == NotEqual { self.b.unary(UnaryOp::Not, result) } else { result })
    }

    fn signed_binary(&mut self, op: BinaryOp, left: Id, right: Id) -> Flow<Id> {
        let ty = self.b.ty(left);
        if self.is_for_32_bits {
            return Ok(self.unknown(if op.is_comparison() { Type::BOOL } else { ty }));
        }
        let left = self.bits_of(left);
        let right = if op.is_shift() { right } else { self.bits_of(right) };
        let result = match op {
            Divide => self.helper("i64_divide", &[left, right])?,
            Remainder => self.helper("i64_remainder", &[left, right])?,
            ShiftRight => self.helper("i64_shift_right", &[left, right])?,
            Less | LessEqual | Greater | GreaterEqual => {
                let sign = self.b.u64(1 << 63);
                let [left, right] = [left, right].map(|side| self.b.binary(Xor, side, sign));
                self.b.binary(op, left, right)
            }
            _ => self.b.binary(op, left, right),
        };
        Ok(if op.is_comparison() { result } else { self.with_bits(ty, result) })
    }

    pub(super) fn emulated_intrinsic(&mut self, intrinsic: Intrinsic, args: &[Id]) -> Flow<Id> {
        let ty = self.b.ty(args[0]);
        let name = intrinsic.name();
        match intrinsic {
            Intrinsic::Select => self.emulated_select(args),
            Intrinsic::Transpose => {
                let columns = self.parts(Val::Data(args[0]))?;
                let mut rows = Vec::new();
                for at in 0..columns.len() as u32 {
                    let row = Vec::from_iter(columns.iter().map(|&column| self.b.part(column, at)));
                    rows.push(self.gathered(&row)?);
                }
                self.gathered(&rows)
            }
            // Those of a scalar skip a NaN, and glam's do not.
            Intrinsic::Min | Intrinsic::Max | Intrinsic::Clamp
                if self.wide(ty) == Some(Wide::F64) =>
            {
                self.routine(name, args)
            }
            Intrinsic::Abs if self.is_double(ty) => self.routine(name, args),
            _ => match format!("wide_{}", name.to_lowercase()) {
                helper if library::method(Type::Void, false, &helper).is_some() => {
                    self.helper(&helper, args)
                }
                _ => self.routine(name, args),
            },
        }
    }

    fn emulated_select(&mut self, args: &[Id]) -> Flow<Id> {
        // Any other array is chosen whole.
        if matches!(self.stand_in(self.b.ty(args[0])), Type::Array(_)) {
            return Ok(self.b.intrinsic(Intrinsic::Select, args));
        }
        self.lanewise(args, &mut |this, lanes| {
            let [otherwise, then] = [lanes[0], lanes[1]].map(|side| this.bits_of(side));
            let bits = this.b.intrinsic(Intrinsic::Select, &[otherwise, then, lanes[2]]);
            Ok(this.with_bits(this.b.ty(lanes[0]), bits))
        })
    }
}
