//! The numbers that no GPU has: those of 8, 16 and 64 bits.
//!
//! A narrow integer is a `u32` or an `i32` that stays within its range. An `i64` and an `f64` are each
//! a struct around their bits, so that no operation of the IR can take them for a `u64`.

use super::numeric::by_parts;
use super::{Declaration, Declared, Describe, Field, GpuType, TypeOf, Variant};
use crate::Diagnostic;
use crate::capability::Mask;
use crate::ir::{Type, Types};
use std::num::Wrapping;

/// A number that is a struct around its 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wide {
    /// `i64` and `isize`.
    I64,
    /// `f64`.
    F64,
}

impl Wide {
    fn declaration(self) -> &'static Declaration {
        const BITS: &[Variant] = &[Variant { name: "", fields: &[Field::new("bits")] }];
        match self {
            Self::I64 => &Declaration { name: "i64", variants: BITS, origin: None },
            Self::F64 => &Declaration { name: "f64", variants: BITS, origin: None },
        }
    }

    /// Its IR type.
    pub fn ty(self, types: &mut Types) -> Result<Type, Diagnostic> {
        self.declaration().ty(types, &[Type::U64])
    }

    /// The one that an IR type is, if any.
    pub fn of(types: &Types, ty: Type) -> Option<Self> {
        let name = types.declaration(ty).filter(|own| own.origin.is_none())?.name;
        [Self::I64, Self::F64].into_iter().find(|wide| wide.declaration().name == name)
    }
}

macro_rules! narrow {
    ($($type:ident as $word:ident;)*) => {$(
        impl Describe for $type {
            const BITS: u8 = Self::BITS as u8;

            fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
                $word::describe(types)
            }
        }

        by_parts!(@words $type, $word, $word::from, |word| word as Self);
    )*};
}

narrow! { u8 as u32; u16 as u32; i8 as i32; i16 as i32; }

macro_rules! wide {
    ($($type:ident: $bits:literal $describe:expr;)*) => {$(
        impl Describe for $type {
            const BITS: u8 = $bits;

            fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
                $describe(types)
            }
        }
    )*};
}

wide! {
    u64: 64 |_| Ok(Type::U64);
    i64: 64 |types| Wide::I64.ty(types);
    f64: 64 |types| Wide::F64.ty(types);
    isize: 0 i64::describe;
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

fn of_halves([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// A `usize` has 64 bits in a shader. On a host where it has fewer, its `MAX` stands for the shader's.
fn widened(number: usize) -> u64 {
    if number == usize::MAX { u64::MAX } else { number as u64 }
}

by_parts!(usize, Type::U64, u64, widened, |wide| Self::try_from(wide).unwrap_or(Self::MAX));
by_parts!(@words u64, [u32; 2], halves, of_halves);
by_parts!(@words i64, u64, i64::cast_unsigned, u64::cast_signed);
by_parts!(@words f64, u64, f64::to_bits, f64::from_bits);
by_parts!(@words isize, i64, |number| number as i64, |wide| wide as Self);

impl<T: Describe> Declared for Wrapping<T> {
    const DECLARATION: &Declaration = &Declaration {
        name: "Wrapping",
        variants: &[Variant { name: "", fields: &[Field::new("_0")] }],
        origin: None,
    };
    const TYPE: Option<TypeOf> = Some(Self::describe);
}

impl<T: Describe> Describe for Wrapping<T> {
    const BITS: u8 = T::BITS;

    fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
        let inner = T::describe(types)?;
        Self::DECLARATION.ty(types, &[inner])
    }
}

impl<T: GpuType> GpuType for Wrapping<T> {
    fn write_words(&self, put: &mut impl FnMut(u32)) {
        self.0.write_words(put);
    }

    fn read_words(next: &mut impl FnMut() -> u32) -> Self {
        Self(T::read_words(next))
    }
}
