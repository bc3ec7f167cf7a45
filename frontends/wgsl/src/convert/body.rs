//! A function's statements.

use super::placement::{Placement, is_place};
use super::*;
use naga::diagnostic_filter::{FilterableTriggeringRule as Rule, Severity};
use naga::{Block, Expression, Statement};

pub(super) type Value = naga::Handle<Expression>;

/// What naga names the right side of `_ = …`.
const PHONY: &str = "phony";

pub(super) struct Body<'c, 'a> {
    pub c: &'c mut Converter<'a>,
    pub function: &'a naga::Function,
    placement: Placement,
    /// Each value, parameter and variable so far.
    pub ids: Table<Expression, Id>,
    /// The variable that carries a value from a loop's body to its continuing block.
    carriers: Table<Expression, Id>,
    /// Whether naga thinks that control reaches the end. The builder knows better.
    may_fall_out: bool,
}

impl<'c, 'a> Body<'c, 'a> {
    /// Begins the function and builds its body. The caller ends it.
    pub fn build(c: &'c mut Converter<'a>, function: &'a naga::Function, is_entry: bool) {
        let callee = |handle| c.b.program().functions.get(*c.functions.get(&handle)?);
        let writes = |handle, at: usize| {
            callee(handle).is_some_and(|callee| callee.params[at].kind == Kind::Mut)
        };
        let placement = Placement::of(c.module, function, &writes);
        c.at_function(function);
        c.b.begin_function(function.name.as_deref().unwrap_or_default());
        let mut body = Self {
            c,
            function,
            placement,
            ids: Table::default(),
            carriers: Table::default(),
            may_fall_out: false,
        };
        body.signature(is_entry);
        body.block(&function.body, false);
        // wgpu lets a `discard` end a function, and WGSL does not.
        if !body.may_fall_out {
            body.c.b.return_zero();
        }
    }

    fn signature(&mut self, is_entry: bool) {
        let (c, function) = (&mut *self.c, self.function);
        let params = (0..).zip(&function.arguments).map(|(at, param)| {
            let ty = c.ty(param.ty);
            let kind = match c.module.types[param.ty].inner.pointer_space() {
                None => Kind::Value,
                Some(_)
                    if self.placement.written.contains(&at)
                        || c.b.program().types.facts(ty).has_atomic =>
                {
                    Kind::Mut
                }
                Some(_) => Kind::Ref,
            };
            let io = param.binding.as_ref().and_then(|binding| c.role(binding, param.ty));
            c.b.param(param.name.as_deref().unwrap_or_default(), ty, kind, io)
        });
        let params: Vec<Id> = params.collect();
        let result = function.result.as_ref().map_or(Type::Void, |result| c.ty(result.ty));
        c.b.result(result);

        let filters = std::iter::successors(function.diagnostic_filter_leaf, |&filter| {
            c.module.diagnostic_filters[filter].parent
        });
        let filters: Vec<_> =
            filters.map(|filter| &c.module.diagnostic_filters[filter].inner).collect();
        for &kind in Uniformity::ALL {
            let nearest = filters.iter().find(|filter| match &filter.triggering_rule {
                Rule::Standard(_) => kind == Uniformity::Derivative,
                Rule::Unknown(name) => **name == *kind.name(),
                Rule::User(_) => false,
            });
            nearest
                .filter(|filter| filter.new_severity != Severity::Error)
                .inspect(|_| c.b.waive(kind));
        }

        for (handle, expression) in function.expressions.iter() {
            match *expression {
                Expression::FunctionArgument(at) => {
                    _ = self.ids.insert(handle, params[at as usize])
                }
                // `_ = texture;` is how a shader keeps a binding in an automatic layout.
                Expression::GlobalVariable(global)
                    if function.named_expressions.contains_key(&handle)
                        && c.module.global_variables[global].binding.is_some() =>
                {
                    c.at(function.expressions.get_span(handle));
                    c.b.mention(c.globals[&global]);
                }
                _ => {}
            }
        }

        for global in
            c.reach((is_entry && !c.module.overrides.is_empty()).then_some(function)).globals
        {
            if let Some(init) = c.late_initializer(global) {
                let (place, value) = (c.b.global(c.globals[&global]), c.global_expression(init));
                c.b.store(place, value);
            }
        }
    }

    /// An operand. A constant or a place is made afresh, since it may be needed in any block.
    pub fn get(&mut self, handle: Value) -> Id {
        self.ids
            .get(&self.placement.key(self.function, handle))
            .copied()
            .unwrap_or_else(|| self.make(handle))
    }

    fn condition(&mut self, handle: Value) -> Id {
        let id = self.get(handle);
        let is_known = self.c.b.body().get(id).is_some_and(|inst| inst.known.is_some());
        if is_known && self.c.keeps_dead_code { self.c.hidden("condition", id) } else { id }
    }

    fn make(&mut self, handle: Value) -> Id {
        let (expression, mut args) = (&self.function.expressions[handle], Args::new());
        walk::operands(expression, &mut |operand| args.push(self.get(operand)));
        self.c.operation(expression, args)
    }

    /// Records a value, under the name that its author gave it.
    fn define(&mut self, handle: Value, mut id: Id) {
        match self.function.named_expressions.get(&handle).map(String::as_str) {
            Some(PHONY)
                if self.c.b.body().get(id).is_none_or(|inst| matches!(inst.op, Op::Call(_))) => {}
            Some(name) => id = self.c.b.let_(if name == PHONY { "unused" } else { name }, id),
            None => {}
        }
        self.ids.insert(handle, id);
        self.carriers.get(&handle).inspect(|&&carrier| self.c.b.store(carrier, id));
    }

    fn declare(&mut self, local: Value, first: Option<Id>) {
        let Expression::LocalVariable(handle) = self.function.expressions[local] else {
            let id = self.make(local);
            return self.define(local, id);
        };
        let naga::LocalVariable { ref name, ty, init } = self.function.local_variables[handle];
        self.c.at(self.function.local_variables.get_span(handle));
        // The value of a `let` that it starts from may not be declared yet.
        let first = first.or_else(|| {
            init.map(|init| {
                if self.function.expressions[init].needs_pre_emit() {
                    self.make(init)
                } else {
                    self.get(init)
                }
            })
        });
        let (name, ty) = (name.as_deref().unwrap_or("holds"), self.c.ty(ty));
        let place = match first
            .filter(|&first| self.c.b.body().get(first).is_none_or(|inst| inst.op != Op::Zero))
        {
            Some(first) => self.c.b.var(name, first),
            None => self.c.b.var_zeroed(name, ty),
        };
        self.ids.insert(local, place);
    }

    pub fn declare_before(&mut self, statement: &Statement, but: Option<Value>) {
        let locals =
            self.placement.before.remove(&std::ptr::from_ref(statement)).unwrap_or_default();
        locals
            .into_iter()
            .filter(|&local| Some(local) != but)
            .for_each(|local| self.declare(local, None));
    }

    fn block(&mut self, block: &Block, is_loop: bool) {
        self.statements(block.span_iter(), is_loop);
    }

    pub fn statements<'s>(
        &mut self,
        statements: impl Iterator<Item = (&'s Statement, &'s naga::Span)>,
        is_loop: bool,
    ) {
        for (statement, &span) in statements {
            let folded = self.logical(statement);
            self.declare_before(statement, folded.map(|folded| folded.result));
            self.c.at(span);
            match (statement, folded) {
                (_, Some(logical)) => self.fold(logical),
                (Statement::Return { value: None }, _) if !span.is_defined() => {
                    self.may_fall_out = true
                }
                (&Statement::If { condition, ref accept, ref reject }, _)
                    if is_loop && accept.is_empty() && matches!(reject[..], [Statement::Break]) =>
                {
                    let condition = self.condition(condition);
                    self.c.b.while_(condition);
                }
                _ => self.statement(statement),
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        if let Statement::Store { pointer, value } = *statement
            && self.placement.declarations.contains(&std::ptr::from_ref(statement))
        {
            let value = self.get(value);
            return self.declare(pointer, Some(value));
        }
        let mut args = Args::new();
        walk::arguments(statement, &mut |operand| args.push(self.get(operand)));
        let b = &mut *self.c.b;
        match *statement {
            Statement::Emit(ref range) => range.clone().for_each(|value| self.emit(value)),
            Statement::Block(ref block) => self.block(block, false),
            Statement::If { condition, ref accept, ref reject } => {
                let condition = self.condition(condition);
                self.c.b.begin_if(condition);
                self.block(accept, false);
                if !reject.is_empty() {
                    self.c.b.begin_else();
                    self.block(reject, false);
                }
                self.c.b.end();
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases),
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.repeat(statement, body, continuing, break_if)
            }
            Statement::Break => b.break_(),
            Statement::Continue => b.continue_(),
            Statement::Kill => b.discard(),
            Statement::Return { .. } => b.return_(args.first().copied()),
            Statement::Store { .. } if matches!(b.ty(args[0]), Type::Atomic(_)) => {
                _ = b.intrinsic(Intrinsic::AtomicStore, &args)
            }
            Statement::Store { .. } => b.store(args[0], args[1]),
            _ => {
                let value = self.call(statement, args);
                walk::result(statement).inspect(|&result| self.define(result, value));
            }
        }
    }

    fn emit(&mut self, value: Value) {
        if is_place(self.c.module, self.function, value) {
            return;
        }
        self.c.at(self.function.expressions.get_span(value));
        // An `&&` or an `||` may have needed no variable after all.
        let folded = match self.function.expressions[value] {
            Expression::Load { pointer } => {
                self.ids.get(&self.placement.key(self.function, pointer)).copied()
            }
            _ => None,
        };
        let folded = folded
            .filter(|&id| self.c.b.body().get(id).is_some_and(|inst| inst.kind == Kind::Value));
        let id = folded.unwrap_or_else(|| self.make(value));
        self.define(value, id);
    }

    fn call(&mut self, statement: &Statement, mut args: Args) -> Id {
        let intrinsic = match *statement {
            Statement::Call { function, .. } if self.c.is_elect(function) => {
                Intrinsic::SubgroupElect
            }
            Statement::Call { function, .. } => {
                return self.c.b.call(self.c.functions[&function], &args);
            }
            _ => match intrinsics::of_statement(statement) {
                Ok(intrinsic) => intrinsic,
                Err(lacking) => return self.c.refuse(lacking),
            },
        };
        let b = &mut *self.c.b;
        match (statement, &mut args[..]) {
            (Statement::SubgroupBallot { .. }, []) => args.push(b.number(Type::BOOL, 1)),
            (Statement::SubgroupGather { .. }, [_, id]) => *id = b.convert(*id, Scalar::U32),
            _ => {}
        }
        let result = b.intrinsic(intrinsic, &args);
        let Type::Exchange(scalar) = b.ty(result) else { return result };
        let parts = [("old_value", b.part(result, 0)), ("exchanged", b.part(result, 1))];
        let kind = if scalar == Scalar::I32 { "Sint" } else { "Uint" };
        self.c.gather(&format!("atomic_compare_exchange_result<{kind},4>"), parts)
    }

    fn switch(&mut self, selector: Value, cases: &[naga::SwitchCase]) {
        let selector = self.condition(selector);
        self.c.b.begin_switch(selector);
        // An arm with several labels comes as empty ones that fall through.
        for arm in cases.split_inclusive(|case| !case.fall_through) {
            let mut labels = Labels::default();
            arm.iter().for_each(|case| match case.value {
                naga::SwitchValue::I32(value) => labels.values.push(value as u32),
                naga::SwitchValue::U32(value) => labels.values.push(value),
                naga::SwitchValue::Default => labels.default = true,
            });
            self.c.b.begin_case(labels);
            arm.iter().for_each(|case| self.block(&case.body, false));
        }
        self.c.b.end();
    }

    fn repeat(
        &mut self,
        statement: &Statement,
        body: &Block,
        continuing: &Block,
        break_if: Option<Value>,
    ) {
        let mut carried =
            self.placement.carried.remove(&std::ptr::from_ref(statement)).unwrap_or_default();
        carried.sort();
        carried.dedup();
        for &value in &carried {
            let name =
                self.function.named_expressions.get(&value).map_or("carried", String::as_str);
            self.carriers.insert(value, self.c.b.var_zeroed(name, Type::Void));
        }
        self.c.b.begin_loop();
        self.block(body, true);
        if !continuing.is_empty() || break_if.is_some() {
            self.c.b.begin_continuing();
            carried
                .into_iter()
                .for_each(|value| _ = self.ids.insert(value, self.c.b.load(self.carriers[&value])));
            self.block(continuing, false);
        }
        match break_if.map(|condition| self.condition(condition)) {
            Some(condition) => self.c.b.end_break_if(condition),
            None => self.c.b.end(),
        }
    }
}
