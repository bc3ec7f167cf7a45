//! What a device makes a pipeline from.

use super::state::State;
use std::rc::Rc;
use typeshade_artifact::Artifact;
use typeshade_core::ir::VertexFormat;

/// One stage, and the slot that fills each of its bindings.
#[derive(Debug)]
pub(crate) struct Stage {
    pub artifact: Artifact,
    pub slots: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attribute {
    pub location: u32,
    pub format: VertexFormat,
    pub offset: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VertexBuffer {
    pub slot: u32,
    pub stride: u32,
    pub per_instance: bool,
    pub attributes: Vec<Attribute>,
}

/// The part of a pipeline that depends on what a draw binds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Variant {
    pub vertex_buffers: Vec<VertexBuffer>,
    /// The slots of the textures that cannot be filtered, and of the samplers that read them.
    pub unfiltered: Vec<u32>,
    pub strip_index_format: Option<wgpu_types::IndexFormat>,
}

#[derive(Debug)]
pub(crate) struct PipelineDescriptor {
    pub label: String,
    /// A compute stage, or a vertex stage and perhaps a fragment stage. Variants share them.
    pub stages: Rc<[Stage]>,
    pub slots: usize,
    /// The slot whose value is the `var<immediate>`.
    pub immediates: Option<u32>,
    /// `None` for a compute pipeline.
    pub state: Option<State>,
    pub variant: Variant,
}
