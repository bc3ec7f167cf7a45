//! Commands as calls of wgpu's encoder.

use super::objects::{Objects, RawPipeline};
use super::slots::Slots;
use crate::device::{Bound, Command, Rectangle, Rows, Target, Targets, Transfer, Values};
use wgpu::{LoadOp, Operations, StoreOp};

type Commands<'a> = std::slice::Iter<'a, Command>;

fn bytes_of(bound: Bound, values: Values<'_>) -> &[u8] {
    let Bound::Value { offset, size } = bound else { return &[] };
    &values.bytes[offset as usize..][..size as usize]
}

fn operations<V>(target: &Target, clear: Option<V>) -> Operations<V> {
    let store = if target.is_discarded { StoreOp::Discard } else { StoreOp::Store };
    Operations { load: clear.map_or(LoadOp::Load, LoadOp::Clear), store }
}

impl Objects {
    pub fn encode(&mut self, commands: &[Command], values: Values) -> wgpu::CommandBuffer {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut commands = commands.iter();
        while let Some(command) = commands.next() {
            match command {
                Command::BeginRenderPass(targets) => {
                    let mut pass = self.begin_render_pass(&mut encoder, targets);
                    self.draw(&mut pass, &mut commands, values);
                    drop(pass);
                    targets.colors.iter().for_each(|target| self.end_resolve(&mut encoder, target));
                }
                Command::BeginComputePass => self.compute(&mut encoder, &mut commands, values),
                Command::Transfer(transfer) => self.transfer(&mut encoder, transfer),
                Command::Lap(stopwatch) => {
                    self.timing = *stopwatch;
                    stopwatch.inspect(|&id| self.stopwatches[id].start_lap());
                }
                _ => unreachable!("all else is in a pass"),
            }
        }
        encoder.finish()
    }

    /// The queries for a pass, if a lap is running: their set, and the first of two.
    pub fn stamps(&mut self) -> Option<(wgpu::QuerySet, u32)> {
        Some(self.stopwatches.get_mut(self.timing?)?.stamps(&self.device))
    }

    fn begin_render_pass<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        targets: &Targets,
    ) -> wgpu::RenderPass<'e> {
        let views = Vec::from_iter(targets.all().map(|target| {
            let resolve = match self.resolve_stage(target) {
                Some(stage) => Some(stage.create_view(&Default::default())),
                None => target.resolve.map(|resolve| self.attached_view(resolve).0),
            };
            (self.attached_view(target.surface), resolve)
        }));
        let colors =
            targets.colors.iter().zip(&views).map(|(target, ((view, depth_slice), resolve))| {
                let ops =
                    operations(target, target.clear.map(|[r, g, b, a]| wgpu::Color { r, g, b, a }));
                Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: *depth_slice,
                    resolve_target: resolve.as_ref(),
                    ops,
                })
            });
        let depth_stencil =
            targets.depth_stencil.as_ref().zip(views.last()).map(|(target, ((view, _), _))| {
                let format = self.textures[target.surface.texture].descriptor.format;
                let depth = target.clear.map(|[depth, ..]| depth as f32);
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: format.has_depth_aspect().then(|| operations(target, depth)),
                    stencil_ops: format
                        .has_stencil_aspect()
                        .then(|| operations(target, target.clear_stencil)),
                }
            });
        let stamps = self.stamps();
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(colors),
            depth_stencil_attachment: depth_stencil,
            timestamp_writes: stamps.as_ref().map(|(query_set, first)| {
                wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(*first),
                    end_of_pass_write_index: Some(first + 1),
                }
            }),
            ..Default::default()
        });
        // Natively wgpu has no default for it.
        pass.set_blend_constant(wgpu::Color::TRANSPARENT);
        pass
    }

    fn end_resolve(&mut self, encoder: &mut wgpu::CommandEncoder, target: &Target) {
        let (Some(stage), Some(into)) = (self.resolve_stage(target), target.resolve) else {
            return;
        };
        let to = wgpu::TexelCopyTextureInfo {
            mip_level: into.level,
            origin: wgpu::Origin3d { z: into.layer, ..wgpu::Origin3d::ZERO },
            ..self.textures[into.texture].raw.as_image_copy()
        };
        encoder.copy_texture_to_texture(stage.as_image_copy(), to, stage.size());
    }

    fn draw(&mut self, pass: &mut wgpu::RenderPass, commands: &mut Commands, values: Values) {
        let mut slots = Slots::default();
        // A pass keeps these from one pipeline to the next.
        let mut vertex_buffers = Vec::new();
        for command in commands {
            if let Command::Draw { .. }
            | Command::DrawIndexed { .. }
            | Command::DrawIndirect { .. } = command
            {
                slots.flush(self, values, |at, group, offsets| {
                    pass.set_bind_group(at, group, offsets)
                });
            }
            match *command {
                Command::Pipeline(id) => {
                    slots.set_pipeline(&self.pipelines[id]);
                    if let RawPipeline::Render(raw) = &self.pipelines[id].raw {
                        pass.set_pipeline(raw);
                    }
                }
                Command::Bind { slot, bound } => {
                    let usage = slots.bind(slot, bound);
                    if let (Some(at), Bound::Buffer { id, .. }) = (usage.vertex_buffer, bound) {
                        vertex_buffers.resize(vertex_buffers.len().max(at as usize + 1), None);
                        if vertex_buffers[at as usize].replace(id) != Some(id) {
                            pass.set_vertex_buffer(at, self.buffers[id].raw.slice(..));
                        }
                    } else if usage.is_immediates {
                        pass.set_immediates(0, bytes_of(bound, values));
                    }
                }
                Command::IndexBuffer(id, format) => {
                    pass.set_index_buffer(self.buffers[id].raw.slice(..), format)
                }
                Command::Viewport(Rectangle { origin, size }, [near, far]) => {
                    pass.set_viewport(
                        origin.x as f32,
                        origin.y as f32,
                        size.x as f32,
                        size.y as f32,
                        near,
                        far,
                    );
                }
                Command::Scissor(Rectangle { origin, size }) => {
                    pass.set_scissor_rect(origin.x, origin.y, size.x, size.y)
                }
                Command::StencilReference(reference) => pass.set_stencil_reference(reference),
                Command::BlendConstant(color) => {
                    let [r, g, b, a] = color.map(f64::from);
                    pass.set_blend_constant(wgpu::Color { r, g, b, a });
                }
                Command::Draw { ref vertices, ref instances } => {
                    pass.draw(vertices.clone(), instances.clone())
                }
                Command::DrawIndexed { ref indices, base_vertex, ref instances } => {
                    pass.draw_indexed(indices.clone(), base_vertex, instances.clone());
                }
                Command::DrawIndirect { arguments, is_indexed: false } => {
                    pass.draw_indirect(&self.buffers[arguments].raw, 0)
                }
                Command::DrawIndirect { arguments, .. } => {
                    pass.draw_indexed_indirect(&self.buffers[arguments].raw, 0)
                }
                Command::EndPass => return,
                _ => unreachable!("no other command is in a render pass"),
            }
        }
    }

    fn compute(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        commands: &mut Commands,
        values: Values,
    ) {
        let mut slots = Slots::default();
        let stamps = self.stamps();
        let timestamp_writes =
            stamps.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(*first),
                end_of_pass_write_index: Some(first + 1),
            });
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        for command in commands {
            match *command {
                Command::Pipeline(id) => {
                    slots.set_pipeline(&self.pipelines[id]);
                    if let RawPipeline::Compute(raw) = &self.pipelines[id].raw {
                        pass.set_pipeline(raw);
                    }
                }
                Command::Bind { slot, bound } => {
                    if slots.bind(slot, bound).is_immediates {
                        pass.set_immediates(0, bytes_of(bound, values));
                    }
                }
                Command::Dispatch([x, y, z]) => {
                    slots.flush(self, values, |at, group, offsets| {
                        pass.set_bind_group(at, group, offsets)
                    });
                    pass.dispatch_workgroups(x, y, z);
                }
                Command::EndPass => return,
                _ => unreachable!("no other command is in a compute pass"),
            }
        }
    }

    fn transfer(&self, encoder: &mut wgpu::CommandEncoder, transfer: &Transfer) {
        let rows =
            |Rows { buffer, offset, pitch }, extent: wgpu::Extent3d| wgpu::TexelCopyBufferInfo {
                buffer: &self.buffers[buffer].raw,
                layout: wgpu::TexelCopyBufferLayout {
                    offset,
                    bytes_per_row: Some(pitch),
                    rows_per_image: Some(extent.height),
                },
            };
        match *transfer {
            Transfer::Buffer { size: 0, .. } => {}
            Transfer::Buffer { from, from_offset, to, to_offset, size } => {
                encoder.copy_buffer_to_buffer(
                    &self.buffers[from].raw,
                    from_offset,
                    &self.buffers[to].raw,
                    to_offset,
                    size,
                );
            }
            Transfer::Texture { from, to } => {
                let (mut from, mut extent) = self.texels(from);
                let (mut to, _) = self.texels(to);
                // wgpu would put all the layers of an array in one slice of a 3D texture.
                for _ in 0..std::mem::replace(&mut extent.depth_or_array_layers, 1) {
                    encoder.copy_texture_to_texture(from, to, extent);
                    from.origin.z += 1;
                    to.origin.z += 1;
                }
            }
            Transfer::TextureToBuffer { from, to } => {
                let (from, extent) = self.texels(from);
                encoder.copy_texture_to_buffer(from, rows(to, extent), extent);
            }
            Transfer::BufferToTexture { from, to } => {
                let (to, extent) = self.texels(to);
                encoder.copy_buffer_to_texture(rows(from, extent), to, extent);
            }
        }
    }
}
