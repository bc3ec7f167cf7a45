//! Launching a `portable` entry.

use crate::argument::Value;
use crate::buffer::Contents;
use crate::call::{Call, Kernel};
use crate::runner::{count_of, room};
use crate::{Argument, Buffer, Element, Input, Runner};
use rayon::prelude::*;
use std::sync::Arc;
use typeshade_core::data::{self, Describe, Texture, encode_slice};
use typeshade_core::glam::UVec4;
use typeshade_core::ir::{Slot, Type, Types};
use typeshade_core::reflect::{Binding, Layout, Resource, Shape};
use typeshade_core::{Code, Diagnostic, Error, Report};
use typeshade_host::pass::binding;
use typeshade_host::{SamplerSettings, Shader, dispatch_uniform, misfit};

/// A `portable` entry of any module, for a [`Runner`] on a GPU route. A clone shares it, and its
/// pipelines go when the last is dropped.
#[derive(Clone, Debug)]
pub struct Portable(Arc<Selected>);

#[derive(Debug)]
pub(crate) struct Selected {
    pub name: String,
    /// With no other entry.
    pub module: Arc<dyn Shader>,
    /// All but the output.
    bindings: Vec<Binding>,
    dispatch: Slot,
}

impl Portable {
    /// Fails unless the entry is portable, and within the tier.
    pub fn new(module: &dyn Shader, entry: &str) -> Result<Self, Error> {
        let module = module.pipeline(entry)?;
        let reflection = module.reflect();
        reflection.required_features.tier_violations().into_result()?;
        let not_one =
            || Diagnostic::new(Code::BadEntry, format!("`{entry}` is not a portable kernel"));
        let [dispatch, output] = reflection.entries[0].kernel.ok_or_else(not_one)?;
        let bindings =
            reflection.bindings().filter(|binding| binding.slot != output).cloned().collect();
        Ok(Self(Arc::new(Selected { name: entry.into(), module, bindings, dispatch })))
    }

    /// Starts a launch, to be given its resources.
    pub fn on<'a>(&'a self, runner: &'a Runner) -> Launch<'a> {
        Launch {
            entry: &self.0,
            runner,
            arguments: Vec::new(),
            overrides: Vec::new(),
            problems: Vec::new(),
        }
    }
}

/// The resources of one launch of a [`Portable`], each by its authored name. One that the entry
/// does not use is ignored, and [`launch`](Self::launch) reports each that is missing or wrong.
#[must_use]
pub struct Launch<'a> {
    entry: &'a Arc<Selected>,
    runner: &'a Runner,
    arguments: Vec<Argument>,
    overrides: Vec<(String, f64)>,
    problems: Vec<(String, Error)>,
}

impl<'a> Launch<'a> {
    /// `make` gives `None` for a resource that is not what the entry declares.
    fn with(
        mut self,
        name: &str,
        given: &str,
        make: impl FnOnce(&Resource, &Runner) -> Result<Option<Argument>, Error>,
    ) -> Self {
        let Some(declared) = self.entry.bindings.iter().find(|binding| binding.name == name) else {
            return self;
        };
        let wanted = match &declared.resource {
            Resource::Uniform { layout, .. } | Resource::Storage { layout, .. } => {
                layout.ty.clone()
            }
            Resource::Texture { texture, .. } => texture.to_string(),
            Resource::Sampler { comparison, .. } => {
                Types::default().name(Type::Sampler { comparison: *comparison })
            }
        };
        let wrong = || misfit(format!("`{name}` is a `{wanted}`, and is given {given}")).into();
        match make(&declared.resource, self.runner).and_then(|argument| argument.ok_or_else(wrong))
        {
            Ok(argument) => {
                self.arguments.retain(|earlier| earlier.binding != argument.binding);
                self.arguments.push(argument);
            }
            Err(error) => self.problems.push((name.into(), error)),
        }
        self
    }

    /// A storage array as long as its buffer: a slice, an array, a `Vec` or a [`Buffer`].
    pub fn slice<T: Element>(self, name: &str, input: &(impl Input<T> + ?Sized)) -> Self {
        self.with(name, std::any::type_name::<[T]>(), |resource, runner| {
            let own = Layout::of_type::<T>()?;
            let fits = matches!(resource, Resource::Storage { layout, .. }
                if matches!(&layout.shape, Shape::Elements { length: None, element, .. } if element.is_like(&own)));
            fits.then(|| Argument::slice(name, input, runner)).transpose()
        })
    }

    /// A uniform, or a storage buffer of one value.
    pub fn value<T: Element>(self, name: &str, value: &T) -> Self {
        self.with(name, std::any::type_name::<T>(), |resource, runner| match resource {
            Resource::Uniform { layout, .. } | Resource::Storage { layout, .. }
                if layout.is_like(&*Layout::of_type::<T>()?) =>
            {
                laid_out(name, &encode_slice(&[*value])?, resource, runner)
            }
            _ => Ok(None),
        })
    }

    /// A buffer of bytes, laid out as reflection says.
    pub fn bytes(self, name: &str, bytes: &[u8]) -> Self {
        self.with(name, &format!("{} bytes", bytes.len()), |resource, runner| {
            laid_out(name, bytes, resource, runner)
        })
    }

    /// A texture of colours.
    pub fn texture<D: data::Shape + 'static, C: data::Contents + 'static>(
        self,
        name: &str,
        given: &Texture<D, C>,
    ) -> Self {
        self.with(name, "another kind of resource", |resource, runner| {
            let fits = matches!(resource, Resource::Texture { texture, .. } if (texture.dimension, texture.class) == (D::DIMENSION, C::CLASS));
            fits.then(|| Argument::texture(name, given, runner)).transpose()
        })
    }

    /// A sampler.
    pub fn sampler<S: Describe + Copy + Into<SamplerSettings> + 'static>(
        self,
        name: &str,
        sampler: &S,
    ) -> Self {
        let settings: SamplerSettings = (*sampler).into();
        self.with(name, &format!("{settings:?}"), |resource, runner| {
            let fits = matches!(resource, Resource::Sampler { comparison, filtering }
                if *comparison == settings.compare.is_some() && (*filtering || !settings.sampler.linear));
            fits.then(|| Argument::sampler(name, sampler, runner)).transpose()
        })
    }

    /// The value of an override. Each set of values has a pipeline of its own.
    pub fn override_(mut self, name: &str, value: impl Into<f64>) -> Self {
        self.overrides.push((name.into(), value.into()));
        self
    }

    /// Runs the entry for each index below `count`. It fills the dispatch uniform itself.
    pub fn launch(self, count: usize) -> Result<Buffer<u32>, Error> {
        let no_function = |_| {
            misfit("the Cpu route runs Rust functions, and a module has none")
                .help("call the `launch` of a `#[shader]` entry, or open a GPU route")
        };
        let (gpu, count, entry) = (
            self.runner.resident().map_err(no_function)?,
            count_of([count as u64, 1])?,
            self.entry,
        );
        let dispatch = entry.bindings.iter().filter(|binding| binding.slot == entry.dispatch);
        let Self { runner, arguments, overrides, problems, .. } = dispatch
            .fold(self, |launch, binding| launch.value(&binding.name, &dispatch_uniform(count)));

        let is_given = |name: &str| {
            arguments.iter().any(|argument| argument.binding == binding(name))
                || problems.iter().any(|problem| problem.0 == name)
        };
        let missing = entry.bindings.iter().filter(|binding| !is_given(&binding.name));
        let missing =
            missing.map(|binding| misfit(format!("nothing is given for `{}`", binding.name)));
        let wrong = problems.iter().flat_map(|(_, error)| error.diagnostics()).cloned();
        Report::from(wrong.chain(missing).collect::<Vec<_>>()).into_result()?;

        let output = gpu.elements(count as usize, &data::Codec::<u32>::new()?)?;
        let call = Call {
            kernel: &Kernel::Portable(entry.clone()),
            arguments: &arguments,
            overrides: &overrides,
            size: [count, 1],
        };
        let doubts = runner.faults.run(gpu, &call, &output)?;
        Ok(Buffer { runner: runner.clone(), contents: Contents::Device(output, doubts) })
    }
}

fn laid_out(
    name: &str,
    bytes: &[u8],
    resource: &Resource,
    runner: &Runner,
) -> Result<Option<Argument>, Error> {
    let value = match resource {
        Resource::Uniform { layout, .. } if bytes.len() >= layout.size as usize => {
            Value::Uniform(bytes.to_vec())
        }
        Resource::Storage { layout, .. } if bytes.len() >= layout.size as usize => {
            let count = layout.array_length(bytes.len() as u64).unwrap_or(0);
            Value::Slice(runner.resident()?.upload_bytes(bytes, count as usize)?)
        }
        _ => return Ok(None),
    };
    Ok(Some(Argument::new::<()>(name, value)))
}

impl Runner {
    /// What the `launch` of a portable `#[shader]` entry calls. Only one of the two closures runs.
    #[doc(hidden)]
    pub fn launch_entry<F: Fn(u32, UVec4, &mut [u32]) + Sync>(
        &self,
        entry: &'static typeshade_rust::Entry,
        count: usize,
        give: impl for<'a> FnOnce(Launch<'a>) -> Launch<'a>,
        native: impl FnOnce() -> Result<F, Error>,
    ) -> Result<Buffer<u32>, Error> {
        // On the CPU too, so that it refuses what a GPU would: an entry outside the tier.
        let key = std::ptr::from_ref(entry).addr();
        let known = self.entries.borrow().get(&key).cloned();
        let portable = known.map_or_else(
            || {
                let module = typeshade_rust::module(&[], None, &[entry])?;
                let new = Portable::new(&module, &module.program().entries[0].name)?;
                Ok::<_, Error>(self.entries.borrow_mut().entry(key).or_insert(new).clone())
            },
            Ok,
        )?;
        if self.resident().is_ok() {
            return give(portable.on(self)).launch(count);
        }

        self.check_width(key, || entry.check_32_bits())?;
        let zeroed = |count| room::<u32>(count).map(drop).map(|()| vec![0; count]);
        let (dispatch, invoke, mut words) =
            (dispatch_uniform(count_of([count as u64, 1])?), native()?, zeroed(count)?);
        let share = count.div_ceil(rayon::current_num_threads()).max(1 << 10);
        words.par_chunks_mut(share).enumerate().try_for_each(|(at, own)| {
            // The entry takes the whole output. Only the pages that it writes come to exist.
            let (mut whole, range) = (zeroed(count)?, at * share..at * share + own.len());
            range.clone().for_each(|index| invoke(index as u32, dispatch, &mut whole));
            own.copy_from_slice(&whole[range]);
            Ok::<_, Error>(())
        })?;
        Ok(Buffer { runner: self.clone(), contents: Contents::Host(words) })
    }
}
