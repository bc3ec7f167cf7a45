//! In each of these a plain inherent method hides a `#[shader]` trait's.
#![allow(unused)]
use typeshade::{GpuType, shader};

#[derive(Clone, Copy, GpuType)]
struct Own(u32);

#[derive(Clone, Copy, GpuType)]
struct Wrapped<T>(T);

impl Own {
    fn generic<A>(&self, _: A) {}
    fn of_a_generic_trait(&self, _: u32) {}
    fn of_a_reference(&self) {}
}

impl Wrapped<u32> {
    fn of_one_instance(&self) {}
}

impl<T: Copy> Wrapped<T> {
    fn of_some_instances(&self) {}
}

#[shader]
trait Generic {
    fn generic<A: Copy>(&self, _: A) {}
}

#[shader]
impl Generic for Own {}

#[shader]
trait GenericTrait<A> {
    fn of_a_generic_trait(&self, _: A) {}
}

#[shader]
impl GenericTrait<u32> for Own {}

#[shader]
trait Borrowed {
    fn of_a_reference(self);
}

#[shader]
impl Borrowed for &Own {
    fn of_a_reference(self) {}
}

#[shader]
trait Instances {
    fn of_one_instance(&self);
    fn of_some_instances(&self) {}
}

#[shader]
impl<T> Instances for Wrapped<T> {
    fn of_one_instance(&self) {}
}

#[shader]
#[derive(Clone, GpuType)]
struct Cloned<T>(T);

impl Cloned<u32> {
    fn clone(&self) -> Self {
        Self(0)
    }

    fn into(self) -> u32 {
        0
    }
}

#[shader]
impl<T> From<Cloned<T>> for u32 {
    fn from(_: Cloned<T>) -> u32 {
        1
    }
}

#[shader]
fn by_an_inherent_into(cloned: Cloned<u32>) -> u32 {
    cloned.into()
}

trait Expecting {
    fn expect(&self, _: &str) -> u32 {
        0
    }
}

impl Expecting for Option<u32> {}

#[shader]
fn by_a_plain_expect(number: &Option<u32>) -> u32 {
    number.expect("a number")
}

fn main() {}

/// `FloatExt` is not in scope, so the CPU calls this trait's method.
mod plain_extension {
    trait Plain {
        fn saturate(self) -> f32;
    }

    impl Plain for f32 {
        fn saturate(self) -> f32 {
            2.0
        }
    }

    #[typeshade::shader]
    fn calls_it(x: f32) -> f32 {
        x.saturate()
    }
}

/// On a literal with no type yet, Rust finds only the trait's method.
#[typeshade::shader]
mod open_literal {
    trait Real {
        fn sin(self) -> f32;
    }

    impl Real for f32 {
        fn sin(self) -> f32 {
            2.0
        }
    }

    fn calls_it() -> f32 {
        let x = 0.5;
        x.sin()
    }
}

#[typeshade::shader]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, typeshade::GpuType)]
struct Level(u32);

impl Level {
    fn max(self, _: Self) -> Self {
        self
    }
}
