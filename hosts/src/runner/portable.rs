//! Launching a `portable` entry.

use super::input::{Element, Input, Whereabouts};
use super::kernels::{Kernel, Selected};
use super::route::{Runner, check_once, count_of, room};
use crate::binding::signature::hash;
use crate::binding::{AsBytes, Bind, Binder, Bindings, Binds};
use crate::resources::Buffer;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;
use typeshade_artifact::{Overrides, Shader};
use typeshade_core::glam::{UVec4, uvec2, uvec4};
use typeshade_core::{Error, FunctionName, Module, data, problem};

/// A `portable` entry of any module, for a [`Runner`] on a GPU route. A clone shares it, and its
/// pipelines go when the last is dropped.
#[derive(Clone, Debug)]
pub struct Portable(Arc<Selected>);

/// The value of the dispatch uniform: the count, and a width that every device's target can have.
fn dispatch_uniform(count: u32) -> UVec4 {
    uvec4(count, count.clamp(1, 2048), 0, 0)
}

impl Portable {
    /// Fails unless the entry is portable, and within the tier.
    pub fn new(module: &dyn Shader, entry: &str) -> Result<Self, Error> {
        let module = module.artifacts();
        let dispatch_uniform = module.dispatch_uniform(entry)?;
        Ok(Self(Arc::new(Selected {
            name: entry.into(),
            module: module.share(),
            dispatch_uniform,
        })))
    }

    /// Starts a launch, to be given its resources.
    pub fn on<'a>(&'a self, runner: &'a Runner) -> Launch<'a> {
        Launch { entry: self, runner, binds: Binds::new(), overrides: Vec::new(), failure: None }
    }

    fn launch(
        &self,
        runner: &Runner,
        count: usize,
        overrides: &Overrides,
        give: &dyn Fn(&mut Binder),
    ) -> Result<Buffer<u32>, Error> {
        let Some(gpu) = runner.gpu() else {
            let problem =
                problem!(BadResource, "the Cpu route runs Rust functions, and a module has none");
            return Err(problem
                .help("call the `launch` of a `#[shader]` entry, or open a GPU route")
                .into());
        };
        let count = count_of([count as u64, 1])?;
        let give_all = &|binder: &mut Binder| {
            give(binder);
            let words = dispatch_uniform(count).to_array();
            binder.give(hash(&self.0.dispatch_uniform), &AsBytes(bytemuck::bytes_of(&words)));
        };
        runner.launch_on(gpu, Kernel::Portable(&self.0, overrides), uvec2(count, 1), give_all)
    }
}

/// The resources of one launch of a [`Portable`], each by its authored name. One that the entry
/// does not use is ignored, and [`launch`](Self::launch) reports each that is missing or wrong.
#[must_use]
pub struct Launch<'a> {
    entry: &'a Portable,
    runner: &'a Runner,
    binds: Binds<'a>,
    overrides: Vec<(String, f64)>,
    failure: Option<Error>,
}

impl<'a> Launch<'a> {
    /// Anything that a draw can [`Bind`].
    pub fn with<M>(self, name: &str, given: impl Bind<M> + 'a) -> Self {
        Self { binds: self.binds.with(name, given), ..self }
    }

    fn with_upload<M>(self, name: &str, upload: Result<impl Bind<M> + 'a, Error>) -> Self {
        match upload {
            Ok(uploaded) => self.with(name, uploaded),
            Err(error) => Self { failure: self.failure.or(Some(error)), ..self },
        }
    }

    /// A storage array as long as its buffer: a slice, an array, a `Vec` or a [`Buffer`].
    pub fn slice<T: Element>(self, name: &str, input: &(impl Input<T> + ?Sized)) -> Self {
        let buffer = match input.hold().0 {
            Whereabouts::Slice(values) => self.runner.upload(values),
            Whereabouts::Host(values) => self.runner.upload(&values),
            Whereabouts::Device(buffer, _) => Ok(buffer.clone()),
        };
        self.with_upload(name, buffer)
    }

    /// A uniform, or a storage buffer of one value.
    pub fn value<T: Element>(self, name: &str, value: &T) -> Self {
        self.with(name, *value)
    }

    /// A buffer of bytes, laid out as reflection says.
    pub fn bytes(self, name: &str, bytes: &[u8]) -> Self {
        self.with(name, AsBytes(bytes.to_vec()))
    }

    /// A texture of colours that was made on the CPU.
    pub fn texture<D: data::Shape, C: data::Contents>(
        self,
        name: &str,
        given: &data::Texture<D, C>,
    ) -> Self {
        match self.runner.gpu() {
            Some(gpu) => self.with_upload(name, gpu.copy_of(given)),
            None => self,
        }
    }

    /// A sampler.
    pub fn sampler<M, S: Bind<M> + Clone + 'a>(self, name: &str, sampler: &S) -> Self {
        self.with(name, sampler.clone())
    }

    /// The value of an override. Each set of values has a pipeline of its own.
    pub fn override_(mut self, name: &str, value: impl Into<f64>) -> Self {
        self.overrides.push((name.into(), value.into()));
        self
    }

    /// Runs the entry for each index below `count`. It fills the dispatch uniform itself.
    pub fn launch(self, count: usize) -> Result<Buffer<u32>, Error> {
        self.failure.map_or(Ok(()), Err)?;
        self.entry
            .launch(self.runner, count, &self.overrides, &|binder| self.binds.give_all(binder))
    }
}

/// A portable `#[shader]` entry, as its `launch` describes it.
#[doc(hidden)]
pub struct EntryFunction<'a> {
    pub identity: usize,
    pub name: FunctionName<'static>,
    pub module: &'a dyn Fn() -> Result<Module, Error>,
    pub check_32_bits: &'a dyn Fn() -> Result<(), Error>,
}

impl EntryFunction<'_> {
    fn portable(&self) -> Result<Portable, Error> {
        thread_local! {
            static KNOWN: RefCell<FxHashMap<(usize, &'static str), Portable>> = RefCell::default();
        }
        // Two instances of a generic entry may share a definition, and then differ in their names.
        let key = (self.identity, self.name.path);
        if let Some(known) = KNOWN.with_borrow(|known| known.get(&key).cloned()) {
            return Ok(known);
        }
        let module = (self.module)()?;
        let new = Portable::new(&module, &module.program().entries[0].name)?;
        KNOWN.with_borrow_mut(|known| known.insert(key, new.clone()));
        Ok(new)
    }
}

impl Runner {
    /// What the `launch` of a portable `#[shader]` entry calls. Only one of the two closures runs.
    #[doc(hidden)]
    pub fn launch_entry<F: Fn(u32, UVec4, &mut [u32]) + Sync>(
        &self,
        entry: EntryFunction,
        count: usize,
        overrides: &Overrides,
        give: &dyn Fn(&mut Binder),
        native: impl FnOnce() -> Result<F, Error>,
    ) -> Result<Buffer<u32>, Error> {
        // On the CPU too, so that it refuses what a GPU would: an entry outside the tier.
        let portable = entry.portable()?;
        if self.gpu().is_some() {
            return portable.launch(self, count, overrides, give);
        }

        check_once(entry.identity, || Ok(()), entry.check_32_bits)?;
        let zeroed = |count| room::<u32>(count).map(drop).map(|()| vec![0; count]);
        let dispatch = dispatch_uniform(count_of([count as u64, 1])?);
        let invoke = native()?;
        let mut words = zeroed(count)?;
        let share = count.div_ceil(rayon::current_num_threads()).max(1 << 10);
        words.par_chunks_mut(share).enumerate().try_for_each(|(at, own)| {
            // The entry takes the whole output. Only the pages that it writes come to exist.
            let mut whole = zeroed(count)?;
            let range = at * share..at * share + own.len();
            range.clone().for_each(|index| invoke(index as u32, dispatch, &mut whole));
            own.copy_from_slice(&whole[range]);
            Ok::<_, Error>(())
        })?;
        Ok(Buffer::on_the_host(words))
    }
}
