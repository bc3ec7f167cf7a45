//! Random well-typed programs through the builder, on every driver, against the oracle.

mod batch;
mod catalog;
mod statements;
mod values;

pub use batch::{Batch, Mutation};
pub use catalog::{OPERATIONS, Operation};

use crate::check;
use crate::rig::*;
use proptest::collection::vec;
use proptest::prelude::*;
use std::cell::Cell;
use typeshade::import::Source;
use typeshade::prelude::*;

/// The seed of the inputs, and those of each program.
pub fn batches() -> impl Strategy<Value = (u64, Vec<batch::Seeds>)> {
    let seed = || any::<u64>().no_shrink();
    (seed(), vec((seed(), vec(seed(), 0..45)), 1..=10))
}

thread_local! {
    static GL: Gpu = on_gl();
}

/// Leaves the texts of a module that fails a test in a file. After shrinking, it is the least one.
struct Evidence<'a>(&'a Module);

impl Drop for Evidence<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/failed-program.txt");
            _ = std::fs::write(path, both_texts(&self.0.select(&["kernel"]).unwrap()));
            println!("its text is in {path}");
        }
    }
}

/// Each way to run a batch, with its words.
fn runs(batch: &Batch, has_browser: bool) -> Runs {
    let (Batch { module, expected, .. }, inputs) = (batch, &batch.inputs());
    let (count, draw) =
        (expected.len() as u32, &Draw { format: Format::R32Uint, ..Draw::new(batch.size(), 3) });
    let drawn = |device: &Gpu| {
        typeshade::decode_slice(&device.draw(module, "fs", draw, inputs).unwrap().levels[0])
            .unwrap()
    };
    let mut runs = vec![
        ("WGSL on wgpu".into(), on_wgpu().run_kernel(module, "kernel", count, inputs).unwrap()),
        (
            "the lowered kernel on GL".into(),
            GL.with(|gl| gl.run_kernel(module, "kernel", count, inputs)).unwrap(),
        ),
        ("the plain draw on GL".into(), GL.with(|gl| drawn(gl))),
    ];

    // Our text has the emitted names, and the importer reads `bool`s as the words that they became.
    let again = Source::parse("ours.wgsl", module.wgsl().unwrap())
        .and_then(|source| source.portable("kernel").module())
        .unwrap();
    let reflection = module.reflect();
    let renamed = batch
        .buffers
        .iter()
        .filter_map(|(name, bytes)| Some((&reflection.binding(name)?.emitted_name, bytes)));
    let padded = |bytes: &[u8]| [bytes, &[0; 16][..bytes.len().wrapping_neg() % 16]].concat();
    let renamed = renamed
        .fold(crate::rig::Inputs::new(), |inputs, (name, bytes)| inputs.bytes(name, padded(bytes)));
    runs.push((
        "our WGSL, imported, on wgpu".into(),
        on_wgpu().run_kernel(&again, "kernel", count, &renamed).unwrap(),
    ));

    if has_browser {
        let job = Job::new(module, "fs", inputs);
        for (what, in_browsers) in [
            ("the kernel", kernel_in_browsers(module, "kernel", count, inputs)),
            ("the plain draw", draw_in_browsers(&job, draw)),
        ] {
            let named = |(driver, words)| (format!("{what} on {driver}"), words);
            runs.extend(in_browsers.into_iter().map(named));
        }
    }
    runs
}

fn agree_with_the_oracle(cases: u32, has_browser: bool) {
    let [programs, compared, kept] = &[0; 3].map(Cell::new);
    check(cases, batches(), |(seed, seeds)| {
        let batch = Batch::new(seed, &seeds, Mutation::None);
        if batch.programs == 0 {
            return;
        }
        MINIFIES.set(seed % 2 == 0);
        let _evidence = Evidence(&batch.module);
        let faults = runs(&batch, has_browser)
            .into_iter()
            .filter_map(|(how, words)| Some(format!("{how}: {}\n", batch.fault(&words)?)));
        let faults: String = faults.collect();
        assert!(faults.is_empty(), "{faults}");
        let shown = || batch.expected.iter().filter(|expected| expected.note != "the end");
        programs.update(|count| count + batch.programs);
        kept.update(|count| count + shown().count());
        compared
            .update(|count| count + shown().filter(|expected| expected.range.is_known()).count());
    });
    println!(
        "{} programs agree on {} scalars, of {} that they show",
        programs.get(),
        compared.get(),
        kept.get()
    );
    assert!(compared.get() * 4 > kept.get() * 3);
}

#[test]
fn random_programs_agree_with_the_oracle() {
    agree_with_the_oracle(20, true);
}

#[test]
#[ignore = "the same, for a machine with a GPU and no browser"]
fn natively_too() {
    agree_with_the_oracle(20, false);
}
