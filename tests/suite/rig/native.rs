//! Runs a test's draw or launch on a native driver, through the API that users call.

use super::inputs::*;
use pollster::block_on;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use typeshade::host::{
    self, AsBytes, Binds, BlendComponent, BlendFactor, BlendState, CompareFunction,
};
use typeshade::host::{Entry, GlDevice, Gpu, Request, State, TextureDescriptor, WgpuDevice, wgpu};
use typeshade::ir::{Dimension, Stage, TextureClass};
use typeshade::reflect::{Reflection, Resource};
use typeshade::runner::Portable;
use typeshade::{Baked, Error, prelude::*};
use typeshade_artifact::needs::Language;
use typeshade_artifact::{Shader, Target};

/// The fastest adapter with all that it has. Opening one is slow, so all tests share wgpu's objects.
pub fn on_wgpu() -> Gpu {
    static SHARED: LazyLock<(wgpu::Instance, wgpu::Adapter, wgpu::Device, wgpu::Queue)> =
        LazyLock::new(|| {
            let WgpuDevice { instance, adapter, device, queue, .. } =
                WgpuDevice::open().unwrap().wgpu().unwrap();
            (instance, adapter, device, queue)
        });
    let (instance, adapter, device, queue) = &*SHARED;
    WgpuDevice::adopt(instance, adapter, device, queue, &Request::new()).unwrap()
}

pub fn on_gl() -> Gpu {
    GlDevice::open().unwrap()
}

/// A module, live or baked.
pub trait Reflected: Shader {
    fn reflection(&self) -> Reflection;
}

impl Reflected for Module {
    fn reflection(&self) -> Reflection {
        self.reflect()
    }
}

impl Reflected for Baked {
    fn reflection(&self) -> Reflection {
        self.reflect()
    }
}

/// The names of the entries in the pipeline that has `entry`.
pub fn pipeline_of(reflection: &Reflection, entry: &str) -> Vec<String> {
    let names = |pipeline: &typeshade::Pipeline| {
        Vec::from_iter(pipeline.entries().map(|at| reflection.entries[at].name.clone()))
    };
    let found =
        reflection.pipelines.iter().map(names).find(|names| names.iter().any(|name| name == entry));
    found.unwrap_or_else(|| vec![entry.into()])
}

/// Each call makes its pipeline afresh, and waits for the result.
pub trait Jobs {
    fn name(&self) -> String;

    fn run_kernel(
        &self,
        module: &dyn Reflected,
        entry: &str,
        count: u32,
        inputs: &Inputs,
    ) -> Result<Vec<u32>, Error>;

    /// Draws with the pipeline that has `entry`, and returns the colours at location 0.
    fn draw(
        &self,
        module: &dyn Reflected,
        entry: &str,
        draw: &Draw,
        inputs: &Inputs,
    ) -> Result<TextureData, Error>;

    /// Returns the bytes of each `read_write` buffer by name.
    fn run_compute(
        &self,
        module: &dyn Reflected,
        entry: &str,
        workgroups: UVec3,
        inputs: &Inputs,
    ) -> Result<BTreeMap<String, Vec<u8>>, Error>;
}

impl Jobs for Gpu {
    fn name(&self) -> String {
        self.record().adapter.to_string()
    }

    fn run_kernel(
        &self,
        module: &dyn Reflected,
        entry: &str,
        count: u32,
        inputs: &Inputs,
    ) -> Result<Vec<u32>, Error> {
        let runner = self.runner()?;
        let portable = Portable::new(module, entry)?;
        let mut launch = portable.on(&runner);
        for (name, bytes) in &inputs.buffers {
            launch = launch.bytes(name, bytes);
        }
        for (name, texture) in textures(self, module, inputs)? {
            launch = launch.with(name, texture);
        }
        for (name, &SamplerSettings(sampler, compare)) in &inputs.samplers {
            launch = match compare {
                Some(compare) => launch.with(name, ComparisonSampler { sampler, compare }),
                None => launch.with(name, sampler),
            };
        }
        let launch = inputs
            .overrides
            .iter()
            .fold(launch, |launch, (name, value)| launch.override_(name, *value));
        block_on(launch.launch(count as usize)?.read())
    }

    fn draw(
        &self,
        module: &dyn Reflected,
        entry: &str,
        draw: &Draw,
        inputs: &Inputs,
    ) -> Result<TextureData, Error> {
        let Draw { size, format, vertices, instances, blend, depth_test } = *draw;
        let reflection = module.reflection();
        let names = pipeline_of(&reflection, entry);
        let [vertex, fragment] = [&names[0], &names[names.len() - 1]];
        let writes_depth = reflection.entries.iter().any(|one| {
            one.stage == Stage::Fragment
                && one.built_ins.contains(&typeshade::ir::BuiltIn::FragDepth)
        });

        let mut state = State { overrides: inputs.overrides.clone(), ..State::new(format) };
        let mut attachments = vec![self.texture(TextureDescriptor::d2(size, format))?];
        if blend != Blend::Replace {
            let dst_factor = if blend == Blend::Add { BlendFactor::One } else { BlendFactor::Src1 };
            let both = BlendComponent { dst_factor, ..BlendComponent::REPLACE };
            state = state.blend(BlendState { color: both, alpha: both });
        }
        if depth_test || writes_depth {
            let passes = if depth_test { CompareFunction::Less } else { CompareFunction::Always };
            state = state.depth(Format::Depth32Float, passes, true);
            attachments.push(self.texture(TextureDescriptor::d2(size, Format::Depth32Float))?);
        }
        let pipeline = block_on(self.pipeline(
            Entry::new(module, vertex),
            Entry::new(module, fragment),
            &state,
        ))?;

        let mut binds = binds(self, module, inputs)?;
        for (name, bytes) in interleaved(self, module, vertex, inputs)? {
            binds = binds.with(&name, AsBytes(bytes));
        }
        let mut pass = self.pass(
            attachments.iter().zip([0.0, 1.0]).map(|(texture, value)| texture.clear(value)),
        )?;
        pass.draw(&pipeline, host::Draw::vertices(0..vertices).instances(0..instances), binds)?;
        Ok(TextureData {
            format,
            size: size.extend(1),
            levels: vec![block_on(attachments[0].read())?],
        })
    }

    fn run_compute(
        &self,
        module: &dyn Reflected,
        entry: &str,
        workgroups: UVec3,
        inputs: &Inputs,
    ) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        let pipeline =
            block_on(self.compute_pipeline(Entry::new(module, entry), &inputs.overrides))?;
        let reflection = module.reflection();
        let mut outputs = BTreeMap::new();
        for binding in reflection.bindings() {
            if let (Resource::Storage { writable: true, .. }, Some(bytes)) =
                (&binding.resource, inputs.buffers.get(&binding.name))
            {
                outputs.insert(
                    binding.name.clone(),
                    self.buffer::<u32>(&bytemuck::pod_collect_to_vec(bytes))?,
                );
            }
        }
        let binds = outputs.iter().fold(binds(self, module, inputs)?, |binds, (name, buffer)| {
            binds.with(name, AsBytes(buffer))
        });
        self.dispatch(&pipeline, workgroups, binds)?;
        let read = |(name, buffer): (&String, &Buffer<u32>)| {
            Ok((name.clone(), bytemuck::pod_collect_to_vec(&block_on(buffer.read())?)))
        };
        outputs.iter().map(read).collect()
    }
}

/// Each in the shape that the module declares.
fn textures<'a>(
    gpu: &Gpu,
    module: &dyn Reflected,
    inputs: &'a Inputs,
) -> Result<Vec<(&'a str, host::Texture)>, Error> {
    let mut textures = Vec::new();
    for (name, TextureData { format, size, levels }) in &inputs.textures {
        let (dimension, is_storage) =
            match module.reflection().binding(name).map(|binding| &binding.resource) {
                Some(Resource::Texture { texture, .. }) => {
                    (texture.dimension, matches!(texture.class, TextureClass::Storage(..)))
                }
                _ => (Dimension::D2, false),
            };
        let descriptor =
            TextureDescriptor::new(dimension, *size, *format).levels(levels.len() as u32);
        let texture = gpu.texture(TextureDescriptor { is_storage, ..descriptor })?;
        (0..).zip(levels).try_for_each(|(level, bytes)| texture.level(level).write(bytes))?;
        textures.push((&**name, texture));
    }
    Ok(textures)
}

fn binds<'a>(gpu: &Gpu, module: &dyn Reflected, inputs: &'a Inputs) -> Result<Binds<'a>, Error> {
    let mut binds = Binds::new();
    for (name, bytes) in &inputs.buffers {
        binds = binds.with(name, AsBytes(&bytes[..]));
    }
    for (name, texture) in textures(gpu, module, inputs)? {
        binds = binds.with(name, texture);
    }
    for (name, &SamplerSettings(sampler, compare)) in &inputs.samplers {
        binds = match compare {
            Some(compare) => binds.with(name, ComparisonSampler { sampler, compare }),
            None => binds.with(name, sampler),
        };
    }
    Ok(binds)
}

/// The vertices for each parameter of a vertex entry, from a buffer for each attribute.
fn interleaved(
    gpu: &Gpu,
    module: &dyn Reflected,
    entry: &str,
    inputs: &Inputs,
) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let reflection = module.reflection();
    let attributes = &reflection.entries.iter().find(|one| one.name == entry).unwrap().inputs;
    if attributes.is_empty() {
        return Ok(Vec::new());
    }
    let target = match gpu.gl() {
        Some(_) => Target { language: Language::Glsl, texel_row: Some(Target::TEXEL_ROWS[0]) },
        None => Target { language: Language::Wgsl, texel_row: None },
    };
    let mut parameters = Vec::new();
    for input in module.artifacts().entry(entry, target, &inputs.overrides)?.interface.vertex_inputs
    {
        let stride = input.layout.stride as usize;
        let mut vertices = Vec::new();
        for (field, location) in input.layout.attributes.iter().zip(input.locations) {
            let name =
                &attributes.iter().find(|attribute| attribute.location == location).unwrap().name;
            let lane = field.scalar.size() as usize;
            let values =
                inputs.buffers[name].chunks(lane * usize::from(field.lanes).next_power_of_two());
            vertices.resize(vertices.len().max(values.len() * stride), 0);
            for (value, vertex) in values.zip(vertices.chunks_mut(stride)) {
                let size = lane * usize::from(field.lanes);
                vertex[field.offset as usize..][..size].copy_from_slice(&value[..size]);
            }
        }
        let suffix = if reflection.binding(&input.name).is_some() { "_vertices" } else { "" };
        parameters.push((input.name + suffix, vertices));
    }
    Ok(parameters)
}
