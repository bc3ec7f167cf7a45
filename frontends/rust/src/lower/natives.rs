//! Intrinsics, and the methods that the library declares with no body.

use super::*;
use typeshade_core::analysis::float_bounds;
use typeshade_core::data::Declared;

/// Those of them that take `&mut self`.
pub(super) const TAKE_MUT: [&str; 7] =
    ["iter_mut", "by_ref", "next", "any", "all", "find", "position"];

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
        let result = self.b.intrinsic(intrinsic, &ids);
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
            .find_map(|(arg, _)| self.lane_type(arg));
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
        self_type: Type,
        mut args: Vec<Val>,
    ) -> Flow {
        let first = args[0].clone();
        let data = |id| Ok(Val::Data(id));
        match name {
            "len" => self.item_count(&first).map(Val::Data),
            "iter" | "iter_mut" => Ok(Val::Parts(
                Form::Iterator("iter"),
                vec![self.borrow(first, name == "iter_mut")?],
            )),
            "into_iter" => Ok(Val::Parts(Form::Iterator("iter"), vec![self.settled(first)])),
            "by_ref" => self.borrow(first, true),
            "copy_of" => self.copy_of(first),
            "map" if !matches!(first, Val::Parts(..)) => {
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
            | "next" | "find" | "position" => self.consume(name, self_type, args),
            "contains" => self.contains(first, args.swap_remove(1)).map(Val::Data),
            "then_some" => {
                let is_some = self.read(first)?;
                self.option(is_some, args.swap_remove(1))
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
                data(self.on_numbers(name, &ids))
            }
        }
    }

    fn on_numbers(&mut self, name: &str, args: &[Id]) -> Id {
        let (value, ty) = (args[0], self.b.ty(args[0]));
        let second = args.get(1).and_then(|&second| self.known(second)).unwrap_or_default();
        match name {
            "is_constant" => self.boolean(self.known(value).is_some()),
            "zeroed" => self.b.zero(ty),
            "at_most_of" if ty == Type::U64 => self.b.at_most(value, args[1]),
            "at_most_of" => value,
            "is_float" => self.boolean(ty.is_float()),
            "at_least" => self.boolean(*float_bounds(self.b.body(), value).start() >= second),
            "at_most" => self.boolean(*float_bounds(self.b.body(), value).end() <= second),
            "to_bits" => self.b.bitcast(value, ty.with_scalar(Scalar::U32)),
            "from_bits" => self.b.bitcast(value, ty.with_scalar(Scalar::F32)),
            "unrolled_power" => (1..second as u32)
                .fold(value, |product, _| self.b.binary(BinaryOp::Multiply, product, value)),
            "outcome" => {
                let result =
                    self.b.type_with(|types| <Result<u32, u32>>::DECLARATION.ty(types, &[ty; 2]));
                let [done, failed] = [0, 1]
                    .map(|variant| self.enumerated(result, variant, 1 + variant as u32, &[value]));
                self.b.intrinsic(Intrinsic::Select, &[failed, done, args[1]])
            }
            _ => self.swizzle(name, args),
        }
    }

    /// `zyx`, or `with_xz` and its new lanes.
    fn swizzle(&mut self, name: &str, args: &[Id]) -> Id {
        let lanes: Vec<u8> = name
            .trim_start_matches("with_")
            .bytes()
            .map(|lane| lane.wrapping_sub(b'x').min(3))
            .collect();
        let &[vector, new] = args else { return self.b.swizzle(args[0], &lanes) };
        let (ty, count) = (self.b.ty(vector), self.b.ty(vector).lanes().map_or(0, |lanes| lanes.1));
        let parts =
            (0..count).map(|lane| match lanes.iter().position(|&changed| changed == lane) {
                Some(_) if lanes.len() == 1 => new,
                Some(at) => self.b.part(new, at as u32),
                None => self.b.part(vector, lane.into()),
            });
        let parts: Vec<Id> = parts.collect();
        self.b.construct(ty, &parts)
    }

    fn parts(&mut self, val: Val) -> Flow<Vec<Id>> {
        let (count, whole) = (self.part_count(&val).unwrap_or(0), self.read(val)?);
        Ok((0..count).map(|at| self.b.part(whole, at)).collect())
    }

    fn contains(&mut self, range: Val, value: Val) -> Flow<Id> {
        let Val::Parts(Form::Range(closed), ends) = self.what_is_left(range.dereferenced())? else {
            return self.refuse("tell what this contains", "call `contains` on a range");
        };
        let (value, start, end) =
            (self.read(value)?, self.read(ends[0].clone())?, self.read(ends[1].clone())?);
        let after = self.b.binary(BinaryOp::GreaterEqual, value, start);
        let before =
            self.b.binary(if closed { BinaryOp::LessEqual } else { BinaryOp::Less }, value, end);
        Ok(self.logical(true, after, before))
    }
}
