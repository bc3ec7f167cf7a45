//! On the GPU a clone is a copy. No trait shows that it is one on the CPU, so this tries it.

use crate::slot::{One, Slot};
use typeshade_core::data::GpuType;

/// Applies to a type that can be tried, and is looked at first.
pub trait Tried {
    /// Whether cloning leaves a few values as they are.
    fn clones_as_a_copy(&self) -> bool;
}

impl<T: GpuType + Clone> Tried for Slot<One<T>> {
    fn clones_as_a_copy(&self) -> bool {
        [0, 1, 2, 1_f32.to_bits()].into_iter().all(|first| {
            let mut words = first..;
            let value = T::read_words(&mut || words.next().unwrap_or(first));
            value.clone().to_words() == value.to_words()
        })
    }
}

/// Applies to the rest: references and closures.
pub trait Untried {
    /// It is taken to.
    fn clones_as_a_copy(&self) -> bool {
        true
    }
}

impl<T> Untried for &Slot<One<T>> {}
