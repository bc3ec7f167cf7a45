#![allow(unused)]
use typeshade::prelude::*;

#[shader]
fn text() {
    let name = "terrain";
}

#[shader]
fn double(x: f32) -> f32 {
    (x as f64) as f32
}

#[shader]
fn recursive(n: u32) -> u32 {
    if n == 0 { 1 } else { n * recursive(n - 1) }
}

#[shader]
fn prints(x: f32) {
    println!("{x}");
}

#[shader]
fn asserts(x: f32) {
    assert!(x > 0.0);
}

#[shader]
fn allocates() {
    let list = vec![1.0];
}

#[shader]
fn configured(x: f32) -> f32 {
    #[cfg(debug_assertions)]
    let x = x + 1.0;
    x
}

#[shader]
fn unchecked(x: f32) -> i32 {
    unsafe { x.to_int_unchecked() }
}

#[shader]
fn returns_a_closure() -> impl Fn() {
    || {}
}

// Callers of those add no errors of their own.
#[shader]
fn caller() -> f32 {
    double(1.0)
}

fn main() {}
