//! The parts of naga's statements and expressions.

use naga::{Block, Expression, GatherMode, Handle, SampleLevel, Statement};

type Visit<'a> = &'a mut dyn FnMut(Handle<Expression>);

/// The blocks directly inside a statement.
pub(super) fn blocks(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        _ => Vec::new(),
    }
}

/// Visits every statement, however deep.
pub(super) fn statements<'a>(block: &'a Block, visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        blocks(statement).into_iter().for_each(|inner| statements(inner, visit));
    }
}

/// Visits the operands of an expression that WebGPU has.
pub(super) fn operands(expression: &Expression, visit: Visit) {
    let mut each = |always: &[_], maybe: &[Option<_>]| {
        always.iter().chain(maybe.iter().flatten()).copied().for_each(&mut *visit)
    };
    match *expression {
        Expression::Compose { ref components, .. } => each(components, &[]),
        Expression::Access { base: a, index: b } | Expression::Binary { left: a, right: b, .. } => {
            each(&[a, b], &[])
        }
        Expression::AccessIndex { base: one, .. }
        | Expression::Splat { value: one, .. }
        | Expression::Swizzle { vector: one, .. }
        | Expression::Load { pointer: one }
        | Expression::Unary { expr: one, .. }
        | Expression::Derivative { expr: one, .. }
        | Expression::Relational { argument: one, .. }
        | Expression::As { expr: one, .. }
        | Expression::Bitcast { expr: one, .. }
        | Expression::ArrayLength(one) => each(&[one], &[]),
        Expression::Select { condition, accept, reject } => each(&[reject, accept, condition], &[]),
        Expression::Math { arg, arg1, arg2, arg3, .. } => each(&[arg], &[arg1, arg2, arg3]),
        Expression::ImageQuery { image, query: naga::ImageQuery::Size { level } } => {
            each(&[image], &[level])
        }
        Expression::ImageQuery { image, .. } => each(&[image], &[]),
        Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
            each(&[image, coordinate], &[array_index, level, sample])
        }
        Expression::ImageSample {
            image,
            sampler,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            ..
        } => {
            let [first, second] = match level {
                SampleLevel::Auto | SampleLevel::Zero => [None; 2],
                SampleLevel::Exact(one) | SampleLevel::Bias(one) => [Some(one), None],
                SampleLevel::Gradient { x, y } => [Some(x), Some(y)],
            };
            each(&[image, sampler, coordinate], &[array_index, first, second, depth_ref, offset]);
        }
        _ => {}
    }
}

/// Visits the operands of a statement that WebGPU has, but for a loop's `break if`.
///
/// Here and in [`operands`], those of a built-in function come in the order that it takes them.
pub(super) fn arguments(statement: &Statement, visit: Visit) {
    let mut each = |all: &[Option<_>]| all.iter().flatten().copied().for_each(&mut *visit);
    match *statement {
        Statement::If { condition: one, .. }
        | Statement::Switch { selector: one, .. }
        | Statement::WorkGroupUniformLoad { pointer: one, .. }
        | Statement::SubgroupCollectiveOperation { argument: one, .. } => each(&[Some(one)]),
        Statement::Return { value: one } | Statement::SubgroupBallot { predicate: one, .. } => {
            each(&[one])
        }
        Statement::Store { pointer, value } => each(&[Some(pointer), Some(value)]),
        Statement::ImageStore { image, coordinate, array_index, value } => {
            each(&[Some(image), Some(coordinate), array_index, Some(value)])
        }
        Statement::Atomic { pointer, fun, value, .. } => {
            let compare =
                if let naga::AtomicFunction::Exchange { compare } = fun { compare } else { None };
            each(&[Some(pointer), compare, Some(value)]);
        }
        Statement::SubgroupGather { mode, argument, .. } => match mode {
            GatherMode::BroadcastFirst | GatherMode::QuadSwap(_) => each(&[Some(argument)]),
            GatherMode::Broadcast(id)
            | GatherMode::Shuffle(id)
            | GatherMode::ShuffleDown(id)
            | GatherMode::ShuffleUp(id)
            | GatherMode::ShuffleXor(id)
            | GatherMode::QuadBroadcast(id) => each(&[Some(argument), Some(id)]),
        },
        Statement::Call { ref arguments, .. } => arguments.iter().copied().for_each(visit),
        _ => {}
    }
}

/// The expression that stands for what a statement yields.
pub(super) fn result(statement: &Statement) -> Option<Handle<Expression>> {
    match *statement {
        Statement::Call { result, .. } | Statement::Atomic { result, .. } => result,
        Statement::WorkGroupUniformLoad { result, .. }
        | Statement::SubgroupBallot { result, .. }
        | Statement::SubgroupGather { result, .. }
        | Statement::SubgroupCollectiveOperation { result, .. } => Some(result),
        _ => None,
    }
}
