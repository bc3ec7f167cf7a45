//! One entry, compiled for one target.

use crate::needs::{Language, Needs};
use typeshade_core::NameMap;
use typeshade_core::ir::{Interpolation, Scalar, Slot, Stage, VertexInput};
use typeshade_core::reflect::Resource;

/// The values that a host gives to overrides, by authored name.
pub type Overrides = [(String, f64)];

/// What an entry is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The language of its text.
    pub language: Language,
    /// If storage buffers are `RGBA32UI` textures, the texels in a row of those.
    pub texel_row: Option<u32>,
}

impl Target {
    /// The widths that such rows have, best first. Every device has the last.
    pub const TEXEL_ROWS: [u32; 2] = [4096, 2048];
}

/// All that a host needs to make one stage of a pipeline.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Artifact {
    /// The entry's name, as authored.
    pub entry: String,
    /// Its stage.
    pub stage: Stage,
    /// Its text.
    pub code: Code,
    /// The way back from the short names in a minified text.
    pub names: NameMap,
    /// What a device must have.
    pub needs: Needs,
    /// Whether its blocks may nest deeper than llvmpipe and lavapipe get right.
    pub is_too_deep: bool,
    /// What a host must bind.
    pub bindings: Vec<Binding>,
    /// Each texture with a sampler that reads it, as indices into the bindings.
    pub samplings: Vec<[u32; 2]>,
    /// The overrides that it uses, with their values.
    pub constants: Vec<Constant>,
    /// What it takes from the stage before, and gives to the next.
    pub interface: Interface,
}

/// The text of an entry.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum Code {
    /// For WebGPU.
    Wgsl {
        /// A module with only that entry.
        text: String,
        /// The entry's name there.
        entry_point: String,
    },
    /// For GL.
    Glsl(Glsl),
}

/// A stage in GLSL. The host declares the constants between its two parts.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Glsl {
    /// The version, the extensions and the default precisions.
    pub head: String,
    /// All the rest.
    pub body: String,
    /// The name of each uniform block, and the index of the binding that fills it.
    pub blocks: Vec<(String, u32)>,
    /// The sampler uniforms.
    pub units: Vec<TextureUnit>,
    /// The name of a vertex stage's `uvec2` uniform for the base vertex and the first instance.
    pub first: String,
    /// The name of a vertex stage's constant that says whether depth is clipped from 0.
    pub depth_from_zero: String,
}

/// A sampler uniform of GLSL.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct TextureUnit {
    /// Its name.
    pub name: String,
    /// The index of the binding that gives its texture.
    pub texture: u32,
    /// The same for its sampler. With none, the texture is only loaded from.
    pub sampler: Option<u32>,
}

/// One resource of an entry.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Binding {
    /// Its name, as authored.
    pub name: String,
    /// Its group and binding.
    pub slot: Slot,
    /// What its author declared.
    pub resource: Resource,
    /// How the text has it.
    pub form: Form,
}

impl Binding {
    /// Whether it is a uniform buffer.
    pub fn is_uniform(&self) -> bool {
        matches!(self.resource, Resource::Uniform { .. })
    }
}

/// How the text of an entry has a resource.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum Form {
    /// As its author declared it.
    Declared,
    /// A storage buffer, as a texture.
    Texels,
    /// Not at all, though it may read the length.
    Absent,
    /// A uniform that the host fills with a `u32` for each of these bindings, by name: the length of
    /// a buffer, or the number of levels of a texture.
    Sizes(Vec<String>),
}

/// An override with its value.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Constant {
    /// Its name, as authored.
    pub name: String,
    /// Its key among a WebGPU pipeline's constants, or its name in GLSL.
    pub key: String,
    /// Its type.
    pub scalar: Scalar,
    /// Its value.
    pub value: f64,
}

/// The inputs and outputs of an entry.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Interface {
    /// The attributes of a vertex entry, or the varyings of a fragment entry.
    pub inputs: Vec<Port>,
    /// The varyings of a vertex entry, or the colours of a fragment entry.
    pub outputs: Vec<Port>,
    /// The attributes of a vertex entry again, by the parameter that has them.
    pub vertex_inputs: Vec<VertexInput>,
    /// How many clip distances it writes.
    pub clip_distances: u32,
    /// Whether it writes a fragment's depth.
    pub writes_depth: bool,
    /// How many views one draw renders, with multiview.
    pub views: Option<u32>,
    /// The bytes of its `var<immediate>`.
    pub immediate_size: u32,
    /// Each side of a compute entry's workgroup, and the override that sets it.
    pub workgroup: [(u32, Option<String>); 3],
}

/// A vertex attribute, a varying or a colour.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Port {
    /// Its name, as authored.
    pub name: String,
    /// Whether it is a field of a Rust struct. Two such fields pair only if they have one name.
    pub is_field: bool,
    /// Its location.
    pub location: u32,
    /// The type of each lane.
    pub scalar: Scalar,
    /// How many lanes.
    pub lanes: u8,
    /// How it is interpolated, if it is a varying.
    pub interpolation: Interpolation,
    /// Which source it is, with dual-source blending.
    pub blend_source: Option<u32>,
}

impl Artifact {
    /// The workgroup size of a compute entry, with its constants.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.interface.workgroup.each_ref().map(|(default, name)| {
            let set = self.constants.iter().find(|constant| Some(&constant.name) == name.as_ref());
            set.map_or(*default, |constant| constant.value as u32)
        })
    }

    /// Moves its uniforms from group 0 to group 1.
    pub fn set_uniforms_apart(&mut self) {
        let Code::Wgsl { text, .. } = &mut self.code else { return };
        for binding in self.bindings.iter_mut().filter(|binding| binding.is_uniform()) {
            binding.slot.group = 1;
            // A minified text has no space there.
            for space in [" ", ""] {
                let at =
                    |group| format!("@group({group}){space}@binding({})", binding.slot.binding);
                *text = text.replace(&at(0), &at(1));
            }
        }
    }

    /// Adds `by` to the number of each binding, to make room for a stage from another module.
    pub fn shift_bindings(&mut self, by: u32) {
        self.bindings.iter_mut().for_each(|binding| binding.slot.binding += by);
        if let Code::Wgsl { text, .. } = &mut self.code {
            *text = text.replace("@binding(", &format!("@binding({by}+"));
        }
    }
}
