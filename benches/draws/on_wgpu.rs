//! The frames in bare wgpu: one upload of uniforms, dynamic offsets, bind groups that were made
//! beforehand, and no call that changes nothing.

use crate::by_hand::*;
use crate::race::Renderer;
use crate::scenes::{COLOR, DEPTH, Look, SIDE, Scene};
use crate::wgpu::util::{BufferInitDescriptor, DeviceExt};
use crate::wgpu::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const CAMERA_GROUP: u32 = 0;
const IMAGE_GROUP: u32 = 1;
const OBJECT_GROUP: u32 = 2;

pub struct OnWgpu {
    device: Device,
    queue: Queue,
    pipelines: [RenderPipeline; Look::ALL.len()],
    /// Vertices and indices.
    meshes: Vec<[Buffer; 2]>,
    camera: BindGroup,
    images: Vec<BindGroup>,
    object: BindGroup,
    uniforms: Uniforms,
    uniform_buffer: Buffer,
    color: TextureView,
    depth: TextureView,
}

fn layout(device: &Device, visibility: ShaderStages, types: &[BindingType]) -> BindGroupLayout {
    let entry = |(binding, &ty)| BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &Vec::from_iter((0..).zip(types).map(entry));
    device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries })
}

/// Those of the three groups.
fn layouts(device: &Device) -> [BindGroupLayout; 3] {
    let uniform = |has_dynamic_offset, size: usize| BindingType::Buffer {
        ty: BufferBindingType::Uniform,
        has_dynamic_offset,
        min_binding_size: BufferSize::new(size as u64),
    };
    let texture = BindingType::Texture {
        sample_type: TextureSampleType::Float { filterable: true },
        view_dimension: TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = BindingType::Sampler(SamplerBindingType::Filtering);
    [
        layout(device, ShaderStages::VERTEX, &[uniform(false, CAMERA_BYTES)]),
        layout(device, ShaderStages::FRAGMENT, &[texture, sampler]),
        layout(device, ShaderStages::VERTEX_FRAGMENT, &[uniform(true, OBJECT_BYTES)]),
    ]
}

fn group(device: &Device, layout: &BindGroupLayout, resources: &[BindingResource]) -> BindGroup {
    let entry = |(binding, resource)| BindGroupEntry { binding, resource };
    let entries = &Vec::from_iter((0..).zip(resources.iter().cloned()).map(entry));
    device.create_bind_group(&BindGroupDescriptor { label: None, layout, entries })
}

fn pipeline(
    device: &Device,
    module: &ShaderModule,
    layout: &PipelineLayout,
    look: Look,
) -> RenderPipeline {
    let corners = [Some(VertexBufferLayout {
        array_stride: CORNER_BYTES as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x2, 1 => Unorm8x4],
    })];
    let (vertex, buffers, fragment) = match look {
        Look::Sprite => ("sprite_vs", &[][..], "sprite_fs"),
        Look::Raster => ("mesh_vs", &corners[..], "raster_fs"),
        _ => ("mesh_vs", &corners[..], "plain_fs"),
    };
    let state = look.state();
    device.create_render_pipeline(&RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers,
        },
        fragment: Some(FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[state.targets.first().cloned()],
        }),
        primitive: state.primitive,
        depth_stencil: state.depth_stencil,
        multisample: state.multisample,
        multiview_mask: None,
        cache: None,
    })
}

fn square(side: u32, format: TextureFormat, usage: TextureUsages) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: None,
        size: Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn cleared<V>(value: V) -> Operations<V> {
    Operations { load: LoadOp::Clear(value), store: StoreOp::Store }
}

impl OnWgpu {
    pub fn new(device: &Device, queue: &Queue, scene: &Scene) -> Self {
        let module = device.create_shader_module(include_wgsl!("shaders.wgsl"));
        let layouts = layouts(device);
        // All pipelines have one layout, so that a change of pipeline keeps the groups.
        let layout = device.create_pipeline_layout(&PipelineLayoutDescriptor {
            bind_group_layouts: &layouts.each_ref().map(Some),
            ..Default::default()
        });
        let [camera_layout, image_layout, object_layout] = &layouts;

        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let meshes = scene.meshes.iter().map(|mesh| {
            let indices = buffer(bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX);
            [buffer(&vertex_bytes(mesh), BufferUsages::VERTEX), indices]
        });

        let alignment = device.limits().min_uniform_buffer_offset_alignment;
        let uniforms = Uniforms::new(scene, alignment as usize);
        let uniform_buffer =
            buffer(&uniforms.bytes, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let uniform = |layout, size: usize| {
            let size = BufferSize::new(size as u64);
            let binding = BufferBinding { buffer: &uniform_buffer, offset: 0, size };
            group(device, layout, &[BindingResource::Buffer(binding)])
        };

        let nearest = device.create_sampler(&Default::default());
        let images = scene.textures.iter().map(|texels| {
            let descriptor = square(2, COLOR, TextureUsages::TEXTURE_BINDING);
            let image =
                device.create_texture_with_data(queue, &descriptor, Default::default(), texels);
            let view = image.create_view(&Default::default());
            let resources =
                [BindingResource::TextureView(&view), BindingResource::Sampler(&nearest)];
            group(device, image_layout, &resources)
        });
        let target = |format, usage| {
            let descriptor = square(SIDE, format, usage | TextureUsages::RENDER_ATTACHMENT);
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pipelines: Look::ALL.map(|look| pipeline(device, &module, &layout, look)),
            meshes: meshes.collect(),
            camera: uniform(camera_layout, CAMERA_BYTES),
            images: images.collect(),
            object: uniform(object_layout, OBJECT_BYTES),
            uniforms,
            uniform_buffer,
            color: target(COLOR, TextureUsages::COPY_SRC),
            depth: target(DEPTH, TextureUsages::empty()),
        }
    }

    fn draw_items(&self, pass: &mut RenderPass, scene: &Scene) {
        pass.set_bind_group(CAMERA_GROUP, &self.camera, &[]);
        pass.set_bind_group(IMAGE_GROUP, &self.images[0], &[]);
        let mut last_image = Some(0);
        let mut last_look = None;
        let mut last_stencil = Some(0);
        let mut last_mesh = None;
        for (at, item) in scene.items.iter().enumerate() {
            if changes(&mut last_look, item.look) {
                pass.set_pipeline(&self.pipelines[item.look as usize]);
            }
            if item.look.is_textured() && changes(&mut last_image, item.texture) {
                pass.set_bind_group(IMAGE_GROUP, &self.images[item.texture], &[]);
            }
            pass.set_bind_group(OBJECT_GROUP, &self.object, &[self.uniforms.offset_of(at) as u32]);
            let Some((mesh, range)) = &item.mesh else {
                pass.draw(0..3, 0..1);
                continue;
            };
            if changes(&mut last_stencil, item.stencil) {
                pass.set_stencil_reference(item.stencil.into());
            }
            if changes(&mut last_mesh, *mesh) {
                let [vertices, indices] = &self.meshes[*mesh];
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(indices.slice(..), IndexFormat::Uint16);
            }
            pass.draw_indexed(range.clone(), 0, 0..1);
        }
    }
}

impl Renderer for OnWgpu {
    #[inline(never)]
    fn draw(&mut self, scene: &Scene) {
        self.queue.write_buffer(&self.uniform_buffer, 0, self.uniforms.pack(scene));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: cleared(Color::TRANSPARENT),
            })],
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(cleared(1.0)),
                stencil_ops: Some(cleared(0)),
            }),
            ..Default::default()
        });
        self.draw_items(&mut pass, scene);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    async fn finish(&self) {
        let is_done = Arc::new(AtomicBool::new(false));
        let flag = is_done.clone();
        self.queue.on_submitted_work_done(move || flag.store(true, Ordering::Relaxed));
        while !is_done.load(Ordering::Relaxed) {
            crate::wait_for(&self.device).await;
        }
    }

    async fn picture(&self) -> Vec<u8> {
        let buffer = self.device.create_buffer(&BufferDescriptor {
            label: None,
            size: (SIDE * SIDE * 4).into(),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
        let rows = TexelCopyBufferInfo { buffer: &buffer, layout };
        let picture = self.color.texture();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(picture.as_image_copy(), rows, picture.size());
        encoder.map_buffer_on_submit(&buffer, MapMode::Read, .., Result::unwrap);
        self.queue.submit([encoder.finish()]);
        self.finish().await;
        buffer.get_mapped_range(..).unwrap().to_vec()
    }
}
