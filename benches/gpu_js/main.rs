//! The `Gles` route beside GPU.js, on WebGL2 in one page of Chromium: `cargo bench --bench gpu_js`.
//! It needs npm.

#[allow(dead_code)]
#[path = "../../tests/suite/rig/browser.rs"]
mod browser;

use std::process::Command;

const BUILD: &str = "
    scripts/wasm web-test target/gpu_js release --config profile.release.opt-level=3
    cp benches/gpu_js/page.js target/gpu_js
    cd target/gpu_js
    tar -xf $(npm pack --silent gpu.js@2.16.0) package/dist/gpu-browser.js";

fn main() {
    let built =
        Command::new("sh").args(["-ec", BUILD]).current_dir(env!("CARGO_MANIFEST_DIR")).status();
    assert!(built.unwrap().success());

    for (driver, browser) in
        [("SwiftShader", &browser::SWIFTSHADER), ("llvmpipe", &browser::LLVMPIPE)]
    {
        println!(
            "\nOn {driver}\n\n| Kernel | Elements | Gles | GPU.js | Times faster |\n{}|",
            "| --- ".repeat(5)
        );
        let mut ratios = Vec::new();
        for kernel in ["hillshade", "mercator", "step", "blur"] {
            for (label, side) in [("1K", 32), ("1M", 1024), ("4M", 2048)] {
                let job = serde_json::json!({ "page": "/gpu_js/page.js", "kernel": kernel, "side": side });
                let [ours, theirs]: [f64; 2] = serde_json::from_value(browser.live(job)).unwrap();
                println!(
                    "| {kernel} | {label} | {ours:.2} ms | {theirs:.2} ms | {:.2} |",
                    theirs / ours
                );
                ratios.push((theirs / ours).ln());
            }
        }
        println!(
            "\nGeometric mean: {:.2}",
            (ratios.iter().sum::<f64>() / ratios.len() as f64).exp()
        );
    }
}
