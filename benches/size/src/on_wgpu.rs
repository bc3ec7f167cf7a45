//! The app on wgpu's `webgl` feature.

use crate::{SIDE, TILE, VIEW};
use wasm_bindgen::prelude::*;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

#[wasm_bindgen]
pub async fn wgpu(canvas: web_sys::HtmlCanvasElement) -> Result<(), JsError> {
    let instance = Instance::default();
    let surface = instance.create_surface(SurfaceTarget::Canvas(canvas))?;
    let adapter = instance
        .request_adapter(&RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        })
        .await?;
    let limits = DeviceDescriptor {
        required_limits: Limits::downlevel_webgl2_defaults(),
        ..Default::default()
    };
    let (device, queue) = adapter.request_device(&limits).await?;
    let format = TextureFormat::Rgba8Unorm;
    let settings = surface
        .get_default_config(&adapter, SIDE, SIDE)
        .ok_or_else(|| JsError::new("no surface"))?;
    surface.configure(&device, &SurfaceConfiguration { format, ..settings });

    let module =
        &device.create_shader_module(include_wgsl!(concat!(env!("OUT_DIR"), "/tile.wgsl")));
    let pipeline = device.create_render_pipeline(&RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(FragmentState {
            module,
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
    let contents = &[VIEW.tint.to_array(), [VIEW.angle; 4]]
        .map(|row| row.map(f32::to_le_bytes).concat())
        .concat();
    let view = device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents,
        usage: BufferUsages::UNIFORM,
    });
    let tile = TextureDescriptor {
        label: None,
        size: Extent3d { width: 2, height: 2, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let tile = device
        .create_texture_with_data(&queue, &tile, Default::default(), &TILE)
        .create_view(&Default::default());
    let nearest = device.create_sampler(&Default::default());
    let resources = [
        view.as_entire_binding(),
        BindingResource::TextureView(&tile),
        BindingResource::Sampler(&nearest),
    ];
    let entries = &Vec::from_iter(
        (0..).zip(resources).map(|(binding, resource)| BindGroupEntry { binding, resource }),
    );
    let group = device.create_bind_group(&BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries,
    });

    let CurrentSurfaceTexture::Success(frame) = surface.get_current_texture() else {
        return Err(JsError::new("no frame"));
    };
    let (view, mut encoder) = (
        &frame.texture.create_view(&Default::default()),
        device.create_command_encoder(&Default::default()),
    );
    let color_attachments = &[Some(RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    })];
    let mut pass = encoder
        .begin_render_pass(&RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);
    queue.present(frame);
    Ok(())
}
