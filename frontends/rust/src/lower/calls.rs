//! Calls: from a call's syntax to the code that it runs.

use super::instances::Code;
use super::*;
use crate::double;

impl Lowerer<'_> {
    pub(super) fn call(&mut self, node: Node) -> Flow {
        let callee = self.expr(node.parts::<1>()[0])?;
        let args = self.values(node.children().skip(1))?;
        self.at(node);
        self.apply(callee, args)
    }

    pub(super) fn raw(&mut self, node: Node) -> Flow {
        let Target::Raw(spellings) = self.target(node) else { return Err(Stop) };
        let operands = self.values(node.children())?.into_iter().map(|operand| match operand {
            Val::Ref(variable, true) => Ok(variable),
            value => self.read(value),
        });
        let operands = operands.collect::<Flow<Vec<_>>>()?;
        self.at(node);
        self.b.raw(spellings, &operands);
        Ok(Val::UNIT)
    }

    pub(super) fn method(&mut self, node: Node) -> Flow {
        self.check_unhidden(node)?;
        self.check_expect(node)?;
        let mode = self.receiver_mode(node);
        let access = Access::write_if(mode == "mut");
        let mut receiver = self.base(node, access)?;
        if let Some(owner) = self.hole(node).and_then(|hole| hole.owner) {
            receiver = self.auto_deref(receiver, owner(), access)?;
        }
        self.check_iterator_method(node, &receiver)?;
        // The arguments may change it.
        let is_of_reference = self
            .hole(node)
            .and_then(|hole| hole.owner)
            .is_some_and(|owner| owner().starts_with('&'));
        if mode == "value"
            && !is_of_reference
            && node.children().skip(1).any(|arg| !self.is_harmless(arg))
        {
            receiver = self.settled(receiver.dereferenced());
        }
        let mut args = vec![receiver];
        args.extend(self.values(node.children().skip(1))?);
        self.at(node);
        match self.hole(node) {
            Some(hole) => self.call_hole(hole, args, true),
            None => self.call_by_name(self.ty(&args[0]), node.text, args),
        }
    }

    /// Refuses a call of a trait's method, unless rustc has shown that no inherent one hides it.
    fn check_unhidden(&mut self, call: Node) -> Flow<()> {
        let Some(&Hole { may_hide: Some(may_hide), owner: Some(owner), .. }) = self.hole(call)
        else {
            return Ok(());
        };
        let method = call.text;
        let ty = owner().trim_start_matches("&mut ").trim_start_matches('&');
        // No crate can give a tuple a method.
        if ty.starts_with('(') || !may_hide(method, ty) {
            return Ok(());
        }
        self.at(call);
        self.diverges(
            &format!("`{ty}` may have a method `{method}` of its own, which the CPU would call in place of the trait's"),
            &format!("name the trait, as in `Trait::{method}(&value)`, or write a `#[shader] impl` of it for this very type"),
        )
    }

    /// The macros take `expect("..")` for `unwrap()`, which it is only in the library.
    fn check_expect(&mut self, call: Node) -> Flow<()> {
        let is_own_unwrap = |def: &Def| def.name.ends_with("unwrap");
        match self.target(call) {
            Target::Function(def) if call.text == "expect" && is_own_unwrap(def()) => {
                self.at(call);
                self.diverges("this `expect` is not `Option`'s or `Result`'s", "call `unwrap`")
            }
            _ => Ok(()),
        }
    }

    /// How a method takes `self`: "value", "ref" or "mut".
    pub(super) fn receiver_mode(&self, call: Node) -> &'static str {
        let def = match self.target(call) {
            Target::Function(def) => def(),
            Target::Library(def, _) => def,
            _ => return "ref",
        };
        match Node::first(def.syntax) {
            Some((root, _)) => root.parts::<1>()[0].text,
            None if natives::TAKE_MUT.contains(&def.name) => "mut",
            None => "ref",
        }
    }

    /// Calls a closure, or a function as a value.
    pub(super) fn apply(&mut self, callee: Val, args: Vec<Val>) -> Flow {
        let Val::Parts(Form::Code(code), captured) = callee.dereferenced() else {
            return self.refuse("call a function pointer", "take an `impl Fn` instead");
        };
        let Code { def, node, .. } = *code;
        let hole = node.number.and_then(|number| def.holes.get(number));
        match (node.kind, hole) {
            (NodeKind::Closure, _) => self.call_closure(*code, captured, args),
            (NodeKind::Item, Some(hole)) => self.call_hole(hole, args, false),
            _ => self.call_known(*code, hole, args),
        }
    }

    /// Calls a function of glam, of the standard library or of ours, that the macros know by name.
    fn call_known(&mut self, code: Code, hole: Option<&Hole>, args: Vec<Val>) -> Flow {
        let Code { node, subject, .. } = code;
        match (node.kind, hole) {
            (NodeKind::Library, _) => match node.text.split_once('.').unwrap_or_default() {
                ("Quat", name) => self.call_on_quaternion(name, args),
                ("Self", name) => self.call_by_name(subject.ty, name, args),
                (owner, name) => {
                    let lane = self.float_type(subject.is_double);
                    let ty = self.with_lane(glam_shape(&owner.to_ascii_lowercase()), lane);
                    self.call_by_name(ty, name, args)
                }
            },
            (NodeKind::Glam, _) => {
                let lane = self.lane(self.ty(&args[0])).unwrap_or(Type::F32);
                let ty = self.with_lane(glam_shape(node.text), lane);
                self.regroup(ty, args).map(Val::Data)
            }
            (NodeKind::FromFn, Some(Hole { target: Target::Length(length), .. })) => self
                .tabulate(*length as u32, &mut |this, index| {
                    this.apply(args[0].clone(), vec![Val::Data(index)])
                }),
            (NodeKind::Replace, _) => {
                let place = self.written_referent(args[0].clone(), hole)?;
                let old = self.settled(place.clone());
                self.store(place, args[1].clone()).map(|()| old)
            }
            _ => {
                let places = args.into_iter().map(|arg| self.written_referent(arg, hole));
                let places = places.collect::<Flow<Vec<_>>>()?;
                let values: Vec<Val> =
                    places.iter().rev().map(|place| self.settled(place.clone())).collect();
                places
                    .into_iter()
                    .zip(values)
                    .try_for_each(|(place, value)| self.store(place, value))
                    .map(|()| Val::UNIT)
            }
        }
    }

    /// What a `&mut` argument of `swap` or `replace` refers to.
    fn written_referent(&mut self, argument: Val, hole: Option<&Hole>) -> Flow {
        let name = hole.and_then(|hole| hole.operand).map(|name| name());
        // Here a `&mut` to a `&mut` is the inner one, which cannot be pointed elsewhere.
        if name.is_some_and(|name| name.starts_with("&mut ")) {
            return self.refuse(
                "swap or replace a `&mut`",
                "swap what they refer to, or swap two indices",
            );
        }
        Ok(self.coerced(argument, name, Access::Write)?.dereferenced())
    }

    /// Refuses a path that leads the CPU to another function than it leads the GPU to.
    fn check_path(&mut self, hole: &Hole) -> Flow<()> {
        let Some([function, free, companion]) = hole.paths.map(|paths| paths()) else {
            return Ok(());
        };
        let (is_same, other) = if free != "()" {
            let generics = function.strip_prefix(free);
            (
                generics.is_some_and(|generics| generics.is_empty() || generics.starts_with('<')),
                free.into(),
            )
        } else {
            let shared =
                function.bytes().zip(companion.bytes()).take_while(|(a, b)| a == b).count();
            let is_its_own = companion.as_bytes()[shared..].starts_with(b"_in_a_shader");
            // The library's companions are in traits of their own.
            let is_same = is_its_own || !matches!(hole.target, Target::Function(_));
            (is_same, companion.replace("_in_a_shader", ""))
        };
        if is_same {
            return Ok(());
        }
        self.diverges(
            &format!("the CPU would call `{function}` here, and the GPU `{other}`"),
            &format!("add `#[shader]` to `{function}`, or rename it"),
        )
    }

    /// Calls what a hole stands for. With `has_receiver`, the first argument is borrowed or read as
    /// the callee takes it.
    pub(super) fn call_hole(
        &mut self,
        hole: &Hole,
        mut args: Vec<Val>,
        has_receiver: bool,
    ) -> Flow {
        self.check_path(hole)?;
        let owner = hole.owner.map_or("", |owner| owner());
        if hole.owner.is_some() && !has_receiver {
            args[0] = self.coerced(args[0].clone(), Some(owner), Access::Read)?;
        }
        match hole.target {
            Target::Function(def) => self.call_def(
                def(),
                Subject::default(),
                args,
                has_receiver && !owner.starts_with('&'),
            ),
            Target::Library(def, _) if def.name == "clone" => {
                self.clone_of(args.swap_remove(0), owner)
            }
            Target::Library(def, _)
                if def.name == "cloned" && cloning::has_shared_reference(owner) =>
            {
                Ok(Val::Parts(Form::Iterator("cloned or copied"), args))
            }
            Target::Library(def, _) if def.name == "into_iter" => {
                let items = self.settled(args.swap_remove(0));
                let items = self.iterator_of(items, owner)?;
                Ok(if self.own_source(&items).is_some() {
                    items
                } else {
                    Val::Parts(Form::Iterator("iter"), vec![items])
                })
            }
            Target::Library(def, ty) => self.call_library(Some(def), ty, hole, args),
            Target::Inherent(name, crate::operators::Kind::Quat, ty) => {
                self.call_library(library::quaternion(name), ty, hole, args)
            }
            Target::Inherent(name, _, describe) => {
                let ty = self.type_of(describe)?;
                self.call_library(self.library_def(ty, name), describe, hole, args)
            }
            Target::Intrinsic(intrinsic) => self.intrinsic(intrinsic, args),
            Target::Builtin(_, to) | Target::TryFrom(to) | Target::Transmute(to, _) => {
                let to = self.type_of(to)?;
                let value = args.swap_remove(0);
                let result = match hole.target {
                    Target::TryFrom(_) => self.try_convert(to, hole.bits, value),
                    Target::Transmute(_, from) => {
                        self.reinterpreted(value, from.bits, to, hole.bits)
                    }
                    _ => self.convert(to, value),
                };
                self.marked_by_width(self.subject_of(to, hole.bits), "", Val::Data(result?))
            }
            Target::Waive(kind) => {
                self.b.waive(kind);
                Ok(Val::UNIT)
            }
            Target::Discard => {
                self.b.discard();
                self.give_up()
            }
            _ => self.refuse("make this call", "call a `#[shader]` function"),
        }
    }

    /// Calls a method of the library for the author.
    fn call_library(
        &mut self,
        def: Option<&'static Def>,
        ty: TypeOf,
        hole: &Hole,
        args: Vec<Val>,
    ) -> Flow {
        let Some(def) = def else { return self.refuse("make this call", "write it out") };
        let ty = self.type_of(ty)?;
        let comparison = hole.comparison.map(ordering::Comparison);
        let subject = Subject { comparison, ..self.subject_of(ty, hole.bits) };
        self.doubles.note_name(subject.is_double && !double::owns(self.frame.def.module));
        let result = self.call_def(def, subject, args, true)?;
        self.marked_by_width(subject, def.name, result)
    }

    fn library_def(&self, ty: Type, name: &str) -> Option<&'static Def> {
        // The methods of slices also serve part of one, which has no IR type.
        let slice = || library::method(Type::Array(Handle::INVALID), false, name);
        library::method(self.stand_in(ty), self.has_64_bits(ty), name).or_else(slice)
    }

    fn call_by_name(&mut self, ty: Type, name: &str, args: Vec<Val>) -> Flow {
        match self.library_def(ty, name) {
            Some(def) => self.call_def(def, self.inner_subject(ty), args, true),
            None if ty == Type::Invalid => Err(Stop),
            None => {
                self.refuse(&format!("call `{name}` on this"), "call it on a number or a vector")
            }
        }
    }

    pub(super) fn call_on_quaternion(&mut self, name: &str, args: Vec<Val>) -> Flow {
        let is_double =
            self.frame.subject.is_double || args.iter().any(|arg| self.is_double(self.ty(arg)));
        let lane = self.float_type(is_double);
        let ty = self.with_lane(glam_shape("quat"), lane);
        self.call_def(library::quaternion(name).ok_or(Stop)?, self.inner_subject(ty), args, true)
    }

    /// Calls one of the library's helpers.
    pub(super) fn helper(&mut self, name: &str, args: &[Id]) -> Flow<Id> {
        let is_double = args.iter().any(|&arg| self.is_double(self.b.ty(arg)));
        let subject = Subject { is_double, ..self.inner_subject(Type::Void) };
        let def = library::method(Type::Void, false, name).ok_or(Stop)?;
        let result =
            self.call_def(def, subject, args.iter().copied().map(Val::Data).collect(), false)?;
        self.read(result)
    }

    pub(super) fn library_method(&mut self, name: &str, args: &[Id]) -> Flow<Id> {
        let result = self.call_by_name(
            self.b.ty(args[0]),
            name,
            args.iter().copied().map(Val::Data).collect(),
        )?;
        self.read(result)
    }

    pub(super) fn call_def(
        &mut self,
        def: &'static Def,
        subject: Subject,
        mut args: Vec<Val>,
        has_receiver: bool,
    ) -> Flow {
        if self.is_routine(def, &args) {
            let args = args.into_iter().map(|arg| self.read(arg)).collect::<Flow<Vec<_>>>()?;
            return self.routine(def.name, &args).map(Val::Data);
        }
        let Some(code) = Code::of(def, subject) else {
            return self.native(def.name, subject, args);
        };
        if has_receiver && code.node.parts::<1>()[0].text == "value" && !args.is_empty() {
            args[0] = args[0].clone().dereferenced();
        }
        self.invoke(code, args, Vec::new())
    }

    /// Whether a routine of `f64` takes the place of a function of the library.
    fn is_routine(&self, def: &Def, args: &[Val]) -> bool {
        // glam's differ from those of a scalar, and the intrinsics tell the two apart.
        let is_extreme = matches!(def.name, "min" | "max" | "clamp");
        def.file.is_empty()
            && args.first().is_some_and(|first| self.is_double(self.ty(first)))
            && !is_extreme
            && double::routine(def.name).is_some()
    }
}

/// The shape that one of glam's constructors makes, such as `i64vec3` or `mat2`.
fn glam_shape(name: &str) -> Type {
    let scalar = Scalar::F32;
    match name.chars().rev().find_map(|c| c.to_digit(10)).map(|count| count as u8) {
        Some(columns) if name.contains("mat") => Type::Matrix { scalar, columns, rows: columns },
        Some(count) => Type::Vector(scalar, count),
        None if name.ends_with("quat") => Type::Vector(scalar, 4),
        None => Type::Void,
    }
}
