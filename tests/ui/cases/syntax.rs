#![allow(unused)]
use typeshade::prelude::*;

#[shader]
fn text() {
    let name = "terrain";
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
fn allocates() {
    let list = vec![1.0];
}

#[shader]
fn points(x: f32) {
    let pointer = &raw const x;
}

#[shader]
fn returns_a_closure_in_a_tuple() -> (impl Fn(), u32) {
    (|| {}, 1)
}

macro_rules! unmarked {
    ($x:expr) => {
        $x * 2
    };
}

#[shader]
fn calls_a_macro(n: u32) -> u32 {
    unmarked!(n)
}

#[shader]
fn hides_a_name_of_a_macro(n: u32) -> u32 {
    macro_rules! first {
        () => {
            n
        };
    }
    let n = 2;
    first!() + n
}

/// rustc takes the second rule, since what is passed on stays an expression.
#[shader]
fn passes_a_fragment_on(n: u32) -> u32 {
    macro_rules! by_kind {
        ($type:ty) => {
            1
        };
        ($value:expr) => {
            2
        };
    }
    macro_rules! outer {
        ($value:expr) => {
            by_kind!($value)
        };
    }
    outer!(n)
}

#[shader]
mod one_bad_method {
    #[derive(Clone, Copy)]
    pub struct Meter(pub u32);

    impl Meter {
        pub fn label(self) -> u32 {
            format!("{} m", self.0).len() as u32
        }

        pub fn twice(self) -> u32 {
            2 * self.0
        }
    }
}

#[shader]
fn guard_tried_twice(n: i32) -> i32 {
    match (n, n + 1) {
        (m, _) | (_, m) if m > 0 => m,
        _ => 0,
    }
}

// Callers of those add no errors of their own.
#[shader]
fn caller() -> u32 {
    let meter = one_bad_method::Meter(1);
    recursive(1) + calls_a_macro(2) + meter.label() + meter.twice()
}

fn main() {}
