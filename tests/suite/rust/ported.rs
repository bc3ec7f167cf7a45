//! Habits of Rust that was written with no thought of shaders.

use super::probe::PAIRS;
use pollster::block_on;
use typeshade::prelude::*;

#[shader]
mod habits {
    pub struct Counted<T> {
        pub inner: T,
        pub count: u32,
    }

    pub struct Labelled<T>(pub T, pub u32);

    /// Nothing says that `T` is a `GpuType`, or even `'static`.
    impl<T> Counted<T> {
        pub fn new(inner: T) -> Self {
            Counted { inner, count: 1 }
        }

        pub fn labelled(self) -> Labelled<T> {
            let Counted { inner, count } = self;
            Labelled(inner, count)
        }
    }

    pub trait Grow {
        fn grown(&self, by: u32) -> Self;
    }

    impl Grow for u32 {
        fn grown(&self, by: u32) -> u32 {
            self.wrapping_add(by)
        }
    }

    pub struct Step(pub u32);

    impl Step {
        fn after<T: Grow>(&self, start: &T) -> Option<T> {
            if self.0 & 1 == 0 { Some(start.grown(self.0)) } else { None }
        }
    }

    pub struct Pair(pub [u32; 2]);

    impl Pair {
        fn both(&self, _: &u32) -> &[u32; 2] {
            &self.0
        }

        fn first<T: From<u32>>(&self, added: &u32) -> T {
            T::from(self.0[0].wrapping_add(*added))
        }
    }

    /// Here the expected type coerces the result, and then gives it a type.
    #[allow(clippy::needless_borrow)]
    pub fn of_pair(pair: &Pair, key: &u32) -> u32 {
        let both: &[u32] = pair.both(&key);
        let first: u64 = pair.first(&key);
        both[1] ^ first as u32
    }

    /// Only the type of the result tells rustc that the `&&T` is meant as a `&T`.
    #[allow(clippy::needless_borrow)]
    pub fn stepped<T: Grow>(start: &T, by: u32) -> Option<T> {
        Step(by).after(&start)
    }
}
use habits::*;

#[test]
fn a_struct_is_built_of_a_parameter_with_no_bounds() {
    agree!(PAIRS, |a: i32, b: i32| Counted::new(a).labelled().0, Counted::new((a, b)).labelled().1);
}

#[test]
fn the_expected_result_of_a_method_coerces_its_argument() {
    agree!(
        PAIRS,
        |a: i32, b: i32| stepped(&(a as u32), b as u32),
        of_pair(&Pair([a as u32, 5]), &(b as u32))
    );
}

#[shader]
mod chunks {
    pub fn weighed<const N: usize>(arrays: &[[u32; N]]) -> u32 {
        arrays.iter().rev().fold(0, |sum, array| sum * 3 + array[0] * 2 + array[N - 1])
    }

    /// The size of a chunk is known only from its use.
    pub fn checksum(bytes: &[u8]) -> u32 {
        let (words, rest) = bytes.as_chunks();
        let mut sum = rest.last().copied().map_or(0, u32::from);
        for word in words {
            sum = sum.rotate_left(3) ^ u32::from_be_bytes(*word);
        }
        sum
    }

    /// The arrays stay where they were when the slice moves on.
    pub fn left_behind(mut words: &[u32]) -> u32 {
        words = &words[1..];
        let (pairs, _) = words.as_chunks::<2>();
        words = &words[3..];
        by_pairs(pairs) + words[0]
    }

    pub fn by_pairs(mut pairs: &[[u32; 2]]) -> u32 {
        let mut sum = 0;
        while !pairs.is_empty() {
            let [first, second] = pairs[0];
            sum = sum * 2 + first * second;
            pairs = &pairs[1..];
        }
        sum
    }
}
use chunks::*;

#[shader]
fn counting_from(start: i32) -> [u32; 11] {
    std::array::from_fn(|at| (start & 15) as u32 + at as u32)
}

#[test]
fn a_slice_is_seen_as_arrays() {
    agree!(
        PAIRS,
        |a: i32, b: i32| weighed(counting_from(a).as_chunks::<2>().0),
        weighed(counting_from(a).as_chunks::<3>().0),
        weighed(&counting_from(a)[(b & 3) as usize..].as_chunks::<3>().0[1..]),
        weighed(counting_from(a).as_chunks::<12>().0),
        counting_from(a).as_chunks::<10>().0[0],
        counting_from(a).as_chunks::<4>().1[(b & 1) as usize],
        counting_from(a).as_chunks::<4>().0.get((b & 3) as usize).map(|array| array[1]),
        counting_from(a).as_chunks::<2>().0.as_chunks::<2>().0[1][(b & 1) as usize][1],
        counting_from(a).as_chunks::<2>().0.contains(&[2, 3]),
        left_behind(&counting_from(a)),
        by_pairs(counting_from(b).as_chunks().0),
        checksum(&counting_from(a).map(|n| n as u8 * 9)[(b & 7) as usize..]),
    );
}

#[kernel]
fn of_buffers(i: usize, bytes: &[u8], words: &[u32]) -> [u32; 2] {
    [checksum(&bytes[i..]), weighed(words.as_chunks::<3>().0)]
}

#[test]
fn a_buffer_is_seen_as_arrays() {
    let bytes = Vec::from_iter(200..=218_u8);
    let words = Vec::from_iter(1..=10);
    let expected = Vec::from_iter((0..20).map(|i| of_buffers(i, &bytes, &words)));
    for route in [Route::Compute, Route::Fragment, Route::Gles] {
        let runner = block_on(Runner::open(route)).unwrap();
        let made = of_buffers::launch(&runner, 20, &bytes, &words).unwrap();
        assert_eq!(block_on(made.read()).unwrap(), expected, "{route:?}");
    }
}
