//! Huge input ends in a module or in a coded error, within a cap on memory and on time.
//!
//! Each is large enough that work which grows as the square would pass the cap. The mistakes of
//! ordinary size are in `tests/suite/diagnostics.rs`.

use std::fmt::Write;
use std::process::Command;
use typeshade::Error;
use typeshade::builder::*;
use typeshade::import::Source;
use typeshade::prelude::*;

/// 2 GB of address space and 20 s of processor time, for an unoptimized build.
const CAPS: &str = "ulimit -v 2000000 && ulimit -t 20";

/// Each case runs in a process of its own, and gives a module or fails with the code.
macro_rules! cases {
    ($($name:ident $(is $code:ident)?: $input:expr;)*) => {$(
        #[test]
        fn $name() {
            if std::env::var_os("TYPESHADE_TEST_CAPPED").is_none() {
                return run_capped(concat!("hostile::", stringify!($name)));
            }
            let found = $input.and_then(use_every_way).err().and_then(|error| {
                println!("{:.2000}", error.to_string());
                error.codes().next()
            });
            assert_eq!(found, None$(.or(Some(Code::$code)))?);
        }
    )*};
}

fn run_capped(test: &str) {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("{CAPS} && exec \"$0\" --exact {test}")])
        .arg(std::env::current_exe().unwrap());
    let output = shell.env("TYPESHADE_TEST_CAPPED", "").output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains(" 1 passed"), "{}\n{said}", output.status);
}

fn use_every_way(module: Module) -> Result<(), Error> {
    let entry = &module.reflect().entries[0].name;
    // A browser would refuse this many variables.
    let wgsl = Wgsl { naga: true, ..Wgsl::default() };
    wgsl.emit(&module.select(&[entry])?)?;
    wgsl.emit(&module)?;
    module.glsl().map(drop)
}

/// A fragment entry that gives what `body` makes of an input.
fn built<T>(
    declare: impl FnOnce(&mut ModuleBuilder) -> T,
    body: impl FnOnce(T, Expr<f32>) -> Expr<f32>,
) -> Result<Module, Error> {
    let mut m = ModuleBuilder::new();
    let declared = declare(&mut m);
    m.fragment("fs", || body(declared, builtin::position().x()));
    m.finish()
}

fn folded(count: u32, step: impl Fn(Expr<f32>, u32) -> Expr<f32>) -> Result<Module, Error> {
    built(|_| (), |(), x| (0..count).fold(x, step))
}

/// The same of WGSL, whose body has the variable `x`.
fn imported(declarations: &str, body: &str) -> Result<Module, Error> {
    let head = "@fragment fn fs(@builtin(position) at: vec4f) -> @location(0) f32";
    Source::parse(
        "huge.wgsl",
        format!("{declarations}\n{head} {{ var x = at.x; {body} return x; }}"),
    )?
    .module()
}

/// So many lines, with `#` as each one's number from 1, and `$` as the one before.
fn lines(count: u32, line: &str) -> String {
    (1..=count).fold(String::new(), |mut text, at| {
        writeln!(
            text,
            "{}",
            line.replace('#', &at.to_string()).replace('$', &(at - 1).to_string())
        )
        .unwrap();
        text
    })
}

cases! {
    a_long_chain: folded(100_000, |x, term| x + term as f32);
    a_value_used_twice_at_every_step: folded(100_000, |x, _| x * x);
    many_names_alike: folded(50_000, |x, _| (x + 1.0).named("same"));
    many_mistakes is TypeMismatch: folded(50_000, |x, term| (x.erase() + term, x).1);
    many_branches_before_derivatives: folded(10_000, |x, _| {
        let sum = var("sum", x);
        if_(x.gt(0.0), || sum.set(x + 1.0));
        sum.get().dpdx()
    });
    many_functions_of_one_name: built(
        |m| Vec::from_iter((0..20_000).map(|term| m.function("same", ["x"], |x: Expr<f32>| x + term as f32))),
        |all, x| all.iter().fold(x, |x, function| function.call(x)),
    );
    many_constants: built(
        |m| Vec::from_iter((0..50_000).map(|term| m.constant("same", term as f32))),
        |all, x| all.into_iter().fold(x, |x, constant| x + constant),
    );
    many_uniforms is TooLarge: built(
        |m| Vec::from_iter((0..10_000).map(|at| m.uniform::<f32>("same", (0, at)))),
        |all, x| all.into_iter().fold(x, |x, uniform| x + uniform.get()),
    );
    calls_that_double_at_every_level: built(
        |m| (0..100).fold(m.function("level", ["x"], |x: Expr<f32>| x + 1.0), |below, _| {
            m.function("level", ["x"], |x: Expr<f32>| below.call(below.call(x)))
        }),
        |top, x| top.call(x),
    );
    blocks_nested_very_deep is TooLarge: {
        let mut b = typeshade::build::Builder::new();
        b.begin_function("fs");
        (0..100_000).for_each(|_| (b.begin_loop(), b.break_()).1);
        (0..100_000).for_each(|_| b.end());
        b.end_function();
        b.finish()
    };

    wgsl_with_many_statements: imported("", &lines(30_000, "x += #.0;"));
    wgsl_with_many_blocks: imported("", &lines(10_000, "if x > #.0 { x -= 1.0; }"));
    wgsl_with_many_variables: imported(&lines(10_000, "var<private> v#: f32;"), &lines(10_000, "x += v#;"));
    wgsl_with_many_structs: imported(&lines(10_000, "struct S# { a: f32 }"), &lines(10_000, "x = S#(x).a;"));
    wgsl_with_many_copies_of_a_struct: imported(
        "struct S { a: f32, b: array<f32, 20> }",
        &format!("var s: S; {}", lines(5000, "let v# = s; s.a = x; x = v#.b[1];")),
    );
    wgsl_with_many_jumps_past_a_derivative: imported(
        "@group(0) @binding(0) var<uniform> n: u32;",
        &format!("for (var v0 = 0u; v0 < n; v0++) {{ {} x = dpdx(x); }}", lines(10_000, "let v# = v$ + n; if v# == 7 { break; }")),
    );
    wgsl_with_many_overrides is TooLarge:
        imported(&format!("override o0 = 1.0; {}", lines(10_000, "override o# = o$ * 1.0;")), "x += o10000;");
    wgsl_with_many_entries is TooLarge: imported(&lines(10_000, "@vertex fn v#() -> @builtin(position) vec4f { return vec4f(); }"), "");
    wgsl_with_a_long_chain is TooLarge: imported("", &format!("x = x {};", lines(100_000, "+ x")));
    wgsl_with_deep_brackets is TooLarge: imported("", &format!("x = {} x {};", lines(100_000, "("), lines(100_000, ")")));
    wgsl_with_a_long_else_if is TooLarge: imported("", &format!("{} {{}}", lines(50_000, "if x > #.0 {} else")));
    wgsl_with_a_long_call_chain is TooLarge:
        imported(&format!("fn g0() {{}} {}", lines(20_000, "fn g#() { g$(); }")), "g20000();");
    wgsl_with_a_long_alias_chain: imported(&format!("alias A0 = f32; {}", lines(20_000, "alias A# = A$;")), "x = A20000(x);");
    wgsl_with_a_long_chain_of_lets: imported("", &format!("let a0 = x; {} x = a30000;", lines(30_000, "let a# = a$ * a$;")));
    wgsl_with_structs_nested_very_deep is TooLarge:
        imported(&format!("struct S0 {{ a: f32 }} {}", lines(20_000, "struct S# { a: S$ }")), "var deep: S20000; deep = S20000();");
    wgsl_with_constants_that_double is TooLarge:
        imported(&format!("const c0 = 1.0; {}", lines(60, "const c# = array(c$, c$);")), "let all = c60;");
    wgsl_with_a_vast_zero is TooLarge: imported("const none = array<f32, 200000000>();", "x = none[u32(x)] + none[7];");
    wgsl_with_a_long_name: imported("", &format!("let {0} = x; x = {0} * {0};", "n".repeat(1 << 20)));
    wgsl_that_calls_itself is InvalidWgsl: imported("fn a() { b(); } fn b() { a(); }", "a();");
    wgsl_with_a_struct_in_itself is InvalidWgsl: imported("struct S { inner: array<S, 1> }", "var s: S;");
}
