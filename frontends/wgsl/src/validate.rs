//! naga's validation, but for where it refuses what WGSL allows.

use crate::Text;
use naga::valid::*;
use naga::{AddressSpace, Block, Expression, Function, Literal, Module, Span, Statement, WithSpan};
use typeshade_core::{Diagnostic, problem};

/// Each [`pardon`] costs a validation of the whole file. They stop after so many bytes in all.
const BUDGET: usize = 1 << 25;

pub(crate) fn validate(text: &Text, module: &Module) -> Result<(), Diagnostic> {
    // Uniformity and the layout of uniforms are ours to see to. Every capability is allowed here,
    // so that what WebGPU lacks gets a refusal of its own, and only if an entry reaches it.
    let flags = ValidationFlags::all()
        - ValidationFlags::CONTROL_FLOW_UNIFORMITY
        - ValidationFlags::STRUCT_LAYOUTS;
    let run = |module: &Module| Validator::new(flags, Capabilities::all()).validate(module).err();
    if run(module).is_none() {
        return Ok(());
    }
    // naga stops at its first error, so one that is let through would hide all the rest.
    let (mut plain, mut rounds) =
        (without_what_naga_refuses(module.clone()), 0..BUDGET / text.contents.len().max(1));
    while let Some(error) = run(&plain) {
        if rounds.next().and_then(|_| pardon(&mut plain, error.as_inner())).is_none() {
            return Err(explain(text, &plain, &error));
        }
    }
    Ok(())
}

fn in_a_function(error: &ValidationError) -> Option<&FunctionError> {
    match error {
        ValidationError::Function { source, .. }
        | ValidationError::EntryPoint { source: EntryPointError::Function(source), .. } => {
            Some(source)
        }
        _ => None,
    }
}

/// naga takes a `let` for a constant, and so refuses a divisor, a shift or an index that WGSL leaves
/// to run time. If that is the error, this puts another expression of that type in its place.
fn pardon(module: &mut Module, error: &ValidationError) -> Option<()> {
    use ExpressionError::*;
    let &FunctionError::Expression { handle, ref source } = in_a_function(error)? else {
        return None;
    };
    let function = match error {
        ValidationError::Function { handle, .. } => &mut module.functions[*handle],
        ValidationError::EntryPoint { name, .. } => {
            &mut module.entry_points.iter_mut().find(|entry| entry.name == *name)?.function
        }
        _ => return None,
    };
    function.expressions[handle] = match (source, &function.expressions[handle]) {
        (DivideByZero, &Expression::Binary { left, right, .. }) => {
            Expression::Binary { op: naga::BinaryOperator::Multiply, left, right }
        }
        (ShiftAmountTooLarge { .. }, &Expression::Binary { left, .. }) => {
            Expression::Unary { op: naga::UnaryOperator::BitwiseNot, expr: left }
        }
        (
            NegativeIndex(_) | IndexOutOfBounds(..),
            &Expression::Access { base, .. } | &Expression::AccessIndex { base, .. },
        ) => Expression::AccessIndex { base, index: 0 },
        _ => return None,
    };
    Some(())
}

/// A module that is only for validating, with a stand-in for each parameter and statement that naga
/// wrongly refuses. The builder judges the things themselves.
fn without_what_naga_refuses(mut module: Module) -> Module {
    let Module { types, functions, entry_points, global_variables, .. } = &mut module;
    let number = naga::Type { name: None, inner: naga::TypeInner::Scalar(naga::Scalar::U32) };
    let number = types.insert(number, Span::UNDEFINED);
    // For each function, the parameters that point into a buffer or a workgroup variable.
    let mut pointers: Vec<Vec<usize>> = Vec::new();
    let entries = entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in functions.iter_mut().map(|(_, function)| function).chain(entries) {
        let mut replaced = Vec::new();
        for (_, expression) in function.expressions.iter_mut() {
            if let Expression::FunctionArgument(at) = *expression
                && let parameter = &mut function.arguments[at as usize]
                && let naga::TypeInner::Pointer { base, space } = types[parameter.ty].inner
                && !matches!(space, AddressSpace::Function | AddressSpace::Private)
            {
                let is_buffer =
                    matches!(space, AddressSpace::Uniform | AddressSpace::Storage { .. });
                let binding = global_variables.len() as u32;
                let global = naga::GlobalVariable {
                    name: parameter.name.clone(),
                    space,
                    binding: is_buffer
                        .then_some(naga::ResourceBinding { group: u32::MAX, binding }),
                    ty: base,
                    init: None,
                    memory_decorations: Default::default(),
                };
                *expression =
                    Expression::GlobalVariable(global_variables.append(global, Span::UNDEFINED));
                parameter.ty = number;
                replaced.push(at as usize);
            }
        }
        pointers.push(replaced);
        stand_in(function, &pointers);
    }
    module
}

fn stand_in(function: &mut Function, pointers: &[Vec<usize>]) {
    let mut add = |expression| function.expressions.append(expression, Span::UNDEFINED);
    let zero = add(Expression::Literal(Literal::U32(0)));
    let result = function.result.as_ref().map(|result| add(Expression::ZeroValue(result.ty)));
    let mut pending: Vec<&mut Block> = vec![&mut function.body];
    while let Some(block) = pending.pop() {
        for (statement, span) in block.span_iter_mut() {
            match statement {
                // The one that naga adds at the end, even after a loop that only a `return` leaves.
                Statement::Return { value } if span.is_none_or(|span| !span.is_defined()) => {
                    *value = result
                }
                Statement::Call { function, arguments, .. } => {
                    for &at in pointers.get(function.index()).into_iter().flatten() {
                        arguments.get_mut(at).into_iter().for_each(|argument| *argument = zero);
                    }
                }
                // Its id may be signed.
                Statement::SubgroupGather { mode, .. } => *mode = naga::GatherMode::BroadcastFirst,
                Statement::Block(block) => pending.push(block),
                Statement::If { accept: a, reject: b, .. }
                | Statement::Loop { body: a, continuing: b, .. } => pending.extend([a, b]),
                Statement::Switch { cases, .. } => {
                    pending.extend(cases.iter_mut().map(|case| &mut case.body))
                }
                _ => {}
            }
        }
    }
}

fn explain(text: &Text, module: &Module, error: &WithSpan<ValidationError>) -> Diagnostic {
    let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| {
        error.source()
    });
    let mut causes: Vec<String> = causes.map(|cause| without_handles(&cause.to_string())).collect();
    // The innermost is last, of the causes and of the places.
    let innermost = causes.pop().unwrap_or_default();
    let place = error.spans().filter_map(|(span, _)| span.to_range()).last().unwrap_or_default();
    let message = in_our_words(module, error.as_inner()).unwrap_or(innermost);
    let problem = problem!(InvalidWgsl, "{message}").at(Some(text.locate(place.start)));
    causes.iter().rev().fold(problem, Diagnostic::note)
}

/// For the common mistakes that naga tells in terms of its own data.
fn in_our_words(module: &Module, error: &ValidationError) -> Option<String> {
    use naga::common::wgsl::TypeContext;
    let name = |ty: &naga::TypeInner| {
        module.types.type_resolution_to_string(&naga::proc::TypeResolution::Value(ty.clone()))
    };
    Some(match (error, in_a_function(error)) {
        (
            _,
            Some(FunctionError::Expression {
                source: ExpressionError::InvalidBinaryOperandTypes { lhs_type, rhs_type, .. },
                ..
            }),
        ) => {
            format!("this operator cannot take a `{}` and a `{}`", name(lhs_type), name(rhs_type))
        }
        (
            _,
            Some(FunctionError::Expression {
                source: ExpressionError::Literal(LiteralError::Width(WidthError::Abstract)),
                ..
            }),
        ) => "naga cannot compute this call of bare literals; give one a type, as in `1f`".into(),
        (
            ValidationError::GlobalVariable {
                source: GlobalVariableError::MissingTypeFlags { required, seen },
                ..
            },
            _,
        ) => match (*required - *seen).contains(TypeFlags::HOST_SHAREABLE) {
            true => "a buffer cannot hold this type; for a `bool`, use a `u32`".into(),
            false => "this type cannot be in this address space".into(),
        },
        (
            ValidationError::EntryPoint {
                source: EntryPointError::BindingCollision(global), ..
            },
            _,
        ) => {
            let name = module.global_variables[*global].name.as_deref().unwrap_or_default();
            format!("`{name}` has the group and the binding of another resource")
        }
        _ => return None,
    })
}

/// naga names things by their place in its arenas, as ` [12]`, which tells an author nothing.
fn without_handles(message: &str) -> String {
    let mut pieces = message.split(" [");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| match piece.split_once(']') {
        Some((number, rest)) if number.parse::<u32>().is_ok() => text + rest,
        _ => text + " [" + piece,
    })
}
