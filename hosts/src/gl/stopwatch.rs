//! Timer queries, read back with no waiting.

use super::driver::Driver;
use super::offer::IS_WEB;
use crate::device::{Id, Laps};
use glow::HasContext;
use web_time::Instant;

/// `GPU_DISJOINT_EXT`. Reading it clears it.
const DISJOINT: u32 = 0x8FBB;

impl Driver {
    fn is_disjoint(&self) -> bool {
        unsafe {
            if IS_WEB {
                self.gl.get_parameter_bool(DISJOINT)
            } else {
                self.gl.get_parameter_i32(DISJOINT) != 0
            }
        }
    }

    pub fn create_stopwatch(&mut self, id: Id) {
        if self.stopwatches.is_empty() && self.record.has("timestamp-query") {
            // What happened before now is of no concern.
            self.is_disjoint();
        }
        self.stopwatches.insert(id, Default::default());
    }

    pub fn lap(&mut self, stopwatch: Option<Id>) {
        if std::mem::take(&mut self.is_timing) {
            unsafe { self.gl.end_query(glow::TIME_ELAPSED) };
        }
        let Some(stopwatch) = stopwatch.map(|id| &mut self.stopwatches[id]) else { return };
        if stopwatch.laps == stopwatch.queries.len() {
            stopwatch.queries.extend(unsafe { self.gl.create_query() });
        }
        let Some(&query) = stopwatch.queries.get(stopwatch.laps) else {
            stopwatch.has_failed = true;
            return;
        };
        unsafe { self.gl.begin_query(glow::TIME_ELAPSED, query) };
        stopwatch.laps += 1;
        self.is_timing = true;
    }

    pub fn stop(&mut self, id: Id) {
        self.stopwatches[id].fence = self.fence();
    }

    /// A fence after all commands so far, which are on their way.
    pub fn fence(&self) -> Option<glow::Fence> {
        unsafe {
            let fence = self.gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0);
            self.gl.flush();
            fence.ok()
        }
    }

    pub fn laps(&mut self, id: Id) -> Option<Laps> {
        let gl = &*self.gl;
        let stopwatch = &mut self.stopwatches[id];
        let queries = &stopwatch.queries[..stopwatch.laps];
        let read = |query, name| unsafe { gl.get_query_parameter_u32(query, name) };
        let is_done = |fence| unsafe { gl.get_sync_status(fence) == glow::SIGNALED };
        let are_ready =
            || queries.iter().all(|&query| read(query, glow::QUERY_RESULT_AVAILABLE) != 0);
        if stopwatch.fence.is_some_and(|fence| !(is_done(fence) && are_ready())) {
            return None;
        }
        // A result that does not fit is clamped, and so is no timing. llvmpipe's first is one.
        let ticks = queries.iter().map(|&query| read(query, glow::QUERY_RESULT));
        let ticks =
            Vec::from_iter(ticks.map(|result| if result == u32::MAX { 0 } else { result.into() }));
        let fence = stopwatch.fence.take().inspect(|&fence| unsafe { gl.delete_sync(fence) });
        stopwatch.laps = 0;
        let has_failed = std::mem::take(&mut stopwatch.has_failed) || fence.is_none();
        if has_failed || !ticks.is_empty() && self.is_disjoint() {
            return Some(Laps::Disjoint);
        }
        Some(Laps::Done { ticks, period: 1.0, seen: Instant::now() })
    }
}
