//! Calls of built-in and module functions, and raw statements.

use super::*;
use smallvec::SmallVec;
use std::sync::Arc;

impl Builder {
    /// Calls a built-in function. `select` takes any type of value.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Id]) -> Id {
        self.checked(|b| {
            let signature = &intrinsic.row().signature;
            let types = args.iter().enumerate().map(|(index, &arg)| {
                match index == 0 && signature.first_kind() != Kind::Value {
                    true if intrinsic.is_atomic() => b.writable(arg),
                    true => Ok(b.place(arg)?.ty),
                    false => b.value(arg),
                }
            });
            let types = types.collect::<Checked<SmallVec<[Type; 8]>>>()?;
            if types.first() == Some(&Type::U64) && signature.first_kind() == Kind::Value {
                return b.wide_intrinsic(intrinsic, args);
            }
            if let (Intrinsic::Select, &[otherwise, then, condition]) = (intrinsic, args)
                && types[0].lanes().is_none()
            {
                return Ok(b.select_by_branch(otherwise, then, condition));
            }
            let Some(ty) = signature.resolve(&b.program.types, &types) else {
                let types: Vec<String> = types.iter().map(|&ty| b.type_name(ty)).collect();
                let types = types.join(", ");
                return Err(problem!(TypeMismatch, "`{intrinsic}` cannot take ({types})").into());
            };
            if let (Intrinsic::Clamp, &[value, low, high]) = (intrinsic, args)
                && b.body().lane_pairs(low, high).any(|(low, high)| low > high)
            {
                // Browsers refuse crossed constant bounds. This is what they come to at run time.
                let raised = b.intrinsic(Intrinsic::Max, &[value, low]);
                return Ok(b.intrinsic(Intrinsic::Min, &[raised, high]));
            }
            let mut args = Args::from_slice(args);
            let first = types.first().copied().unwrap_or_default();
            for (arg, operand) in args.iter_mut().zip(intrinsic.operands(first)) {
                if let Some(range) = operand.constant_range() {
                    let inst = &b.body()[*arg];
                    ensure!(
                        inst.numbers().is_some_and(|mut lanes| lanes.all(|n| range.contains(&n))),
                        BadConstant,
                        "`{intrinsic}` needs a constant from {} to {} here",
                        range.start(),
                        range.end()
                    );
                    // A `let` would hide from a compiler that it is constant.
                    *arg = b.literal(inst.ty, inst.known.clone().unwrap_or_default());
                }
            }
            b.push_value(Op::Intrinsic(intrinsic), &args, ty)
        })
    }

    /// No target selects between matrices, arrays or structs in an expression.
    fn select_by_branch(&mut self, otherwise: Id, then: Id, condition: Id) -> Id {
        let chosen = self.var("chosen", otherwise);
        self.begin_if(condition);
        self.store(chosen, then);
        self.end();
        self.load(chosen)
    }

    /// Calls a function of the target's language. For that target's passes; nothing is checked.
    pub fn native(&mut self, native: &'static Native, args: &[Id], ty: Type) -> Id {
        self.push(self.inst(Op::Native(native), args, ty))
    }

    /// Calls a function. A by-reference parameter takes a place in any memory, or part of one.
    pub fn call(&mut self, callee: Handle<Function>, args: &[Id]) -> Id {
        self.checked(|b| {
            let Function { name, params, result, .. } =
                item(&b.program.functions, callee, "function")?;
            let count = params.len();
            ensure!(args.len() == count, TypeMismatch, "`{name}` takes {count} arguments");
            for (index, (&arg, param)) in args.iter().zip(params).enumerate() {
                let found = match param.kind {
                    Kind::Value => b.value(arg)?,
                    Kind::Ref => b.place(arg)?.ty,
                    Kind::Mut => b.writable(arg)?,
                };
                b.same_type(param.ty, found)?;
                let overlaps = |(&other, earlier): (&Id, &Param)| {
                    let kinds = [param.kind, earlier.kind];
                    !kinds.contains(&Kind::Value)
                        && kinds.contains(&Kind::Mut)
                        && surely_overlap(b.body(), arg, other)
                };
                if args[..index].iter().zip(params).any(overlaps) {
                    let problem = problem!(Aliased, "one variable is passed to `{name}` twice");
                    return Err(problem.help("pass a copy for one of the two").into());
                }
            }
            Ok(b.push(b.inst(Op::Call(callee), args, *result)))
        })
    }

    /// Writes a statement in each target's own words, given as (target id, text).
    ///
    /// In the text, `$0`, `$1`, … stand for `operands`: values, and whole local variables. A target
    /// with no text refuses the module.
    pub fn raw(&mut self, spellings: &[(&str, &str)], operands: &[Id]) {
        self.checked(|b| {
            for &operand in operands {
                let inst = b.operand(operand)?;
                let is_value = inst.kind == Kind::Value && !inst.ty.is_handle();
                ensure!(
                    (is_value || matches!(inst.op, Op::Var(_))) && inst.ty != Type::Void,
                    BadRawStatement,
                    "a raw statement takes only values and whole local variables"
                );
            }
            let mut numbers = spellings.iter().flat_map(|(_, text)| Raw::pieces(text));
            ensure!(
                numbers.all(|(_, number)| number.is_none_or(|number| number < operands.len())),
                BadRawStatement,
                "each `$` in a raw statement must number one of its {} operands, from 0",
                operands.len()
            );
            let spellings = spellings.iter().map(|&(id, text)| (id.into(), text.into())).collect();
            Ok(b.push_statement(Op::Raw(Arc::new(Raw { spellings })), operands))
        });
    }
}

/// Whether one place is part of the other, whatever the indices come to.
fn surely_overlap(body: &Arena<Inst>, a: Id, b: Id) -> bool {
    let same_index = |(&a, &b): (&Id, &Id)| {
        body.unnamed(a) == body.unnamed(b) || body.lane_pairs(a, b).any(|(a, b)| a == b)
    };
    let same_step = |(a, b): (Id, Id)| {
        body[a].op == body[b].op && body[a].args[1..].iter().zip(&body[b].args[1..]).all(same_index)
    };
    body.root(a) == body.root(b) && body.path(a).into_iter().zip(body.path(b)).all(same_step)
}
