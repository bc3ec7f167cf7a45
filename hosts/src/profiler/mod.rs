//! Timing passes, with whatever clock a device has.

mod readings;

pub use readings::Reading;

use crate::device::{Command, Descriptor, Id, Tier};
use crate::gpu::Gpu;
use crate::queue::{Object, Queue};
use readings::{Frame, Judge};
use std::collections::VecDeque;
use std::rc::Rc;
use web_time::Instant;

/// Frames whose timings are not back yet. With this many, the next go untimed rather than wait.
const IN_FLIGHT: usize = 8;

/// Times passes, and hands the timings back some frames later. None of its calls waits.
///
/// It drops from timestamps to the wall clock when they prove to be zero, quantized or disjoint.
pub struct Profiler {
    queue: Rc<Queue>,
    judge: Judge,
    frames: u64,
    /// The stopwatch is `None` if the frame goes untimed.
    current: Option<(Frame, Option<Object>)>,
    in_flight: VecDeque<(Frame, Object)>,
    spare: Vec<Object>,
}

/// Times all draws, dispatches and launches until it is dropped.
#[must_use]
pub struct Timing<'a>(Option<&'a Queue>);

impl Drop for Timing<'_> {
    fn drop(&mut self) {
        self.0.inspect(|queue| lap(queue, None));
    }
}

fn lap(queue: &Queue, stopwatch: Option<Id>) {
    let mut recording = queue.recording.borrow_mut();
    stopwatch.inspect(|&id| recording.uses(id));
    recording.end_pass();
    recording.commands.push(Command::Lap(stopwatch));
}

impl Gpu {
    /// A profiler in the record's tier, which is `Off` unless the request said `profile`.
    pub fn profiler(&self) -> Profiler {
        Profiler {
            queue: self.queue.clone(),
            judge: Judge::new(self.record().profiling),
            frames: 0,
            current: None,
            in_flight: VecDeque::new(),
            spare: Vec::new(),
        }
    }
}

impl Profiler {
    /// The tier that the next frame is timed in.
    pub fn tier(&self) -> Tier {
        self.judge.tier
    }

    /// Drops to a tier, unless it is below that already.
    pub fn drop_to(&mut self, tier: Tier) {
        self.judge.tier = self.judge.tier.min(tier);
    }

    /// Starts to time a pass, or several.
    pub fn pass(&mut self, label: &str) -> Timing<'_> {
        let (frame, stopwatch) = self.current.get_or_insert_with(|| {
            let tier = self.judge.tier;
            let is_timed = tier != Tier::Off && self.in_flight.len() < IN_FLIGHT;
            let new = || self.queue.create(Descriptor::Stopwatch).ok();
            let stopwatch = is_timed.then(|| self.spare.pop().or_else(new)).flatten();
            (
                Frame { number: self.frames, tier, start: Instant::now(), labels: Vec::new() },
                stopwatch,
            )
        });
        frame.labels.push(label.into());
        let stamping = stopwatch.as_ref().filter(|_| frame.tier == Tier::Timestamps);
        stamping.inspect(|stopwatch| lap(&self.queue, Some(stopwatch.id)));
        Timing(stamping.map(|_| &*self.queue))
    }

    /// Call this once a frame, after its passes. It submits them.
    pub fn end_frame(&mut self) {
        if let Some((frame, Some(stopwatch))) = self.current.take() {
            self.queue.submit_or_defer();
            self.queue.device.stop(stopwatch.id);
            self.in_flight.push_back((frame, stopwatch));
        }
        self.frames += 1;
    }

    /// Whether any frame's timings are still to come.
    pub fn is_waiting(&self) -> bool {
        !self.in_flight.is_empty()
    }

    /// The timings that have come back since the last call, oldest first.
    pub fn readings(&mut self) -> Vec<Reading> {
        let mut readings = Vec::new();
        while let Some((frame, stopwatch)) = self.in_flight.pop_front() {
            let Some(laps) = self.queue.device.laps(stopwatch.id) else {
                self.in_flight.push_front((frame, stopwatch));
                break;
            };
            readings.extend(self.judge.readings(frame, laps));
            self.spare.push(stopwatch);
        }
        readings
    }
}
