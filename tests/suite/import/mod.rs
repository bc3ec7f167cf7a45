//! WGSL as a front end.

mod corpus;
mod meaning;
mod refusals;

use crate::rig::*;
use typeshade::builder::*;
use typeshade::import::Source;
use typeshade::prelude::*;

#[track_caller]
fn import(text: &str) -> Module {
    Source::parse("test.wgsl", text).and_then(|source| source.module()).unwrap()
}

#[test]
fn names_loops_and_directives_are_kept() {
    let module = import(
        "enable subgroups, clip_distances;
        diagnostic(off, derivative_uniformity);
        const STEPS: u32 = 4;
        override gain = 2.0;
        struct Light { colour: vec3f, @size(32) range: f32 }
        @group(0) @binding(0) var<uniform> light: Light;
        @group(0) @binding(1) var spare: texture_2d<f32>;
        fn falloff(distance: f32) -> f32 {
            let floor_level = 0.125;
            var total = 0.0;
            for (var i = 0u; i < STEPS; i++) {
                let whole = modf(distance).whole;
                if distance > 0.5 && whole < light.range || i == 2 { total += whole; }
            }
            while total > 8.0 { total *= 0.5; }
            return max(total, floor_level);
        }
        @fragment fn fs(@location(0) distance: f32) -> @location(0) vec4f {
            _ = spare;
            return vec4(light.colour * gain + falloff(distance), select(0.0, 1.0, subgroupElect()));
        }",
    );
    insta::assert_snapshot!(valid_wgsl(&module));
    assert!(module.reflect().binding("spare").is_some());
}

const SCENE: &str = "
    @group(0) @binding(0) var<storage, read_write> counts: array<u32>;
    @vertex fn vs(@builtin(vertex_index) i: u32) -> Out {
        return Out(vec4(vec2f(vec2(i & 1, i >> 1)) * 4 - 1, 0, 1), 0.25);
    }
    struct Out { @builtin(position) clip: vec4f, @location(2) shade: f32 }
    @fragment fn fs(@location(2) grey: f32) -> @location(0) vec4f { return vec4(grey); }
    @fragment fn other(@location(5) uv: vec2f) -> @location(0) vec4f { return uv.xyxy; }
    @compute @workgroup_size(1) fn count() {
        counts[0] += 1;
    }
    @compute @workgroup_size(1) fn wide() { var big = 1lu; big++; }";

#[test]
fn only_what_the_selected_entries_reach_is_gated() {
    let source = Source::parse("scene.wgsl", SCENE).unwrap();
    assert!(source.module().unwrap_err().codes().all(|code| code == Code::NotWebGpu));
    let draw = source.select(&["vs", "fs"]).unwrap();
    assert_draws(&draw, Draw::new(UVec2::ONE, 3), &Inputs::new(), &[Vec4::splat(0.25)]);

    let all = source.select(&["vs", "fs", "other", "count"]).unwrap();
    let refused = all.glsl().unwrap_err().to_string();
    assert!(
        refused.contains("scene.wgsl:10:9") && refused.contains("scene.wgsl:9:36"),
        "{refused}"
    );
    for mismatched in [all.select(&["vs", "other"]), source.select(&["vs", "other"])] {
        assert!(mismatched.unwrap_err().codes().eq([Code::StageMismatch]));
    }
}

#[test]
fn lone_stages_link_by_location() {
    let source = Source::parse("scene.wgsl", SCENE).unwrap();
    let [vertex, fragment] =
        ["vs", "fs"].map(|entry| source.select(&[entry]).unwrap().glsl().unwrap());
    let job = serde_json::json!({ "vertex": vertex.vertex, "fragment": fragment.fragment, "extensions": [] });
    SWIFTSHADER.run(&job).unwrap();
}

#[test]
fn a_builder_calls_imported_functions_that_share_their_state() {
    #[derive(Clone, Copy, GpuType)]
    struct Pair {
        low: u32,
        high: u32,
    }
    let library = "
        struct Pair { low: u32, high: u32 }
        override stride = 10u;
        var<private> calls: u32;
        fn bump(value: ptr<function, u32>) { calls += 1; *value += stride; }
        fn spread(pair: Pair) -> u32 { return pair.high - pair.low + calls; }";
    let (source, mut m) = (Source::parse("library.wgsl", library).unwrap(), kernel_builder());
    let bump = source.function::<(Mut<u32>,), ()>(&mut m, "bump");
    let spread = source.function::<(Expr<Pair>,), Expr<u32>>(&mut m, "spread");
    let module = kernel(m, |index| {
        let value = var("value", index);
        bump.call(value);
        value.get() + spread.call(Pair { low: 100, high: 300 })
    });
    assert_everywhere(&module, &Inputs::new(), &[211, 212]);

    let mut m = kernel_builder();
    source.function::<(), ()>(&mut m, "none");
    source.function::<(Expr<Pair>,), Expr<f32>>(&mut m, "spread");
    assert!(m.finish().unwrap_err().codes().eq([Code::BadEntry, Code::TypeMismatch]));
}

#[test]
fn what_only_wgsl_can_spell_is_imported_and_gated() {
    for (declarations, statement) in [
        (
            "@group(0) @binding(0) var t: texture_storage_2d<rg32uint, read_write>;",
            "_ = textureDimensions(t);",
        ),
        ("var<immediate> scale: f32;", "let doubled = scale * 2;"),
        ("enable f16;", "var half = 1.5h; var parts = frexp(vec2(half));"),
        (
            "enable subgroups;",
            "var lane = 1; lane = subgroupShuffle(lane, lane) + subgroupBroadcast(lane, 1i);",
        ),
    ] {
        let module = import(&format!("{declarations} @fragment fn fs() {{ {statement} }}"));
        valid_wgsl(&module);
        assert!(module.glsl().unwrap_err().codes().all(|code| code == Code::Unsupported));
    }
}

#[test]
fn each_compute_entry_keeps_its_own_names_for_a_slot() {
    let module = import(
        "@group(0) @binding(0) var<storage, read_write> even: u32;
        @group(0) @binding(0) var<storage, read_write> odd: u32;
        override width = 4;
        var<workgroup> tile: array<u32, width * 2>;
        @compute @workgroup_size(width * 2, width) fn a() { even = tile[1]; }
        @compute @workgroup_size(1) fn b() { odd = 1; }",
    );
    valid_wgsl(&module);
    assert!(module.reflect().bindings().map(|binding| &*binding.name).eq(["even", "odd"]));
    assert_eq!(module.reflect().entries[0].workgroup_size, Some([8, 4, 1]));
}

#[test]
fn a_selected_entry_needs_only_the_extensions_that_it_uses() {
    let text = "enable f16, subgroups;
        @fragment fn fs() -> @location(0) vec4f { return vec4f(1); }
        @fragment fn half(@location(0) x: f32) -> @location(0) f32 { return f32(f16(x)); }";
    let source = Source::parse("test.wgsl", text).unwrap();
    assert!(!valid(&source.select(&["fs"]).unwrap()).0.contains("enable"));
    assert_eq!(source.select(&["half"]).unwrap().required_features().to_string(), "f16");
}

#[test]
fn two_files_of_one_name_keep_their_own_variables() {
    let files = [1, 2].map(|start| {
        let text = format!("var<private> n = {start}u; fn next() -> u32 {{ n += 10; return n; }}");
        Source::parse("inline.wgsl", text).unwrap()
    });
    let mut m = kernel_builder();
    let [a, b, again] = [0, 1, 0].map(|at| files[at].function::<(), Expr<u32>>(&mut m, "next"));
    let module = kernel(m, |_| a.call() * 10_000 + b.call() * 100 + again.call());
    assert_everywhere(&module, &Inputs::new(), &[111_221]);
}
