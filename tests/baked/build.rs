//! Bakes every example, plain and minified, and the shaders that only this crate has.

#[allow(dead_code)]
#[path = "../../examples/shaders/mod.rs"]
mod examples;
#[allow(dead_code)]
#[path = "src/shaders.rs"]
mod shaders;

use typeshade::bake::{Bakery, Options};
use typeshade::runner::{Sum, reduction};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let mut bakery = Bakery::new();
    for (suffix, minify) in [("", false), ("_SHORT", true)] {
        for (name, module) in examples::ALL {
            let options = Options { glsl: *name != "reduce", minify, ..Options::default() };
            bakery = bakery.options(options).module(&(name.to_uppercase() + suffix), module());
        }
    }
    bakery
        .options(Options {
            minify: true,
            overrides: vec![("base".into(), 2.0)],
            ..Options::default()
        })
        .module("TUNED", shaders::module())
        .kernel("SCALED", shaders::scaled::definition::<f32>())
        .kernel("SLOPE", shaders::slope::definition())
        .kernel("TEXELS", shaders::texels::definition())
        .write();
    Bakery::new()
        .kernel("SUM_OF_SQUARES", shaders::sum_of_squares::definition())
        .module("SUMMED", typeshade::module! { entries: [shaders::summed] })
        .reduction("TOTAL", reduction::<f32, Sum>())
        .reduction("LAST", reduction::<u32, shaders::Last>())
        .write();
}
