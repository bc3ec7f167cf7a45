//! One scene, drawn through each host's own objects. The suite runs it natively and in Chromium.

#[cfg(target_arch = "wasm32")]
mod browser;

mod kernels;
#[cfg(target_arch = "wasm32")]
mod timed;

pub use kernels::{A_B_A, a_b_a};
use typeshade::host::*;
use typeshade::{Error, prelude::*};

/// The size of the picture. A row is 256 bytes, as wgpu's copies need.
pub const SIZE: UVec2 = uvec2(64, 4);

/// A uniform with a type of each awkward layout.
#[derive(Clone, Copy, GpuType)]
pub struct Object {
    shift: Vec3,
    place: Mat3,
    weights: [f32; 8],
}

#[derive(Clone, Copy, GpuType)]
struct Corner {
    unused: f32,
    at: Vec3,
    shade: u32,
}

#[derive(Clone, Copy, GpuType)]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    #[location(0)]
    shade: u32,
}

#[shader(vertex)]
fn vs(
    #[location(0)] at: Vec3,
    #[location(3)] shade: u32,
    #[location(1)] step: f32,
    #[uniform(group = 2, binding = 5)] object: &Object,
) -> Varyings {
    Varyings { clip: (object.place * at + object.shift + Vec3::X * step).extend(1.0), shade }
}

#[shader(fragment)]
fn fs(
    v: Varyings,
    #[builtin(front_facing)] front: bool,
    #[uniform(group = 2, binding = 5)] object: &Object,
    #[storage(group = 0, binding = 1)] palette: &[Vec3],
) -> Vec4 {
    let red = palette[v.shade as usize].z * object.weights[7];
    vec4(red, v.clip.y.floor() / 5.0, palette.len() as f32 / 5.0, f32::from(front))
}

/// The module of the scene.
pub fn module() -> Module {
    module! { targets: [Wgsl, GlslEs300], entries: [vs, fs] }.unwrap()
}

const OPTIONS: Options = Options { dynamic: &["object"], unfiltered: &[], overrides: &[] };

/// What the scene shows: two objects, the upper and the lower half, each as two instances side by
/// side that leave the last quarter empty.
pub fn expected() -> Vec<[u8; 4]> {
    let pixel = |x: u32, y: u32| {
        if x >= 48 { [0; 4] } else { [if y < 2 { 204 } else { 102 }, y as u8 * 51, 153, 255] }
    };
    (0..SIZE.element_product()).map(|at| pixel(at % SIZE.x, at / SIZE.x)).collect()
}

struct Buffers<S> {
    objects: TypedBuffer<Object, S>,
    palette: TypedBuffer<Vec3, S>,
    corners: TypedBuffer<Corner, S>,
    steps: TypedBuffer<f32, S>,
}

impl<S: Store> Buffers<S> {
    fn new(gpu: &impl Allocate<Store = S>) -> Result<Self, Error> {
        let object = |y: f32, weight| Object {
            shift: vec3(-1.0, y, 0.5),
            place: Mat3::from_diagonal(vec3(0.75, 1.0, 1.0)),
            weights: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, weight],
        };
        // Only each triangle's first corner has the right shade.
        let corners = [(0, 0, 1), (1, 0, 0), (1, 1, 2), (1, 1, 1), (0, 1, 0), (0, 0, 2)];
        let corners = corners.map(|(x, y, shade)| Corner {
            unused: 9.0,
            at: ivec3(x, y, 0).as_vec3(),
            shade,
        });
        let buffers = Self {
            objects: gpu.buffer("objects", Usage::Dynamic, &[object(0.0, 1.0); 2])?,
            palette: gpu.buffer("palette", Usage::Storage, &[Vec3::ZERO; 3])?,
            corners: gpu.buffer("corners", Usage::Vertex, &corners)?,
            steps: gpu.buffer("steps", Usage::Vertex, &[0.0, 0.75])?,
        };
        buffers.objects.write(1, &[object(-1.0, 0.5)])?;
        buffers.palette.write(1, &[Vec3::Z * 0.8]).map(|()| buffers)
    }

    fn binds<T, P>(&self) -> Binds<'_, S, T, P> {
        Binds::new().buffer("object", &self.objects).buffer("palette", &self.palette)
    }
}

fn layouts(program: &Interface) -> Result<[VertexLayout; 2], Error> {
    Ok([program.vertices::<Corner>()?, program.attribute::<f32>("step")?.per_instance()])
}

/// Draws the scene, as a pass for each object. Returns a buffer of its pixels, yet to be mapped.
pub fn draw_on_wgpu(
    gpu: &WgpuDevice,
    profiler: &mut Profiler<WgpuTimer>,
) -> Result<wgpu::Buffer, Error> {
    let (program, buffers) = (gpu.program(&module(), "fs", OPTIONS)?, Buffers::new(gpu)?);
    let pipeline = program.render_pipeline(
        &layouts(&program)?,
        &[Some(wgpu::TextureFormat::Rgba8Unorm.into())],
        |_| {},
    )?;
    let (groups, view) =
        (program.bind_groups(&buffers.binds())?, gpu.target(SIZE, Format::Rgba8Unorm)?);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for (at, label) in ["upper", "lower"].into_iter().enumerate() {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, ..Default::default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            timestamp_writes: profiler.pass(label).render(),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &groups[0], &[]);
        pass.set_bind_group(1, &groups[1], &[]);
        pass.set_bind_group(2, &groups[2], &[buffers.objects.offset(at)?]);
        pass.set_vertex_buffer(0, buffers.corners.raw.slice(..));
        pass.set_vertex_buffer(1, buffers.steps.raw.slice(..));
        pass.draw(0..6, 0..2);
    }
    let (size, usage) = (
        u64::from(SIZE.element_product() * 4),
        wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
    );
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE.x * 4), ..Default::default() };
    encoder.copy_texture_to_buffer(
        view.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        view.texture().size(),
    );
    gpu.queue.submit([encoder.finish()]);
    profiler.end_frame();
    Ok(buffer)
}

/// Draws the scene, as a pass for each object.
pub fn draw_on_gl(gpu: &GlDevice, profiler: &mut Profiler<GlTimer>) -> Result<GlTarget, Error> {
    let (program, buffers) = (gpu.program(&module(), "fs", OPTIONS)?, Buffers::new(gpu)?);
    let ([corners, steps], target) =
        (layouts(&program)?, gpu.target(SIZE, Format::Rgba8Unorm, false)?);
    let array =
        program.vertex_array(&[(&corners, &buffers.corners.raw), (&steps, &buffers.steps.raw)])?;
    target.begin()?;
    for (at, label) in ["upper", "lower"].into_iter().enumerate() {
        let _timing = profiler.pass(label);
        program.bind(&buffers.binds(), &[buffers.objects.offset(at)?])?;
        program.draw(&array, 6, 2)?;
    }
    profiler.end_frame();
    gpu.report_errors("scene");
    Ok(target)
}
