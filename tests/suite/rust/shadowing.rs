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
    #[allow(clippy::wrong_self_convention)]
    fn to_be(self) -> Self
    where
        Self: Sized,
    {
        self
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
        (n as f32).to_be(),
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
        Diverges "`u32` may have a method `to_be`": n.to_be();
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
