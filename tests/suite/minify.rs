//! Minified text, and the precision of GLSL. `baking.rs` has the examples' pictures when minified.

use crate::rig::*;
use crate::shaders;
use serde_json::{Value, json};
use typeshade::builder::*;
use typeshade::glsl::Precision;
use typeshade::prelude::*;

const WGSL: Wgsl = Wgsl { naga: false, minify: true };

fn glsl() -> GlslEs300 {
    GlslEs300 { minify: true, ..GlslEs300::default() }
}

#[track_caller]
fn links(module: &Module, glsl: &typeshade::Glsl) {
    for program in &glsl.programs {
        webgl2(module, program, Value::Null);
    }
}

#[test]
fn the_examples_take_at_most_half_the_bytes_and_keep_their_interface() {
    let (mut wgsl_bytes, mut glsl_bytes) = ([0, 0], [0, 0]);
    for (_, module) in shaders::ALL {
        let module = module().unwrap();
        let (long, short, reflection) =
            (module.wgsl().unwrap(), WGSL.emit(&module).unwrap(), module.reflect());
        webgpu(&module, &short, Value::Null);
        naga(&short).unwrap();
        assert!(
            reflection
                .entries
                .iter()
                .all(|entry| short.contains(&format!("fn {}(", entry.emitted_name))),
            "{short}"
        );
        assert!(
            reflection
                .bindings()
                .all(|binding| short.contains(&format!("{}:", binding.emitted_name))),
            "{short}"
        );
        wgsl_bytes = [wgsl_bytes[0] + long.len(), wgsl_bytes[1] + short.len()];

        let short = glsl().emit(&module);
        assert_eq!(short.as_ref().err(), module.glsl().err().as_ref());
        // Both are refused alike if the module is for WebGPU only.
        let (Ok(long), Ok(short)) = (module.glsl(), short) else { continue };
        assert_eq!(long.programs.len(), short.programs.len());
        links(&module, &short);
        for (long, short) in long.programs.iter().zip(&short.programs) {
            assert_eq!(long.bindings, short.bindings);
            glsl_bytes[0] += long.vertex.len() + long.fragment.len();
            glsl_bytes[1] += short.vertex.len() + short.fragment.len();
        }
    }
    let sizes = format!("WGSL {wgsl_bytes:?}, GLSL {glsl_bytes:?}");
    println!("{sizes}");
    assert!(glsl_bytes[0] > 0, "no example has GLSL");
    assert!(wgsl_bytes[1] * 2 <= wgsl_bytes[0] && glsl_bytes[1] * 2 <= glsl_bytes[0], "{sizes}");
}

#[test]
fn a_log_gets_its_authored_names_back() {
    let mut m = ModuleBuilder::new();
    full_screen(&mut m);
    m.fragment("fs", || {
        let brightness = var("brightness", builtin::position().x());
        raw(&[("wgsl", "$0();"), ("glsl-es300", "$0();")], &[brightness.into()]);
        brightness.get()
    });
    let module = m.finish().unwrap();

    let (text, names) = WGSL.emit_with_names(&module).unwrap();
    let log = ask_tint(&text).unwrap_err();
    assert!(
        !log.contains("brightness") && names.restore(&log).contains("'var brightness'"),
        "{}",
        names.restore(&log)
    );
    assert_eq!(names.restore("a shader can't have a b"), "a shader can't have a b");

    let program = glsl().emit(&module).unwrap().programs.remove(0);
    let log = SWIFTSHADER
        .run(&json!({ "vertex": program.vertex, "fragment": program.fragment, "extensions": [] }))
        .unwrap_err();
    assert!(
        !log.contains("brightness") && program.names.restore(&log).contains("'brightness'"),
        "{log}"
    );
}

#[test]
fn raw_statements_and_neighbouring_signs_keep_their_meaning() {
    let mut m = ModuleBuilder::new();
    full_screen(&mut m);
    m.fragment("fs", || {
        let index = builtin::position().x().cast::<u32>();
        let [first, second] =
            [("first", index), ("second", index + 5)].map(|(name, value)| var(name, value));
        let swap = |head: &str| {
            format!("{{ {head} a = $0; // a comment\n{head} b = $1; $0 = b; $1 = a; }}")
        };
        raw(
            &[("wgsl", &swap("let")), ("glsl-es300", &swap("uint"))],
            &[first.into(), second.into()],
        );
        let signed = first.get().cast::<i32>();
        (signed - -signed - -3).cast::<u32>() * 10 + second.get()
    });
    let (module, inputs) = (m.finish().unwrap(), Inputs::new());
    let draw = Draw { format: Format::R32Uint, ..Draw::new(uvec2(2, 1), 3) };
    webgpu(&module, &WGSL.emit(&module).unwrap(), Value::Null);
    MINIFIES.set(true);
    assert_eq!(draw_on_webgl2(&Job::new(&module, "fs", &inputs), &draw), [130, 151]);
}

#[test]
fn medium_precision_is_for_fragment_entries_only() {
    let medium = GlslEs300 { precision: Precision::Medium, ..GlslEs300::default() };
    for module in [shaders::pbr::module(), shaders::markers::module(), shaders::terrain::module()] {
        let module = module.unwrap();
        let glsl = medium.emit(&module).unwrap();
        links(&module, &glsl);
        let is_kernel = module.reflect().entries[0].kernel.is_some();
        let program =
            glsl.programs.iter().find(|program| is_kernel || program.entries.len() == 2).unwrap();
        assert_eq!(
            [&program.vertex, &program.fragment]
                .map(|text| text.contains("precision mediump float;")),
            [false, !is_kernel]
        );
    }
}

#[test]
fn a_stage_links_with_that_of_another_program() {
    let text = "struct View { turn: mat2x2f, tint: vec4f } struct Ramp { stops: array<array<vec4f, 2>, 2> }
        @group(0) @binding(0) var<uniform> ramp: Ramp;
        @group(0) @binding(1) var<uniform> view: View;
        @group(0) @binding(2) var<uniform> grid: array<array<vec4f, 3>, 2>;
        @group(0) @binding(3) var<storage> a: array<f32>;
        @group(0) @binding(4) var<storage> b: array<f32>;
        @group(0) @binding(5) var shadows: texture_depth_2d;
        @group(0) @binding(6) var nearer: sampler_comparison;
        struct One { @builtin(position) clip: vec4f, @location(0) x: f32 }
        struct Two { @builtin(position) clip: vec4f, @location(0) y: f32 }
        @vertex fn one() -> One { return One(view.tint, 1); }
        @vertex fn two() -> Two {
            return Two(ramp.stops[1][1] * view.tint + grid[1][2], f32(arrayLength(&a) + textureDimensions(shadows).x));
        }
        @fragment fn plain() -> @location(0) vec4f { return view.tint; }
        @fragment fn shaded(@location(0) z: f32) -> @location(0) vec4f {
            return grid[1][0] * view.tint * f32(arrayLength(&b)) * textureSampleCompare(shadows, nearer, vec2(z), z);
        }";
    let source = typeshade::import::Source::parse("map.wgsl", text).unwrap();
    let module = source.select(&["one", "plain"]).unwrap();
    for writer in [glsl(), GlslEs300::default()] {
        let write = |entries: &[&str]| writer.emit(&source.select(entries).unwrap()).unwrap();
        for entries in [["one", "two", "shaded"], ["two", "plain", "shaded"]] {
            let mut both = write(&entries);
            let [first, second] = &mut both.programs[..] else { panic!("{both:?}") };
            match entries[0] {
                "one" => std::mem::swap(&mut first.fragment, &mut second.fragment),
                _ => std::mem::swap(&mut first.vertex, &mut second.vertex),
            }
            links(&module, &both);
        }
        let mut apart = write(&["two"]);
        apart.programs[0].fragment = write(&["shaded"]).fragment;
        links(&module, &apart);
    }
}
