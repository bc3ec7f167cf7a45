//! A finished module.

use crate::analysis::Reach;
use crate::build::Builder;
use crate::diagnostic::problem;
use crate::ir::{Function, Program};
use crate::reflect::Reflection;
use crate::{Backend, Diagnostic, Error, Report, RequiredFeatures, passes, validate, write};
use std::{borrow::Cow, sync::Arc};

/// A checked shader module: its entries, and all that they reach. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Module(Arc<Linked>);

#[derive(Debug)]
struct Linked {
    program: Program,
    /// What each entry reaches.
    reaches: Vec<Reach>,
    pipelines: Vec<Pipeline>,
    features: RequiredFeatures,
}

/// Entries that run together, as indices into the module's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum Pipeline {
    /// A draw. At least one of the two is present.
    Render {
        /// The vertex entry.
        vertex: Option<usize>,
        /// The fragment entry.
        fragment: Option<usize>,
    },
    /// A dispatch.
    Compute(usize),
}

impl Pipeline {
    /// Its entries.
    pub fn entries(self) -> impl Iterator<Item = usize> + Clone {
        match self {
            Self::Render { vertex, fragment } => vertex.into_iter().chain(fragment),
            Self::Compute(entry) => Some(entry).into_iter().chain(None),
        }
    }
}

impl Module {
    pub(crate) fn link(mut builder: Builder) -> Result<Self, Error> {
        // First, since nothing after it knows of `u64`.
        passes::narrow::run(&mut builder);
        passes::specialize::run(&mut builder);
        let tier_faults = validate::portable::check(&mut builder);
        passes::kernel::guard(&mut builder);

        let (mut program, mut problems) = builder.into_parts();
        if program.entries.is_empty() && problems.is_empty() {
            let problem = problem!(BadEntry, "the module has no entries");
            problems.push(problem.help("add a vertex, fragment or compute entry"));
        }
        let reaches: Vec<_> = program.entries.iter().map(|e| Reach::of(&program, [e])).collect();
        let pipelines = validate::check(&program, &reaches, &mut problems);
        if !problems.is_empty() {
            problems.extend(tier_faults);
            return Err(Report::from(problems).into_result().expect_err("there are problems"));
        }

        let all = &if let [only] = &reaches[..] {
            Cow::Borrowed(only)
        } else {
            Cow::Owned(Reach::of(&program, &program.entries))
        };
        drop_unreached(&mut program, all);
        write::assign_identifiers(&mut program, all);
        let features = RequiredFeatures::derive(&program, &reaches, tier_faults);
        Ok(Self(Arc::new(Linked { program, reaches, pipelines, features })))
    }

    /// What a host must know to run the module.
    pub fn reflect(&self) -> Reflection {
        Reflection::of(self)
    }

    /// The capabilities that the module needs; the same as in [`reflect`](Self::reflect).
    pub fn required_features(&self) -> &RequiredFeatures {
        &self.0.features
    }

    /// Every reason why `backend` would refuse the module. Empty exactly when `emit` succeeds.
    pub fn diagnose(&self, backend: &(impl Backend + ?Sized)) -> Report {
        let mut problems = self.0.features.gate(backend.profile());
        problems.extend(backend.check_options(self));
        problems.into()
    }

    /// A module with only these entries, in this order, which needs only what they reach.
    /// A vertex and a fragment entry, with no other, must fit.
    pub fn select(&self, entries: &[&str]) -> Result<Self, Error> {
        let mut builder = Builder::from(Program { entries: Vec::new(), ..self.program().clone() });
        for (position, name) in entries.iter().enumerate() {
            match self.entry(name) {
                Ok(_) if entries[..position].contains(name) => {}
                Ok(at) => builder.program_mut().entries.push(self.program().entries[at].clone()),
                Err(problem) => builder.report(problem),
            }
        }
        if let [first, second] = &mut builder.program_mut().entries[..] {
            [first, second].into_iter().for_each(|entry| entry.promises.may_stand_alone = false);
        }
        builder.finish()
    }

    /// The same module with no compute and no read-only storage, as GLSL ES 3.00 gets it.
    ///
    /// Each portable kernel is a fragment entry, and each read-only buffer an integer texture at
    /// the same slot. It prints as WGSL too, for wgpu on a device with neither.
    pub fn lowered(&self) -> Result<(Self, passes::Lowered), Error> {
        let mut builder = Builder::from(self.program().clone());
        let lowered = passes::lower(&mut builder);
        // Kernels go after the full-screen entry, so that they pair with no other vertex entry.
        let is_kernel =
            |name: &str| self.entry(name).is_ok_and(|at| self.program().entries[at].portable);
        let entries = &mut builder.program_mut().entries;
        let kernels = Vec::from_iter(entries.extract_if(.., |entry| is_kernel(&entry.name)));
        entries.extend(kernels);
        Ok((builder.finish()?, lowered))
    }

    /// The index of the entry with this name.
    pub fn entry(&self, name: &str) -> Result<usize, Diagnostic> {
        let entries = &self.program().entries;
        let found = entries.iter().position(|entry| *entry.name == *name);
        found.ok_or_else(|| no_entry(name, entries.iter().map(|entry| &*entry.name)))
    }

    /// How the entries pair up: draws first, then dispatches.
    ///
    /// A fragment entry goes with the nearest vertex entry before it that fits, or else the first
    /// that fits. Where one returns the Rust struct that it takes, no other type fits.
    /// [`select`](Self::select) makes any other pair.
    pub fn pipelines(&self) -> &[Pipeline] {
        &self.0.pipelines
    }

    /// The IR.
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    pub(crate) fn reaches(&self) -> &[Reach] {
        &self.0.reaches
    }
}

/// The error for a name that is none of a module's entries.
#[doc(hidden)]
pub fn no_entry<'a>(name: &str, entries: impl Iterator<Item = &'a str>) -> Diagnostic {
    let names: Vec<_> = entries.map(|entry| format!("`{entry}`")).collect();
    problem!(BadEntry, "the module has no entry `{name}`")
        .note(format!("its entries are {}", names.join(", ")))
}

/// Empties the functions that no entry reaches, so that no pass spends time on them.
fn drop_unreached(program: &mut Program, all: &Reach) {
    let mut reached = vec![false; program.functions.len()];
    all.functions.iter().for_each(|function| reached[function.index()] = true);
    for function in program.functions.handles().filter(|function| !reached[function.index()]) {
        program.functions[function] = Function::default();
    }
}
