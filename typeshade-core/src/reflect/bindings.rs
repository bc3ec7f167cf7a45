//! Bind groups.

use super::Layout;
use crate::Module;
use crate::ir::{Global, Handle, Scalar, Slot, Space, Stage, Texture, TextureClass, Type};
use std::{collections::BTreeMap, sync::Arc};

/// The bindings that share a group number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct BindGroup {
    /// The number.
    pub group: u32,
    /// Its bindings, in order. Entries that never run together may each have one at a slot.
    pub bindings: Vec<Binding>,
}

/// One resource.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[non_exhaustive]
pub struct Binding {
    /// Its name, as authored.
    pub name: String,
    /// Its name in WGSL. The GLSL binding plan has its name there.
    pub emitted_name: String,
    /// Where it is bound.
    pub slot: Slot,
    /// The stages that use it.
    pub visibility: Vec<Stage>,
    /// The entries that use it, as indices into [`Reflection::entries`](super::Reflection::entries).
    pub entries: Vec<usize>,
    /// What it is.
    pub resource: Resource,
}

/// What must be bound.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(tag = "kind", rename_all = "snake_case")
)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum Resource {
    /// A uniform buffer.
    Uniform {
        /// The fewest bytes to bind: the layout's size, rounded up to 16 as WebGL2 asks.
        min_size: u32,
        /// Its bytes.
        layout: Arc<Layout>,
    },
    /// A storage buffer.
    Storage {
        /// Whether it is `read_write`.
        writable: bool,
        /// The fewest bytes to bind.
        min_size: u32,
        /// Its bytes.
        layout: Arc<Layout>,
    },
    /// A texture.
    Texture {
        /// Its type.
        texture: Texture,
        /// Whether a filtering sampler reads it, so that its format must be filterable.
        filtered: bool,
    },
    /// A sampler.
    Sampler {
        /// Whether it compares depths.
        comparison: bool,
        /// Whether it may filter. Not if it reads integers, or depths without comparing them.
        filtering: bool,
    },
}

pub(super) fn bind_groups(module: &Module) -> Vec<BindGroup> {
    let program = module.program();
    let mut users = BTreeMap::<(Slot, Handle<Global>), Vec<usize>>::new();
    for (entry, reach) in module.reaches().iter().enumerate() {
        for &global in &reach.globals {
            if let Some(slot) = program.globals[global].slot {
                users.entry((slot, global)).or_default().push(entry);
            }
        }
    }
    let pairs: Vec<_> = module.reaches().iter().flat_map(|r| r.sampled_pairs(program)).collect();
    let can_filter = |sampler: Handle<Global>| {
        let mut textures = pairs.iter().filter(|pair| pair.1 == sampler);
        textures.all(|pair| {
            matches!(program.globals[pair.0].ty, Type::Texture(Texture { class, .. })
                if matches!(class, TextureClass::Sampled(Scalar::F32) | TextureClass::External))
        })
    };

    let (mut groups, mut layouts) = (Vec::<BindGroup>::new(), Default::default());
    for ((slot, handle), entries) in users {
        let global = &program.globals[handle];
        let resource = match global.ty {
            Type::Texture(texture) => {
                let filtered = pairs.iter().any(|pair| pair.0 == handle && can_filter(pair.1));
                Resource::Texture { texture, filtered }
            }
            Type::Sampler { comparison } => {
                Resource::Sampler { comparison, filtering: comparison || can_filter(handle) }
            }
            ty => {
                let layout = Layout::of(&program.types, ty, &mut layouts);
                let (writable, size) = (global.space.is_writable(), layout.size);
                match global.space {
                    Space::Uniform => {
                        Resource::Uniform { min_size: size.next_multiple_of(16), layout }
                    }
                    _ => Resource::Storage { writable, min_size: size.next_multiple_of(4), layout },
                }
            }
        };
        let is_used_in =
            |stage: &Stage| entries.iter().any(|&at| program.entries[at].stage == *stage);
        let binding = Binding {
            name: global.name.to_string(),
            emitted_name: global.identifier.to_string(),
            slot,
            visibility: Stage::ALL.iter().copied().filter(is_used_in).collect(),
            entries,
            resource,
        };
        match groups.last_mut().filter(|last| last.group == slot.group) {
            Some(group) => group.bindings.push(binding),
            None => groups.push(BindGroup { group: slot.group, bindings: vec![binding] }),
        }
    }
    groups
}
