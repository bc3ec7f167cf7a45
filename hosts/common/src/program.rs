//! One pipeline of a module, and the resources that are bound to it by name.

use crate::{Host, Packing, Shader, TypedBuffer, Usage, misfit};
use std::sync::Arc;
use typeshade_core::ir::{Slot, Stage};
use typeshade_core::reflect::{Binding, EntryPoint, Reflection, Resource};
use typeshade_core::{Code, Diagnostic, Error, Report};

/// What a host must know before it makes a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The uniforms that take a dynamic offset, by name.
    pub dynamic: &'a [&'a str],
    /// The textures that cannot be filtered and the samplers that read them, by name: 32-bit floats,
    /// on a device with no `float32-filterable`.
    pub unfiltered: &'a [&'a str],
    /// The values of overrides, by name.
    pub overrides: &'a [(String, f64)],
}

/// The entries of a module that run together.
#[derive(Clone, Debug)]
pub struct Interface {
    /// A module of only those entries.
    pub module: Arc<dyn Shader>,
    /// That module's reflection.
    pub reflection: Reflection,
    /// The slots that take a dynamic offset, in the order of their offsets.
    pub dynamic: Vec<Slot>,
    /// The values of overrides, by authored name.
    pub overrides: Vec<(String, f64)>,
    /// What each override in the reflection then holds.
    values: Vec<f64>,
}

impl Interface {
    /// The pipeline that has `entry`.
    pub fn new(module: &dyn Shader, entry: &str, options: Options) -> Result<Self, Error> {
        let module = module.pipeline(entry)?;
        let values = module.override_values(options.overrides)?;
        let mut reflection = module.reflect();
        for binding in reflection.bind_groups.iter_mut().flat_map(|group| &mut group.bindings) {
            if let Resource::Texture { filtered: filters, .. }
            | Resource::Sampler { filtering: filters, .. } = &mut binding.resource
            {
                *filters &= !options.unfiltered.contains(&&*binding.name);
            }
        }

        let slot_of = |name: &&str| match reflection.binding(name) {
            Some(Binding { slot, resource: Resource::Uniform { .. }, .. }) => Ok(*slot),
            _ => Err(misfit(format!("`{entry}` has no uniform `{name}` to give a dynamic offset"))),
        };
        let mut dynamic = options.dynamic.iter().map(slot_of).collect::<Result<Vec<_>, _>>()?;
        typeshade_core::sort_few(&mut dynamic, |&slot| slot);
        dynamic.dedup();
        Ok(Self { module, reflection, dynamic, overrides: options.overrides.to_vec(), values })
    }

    /// Checks that a device can run it.
    pub fn verify(&self, host: &impl Host) -> Result<(), Error> {
        host.verify(&self.module)?;
        host.record()
            .require("maxDynamicUniformBuffersPerPipelineLayout", self.dynamic.len() as u64)
    }

    /// The entry of a stage.
    pub fn entry(&self, stage: Stage) -> Result<&EntryPoint, Diagnostic> {
        let entries = &self.reflection.entries;
        entries.iter().find(|entry| entry.stage == stage).ok_or_else(|| {
            let name = &entries[0].name;
            Diagnostic::new(
                Code::BadEntry,
                format!(
                    "this needs a {stage} entry, and `{name}` neither is one nor pairs with one"
                ),
            )
        })
    }

    /// A WebGPU pipeline's constants. It has every override, as a default can depend on another.
    pub fn constants(&self) -> impl Iterator<Item = (&str, f64)> {
        let all = self.reflection.overrides.iter().zip(self.values.iter().copied());
        all.map(|(item, value)| (&*item.emitted_name, value))
    }

    /// The workgroup size of the compute entry, with these overrides.
    pub fn workgroup_size(&self) -> Result<[u32; 3], Error> {
        let entry = self.entry(Stage::Compute)?;
        Ok(std::array::from_fn(|axis| {
            let mut all = self.reflection.overrides.iter().zip(&self.values);
            let set =
                all.find(|(item, _)| Some(&item.name) == entry.workgroup_overrides[axis].as_ref());
            set.map_or(entry.workgroup_size.unwrap_or_default()[axis], |(_, &value)| value as u32)
                .max(1)
        }))
    }
}

/// A buffer, a texture or a sampler of some host.
#[derive(Debug)]
pub enum Bind<'a, B, T, S> {
    /// A buffer.
    Buffer(&'a B),
    /// A texture.
    Texture(&'a T),
    /// A sampler.
    Sampler(&'a S),
}

/// Resources, each by its authored name. One that a program does not have is ignored, so that the
/// same list serves every variant of a module.
#[derive(Debug)]
#[must_use]
pub struct Binds<'a, B, T, S>(Vec<(&'a str, Given<'a, B, T, S>)>);

type Given<'a, B, T, S> = (Bind<'a, B, T, S>, Option<&'a Packing>);

impl<B, T, S> Default for Binds<'_, B, T, S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'a, B, T, S> Binds<'a, B, T, S> {
    /// Nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn with(
        mut self,
        name: &'a str,
        bind: Bind<'a, B, T, S>,
        packing: Option<&'a Packing>,
    ) -> Self {
        self.0.push((name, (bind, packing)));
        self
    }

    /// A buffer, which must hold what the module declares.
    pub fn buffer<V>(self, name: &'a str, buffer: &'a TypedBuffer<V, B>) -> Self {
        self.with(name, Bind::Buffer(&buffer.raw), Some(&buffer.packing))
    }

    /// A buffer whose contents are not checked.
    pub fn bytes(self, name: &'a str, buffer: &'a B) -> Self {
        self.with(name, Bind::Buffer(buffer), None)
    }

    /// A texture.
    pub fn texture(self, name: &'a str, texture: &'a T) -> Self {
        self.with(name, Bind::Texture(texture), None)
    }

    /// A sampler.
    pub fn sampler(self, name: &'a str, sampler: &'a S) -> Self {
        self.with(name, Bind::Sampler(sampler), None)
    }

    /// Textures and samplers, each with its name.
    pub fn sampled(self, textures: &'a [(&str, T)], samplers: &'a [(&str, S)]) -> Self {
        let binds =
            textures.iter().fold(self, |binds, (name, texture)| binds.texture(name, texture));
        samplers.iter().fold(binds, |binds, (name, sampler)| binds.sampler(name, sampler))
    }

    /// The resource for each of some bindings, in their order. The error names every one that is missing or wrong.
    pub fn resolve<'b>(
        &self,
        interface: &Interface,
        bindings: impl Iterator<Item = &'b Binding>,
    ) -> Result<Vec<&Bind<'a, B, T, S>>, Error> {
        let (mut found, mut problems) = (Vec::new(), Vec::new());
        for binding in bindings {
            match self.find(binding, interface.dynamic.contains(&binding.slot)) {
                Ok(bind) => found.push(bind),
                Err(error) => problems.extend_from_slice(error.diagnostics()),
            }
        }
        Report::from(problems).into_result().map(|()| found)
    }

    fn find(&self, binding: &Binding, is_dynamic: bool) -> Result<&Bind<'a, B, T, S>, Error> {
        let name = &binding.name;
        let given = self.0.iter().rfind(|given| given.0 == name).map(|given| &given.1);
        let (kind, is_that) = match binding.resource {
            Resource::Texture { .. } => ("texture", matches!(given, Some((Bind::Texture(_), _)))),
            Resource::Sampler { .. } => ("sampler", matches!(given, Some((Bind::Sampler(_), _)))),
            _ => ("buffer", matches!(given, Some((Bind::Buffer(_), _)))),
        };
        let (bind, packing) = given
            .filter(|_| is_that)
            .ok_or_else(|| misfit(format!("no {kind} is given for `{name}`")))?;
        if packing.is_some_and(|packing| packing.usage == Usage::Dynamic) && !is_dynamic {
            let problem =
                misfit(format!("`{name}` is given a Dynamic buffer, and takes no offset"));
            return Err(problem.help("name it in the program's `Options::dynamic`").into());
        }
        packing.map_or(Ok(()), |packing| packing.fit(binding)).map(|()| bind)
    }
}
