//! Lowers recorded Rust through the builder, adding what Rust means beyond WGSL.
//!
//! This is an interpreter whose values are partly known. Numbers become IR. Closures, references,
//! ranges and iterators exist only here, and a function is made once for each shape of them that it
//! is called with.

mod calls;
mod cloning;
mod closures;
mod consume;
mod deref;
mod drops;
mod entry;
mod equality;
mod expr;
mod floats;
mod flow;
pub(crate) mod host;
mod instances;
mod interface;
mod iterate;
mod jumps;
mod matching;
mod natives;
mod numbers;
mod operators;
mod ordering;
mod own_iterators;
mod pattern;
mod place;
mod pull;
mod sequence;
mod slices;
mod slots;
mod value;

pub use entry::module;

use crate::TypeOf;
use crate::definition::{Def, Hole, Target};
use crate::library;
use numbers::{Doubles, Subject};
use place::Access;
use rustc_hash::FxHashMap;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::{Diagnostic, problem};
use typeshade_syntax::{Node, NodeKind};
use value::{Form, Val};

/// Control does not get past here: it jumped, or an error was reported.
struct Stop;

type Flow<T = Val> = Result<T, Stop>;

struct Lowerer<'b> {
    b: &'b mut Builder,
    frame: Frame,
    instances: FxHashMap<instances::Instance, instances::Made>,
    /// Why the function in progress must be lowered again, in another way.
    setback: Option<instances::Setback>,
    /// Whether this is the lowering that [`host`] looks at.
    is_for_32_bits: bool,
    /// The first use of something that has another meaning with a 32-bit `usize`.
    first_by_width: Option<Span>,
    /// The operations on numbers that have 64 bits on every CPU.
    always_wide: Vec<Span>,
    doubles: Doubles,
}

/// One run of one body.
struct Frame {
    def: &'static Def,
    subject: Subject,
    /// The name and the value of each local, by number.
    locals: Vec<(&'static str, Val)>,
    /// What `break` and `continue` can go to, innermost last.
    targets: Vec<jumps::Target>,
    /// Whether the body is part of its caller, so that it cannot `return`.
    is_inline: bool,
    /// A value that was just read from a variable of its own name, and so needs no `let`.
    already_named: Option<Id>,
    /// The variables that are assigned as a whole.
    replaced: Vec<Id>,
    /// The values in scope that have a `Drop`, with that, in the order they were made.
    guards: Vec<(Val, Hole)>,
}

impl Frame {
    fn new(def: &'static Def, subject: Subject, is_inline: bool) -> Self {
        let count = Node::first(def.syntax).and_then(|(root, _)| root.number).unwrap_or(0);
        Self {
            def,
            subject,
            locals: vec![("", Val::UNIT); count],
            targets: Vec::new(),
            is_inline,
            already_named: None,
            replaced: Vec::new(),
            guards: Vec::new(),
        }
    }
}

/// Builds a call of a `#[shader]` function in the builder's function in progress.
pub fn call(b: &mut Builder, callee: &Hole, arguments: &[Id]) -> Id {
    b.finished_by(floats::finish, |b| lower_call(b, callee, arguments))
}

fn lower_call(b: &mut Builder, callee: &Hole, arguments: &[Id]) -> Id {
    let mut lowerer = Lowerer::new(b);
    let arguments = arguments.iter().map(|&id| match lowerer.inst(id).map(|inst| inst.kind) {
        Some(Kind::Ref) => Val::Ref(id, false),
        Some(Kind::Mut) => Val::Ref(id, true),
        _ => Val::Data(id),
    });
    let arguments = Vec::from_iter(arguments);
    let mut given = Vec::from_iter(arguments.iter().map(|argument| lowerer.ty(argument)));
    let result = lowerer.call_hole(callee, arguments, false);
    let result = result.and_then(|result| lowerer.read(result)).unwrap_or(Id::INVALID);
    given.push(lowerer.b.ty(result));
    lowerer.check_f64_is_meant(&given);
    result
}

impl<'b> Lowerer<'b> {
    fn new(b: &'b mut Builder) -> Self {
        Self {
            b,
            frame: Frame::new(&Def::NONE, Subject::default(), true),
            instances: FxHashMap::default(),
            setback: None,
            is_for_32_bits: false,
            first_by_width: None,
            always_wide: Vec::new(),
            doubles: Doubles::default(),
        }
    }

    /// Points what is built next at a node. The library leaves that at its caller.
    fn at(&mut self, node: Node) {
        if !self.frame.def.file.is_empty() {
            self.b.at(self.frame.def.file, node.line, node.column);
        }
    }

    fn fail<T>(&mut self, problem: Diagnostic) -> Flow<T> {
        self.b.report(problem);
        Err(Stop)
    }

    /// Reports Rust that compiles, and that a shader cannot have.
    fn refuse<T>(&mut self, what: &str, instead: &str) -> Flow<T> {
        self.fail(problem!(NotAShader, "a shader cannot {what}").help(instead))
    }

    /// Reports Rust whose code on the CPU a shader cannot see.
    fn diverges<T>(&mut self, why: &str, instead: &str) -> Flow<T> {
        self.fail(problem!(Diverges, "{why}").help(instead))
    }

    /// A node's hole. The library's nodes have none, but for its intrinsics.
    fn hole(&self, node: Node) -> Option<&'static Hole> {
        self.frame.def.holes.get(node.number?)
    }

    fn target(&self, node: Node) -> Target {
        self.hole(node).map_or(Target::Nothing, |hole| hole.target)
    }

    /// Whether any node of the current function passes `test`.
    fn in_function(&self, test: &mut impl FnMut(Node) -> bool) -> bool {
        Node::first(self.frame.def.syntax).is_some_and(|(root, _)| root.any(test))
    }

    fn type_of(&mut self, describe: TypeOf) -> Flow<Type> {
        Some(self.b.type_with(describe)).filter(|&ty| ty != Type::Invalid).ok_or(Stop)
    }

    /// The type and the words of something that the CPU computes.
    fn computed(
        &mut self,
        compute: impl FnOnce(&mut Types) -> Result<(Type, Words), Diagnostic>,
    ) -> Flow<(Type, Words)> {
        compute(&mut self.b.program_mut().types).or_else(|problem| self.fail(problem))
    }

    fn inst(&self, id: Id) -> Option<&Inst> {
        self.b.body().get(id)
    }

    /// The first lane of a value, if that is known now.
    fn known(&self, id: Id) -> Option<f64> {
        let inst = self.inst(id)?;
        inst.known_u64().map(|number| number as f64).or_else(|| inst.numbers()?.next())
    }

    fn is_zero(&self, id: Id) -> bool {
        let words = self.inst(id).and_then(|inst| inst.known.as_ref());
        words.is_some_and(|words| words.iter().all(|&word| word == 0))
    }

    fn truth(&self, condition: Id) -> Option<bool> {
        self.known(condition).map(|number| number != 0.0)
    }

    fn boolean(&mut self, value: bool) -> Id {
        self.b.number(Type::BOOL, u8::from(value))
    }
}
