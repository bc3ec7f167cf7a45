//! The `portable` lowering, which gives one word for each fragment, with its data resident.
//!
//! A `Gpu` makes the objects, and the timed draw is in bare calls.

use pollster::block_on;
use typeshade::host::glow::HasContext;
use typeshade::host::*;
use typeshade::prelude::*;

const WIDEST: u32 = 8192;

/// All that the draw uses.
struct OneWord {
    pipeline: RenderPipeline,
    dispatch: Buffer<UVec4>,
    input: Texture,
    target: Texture,
}

/// The size of a texture that has so many texels.
fn extent(texels: u32) -> UVec2 {
    let width = texels.min(WIDEST);
    uvec2(width, texels.div_ceil(width))
}

impl OneWord {
    fn new(gpu: &Gpu, module: &Module, size: UVec2, bytes: &[u8]) -> Self {
        let (module, lowered) = module.lowered().unwrap();
        let entries = &module.program().entries;
        let [vertex, fragment] = [0, 1].map(|at| Entry::new(&module, &entries[at].name));
        let state = State::new(TextureFormat::R32Uint);

        let words = bytes.len() as u32 / 4;
        let grid = extent(words);
        let channels = lowered.data_textures[0].channels;
        let format = match channels {
            1 => TextureFormat::R32Uint,
            2 => TextureFormat::Rg32Uint,
            _ => TextureFormat::Rgba32Uint,
        };
        let input = TextureDescriptor::d2(extent(words / channels), format);
        Self {
            pipeline: block_on(gpu.pipeline(vertex, fragment, &state)).unwrap(),
            // The kernel's own size is in the spare lanes.
            dispatch: gpu.buffer(&[uvec4(words, grid.x, size.x, size.y)]).unwrap(),
            input: gpu.texture_with(input, bytes).unwrap(),
            target: gpu.texture(TextureDescriptor::d2(grid, TextureFormat::R32Uint)).unwrap(),
        }
    }
}

/// The draw, for the context of `gpu`, which nothing else may use.
#[allow(unsafe_code)]
pub fn on_gl(
    gpu: &Gpu,
    module: &Module,
    size: UVec2,
    bytes: &[u8],
) -> impl Fn(&glow::Context) + use<> {
    let objects = OneWord::new(gpu, module, size, bytes);
    let door = gpu.gl().unwrap();
    let program = door.program(&objects.pipeline).unwrap();
    let dispatch = door.buffer(&objects.dispatch).unwrap();
    let input = door.texture(&objects.input).unwrap();
    let target = door.texture(&objects.target).unwrap();
    let nearest = gpu.sampler(&SamplerDescriptor::default()).unwrap();
    let nearest = door.sampler(&nearest).unwrap();
    let framebuffer = door.with(|gl| unsafe {
        let framebuffer = gl.create_framebuffer().ok();
        gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer);
        let point = glow::COLOR_ATTACHMENT0;
        gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, glow::TEXTURE_2D, Some(target), 0);
        framebuffer
    });
    let framebuffer = framebuffer.unwrap();
    move |gl| unsafe {
        let _alive = &objects;
        let grid = objects.target.size().as_ivec2();
        gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer);
        gl.viewport(0, 0, grid.x, grid.y);
        gl.use_program(Some(program));
        gl.bind_buffer_base(glow::UNIFORM_BUFFER, 0, Some(dispatch));
        gl.bind_texture(glow::TEXTURE_2D, Some(input));
        gl.bind_sampler(0, Some(nearest));
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
        gl.finish();
        assert_eq!(gl.get_error(), glow::NO_ERROR);
    }
}

pub fn on_wgpu(gpu: &Gpu, module: &Module, size: UVec2, bytes: &[u8]) -> impl Fn() + use<> {
    let objects = OneWord::new(gpu, module, size, bytes);
    let door = gpu.wgpu().unwrap();
    let bindings = bind! { dispatch: &objects.dispatch, input: &objects.input };
    let bound = door.bind(&objects.pipeline, bindings).unwrap();
    let view = door.texture(&objects.target).unwrap().create_view(&Default::default());
    move || {
        let _alive = &objects;
        let mut encoder = door.device.create_command_encoder(&Default::default());
        let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, ..Default::default() },
        })];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            ..Default::default()
        });
        bound.set(&mut pass);
        pass.draw(0..3, 0..1);
        drop(pass);
        door.queue.submit([encoder.finish()]);
        door.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }
}
