//! Portable kernels: the guard that both routes share, and the lowering to a fragment pass.

use super::pixels::{self, Target};
use crate::analysis::Reach;
use crate::build::Builder;
use crate::diagnostic::problem;
use crate::ir::*;

const UVEC3: Type = Type::Vector(Scalar::U32, 3);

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
    for (index, entry, kernel) in kernels {
        let invocation = Invocation::new(b, &entry, kernel, element);
        b.begin_function(&entry.name);
        let row = dispatch_lane(b, kernel, 1);
        let target = Target { element: Type::U32, channels: 1, row, size: None };
        let texel = pixels::gather(b, &target, |b, index| invocation.run(b, index));
        b.return_(Some(texel));
        let function = b.end_function();
        b.program_mut().functions[function].result_io = Some(Io::Location(0));
        let (stage, workgroup_size) = (Stage::Fragment, [Extent::Fixed(1); 3]);
        b.program_mut().entries[index] =
            Entry { stage, function, workgroup_size, portable: false, kernel: None, ..entry };
    }
    pixels::add_full_screen_entry(b);
}

/// A kernel as a plain function from an index to an element.
pub struct Invocation {
    function: Handle<Function>,
    /// The private variable that takes the place of the output.
    element: Handle<Global>,
    privates: Vec<Handle<Global>>,
}

impl Invocation {
    /// Takes the last entry out of a program. `None` unless that is a kernel.
    pub fn take(b: &mut Builder) -> Option<Self> {
        let entry = b.program_mut().entries.pop()?;
        let element = b.add_private("element", Type::U32, None);
        Some(Self::new(b, &entry, entry.kernel?, element))
    }

    fn new(b: &mut Builder, entry: &Entry, kernel: Kernel, element: Handle<Global>) -> Self {
        b.rewrite_where(
            |_, inst| inst.op == Op::Global(kernel.output),
            |b, inst| {
                if inst.op != Op::Store || b.body().global(inst.args[0]) != Some(kernel.output) {
                    return b.push(inst);
                }
                let place = b.global(element);
                b.push(Inst { args: Args::from_slice(&[place, inst.args[1]]), ..inst })
            },
        );
        // Under a name that leaves its own to the entry.
        let body = &mut b.program_mut().functions[entry.function];
        body.name = format!("{}_invocation", entry.name).into();
        body.params[0].io = None;

        let reached = Reach::of(b.program(), [entry]).globals.into_iter();
        let privates =
            reached.filter(|&global| b.program().globals[global].space == Space::Private);
        Self { function: entry.function, element, privates: privates.collect() }
    }

    /// Runs it as a new invocation, whose private variables have their first values again, and
    /// returns what it wrote.
    pub fn run_afresh(&self, b: &mut Builder, index: Id) -> Id {
        for &global in &self.privates {
            let Global { ty, init, .. } = b.program().globals[global].clone();
            let first = match init {
                Some(words) => b.literal(ty, words),
                None => b.zero(ty),
            };
            let place = b.global(global);
            b.store(place, first);
        }
        self.run(b, index)
    }

    /// Runs it, and returns what it wrote.
    pub fn run(&self, b: &mut Builder, index: Id) -> Id {
        let zero = b.number(Type::U32, 0);
        let id = b.construct(UVEC3, &[index, zero, zero]);
        let argument = b.construct(b.program().functions[self.function].params[0].ty, &[id]);
        b.call(self.function, &[argument]);
        let element = b.global(self.element);
        b.load(element)
    }
}
