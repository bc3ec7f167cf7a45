//! A WGSL file, and the options that make a module of it.

use crate::Outcome;
use crate::output::{Failure, file_problem, show, wrong_call};
use std::io::Read;
use std::path::Path;
use typeshade::import::{Source, Text, decode};
use typeshade::ir::Stage;
use typeshade::{Code, Diagnostic, Error, GlslEs300, Module};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Target {
    /// WebGPU
    Wgsl,
    /// WebGL2 and OpenGL ES 3.0
    #[value(name = "glsl-es300")]
    GlslEs300,
}

#[derive(clap::Args)]
pub struct Selection {
    /// Take only this entry, and what it reaches. May be repeated
    #[arg(long = "entry", value_name = "NAME")]
    entries: Vec<String>,
    /// Declare each compute entry portable, so that it becomes a fragment pass in GLSL
    #[arg(long)]
    portable: bool,
    /// Give an override its value in GLSL, which has only constants. May be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    pub overrides: Vec<(String, f64)>,
}

fn assignment(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = value.parse::<bool>().map(f64::from).or(value.parse());
    Ok((name.into(), value.map_err(|_| "expected a number, `true` or `false`")?))
}

impl Selection {
    pub fn glsl(&self) -> GlslEs300 {
        GlslEs300 { overrides: self.overrides.clone(), ..GlslEs300::default() }
    }

    pub fn fits(&self, targets: &[Target]) -> Outcome {
        if self.overrides.is_empty() || targets.contains(&Target::GlslEs300) {
            return Ok(());
        }
        let problem = Diagnostic::new(Code::BadOverride, "`--set` is for GLSL");
        Err(wrong_call(problem.help("in WGSL, the host sets overrides as it makes a pipeline")))
    }

    /// Whether it takes no entry at all of a file, as of one that has only functions.
    pub fn is_empty(&self, source: &Source) -> bool {
        self.entries.is_empty() && source.entries().next().is_none()
    }

    pub fn module(&self, source: Source) -> Result<Module, Error> {
        let kernels =
            source.entries().filter(|&(_, stage)| self.portable && stage == Some(Stage::Compute));
        let kernels: Vec<String> = kernels.map(|(name, _)| name.into()).collect();
        let source = kernels.iter().fold(source, |source, name| source.portable(name));
        match self.entries.is_empty() {
            true => source.module(),
            false => source.select(&self.entries.iter().map(String::as_str).collect::<Vec<_>>()),
        }
    }
}

pub struct Input {
    pub name: String,
    bytes: Vec<u8>,
}

impl Input {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut input = Self { name: path.display().to_string(), bytes: Vec::new() };
        let reader: std::io::Result<Box<dyn Read>> = if path == Path::new("-") {
            input.name = "<stdin>".into();
            Ok(Box::new(std::io::stdin()))
        } else {
            std::fs::File::open(path).map(|file| Box::new(file) as _)
        };
        // Enough for the importer to see that it is too long.
        let read = reader.and_then(|reader| {
            reader
                .take(u64::from(typeshade::limits::SOURCE_BYTES) + 8)
                .read_to_end(&mut input.bytes)
        });
        read.map(|_| input).map_err(|error| file_problem("read", path, error))
    }

    pub fn parse(&self) -> Result<Source, Error> {
        Source::parse(&self.name, &self.bytes)
    }

    pub fn show(&self, problems: &[Diagnostic]) {
        show(
            problems,
            decode(&self.name, &self.bytes).ok().map(|text| Text::new(&self.name, text)).as_ref(),
        );
    }

    /// Runs a step on the file's module, and shows what either has wrong.
    pub fn with_module<T>(
        &self,
        selection: &Selection,
        step: impl FnOnce(Module) -> Result<T, Error>,
    ) -> Outcome<T> {
        self.parse().and_then(|source| selection.module(source)).and_then(step).map_err(|error| {
            self.show(error.diagnostics());
            Failure::Diagnostics
        })
    }
}
