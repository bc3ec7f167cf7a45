//! The IR means what WGSL means, on every driver. Inputs are fed at run time unless a test is about
//! constants, because compilers fold constants and that hides a fault.

use crate::rig::*;
use typeshade::builder::*;
use typeshade::prelude::*;

const MIN: i32 = i32::MIN;

#[test]
fn integer_division_is_defined_for_every_input() {
    let cases = [
        (ivec2(7, 0), ivec2(7, 0)),
        (ivec2(-7, 0), ivec2(-7, 0)),
        (ivec2(MIN, -1), ivec2(MIN, 0)),
        (ivec2(MIN, 0), ivec2(MIN, 0)),
        (ivec2(MIN, MIN), ivec2(1, 0)),
        (ivec2(MIN, 3), ivec2(MIN / 3, MIN % 3)),
        (ivec2(-7, 2), ivec2(-3, -1)),
        (ivec2(7, -3), ivec2(-2, 1)),
        (ivec2(-1, 768), ivec2(0, -1)),
    ];
    check(&cases, |v| Expr::vec2(v.x() / v.y(), v.x() % v.y()));
    check(&cases, |v| Expr::vec2((v / v.y()).x(), (v.x() % v).y()));
    let cases = [(uvec2(7, 0), uvec2(7, 0)), (uvec2(4_000_000_001, 3), uvec2(1_333_333_333, 2))];
    check(&cases, |v| Expr::vec2(v.x() / v.y(), v.x() % v.y()));
    check(&[(-7, ivec2(-3, -1)), (MIN, ivec2(MIN / 2, -2))], |x| Expr::vec2(x / 2, x % 3));
}

#[test]
fn float_remainder_takes_the_sign_of_the_dividend() {
    check(&[(vec2(-5.5, 2.0), -1.5), (vec2(5.5, -2.0), 1.5)], |v| v.x() % v.y());
}

#[test]
fn a_shift_counts_modulo_32() {
    let cases = [
        (uvec2(5, 33), uvec2(10, 2)),
        (uvec2(5, 32), uvec2(5, 5)),
        (uvec2(3, !0), uvec2(1 << 31, 0)),
    ];
    check(&cases, |v| Expr::vec2(v.x() << v.y(), v.x() >> v.y()));
    check(&[(33_u32, ivec2(-4, 4))], |count| Expr::from(ivec2(-8, 8)) >> count);
    check(&[(33_u32, 2)], |count| Expr::from(1) << count);
}

#[test]
fn floats_saturate_as_they_become_integers() {
    check(
        &[(1e20, 4_294_967_040_u32), (-3.7, 0), (3.7, 3), (3e9, 3_000_000_000)],
        |x: Expr<f32>| x.cast::<u32>(),
    );
    check(&[(1e20, 2_147_483_520), (-1e20, MIN), (-3.7, -3)], |x: Expr<f32>| x.cast::<i32>());
}

#[test]
fn round_takes_a_tie_to_even() {
    check(&[(vec4(2.5, 3.5, -2.5, 0.499_999_97), vec4(2.0, 4.0, -2.0, 0.0))], Expr::round);
}

#[test]
fn smoothstep_can_fall() {
    let falling = [(-1.0, 1.0), (0.0625, 0.84375), (0.125, 0.5), (0.5, 0.0)];
    check(&falling, |x: Expr<f32>| x.smoothstep(0.25, 0.0));
    check(&falling.map(|(x, y)| (vec3(0.25, 0.0, x), y)), |v| v.z().smoothstep(v.x(), v.y()));
}

#[test]
fn crossed_clamp_bounds_give_the_upper() {
    check(&[(ivec3(0, 5, 2), 2), (ivec3(9, 5, 2), 2)], |v| v.x().clamp(v.y(), v.z()));
}

#[test]
fn select_picks_lane_by_lane() {
    let is_odd = |v: Expr<IVec3>| (v & 1).eq(IVec3::ONE);
    check(&[(ivec3(1, 2, MIN + 1), ivec3(1, -5, MIN + 1))], |v| {
        is_odd(v).select(v, IVec3::splat(-5))
    });
    check(&[(ivec3(1, 2, -1), uvec3(1, 9, !0))], |v| {
        is_odd(v).select(v.cast::<u32>(), UVec3::splat(9))
    });
    check(&[(ivec3(1, 2, 3), vec3(1.0, 0.5, 3.0))], |v| {
        is_odd(v).select(v.cast::<f32>(), Vec3::splat(0.5))
    });
    check(&[(ivec3(1, 2, 3), bvec3(false, true, true))], |v| {
        is_odd(v).select(v.gt(IVec3::ONE), BVec3::TRUE)
    });
    check(&[(ivec3(1, 2, 3), bvec3(true, true, false))], |v| {
        (!is_odd(v) | v.lt(IVec3::splat(2))) & BVec3::TRUE
    });
}

#[derive(Clone, Copy, GpuType)]
struct Pair {
    first: i32,
    rest: [u32; 2],
}

#[test]
fn select_picks_structs_and_arrays() {
    check(&[(true, ivec2(1, 7)), (false, ivec2(4, 10))], |take: Expr<bool>| {
        let pair = take.select(Pair { first: 1, rest: [2, 3] }, Pair { first: 4, rest: [5, 6] });
        Expr::vec2(field!(pair.first), take.select([7, 8], [10, 11]).at(0))
    });
}

/// Words with every kind of edge in them.
const WORDS: [u32; 10] =
    [0, 1, 2, 0x8000_0000, !0, 0x7fff_ffff, 0x01ff_ffff, 0x00ff_ff00, 0xdead_beef, 0x0100_0001];

#[test]
fn bit_counts_are_exact() {
    let counts =
        |w: u32| uvec4(w.count_ones(), w.leading_zeros(), w.trailing_zeros(), w.reverse_bits());
    check(&WORDS.map(|w| (w, counts(w))), |w| {
        Expr::vec4(
            w.count_one_bits(),
            w.count_leading_zeros(),
            w.count_trailing_zeros(),
            w.reverse_bits(),
        )
    });
    let highest = |w: u32| w.checked_ilog2().unwrap_or(!0);
    let lowest = |w: u32| if w == 0 { !0 } else { w.trailing_zeros() };
    let signed = |w: u32| highest(if (w as i32) < 0 { !w } else { w });
    check(&WORDS.map(|w| (w, uvec4(highest(w), lowest(w), signed(w), w))), |w| {
        let signed = w.cast::<i32>().first_leading_bit().cast::<u32>();
        Expr::vec4(w.first_leading_bit(), w.first_trailing_bit(), signed, w.abs())
    });
}

#[test]
fn bit_fields_clamp_to_the_word() {
    let mut cases = Vec::new();
    for (offset, count) in
        [(0, 0), (0, 32), (4, 8), (28, 8), (31, 1), (32, 4), (40, 40), (8, !0), (5, 0)]
    {
        let (word, start) = (0xdead_beef_u32, u32::min(offset, 32));
        let width = u32::min(count, 32 - start);
        let mask = (1_u64 << width) - 1;
        let field = (u64::from(word) >> start) & mask;
        let extended = if width > 0 && field >> (width - 1) == 1 { field | !mask } else { field };
        let inserted = (u64::from(word) & !(mask << start)) | ((0x1234_5678 & mask) << start);
        cases.push((
            uvec3(word, offset, count),
            uvec3(field as u32, extended as u32, inserted as u32),
        ));
    }
    check(&cases, |v| {
        let (word, offset, count) = (v.x(), v.y(), v.z());
        let signed = word.cast::<i32>().extract_bits(offset, count).cast::<u32>();
        Expr::vec3(
            word.extract_bits(offset, count),
            signed,
            word.insert_bits(0x1234_5678, offset, count),
        )
    });
}

#[test]
fn four_bytes_pack_and_unpack() {
    let cases = [
        (vec4(0.0, 1.0, 0.2, 7.0), uvec2(0xff33_ff00, 0x7f19_7f00)),
        (vec4(-1.0, -0.2, -9.0, 0.6), uvec2(0x9900_0000, 0x4c81_e781)),
    ];
    check(&cases, |v| Expr::vec2(v.pack4x8unorm(), v.pack4x8snorm()));
    let every_byte: Vec<_> = (0..256).map(|byte| byte * 0x0101_0101_u32).collect();
    let round_trip = |&w: &u32| (w, uvec2(w, if w == 0x8080_8080 { 0x8181_8181 } else { w }));
    check(&every_byte.iter().map(round_trip).collect::<Vec<_>>(), |w| {
        Expr::vec2(w.unpack4x8unorm().pack4x8unorm(), w.unpack4x8snorm().pack4x8snorm())
    });
}

#[test]
fn frexp_and_ldexp_are_exact() {
    let split = [
        (8.0, 0.5, 4),
        (-3.0, -0.75, 2),
        (0.0, 0.0, 0),
        (f32::MIN_POSITIVE, 0.5, -125),
        (f32::MAX, 1.0 - f32::EPSILON / 2.0, 128),
    ];
    check(&split.map(|(x, fraction, exponent)| (x, vec2(fraction, exponent as f32))), |x| {
        Expr::vec2(x.frexp_fract(), x.frexp_exp().cast::<f32>())
    });
    let scaled = [
        (vec2(0.75, 3.0), 6.0),
        (vec2(-0.5, 128.0), -2_f32.powi(127)),
        (vec2(0.0, 100.0), 0.0),
        (vec2(1.0, -126.0), f32::MIN_POSITIVE),
    ];
    check(&scaled, |v| v.x().ldexp(v.y().cast::<i32>()));
}

/// WGSL lets a driver flush these to zero, so only our own GLSL is held to the exact result.
#[test]
fn frexp_and_ldexp_are_exact_for_subnormals_in_glsl() {
    let mut m = kernel_builder();
    let cases = m.storage::<[IVec2]>("cases", (0, 0));
    let module = kernel(m, |index| {
        let case = cases.at(index / 2).get();
        let x = case.x().bitcast::<f32>();
        (index % 2).eq(0).select(x.ldexp(case.y()).bitcast::<u32>(), x.frexp_exp().cast::<u32>())
    });
    let bits = |x: f32| x.to_bits() as i32;
    let cases = [
        ivec2(1, 149),
        ivec2(3, -1),
        ivec2(bits(1.5), -148),
        ivec2(bits(f32::MAX), -276),
        ivec2(bits(1.0), MIN),
    ];
    let found = on_gl().run_kernel(&module, "kernel", 10, &Inputs::new().slice("cases", &cases));
    let found: Vec<_> = found.unwrap().into_iter().map(u32::cast_signed).collect();
    assert_eq!(found, [bits(1.0), -148, 2, -147, 3, 1, 2, 128, 0, 1]);
}

#[test]
fn fma_modf_and_integer_dot() {
    check(&[(vec3(-2.75, 2.0, 0.5), vec3(-5.0, -0.75, -2.0))], |v| {
        Expr::vec3(v.x().fma(v.y(), v.z()), v.x().modf_fract(), v.x().modf_whole())
    });
    check(
        &[(
            ivec3(46_341, -3, 16_777_217),
            46_341_i32.wrapping_mul(46_341).wrapping_add(9 + 33_554_433),
        )],
        |v| v.dot(v),
    );
}

#[test]
fn a_variable_with_no_first_value_is_zero_on_each_pass() {
    check(&[(5_u32, uvec2(5, 5))], |passes| {
        let total = var("total", UVec2::ZERO);
        for_range("i", 0, passes, |i| {
            let (small, large) =
                (var_zeroed::<u32>("small"), var_zeroed::<[[u32; 20]; 2]>("large"));
            small.update(|n| n + 1);
            large.at(i & 1).at(19).update(|n| n + 1);
            total
                .update(|total| total + Expr::vec2(small, large.at(0).at(19) + large.at(1).at(19)));
        });
        total.get()
    });
}

#[test]
fn a_large_private_variable_starts_as_zero() {
    let mut m = kernel_builder();
    let counts = m.private("counts", [0_u32; 100]);
    check_in(m, &[(3_u32, 1_u32), (99, 1)], |at| {
        counts.at(at).update(|n| n + 1);
        counts.at(3) + counts.at(99)
    });
}

#[test]
fn an_index_and_a_value_each_run_once_and_in_order() {
    let mut m = kernel_builder();
    let log = m.private("log", 0_u32);
    let [f, g] = [("f", 1), ("g", 2)].map(|(name, digit)| {
        m.function(name, [], || {
            log.update(|log| log * 10 + digit);
            Expr::from(digit)
        })
    });
    check_in(m, &[(40_u32, uvec2(12, 42))], |first| {
        let a = var("a", Expr::array([first, first]));
        a.at(f.call()).update(|old| old + g.call());
        Expr::vec2(log, a.at(1))
    });
}

#[test]
fn a_value_is_read_where_it_is_made() {
    let mut m = kernel_builder();
    let bump = m.function("bump", ["n"], |n: Mut<i32>| {
        n.update(|n| n + 1);
        n.get().gt(0)
    });
    check_in(m, &[(5, ivec3(5, 8, 5))], |start| {
        let n = var("n", start);
        let old = n.get();
        // Both sides of `|` and of `select` run, though the text of each is lazy in some target.
        let either = start.gt(0) | bump.call(n);
        let picked = either.select(bump.call(n), bump.call(n));
        Expr::vec3(old, n, picked.select(old, 0))
    });
}

#[test]
fn a_reference_sees_what_a_later_argument_wrote() {
    let mut m = kernel_builder();
    let bump = m.function("bump", ["n"], |n: Mut<u32>| {
        n.update(|n| n + 1);
        n.get()
    });
    let sum = m.function("sum", ["a", "b"], |a: Ref<u32>, b: Expr<u32>| a + b);
    let module = kernel(m, |index| {
        let n = var("n", index);
        let total = sum.call(n, bump.call(n));
        total * total
    });
    assert_everywhere(&module, &Default::default(), &[4, 16]);
    // These drivers read `n` late, but GLSL says from left to right.
    assert!(!module.glsl().unwrap().fragment.contains("sum(n, bump(n))"));
}

#[test]
fn references_reach_parts_of_variables_and_of_buffers() {
    let mut m = kernel_builder();
    let shared = m.private("shared", Pair { first: 0, rest: [10, 20] });
    let swap = m.function("swap", ["a", "b"], |a: Mut<u32>, b: Mut<u32>| {
        let old = a.get();
        a.set(b);
        b.set(old);
    });
    let turn = m.function("turn", ["pair", "at"], |pair: Mut<[u32; 2]>, at: Expr<u32>| {
        swap.call(pair.at(at), pair.at(1 - at))
    });
    check_in(m, &[(0_u32, uvec4(20, 1, 10, 2)), (1, uvec4(1, 10, 20, 2))], |at| {
        let local = var("local", Pair { first: 0, rest: [1, 2] });
        turn.call(field!(local.rest), at);
        turn.call(field!(shared.rest), at);
        swap.call(field!(shared.rest).at(1 - at), field!(local.rest).at(1));
        let (shared, local) = (field!(shared.rest), field!(local.rest));
        Expr::vec4(shared.at(0), shared.at(1), local.at(1), local.at(0))
    });
}

#[test]
fn a_switch_has_several_labels_and_lets_continue_through() {
    check(&[(6, 1 + 10 + 10 + 1000 + 100 + 10_000 * 5)], |end| {
        let sum = var("sum", 0);
        let add = |amount: i32| sum.update(|sum| sum + amount);
        for_range("i", -1, end - 1, |i| {
            switch(i)
                .case([-1], || add(1))
                .case([0, 1, MIN], || add(10))
                .case([2], continue_)
                .case([3], || {
                    add(1000);
                    if_(end.gt(0), break_);
                    add(7);
                })
                .default(|| add(100));
            add(10_000);
        });
        sum.get()
    });
}

#[test]
fn a_function_may_end_in_a_loop_that_returns() {
    let search = |start: Expr<u32>| {
        let n = var("n", start);
        loop_(|| {
            n.set(n + 1);
            if_(n.get().gt(9), || return_(n.get()));
        });
    };
    let mut m = kernel_builder();
    let plain = m.function("plain", ["x"], |x: Expr<u32>| {
        search(x);
        x
    });
    let in_an_arm = m.function("in_an_arm", ["x"], |x: Expr<u32>| {
        switch(x).case([1], || search(x)).default(|| return_(x));
        x
    });
    check_in(m, &[(1_u32, uvec2(10, 10)), (20, uvec2(21, 20))], |x| {
        Expr::vec2(plain.call(x), in_an_arm.call(x))
    });
}

#[test]
fn continue_runs_the_whole_step_of_a_loop() {
    check(&[(6_u32, uvec3(1 + 3 + 5, 12, 6))], |end| {
        let (i, twice, odd_sum, passes) =
            (var("i", 0_u32), var("twice", 0_u32), var("odd_sum", 0_u32), var("passes", 0_u32));
        let step = || {
            i.update(|i| i + 1);
            twice.update(|twice| twice + 2);
        };
        for_(
            || i.get().lt(end),
            step,
            || {
                if_((i & 1).eq(0), continue_);
                odd_sum.update(|sum| sum + i);
            },
        );
        let body = || {
            passes.update(|passes| passes + 1);
            if_(passes.get().gt(2), continue_);
        };
        do_while(body, || passes.get().lt(end));
        Expr::vec3(odd_sum, twice, passes)
    });
}

#[test]
fn a_loop_may_start_past_its_end() {
    check(&[(5_u32, 5_u32)], |x| {
        let last = var("last", x);
        for_range("i", 100_u32, 5_u32, |i| last.set(x >> i));
        last.get()
    });
}

#[test]
fn a_continue_ahead_of_the_test_lets_the_counter_pass_its_bound() {
    check(&[(40, 37)], |end| {
        let (i, sum) = (var("i", 0), var("sum", 0));
        let test = || {
            if_(i.get().lt(end), continue_);
            i.get().lt(4)
        };
        let step = || {
            sum.set(sum + Expr::from([0, 0, 0, 1]).at(i));
            i.set(i + 1);
        };
        for_(test, step, || {});
        sum.get()
    });
}

#[test]
fn arrays_nest() {
    let mut m = kernel_builder();
    let table = m.constant("TABLE", [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]);
    let flip = m.function("flip", ["rows"], |rows: Expr<[[i32; 2]; 2]>| {
        Expr::array([rows.at(1), rows.at(0)])
    });
    check_in(m, &[(uvec3(0, 0, 1), ivec2(4, -1)), (uvec3(1, 1, 0), ivec2(5, -1))], |at| {
        let grid = var("grid", flip.call(table.at(at.x())));
        let before = grid.at(at.y()).at(at.z()).get();
        grid.at(at.y()).set([-1, -1]);
        Expr::vec2(before, grid.at(at.y()).at(at.z()))
    });
}

#[test]
fn an_index_past_the_end_takes_the_last_element() {
    check(&[(1, 20), (3, 30), (-1, 30), (MIN, 30)], |at| var("a", [10, 20, 30]).at(at).get());
}

/// Each of these is an error in WGSL as it stands, and has a result at run time.
#[test]
fn constant_operands_give_the_run_time_result() {
    let k = Expr::<i32>::from;
    check(&[(7, ivec4(7, 0, 14, 2))], |x| Expr::vec4(x / 0, x % 0, x << 33_u32, x.clamp(5, 2)));
    check(&[(7, ivec4(7, 3, 3, 7))], |x| {
        let (zero, far) = (k(0).named("zero"), Expr::from(33_u32).named("far"));
        let halves = x.splat::<IVec2>() / ivec2(0, 2);
        Expr::vec4(x / zero, x >> far, halves.y(), halves.x())
    });
    check(&[(0, ivec4(MIN, 0, MIN, -2))], |x| {
        Expr::vec4(k(MIN) / -1, k(MIN) % k(-1), k(i32::MAX) + 1, k(i32::MAX) << 1) + x
    });
    check(&[(0xf000_0000_u32, uvec3(0xf, 4_294_967_040, 0xf000_0000))], |x| {
        Expr::vec3(x.extract_bits(28, 8), Expr::from(1e20).cast::<u32>(), x.insert_bits(1, 32, 1))
    });
    // These have no result that WGSL promises, but must compile.
    check(&[(1.0, 1.0)], |x: Expr<f32>| x.gt(0.0).select(x, x.ldexp(200) + x.smoothstep(0.5, 0.5)));
}

#[test]
fn a_call_on_literals_is_an_f32() {
    // In `f64`, 0.29 times 100 is just under 29.
    let percent = |share: Expr<f32>| (share * 100.0).cast::<i32>();
    check(&[(0, ivec2(29, 29))], |x: Expr<i32>| {
        Expr::vec2(percent(Expr::from(-0.29).abs()), percent(Expr::from(0.29).min(1e30))) + x
    });
}

#[test]
fn named_constants_and_overrides_give_the_run_time_result() {
    let mut m = kernel_builder();
    let (zero, largest) = (m.constant("ZERO", 0), m.constant("LARGEST", i32::MAX));
    let (none, far) = (m.override_("none", Some(0)), m.override_("far", Some(35_u32)));
    check_in(m, &[(7, ivec4(14, 56, MIN, 30))], |x| {
        Expr::vec4(x / zero + x / none, x << far, largest + 1, Expr::from([10, 20, 30]).at(far))
    });
}

#[test]
fn no_value_of_an_override_fails_a_branch_that_is_not_taken() {
    let mut m = kernel_builder();
    let (zero, huge) = (m.override_("zero", Some(0.0)), m.override_("huge", Some(1e30)));
    let (lowest, ones) = (m.override_("lowest", Some(MIN)), m.override_("ones", Some(!0_u32)));
    check_in(m, &[(1.0, 1.0)], |x: Expr<f32>| {
        let floats = || x + 1.0 / zero + (-huge).sqrt() + huge * huge + ones.bitcast::<f32>();
        if_else(x.gt(5.0), || floats() + (lowest / -1).cast::<f32>(), || x)
    });
}

#[test]
fn a_constant_remainder_compiles_though_its_quotient_overflows() {
    let mut m = kernel_builder();
    let huge = m.constant("HUGE", 1e30);
    check_in(m, &[(1.0, 1.0)], |x: Expr<f32>| x.gt(0.0).select(x, huge % 1e-30));
}

#[test]
fn operators_keep_their_grouping() {
    check(&[(ivec3(6, 3, 2), ivec4(1, 4, 5, 12))], |v| {
        let (a, b, c) = (v.x(), v.y(), v.z());
        Expr::vec4((a & b).eq(c).cast::<i32>(), (1 + c) ^ 7, a - (b - c), -(-a) * (a / b))
    });
    check(&[(ivec3(6, 3, 2), bvec3(false, true, true))], |v| {
        let (a, b, c) = (v.x(), v.y(), v.z());
        Expr::vec3(a.lt(b), b.gt(c), (a.lt(b >> 1) | c.lt(a)).eq(b.gt(c)))
    });
}

#[test]
fn matrices_multiply_in_every_shape() {
    use typeshade::data::Matrix;
    let wide = Matrix([vec2(1.0, 2.0), vec2(3.0, 4.0), vec2(5.0, 6.0)]);
    check(&[(wide, vec4(9.0, 12.0, 11.0, 24.0))], |m| {
        let column = m * Vec3::ONE;
        column.extend((Vec2::ONE * m).z()).extend((m * m.transpose()).determinant())
    });
}

#[test]
fn a_raw_statement_has_a_spelling_for_each_target() {
    let mut m = ModuleBuilder::new();
    full_screen(&mut m);
    m.fragment("fs", || {
        let (color, x) = (var("sample", Vec4::ZERO), builtin::position().x());
        let before = color.at(0).get();
        raw(
            &[(Wgsl::ID, "$0 = vec4f($1 * 2.0);"), (GlslEs300::ID, "$0 = vec4($1 * 2.0);")],
            &[color.into(), (x + 1.0).into()],
        );
        color + before
    });
    assert_draws(
        &m.finish().unwrap(),
        Draw::new(UVec2::ONE, 3),
        &Default::default(),
        &[Vec4::splat(3.0)],
    );
}

#[test]
fn a_raw_statement_that_comes_last_gets_the_value_from_before_it() {
    let mut m = ModuleBuilder::new();
    full_screen(&mut m);
    let cut = m.function("cut", ["x"], |x: Expr<f32>| {
        let (level, text) = (var("level", x), "$0 = 1.0; if ($1 > 0.75) { discard; }");
        raw(&[(Wgsl::ID, text), (GlslEs300::ID, text)], &[level.into(), level.get().into()]);
    });
    m.fragment("fs", || {
        cut.call(builtin::position().x());
        Expr::from(Vec4::ONE)
    });
    assert_draws(&m.finish().unwrap(), Draw::new(UVec2::ONE, 3), &Default::default(), &[Vec4::ONE]);
}
