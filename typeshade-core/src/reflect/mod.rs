//! What a host must know to run a module, as plain data.

mod bindings;
mod entries;
mod layout;
mod limits;

pub use bindings::{BindGroup, Binding, Resource};
pub use entries::{Attribute, EntryPoint, OverrideInfo, override_value, override_values};
pub use layout::{Layout, MemberLayout, Shape};
pub use limits::Limits;

use crate::capability::Construct;
use crate::ir::{Access, BuiltIn, Texture, TextureClass, Type};
use crate::{Capability, Module, Pipeline, RequiredFeatures};

/// A module's interface and needs, from [`Module::reflect`]. It covers only what the entries reach.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[non_exhaustive]
pub struct Reflection {
    /// The entry points, in declaration order.
    pub entries: Vec<EntryPoint>,
    /// Which entries run together.
    pub pipelines: Vec<Pipeline>,
    /// The bind groups that are used, in order.
    pub bind_groups: Vec<BindGroup>,
    /// The overrides, in declaration order.
    pub overrides: Vec<OverrideInfo>,
    /// How many views one draw renders, with multiview.
    pub views: Option<u32>,
    /// The capabilities that it needs.
    pub required_features: RequiredFeatures,
    /// The WGSL language features that it uses, sorted. These are the browser's, not the device's.
    #[cfg_attr(feature = "borsh", borsh(deserialize_with = "read_language_features"))]
    pub required_language_features: Vec<&'static str>,
    /// The least that a device must allow.
    pub required_limits: Limits,
}

impl Reflection {
    pub(crate) fn of(module: &Module) -> Self {
        Self {
            entries: entries::entry_points(module),
            pipelines: module.pipelines().to_vec(),
            bind_groups: bindings::bind_groups(module),
            overrides: entries::overrides(module),
            views: module.views(),
            required_features: module.required_features().clone(),
            required_language_features: module.required_language_features(),
            required_limits: Limits::of(module),
        }
    }

    /// Every binding, in order of group and binding.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.bind_groups.iter().flat_map(|group| &group.bindings)
    }

    /// The first binding with this name.
    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings().find(|binding| binding.name == name)
    }
}

/// The language feature that a storage texture needs if it is read.
pub const READABLE_STORAGE_TEXTURES: &str = "readonly_and_readwrite_storage_textures";

const LANGUAGE_FEATURES: [&str; 5] = [
    "immediate_address_space",
    "packed_4x8_integer_dot_product",
    READABLE_STORAGE_TEXTURES,
    "subgroup_id",
    "texture_formats_tier1",
];

#[cfg(feature = "borsh")]
fn read_language_features(from: &mut impl std::io::Read) -> std::io::Result<Vec<&'static str>> {
    let names: Vec<String> = borsh::BorshDeserialize::deserialize_reader(from)?;
    Ok(LANGUAGE_FEATURES
        .into_iter()
        .filter(|known| names.iter().any(|name| name == known))
        .collect())
}

impl Module {
    /// How many views one draw renders, if the module needs multiview. Two unless it says.
    pub fn views(&self) -> Option<u32> {
        let needed = self.required_features().contains(Capability::Multiview);
        needed.then(|| self.program().views.unwrap_or(2))
    }

    /// The WGSL language features that the module uses, sorted.
    pub fn required_language_features(&self) -> Vec<&'static str> {
        let (program, features) = (self.program(), self.required_features());
        let mut globals = self.reaches().iter().flat_map(|reach| &reach.globals);
        let reads_storage_texture = globals.any(|&global| {
            matches!(program.globals[global].ty,
                Type::Texture(Texture { class: TextureClass::Storage(_, access), .. })
                    if access != Access::Write)
        });
        let counts_subgroups = features.contains(Capability::Subgroups)
            && program.entries.iter().flat_map(|entry| program.inputs(entry)).any(|port| {
                matches!(port.built_in(), Some(BuiltIn::SubgroupId | BuiltIn::NumSubgroups))
            });
        let tiers = [Construct::FormatsTier1, Construct::FormatsTier2];
        let is_used = [
            features.contains(Construct::Immediates),
            features.contains(Capability::Packed4x8Dot),
            reads_storage_texture,
            counts_subgroups,
            tiers.into_iter().any(|tier| features.contains(tier)),
        ];
        is_used
            .into_iter()
            .zip(LANGUAGE_FEATURES)
            .filter_map(|(used, name)| used.then_some(name))
            .collect()
    }
}
