//! The promise against inputs that nobody chose. `docs/promise.md` describes each part.

#[allow(dead_code, unused_imports)]
#[path = "../suite/rig/mod.rs"]
mod rig;

mod found;
mod gate;
mod hand_written;
mod hostile;
mod oracle;
mod programs;
mod rust;
mod uniformity;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Runs so many cases, times `$TYPESHADE_TEST_SCALE`, from `$TYPESHADE_TEST_SEED`. A case that panics
/// is shrunk first.
fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let (cases, max_shrink_iters) =
        (cases * setting("TYPESHADE_TEST_SCALE", 1), setting("PROPTEST_MAX_SHRINK_ITERS", 400));
    let seed = TestRng::from_seed(
        RngAlgorithm::ChaCha,
        &setting("TYPESHADE_TEST_SEED", 0).to_le_bytes().repeat(8),
    );
    let config = Config { cases, max_shrink_iters, failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new_with_rng(config, seed).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    if let Err(
        proptest::test_runner::TestError::Fail(why, _)
        | proptest::test_runner::TestError::Abort(why),
    ) = outcome
    {
        let seed = setting("TYPESHADE_TEST_SEED", 0);
        panic!("the least case that fails, with TYPESHADE_TEST_SEED={seed}:\n{why}");
    }
}

/// Decisions for a generator. Shrinking drops them or lowers them, and past their end each is 0,
/// so a generator puts its simplest option first.
struct Choices(Box<dyn Iterator<Item = u16>>);

impl Choices {
    fn new(decisions: Vec<u16>) -> Self {
        Self(Box::new(decisions.into_iter()))
    }

    /// As many as are asked for.
    fn seeded(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self(Box::new(std::iter::repeat_with(move || random.u16(..))))
    }

    fn below(&mut self, count: usize) -> usize {
        (usize::from(self.0.next().unwrap_or(0)) * count) >> 16
    }

    fn of<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }
}

fn choices(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<u16>> {
    proptest::collection::vec(any::<u16>(), count)
}
