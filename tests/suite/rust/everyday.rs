//! Rust as people write it, in the places where a translation could quietly mean something else.

use super::probe::PAIRS;
use std::ops::{Index, IndexMut};
use typeshade::prelude::*;

#[derive(Clone, Copy, GpuType)]
struct Counter(i32);

#[shader]
impl Counter {
    fn next(&mut self) -> i32 {
        self.0 += 1;
        self.0
    }
}

#[derive(GpuType)]
struct Reader<'a> {
    items: &'a [i32],
    at: usize,
    reads: Counter,
}

#[shader]
impl Reader<'_> {
    fn read(&mut self) -> i32 {
        self.at += 1;
        self.items[self.at - 1] * self.reads.next()
    }

    fn read_two(&mut self) -> i32 {
        let Self { reads, .. } = self;
        reads.next();
        self.read() - self.read()
    }

    fn rest(&self) -> &[i32] {
        &self.items[self.at..]
    }
}

#[test]
fn a_struct_with_a_reference_keeps_what_is_written_to_its_other_fields() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let mut reader = Reader { items: &[a, b, 3, a + b, 5], at: 0, reads: Counter(b) };
            reader.reads.next();
            let first = reader.read();
            let mut read = || reader.read_two();
            (first, read(), (reader.at, reader.reads.0, reader.rest()[0]))
        },
        Reader { items: &[a, b], at: 0, reads: Counter(1) }.read_two(),
        {
            let mut total = a;
            let mut pair = (&mut total, Counter(b));
            *pair.0 += pair.1.next();
            *pair.0 += pair.1.next();
            total
        },
    );
}

#[test]
fn a_borrow_outlives_the_reference_that_it_came_through() {
    agree!(PAIRS, |a: i32, b: i32| {
        let points = [ivec2(a, b), ivec2(b, 7)];
        let mut best = &points[0];
        let x = &best.x;
        best = &points[1];
        (*x, best.x)
    });
}

#[test]
fn a_named_closure_runs_only_where_rust_runs_it() {
    agree!(PAIRS, |a: i32, b: i32| {
        let mut calls = 0;
        let is_large = |n: i32| {
            calls += 1;
            n > 2
        };
        let maybe = Some(b);
        (a > 0 && maybe.is_some_and(is_large), calls)
    });
}

#[shader]
#[allow(non_snake_case)]
fn D_lambert(N: Vec3, L: Vec3) -> f32 {
    let (NdotL, F0) = (N.dot(L), 0.04);
    [NdotL].map(|X| X.max(F0))[0]
}

const STEP: i32 = 1;

#[test]
fn names_mean_what_rust_takes_them_for() {
    agree!(
        PAIRS,
        |a: i32, b: i32| D_lambert(vec3(a as f32, 1.0, 0.0), Vec3::splat(b as f32)),
        a + STEP,
        if a > b {
            const STEP: i32 = 10;
            a * STEP
        } else {
            const STEP: i32 = 100;
            if STEP > 50 { b * STEP } else { 0 }
        },
    );
}

#[shader]
fn place_of<T: PartialEq>(items: &[T], wanted: T) -> Option<usize> {
    items.iter().position(|item| *item == wanted)
}

#[test]
fn a_comparison_moves_nothing() {
    agree!(PAIRS, |a: i32, b: i32| place_of(&[1, a, 3], b));
}

#[test]
fn guards_over_alternatives() {
    agree!(PAIRS, |a: i32, b: i32| match ((a > 1).then_some(a), (b > 1).then_some(b)) {
        (Some(n), None) | (None, Some(n)) if n > 2 => n,
        _ => -1,
    });
}

#[derive(Clone, Copy, GpuType)]
struct Pool([Counter; 2]);

#[shader]
impl Index<usize> for Pool {
    type Output = Counter;

    fn index(&self, at: usize) -> &Counter {
        &self.0[at]
    }
}

#[shader]
impl IndexMut<usize> for Pool {
    fn index_mut(&mut self, at: usize) -> &mut Counter {
        &mut self.0[at]
    }
}

#[shader]
fn twice(mut make: impl FnMut() -> i32) -> i32 {
    make() * 10 + make()
}

#[test]
fn closures_call_methods_that_write() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let mut counter = Counter(a);
            (
                std::array::from_fn::<_, 3, _>(|_| counter.next()),
                twice(|| counter.next()),
                counter.0,
            )
        },
        {
            let mut counter = Counter(a);
            let mut next = move || counter.next();
            (twice(&mut next), next(), twice(next))
        },
        {
            let mut pool = Pool([Counter(a), Counter(b)]);
            pool[0].0 += 2;
            let second = &mut pool[1];
            (second.next(), pool[0].0, pool[1].0)
        },
    );
}

#[test]
fn what_could_lose_a_write_keeps_it() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let mut counter = Counter(a);
            (0..4).map(|_| counter.next()).skip(1).sum::<i32>()
        },
        (a..b).filter(|m| m % 2 == 0).take(2).sum::<i32>(),
        {
            let mut rest = a..b;
            rest.any(|m| m > 1) && rest.any(|m| m == 0)
        },
        Pool([Counter(a); 2])[0].next(),
        {
            let mut counter = Counter(a);
            let next = move || counter.next();
            twice(next) + twice(next)
        },
    );
}

#[derive(Clone, Copy, GpuType)]
struct Ends(u32, u32);

type Bounds = Ends;

#[test]
fn a_guard_whose_second_try_would_show_is_refused() {
    refused! { |n|
        NotAShader "another alternative": {
            let mut tries = 0;
            let _ = matches!((n, n), (1.., _) | (_, 1..) if { tries += 1; false });
            tries
        };
        NotAShader "another alternative": {
            let mut counter = Counter(0);
            u32::from(matches!((n, n), (1.., _) | (_, 1..) if counter.next() > 1))
        };
        NotAShader "another alternative": {
            let mut rest = 0..n;
            u32::from(matches!((n, n), (1.., _) | (_, 1..) if rest.next() == Some(1)))
        };
        NotAShader "another alternative": match Ends(n, n + 1) {
            Ends(m, _) | Bounds { 1: m, .. } if m > 0 => m,
            _ => 0,
        };
    }
}

#[test]
fn a_guard_whose_second_try_would_not_show_runs() {
    agree!(
        PAIRS,
        |a: i32, b: i32| matches!((a, b), (0.., _) | (_, 0..) if Counter(a).next() > b),
        matches!((a, b), (0.., _) | (_, 0..) if (0..3).sum::<i32>() > a),
        {
            let mut counter = Counter(a);
            (matches!(b, 0 | 2 if counter.next() > 1), counter.next())
        },
    );
}

#[test]
fn filters_and_searches() {
    agree!(
        PAIRS,
        |a: i32, b: i32| (a..b).filter(|n| n % 2 == 0).count(),
        [a, b, 3].iter().filter(|&&n| n > 1).map(|n| n * 2).sum::<i32>(),
        (1..).take_while(|n| n * n < a * b).fold(0, |sum, n| sum * 2 + n),
        [a, b, 3].iter().position(|&n| n == 3),
        [a, b, 3].iter().find(|n| **n > 3).copied(),
        (a..9).filter(|n| n % 3 == 0).position(|n| n > b),
        ([a, b, 3].iter().min().copied(), (a..b).map(|n| n * n).max(), (a..b).len()),
        [a as f32, b as f32].into_iter().filter(|x| *x > 1.0).reduce(f32::min),
        (a..b).reduce(|sum, n| sum * 2 - n),
        (a..9).filter(|n| n % 3 == 0).any(|n| n == b),
        {
            let (mut items, mut sum) = ([a, b, 3, -a], 0);
            for (i, item) in items.iter_mut().filter(|n| **n > 0).enumerate() {
                if *item == 3 {
                    continue;
                }
                *item += i as i32;
                sum += i;
            }
            (items, sum)
        },
    );
}

#[test]
fn functions_of_the_standard_library() {
    agree!(
        PAIRS,
        |a: i32, b: i32| (std::cmp::min(a, b), core::cmp::max(a, 2)),
        a.checked_add(b).expect("both are small"),
        {
            let mut held = (a > 1).then_some(a);
            (held.take(), held.replace(b), held)
        },
        {
            let mut held = a;
            (std::mem::replace(&mut held, b), held)
        },
        {
            let mut items = [0; 5];
            items[1..3].copy_from_slice(&[a, b]);
            items[..4].reverse();
            items.reverse();
            items
        },
    );
}

#[test]
fn an_else_does_not_store_the_zero_that_is_there() {
    #[shader(fragment)]
    fn fs(#[location(0)] x: f32) -> Vec4 {
        let root = if x > 0.0 { x.sqrt() } else { 0.0 };
        Vec4::splat(root)
    }
    let wgsl = module! { entries: [fs] }.unwrap().wgsl().unwrap();
    assert!(!wgsl.contains("else"), "{wgsl}");
}

/// Its methods have the names of glam's and of `f32`'s own.
mod namesakes {
    use typeshade::prelude::*;

    #[shader]
    pub trait Blend: Copy {
        fn splat(x: f32) -> Self;
        fn lerp(self, other: Self, t: f32) -> Self;
        fn abs(&self) -> Self;
        fn length(self) -> f32;
    }

    #[shader]
    impl Blend for f32 {
        fn splat(x: f32) -> Self {
            x
        }

        fn lerp(self, other: Self, t: f32) -> Self {
            FloatExt::lerp(self, other, t * t)
        }

        fn abs(&self) -> Self {
            f32::abs(*self)
        }

        fn length(self) -> f32 {
            self.abs()
        }
    }

    #[shader]
    impl Blend for Vec3 {
        fn splat(x: f32) -> Self {
            Self::splat(x + 1.0)
        }

        fn lerp(self, other: Self, t: f32) -> Self {
            self.lerp(other, t * t)
        }

        fn abs(&self) -> Self {
            (*self).abs()
        }

        fn length(self) -> f32 {
            2.0 * Vec3::length(self)
        }
    }

    #[shader]
    impl Blend for Quat {
        fn splat(x: f32) -> Self {
            Self::from_rotation_x(x)
        }

        fn lerp(self, other: Self, t: f32) -> Self {
            self.lerp(other, t)
        }

        fn abs(&self) -> Self {
            *self
        }

        fn length(self) -> f32 {
            self.w
        }
    }
}

#[shader]
fn blended<T: namesakes::Blend>(from: T, to: f32) -> (T, f32) {
    (from.lerp(T::splat(to), 0.25).abs(), from.length())
}

#[test]
fn a_trait_can_share_names_with_the_library() {
    agree!(
        PAIRS,
        |a: i32, b: i32| blended(a as f32, b as f32),
        blended(vec3(a as f32, 1.0, -2.0), b as f32),
        blended(Quat::from_rotation_y(a as f32), b as f32),
        vec3(a as f32, 1.0, -2.0).lerp(Vec3::splat(b as f32), 0.25).length(),
    );
}

#[shader]
fn natural(n: i32) -> Result<i32, u32> {
    if n < 0 { Err(1) } else { Ok(n) }
}

#[shader]
fn natural_sum(a: i32, b: i32) -> Result<f32, u32> {
    Ok((natural(a)? + natural(b)?) as f32)
}

#[test]
fn results() {
    agree!(PAIRS, |a: i32, b: i32| natural_sum(a, b).err(), natural_sum(a * a, 1).unwrap());
}

#[shader]
trait Advance {
    fn advance(self) -> i32;
}

#[shader]
impl Advance for &mut Pool {
    fn advance(self) -> i32 {
        self.0[0].next()
    }
}

#[test]
fn an_impl_for_a_reference_writes_through_it() {
    agree!(PAIRS, |a: i32, b: i32| {
        let mut pool = Pool([Counter(a), Counter(b)]);
        (pool.advance(), Advance::advance(&mut pool), pool[0].0)
    });
}

#[derive(GpuType)]
struct Readers<'a> {
    left: Reader<'a>,
    right: Reader<'a>,
}

#[shader]
fn both(pool: &mut Pool) -> (&mut Counter, &mut Counter) {
    let [first, second] = &mut pool.0;
    (first, second)
}

#[test]
fn references_inside_other_values() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let items = [a, b, 3];
            let reader = |at| Reader { items: &items, at, reads: Counter(a) };
            let mut readers = Readers { left: reader(0), right: reader(1) };
            (readers.left.read_two(), readers.right.read(), readers.left.read())
        },
        {
            let mut pool = Pool([Counter(a), Counter(b)]);
            let (first, second) = both(&mut pool);
            first.0 += second.next();
            (pool[0].0, pool[1].0)
        },
    );
}

#[shader]
fn doubly<T>(start: T, step: impl Fn(T) -> T) -> T {
    step(step(start))
}

#[test]
fn a_closure_learns_its_types_from_a_generic_function() {
    agree!(PAIRS, |a: i32, b: i32| doubly((a, b), |pair| (pair.1 ^ 5, pair.0)),);
}

#[test]
fn a_reference_cannot_be_pointed_elsewhere() {
    refused! { |n|
        NotAShader "swap or replace a `&mut`": {
            let mut sides = ([n; 2], [1; 2]);
            let (mut front, mut back) = (&mut sides.0, &mut sides.1);
            std::mem::swap(&mut front, &mut back);
            front[0] += 1;
            sides.0[0]
        };
    }
}

#[test]
fn a_variant_is_known_only_by_its_own_name() {
    #[derive(Clone, Copy, GpuType)]
    enum Turn {
        Left { by: u32 },
        Right { by: u32 },
    }
    use Turn::{Left as Right, Right as Left};
    refused! { |n|
        NotAShader "which variant": match (Turn::Left { by: n }) {
            Left { by } => by,
            Right { by } => by + 1,
        };
        NotAShader "which variant": {
            use Result::Err as Ok;
            let result: Result<u32, u32> = Ok(n);
            result.is_ok() as u32
        };
    }
}

#[test]
fn a_macros_variable_does_not_hide_its_callers_function() {
    macro_rules! and_one_more {
        ($function:ident) => {
            #[shader]
            fn two_steps(n: i32) -> i32 {
                let step = |n: i32| n + 1;
                step(n) + $function(n)
            }
        };
    }
    #[shader]
    fn step(n: i32) -> i32 {
        n * 100
    }
    and_one_more!(step);
    agree!(PAIRS, |a: i32, b: i32| two_steps(a), {
        use std::f32::consts::*;
        b + PI as i32
    });
}
