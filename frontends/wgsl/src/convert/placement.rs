//! Where to declare each local. naga lifts variables to the top of a function, and gives a `let`
//! of a constant no statement. Each goes back to just before its first use, in the innermost block
//! that holds all its uses.

use super::{Table, walk};
use naga::{Block, Expression, Function, Handle, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

/// The statements that lead from a function's body to one, each with the block that it is in.
type Path<'a> = Vec<(&'a Block, &'a Statement)>;

#[derive(Default)]
pub(super) struct Placement {
    /// The locals to declare ahead of a statement.
    pub before: FxHashMap<*const Statement, Vec<Handle<Expression>>>,
    /// The stores that declare their variable.
    pub declarations: FxHashSet<*const Statement>,
    /// For a loop, the values of its body that its continuing block uses, which ours cannot see.
    pub carried: FxHashMap<*const Statement, Vec<Handle<Expression>>>,
    /// The pointer parameters that are written through, here or in a call.
    pub written: FxHashSet<u32>,
    /// The one expression that stands for each variable, of which naga may have several.
    variables: Table<naga::LocalVariable, Handle<Expression>>,
}

struct Walker<'a> {
    module: &'a naga::Module,
    function: &'a Function,
    /// Whether a function writes through the parameter at a position.
    writes: &'a dyn Fn(Handle<Function>, usize) -> bool,
    path: Path<'a>,
    /// For each local, the path to its first use, cut to what all its uses share.
    locals: Table<Expression, Path<'a>>,
    /// The block that computes each value.
    homes: Table<Expression, &'a Block>,
    placement: Placement,
}

/// Whether an expression is a pointer or a reference.
pub(super) fn is_place(
    module: &naga::Module,
    function: &Function,
    handle: Handle<Expression>,
) -> bool {
    match *root(function, handle) {
        Expression::LocalVariable(_) => true,
        Expression::GlobalVariable(global) => {
            module.global_variables[global].space != naga::AddressSpace::Handle
        }
        Expression::FunctionArgument(at) => {
            module.types[function.arguments[at as usize].ty].inner.pointer_space().is_some()
        }
        _ => false,
    }
}

/// Whether a place is in memory that other invocations write.
pub(super) fn is_shared(
    module: &naga::Module,
    function: &Function,
    place: Handle<Expression>,
) -> bool {
    let Expression::GlobalVariable(global) = *root(function, place) else { return false };
    let space = module.global_variables[global].space;
    space != naga::AddressSpace::Private && space.access().contains(naga::StorageAccess::STORE)
}

fn root(function: &Function, mut part: Handle<Expression>) -> &Expression {
    while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
        function.expressions[part]
    {
        part = base;
    }
    &function.expressions[part]
}

impl Placement {
    pub fn of(
        module: &naga::Module,
        function: &Function,
        writes: &dyn Fn(Handle<Function>, usize) -> bool,
    ) -> Self {
        let (path, locals, homes, placement) = Default::default();
        let mut walker = Walker { module, function, writes, path, locals, homes, placement };
        for (handle, expression) in function.expressions.iter() {
            if let Expression::LocalVariable(variable) = *expression {
                walker.placement.variables.entry(variable).or_insert(handle);
            }
        }
        walker.block(&function.body, None);

        let (mut locals, mut placement) = (Vec::from_iter(walker.locals), walker.placement);
        locals.sort_unstable_by_key(|local| local.0);
        for (local, path) in locals {
            let mut first = path[path.len() - 1].1;
            if let Expression::LocalVariable(variable) = function.expressions[local] {
                let is_set_here =
                    matches!(*first, Statement::Store { pointer, .. } if pointer == local);
                if is_set_here && function.local_variables[variable].init.is_none() {
                    placement.declarations.insert(first);
                    continue;
                }
                // It may keep its value from one pass of a loop to the next, unless it is naga's own.
                let mut loops = path
                    .iter()
                    .map(|step| step.1)
                    .filter(|step| matches!(step, Statement::Loop { .. }));
                first = loops
                    .next()
                    .filter(|_| function.local_variables[variable].name.is_some())
                    .unwrap_or(first);
            }
            placement.before.entry(first).or_default().push(local);
        }
        placement
    }

    /// The handle that a value or a variable is known by.
    pub fn key(&self, function: &Function, handle: Handle<Expression>) -> Handle<Expression> {
        if let Expression::LocalVariable(variable) = function.expressions[handle] {
            self.variables[&variable]
        } else {
            handle
        }
    }
}

impl<'a> Walker<'a> {
    fn block(&mut self, block: &'a Block, break_if: Option<Handle<Expression>>) {
        for statement in block {
            self.path.push((block, statement));
            self.statement(block, statement);
            self.path.pop();
        }
        // It has no statement of its own, so the loop's stands for it.
        break_if.into_iter().for_each(|condition| self.operand(condition));
    }

    fn statement(&mut self, block: &'a Block, statement: &'a Statement) {
        walk::arguments(statement, &mut |operand| self.operand(operand));
        match *statement {
            Statement::Emit(ref range) => range.clone().for_each(|value| {
                self.homes.insert(value, block);
                walk::operands(&self.function.expressions[value], &mut |operand| {
                    self.operand(operand)
                });
            }),
            Statement::Store { pointer, .. } => self.write(pointer),
            Statement::Call { function, ref arguments, .. } => {
                let written: Vec<_> =
                    (0..).zip(arguments).filter(|&(at, _)| (self.writes)(function, at)).collect();
                written.into_iter().for_each(|(_, &pointer)| self.write(pointer));
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.block(body, None);
                return self.block(continuing, break_if);
            }
            _ => {}
        }
        self.homes.extend(walk::result(statement).map(|result| (result, block)));
        walk::blocks(statement).into_iter().for_each(|inner| self.block(inner, None));
    }

    fn write(&mut self, pointer: Handle<Expression>) {
        if let Expression::FunctionArgument(at) = *root(self.function, pointer) {
            self.placement.written.insert(at);
        }
    }

    fn operand(&mut self, handle: Handle<Expression>) {
        let expression = &self.function.expressions[handle];
        let is_local = match expression {
            Expression::LocalVariable(_) => true,
            Expression::FunctionArgument(_) | Expression::GlobalVariable(_) => false,
            _ => {
                expression.needs_pre_emit() && self.function.named_expressions.contains_key(&handle)
            }
        };
        if is_local {
            let first = self
                .locals
                .entry(self.placement.key(self.function, handle))
                .or_insert_with(|| self.path.clone());
            let shared =
                first.iter().zip(&self.path).take_while(|(a, b)| std::ptr::eq(a.0, b.0)).count();
            first.truncate(shared);
        } else if is_place(self.module, self.function, handle) {
            // A place is worked out afresh at each use.
            walk::operands(expression, &mut |operand| self.operand(operand));
        } else if let Some(&home) = self.homes.get(&handle) {
            // The only way to see into a block from outside it.
            let is_inside = self.path.iter().any(|step| std::ptr::eq(step.0, home));
            let owns = |step: &&(&Block, &Statement)| matches!(step.1, Statement::Loop { body, .. } if std::ptr::eq(body, home));
            if let Some(&(_, owner)) = self.path.iter().rfind(owns).filter(|_| !is_inside) {
                self.placement.carried.entry(owner).or_default().push(handle);
            }
        }
    }
}
