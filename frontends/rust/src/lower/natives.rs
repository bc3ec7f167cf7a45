//! Intrinsics, and the methods that the library declares with no body.

use super::*;
use typeshade_core::analysis::float_bounds;
use typeshade_core::data::{Declared, Describe};

/// Those of them that take `&mut self`.
pub(super) const TAKE_MUT: [&str; 9] = [
    "iter_mut",
    "chunks_mut",
    "chunks_exact_mut",
    "by_ref",
    "next",
    "any",
    "all",
    "find",
    "position",
];

impl Lowerer<'_> {
    /// A call of WGSL's built-in. A tuple, such as coordinates and a layer, is several arguments.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, args: Vec<Val>) -> Flow {
        let takes_place = intrinsic.is_atomic() || intrinsic == Intrinsic::WorkgroupUniformLoad;
        let mut ids = Vec::new();
        for arg in args {
            match arg {
                Val::Ref(place, _) | Val::Place(place) if takes_place && ids.is_empty() => {
                    ids.push(place)
                }
                _ if intrinsic.is_texture()
                    && matches!(self.ty(&arg), Type::Void | Type::Struct(_)) =>
                {
                    for at in 0..2 {
                        ids.push(self.part(arg.clone(), at).and_then(|part| self.read(part))?);
                    }
                }
                _ => ids.push(self.read(arg)?),
            }
        }
        let result = self.intrinsic_of(intrinsic, &ids)?;
        Ok(if self.b.ty(result) == Type::Void { Val::UNIT } else { Val::Data(result) })
    }

    /// As [`intrinsic`](Self::intrinsic), for the library: its generic arguments all take the type of
    /// the widest.
    pub(super) fn library_intrinsic(&mut self, node: Node) -> Flow {
        let Target::Intrinsic(intrinsic) = self.target(node) else { return Err(Stop) };
        let is_literal = |node: &Node| matches!(node.kind, NodeKind::Int | NodeKind::Float);
        let args = node
            .children()
            .map(|arg| if is_literal(&arg) { Ok(Val::UNIT) } else { self.expr(arg) });
        let mut args = args.collect::<Flow<Vec<_>>>()?;
        let roles: Vec<Operand> = intrinsic.operands(Type::Void).collect();
        let generic = || {
            args.iter()
                .zip(&roles)
                .filter(|(_, role)| matches!(role, Operand::T | Operand::Condition))
        };
        let scalar = generic()
            .filter(|(_, role)| **role == Operand::T)
            .find_map(|(arg, _)| self.lane(self.ty(arg)));
        let shape = generic()
            .map(|(arg, _)| self.ty(arg))
            .find(|ty| matches!(ty, Type::Vector(..)))
            .unwrap_or_default();

        for ((arg, node), role) in args.iter_mut().zip(node.children()).zip(&roles) {
            if is_literal(&node) {
                *arg = Val::Data(self.literal(node, scalar)?);
            }
            if *role == Operand::T && matches!(self.ty(arg), Type::Scalar(_)) {
                let value = self.read(arg.clone())?;
                *arg = Val::Data(self.b.widen(value, shape));
            }
        }
        self.intrinsic(intrinsic, args)
    }

    pub(super) fn native(
        &mut self,
        name: &'static str,
        subject: Subject,
        mut args: Vec<Val>,
    ) -> Flow {
        // An iterator of the author's may be `Copy`, and the original used again.
        let is_own = self.own_source(&args[0]).is_some();
        if is_own && !TAKE_MUT.contains(&name) {
            args[0] = self.settled(args[0].clone());
        }
        let first = args[0].clone();
        match name {
            "order_of" | "is_less" | "is_equal" | "is_a_number" | "contains" => {
                let comparison = subject.comparison.ok_or(Stop)?;
                self.by_comparison(name, comparison.0, args).map(Val::Data)
            }
            "must_be_short" => self.must_be_short(&first),
            "chunks" | "chunks_mut" | "chunks_exact" | "chunks_exact_mut" | "windows" => {
                let slice = self.borrow(first, name.ends_with("_mut"))?;
                let pieces = ["chunks_exact", "chunks", "windows"]
                    .into_iter()
                    .find(|own| name.starts_with(own));
                Ok(Val::Parts(
                    Form::Iterator(pieces.ok_or(Stop)?),
                    vec![slice, args.swap_remove(1)],
                ))
            }
            "as_chunks" => self.in_arrays(first, subject.ty),
            "remainder" => self.remainder(&first),
            "len" => self.item_count(&first).map(Val::Data),
            "iter" | "iter_mut" => Ok(Val::Parts(
                Form::Iterator("iter"),
                vec![self.borrow(first, name == "iter_mut")?],
            )),
            "by_ref" => self.borrow(first, true),
            "copy_of" => self.copy_of(first),
            "map" | "each_of" if !is_own && !matches!(first, Val::Parts(..)) => {
                let (length, array) =
                    (self.part_count(&first).unwrap_or(0), self.settled(first.dereferenced()));
                self.tabulate(length, &mut |this, index| {
                    let element = this.element(array.clone(), Val::Data(index))?;
                    this.apply(args[1].clone(), vec![element])
                })
            }
            "filter" | "take_while" | "rev" | "step_by" | "enumerate" | "zip" | "skip" | "take"
            | "map" | "copied" | "cloned" => Ok(Val::Parts(Form::Iterator(name), args)),
            "sum" | "product" | "fold" | "any" | "all" | "for_each" | "count" | "reduce"
            | "next" | "find" | "position" => self.consume(name, subject, args),
            "then_some" => {
                let is_some = self.read(first)?;
                self.option(is_some, args.swap_remove(1))
            }
            "tabulate" => {
                let length = self.part_count(&first).unwrap_or(0);
                self.tabulate(length, &mut |this, index| {
                    this.apply(args[1].clone(), vec![Val::Data(index)])
                })
            }
            "reversed" => {
                let mut elements = self.parts(first)?;
                elements.reverse();
                self.array(&elements)
            }
            "bytes_of" => {
                let count = self.width(self.ty(&first), subject.bits) / 8;
                let bytes = self.b.array(Type::U32, Some(Extent::Fixed(count)));
                self.reinterpreted(first, subject.bits, bytes, 8).map(Val::Data)
            }
            "scalars" => {
                let scalars = self.scalars(args)?;
                self.array(&scalars)
            }
            "columns" => {
                let columns = self.parts(first)?;
                self.array(&columns)
            }
            "across" | "across_reversed" => {
                let mut lanes: Vec<Val> = self.parts(first)?.into_iter().map(Val::Data).collect();
                if name == "across_reversed" {
                    lanes.reverse();
                }
                let start = lanes.first().cloned().ok_or(Stop)?;
                lanes
                    .into_iter()
                    .skip(1)
                    .try_fold(start, |so_far, lane| self.apply(args[1].clone(), vec![so_far, lane]))
            }
            _ => {
                let ids = args.into_iter().map(|arg| self.read(arg)).collect::<Flow<Vec<_>>>()?;
                self.on_numbers(name, subject, &ids).map(Val::Data)
            }
        }
    }

    fn on_numbers(&mut self, name: &str, subject: Subject, args: &[Id]) -> Flow<Id> {
        let (value, ty) = (args[0], self.b.ty(args[0]));
        let lane = self.lane(ty).unwrap_or(ty);
        let second = args.get(1).and_then(|&second| self.known(second)).unwrap_or_default();
        let bounds = || float_bounds(self.b.body(), value);
        Ok(match name {
            "is_constant" => self.boolean(self.known(value).is_some()),
            "is_float" => self.boolean(self.stand_in(ty).is_float()),
            "is_double" => self.boolean(self.is_double(ty)),
            "at_least" => self.boolean(ty.is_float() && *bounds().start() >= second),
            "at_most" => self.boolean(ty.is_float() && *bounds().end() <= second),
            "zeroed" => self.b.zero(ty),
            "at_most_of" if ty == Type::U64 => self.b.at_most(value, args[1]),
            "at_most_of" => value,
            "part_of" => self.b.part(value, second as u32),
            "like" => self.b.construct(ty, &args[1..]),

            "to_bits" if self.is_double(ty) => self.bits_of(value),
            "to_bits" => self.b.bitcast(value, ty.with_scalar(Scalar::U32)),
            "from_bits" if ty == Type::U64 => {
                let double = self.float_type(true);
                self.with_bits(double, value)
            }
            "from_bits" => self.b.bitcast(value, ty.with_scalar(Scalar::F32)),
            "of_bytes" => {
                self.reinterpreted(Val::Data(value), 8, self.frame.subject.ty, subject.bits)?
            }
            "bits" => self.b.number(Type::U32, self.width(ty, subject.bits)),
            "lowest" => self.integer(lane, self.limits(ty, subject.bits)[0]),
            "highest" => self.integer(lane, self.limits(ty, subject.bits)[1]),
            "wrapped" => self.wrapped(value, subject.bits),
            "shift_count" => self.shift_count(value, subject.bits)?,
            "signed" | "unsigned" if self.is_signed(ty) == (name == "signed") => value,
            "signed" | "unsigned" => {
                let other = match (self.has_64_bits(ty), name) {
                    (true, "signed") => self.type_of(i64::describe)?,
                    (true, _) => Type::U64,
                    (false, "signed") => Type::I32,
                    (false, _) => Type::U32,
                };
                self.cast_to(value, other, subject.bits)?
            }
            _ if name.starts_with("as_") => {
                self.cast_to(value, self.lane(subject.ty).ok_or(Stop)?, subject.bits)?
            }

            "unrolled_power" => (1..second as u32)
                .try_fold(value, |product, _| self.binary_of(BinaryOp::Multiply, product, value))?,
            "outcome" => {
                let result =
                    self.b.type_with(|types| <Result<u32, u32>>::DECLARATION.ty(types, &[ty; 2]));
                let [done, failed] = [0, 1]
                    .map(|variant| self.enumerated(result, variant, 1 + variant as u32, &[value]));
                self.b.intrinsic(Intrinsic::Select, &[failed, done, args[1]])
            }
            _ => self.swizzle(name, args)?,
        })
    }

    /// `zyx`, or `with_xz` and its new lanes.
    fn swizzle(&mut self, name: &str, args: &[Id]) -> Flow<Id> {
        let lanes: Vec<u8> = name
            .trim_start_matches("with_")
            .bytes()
            .map(|lane| lane.wrapping_sub(b'x').min(3))
            .collect();
        let parts: Vec<Id> = match *args {
            [vector, new] => {
                let count = self.part_count(&Val::Data(vector)).unwrap_or(0) as u8;
                let part = |lane| match lanes.iter().position(|&changed| changed == lane) {
                    Some(_) if lanes.len() == 1 => new,
                    Some(at) => self.b.part(new, at as u32),
                    None => self.b.part(vector, lane.into()),
                };
                (0..count).map(part).collect()
            }
            _ if self.is_emulated(self.b.ty(args[0])) => {
                lanes.iter().map(|&lane| self.b.part(args[0], lane.into())).collect()
            }
            _ => return Ok(self.b.swizzle(args[0], &lanes)),
        };
        self.gathered(&parts)
    }

    pub(super) fn parts(&mut self, val: Val) -> Flow<Vec<Id>> {
        let (count, whole) = (self.part_count(&val).unwrap_or(0), self.read(val)?);
        Ok((0..count).map(|at| self.b.part(whole, at)).collect())
    }
}
