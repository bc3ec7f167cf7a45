#![allow(unused)]
use typeshade::prelude::*;

fn plain(x: f32) -> f32 {
    x
}

#[shader]
fn calls_a_plain_function(x: f32) -> f32 {
    plain(x)
}

#[derive(Clone, Copy, GpuType)]
struct Ball(f32);

impl Ball {
    fn plain(&self) -> f32 {
        self.0
    }

    fn distance(&self, _: Vec3) -> f32 {
        1.0
    }
}

#[shader]
fn calls_a_plain_method(ball: Ball) -> f32 {
    ball.plain()
}

#[shader]
fn calls_one_through_a_reference(ball: &Ball) -> f32 {
    ball.plain()
}

#[derive(Clone, Copy, PartialEq, PartialOrd, GpuType)]
struct Unordered(f32);

#[shader]
fn compares(a: Unordered, b: Unordered) -> bool {
    a < b
}

#[shader]
fn calls_one_by_its_path(ball: Ball) -> f32 {
    Ball::plain(&ball)
}

trait Plain {
    fn weight(&self) -> f32;
}

#[shader]
impl Plain for Ball {
    fn weight(&self) -> f32 {
        self.0
    }
}

#[shader]
fn calls_one_of_a_plain_trait(ball: Ball) -> f32 {
    ball.weight()
}

#[shader]
fn calls_one_of_a_slice(values: [u32; 4]) -> bool {
    values.is_sorted()
}

#[shader]
fn calls_a_method_that_is_left_out(x: f32) -> f32 {
    x.classify();
    x
}

impl std::ops::Neg for Ball {
    type Output = Self;

    fn neg(self) -> Self {
        self
    }
}

#[shader]
fn uses_a_plain_operator(ball: Ball) -> Ball {
    -ball
}

#[shader]
fn uses_128_bits() -> u32 {
    let wide: u128 = 7;
    0
}

#[shader]
impl sdf::Sdf for Ball {
    fn distance(&self, _: Vec3) -> f32 {
        2.0
    }
}

#[derive(Clone, Copy, GpuType)]
struct Wall(f32);

impl Wall {
    fn normal(&self, _: Vec3) -> Vec3 {
        Vec3::X
    }
}

#[shader]
impl sdf::Sdf for Wall {
    fn distance(&self, p: Vec3) -> f32 {
        p.x
    }
}

struct Unmarked;

impl sdf::Sdf for Unmarked {
    fn distance(&self, _: Vec3) -> f32 {
        0.0
    }
}

fn main() {}
