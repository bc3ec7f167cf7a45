//! Rust's own compound types: tuples, `Option`, `Result` and references.

use super::numeric::by_parts;
use super::{Declaration, Declared, Describe, Field, GpuType, TypeOf, Variant};
use crate::Diagnostic;
use crate::capability::Mask;
use crate::diagnostic::problem;
use crate::ir::{Extent, Member, Type, Types, Words};
use glam::EulerRot;
use std::array::TryFromSliceError;
use std::cmp;
use std::marker::PhantomData;
use std::num::TryFromIntError;
use std::sync::atomic::Ordering;

/// A name such as `Option_f32`, which tells apart the instances of one generic type.
fn instance_name(types: &Types, name: &str, arguments: &[Type]) -> String {
    let names: Vec<String> = arguments.iter().map(|&ty| types.name(ty)).collect();
    let words = names.iter().flat_map(|name| name.split(|c: char| !c.is_alphanumeric()));
    // The scalar of a float vector goes without saying.
    let words = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let words =
        ["2", "3", "4"].iter().fold(words, |words, n| words.replace(&format!("{n}_f32"), n));
    format!("{name}_{}", words.chars().take(40).collect::<String>())
}

/// The IR type of a tuple with these elements.
pub fn tuple_type(types: &mut Types, elements: &[Type]) -> Result<Type, Diagnostic> {
    if elements.is_empty() {
        return types.structure("Unit", vec![Member::new("unused", Type::U32)]);
    }
    let members = elements.iter().enumerate().map(|(at, &ty)| Member::new(&format!("_{at}"), ty));
    types.structure(&instance_name(types, "Tuple", elements), members.collect())
}

macro_rules! tuples {
    ($(($($element:ident $at:tt)*))*) => {$(
        impl<$($element: Describe),*> Describe for ($($element,)*) {
            const NEEDS: Mask = Mask::NONE$(.or($element::NEEDS))*;

            fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
                let elements = [$($element::describe(types)?),*];
                tuple_type(types, &elements)
            }
        }

        impl<$($element: GpuType),*> GpuType for ($($element,)*) {
            fn write_words(&self, put: &mut impl FnMut(u32)) {
                $(self.$at.write_words(put);)*
            }

            fn read_words(next: &mut impl FnMut() -> u32) -> Self {
                ($($element::read_words(next),)*)
            }
        }
    )*};
}

tuples! {
    (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6) (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}

macro_rules! units {
    ($([$($generics:tt)*] $type:ty = $value:expr;)*) => {$(
        impl<$($generics)*> Describe for $type {
            fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
                tuple_type(types, &[])
            }
        }

        impl<$($generics)*> GpuType for $type {
            fn write_words(&self, put: &mut impl FnMut(u32)) {
                put(0);
            }

            fn read_words(next: &mut impl FnMut() -> u32) -> Self {
                next();
                $value
            }
        }
    )*};
}
units! {
    [] () = ();
    [T: ?Sized + 'static] PhantomData<T> = PhantomData;
    [] TryFromIntError = u8::try_from(-1).unwrap_err();
    [] TryFromSliceError = <[u8; 1]>::try_from(&[][..]).unwrap_err();
}

/// The IR type of an `Option` of this type.
pub fn option_type(types: &mut Types, value: Type) -> Result<Type, Diagnostic> {
    let members = vec![Member::new("is_some", Type::BOOL), Member::new("value", value)];
    types.structure(&instance_name(types, "Option", &[value]), members)
}

impl<T: Describe> Describe for Option<T> {
    const NEEDS: Mask = T::NEEDS;

    fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
        let value = T::describe(types)?;
        option_type(types, value)
    }
}

/// Appends the scalars of a variant's field: its own if that is the variant, or else zeros.
pub fn write_payload<T: GpuType>(value: Option<&T>, put: &mut impl FnMut(u32)) {
    match value {
        Some(value) => value.write_words(put),
        None => {
            _ = T::read_words(&mut || {
                put(0);
                0
            })
        }
    }
}

impl<T: GpuType> GpuType for Option<T> {
    fn write_words(&self, put: &mut impl FnMut(u32)) {
        self.is_some().write_words(put);
        write_payload(self.as_ref(), put);
    }

    fn read_words(next: &mut impl FnMut() -> u32) -> Self {
        bool::read_words(next).then_some(T::read_words(next))
    }
}

impl<T: GpuType, E: GpuType> Declared for Result<T, E> {
    const DECLARATION: &Declaration = &Declaration {
        name: "Result",
        variants: &[
            Variant { name: "Ok", fields: &[Field::new("_0")] },
            Variant { name: "Err", fields: &[Field::new("_0")] },
        ],
        origin: None,
    };
    const TYPE: Option<TypeOf> = Some(Self::describe);

    fn example(variant: u32) -> Option<Self> {
        super::example_of(variant)
    }
}

impl<T: GpuType, E: GpuType> Describe for Result<T, E> {
    const NEEDS: Mask = T::NEEDS.or(E::NEEDS);

    fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
        let fields = [T::describe(types)?, E::describe(types)?];
        Self::DECLARATION.ty(types, &fields)
    }
}

impl<T: GpuType, E: GpuType> GpuType for Result<T, E> {
    fn write_words(&self, put: &mut impl FnMut(u32)) {
        self.is_err().write_words(put);
        write_payload(self.as_ref().ok(), put);
        write_payload(self.as_ref().err(), put);
    }

    fn read_words(next: &mut impl FnMut() -> u32) -> Self {
        let (is_err, value, error) = <(bool, T, E)>::read_words(next);
        if is_err { Err(error) } else { Ok(value) }
    }
}

/// A shared reference that is stored is a copy of what it points to, which cannot change meanwhile.
impl<T: Describe + ?Sized> Describe for &T {
    const NEEDS: Mask = T::NEEDS;
    const BITS: u8 = T::BITS;

    fn describe(types: &mut Types) -> Result<Type, Diagnostic> {
        T::describe(types)
    }
}

/// What a `const` or `static` in a `#[shader]` function can be.
#[diagnostic::on_unimplemented(
    message = "a shader cannot hold a constant of type `{Self}`",
    note = "for a type of your own add `#[derive(GpuType)]`, and for a type parameter `: GpuType`"
)]
pub trait ConstantValue: 'static {
    /// See [`Describe::NEEDS`].
    const NEEDS: Mask = Mask::NONE;
    /// See [`Describe::BITS`].
    #[doc(hidden)]
    const BITS: u8 = 0;

    /// Its type and its scalars.
    fn constant(&self, types: &mut Types) -> Result<(Type, Words), Diagnostic>;
}

impl<T: GpuType> ConstantValue for T {
    const NEEDS: Mask = <T as Describe>::NEEDS;
    const BITS: u8 = <T as Describe>::BITS;

    fn constant(&self, types: &mut Types) -> Result<(Type, Words), Diagnostic> {
        Ok((T::describe(types)?, self.to_words()))
    }
}

impl<T: GpuType> ConstantValue for &'static [T] {
    const NEEDS: Mask = <T as Describe>::NEEDS;

    fn constant(&self, types: &mut Types) -> Result<(Type, Words), Diagnostic> {
        let (element, length) = (T::describe(types)?, self.len().try_into().unwrap_or(u32::MAX));
        Ok((
            types.array(element, Some(Extent::Fixed(length)))?,
            self.iter().flat_map(T::to_words).collect(),
        ))
    }
}

impl<T: GpuType, const N: usize> ConstantValue for &'static [T; N] {
    const NEEDS: Mask = <T as Describe>::NEEDS;

    fn constant(&self, types: &mut Types) -> Result<(Type, Words), Diagnostic> {
        (*self).constant(types)
    }
}

/// The argument of an atomic's methods, which a shader only checks.
impl ConstantValue for Ordering {
    fn constant(&self, _: &mut Types) -> Result<(Type, Words), Diagnostic> {
        if *self == Self::Relaxed {
            return Ok((Type::U32, 0_u32.to_words()));
        }
        let problem = problem!(NotAShader, "a shader's atomics cannot be `{self:?}`");
        Err(problem.help("use `Ordering::Relaxed`, and a barrier to order other memory"))
    }
}

impl Describe for cmp::Ordering {
    const HAS_NEGATIVE_DISCRIMINANT: bool = true;

    fn describe(_: &mut Types) -> Result<Type, Diagnostic> {
        Ok(Type::U32)
    }
}

by_parts!(@words cmp::Ordering, i32, |order| order as i32, |sign: i32| sign.cmp(&0));

impl Describe for EulerRot {
    fn describe(_: &mut Types) -> Result<Type, Diagnostic> {
        Ok(Type::U32)
    }
}

impl GpuType for EulerRot {
    fn write_words(&self, put: &mut impl FnMut(u32)) {
        put(*self as u32);
    }

    fn read_words(next: &mut impl FnMut() -> u32) -> Self {
        use EulerRot::*;
        let all = [
            ZYX, ZXY, YXZ, YZX, XYZ, XZY, ZYZ, ZXZ, YXY, YZY, XYX, XZX, ZYXEx, ZXYEx, YXZEx, YZXEx,
            XYZEx, XZYEx, ZYZEx, ZXZEx, YXYEx, YZYEx, XYXEx, XZXEx,
        ];
        all.get(next() as usize).copied().unwrap_or(all[0])
    }
}
