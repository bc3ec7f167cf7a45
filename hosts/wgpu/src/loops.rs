//! Finding out whether a driver lets a long loop run to its end.

use crate::{Checked, WgpuDevice};
use typeshade_core::Error;
use typeshade_core::glam::UVec2;
use typeshade_host::Format;
use typeshade_host::pass::faults::PROBE_PASSES;

/// Written out, so that a program of baked kernels needs no compiler. `PASSES` is put before it.
const PROBE: &str = "
@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
}
@fragment fn count(@builtin(position) position: vec4f) -> @location(0) vec4u {
    var state = u32(position.x);
    var passes = state;
    for (; passes < PASSES; passes++) { state = state * state + passes; }
    return vec4u(passes, state, 0, 0);
}";

impl WgpuDevice {
    /// Whether the driver ends long loops early, with no error, as Mesa 22's lavapipe does. The
    /// first call runs one to see.
    pub async fn cuts_loops(&self) -> Result<bool, Error> {
        self.record.alive()?;
        if let Some(&known) = self.record.cuts_loops().get() {
            return Ok(known);
        }
        let checked = Checked::new(self.clone(), "a long loop");
        let target = checked.make(|| self.draw_probe())?;
        let texel = self.read_target(&target).await?;
        checked.finish().await?;
        Ok(*self
            .record
            .cuts_loops()
            .get_or_init(|| !texel.starts_with(&PROBE_PASSES.to_le_bytes())))
    }

    fn draw_probe(&self) -> Result<wgpu::TextureView, Error> {
        let text = format!("const PASSES = {PROBE_PASSES}u;{PROBE}");
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(text.into()),
        });
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::TextureFormat::Rgba32Uint.into())],
            }),
            depth_stencil: None,
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let target = self.target(UVec2::ONE, Format::Rgba32Uint)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        Ok(target)
    }
}
