//! Bakes the shader for typeshade, and writes it as WGSL for wgpu.

#[allow(dead_code)]
#[path = "src/shader.rs"]
mod shader;

use typeshade::bake::{Bakery, Options};
use typeshade::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Bakery::new()
        .options(Options { wgsl: false, ..Options::default() })
        .module("TILE", shader::module())
        .write();
    let text = Wgsl { naga: true, minify: true }.emit(&shader::module()?)?;
    Ok(std::fs::write(std::env::var("OUT_DIR")? + "/tile.wgsl", text)?)
}
