//! Where Rust and WGSL differ. The values are written out, so that the CPU is held to them too.

use crate::rig::*;
use typeshade::builder::call;
use typeshade::prelude::*;

/// Checks that an expression is exactly the value beside each input, on the CPU and on every driver.
macro_rules! exactly {
    ($(|$pattern:pat_param| $type:ty => $result:ty { $body:expr } $cases:expr;)*) => {$({
        #[shader]
        fn subject($pattern: $type) -> $result {
            $body
        }
        $cases.into_iter().for_each(|(input, expected)| assert_eq!(subject(input), expected));
        check(&$cases, |input| call!(subject(input)));
    })*};
}

#[test]
fn division() {
    exactly! {
        |(a, b)| (i32, i32) => i32 { a % b } [((-1, 768), -1), ((-7, 3), -1), ((7, -3), 1)];
        |(a, b)| (i32, i32) => IVec3 { ivec3(a / b, a.rem_euclid(b), a.div_euclid(b)) }
            [((-7, 2), ivec3(-3, 1, -4)), ((-7, 3), ivec3(-2, 2, -3)), ((-7, -3), ivec3(2, 2, 3))];
        |(a, b)| (u32, u32) => u32 { a / b } [((4_000_000_001, 3), 1_333_333_333)];
        |(a, b)| (f32, f32) => Vec2 { vec2(a % b, a.rem_euclid(b)) } [((-5.5, 2.0), vec2(-1.5, 0.5))];
    }
}

#[test]
fn casts_saturate() {
    exactly! {
        |x| f32 => u32 { x as u32 } [(1e20, u32::MAX), (-3.7, 0), (4_294_967_040.0, 4_294_967_040)];
        |x| f32 => i32 { x as i32 } [(1e20, i32::MAX), (-1e20, i32::MIN), (-3.7, -3)];
        |x| Vec2 => IVec2 { x.as_ivec2() } [(vec2(1e20, -3.7), ivec2(i32::MAX, -3))];
        |x| i32 => u32 { x as u32 } [(-1, u32::MAX)];
    }
}

#[test]
fn floats() {
    exactly! {
        |x| f32 => f32 { x.round() } [(2.5, 3.0), (-0.5, -1.0), (0.499_999_97, 0.0), (8_388_609.0, 8_388_609.0)];
        |x| f32 => Vec2 { vec2(x.fract(), Vec2::splat(x).fract_gl().x) } [(-1.25, vec2(-0.25, 0.75))];
        |x| f32 => f32 { x.signum() } [(0.0, 1.0), (-3.0, -1.0)];
        |(x, n)| (f32, i32) => Vec2 { vec2(x.powi(3), x.powi(n)) } [((-2.0, 3), Vec2::splat(-8.0))];
        |(x, y)| (f32, f32) => f32 { (x.powf(y) * 1024.0).round() / 1024.0 } [((-2.0, 2.0), 4.0), ((-2.0, 3.0), -8.0), ((0.0, 0.0), 1.0)];
        |x| f32 => f32 { (x.cbrt() * 1024.0).round() / 1024.0 } [(-8.0, -2.0), (0.0, 0.0)];
    }
}

#[test]
#[allow(clippy::precedence)]
fn bits_and_precedence() {
    exactly! {
        |x| u32 => u32 { !x } [(0, u32::MAX)];
        |(x, n)| (u32, u32) => u32 { x.wrapping_shl(n) } [((1, 33), 2)];
        |(x, n)| (i32, i32) => i32 { x >> n } [((-8, 1), -4)];
        |x| u32 => u32 { x.leading_zeros() } [(0x01ff_ffff, 7), (0, 32)];
        |(a, b, c)| (i32, i32, i32) => bool { a & b == c } [((6, 3, 2), true)];
        |(a, b, c)| (i32, i32, i32) => i32 { a + b ^ c } [((1, 2, 7), 4)];
        |(a, b)| (Vec2, Vec2) => bool { a == b } [((vec2(1.0, 2.0), vec2(1.0, 3.0)), false), ((Vec2::X, Vec2::X), true)];
    }
}

#[shader]
fn bump(n: &mut i32) -> i32 {
    *n += 10;
    *n
}

#[test]
fn scopes_and_order() {
    exactly! {
        |x| i32 => i32 {{ let x = x + 1; let y = { let x = x * 2; x + 1 }; let x = x + y; x * 2 }} [(1, 14)];
        |n| u32 => u32 {{ let mut last = 0; for i in n - 2..n { last = i / 2 } last }} [(u32::MAX, u32::MAX / 2)];
        |a| bool => i32 {{ let mut n = 0; let _ = a || bump(&mut n) > 0; n }} [(true, 0), (false, 10)];
        |mut x| i32 => i32 { x + bump(&mut x) } [(1, 12)];
        |mut x| i32 => i32 {{ x += bump(&mut x); x }} [(1, 22)];
        |mut x| i32 => IVec3 { ivec3(x, bump(&mut x), x) } [(1, ivec3(1, 11, 11))];
        |mut x| i32 => i32 { x.min(bump(&mut x)) } [(1, 1)];
    }
}

#[test]
fn what_would_panic_does_what_wgsl_defines() {
    #[shader]
    fn subject((a, b): (i32, i32)) -> IVec4 {
        ivec4(a / b, a % b, a * 2, 1 << b)
    }
    let cases = [((7, 0), ivec4(7, 0, 14, 1)), ((i32::MIN, -1), ivec4(i32::MIN, 0, 0, i32::MIN))];
    check(&cases, |input| call!(subject(input)));
}

#[test]
fn a_needless_guard_is_not_written() {
    #[shader(fragment)]
    fn fs(
        #[location(0)] x: f32,
        #[location(1)]
        #[interpolate(flat)]
        n: u32,
    ) -> Vec4 {
        let level = (n as f32 * 0.01).saturate();
        let byte = (level * 255.0) as u32;
        vec4((byte / 4 + n % 3) as f32, level.fract(), level.max(0.5), x.powf(2.0) + x.powi(2))
    }
    let text = valid_wgsl(&module! { entries: [fs] }.unwrap());
    assert!(
        text.contains("u32(level * 255.0)")
            && text.contains("fract(level), max(level, 0.5), x * x + x * x"),
        "{text}"
    );
    assert_eq!(text.matches("fn ").count(), 1, "{text}");
}
