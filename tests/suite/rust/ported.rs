//! Habits of Rust that was written with no thought of shaders.

use super::probe::PAIRS;
use typeshade::prelude::*;

#[shader]
mod habits {
    pub struct Counted<T> {
        pub inner: T,
        pub count: u32,
    }

    pub struct Labelled<T>(pub T, pub u32);

    /// Nothing says that `T` is a `GpuType`, or even `'static`.
    impl<T> Counted<T> {
        pub fn new(inner: T) -> Self {
            Counted { inner, count: 1 }
        }

        pub fn labelled(self) -> Labelled<T> {
            let Counted { inner, count } = self;
            Labelled(inner, count)
        }
    }

    pub trait Grow {
        fn grown(&self, by: u32) -> Self;
    }

    impl Grow for u32 {
        fn grown(&self, by: u32) -> u32 {
            self.wrapping_add(by)
        }
    }

    pub struct Step(pub u32);

    impl Step {
        fn after<T: Grow>(&self, start: &T) -> Option<T> {
            if self.0 & 1 == 0 { Some(start.grown(self.0)) } else { None }
        }
    }

    /// Only the type of the result tells rustc that the `&&T` is meant as a `&T`.
    #[allow(clippy::needless_borrow)]
    pub fn stepped<T: Grow>(start: &T, by: u32) -> Option<T> {
        Step(by).after(&start)
    }
}
use habits::*;

#[test]
fn a_struct_is_built_of_a_parameter_with_no_bounds() {
    agree!(PAIRS, |a: i32, b: i32| Counted::new(a).labelled().0, Counted::new((a, b)).labelled().1);
}

#[test]
fn the_expected_result_of_a_method_coerces_its_argument() {
    agree!(PAIRS, |a: i32, b: i32| stepped(&(a as u32), b as u32));
}
