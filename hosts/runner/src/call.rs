//! One launch, with its types erased.

use crate::argument::Argument;
use crate::portable::Selected;
use std::any::TypeId;
use std::sync::Arc;
use typeshade_core::Error;
use typeshade_host::pass::{Form, Pass, Passes, Variant};

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub kernel: &'a Kernel<'a>,
    pub arguments: &'a [Argument],
    pub overrides: &'a [(String, f64)],
    /// The width and the height. A count is one row.
    pub size: [u32; 2],
}

/// What computes an element.
pub(crate) enum Kernel<'a> {
    /// One instance of a `#[kernel]`. The signature is of the index and the result together.
    Function {
        passes: &'a dyn Passes,
        name: &'static str,
        is_grid: bool,
        signature: TypeId,
    },
    Portable(Arc<Selected>),
    /// The search for faults in the output of a kernel, which is the same for any.
    Search(&'a Kernel<'a>),
}

impl Kernel<'_> {
    pub fn is_grid(&self) -> bool {
        matches!(self, Self::Function { is_grid: true, .. })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Function { name, .. } => name,
            Self::Portable(entry) => &entry.name,
            Self::Search(kernel) => kernel.name(),
        }
    }

    pub fn identity(&self) -> (usize, TypeId) {
        match self {
            Self::Function { passes, signature, .. } => (passes.identity(), *signature),
            Self::Portable(entry) => (Arc::as_ptr(entry).addr(), TypeId::of::<Selected>()),
            Self::Search(_) => (0, TypeId::of::<Variant>()),
        }
    }

    pub fn pass(&self, form: Form, variant: Variant) -> Result<Pass, Error> {
        match self {
            Self::Function { passes, .. } => passes.pass(form, variant),
            Self::Portable(entry) => entry.module.pass(form, variant),
            Self::Search(kernel) => kernel.pass(form, Variant::Search),
        }
    }
}
