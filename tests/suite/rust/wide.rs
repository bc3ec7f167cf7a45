//! A `usize` has 64 bits, and costs 32 where the rest cannot be seen.

use crate::rig::*;
use pollster::block_on;
use typeshade::prelude::*;

#[shader]
fn halves(number: usize) -> UVec2 {
    uvec2(number as u32, (number >> 32) as u32)
}

const EDGES: [usize; 12] = [
    0,
    1,
    7,
    48_000,
    0x7fff_ffff,
    0xffff_ffff,
    1 << 32,
    0x1_0000_0001,
    0x8000_0000_ffff,
    0x1234_5678_9abc_def0,
    1 << 63,
    usize::MAX,
];

fn pairs() -> Vec<(usize, usize)> {
    EDGES.iter().flat_map(|&a| EDGES.map(|b| (a, b))).step_by(5).collect()
}

#[kernel]
fn arithmetic(i: usize, pairs: &[(usize, usize)]) -> [usize; 14] {
    let (a, b) = pairs[i];
    let count = b as u32;
    [
        a.wrapping_add(b),
        a.wrapping_sub(b),
        a.wrapping_mul(b),
        a / b.max(1),
        a % b.max(1),
        a & b ^ !a | 5,
        a.wrapping_shl(count),
        a.wrapping_shr(count),
        a << 7 ^ a << 40 ^ a >> 9 ^ a >> 45,
        a.min(b),
        usize::from(a < b) + 2 * usize::from(a <= b) + 4 * usize::from(a == b),
        (a as f32).to_bits() as usize,
        b as f32 as usize,
        a.isqrt(),
    ]
}

/// Narrow values beside wide ones, where the upper half is worked out rather than kept.
#[kernel]
fn mixed(i: usize, pairs: &[(usize, usize)]) -> [usize; 12] {
    let (a, b) = pairs[i];
    let small = a as u32 as usize >> 1;
    let signed = a as i32 as usize;
    let before = small.wrapping_sub(1);
    [
        small.min(b),
        small.max(b),
        small / b.max(1),
        small % b.max(1),
        before.min(i),
        before.max(i),
        before.min(signed),
        signed >> 3,
        signed / 8 + signed % 16,
        usize::from(before < b) + 2 * usize::from(b > small) + 4 * usize::from(signed < before),
        small * 48_000 / 44_100,
        (1_usize << (b % 64)) as u32 as usize,
    ]
}

#[test]
fn arithmetic_is_that_of_a_64_bit_host() {
    let mut random = fastrand::Rng::with_seed(64);
    let mut number = || random.usize(..) >> random.u32(..64);
    let edges = EDGES.iter().flat_map(|&a| EDGES.map(|b| (a, b)));
    let pairs = Vec::from_iter(edges.chain((0..20_000).map(|_| (number(), number()))));
    for route in [Route::Compute, Route::Fragment, Route::Gles] {
        let runner = block_on(Runner::open(route)).unwrap();
        let wide =
            block_on(arithmetic::launch(&runner, pairs.len(), &pairs).unwrap().read()).unwrap();
        let narrow = block_on(mixed::launch(&runner, pairs.len(), &pairs).unwrap().read()).unwrap();
        for i in 0..pairs.len() {
            assert_eq!(wide[i], arithmetic(i, &pairs), "{route:?}, {:x?}", pairs[i]);
            assert_eq!(narrow[i], mixed(i, &pairs), "{route:?}, {:x?}", pairs[i]);
        }
    }
}

#[test]
fn methods() {
    agree!(
        pairs(),
        |a: usize, b: usize| (a.leading_zeros(), a.trailing_zeros(), a.count_ones()),
        (a.leading_ones(), a.trailing_ones(), a.count_zeros()),
        (halves(a.reverse_bits()), halves(a.swap_bytes())),
        (halves(a.rotate_left(b as u32)), halves(a.rotate_right(b as u32))),
        (a.checked_add(b).map(halves), a.checked_sub(b).map(halves), a.checked_mul(b).map(halves)),
        (halves(a.saturating_add(b)), halves(a.saturating_sub(b)), halves(a.saturating_mul(b))),
        (a.checked_ilog2(), a.checked_ilog10(), a.is_power_of_two()),
        (halves((a >> 1).next_power_of_two()), halves(a.abs_diff(b)), halves(a.midpoint(b))),
        (
            halves(a.div_ceil(b.max(1))),
            halves(a.wrapping_pow(3)),
            halves(a.wrapping_pow(b as u32 % 9))
        ),
        (a.checked_shl(b as u32 % 70).map(halves), halves(a.unbounded_shr(b as u32 % 70))),
        halves(a.clamp(3, 1 << 40)),
    );
}

const BIG: usize = 1 << 40;

#[derive(Clone, Copy, GpuType)]
enum Side {
    Left = -1,
    Right = 1,
}

#[shader]
fn advance(cursor: &mut usize, by: usize) -> usize {
    *cursor = cursor.wrapping_add(by);
    *cursor
}

#[test]
fn constants_casts_and_variables() {
    agree!(
        pairs(),
        |a: usize, b: usize| usize::BITS - (a | 1).leading_zeros(),
        (halves(usize::MAX), (BIG + a % 1000) % 1000, halves(0x1_0000_0000)),
        (halves(a as i32 as usize), halves(if a < b { Side::Left } else { Side::Right } as usize)),
        (halves((a as f32 * -2.0) as usize), halves((a as f32 * 4.0) as usize)),
        match a {
            0 => 1,
            1..=0xffff_ffff => 2,
            0x1_0000_0000 | usize::MAX => 3,
            _ => 4,
        },
        [10, 20, 30].get(a).copied(),
        {
            let mut best = usize::MAX;
            for i in 0..4 {
                if (a >> i) & 1 == 1 {
                    best = i;
                }
            }
            halves(best)
        },
        {
            let mut product = 1_usize;
            for _ in 0..5 {
                product = product.wrapping_mul(a as u32 as usize);
            }
            halves(product)
        },
        {
            let mut cursor = a;
            (halves(advance(&mut cursor, b)), halves(cursor))
        },
        (a..b).take(3).fold(UVec2::ZERO, |so_far, at| so_far ^ halves(at)),
        (a..=b).rev().take(2).fold(UVec2::ZERO, |so_far, at| so_far ^ halves(at)),
        (halves((a..b).len()), halves((a..b).step_by(3).len())),
    );
}

#[shader]
fn cell(x: usize, y: usize, width: usize) -> usize {
    y * width + x
}

#[shader(fragment)]
fn indexes(
    #[location(0)] at: UVec2,
    #[uniform(group = 0, binding = 0)] width: usize,
    #[storage(group = 0, binding = 1)] data: &[f32],
) -> Vec4 {
    let (x, y) = (at.x as usize, at.y as usize);
    let mut sum = data[y * width + x];
    let mut next = cell(x, y, width);
    for i in 0..data.len() {
        next += width;
        sum += data[next] + data[(i + 1).min(data.len() - 1)] + data[i % width] + i as f32;
    }
    Vec4::splat(sum + data[x..y].iter().sum::<f32>())
}

#[test]
fn an_index_stays_32_bit_arithmetic() {
    let (wgsl, _) = valid(&module! { entries: [indexes] }.unwrap());
    assert!(wgsl.contains("data[y * width.x + x]"), "{wgsl}");
    assert!(wgsl.contains("-> u32 {\n    return y * width.x + x;"), "{wgsl}");
    assert!(!wgsl.contains("u64_") && !wgsl.contains("vec2u("), "{wgsl}");
}

#[shader(vertex)]
fn corner_of(#[builtin(vertex_index)] i: usize) -> Vec4 {
    [Vec4::X, Vec4::Y, Vec4::W][i % 3]
}

#[test]
fn a_built_in_index_may_be_one() {
    valid(&module! { entries: [corner_of] }.unwrap());
}
