//! What the random programs have found, each as the least program that shows it.

use crate::rig::{Inputs, Jobs};
use crate::rig::{assert_everywhere, everywhere, natively, wgsl_kernel};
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

#[test]
fn a_small_number_added_to_a_step() {
    gives("return bitcast<u32>(step(0.5, f32(i)) + 1e-10);", &[1e-10, 1.0].map(f32::to_bits));
}

#[test]
fn a_constant_of_nine_digits_or_near_zero_is_exact() {
    let declarations = "
        const NINE = 1000.84784f;
        override knob = 1000.84784f;
        var<private> start = vec2(1, NINE);";
    let body = "let named = NINE;
        var all = array(NINE, named, knob, start.y, (vec2(1, NINE) * f32(i / 9 + 1)).y, 2e-38);
        return bitcast<u32>(all[i]);";
    let mut expected = [0x447a_3643; 6];
    expected[5] = 2e-38_f32.to_bits();
    assert_everywhere(&kernel(declarations, body), &Inputs::new(), &expected);
}

#[test]
fn a_tiny_float_override() {
    let declarations = "override low = 2e-38f; override given: f32; override twice = given * 2;";
    let body = "var all = array(low, given, twice); return bitcast<u32>(all[i]);";
    let module = kernel(declarations, body);
    for given in [f32::MIN_POSITIVE, -4.9e-38, 1e-37] {
        let expected = [2e-38, given, given * 2.0].map(f32::to_bits);
        assert_everywhere(&module, &Inputs::new().override_("given", given), &expected);
    }
}

/// SwiftShader gives zero for a lane that it knows to have come out of a zero.
mod a_lane_of_a_zero {
    use super::*;
    use crate::programs::{OPERATIONS, Operation};
    use crate::rig::untyped_kernel;
    use typeshade::build::Builder;
    use typeshade::ir::{BinaryOp, Id, Intrinsic, Type};

    #[test]
    fn from_anywhere() {
        let declarations = "
            struct Pair { first: u32, rest: vec2u }
            const ROWS = array(vec2(1u, 2u), vec2(0u, 0u));
            override none = 0u;
            var<private> unset: u32;
            var<private> pair: Pair = Pair(1, vec2(0));
            fn blank() -> vec2u { return vec2u(); }
            fn masked(lane: u32) -> u32 { return (vec2(lane) | vec2(19u, 7u)).x; }
            fn set_y(v: ptr<function, vec2u>) { (*v).y = 3; }";
        for body in [
            "var v = vec2u(); v.y = 3; return (v | MASK).x;",
            "var v: vec3u; return (v.xy | MASK).x;",
            "var p: Pair; return (vec2(p.first) | MASK).x;",
            "var a: array<u32, 4>; return (vec2(a[1], 2) | MASK).x;",
            "var v = vec2u(); var copy = 1u; copy = v.x; return (vec2(copy) | MASK).x;",
            "var v = vec2u(); return (vec2(v.x) / vec2(1u) | MASK).x;",
            "var v = vec2u(); return (MASK / v.x).x;",
            "var v = vec2u(); set_y(&v); return (v | MASK).x;",
            "var rows = ROWS; return (rows[1].yx | MASK).x;",
            "var v = vec2(none); return (v.yx | MASK).x;",
            "return (vec2(unset) | MASK).x;",
            "return (pair.rest.yx | MASK).x;",
            "return masked(blank().y);",
        ] {
            let module = kernel(declarations, &body.replace("MASK", "vec2(19u, 7u)"));
            assert_everywhere(&module, &Inputs::new(), &[19]);
        }
    }

    /// The first lane of an operation whose operand `at` is all `zero`. The others are constants.
    fn first_lane(
        b: &mut Builder,
        operation: Operation,
        types: &[Type],
        at: usize,
        zero: Id,
    ) -> Id {
        let mut args = Vec::from_iter(types.iter().map(|&ty| b.number(ty, 1)));
        args[at] = b.widen(zero, types[at]);
        let result = operation.build(b, &args);
        if let Type::Vector(..) = b.ty(result) { b.part(result, 0) } else { result }
    }

    /// Whether it matters that the driver knows operand `at`. It cannot know `hidden`, which is 0.
    fn differs(b: &mut Builder, operation: Operation, types: &[Type], at: usize, hidden: Id) -> Id {
        let scalar = types[at].scalar().unwrap();
        let vector = b.var_zeroed("zero", Type::Vector(scalar, 2));
        let lane = b.part(vector, 0);
        let zeros = [b.load(lane), b.convert(hidden, scalar)];
        let [found, expected] = zeros.map(|zero| first_lane(b, operation, types, at, zero));
        b.binary(BinaryOp::NotEqual, found, expected)
    }

    #[test]
    fn in_any_operation() {
        let is_tried = |types: &&Vec<Type>| {
            types.iter().all(|ty| !ty.is_float() && matches!(ty.lanes(), Some((_, 1 | 2))))
                && types.iter().any(|ty| matches!(ty, Type::Vector(..)))
        };
        // Its word is 0, or one more than the position of an operation that went wrong.
        let element = |b: &mut Builder, (), index| {
            let hidden = b.binary_with(BinaryOp::ShiftRight, index, 8);
            let mut wrong = b.number(Type::U32, 0);
            for (number, (operation, overloads)) in (1..).zip(OPERATIONS.iter()) {
                let number = b.number(Type::U32, number);
                for types in overloads.iter().filter(is_tried) {
                    for at in 0..types.len() {
                        let differs = differs(b, *operation, types, at, hidden);
                        wrong = b.intrinsic(Intrinsic::Select, &[wrong, number, differs]);
                    }
                }
            }
            wrong
        };
        assert_everywhere(&untyped_kernel(|_| (), element), &Inputs::new(), &[0]);
    }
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
