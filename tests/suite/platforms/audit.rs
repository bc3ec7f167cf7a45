//! The audit is on, and finds each form. A raw statement puts the form into the text.

use typeshade::builder::*;
use typeshade::prelude::*;

/// What the audit says of a fragment entry with this in its body, as it is and minified.
fn findings(text: &str) -> [Option<String>; 2] {
    let mut m = ModuleBuilder::new();
    m.fragment("fs", || raw(&[(GlslEs300::ID, text)], &[]));
    let module = m.finish().unwrap();
    [false, true].map(|minify| {
        let emit = || GlslEs300 { minify, ..GlslEs300::default() }.emit(&module).unwrap();
        let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(emit)).err()?;
        Some(*panic.downcast::<String>().unwrap())
    })
}

#[test]
fn each_form_is_found() {
    // So many uses that the minifier gives these words short names.
    let abbreviated = format!("{} c = mix(a, b, lessThan(a, b));", "lessThan(a, b);".repeat(20));
    let discontinuous = "a derivative in a discontinuous loop";
    for (text, form) in [
        ("struct Hit { float t; }; Hit hit;", "a struct as a value"),
        ("} struct Hit { float t; }; void f(Hit hit) {", "a struct as a value"),
        ("} struct Hit { float t; }; Hit hits[2]; void f() {", "a struct as a value"),
        ("} struct Hit { float t; }; void f() { t = Hit(1.0).t;", "a struct as a value"),
        ("vec4 items[9];", "a local array"),
        ("x = float[2](x, y)[i];", "an array constructor"),
        ("x = uint[2](x, y)[i];", "an array constructor"),
        ("} const mat2 T[1] = mat2[1](mat2(1.0)); void f() {", "an array constructor"),
        ("} float[2] f() {", "an array as a type's name"),
        ("c = mix(a, b, lessThan(a, b));", "a `mix` by `bool`s"),
        (&abbreviated, "a `mix` by `bool`s"),
        ("bvec4 which; c = mix(a, mix(a, b, 0.5).xy, which.xy);", "a `mix` by `bool`s"),
        ("} bvec2 g() {} void f() { c = mix(a, b, (k ? g() : g()));", "a `mix` by `bool`s"),
        ("c = mix(a, b, a < b);", "a `mix` by `bool`s"),
        (
            "for (;;) { switch (k) { case 1: if (c) { continue; } default: break; } }",
            "a `continue`",
        ),
        ("switch (k) { default: { x++; break; } }", "a `switch` with one arm"),
        ("switch (k) { case 1: case 2: default: x++; }", "a `switch` with one arm"),
        ("for (;;) { if (c) { break; } x += dFdx(x); }", discontinuous),
        ("while (c) { x += texture(t, p); if (c) continue; }", discontinuous),
        ("do { x = fwidth(x); while (d) { return; } } while (c);", discontinuous),
        ("while (c) { for (;;) { x = dFdy(x); } if (c) { discard; } }", discontinuous),
        (
            "} void g() { texture(t, p); } void h() { g(); } void f() { for (;;) { h(); break; }",
            discontinuous,
        ),
    ] {
        for found in findings(text) {
            let found = found.unwrap_or_else(|| panic!("nothing was found in `{text}`"));
            assert!(found.starts_with(&format!("this GLSL has {form}")), "{found}");
        }
    }
}

#[test]
fn what_only_looks_like_a_form_is_not() {
    for text in [
        "} struct Sun { vec3 to[2]; }; uniform Block { Sun sun; }; void f() { x = sun.to[0];",
        "} float items[2]; const uint T[1] = uint[1](1u); void f(float more[2]) {",
        "c = mix(a, b, a < b ? 0.25 : float(k)); // mix(a, b, true)",
        "} void g(bool w) {} void f(float w) { c = mix(a, b, w);",
        "switch (k) { case 1: for (;;) { continue; } default: break; }",
        "for (;;) { x = dFdx(x); switch (k) { case 1: break; default: while (c) { break; } } }",
        "for (;;) { x = textureLod(t, p, 0.0); break; } x = dFdx(x);",
    ] {
        assert_eq!(findings(text), [None, None]);
    }
}
