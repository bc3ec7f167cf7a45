//! Time and memory at ten times the size: `cargo bench --bench growth`.

#[path = "writers/generated.rs"]
mod generated;

use std::time::Instant;
use typeshade::{import::Source, prelude::*};

/// Counts the bytes that are allocated now, and the most so far.
#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() {
    println!("| Functions | Import | Both writers | Peak heap |\n| --- | --- | --- | --- |");
    for functions in [30, 300, 3000] {
        let (text, mut least) = (generated::generated(functions), [f64::MAX; 2]);
        HEAP.reset_peak_usage();
        for _ in 0..7 {
            let start = Instant::now();
            let (module, imported) = (
                Source::parse("generated.wgsl", &text).unwrap().module().unwrap(),
                start.elapsed(),
            );
            let (_texts, written) =
                ((module.wgsl().unwrap(), module.glsl().unwrap()), start.elapsed() - imported);
            least = [least[0].min(imported.as_secs_f64()), least[1].min(written.as_secs_f64())];
        }
        println!(
            "| {functions} | {:.2} ms | {:.2} ms | {:.1} MB |",
            least[0] * 1e3,
            least[1] * 1e3,
            HEAP.peak_usage() as f64 / 1e6
        );
    }
}
