//! Slices that are cut up, kept in variables and structs, and returned; and the author's iterators.

use super::probe::PAIRS;
use crate::rig::valid;
use pollster::block_on;
use typeshade::prelude::*;

#[shader]
mod fixtures {
    use typeshade::prelude::*;

    #[derive(Clone, Copy)]
    pub struct Rows<'a, T> {
        items: &'a [T],
        width: usize,
    }

    impl<'a, T: Copy> Rows<'a, T> {
        pub fn new(items: &'a [T], width: usize) -> Self {
            Self { items, width }
        }

        pub fn below(self, rows: usize) -> Rows<'a, T> {
            Rows::new(&self.items[rows * self.width..], self.width)
        }

        pub fn at(&self, x: usize, y: usize) -> T {
            self.items[y * self.width + x]
        }

        pub fn firsts(self) -> impl Iterator<Item = T> + 'a {
            self.items.chunks(self.width).map(|row| row[0])
        }
    }

    pub struct Sampled<'a> {
        pub texture: &'a Texture2d,
        pub scale: f32,
    }

    pub fn sampled(texture: &Texture2d) -> Sampled<'_> {
        Sampled { texture, scale: 2.0 }
    }

    pub fn adder(amount: i32) -> impl Fn(i32) -> i32 {
        move |x| x + amount
    }

    pub fn take_byte(input: &mut &[u8]) -> u8 {
        let byte = input[0];
        *input = &input[1..];
        byte
    }

    /// Pairs of a count and a byte.
    pub struct Runs<'a> {
        pub rest: &'a [u8],
    }

    impl Iterator for Runs<'_> {
        type Item = (u8, u8);

        fn next(&mut self) -> Option<(u8, u8)> {
            if self.rest.len() < 2 {
                return None;
            }
            Some((take_byte(&mut self.rest), take_byte(&mut self.rest)))
        }
    }

    #[derive(Clone, Copy)]
    pub struct Collatz(pub u32);

    impl Iterator for Collatz {
        type Item = u32;

        fn next(&mut self) -> Option<u32> {
            let now = self.0;
            self.0 = if now & 1 == 0 { now / 2 } else { 3 * now + 1 };
            (now > 1).then_some(now)
        }

        fn size_hint(&self) -> (usize, Option<usize>) {
            (0, None)
        }
    }

    pub struct Hiding(pub u32);

    impl Iterator for Hiding {
        type Item = u32;

        fn next(&mut self) -> Option<u32> {
            self.0 = self.0.checked_sub(1)?;
            Some(self.0)
        }
    }

    #[cpu]
    impl Hiding {
        pub fn count(self) -> usize {
            0
        }
    }

    pub struct Multiples<const STEP: u32>(pub u32);

    impl<const STEP: u32> Iterator for Multiples<STEP> {
        type Item = u32;

        fn next(&mut self) -> Option<u32> {
            self.0 += STEP;
            Some(self.0)
        }
    }

    pub fn sum_of_three(items: impl Iterator<Item = u32>) -> u32 {
        items.take(3).sum()
    }

    pub struct Triangle(pub [i32; 3]);

    impl IntoIterator for Triangle {
        type Item = u32;
        type IntoIter = Collatz;

        fn into_iter(self) -> Collatz {
            Collatz(self.0[0].unsigned_abs())
        }
    }

    impl<'a> IntoIterator for &'a Triangle {
        type Item = &'a i32;
        type IntoIter = std::slice::Iter<'a, i32>;

        fn into_iter(self) -> Self::IntoIter {
            self.0.iter()
        }
    }

    impl<'a> IntoIterator for &'a mut Triangle {
        type Item = &'a mut i32;
        type IntoIter = std::slice::IterMut<'a, i32>;

        fn into_iter(self) -> Self::IntoIter {
            self.0[1..].iter_mut()
        }
    }
}

use fixtures::*;

#[derive(Clone, Copy, GpuType)]
struct Unseen(u32);

impl Iterator for Unseen {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        None
    }
}

#[test]
fn slices_are_cut_into_chunks_and_windows() {
    agree!(
        [(1, 5), (2, 0), (3, 7), (7, 2), (8, 1), (usize::MAX, 3)],
        |size: usize, n: u32| {
            let all = [n, 2, 3, 4, 5, 6, 7];
            let folded = |sum: u32, piece: &[u32]| sum * 3 + piece[0] * piece.len() as u32;
            [
                all.chunks(size).fold(0, folded),
                all.chunks(size).rev().fold(0, folded),
                all[1..].chunks_exact(size).fold(0, folded),
                all.windows(size).skip(1).fold(0, folded),
                all.chunks_exact(size).remainder().iter().sum(),
                all.windows(size).len() as u32,
            ]
        },
        {
            let mut all = [n, 2, 3, 4, 5, 6, 7];
            for chunk in all.chunks_mut(size) {
                chunk.reverse();
            }
            for (chunk, add) in all.chunks_exact_mut(2).zip([10, 20]) {
                chunk[1] += add;
            }
            let (left, right) = all.as_mut_slice().split_at_mut(n as usize);
            left.fill(right.len() as u32);
            let (left, right) = all.split_at(2);
            (all, left[1] + right[0])
        },
        {
            let bytes = (u64::from(n) * 0x0101_0203_0405).to_le_bytes();
            let mut words = [0; 2];
            for (word, chunk) in words.iter_mut().zip(bytes.chunks_exact(4)) {
                *word = u32::from_be_bytes(chunk.try_into().unwrap());
            }
            words
        },
    );
}

#[test]
fn a_function_returns_what_is_no_value() {
    agree!(
        PAIRS,
        |a: i32, b: i32| Rows::new(&[a, b, 3, 4, 5, 6], 2).below(1).at((a & 1) as usize, 1),
        Rows::new(&[a, 2, b, 4, 5], 2).firsts().sum::<i32>(),
        adder(a)(b) * adder(1)(a),
    );

    #[shader(fragment)]
    fn fs(#[texture] texture: &Texture2d) -> Vec4 {
        let sampled = sampled(texture);
        sampled.texture.load(UVec2::ZERO, 0) * sampled.scale
    }
    valid(&module! { entries: [fs] }.unwrap());
}

#[test]
fn a_slice_variable_is_assigned_again() {
    agree!(PAIRS, |a: i32, b: i32| {
        let all = [a, b, 3, 4, 5];
        let mut rest: &[i32] = &all;
        let mut total = 0;
        while rest.len() > 1 {
            let before = rest;
            rest = &rest[1..];
            if a > 2 {
                rest = &rest[..rest.len() - 1];
            }
            total = total * 5 + before[0] + before.len() as i32;
        }
        total
    });
}

#[kernel]
fn decoded(i: usize, bytes: &[u8], words: &[u32]) -> u32 {
    let mut rest = words;
    for _ in 0..i {
        rest = &rest[1..];
    }
    let runs = Runs { rest: &bytes[i..] };
    let sum: u32 = runs.map(|(count, byte)| u32::from(count) * u32::from(byte)).sum();
    sum + rest[0] + Rows::new(words, 2).below(1).at(i & 1, 0)
}

#[test]
fn views_of_buffers_run_on_every_route() {
    let bytes = [2, 7, 1, 9, 4, 200, 3];
    let words = [1000, 2000, 3000, 4000];
    let expected = Vec::from_iter((0..4).map(|i| decoded(i, &bytes, &words)));
    for route in [Route::Compute, Route::Fragment, Route::Gles] {
        let runner = block_on(Runner::open(route)).unwrap();
        let found = block_on(decoded::launch(&runner, 4, &bytes, &words).unwrap().read());
        assert_eq!(found.unwrap(), expected, "{route:?}");
    }
}

#[test]
fn the_authors_iterators_run() {
    agree!(
        [(0,), (3,), (6,), (7,)],
        |n: u32| {
            let mut digits = 0_u32;
            for step in Collatz(n) {
                digits = digits.wrapping_mul(31) + step;
            }
            digits
        },
        (
            Collatz(n).count(),
            Collatz(n).max(),
            Collatz(n).filter(|x| x & 1 == 1).skip(1).sum::<u32>()
        ),
        Collatz(n).zip(Collatz(n + 1)).enumerate().map(|(i, (a, b))| i as u32 * a + b).sum::<u32>(),
        {
            let mut steps = Collatz(n);
            let first = steps.next();
            let copied: u32 = steps.take(2).sum();
            let borrowed: u32 = steps.by_ref().take(2).sum();
            for step in &mut steps {
                if step < 9 {
                    break;
                }
            }
            (first, [copied, borrowed], (steps.find(|&x| x < 5), steps.next()))
        },
        {
            let bytes = [2, n as u8, 1, 9, 4];
            let mut runs = Runs { rest: &bytes };
            (runs.next(), runs.rest.len(), runs.map(|(count, byte)| count * byte).sum::<u8>())
        },
        (Multiples::<3>(n).next(), sum_of_three(Multiples::<5>(n)), sum_of_three(Hiding(n))),
        {
            let mut triangle = Triangle([n as i32, 2, 3]);
            for corner in &mut triangle {
                *corner *= 10;
            }
            let mut total = (&triangle).into_iter().count() as i32;
            for corner in &triangle {
                total += corner;
            }
            for step in triangle {
                total += step as i32;
            }
            total
        },
    );
}

#[test]
fn what_a_shader_cannot_follow_is_refused() {
    refused! { |n|
        Diverges "may have a method `count`": Hiding(n).count() as u32;
        Diverges "may have a method `take`": Multiples::<2>(n).take(2).sum();
        Diverges "how `Unseen` gives its items": Unseen(n).sum();
        NotAShader "another array": {
            let (first, second) = ([n, 1], [2, 3, 4]);
            let mut slice = &first[..];
            if n > slice[1] {
                slice = &second[1..];
            }
            slice[0]
        };
    }
}
