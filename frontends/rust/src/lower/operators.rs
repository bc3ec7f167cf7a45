//! Operators, `as` and `From`.

use super::*;
use crate::operators::Kind as Operand;

fn is_bare_literal(node: Node) -> bool {
    matches!(node.kind, NodeKind::Int | NodeKind::Float) && node.number.is_none()
}

impl Lowerer<'_> {
    pub(super) fn operator(&mut self, node: Node) -> Flow {
        let result = match node.kind {
            NodeKind::Unary => self.unary(node),
            NodeKind::Binary => self.binary(node),
            NodeKind::Update => self.update(node).map(|()| Val::UNIT),
            NodeKind::Cast => self.cast(node),
            _ => {
                let [left, right] = node.parts();
                let left = self.operand(left)?;
                self.short_circuit(node.kind == NodeKind::And, left, right).map(Val::Data)
            }
        };
        result.map(|value| self.unfolded(value))
    }

    /// The hole of an operator that the author defined.
    pub(super) fn own(&self, node: Node) -> Option<&'static Hole> {
        self.hole(node).filter(|hole| matches!(hole.target, Target::Function(_)))
    }

    /// The kinds of a built-in operator's operands, and the `Describe::BITS` of the first.
    fn kinds(&self, node: Node) -> ([Operand; 2], u8) {
        match self.hole(node) {
            Some(&Hole { target: Target::Builtin(kinds, _), bits, .. }) => (kinds, bits),
            _ => ([Operand::Other; 2], 0),
        }
    }

    fn unary(&mut self, node: Node) -> Flow {
        let operand = self.value(node.parts::<1>()[0])?;
        self.at(node);
        if let Some(own) = self.own(node) {
            return self.call_hole(own, vec![operand], false);
        }
        let operand = self.read(operand)?;
        let inner = self.unwrapped(operand).unwrap_or(operand);
        let result = if node.text == "Neg" { self.negated(inner)? } else { self.inverted(inner)? };
        self.as_result(result, operand, self.kinds(node).1).map(Val::Data)
    }

    /// Makes the result of an operator a value of the type of its first operand again.
    fn as_result(&mut self, result: Id, operand: Id, bits: u8) -> Flow<Id> {
        let ty = self.b.ty(operand);
        let mut result = self.wrapped(result, bits);
        if self.is_library_struct(ty, "Wrapping") {
            result = self.b.construct(ty, &[result]);
        }
        let result = self.marked_by_width(self.subject_of(ty, bits), "", Val::Data(result))?;
        self.read(result)
    }

    /// One operand of an operator, given the other if that is lowered already.
    ///
    /// A bare literal has no hole. The operator's tells its type, and in the library the other operand does.
    fn side(&mut self, operator: Node, at: usize, other: Option<&Val>) -> Flow {
        let node = operator.parts::<2>()[at];
        if !is_bare_literal(node) {
            return self.value(node);
        }
        let ty = match self.hole(operator) {
            Some(&Hole { operands: Some(names), .. }) => self.float_type(names[at]() == "f64"),
            Some(&Hole { target: Target::Builtin(_, ty), .. }) => self.type_of(ty)?,
            _ => other.map_or(Type::Void, |other| self.ty(other)),
        };
        self.literal(node, self.lane(ty)).map(Val::Data)
    }

    fn binary(&mut self, node: Node) -> Flow {
        let (left, right) = if is_bare_literal(node.parts::<1>()[0]) {
            let right = self.side(node, 1, None)?;
            (self.side(node, 0, Some(&right))?, right)
        } else {
            let left = self.side(node, 0, None)?;
            let right = self.side(node, 1, Some(&left))?;
            (left, right)
        };
        self.operate(node, left, right)
    }

    fn operate(&mut self, node: Node, left: Val, right: Val) -> Flow {
        self.at(node);
        let op = BinaryOp::from_name(node.text).ok_or(Stop)?;
        let result = match (op, self.hole(node), self.own(node)) {
            (BinaryOp::Equal, Some(hole), _) => self.equal(hole, left, right)?,
            (BinaryOp::NotEqual, Some(hole), _) => self.not_equal(hole, left, right)?,
            (_, Some(hole), _) if op.is_comparison() => {
                self.is_in_order(op, hole, [left, right])?
            }
            (_, _, Some(own)) => return self.call_hole(own, vec![left, right], false),
            _ => {
                let left = self.number_in(left)?;
                let right = self.number_in(right)?;
                self.built_in(op, node, left, right)?
            }
        };
        Ok(Val::Data(result))
    }

    /// An operand of a built-in operator, which may be a reference that was coerced.
    pub(super) fn number_in(&mut self, operand: Val) -> Flow<Id> {
        let operand = self.coerced(operand, None, Access::Read)?;
        self.read(operand)
    }

    /// An operator of Rust's or of glam's.
    fn built_in(&mut self, op: BinaryOp, node: Node, left: Id, right: Id) -> Flow<Id> {
        let (kinds, bits) = self.kinds(node);
        let [first, mut second] = [left, right].map(|side| self.unwrapped(side).unwrap_or(side));
        if op.is_shift() {
            second = self.shift_count(second, bits)?;
        }
        let result = self.arithmetic(op, kinds, first, second)?;
        let stays_in_range = matches!(
            op,
            BinaryOp::And
                | BinaryOp::Or
                | BinaryOp::Xor
                | BinaryOp::Remainder
                | BinaryOp::ShiftRight
        );
        match bits {
            _ if op.is_comparison() => Ok(result),
            8 | 16 if stays_in_range => self.as_result(result, left, 0),
            _ => self.as_result(result, left, bits),
        }
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        kinds: [Operand; 2],
        mut left: Id,
        mut right: Id,
    ) -> Flow<Id> {
        let is_affine = [left, right].map(|side| self.is_library_struct(self.b.ty(side), "Affine"));
        match (op, self.b.ty(left), self.b.ty(right)) {
            _ if is_affine == [true; 2] => return self.helper("affine_product", &[left, right]),
            _ if is_affine[0] => left = self.helper("matrix_of", &[left])?,
            _ if is_affine[1] => right = self.helper("matrix_of", &[right])?,
            (BinaryOp::Multiply, _, other)
                if kinds[0] == Operand::Quat && self.lane(other) != Some(other) =>
            {
                let name = if kinds[1] == Operand::Quat { "mul_quat" } else { "mul_vec3" };
                let product =
                    self.call_on_quaternion(name, vec![Val::Data(left), Val::Data(right)])?;
                return self.read(product);
            }
            (BinaryOp::Remainder, ..) if kinds.contains(&Operand::Simd) => {
                return self.refuse(
                    "use `%` on a `Vec4` or a `Vec3A`, which glam floors on some CPUs and truncates on others",
                    "write `v.rem_euclid(Vec4::splat(m))`, which is never negative, or `v.map(|lane| lane % m)`",
                );
            }
            (BinaryOp::Divide, Type::Matrix { .. }, _) => {
                return self.library_method("div_scalar", &[left, right]);
            }
            (BinaryOp::Divide, _, Type::Matrix { .. }) => {
                let reciprocals = self.library_method("recip", &[right])?;
                return Ok(self.b.binary(BinaryOp::Multiply, left, reciprocals));
            }
            (_, Type::BOOL, _) if op.is_comparison() => {
                [left, right] = [left, right].map(|side| self.b.convert(side, Scalar::U32))
            }
            _ => {}
        }
        self.binary_of(op, left, right)
    }

    /// `==` or `!=` as Rust has them: one `bool` for the whole of two values.
    pub(super) fn compare_whole(&mut self, op: BinaryOp, left: Id, right: Id) -> Flow<Id> {
        let (ty, is_equal) = (self.b.ty(left), op == BinaryOp::Equal);
        let Some(count) = self.part_count(&Val::Data(left)).filter(|_| ty.lanes().is_none()) else {
            let lanes = self.binary_of(op, left, right)?;
            let reduce = if is_equal { Intrinsic::All } else { Intrinsic::Any };
            let is_one = self.b.ty(lanes) == Type::BOOL;
            return Ok(if is_one { lanes } else { self.b.intrinsic(reduce, &[lanes]) });
        };
        let mut whole = None;
        for at in 0..count {
            let [left, right] = [left, right].map(|side| self.b.part(side, at));
            let part = self.compare_whole(op, left, right)?;
            whole = Some(whole.map_or(part, |whole| self.logical(is_equal, whole, part)));
        }
        whole.ok_or(Stop)
    }

    /// `left && right` or `left || right`, both already computed, without a side that is known.
    pub(super) fn logical(&mut self, is_and: bool, left: Id, right: Id) -> Id {
        match (self.truth(left), self.truth(right)) {
            (Some(known), _) => [left, right][usize::from(known == is_and)],
            (_, Some(known)) => [right, left][usize::from(known == is_and)],
            _ => self.b.binary(if is_and { BinaryOp::And } else { BinaryOp::Or }, left, right),
        }
    }

    /// `left && right` or `left || right`, where `right` runs only if it matters.
    pub(super) fn short_circuit(&mut self, is_and: bool, left: Id, right: Node) -> Flow<Id> {
        if self.truth(left) == Some(!is_and) {
            return Ok(left);
        }
        if self.truth(left).is_some() || self.is_harmless(right) {
            let right = self.operand(right)?;
            return Ok(self.logical(is_and, left, right));
        }
        // What a `let` binds must outlast the block, so only the value that it tests is made there.
        let (pattern, value) = match right.kind {
            NodeKind::Test => (Some(right.parts::<1>()[0]), right.parts::<2>()[1]),
            _ => (None, right),
        };
        if pattern.is_some() && self.is_harmless(value) {
            let fits = self.operand(right)?;
            return Ok(self.logical(is_and, left, fits));
        }
        if Access::of_patterns(pattern.into_iter()) == Access::Write {
            return self
                .refuse("use `ref mut` on this after `&&`", "give the `let` an `if` of its own");
        }
        let result = if pattern.is_some() {
            self.b.var_zeroed("tested", Type::Void)
        } else {
            self.b.var("holds", left)
        };
        let so_far = if pattern.is_some() { left } else { self.b.load(result) };
        let matters = if is_and { so_far } else { self.b.unary(UnaryOp::Not, so_far) };
        self.b.begin_if(matters);
        let _ = self.flow(value, flow::Dest::Store(result));
        self.b.end();
        let result = self.b.load(result);
        let Some(pattern) = pattern else { return Ok(result) };
        let fits = self.test(pattern, Val::Data(result))?;
        Ok(self.logical(is_and, left, fits))
    }

    /// Whether computing an expression when Rust would not makes no difference, and costs little.
    pub(super) fn is_harmless(&self, node: Node) -> bool {
        let is_pure = |hole: &Hole| match hole.target {
            Target::Intrinsic(intrinsic) => {
                intrinsic.row().effects == Effects::default() && !intrinsic.is_texture()
            }
            _ => true,
        };
        !node.any(&mut |node| match node.kind {
            NodeKind::Local => self.frame.locals[node.number.unwrap_or(0)]
                .1
                .any(&|val| matches!(val, Val::Parts(Form::Code(_) | Form::State, _))),
            NodeKind::Bool
            | NodeKind::Int
            | NodeKind::U32
            | NodeKind::Usize
            | NodeKind::UsizeBits
            | NodeKind::Float
            | NodeKind::F32
            | NodeKind::F64
            | NodeKind::Constant
            | NodeKind::Zero
            | NodeKind::Field
            | NodeKind::Deref
            | NodeKind::Ref
            | NodeKind::Tuple
            | NodeKind::Range => false,
            NodeKind::And
            | NodeKind::Or
            | NodeKind::Cast
            | NodeKind::Glam
            | NodeKind::Test
            | NodeKind::Matches
            | NodeKind::Arm
            | NodeKind::Absent
            | NodeKind::Wild
            | NodeKind::Bind
            | NodeKind::Some
            | NodeKind::None
            | NodeKind::Variant
            | NodeKind::Rest => false,
            NodeKind::Unary | NodeKind::Binary | NodeKind::Index => self.own(node).is_some(),
            NodeKind::Call => {
                !matches!(node.parts::<1>()[0].kind, NodeKind::Glam | NodeKind::Library)
            }
            NodeKind::Library | NodeKind::Intrinsic => false,
            NodeKind::Method => match self.target(node) {
                Target::Library(def, _) => {
                    self.receiver_mode(node) == "mut"
                        || def.name == "clone"
                        || !def.holes.iter().all(is_pure)
                }
                target => !matches!(target, Target::Nothing),
            },
            _ => true,
        })
    }

    fn update(&mut self, node: Node) -> Flow<()> {
        let [place] = node.parts();
        let (place, value) = if self.kinds(node).0 == [Operand::Primitive; 2] {
            let start = self.b.body().len();
            let value = self.side(node, 1, None)?;
            let middle = self.b.body().len();
            let place = self.place(place, Access::Write)?;
            self.check_order(start, middle)?;
            (place, value)
        } else {
            let place = self.place(place, Access::Write)?;
            let value = self.side(node, 1, Some(&place))?;
            (place, value)
        };
        self.at(node);
        if let Some(own) = self.own(node) {
            return self.call_hole(own, vec![place, value], true).map(drop);
        }
        let (value, old) = (self.read(value)?, self.read(place.clone())?);
        let new = self.built_in(BinaryOp::from_name(node.text).ok_or(Stop)?, node, old, value)?;
        self.store(place, Val::Data(new))
    }

    /// For numbers, Rust evaluates the right of `+=` first, unless their type is a parameter. A generic
    /// function does not show which it is, so there the order of the two sides must not matter.
    fn check_order(&mut self, start: usize, middle: usize) -> Flow<()> {
        if Node::first(self.frame.def.syntax).is_none_or(|(root, _)| !root.text.contains("generic"))
        {
            return Ok(());
        }
        let body = self.b.body();
        let touched = |insts: &[Inst]| {
            let accesses =
                insts.iter().filter(|inst| matches!(inst.op, Op::Load | Op::Store | Op::Call(_)));
            let places = accesses
                .flat_map(|inst| inst.args.iter().map(move |&arg| (arg, inst.op != Op::Load)));
            let places =
                places.filter(|&(arg, _)| body.get(arg).is_some_and(|inst| inst.kind == Kind::Mut));
            Vec::from_iter(places.map(|(place, is_written)| (body.root(place), is_written)))
        };
        let right = touched(&body.items()[start..middle]);
        let left = touched(&body.items()[middle..]);
        if right.iter().any(|a| left.iter().any(|b| a.0 == b.0 && (a.1 || b.1))) {
            return self.refuse(
                "tell which side of this assignment a generic function evaluates first",
                "compute the right side in a `let`",
            );
        }
        Ok(())
    }
}
