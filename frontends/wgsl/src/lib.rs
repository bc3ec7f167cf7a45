//! Makes a typeshade module of WGSL.
//!
//! naga parses and validates the text. What the entries reach then goes through the same checked
//! builder as every other front end, so the result is a [`Module`] like any other.
#![forbid(unsafe_code)]

mod convert;
mod expansion;
mod parse;
mod scan;
mod text;
mod validate;

use convert::Converter;
use parse::Parsed;
use typeshade_core::build::Builder;
use typeshade_core::ir::Stage;
use typeshade_core::typed::{CallResult, Function, ModuleBuilder};
use typeshade_core::{Code, Error, Module, problem};

pub use text::{Text, decode};

/// One WGSL file, parsed and validated.
pub struct Source {
    parsed: Parsed,
    portable: Vec<String>,
}

impl Source {
    /// Reads a file's contents, as a `&str` or as bytes. Diagnostics call the file `name`.
    pub fn parse(name: &str, contents: impl AsRef<[u8]>) -> Result<Self, Error> {
        let text = Text::new(name, decode(name, contents.as_ref())?);
        Ok(Self { parsed: parse::parse(text)?, portable: Vec::new() })
    }

    /// The name and the stage of each entry, in the file's order. One that WebGPU has no stage for,
    /// such as a mesh shader, has `None`.
    pub fn entries(&self) -> impl Iterator<Item = (&str, Option<Stage>)> {
        self.parsed
            .module
            .entry_points
            .iter()
            .map(|entry| (&*entry.name, convert::stage(entry.stage)))
    }

    /// Declares a compute entry portable, so that it also runs where there is no compute.
    #[must_use]
    pub fn portable(mut self, entry: &str) -> Self {
        self.portable.push(entry.into());
        self
    }

    /// The module of every entry.
    pub fn module(&self) -> Result<Module, Error> {
        self.build(&self.entries().map(|(name, _)| name).collect::<Vec<_>>(), false)
    }

    /// The module of these entries. Nothing that only the others reach can fail it. A vertex and
    /// a fragment entry, with no other, must fit.
    pub fn select(&self, entries: &[&str]) -> Result<Module, Error> {
        self.build(entries, entries.len() == 2)
    }

    fn build(&self, entries: &[&str], is_pair: bool) -> Result<Module, Error> {
        // To WGSL, a way out of a loop counts even if a constant turns it off.
        self.convert(entries, is_pair, false).or_else(|error| {
            let is_endless = error.codes().any(|code| code == Code::ControlFlow);
            if is_endless { self.convert(entries, is_pair, true) } else { Err(error) }
        })
    }

    fn convert(
        &self,
        entries: &[&str],
        is_pair: bool,
        keeps_dead_code: bool,
    ) -> Result<Module, Error> {
        let (all, mut b) = (&self.parsed.module.entry_points, Builder::new());
        b.at_own_file(&self.parsed.text.name, 1, 1);
        let mut find = |name: &str| {
            all.iter().find(|entry| entry.name == name).or_else(|| {
                let names: Vec<_> = all.iter().map(|entry| format!("`{}`", entry.name)).collect();
                let note = if all.is_empty() {
                    "it has none".into()
                } else {
                    format!("its entries are {}", names.join(", "))
                };
                b.report(problem!(BadEntry, "the file has no entry `{name}`").note(note));
                None
            })
        };
        self.portable.iter().for_each(|name| _ = find(name));
        let mut seen = rustc_hash::FxHashSet::default();
        let chosen: Vec<_> = entries
            .iter()
            .filter(|&&name| seen.insert(name))
            .filter_map(|name| find(name))
            .collect();
        let mut converter = Converter::new(&self.parsed, &mut b);
        converter.keeps_dead_code = keeps_dead_code;
        converter.entries(&chosen, &self.portable, is_pair);
        b.finish()
    }

    /// Adds a function to a builder's module, with all that it uses, for that module to call.
    ///
    /// `P` is a tuple with an `Expr<T>` for each parameter, or a `Mut<T>` for a pointer, and `R` is
    /// an `Expr<T>` or `()`. The builder's `finish` reports a name or a type that is wrong.
    #[track_caller]
    pub fn function<P, R: CallResult>(&self, m: &mut ModuleBuilder, name: &str) -> Function<P, R> {
        m.adopt(|b| Converter::new(&self.parsed, b).library_function(name))
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Source").field(&self.parsed.text.name).finish()
    }
}
