use crate::Outcome;
use crate::output::{print, print_json};
use typeshade::{GlslEs300, Wgsl, capability_matrix};

/// Print what each target makes of each capability
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  typeshade matrix > capabilities.md\n  typeshade matrix --format json"
)]
pub struct Matrix {
    /// A table, or data
    #[arg(long, default_value = "markdown")]
    format: Format,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    Markdown,
    Json,
}

impl Matrix {
    pub fn run(self) -> Outcome {
        let matrix = capability_matrix(&[&Wgsl::default(), &GlslEs300::default()]);
        match self.format {
            Format::Markdown => print(matrix.to_string()),
            Format::Json => print_json(&matrix),
        }
    }
}
