//! An entry point as `const` data.

use crate::{Hole, TypeOf};
use typeshade_core::capability::Mask;
use typeshade_core::data::{Declaration, Describe, GpuType, ScalarType};
use typeshade_core::ir::{Io, Scalar, Space, Stage, Words};
use typeshade_core::{Capability, FunctionName};

/// A type that stands for one instance of an entry.
pub trait EntryPoint {
    /// The entry.
    const ENTRY: &'static Entry;
}

/// An entry point.
pub struct Entry {
    /// Its function.
    pub function: Hole,
    /// Which function that is.
    pub name: fn() -> FunctionName<'static>,
    /// Its stage.
    pub stage: Stage,
    /// Invocations in a workgroup.
    pub workgroup_size: [Size; 3],
    /// Whether it is declared portable.
    pub portable: bool,
    /// Where each parameter comes from.
    pub inputs: &'static [Input],
    /// What its result needs.
    pub outputs: Mask,
}

/// One dimension of a workgroup.
pub enum Size {
    /// A number.
    Fixed(u32),
    /// The parameter with this name, which is an override.
    Override(&'static str),
}

/// Where a parameter of an entry comes from.
pub enum Input {
    /// The pipeline: what it is, and what it needs.
    Stage(Parameter, Mask),
    /// A buffer, a texture or a sampler.
    Resource(Resource),
    /// A bind group: its number if its author gave one, its resources, and the struct that holds them.
    Group(Option<u32>, &'static [Resource], &'static Declaration),
    /// Workgroup memory.
    Workgroup(&'static str, TypeOf),
    /// An override: its name, its type, its id and its default.
    Override(&'static str, Scalar, Option<u16>, Option<fn() -> Words>),
}

/// A parameter of an entry that the pipeline gives.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) ty: TypeOf,
    /// Its role, if its author gave it one.
    pub(crate) io: Option<Io>,
    /// Whether a vertex buffer has one for each instance.
    pub(crate) per_instance: bool,
}

/// What a type needs as an entry's input or output.
pub const fn interface_needs<T: Describe>() -> Mask {
    T::NEEDS.or(T::INTERFACE_NEEDS)
}

impl Input {
    /// See [`Input::Stage`].
    pub const fn stage<T: GpuType>(name: &'static str, io: Option<Io>, per_instance: bool) -> Self {
        let parameter = Parameter { name, ty: T::describe, io, per_instance };
        Self::Stage(parameter, interface_needs::<T>().or(Mask::of_role(io)))
    }

    /// See [`Input::Workgroup`].
    pub const fn workgroup<T: GpuType>(name: &'static str) -> Self {
        Self::Workgroup(name, T::describe)
    }

    /// See [`Input::Override`].
    pub const fn overridable<T: ScalarType>(
        name: &'static str,
        id: Option<u16>,
        default: Option<fn() -> Words>,
    ) -> Self {
        Self::Override(name, T::SCALAR, id, default)
    }
}

/// A struct that gathers the resources of one bind group. Derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a bind group",
    note = "add `#[derive(BindGroup)]` to it"
)]
pub trait BindGroup {
    #[doc(hidden)]
    const RESOURCES: &'static [Resource];
}

/// A buffer, a texture or a sampler.
#[derive(Clone, Copy)]
pub struct Resource {
    pub(crate) name: &'static str,
    pub(crate) ty: TypeOf,
    pub(crate) space: Space,
    pub(crate) group: u32,
    /// `None` for the first that is free.
    pub(crate) binding: Option<u32>,
    pub(crate) needs: Mask,
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident $space:expr;)*) => {$(
        $(#[$doc])*
        pub const fn $name<T: Describe + ?Sized>(name: &'static str, group: u32, binding: Option<u32>) -> Self {
            let space = match $space {
                Space::Storage if T::NEEDS.is_atomic() => Space::StorageMut,
                space => space,
            };
            Self { name, ty: T::describe, space, group, binding, needs: T::NEEDS }
        }
    )*};
}

impl Resource {
    constructors! {
        /// A uniform buffer.
        uniform Space::Uniform;
        /// A storage buffer behind `&`, which is read-only unless it holds atomics.
        storage Space::Storage;
        /// A storage buffer behind `&mut`.
        storage_mut Space::StorageMut;
        /// A texture or a sampler.
        handle Space::Handle;
    }

    /// The hole for a mention of it.
    ///
    /// A texture's needs count where its methods are called instead, as it may be passed to a helper
    /// that a constant turns off.
    pub const fn needs(&self) -> Hole {
        Hole::needing(match self.space {
            Space::Handle => Mask::NONE,
            Space::Storage => self.needs.or(Mask::READS_STORAGE),
            space => self.needs.with(Capability::StorageBuffer, matches!(space, Space::StorageMut)),
        })
    }
}

/// Gives way to the constant of this name that `#[derive(BindGroup)]` adds.
pub trait NoResources {
    /// None.
    const RESOURCES_IN_A_SHADER: &[Resource] = &[];
}

impl<T: ?Sized> NoResources for T {}

/// The hole for a mention of one field of what may be a bind group.
pub const fn field_needs(mut resources: &[Resource], field: &str) -> Hole {
    while let [first, rest @ ..] = resources {
        if crate::gate::same_text(first.name, field) {
            return first.needs();
        }
        resources = rest;
    }
    Hole::needing(Mask::NONE)
}
