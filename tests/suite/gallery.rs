//! The web gallery, as `scripts/gallery` built it, in Chromium with WebGPU on and off.

use crate::rig::{LLVMPIPE, SWIFTSHADER};
use serde_json::{Value, json};

fn bytes(picture: &Value) -> Vec<u8> {
    serde_json::from_value(picture.clone()).unwrap()
}

/// The share of channels that differ by more than `limit`. An edge may fall either side of a pixel.
fn unlike(first: &Value, second: &Value, limit: u8) -> f64 {
    let [first, second] = [first, second].map(bytes);
    assert_eq!(first.len(), second.len());
    first.iter().zip(&second).filter(|(a, b)| a.abs_diff(**b) > limit).count() as f64
        / first.len() as f64
}

#[test]
fn it_shows_the_same_on_both_apis_and_after_a_loss() {
    std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/target/visit.js"),
        include_str!("gallery.js"),
    )
    .unwrap();
    let [webgpu, webgl2] =
        [&SWIFTSHADER, &LLVMPIPE].map(|browser| browser.live(json!({ "page": "/visit.js" })));
    for (visit, api) in [(&webgpu, "on BrowserWebGpu"), (&webgl2, "on WebGL2")] {
        assert!(visit["record"].as_str().unwrap().contains(api), "{}", visit["record"]);
        let problems = visit["problems"].as_str().unwrap();
        // The map has a device of its own, so the button loses two.
        let counts = ["error[SD0204]", "error["].map(|start| problems.matches(start).count());
        assert_eq!(counts, [2, 2], "{problems}");
        assert!(visit["picked"].as_str().unwrap().ends_with("m high."), "{}", visit["picked"]);
        assert!(visit["before"] == visit["after"], "a picture changed with the loss, {api}");
    }

    assert_eq!(webgpu["picked"], webgl2["picked"]);

    let pictures = webgpu["before"].as_object().unwrap();
    assert_eq!(pictures.len(), 8);
    for (name, picture) in pictures {
        // The map is dense with edges, where the two rasterizers may differ on one sample in four.
        let limit = if name == "map" { 32 } else { 3 };
        let share = unlike(picture, &webgl2["before"][name], limit);
        let levels = std::collections::HashSet::<u8>::from_iter(bytes(picture));
        println!("{name}: {share}");
        assert!(
            share < 0.002 && levels.len() > 4,
            "`{name}` has {} levels, and differs in {share}",
            levels.len()
        );
    }
}
