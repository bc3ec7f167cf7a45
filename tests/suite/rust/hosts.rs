//! Which kernels the `Cpu` route runs where a `usize` has 32 bits.

use typeshade::prelude::*;

/// Checks whether each expression is refused there.
macro_rules! refusal_is {
    ($expected:literal, |$i:ident, $width:ident, $data:ident, $x:ident, $k:ident| $($body:expr),+ $(,)?) => {$({
        #[kernel]
        #[allow(unused_variables)]
        fn each($i: usize, $width: usize, $data: &[u32], $x: f32, $k: i32) -> usize {
            $body
        }
        let error = each::definition().check_32_bits().err();
        assert_eq!(error.is_some(), $expected, "`{}`: {error:?}", stringify!($body));
        if let Some(error) = error {
            assert_eq!(Vec::from_iter(error.codes()), [Code::Diverges]);
            assert!(error.to_string().contains("hosts.rs"), "{error}");
        }
    })*};
}

#[test]
fn ordinary_indexing_runs() {
    refusal_is! { false, |i, width, data, x, k|
        data[i / width * width + i % width] as usize,
        if i * width + 1 < data.len() { (data.len() - 1) / 2 } else { i * width },
        data[(i + 1).min(width - 1)] as usize + i.saturating_sub(3) + i.div_ceil(width),
        data[x as usize * width + k as usize] as usize,
        (x as usize).min(width - 1) / 2,
        usize::from((k as usize) < width && i.wrapping_sub(1) < width),
        data[i.wrapping_mul(31) & 15] as usize + (i & !3) / 4 + (1 << (i % 8)) / 2,
        (0..width * 4).map(|at| at % 5 + data[at] as usize).sum::<usize>() / width,
        (i..data.len()).step_by(width).map(|at| at / 3).sum(),
        data.iter().enumerate().rev().skip(i).map(|(at, _)| at / 2).max().unwrap_or(0),
        data[i..].iter().position(|&n| n > 3).unwrap_or(usize::MAX),
        (i..=width).map(|at| (at as f32).sqrt() as u32 as usize).sum(),
        i.count_ones() as usize + i.isqrt() + i.abs_diff(width) / 2 + (i | 1).ilog2() as usize,
        {
            let (mut low, mut high) = (0, data.len());
            while low < high {
                let middle = (low + high) / 2;
                if data[middle] < 9 { low = middle + 1 } else { high = middle }
            }
            low
        },
    }
}

#[test]
fn what_sees_an_upper_half_is_refused() {
    refusal_is! { true, |i, width, data, x, k|
        i * 48_000 / 44_100,
        (i * 1_103_515_245 + 12_345) % width,
        i.wrapping_mul(0x9e37_79b9),
        i.wrapping_sub(1) % width,
        usize::from(i.wrapping_add(width) < i),
        (i << 20) >> 20,
        !i % width,
        k as usize,
        k as usize % width,
        x as usize / 2,
        (i + usize::MAX / 2) / 3,
        usize::BITS as usize,
        usize::MAX % 1000,
        (-1_i32 as usize >> 8) as u32 as usize,
        [i * 48_000, 1][i % 2] / 44_100,
        (!i).trailing_ones() as usize,
        i.leading_zeros() as usize,
        i.checked_mul(width).unwrap_or(0),
        [i, width].into_iter().fold(1, usize::saturating_mul),
    }
}

#[shader(compute, workgroup_size = 64, portable)]
fn scaled<const DIVIDES: bool>(
    #[builtin(global_invocation_id)] id: UVec3,
    #[uniform(group = 0, binding = 0)] dispatch: UVec4,
    #[storage(group = 0, binding = 1)] out: &mut [u32],
) {
    let product = id.x as usize * dispatch.x as usize;
    out[id.x as usize] = if DIVIDES { product / 3 } else { product } as u32;
}

#[test]
fn a_portable_entry_is_checked_alike() {
    assert!(scaled::entry_point::<false>().check_32_bits().is_ok());
    assert!(scaled::entry_point::<true>().check_32_bits().is_err());
}
