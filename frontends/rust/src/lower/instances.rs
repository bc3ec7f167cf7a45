//! Runs a function or a closure: inline, or as the IR function for the shape of its arguments.

use super::flow::Dest;
use super::*;
use crate::double;

/// The most scalars that a shared reference into a buffer is copied for.
const COPIED_WORDS: u32 = 32;

/// What tells one IR function from another: the code, its `Self`, and its arguments but for their
/// run-time values.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Instance(*const Def, usize, Subject, Vec<Shape>);

#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Leaf(Type, Kind, bool),
    /// A form, by its variant and what identifies its contents, and how many parts follow.
    Parts(std::mem::Discriminant<Form>, [usize; 2], usize),
}

/// What an [`Instance`] has turned out to be.
#[derive(Clone, Copy)]
pub(super) enum Made {
    Function(Handle<Function>),
    /// Its result is no IR value, so each caller needs the body.
    Inline,
}

/// What a function's lowering finds only on its way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setback {
    /// It returns something that is no IR value.
    NoValue,
    /// It returned a `None` before any result had shown the type.
    UntypedNone,
}

/// A function or a closure.
#[derive(Clone, Copy)]
pub(super) struct Code {
    pub def: &'static Def,
    /// Its parameters, then its body.
    pub node: Node,
    pub subject: Subject,
    pub is_inline: bool,
}

impl Code {
    /// That of a function, unless it is one of the library's with no body.
    pub fn of(def: &'static Def, subject: Subject) -> Option<Self> {
        let (node, _) = Node::first(def.syntax)?;
        Some(Self { def, node, subject, is_inline: node.kind == NodeKind::Inline })
    }
}

/// A value for a local that a closure captures, with that local's number and name.
pub(super) type Capture = (usize, &'static str, Val);

impl Lowerer<'_> {
    pub(super) fn invoke(&mut self, code: Code, args: Vec<Val>, captures: Vec<Capture>) -> Flow {
        let args = code.node.children().zip(args).map(|(param, mut arg)| {
            if let Some(name) = param.number.and_then(|hole| code.def.holes[hole].operand) {
                arg = self.auto_deref(arg, name(), Access::Write)?;
            }
            self.taken(arg, param.text)
        });
        let given = args.collect::<Flow<Vec<_>>>()?;
        if code.is_inline {
            return self.run(code, given, captures, Dest::Value("chosen"));
        }
        let args = given.iter().map(|arg| self.for_a_function(arg.clone()));
        let args = args.collect::<Flow<Vec<_>>>()?;
        let (mut shapes, mut leaves) = (Vec::new(), Vec::new());
        args.iter()
            .chain(captures.iter().map(|capture| &capture.2))
            .for_each(|val| self.flatten(val, &mut shapes, &mut leaves));
        let instance = Instance(code.def, code.node.identity(), code.subject, shapes);

        let span = self.b.span();
        let made = self.instances.get(&instance).copied().unwrap_or_else(|| {
            let made = self.make(code, &args, &captures, &leaves, None);
            self.instances.insert(instance, made);
            made
        });
        let Made::Function(function) = made else {
            return self.run(
                Code { is_inline: true, ..code },
                given,
                captures,
                Dest::Value("chosen"),
            );
        };
        let result = self
            .b
            .at_span(span)
            .call(function, &leaves.iter().map(|leaf| leaf.0).collect::<Vec<_>>());
        match self.b.ty(result) {
            Type::Invalid => Err(Stop),
            Type::Void => Ok(Val::UNIT),
            _ => Ok(Val::Data(result)),
        }
    }

    /// Makes the IR function for some arguments, whose run-time values are the `leaves`.
    fn make(
        &mut self,
        code: Code,
        args: &[Val],
        captures: &[Capture],
        leaves: &[(Id, Kind)],
        result: Option<Type>,
    ) -> Made {
        let name = self.name_of(code, args.first());
        let kinds = Vec::from_iter(leaves.iter().map(|&(id, kind)| (self.b.ty(id), kind)));
        let mut kinds = kinds.into_iter();
        if !code.def.file.is_empty() {
            self.b.at(code.def.file, code.node.line, code.node.column);
        }
        self.b.begin_function(&name);
        result.into_iter().for_each(|ty| self.b.result(ty));

        let mut params = args.to_vec();
        let mut captured = captures.to_vec();
        let patterns = code.node.children().filter_map(|param| param.children().next());
        let named = patterns.map(|pattern| pattern.text).zip(&mut params);
        for (name, val) in named.chain(captured.iter_mut().map(|(_, name, val)| (*name, val))) {
            self.declare(if name.is_empty() { "argument" } else { name }, val, &mut kinds);
        }
        let outer = self.setback.take();
        let _ = self.run(code, params, captured, Dest::Return);
        match (std::mem::replace(&mut self.setback, outer), self.b.result_so_far()) {
            (Some(Setback::NoValue), _) => {
                self.b.abandon_function();
                return Made::Inline;
            }
            (Some(Setback::UntypedNone), Some(ty)) => {
                self.b.abandon_function();
                return self.make(code, args, captures, leaves, Some(ty));
            }
            (Some(Setback::UntypedNone), None) => {
                let what = "tell the type of an `Option` that is always `None`";
                let _ = self
                    .refuse::<()>(what, "add a bound `T: GpuType`, and return `None` from a `let`");
            }
            (None, _) => {}
        }
        self.b.return_zero();
        Made::Function(self.b.end_function())
    }

    /// Returns `None` from the function in progress.
    pub(super) fn return_none(&mut self) -> Flow {
        let Some(ty) = self.b.result_so_far() else {
            self.setback.get_or_insert(Setback::UntypedNone);
            return Err(Stop);
        };
        let none = self.b.zero(ty);
        self.leave_function(Some(none))
    }

    /// Runs a body in a frame of its own.
    pub(super) fn run(
        &mut self,
        code: Code,
        args: Vec<Val>,
        captures: Vec<Capture>,
        dest: Dest,
    ) -> Flow {
        let outer =
            std::mem::replace(&mut self.frame, Frame::new(code.def, code.subject, code.is_inline));
        for (number, name, val) in captures {
            let val = if let Val::Parts(Form::Captured | Form::State, mut inner) = val {
                inner.remove(0)
            } else {
                val
            };
            self.frame.locals[number] = (name, val);
        }
        let is_library = code.def.file.is_empty();
        self.doubles.note_name(code.node.text.contains("f64") && !double::owns(code.def.module));
        let mut params =
            code.node.children().zip(args).map(|(param, arg)| (param.parts::<1>()[0], arg));
        let bound = params.try_for_each(|(pattern, arg)| {
            match is_library || (code.is_inline && pattern.kind == NodeKind::Bind) {
                true => self.test(pattern, arg).map(drop),
                false => self.bind(pattern, arg),
            }
        });
        let result = bound.and_then(|()| self.flow(code.node.children().last().ok_or(Stop)?, dest));
        self.frame = outer;
        result
    }

    /// An argument as a body gets it, for a parameter that is taken by "value", "ref" or "mut".
    fn taken(&mut self, arg: Val, mode: &str) -> Flow {
        if mode == "value" { Ok(self.settled(arg)) } else { self.borrow(arg, mode == "mut") }
    }

    /// As [`taken`](Self::taken), for an IR function.
    pub(super) fn pass(&mut self, arg: Val, mode: &str) -> Flow {
        let arg = self.taken(arg, mode)?;
        self.for_a_function(arg)
    }

    fn for_a_function(&mut self, arg: Val) -> Flow {
        Ok(match arg {
            // A copy reads better than a pointer, and nothing can write the original meanwhile.
            Val::Ref(place, false) if self.is_worth_copying(place) => Val::Data(self.b.load(place)),
            Val::Parts(Form::Captured | Form::State | Form::Borrowed, _) => arg,
            Val::Parts(..) if arg.is_empty() => arg,
            Val::Parts(..) if self.is_data(&arg) => Val::Data(self.stored(arg)?),
            Val::Parts(form, parts) => {
                let parts = parts.into_iter().map(|part| self.pass(part, "value"));
                Val::Parts(form, parts.collect::<Flow<_>>()?)
            }
            other => other,
        })
    }

    fn is_worth_copying(&self, place: Id) -> bool {
        let (body, facts) = (self.b.body(), self.b.program().types.facts(self.b.ty(place)));
        facts.constructible()
            && (body.global(place).is_none()
                || (body.root(place) != place && facts.words <= COPIED_WORDS))
    }

    fn flatten(&self, val: &Val, shapes: &mut Vec<Shape>, leaves: &mut Vec<(Id, Kind)>) {
        let (id, kind) = match *val {
            Val::Data(id) => (id, Kind::Value),
            Val::Place(id) => (id, Kind::Mut),
            // An atomic is written through `&`.
            Val::Ref(id, mutable)
                if mutable || self.b.program().types.facts(self.b.ty(id)).has_atomic =>
            {
                (id, Kind::Mut)
            }
            Val::Ref(id, _) => (id, Kind::Ref),
            Val::Parts(ref form, ref parts) => {
                let identity = match *form {
                    Form::Struct(declaration) => [declaration as *const _ as usize, 0],
                    Form::Code(ref code) => [code.def as *const _ as usize, code.node.identity()],
                    Form::Arrays(size) => [size as usize, 0],
                    Form::Range(closed) => [closed.into(), 0],
                    Form::Iterator(name) => [name.as_ptr() as usize, name.len()],
                    _ => [0; 2],
                };
                shapes.push(Shape::Parts(std::mem::discriminant(form), identity, parts.len()));
                return parts.iter().for_each(|part| self.flatten(part, shapes, leaves));
            }
        };
        shapes.push(Shape::Leaf(self.b.ty(id), kind, matches!(val, Val::Ref(_, true))));
        leaves.push((id, kind));
    }

    /// Puts a parameter of the function in progress in place of each run-time value.
    fn declare(
        &mut self,
        name: &str,
        val: &mut Val,
        kinds: &mut impl Iterator<Item = (Type, Kind)>,
    ) {
        match val {
            Val::Data(id) | Val::Place(id) | Val::Ref(id, _) => {
                let (ty, kind) = kinds.next().unwrap_or((Type::Invalid, Kind::Value));
                *id = self.b.param(if name == "self" { "it" } else { name }, ty, kind, None);
            }
            Val::Parts(form, parts) => {
                let names = part_names(form, name, parts.len());
                names.iter().zip(parts).for_each(|(name, part)| self.declare(name, part, kinds));
            }
        }
    }

    /// A function's name. One that serves many types starts with the type that it serves here.
    fn name_of(&self, code: Code, first: Option<&Val>) -> String {
        let (name, types) = (code.def.name, &self.b.program().types);
        let is_default_method = !name.contains(char::is_uppercase)
            && code.node.children().flat_map(Node::children).take(1).any(|p| p.text == "self");
        let owner = match (first, first.map(|first| self.ty(first))) {
            _ if code.node.kind == NodeKind::Closure => return format!("{name}_closure"),
            _ if double::owns(code.def.module) => Some("f64".into()),
            _ if code.def.file.is_empty() => Some(code.subject.ty)
                .filter(|&ty| self.lane(ty).is_some() && is_owned(name))
                .map(|ty| {
                    if library::quaternion(name)
                        .is_some_and(|def| std::ptr::eq(def.syntax, code.def.syntax))
                    {
                        "quat".into()
                    } else {
                        types.name(ty).replace("<f32>", "")
                    }
                }),
            (Some(Val::Parts(Form::Struct(declaration), _)), _) if is_default_method => {
                Some(declaration.name.into())
            }
            (_, Some(ty @ Type::Struct(_))) if is_default_method => Some(types.name(ty)),
            _ => None,
        };
        owner.map_or(name.into(), |owner| format!("{owner}_{name}"))
    }
}

/// Whether a function of the library is a method, rather than one of its helpers.
fn is_owned(name: &str) -> bool {
    library::method(Type::Void, false, name).is_none()
}

/// The names of the parameters that the parts of an argument become.
pub(super) fn part_names(form: &Form, whole: &str, count: usize) -> Vec<String> {
    match form {
        Form::Struct(declaration) => declaration.variants[0]
            .fields
            .iter()
            .map(|field| format!("{whole}_{}", field.name.trim_start_matches('_')))
            .collect(),
        Form::Window => ["", "_start", "_len"].map(|part| format!("{whole}{part}")).into(),
        Form::Code(code) => closures::captures(code.def, code.node)
            .into_iter()
            .map(|(_, name)| name.into())
            .collect(),
        _ => vec![whole.into(); count],
    }
}
