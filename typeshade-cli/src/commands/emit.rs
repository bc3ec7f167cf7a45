use crate::Outcome;
use crate::input::{Input, Selection, Target};
use crate::output::{file_problem, print, write_all, wrong_call};
use std::path::{Path, PathBuf};
use typeshade::prelude::*;
use typeshade::{Diagnostic, Error, Pipeline};

/// Write a file for a target
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  typeshade emit map.wgsl --target glsl-es300 --out build
  typeshade emit map.wgsl --target glsl-es300 --entry fs > map.frag
  typeshade emit blur.wgsl --target glsl-es300 --portable --set radius=4 --out build")]
pub struct Emit {
    /// The file, or `-` for standard input
    #[arg(value_name = "FILE.wgsl")]
    file: PathBuf,
    /// The language to write
    #[arg(long)]
    target: Target,
    #[command(flatten)]
    selection: Selection,
    /// Write short names and no spare space. The names that a host needs stay
    #[arg(long)]
    minify: bool,
    /// Write STEM.wgsl, or STEM.ENTRY.vert and STEM.ENTRY.frag, here. Else print the text
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Emit {
    pub fn run(self) -> Outcome {
        self.selection.fits(&[self.target])?;
        let files = Input::read(&self.file)
            .map_err(wrong_call)?
            .with_module(&self.selection, |module| self.files(&module))?;
        match (&self.out, &files[..]) {
            (Some(folder), _) => self
                .spare_the_input(folder, &files)
                .and_then(|()| write_all(folder, &files))
                .map_err(wrong_call),
            (None, [(_, text)]) => print(text),
            (None, _) => print(
                files
                    .iter()
                    .map(|(name, text)| format!("// {name}\n{}\n", text.trim_end()))
                    .collect::<Vec<_>>()
                    .join("\n"),
            ),
        }
    }

    /// The name and the text of each.
    fn files(&self, module: &Module) -> Result<Vec<(String, String)>, Error> {
        let stem = self
            .file
            .file_stem()
            .filter(|&stem| stem != "-")
            .map_or("stdin".into(), |stem| stem.to_string_lossy());
        if self.target == Target::Wgsl {
            return Ok(vec![(
                format!("{stem}.wgsl"),
                Wgsl { minify: self.minify, ..Wgsl::default() }.emit(module)?,
            )]);
        }
        let mut files = Vec::<(String, String)>::new();
        for (pipeline, program) in module
            .pipelines()
            .iter()
            .zip(GlslEs300 { minify: self.minify, ..self.selection.glsl() }.emit(module)?.programs)
        {
            let entries = match *pipeline {
                Pipeline::Render { vertex, fragment } => [vertex, fragment],
                Pipeline::Compute(kernel) => [Some(kernel); 2],
            };
            for (entry, (suffix, text)) in
                entries.into_iter().zip([("vert", program.vertex), ("frag", program.fragment)])
            {
                let name = entry.map(|entry| {
                    format!("{stem}.{}.{suffix}", module.program().entries[entry].name)
                });
                // An entry may be in several pipelines.
                files.extend(
                    name.filter(|name| files.iter().all(|known| known.0 != *name))
                        .map(|name| (name, text)),
                );
            }
        }
        Ok(files)
    }

    fn spare_the_input(&self, folder: &Path, files: &[(String, String)]) -> Result<(), Diagnostic> {
        let is_input = |path: &PathBuf| {
            path.canonicalize()
                .is_ok_and(|path| self.file.canonicalize().is_ok_and(|input| input == path))
        };
        let clash = files.iter().map(|(name, _)| folder.join(name)).find(is_input);
        clash.map_or(Ok(()), |path| {
            Err(file_problem("write", &path, "it is the input").help("choose another folder"))
        })
    }
}
