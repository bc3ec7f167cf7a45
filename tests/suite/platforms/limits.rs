//! Limits that only some platforms have or enforce.

use super::import;
use crate::rig::*;
use pollster::block_on;
use typeshade::prelude::*;
use typeshade_artifact::pass::{Passes, Variant};
use typeshade_artifact::{self as artifact, needs::Language};

fn fragment(declarations: &str, body: &str) -> Module {
    import(&format!(
        "{declarations}
        @vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
            return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
        }}
        @fragment fn fs(@builtin(position) p: vec4f) -> @location(0) vec4f {{
            let i = u32(p.x); {body}
        }}"
    ))
}

#[test]
fn a_browser_gets_no_more_than_8192_bytes_of_variables() {
    let local = |length: u32| {
        let body =
            format!("var a: array<vec4f, 256>; {{ var b: array<f32, {length}>; a[i].x = b[i]; }}");
        fragment("", &format!("{body} return a[i];"))
    };
    let private = |length: u32| {
        let both =
            format!("var<private> a: array<vec4f, 256>; var<private> b: array<f32, {length}>;");
        fragment(&both, "return a[i] * b[i];")
    };
    for of_length in [local, private] {
        valid_wgsl(&of_length(1024));
        let module = of_length(1025);
        let error = module.wgsl().unwrap_err();
        assert!(error.to_string().contains("more than 8,192 bytes"), "{error}");
        assert_eq!(host_features_for(&Wgsl::default(), module.required_features()), Err(error));
        naga(&Wgsl { naga: true, ..Wgsl::default() }.emit(&module).unwrap()).unwrap();
        module.glsl().unwrap();
    }

    // Each function counts apart, and so do private variables. Constants and values do not count.
    let table = Vec::from_iter((0..600).map(|at| format!("vec4f({at})"))).join(",");
    let declarations = format!(
        "const TABLE = array({table}); var<private> kept: array<vec4f, 512>;
        fn other(i: u32) -> vec4f {{ var a: array<vec4f, 512>; return a[i]; }}"
    );
    let body = "var a: array<vec4f, 512>; let b = a; return b[i] + other(i) + kept[i] + TABLE[i];";
    valid_wgsl(&fragment(&declarations, body));
}

#[test]
fn a_copy_that_the_wgsl_writer_adds_counts_too() {
    let declarations = "@group(0) @binding(0) var<uniform> all: array<f32, 2049>;
        fn pick(items: array<f32, 2049>, i: u32) -> f32 { return items[i]; }";
    let error = fragment(declarations, "return vec4f(pick(all, i));").wgsl().unwrap_err();
    assert_eq!(error.codes().next(), Some(Code::TooLarge));
}

/// Two textures that are each read by so many samplers, one that is only loaded, and a buffer.
fn sampling(samplers: u64) -> Module {
    let mut declarations = String::from(
        "@group(0) @binding(0) var a: texture_2d<f32>; @group(0) @binding(1) var b: texture_2d<f32>;
        @group(0) @binding(2) var c: texture_2d<f32>; @group(0) @binding(3) var<storage> d: array<f32>;",
    );
    let mut body =
        String::from("var sum = textureLoad(a, vec2(i), 0) + textureLoad(c, vec2(i), 0) * d[i];");
    for at in 0..samplers {
        declarations += &format!("@group(1) @binding({at}) var s{at}: sampler;");
        body += &format!("sum += textureSample(a, s{at}, p.xy) + textureSample(b, s{at}, p.xy);");
    }
    fragment(&declarations, &format!("{body} return sum;"))
}

#[test]
fn texture_units_are_counted_as_gl_counts_them() {
    let gl = on_gl();
    let units = gl.record().limit("maxSampledTexturesPerShaderStage").unwrap();
    let fits = sampling(units / 2 - 1);
    assert_eq!(u64::from(fits.reflect().entries[1].texture_units), units);
    assert_eq!(fits.glsl().unwrap().bindings.textures.len() as u64, units);
    assert_eq!(fits.reflect().required_limits.max_sampled_textures_per_shader_stage, 3);
    gl.verify(&fits).unwrap();

    let error = gl.verify(&sampling(units / 2)).unwrap_err();
    assert_eq!(error.codes().next(), Some(Code::DeviceLacks));
}

/// Mesa gives zero for a fetch outside a texture, so any other value shows that there was none.
#[test]
fn native_gl_fetches_no_texel_outside_a_texture() {
    let module = fragment(
        "@group(0) @binding(0) var<storage> items: array<f32>;
        @group(0) @binding(1) var layers: texture_2d_array<f32>;",
        "let far = i + 1000000;
        return vec4f(
            items[far],
            textureLoad(layers, vec2(i32(i) - 1, i32(far)), 0, 0).x,
            textureLoad(layers, vec2(0), far, 0).x,
            textureLoad(layers, vec2(0), 0, far).x,
        );",
    );
    let white = TextureData {
        format: Format::Rgba8Unorm,
        size: uvec3(1, 1, 2),
        levels: vec![vec![255; 8]],
    };
    let inputs = Inputs::new().slice("items", &[1.0_f32]).texture("layers", white);
    let gl = on_gl();
    assert_eq!(pixels(&gl, &module, Draw::new(UVec2::ONE, 3), &inputs), [Vec4::ONE]);
}

/// As above. Every word here is a 7, and these lengths end at the end of a texel.
#[test]
fn a_kernel_fetches_no_texel_outside_a_slice() {
    #[kernel]
    fn stray(i: usize, words: &[u32], triples: &[[u32; 3]], none: &[UVec4], far: u32) -> UVec3 {
        let at = i + far as usize;
        uvec3(words[at], triples[at][2], none[at].x)
    }
    let target = artifact::Target { language: Language::Glsl, texel_row: Some(4096) };
    let code = stray::definition().pass(target, Variant::Plain).unwrap().artifact.code;
    let artifact::Code::Glsl(artifact::Glsl { body: text, .. }) = code else { panic!("{code:?}") };
    assert!(!text.contains("textureSize"), "{text}");

    for route in [Route::Fragment, Route::Gles] {
        let runner = block_on(Runner::open(route)).unwrap();
        // Within one row, a whole row, and a row and a part.
        for length in [4, 16_384, 16_388] {
            let words = vec![7; length];
            let triples = vec![[7; 3]; length];
            for far in [length as u32 - 1, 1_000_000] {
                let found = stray::launch(&runner, 3, &words, &triples, &Vec::new(), far).unwrap();
                assert_eq!(block_on(found.read()).unwrap(), [uvec3(7, 7, 0); 3], "{route:?}");
            }
        }
    }
}

#[test]
fn an_entry_fetches_no_texel_past_the_array_that_ends_a_struct() {
    let module = wgsl_kernel(
        "struct Items { head: array<u32, 6>, rest: array<vec2u> }
        @group(0) @binding(0) var<storage> items: Items;
        fn element(i: u32) -> u32 { return items.rest[i].y; }",
    );
    let bytes = Vec::from_iter((0..12_u32).flat_map(u32::to_le_bytes));
    let runner = block_on(Runner::open(Route::Gles)).unwrap();
    let kernel = typeshade::runner::Portable::new(&module, "kernel").unwrap();
    let found = kernel.on(&runner).bytes("items", &bytes).launch(5).unwrap();
    assert_eq!(block_on(found.read()).unwrap(), [7, 9, 11, 9, 11]);
}
