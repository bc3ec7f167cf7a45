//! What the random functions use.

use typeshade::prelude::*;

#[derive(Clone, Copy, PartialEq, GpuType)]
pub enum Shape {
    Dot,
    Line(i32),
    Box { size: IVec2, is_open: bool },
}

#[derive(Clone, Copy, PartialEq, GpuType)]
pub struct State {
    pub count: i32,
    pub at: IVec2,
    pub shape: Shape,
}

pub const TABLE: [i32; 3] = [5, -768, 0];
pub const START: State = State { count: 2, at: ivec2(-1, 9), shape: Shape::Line(6) };

#[shader]
impl Shape {
    pub fn area(&self) -> i32 {
        match *self {
            Self::Dot => 0,
            Self::Line(length) => length,
            Self::Box { size, is_open } => size.x * size.y + i32::from(is_open),
        }
    }
}

#[shader]
impl State {
    pub fn advance(&mut self, by: i32) -> i32 {
        self.at.y += by;
        bump(&mut self.count, 1)
    }
}

#[shader]
impl std::ops::Add<i32> for State {
    type Output = Self;

    fn add(self, more: i32) -> Self {
        Self { count: self.count + more, ..self }
    }
}

#[shader]
pub fn bump(value: &mut i32, by: i32) -> i32 {
    *value += by | 1;
    *value * 3
}

#[shader]
pub fn twice<T>(start: T, mut step: impl FnMut(T) -> T) -> T {
    let once = step(start);
    step(once)
}

#[shader]
pub fn either<T>(is_first: bool, first: T, second: T) -> T {
    if is_first { first } else { second }
}

/// A word that depends on all of a value.
#[shader]
pub trait Digest: Copy {
    fn digest(self) -> u32;
}

macro_rules! digests {
    ($($ty:ty: |$value:pat_param| $digest:expr;)*) => {$(
        #[shader]
        impl Digest for $ty {
            fn digest(self) -> u32 {
                let $value = self;
                $digest
            }
        }
    )*};
}

digests! {
    u32: |word| word * 0x9e37_79b1 + 1;
    i32: |number| (number as u32).digest();
    bool: |is| u32::from(is);
    IVec2: |at| [at.x, at.y, 0].digest();
    [i32; 3]: |[a, b, c]| ((a.digest() + b as u32).digest() + c as u32).digest();
    (i32, bool): |(number, is)| number.digest() ^ is.digest();
    Option<i32>: |maybe| (maybe.unwrap_or(0), maybe.is_some()).digest();
    Shape: |shape| (shape.area(), matches!(shape, Shape::Line(_))).digest();
    State: |state| state.at.digest().digest() + (state.count.digest() ^ state.shape.digest() << 1);
}
