//! In each of these the CPU would run plain code that a shader cannot see.
#![allow(unused, non_upper_case_globals)]
use typeshade::{GpuType, glam::*, shader};

trait Ring {
    fn get(&self, at: usize) -> Option<&u32>;
}

impl Ring for [u32; 3] {
    fn get(&self, at: usize) -> Option<&u32> {
        Some(&self[at % 3])
    }
}

#[shader]
fn ahead_of_a_slice_method(list: &[u32; 3]) -> bool {
    list.get(4).is_some()
}

trait Glsl {
    fn step(self, edge: f32) -> f32;
    fn abs(&self) -> f32;
}

impl Glsl for f32 {
    fn step(self, _: f32) -> f32 {
        0.0
    }

    fn abs(&self) -> f32 {
        0.0
    }
}

#[shader]
fn in_place_of_an_extension(x: f32) -> f32 {
    x.step(1.5)
}

#[shader]
fn ahead_of_a_dereference(x: &f32) -> f32 {
    x.abs()
}

#[derive(Clone, Copy, PartialEq, GpuType)]
struct Square(f32);

#[shader]
impl Square {
    fn area(&self) -> f32 {
        self.0 * self.0
    }
}

trait Plain: Sized {
    fn area(self) -> f32 {
        0.0
    }
}

impl Plain for Square {}

#[shader]
fn ahead_of_a_borrow(square: Square) -> f32 {
    square.area()
}

#[derive(Clone, Copy, GpuType)]
struct Framed(Square);

impl std::ops::Deref for Framed {
    type Target = Square;

    fn deref(&self) -> &Square {
        &self.0
    }
}

#[shader]
fn through_a_plain_deref(framed: Framed) -> f32 {
    framed.area()
}

#[shader]
fn by_an_unseen_equality(square: Option<Square>) -> bool {
    square == None
}

#[derive(Clone, Copy, GpuType)]
enum Filter {
    Some(u32),
    None,
}

impl std::ops::Index<Filter> for [u32; 3] {
    type Output = u32;

    fn index(&self, _: Filter) -> &u32 {
        &self[2]
    }
}

#[shader]
fn by_a_plain_index(list: [u32; 3], filter: Filter) -> u32 {
    list[filter]
}

#[shader]
fn a_namesake_of_none() -> Filter {
    use Filter::*;
    None
}

const zero: u32 = 0;

#[shader]
fn a_constant_like_a_binding(n: u32) -> bool {
    matches!(n, zero)
}

#[shader]
trait Sides {
    fn sides(&self) -> u32 {
        0
    }
}

macro_rules! four_sides {
    () => {
        fn sides(&self) -> u32 {
            4
        }
    };
}

#[shader]
impl Sides for Square {
    four_sides!();
}

#[shader]
impl Sides for Framed {
    #[cfg_attr(all(), cfg(any()))]
    fn sides(&self) -> u32 {
        8
    }
}

#[shader]
impl std::ops::Neg for Square {
    type Output = f32;

    #[cfg(any())]
    fn neg(self) -> f32 {
        0.0
    }

    fn neg(self) -> f32 {
        -self.0
    }
}

mod imported {
    #[typeshade::shader]
    pub fn next(n: u32) -> u32 {
        n + 2
    }
}

#[shader]
fn an_import_like_a_variable(n: u32) -> u32 {
    let next = |n: u32| n + 1;
    {
        use imported::*;
        next(n)
    }
}

#[shader]
fn an_item_like_a_variable(n: u32) -> u32 {
    const n: u32 = 4;
    n
}

#[shader]
fn an_inner_item_like_an_outer(n: u32) -> u32 {
    let inner = {
        static LIMIT: u32 = 1;
        LIMIT
    };
    inner + LIMIT
}

static LIMIT: u32 = 2;

#[shader]
#[test]
fn rewritten_by_another_macro() {}

mod options {
    const None: Option<u32> = Option::Some(4);

    #[allow(non_snake_case)]
    fn Some(n: u32) -> Option<u32> {
        Option::Some(n + 1)
    }

    #[typeshade::shader]
    fn by_namesakes_of_its_variants(n: u32) -> u32 {
        Some(n).unwrap_or(0) + None.unwrap_or(0)
    }
}

macro_rules! matches {
    ($a:expr, $b:expr) => {
        $a > $b
    };
}

#[shader]
fn by_a_namesake_of_a_macro(n: u32) -> bool {
    matches!(n, 1)
}

fn main() {}
