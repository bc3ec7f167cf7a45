//! The same frames as wasm, on each API of each browser.

#[allow(dead_code)]
#[path = "../suite/rig/browser.rs"]
mod rig;

use crate::scaled;
use rig::{Browser, FIREFOX, SWIFTSHADER, WEBKIT};
use serde_json::{Value, json};
use std::sync::Once;

macro_rules! names {
    ($($_module:ident: [$($case:ident,)*])*) => { &[$($(stringify!($case),)*)*] };
}
const CASES: &[&str] = frames::with_cases!(names);

/// Calls an export of `tests/frames`, which `scripts/test` builds, and gives its failure.
fn call(browser: &Browser, export: &str, parameters: Value) -> Option<String> {
    static PAGE: Once = Once::new();
    PAGE.call_once(|| {
        // The rig serves only what is under `target`.
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/target/frames/page.js");
        std::fs::write(path, include_str!("page.js")).expect("scripts/test builds `target/frames`");
    });
    let job = json!({ "page": "/frames/page.js", "call": export, "parameters": parameters });
    browser.live(job)["failure"].as_str().map(|failure| format!("{export}{parameters}: {failure}"))
}

fn draws_every_frame(browser: &Browser, is_webgpu: bool) {
    let chosen = CASES.iter().map(|name| ("chosen", json!([is_webgpu, name])));
    // A call for each seed, as the rig waits only so long for one.
    let random = (0..scaled(3)).map(|seed| ("random", json!([is_webgpu, seed])));
    let of_pages = ["images", "presented"].map(|export| (export, json!([is_webgpu])));
    let calls = chosen.chain(random).chain(of_pages);
    let failures = calls.filter_map(|(export, parameters)| call(browser, export, parameters));
    let failures = Vec::from_iter(failures);
    assert!(failures.is_empty(), "in {}:\n{}", browser.name, failures.join("\n"));
}

#[test]
fn chromium_on_webgpu() {
    draws_every_frame(&SWIFTSHADER, true);
}

#[test]
fn chromium_on_webgl2() {
    draws_every_frame(&SWIFTSHADER, false);
}

#[test]
fn firefox_on_webgpu() {
    draws_every_frame(&FIREFOX, true);
}

#[test]
fn firefox_on_webgl2() {
    draws_every_frame(&FIREFOX, false);
}

#[test]
fn webkit_on_webgl2() {
    draws_every_frame(&WEBKIT, false);
}
