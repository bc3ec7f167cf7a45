//! What every writer shares: identifiers, which values print inline, and C-like syntax.
//!
//! A back end implements [`Syntax`] for the places where its language differs, and prints its own
//! declarations around the function bodies.

mod expression;
mod identifiers;
mod minify;
mod names;
mod schedule;
mod statement;

pub use expression::Level;
pub use identifiers::{Dialect, WGSL};
pub use minify::NameMap;
pub(crate) use names::assign_identifiers;
pub use names::{Namer, Names};

use crate::ir::*;
use schedule::Schedule;
use std::fmt::{Display, Write};
use std::rc::Rc;

/// Where a target's language differs from the others.
pub trait Syntax: Sized {
    /// The target's id, which picks the text of raw statements.
    const TARGET: &str;
    /// What opens and closes the condition of an `if`, `while` or `switch`.
    const CONDITION: [&str; 2];
    /// The head of a loop with no condition.
    const FOREVER: &str;
    /// Whether a reference is a pointer, taken with `&` and followed with `*`.
    const POINTERS: bool;

    /// What declares a short name for a word, if it can have one. It goes before all but the
    /// directives.
    fn abbreviation(short: &str, word: &str) -> Option<String>;

    /// Prints a type.
    fn ty(w: &mut Writer<Self>, ty: Type);

    /// Prints a scalar constant.
    fn scalar(w: &mut Writer<Self>, scalar: Scalar, word: u32);

    /// Prints the declaration of a local `let` or `var`, up to its ` = `.
    fn declare(w: &mut Writer<Self>, name: &str, inst: &Inst);

    /// Prints an expression that this target spells its own way. Returns whether it did.
    fn expression(w: &mut Writer<Self>, inst: &Inst) -> bool;

    /// How tightly an expression binds, if [`expression`](Self::expression) changes that.
    fn level(w: &Writer<Self>, inst: &Inst) -> Option<Level>;

    /// What goes before a call whose result is not used.
    fn ignore(inst: &Inst) -> &'static str;

    /// Prints one arm of a `switch`.
    fn arm(w: &mut Writer<Self>, labels: &Labels, scalar: Scalar, body: &[Id]);

    /// Prints a loop whose continuing block a `continue` jumps to, and that fits no `for`.
    fn general_loop(w: &mut Writer<Self>, body: &[Id], continuing: &[Id]);
}

/// The instructions of a function that print as statements, in order. The others print inline.
pub fn statements(program: &Program, body: &Arena<Inst>) -> Vec<Id> {
    let mut schedule = Schedule::default();
    schedule.plan(program, body);
    schedule.statements
}

/// Text being written for one program.
pub struct Writer<'a, S> {
    /// The program.
    pub program: &'a Program,
    /// Its module-scope names.
    pub names: &'a Names,
    /// The target's own state.
    pub syntax: S,
    out: String,
    depth: usize,
    /// The function being printed.
    body: &'a Arena<Inst>,
    schedule: Rc<Schedule>,
    /// The name of each value that has one so far.
    bound: Vec<Option<Name>>,
    locals: Namer<'a>,
}

impl<'a, S: Syntax> Writer<'a, S> {
    /// Starts with no text.
    pub fn new(program: &'a Program, names: &'a Names, syntax: S) -> Self {
        Self {
            program,
            names,
            syntax,
            out: String::with_capacity(2048),
            depth: 0,
            body: const { &Arena::EMPTY },
            schedule: Default::default(),
            bound: Vec::new(),
            locals: names.locals(),
        }
    }

    /// The text. It ends in one newline, unless the names are short and so it has no spare space.
    pub fn finish(mut self) -> String {
        if let Some(shortener) = &self.names.shortener {
            let is_free = |short: &str| self.names.scope.is_free(short);
            return shortener.borrow_mut().abbreviate(
                &minify::squeeze(&self.out),
                is_free,
                S::abbreviation,
            );
        }
        self.out.truncate(self.out.trim_end().len());
        self.out + "\n"
    }

    /// Appends text.
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Appends anything that prints.
    pub fn show(&mut self, value: impl Display) -> &mut Self {
        write!(self.out, "{value}").expect("a `String` takes any text");
        self
    }

    /// Appends a type.
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        S::ty(self, ty);
        self
    }

    /// Starts a line at the current depth.
    pub fn line(&mut self) -> &mut Self {
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        (0..self.depth).for_each(|_| self.out.push_str("    "));
        self
    }

    /// Leaves one empty line before the next.
    pub fn paragraph(&mut self) -> &mut Self {
        if !self.out.is_empty() && !self.out.ends_with('\n') {
            self.out.push('\n');
        }
        self
    }

    /// Prints items with `, ` between them.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            print(self.text(if index == 0 { "" } else { ", " }), item);
        }
        self
    }

    /// Prints `{`, the lines that `contents` starts, one level deeper, and `}`.
    pub fn braces(&mut self, contents: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.text("{").out.len();
        self.depth += 1;
        self.scope(contents);
        self.depth -= 1;
        if self.out.len() > start {
            self.line();
        }
        self.text("}")
    }

    /// Frees the local names that `contents` takes, once it has run.
    fn scope(&mut self, contents: impl FnOnce(&mut Self)) {
        let mark = self.locals.mark();
        contents(self);
        self.locals.release(mark);
    }

    /// An identifier like `wanted` that nothing in scope has.
    pub fn fresh(&mut self, wanted: &str) -> Name {
        self.locals.claim(&wanted.into())
    }

    /// The instructions of the function being printed.
    pub fn body(&self) -> &'a Arena<Inst> {
        self.body
    }

    /// Turns to a function, and returns the names of its parameters.
    pub fn enter(&mut self, function: &'a Function) -> smallvec::SmallVec<[Name; 4]> {
        self.leave().body = &function.body;
        Rc::make_mut(&mut self.schedule).plan(self.program, self.body);
        self.bound.clear();
        self.bound.resize(self.body.len(), None);
        let mut params = smallvec::SmallVec::<[_; 4]>::new();
        for (id, inst) in self.body.iter() {
            match inst.op {
                Op::Intrinsic(intrinsic) => self.locals.keep_visible(intrinsic),
                Op::Param(index) => params.push((id, &function.params[index as usize].name)),
                _ => {}
            }
        }
        params
            .into_iter()
            .map(|(id, name)| self.bound[id.index()].insert(self.locals.claim(name)).clone())
            .collect()
    }

    /// Frees the local names of the function last [`enter`](Self::enter)ed.
    pub fn leave(&mut self) -> &mut Self {
        self.locals.reset();
        self
    }

    /// Prints the body of the function last [`enter`](Self::enter)ed, in braces.
    pub fn function_body(&mut self) -> &mut Self {
        let schedule = self.schedule.clone();
        self.block(&schedule.statements)
    }

    /// Prints the default of an override, as one expression.
    pub fn initializer(&mut self, function: &'a Function) -> &mut Self {
        self.enter(function);
        let result = self.body.items().last().map_or(Id::INVALID, |last| last.args[0]);
        self.expr(result)
    }
}
