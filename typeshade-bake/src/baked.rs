//! A baked module, as a program has it.

use crate::facts::{Facts, Override};
use std::sync::Arc;
use typeshade_core::reflect::{Limits, Reflection, override_value};
use typeshade_core::{Diagnostic, Error, NameMap, Report, problem};
use typeshade_glsl::{GlslEs300, GlslProgram};
use typeshade_host::Shader;
use typeshade_host::pass::{Form, Pass, Passes, Variant};
use typeshade_rust::KernelName;
use typeshade_wgsl::Wgsl;

/// A module as constants, for the platform that is being built for.
///
/// A text is `None` if the module was not baked for that target. The hosts and the runner take this
/// wherever they take a `Module`.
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
    /// If its one entry is portable, each variant of the runner's pass, form by form.
    #[doc(hidden)]
    pub passes: &'static [Option<Baked>],
    /// If that entry's loops may outlast a driver's budget, the form that a job checks them with.
    #[doc(hidden)]
    pub checked: Option<&'static Baked>,
    /// For a runner's pass, its long constants. All the passes of a kernel share these bytes.
    #[doc(hidden)]
    pub tables: &'static [u8],
    #[doc(hidden)]
    pub facts: &'static [u8],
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
    pub passes: &'static [Option<Baked>],
}

fn not_baked(what: &str) -> Diagnostic {
    problem!(Unsupported, "this was not baked for {what}")
        .help("bake it for both targets, or run a fallback here")
}

impl Baked {
    fn facts(&self) -> Facts {
        Facts::read(self.facts)
    }

    /// What a host must know to run it, requirements included.
    pub fn reflect(&self) -> Reflection {
        self.facts().reflection
    }

    /// The first GLSL program with its binding plan, and with these values for overrides.
    pub fn glsl(&self, overrides: &[(String, f64)]) -> Result<GlslProgram, Error> {
        let Facts { glsl, overrides: declared, .. } = self.facts();
        let (mut program, _) = glsl.ok_or_else(|| not_baked(GlslEs300::ID))?;
        [program.vertex, program.fragment] =
            [self.vertex, self.fragment].map(|text| text.unwrap_or_default().into());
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
}

/// Each override that is used, with its value.
fn values<'a>(
    declared: &'a [Override],
    given: &[(String, f64)],
) -> Result<impl Iterator<Item = (&'a Override, f64)> + use<'a>, Error> {
    let (mut values, mut problems): (Vec<_>, _) =
        (declared.iter().map(|item| item.value).collect(), Vec::new());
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

/// What each of the `passes` of a kernel is.
pub(crate) fn pass_kinds() -> impl Iterator<Item = (Form, Variant)> {
    Form::ALL.into_iter().flat_map(|form| Variant::ALL.map(|variant| (form, variant)))
}

fn pass(passes: &[Option<Baked>], form: Form, variant: Variant) -> Result<Pass, Error> {
    let found = pass_kinds().zip(passes).find(|(kind, _)| *kind == (form, variant));
    let baked = found.and_then(|(_, pass)| *pass).ok_or_else(|| not_baked("this route"))?;
    let Facts { sized, loops_long, .. } = baked.facts();
    Ok(Pass { shader: Arc::new(baked), sized, tables: baked.tables.into(), loops_long })
}

impl Shader for Baked {
    fn reflect(&self) -> Reflection {
        self.reflect()
    }

    fn share(&self) -> Arc<dyn Shader> {
        Arc::new(*self)
    }

    fn pipeline(&self, entry: &str) -> Result<Arc<dyn Shader>, Error> {
        let Reflection { entries, pipelines, .. } = self.reflect();
        let found = pipelines
            .iter()
            .position(|pipeline| pipeline.entries().any(|at| entries[at].name == entry));
        let found = found.ok_or_else(|| {
            typeshade_core::no_entry(entry, entries.iter().map(|entry| &*entry.name))
        })?;
        Ok(self.pipelines.get(found).unwrap_or(self).share())
    }

    fn limits(&self, as_wgsl: bool) -> Result<Limits, Error> {
        let facts = self.facts();
        Ok(match as_wgsl {
            true => self
                .wgsl
                .and(Some(facts.reflection.required_limits))
                .ok_or_else(|| not_baked(Wgsl::ID))?,
            false => facts.glsl.ok_or_else(|| not_baked(GlslEs300::ID))?.1,
        })
    }

    fn override_values(&self, given: &[(String, f64)]) -> Result<Vec<f64>, Error> {
        Ok(values(&self.facts().overrides, given)?.map(|(_, value)| value).collect())
    }

    fn pass(&self, form: Form, variant: Variant) -> Result<Pass, Error> {
        pass(self.passes, form, variant)
    }

    fn is_long_kernel(&self) -> bool {
        self.checked.is_some()
    }

    fn checked_kernel(&self) -> Result<Arc<dyn Shader>, Error> {
        Ok(self.checked.unwrap_or(self).share())
    }

    fn wgsl_for_host(&self) -> Result<(String, NameMap), Error> {
        Ok((self.wgsl.ok_or_else(|| not_baked(Wgsl::ID))?.into(), self.wgsl_names()))
    }

    fn glsl_for_host(&self, overrides: &[(String, f64)]) -> Result<GlslProgram, Error> {
        self.glsl(overrides)
    }
}

/// Whether a build script's path, with its generic arguments, names what the program's does.
fn is_same_path(baked: &str, own: &str) -> bool {
    let [baked, own] =
        [baked, own].map(|path| path.split(['<', '>', ',', ';', ' ', '&', '(', ')', '[', ']']));
    let is_same = |(baked, own): (&str, &str)| match baked.split_once("::") {
        // Its modules differ by platform.
        Some(("glam", _)) => {
            own.starts_with("glam::") && own.rsplit(':').next() == baked.rsplit(':').next()
        }
        // A file that both include is in another crate for each.
        Some((root, _)) if root.starts_with("build_script_") => own.ends_with(&baked[root.len()..]),
        _ => baked == own,
    };
    baked.clone().count() == own.clone().count() && baked.zip(own).all(is_same)
}

impl Passes for BakedKernel {
    fn identity(&self) -> usize {
        self.passes.as_ptr().addr()
    }

    fn fits(&self, function: KernelName) -> Result<(), Error> {
        let Self { path, fingerprint, .. } = *self;
        let is_it = fingerprint == function.fingerprint && is_same_path(path, function.path);
        if is_it { Ok(()) } else { Err(function.launched_from(KernelName { path, fingerprint })) }
    }

    fn check_32_bits(&self) -> Result<(), Error> {
        let Self { path, fingerprint, needs_64_bits, .. } = *self;
        if needs_64_bits { Err(KernelName { path, fingerprint }.needs_64_bits()) } else { Ok(()) }
    }

    fn pass(&self, form: Form, variant: Variant) -> Result<Pass, Error> {
        pass(self.passes, form, variant)
    }
}

impl std::fmt::Debug for Baked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Baked{:?}", self as &dyn Shader)
    }
}
