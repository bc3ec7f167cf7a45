//! The shader versions of the methods of `f32`, the integers, glam's types, `Option` and so on.
//!
//! Each is written once, for every width, in Rust with no types. It differs from a `#[shader]` body
//! in these ways:
//!
//! - A capitalized call, such as `Min(a, b)`, is WGSL's built-in, with scalars spread over vectors.
//! - Comparisons and `as` work lane by lane, as WGSL's do. A literal takes the type beside it.
//! - `Self(..)` regroups the scalars of its arguments. An `if` with no `else` yields zero otherwise.
//! - A `priv fn` is for the library alone. Any other must be a real method of each type of its table.
//! - A body of one expression is inlined. A method with no body is in `lower/natives.rs`.

mod bits;
mod elementary;
mod floats;
mod integers;
mod matrices;
mod nan;
mod resources;
mod rounding;
mod rust;
mod vectors;

pub(crate) use rounding::PRECISE;

use crate::definition::{Def, Target};
use crate::gate::{each, same_text};
use crate::{Callee, Hole, Link, Needs};
use std::marker::PhantomData;
use typeshade_core::data::Describe;
use typeshade_core::ir::{Scalar, Type};

/// What `library!` and the `impl`s beside it use.
mod support {
    pub(super) use super::{Method, Table};
    pub(super) use crate::slot::any as never;
    pub(super) use crate::{AnyCall, Call, Def, Hole, resolution};
    pub(super) use typeshade_core::data::{Describe, HVec2, HVec3, HVec4};
    pub(super) use typeshade_core::glam::*;
    pub(super) use typeshade_core::ir::Intrinsic;
    pub(super) use typeshade_macros::library;

    macro_rules! implement {
        ($($table:ident: $($type:ty),*;)*) => {$($(
            impl $table for $type {}

            #[cfg(test)]
            const _: fn() = || {
                $table!($type);
            };
        )*)*};
    }
    pub(super) use implement;
}

/// The methods of one trait of companions.
pub trait Table {
    /// The trait's name.
    const NAME: &str;
    /// Its methods.
    const METHODS: &[Def];
}

/// The method numbered `INDEX` of the table `T`, on the type `S`.
pub struct Method<T, S: ?Sized, const INDEX: usize>(PhantomData<T>, PhantomData<S>);

impl<T: Table, S: Describe + ?Sized, const INDEX: usize> Callee for Method<T, S, INDEX> {
    const LINK: Link = {
        let def = &T::METHODS[INDEX];
        let needs = Needs::of(def.name, def.holes).mask.or(S::NEEDS);
        Link::Known(Hole::new(Target::Library(def, S::describe), needs))
    };
}

/// Each table, and the IR types that the library's own calls of its methods apply to.
macro_rules! tables {
    ($($module:ident::$table:ident $marker:ident $applies:pat,)*) => {
        /// The traits of companions, for a twin to import.
        pub(crate) mod companions {
            $(pub use super::$module::$table as _;)*
        }

        /// Each table's name, its methods, and whether it applies to a type.
        const TABLES: &[(&str, &[Def], fn(Type) -> bool)] =
            &[$((<$module::$marker>::NAME, <$module::$marker>::METHODS, |ty| matches!(ty, $applies))),*];
    };
}

use {Scalar::*, Type::*};

tables! {
    rust::Helpers HelpersTable Void,
    nan::NanHelpers NanHelpersTable Void,
    rounding::RoundingHelpers RoundingHelpersTable Void,
    elementary::ElementaryHelpers ElementaryHelpersTable Void,
    floats::Numbers NumbersTable Type::Scalar(_) | U64 | Vector(..),
    floats::Floats FloatsTable Type::Scalar(F32) | Vector(F32, _),
    floats::FloatScalar FloatScalarTable Type::Scalar(F32),
    floats::Half HalfTable Type::Scalar(F16),
    integers::Integers IntegersTable Type::Scalar(I32 | U32) | U64 | Vector(I32 | U32, _),
    integers::Signed SignedTable Type::Scalar(I32) | Vector(I32, _),
    integers::SignedScalar SignedScalarTable Type::Scalar(I32),
    integers::SignedVector SignedVectorTable Vector(I32, _),
    integers::Unsigned UnsignedTable Type::Scalar(U32) | U64 | Vector(U32, _),
    integers::Unsigned32 Unsigned32Table Type::Scalar(U32) | Vector(U32, _),
    integers::UnsignedScalar UnsignedScalarTable Type::Scalar(U32) | U64,
    integers::IntegerScalar IntegerScalarTable Type::Scalar(I32 | U32) | U64,
    integers::IntegerVector IntegerVectorTable Vector(I32 | U32, _),
    bits::Bits32 Bits32Table Type::Scalar(I32 | U32),
    bits::Bits64 Bits64Table U64,
    bits::Word WordTable Type::Scalar(U32),
    vectors::Vectors VectorsTable Vector(..),
    vectors::Vector2 Vector2Table Vector(_, 2),
    vectors::Vector3 Vector3Table Vector(_, 3),
    vectors::Vector4 Vector4Table Vector(_, 4),
    vectors::Swizzles2 Swizzles2Table Vector(_, 2),
    vectors::Swizzles3 Swizzles3Table Vector(_, 3),
    vectors::Swizzles4 Swizzles4Table Vector(_, 4),
    vectors::Masks MasksTable Vector(Bool, _),
    vectors::FloatVector FloatVectorTable Vector(F32, _),
    vectors::Plane PlaneTable Vector(F32, 2),
    vectors::Space SpaceTable Vector(F32, 3),
    matrices::Matrices MatricesTable Matrix { .. },
    matrices::Matrix2 Matrix2Table Matrix { columns: 2, .. },
    matrices::Matrix3 Matrix3Table Matrix { columns: 3, .. },
    matrices::Matrix4 Matrix4Table Matrix { columns: 4, .. },
    matrices::Quaternion QuaternionTable Invalid,
    rust::Clones ClonesTable Invalid,
    rust::Collections CollectionsTable Invalid,
    rust::Booleans BooleansTable Type::Scalar(Bool),
    rust::Options OptionsTable Struct(_),
    rust::Results ResultsTable Invalid,
    rust::Slices SlicesTable Array(_),
    rust::Arrays ArraysTable Array(_),
    rust::Iterators IteratorsTable Invalid,
    rust::Extremes ExtremesTable Invalid,
    rust::Ranges RangesTable Invalid,
    resources::Atomics AtomicsTable Atomic(_),
    resources::Textures TexturesTable Type::Texture(_),
}

/// The method that the library's own `value.name()` means. The helpers are those of `Type::Void`.
pub(crate) fn method(ty: Type, name: &str) -> Option<&'static Def> {
    let tables = TABLES.iter().filter(|(_, _, applies)| applies(ty));
    tables.flat_map(|(_, methods, _)| *methods).find(|def| def.name == name)
}

/// Whether any type has a method of this name.
pub const fn has(name: &str) -> bool {
    each!((_, methods, _) in TABLES => {
        each!(def in methods => {
            if def.name.len() == name.len() && same_text(def.name, name) {
                return true;
            }
        });
    });
    false
}

/// A method of `Quat`, whose IR type is that of `Vec4`.
pub(crate) fn quaternion(name: &str) -> Option<&'static Def> {
    matrices::QuaternionTable::METHODS.iter().find(|def| def.name == name)
}

/// The name of each table with the name of each of its methods, for the tests that hold them to the
/// real ones.
pub fn methods() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLES.iter().flat_map(|&(table, methods, _)| methods.iter().map(move |def| (table, def.name)))
}
