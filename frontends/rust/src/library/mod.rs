//! The shader versions of the methods of `f32`, the integers, glam's types, `Option` and so on.
//!
//! Each is written once, for every width, in Rust with no types. It differs from a `#[shader]` body
//! in these ways:
//!
//! - A capitalized call, such as `Min(a, b)`, is WGSL's built-in, with scalars spread over vectors.
//! - Comparisons and `as` work lane by lane, as WGSL's do. A literal takes the type beside it.
//! - `Self(..)` regroups the scalars of its arguments. An `if` with no `else` yields zero otherwise.
//! - A `priv fn` is for the library alone. Any other must be a real method of each type of its table.
//!   `#[only(A, B)]` names the types that have it, where the others do not. `#[except(A)]` takes
//!   some from the table's `#[of(A, B)]`.
//! - `#[of_a_trait]` marks what is a trait's method, and so hides none of the author's.
//! - In a signature, `Of` is the type that has the method, and `as` gives the [`Context`] in its place.
//! - A body of one expression is inlined. A method with no body is in `lower/natives.rs`.

mod affine;
#[cfg(feature = "all-glam")]
mod all_glam;
mod bits;
mod conversions;
mod elementary;
pub mod float_ext;
mod floats;
mod integers;
pub mod lookup;
mod matrices;
mod nan;
mod orders;
mod resources;
mod rounding;
mod rust;
mod vectors;
mod wide;

pub(crate) use orders::extreme;
pub use orders::{PartialOrders, TotalOrders};
pub(crate) use rounding::PRECISE;

use crate::definition::{Def, Target};
use crate::gate::same_text;
use crate::shadowing::{MayHide, never_hides};
use crate::{Callee, Hole, Link, Needs};
use std::marker::PhantomData;
use typeshade_core::data::Describe;
use typeshade_core::ir::{Scalar, Type};

/// What `library!` and the `impl`s beside it use.
mod support {
    pub(super) use super::{Method, Table, lookup};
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
    /// The names of those that users can call.
    const PUBLIC: &[&str];
}

/// What the lowering gets to know of a call: a type for `Self`, or a comparison.
pub trait Context {
    /// Its target is that type.
    const HOLE: Hole;
}

impl<S: Describe + ?Sized> Context for S {
    const HOLE: Hole = Hole { bits: S::BITS, ..Hole::new(Target::Type(S::describe), S::NEEDS) };
}

/// A slice or a range.
pub trait Elements {
    /// What it holds.
    type Element;
}

/// The method numbered `INDEX` of the table `T`, in the [`Context`] `C`.
pub struct Method<T, C: ?Sized, const INDEX: usize>(PhantomData<T>, PhantomData<C>);

impl<T: Table, C: Context + ?Sized, const INDEX: usize> Callee for Method<T, C, INDEX> {
    const LINK: Link = {
        let def = &T::METHODS[INDEX];
        let Target::Type(ty) = C::HOLE.target else { unreachable!() };
        let needs = Needs::of(def.name, def.holes).mask.or(C::HOLE.needs);
        Link::Known(Hole { target: Target::Library(def, ty), needs, ..C::HOLE })
    };
    // An iterator of the author's tells for itself what hides these.
    const MAY_HIDE: Option<MayHide> = Some(never_hides);
}

/// The number of a table's method.
pub const fn position<T: Table>(name: &str) -> usize {
    let mut at = 0;
    while !same_text(T::METHODS[at].name, name) {
        at += 1;
    }
    at
}

/// The traits of companions, for a twin to import.
pub(crate) mod companions {
    pub use super::{affine::companions::*, conversions::companions::*};
    pub use super::{bits::companions::*, floats::companions::*, integers::companions::*};
    pub use super::{matrices::companions::*, orders::companions::*, resources::companions::*};
    pub use super::{rust::companions::*, vectors::companions::*};
}

/// A table, as a value.
struct Listed {
    name: &'static str,
    methods: &'static [Def],
    public: &'static [&'static str],
    /// Whether the library's own calls look in the table, given what [`method`] is given.
    applies: fn(Type, bool) -> bool,
}

macro_rules! tables {
    ($($module:ident::$table:ident $applies:pat $(if $wide:literal)?,)*) => {
        const TABLES: &[Listed] = &[$(Listed {
            name: <$module::$table>::NAME,
            methods: <$module::$table>::METHODS,
            public: <$module::$table>::PUBLIC,
            applies: |ty, _is_wide| matches!(ty, $applies) $(&& _is_wide == $wide)?,
        }),*];
    };
}

use {Scalar::*, Type::*};

tables! {
    rust::HelpersTable Void,
    nan::NanHelpersTable Void,
    rounding::RoundingHelpersTable Void,
    elementary::ElementaryHelpersTable Void,
    wide::WideHelpersTable Void,
    affine::AffineHelpersTable Void,
    orders::OrderHelpersTable Void,
    floats::NumbersTable Type::Scalar(_) | Vector(..),
    floats::FloatsTable Type::Scalar(F32) | Vector(F32, _),
    floats::BlendsTable Type::Scalar(F32) | Vector(F32, _),
    floats::ScalarBlendsTable Type::Scalar(F32),
    floats::FloatScalarTable Type::Scalar(F32),
    floats::HalfTable Type::Scalar(F16),
    integers::IntegersTable Type::Scalar(I32 | U32) | Vector(I32 | U32, _),
    integers::SignedTable Type::Scalar(I32) | Vector(I32, _),
    integers::SignedScalarTable Type::Scalar(I32),
    integers::SignedVectorTable Vector(I32, _),
    integers::UnsignedTable Type::Scalar(U32) | Vector(U32, _),
    integers::UnsignedScalarTable Type::Scalar(U32),
    integers::IntegerScalarTable Type::Scalar(I32 | U32),
    integers::IntegerVectorTable Vector(I32 | U32, _),
    bits::Bits32Table Type::Scalar(I32 | U32) if false,
    bits::Bits64Table Type::Scalar(I32 | U32) if true,
    bits::BytesTable Type::Scalar(_),
    conversions::Casts2Table Invalid,
    conversions::Casts3Table Invalid,
    conversions::Casts4Table Invalid,
    vectors::VectorsTable Vector(..),
    vectors::NumberVectorTable Vector(..),
    vectors::Vector2Table Vector(_, 2),
    vectors::Vector3Table Vector(_, 3),
    vectors::Vector4Table Vector(_, 4),
    vectors::Lanes2Table Vector(_, 2),
    vectors::Lanes3Table Vector(_, 3),
    vectors::Lanes4Table Vector(_, 4),
    vectors::DirectedTable Vector(..),
    vectors::TurningTable Vector(_, 2),
    vectors::HomogeneousTable Vector(_, 4),
    vectors::HalfVectorTable Invalid,
    vectors::MasksTable Vector(Bool, _),
    vectors::FloatVectorTable Vector(F32, _),
    vectors::PlaneTable Vector(F32, 2),
    vectors::SpaceTable Vector(F32, 3),
    matrices::MatricesTable Matrix { .. },
    matrices::Matrix2Table Matrix { columns: 2, .. },
    matrices::Matrix3Table Matrix { columns: 3, .. },
    matrices::Matrix4Table Matrix { columns: 4, .. },
    matrices::QuaternionTable Invalid,
    affine::AffinesTable Invalid,
    affine::PlaneAffineTable Invalid,
    affine::SpaceAffineTable Invalid,
    rust::ClonesTable Invalid,
    rust::CollectionsTable Invalid,
    rust::BooleansTable Type::Scalar(Bool),
    rust::OptionsTable Struct(_),
    rust::ResultsTable Invalid,
    rust::SlicesTable Array(_),
    rust::ArraysTable Array(_),
    rust::IteratorsTable Invalid,
    rust::ExactChunksTable Invalid,
    orders::PartialOrdersTable Invalid,
    orders::TotalOrdersTable Invalid,
    orders::OrderingsTable Invalid,
    orders::ExtremesTable Invalid,
    orders::SearchesTable Array(_),
    orders::RangesTable Invalid,
    resources::AtomicsTable Atomic(_),
    resources::TexturesTable Type::Texture(_),
}

/// The method that the library's own `value.name()` means. The helpers are those of `Type::Void`.
///
/// A value with lanes of 64 bits `is_wide`, and goes by the type that it would have with 32.
pub(crate) fn method(ty: Type, is_wide: bool, name: &str) -> Option<&'static Def> {
    let tables = TABLES.iter().filter(|table| (table.applies)(ty, is_wide));
    tables.flat_map(|table| table.methods).find(|def| def.name == name)
}

/// A method of `Quat`, whose IR type is that of `Vec4`.
pub(crate) fn quaternion(name: &str) -> Option<&'static Def> {
    matrices::QuaternionTable::METHODS.iter().find(|def| def.name == name)
}

/// The name of each table with the name of each of its public methods, for the tests that hold them to the
/// real ones.
pub fn methods() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLES.iter().flat_map(|table| table.public.iter().map(|&method| (table.name, method)))
}
