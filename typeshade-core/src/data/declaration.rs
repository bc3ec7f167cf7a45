//! Structs and enums as their author declared them, and the IR type that each becomes.

use super::{Describe, GpuType, HVec2, HVec3, HVec4};
use crate::Diagnostic;
use crate::ir::{Io, Member, Type, Types, VertexFormat};
use glam::*;
use std::any::Any;

/// Makes an IR type, as [`Describe::describe`](super::Describe::describe) does.
pub type TypeOf = fn(&mut Types) -> Result<Type, Diagnostic>;

/// A struct or an enum, without the types of its fields. `#[derive(GpuType)]` writes one.
///
/// A struct is the struct of its fields. An enum with no fields is its discriminant, as a `u32`.
/// Any other enum is a struct of the variant's number and then the fields of every variant, all but
/// one variant's being zero.
#[derive(Debug)]
pub struct Declaration {
    /// Its name.
    pub name: &'static str,
    /// An enum's variants, or the one of a struct, which has no name.
    pub variants: &'static [Variant],
    /// Present for a type with `#[derive(GpuType)]`.
    pub origin: Option<Origin>,
}

/// Which Rust type a [`Declaration`] is of.
#[derive(Debug)]
pub struct Origin {
    /// Gives its path, with its generic arguments.
    pub type_name: fn() -> &'static str,
    /// The path of the module that declares it.
    pub module: &'static str,
    /// Gives the code that Rust runs for it unasked, in the Rust front end's own terms.
    pub implicit: fn() -> Box<dyn Any>,
}

/// Where a field can be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// `pub`.
    Public,
    /// `pub(crate)`.
    Crate,
    /// `pub(super)` or `pub(in path)`.
    Restricted,
    /// In its own module, and those inside that.
    Private,
}

/// One variant of an enum, or the fields of a struct.
#[derive(Debug)]
pub struct Variant {
    /// Its name.
    pub name: &'static str,
    /// Its fields. Those of a tuple are named `_0`, `_1` and so on.
    pub fields: &'static [Field],
}

/// One field.
#[derive(Debug)]
pub struct Field {
    /// Its name.
    pub name: &'static str,
    /// Where it can be named.
    pub visibility: Visibility,
    /// Whether it is a reference to a slice.
    pub is_slice: bool,
    /// See [`Member::io`].
    pub io: Option<Io>,
    /// See [`Member::align`].
    pub align: Option<u32>,
    /// See [`Member::size`].
    pub size: Option<u32>,
    /// How a packed vertex buffer stores it.
    pub format: Option<VertexFormat>,
}

impl Field {
    /// A field with no attributes.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            visibility: Visibility::Public,
            is_slice: false,
            io: None,
            align: None,
            size: None,
            format: None,
        }
    }
}

/// A type that a `#[shader]` function can construct and take apart by its fields.
#[diagnostic::on_unimplemented(
    message = "a shader cannot construct or match `{Self}`",
    note = "add `#[derive(GpuType)]` to it, and for an enum `: GpuType` to its type arguments"
)]
pub trait Declared {
    /// Its fields.
    const DECLARATION: &'static Declaration;

    /// The IR type of an enum or a vector. A struct's follows from the values of its fields, so a struct may
    /// hold closures and references as long as it is never stored.
    const TYPE: Option<TypeOf> = None;

    /// A value of the variant with this number, if the type is an enum with fields.
    fn example(_variant: u32) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }
}

/// A value of an enum with fields, of the variant with this number.
pub fn example_of<T: GpuType>(variant: u32) -> Option<T> {
    let mut tag = variant;
    Some(T::read_words(&mut || std::mem::take(&mut tag)))
}

impl Declaration {
    /// The path of its Rust type, with that type's arguments.
    pub fn rust_name(&self) -> Option<&'static str> {
        Some((self.origin.as_ref()?.type_name)())
    }

    /// Whether it is an enum.
    pub fn is_enum(&self) -> bool {
        !self.variants[0].name.is_empty()
    }

    /// The number of the IR member that holds a variant's first field.
    pub fn first_member(&self, variant: usize) -> u32 {
        let before = self.variants[..variant].iter().map(|variant| variant.fields.len() as u32);
        u32::from(self.is_enum()) + before.sum::<u32>()
    }

    /// The IR struct, given the type of each field of each variant in order.
    pub fn ty(&'static self, types: &mut Types, fields: &[Type]) -> Result<Type, Diagnostic> {
        let declared =
            self.variants.iter().flat_map(|v| v.fields.iter().map(move |field| (v.name, field)));
        let members =
            declared.zip(fields).map(|((variant, &Field { name, io, align, size, .. }), &ty)| {
                let name = match variant {
                    "" => name.into(),
                    _ => format!("{variant}_{}", name.trim_start_matches('_')).into(),
                };
                Member { name, ty, io, align, size }
            });
        // No target has an empty struct.
        let first =
            if self.is_enum() { Some("variant") } else { fields.is_empty().then_some("unused") };
        let first = first.map(|name| Member::new(name, Type::U32));
        types.declared_structure(self.name, first.into_iter().chain(members).collect(), Some(self))
    }
}

macro_rules! with_lanes {
    ($($($type:ty)*: $($lane:ident)*;)*) => {$(
        with_lanes!(@each [$($type)*] &[$(Field::new(stringify!($lane))),*]);
    )*};
    (@each [$($type:ty)*] $fields:expr) => {$(
        impl Declared for $type {
            const DECLARATION: &Declaration =
                &Declaration { name: stringify!($type), variants: &[Variant { name: "", fields: $fields }], origin: None };
            const TYPE: Option<TypeOf> = Some(Self::describe);
        }
    )*};
}
#[cfg(feature = "all-glam")]
pub(super) use with_lanes;

with_lanes! {
    Vec2 IVec2 UVec2 BVec2 HVec2: x y;
    Vec3 IVec3 UVec3 BVec3 HVec3: x y z;
    IVec4 UVec4 BVec4 HVec4: x y z w;
    Mat3 Mat3A: x_axis y_axis z_axis;
    Mat4: x_axis y_axis z_axis w_axis;
}
