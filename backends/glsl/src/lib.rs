//! The GLSL ES 3.00 back end of typeshade.

#![forbid(unsafe_code)]

mod passes;
mod plan;
mod profile;
mod writer;

pub use plan::*;

use typeshade_core::capability::Profile;
use typeshade_core::reflect::override_values;
use typeshade_core::{Admitted, Backend, Diagnostic, Error, Module, Pipeline, Target};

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
}

impl Backend for GlslEs300 {
    type Output = Glsl;

    fn profile(&self) -> &'static Profile {
        if self.native { &profile::NATIVE } else { &profile::WEBGL2 }
    }

    fn check_options(&self, module: &Module) -> Vec<Diagnostic> {
        override_values(module, &self.overrides)
            .err()
            .map_or(Vec::new(), |e| e.diagnostics().to_vec())
    }

    fn write(&self, module: Admitted<'_>) -> Result<Glsl, Error> {
        let source = writer::Source {
            raised: passes::run(module.program(), self.native)?,
            extensions: module.required_features().directives(self.profile()),
            overrides: override_values(&module, &self.overrides)?,
        };
        let program = |&pipeline: &Pipeline| {
            let (stages, views) = match pipeline {
                Pipeline::Render { vertex, fragment } => ([vertex, fragment], module.views()),
                // The lowering adds the full-screen entry after those of the module.
                Pipeline::Compute(kernel) => {
                    ([Some(module.program().entries.len()), Some(kernel)], None)
                }
            };
            let ([vertex, fragment], bindings) = source.write(stages, views);
            let entries =
                pipeline.entries().map(|at| module.program().entries[at].name.to_string());
            GlslProgram { entries: entries.collect(), vertex, fragment, bindings }
        };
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
