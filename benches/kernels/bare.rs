//! A kernel in hand-written WGSL on bare wgpu, with everything made beforehand.

use typeshade::glam::UVec2;
use typeshade::host::WgpuDevice;
use typeshade::host::wgpu::{self, BufferUsages as Usages};

pub struct Bare {
    gpu: WgpuDevice,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    /// The input, the output and the copy to read.
    buffers: [wgpu::Buffer; 3],
    workgroups: UVec2,
}

impl Bare {
    pub fn new(gpu: WgpuDevice, body: &str, is_grid: bool, size: UVec2, bytes: &[u8]) -> Self {
        let (workgroup, extent) = match is_grid {
            true => (UVec2::new(16, 4), size),
            false => (
                UVec2::new(64, 1),
                UVec2::new(
                    size.element_product().min(1 << 20),
                    size.element_product().div_ceil(1 << 20),
                ),
            ),
        };
        let text = format!(
            "struct Given {{ sun: vec3f, dt: f32, size: vec2u }}
             @group(0) @binding(0) var<uniform> given: Given;
            @group(0) @binding(1) var<storage> input: array<In>;
            @group(0) @binding(2) var<storage, read_write> output: array<Out>;
            {body}
            @compute @workgroup_size({}, {})
            fn main(@builtin(global_invocation_id) id: vec3u) {{
                let i = id.y * given.size.x + id.x;
                if all(id.xy < given.size) {{ output[i] = element(i, id.xy); }}
            }}",
            workgroup.x, workgroup.y
        );
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(text.into()),
        });
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        };
        let pipeline = gpu.device.create_compute_pipeline(&descriptor);
        let allocate = |size, usage| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage: usage | Usages::COPY_DST,
                mapped_at_creation: false,
            })
        };
        let uniform = allocate(32, Usages::UNIFORM);
        let buffers = [Usages::STORAGE, Usages::STORAGE | Usages::COPY_SRC, Usages::MAP_READ]
            .map(|usage| allocate(bytes.len() as u64, usage));
        gpu.queue.write_buffer(
            &uniform,
            0,
            &typeshade::encode(&(crate::SUN, crate::DT, extent)).unwrap(),
        );
        gpu.queue.write_buffer(&buffers[0], 0, bytes);
        let entries = (0..).zip([&uniform, &buffers[0], &buffers[1]]).map(|(binding, buffer)| {
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        });
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        Self { gpu, pipeline, group, buffers, workgroups: (extent + workgroup - 1) / workgroup }
    }

    fn run(&self, then: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(self.workgroups.x, self.workgroups.y, 1);
        drop(pass);
        then(&mut encoder);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    pub fn resident(&self) {
        self.run(|_| {});
    }

    pub fn whole(&self, bytes: &[u8]) -> Vec<u32> {
        let [input, output, copy] = &self.buffers;
        self.gpu.queue.write_buffer(input, 0, bytes);
        self.run(|encoder| {
            encoder.copy_buffer_to_buffer(output, 0, copy, 0, None);
            encoder.map_buffer_on_submit(copy, wgpu::MapMode::Read, .., Result::unwrap);
        });
        let words = bytemuck::cast_slice(&copy.get_mapped_range(..).unwrap()).to_vec();
        copy.unmap();
        words
    }
}
