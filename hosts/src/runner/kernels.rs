//! The pipeline of each kernel that a device has run.

use crate::device::Upload;
use crate::gpu::{Gpu, texel_row};
use crate::pipelines::Program;
use crate::resources::{Form, Memory};
use crate::support::{Eager, Lru};
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Waker};
use typeshade_artifact::pass::{Pass, Passes, Variant};
use typeshade_artifact::{Artifacts, Overrides, Target};
use typeshade_core::Error;
use wgpu_types::TextureFormat;

/// How many sets of overrides one entry keeps a pipeline for.
const OVERRIDE_SETS: usize = 8;

/// A portable entry of a module.
#[derive(Debug)]
pub(super) struct Selected {
    pub name: String,
    pub module: Arc<dyn Artifacts>,
    pub dispatch_uniform: String,
}

/// What computes an element.
#[derive(Clone, Copy)]
pub(super) enum Kernel<'a> {
    /// One instance of a `#[kernel]`. The signature is of all its types together, since instances
    /// of a generic function can have the same code.
    Function {
        passes: &'a dyn Passes,
        signature: TypeId,
        is_grid: bool,
    },
    Portable(&'a Arc<Selected>, &'a Overrides),
    /// The search for faults in the output of a kernel, which is the same for any.
    Search(&'a Kernel<'a>),
}

impl Kernel<'_> {
    pub fn is_grid(&self) -> bool {
        matches!(self, Self::Function { is_grid: true, .. })
    }

    /// The same, where its pass takes a count and finds the cells by itself.
    pub fn over_a_count(mut self) -> Self {
        if let Self::Function { is_grid, .. } = &mut self {
            *is_grid = false;
        }
        self
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Function { passes, .. } => passes.function().path,
            Self::Portable(entry, _) => &entry.name,
            Self::Search(kernel) => kernel.name(),
        }
    }

    fn identity(&self) -> (usize, TypeId) {
        match self {
            Self::Function { passes, signature, .. } => (passes.identity(), *signature),
            Self::Portable(entry, _) => (Arc::as_ptr(entry).addr(), TypeId::of::<Selected>()),
            Self::Search(_) => (0, TypeId::of::<Variant>()),
        }
    }

    fn pass(&self, target: Target, variant: Variant) -> Result<Pass, Error> {
        match self {
            Self::Function { passes, .. } => passes.pass(target, variant),
            Self::Portable(entry, overrides) => {
                entry.module.pass(&entry.name, target, variant, overrides)
            }
            Self::Search(kernel) => kernel.pass(target, Variant::Search),
        }
    }
}

pub(super) struct Compiled {
    pub program: Rc<Program>,
    pub variant: Variant,
    /// The long constants, if it has any.
    pub tables: Option<Memory>,
}

/// The pipelines of one kernel.
struct Family {
    by_overrides: Lru<Vec<(String, u64)>, Rc<Compiled>>,
    /// The portable entry that they are of. Held weakly, its address cannot become another's.
    entry: Option<Weak<Selected>>,
}

#[derive(Default)]
struct Families(RefCell<FxHashMap<(usize, TypeId, Form), Family>>);

/// True until the driver is known not to.
fn may_cut_loops(gpu: &Gpu) -> bool {
    !matches!(gpu.poll_cuts_loops(&mut Context::from_waker(Waker::noop())), Poll::Ready(Ok(false)))
}

/// The pipeline that writes a kernel's elements in some form.
pub(super) fn compiled(gpu: &Gpu, kernel: Kernel, form: Form) -> Result<Rc<Compiled>, Error> {
    let (code, signature) = kernel.identity();
    let key = (code, signature, form);
    let (entry, overrides) = match kernel {
        Kernel::Portable(entry, overrides) => (Some(entry), overrides),
        _ => (None, &[][..]),
    };
    let overrides =
        Vec::from_iter(overrides.iter().map(|(name, value)| (name.clone(), value.to_bits())));
    let families = gpu.kept::<Families>();
    let mut families = families.0.borrow_mut();
    let known = families.get_mut(&key).and_then(|family| family.by_overrides.get(&overrides));
    if let Some(known) =
        known.filter(|known| known.variant != Variant::Checked || may_cut_loops(gpu))
    {
        return Ok(known.clone());
    }

    families.retain(|_, family| family.entry.as_ref().is_none_or(|entry| entry.strong_count() > 0));
    let new = Rc::new(compile(gpu, kernel, form)?);
    let family = families.entry(key).or_insert_with(|| Family {
        by_overrides: Lru::new(OVERRIDE_SETS),
        entry: entry.map(Arc::downgrade),
    });
    family.by_overrides.insert(overrides, new.clone());
    Ok(new)
}

fn compile(gpu: &Gpu, kernel: Kernel, form: Form) -> Result<Compiled, Error> {
    let record = gpu.record();
    let target = Target {
        language: record.language(),
        texel_row: (form == Form::Texels).then(|| texel_row(record)),
    };
    let mut variant = if let Kernel::Search(_) = kernel { Variant::Search } else { Variant::Plain };
    let mut pass = kernel.pass(target, variant)?;
    if variant == Variant::Plain && pass.loops_long && may_cut_loops(gpu) {
        variant = Variant::Checked;
        pass = kernel.pass(target, variant)?;
    }
    let Pass { mut artifact, tables, .. } = pass;
    artifact.entry = kernel.name().into();
    let program = match form {
        Form::Linear => Program::compute(gpu, artifact)?,
        Form::Texels => gpu.covering(artifact, TextureFormat::Rgba32Uint)?,
    };
    // A browser has no verdict yet, and gives it at the next wait.
    Eager::new(program.compiled()).now().transpose()?;
    let upload = || Memory::with(&gpu.queue, &Upload::of_bytes(&tables), 0, form);
    Ok(Compiled { program, variant, tables: (!tables.is_empty()).then(upload).transpose()? })
}
