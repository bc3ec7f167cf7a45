//! Baking, as a build script does it.

use crate::facts::{Facts, Override};
use std::collections::BTreeSet;
use std::sync::Mutex;
use typeshade_core::ir::{Op, Program};
use typeshade_core::{Backend, Code, Diagnostic, Error, Module, Report, problem};
use typeshade_glsl::{GlslEs300, Precision};
use typeshade_host::Shader;
use typeshade_host::pass::{self, Form, Unbaked};
use typeshade_rust::{Kernel, KernelName};
use typeshade_wgsl::Wgsl;

/// How a [`Bakery`] writes.
#[derive(Clone, Debug)]
pub struct Options {
    /// Whether to write WGSL. By default it does.
    pub wgsl: bool,
    /// Whether to write GLSL. By default it does, so a module that WebGL2 cannot run fails the build.
    pub glsl: bool,
    /// Whether to write for a browser. By default it does when the build is for wasm32.
    pub web: bool,
    /// Whether to write short names and no spare space. By default it does in a release build.
    pub minify: bool,
    /// The precision of floats in GLSL's fragment shaders.
    pub precision: Precision,
    /// The values of overrides where a host sets none. One with no default must be here.
    pub overrides: Vec<(String, f64)>,
}

impl Default for Options {
    fn default() -> Self {
        let is = |name, value: &str| std::env::var(name).is_ok_and(|found| found == value);
        Self {
            wgsl: true,
            glsl: true,
            web: is("CARGO_CFG_TARGET_ARCH", "wasm32"),
            minify: is("PROFILE", "release"),
            precision: Precision::High,
            overrides: Vec::new(),
        }
    }
}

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
        let value = module.and_then(|module| self.options.module(&module, Vec::new()));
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

/// What `include_baked!` calls this crate.
const CRATE: &str = "__typeshade_bake";

/// Each of these gives a Rust expression.
impl Options {
    fn module(&self, module: &Module, sized: Vec<String>) -> Result<String, Error> {
        let Self { web, minify, precision, .. } = *self;
        // The options may be for several modules.
        let is_declared = |given: &&(String, f64)| {
            module.program().overrides.items().iter().any(|item| *item.name == given.0)
        };
        let given: Vec<_> = self.overrides.iter().filter(is_declared).cloned().collect();
        let (reflection, values) = (module.reflect(), module.override_values(&given)?);
        module.limits(true)?;

        let (wgsl, wgsl_names) = self
            .wgsl
            .then(|| Wgsl { naga: !web, minify }.emit_with_names(module))
            .transpose()?
            .unzip();
        let writer = GlslEs300 { overrides: given.clone(), native: !web, minify, precision };
        let mut glsl = self
            .glsl
            .then(|| {
                Ok::<_, Error>((
                    writer.emit(module).map_err(with_way_out)?.programs.swap_remove(0),
                    module.limits(false)?,
                ))
            })
            .transpose()?;
        let (vertex, fragment) = glsl
            .as_mut()
            .map(|(program, _)| {
                (std::mem::take(&mut program.vertex), std::mem::take(&mut program.fragment))
            })
            .unzip();

        let pipelines =
            module.pipelines().iter().filter(|_| module.pipelines().len() > 1).map(|pipeline| {
                let names: Vec<&str> =
                    pipeline.entries().map(|at| &*reflection.entries[at].name).collect();
                self.module(&module.select(&names)?, Vec::new())
            });
        let pipelines = pipelines.collect::<Result<Vec<_>, _>>()?.join(", ");
        let passes = match &reflection.entries[..] {
            [only] if only.kernel.is_some() => self.passes(|form| pass::of_entry(module, form))?,
            _ => "&[]".into(),
        };

        let value_of = |name: &str| {
            Some(values[reflection.overrides.iter().position(|used| used.name == name)?])
        };
        let overrides = declared(module.program(), &given, value_of);
        let facts = Facts {
            reflection,
            wgsl_names: wgsl_names.unwrap_or_default(),
            glsl,
            overrides,
            sized,
        };
        let facts = borsh::to_vec(&facts).expect("a `Vec` takes any bytes, and no value is NaN");
        Ok(format!(
            "{CRATE}::Baked {{ wgsl: {wgsl:?}, vertex: {vertex:?}, fragment: {fragment:?}, \
            pipelines: &[{pipelines}], passes: {passes}, facts: b\"{}\" }}",
            facts.escape_ascii()
        ))
    }

    fn kernel(&self, kernel: &Kernel) -> Result<String, Error> {
        let KernelName { path, fingerprint } = kernel.name;
        let passes = self.passes(|form| pass::of_kernel(kernel, form))?;
        Ok(format!(
            "{CRATE}::BakedKernel {{ path: {path:?}, fingerprint: {fingerprint}, passes: {passes} }}"
        ))
    }

    /// A compute pass needs WGSL. The others are for devices with no compute, so go with GLSL.
    fn passes(&self, build: impl Fn(Form) -> Result<Unbaked, Error>) -> Result<String, Error> {
        let bake = |form| {
            let is_compute = form == Form::Compute;
            if !(if is_compute { self.wgsl } else { self.glsl }) {
                return Ok("None".into());
            }
            let Unbaked { module, sized } = build(form).map_err(with_way_out)?;
            let options = Self { glsl: !is_compute, precision: Precision::High, ..self.clone() };
            Ok(format!("Some({})", options.module(&module, sized)?))
        };
        Ok(format!(
            "&[{}]",
            Form::ALL.map(bake).into_iter().collect::<Result<Vec<String>, Error>>()?.join(", ")
        ))
    }
}

/// The writer's own help knows nothing of the bakery.
fn with_way_out(error: Error) -> Error {
    let mut problems = error.diagnostics().iter().cloned().map(|problem| match problem.code {
        Code::Unsupported => {
            problem.note("to bake it for WebGPU alone, set `Options::glsl` to false")
        }
        _ => problem,
    });
    Error::from(problems.next().expect("an error has a diagnostic")).and(problems)
}

fn declared(
    program: &Program,
    given: &[(String, f64)],
    value_of: impl Fn(&str) -> Option<f64>,
) -> Vec<Override> {
    let each = program.overrides.items().iter().map(|item| {
        let value = value_of(&item.name);
        let default = item
            .default
            .as_ref()
            .filter(|_| value.is_some() && given.iter().all(|given| given.0 != *item.name));
        let follows =
            default.into_iter().flat_map(|default| default.body.items()).filter_map(|inst| {
                match inst.op {
                    Op::Override(other) => Some(program.overrides[other].name.to_string()),
                    _ => None,
                }
            });
        Override {
            name: item.name.to_string(),
            scalar: item.scalar,
            value,
            follows: follows.collect(),
        }
    });
    each.collect()
}
