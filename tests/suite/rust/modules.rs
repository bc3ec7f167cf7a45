//! `#[shader]` on a module, and `shaders!` around a file's items.

use typeshade::prelude::*;

trait Named {
    fn name(&self) -> String;
}

#[shader]
mod geometry {
    use std::fmt;
    use std::marker::PhantomData;
    use std::ops::{Add, Index};
    use typeshade::glam::{Vec2, vec2};

    pub const SIDES: u32 = 4;

    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Point(pub Vec2);

    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    pub enum Size {
        Small = -1,
        Medium,
        Large = 7,
    }

    pub struct Stack<T, const N: usize> {
        items: [T; N],
        len: usize,
    }

    impl<T: Copy + Default, const N: usize> Stack<T, N> {
        pub fn empty() -> Self {
            Self { items: [T::default(); N], len: 0 }
        }

        pub fn push(&mut self, item: T) {
            self.items[self.len] = item;
            self.len += 1;
        }

        pub fn pop(&mut self) -> Option<T> {
            self.len = self.len.checked_sub(1)?;
            Some(self.items[self.len])
        }
    }

    impl<T, const N: usize> Index<u32> for Stack<T, N> {
        type Output = T;

        fn index(&self, at: u32) -> &T {
            &self.items[at as usize]
        }
    }

    pub trait Pair {
        fn pair(a: i32, b: i32) -> Self;
    }

    impl Pair for (i32, i32) {
        fn pair(a: i32, b: i32) -> Self {
            (a, b)
        }
    }

    /// Nothing says that a `T` is a `GpuType`.
    pub fn ascending<T: Pair>(a: i32, b: i32) -> Option<T> {
        if a == b {
            return None;
        }
        match a.checked_sub(b)? {
            ..0 => Some(T::pair(a, b)),
            _ => None,
        }
    }

    impl Add for Point {
        type Output = Self;

        fn add(self, other: Self) -> Self {
            Self(self.0 + other.0)
        }
    }

    impl Point {
        pub fn size(self) -> Size {
            fn squared(x: f32) -> f32 {
                fn product(a: f32, b: f32) -> f32 {
                    a * b
                }
                product(x, x)
            }
            match squared(self.0.x) {
                ..2.0 => Size::Small,
                2.0..20.0 => Size::Medium,
                _ => Size::Large,
            }
        }

        #[cpu]
        pub fn label(self) -> String {
            format!("{self}")
        }
    }

    impl fmt::Display for Point {
        fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            write!(formatter, "{} {}", self.0.x, self.0.y)
        }
    }

    impl super::Named for Point {
        fn name(&self) -> String {
            "point".into()
        }
    }

    #[derive(Clone, Debug, PartialEq)]
    pub enum Title {
        Untitled,
        Text(String),
    }

    pub struct Meters;

    pub struct Length<Unit>(pub i32, PhantomData<Unit>);

    impl<Unit> Length<Unit> {
        pub fn new(amount: i32) -> Self {
            Self(amount, PhantomData)
        }
    }

    #[cpu]
    pub struct Path(pub Vec<Point>);

    impl Path {
        pub fn labels(&self) -> String {
            self.0.iter().map(|point| point.label()).collect()
        }
    }

    macro_rules! axes {
        () => {};
        ($name:ident $x:literal $y:literal $($rest:tt)*) => {
            pub fn $name(length: f32) -> Point {
                Point(vec2($x, $y) * length)
            }
            axes!($($rest)*);
        };
    }

    axes!(east 1.0 0.0 north 0.0 1.0);

    #[cfg(target_arch = "avr")]
    pub fn perimeter(side: u32) -> u32 {
        nothing_here::times(side)
    }

    #[cfg(not(target_arch = "avr"))]
    pub fn perimeter(side: u32) -> u32 {
        inner::times(side)
    }

    mod inner {
        pub fn times(side: u32) -> u32 {
            side * super::SIDES
        }
    }

    #[test]
    fn a_test_is_left_to_the_cpu() {
        assert_eq!(Path(vec![east(2.0)]).labels(), "2 0");
        assert_eq!(super::Named::name(&east(2.0)), "point");
        assert_ne!(Title::Untitled, Title::Text("map".into()));
    }

    #[cfg(test)]
    mod tests {
        pub fn text() -> String {
            "only for tests".into()
        }

        #[test]
        fn so_is_a_module_of_tests() {
            assert!(text().starts_with("only"));
        }
    }
}

#[test]
fn a_module_covers_its_items() {
    use geometry::*;
    agree!(
        super::probe::PAIRS,
        |a: i32, b: i32| (east(a as f32) + north(b as f32)).0,
        east(a as f32) == east(b as f32),
        east(a as f32).size() as i32,
        east(a as f32).size() < east(b as f32).size(),
        perimeter(a.unsigned_abs()),
        [Length::<Meters>::new(a), Length::new(b)][(a & 1) as usize].0,
        ascending::<(i32, i32)>(a, b),
        {
            let mut stack = Stack::<i32, 4>::empty();
            stack.push(a);
            stack.push(b);
            (stack[0], stack.pop(), (stack.pop(), stack.pop()))
        },
    );
}

mod halves {
    typeshade::shaders! {
        pub fn half(x: i32) -> i32 {
            x / 2
        }

        pub fn third(x: i32) -> i32 {
            x / 3
        }
    }
}

#[shader]
mod in_a_module {
    use super::halves::*;

    pub fn both(x: i32) -> i32 {
        half(x) + third(x)
    }

    fn half(x: i32) -> i32 {
        x >> 1
    }
}

mod by_itself {
    use super::halves::*;
    use typeshade::shader;

    #[shader]
    pub fn all_three(x: i32) -> i32 {
        third(x) + half(x) + super::halves::third(x)
    }

    #[shader]
    fn third(x: i32) -> i32 {
        x * 1000
    }
}

#[test]
fn a_function_hides_that_of_a_glob() {
    agree!([(-7,), (9,)], |x: i32| in_a_module::both(x), by_itself::all_three(x), halves::half(x));
}

#[shader]
#[allow(clippy::too_many_arguments)]
#[rustfmt::skip]
fn weighted<T: Into<u32>>(
    a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, g: u32, h: u32, i: u32, j: u32, k: u32,
    l: u32, m: u32, n: u32, o: u32, p: u32, q: u32, r: u32, s: T, sum: &mut u32,
) {
    *sum = a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + 100 * q + r * s.into();
}

#[test]
fn a_function_takes_any_number_of_parameters() {
    agree!([(3,)], |x: u32| {
        let mut sum = 0;
        weighted(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, x, x, x, 7_u8, &mut sum);
        sum
    });
}
