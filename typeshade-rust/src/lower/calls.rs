//! Calls: from a call's syntax to the code that it runs.

use super::instances::Code;
use super::*;
use crate::library;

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
        let mut args = vec![self.expr(node.parts::<1>()[0])?];
        self.at(node);
        self.prepare_receiver(node, &mut args[0])?;
        args.extend(self.values(node.children().skip(1))?);
        self.at(node);
        match self.hole(node) {
            Some(hole) => self.call_hole(hole, args, true),
            None => self.call_by_name(self.ty(&args[0]), node.text, args),
        }
    }

    /// Refuses a receiver whose changes would be lost, and reads one that the arguments may change.
    fn prepare_receiver(&mut self, node: Node, first: &mut Val) -> Flow<()> {
        let [head] = node.parts();
        let mode = self.receiver_mode(node);
        if mode == "mut" && self.is_behind_own_index(head) {
            return self.refuse(
                "tell that this needs `IndexMut`",
                "borrow it first: `let item = &mut items[i];`",
            );
        }
        if matches!(node.text, "any" | "all" | "find" | "position")
            && matches!(self.target(node), Target::Library(..))
            && matches!(first, Val::Parts(..))
            && head.kind == "local"
            && self.is_used_again(head)
        {
            return self.refuse(
                &format!("go on with an iterator after `{}`", node.text),
                "make a new one",
            );
        }
        if mode == "value" && node.children().skip(1).any(|arg| !self.is_harmless(arg)) {
            *first = self.settled(first.clone().dereferenced());
        }
        Ok(())
    }

    /// Whether a place is reached through an `impl Index`, which yields a copy.
    fn is_behind_own_index(&self, place: Node) -> bool {
        matches!(place.kind, "field" | "index")
            && (self.own(place).is_some() || self.is_behind_own_index(place.parts::<1>()[0]))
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
            None if def.name == "iter_mut" => "mut",
            None => "ref",
        }
    }

    /// Calls a closure, or a function as a value.
    pub(super) fn apply(&mut self, callee: Val, args: Vec<Val>) -> Flow {
        let Val::Parts(Form::Code(code), captured) = callee else {
            return self.refuse("call a function pointer", "take an `impl Fn` instead");
        };
        let Code { def, node, .. } = *code;
        let hole = node.number.and_then(|number| def.holes.get(number));
        match (node.kind, hole) {
            ("closure", _) => self.call_closure(*code, captured, args),
            ("item", Some(hole)) => self.call_hole(hole, args, false),
            _ => self.call_known(*code, hole, args),
        }
    }

    /// Calls a function of glam, of the standard library or of ours, that the macros know by name.
    fn call_known(&mut self, code: Code, hole: Option<&Hole>, args: Vec<Val>) -> Flow {
        let Code { node, self_type, .. } = code;
        match (node.kind, hole) {
            ("library", _) => match node.text.split_once('.').unwrap_or_default() {
                ("Quat", name) => self.call_on_quaternion(name, args),
                ("Self", name) => self.call_by_name(self_type, name, args),
                (owner, name) => self.call_by_name(
                    glam_type(&owner.to_ascii_lowercase(), Scalar::F32),
                    name,
                    args,
                ),
            },
            ("glam", _) => {
                let ty = glam_type(node.text, self.ty(&args[0]).scalar().unwrap_or(Scalar::F32));
                self.regroup(ty, args).map(Val::Data)
            }
            ("from_fn", Some(Hole { target: Target::Length(length), .. })) => self
                .tabulate(*length as u32, &mut |this, index| {
                    this.apply(args[0].clone(), vec![Val::Data(index)])
                }),
            ("cmp", _) => self.call_by_name(self.ty(&args[0]), node.text, args),
            ("replace", _) => {
                let place = args[0].clone().dereferenced();
                let old = self.settled(place.clone());
                self.store(place, args[1].clone()).map(|()| old)
            }
            _ => {
                let places: Vec<Val> = args.into_iter().map(Val::dereferenced).collect();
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

    /// Calls what a hole stands for. With `has_receiver`, the first argument is borrowed or read as
    /// the callee takes it.
    pub(super) fn call_hole(
        &mut self,
        hole: &Hole,
        mut args: Vec<Val>,
        has_receiver: bool,
    ) -> Flow {
        if let Some([function, companion]) = hole.paths.map(|paths| paths())
            && companion != "()"
            && !function
                .strip_prefix(companion)
                .is_some_and(|generics| generics.is_empty() || generics.starts_with('<'))
        {
            let problem = problem!(
                Diverges,
                "the CPU would call `{function}` here, and the GPU `{companion}`"
            );
            return self
                .fail(problem.help(format!("add `#[shader]` to `{function}`, or rename it")));
        }
        match hole.target {
            Target::Function(def) => self.call_def(def(), Type::Void, args, has_receiver),
            Target::Library(def, self_type) => {
                let self_type = self.type_of(self_type)?;
                self.call_def(def, self_type, args, true)
            }
            Target::Inherent(name, crate::operators::Kind::Quat, _) => {
                self.call_on_quaternion(name, args)
            }
            Target::Inherent(name, _, self_type) => {
                let self_type = self.type_of(self_type)?;
                self.call_by_name(self_type, name, args)
            }
            Target::Intrinsic(intrinsic) => self.intrinsic(intrinsic, args),
            Target::Builtin(_, to) => self.convert(to, args.swap_remove(0)),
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

    fn call_by_name(&mut self, ty: Type, name: &str, args: Vec<Val>) -> Flow {
        // The methods of slices also serve part of one, which has no IR type.
        let slice = || library::method(Type::Array(Handle::INVALID), name);
        match library::method(ty, name).or_else(slice) {
            Some(def) => self.call_def(def, ty, args, true),
            None if ty == Type::Invalid => Err(Stop),
            None => {
                self.refuse(&format!("call `{name}` on this"), "call it on a number or a vector")
            }
        }
    }

    pub(super) fn call_on_quaternion(&mut self, name: &str, args: Vec<Val>) -> Flow {
        match library::quaternion(name) {
            Some(def) => self.call_def(def, Type::Vector(Scalar::F32, 4), args, true),
            None => self.refuse(&format!("call `{name}` on a `Quat`"), "write it out"),
        }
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
        self_type: Type,
        mut args: Vec<Val>,
        has_receiver: bool,
    ) -> Flow {
        let Some((node, _)) = Node::first(def.syntax) else {
            return self.native(def.name, self_type, args);
        };
        if has_receiver && node.parts::<1>()[0].text == "value" && !args.is_empty() {
            args[0] = args[0].clone().dereferenced();
        }
        self.invoke(
            Code { def, node, self_type, is_inline: node.kind == "inline" },
            args,
            Vec::new(),
        )
    }
}

/// The type that one of glam's constructors makes, such as `vec3` or `mat2`, from these scalars.
fn glam_type(name: &str, scalar: Scalar) -> Type {
    match name.chars().find_map(|c| c.to_digit(10)).map(|count| count as u8) {
        Some(columns) if name.starts_with("mat") => Type::Matrix { scalar, columns, rows: columns },
        Some(count) => Type::Vector(scalar, count),
        None if name == "quat" => Type::Vector(scalar, 4),
        None => Type::Void,
    }
}
