//! Faults of the drivers, each in text that typeshade did not write.
//!
//! A test here passes while its driver has the fault, so none runs by default. After an upgrade,
//! `cargo test --test promise hand_written -- --ignored` says which ways around are still needed.

use crate::rig::{Browser, FIREFOX, SWIFTSHADER, WEBKIT, on_wgpu};
use pollster::block_on;
use serde_json::json;
use std::time::Instant;
use typeshade::host::wgpu::{self, util::DeviceExt};

/// What a browser's WebGPU makes of the body of a function from the `u32` `zero` to a `u32`.
fn wgsl(browser: &Browser, body: &str) -> u32 {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: u32;
        fn element(zero: u32) -> u32 {{ {body} }}
        @compute @workgroup_size(1) fn main() {{ out = element(out); }}"
    );
    let buffer = json!({ "group": 0, "binding": 0, "type": "storage", "words": [0] });
    let run = json!({ "entry": "main", "constants": {}, "buffers": [buffer], "workgroups": 1 });
    browser.run(&json!({ "source": source, "run": run })).unwrap()[0]
}

/// The same for its WebGL2.
fn glsl(browser: &Browser, body: &str) -> Result<u32, String> {
    let vertex = "#version 300 es
        void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }";
    let fragment = format!(
        "#version 300 es
        precision highp float;
        precision highp int;
        out uint word;
        uint element(uint zero) {{ {body} }}
        void main() {{ word = element(uint(gl_FragCoord.x)); }}"
    );
    let run =
        json!({ "blocks": [], "textures": [], "size": [1, 1], "vertices": 3, "instances": 1 });
    let job = json!({ "vertex": vertex, "fragment": fragment, "extensions": [], "run": run });
    Ok(browser.run(&job)?[0])
}

#[test]
#[ignore = "shows a fault of a driver"]
fn swiftshader_gives_zero_for_a_lane_of_a_zero() {
    let in_wgsl = "var v = vec2u(); v.y = 3; return (v | vec2(19, 7)).x;";
    let in_glsl = "uvec2 v = uvec2(0); v.y = 3u; return (v | uvec2(19, 7)).x;";
    assert_eq!([&FIREFOX, &SWIFTSHADER].map(|browser| wgsl(browser, in_wgsl)), [19, 0]);
    assert_eq!([&FIREFOX, &SWIFTSHADER].map(|browser| glsl(browser, in_glsl).unwrap()), [19, 0]);
}

#[test]
#[ignore = "shows a fault of a driver"]
fn lavapipe_loses_what_is_added_to_a_step() {
    let body = "return bitcast<u32>(step(0.5, f32(zero)) + 1e-10);";
    let sums = [&SWIFTSHADER, &FIREFOX].map(|browser| f32::from_bits(wgsl(browser, body)));
    assert_eq!(sums, [1e-10, 0.0]);
}

#[test]
#[ignore = "shows a fault of a driver"]
fn lavapipe_packs_a_constant_wrongly() {
    let body = "var lanes = vec4(-1.0, 0.25, -2.0, 1.0); return pack4x8snorm(lanes);";
    let words = [&SWIFTSHADER, &FIREFOX].map(|browser| wgsl(browser, body));
    assert_eq!(words, [0x7f81_2081, 0xffff_ff81]);
}

#[test]
#[ignore = "shows a fault of a browser"]
fn firefox_changes_some_float_constants() {
    let read = |literal: &str| {
        let body =
            format!("float[2] pair = float[]({literal}, 1.0); return floatBitsToUint(pair[zero]);");
        [&WEBKIT, &FIREFOX].map(|browser| glsl(browser, &body).unwrap())
    };
    assert_eq!(read("1000.84784"), [0x447a_3643, 0x447a_3642]);
    assert_eq!(read("2e-38"), [2e-38_f32.to_bits(), 0]);
}

#[test]
#[ignore = "shows a limit of a browser"]
fn webkit_refuses_an_array_of_4097_elements() {
    let body = "uint items[4097]; items[zero] = 1u; return items[0];";
    assert!(glsl(&WEBKIT, body).unwrap_err().contains("exceeds implementation-defined limit"));
}

#[test]
#[ignore = "shows a fault of a driver"]
fn llvmpipe_takes_far_longer_with_each_nested_loop() {
    let [_, shallow, deep] = [0, 11, 16].map(|depth| {
        let opening = "while (zero > 0u) {".repeat(depth);
        let closing = "zero -= 2u; }".repeat(depth);
        let start = Instant::now();
        glsl(&WEBKIT, &format!("{opening} {closing} return zero;")).unwrap();
        start.elapsed()
    });
    assert!(deep > shallow * 5, "{shallow:?} and {deep:?}");
}

#[test]
#[ignore = "shows a fault of a driver"]
fn mesa_gets_the_end_of_a_run_of_returns_wrong() {
    let returns = String::from_iter(
        (1..=100).rev().map(|at| format!("if (zero + 1u == {at}u) {{ return {}u; }}", at * at + 7)),
    );
    let body = format!("{returns} return 0u;");
    assert_eq!([wgsl(&SWIFTSHADER, &body), glsl(&SWIFTSHADER, &body).unwrap()], [8; 2]);
    assert!(wgsl(&FIREFOX, &body) != 8 && glsl(&WEBKIT, &body).unwrap() != 8);
}

/// SwiftShader copies the next face's texels into a border around each face, but only as a draw binds
/// the cube. A dispatch finds the border as it was.
#[test]
#[ignore = "shows a fault of a driver"]
fn swiftshader_joins_the_faces_of_a_cube_only_for_a_draw() {
    let adapters =
        block_on(on_wgpu().wgpu().unwrap().instance.enumerate_adapters(wgpu::Backends::VULKAN));
    let adapter = adapters.iter().find(|adapter| adapter.get_info().name.contains("SwiftShader"));
    let (device, queue) = block_on(adapter.unwrap().request_device(&Default::default())).unwrap();
    let source = "@group(0) @binding(0) var cube: texture_cube<f32>;
        @group(0) @binding(1) var linear: sampler;
        @group(0) @binding(2) var<storage, read_write> out: f32;
        @compute @workgroup_size(1) fn at_the_seam() {
            out = textureSampleLevel(cube, linear, vec3(1, 0, -1), 0).x;
        }
        @vertex fn nowhere() -> @builtin(position) vec4f { return vec4f(); }
        @fragment fn mention() -> @location(0) vec4f { _ = cube; return vec4f(); }";
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let white = |layers: u32, dimension| {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 2, height: 2, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let texels = vec![255; 16 * layers as usize];
        let texture =
            device.create_texture_with_data(&queue, &descriptor, Default::default(), &texels);
        texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
    };
    let cube = white(6, Some(wgpu::TextureViewDimension::Cube));
    let linear = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });
    let [out, read] = [
        wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
    ]
    .map(|usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &[0; 4],
            usage,
        })
    });
    let resources = [
        wgpu::BindingResource::TextureView(&cube),
        wgpu::BindingResource::Sampler(&linear),
        out.as_entire_binding(),
    ];
    let entries =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    let entries = Vec::from_iter(entries);
    let group = |layout: &wgpu::BindGroupLayout, entries: &[wgpu::BindGroupEntry]| {
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    };

    let compute = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let percent_white = || {
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&compute);
        pass.set_bind_group(0, &group(&compute.get_bind_group_layout(0), &entries), &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&out, 0, &read, 0, 4);
        queue.submit([encoder.finish()]);
        read.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let sample: f32 = bytemuck::pod_read_unaligned(&read.get_mapped_range(..).unwrap());
        read.unmap();
        (sample * 100.0).round()
    };
    assert_eq!(percent_white(), 50.0);

    let render = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &white(1, None),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(&render);
    pass.set_bind_group(0, &group(&render.get_bind_group_layout(0), &entries[..1]), &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);
    assert_eq!(percent_white(), 100.0);
}
