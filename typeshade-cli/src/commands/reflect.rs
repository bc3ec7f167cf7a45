use crate::Outcome;
use crate::input::{Input, Selection, Target};
use crate::output::{print_json, wrong_call};
use std::path::PathBuf;
use typeshade::glsl::BindingPlan;
use typeshade::{Backend, Reflection};

/// Print a file's entries, bindings, layouts and needs, as JSON
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  typeshade reflect map.wgsl
  typeshade reflect map.wgsl --entry vs --entry fs --target glsl-es300")]
pub struct Reflect {
    /// The file, or `-` for standard input
    #[arg(value_name = "FILE.wgsl")]
    file: PathBuf,
    /// With glsl-es300, add the binding plan of each pipeline
    #[arg(long, default_value = "wgsl")]
    target: Target,
    #[command(flatten)]
    selection: Selection,
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    reflection: Reflection,
    #[serde(skip_serializing_if = "Option::is_none")]
    binding_plans: Option<Vec<BindingPlan>>,
}

impl Reflect {
    pub fn run(self) -> Outcome {
        self.selection.fits(&[self.target])?;
        print_json(&Input::read(&self.file).map_err(wrong_call)?.with_module(
            &self.selection,
            |module| {
                let glsl = (self.target == Target::GlslEs300)
                    .then(|| self.selection.glsl().emit(&module))
                    .transpose()?;
                let binding_plans = glsl.map(|glsl| {
                    glsl.programs.into_iter().map(|program| program.bindings).collect()
                });
                Ok(Report { reflection: module.reflect(), binding_plans })
            },
        )?)
    }
}
