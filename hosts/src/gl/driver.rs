//! A context with all the objects that were made in it.

use super::objects::*;
use super::offer::IS_WEB;
use super::platform::{self, ExtensionCall};
use super::state::StateCache;
use crate::device::{Id, Record, Surface};
use crate::negotiation::End;
use crate::support::Lru;
use glow::HasContext;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use std::rc::Rc;
use std::sync::Arc;
use typeshade_core::Error;

/// `CONTEXT_LOST_WEBGL`.
const WEB_CONTEXT_LOST: u32 = 0x9242;

const MOST_FRAMEBUFFERS: usize = 256;
const MOST_VERTEX_ARRAYS: usize = 1 << 14;

/// The extensions that are used where they are, and that no request can ask for.
#[derive(Clone, Copy)]
pub(super) struct Extras {
    pub clip_control: bool,
    pub indexed_blending: bool,
    pub anisotropy: bool,
    #[cfg(target_arch = "wasm32")]
    pub parallel_compile: bool,
}

/// Its methods run with the context current.
pub(super) struct Driver {
    pub gl: Arc<glow::Context>,
    pub context: Rc<platform::Context>,
    pub record: Record,
    pub extras: Extras,
    pub state: StateCache,

    pub buffers: SecondaryMap<Id, GlBuffer>,
    pub textures: SecondaryMap<Id, GlTexture>,
    pub samplers: SecondaryMap<Id, GlSampler>,
    pub pipelines: SecondaryMap<Id, Rc<GlPipeline>>,
    pub stopwatches: SecondaryMap<Id, GlStopwatch>,

    /// By their texts, and the bindings of their blocks.
    pub programs: FxHashMap<([String; 2], Vec<u32>), Rc<GlProgram>>,
    /// By their attachments.
    pub framebuffers: Lru<Box<[Surface]>, Rc<GlFramebuffer>>,
    /// By their layout, and then their buffers.
    pub vertex_arrays: Lru<Box<[Id]>, Rc<GlVertexArray>>,
    pub cache_misses: u64,

    /// An index buffer is bound to a vertex array even to be written, so this one is for that.
    pub scratch_array: Option<glow::VertexArray>,
    /// For a texture that is only loaded from.
    pub nearest: Option<glow::Sampler>,
    pub is_timing: bool,
    /// Whether the next command must wait for the last pass, as the driver would not.
    pub has_racing_pass: bool,
}

impl Driver {
    pub fn new(context: Rc<platform::Context>, record: Record) -> Self {
        let gl = context.gl.clone();
        let has = |name: &str| {
            context.activate(name);
            gl.supported_extensions().contains(&[if IS_WEB { "" } else { "GL_" }, name].concat())
        };
        let extras = Extras {
            clip_control: context.can_call(ExtensionCall::CLIP_CONTROL),
            indexed_blending: context.can_call(ExtensionCall::INDEXED),
            anisotropy: has("EXT_texture_filter_anisotropic"),
            #[cfg(target_arch = "wasm32")]
            parallel_compile: has("KHR_parallel_shader_compile"),
        };
        Self {
            state: StateCache::new(context.clone()),
            gl,
            context,
            record,
            extras,
            buffers: SecondaryMap::new(),
            textures: SecondaryMap::new(),
            samplers: SecondaryMap::new(),
            pipelines: SecondaryMap::new(),
            stopwatches: SecondaryMap::new(),
            programs: FxHashMap::default(),
            framebuffers: Lru::new(MOST_FRAMEBUFFERS),
            vertex_arrays: Lru::new(MOST_VERTEX_ARRAYS),
            cache_misses: 0,
            scratch_array: None,
            nearest: None,
            is_timing: false,
            has_racing_pass: false,
        }
    }

    pub fn create<T>(
        &self,
        create: impl FnOnce(&glow::Context) -> Result<T, String>,
    ) -> Result<T, Error> {
        Ok(create(&self.gl).map_err(|log| self.record.refusal("a new object", log))?)
    }

    /// The errors that GL has flagged since the last look, as a refusal of `what`.
    pub fn take_errors(&self, what: &str) -> Result<(), Error> {
        // GL keeps one flag for each kind of error.
        let flags = (0..8).map(|_| unsafe { self.gl.get_error() });
        let flags = Vec::from_iter(flags.take_while(|&flag| flag != glow::NO_ERROR));
        if flags.iter().any(|flag| [glow::CONTEXT_LOST, WEB_CONTEXT_LOST].contains(flag)) {
            self.record.set_end(End::Lost("the driver was reset".into()));
            self.record.alive()?;
        }
        if flags.is_empty() {
            return Ok(());
        }
        let names = flags.iter().map(|&flag| match flag {
            glow::INVALID_ENUM => "INVALID_ENUM",
            glow::INVALID_VALUE => "INVALID_VALUE",
            glow::INVALID_OPERATION => "INVALID_OPERATION",
            glow::INVALID_FRAMEBUFFER_OPERATION => "INVALID_FRAMEBUFFER_OPERATION",
            glow::OUT_OF_MEMORY => "OUT_OF_MEMORY",
            _ => "an unknown error",
        });
        Err(self.record.refusal(what, Vec::from_iter(names).join(", ")).into())
    }

    /// Hands those errors to the request's handler.
    pub fn report_errors(&self, label: &str) {
        let errors = self.take_errors(&format!("a command in `{label}`")).err();
        if let Some(errors) = errors.filter(|_| self.record.end().is_none()) {
            errors.diagnostics().iter().for_each(|problem| self.record.request().report(problem));
        }
    }

    pub fn destroy(&mut self, objects: &[Id]) {
        let gl = &*self.gl;
        for &id in objects {
            unsafe {
                self.buffers
                    .remove(id)
                    .filter(|buffer| !buffer.is_adopted)
                    .inspect(|buffer| gl.delete_buffer(buffer.raw));
                self.samplers
                    .remove(id)
                    .filter(|sampler| !sampler.is_adopted)
                    .inspect(|sampler| gl.delete_sampler(sampler.raw));
                match self
                    .textures
                    .remove(id)
                    .filter(|texture| !texture.is_adopted)
                    .map(|texture| texture.storage)
                {
                    Some(Storage::Texture(raw)) => gl.delete_texture(raw),
                    Some(Storage::Renderbuffer(raw)) => gl.delete_renderbuffer(raw),
                    Some(Storage::Window) if objects.len() == 1 => return,
                    _ => {}
                }
                if let Some(stopwatch) = self.stopwatches.remove(id) {
                    stopwatch.queries.into_iter().for_each(|query| gl.delete_query(query));
                    stopwatch.fence.inspect(|&fence| gl.delete_sync(fence));
                }
            }
            self.pipelines.remove(id);
        }
        self.destroy_dependents();
    }

    /// Deletes what would otherwise keep a deleted object's memory, or has no use without it.
    fn destroy_dependents(&mut self) {
        let gl = &*self.gl;
        self.framebuffers.retain(|surfaces, framebuffer| {
            let is_whole =
                surfaces.iter().all(|surface| self.textures.contains_key(surface.texture));
            (!is_whole).then(|| unsafe { gl.delete_framebuffer(framebuffer.raw) }).is_none()
        });
        let layouts = Vec::from_iter(self.pipelines.values().map(|pipeline| pipeline.layout));
        self.vertex_arrays.retain(|key, array| {
            let mut buffers = key[1..].iter().copied().chain(array.index_buffer.get());
            let is_whole =
                layouts.contains(&key[0]) && buffers.all(|id| self.buffers.contains_key(id));
            (!is_whole).then(|| unsafe { gl.delete_vertex_array(array.raw) }).is_none()
        });
        for (_, program) in self.programs.extract_if(|_, program| Rc::strong_count(program) == 1) {
            unsafe {
                gl.delete_program(program.raw);
                program.shaders.into_iter().for_each(|shader| gl.delete_shader(shader));
            }
        }
        self.state.forget_objects();
    }

    /// Deletes what no [`Id`] names.
    pub fn close(&mut self) {
        unsafe {
            self.scratch_array.take().inspect(|&array| self.gl.delete_vertex_array(array));
            self.nearest.take().inspect(|&sampler| self.gl.delete_sampler(sampler));
        }
    }
}
