//! Operators, `as` and `From`.

use super::*;
use crate::library;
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

    /// The kinds of a built-in operator's operands. Fails if they are `f64`s.
    fn kinds(&mut self, target: Target) -> Flow<[Operand; 2]> {
        let Target::Builtin(kinds, describe) = target else { return Ok([Operand::Other; 2]) };
        self.type_of(describe).map(|_| kinds)
    }

    fn unary(&mut self, node: Node) -> Flow {
        let operand = self.value(node.parts::<1>()[0])?;
        self.at(node);
        if let Some(own) = self.own(node) {
            return self.call_hole(own, vec![operand], false);
        }
        self.kinds(self.target(node))?;
        let operand = self.read(operand)?;
        Ok(Val::Data(match (node.text, self.b.ty(operand)) {
            ("Neg", Type::Matrix { .. }) => self.b.binary_with(BinaryOp::Multiply, operand, -1),
            ("Neg", _) => self.b.unary(UnaryOp::Negate, operand),
            (_, ty) => self.b.unary(
                if ty.is_integer() || ty == Type::U64 { UnaryOp::Complement } else { UnaryOp::Not },
                operand,
            ),
        }))
    }

    /// The operand on the other side of `first`, whose type a literal of the library takes.
    fn beside(&mut self, first: &Val, node: Node) -> Flow {
        if is_bare_literal(node) {
            self.literal(node, self.lane_type(first)).map(Val::Data)
        } else {
            self.value(node)
        }
    }

    fn binary(&mut self, node: Node) -> Flow {
        let [left, right] = node.parts();
        let (left, right) = if is_bare_literal(left) {
            let right = self.value(right)?;
            (self.beside(&right, left)?, right)
        } else {
            let left = self.value(left)?;
            let right = self.beside(&left, right)?;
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
            (_, _, Some(own)) => return self.call_hole(own, vec![left, right], false),
            _ => {
                let kinds = self.kinds(self.target(node))?;
                let left = self.number_in(left)?;
                let right = self.number_in(right)?;
                self.arithmetic(op, kinds, left, right)?
            }
        };
        Ok(Val::Data(result))
    }

    /// An operand of a built-in operator, which may be a reference that was coerced.
    fn number_in(&mut self, operand: Val) -> Flow<Id> {
        let operand = self.coerced(operand, None, Access::Read)?;
        self.read(operand)
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        kinds: [Operand; 2],
        mut left: Id,
        mut right: Id,
    ) -> Flow<Id> {
        match (op, self.b.ty(left), self.b.ty(right)) {
            (BinaryOp::Multiply, _, Type::Vector(_, lanes)) if kinds[0] == Operand::Quat => {
                let name = if lanes == 4 { "mul_quat" } else { "mul_vec3" };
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
            _ if op.is_shift() => right = self.b.convert(right, Scalar::U32),
            (_, Type::BOOL, _) if op.is_comparison() => {
                [left, right] = [left, right].map(|side| self.b.convert(side, Scalar::U32))
            }
            _ => {}
        }
        Ok(self.b.binary(op, left, right))
    }

    /// `==` or `!=` as Rust has them: one `bool` for the whole of two values.
    pub(super) fn compare_whole(&mut self, op: BinaryOp, left: Id, right: Id) -> Id {
        let (ty, is_equal) = (self.b.ty(left), op == BinaryOp::Equal);
        let Some(count) = self.b.program().types.part_count(ty).filter(|_| ty.lanes().is_none())
        else {
            let lanes = self.b.binary(op, left, right);
            let reduce = if is_equal { Intrinsic::All } else { Intrinsic::Any };
            return if self.b.ty(lanes) == Type::BOOL {
                lanes
            } else {
                self.b.intrinsic(reduce, &[lanes])
            };
        };
        let mut whole = None;
        for at in 0..count {
            let [left, right] = [left, right].map(|side| self.b.part(side, at));
            let part = self.compare_whole(op, left, right);
            whole = Some(whole.map_or(part, |whole| self.logical(is_equal, whole, part)));
        }
        whole.unwrap_or(Id::INVALID)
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
        let ([place, value], kinds) = (node.parts(), self.kinds(self.target(node))?);
        let (place, value) = if kinds == [Operand::Primitive; 2] {
            let start = self.b.body().len();
            let value = self.value(value)?;
            let middle = self.b.body().len();
            let place = self.place(place, Access::Write)?;
            self.check_order(start, middle)?;
            (place, value)
        } else {
            let place = self.place(place, Access::Write)?;
            let value = self.beside(&place, value)?;
            (place, value)
        };
        self.at(node);
        if let Some(own) = self.own(node) {
            return self.call_hole(own, vec![place, value], true).map(drop);
        }
        let (value, old) = (self.read(value)?, self.read(place.clone())?);
        let new =
            self.arithmetic(BinaryOp::from_name(node.text).ok_or(Stop)?, kinds, old, value)?;
        self.store(place, Val::Data(new))
    }

    /// For numbers, Rust evaluates the right of `+=` first, unless their type is a parameter. A generic
    /// function does not show which it is, so there the order of the two sides must not matter.
    fn check_order(&mut self, start: usize, middle: usize) -> Flow<()> {
        if Node::first(self.frame.def.syntax).is_none_or(|(root, _)| root.text != "generic") {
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

    fn cast(&mut self, node: Node) -> Flow {
        let value = self.operand(node.parts::<1>()[0])?;
        self.at(node);
        let Target::Cast(from, to, is_signed) = self.target(node) else {
            let to = Scalar::from_name(node.text).map_or(Type::U64, Type::Scalar);
            return Ok(Val::Data(self.converted(value, to)));
        };
        let saturating = match (self.type_of(from)?, self.type_of(to)?) {
            (Type::F32, Type::I32) => "to_i32",
            (Type::F32, Type::U32) => "to_u32",
            (Type::F32, Type::U64) if self.is_for_32_bits => {
                return self.only_to_compare(Val::Data(value)).map(Val::Data);
            }
            (Type::F32, Type::U64) => "to_usize",
            (from, to) if from == to => return Ok(Val::Data(value)),
            (_, to) => {
                let value = if is_signed { self.b.convert(value, Scalar::I32) } else { value };
                return Ok(Val::Data(self.converted(value, to)));
            }
        };
        let saturating = library::method(Type::Void, saturating).ok_or(Stop)?;
        self.call_def(saturating, Type::F32, vec![Val::Data(value)], false)
    }

    /// `To::from(value)` between types that shaders have.
    pub(super) fn convert(&mut self, to: TypeOf, value: Val) -> Flow {
        let (to, from) = (self.type_of(to)?, self.ty(&value));
        if to == from {
            return self.read(value).map(Val::Data);
        }
        // glam makes an array of masks from a vector of `bool`s, where a vector gets ones.
        let is_mask =
            matches!(to, Type::Array(_)) && self.b.program().types.part(to, 0) == Type::U32;
        if is_mask && from.scalar() == Some(Scalar::Bool) {
            let (lanes, ty) = (self.read(value)?, from.with_scalar(Scalar::U32));
            let (none, all) = (self.b.number(ty, 0), self.b.number(ty, u32::MAX));
            let masks = self.b.intrinsic(Intrinsic::Select, &[none, all, lanes]);
            return self.regroup(to, vec![Val::Data(masks)]).map(Val::Data);
        }
        self.regroup(to, vec![value]).map(Val::Data)
    }
}
