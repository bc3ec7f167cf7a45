//! Entries, `module!`, variants, and the errors that only building a module finds.

use super::resources::vs as cover;
use crate::rig::*;
use std::sync::atomic::{AtomicU32, Ordering};
use typeshade::builder::{Expr, call, var};
use typeshade::prelude::*;

fn bindings(module: &Module) -> Vec<String> {
    module.reflect().bindings().map(|binding| binding.name.to_string()).collect()
}

#[derive(Clone, Copy, PartialEq, GpuType)]
enum Quality {
    Low,
    High,
}

const QUALITY: Quality = Quality::Low;

#[shader]
fn tally<const ON: bool>(count: &AtomicU32) {
    if !ON {
        return;
    }
    count.fetch_add(1, Ordering::Relaxed);
}

#[shader(fragment)]
fn variant<const COUNT: bool, const TAPS: u32>(
    #[builtin(position)] pixel: Vec4,
    #[storage(group = 0, binding = 0)] count: &AtomicU32,
    #[texture(group = 0, binding = 1)] map: &Texture2d,
    #[sampler(group = 0, binding = 2)] sampler: &Sampler,
) -> Vec4 {
    if COUNT {
        tally::<COUNT>(count);
    }
    if QUALITY == Quality::High || matches!(QUALITY, Quality::High) {
        return Vec4::splat(sdf::nearest_in_subgroup(pixel.x));
    }
    match TAPS {
        0 => Vec4::ONE,
        1 => map.sample_level(sampler, pixel.xy(), 0.0),
        _ => map.gather(sampler, pixel.xy(), 0),
    }
}

#[test]
fn a_branch_that_is_off_leaves_no_code_binding_or_capability() {
    let plain =
        module! { targets: [Wgsl, GlslEs300], entries: [cover, variant::<false, 0>] }.unwrap();
    assert_eq!((bindings(&plain), plain.required_features().iter().count()), (vec![], 0));
    assert!(valid(&plain).0.ends_with("-> @location(0) vec4f {\n    return vec4f(1.0);\n}\n"));

    let textured =
        module! { targets: [Wgsl, GlslEs300], entries: [cover, variant::<false, 1>] }.unwrap();
    assert_eq!(bindings(&textured), ["map", "sampler"]);
    valid(&textured);

    let all = module! { targets: [Wgsl], entries: [cover, variant::<true, 4>] }.unwrap();
    assert_eq!(bindings(&all), ["count", "map", "sampler"]);
    assert!(all.required_features().contains(Capability::StorageBuffer));
    assert_eq!(all.glsl().unwrap_err().codes().next(), Some(Code::Unsupported));
    valid_wgsl(&all);
}

#[test]
fn check_and_emit_give_the_same_answer() {
    macro_rules! each {
        ($($entry:ident $(::<$($argument:tt),*>)?;)*) => {$({
            let (entry, module) = (<$entry>::entry_point$(::<$($argument),*>)?(), module! { entries: [$entry$(::<$($argument),*>)?] }.unwrap());
            let checked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| typeshade::rust::gate(<GlslEs300 as typeshade::Target>::PROFILE, &[], &[entry])));
            let report = module.diagnose(&GlslEs300::default());
            assert_eq!(checked.is_ok(), !report.codes().any(|code| code == Code::Unsupported), "{}: {report}", stringify!($entry));
        })*};
    }

    #[shader(fragment)]
    fn decided_late<const N: u32>(#[location(0)] x: f32) -> Vec4 {
        // `cargo check` cannot see that this is off, so `emit` must not accept it either.
        let limit = N * 2;
        Vec4::splat(if limit > 4 { subgroup_add(x) } else { x })
    }

    #[shader(fragment)]
    fn unused_result(#[location(0)] x: f32) -> Vec4 {
        let _ = f16::from_f32(x);
        Vec4::ONE
    }

    #[shader(fragment)]
    fn per_sample(
        #[builtin(position)] pixel: Vec4,
        #[storage(group = 0, binding = 0)] out: &mut [f32],
    ) {
        out[0] = pixel.x;
    }

    #[derive(BindGroup)]
    struct Outputs<'a> {
        #[storage(binding = 0)]
        depths: &'a mut [f32],
    }

    #[shader]
    fn record(outputs: &mut Outputs, depth: f32) {
        outputs.depths[0] = depth;
    }

    #[shader(fragment)]
    fn through_a_helper(#[builtin(position)] pixel: Vec4, #[group(0)] outputs: &mut Outputs) {
        record(outputs, pixel.z);
    }

    each! {
        variant::<false, 0>; variant::<false, 1>; variant::<false, 2>; variant::<true, 0>;
        decided_late::<1>; decided_late::<3>; unused_result; per_sample; through_a_helper;
    }
}

#[test]
fn raw_statements_and_overrides() {
    #[shader(fragment)]
    fn fs(
        #[builtin(position)] pixel: Vec4,
        #[overridable] gain: f32,
        #[overridable(default = true)] lit: bool,
    ) -> Vec4 {
        let mut level = 0.0_f32;
        raw!("wgsl" => "$0 = floor($1);", "glsl-es300" => "$0 = floor($1);"; &mut level, pixel.x);
        if level == 2.0 {
            discard();
        }
        Vec4::splat(if lit { level * gain + 1.0 } else { 0.0 })
    }
    let module = module! { targets: [Wgsl, GlslEs300], entries: [cover, fs] }.unwrap();
    let (inputs, draw) = (Inputs::new().override_("gain", 3.0), Draw::new(uvec2(3, 1), 3));
    valid_wgsl(&module);
    for (driver, found) in natively(|device| pixels(device, &module, draw, &inputs)) {
        assert_eq!(found, [1.0, 4.0, 0.0].map(Vec4::splat), "on {driver}");
    }
}

#[test]
fn a_builder_calls_shader_functions() {
    use sdf::{Sdf, Sphere};

    #[shader]
    fn accumulate<T: Sdf>(sum: &mut f32, shape: &T, scale: f32) {
        *sum += shape.distance(Vec3::ZERO) * scale;
    }

    check(&[(Sphere { center: Vec3::X * 4.0, radius: 1.0 }.center, 7.0)], |center: Expr<Vec3>| {
        let (sphere, sum) =
            (typeshade::builder::compose!(Sphere { center, radius: 1.0 }), var("sum", 0.0_f32));
        call!(accumulate(&mut sum, &sphere, 2.0));
        sum + call!(Sphere::distance(&sphere, Vec3::X * 2.0))
    });
}

/// Builds a module of one fragment entry with this body, and returns the code and place of its error.
macro_rules! refusal {
    (|$x:ident| $body:expr) => {{
        #[shader(fragment)]
        fn fs(#[location(0)] $x: f32) -> Vec4 {
            Vec4::splat($body)
        }
        let error = module! { entries: [fs] }.unwrap_err();
        let text = error.to_string();
        assert!(text.contains(&format!("{}:", file!())), "{text}");
        (error.codes().next().unwrap(), text)
    }};
}

#[test]
fn a_plain_function_cannot_hide_a_shader_one() {
    fn pack4x8unorm(_: Vec4) -> u32 {
        7
    }
    let line = line!() + 1;
    let (code, text) = refusal!(|x| pack4x8unorm(Vec4::splat(x)) as f32);
    assert_eq!(code, Code::Diverges);
    assert!(text.contains(&format!("entries.rs:{line}:37")), "{text}");
}

#[test]
fn a_clone_that_is_no_copy_is_refused() {
    #[derive(GpuType)]
    struct Fresh(f32);

    impl Clone for Fresh {
        fn clone(&self) -> Self {
            Self(0.0)
        }
    }

    #[shader]
    #[derive(Clone, GpuType)]
    struct Derived(i32);

    #[shader]
    fn both<T: Clone>(value: &T) -> (T, T) {
        (value.clone(), value.clone())
    }

    assert_eq!(refusal!(|x| Fresh(x).clone().0).0, Code::Diverges);
    agree!([(3,)], |a: i32| Derived(a).clone().0 + both(&Derived(a)).1.0);
}

#[test]
fn rust_that_no_gpu_can_run_is_refused_with_its_place() {
    let (code, text) = refusal!(|x| {
        let mut wide = 0.5;
        for _ in 0..x as u32 {
            wide *= 0.9;
        }
        if wide > 0.25 { x } else { 0.0 }
    });
    assert!(text.contains("f64") || text.contains("f32"), "{code}: {text}");
    let chosen = refusal!(|x| {
        let (mut a, mut b) = (x, x);
        *(if x > 0.0 { &mut a } else { &mut b }) = 1.0;
        a
    });
    assert_eq!(chosen.0, Code::NotAShader);

    #[shader]
    fn apply(function: fn(f32) -> f32, x: f32) -> f32 {
        function(x)
    }
    assert_eq!(
        refusal!(|x| apply(if x > 0.0 { f32::sin } else { f32::cos }, x)).0,
        Code::NotAShader
    );
}

#[test]
fn a_deep_call_graph_is_built_once_for_each_function() {
    macro_rules! levels {
        ($last:ident) => {
            #[shader]
            fn $last(x: f32) -> f32 { x * 0.5 }
        };
        ($name:ident $next:ident $($rest:ident)*) => {
            #[shader]
            fn $name(x: f32) -> f32 { $next(x) + $next(x + 1.0) }
            levels!($next $($rest)*);
        };
    }
    levels! {
        a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9 c0 c1 c2 c3 c4 c5 c6 c7 c8 c9
        d0 d1 d2 d3 d4 d5 d6 d7 d8 d9 e0 e1 e2 e3 e4 e5 e6 e7 e8 e9 f0 f1 f2 f3 f4 f5 f6 f7 f8 f9
    }

    #[shader(fragment)]
    fn fs(#[builtin(position)] pixel: Vec4) -> Vec4 {
        Vec4::splat(a0(pixel.x))
    }

    // There are 2^59 paths through it, so anything that followed each would never end.
    let module = module! { targets: [Wgsl, GlslEs300], entries: [cover, fs] }.unwrap();
    assert_eq!(module.wgsl().unwrap().matches("fn ").count(), 62);
    assert_eq!(module.glsl().unwrap().fragment.matches("(float x)").count(), 60);
}
