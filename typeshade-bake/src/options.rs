//! The options of a bake, and the Rust expression that they make of a module or a kernel.

use crate::baked::pass_kinds;
use crate::facts::{Facts, Override};
use typeshade_core::ir::{Op, Program};
use typeshade_core::{Backend, Code, Error, Module};
use typeshade_glsl::{GlslEs300, Precision};
use typeshade_host::pass::{self, Form, Pass, Variant};
use typeshade_host::{Shader, checked_kernel};
use typeshade_rust::{Kernel, KernelName};
use typeshade_wgsl::Wgsl;

/// How a [`Bakery`](crate::Bakery) writes.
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

/// What `include_baked!` calls this crate.
pub(crate) const CRATE: &str = "__typeshade_bake";

/// Each of these gives a Rust expression.
impl Options {
    pub(crate) fn module(&self, module: Module) -> Result<String, Error> {
        let own = self.fields(&module, Vec::new(), false)?;
        let passes = match &module.program().entries[..] {
            [only] if only.kernel.is_some() => {
                self.passes(|form, variant| pass::of_entry(&module, form, variant))?
            }
            _ => "&[]".into(),
        };
        let mut checked = "None".into();
        if module.is_long_kernel() {
            let own = self.fields(&checked_kernel(&module)?, Vec::new(), false)?;
            checked = format!("Some(&{})", baked(&own, "&[]", "None", &[]));
        }
        Ok(baked(&own, &passes, &checked, &[]))
    }

    fn pass(&self, pass: Pass<Module>) -> Result<String, Error> {
        let own = self.fields(&pass.shader, pass.sized, pass.loops_long)?;
        Ok(baked(&own, "&[]", "None", &pass.tables))
    }

    /// The fields of a `Baked` that every module has.
    fn fields(
        &self,
        module: &Module,
        sized: Vec<String>,
        loops_long: bool,
    ) -> Result<String, Error> {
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
                self.module(module.select(&names)?)
            });
        let pipelines = pipelines.collect::<Result<Vec<_>, _>>()?.join(", ");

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
            loops_long,
        };
        let facts = borsh::to_vec(&facts).expect("a `Vec` takes any bytes, and no value is NaN");
        Ok(format!(
            "wgsl: {wgsl:?}, vertex: {vertex:?}, fragment: {fragment:?}, \
            pipelines: &[{pipelines}], facts: b\"{}\"",
            facts.escape_ascii()
        ))
    }

    pub(crate) fn kernel(&self, kernel: &Kernel) -> Result<String, Error> {
        let KernelName { path, fingerprint } = kernel.name;
        let passes = self.passes(|form, variant| pass::of_kernel(kernel, form, variant))?;
        let needs_64_bits = kernel.check_32_bits().is_err();
        Ok(format!(
            "{CRATE}::BakedKernel {{ path: {path:?}, fingerprint: {fingerprint}, \
            needs_64_bits: {needs_64_bits}, passes: {passes} }}"
        ))
    }

    /// A compute pass needs WGSL. The others are for devices with no compute, so go with GLSL.
    fn passes(
        &self,
        build: impl Fn(Form, Variant) -> Result<Pass<Module>, Error>,
    ) -> Result<String, Error> {
        let mut baked = Vec::new();
        // As the plain pass says, which comes first.
        let mut needs_check = false;
        for (form, variant) in pass_kinds() {
            let is_compute = form == Form::Compute;
            let has_target = if is_compute { self.wgsl } else { self.glsl };
            let is_needed = match variant {
                Variant::Plain => true,
                Variant::Checked => needs_check,
                Variant::Search => needs_check && !is_compute,
            };
            if !(has_target && is_needed) {
                baked.push("None".into());
                continue;
            }
            let pass = build(form, variant).map_err(with_way_out)?;
            if variant == Variant::Plain {
                needs_check = pass.loops_long;
            }
            let options = Self { glsl: !is_compute, precision: Precision::High, ..self.clone() };
            baked.push(format!("Some({})", options.pass(pass)?));
        }
        Ok(format!("&[{}]", baked.join(", ")))
    }
}

fn baked(own: &str, passes: &str, checked: &str, tables: &[u8]) -> String {
    let tables = tables.escape_ascii();
    format!(
        "{CRATE}::Baked {{ {own}, passes: {passes}, checked: {checked}, tables: b\"{tables}\" }}"
    )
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
