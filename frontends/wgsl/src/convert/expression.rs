//! One expression, given its operands.

use super::*;
use naga::{BinaryOperator, Expression, MathFunction, UnaryOperator};

impl Converter<'_> {
    /// `args` are the operands, in the order of [`walk::operands`].
    pub(super) fn operation(&mut self, expression: &Expression, mut args: Args) -> Id {
        let first = args.first().copied().unwrap_or(Id::INVALID);
        match *expression {
            Expression::Literal(literal) => {
                let literal = self.literal(literal);
                literal.map_or(Id::INVALID, |(scalar, word)| {
                    self.b.literal(Type::Scalar(scalar), Words::from_elem(word, 1))
                })
            }
            Expression::Constant(constant) => self.constant(constant),
            Expression::Override(handle) => self.b.override_(self.overrides[&handle]),
            Expression::GlobalVariable(global) => self.b.global(self.globals[&global]),
            Expression::ZeroValue(ty) => {
                let ty = self.ty(ty);
                self.b.zero(ty)
            }
            Expression::Compose { ty, .. } => {
                let ty = self.ty(ty);
                self.b.construct(ty, &args)
            }
            Expression::Splat { size, .. } => {
                self.b.widen(first, Type::Vector(Scalar::F32, size.into()))
            }
            Expression::Swizzle { size, pattern, .. } => {
                self.b.swizzle(first, &pattern.map(|lane| lane as u8)[..size as usize])
            }
            Expression::AccessIndex { index, .. } => match self.b.body().get(first) {
                // The result of `modf` and its kin need not be a struct where only a member is used.
                Some(Inst { op: Op::Construct, ty: Type::Struct(_), args, .. }) => {
                    args[index as usize]
                }
                _ => self.b.part(first, index),
            },
            Expression::Access { .. } => {
                let index = self.unless_past_the_end(first, args[1]);
                self.b.index(first, index)
            }
            Expression::Load { .. } if matches!(self.b.ty(first), Type::Atomic(_)) => {
                self.b.intrinsic(Intrinsic::AtomicLoad, &args)
            }
            Expression::Load { .. } => self.b.load(first),
            Expression::Unary { op: UnaryOperator::Negate, .. } => {
                self.b.unary(UnaryOp::Negate, first)
            }
            Expression::Unary { op: UnaryOperator::LogicalNot, .. } => {
                self.b.unary(UnaryOp::Not, first)
            }
            Expression::Unary { op: UnaryOperator::BitwiseNot, .. } => {
                self.b.unary(UnaryOp::Complement, first)
            }
            Expression::Binary { op, .. } => {
                // naga makes a vector of the scalar in `v + 1.0`.
                for at in (0..2).filter(|_| binary(op).is_arithmetic()) {
                    if let (Some(Inst { op: Op::Construct, args: lanes, .. }), Type::Vector(..)) =
                        (self.b.body().get(args[at]), self.b.ty(args[1 - at]))
                        && let [lane] = lanes[..]
                    {
                        args[at] = lane;
                    }
                }
                self.b.binary(binary(op), args[0], args[1])
            }
            Expression::As { target, .. } => {
                self.scalar(target).map_or(Id::INVALID, |scalar| self.b.convert(first, scalar))
            }
            Expression::Bitcast { ty, .. } => {
                let ty = self.ty(ty);
                self.b.bitcast(first, ty)
            }
            Expression::Math { fun: MathFunction::Modf, .. } => self.both(
                "modf",
                first,
                [("fract", Intrinsic::ModfFract), ("whole", Intrinsic::ModfWhole)],
            ),
            Expression::Math { fun: MathFunction::Frexp, .. } => self.both(
                "frexp",
                first,
                [("fract", Intrinsic::FrexpFract), ("exp", Intrinsic::FrexpExp)],
            ),
            Expression::ImageSample { gather, level, depth_ref, offset, clamp_to_edge, .. } => {
                let at = args.len() - usize::from(offset.is_some());
                let is_depth =
                    matches!(self.b.ty(first), Type::Texture(texture) if texture.is_depth());
                if let Some(component) = gather.filter(|_| !is_depth) {
                    args.insert(at, self.b.number(Type::I32, component as u8));
                }
                self.b.intrinsic(
                    intrinsics::of_sample(
                        gather.is_some(),
                        level,
                        depth_ref.is_some(),
                        clamp_to_edge,
                    ),
                    &args,
                )
            }
            _ => match intrinsics::of_expression(expression) {
                Ok(intrinsic) => self.b.intrinsic(intrinsic, &args),
                Err(lacking) => self.refuse(lacking),
            },
        }
    }

    /// A constant index past the end is an error, but a `let` of one is no constant to WGSL.
    fn unless_past_the_end(&mut self, base: Id, index: Id) -> Id {
        let count =
            self.b.program().types.part_count(self.b.ty(base)).map_or(f64::INFINITY, f64::from);
        let known = self.b.body().get(index).and_then(|index| index.numbers()?.next());
        if known.is_none_or(|known| (0.0..count).contains(&known)) {
            index
        } else {
            self.hidden("index", index)
        }
    }

    /// The same value, by way of a variable, so that nothing takes it for a constant.
    pub(super) fn hidden(&mut self, name: &str, value: Id) -> Id {
        let variable = self.b.var(name, value);
        self.b.load(variable)
    }

    /// The struct that `modf` or `frexp` gives, whose members are two of our functions.
    fn both(&mut self, function: &str, argument: Id, members: [(&str, Intrinsic); 2]) -> Id {
        let parts =
            members.map(|(name, intrinsic)| (name, self.b.intrinsic(intrinsic, &[argument])));
        let name = match self.b.ty(argument).lanes() {
            Some((scalar, 1)) => format!("{function}_result_{scalar}"),
            Some((scalar, count)) => format!("{function}_result_vec{count}_{scalar}"),
            None => return Id::INVALID,
        };
        self.gather(&name, parts)
    }

    /// A value of one of WGSL's own structs, under the name that naga has for it.
    pub(super) fn gather(&mut self, name: &str, parts: [(&str, Id); 2]) -> Id {
        let members = parts.map(|(name, part)| Member::new(name, self.b.ty(part)));
        let ty = self.b.structure(name, members.into());
        self.b.construct(ty, &parts.map(|part| part.1))
    }
}

fn binary(op: BinaryOperator) -> BinaryOp {
    use BinaryOperator::*;
    match op {
        Add => BinaryOp::Add,
        Subtract => BinaryOp::Subtract,
        Multiply => BinaryOp::Multiply,
        Divide => BinaryOp::Divide,
        Modulo => BinaryOp::Remainder,
        Equal => BinaryOp::Equal,
        NotEqual => BinaryOp::NotEqual,
        Less => BinaryOp::Less,
        LessEqual => BinaryOp::LessEqual,
        Greater => BinaryOp::Greater,
        GreaterEqual => BinaryOp::GreaterEqual,
        And | LogicalAnd => BinaryOp::And,
        InclusiveOr | LogicalOr => BinaryOp::Or,
        ExclusiveOr => BinaryOp::Xor,
        ShiftLeft => BinaryOp::ShiftLeft,
        ShiftRight => BinaryOp::ShiftRight,
    }
}
