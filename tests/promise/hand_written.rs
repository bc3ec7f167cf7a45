//! Faults of the drivers, each in text that typeshade did not write.
//!
//! A test here passes while its driver has the fault, so none runs by default. After an upgrade,
//! `cargo test --test promise hand_written -- --ignored` says which ways around are still needed.

use crate::rig::{Browser, FIREFOX, SWIFTSHADER, WEBKIT};
use serde_json::json;
use std::time::Instant;

/// What a browser's WebGPU makes of the body of a function from the `u32` `zero` to a `u32`.
fn wgsl(browser: &Browser, body: &str) -> u32 {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: u32;
        fn element(zero: u32) -> u32 {{ {body} }}
        @compute @workgroup_size(1) fn main() {{ out = element(out); }}"
    );
    let buffer = json!({ "group": 0, "binding": 0, "type": "storage", "words": [0] });
    let run = json!({ "entry": "main", "constants": {}, "buffers": [buffer], "workgroups": 1 });
    browser.run(&json!({ "source": source, "run": run })).unwrap()[0]
}

/// The same for its WebGL2.
fn glsl(browser: &Browser, body: &str) -> Result<u32, String> {
    let vertex = "#version 300 es
        void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }";
    let fragment = format!(
        "#version 300 es
        precision highp float;
        precision highp int;
        out uint word;
        uint element(uint zero) {{ {body} }}
        void main() {{ word = element(uint(gl_FragCoord.x)); }}"
    );
    let run =
        json!({ "blocks": [], "textures": [], "size": [1, 1], "vertices": 3, "instances": 1 });
    let job = json!({ "vertex": vertex, "fragment": fragment, "extensions": [], "run": run });
    Ok(browser.run(&job)?[0])
}

#[test]
#[ignore = "shows a fault of a driver"]
fn swiftshader_gives_zero_for_a_lane_of_a_zero() {
    let in_wgsl = "var v = vec2u(); v.y = 3; return (v | vec2(19, 7)).x;";
    let in_glsl = "uvec2 v = uvec2(0); v.y = 3u; return (v | uvec2(19, 7)).x;";
    assert_eq!([&FIREFOX, &SWIFTSHADER].map(|browser| wgsl(browser, in_wgsl)), [19, 0]);
    assert_eq!([&FIREFOX, &SWIFTSHADER].map(|browser| glsl(browser, in_glsl).unwrap()), [19, 0]);
}

#[test]
#[ignore = "shows a fault of a driver"]
fn lavapipe_loses_what_is_added_to_a_step() {
    let body = "return bitcast<u32>(step(0.5, f32(zero)) + 1e-10);";
    let sums = [&SWIFTSHADER, &FIREFOX].map(|browser| f32::from_bits(wgsl(browser, body)));
    assert_eq!(sums, [1e-10, 0.0]);
}

#[test]
#[ignore = "shows a fault of a driver"]
fn lavapipe_packs_a_constant_wrongly() {
    let body = "var lanes = vec4(-1.0, 0.25, -2.0, 1.0); return pack4x8snorm(lanes);";
    let words = [&SWIFTSHADER, &FIREFOX].map(|browser| wgsl(browser, body));
    assert_eq!(words, [0x7f81_2081, 0xffff_ff81]);
}

#[test]
#[ignore = "shows a fault of a browser"]
fn firefox_changes_some_float_constants() {
    let read = |literal: &str| {
        let body =
            format!("float[2] pair = float[]({literal}, 1.0); return floatBitsToUint(pair[zero]);");
        [&WEBKIT, &FIREFOX].map(|browser| glsl(browser, &body).unwrap())
    };
    assert_eq!(read("1000.84784"), [0x447a_3643, 0x447a_3642]);
    assert_eq!(read("2e-38"), [2e-38_f32.to_bits(), 0]);
}

#[test]
#[ignore = "shows a limit of a browser"]
fn webkit_refuses_an_array_of_4097_elements() {
    let body = "uint items[4097]; items[zero] = 1u; return items[0];";
    assert!(glsl(&WEBKIT, body).unwrap_err().contains("exceeds implementation-defined limit"));
}

#[test]
#[ignore = "shows a fault of a driver"]
fn llvmpipe_takes_far_longer_with_each_nested_loop() {
    let [_, shallow, deep] = [0, 11, 16].map(|depth| {
        let opening = "while (zero > 0u) {".repeat(depth);
        let closing = "zero -= 2u; }".repeat(depth);
        let start = Instant::now();
        glsl(&WEBKIT, &format!("{opening} {closing} return zero;")).unwrap();
        start.elapsed()
    });
    assert!(deep > shallow * 5, "{shallow:?} and {deep:?}");
}
