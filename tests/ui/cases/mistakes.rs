//! Ordinary mistakes. Each should be reported once, in rustc's own words.
#![allow(unused)]
use typeshade::prelude::*;

#[shader]
fn ring(p: Vec2, radius: f32) -> f32 {
    p.length() - radius
}

#[shader]
fn wrong_let(p: Vec2) {
    let x: f32 = p;
}

#[shader]
fn wrong_result(p: Vec2) -> f32 {
    p
}

#[shader]
fn stray_semicolon(p: Vec2) -> f32 {
    p.x;
}

#[shader]
fn integer_for_a_float(p: Vec2) -> f32 {
    ring(p, 1)
}

#[shader]
fn integer_in_a_constructor() -> Vec2 {
    vec2(1, 0.0)
}

#[shader]
fn integer_in_a_product(x: f32) -> f32 {
    x * 2
}

#[shader]
fn missing_argument(p: Vec2) -> f32 {
    ring(p)
}

#[shader]
fn wrong_argument_of_a_method(p: Vec2, q: Vec3) -> f32 {
    p.dot(q)
}

#[shader]
fn misspelt_method(p: Vec2) -> f32 {
    p.lenght()
}

#[shader]
fn misspelt_variable(radius: f32) -> f32 {
    radiuz
}

#[shader]
fn misspelt_function(p: Vec2) -> f32 {
    rign(p, 1.0)
}

#[shader]
fn misspelt_field(p: Vec2) -> f32 {
    p.z
}

#[shader]
fn mixed_widths(p: Vec2, q: Vec3) -> Vec2 {
    p + q
}

#[shader]
fn immutable(x: f32) {
    x = 1.0;
}

fn main() {}
