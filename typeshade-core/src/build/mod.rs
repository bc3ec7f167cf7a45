//! The checked calls through which all IR is made, so that each typing rule exists once.
//!
//! The typed builder, other front ends and the passes all use a [`Builder`]. A call that breaks a
//! rule records a diagnostic and returns an invalid handle, which later calls take in silence. So
//! building goes on, and [`Builder::finish`] reports every mistake at once.

mod calls;
mod control;
mod finishing;
mod functions;
mod items;
mod operators;
mod rewrite;
mod values;
mod wide;

use crate::analysis::evaluate::{self, Outcome};
use crate::diagnostic::problem;
use crate::ir::*;
use crate::{Diagnostic, Error, Module, Report};
use control::Scope;
use rustc_hash::FxHashMap;

pub use finishing::FinishingPass;

/// Builds a module, or edits one in a pass.
#[derive(Default)]
pub struct Builder {
    program: Program,
    /// The function being built.
    frame: Frame,
    /// Functions set aside while a callee is built, outermost first.
    suspended: Vec<Frame>,
    functions_by_name: FxHashMap<Name, Vec<Handle<Function>>>,
    /// Those that this builder has declared, so that the same again is the same constant.
    constants: FxHashMap<(Name, Type, Words), Handle<Constant>>,
    problems: Vec<Diagnostic>,
    span: Span,
    /// Whether passes are at work. The limits of nesting leave room for what they add.
    in_pass: bool,
    finishing: finishing::Finishing,
}

#[derive(Default)]
struct Frame {
    function: Function,
    body: Arena<Inst>,
    scopes: Vec<Scope>,
    /// For each instruction, the marker that opened its block.
    blocks: Vec<Id>,
    /// For each such marker, whether the block has ended.
    closed: Vec<bool>,
    /// Whether a `return` or the signature has fixed the result's type.
    result_is_set: bool,
    promises: Promises,
    /// Whether an error left a hole in the body.
    failed: bool,
}

impl Frame {
    fn reserve(&mut self, count: usize) {
        self.body.items_mut().reserve(count);
        self.blocks.reserve(count);
        self.closed.reserve(count);
    }
}

/// Why a call made nothing: a new problem, or `None` for one that was already reported.
struct Refusal(Option<Box<Diagnostic>>);

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Some(Box::new(diagnostic)))
    }
}

type Checked<T> = Result<T, Refusal>;

/// Returns a [`Refusal`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($problem:tt)*) => {
        if !$condition {
            return Err($crate::diagnostic::problem!($($problem)*).into());
        }
    };
}
use ensure;

impl Builder {
    /// Starts an empty module.
    pub fn new() -> Self {
        Self::default()
    }

    /// Checks the module as a whole, and returns it or every problem found since the start.
    pub fn finish(mut self) -> Result<Module, Error> {
        if !self.suspended.is_empty() {
            self.report(problem!(ControlFlow, "`{}` was never ended", self.frame.function.name));
        }
        self.run_finishing_pass();
        Module::link(self)
    }

    /// Sets the source location of what is built next.
    pub fn at(&mut self, file: &str, line: u32, column: u32) -> &mut Self {
        self.at_file_where(|known| known == file, || file.into(), line, column)
    }

    /// As [`at`](Self::at), in a file that is not the same as another which only has its name.
    pub fn at_own_file(&mut self, file: &Name, line: u32, column: u32) -> &mut Self {
        self.at_file_where(|known| std::ptr::eq(known, &**file), || file.clone(), line, column)
    }

    fn at_file_where(
        &mut self,
        is_it: impl Fn(&str) -> bool,
        name: impl FnOnce() -> Name,
        line: u32,
        column: u32,
    ) -> &mut Self {
        let files = &mut self.program.files;
        let index = files.iter().rposition(|known| is_it(known)).unwrap_or_else(|| {
            files.push(name());
            files.len() - 1
        });
        self.span = Span { file: index as u32, line, column };
        self
    }

    /// The source location of what is built next.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Goes back to a location from [`span`](Self::span).
    pub fn at_span(&mut self, span: Span) -> &mut Self {
        self.span = span;
        self
    }

    /// Records a problem, at the current location unless it has its own.
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        diagnostic.location = diagnostic.location.or_else(|| self.program.locate(self.span));
        self.frame.failed = true;
        // A host loop that builds the same mistake many times should read as one mistake.
        if !self.problems.iter().rev().take(64).any(|known| *known == diagnostic) {
            self.problems.push(diagnostic);
        }
    }

    /// What has been built, without the function in progress.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The instructions of the function in progress.
    pub fn body(&self) -> &Arena<Inst> {
        &self.frame.body
    }

    /// The type of a value, or of what a place holds.
    pub fn ty(&self, id: Id) -> Type {
        self.frame.body.get(id).map_or(Type::Invalid, |inst| inst.ty)
    }

    /// Returns a value or place if it has the type `expected`, and reports it if not.
    pub fn assert_type(&mut self, id: Id, expected: Type) -> Id {
        self.checked(|b| b.same_type(expected, b.operand(id)?.ty).map(|()| id))
    }

    pub(crate) fn into_parts(self) -> (Program, Vec<Diagnostic>) {
        (self.program, self.problems)
    }

    /// Runs a checked step. If it refuses, reports why and returns `None`.
    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        step(self)
            .map_err(|Refusal(problem)| match problem {
                Some(problem) => self.report(*problem),
                None => self.frame.failed = true,
            })
            .ok()
    }

    /// As [`attempt`](Self::attempt), for a step that yields a handle.
    fn checked<T>(&mut self, step: impl FnOnce(&mut Self) -> Checked<Handle<T>>) -> Handle<T> {
        self.attempt(step).unwrap_or(Handle::INVALID)
    }

    /// An instruction that is in scope here.
    fn operand(&self, id: Id) -> Checked<&Inst> {
        let inst = item(&self.frame.body, id, "value")?;
        let block = self.frame.blocks[id.index()];
        if self.frame.closed.get(block.index()) == Some(&true) && !inst.floats() {
            let mut problem = problem!(OutOfScope, "this value was made in a block that has ended");
            if let Some(location) = self.program.locate(inst.span) {
                problem = problem.note(format!("made at {location}"));
            }
            return Err(problem.help("store it in a variable declared before that block").into());
        }
        Ok(inst)
    }

    /// The type of an operand that must be a value.
    fn value(&self, id: Id) -> Checked<Type> {
        let inst = self.operand(id)?;
        ensure!(inst.kind == Kind::Value, TypeMismatch, "expected a value, found a place to load");
        ensure!(inst.ty != Type::Void, TypeMismatch, "expected a value, found a statement");
        Ok(inst.ty)
    }

    /// Checks that an operand is a value of type `expected`.
    fn expect(&self, id: Id, expected: Type) -> Checked<()> {
        self.same_type(expected, self.value(id)?)
    }

    fn same_type(&self, expected: Type, found: Type) -> Checked<()> {
        if expected == Type::Invalid {
            return Err(Refusal(None));
        }
        let name = |ty| self.type_name(ty);
        ensure!(
            found == expected,
            TypeMismatch,
            "expected `{}`, found `{}`",
            name(expected),
            name(found)
        );
        Ok(())
    }

    /// Checks that values of this type can exist.
    fn constructible(&self, ty: Type) -> Checked<Facts> {
        if ty == Type::Invalid {
            return Err(Refusal(None));
        }
        let facts = self.program.types.facts(ty);
        ensure!(facts.constructible(), InvalidType, "`{}` cannot be a value", self.type_name(ty));
        crate::limits::check("scalars in one value", facts.words, crate::limits::VALUE_WORDS)?;
        Ok(facts)
    }

    fn type_name(&self, ty: Type) -> String {
        self.program.types.name(ty)
    }

    /// Appends an instruction with no check. For a pass that copies one which it leaves alone.
    pub fn push(&mut self, inst: Inst) -> Id {
        let frame = &mut self.frame;
        let id = Id::new(frame.body.len());
        frame.blocks.push(frame.scopes.last().map_or(Id::INVALID, |scope| scope.block));
        frame.closed.push(false);
        frame.track_scopes(id, &inst);
        frame.body.add(inst)
    }

    fn inst(&self, op: Op, args: &[Id], ty: Type) -> Inst {
        Inst {
            op,
            args: Args::from_slice(args),
            ty,
            kind: Kind::Value,
            known: None,
            span: self.span,
        }
    }

    fn push_statement(&mut self, op: Op, args: &[Id]) -> Id {
        self.push(self.inst(op, args, Type::Void))
    }

    /// Appends a computation, with its value if the operands have theirs.
    fn push_value(&mut self, op: Op, args: &[Id], ty: Type) -> Checked<Id> {
        let body = &self.frame.body;
        let mut inst = self.inst(op, args, ty);
        let operands: Option<smallvec::SmallVec<[_; 4]>> =
            args.iter().map(|&arg| Some((body[arg].ty, body[arg].known.as_deref()?))).collect();
        let outcome = operands
            .and_then(|operands| evaluate::operation(&self.program.types, &inst.op, &operands, ty));
        let all_are = |test: fn(&Op) -> bool| args.iter().all(|&arg| test(&body[arg].op));
        match outcome {
            // Named constants and calls such as `sqrt(2.0)` stay as the author wrote them.
            Some(Outcome::Exact(words)) => {
                let keep = matches!(inst.op, Op::Let(_))
                    || (matches!(inst.op, Op::Intrinsic(_)) && ty.is_float())
                    || !all_are(|op| matches!(op, Op::Literal | Op::Zero));
                if !keep {
                    return self.push_literal(ty, words);
                }
                inst.known = Some(words);
            }
            Some(Outcome::Wrapped(words)) => return self.push_literal(ty, words),
            Some(Outcome::NonFinite(_, words)) if self.finishing.allows_non_finite => {
                return self.push_literal(ty, words);
            }
            Some(Outcome::NonFinite(number, _))
                if all_are(|op| matches!(op, Op::Literal | Op::Constant(_))) && !self.is_dead() =>
            {
                return Err(non_finite("this constant expression", number).into());
            }
            _ => {}
        }
        Ok(self.push(inst))
    }
}

/// The item behind a handle that came from the caller.
fn item<'a, T>(arena: &'a Arena<T>, handle: Handle<T>, what: &str) -> Checked<&'a T> {
    arena.get(handle).ok_or_else(|| match handle == Handle::INVALID {
        true => Refusal(None),
        false => {
            problem!(ForeignHandle, "this {what} belongs to another function or module").into()
        }
    })
}

fn non_finite(what: &str, number: f64) -> Diagnostic {
    problem!(NonFinite, "{what} is {number}, and shaders have no such constant")
        .help("use a large finite value, such as `f32::MAX`")
}

impl From<Program> for Builder {
    /// Opens a program for passes.
    fn from(program: Program) -> Self {
        Self { program, in_pass: true, ..Self::default() }
    }
}

impl TryFrom<Builder> for Program {
    type Error = Error;

    /// Closes a program after passes.
    fn try_from(builder: Builder) -> Result<Self, Error> {
        Report::from(builder.problems).into_result().map(|()| builder.program)
    }
}
