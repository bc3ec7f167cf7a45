//! The `portable` lowering, which gives one word for each fragment, with its data resident.

use typeshade::host::*;
use typeshade::{ir::Dimension, prelude::*};

/// The size of the target, and the dispatch uniform with the kernel's own size in its spare lanes.
fn grid(size: UVec2, bytes: &[u8]) -> (UVec2, UVec4) {
    let words = bytes.len() as u32 / 4;
    let width = words.min(8192);
    (uvec2(width, words.div_ceil(width)), uvec4(words, width, size.x, size.y))
}

pub fn on_gl(gpu: &GlDevice, module: &Module, size: UVec2, bytes: &[u8]) -> impl Fn() + use<> {
    let ((grid, dispatch), gpu) = (grid(size, bytes), gpu.clone());
    let (program, target) = (
        gpu.program(module, "words", Options::default()).unwrap(),
        gpu.target(grid, Format::R32Uint, false).unwrap(),
    );
    let (dispatch, input) = (
        gpu.buffer("", Usage::Uniform, &[dispatch]).unwrap(),
        gpu.store("", Usage::Storage, bytes).unwrap(),
    );
    let vertices = program.vertex_array(&[]).unwrap();
    move || {
        let draw = |_: &_| {
            program.bind(
                &Binds::new()
                    .buffer("dispatch", &dispatch)
                    .bytes("input", &input)
                    .bytes("out", &input),
                &[],
            )?;
            target.bind().and_then(|()| program.draw(&vertices, 3, 1)).and_then(|()| gpu.finish())
        };
        gpu.with(draw).unwrap().unwrap();
    }
}

pub fn on_wgpu(gpu: &WgpuDevice, module: &Module, size: UVec2, bytes: &[u8]) -> impl Fn() + use<> {
    let ((grid, dispatch), (module, lowered), gpu) =
        (grid(size, bytes), module.lowered().unwrap(), gpu.clone());
    let (program, view) = (
        gpu.program(&module, "words", Options::default()).unwrap(),
        gpu.target(grid, Format::R32Uint).unwrap(),
    );
    let data = TextureData::from_buffer(bytes, lowered.data_textures[0].channels, 8192);
    let (dispatch, input) = (
        gpu.buffer("", Usage::Uniform, &[dispatch]).unwrap(),
        gpu.texture("", &data, Dimension::D2).unwrap(),
    );
    let group = program
        .bind_group(0, &Binds::new().buffer("dispatch", &dispatch).texture("input", &input))
        .unwrap();
    let pipeline =
        program.render_pipeline(&[], &[Some(wgpu::TextureFormat::R32Uint.into())], |_| {}).unwrap();
    move || {
        let (mut encoder, ops) = (
            gpu.device.create_command_encoder(&Default::default()),
            wgpu::Operations { load: wgpu::LoadOp::Load, ..Default::default() },
        );
        let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }
}
