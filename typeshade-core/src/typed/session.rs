//! The function being built on this thread.
//!
//! Keeping it here is what lets an [`Expr`](super::Expr) be `Copy`, have no lifetime, and work with
//! Rust's operators. Each handle remembers its owner, so one that strays is a coded error.

use crate::build::Builder;
use crate::diagnostic::problem;
use crate::ir::{Constant, Global, Handle, Id, Io, Override};
use crate::{Diagnostic, Location};
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU32, Ordering};

type Caller = &'static std::panic::Location<'static>;

thread_local! {
    static ACTIVE: RefCell<Option<Session>> = const { RefCell::new(None) };
    /// The first operation made while no function was being built.
    static STRAY: Cell<Option<Caller>> = const { Cell::new(None) };
}

/// The identity of one module or one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner(u32);

impl Owner {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What an `Expr` or a `Place` stands for, without its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// Part of one function.
    Inst(Owner, Id),
    /// A module's constant.
    Constant(Owner, Handle<Constant>),
    /// A module's override.
    Override(Owner, Handle<Override>),
    /// A module's variable or resource.
    Global(Owner, Handle<Global>),
    /// Made while no function was being built.
    Stray(Caller),
}

pub(super) struct Session {
    pub builder: Builder,
    pub module: Owner,
    function: Owner,
    /// The inputs declared so far, if the function is an entry.
    pub inputs: Option<Vec<(Io, Id)>>,
}

impl Session {
    /// The instruction for a node in the current function.
    pub fn resolve(&mut self, node: Node) -> Id {
        let b = &mut self.builder;
        let problem = match node {
            Node::Inst(owner, id) if owner == self.function => return id,
            Node::Constant(owner, handle) if owner == self.module => return b.constant(handle),
            Node::Override(owner, handle) if owner == self.module => return b.override_(handle),
            Node::Global(owner, handle) if owner == self.module => return b.global(handle),
            Node::Inst(..) => problem!(ForeignHandle, "this value belongs to another function")
                .help("pass it as an argument"),
            Node::Stray(caller) => outside_a_function(caller),
            _ => foreign_item(),
        };
        b.report(problem);
        Id::INVALID
    }
}

pub(super) fn foreign_item() -> Diagnostic {
    problem!(ForeignHandle, "this belongs to another module").help("declare it in this one too")
}

fn outside_a_function(caller: Caller) -> Diagnostic {
    let (file, line, column) = (caller.file().into(), caller.line(), caller.column());
    problem!(ForeignHandle, "this was built outside any function")
        .at(Some(Location { file, line, column }))
        .help("move it into the closure of a function or an entry")
}

/// Takes the problem with the first operation that was made outside any function, if one was.
pub(super) fn take_stray() -> Option<Diagnostic> {
    STRAY.take().map(outside_a_function)
}

/// Points what a builder makes next at the author's line.
#[track_caller]
pub(super) fn locate(builder: &mut Builder) -> &mut Builder {
    let caller = std::panic::Location::caller();
    builder.at(caller.file(), caller.line(), caller.column())
}

/// Lends a builder to this thread, for its function in progress.
pub(super) fn lend(builder: &mut Builder, module: Owner, is_entry: bool) -> Loan<'_> {
    let (function, inputs) = (Owner::new(), is_entry.then(Vec::new));
    let session = Session { builder: std::mem::take(builder), module, function, inputs };
    Loan { builder, interrupted: ACTIVE.replace(Some(session)) }
}

/// Gives the builder back when dropped, even in a panic.
pub(super) struct Loan<'a> {
    builder: &'a mut Builder,
    interrupted: Option<Session>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if let Some(session) = ACTIVE.replace(self.interrupted.take()) {
            *self.builder = session.builder;
        }
    }
}

/// Adds to the current function at the author's line. `step` must not call the author's code.
#[track_caller]
pub(super) fn with(step: impl FnOnce(&mut Session) -> Id) -> Node {
    let caller = std::panic::Location::caller();
    ACTIVE.with_borrow_mut(|session| {
        let Some(session) = session else {
            STRAY.set(STRAY.get().or(Some(caller)));
            return Node::Stray(caller);
        };
        session.builder.at(caller.file(), caller.line(), caller.column());
        Node::Inst(session.function, step(session))
    })
}

/// Builds a value or a place from operands.
#[track_caller]
pub(super) fn value<const N: usize>(
    operands: [Node; N],
    build: impl FnOnce(&mut Builder, [Id; N]) -> Id,
) -> Node {
    with(|session| {
        let operands = operands.map(|node| session.resolve(node));
        build(&mut session.builder, operands)
    })
}

/// As [`value`], for any number of operands.
#[track_caller]
pub(super) fn variadic(operands: &[Node], build: impl FnOnce(&mut Builder, &[Id]) -> Id) -> Node {
    with(|session| {
        let operands: Vec<Id> = operands.iter().map(|&node| session.resolve(node)).collect();
        build(&mut session.builder, &operands)
    })
}

/// Builds a statement from operands.
#[track_caller]
pub(super) fn statement<const N: usize>(
    operands: [Node; N],
    build: impl FnOnce(&mut Builder, [Id; N]),
) {
    value(operands, |b, operands| {
        build(b, operands);
        Id::INVALID
    });
}
