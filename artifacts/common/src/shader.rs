//! Where a host gets its artifacts: from a module, or from what was baked of one.

use crate::artifact::{Artifact, Overrides, Target};
use crate::compile::Compiler;
use crate::needs::{Language, Needs};
use crate::pass::{Pass, Variant};
use std::sync::{Arc, LazyLock};
use typeshade_core::ir::Stage;
use typeshade_core::{Error, FunctionName, Module, no_entry, problem};

/// A [`Module`], or a module that was baked. Only the first brings the compiler into a program.
pub trait Shader: Send + Sync {
    #[doc(hidden)]
    fn artifacts(&self) -> &dyn Artifacts;
}

/// All that a host asks of a [`Shader`].
pub trait Artifacts: Send + Sync {
    /// The same shader, to keep.
    fn share(&self) -> Arc<dyn Artifacts>;

    /// What it has.
    fn outline(&self) -> Outline;

    /// What all its entries need together. Fails if the language cannot spell them.
    fn needs(&self, language: Language) -> Result<Needs, Error>;

    /// One entry, for a draw or a dispatch.
    fn entry(&self, name: &str, target: Target, overrides: &Overrides) -> Result<Artifact, Error>;

    /// The name of a portable entry's dispatch uniform. Fails for any other entry.
    fn dispatch_uniform(&self, entry: &str) -> Result<String, Error>;

    /// The runner's pass for a portable entry.
    fn pass(
        &self,
        entry: &str,
        target: Target,
        variant: Variant,
        overrides: &Overrides,
    ) -> Result<Pass, Error>;
}

/// The names in a shader.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Outline {
    /// Its entries.
    pub entries: Vec<EntryOutline>,
    /// The overrides that it declares.
    pub overrides: Vec<String>,
}

/// The names of one entry.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct EntryOutline {
    /// Its name in the module.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// The path and the fingerprint of its Rust function.
    pub function: Option<(String, u64)>,
}

impl Outline {
    /// The position of the entry with this name.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        let found = self.entries.iter().position(|entry| entry.name == name);
        found.ok_or_else(|| self.lacks(name))
    }

    /// The position of the entry that is this Rust function.
    pub fn find_function(&self, function: FunctionName) -> Result<usize, Error> {
        let is_it = |entry: &EntryOutline| {
            entry.function.as_ref().is_some_and(|(path, fingerprint)| {
                function.is(FunctionName { path, fingerprint: *fingerprint })
            })
        };
        self.entries.iter().position(is_it).ok_or_else(|| self.lacks(function.path))
    }

    fn lacks(&self, name: &str) -> Error {
        no_entry(name, self.entries.iter().map(|entry| &*entry.name)).into()
    }
}

impl Shader for Module {
    fn artifacts(&self) -> &dyn Artifacts {
        self
    }
}

impl Artifacts for Module {
    fn share(&self) -> Arc<dyn Artifacts> {
        Arc::new(self.clone())
    }

    fn outline(&self) -> Outline {
        let program = self.program();
        let entries = program.entries.iter().map(|entry| {
            let function = entry.promises.function.map(|name| name());
            let function = function.map(|name| (name.path.into(), name.fingerprint));
            EntryOutline { name: entry.name.to_string(), stage: entry.stage, function }
        });
        let overrides = program.overrides.items().iter().map(|item| item.name.to_string());
        Outline { entries: entries.collect(), overrides: overrides.collect() }
    }

    fn needs(&self, language: Language) -> Result<Needs, Error> {
        Compiler::LIVE.needs(self, language)
    }

    fn entry(&self, name: &str, target: Target, overrides: &Overrides) -> Result<Artifact, Error> {
        Compiler::LIVE.entry(self, name, target, overrides)
    }

    fn dispatch_uniform(&self, entry: &str) -> Result<String, Error> {
        let module = self.select(&[entry])?;
        module.required_features().tier_violations().into_result()?;
        let program = module.program();
        let kernel = program.entries[0].kernel;
        let kernel =
            kernel.ok_or_else(|| problem!(BadEntry, "`{entry}` is not a portable kernel"))?;
        Ok(program.globals[kernel.dispatch].name.to_string())
    }

    fn pass(
        &self,
        entry: &str,
        target: Target,
        variant: Variant,
        overrides: &Overrides,
    ) -> Result<Pass, Error> {
        Compiler::LIVE.pass_of_entry(&self.select(&[entry])?, target, variant, overrides)
    }
}

// A reference to one of these does not become a `&dyn Shader` by itself.

impl<S: Shader + ?Sized> Shader for &S {
    fn artifacts(&self) -> &dyn Artifacts {
        S::artifacts(self)
    }
}

impl<S: Shader + ?Sized> Shader for Arc<S> {
    fn artifacts(&self) -> &dyn Artifacts {
        S::artifacts(self)
    }
}

impl<S: Shader> Shader for LazyLock<S> {
    fn artifacts(&self) -> &dyn Artifacts {
        S::artifacts(self)
    }
}

impl std::fmt::Debug for dyn Artifacts + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.outline().entries.iter().map(|entry| &entry.name)).finish()
    }
}

impl std::fmt::Debug for dyn Shader + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.artifacts().fmt(f)
    }
}
