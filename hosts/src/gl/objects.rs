//! What is kept of each GL object.

use super::formats::GlFormat;
use super::platform::ExtensionCall;
use super::state::Settings;
use crate::device::{BufferKind, Id, TextureDescriptor, VertexBuffer};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use typeshade_core::{Error, NameMap};

pub(super) struct GlBuffer {
    pub raw: glow::Buffer,
    pub kind: BufferKind,
    /// Its bytes, or 0 if it is adopted.
    pub size: u64,
    /// Whether the app made it, and deletes it.
    pub is_adopted: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Storage {
    Texture(glow::Texture),
    /// ES 3.0 has no multisampled textures.
    Renderbuffer(glow::Renderbuffer),
    /// The default framebuffer.
    Window,
}

#[derive(Clone, Copy)]
pub(super) struct GlTexture {
    pub storage: Storage,
    pub descriptor: TextureDescriptor,
    pub target: u32,
    pub format: GlFormat,
    /// The first of the levels that a shader sees, and their number, if that is known.
    pub visible_levels: Option<(u8, u8)>,
    pub is_adopted: bool,
}

pub(super) struct GlSampler {
    pub raw: glow::Sampler,
    pub is_adopted: bool,
}

/// Two stages that the driver links. Pipelines with the same texts share one.
pub(super) struct GlProgram {
    pub raw: glow::Program,
    pub shaders: [glow::Shader; 2],
    pub label: String,
    pub names: [NameMap; 2],
    /// The name of each uniform block, with its binding.
    pub blocks: Vec<(String, u32)>,
    /// The name of each sampler uniform, by its unit.
    pub units: Vec<String>,
    /// The uniform for a draw's base vertex and first instance, and its value.
    pub first_name: String,
    pub first: Cell<[u32; 2]>,
    /// Once the driver is done, where that uniform is.
    pub linked: OnceCell<Result<Option<glow::UniformLocation>, Error>>,
}

/// What a pipeline does with the contents of a slot.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Block(u32),
    Texture(u32),
    Sampler(u32),
    VertexBuffer(usize),
}

pub(super) struct GlPipeline {
    pub program: Rc<GlProgram>,
    pub settings: Settings,
    /// What then sets targets apart that differ in their blend or their mask.
    pub per_target: Vec<ExtensionCall>,
    /// The front's and the back's function, and the mask for both, if the stencil is tested.
    pub stencil: Option<[u32; 3]>,
    /// A bit for each colour attachment that GL is to draw to.
    pub drawn: u32,
    pub topology: u32,
    /// By slot.
    pub uses: Vec<Vec<Use>>,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// It names the layout of those. Pipelines that have the same one share their vertex arrays.
    pub layout: Id,
}

pub(super) struct GlFramebuffer {
    pub raw: glow::Framebuffer,
    /// As [`GlPipeline::drawn`].
    pub drawn: Cell<u32>,
}

pub(super) struct GlVertexArray {
    pub raw: glow::VertexArray,
    /// The base vertex and the first instance that its attributes point at.
    pub first: Cell<Option<[u32; 2]>>,
    pub index_buffer: Cell<Option<Id>>,
}

#[derive(Default)]
pub(super) struct GlStopwatch {
    pub queries: Vec<glow::Query>,
    pub laps: usize,
    /// Whether a query could not be made.
    pub has_failed: bool,
    pub fence: Option<glow::Fence>,
}
