//! The host's own shaders. They are written out, so that a baked program needs no compiler.

mod glsl;
mod resample;
mod wgsl;

pub(crate) use resample::Resample;

use super::program::Program;
use crate::device::State;
use crate::gpu::Gpu;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use typeshade_artifact::needs::Language;
use typeshade_artifact::{
    Artifact, Binding, Code, Form, Glsl, Interface, Needs, Port, TextureUnit,
};
use typeshade_core::glam::{UVec4, Vec4};
use typeshade_core::ir::{Dimension, Interpolation, Slot, Stage, Texture, TextureClass};
use typeshade_core::reflect::{Layout, Resource};
use typeshade_core::{Error, NameMap, ir::Scalar};
use wgpu_types::TextureFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuiltIn {
    /// From a texture of this shape, into this format.
    Resample(Resample, Dimension, TextureFormat),
    /// Gives the number of passes that a long loop made.
    LongLoop,
    /// Writes the `arguments` of an indirect draw. They are those in `job`, but that the one which
    /// its last lane but two names is at most `count`.
    ClampCount,
}

#[derive(Default)]
struct Programs(RefCell<FxHashMap<BuiltIn, Rc<Program>>>);

impl Gpu {
    pub(crate) fn built_in(&self, which: BuiltIn) -> Result<Rc<Program>, Error> {
        let programs = self.kept::<Programs>();
        if let Some(known) = programs.0.borrow().get(&which) {
            return Ok(known.clone());
        }
        let new = match which {
            BuiltIn::Resample(how, dimension, format) => {
                self.covering(resample(self, how, dimension)?, format)
            }
            BuiltIn::LongLoop => {
                let code = code(self, wgsl::long_loop, || Glsl {
                    body: glsl::long_loop(),
                    ..Glsl::default()
                });
                self.covering(fragment("a long loop", code, Scalar::U32), TextureFormat::Rgba32Uint)
            }
            BuiltIn::ClampCount => Program::compute(self, clamp_count(self)?),
        }?;
        programs.0.borrow_mut().insert(which, new.clone());
        Ok(new)
    }

    /// A pipeline that runs a fragment stage on every pixel, when three vertices are drawn.
    pub(crate) fn covering(
        &self,
        fragment: Artifact,
        target: TextureFormat,
    ) -> Result<Rc<Program>, Error> {
        let code = code(
            self,
            || wgsl::COVER.into(),
            || Glsl { body: glsl::COVER.into(), ..Glsl::default() },
        );
        Program::render(
            self,
            vec![artifact("cover", Stage::Vertex, code), fragment],
            &State::new(target),
        )
    }
}

fn code(gpu: &Gpu, wgsl: impl FnOnce() -> String, glsl: impl FnOnce() -> Glsl) -> Code {
    match gpu.record().language() {
        Language::Wgsl if cfg!(feature = "wgpu") => {
            Code::Wgsl { text: wgsl(), entry_point: "main".into() }
        }
        Language::Glsl if cfg!(feature = "gl") => {
            Code::Glsl(Glsl { head: glsl::HEAD.into(), ..glsl() })
        }
        _ => unreachable!("each device turns its feature on"),
    }
}

fn artifact(name: &str, stage: Stage, code: Code) -> Artifact {
    Artifact {
        entry: name.into(),
        stage,
        code,
        names: NameMap::default(),
        needs: Needs::default(),
        is_too_deep: false,
        bindings: Vec::new(),
        samplings: Vec::new(),
        constants: Vec::new(),
        interface: Interface {
            workgroup: [(1, None), (1, None), (1, None)],
            ..Interface::default()
        },
    }
}

fn fragment(name: &str, code: Code, scalar: Scalar) -> Artifact {
    let mut artifact = artifact(name, Stage::Fragment, code);
    artifact.interface.outputs.push(Port {
        name: "result".into(),
        is_field: false,
        location: 0,
        scalar,
        lanes: 4,
        interpolation: Interpolation::Flat,
        blend_source: None,
    });
    artifact
}

fn bindings<const N: usize>(resources: [(&str, Resource); N]) -> Vec<Binding> {
    let binding = |(binding, (name, resource)): (u32, (&str, Resource))| Binding {
        name: name.into(),
        slot: Slot { group: 0, binding },
        resource,
        form: Form::Declared,
    };
    (0..).zip(resources).map(binding).collect()
}

fn resample(gpu: &Gpu, how: Resample, dimension: Dimension) -> Result<Artifact, Error> {
    let as_glsl = || Glsl {
        body: glsl::resample(how, dimension),
        blocks: vec![("Job".into(), 0)],
        units: vec![TextureUnit { name: "source".into(), texture: 1, sampler: None }],
        ..Glsl::default()
    };
    let scalar = if how == Resample::Bits { Scalar::U32 } else { Scalar::F32 };
    let mut artifact =
        fragment("a resampling", code(gpu, || wgsl::resample(how, dimension), as_glsl), scalar);
    let texture = Texture { dimension, class: TextureClass::Sampled(Scalar::F32) };
    artifact.bindings = bindings([
        ("job", Resource::Uniform { min_size: 32, layout: Layout::of_type::<[Vec4; 2]>()? }),
        ("source", Resource::Texture { texture, filtered: false }),
        ("nearest", Resource::Sampler { comparison: false, filtering: false }),
    ]);
    Ok(artifact)
}

fn clamp_count(gpu: &Gpu) -> Result<Artifact, Error> {
    let code = code(gpu, || wgsl::CLAMP_COUNT.into(), Glsl::default);
    let mut artifact = artifact("a count", Stage::Compute, code);
    let words = Layout::of_type::<[UVec4; 2]>()?;
    artifact.bindings = bindings([
        ("job", Resource::Uniform { min_size: 32, layout: words.clone() }),
        (
            "count",
            Resource::Storage { writable: false, min_size: 4, layout: Layout::of_type::<u32>()? },
        ),
        ("arguments", Resource::Storage { writable: true, min_size: 32, layout: words }),
    ]);
    Ok(artifact)
}
