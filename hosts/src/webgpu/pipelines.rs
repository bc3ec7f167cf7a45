//! Pipelines and their layouts.

use super::layouts::{binding_type, texels_type, vertex_format};
use super::objects::{Group, GroupEntry, GroupLayout, Objects, RawPipeline, Use, WgpuPipeline};
use crate::device::{Id, PipelineDescriptor, Stage, State};
use std::collections::BTreeMap;
use std::rc::Rc;
use typeshade_artifact::{Artifact, Code, Form};
use typeshade_core::ir;
use typeshade_core::reflect::Resource;

/// A compiled stage.
struct Module<'a> {
    raw: wgpu::ShaderModule,
    entry_point: &'a str,
    constants: Vec<(&'a str, f64)>,
}

impl Module<'_> {
    fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

/// One binding of the pipeline's layout.
struct Shared {
    resource: Resource,
    is_texels: bool,
    slot: u32,
    visibility: wgpu::ShaderStages,
}

fn shared_bindings(stages: &[Stage]) -> BTreeMap<ir::Slot, Shared> {
    let mut shared = BTreeMap::new();
    for Stage { artifact, slots } in stages {
        for (binding, &slot) in
            artifact.bindings.iter().zip(slots).filter(|(binding, _)| binding.form != Form::Absent)
        {
            let known = shared.entry(binding.slot).or_insert_with(|| Shared {
                resource: binding.resource.clone(),
                is_texels: binding.form == Form::Texels,
                slot,
                visibility: wgpu::ShaderStages::NONE,
            });
            known.visibility |= match artifact.stage {
                ir::Stage::Vertex => wgpu::ShaderStages::VERTEX,
                ir::Stage::Fragment => wgpu::ShaderStages::FRAGMENT,
                ir::Stage::Compute => wgpu::ShaderStages::COMPUTE,
            };
            match (&mut known.resource, &binding.resource) {
                (Resource::Texture { filtered, .. }, Resource::Texture { filtered: too, .. }) => {
                    *filtered |= too
                }
                (Resource::Sampler { filtering, .. }, Resource::Sampler { filtering: too, .. }) => {
                    *filtering &= too
                }
                _ => {}
            }
        }
    }
    shared
}

impl Objects {
    /// Returns its shader modules, which can say what is wrong with them.
    pub fn create_pipeline(
        &mut self,
        id: Id,
        descriptor: &PipelineDescriptor,
    ) -> Vec<wgpu::ShaderModule> {
        let label = Some(&*descriptor.label);
        let modules =
            Vec::from_iter(descriptor.stages.iter().map(|stage| self.module(&stage.artifact)));
        let mut uses = vec![Use::default(); descriptor.slots];
        let groups = self.groups(descriptor, &mut uses);
        for (at, buffer) in (0..).zip(&descriptor.variant.vertex_buffers) {
            uses[buffer.slot as usize].vertex_buffer = Some(at);
        }
        descriptor.immediates.inspect(|&slot| uses[slot as usize].is_immediates = true);
        let immediates =
            descriptor.stages.iter().map(|stage| stage.artifact.interface.immediate_size);
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &Vec::from_iter(groups.iter().map(|group| Some(&group.layout.raw))),
            immediate_size: immediates.max().unwrap_or(0),
        });
        let raw = match &descriptor.state {
            Some(state) => {
                RawPipeline::Render(self.render_pipeline(descriptor, state, &layout, &modules))
            }
            None => RawPipeline::Compute(self.device.create_compute_pipeline(
                &wgpu::ComputePipelineDescriptor {
                    label,
                    layout: Some(&layout),
                    module: &modules[0].raw,
                    entry_point: Some(modules[0].entry_point),
                    compilation_options: modules[0].options(),
                    cache: None,
                },
            )),
        };
        self.pipelines.insert(id, Rc::new(WgpuPipeline { raw, groups, uses }));
        modules.into_iter().map(|module| module.raw).collect()
    }

    fn module<'a>(&self, artifact: &'a Artifact) -> Module<'a> {
        let Code::Wgsl { text, entry_point } = &artifact.code else {
            unreachable!("each artifact is compiled for the device's language")
        };
        let source = wgpu::ShaderSource::Wgsl(text.into());
        Module {
            raw: self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&artifact.entry),
                source,
            }),
            entry_point,
            constants: artifact
                .constants
                .iter()
                .map(|constant| (&*constant.key, constant.value))
                .collect(),
        }
    }

    fn groups(&mut self, descriptor: &PipelineDescriptor, uses: &mut [Use]) -> Vec<Group> {
        let shared = shared_bindings(&descriptor.stages);
        let count = shared.keys().map(|slot| slot.group + 1).max().unwrap_or(0);
        let mut dynamic_left = self.device.limits().max_dynamic_uniform_buffers_per_pipeline_layout;
        let mut groups = Vec::new();
        for group in 0..count {
            let mut entries = Vec::new();
            let mut layout = Vec::new();
            for (at, Shared { resource, is_texels, slot, visibility }) in
                shared.iter().filter(|(at, _)| at.group == group)
            {
                let is_dynamic = matches!(resource, Resource::Uniform { .. }) && dynamic_left > 0;
                dynamic_left -= u32::from(is_dynamic);
                let filters = !descriptor.variant.unfiltered.contains(slot);
                let ty = if *is_texels {
                    texels_type()
                } else {
                    binding_type(resource, is_dynamic, filters)
                };
                layout.push(wgpu::BindGroupLayoutEntry {
                    binding: at.binding,
                    visibility: *visibility,
                    ty,
                    count: None,
                });
                let slot = *slot as usize;
                entries.push(GroupEntry { binding: at.binding, slot, is_dynamic });
                uses[slot].groups |= 1 << group;
                uses[slot].has_fixed_offset |= !is_dynamic;
            }
            let dynamic = entries.iter().filter(|entry| entry.is_dynamic);
            let dynamic = dynamic.map(|entry| entry.slot).collect();
            groups.push(Group { layout: self.group_layout(layout), entries, dynamic });
        }
        groups
    }

    /// Pipelines with equal layouts share them, and so their bind groups.
    fn group_layout(&mut self, entries: Vec<wgpu::BindGroupLayoutEntry>) -> GroupLayout {
        if let Some(known) = self.layouts.get(&entries) {
            return known.clone();
        }
        self.cache_misses += 1;
        let raw = self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        let new = GroupLayout { raw, number: self.cache_misses };
        self.layouts.insert(entries, new.clone());
        new
    }

    fn render_pipeline(
        &self,
        descriptor: &PipelineDescriptor,
        state: &State,
        layout: &wgpu::PipelineLayout,
        modules: &[Module],
    ) -> wgpu::RenderPipeline {
        let variant = &descriptor.variant;
        let attributes = Vec::from_iter(variant.vertex_buffers.iter().map(|buffer| {
            Vec::from_iter(buffer.attributes.iter().map(|attribute| wgpu::VertexAttribute {
                format: vertex_format(attribute.format),
                offset: attribute.offset.into(),
                shader_location: attribute.location,
            }))
        }));
        let buffers = variant.vertex_buffers.iter().zip(&attributes).map(|(buffer, attributes)| {
            let step_mode = if buffer.per_instance {
                wgpu::VertexStepMode::Instance
            } else {
                wgpu::VertexStepMode::Vertex
            };
            Some(wgpu::VertexBufferLayout {
                array_stride: buffer.stride.into(),
                step_mode,
                attributes,
            })
        });
        let targets = Vec::from_iter(state.targets.iter().cloned().map(Some));
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&descriptor.label),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: &modules[0].raw,
                entry_point: Some(modules[0].entry_point),
                compilation_options: modules[0].options(),
                buffers: &Vec::from_iter(buffers),
            },
            fragment: modules.get(1).map(|module| wgpu::FragmentState {
                module: &module.raw,
                entry_point: Some(module.entry_point),
                compilation_options: module.options(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                strip_index_format: variant.strip_index_format,
                ..state.primitive
            },
            depth_stencil: state.depth_stencil.clone(),
            multisample: state.multisample,
            multiview_mask: None,
            cache: None,
        })
    }
}
