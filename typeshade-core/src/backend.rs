//! What a target implements.

use crate::{Diagnostic, Error, Module, capability::Profile};

/// A target: one capability profile, one list of passes and one writer. Its fields are its options.
pub trait Backend {
    /// What it writes.
    type Output
    where
        Self: Sized;

    /// What the target can spell, and at what price.
    fn profile(&self) -> &'static Profile;

    /// Where this back end's options do not fit the module.
    fn check_options(&self, _module: &Module) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Lowers and prints a module that passed the gate. Called by [`emit`](Self::emit).
    fn write(&self, module: Admitted<'_>) -> Result<Self::Output, Error>
    where
        Self: Sized;

    /// The module in the target's language, or everything that [`Module::diagnose`] finds.
    fn emit(&self, module: &Module) -> Result<Self::Output, Error>
    where
        Self: Sized,
    {
        module.diagnose(self).into_result()?;
        self.write(Admitted(module))
    }
}

/// A [`Backend`] that `module!` can check against at compile time.
pub trait Target: Backend {
    /// Its profile with the default options.
    const PROFILE: &'static Profile;
}

/// A module that passed the gate. Only [`Backend::emit`] makes one, so no writer can skip it.
#[derive(Clone, Copy)]
pub struct Admitted<'a>(&'a Module);

impl std::ops::Deref for Admitted<'_> {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.0
    }
}
