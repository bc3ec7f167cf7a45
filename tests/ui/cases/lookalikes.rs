//! Each of these would compile to something else than the CPU runs.
#![allow(unused, non_snake_case)]
use typeshade::prelude::*;

fn Hash(p: Vec3) -> Vec3 {
    p.fract()
}

#[shader]
fn calls_what_looks_like_a_constructor(p: Vec3) -> Vec3 {
    Hash(p)
}

#[shader]
fn Fresnel(cosine: f32) -> f32 {
    1.0 - cosine
}

#[derive(Clone, Copy, GpuType)]
enum Miss {
    Behind,
}

#[derive(Clone, Copy, GpuType)]
enum Fault {
    Other,
    Missed,
}

#[shader]
impl From<Miss> for Fault {
    fn from(_: Miss) -> Self {
        Self::Missed
    }
}

#[shader]
fn converts_an_error(hit: Result<f32, Miss>) -> Result<f32, Fault> {
    Ok(hit? + 1.0)
}

#[shader]
fn multiplies_rotations(turns: [Quat; 2]) -> Quat {
    turns.into_iter().product()
}

#[shader]
trait Measure {
    fn length(self) -> f32;
    fn classify(self) -> Self;
}

#[shader]
impl Measure for f32 {
    fn length(self) -> f32 {
        self.abs()
    }

    fn classify(self) -> Self {
        self + 1.0
    }
}

fn main() {}
