//! Any name and any finite literal gives valid text of the same meaning.

use crate::rig::*;
use typeshade::builder::*;
use typeshade::prelude::*;

const AWKWARD: &[&str] = &[
    "sample",
    "filter",
    "input",
    "main",
    "mix",
    "gl_x",
    "webgl_x",
    "_webgl_x",
    "GL_ES",
    "gl",
    "a__b",
    "x_",
    "x",
    "x_1",
    "größe",
    "r#loop",
    "_",
    "__x",
    "",
    "0",
    "length",
    "min",
    "vec4",
    "f32",
    "texture",
    "result",
    "wgsl_div",
    "sampler2DRect",
    "array",
    "not",
    "read",
    "rgba8unorm",
    "高さ",
    "🙂",
    "a b",
    "*/ oops /*",
    "line\nbreak",
    "#define X 1",
    "a;b",
    "out_color",
    "v_x",
];

/// Uses one name for every kind of thing at once.
fn module_named(name: &str) -> Module {
    let mut m = ModuleBuilder::new();
    let mut record = Record::new(name);
    record.add::<f32>(name).add::<f32>(&format!("{name}_"));
    let uniform = m.uniform_record(name, (0, 0), &record);
    let (constant, setting, private) =
        (m.constant(name, 2.0), m.override_::<f32>(name, Some(0.0)), m.private(name, 4));
    let helper = m.function(name, [name, name], |a: Expr<f32>, b: Mut<i32>| {
        b.update(|b| b / private);
        a.mix(a.min(a).splat::<Vec2>().length() * 0.0, 0.0).named(name)
    });
    m.vertex(name, || {
        Outputs::new(name).with(&format!("{name}."), BuiltIn::Position, corner()).with(
            name,
            0,
            input::<f32>(name, 0),
        )
    });
    m.fragment("fs", || {
        let local = var(name, 32);
        let sum = helper.call(input::<f32>(name, 0), local).named(name) + constant;
        Expr::vec4(sum, setting, local.get().cast::<f32>(), uniform.member(name).downcast::<f32>())
    });
    m.finish().unwrap()
}

#[test]
fn awkward_names_compile_and_bind() {
    for name in AWKWARD.iter().copied().chain([&*"long".repeat(500)]) {
        // The attribute and the uniform share a name, and so their bytes.
        let inputs = Inputs::new().slice(name, &[1.0_f32; 4]).override_(name, 5.0);
        assert_draws(
            &module_named(name),
            Draw::new(UVec2::ONE, 3),
            &inputs,
            &[vec4(3.0, 5.0, 8.0, 1.0)],
        );
    }
}

#[test]
fn every_reserved_word_of_either_language_compiles() {
    let words =
        naga::keywords::wgsl::RESERVED.iter().chain(naga::keywords::wgsl::BUILTIN_IDENTIFIERS);
    let glsl_words = include_str!("../../backends/glsl/src/writer/keywords.rs")
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut m = kernel_builder();
    let functions: Vec<_> = words
        .copied()
        .chain(glsl_words)
        .map(|word| m.function(word, [word], |x: Expr<u32>| x))
        .collect();
    valid(&kernel(m, |index| functions.iter().fold(index, |x, function| function.call(x))));
}

#[test]
fn a_name_never_becomes_code() {
    for name in ["*/ oops /*", "line\nbreak", "#define X 1", "a;b"] {
        let (module, glsl) = (module_named(name), module_named(name).glsl().unwrap());
        assert!(
            [module.wgsl().unwrap(), glsl.vertex, glsl.fragment]
                .iter()
                .all(|text| !text.contains(name))
        );
    }
}

#[test]
fn a_name_changes_only_where_the_target_needs_it_and_reflection_says_to_what() {
    for (name, wgsl, glsl) in [
        ("sample", "sample", "sample_1"),
        ("größe", "größe", "gr_e"),
        ("r#loop", "loop_1", "loop_1"),
        ("a__b", "a__b", "a_b"),
        ("gl_x", "gl_x", "x_gl_x"),
    ] {
        let mut m = ModuleBuilder::new();
        let image = m.texture::<Texture2d>(name, (0, 0));
        m.fragment("filter", || image.load(IVec2::ZERO, 0));
        let module = m.finish().unwrap();
        let (reflection, (text, stages)) = (module.reflect(), valid(&module));
        assert_eq!(reflection.binding(name).unwrap().emitted_name, wgsl);
        assert_eq!(
            (&*reflection.entries[0].name, &*reflection.entries[0].emitted_name),
            ("filter", "filter_1")
        );
        assert_eq!(stages.bindings.textures[0].name, glsl);
        assert!(
            text.contains(&format!("var {wgsl}:"))
                && stages.fragment.contains(&format!("sampler2D {glsl};"))
        );
    }
}

mod left {
    #[derive(Clone, Copy, typeshade::GpuType)]
    pub struct Params(pub u32);
}

mod right {
    #[derive(Clone, Copy, typeshade::GpuType)]
    pub struct Params {
        pub r#type: i32,
    }
}

#[test]
fn namesakes_are_both_kept() {
    let mut m = kernel_builder();
    let first = m.function("get", ["p"], |p: Expr<left::Params>| field!(p.0));
    let second =
        m.function("get", ["p"], |p: Expr<right::Params>| field!(p.r#type).cast::<u32>() * 10);
    check_in(m, &[(2, 21_u32)], |x| {
        first.call(left::Params(1)) + second.call(compose!(right::Params { r#type: x }))
    });
}

#[test]
fn literals_keep_their_value() {
    let floats = [
        1e30,
        f32::MAX,
        f32::MIN,
        f32::MIN_POSITIVE,
        0.1,
        7.038_531e-26,
        16_777_217.0,
        1e10,
        -4_294_967_040.0,
        1e-40,
    ];
    let mut m = kernel_builder();
    let table = m.constant("FLOATS", floats);
    let cases: Vec<_> = (0_u32..).zip(floats.map(f32::to_bits)).collect();
    check_in(m, &cases, |at| table.at(at).bitcast::<u32>());
    // A compiler may drop the sign of zero, as Tint and Mesa do. Each text still has it.
    let zero = kernel(kernel_builder(), |index| index.eq(0).select(-0.0, 1.0).bitcast::<u32>());
    let (wgsl, glsl) = valid(&zero);
    assert!(wgsl.contains("-0.0") && glsl.fragment.contains("-0.0"));
    check(&[(0, i32::MIN), (1, i32::MAX), (2, -1)], |at: Expr<i32>| {
        Expr::from([i32::MIN, i32::MAX, -1]).at(at)
    });
    check(&[(1, ivec2(i32::MIN + 1, 2))], |x: Expr<i32>| Expr::vec2(i32::MIN + x, x - -1));
    check(&[(true, u32::MAX), (false, 1 << 31)], |c: Expr<bool>| c.select(u32::MAX, 1_u32 << 31));
}

#[test]
fn a_constant_that_is_not_finite_is_an_error_that_names_it() {
    let mut m = ModuleBuilder::new();
    let far = m.constant("FAR", vec2(0.0, f32::INFINITY));
    m.fragment("fs", || far.extend(f32::NAN).extend(Expr::from(1.0) / 0.0));
    let error = m.finish().unwrap_err();
    assert!(error.codes().all(|code| code == Code::NonFinite));
    let starts: Vec<_> = error
        .diagnostics()
        .iter()
        .map(|problem| problem.message.split(',').next().unwrap())
        .collect();
    assert_eq!(
        starts,
        ["constant `FAR` is inf", "this constant is NaN", "this constant expression is inf"]
    );
}

#[test]
fn the_same_module_gives_the_same_bytes() {
    for (_, build) in crate::shaders::ALL {
        let [a, b] = [build().unwrap(), build().unwrap()];
        assert_eq!((a.wgsl(), a.glsl()), (b.wgsl(), b.glsl()));
    }
}
