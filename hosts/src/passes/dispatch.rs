//! Dispatches.

use crate::binding::signature::Accepts;
use crate::binding::{Bindings, Table};
use crate::device::Command;
use crate::gpu::Gpu;
use crate::pipelines::{ComputePipeline, Program};
use crate::queue::Queue;
use typeshade_core::Error;
use typeshade_core::glam::UVec3;

impl Gpu {
    /// Runs so many workgroups of a compute entry.
    pub fn dispatch<C: Accepts<B>, B: Bindings>(
        &self,
        pipeline: &ComputePipeline<C>,
        workgroups: impl Into<UVec3>,
        bindings: B,
    ) -> Result<(), Error> {
        let program = &pipeline.program;
        let record = |table: &mut Table| {
            Program::check_doubts(self, table)?;
            self.record_dispatch(program, table, workgroups.into())
        };
        program.bind(self, |binder| bindings.give_all(binder), record)
    }

    pub(crate) fn record_dispatch(
        &self,
        program: &Program,
        table: &mut Table,
        workgroups: UVec3,
    ) -> Result<(), Error> {
        self.record()
            .require("maxComputeWorkgroupsPerDimension", workgroups.max_element().into())?;
        if workgroups.min_element() == 0 {
            return Ok(());
        }
        table.cubes.iter().try_for_each(|cube| self.mend_seams(cube))?;
        let pipeline = program.variant(table)?;
        let mut recording = self.queue.recording.borrow_mut();
        recording.be_in_compute_pass();
        table.record(&mut recording, pipeline);
        recording.commands.push(Command::Dispatch(workgroups.into()));
        let is_full = Queue::is_full(&recording);
        drop(recording);
        if is_full { self.submit() } else { Ok(()) }
    }
}
