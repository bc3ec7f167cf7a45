//! A trait's method where a plain inherent one may hide it. `tests/ui/cases/shadowed.rs` has the cases that
//! rustc refuses.

use typeshade::prelude::*;

#[derive(Clone, Copy, GpuType)]
struct Own(u32);

impl Own {
    fn rank(&self) -> u32 {
        2
    }

    fn tier(&self) -> u32 {
        2
    }

    fn depth(&self) -> u32 {
        2
    }

    fn expect(self, _: &str) -> u32 {
        2
    }
}

#[shader]
impl Own {
    fn unwrap(self) -> u32 {
        1
    }
}

#[derive(Clone, Copy, GpuType)]
struct Moved<S>(S);

impl<S> Moved<S> {
    fn mapped(self, _: impl Fn(u32) -> u32) -> u32 {
        2
    }
}

#[shader]
trait Ranked {
    fn rank(&self) -> u32;

    fn tier(&self) -> u32 {
        3
    }

    /// The integers have one too, which the library leaves out.
    fn overflowing_rem(self, _: Self) -> (Self, bool)
    where
        Self: Sized,
    {
        (self, true)
    }
}

#[shader]
impl<T: Copy> Ranked for T {
    fn rank(&self) -> u32 {
        1
    }
}

#[shader]
fn of_any<T: Copy>(value: T, other: impl Ranked) -> u32 {
    value.rank() + 10 * value.tier() + 100 * other.rank()
}

#[shader]
fn of_its_own<T>(_: T, own: Own) -> u32 {
    own.rank()
}

#[shader]
trait Field: Sized {
    fn at(self) -> u32;

    fn join<B: Field>(self, other: B, last: impl Field) -> u32 {
        self.at() + other.at() + last.at()
    }

    fn mapped(self, change: impl Fn(u32) -> u32) -> u32 {
        change(self.at())
    }
}

#[shader]
impl Field for Own {
    fn at(self) -> u32 {
        self.0
    }
}

#[shader]
impl<S: Field> Field for Moved<S> {
    fn at(self) -> u32 {
        self.0.at() + 1
    }
}

#[shader]
impl Field for &Own {
    fn at(self) -> u32 {
        self.0 + 7
    }
}

#[shader]
impl<S> From<S> for Moved<S> {
    fn from(inner: S) -> Self {
        Self(inner)
    }
}

type Same<T> = T;

#[shader]
trait Aliased {
    fn depth(&self) -> u32;
}

#[shader]
impl<T: Copy> Aliased for Same<T> {
    fn depth(&self) -> u32 {
        1
    }
}

#[test]
fn a_method_that_nothing_hides_is_called() {
    agree!(
        [(0,), (5,)],
        |n: u32| (n.rank(), Vec2::ONE.tier(), (n, n).rank()),
        (n as f32).overflowing_rem(1.0),
        (Ranked::rank(&Own(n)), Ranked::tier(&Own(n)), of_any(Own(n), Own(n))),
        (Own(n).mapped(|at| at * 3), Field::mapped(Moved(Own(n)), |at| at * 3)),
        Moved(Own(n)).join(Own(2), Moved(Own(3))),
        (&Own(n)).at(),
        {
            let moved: Moved<Own> = Own(n).into();
            moved.at()
        },
    );
}

#[test]
fn a_method_that_may_be_hidden_is_refused() {
    refused! { |n|
        Diverges "`Trait::rank(&value)`": Own(n).rank();
        Diverges "`Trait::tier(&value)`": Own(n).tier();
        Diverges "`Trait::rank(&value)`": of_its_own(Own(n), Own(n));
        Diverges "`Trait::depth(&value)`": Own(n).depth();
        Diverges "this `expect` is not": Own(n).expect("a number");
        Diverges "`u32` may have a method `overflowing_rem`": n.overflowing_rem(3).0;
        Diverges "`Trait::mapped(&value)`": Moved(Own(n)).mapped(|at| at);
    }
}

#[test]
fn a_write_to_a_temporary_is_refused() {
    refused! { |n|
        NotAShader "part of a temporary": {
            uvec2(n, n).x = 1;
            n
        };
    }
}

/// With no prelude, so `FloatExt` is not in scope.
#[shader]
mod extensions {
    use typeshade::glam::{Vec2, vec2};

    pub trait Extension: Copy {
        /// glam has it of `Vec2`'s own, and in `FloatExt`.
        fn step(self, other: Self) -> Self;
        /// Both types have their own.
        fn sin(self) -> Self;

        fn saturate(self) -> Self {
            Extension::sin(self)
        }

        /// Their own takes other arguments.
        fn max(self) -> Self {
            self
        }
    }

    impl Extension for f32 {
        fn step(self, other: Self) -> Self {
            self * 10.0 + other
        }

        fn sin(self) -> Self {
            self.sin() + 100.0
        }
    }

    impl Extension for Vec2 {
        fn step(self, other: Self) -> Self {
            vec2(self.x.step(other.x), self.y.step(other.y))
        }

        fn sin(self) -> Self {
            self.sin() + 200.0
        }
    }

    fn of_any<T: Extension>(value: T) -> [T; 3] {
        [value.step(value), value.sin(), value.max()]
    }

    pub fn of_scalars(x: f32, borrowed: &f32) -> [[f32; 3]; 3] {
        [
            [x.step(1.0), x.sin(), x.saturate()],
            [borrowed.step(2.0), borrowed.sin(), x.max(0.5)],
            of_any(x),
        ]
    }

    pub fn of_vectors(v: Vec2, borrowed: &mut Vec2) -> [[Vec2; 3]; 3] {
        [
            [v.step(Vec2::ONE), v.sin(), v.saturate()],
            [borrowed.step(v), Extension::step(v, v), v.max(Vec2::ZERO)],
            of_any(v),
        ]
    }
}

#[test]
#[allow(clippy::needless_borrow)]
fn a_trait_shares_names_with_the_library_and_rust_decides() {
    agree!(
        [(0.25,), (-1.5,)],
        |x: f32| extensions::of_scalars(x, &(x + 1.0)),
        extensions::of_vectors(vec2(x, 2.0), &mut vec2(1.0, x)),
        [x.step(0.0), x.saturate(), f32::lerp(x, 2.0, 0.5), (&x).lerp(1.0, 0.25)],
    );
}
