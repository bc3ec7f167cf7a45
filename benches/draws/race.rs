//! Times our renderer and a baseline in turns, and checks that they draw the same.

use crate::Instant;
use crate::clock::time;
use crate::ours::Ours;
use crate::scenes::Scene;
use std::collections::HashSet;
use std::time::Duration;

const WARM_UP_TURNS: usize = 3;
const LEAST_TURNS: usize = 9;

/// A page's clock is coarse, so there a turn has frames with at least this many draws in all.
const LEAST_DRAWS: usize = if cfg!(target_arch = "wasm32") { 2_000 } else { 1 };

pub trait Renderer {
    /// Uploads the scene's uniforms, and hands its draws to the driver.
    fn draw(&mut self, scene: &Scene);
    /// Waits until the device is idle.
    async fn finish(&self);
    async fn picture(&self) -> Vec<u8>;

    /// Runs work where this renderer can draw with no switch of contexts.
    fn enter<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        work(self)
    }
}

pub struct Outcome {
    /// Milliseconds a frame.
    pub ours: f64,
    pub baseline: f64,
    /// How many objects our steady frames made on the device.
    pub allocations: u64,
}

/// The milliseconds that a frame takes on this thread.
async fn turn(renderer: &mut impl Renderer, scene: &Scene) -> f64 {
    let frames = LEAST_DRAWS.div_ceil(scene.items.len());
    let time = renderer.enter(|renderer| time(|| (0..frames).for_each(|_| renderer.draw(scene))));
    renderer.finish().await;
    time.as_secs_f64() * 1e3 / frames as f64
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub async fn race(
    scene: &mut Scene,
    mut ours: Ours,
    mut baseline: impl Renderer,
    length: Duration,
) -> Outcome {
    for _ in 0..WARM_UP_TURNS {
        turn(&mut ours, scene).await;
        turn(&mut baseline, scene).await;
    }

    let allocations_before = ours.allocations();
    let mut our_times = Vec::new();
    let mut baseline_times = Vec::new();
    let start = Instant::now();
    while our_times.len() < LEAST_TURNS || start.elapsed() < length {
        // Each follows this, which leaves the scene in the processor's cache for both alike.
        scene.advance();
        our_times.push(turn(&mut ours, scene).await);
        scene.advance();
        baseline_times.push(turn(&mut baseline, scene).await);
    }
    turn(&mut ours, scene).await;
    let allocations = ours.allocations() - allocations_before;

    compare(scene.name, &ours.picture().await, &baseline.picture().await);
    Outcome { ours: median(our_times), baseline: median(baseline_times), allocations }
}

fn compare(name: &str, ours: &[u8], baseline: &[u8]) {
    let colors = HashSet::<_>::from_iter(ours.chunks(4)).len();
    assert!(colors > 50, "{name}: the picture has only {colors} colours");
    assert_eq!(ours.len(), baseline.len());
    let pairs = ours.chunks(4).zip(baseline.chunks(4));
    let unlike = pairs.filter(|(ours, baseline)| ours != baseline).count();
    assert!(unlike == 0, "{name}: the two pictures differ in {unlike} pixels");
}
