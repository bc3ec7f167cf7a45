//! The host memory that a launch takes besides its data, from Linux's count of resident pages.

use crate::kernels::hash;
use pollster::block_on;
use typeshade::prelude::*;

const COUNT: usize = 1 << 24;

fn bytes(field: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0)
}

/// The peak from a slice to a `Vec` beyond those two, in copies of them both.
pub fn extra_copies(route: Route) -> Option<f64> {
    let (runner, input) = (block_on(Runner::open(route)).unwrap(), vec![7; COUNT]);
    let run = |count| {
        block_on(hash::launch(&runner, count, &input[..count]).unwrap().into_vec()).unwrap()
    };
    run(1);
    let (before, done) = (bytes("VmRSS:")?, std::sync::atomic::AtomicBool::new(false));
    // Sampled, since not every kernel lets a process reset its high-water mark.
    let peak = std::thread::scope(|scope| {
        let samples = std::iter::from_fn(|| {
            bytes("VmRSS:").filter(|_| !done.load(std::sync::atomic::Ordering::Relaxed))
        });
        let watcher = scope.spawn(|| samples.fold(0.0, f64::max));
        let (_output, after) = (run(COUNT), bytes("VmRSS:"));
        done.store(true, std::sync::atomic::Ordering::Relaxed);
        Some(watcher.join().ok()?.max(after?))
    })?;
    Some(((peak - before) / (COUNT * 4) as f64 - 1.0) / 2.0)
}
