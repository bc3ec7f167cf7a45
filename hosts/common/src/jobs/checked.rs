//! Runs a portable kernel as a job on a driver that may end its loops early.
//!
//! A job has only its output to report in. So the kernel gives [`MARK`] for an element whose loops
//! were cut, and a run of the kernel as it was tells that from a true result.

use crate::pass::faults::{self, CANARY_PASSES, Fault};
use crate::{Record, Shader};
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::passes::kernel::Invocation;
use typeshade_core::{Error, Module};

const MARK: u32 = 0x7fd1_c3a5;

/// What [`Device::run_kernel`](crate::Device::run_kernel) gives. `run` runs a module's `entry`.
#[doc(hidden)]
pub fn run_checked(
    record: &Record,
    module: &dyn Shader,
    entry: &str,
    cuts_loops: impl FnOnce() -> Result<bool, Error>,
    run: impl Fn(&dyn Shader) -> Result<Vec<u32>, Error>,
) -> Result<Vec<u32>, Error> {
    let module = module.pipeline(entry)?;
    if !(module.is_long_kernel() && cuts_loops()?) {
        return run(&module);
    }
    let checked = run(&module.checked_kernel()?)?;
    if checked.contains(&MARK) {
        let plain = run(&module)?;
        if checked.iter().zip(plain).any(|(&checked, plain)| checked == MARK && plain != MARK) {
            return Err(Fault::LoopCut.problem(record, &format!("`{entry}`")).into());
        }
    }
    Ok(checked)
}

/// Whether a module is one portable kernel, whose loops may outlast a driver's budget.
pub(crate) fn is_long_kernel(module: &Module) -> bool {
    matches!(&module.program().entries[..], [only] if only.kernel.is_some())
        && faults::loops_long(module)
}

/// The same kernel, which marks the elements whose loops were cut.
#[doc(hidden)]
pub fn checked_kernel(module: &Module) -> Result<Module, Error> {
    let entry = &module.program().entries[0];
    let mut b = Builder::from(module.program().clone());
    let (Some(kernel), Some(invocation)) = (entry.kernel, Invocation::take(&mut b)) else {
        return Ok(module.clone());
    };
    b.at_span(entry.span).begin_function(&entry.name);
    let role = Some(BuiltIn::GlobalInvocationId.into());
    let id = b.param("id", Type::Vector(Scalar::U32, 3), Kind::Value, role);
    let index = b.part(id, 0);
    let element = invocation.run(&mut b, index);
    let checked = b.var("checked", element);

    // A job leaves this lane at zero, which no compiler can know.
    let dispatch = b.global(kernel.dispatch);
    let reserved = b.part(dispatch, 2);
    let zero = b.load(reserved);
    let passes = b.binary_with(BinaryOp::Add, zero, CANARY_PASSES);
    faults::if_loops_were_cut(&mut b, passes, |b| {
        let mark = b.number(Type::U32, MARK);
        b.store(checked, mark);
    });

    let output = b.global(kernel.output);
    let place = b.index(output, index);
    let checked = b.load(checked);
    b.store(place, checked);
    b.end_entry(Stage::Compute, None, entry.workgroup_size, true);
    b.finish()
}
