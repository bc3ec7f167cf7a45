//! Matches inputs to a module's bindings, so that every host refuses the same mistakes.

use crate::{Draw, Format, Inputs, SamplerSettings, TextureData};
use std::borrow::Cow;
use std::collections::{BTreeMap, btree_map};
use typeshade_core::data::encode;
use typeshade_core::glam::{UVec2, UVec4};
use typeshade_core::ir::{Dimension, Slot, Stage, Texture};
use typeshade_core::reflect::{
    Attribute, Binding, EntryPoint, Reflection, Resource, override_values,
};
use typeshade_core::{Code, Diagnostic, Error, Module, Report};

/// The widest target that every WebGL2 device has.
const GRID_WIDTH: u32 = 2048;

/// One pipeline with all that it is given, checked. For those who implement a [`Device`](crate::Device).
pub struct Job<'a> {
    /// A module of only the pipeline's entries.
    pub module: Module,
    /// That module's reflection.
    pub reflection: Reflection,
    /// What is bound at each slot.
    pub bound: BTreeMap<Slot, Bound<'a>>,
    /// Each vertex attribute, with its bytes and the bytes from one vertex to the next.
    pub attributes: Vec<(Attribute, &'a [u8], u32)>,
    /// Override values, by authored name.
    pub overrides: &'a [(String, f64)],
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

fn misfit(message: String) -> Diagnostic {
    Diagnostic::new(Code::BadResource, message)
}

impl<'a> Job<'a> {
    /// A dispatch of a compute entry.
    pub fn dispatch(module: &Module, entry: &str, inputs: &'a Inputs) -> Result<Self, Error> {
        Self::select(module, entry, inputs)?.expect(Stage::Compute)?.bind(inputs)
    }

    /// A portable kernel over `count` elements, with its dispatch uniform and a zeroed output.
    /// Also gives the size of the grid of pixels that holds that many.
    pub fn kernel(
        module: &Module,
        entry: &str,
        count: u32,
        inputs: &'a Inputs,
    ) -> Result<(Self, UVec2), Error> {
        let mut job = Self::select(module, entry, inputs)?;
        let Some([dispatch, output]) = job.reflection.entries[0].kernel else {
            job.module.required_features().tier_violations().into_result()?;
            let problem =
                Diagnostic::new(Code::BadEntry, format!("`{entry}` is not a portable kernel"));
            return Err(problem.into());
        };
        let width = count.clamp(1, GRID_WIDTH);
        job.bound.insert(dispatch, Bound::Buffer(encode(&UVec4::new(count, width, 0, 0))?.into()));
        job.bound.insert(output, Bound::Buffer(vec![0; count.max(1) as usize * 4].into()));
        Ok((job.bind(inputs)?, UVec2::new(width, count.div_ceil(width).max(1))))
    }

    /// A draw with the pipeline that has `entry`.
    pub fn draw(
        module: &Module,
        entry: &str,
        draw: &Draw,
        inputs: &'a Inputs,
    ) -> Result<Self, Error> {
        let mut job =
            Self::select(module, entry, inputs)?.expect(Stage::Vertex)?.expect(Stage::Fragment)?;
        let colour = job.entry(Stage::Fragment).outputs.iter().find(|output| output.location == 0);
        let is_colour = draw.format != Format::Depth16Unorm && draw.size.min_element() > 0;
        if !is_colour || colour.is_none_or(|colour| colour.scalar != draw.format.scalar()) {
            let (size, format) = (draw.size, draw.format);
            return Err(misfit(format!(
                "`{entry}` cannot draw into a {size} target of {format:?}"
            ))
            .into());
        }
        for attribute in job.entry(Stage::Vertex).inputs.clone() {
            let stride = attribute.scalar.size() * u32::from(attribute.lanes).next_power_of_two();
            let bytes =
                buffer(inputs, &attribute.name, u64::from(stride) * u64::from(draw.vertices))?;
            job.attributes.push((attribute, bytes, stride));
        }
        job.bind(inputs)
    }

    /// The entry of a stage that the job has.
    pub fn entry(&self, stage: Stage) -> &EntryPoint {
        let entries = &self.reflection.entries;
        entries.iter().find(|entry| entry.stage == stage).unwrap_or(&entries[0])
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

    /// The override values as a WebGPU pipeline's constants.
    pub fn constants(&self) -> impl Iterator<Item = (&str, f64)> {
        self.reflection.overrides.iter().filter_map(|item| {
            let (_, value) = self.overrides.iter().rfind(|(name, _)| *name == item.name)?;
            Some((item.emitted_name.as_str(), *value))
        })
    }

    /// The invocations along x in a workgroup of the compute entry, with this job's overrides.
    pub fn workgroup_width(&self) -> Result<u32, Error> {
        let values = override_values(&self.module, self.overrides)?;
        Ok(self.module.program().entries[0].workgroup_size[0].resolve(&values).max(1))
    }

    fn select(module: &Module, entry: &str, inputs: &'a Inputs) -> Result<Self, Error> {
        let at = module.entry(entry)?;
        let pipeline =
            module.pipelines().iter().find(|pipeline| pipeline.entries().any(|e| e == at));
        let entries = pipeline.into_iter().flat_map(|pipeline| pipeline.entries());
        let names: Vec<&str> = entries.map(|at| &*module.program().entries[at].name).collect();
        let module = module.select(&names)?;
        override_values(&module, &inputs.overrides)?;
        let (reflection, bound, attributes) = (module.reflect(), BTreeMap::new(), Vec::new());
        Ok(Self { module, reflection, bound, attributes, overrides: &inputs.overrides })
    }

    fn expect(self, stage: Stage) -> Result<Self, Error> {
        let EntryPoint { name, stage: found, .. } = self.entry(stage);
        if *found != stage {
            let message = format!(
                "this needs a {stage} entry, and `{name}` neither is one nor pairs with one"
            );
            return Err(Diagnostic::new(Code::BadEntry, message).into());
        }
        Ok(self)
    }

    fn bind(mut self, inputs: &'a Inputs) -> Result<Self, Error> {
        let mut problems = Vec::new();
        for binding in self.reflection.bindings() {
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
        Resource::Texture { texture, .. } => {
            let data = given(&inputs.textures, "texture", name)?;
            if let Some(fault) = texture_fault(*texture, data) {
                return Err(misfit(format!("`{name}` is a `{texture}`, and {fault}")).into());
            }
            Bound::Texture(data)
        }
        Resource::Sampler { comparison, filtering } => {
            let settings = *given(&inputs.samplers, "sampler", name)?;
            if settings.compare.is_some() != *comparison || (settings.sampler.linear && !filtering)
            {
                return Err(misfit(format!("sampler `{name}` cannot have {settings:?}")).into());
            }
            Bound::Sampler(settings)
        }
    })
}

fn texture_fault(texture: Texture, data: &TextureData) -> Option<String> {
    let (size, volume) = (data.size, texture.dimension == Dimension::D3);
    let has_shape = match texture.dimension {
        Dimension::D1 => size.y == 1 && size.z == 1,
        Dimension::D2 => size.z == 1,
        Dimension::Cube => size.x == size.y && size.z == 6,
        Dimension::CubeArray => size.x == size.y && size.z.is_multiple_of(6),
        Dimension::D2Array | Dimension::D3 => true,
    };
    let is_whole = |(level, bytes): (u32, &Vec<u8>)| {
        let texels = data.level_size(level, volume).to_array().map(u128::from);
        texels.iter().product::<u128>() * u128::from(data.format.bytes()) == bytes.len() as u128
    };
    let longest = if volume { size.max_element() } else { size.x.max(size.y) };
    if data.format.scalar() != texture.scalar()
        || (data.format == Format::Depth16Unorm) != texture.is_depth()
    {
        Some(format!("cannot hold {:?}", data.format))
    } else if !has_shape || size.min_element() == 0 {
        Some(format!("cannot have the size {size}"))
    } else if !(1..=longest.ilog2() as usize + 1).contains(&data.levels.len())
        || !(0..).zip(&data.levels).all(is_whole)
    {
        Some(format!("the levels given are not those of a {size} texture"))
    } else {
        None
    }
}
