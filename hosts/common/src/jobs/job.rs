//! Matches inputs to a module's bindings, so that every host refuses the same mistakes.

use crate::{
    Draw, Format, Inputs, Interface, Options, SamplerSettings, Shader, TextureData, VertexLayout,
    misfit,
};
use std::borrow::Cow;
use std::collections::{BTreeMap, btree_map};
use typeshade_core::data::encode;
use typeshade_core::glam::{UVec2, UVec4};
use typeshade_core::ir::{Slot, Stage};
use typeshade_core::reflect::{Binding, Resource};
use typeshade_core::{Code, Diagnostic, Error, Report};

/// The widest target that every WebGL2 device has.
const GRID_WIDTH: u32 = 2048;

/// What a portable kernel's dispatch uniform holds for so many elements, on every route.
pub fn dispatch_uniform(count: u32) -> UVec4 {
    UVec4::new(count, count.clamp(1, GRID_WIDTH), 0, 0)
}

/// One pipeline with all that it is given, checked. For those who implement a [`Device`](crate::Device).
pub struct Job<'a> {
    /// The pipeline.
    pub interface: Interface,
    /// What is bound at each slot.
    pub bound: BTreeMap<Slot, Bound<'a>>,
    /// A vertex buffer for each attribute.
    pub vertices: Vec<(VertexLayout, &'a [u8])>,
}

impl std::ops::Deref for Job<'_> {
    type Target = Interface;

    fn deref(&self) -> &Interface {
        &self.interface
    }
}

/// A resource that fits its binding.
pub enum Bound<'a> {
    /// A buffer of at least the binding's least size.
    Buffer(Cow<'a, [u8]>),
    /// A texture.
    Texture(&'a TextureData),
    /// A sampler.
    Sampler(SamplerSettings),
}

impl<'a> Job<'a> {
    /// A dispatch of a compute entry.
    pub fn dispatch(module: &dyn Shader, entry: &str, inputs: &'a Inputs) -> Result<Self, Error> {
        let job = Self::select(module, entry, inputs)?;
        job.entry(Stage::Compute)?;
        job.bind(inputs)
    }

    /// A portable kernel over `count` elements, with its dispatch uniform and a zeroed output.
    /// Also gives the size of the grid of pixels that holds that many.
    pub fn kernel(
        module: &dyn Shader,
        entry: &str,
        count: u32,
        inputs: &'a Inputs,
    ) -> Result<(Self, UVec2), Error> {
        let mut job = Self::select(module, entry, inputs)?;
        let Some([dispatch, output]) = job.reflection.entries[0].kernel else {
            job.reflection.required_features.tier_violations().into_result()?;
            let problem =
                Diagnostic::new(Code::BadEntry, format!("`{entry}` is not a portable kernel"));
            return Err(problem.into());
        };
        let width = dispatch_uniform(count).y;
        job.bound.insert(dispatch, Bound::Buffer(encode(&dispatch_uniform(count))?.into()));
        job.bound.insert(output, Bound::Buffer(vec![0; count.max(1) as usize * 4].into()));
        Ok((job.bind(inputs)?, UVec2::new(width, count.div_ceil(width).max(1))))
    }

    /// A draw with the pipeline that has `entry`.
    pub fn draw(
        module: &dyn Shader,
        entry: &str,
        draw: &Draw,
        inputs: &'a Inputs,
    ) -> Result<Self, Error> {
        let mut job = Self::select(module, entry, inputs)?;
        let attributes = job.entry(Stage::Vertex)?.inputs.clone();
        let colour = job.entry(Stage::Fragment)?.outputs.iter().find(|output| output.location == 0);
        let is_colour = draw.format != Format::Depth16Unorm && draw.size.min_element() > 0;
        if !is_colour || colour.is_none_or(|colour| colour.scalar != draw.format.scalar()) {
            let (size, format) = (draw.size, draw.format);
            return Err(misfit(format!(
                "`{entry}` cannot draw into a {size} target of {format:?}"
            ))
            .into());
        }
        for attribute in attributes {
            let stride = attribute.scalar.size() * u32::from(attribute.lanes).next_power_of_two();
            let bytes =
                buffer(inputs, &attribute.name, u64::from(stride) * u64::from(draw.vertices))?;
            job.vertices.push((
                VertexLayout { stride, per_instance: false, attributes: vec![(attribute, 0)] },
                bytes,
            ));
        }
        job.bind(inputs)
    }

    /// The bytes of the buffer at a slot.
    pub fn buffer(&self, slot: Slot) -> &[u8] {
        match self.bound.get(&slot) {
            Some(Bound::Buffer(bytes)) => bytes,
            _ => &[],
        }
    }

    /// The array length of the storage buffer at a slot, or the mip levels of the texture there.
    pub fn count(&self, slot: Slot) -> u32 {
        let resource =
            self.reflection.bindings().find(|binding| binding.slot == slot).map(|b| &b.resource);
        match (self.bound.get(&slot), resource) {
            (Some(Bound::Texture(data)), _) => data.levels.len() as u32,
            (Some(Bound::Buffer(bytes)), Some(Resource::Storage { layout, .. })) => {
                layout.array_length(bytes.len() as u64).unwrap_or(0) as u32
            }
            _ => 0,
        }
    }

    /// The invocations along x in a workgroup of the compute entry, with this job's overrides.
    pub fn workgroup_width(&self) -> Result<u32, Error> {
        Ok(self.workgroup_size()?[0])
    }

    fn select(module: &dyn Shader, entry: &str, inputs: &'a Inputs) -> Result<Self, Error> {
        // Where no sampler filters, no texture has to allow it.
        let filters = inputs.samplers.values().any(|settings| settings.sampler.linear);
        let names = inputs.samplers.keys().chain(inputs.textures.keys()).filter(|_| !filters);
        let unfiltered: Vec<&str> = names.map(String::as_str).collect();
        let options =
            Options { overrides: &inputs.overrides, unfiltered: &unfiltered, dynamic: &[] };
        Ok(Self {
            interface: Interface::new(module, entry, options)?,
            bound: BTreeMap::new(),
            vertices: Vec::new(),
        })
    }

    fn bind(mut self, inputs: &'a Inputs) -> Result<Self, Error> {
        let mut problems = Vec::new();
        for binding in self.interface.reflection.bindings() {
            if let btree_map::Entry::Vacant(slot) = self.bound.entry(binding.slot) {
                match resolve(binding, inputs) {
                    Ok(bound) => _ = slot.insert(bound),
                    Err(error) => problems.extend_from_slice(error.diagnostics()),
                }
            }
        }
        Report::from(problems).into_result().map(|()| self)
    }
}

fn given<'a, T>(map: &'a BTreeMap<String, T>, kind: &str, name: &str) -> Result<&'a T, Diagnostic> {
    map.get(name).ok_or_else(|| misfit(format!("no {kind} is given for `{name}`")))
}

fn buffer<'a>(inputs: &'a Inputs, name: &str, least: u64) -> Result<&'a [u8], Error> {
    let bytes = given(&inputs.buffers, "buffer", name)?.as_ref().map_err(Error::clone)?;
    if (bytes.len() as u64) < least {
        return Err(
            misfit(format!("`{name}` needs {least} bytes, and is given {}", bytes.len())).into()
        );
    }
    Ok(bytes)
}

fn resolve<'a>(binding: &Binding, inputs: &'a Inputs) -> Result<Bound<'a>, Error> {
    let name = &binding.name;
    Ok(match &binding.resource {
        Resource::Uniform { min_size, layout } | Resource::Storage { min_size, layout, .. } => {
            let mut bytes = Cow::from(buffer(inputs, name, layout.size.into())?);
            let padded = bytes.len().next_multiple_of(4).max(*min_size as usize);
            if padded > bytes.len() {
                bytes.to_mut().resize(padded, 0);
            }
            Bound::Buffer(bytes)
        }
        Resource::Texture { .. } => {
            let data = given(&inputs.textures, "texture", name)?;
            data.format.fit(binding).map(|()| Bound::Texture(data))?
        }
        Resource::Sampler { .. } => {
            let settings = *given(&inputs.samplers, "sampler", name)?;
            settings.fit(binding).map(|()| Bound::Sampler(settings))?
        }
    })
}
