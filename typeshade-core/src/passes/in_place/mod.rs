//! Keeps each long array in one place, where it would be copied from value to value.
//!
//! A driver spells out every copy of an array, and naga makes one more for each look-up in an array
//! that is a value. Mesa takes time that grows with the square of all that to compile it. So:
//!
//! - A constant becomes part of a read-only buffer.
//! - Any other value becomes a place: the one that it was read from, if that stays as it is.
//! - A function takes such a value by reference, and builds its result where the caller wants it,
//!   even over an argument.
//! - A variable becomes a private one, since GLSL copies what is passed by reference.
//! - The copies that remain are loops.

mod fill;
mod lifetimes;
mod piecewise;
mod tables;

use crate::analysis::{Ranges, Reach};
use crate::build::Builder;
use crate::ir::*;
use crate::limits::VARIABLE_BYTES;
use lifetimes::{Consumer, Lifetimes};
use piecewise::{clear, copy};
use rustc_hash::FxHashMap;
use tables::Tables;

/// The most scalars that a GPU may keep in registers, which are faster to work in than a buffer.
const REGISTER_WORDS: u32 = 64;

/// Whether a value is a long array, or has one.
pub(crate) fn is_long(types: &Types, ty: Type) -> bool {
    piecewise::is_large(types, ty)
        && (matches!(ty, Type::Array(_)) || types.parts(ty).any(|part| is_long(types, part)))
}

/// Whether the pass would change a program.
pub fn applies(program: &Program) -> bool {
    Reach::of(program, &program.entries).types.iter().any(|&ty| is_long(&program.types, ty))
}

/// Runs the pass on a linked program, which must then be linked again. No entry may take or return
/// a long array, and nothing may need uniform control flow.
///
/// Returns the bytes of the constants. If there are any, they go in a new buffer with this name.
pub fn run(b: &mut Builder, buffer: &str) -> Vec<u8> {
    let original = b.program().clone();
    let reach = Reach::of(&original, &original.entries);
    let tables = Tables::declare(b, &reach, buffer);
    let globals = reach.globals.iter().map(|&global| &original.globals[global]);
    let privates = globals.filter(|global| global.space == Space::Private);
    let taken: u32 = privates.map(|global| padded_size(&original.types, global.ty)).sum();
    let room = VARIABLE_BYTES.saturating_sub(taken);

    let mut pass = Pass { original: &original, tables, room, rewritten: FxHashMap::default() };
    for (at, entry) in original.entries.iter().enumerate() {
        b.program_mut().entries[at].function = pass.function(b, entry.function, None);
    }
    pass.tables.bytes(b.program())
}

struct Pass<'a> {
    original: &'a Program,
    tables: Tables,
    /// The bytes that are left for private variables.
    room: u32,
    rewritten: FxHashMap<(Handle<Function>, Option<u32>), Handle<Function>>,
}

impl Pass<'_> {
    /// The new form of a function. It has no parameter `overwritten`, and finds that argument where
    /// its result is to go.
    fn function(
        &mut self,
        b: &mut Builder,
        old: Handle<Function>,
        overwritten: Option<u32>,
    ) -> Handle<Function> {
        if let Some(&known) = self.rewritten.get(&(old, overwritten)) {
            return known;
        }
        let original = self.original;
        let function = &original.functions[old];
        let has_result = is_long(&original.types, function.result);
        let result = if has_result { Type::Void } else { function.result };
        let signature = Function { params: Vec::new(), result, ..function.clone() };
        let mut rewriter = Rewriter {
            pass: self,
            original,
            function,
            overwritten,
            lifetimes: Lifetimes::of(original, function),
            ranges: Ranges::of(&function.body),
            result: None,
            variables: FxHashMap::default(),
            new_ids: Vec::new(),
        };
        let new = b.rebuild(signature, |b, id, inst| {
            if has_result && id.index() == 0 {
                rewriter.result = Some(b.param("result", function.result, Kind::Mut, None));
            }
            let new = rewriter.edit(b, id, inst);
            rewriter.new_ids.push(new);
            new
        });
        let new = b.program_mut().functions.add(new);
        self.rewritten.insert((old, overwritten), new);
        new
    }
}

fn padded_size(types: &Types, ty: Type) -> u32 {
    types.facts(ty).size.next_multiple_of(16)
}

/// Rewrites one function. What stands for a long value from then on is a place that holds it.
struct Rewriter<'a, 'p> {
    pass: &'p mut Pass<'a>,
    original: &'a Program,
    function: &'a Function,
    overwritten: Option<u32>,
    lifetimes: Lifetimes<'a>,
    ranges: Ranges,
    /// The parameter that takes a long result.
    result: Option<Id>,
    /// The place of each long variable, by its old id.
    variables: FxHashMap<Id, Id>,
    new_ids: Vec<Id>,
}

impl Rewriter<'_, '_> {
    fn edit(&mut self, b: &mut Builder, id: Id, mut inst: Inst) -> Id {
        let function = self.function;
        let old = &function[id];
        for (arg, &old_arg) in inst.args.iter_mut().zip(&old.args) {
            *arg = self.pass.tables.place(b, &self.function[old_arg]).unwrap_or(*arg);
        }
        let yields_long = self.is_long(id);
        let types = &self.original.types;
        let takes_long =
            |at: usize| old.args.get(at).is_some_and(|&arg| is_long(types, function[arg].ty));
        match &old.op {
            &Op::Param(index) if self.overwritten == Some(index) => {
                self.result.unwrap_or(Id::INVALID)
            }
            &Op::Param(index) => {
                let Param { name, ty, kind, io } = &self.function.params[index as usize];
                let is_value = *kind == Kind::Value;
                b.param(name, *ty, if yields_long && is_value { Kind::Ref } else { *kind }, *io)
            }
            Op::Member(_) | Op::Index if takes_long(0) => self.part(b, id, inst),
            Op::Let(_) if yields_long => inst.args[0],
            Op::Var(_) if yields_long => {
                let place = self.variable(b, id);
                match inst.args.first() {
                    _ if self.lifetimes.is_filled(id) => {}
                    Some(&first) => assign(b, first, place),
                    None => clear(b, place),
                }
                place
            }
            Op::Load if yields_long && self.lifetimes.can_stay(id) => inst.args[0],
            Op::Load | Op::Zero | Op::Construct if yields_long => {
                let wanted = self.destination(b, id);
                let place = self.unless_it_overlaps(b, wanted, &inst.args, old.ty);
                self.build(b, id, &inst.args, place);
                place
            }
            &Op::Call(callee) if yields_long => self.call(b, id, callee, inst.args),
            &Op::Call(callee) => {
                let callee = self.pass.function(b, callee, None);
                b.at_span(inst.span).call(callee, &inst.args)
            }
            Op::Store if takes_long(1) => {
                assign(b, inst.args[1], inst.args[0]);
                inst.args[0]
            }
            Op::Return if takes_long(0) => {
                assign(b, inst.args[0], self.result.unwrap_or(Id::INVALID));
                // The end of a function with no result returns by itself.
                if id.index() + 1 < self.function.body.len() {
                    b.return_(None);
                }
                inst.args[0]
            }
            _ => {
                // Only a raw statement is left to take a long value.
                for (arg, &old_arg) in inst.args.iter_mut().zip(&old.args) {
                    if self.is_long(old_arg) && self.function[old_arg].kind == Kind::Value {
                        *arg = b.load(*arg);
                    }
                }
                b.push(inst)
            }
        }
    }

    fn is_long(&self, id: Id) -> bool {
        is_long(&self.original.types, self.function[id].ty)
    }

    /// A member or an element of a long value or place.
    fn part(&self, b: &mut Builder, id: Id, inst: Inst) -> Id {
        let is_short_value = inst.kind == Kind::Value && !self.is_long(id);
        if let Some(words) = inst.known.filter(|_| is_short_value) {
            return b.literal(inst.ty, words);
        }
        let base = inst.args[0];
        let place = match inst.op {
            Op::Member(member) => b.part(base, member),
            _ => {
                // The array may now lie in a buffer, where a driver lets an index reach its neighbours.
                let last = b.program().types.part_count(b.ty(base)).unwrap_or(1) - 1;
                let mut index = inst.args[1];
                if !self.ranges[self.function[id].args[1]].within(0, last.into()) {
                    let unsigned = b.convert(index, Scalar::U32);
                    let last = b.number(Type::U32, last);
                    index = b.intrinsic(Intrinsic::Min, &[unsigned, last]);
                }
                b.index(base, index)
            }
        };
        if is_short_value { b.load(place) } else { place }
    }

    /// Builds a long value in a place.
    fn build(&self, b: &mut Builder, id: Id, args: &[Id], place: Id) {
        match self.function[id].op {
            Op::Load => assign(b, args[0], place),
            Op::Construct => {
                for (at, (&part, &old)) in (0..).zip(args.iter().zip(&self.function[id].args)) {
                    let to = b.part(place, at);
                    if self.is_long(old) { copy(b, part, to) } else { b.store(to, part) }
                }
            }
            _ => match self.lifetimes.consumer(id) {
                Some(Consumer::Variable(variable)) if self.lifetimes.is_filled(variable) => {}
                _ => clear(b, place),
            },
        }
    }

    /// Calls a function with a long result, and returns the place of that.
    fn call(&mut self, b: &mut Builder, id: Id, old: Handle<Function>, mut args: Args) -> Id {
        let callee = &self.original.functions[old];
        let wanted = self.destination(b, id);
        let overwritten = (0..).zip(&args).find(|&(_, &arg)| Some(arg) == wanted).map(|(at, _)| at);
        let overwritten = overwritten.filter(|&at| {
            callee.params[at as usize].kind == Kind::Value
                && Lifetimes::of(self.original, callee).can_overwrite(at)
        });
        let mut others = args.clone();
        overwritten.map(|at| others.remove(at as usize));
        let place = self.unless_it_overlaps(b, wanted, &others, callee.result);
        let overwritten = overwritten.filter(|_| Some(place) == wanted);
        if overwritten.is_some() {
            args = others;
        }
        args.insert(0, place);
        let callee = self.pass.function(b, old, overwritten);
        b.at_span(self.function[id].span).call(callee, &args);
        place
    }

    /// Where a long value goes next, if it may be built there.
    fn destination(&mut self, b: &mut Builder, id: Id) -> Option<Id> {
        match self.lifetimes.consumer(id)? {
            Consumer::Variable(variable) => Some(self.variable(b, variable)),
            Consumer::Result => self.result,
            Consumer::Place(place) => self.can_build_in(place).then(|| self.new_ids[place.index()]),
        }
    }

    /// The place that is wanted for a value, or a new one if an operand lies there.
    fn unless_it_overlaps(
        &mut self,
        b: &mut Builder,
        wanted: Option<Id>,
        operands: &[Id],
        ty: Type,
    ) -> Id {
        let is_apart = |&place: &Id| {
            operands.iter().all(|&operand| !lifetimes::share_a_variable(b.body(), place, operand))
        };
        wanted.filter(is_apart).unwrap_or_else(|| self.declare(b, "value", ty))
    }

    /// Whether no callee can see a place, and working there is no slower than in a variable.
    fn can_build_in(&self, place: Id) -> bool {
        let Some(global) = self.function.body.global(place) else { return true };
        let users = self.original.functions_where(|_, inst| inst.op == Op::Global(global));
        users.len() == 1
            && self.original.types.facts(self.function[place].ty).words > REGISTER_WORDS
    }

    /// The place of a long variable.
    fn variable(&mut self, b: &mut Builder, variable: Id) -> Id {
        let first = self.lifetimes.first_owner(variable);
        if let Some(result) = self.result.filter(|_| self.lifetimes.is_returned(first)) {
            return result;
        }
        if let Some(&place) = self.variables.get(&first) {
            return place;
        }
        let Inst { op, ty, .. } = &self.function[first];
        let place = self.declare(b, if let Op::Var(name) = op { name } else { "value" }, *ty);
        self.variables.insert(first, place);
        place
    }

    /// A new variable, with anything in it. No function calls itself, so a private one serves.
    fn declare(&mut self, b: &mut Builder, name: &str, ty: Type) -> Id {
        match self.pass.room.checked_sub(padded_size(&self.original.types, ty)) {
            Some(left) => {
                self.pass.room = left;
                let global = b.add_private(name, ty, None);
                b.global(global)
            }
            None => b.var_zeroed(name, ty),
        }
    }
}

/// Copies a value to a place, unless it was built there.
fn assign(b: &mut Builder, from: Id, to: Id) {
    if from != to {
        copy(b, from, to);
    }
}
