//! Timing passes, with whatever clock a device has.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;
use web_time::Instant;

/// Frames whose timings are not back yet. With this many, the next go untimed rather than wait.
const IN_FLIGHT: usize = 8;
/// How many timings show that a clock is too coarse.
const EVIDENCE: usize = 8;
/// A clock that steps by this many nanoseconds cannot time a pass. Chromium's steps by 65,536.
const COARSE: f64 = 50_000.0;

/// How timings are made, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Tier {
    /// There are none.
    Off,
    /// One for each frame, from its first pass until the CPU sees its end. It includes queueing.
    WallClock,
    /// One for each pass, by the GPU's own clock.
    Timestamps,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["off", "wall clock", "GPU timestamps"][*self as usize])
    }
}

/// One timing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Reading {
    /// The number of its frame, from 0.
    pub frame: u64,
    /// The label of its pass. By the wall clock, those of all the frame's, with ` + ` between them.
    pub label: String,
    /// How long it took.
    pub duration: Duration,
    /// What measured it.
    pub tier: Tier,
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, label, duration, tier } = self;
        write!(f, "frame {frame}, {label}: {:.3} ms by {tier}", duration.as_secs_f64() * 1e3)
    }
}

/// A host's half of a [`Profiler`].
pub trait Timer {
    /// What times one pass.
    type Pass;
    /// A frame on its way through the GPU.
    type Frame;

    /// Starts a pass, which is timed only if `stamp`.
    fn begin(&mut self, stamp: bool) -> Self::Pass;

    /// Ends the frame whose passes were begun since the last.
    fn end_frame(&mut self) -> Self::Frame;

    /// The frame's outcome, if it is back. This never waits.
    fn poll(&mut self, frame: &mut Self::Frame) -> Option<Outcome>;
}

/// What a [`Timer`] measured in one frame.
#[derive(Debug)]
pub enum Outcome {
    /// The frame is done.
    Done {
        /// The length of each pass that was stamped.
        ticks: Vec<u64>,
        /// Nanoseconds in a tick.
        period: f64,
        /// When the CPU saw that.
        seen: Instant,
    },
    /// The GPU's clock jumped, or could not be read.
    Disjoint,
}

struct Frame {
    number: u64,
    tier: Tier,
    start: Instant,
    labels: Vec<String>,
}

/// Times passes, and hands the timings back some frames later.
///
/// It drops from timestamps to the wall clock when they prove to be zero, quantized or disjoint.
pub struct Profiler<T: Timer> {
    timer: T,
    tier: Tier,
    frames: u64,
    current: Option<Frame>,
    in_flight: VecDeque<(Frame, T::Frame)>,
    recent_ticks: VecDeque<u64>,
}

impl<T: Timer> Profiler<T> {
    /// A host's `profiler()` calls this.
    pub fn new(timer: T, tier: Tier) -> Self {
        Self {
            timer,
            tier,
            frames: 0,
            current: None,
            in_flight: VecDeque::new(),
            recent_ticks: VecDeque::new(),
        }
    }

    /// The tier that the next frame is timed in.
    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// Drops to a tier, unless it is below that already.
    pub fn drop_to(&mut self, tier: Tier) {
        self.tier = self.tier.min(tier);
    }

    /// Starts to time a pass.
    pub fn pass(&mut self, label: &str) -> T::Pass {
        let tier = if self.in_flight.len() < IN_FLIGHT { self.tier } else { Tier::Off };
        let frame = self.current.get_or_insert_with(|| Frame {
            number: self.frames,
            tier,
            start: Instant::now(),
            labels: Vec::new(),
        });
        frame.labels.push(label.into());
        self.timer.begin(frame.tier == Tier::Timestamps)
    }

    /// Call this once a frame, after its passes are submitted.
    pub fn end_frame(&mut self) {
        if let Some(frame) = self.current.take().filter(|frame| frame.tier != Tier::Off) {
            self.in_flight.push_back((frame, self.timer.end_frame()));
        }
        self.frames += 1;
    }

    /// Whether any frame's timings are still to come.
    pub fn is_waiting(&self) -> bool {
        !self.in_flight.is_empty()
    }

    /// The timings that have come back since the last call, oldest first. This never waits.
    pub fn readings(&mut self) -> Vec<Reading> {
        let mut readings = Vec::new();
        while let Some(outcome) =
            self.in_flight.front_mut().and_then(|(_, pending)| self.timer.poll(pending))
        {
            let Some((Frame { number: frame, tier, start, labels }, _)) =
                self.in_flight.pop_front()
            else {
                break;
            };
            match outcome {
                Outcome::Disjoint => self.drop_to(Tier::WallClock),
                Outcome::Done { seen, .. } if tier == Tier::WallClock => {
                    readings.push(Reading {
                        frame,
                        label: labels.join(" + "),
                        duration: seen - start,
                        tier,
                    });
                }
                Outcome::Done { ticks, period, .. } if self.is_trusted(&ticks, period) => {
                    let timed = labels.into_iter().zip(ticks).filter(|&(_, ticks)| ticks > 0);
                    let duration =
                        |ticks| Duration::from_nanos((ticks as f64 * period).round() as u64);
                    readings.extend(timed.map(|(label, ticks)| Reading {
                        frame,
                        label,
                        duration: duration(ticks),
                        tier,
                    }));
                }
                Outcome::Done { .. } => self.drop_to(Tier::WallClock),
            }
        }
        readings
    }

    /// A clock's step divides all its timings. Where those are all zero, so is the step.
    fn is_trusted(&mut self, ticks: &[u64], period: f64) -> bool {
        fn divisor(a: u64, b: u64) -> u64 {
            if b == 0 { a } else { divisor(b, a % b) }
        }
        self.recent_ticks.extend(ticks);
        self.recent_ticks
            .drain(..self.recent_ticks.len().saturating_sub(EVIDENCE.max(ticks.len())));
        let step = self.recent_ticks.iter().copied().fold(0, divisor) as f64 * period;
        let is_coarse = step == 0.0 || step >= COARSE;
        self.recent_ticks.len() < EVIDENCE || !is_coarse
    }
}
