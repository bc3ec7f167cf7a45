//! One stage on its own, for typeshade's GL host.
//!
//! Such a text links with any other stage that fits, and leaves to the host what only it knows.

use crate::{BindingPlan, GlslEs300, writer};
use typeshade_core::ir::{Name, Stage};
use typeshade_core::write::Namer;
use typeshade_core::{Error, Module, NameMap};

const LAST_LINE_OF_HEAD: &str = "precision highp int;";

/// The text of one entry. The host declares a constant for each override between its two parts.
#[derive(Clone, Debug)]
pub struct GlslStage {
    /// The version, the extensions and the default precisions.
    pub head: String,
    /// All the rest.
    pub body: String,
    /// How to bind it.
    pub bindings: BindingPlan,
    /// The way back from short names.
    pub names: NameMap,
    /// The authored name of each override, and its name in the text.
    pub overrides: Vec<(String, String)>,
    /// For a vertex entry, what it reads of the host's.
    pub host_names: HostNames,
    /// Whether it may nest too deeply for llvmpipe.
    pub is_too_deep: bool,
}

/// What a vertex stage asks of the host, so that it can mean what WebGPU means.
#[derive(Clone, Debug, Default)]
pub struct HostNames {
    /// A `uvec2` uniform with a draw's base vertex and first instance, which GL's indices lack.
    pub first: Name,
    /// A `bool` constant that the host declares: whether depth is clipped from 0, and not from -1.
    pub depth_from_zero: Name,
}

impl HostNames {
    pub(crate) fn claim(scope: &mut Namer) -> Self {
        Self {
            first: scope.claim(&"first_of_draw".into()),
            depth_from_zero: scope.claim(&"depth_from_zero".into()),
        }
    }
}

impl GlslEs300 {
    /// Writes a module of one vertex or fragment entry.
    #[doc(hidden)]
    pub fn emit_stage(&self, module: &Module) -> Result<GlslStage, Error> {
        module.diagnose(self).into_result()?;
        let source = writer::Source::new(self, module, writer::Reader::OwnHost)?;
        let (program, host_names) = source.write(module, module.pipelines()[0]);
        let is_vertex = module.program().entries[0].stage == Stage::Vertex;
        let mut head = if is_vertex { program.vertex } else { program.fragment };
        let end = head.find(LAST_LINE_OF_HEAD).expect("every text sets its precisions");
        let body = head.split_off(end + LAST_LINE_OF_HEAD.len());
        Ok(GlslStage {
            head,
            body,
            bindings: program.bindings,
            names: program.names,
            overrides: program.overrides,
            host_names: host_names.unwrap_or_default(),
            is_too_deep: typeshade_core::passes::jumps::nests_too_deeply(&source.raised.program),
        })
    }
}
