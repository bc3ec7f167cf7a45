//! Commands, as plain data.

use super::texture::Region;
use std::ops::Range;
use typeshade_core::glam::UVec2;
use wgpu_types::IndexFormat;

slotmap::new_key_type! {
    /// Names a device's object of any kind. No later object has the same.
    pub(crate) struct Id;
}

/// What one slot of a pipeline has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Bound {
    #[default]
    Nothing,
    /// Some of the submission's [`Values`].
    Value {
        offset: u32,
        size: u32,
    },
    /// The first bytes of a buffer.
    Buffer {
        id: Id,
        size: u64,
    },
    Texture {
        id: Id,
        first_level: u8,
        levels: u8,
    },
    Sampler(Id),
}

impl Bound {
    pub fn id(self) -> Option<Id> {
        match self {
            Self::Buffer { id, .. } | Self::Texture { id, .. } | Self::Sampler(id) => Some(id),
            Self::Nothing | Self::Value { .. } => None,
        }
    }
}

/// The uniforms of one submission.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    /// The buffer that has them already. It is null where there are none.
    pub buffer: Id,
    pub bytes: &'a [u8],
}

/// A box of texels in one level of a texture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Texels {
    pub texture: Id,
    pub region: Region,
}

/// Rows of texels in a buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows {
    pub buffer: Id,
    pub offset: u64,
    /// Bytes from one row to the next: a multiple of [`PITCH`](Self::PITCH).
    pub pitch: u32,
}

impl Rows {
    pub const PITCH: u32 = wgpu_types::COPY_BYTES_PER_ROW_ALIGNMENT;
}

/// One layer of one level of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Surface {
    pub texture: Id,
    pub level: u32,
    pub layer: u32,
}

/// A surface that a pass draws to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub surface: Surface,
    /// The colour that it starts with, or in the first lane the depth.
    pub clear: Option<[f64; 4]>,
    pub clear_stencil: Option<u32>,
    pub resolve: Option<Surface>,
    pub is_discarded: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Targets {
    pub colors: Vec<Target>,
    pub depth_stencil: Option<Target>,
    pub size: UVec2,
}

impl Targets {
    pub fn all(&self) -> impl Iterator<Item = &Target> {
        self.colors.iter().chain(&self.depth_stencil)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        self.colors.iter_mut().chain(&mut self.depth_stencil)
    }
}

/// Pixels, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rectangle {
    pub origin: UVec2,
    pub size: UVec2,
}

#[derive(Clone, Debug)]
pub(crate) enum Transfer {
    Buffer { from: Id, from_offset: u64, to: Id, to_offset: u64, size: u64 },
    Texture { from: Texels, to: Texels },
    TextureToBuffer { from: Texels, to: Rows },
    BufferToTexture { from: Rows, to: Texels },
}

/// A pass starts with WebGPU's default state. A pipeline starts with nothing bound.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    BeginRenderPass(Box<Targets>),
    BeginComputePass,
    EndPass,

    Pipeline(Id),
    Bind {
        slot: u32,
        bound: Bound,
    },
    IndexBuffer(Id, IndexFormat),
    Viewport(Rectangle, [f32; 2]),
    Scissor(Rectangle),
    StencilReference(u32),
    BlendConstant([f32; 4]),

    Draw {
        vertices: Range<u32>,
        instances: Range<u32>,
    },
    DrawIndexed {
        indices: Range<u32>,
        base_vertex: i32,
        instances: Range<u32>,
    },
    DrawIndirect {
        arguments: Id,
        is_indexed: bool,
    },
    Dispatch([u32; 3]),

    Transfer(Box<Transfer>),
    /// Starts a lap of a stopwatch, which lasts until the next of these.
    Lap(Option<Id>),
}
