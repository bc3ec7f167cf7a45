//! The Rust types that stand for a shader's types, and their bytes in a buffer.

mod bytes;
mod numeric;
mod resources;

pub use bytes::{decode_slice, encode, encode_slice};
pub use numeric::*;
pub use resources::*;

use crate::Diagnostic;
use crate::ir::{Extent, Scalar, Type, Types, Words};
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};

/// A Rust type that stands for a shader's type: a [`GpuType`], a slice, a texture or a sampler.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that a shader has",
    note = "for a struct of your own, add `#[derive(GpuType)]`"
)]
pub trait Describe {
    /// Its type in the IR.
    fn describe(types: &mut Types) -> Result<Type, Diagnostic>;
}

/// A Rust value that a shader can hold. Derive it for a struct.
///
/// Only its scalars are passed on, never its memory, so it needs no `repr` and no padding fields.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a value that a shader can hold",
    note = "for a struct of your own, add `#[derive(GpuType)]`"
)]
pub trait GpuType: Describe + Sized {
    /// Appends its scalars, in the order and form of [`Words`].
    fn write_words(&self, words: &mut Words);

    /// Makes one from its scalars.
    fn read_words(next: &mut impl FnMut() -> u32) -> Self;

    /// Its scalars.
    fn to_words(&self) -> Words {
        let mut words = Words::new();
        self.write_words(&mut words);
        words
    }
}

impl<T: GpuType, const N: usize> Describe for [T; N] {
    fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
        let element = T::describe(types)?;
        types.array(element, Some(Extent::Fixed(N.try_into().unwrap_or(u32::MAX))))
    }
}

impl<T: GpuType, const N: usize> GpuType for [T; N] {
    fn write_words(&self, words: &mut Words) {
        self.iter().for_each(|element| element.write_words(words));
    }

    fn read_words(next: &mut impl FnMut() -> u32) -> Self {
        std::array::from_fn(|_| T::read_words(next))
    }
}

impl<T: GpuType> Describe for [T] {
    fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
        let element = T::describe(types)?;
        types.array(element, None)
    }
}

/// `AtomicU32` or `AtomicI32`.
pub trait AtomicType: GpuType {
    /// The integer that it holds.
    type Value: ScalarType;
}

macro_rules! atomics {
    ($($atomic:ident $value:ident $scalar:ident;)*) => {$(
        impl AtomicType for $atomic {
            type Value = $value;
        }

        impl Describe for $atomic {
            fn describe(_: &mut Types) -> Result<Type, Diagnostic> {
                Ok(Type::Atomic(Scalar::$scalar))
            }
        }

        impl GpuType for $atomic {
            fn write_words(&self, words: &mut Words) {
                self.load(Ordering::Relaxed).write_words(words);
            }

            fn read_words(next: &mut impl FnMut() -> u32) -> Self {
                Self::new($value::read_words(next))
            }
        }
    )*};
}
atomics! { AtomicU32 u32 U32; AtomicI32 i32 I32; }
