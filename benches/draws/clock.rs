//! The time of this thread, on a machine that has other work too.

use crate::Instant;
use std::time::Duration;

/// How long this thread has been ready to run with no core free. Only Linux says.
fn time_in_line() -> Option<Duration> {
    let counts = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(Duration::from_nanos(counts.split(' ').nth(1)?.parse().ok()?))
}

/// How long some work takes. A wait for the driver counts, and a wait for a core does not.
pub fn time(work: impl FnOnce()) -> Duration {
    let before = time_in_line().unwrap_or_default();
    let start = Instant::now();
    work();
    let elapsed = start.elapsed();
    elapsed.saturating_sub(time_in_line().unwrap_or_default() - before)
}
