//! The GLSL ES 3.00 back end of typeshade.

#![forbid(unsafe_code)]

mod audit;
mod passes;
mod plan;
mod profile;
mod stage;
mod writer;

pub use plan::*;
#[doc(hidden)]
pub use stage::{GlslStage, HostNames};

use typeshade_core::capability::Profile;
use typeshade_core::ir::Scalar;
use typeshade_core::reflect::override_values;
use typeshade_core::{Admitted, Backend, Diagnostic, Error, Module, NameMap, Pipeline, Target};

/// Writes GLSL ES 3.00, for WebGL2 and OpenGL ES 3.0.
///
/// The text draws what WebGPU draws, row for row: row 0 of the framebuffer is the top of the
/// picture. So a host turns `frontFace` around, and flips the picture as it copies it to a canvas.
#[derive(Clone, Debug, Default)]
pub struct GlslEs300 {
    /// The values of overrides, by authored name. GLSL has none, so each becomes a constant.
    pub overrides: Vec<(String, f64)>,
    /// Write for OpenGL ES in place of WebGL2. It has its own names for extensions.
    pub native: bool,
    /// Write short names and no spare space. Every name in the binding plan stays, as do varyings'.
    pub minify: bool,
    /// The precision of the floats that fragment entries compute with.
    pub precision: Precision,
}

/// How exact floats are. Uniforms, textures, vertex entries and kernels are always `highp`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// `highp`: 32 bits, as on WebGPU.
    #[default]
    High,
    /// `mediump`: as few as 16 bits, which is quicker on many phones. Results then differ between GPUs.
    Medium,
}

impl GlslEs300 {
    /// The target's id.
    pub const ID: &str = "glsl-es300";
}

/// A module as GLSL. The first three fields repeat the first of its programs, often the only one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Glsl {
    /// The first program's vertex shader.
    pub vertex: String,
    /// The first program's fragment shader.
    pub fragment: String,
    /// The first program's binding plan.
    pub bindings: BindingPlan,
    /// One program for each of [`Module::pipelines`]: draws first, then portable kernels.
    pub programs: Vec<GlslProgram>,
}

impl Glsl {
    /// The first program that has the entry with this name.
    pub fn program(&self, entry: &str) -> Option<&GlslProgram> {
        self.programs.iter().find(|program| program.entries.iter().any(|name| name == entry))
    }
}

/// Two shaders to link, and how to bind them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[non_exhaustive]
pub struct GlslProgram {
    /// The authored names of its entries.
    pub entries: Vec<String>,
    /// The vertex shader. For a kernel, three vertices of it cover the target. Empty if the module
    /// has no vertex entry for the fragment entry.
    pub vertex: String,
    /// The fragment shader. It does nothing if no fragment entry fits the vertex entry.
    pub fragment: String,
    /// How to bind them.
    pub bindings: BindingPlan,
    /// The way back from the names that [`GlslEs300::minify`] makes.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "NameMap::is_empty"))]
    pub names: NameMap,
    /// The authored name of each override, and its name in the text.
    #[cfg_attr(feature = "serde", serde(skip))]
    overrides: Vec<(String, String)>,
}

impl GlslProgram {
    /// Writes another value for an override into the text. Defaults that follow from it stay.
    #[doc(hidden)]
    pub fn set_override(&mut self, name: &str, scalar: Scalar, word: u32) {
        let Some((_, emitted)) = self.overrides.iter().find(|known| known.0 == name) else {
            return;
        };
        let from_bits =
            if scalar.is_float() { "uintBitsToFloat" } else { writer::lanes_name(scalar, 1) };
        for text in [&mut self.vertex, &mut self.fragment] {
            // Constants come before all code, so the first such head is the declaration's.
            let spellings = [&**emitted].into_iter().chain(self.names.short(emitted));
            let mut heads = spellings.flat_map(|name| [format!(" {name} = "), format!(" {name}=")]);
            if let Some(start) = heads.find_map(|head| Some(text.find(&head)? + head.len())) {
                let length = text[start..].find(';').unwrap_or_default();
                text.replace_range(start..start + length, &format!("{from_bits}({word}u)"));
            }
        }
    }
}

impl Backend for GlslEs300 {
    type Output = Glsl;

    fn profile(&self) -> &'static Profile {
        if self.native { &profile::NATIVE } else { &profile::WEBGL2 }
    }

    fn check_options(&self, module: &Module) -> Vec<Diagnostic> {
        let mut problems = passes::aggregates::check(module.program());
        if let Err(error) = override_values(module, &self.overrides) {
            problems.extend_from_slice(error.diagnostics());
        }
        problems
    }

    fn write(&self, module: Admitted<'_>) -> Result<Glsl, Error> {
        let source = writer::Source::new(self, &module, writer::Reader::AnyHost)?;
        let program = |&pipeline: &Pipeline| source.write(&module, pipeline).0;
        let programs: Vec<_> = module.pipelines().iter().map(program).collect();
        let GlslProgram { vertex, fragment, bindings, .. } = programs[0].clone();
        Ok(Glsl { vertex, fragment, bindings, programs })
    }
}

impl Target for GlslEs300 {
    const PROFILE: &'static Profile = &profile::WEBGL2;
}

/// Adds `module.glsl()`.
pub trait EmitGlsl {
    /// Short for `GlslEs300::default().emit(self)`.
    fn glsl(&self) -> Result<Glsl, Error>;
}

impl EmitGlsl for Module {
    fn glsl(&self) -> Result<Glsl, Error> {
        GlslEs300::default().emit(self)
    }
}
