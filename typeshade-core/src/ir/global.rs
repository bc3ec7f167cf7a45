//! Module-scope constants, overrides and variables.

use super::{Function, Name, Scalar, Span, Type, Words};
use std::fmt;

/// A named constant.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: Type,
    /// Its value.
    pub words: Words,
}

/// A scalar that the host may set when it makes a pipeline.
#[derive(Clone, Debug)]
pub struct Override {
    /// Its name, unique among overrides.
    pub name: Name,
    /// The identifier that stands for it in a WebGPU pipeline.
    pub identifier: Name,
    /// The number that stands for it instead, if any.
    pub id: Option<u16>,
    /// Its type.
    pub scalar: Scalar,
    /// Returns its default, from constants and earlier overrides.
    pub default: Option<Function>,
    /// Where it was declared.
    pub span: Span,
}

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Slot {
    /// The bind group.
    pub group: u32,
    /// The binding within it.
    pub binding: u32,
}

impl From<(u32, u32)> for Slot {
    fn from((group, binding): (u32, u32)) -> Self {
        Self { group, binding }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "group {}, binding {}", self.group, self.binding)
    }
}

named! {
    /// The memory that a module-scope variable lives in.
    pub enum Space {
        Uniform "uniform",
        Storage "read-only storage",
        StorageMut "read_write storage",
        /// A texture or a sampler.
        Handle "handle",
        Workgroup "workgroup",
        Private "private",
        /// A few bytes that a pass sets, with no buffer.
        Immediate "immediate",
    }
}

impl Space {
    /// Whether a shader can write it.
    pub fn is_writable(self) -> bool {
        matches!(self, Self::StorageMut | Self::Workgroup | Self::Private)
    }

    /// Whether it is a storage buffer.
    pub fn is_storage(self) -> bool {
        matches!(self, Self::Storage | Self::StorageMut)
    }

    /// Whether it is a buffer that the host fills.
    pub fn is_buffer(self) -> bool {
        self == Self::Uniform || self.is_storage()
    }
}

/// A resource or a module-scope variable.
#[derive(Clone, Debug)]
pub struct Global {
    /// Its name.
    pub name: Name,
    /// Its name made into a WGSL identifier that no other item has.
    pub identifier: Name,
    /// Its type.
    pub ty: Type,
    /// Its memory.
    pub space: Space,
    /// Where it is bound. Exactly the buffers and handles have one.
    pub slot: Option<Slot>,
    /// The first value of a private variable, if it is not zero.
    pub init: Option<Words>,
    /// Where it was declared.
    pub span: Span,
}
