//! Timing beside a baseline, under criterion.

use criterion::{Criterion, SamplingMode};
use std::time::{Duration, Instant};

/// Criterion with short runs, as there are many. Its command line can lengthen them.
pub fn criterion() -> Criterion {
    let short = Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(50));
    short.measurement_time(Duration::from_millis(250)).configure_from_args()
}

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    drop(std::hint::black_box(work()));
    start.elapsed()
}

/// The median seconds of ours and of a baseline. `None` if the command line leaves `name` out.
///
/// Each closure times itself. The two take turns, so that noise hits both alike.
pub fn beside<A: FnMut() -> Duration, B: FnMut() -> Duration>(
    criterion: &mut Criterion,
    name: &str,
    set_up: impl Fn() -> Option<(A, B)>,
) -> Option<[f64; 2]> {
    let ((group, name), mut sides, mut pairs) = (name.split_once('/')?, None, Vec::new());
    criterion.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(
        name,
        |bencher| {
            let sides = sides.get_or_insert_with(|| {
                set_up().map(|(mut ours, mut baseline)| ((ours(), baseline()), (ours, baseline)).1)
            });
            bencher.iter_custom(|turns| {
                let Some((ours, baseline)) = sides else { return Duration::from_secs(turns) };
                (0..turns)
                    .map(|_| [ours(), baseline()])
                    .inspect(|&pair| pairs.push(pair))
                    .map(|pair| pair[0])
                    .sum()
            });
        },
    );
    let middle = pairs.len().checked_sub(1)? / 2;
    Some([0, 1].map(|side| {
        pairs.select_nth_unstable_by_key(middle, |pair| pair[side]).1[side].as_secs_f64()
    }))
}
