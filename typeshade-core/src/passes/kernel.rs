//! Portable kernels: the guard that both routes share, and the lowering to a fragment pass.

use crate::analysis::Reach;
use crate::build::Builder;
use crate::diagnostic::problem;
use crate::ir::*;

const UVEC3: Type = Type::Vector(Scalar::U32, 3);
const VEC4: Type = Type::Vector(Scalar::F32, 4);
const ONE_INVOCATION: [Extent; 3] = [Extent::Fixed(1); 3];

fn kernels(b: &Builder) -> Vec<(usize, Entry, Kernel)> {
    let entries = b.program().entries.iter().enumerate();
    entries.filter_map(|(index, entry)| Some((index, entry.clone(), entry.kernel?))).collect()
}

/// Starts each kernel with `if gid.x >= dispatch.x { return; }`, unless its author did.
///
/// A dispatch rounds up to whole workgroups, and WebGPU may turn the write of a spare invocation
/// into one to the last element.
pub(crate) fn guard(b: &mut Builder) {
    for (_, entry, kernel) in kernels(b) {
        let function = b.program().functions[entry.function].clone();
        if is_guarded(b.program(), &function.body, kernel.dispatch) {
            continue;
        }
        // Within the tier, the one parameter is the id, or a struct of only that.
        let mut param = function.body.items().iter().find(|inst| inst.op == Op::Param(0)).cloned();
        let mut id = Id::INVALID;
        b.rewrite(entry.function, |b, _, inst| {
            if let Some(param) = param.take() {
                id = b.push(param);
                let vector = if b.ty(id) == UVEC3 { id } else { b.part(id, 0) };
                let (index, count) = (b.part(vector, 0), dispatch_lane(b, kernel, 0));
                let spare = b.binary(BinaryOp::GreaterEqual, index, count);
                b.begin_if(spare);
                b.return_(None);
                b.end();
            }
            if inst.op == Op::Param(0) { id } else { b.push(inst) }
        });
    }
}

fn is_guarded(program: &Program, body: &Arena<Inst>, dispatch: Handle<Global>) -> bool {
    // Each value, without names and integer casts, as the root of a chain of `.x`.
    let source = |mut id: Id| loop {
        match body[id].op {
            Op::Let(_) | Op::Member(0) | Op::Load => id = body[id].args[0],
            Op::Convert if body[id].ty.is_integer() => id = body[id].args[0],
            _ => return &body[id].op,
        }
    };
    // A call with a result may write the output too.
    let acts = |inst: &&Inst| inst.ty == Type::Void || program.effects(body, inst).writes;
    let mut statements = body.items().iter().filter(acts);
    let (Some(first), Some(second)) = (statements.next(), statements.next()) else { return false };
    let Some(test) = first.args.first().map(|&test| &body[test]) else { return false };
    let bounds = |op| {
        test.op == Op::Binary(op)
            && matches!(source(test.args[0]), Op::Param(_))
            && *source(test.args[1]) == Op::Global(dispatch)
    };
    let returns_early = bounds(BinaryOp::GreaterEqual) && second.op == Op::Return;
    let wraps_all = || {
        let opener = body.items().iter().position(|inst| inst.op == Op::If).unwrap_or(0);
        bounds(BinaryOp::Less) && body.closers()[opener].index() + 1 == body.len()
    };
    first.op == Op::If && (returns_early || wraps_all())
}

fn dispatch_lane(b: &mut Builder, kernel: Kernel, lane: u32) -> Id {
    let dispatch = b.global(kernel.dispatch);
    let place = b.part(dispatch, lane);
    b.load(place)
}

/// Turns each kernel into a fragment entry that returns the element of its pixel.
///
/// The entries keep their names and positions. If there are any, a vertex entry that covers the
/// target with one triangle is added last.
pub fn to_fragment(b: &mut Builder) {
    let kernels = kernels(b);
    if kernels.is_empty() {
        return;
    }
    let element = b.add_private("element", Type::U32, None);
    let is_output = |global| kernels.iter().any(|(_, _, kernel)| kernel.output == global);
    for entry in b.program().entries.clone().iter().filter(|entry| entry.kernel.is_none()) {
        if Reach::of(b.program(), [entry]).globals.into_iter().any(is_output) {
            let problem = problem!(
                Unsupported,
                "`{}` uses the output of a portable kernel, which the lowering takes away",
                entry.name
            );
            let problem = problem.at(b.program().locate(entry.span));
            b.report(problem.help("`select` the entries to lower"));
        }
    }
    b.rewrite_where(
        |_, inst| matches!(inst.op, Op::Global(global) if is_output(global)),
        |b, inst| {
            if inst.op != Op::Store || !b.body().global(inst.args[0]).is_some_and(is_output) {
                return b.push(inst);
            }
            let place = b.global(element);
            b.push(Inst { args: Args::from_slice(&[place, inst.args[1]]), ..inst })
        },
    );
    for (index, entry, kernel) in kernels {
        let function = pixel_function(b, &entry, kernel, element);
        let (stage, workgroup_size) = (Stage::Fragment, ONE_INVOCATION);
        b.program_mut().entries[index] =
            Entry { stage, function, workgroup_size, portable: false, kernel: None, ..entry };
    }
    add_full_screen_entry(b);
}

fn pixel_function(
    b: &mut Builder,
    entry: &Entry,
    kernel: Kernel,
    element: Handle<Global>,
) -> Handle<Function> {
    // The kernel becomes a plain function, under a name that leaves its own to the entry.
    let body = &mut b.program_mut().functions[entry.function];
    body.name = format!("{}_invocation", entry.name).into();
    body.params[0].io = None;
    let param = body.params[0].ty;

    b.begin_function(&entry.name);
    let position = b.param("position", VEC4, Kind::Value, Some(BuiltIn::Position.into()));
    let xy = b.swizzle(position, &[0, 1]);
    let pixel = b.convert(xy, Scalar::U32);
    let pixel = b.let_("pixel", pixel);
    let (x, y, width) = (b.part(pixel, 0), b.part(pixel, 1), dispatch_lane(b, kernel, 1));
    let row = b.binary(BinaryOp::Multiply, y, width);
    let (index, zero) = (b.binary(BinaryOp::Add, row, x), b.number(Type::U32, 0));
    let id = b.construct(UVEC3, &[index, zero, zero]);
    let argument = b.construct(param, &[id]);
    b.call(entry.function, &[argument]);
    let element = b.global(element);
    let value = b.load(element);
    b.return_(Some(value));
    let function = b.end_function();
    b.program_mut().functions[function].result_io = Some(Io::Location(0));
    function
}

/// Adds a vertex entry, three vertices of which cover the target.
pub fn add_full_screen_entry(b: &mut Builder) {
    let mut name = String::from("full_screen");
    while b.program().entries.iter().any(|entry| *entry.name == name) {
        name.push('x');
    }
    b.begin_function(&name);
    let vertex = b.param("vertex", Type::U32, Kind::Value, Some(BuiltIn::VertexIndex.into()));
    let (near, far) = (b.number(Type::F32, -1), b.number(Type::F32, 3));
    let [x, y] = [1, 2].map(|corner| {
        let is_corner = b.binary_with(BinaryOp::Equal, vertex, corner);
        b.intrinsic(Intrinsic::Select, &[near, far, is_corner])
    });
    let (z, w) = (b.number(Type::F32, 0), b.number(Type::F32, 1));
    let position = b.construct(VEC4, &[x, y, z, w]);
    b.return_(Some(position));
    b.end_entry(Stage::Vertex, None, ONE_INVOCATION, false);
}
