//! The options of a bake, and the Rust expression that they make of a module or a kernel.

use crate::facts::{Facts, Manifest, Override, literal};
use typeshade_artifact::needs::Language;
use typeshade_artifact::pass::{Pass, Variant};
use typeshade_artifact::{Artifacts, Compiler, Target};
use typeshade_core::ir::{Entry, Op, Stage};
use typeshade_core::reflect::override_values;
use typeshade_core::{Backend, Capability, Code, Error, FunctionName, KernelFunction, Module};
use typeshade_glsl::Precision;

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

const WITH_BUFFERS: Target = Target { language: Language::Wgsl, texel_row: None };

fn with_texels(language: Language) -> [Target; 2] {
    Target::TEXEL_ROWS.map(|row| Target { language, texel_row: Some(row) })
}

/// Each of these gives a Rust expression.
impl Options {
    fn compiler(&self) -> Compiler {
        Compiler { web: self.web, minify: self.minify, precision: self.precision }
    }

    /// The overrides that a module declares. The options may be for several modules.
    fn overrides_of(&self, module: &Module) -> Vec<(String, f64)> {
        let declared = module.outline().overrides;
        self.overrides.iter().filter(|(name, _)| declared.contains(name)).cloned().collect()
    }

    pub(crate) fn module(&self, module: &Module) -> Result<String, Error> {
        let entries = &module.program().entries;
        let mut pipelines = Vec::new();
        for pipeline in module.pipelines().iter().filter(|_| module.pipelines().len() > 1) {
            let names = Vec::from_iter(pipeline.entries().map(|at| &*entries[at].name));
            pipelines.push(self.baked(&module.select(&names)?, pipeline.entries(), "")?);
        }
        let whole = self.baked(module, 0..entries.len(), &pipelines.join(", "))?;
        // The module and each of its pipelines share these.
        let mut statics = String::new();
        for (at, entry) in entries.iter().enumerate() {
            let value = self.entry(module, entry)?;
            statics += &format!("static ENTRY_{at}: {CRATE}::BakedEntry = {value}; ");
        }
        Ok(format!("{{ {statics}{whole} }}"))
    }

    fn baked(
        &self,
        module: &Module,
        entries: impl Iterator<Item = usize>,
        pipelines: &str,
    ) -> Result<String, Error> {
        let compiler = self.compiler();
        let given = self.overrides_of(module);
        let overrides = declared(module, &given)?;
        let wgsl = self.wgsl.then(|| compiler.wgsl().emit_with_names(module)).transpose()?;
        let (wgsl, wgsl_names) = wgsl.unzip();
        let glsl = self.glsl.then(|| compiler.glsl(&given).emit(module));
        let mut glsl =
            glsl.transpose().map_err(with_way_out)?.map(|mut all| all.programs.swap_remove(0));
        let vertex = glsl.as_mut().map(|program| std::mem::take(&mut program.vertex));
        let fragment = glsl.as_mut().map(|program| std::mem::take(&mut program.fragment));

        let wgsl_names = wgsl_names.unwrap_or_default();
        let facts = literal(&Facts { reflection: module.reflect(), wgsl_names, glsl });
        let manifest = literal(&Manifest {
            outline: module.outline(),
            wgsl: self.wgsl.then(|| compiler.needs(module, Language::Wgsl)).transpose()?,
            glsl: self.glsl.then(|| compiler.needs(module, Language::Glsl)).transpose()?,
            overrides,
        });
        let entries = Vec::from_iter(entries.map(|at| format!("&ENTRY_{at}"))).join(", ");
        Ok(format!(
            "{CRATE}::Baked {{ wgsl: {wgsl:?}, vertex: {vertex:?}, fragment: {fragment:?}, \
            pipelines: &[{pipelines}], facts: {facts}, manifest: {manifest}, entries: &[{entries}] }}"
        ))
    }

    fn entry(&self, module: &Module, entry: &Entry) -> Result<String, Error> {
        let compiler = self.compiler();
        let given = self.overrides_of(module);
        let module = module.select(&[&entry.name])?;

        let as_glsl = with_texels(Language::Glsl);
        let has_storage = module.required_features().contains(Capability::StorageBuffer);
        let mut alike: Vec<&[Target]> = Vec::from_iter(self.wgsl.then_some(&[WITH_BUFFERS][..]));
        if self.glsl && entry.stage != Stage::Compute {
            alike.extend(as_glsl.chunks(if has_storage { 1 } else { as_glsl.len() }));
        }
        let mut artifacts = Vec::new();
        for targets in alike {
            let compiled = compiler.entry(&module, &entry.name, targets[0], &given)?;
            artifacts.push(artifact(targets, &compiled));
        }

        let dispatch_uniform = module.dispatch_uniform(&entry.name).ok();
        let passes = match dispatch_uniform {
            Some(_) => self.passes(|target, variant| {
                compiler.pass_of_entry(&module, target, variant, &given)
            })?,
            None => String::new(),
        };
        Ok(format!(
            "{CRATE}::BakedEntry {{ artifacts: &[{}], dispatch_uniform: {dispatch_uniform:?}, passes: &[{passes}] }}",
            artifacts.join(", ")
        ))
    }

    pub(crate) fn kernel(&self, kernel: &KernelFunction) -> Result<String, Error> {
        let FunctionName { path, fingerprint } = kernel.name;
        let compiler = self.compiler();
        let passes =
            self.passes(|target, variant| compiler.pass_of_kernel(kernel, target, variant))?;
        let needs_64_bits = kernel.check_32_bits().is_err();
        Ok(format!(
            "{CRATE}::BakedKernel {{ path: {path:?}, fingerprint: {fingerprint}, \
            needs_64_bits: {needs_64_bits}, passes: &[{passes}] }}"
        ))
    }

    /// A compute pass needs WGSL. The others are for devices with no compute, so go with GLSL.
    fn passes(
        &self,
        compile: impl Fn(Target, Variant) -> Result<Pass, Error>,
    ) -> Result<String, Error> {
        let mut targets = Vec::from_iter(self.wgsl.then_some(WITH_BUFFERS));
        if self.glsl {
            targets.extend(with_texels(Language::Glsl));
        }
        if self.glsl && self.wgsl {
            targets.extend(with_texels(Language::Wgsl));
        }
        let mut baked = Vec::new();
        for target in targets {
            // Returns whether the pass loops long.
            let mut bake = |variant| {
                let Pass { artifact: compiled, tables, loops_long } =
                    compile(target, variant).map_err(with_way_out)?;
                baked.push(format!(
                    "{CRATE}::BakedPass {{ artifact: {}, variant: {CRATE}::Variant::{variant:?}, \
                    tables: b\"{}\", loops_long: {loops_long} }}",
                    artifact(&[target], &compiled),
                    tables.escape_ascii()
                ));
                Ok::<_, Error>(loops_long)
            };
            if bake(Variant::Plain)? {
                bake(Variant::Checked)?;
                if target.texel_row.is_some() {
                    bake(Variant::Search)?;
                }
            }
        }
        Ok(baked.join(", "))
    }
}

fn artifact(targets: &[Target], compiled: &typeshade_artifact::Artifact) -> String {
    let targets = targets.iter().map(|Target { language, texel_row }| {
        format!("{CRATE}::Target {{ language: {CRATE}::Language::{language:?}, texel_row: {texel_row:?} }}")
    });
    let targets = Vec::from_iter(targets).join(", ");
    format!("{CRATE}::BakedArtifact {{ targets: &[{targets}], bytes: {} }}", literal(compiled))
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

fn declared(module: &Module, given: &[(String, f64)]) -> Result<Vec<Override>, Error> {
    let program = module.program();
    let used = module.reflect().overrides;
    let words = override_values(module, given)?;
    let each = program.overrides.items().iter().zip(words).map(|(item, word)| {
        let is_used = used.iter().any(|used| *used.name == *item.name);
        let value = word.filter(|_| is_used).map(|word| item.scalar.number(word));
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
    Ok(each.collect())
}
