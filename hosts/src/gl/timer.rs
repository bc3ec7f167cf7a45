//! Timer queries, read back with no waiting.

use crate::{GlDevice, Owned};
use glow::HasContext;
use typeshade_host::{Host, Instant, Outcome, Profiler, Tier, Timer};

/// `GPU_DISJOINT_EXT`. Reading it clears it.
const DISJOINT: u32 = 0x8FBB;

impl GlDevice {
    /// A profiler in the record's tier.
    pub fn profiler(&self) -> Profiler<GlTimer> {
        let (timer, tier) =
            (GlTimer { device: self.clone(), queries: Vec::new() }, self.record().profiling);
        if tier == Tier::Timestamps {
            // What happened before now is of no concern.
            timer.is_disjoint();
        }
        Profiler::new(timer, tier)
    }
}

/// GL's half of a [`Profiler`].
pub struct GlTimer {
    device: GlDevice,
    /// One for each stamped pass of this frame, unless it could not be made.
    queries: Vec<Option<Owned<glow::Query>>>,
}

/// Times a pass until it is dropped. Only one may exist at a time.
#[must_use]
pub struct Timing(Option<GlDevice>);

impl Drop for Timing {
    fn drop(&mut self) {
        self.0
            .iter()
            .for_each(|device| _ = device.with(|gl| unsafe { gl.end_query(glow::TIME_ELAPSED) }));
    }
}

/// A frame whose timings are not back yet.
pub struct Submitted {
    queries: Option<Vec<Owned<glow::Query>>>,
    fence: Option<Owned<glow::Fence>>,
}

impl GlTimer {
    fn is_disjoint(&self) -> bool {
        let read = |gl: &glow::Context| unsafe {
            if cfg!(target_arch = "wasm32") {
                gl.get_parameter_bool(DISJOINT)
            } else {
                gl.get_parameter_i32(DISJOINT) != 0
            }
        };
        self.device.with(read).unwrap_or(true)
    }
}

impl Timer for GlTimer {
    type Pass = Timing;
    type Frame = Submitted;

    fn begin(&mut self, stamp: bool) -> Timing {
        if !stamp {
            return Timing(None);
        }
        let query = self.device.create(HasContext::create_query, HasContext::delete_query).ok();
        query.iter().for_each(|query| {
            _ = self.device.with(|gl| unsafe { gl.begin_query(glow::TIME_ELAPSED, query.raw) })
        });
        self.queries.push(query);
        Timing(Some(self.device.clone()))
    }

    fn end_frame(&mut self) -> Submitted {
        let fence = self.device.create(
            |gl| unsafe { gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) },
            HasContext::delete_sync,
        );
        let _ = self.device.with(|gl| unsafe { gl.flush() });
        Submitted { queries: self.queries.drain(..).collect(), fence: fence.ok() }
    }

    fn poll(&mut self, frame: &mut Submitted) -> Option<Outcome> {
        let (Some(queries), Some(fence)) = (&frame.queries, &frame.fence) else {
            return Some(Outcome::Disjoint);
        };
        let ticks = self.device.with(|gl| unsafe {
            let is_ready = |query: &Owned<_>| {
                gl.get_query_parameter_u32(query.raw, glow::QUERY_RESULT_AVAILABLE) != 0
            };
            let is_done =
                gl.get_sync_status(fence.raw) == glow::SIGNALED && queries.iter().all(is_ready);
            let read = |query: &Owned<_>| gl.get_query_parameter_u32(query.raw, glow::QUERY_RESULT);
            // A result that does not fit is clamped, and so is no timing. llvmpipe's first is one.
            let ticks = |result: u32| if result == u32::MAX { 0 } else { result.into() };
            is_done.then(|| queries.iter().map(read).map(ticks).collect())
        });
        Some(match ticks.transpose()? {
            Ok(ticks) if queries.is_empty() || !self.is_disjoint() => {
                Outcome::Done { ticks, period: 1.0, seen: Instant::now() }
            }
            _ => Outcome::Disjoint,
        })
    }
}
