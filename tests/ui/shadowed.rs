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

fn main() {}
