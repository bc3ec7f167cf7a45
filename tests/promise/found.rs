//! What the random programs have found, each as the least program that shows it.

use crate::rig::{assert_everywhere, everywhere, natively, wgsl_kernel};
use typeshade::host::Inputs;
use typeshade::prelude::*;

/// The portable kernel whose element `i` is what `body` returns.
fn kernel(declarations: &str, body: &str) -> Module {
    wgsl_kernel(&format!("{declarations} fn element(i: u32) -> u32 {{ {body} }}"))
}

#[track_caller]
fn gives(body: &str, expected: &[u32]) {
    assert_everywhere(&kernel("", body), &Inputs::new(), expected);
}

#[test]
fn a_part_of_a_constant_in_a_module_with_overrides() {
    let body = "let pair = vec2(gain, 2u); let both = vec2(3u, 4u) * vec2(5u); return pair.x * pair.y + both.x + both.y + i;";
    assert_everywhere(&kernel("override gain = 7u;", body), &Inputs::new(), &[49, 50]);
}

#[test]
fn a_shift_or_a_division_by_a_vector_with_one_bad_constant_lane() {
    let module = crate::rig::kernel(crate::rig::kernel_builder(), |i| {
        use typeshade::builder::Expr;
        let all = Expr::vec2(i + 8, i + 8);
        (all >> Expr::vec2(i, 33_u32)).y() + (all / Expr::vec2(i, 0_u32)).y()
    });
    assert_everywhere(&module, &Inputs::new(), &[12, 13]);
}

#[test]
fn packing_of_a_value_that_the_driver_knows() {
    gives("var lanes = vec4(-1.0, 0.25, -2.0, 1.0); return pack4x8snorm(lanes);", &[0x7f81_2081]);
    gives("var word = 0x4000ee6bu; return u32(unpack2x16float(word).y);", &[2]);
}

#[test]
fn a_continue_in_nested_switches() {
    let body = "var sum = 0u;
        for (var pass_ = 0u; pass_ < 3; pass_++) {
            switch i / 8 { case 1: {} default: {
                sum += 1;
                switch i % 2 { case 0: {} default: { if sum < 9 { continue; } } }
                sum += 10;
            } }
            sum += 100;
        }
        return sum;";
    gives(body, &[333, 3]);
}

#[test]
fn a_store_by_an_index_that_a_loop_started_from() {
    let body = "var items = array(5u, 6u, 7u); var passes = 0u;
        items[i % 3] = i;
        for (var left = i % 3; left != 0; left--) { passes++; }
        items[i % 3] = 1;
        return items[0] * 10 + passes;";
    gives(body, &[10, 51, 52]);
}

#[test]
fn arc_sines_are_as_exact_as_wgsl_asks() {
    let module = kernel(
        "",
        "let x = f32(i / 2) / 16 - 1; return bitcast<u32>(select(asin(x), acos(x), i % 2 == 1));",
    );
    for (driver, words) in everywhere(&module, 66, &Inputs::new()) {
        for (at, word) in words.into_iter().enumerate() {
            let (x, found) = ((at / 2) as f32 / 16.0 - 1.0, f32::from_bits(word));
            let exact = if at % 2 == 1 { x.acos() } else { x.asin() };
            // 4,096 ULP, or this much absolutely.
            let allowed = ((exact.abs().next_up() - exact.abs()) * 4096.0).max(6.77e-5);
            assert!((found - exact).abs() <= allowed, "on {driver}, {found} for {x}");
        }
    }
}

#[test]
fn a_load_in_the_last_pass_of_a_loop_that_a_neighbour_stays_in() {
    let body = "var items = array(3u, 5u); var digits = 0u; var passes = 0u;
        loop { digits = digits * 10 + items[i % 2]; passes++; if passes >= i { break; } }
        return digits;";
    gives(body, &[3, 5, 33, 555]);
}

#[test]
fn what_is_computed_from_unpacked_halves_has_32_bits() {
    gives("return u32(unpack2x16float(0x3c00 + i / 9).x * 4097);", &[4097]);
}

#[test]
fn the_arc_sine_of_minus_zero() {
    gives("return u32(abs(asin(bitcast<f32>(0x80000000 + i / 9))));", &[0]);
}

/// What only NVIDIA's GL has shown. These need no browser, so that they run where that is.
mod on_nvidia {
    use super::*;

    #[track_caller]
    fn gives(declarations: &str, body: &str, expected: [u32; 3]) {
        let module = kernel(declarations, body);
        natively(|device| {
            assert_eq!(device.run_kernel(&module, "kernel", 3, &Inputs::new()), Ok(expected.into()))
        });
    }

    #[test]
    fn a_loop_with_no_test_is_not_taken_for_a_count() {
        gives(
            "",
            "var x = i; loop { x = x * 3 + 1; if x > 50 { break; } } return x;",
            [121, 121, 67],
        );
    }

    #[test]
    fn a_store_to_a_cell_of_a_column_that_is_chosen_at_run_time() {
        let declaration = "var<private> m = mat3x3f(1, 2, 3, 4, 5, 6, 7, 8, 9);";
        gives(declaration, "m[i % 3].z = f32(i + 20); return u32(m[1].z);", [6, 21, 6]);
    }

    #[test]
    fn a_member_with_the_name_of_a_type() {
        let declarations = "struct Cell { n: u32 } struct Row { Cell: u32, first: Cell }";
        gives(declarations, "var row = Row(i, Cell(5)); return row.Cell + row.first.n;", [5, 6, 7]);
    }
}
