//! A baked module, as a program has it.

use crate::facts::{self, Facts, Manifest, Override};
use std::sync::Arc;
use typeshade_artifact::needs::Language;
use typeshade_artifact::pass::{Pass, Passes, Variant};
use typeshade_artifact::{Artifact, Artifacts, Needs, Outline, Overrides, Shader, Target};
use typeshade_core::reflect::{Reflection, override_value};
use typeshade_core::{Diagnostic, Error, FunctionName, NameMap, Report, problem};
use typeshade_glsl::{GlslEs300, GlslProgram};
use typeshade_wgsl::Wgsl;

/// A module as constants, for the platform that is being built for.
///
/// The hosts and the runner take this wherever they take a `Module`. The texts are for a host of your
/// own. One is `None` if the module was not baked for that target.
#[derive(Clone, Copy)]
pub struct Baked {
    /// The WGSL.
    pub wgsl: Option<&'static str>,
    /// The first GLSL program's vertex shader.
    pub vertex: Option<&'static str>,
    /// The first GLSL program's fragment shader.
    pub fragment: Option<&'static str>,
    /// A module of each pipeline's entries, if it has several pipelines.
    pub pipelines: &'static [Baked],
    #[doc(hidden)]
    pub facts: &'static [u8],
    #[doc(hidden)]
    pub manifest: &'static [u8],
    /// In the order of the manifest's.
    #[doc(hidden)]
    pub entries: &'static [&'static BakedEntry],
}

/// The artifacts of one entry.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct BakedEntry {
    /// Those for a draw or a dispatch.
    pub artifacts: &'static [BakedArtifact],
    /// For a portable entry, the name of its dispatch uniform.
    pub dispatch_uniform: Option<&'static str>,
    /// For a portable entry, the runner's passes.
    pub passes: &'static [BakedPass],
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct BakedArtifact {
    /// The targets that it is the same for.
    pub targets: &'static [Target],
    pub bytes: &'static [u8],
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct BakedPass {
    pub artifact: BakedArtifact,
    pub variant: Variant,
    /// All the passes of a kernel share these bytes.
    pub tables: &'static [u8],
    pub loops_long: bool,
}

/// A `#[kernel]` as constants, for its `launch_from`.
#[derive(Clone, Copy, Debug)]
pub struct BakedKernel {
    #[doc(hidden)]
    pub path: &'static str,
    #[doc(hidden)]
    pub fingerprint: u64,
    #[doc(hidden)]
    pub needs_64_bits: bool,
    #[doc(hidden)]
    pub passes: &'static [BakedPass],
}

fn not_baked(language: Language) -> Diagnostic {
    let target = if language == Language::Wgsl { Wgsl::ID } else { GlslEs300::ID };
    problem!(Unsupported, "this was not baked for {target}")
        .help("bake it for both targets, or run a fallback here")
}

impl Baked {
    fn facts(&self) -> Facts {
        facts::read(self.facts)
    }

    fn manifest(&self) -> Manifest {
        facts::read(self.manifest)
    }

    /// What a host must know to run it, requirements included.
    pub fn reflect(&self) -> Reflection {
        self.facts().reflection
    }

    /// The first GLSL program with its binding plan, and with these values for overrides.
    pub fn glsl(&self, overrides: &[(String, f64)]) -> Result<GlslProgram, Error> {
        let mut program = self.facts().glsl.ok_or_else(|| not_baked(Language::Glsl))?;
        program.vertex = self.vertex.unwrap_or_default().into();
        program.fragment = self.fragment.unwrap_or_default().into();
        let declared = self.manifest().overrides;
        for (item, value) in
            values(&declared, overrides)?.filter(|(item, value)| item.value != Some(*value))
        {
            program.set_override(&item.name, item.scalar, item.scalar.word(value));
        }
        Ok(program)
    }

    /// The way back from the short names in [`wgsl`](Self::wgsl).
    pub fn wgsl_names(&self) -> NameMap {
        self.facts().wgsl_names
    }

    fn entry_named(&self, name: &str) -> Result<&BakedEntry, Error> {
        Ok(self.entries[self.outline().find(name)?])
    }

    fn set_constants(&self, artifact: &mut Artifact, overrides: &Overrides) -> Result<(), Error> {
        for (item, value) in values(&self.manifest().overrides, overrides)? {
            let constants = artifact.constants.iter_mut();
            constants.filter(|one| one.name == item.name).for_each(|one| one.value = value);
        }
        Ok(())
    }
}

/// Each override that is used, with its value.
fn values<'a>(
    declared: &'a [Override],
    given: &[(String, f64)],
) -> Result<impl Iterator<Item = (&'a Override, f64)> + use<'a>, Error> {
    let mut values = Vec::from_iter(declared.iter().map(|item| item.value));
    let mut problems = Vec::new();
    for (name, value) in given {
        let at = declared.iter().position(|item| item.name == *name);
        match override_value(name, at.map(|at| declared[at].scalar), *value) {
            Ok(held) => at.into_iter().for_each(|at| values[at] = values[at].and(Some(held))),
            Err(problem) => problems.push(problem),
        }
    }
    // There is nothing here to compute a default with.
    let has_changed = |name: &&String| {
        declared
            .iter()
            .zip(&values)
            .any(|(item, value)| item.name == **name && item.value != *value)
    };
    for item in declared.iter().filter(|item| given.iter().all(|given| given.0 != item.name)) {
        problems.extend(item.follows.iter().find(has_changed).map(|other| {
            problem!(
                BadOverride,
                "the default of `{}` was baked from another value of `{other}`",
                item.name
            )
            .help("set both")
        }));
    }
    Report::from(problems).into_result()?;
    Ok(declared.iter().zip(values).filter_map(|(item, value)| Some((item, value?))))
}

fn pass(passes: &[BakedPass], target: Target, variant: Variant) -> Result<Pass, Error> {
    let is_it =
        |pass: &&BakedPass| pass.variant == variant && pass.artifact.targets.contains(&target);
    let found = passes.iter().find(is_it).ok_or_else(|| {
        problem!(Unsupported, "this was not baked for this route").help("bake it for both targets")
    })?;
    let artifact = facts::read(found.artifact.bytes);
    Ok(Pass { artifact, tables: found.tables.into(), loops_long: found.loops_long })
}

impl Shader for Baked {
    fn artifacts(&self) -> &dyn Artifacts {
        self
    }
}

impl Artifacts for Baked {
    fn share(&self) -> Arc<dyn Artifacts> {
        Arc::new(*self)
    }

    fn outline(&self) -> Outline {
        self.manifest().outline
    }

    fn needs(&self, language: Language) -> Result<Needs, Error> {
        let Manifest { wgsl, glsl, .. } = self.manifest();
        let needs = if language == Language::Wgsl { wgsl } else { glsl };
        Ok(needs.ok_or_else(|| not_baked(language))?)
    }

    fn entry(&self, name: &str, target: Target, overrides: &Overrides) -> Result<Artifact, Error> {
        let mut all = self.entry_named(name)?.artifacts.iter();
        let found = all.find(|artifact| artifact.targets.contains(&target));
        let mut artifact = facts::read(found.ok_or_else(|| not_baked(target.language))?.bytes);
        self.set_constants(&mut artifact, overrides)?;
        Ok(artifact)
    }

    fn dispatch_uniform(&self, entry: &str) -> Result<String, Error> {
        let name = self.entry_named(entry)?.dispatch_uniform;
        Ok(name.ok_or_else(|| problem!(BadEntry, "`{entry}` is not a portable kernel"))?.into())
    }

    fn pass(
        &self,
        entry: &str,
        target: Target,
        variant: Variant,
        overrides: &Overrides,
    ) -> Result<Pass, Error> {
        let mut pass = pass(self.entry_named(entry)?.passes, target, variant)?;
        self.set_constants(&mut pass.artifact, overrides)?;
        Ok(pass)
    }
}

impl Passes for BakedKernel {
    fn identity(&self) -> usize {
        self.passes.as_ptr().addr()
    }

    fn function(&self) -> FunctionName<'_> {
        FunctionName { path: self.path, fingerprint: self.fingerprint }
    }

    /// Baking has refused any such.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    fn check_32_bits(&self) -> Result<(), Error> {
        if self.needs_64_bits {
            return Err(typeshade_core::needs_64_bits(&format!("`{}`", self.path)).into());
        }
        Ok(())
    }

    fn pass(&self, target: Target, variant: Variant) -> Result<Pass, Error> {
        pass(self.passes, target, variant)
    }
}

impl std::fmt::Debug for Baked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Baked{:?}", self as &dyn Shader)
    }
}
