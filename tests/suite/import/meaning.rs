//! What naga's form loses or gets wrong, run on every driver.

use super::*;

/// Runs `fn element(i: u32) -> u32` for each expected value.
#[track_caller]
fn computes(code: &str, inputs: Inputs, expected: &[u32]) {
    assert_everywhere(&wgsl_kernel(code), &inputs, expected);
}

#[test]
fn a_continuing_block_sees_the_body() {
    let code = "fn element(i: u32) -> u32 {
        var sums = array(0u, 0u);
        var n = 0u;
        loop {
            let doubled = n * 2 + i;
            let slot = &sums[n & 1];
            var fresh: u32;
            fresh += 1;
            if n == 1 { continue; }
            *slot += 100;
            continuing { *slot += doubled + fresh; n++; break if doubled > 3; }
        }
        return sums[0] * 1000 + sums[1];
    }";
    computes(code, Inputs::new(), &[206_003, 208_004, 103_005]);
}

#[test]
fn a_variable_keeps_its_value_or_starts_again_as_it_was_declared() {
    let code = "fn element(i: u32) -> u32 {
        var outer = 5u;
        var unset: u32;
        var last = 0u;
        for (var n = 0u; n < 3; n++) {
            var inner: u32;
            if n > 0 { outer += 1; unset += 10; inner += 100; last = outer + unset + inner; }
        }
        { var last = 7u; last++; }
        return last + i;
    }";
    computes(code, Inputs::new(), &[127, 128]);
}

#[test]
fn the_right_of_a_logical_operator_runs_only_if_it_must() {
    let code = "var<private> calls: u32;
    fn counted() -> bool { calls += 1; return true; }
    fn element(i: u32) -> u32 {
        let first = i == 0 || counted();
        let second = i > 1 && (counted() && calls == 2 || i == 9);
        return calls * 10 + u32(first) + u32(second);
    }";
    computes(code, Inputs::new(), &[1, 11, 22]);
}

#[test]
fn an_inner_align_moves_the_outer_member() {
    let code = "const WIDE = 16;
    struct Inner { @align(WIDE * 2) a: u32, @size(12) b: u32, c: u32 }
    struct Outer { first: u32, inner: Inner, last: u32 }
    @group(0) @binding(0) var<storage> data: Outer;
    fn element(i: u32) -> u32 { return array(data.first, data.inner.a, data.inner.c, data.last)[i]; }";
    computes(code, Inputs::new().slice("data", &Vec::from_iter(0..24_u32)), &[0, 8, 12, 16]);
}

#[test]
fn what_wgsl_allows_and_naga_refuses() {
    let code = "@group(0) @binding(0) var<storage> table: array<u32>;
    fn pick(values: ptr<storage, array<u32>>, i: u32) -> u32 {
        var at = i;
        loop { if at < 2 { return values[at]; } at -= 2; }
    }
    fn element(i: u32) -> u32 {
        let zero = 0u;
        let far = 33u;
        return pick(&table, i) / zero + (i << far) + array(7u)[far];
    }";
    computes(code, Inputs::new().slice("table", &[100_u32, 200]), &[107, 209, 111]);
}

#[test]
fn overrides_start_a_private_variable_and_pointers_may_alias_to_read() {
    let code = "override base = 3u;
    var<private> seed = vec2(base * 2, 1);
    fn sum(a: ptr<function, u32>, b: ptr<function, u32>) -> u32 { return *a + *b; }
    fn element(i: u32) -> u32 {
        var value = seed.x + i;
        var parts = frexp(f32(value));
        switch i { case 0, 2: { parts.exp += 100; } case 1, default: {} }
        return sum(&value, &value) + u32(parts.exp);
    }";
    computes(code, Inputs::new().override_("base", 4), &[120, 22, 124]);
}

#[test]
fn a_discard_may_end_a_function_as_in_wgpu() {
    valid(&import(
        "@fragment fn fs(@location(0) a: f32) -> @location(0) f32 { if a > 0 { return a; } else { discard; } }",
    ));
}

#[test]
fn a_loop_whose_condition_is_always_true_has_an_exit_in_wgsl() {
    valid(&import("@fragment fn fs() { var n = 0; while true { n++; } }"));
}

#[test]
fn a_call_of_literals_that_naga_cannot_compute() {
    let code = "fn element(i: u32) -> u32 {
        let tint = mix(vec3(1.0), vec3(3.0), 0.5) * f32(i);
        return u32(tint.y + 8 * smoothstep(0, 1, 0.5) - determinant(mat2x2(1, 2, 3, 4)));
    }";
    computes(code, Inputs::new(), &[6, 8]);
}

#[test]
fn an_override_that_is_set_to_its_usual_default_does_not_follow_another() {
    let code = "override a: u32 = 1; override b: u32 = a * 2; override c: u32 = b + 1;
        fn element(i: u32) -> u32 { return array(a, b, c)[i]; }";
    computes(code, Inputs::new().override_("a", 5).override_("b", 2), &[5, 2, 3]);
}
