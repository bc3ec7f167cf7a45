//! How a pass tells its host that an element is not to be trusted.
//!
//! A fault is reported as four words that no result is likely to be: a mark, and the fault's number.
//! A compute pass writes them to the buffer [`FAULTS`]. A fragment can write only its own texel, so
//! it gives them as that, and further passes search the output.

use super::{Draft, add_arguments, binding, loaded, own, slot};
use typeshade_core::analysis::most_loop_passes;
use typeshade_core::build::Builder;
use typeshade_core::ir::BinaryOp::*;
use typeshade_core::ir::*;
use typeshade_core::{Diagnostic, Module, problem};

/// The buffer that holds the report, or zeros.
pub const FAULTS: &str = "$faults";
/// The argument of a search that is searched.
pub const SEARCHED: &str = "searched";
/// How many texels one invocation of a search goes through.
pub const SEARCH_RUN: u32 = 1024;

/// The member of the arguments that says how many passes the canary loop makes.
pub const CANARY: &str = "$canary";
/// More than a compiler peels off a loop.
pub const CANARY_PASSES: u32 = 4;

/// The passes that Mesa 22's llvmpipe and lavapipe allow all the loops of an invocation together.
const LOOP_BUDGET: u32 = 65_535;
/// The passes that no driver is known to cut short. It leaves room for loops that compilers add.
const SAFE_PASSES: u32 = LOOP_BUDGET / 2;
/// The passes of the loop that a host runs to see whether its driver has a budget.
pub const PROBE_PASSES: u32 = LOOP_BUDGET * 2;

const MARK: [u32; 3] = [0x7fd1_c3a5, 0xffb2_96e7, 0x7fe4_5b1d];
const REPORT: Type = Type::Vector(Scalar::U32, 4);

/// What can go wrong as a pass runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The driver ended a loop early.
    LoopCut,
}

impl Fault {
    fn report(self) -> [u32; 4] {
        let [a, b, c] = MARK;
        [a, b, c, self as u32]
    }

    /// The fault that four words report, if any.
    pub fn reported_by(words: [u32; 4]) -> Option<Self> {
        [Self::LoopCut].into_iter().find(|fault| fault.report() == words)
    }

    /// The error for this fault in `what`.
    pub fn problem(self, adapter: &impl std::fmt::Display, what: &str) -> Diagnostic {
        match self {
            Self::LoopCut => problem!(LoopCut, "{adapter} ended a loop of {what} early")
                .note(format!(
                    "Mesa 22 allows an invocation's loops {LOOP_BUDGET} passes in all, and a \
                    fragment computes up to four elements"
                ))
                .help("use `Route::Cpu` or a newer driver, or split the work into more launches"),
        }
    }
}

/// Whether the loops of a module may outlast a driver's budget.
pub(crate) fn loops_long(module: &Module) -> bool {
    let program = module.program();
    program.entries.iter().any(|entry| most_loop_passes(program, entry) > SAFE_PASSES.into())
}

/// Builds the last thing that an invocation of a pass does. `deliver` builds what it does with a report.
pub(super) fn check_loops(
    b: &mut Builder,
    arguments: Handle<Global>,
    deliver: impl FnOnce(&mut Builder, Id),
) {
    let passes = loaded(b, arguments, own(CANARY));
    if_loops_were_cut(b, passes, |b| {
        let report = b.literal(REPORT, Fault::LoopCut.report().into());
        deliver(b, report);
    });
}

/// Builds a canary loop that counts to `end`, and then a block that runs if it fell short.
///
/// Once a driver's budget is spent, each further loop ends after one pass. So if this one runs to
/// its end, all before it did. `end` must come from a uniform, or the loop would be unrolled. What
/// is checked must be stored by now, or a writer could put off computing it.
fn if_loops_were_cut(b: &mut Builder, end: Id, then: impl FnOnce(&mut Builder)) {
    let start = b.number(Type::U32, 0);
    let made = b.var("passes", start);
    b.count("pass", start, end, |b, pass| {
        let so_far = b.binary_with(Add, pass, 1);
        b.store(made, so_far);
    });
    let made = b.load(made);
    let was_cut = b.binary(NotEqual, made, end);
    b.begin_if(was_cut);
    then(b);
    b.end();
}

/// Delivers a report from a compute pass. Invocations that race here write the same words.
pub(super) fn write(b: &mut Builder, report: Id) {
    let slots = b.program().globals.items().iter().filter_map(|global| global.slot);
    let free = slots.map(|slot| slot.binding + 1).max().unwrap_or(0);
    let faults = b.add_resource(own(FAULTS), REPORT, Space::StorageMut, slot(free));
    let place = b.global(faults);
    b.store(place, report);
}

/// The kernel whose element is the report in [`FAULTS`], or else the first in one run of texels.
pub(super) fn search() -> Draft<'static> {
    let mut b = Builder::new();
    let uniform = add_arguments(&mut b, Vec::new(), false);
    let texels = b.array(REPORT, None);
    let searched = b.add_resource(&binding(SEARCHED), texels, Space::Storage, slot(2));
    let earlier = b.add_resource(own(FAULTS), REPORT, Space::Storage, slot(3));
    let element = Box::new(move |b: &mut Builder, run| {
        let earlier = b.global(earlier);
        let earlier = b.load(earlier);
        let found = b.var("found", earlier);

        let texels = b.global(searched);
        let start = b.binary_with(Multiply, run, SEARCH_RUN);
        let end = b.binary_with(Add, start, SEARCH_RUN);
        let length = b.intrinsic(Intrinsic::ArrayLength, &[texels]);
        let end = b.intrinsic(Intrinsic::Min, &[end, length]);
        b.count("at", start, end, |b, at| {
            let so_far = b.load(found);
            let texel = b.index(texels, at);
            let texel = b.load(texel);
            let is_done = is_report(b, so_far);
            let first = b.intrinsic(Intrinsic::Select, &[texel, so_far, is_done]);
            b.store(found, first);
        });
        b.load(found)
    });
    Draft { b, uniform, is_grid: false, is_checked: false, result: REPORT, element }
}

fn is_report(b: &mut Builder, words: Id) -> Id {
    let head = b.swizzle(words, &[0, 1, 2]);
    let mark = b.literal(b.ty(head), Words::from_slice(&MARK));
    let same = b.binary(Equal, head, mark);
    b.intrinsic(Intrinsic::All, &[same])
}
