//! Text that gives no module.

use super::*;

#[track_caller]
fn refused(text: impl AsRef<[u8]>, code: Code, words: &str) {
    let error = Source::parse("bad.wgsl", text).and_then(|source| source.module()).unwrap_err();
    assert!(error.codes().next() == Some(code) && error.to_string().contains(words), "{error}");
}

#[test]
fn what_naga_has_and_webgpu_lacks() {
    let entry = |declarations: &str, body: &str| {
        format!("{declarations}\n@compute @workgroup_size(1) fn main() {{ {body} }}")
    };
    for (text, words) in [
        (entry("", "var n = 1li; n++;"), "64-bit integers\n  --> bad.wgsl:2:41"),
        (entry("enable wgpu_f64;", "var x = 1.0lf; x *= x;"), "64-bit floats"),
        (entry("enable wgpu_ray_query;", "var query: ray_query; rayQueryTerminate(&query);"), "ray queries"),
        (entry("enable wgpu_binding_array; @group(0) @binding(0) var all: binding_array<texture_2d<f32>, 2>;", "_ = textureDimensions(all[0]);"), "binding arrays"),
        (entry("@group(0) @binding(0) var<storage, read_write> sum: atomic<f32>;", "atomicAdd(&sum, 1.0);"), "atomic floats"),
        (entry("", "subgroupBarrier();"), "such barrier"),
        ("@fragment fn fs(@builtin(barycentric) at: vec3f) {}".into(), "built-in value `Barycentric"),
        (
            "enable wgpu_mesh_shader; var<task_payload> p: u32; @task @payload(p) @workgroup_size(1) fn ts() -> @builtin(mesh_task_size) vec3u { return vec3u(); }".into(),
            "task entries",
        ),
    ] {
        refused(text, Code::NotWebGpu, words);
    }
}

#[test]
fn mistakes_have_their_place() {
    refused("fn f() {\r\n\tlet é = nowhere;\r\n}", Code::InvalidWgsl, "bad.wgsl:2:10");
    refused("fn f(a: f32, b: u32) {\n  let c = a + b;\n}", Code::InvalidWgsl, "bad.wgsl:2:");
    refused("@fragment fn fs() -> @location(0) f32 {}", Code::MissingReturn, "bad.wgsl:1:14");
    refused("enable subgroups, nonsense;", Code::InvalidWgsl, "bad.wgsl:1:19");
    refused("fn f() {}", Code::BadEntry, "no entries");
    refused(
        "/* #no /* #nor */ #this */\n  #ifdef SHADOWS",
        Code::NotWgsl,
        "`#ifdef` is for a preprocessor, and WGSL has none\n  --> bad.wgsl:2:3",
    );
    refused(b"\n// \xff", Code::NotWgsl, "not UTF-8 text\n  --> bad.wgsl:2:4");
}

#[test]
fn nothing_overflows_the_stack() {
    let body =
        |text: String| format!("@fragment fn fs(@location(0) a: f32) {{ var x = a; {text} }}");
    refused(
        body(format!("x = a{};", " + a".repeat(100_000))),
        Code::TooLarge,
        "operators in one expression",
    );
    refused(
        body(format!("x = {}a;", "-".repeat(100_000))),
        Code::TooLarge,
        "operators in one expression",
    );
    refused(body("if a > 0 {} else ".repeat(10_000) + "{}"), Code::TooLarge, "`else`s");
    refused(body("{".repeat(10_000)), Code::TooLarge, "levels of blocks");
    let chain = |link: fn(usize) -> String| (1..5000).rev().map(link).collect::<String>();
    refused(
        chain(|n| format!("fn g{n}() {{ g{}(); }}", n - 1))
            + "fn g0() {}"
            + &body("g4999();".into()),
        Code::TooLarge,
        "nested calls",
    );
    refused(
        chain(|n| format!("struct S{n} {{ s: S{} }}", n - 1))
            + "alias S0 = f32;"
            + &body("var s: S4999; let t = s;".into()),
        Code::TooLarge,
        "nested types",
    );

    valid(&import(&body(format!("x = a{};", " + a".repeat(4000)))));
    valid(&import(&body("if a > 0 { x += 1; } else ".repeat(55) + "{}")));
    valid(&import(&format!(
        "override o = 1.0; var<private> p = o{}; {}",
        " + o".repeat(4000),
        body("x = p;".into())
    )));
}

#[test]
fn what_naga_wrongly_refuses_hides_no_mistake() {
    let uniforms =
        "@group(0) @binding(0) var<uniform> a: u32; @group(0) @binding(0) var<uniform> b: u32;";
    for allowed in [
        "fn m() -> u32 { loop { return 1u; } }",
        "fn m(p: ptr<workgroup, u32>) -> u32 { return *p; }",
        "fn m(x: u32) -> u32 { let zero = 0u; return x / zero; }",
        "fn m(x: u32) -> u32 { return subgroupShuffle(x, 1i); }",
    ] {
        let file = |rest| {
            format!(
                "{allowed} {uniforms} fn g(n: u32) -> u32 {{ return n; }} @fragment fn f() -> {rest}"
            )
        };
        import(&file("@location(0) u32 { return g(a); }"));
        refused(file("@location(0) u32 { return g(1u, 2u); }"), Code::InvalidWgsl, "1 arguments");
        refused(
            file("@location(0) u32 { return a + b; }"),
            Code::InvalidWgsl,
            "the binding of another",
        );
        refused(file("u32 { return a; }"), Code::InvalidWgsl, "binding");
    }
}

#[test]
fn common_mistakes_are_told_in_the_words_of_wgsl() {
    for (text, words) in [
        ("fn f(a: vec2f, b: vec3f) { _ = a + b; }", "a `vec2<f32>` and a `vec3<f32>`"),
        ("@group(0) @binding(0) var<uniform> on: bool;", "for a `bool`, use a `u32`"),
        ("fn f(x: f32) -> f32 { return x * mix(100000001.0, 3.0, 0.5); }", "give one a type"),
        ("fn f() {", "found the end of the file"),
        ("struct S { @align(16) a: f32 } const x = ", "found the end of the file"),
        ("const x = mix(1f, 2f, 0.5f);", "use a `let`"),
    ] {
        refused(text, Code::InvalidWgsl, words);
    }
}

#[test]
fn what_doubles_at_each_line_is_refused_before_naga_writes_it_out() {
    let lines = |line: fn(usize, usize) -> String| {
        (1..40).rev().map(|n| line(n, n - 1)).collect::<String>()
    };
    for text in [
        lines(|n, m| format!("const a{n} = array(a{m}, a{m});")) + "const a0 = 1;",
        lines(|n, m| format!("struct S{n} {{ a: S{m}, b: S{m} }}")) + "alias S0 = f32;",
        format!(
            "const a = 1; fn f() {{ {} {} }}",
            "{ const a = array(a, a); ".repeat(40),
            "}".repeat(40)
        ),
    ] {
        refused(text, Code::TooLarge, "written out at each use");
    }
    let picks = lines(|n, m| format!("const a{n} = array(a{m}[0] + a{m}[1], a{m}[0]);"));
    import(
        &(picks
            + "const a0 = array(1.0, 2.0); @fragment fn fs() -> @location(0) f32 { return a39[0]; }"),
    );
    let sums = lines(|n, m| format!("const a{n} = a{m} + a{m};"));
    import(&(sums + "const a0 = 1.0; @fragment fn fs() -> @location(0) f32 { return a39; }"));
}
