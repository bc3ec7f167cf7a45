//! Render passes.

use super::Prepared;
use crate::resources::{describe, format};
use crate::{WgpuDevice, WgpuProgram};
use typeshade_core::Error;
use typeshade_host::{Allocate, Blend, Draw, Inputs, Job, Shader, TextureData, Usage};
use wgpu::TextureUsages;

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

impl WgpuDevice {
    /// As `Device::draw`, for a browser too.
    pub async fn picture(
        &self,
        module: &dyn Shader,
        entry: &str,
        draw: &Draw,
        inputs: &Inputs,
    ) -> Result<TextureData, Error> {
        let (job, checked, size) =
            (&Job::draw(module, entry, draw, inputs)?, self.checked(), draw.size.extend(1));
        let view = checked.make(|| {
            let Prepared { program, groups, .. } = self.prepare(job)?;
            let pipeline = pipeline(&program, job, draw)?;
            let usage = TextureUsages::RENDER_ATTACHMENT;
            let view = self.target(draw.size, draw.format)?;
            let depth = self.device.create_texture(&describe(size, DEPTH, usage));

            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &view,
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
            (0..).zip(&groups).for_each(|(at, group)| pass.set_bind_group(at, group, &[]));
            if draw.vertices > 0 {
                for (at, (_, bytes)) in (0..).zip(&job.vertices) {
                    pass.set_vertex_buffer(
                        at,
                        self.store("vertices", Usage::Vertex, bytes)?.slice(..),
                    );
                }
                pass.draw(0..draw.vertices, 0..draw.instances);
            }
            drop(pass);
            self.queue.submit([encoder.finish()]);
            Ok(view)
        })?;
        checked.finish().await?;
        Ok(TextureData { format: draw.format, size, levels: vec![self.read_target(&view).await?] })
    }
}

fn pipeline(program: &WgpuProgram, job: &Job, draw: &Draw) -> Result<wgpu::RenderPipeline, Error> {
    let onto = |dst_factor| {
        let component = wgpu::BlendComponent { dst_factor, ..wgpu::BlendComponent::REPLACE };
        wgpu::BlendState { color: component, alpha: component }
    };
    let blend = match draw.blend {
        Blend::Replace => None,
        Blend::Add => Some(onto(wgpu::BlendFactor::One)),
        Blend::DualSource => Some(onto(wgpu::BlendFactor::Src1)),
    };
    let compare =
        if draw.depth_test { wgpu::CompareFunction::Less } else { wgpu::CompareFunction::Always };
    let vertices: Vec<_> = job.vertices.iter().map(|(layout, _)| layout.clone()).collect();
    let target = wgpu::ColorTargetState { blend, ..format(draw.format).into() };
    program.render_pipeline(&vertices, &[Some(target)], |pipeline| {
        pipeline.depth_stencil = Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        });
    })
}
