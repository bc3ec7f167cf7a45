//! A set of capabilities that `const` code can work with.

use super::{Capability, Feature};
use crate::ir::{Dimension, Io, Scalar, StorageFormat, Texture, TextureClass, Type};

/// A set of [`Capability`]s, and marks for atomics and for storage that is only read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(u32);

impl Mask {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// No capability: it marks a type whose buffer is written even through `&`.
    pub const ATOMIC: Self = Self(1 << 31);

    /// No capability where a lowering takes it away: it marks the use of a read-only storage buffer.
    pub const READS_STORAGE: Self = Self(1 << 30);

    /// The set with `capability` too, if `condition` holds.
    pub const fn with(self, capability: Capability, condition: bool) -> Self {
        Self(self.0 | (condition as u32) << capability as u32)
    }

    /// The set with `capability` left out.
    pub const fn without(self, capability: Capability) -> Self {
        Self(self.0 & !(1 << capability as u32))
    }

    /// Both sets.
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it has a capability.
    pub const fn has(self, capability: Capability) -> bool {
        self.0 >> capability as u32 & 1 == 1
    }

    /// Whether it has no capability, and reads no storage.
    pub const fn is_empty(self) -> bool {
        self.0 & !Self::ATOMIC.0 == 0
    }

    /// Whether it has the mark of [`ATOMIC`](Self::ATOMIC).
    pub const fn is_atomic(self) -> bool {
        self.0 & Self::ATOMIC.0 != 0
    }

    /// Whether it has the mark of [`READS_STORAGE`](Self::READS_STORAGE).
    pub const fn reads_storage(self) -> bool {
        self.0 & Self::READS_STORAGE.0 != 0
    }

    /// Its capabilities, in the table's order.
    pub fn iter(self) -> impl Iterator<Item = Capability> {
        Capability::ALL.iter().copied().filter(move |&capability| self.has(capability))
    }

    /// What a scalar, vector or matrix needs.
    pub const fn of_type(ty: Type) -> Self {
        let is_half = matches!(
            ty,
            Type::Scalar(Scalar::F16)
                | Type::Vector(Scalar::F16, _)
                | Type::Matrix { scalar: Scalar::F16, .. }
        );
        Self::NONE.with(Capability::F16, is_half)
    }

    /// What a texture needs.
    pub const fn of_texture(texture: Texture) -> Self {
        let Texture { dimension, class } = texture;
        Self::NONE
            .with(Capability::MsaaTextureLoad, texture.is_multisampled())
            .with(Capability::StorageTexture, matches!(class, TextureClass::Storage(..)))
            .with(Capability::Texture1d, matches!(dimension, Dimension::D1))
            .with(Capability::TextureCubeArray, matches!(dimension, Dimension::CubeArray))
            .with(
                Capability::Bgra8UnormStorage,
                matches!(class, TextureClass::Storage(StorageFormat::Bgra8Unorm, _)),
            )
    }

    /// What an entry's input or output with this role needs.
    pub const fn of_role(io: Option<Io>) -> Self {
        match io {
            Some(Io::BlendSource(_)) => Self::NONE.with(Capability::DualSourceBlending, true),
            Some(Io::BuiltIn(built_in)) => match built_in.row().feature {
                Some(Feature::Capability(capability)) => Self::NONE.with(capability, true),
                _ => Self::NONE,
            },
            _ => Self::NONE,
        }
    }
}
