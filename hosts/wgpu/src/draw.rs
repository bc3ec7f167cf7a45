//! Render passes.

use crate::WgpuDevice;
use crate::transfer::{describe, format};
use typeshade_core::Error;
use typeshade_core::ir::{Scalar, Stage};
use typeshade_core::reflect::Attribute;
use typeshade_host::{Blend, Draw, Job, TextureData};
use wgpu::TextureUsages;

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

impl WgpuDevice {
    pub(crate) fn render(&self, job: &Job, draw: &Draw) -> Result<TextureData, Error> {
        self.with_shader(job, |shader, options| {
            let bindings = self.bind(job)?;
            let pipeline = self.pipeline(job, draw, &bindings.layout, shader, options);
            let size = draw.size.extend(1);
            let usage = TextureUsages::RENDER_ATTACHMENT;
            let target = self.device.create_texture(&describe(
                size,
                format(draw.format),
                usage | TextureUsages::COPY_SRC,
            ));
            let depth = self.device.create_texture(&describe(size, DEPTH, usage));

            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &target.create_view(&Default::default()),
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations::default(),
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth.create_view(&Default::default()),
                    depth_ops: Some(wgpu::Operations {
                        load: wgpu::LoadOp::Clear(1.0),
                        ..Default::default()
                    }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            (0..).zip(&bindings.groups).for_each(|(at, group)| pass.set_bind_group(at, group, &[]));
            if draw.vertices > 0 {
                for (at, (_, bytes, _)) in (0..).zip(&job.attributes) {
                    pass.set_vertex_buffer(
                        at,
                        self.upload(bytes, wgpu::BufferUsages::VERTEX)?.slice(..),
                    );
                }
                pass.draw(0..draw.vertices, 0..draw.instances);
            }
            drop(pass);
            self.queue.submit([encoder.finish()]);

            let row = u64::from(size.x) * u64::from(draw.format.bytes());
            let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT.into());
            let padded = self.download(pitch * u64::from(size.y), |encoder, buffer| {
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(pitch as u32),
                    ..Default::default()
                };
                encoder.copy_texture_to_buffer(
                    target.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    target.size(),
                );
            })?;
            let rows = padded.chunks(pitch as usize).flat_map(|padded| &padded[..row as usize]);
            Ok(TextureData { format: draw.format, size, levels: vec![rows.copied().collect()] })
        })
    }

    fn pipeline(
        &self,
        job: &Job,
        draw: &Draw,
        layout: &wgpu::PipelineLayout,
        module: &wgpu::ShaderModule,
        compilation_options: wgpu::PipelineCompilationOptions,
    ) -> wgpu::RenderPipeline {
        let attributes: Vec<_> =
            job.attributes.iter().map(|(attribute, ..)| [vertex_attribute(attribute)]).collect();
        let buffers =
            job.attributes.iter().zip(&attributes).map(|(&(_, _, stride), attributes)| {
                Some(wgpu::VertexBufferLayout {
                    array_stride: stride.into(),
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes,
                })
            });
        let onto = |dst_factor| {
            let component = wgpu::BlendComponent { dst_factor, ..wgpu::BlendComponent::REPLACE };
            wgpu::BlendState { color: component, alpha: component }
        };
        let blend = match draw.blend {
            Blend::Replace => None,
            Blend::Add => Some(onto(wgpu::BlendFactor::One)),
            Blend::DualSource => Some(onto(wgpu::BlendFactor::Src1)),
        };
        let compare = if draw.depth_test {
            wgpu::CompareFunction::Less
        } else {
            wgpu::CompareFunction::Always
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&job.entry(Stage::Vertex).emitted_name),
                compilation_options: compilation_options.clone(),
                buffers: &buffers.collect::<Vec<_>>(),
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(&job.entry(Stage::Fragment).emitted_name),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState { blend, ..format(draw.format).into() })],
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn vertex_attribute(attribute: &Attribute) -> wgpu::VertexAttribute {
    use wgpu::VertexFormat::*;
    let formats = match attribute.scalar {
        Scalar::I32 => [Sint32, Sint32x2, Sint32x3, Sint32x4],
        Scalar::U32 | Scalar::Bool => [Uint32, Uint32x2, Uint32x3, Uint32x4],
        Scalar::F32 => [Float32, Float32x2, Float32x3, Float32x4],
        Scalar::F16 => [Float16, Float16x2, Float16x4, Float16x4],
    };
    let format = formats[usize::from(attribute.lanes) - 1];
    wgpu::VertexAttribute { format, offset: 0, shader_location: attribute.location }
}
