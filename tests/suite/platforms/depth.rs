//! Flat code that Mesa 22 would nest more than 80 deep, and then get wrong.

use crate::rig::*;

fn answer(at: u32) -> u32 {
    at * at + 7
}

/// `pattern` for each number in a range, with that for `#` and its answer for `$`.
fn each(numbers: std::ops::Range<u32>, pattern: &str) -> String {
    let one = |at: u32| pattern.replace('#', &at.to_string()).replace('$', &answer(at).to_string());
    numbers.map(one).collect()
}

/// Checks that `element` gives the answer for each number below `count`, and 1 for the next two.
#[track_caller]
fn answers(count: u32, code: &str) {
    let expected = Vec::from_iter((0..count).map(answer).chain([1, 1]));
    assert_everywhere(&wgsl_kernel(code), &Inputs::new(), &expected);
}

#[track_caller]
fn body_answers(count: u32, body: &str) {
    answers(count, &format!("fn element(i: u32) -> u32 {{ {body} }}"));
}

#[test]
fn a_long_switch() {
    for count in [79, 300, 1000] {
        let arms = each(0..count, "case #u: { r = $; }");
        body_answers(
            count,
            &format!("var r = 0u; switch i {{ {arms} default: {{ r = 1; }} }} return r;"),
        );
    }
}

#[test]
fn a_long_switch_whose_arms_return() {
    for count in [79, 300] {
        let arms = each(0..count, "case #u: { return $; }");
        body_answers(count, &format!("switch i {{ {arms} default: {{ return 1; }} }}"));
    }
}

#[test]
fn a_long_switch_with_scattered_labels_and_every_jump() {
    let arm = |at: i32| {
        let jump = ["break;", "continue;", "return r;", ""][at as usize % 4];
        let default = if at == 41 { ", default" } else { "" };
        let label = at * 37 % 97 - 50;
        format!(
            "case {label}, {}{default}: {{ r += {at}; if i > 0 {{ {jump} }} r *= 3; }}",
            label + 100
        )
    };
    let module = wgsl_kernel(&format!(
        "fn element(i: u32) -> u32 {{
            var r = 1u;
            for (var turn = 0; turn < 2; turn++) {{ switch i32(i) - 52 + turn {{ {} }} r *= 5; }}
            return r;
        }}",
        String::from_iter((0..97).map(arm))
    ));
    let element = |i: i32| {
        let mut r = 1;
        for selector in [i - 52, i - 51] {
            let takes = |at: &i32| [0, 100].contains(&(selector - (at * 37 % 97 - 50)));
            let at = (0..97).find(takes).unwrap_or(41);
            r += at as u32;
            match at % 4 {
                0 if i > 0 => r *= 5,
                1 if i > 0 => {}
                2 if i > 0 => break,
                _ => r *= 15,
            }
        }
        r
    };
    assert_everywhere(&module, &Inputs::new(), &Vec::from_iter((0..204).map(element)));
}

#[test]
fn switches_that_are_long_only_together() {
    let function = |at: u32| {
        let arms = each(at * 25..at * 25 + 25, "case #u: { r = $; }");
        format!(
            "fn f{at}(i: u32) -> u32 {{
                var r = 0u; switch i {{ {arms} default: {{ r = f{}(i); }} }} return r;
            }}",
            at + 1
        )
    };
    let functions = String::from_iter((0..4).map(function));
    let ends = "fn f4(i: u32) -> u32 { return 1; } fn element(i: u32) -> u32 { return f0(i); }";
    answers(100, &format!("{functions} {ends}"));
}

#[test]
fn chains_of_else_if_that_are_long_only_together() {
    for [then, last] in [["r = $;", "return r;"], ["return $ + r;", ""]] {
        let function = |at: u32| {
            let chain = each(at * 45..at * 45 + 45, &format!("if i == # {{ {then} }} else "));
            let next = at + 1;
            format!(
                "fn f{at}(i: u32) -> u32 {{ var r = 0u; {chain} {{ return f{next}(i); }} {last} }}"
            )
        };
        let ends = "fn f2(i: u32) -> u32 { return 1; } fn element(i: u32) -> u32 { return f0(i); }";
        answers(90, &format!("{} {} {ends}", function(0), function(1)));
    }
}

#[test]
fn many_returns() {
    let tests = each(0..100, "let at# = i ^ #; if at# == 0 { return $ + at#; }");
    body_answers(100, &format!("{tests} return 1 + at0 - i;"));
}

#[test]
fn many_jumps_of_a_loop() {
    for jump in
        ["break;", "continue;", "return r;", "switch j { case 1u: {} default: { continue; } }"]
    {
        let tests = each(0..100, &format!("if i + j == # {{ r = $; {jump} }}"));
        let repeat = format!("for (var j = 0u; j <= i / 2000; j++) {{ {tests} r = 1; }}");
        body_answers(100, &format!("var r = 0u; {repeat} return r;"));
    }
}

#[test]
fn many_breaks_of_one_arm() {
    let tests = each(0..100, "if i == # { r = $; break; }");
    body_answers(
        100,
        &format!("var r = 0u; switch i {{ default: {{ {tests} r = 1; }} }} return r;"),
    );
}

/// With flags for jumps, `k` would seem to differ between invocations at the last `if`.
#[test]
fn a_browser_still_takes_a_derivative_or_a_barrier() {
    let tests = each(0..60, "if n == # { k = own; return; }");
    let arms = each(0..60, "case #u: { k = $; }");
    for (stage, own, call) in [
        ("@fragment", "@location(0) @interpolate(flat) own: u32", "_ = dpdx(f32(own));"),
        (
            "@compute @workgroup_size(4)",
            "@builtin(local_invocation_index) own: u32",
            "workgroupBarrier();",
        ),
    ] {
        valid_wgsl(&super::import(&format!(
            "@group(0) @binding(0) var<uniform> n: u32;
            fn work(own: u32) {{
                var k = 0u; switch n {{ {arms} default: {{}} }} {tests} if k == 0 {{ {call} }}
            }}
            {stage} fn main({own}) {} {{ work(own); {} }}",
            if stage == "@fragment" { "-> @location(0) u32" } else { "" },
            if stage == "@fragment" { "return own;" } else { "" },
        )));
    }
}

#[test]
fn a_shallow_module_keeps_its_switch_and_its_jumps() {
    let arms = each(0..20, "case #u: { return $; }");
    let code =
        format!("fn element(i: u32) -> u32 {{ switch i {{ {arms} default: {{ return 1; }} }} }}");
    let texts = both_texts(&wgsl_kernel(&code));
    assert!(texts.matches("switch").count() == 2 && !texts.contains("running"), "{texts}");
}

/// No pass can flatten these, since only the driver inlines them.
#[test]
fn calls_in_branches_give_the_right_result_or_an_error() {
    for levels in [10, 20, 30, 45] {
        let functions = (1..=levels).map(|at| {
            format!(
                "fn f{at}(n: u32) -> u32 {{
                    var sum = n;
                    if n != 1000 {{ if n != 1001 {{ sum = f{}(n + 1) * 3; }} }}
                    return sum;
                }}",
                at - 1
            )
        });
        let module = wgsl_kernel(&format!(
            "fn f0(n: u32) -> u32 {{ return n; }} {} fn element(i: u32) -> u32 {{ return f{levels}(i + 960); }}",
            String::from_iter(functions)
        ));
        let expected = Vec::from_iter((960..968).map(|start: u32| {
            let calls = levels.min(1000 - start);
            (start + calls).wrapping_mul(3_u32.wrapping_pow(calls))
        }));
        for (driver, found) in natively(|gpu| gpu.run_kernel(&module, "kernel", 8, &Inputs::new()))
        {
            match found {
                Ok(found) => assert_eq!(found, expected, "on {driver}"),
                Err(error) => {
                    assert!(
                        levels > 30 && error.codes().eq([typeshade::Code::DeviceLacks]),
                        "{error}"
                    )
                }
            }
        }
    }
}
