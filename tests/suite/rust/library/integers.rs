use typeshade::GpuType;
use typeshade::prelude::*;

const EDGES: [i32; 9] = [0, 1, -1, 7, -12, 65_536, 46_341, i32::MAX, i32::MIN];

/// Pairs whose first lanes are every pair of edges, each with a small count.
fn edges<T: GpuType>() -> Vec<(T, T, u32)> {
    let from = |mut at: usize| T::read_words(&mut || EDGES[(at % 9, at += 2).0] as u32);
    (0..81).map(|at| (from(at), from(at / 9), at as u32 % 37)).collect()
}

/// Pairs that nothing overflows on, with no zero in the second.
fn small<T: GpuType>(signed: bool) -> Vec<(T, T, u32)> {
    super::numbers(|next| {
        let mut lane = || {
            Some((next() * 8.0) as i32 | 1).map(|n| if signed { n } else { n.abs() }).unwrap()
                as u32
        };
        (T::read_words(&mut || lane() & !1), T::read_words(&mut lane), lane() % 5)
    })
}

macro_rules! every_integer {
    ($type:ident) => {
        agree!(
            edges(),
            |a: $type, b: $type, n: u32| a.min(b),
            a.max(b),
            a.clamp(a.min(b), b),
            a.wrapping_add(b),
            a.wrapping_sub(b),
            a.wrapping_mul(b),
            a.wrapping_div(b | 1),
            a.checked_add(b),
            a.checked_sub(b),
            a.checked_mul(b),
            a.checked_div(b),
            a.saturating_add(b),
            a.saturating_sub(b),
            a.saturating_mul(b),
            a.saturating_div(b | 1),
        );
    };
}

macro_rules! scalar {
    ($type:ident, $signed:expr) => {
        every_integer!($type);
        agree!(
            edges(),
            |a: $type, b: $type, n: u32| a.wrapping_neg(),
            a.wrapping_rem(b | 1),
            a.wrapping_shl(n),
            a.wrapping_shr(n),
            a.checked_rem(b),
            a.overflowing_add(b),
            a.overflowing_sub(b),
            a.overflowing_mul(b),
            a.abs_diff(b),
            a.wrapping_pow(n),
            a.max(1).ilog2(),
            a.max(0).isqrt(),
            a.count_ones(),
            a.count_zeros(),
            a.leading_zeros(),
            a.leading_ones(),
            a.trailing_zeros(),
            a.trailing_ones(),
            a.reverse_bits(),
            a.rotate_left(n),
            a.rotate_right(n),
            a.swap_bytes(),
            a.midpoint(b),
            (a.checked_neg(), a.overflowing_neg()),
            (a.checked_shl(n), a.checked_shr(n)),
            (a.unbounded_shl(n), a.unbounded_shr(n)),
            (a.checked_ilog2(), a.checked_ilog10()),
            (a.max(1).ilog10(), a.max(1).ilog(b.max(2))),
        );
        agree!(
            small($signed),
            |a: $type, b: $type, n: u32| a.pow(n),
            a.pow(3),
            a.div_euclid(b),
            a.rem_euclid(b)
        );
    };
}

#[test]
fn signed() {
    scalar!(i32, true);
    agree!(
        edges(),
        |a: i32, b: i32, n: u32| a.wrapping_add_unsigned(b as u32),
        a.wrapping_sub_unsigned(b as u32),
        (a.checked_add_unsigned(b as u32), a.checked_sub_unsigned(b as u32)),
        (a.saturating_add_unsigned(b as u32), a.saturating_sub_unsigned(b as u32)),
        ivec2(a, b).checked_add_unsigned(uvec2(b as u32, n)),
        ivec2(a, b).saturating_sub_unsigned(uvec2(b as u32, n)),
        (a.saturating_neg(), a.saturating_abs(), a.checked_abs()),
        (a | 1).abs(),
        a.wrapping_abs(),
        a.unsigned_abs(),
        a.signum(),
        a.is_positive(),
        a.is_negative(),
        a.cast_unsigned(),
    );
}

#[test]
fn unsigned() {
    scalar!(u32, false);
    agree!(
        edges(),
        |a: u32, b: u32, n: u32| a.wrapping_add_signed(b as i32),
        a.saturating_add_signed(b as i32),
        a.checked_add_signed(b as i32),
        a.cast_signed(),
        a.div_ceil(b | 1),
        a.is_multiple_of(b),
        (a / 2).next_multiple_of(n + 1),
        a.is_power_of_two(),
        (a / 2).next_power_of_two(),
    );
    agree!(
        small(false),
        |a: usize, b: usize, n: u32| a.min(b),
        a.saturating_sub(b),
        a.div_ceil(b),
        (a % 256).pow(n),
        a.checked_sub(b)
    );
}

macro_rules! vector {
    ($type:ident, $signed:expr) => {
        every_integer!($type);
        agree!(
            small($signed),
            |a: $type, b: $type, n: u32| $type::splat(a.x),
            $type::from_array(b.to_array()),
            a.map(|lane| lane / 3),
            $type::select(a.cmplt(b), a, b),
            a.dot(b),
            a.length_squared(),
            a.element_sum(),
            a.element_product(),
            a.min_element(),
            a.max_element(),
            a.min_position(),
            a.max_position(),
            a.manhattan_distance(b),
            a.chebyshev_distance(b),
        );
    };
}

#[test]
fn signed_vectors() {
    vector!(IVec2, true);
    vector!(IVec4, true);
    agree!(
        small(true),
        |a: IVec3, b: IVec3, n: u32| a.abs(),
        a.signum(),
        a.div_euclid(b),
        a.rem_euclid(b),
        a.cross(b),
        a.distance_squared(b),
        a.is_negative_mask(),
        a.is_negative_bitmask(),
        a.wrapping_add_unsigned(b.as_uvec3()),
        a.xy().perp_dot(b.xy()),
        a.xy().rotate(b.xy()),
        a.extend(b.x),
    );
}

#[test]
fn unsigned_vectors() {
    vector!(UVec3, false);
    agree!(
        edges(),
        |a: UVec2, b: UVec2, n: u32| a.wrapping_add_signed(b.as_ivec2()),
        a.checked_add_signed(b.as_ivec2()),
        a.saturating_add_signed(b.as_ivec2())
    );
}
