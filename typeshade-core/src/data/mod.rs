//! The Rust types that stand for a shader's types, and their bytes in a buffer.

#[cfg(feature = "all-glam")]
mod all_glam;
mod bytes;
mod compound;
mod declaration;
mod halves;
mod numeric;
mod packed;
mod resources;
mod sampling;
mod widths;

pub use bytes::{Codec, decode_slice, encode, encode_slice};
pub use compound::{ConstantValue, option_type, tuple_type, write_payload};
pub use declaration::{
    Declaration, Declared, Field, Origin, TypeOf, Variant, Visibility, example_of,
};
pub use halves::*;
pub use numeric::*;
pub use packed::Packing;
pub use resources::*;
pub use sampling::*;
pub use widths::Wide;

use crate::Diagnostic;
use crate::capability::Mask;
use crate::ir::{Extent, Scalar, Type, Types, Words};
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};

/// A Rust type that stands for a shader's type: a [`GpuType`], a slice, a texture or a sampler.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that a shader has",
    note = "shaders have `bool`, numbers of up to 64 bits, and types made of them",
    note = "glam's `DVec3`, `U8Vec4` and their kin need typeshade's feature `all-glam`",
    note = "for a type of your own add `#[derive(GpuType)]`, and for a type parameter `: GpuType`"
)]
pub trait Describe {
    /// What using it needs, for the gate that runs at compile time.
    const NEEDS: Mask = Mask::NONE;
    /// What it needs besides, as an entry's input or output.
    const INTERFACE_NEEDS: Mask = Mask::NONE;

    /// Whether it is an enum with a negative discriminant, which a cast to `usize` extends.
    #[doc(hidden)]
    const HAS_NEGATIVE_DISCRIMINANT: bool = false;

    /// The bits of each of its numbers if those are 8, 16 or 64 on every CPU, and otherwise 0. The IR
    /// does not tell a `u8` from a `u32`, nor a `u64` from a `usize`.
    #[doc(hidden)]
    const BITS: u8 = 0;

    /// Its type in the IR.
    fn describe(types: &mut Types) -> Result<Type, Diagnostic>;
}

/// A Rust value that a shader can hold. Derive it for a struct or an enum.
///
/// Only its scalars are passed on, never its memory, so it needs no `repr` and no padding fields.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a value that a shader can hold",
    note = "for a type of your own add `#[derive(GpuType)]`, and for a type parameter `: GpuType`"
)]
pub trait GpuType: Describe + Sized + 'static {
    /// Hands over its scalars, in the order and form of [`Words`].
    fn write_words(&self, put: &mut impl FnMut(u32));

    /// Makes one from its scalars.
    fn read_words(next: &mut impl FnMut() -> u32) -> Self;

    /// Its scalars.
    fn to_words(&self) -> Words {
        let mut words = Words::new();
        self.write_words(&mut |word| words.push(word));
        words
    }
}

impl<T: Describe, const N: usize> Describe for [T; N] {
    const NEEDS: Mask = T::NEEDS;
    const BITS: u8 = T::BITS;

    fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
        let element = T::describe(types)?;
        types.array(element, Some(Extent::Fixed(N.try_into().unwrap_or(u32::MAX))))
    }
}

impl<T: GpuType, const N: usize> GpuType for [T; N] {
    #[inline(always)]
    fn write_words(&self, put: &mut impl FnMut(u32)) {
        self.iter().for_each(|element| element.write_words(put));
    }

    fn read_words(next: &mut impl FnMut() -> u32) -> Self {
        std::array::from_fn(|_| T::read_words(next))
    }
}

impl<T: GpuType> Describe for [T] {
    const NEEDS: Mask = T::NEEDS;

    fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
        let element = T::describe(types)?;
        match Packing::of_element(element, T::BITS) {
            Some(packing) => packing.ty(types),
            None => types.array(element, None),
        }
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
            const NEEDS: Mask = Mask::ATOMIC;

            fn describe(_: &mut Types) -> Result<Type, Diagnostic> {
                Ok(Type::Atomic(Scalar::$scalar))
            }
        }

        impl GpuType for $atomic {
            fn write_words(&self, put: &mut impl FnMut(u32)) {
                self.load(Ordering::Relaxed).write_words(put);
            }

            fn read_words(next: &mut impl FnMut() -> u32) -> Self {
                Self::new($value::read_words(next))
            }
        }
    )*};
}
atomics! { AtomicU32 u32 U32; AtomicI32 i32 I32; }
