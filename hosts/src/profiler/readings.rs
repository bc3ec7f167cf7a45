//! From what a stopwatch measured to timings that can be trusted.

use crate::device::{Laps, Tier};
use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;
use web_time::Instant;

/// How many timings show that a clock is too coarse.
const EVIDENCE: usize = 8;
/// A clock that steps by this many nanoseconds cannot time a pass. Chromium's steps by 65,536.
const COARSE: f64 = 50_000.0;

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

pub(super) struct Frame {
    pub number: u64,
    pub tier: Tier,
    pub start: Instant,
    pub labels: Vec<String>,
}

/// Drops from timestamps to the wall clock when they prove to be zero, quantized or disjoint.
pub(super) struct Judge {
    pub tier: Tier,
    recent_ticks: VecDeque<u64>,
}

impl Judge {
    pub fn new(tier: Tier) -> Self {
        Self { tier, recent_ticks: VecDeque::new() }
    }

    pub fn readings(
        &mut self,
        Frame { number: frame, tier, start, labels }: Frame,
        laps: Laps,
    ) -> Vec<Reading> {
        match laps {
            Laps::Done { seen, .. } if tier == Tier::WallClock => {
                vec![Reading { frame, label: labels.join(" + "), duration: seen - start, tier }]
            }
            Laps::Done { ticks, period, .. } if self.is_trusted(&ticks, period) => {
                let timed = labels.into_iter().zip(ticks).filter(|&(_, ticks)| ticks > 0);
                let duration = |ticks| Duration::from_nanos((ticks as f64 * period).round() as u64);
                timed
                    .map(|(label, ticks)| Reading { frame, label, duration: duration(ticks), tier })
                    .collect()
            }
            Laps::Done { .. } | Laps::Disjoint => {
                self.tier = self.tier.min(Tier::WallClock);
                Vec::new()
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The tier and the last timestamp after five frames. No driver here has a bad clock, so this
    /// plays one back.
    fn after_five_frames(ticks: Option<[u64; 2]>) -> (Tier, Option<u128>) {
        let mut judge = Judge::new(Tier::Timestamps);
        let mut readings = Vec::new();
        for number in 0..5 {
            let labels = vec!["a".into(), "b".into()];
            let frame = Frame { number, tier: judge.tier, start: Instant::now(), labels };
            let done = |ticks: [u64; 2]| Laps::Done {
                ticks: ticks.into(),
                period: 2.0,
                seen: Instant::now(),
            };
            readings.extend(judge.readings(frame, ticks.map_or(Laps::Disjoint, done)));
        }
        assert!(readings.iter().all(|one| one.tier == Tier::WallClock || !one.duration.is_zero()));
        let last = readings.last().filter(|last| last.tier == Tier::Timestamps);
        (judge.tier, last.map(|last| last.duration.as_nanos()))
    }

    #[test]
    fn a_bad_clock_drops_the_tier() {
        assert_eq!(after_five_frames(Some([400_001, 70_000])), (Tier::Timestamps, Some(140_000)));
        for bad in [Some([0, 0]), Some([32_768, 98_304]), None] {
            assert_eq!(after_five_frames(bad), (Tier::WallClock, None));
        }
    }
}
