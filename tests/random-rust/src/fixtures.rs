//! What the random functions use.

use std::ops::{Deref, DerefMut, Index, IndexMut};
use typeshade::prelude::*;

#[shader]
#[derive(Clone, Copy, PartialEq, GpuType)]
pub enum Shape {
    Dot,
    Line(i32),
    Box { size: IVec2, is_open: bool },
}

#[shader]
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

/// Has all that Rust calls unasked. Its own `count` hides that of the state.
#[derive(Copy, GpuType)]
pub struct Wrapper {
    pub count: i32,
    pub state: State,
}

#[shader]
impl Deref for Wrapper {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

#[shader]
impl DerefMut for Wrapper {
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}

#[shader]
#[allow(clippy::non_canonical_clone_impl)]
impl Clone for Wrapper {
    fn clone(&self) -> Self {
        Self { count: self.count + 1, state: self.state }
    }
}

#[shader]
impl PartialEq for Wrapper {
    fn eq(&self, other: &Self) -> bool {
        self.count % 360 == other.count % 360 && self.state == other.state
    }
}

#[shader]
#[derive(Clone, PartialEq, GpuType)]
pub struct Parcel(pub Wrapper, pub bool);

#[derive(Clone, Copy, GpuType)]
pub struct Pockets(pub [Option<i32>; 2]);

#[shader]
impl Index<bool> for Pockets {
    type Output = Option<i32>;

    fn index(&self, is_first: bool) -> &Option<i32> {
        &self.0[usize::from(!is_first)]
    }
}

#[shader]
impl IndexMut<bool> for Pockets {
    fn index_mut(&mut self, is_first: bool) -> &mut Option<i32> {
        &mut self.0[usize::from(!is_first)]
    }
}

#[derive(GpuType)]
pub struct Guard<'a> {
    pub total: &'a mut i32,
    pub by: i32,
}

#[shader]
impl Drop for Guard<'_> {
    fn drop(&mut self) {
        *self.total = *self.total * 3 + self.by;
    }
}

#[shader]
pub fn duplicate<T: Clone>(value: &T) -> T {
    value.clone()
}

#[shader]
pub fn same<T: PartialEq>(first: T, second: T) -> bool {
    first == second
}

#[shader]
pub fn count_of(state: &State) -> i32 {
    state.count
}

#[shader]
pub fn header(items: &mut impl Iterator<Item = i32>) -> i32 {
    items.take(2).sum()
}

/// rustc finds its methods at a type, at a reference to it, or behind a `Deref`.
#[shader]
pub trait Weigh {
    fn weight(&self) -> i32;

    fn heavier(&self, by: i32) -> i32 {
        self.weight() * 2 + by
    }
}

#[shader]
impl Weigh for State {
    fn weight(&self) -> i32 {
        self.count ^ self.at.y
    }
}

#[shader]
impl Weigh for i32 {
    fn weight(&self) -> i32 {
        *self >> 1
    }

    fn heavier(&self, by: i32) -> i32 {
        *self - by
    }
}

#[shader]
impl<T: Weigh, const N: usize> Weigh for [T; N] {
    fn weight(&self) -> i32 {
        self.iter().map(|each| each.heavier(1)).sum()
    }
}

/// Its variable has a name that the random functions use too.
#[shader]
macro_rules! second_of {
    ($first:expr, $second:expr) => {{
        let held = $first;
        let _ = held;
        $second
    }};
}

#[shader]
macro_rules! spread {
    ($only:expr) => { $only };
    ($first:expr, $($rest:expr),+) => { $first * 3 - spread!($($rest),+) };
}

pub(crate) use {second_of, spread};

shaders! {
    pub struct Countdown(pub u32);

    impl Iterator for Countdown {
        type Item = i32;

        fn next(&mut self) -> Option<i32> {
            self.0 = self.0.checked_sub(1)?;
            Some(self.0 as i32)
        }
    }

    pub struct View<'a>(&'a [i32]);

    impl<'a> View<'a> {
        pub fn of(items: &'a [i32]) -> Self {
            Self(items)
        }

        pub fn skip(self, count: usize) -> Self {
            Self(&self.0[count..])
        }

        pub fn first(&self) -> i32 {
            self.0[0]
        }
    }

    #[derive(PartialEq)]
    pub struct Reversed(pub i32);

    impl PartialOrd for Reversed {
        fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
            other.0.partial_cmp(&self.0)
        }
    }

    #[derive(PartialEq, PartialOrd)]
    pub struct Rank(pub bool, pub Reversed);

    pub fn parity(number: &i32) -> i32 {
        number & 1
    }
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
    usize: |number| (number as u32).digest() ^ (number >> 32) as u32;
    u64: |number| (number as u32).digest() ^ (number >> 32) as u32;
    u8: |number| u32::from(number).digest();
    i16: |number| i32::from(number).digest();
    Wrapper: |wrapper| wrapper.count.digest() ^ wrapper.state.digest() << 1;
    bool: |is| u32::from(is);
    IVec2: |at| [at.x, at.y, 0].digest();
    [i32; 3]: |[a, b, c]| ((a.digest() + b as u32).digest() + c as u32).digest();
    (i32, bool): |(number, is)| number.digest() ^ is.digest();
    Option<i32>: |maybe| (maybe.unwrap_or(0), maybe.is_some()).digest();
    Shape: |shape| (shape.area(), matches!(shape, Shape::Line(_))).digest();
    State: |state| state.at.digest().digest() + (state.count.digest() ^ state.shape.digest() << 1);
}
