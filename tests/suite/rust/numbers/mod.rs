//! Numbers mean what they mean in Rust. These tests need no browser, so they also run on a bare GPU.

/// Checks that a kernel over a slice gives the CPU's values exactly, on every GPU route.
macro_rules! exactly {
    ($inputs:expr, |$name:pat_param = $input:ty| -> $output:ty { $($body:tt)* }) => {{
        #[kernel]
        fn case(i: usize, inputs: &[$input]) -> $output {
            let $name = inputs[i];
            $($body)*
        }
        let inputs: &[$input] = &$inputs;
        let expected: Vec<_> = (0..inputs.len()).map(|i| case(i, inputs)).collect();
        $crate::rust::numbers::assert_exactly(inputs, &expected, |runner| {
            case::launch(runner, inputs.len(), inputs)
        });
    }};
}

mod accuracy;
mod degenerate;
mod doubles;
mod non_finite;
mod remainders;
mod rounding;
mod texels;
mod widths;

use pollster::block_on;
use std::fmt::Debug;
use typeshade::runner::Element;
use typeshade::{Error, prelude::*};

const GPUS: [Route; 3] = [Route::Compute, Route::Fragment, Route::Gles];

thread_local! {
    static RUNNERS: [Runner; 3] = GPUS.map(|route| block_on(Runner::open(route)).unwrap());
}

/// What a launch gives on each of [`GPUS`].
fn on_gpus<T: Element>(launch: impl Fn(&Runner) -> Result<Buffer<T>, Error>) -> [Vec<T>; 3] {
    let run = |runner: &Runner| {
        let buffer = launch(runner).unwrap_or_else(|error| panic!("{error}"));
        block_on(buffer.into_vec()).unwrap()
    };
    RUNNERS.with(|runners| runners.each_ref().map(run))
}

/// Every NaN is the same here, and so are the two zeros.
#[track_caller]
fn assert_exactly<T: Element + Debug>(
    inputs: &[impl Debug],
    expected: &[T],
    launch: impl Fn(&Runner) -> Result<Buffer<T>, Error>,
) {
    let shown = |value: &T| format!("{value:#?},").replace("-0.0,", "0.0,");
    let mut faults = Vec::new();
    for (route, found) in GPUS.into_iter().zip(on_gpus(launch)) {
        assert_eq!(found.len(), expected.len());
        let wrong = (0..found.len()).filter(|&i| {
            found[i].to_words() != expected[i].to_words() && shown(&found[i]) != shown(&expected[i])
        });
        faults.extend(wrong.take(3).map(|i| {
            format!(
                "{route:?} for {:?}\n     gives {:?}\n  and not {:?}",
                inputs[i], found[i], expected[i]
            )
        }));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The floats at which functions change their ways.
const EDGES: [f32; 18] = [
    0.0,
    0.5,
    -0.5,
    1.0,
    -1.0,
    2.0,
    -2.0,
    3.0,
    -3.0,
    2.5,
    1e-10,
    1e20,
    -1e20,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

fn edge_pairs() -> Vec<(f32, f32)> {
    EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b))).collect()
}

/// Random floats that are the same on every run.
struct Floats(fastrand::Rng);

impl Floats {
    fn sample<T>(count: usize, make: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut floats = Self(fastrand::Rng::with_seed(11));
        (0..count).map(|_| make(&mut floats)).collect()
    }

    /// Evenly spread.
    fn between(&mut self, low: f64, high: f64) -> f32 {
        (low + (high - low) * self.0.f64()) as f32
    }

    /// Of either sign, with an evenly spread power of two.
    fn scaled(&mut self, lowest: i32, highest: i32) -> f32 {
        let size = self.between(1.0, 2.0) * 2_f32.powi(self.0.i32(lowest..highest));
        if self.0.bool() { size } else { -size }
    }
}
