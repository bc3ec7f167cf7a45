//! Functions, traits, generics, constants and closures.

use super::probe::PAIRS;
use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg};
use typeshade::prelude::*;

mod geometry {
    use typeshade::prelude::*;

    #[shader]
    pub fn squared(x: i32) -> i32 {
        x * x
    }

    pub mod other {
        use typeshade::prelude::*;

        #[shader]
        pub fn squared(x: i32) -> i32 {
            super::squared(x) + 1
        }
    }
}

#[test]
fn modules_crates_and_renamed_imports() {
    use geometry::{other, squared as square};
    use sdf::{Sdf as Field, Sphere as Ball};
    agree!(
        PAIRS,
        |a: i32, b: i32| (
            square(a),
            other::squared(b),
            crate::rust::items::geometry::squared(a + b)
        ),
        {
            let square = square(a);
            square + 1
        },
        Ball { center: Vec3::X, radius: b as f32 }.distance(Vec3::splat(a as f32)),
        Field::normal(&sdf::Ground(a as f32), Vec3::ZERO),
        sdf::march::<8>(&sdf::Ground(a as f32), Vec3::Y * 3.0, Vec3::NEG_Y),
        typeshade::glam::ivec2(a, b),
    );
}

#[shader]
trait Scored {
    const BONUS: i32 = 1;
    type Detail;

    fn seeded(seed: i32) -> Self;
    fn base(&self) -> i32;
    fn detail(&self) -> Self::Detail;

    fn score(&self) -> i32 {
        self.base() + Self::BONUS
    }

    fn scaled<const BY: i32>(&self, change: impl Fn(i32) -> i32) -> i32 {
        change(self.score()) * BY
    }
}

#[derive(Clone, Copy, GpuType)]
struct Plain(i32);

#[shader]
impl Scored for Plain {
    type Detail = bool;

    fn seeded(seed: i32) -> Self {
        Self(seed)
    }

    fn base(&self) -> i32 {
        self.0
    }

    fn detail(&self) -> Self::Detail {
        self.0 > 2
    }
}

#[shader]
impl Scored for IVec2 {
    const BONUS: i32 = 50;
    type Detail = f32;

    fn seeded(seed: i32) -> Self {
        Self::splat(seed)
    }

    fn base(&self) -> i32 {
        self.element_sum()
    }

    fn detail(&self) -> f32 {
        self.x as f32
    }

    fn score(&self) -> i32 {
        self.base() * Self::BONUS
    }
}

#[shader]
fn scored<S>(seed: i32) -> (i32, S::Detail)
where
    S: Scored,
{
    let it = S::seeded(seed);
    (it.score(), it.detail())
}

#[test]
fn traits() {
    agree!(
        PAIRS,
        |a: i32, b: i32| (Plain(a).score(), ivec2(a, b).score(), Scored::score(&Plain(b))),
        (scored::<Plain>(a), scored::<IVec2>(b)),
        <Plain as Scored>::seeded(a).scaled::<3>(|score| score - b),
    );
    let on_the_cpu: &dyn Fn(i32) -> i32 = &geometry::squared;
    assert_eq!(on_the_cpu(3), 9);
}

#[derive(Clone, Copy, GpuType)]
struct Complex {
    re: f32,
    im: f32,
}

#[shader]
impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

#[shader]
impl Mul for Complex {
    type Output = Self;

    fn mul(self, Self { re, im }: Self) -> Self::Output {
        Self { re: self.re * re - self.im * im, im: self.re * im + self.im * re }
    }
}

#[shader]
impl Mul<Complex> for f32 {
    type Output = Complex;

    fn mul(self, z: Complex) -> Complex {
        Complex::from(self) * z
    }
}

#[shader]
impl Neg for Complex {
    type Output = Self;

    fn neg(self) -> Self {
        -1.0 * self
    }
}

#[shader]
impl AddAssign<f32> for Complex {
    fn add_assign(&mut self, re: f32) {
        self.re += re;
    }
}

#[shader]
impl From<f32> for Complex {
    fn from(re: f32) -> Self {
        Self { re, im: 0.0 }
    }
}

#[shader]
impl From<Complex> for Vec2 {
    fn from(z: Complex) -> Self {
        vec2(z.re, z.im)
    }
}

/// Equal in size, which the derived `==` is not.
#[shader]
impl PartialEq for Complex {
    fn eq(&self, other: &Self) -> bool {
        Vec2::from(*self).length_squared() == Vec2::from(*other).length_squared()
    }
}

#[derive(Clone, Copy, GpuType)]
struct Wrapping([i32; 3]);

#[shader]
impl Index<i32> for Wrapping {
    type Output = i32;

    fn index(&self, at: i32) -> &i32 {
        &self.0[at.rem_euclid(3) as usize]
    }
}

#[shader]
impl IndexMut<i32> for Wrapping {
    fn index_mut(&mut self, at: i32) -> &mut i32 {
        &mut self.0[at.rem_euclid(3) as usize]
    }
}

#[shader]
fn horner<T: Copy + Add<Output = T> + Mul<Output = T>, const N: usize>(x: T, terms: [T; N]) -> T {
    let mut sum = terms[0];
    for &term in &terms[1..] {
        sum = sum * x + term;
    }
    sum
}

#[shader]
fn real_part(z: impl Into<Complex>) -> f32 {
    z.into().re
}

#[shader]
fn least<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[test]
fn operators_and_generics() {
    agree!(
        PAIRS.map(|(a, b)| (a, Complex { re: a as f32, im: b as f32 }.into())),
        |n: i32, v: Vec2| {
            let z = Complex { re: v.x, im: v.y };
            Vec2::from(-(z * z) + 2.0 * z)
        },
        {
            let mut z: Complex = v.x.into();
            z += 3.0;
            z.re
        },
        (
            Complex { re: v.x, im: v.y } == Complex { re: v.y, im: v.x },
            Complex::from(v.x) != Complex::from(-v.y)
        ),
        {
            let mut ring = Wrapping([1, 2, 3]);
            ring[n] += 10;
            ring[n + 1] = ring[n];
            ring.0
        },
        (
            horner(n, [1, 2, 3]),
            horner(v, [Vec2::ONE, v]),
            horner(Complex::from(v.x), [Complex::from(v.y); 3]).re
        ),
        (real_part(v.x), least(n, 2), least(v.x, v.y)),
    );
}

#[test]
fn constants() {
    const fn squares<const N: usize>() -> [i32; N] {
        let (mut table, mut at) = ([0; N], 0);
        while at < N {
            table[at] = (at * at) as i32;
            at += 1;
        }
        table
    }
    const SQUARES: [i32; 16] = squares();
    const UNIT: Complex = Complex { re: 0.0, im: 1.0 };
    const MAYBE: (Option<Vec2>, bool) = (Some(Vec2::Y), true);
    const WEIGHTS: &[f32] = &[0.25, 0.5, 0.25];
    static TURN: Mat2 = Mat2::from_cols(Vec2::Y, Vec2::NEG_X);

    agree!(
        PAIRS,
        |a: i32, b: i32| SQUARES[(a & 15) as usize] + SQUARES.len() as i32,
        (UNIT * Complex::from(a as f32)).im,
        MAYBE,
        WEIGHTS.iter().map(|weight| weight * a as f32).sum::<f32>(),
        TURN * ivec2(a, b).as_vec2(),
        (std::f32::consts::TAU * a as f32, u32::MAX - a.unsigned_abs(), Vec3::NEG_ONE),
        {
            const LOCAL: i32 = 3 * 4;
            a * LOCAL + const { SQUARES[3] }
        },
    );
}

#[shader]
fn twice<T>(change: impl Fn(T) -> T, value: T) -> T {
    change(change(value))
}

#[shader]
fn four_times<F: Fn(i32) -> i32>(change: &F, value: i32) -> i32 {
    twice(|x| twice(change, x), value)
}

#[shader]
fn repeat(count: i32, mut visit: impl FnMut(i32)) {
    for i in 0..count {
        visit(i);
    }
}

#[test]
fn closures() {
    agree!(
        PAIRS,
        |a: i32, b: i32| (
            twice(|x| x * a + b, 1),
            twice(geometry::squared, a),
            twice(f32::sqrt, a.abs() as f32)
        ),
        twice(IVec2::perp, ivec2(a, b)),
        four_times(&|x| x + a, b),
        {
            let mut sum = 0;
            repeat(a, |i| sum += i * b);
            sum
        },
        {
            let mut calls = 0;
            let mut count = || {
                calls += 1;
                calls
            };
            let both = count() * 10 + count();
            (both, calls)
        },
        {
            let mut n = a;
            let mut own = move || {
                n += 1;
                n
            };
            (own(), own(), n)
        },
        {
            let mut n = a;
            let early = move || n;
            n += 5;
            (early(), n)
        },
        {
            let sign = |x: i32| {
                if x < 0 {
                    return -1;
                }
                x.min(1)
            };
            sign(a) + sign(b)
        },
        {
            let add = |(x, y): (i32, i32)| x + y + a;
            let outer = |x| add((x, b)) * 2;
            twice(outer, 1)
        },
        {
            let half = |x: i32| -> Option<i32> { Some((x % 2 == 0).then_some(x)? / 2) };
            (half(a), half(b))
        },
    );
}

#[test]
fn a_macro_can_write_shaders() {
    macro_rules! offset {
        ($name:ident, $x:ident => $body:expr) => {
            #[shader]
            fn $name($x: i32) -> i32 {
                // Hygiene keeps this apart from the caller's `x`.
                let x = 100;
                $body * 2 + x
            }
        };
    }
    offset!(shifted, x => x + 1);
    agree!(PAIRS, |a: i32, b: i32| shifted(a));
}
