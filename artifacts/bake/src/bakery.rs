//! Baking, as a build script does it.

use crate::options::{CRATE, Options};
use std::collections::BTreeSet;
use std::sync::Mutex;
use typeshade_core::KernelFunction as Kernel;
use typeshade_core::{Diagnostic, Error, Module, Report, problem};

/// Collects modules in a build script, and writes them as `static`s for
/// [`include_baked!`](crate::include_baked).
#[derive(Debug, Default)]
#[must_use]
pub struct Bakery {
    options: Options,
    names: Vec<String>,
    source: String,
    /// The overrides that any options set, and those that any module declares.
    set: BTreeSet<String>,
    declared: BTreeSet<String>,
    problems: Vec<Diagnostic>,
}

impl Bakery {
    /// Starts with the default [`Options`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the options for all that follows.
    pub fn options(mut self, options: Options) -> Self {
        if !(options.wgsl || options.glsl) {
            self.problems.push(problem!(Unsupported, "these options bake for no target"));
        }
        self.set.extend(options.overrides.iter().map(|(name, _)| name.clone()));
        Self { options, ..self }
    }

    /// Adds `static NAME: Baked`. It takes what `module!`, a builder or the importer gives.
    pub fn module(mut self, name: &str, module: Result<Module, Error>) -> Self {
        let overrides = module.iter().flat_map(|module| module.program().overrides.items());
        self.declared.extend(overrides.map(|item| item.name.to_string()));
        let value = module.and_then(|module| self.options.module(&module));
        self.add(name, &format!("{CRATE}::Baked"), value)
    }

    /// Adds `static NAME: BakedKernel`. It takes the `definition()` of a `#[kernel]`.
    pub fn kernel(self, name: &str, kernel: Kernel) -> Self {
        let value = self.options.kernel(&kernel);
        self.add(name, &format!("{CRATE}::BakedKernel"), value)
    }

    /// Adds `static NAME: [BakedKernel; 3]`, for a buffer's `reduce_from` and `scan_from`. It takes
    /// what `typeshade::runner::reduction` gives.
    pub fn reduction(self, name: &str, steps: [Kernel; 3]) -> Self {
        let steps: Result<Vec<_>, _> = steps.iter().map(|step| self.options.kernel(step)).collect();
        let value = steps.map(|steps| format!("[{}]", steps.join(", ")));
        self.add(name, &format!("[{CRATE}::BakedKernel; 3]"), value)
    }

    fn add(mut self, name: &str, ty: &str, value: Result<String, Error>) -> Self {
        let is_constant = name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
        if !is_constant || self.names.iter().any(|taken| taken == name) {
            let problem = problem!(BadEntry, "{name:?} cannot name a baked module");
            self.problems
                .push(problem.help("give each its own name in capitals, such as `TERRAIN`"));
        }
        self.names.push(name.into());
        match value {
            Ok(value) => {
                self.source += &format!(
                    "/// Baked by the build script.\n#[allow(dead_code)]\npub static {name}: {ty} = {value};\n"
                )
            }
            Err(error) => self.problems.extend(
                error
                    .diagnostics()
                    .iter()
                    .map(|problem| problem.clone().note(format!("in the baked `{name}`"))),
            ),
        }
        self
    }

    /// The Rust source of the `static`s, or every problem.
    pub fn source(self) -> Result<String, Error> {
        // A module that failed to build may be the one that declares it.
        Report::from(self.problems).into_result()?;
        let unknown = self.set.difference(&self.declared);
        let unknown =
            unknown.map(|name| problem!(BadOverride, "no baked module has an override `{name}`"));
        Report::from(Vec::from_iter(unknown)).into_result().map(|()| self.source)
    }

    /// Writes the source to `OUT_DIR`, after that of any earlier bakery of this build script. If
    /// anything is wrong it tells cargo, which fails the build.
    pub fn write(self) {
        static WRITTEN: Mutex<String> = Mutex::new(String::new());
        let save = |source: String| -> Result<(), Box<dyn std::error::Error>> {
            let folder = std::env::var_os("OUT_DIR")
                .ok_or("there is no `OUT_DIR`: only a build script can bake")?;
            let mut written = WRITTEN.lock()?;
            written.push_str(&source);
            Ok(std::fs::write(std::path::Path::new(&folder).join("typeshade.rs"), &*written)?)
        };
        if let Err(error) = self.source().map_err(Into::into).and_then(save) {
            error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
        }
    }
}
