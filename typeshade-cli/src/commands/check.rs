use crate::Outcome;
use crate::input::{Input, Selection, Target};
use crate::output::{Failure, Format, print_json, say, show, wrong_call};
use serde_json::json;
use std::path::PathBuf;
use typeshade::{Code, Diagnostic, Error, Wgsl};

/// Say why any of these files would not run on a target
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  typeshade check shaders/*.wgsl
  typeshade check blur.wgsl --target glsl-es300 --portable
  typeshade check shaders/*.wgsl --target wgsl --format json")]
pub struct Check {
    /// The files, or `-` for standard input
    #[arg(required = true, value_name = "FILE.wgsl")]
    files: Vec<PathBuf>,
    /// The target. May be repeated
    #[arg(long = "target", value_name = "TARGET", default_values = ["wgsl", "glsl-es300"])]
    targets: Vec<Target>,
    #[command(flatten)]
    selection: Selection,
    /// Text goes to standard error, and JSON to standard output
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Check {
    pub fn run(self) -> Outcome {
        self.selection.fits(&self.targets)?;
        let (mut files, mut failures, mut declared) = (Vec::new(), Vec::new(), Vec::new());
        for path in &self.files {
            let input = Input::read(path);
            let problems = match &input {
                Ok(input) => self
                    .problems(input, &mut declared)
                    .unwrap_or_else(|error| error.diagnostics().to_vec()),
                Err(problem) => vec![problem.clone()],
            };
            failures.extend(problems.first().map(|first| {
                if first.code == Code::File { Failure::WrongCall } else { Failure::Diagnostics }
            }));
            match (self.format, input) {
                (Format::Json, _) => files.push(json!({ "file": path.display().to_string(), "ok": problems.is_empty(), "diagnostics": problems })),
                (_, Ok(input)) => input.show(&problems),
                (_, Err(_)) => show(&problems, None),
            }
        }

        // A file that failed may be the one that declares it.
        let unknown = self.selection.overrides.iter().find(|set| !declared.contains(&set.0));
        if let Some((name, _)) = unknown.filter(|_| failures.is_empty()) {
            return Err(wrong_call(Diagnostic::new(
                Code::BadOverride,
                format!("no file has an override `{name}`"),
            )));
        }

        let checked = if self.files.len() == 1 {
            "1 file".into()
        } else {
            format!("{} files", self.files.len())
        };
        match (self.format, failures.len()) {
            (Format::Json, failed) => print_json(&json!({ "ok": failed == 0, "files": files }))?,
            (_, 0) => say(&format!("{checked} passed")),
            (_, failed) => say(&format!("{failed} of {checked} failed")),
        }
        failures.into_iter().max().map_or(Ok(()), Err)
    }

    /// Adds to `declared` each override that is set and that this file has.
    fn problems(
        &self,
        input: &Input,
        declared: &mut Vec<String>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let (source, mut problems) = (input.parse()?, Vec::new());
        if self.selection.is_empty(&source) {
            return Ok(problems);
        }
        let (module, mut glsl) = (self.selection.module(source)?, self.selection.glsl());
        let own = module.program().overrides.items();
        glsl.overrides.retain(|set| own.iter().any(|item| *item.name == set.0));
        declared.extend(glsl.overrides.iter().map(|set| set.0.clone()));
        for target in &self.targets {
            let report = match target {
                Target::Wgsl => module.diagnose(&Wgsl::default()),
                Target::GlslEs300 => module.diagnose(&glsl),
            };
            let new: Vec<_> = report
                .diagnostics()
                .iter()
                .filter(|&problem| !problems.contains(problem))
                .cloned()
                .collect();
            problems.extend(new);
        }
        Ok(problems)
    }
}
