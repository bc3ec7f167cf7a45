use typeshade::GpuType;
use typeshade::prelude::*;

/// Pairs whose first lanes are every pair of edges, each with a small count.
fn edges<T: GpuType>() -> Vec<(T, T, u32)> {
    let bits = if T::BITS == 0 { 32 } else { u32::from(T::BITS) };
    let most = i64::MAX >> (64 - bits);
    let edges = [0, 1, -1, 7, -12, 1 << (bits / 2), most.isqrt() + 1, most, !most];
    let from = |first: usize| {
        let lanes = (first..).step_by(2).map(|at| edges[at % 9]);
        let mut words = lanes.flat_map(|lane| {
            [lane as u32, (lane >> 32) as u32].into_iter().take(bits.div_ceil(32) as usize)
        });
        T::read_words(&mut || words.next().unwrap())
    };
    (0..81).map(|at| (from(at), from(at / 9), at as u32 % (bits + 5))).collect()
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
    ($type:ident) => {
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
            (a.max(1).ilog10(), a.max(1).ilog(b.max(2)), a.checked_ilog(b)),
            (a.checked_pow(n % 4), a.saturating_pow(n)),
            a.overflowing_pow(n),
            (a.overflowing_shl(n), a.overflowing_shr(n)),
            (a.wrapping_div_euclid(b | 1), a.wrapping_rem_euclid(b | 1)),
            (a.checked_div_euclid(b), a.checked_rem_euclid(b)),
            (a.to_le_bytes(), a.to_be_bytes(), a.to_ne_bytes()),
            ($type::from_be_bytes(a.to_le_bytes()), $type::from_le_bytes(b.to_be_bytes())),
            (
                $type::from_ne_bytes(a.to_be_bytes()),
                $type::from_be(a.to_le()),
                $type::from_le(b.to_be())
            ),
        );
    };
}

macro_rules! signed {
    ($type:ident) => {
        scalar!($type);
        agree!(
            edges(),
            |a: $type, b: $type, n: u32| a.wrapping_add_unsigned(b.cast_unsigned()),
            a.wrapping_sub_unsigned(b.cast_unsigned()),
            (a.checked_add_unsigned(b.cast_unsigned()), a.checked_sub_unsigned(b.cast_unsigned())),
            (
                a.saturating_add_unsigned(b.cast_unsigned()),
                a.saturating_sub_unsigned(b.cast_unsigned())
            ),
            (a.saturating_neg(), a.saturating_abs(), a.checked_abs()),
            ((a | 1).abs(), a.wrapping_abs(), a.overflowing_abs()),
            (a.unsigned_abs(), a.signum(), a.checked_isqrt()),
            (a.is_positive(), a.is_negative()),
        );
    };
}

macro_rules! unsigned {
    ($type:ident) => {
        scalar!($type);
        agree!(
            edges(),
            |a: $type, b: $type, n: u32| a.wrapping_add_signed(b.cast_signed()),
            a.saturating_add_signed(b.cast_signed()),
            a.checked_add_signed(b.cast_signed()),
            a.div_ceil(b | 1),
            a.is_multiple_of(b),
            (a / 2).next_multiple_of(n as $type + 1),
            a.is_power_of_two(),
            ((a / 2).next_power_of_two(), a.checked_next_power_of_two()),
        );
    };
}

#[test]
fn signed_bytes() {
    signed!(i8);
}

#[test]
fn unsigned_halves() {
    unsigned!(u16);
}

#[test]
fn signed_and_wide() {
    signed!(i64);
}

#[test]
fn signed() {
    signed!(i32);
    agree!(
        small(true),
        |a: i32, b: i32, n: u32| (a.pow(n), a.pow(3)),
        (a.div_euclid(b), a.rem_euclid(b)),
        ivec2(a << 26, b).checked_add_unsigned(uvec2(b as u32, n)),
        ivec2(a << 26, b).saturating_sub_unsigned(uvec2(b as u32, n)),
    );
}

#[test]
fn unsigned() {
    unsigned!(u32);
    agree!(
        small(false),
        |a: usize, b: usize, n: u32| a.min(b),
        a.saturating_sub(b),
        a.div_ceil(b),
        (a % 256).pow(n),
        a.checked_sub(b),
        (a.div_euclid(b), a.rem_euclid(b))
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
