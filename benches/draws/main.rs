//! The time that a frame of draws takes on the calling thread, beside the same frame in bare calls:
//! `cargo bench --bench draws -- [native | browser] [glow | wgpu] [FRAME]`.
//!
//! Natively the baselines are glow and wgpu. In Chromium's WebGL2 it is wgpu's `webgl` feature.

#[allow(dead_code)]
#[path = "../../tests/suite/rig/browser.rs"]
mod browser;
mod by_hand;
mod clock;
mod on_glow;
mod on_wgpu;
mod ours;
mod race;
mod scenes;
mod shaders;

use ours::Ours;
use pollster::block_on;
use race::{Outcome, Renderer, race};
use scenes::Scene;
use std::process::Command;
use std::time::{Duration, Instant};
use typeshade::host::{GlDevice, Gpu, WgpuDevice, wgpu};

/// How long the turns of one row go on.
const LENGTH: Duration = Duration::from_secs(2);

const BUILD: &str = "
    scripts/wasm draws target/draws release --config profile.release.opt-level=3
    cp benches/draws/web/page.js target/draws";

async fn wait_for(device: &wgpu::Device) {
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

/// The words of the command line, apart from cargo's own `--bench`.
struct Filter(Vec<String>);

impl Filter {
    /// Whether a choice is named, or none of its kind is.
    fn allows(&self, choice: &str, kind: &[&str]) -> bool {
        let is_named = |name: &str| self.0.iter().any(|word| name.contains(word));
        is_named(choice) || !kind.iter().any(|name| is_named(name))
    }

    fn scenes(&self) -> Vec<Scene> {
        let mut scenes = Scene::all();
        let names = Vec::from_iter(scenes.iter().map(|scene| scene.name));
        scenes.retain(|scene| self.allows(scene.name, &names));
        scenes
    }
}

fn print_head(title: &str, baseline: &str, ratio: &str) {
    println!("\n{title}\n");
    println!("| Frame | Draws | typeshade | {baseline} | {ratio} | Objects made |");
    println!("{}|", "| --- ".repeat(6));
}

fn print_row(scene: &Scene, Outcome { ours, baseline, allocations }: &Outcome, ratio: f64) {
    let name = scene.name;
    let draws = scene.items.len();
    println!("| {name} | {draws} | {ours:.3} ms | {baseline:.3} ms | {ratio:.2} | {allocations} |");
}

fn natively<R: Renderer>(filter: &Filter, gpu: &Gpu, name: &str, baseline: impl Fn(&Scene) -> R) {
    print_head(&format!("On {}", gpu.record().adapter), name, "Ratio");
    for mut scene in filter.scenes() {
        let ours = block_on(Ours::new(gpu, &scene)).unwrap();
        let baseline = baseline(&scene);
        let outcome = block_on(race(&mut scene, ours, baseline, LENGTH));
        print_row(&scene, &outcome, outcome.ours / outcome.baseline);
    }
}

fn in_chromium(filter: &Filter) {
    let root = env!("CARGO_MANIFEST_DIR");
    assert!(Command::new("sh").args(["-ec", BUILD]).current_dir(root).status().unwrap().success());

    let mut logarithms = Vec::new();
    for (driver, browser) in
        [("SwiftShader", &browser::SWIFTSHADER), ("llvmpipe", &browser::LLVMPIPE)]
    {
        print_head(&format!("In Chromium's WebGL2, on {driver}"), "wgpu", "Times faster");
        for scene in filter.scenes() {
            let seconds = LENGTH.as_secs_f64();
            let job = serde_json::json!({ "page": "/draws/page.js", "scene": scene.name, "seconds": seconds });
            let (ours, baseline, allocations) = serde_json::from_value(browser.live(job)).unwrap();
            let speedup = baseline / ours;
            print_row(&scene, &Outcome { ours, baseline, allocations }, speedup);
            logarithms.push(f64::ln(speedup));
        }
    }
    let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
    println!("\nGeometric mean: {:.2}", mean.exp());
}

fn main() {
    let filter = Filter(std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect());
    let halves = ["native", "browser"];
    let baselines = ["glow", "wgpu"];
    if filter.allows("native", &halves) && filter.allows("glow", &baselines) {
        // The first context stays current, as an app's only one does.
        natively(&filter, &GlDevice::open().unwrap(), "glow", on_glow::OnGlow::new);
    }
    if filter.allows("native", &halves) && filter.allows("wgpu", &baselines) {
        let gpu = WgpuDevice::open().unwrap();
        let WgpuDevice { device, queue, .. } = gpu.wgpu().unwrap();
        natively(&filter, &gpu, "wgpu", |scene| on_wgpu::OnWgpu::new(&device, &queue, scene));
    }
    if filter.allows("browser", &halves) {
        in_chromium(&filter);
    }
}
