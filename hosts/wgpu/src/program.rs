//! A shader with its layouts, and the pipelines and bind groups that go with them.

use crate::bind::{layout_entry, vertex_attribute};
use crate::{WgpuBuffer, WgpuDevice};
use typeshade_core::ir::Stage;
use typeshade_core::reflect::{Binding, Resource};
use typeshade_core::{Error, NameMap};
use typeshade_host::{Bind, Binds, Interface, Options, Shader, VertexLayout, misfit};

/// The resources of a [`WgpuProgram`], by name.
pub type WgpuBinds<'a> = Binds<'a, WgpuBuffer, wgpu::TextureView, wgpu::Sampler>;

/// One pipeline of a module, compiled. It dereferences to its [`Interface`].
#[derive(Clone, Debug)]
pub struct WgpuProgram {
    /// The compiled text.
    pub shader: wgpu::ShaderModule,
    /// The layout of each bind group, from 0.
    pub group_layouts: Vec<wgpu::BindGroupLayout>,
    /// The pipeline's layout.
    pub layout: wgpu::PipelineLayout,
    /// The way back from the short names of a module that was baked minified.
    pub names: NameMap,
    interface: Interface,
    label: String,
    device: wgpu::Device,
}

impl WgpuDevice {
    /// Verifies and compiles the pipeline that has `entry`. Each object has that name as its label.
    pub fn program(
        &self,
        module: &dyn Shader,
        entry: &str,
        options: Options,
    ) -> Result<WgpuProgram, Error> {
        self.compile(Interface::new(module, entry, options)?, entry)
    }

    pub(crate) fn compile(&self, interface: Interface, label: &str) -> Result<WgpuProgram, Error> {
        interface.verify(self)?;
        let (text, names) = interface.module.wgsl_for_host()?;
        let (device, source) = (self.device.clone(), wgpu::ShaderSource::Wgsl(text.into()));
        let shader = device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source });
        let group_layouts =
            (0..interface.reflection.required_limits.max_bind_groups).map(|group| {
                let entries = in_group(&interface, group).map(|binding| {
                    layout_entry(binding, interface.dynamic.contains(&binding.slot))
                });
                device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                    label: Some(label),
                    entries: &entries.collect::<Vec<_>>(),
                })
            });
        let group_layouts: Vec<_> = group_layouts.collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &group_layouts.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: interface.reflection.required_limits.max_immediate_size,
        });
        Ok(WgpuProgram {
            shader,
            group_layouts,
            layout,
            names,
            interface,
            label: label.into(),
            device,
        })
    }
}

fn in_group(interface: &Interface, group: u32) -> impl Iterator<Item = &Binding> {
    interface.reflection.bindings().filter(move |binding| binding.slot.group == group)
}

impl WgpuProgram {
    /// Every bind group, from 0.
    pub fn bind_groups(&self, binds: &WgpuBinds) -> Result<Vec<wgpu::BindGroup>, Error> {
        binds.resolve(self, self.reflection.bindings())?;
        (0..self.group_layouts.len() as u32).map(|group| self.bind_group(group, binds)).collect()
    }

    /// One bind group.
    pub fn bind_group(&self, group: u32, binds: &WgpuBinds) -> Result<wgpu::BindGroup, Error> {
        let layout = self
            .group_layouts
            .get(group as usize)
            .ok_or_else(|| misfit(format!("`{}` has no group {group}", self.label)))?;
        let bound = binds.resolve(self, in_group(self, group))?;
        let entries = in_group(self, group).zip(bound).map(|(binding, bind)| {
            let resource = match (bind, &binding.resource) {
                (Bind::Buffer(buffer), Resource::Uniform { min_size, .. }) => {
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer,
                        offset: 0,
                        size: wgpu::BufferSize::new((*min_size).into()),
                    })
                }
                (Bind::Buffer(buffer), _) => buffer.as_entire_binding(),
                (Bind::Texture(view), _) => wgpu::BindingResource::TextureView(view),
                (Bind::Sampler(sampler), _) => wgpu::BindingResource::Sampler(sampler),
            };
            wgpu::BindGroupEntry { binding: binding.slot.binding, resource }
        });
        Ok(self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(&self.label),
            layout,
            entries: &entries.collect::<Vec<_>>(),
        }))
    }

    /// The pipeline of a compute entry.
    pub fn compute_pipeline(&self) -> Result<wgpu::ComputePipeline, Error> {
        Ok(self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&self.layout),
            module: &self.shader,
            entry_point: Some(&self.entry(Stage::Compute)?.emitted_name),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &self.constants().collect::<Vec<_>>(),
                ..Default::default()
            },
            cache: None,
        }))
    }

    /// A pipeline that draws a list of triangles with no depth, unless `adjust` changes that.
    pub fn render_pipeline(
        &self,
        vertices: &[VertexLayout],
        targets: &[Option<wgpu::ColorTargetState>],
        adjust: impl FnOnce(&mut wgpu::RenderPipelineDescriptor),
    ) -> Result<wgpu::RenderPipeline, Error> {
        self.check_vertices(vertices.iter())?;
        let attributes =
            vertices.iter().map(|layout| layout.attributes.iter().map(vertex_attribute).collect());
        let (attributes, constants): (Vec<Vec<_>>, Vec<_>) =
            (attributes.collect(), self.constants().collect());
        let buffers = vertices.iter().zip(&attributes).map(|(layout, attributes)| {
            let step_mode = if layout.per_instance {
                wgpu::VertexStepMode::Instance
            } else {
                wgpu::VertexStepMode::Vertex
            };
            Some(wgpu::VertexBufferLayout {
                array_stride: layout.stride.into(),
                step_mode,
                attributes,
            })
        });
        let (module, buffers) = (&self.shader, buffers.collect::<Vec<_>>());
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let mut descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&self.entry(Stage::Vertex)?.emitted_name),
                compilation_options: compilation_options.clone(),
                buffers: &buffers,
            },
            fragment: (self.entry(Stage::Fragment).ok()).map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(&entry.emitted_name),
                compilation_options,
                targets,
            }),
            depth_stencil: None,
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        };
        adjust(&mut descriptor);
        Ok(self.device.create_render_pipeline(&descriptor))
    }
}

impl std::ops::Deref for WgpuProgram {
    type Target = Interface;

    fn deref(&self) -> &Interface {
        &self.interface
    }
}
