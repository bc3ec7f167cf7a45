//! Work beside an app's own GL or wgpu calls.

// Every call of glow is `unsafe`.
#![allow(unsafe_code)]

use super::formats::floats_fs;
use crate::check::{Failure, Outcome, all, same, within};
use crate::sheet::*;
use glow::HasContext;
use typeshade::host::*;
use typeshade::ir::Dimension;
use typeshade::prelude::*;

/// WebGL's `UNPACK_FLIP_Y_WEBGL` and `UNPACK_PREMULTIPLY_ALPHA_WEBGL`.
const WEB_STORE: [(u32, i32); 2] = [(0x9240, 1), (0x9241, 1)];

const STORE: [(u32, i32); 7] = [
    (glow::UNPACK_ALIGNMENT, 8),
    (glow::UNPACK_ROW_LENGTH, 1),
    (glow::UNPACK_SKIP_ROWS, 1),
    (glow::UNPACK_SKIP_PIXELS, 1),
    (glow::PACK_ALIGNMENT, 8),
    (glow::PACK_ROW_LENGTH, 1),
    (glow::PACK_SKIP_ROWS, 1),
];

const SWITCHES: [u32; 7] = [
    glow::BLEND,
    glow::CULL_FACE,
    glow::DEPTH_TEST,
    glow::STENCIL_TEST,
    glow::SCISSOR_TEST,
    glow::RASTERIZER_DISCARD,
    glow::SAMPLE_COVERAGE,
];

/// Leaves a context as badly as another engine could, and gives the numbers that it set.
unsafe fn disturb(gl: &glow::Context) -> Vec<(u32, i32)> {
    let web = WEB_STORE.into_iter().filter(|_| cfg!(target_arch = "wasm32"));
    let mut numbers = Vec::from_iter(STORE.into_iter().chain(web));
    unsafe {
        numbers.iter().for_each(|&(name, value)| gl.pixel_store_i32(name, value));
        SWITCHES.into_iter().for_each(|switch| gl.enable(switch));
        gl.blend_func(glow::ZERO, glow::ONE);
        gl.cull_face(glow::FRONT_AND_BACK);
        gl.depth_func(glow::NEVER);
        gl.stencil_func(glow::NEVER, 0, 0);
        gl.scissor(0, 0, 1, 1);
        gl.sample_coverage(0.0, false);
        gl.color_mask(false, false, false, false);
        gl.depth_mask(false);
        gl.depth_range_f32(1.0, 1.0);
    }
    numbers.extend([
        (glow::DEPTH_FUNC, glow::NEVER as i32),
        (glow::CULL_FACE_MODE, glow::FRONT_AND_BACK as i32),
    ]);
    numbers
}

/// Writes, clears, tests depth, resolves, makes mips and reads.
async fn a_whole_frame(gpu: &Gpu) -> Outcome {
    let texels = Vec::from_iter((0..9_u8).map(|at| [at * 20, 255, 0, 102]));
    let source = gpu.texture_with(TextureDescriptor::d2([3, 3], RGBA8), &texels)?;
    let format = TextureFormat::Depth24Plus;
    let state = State::new(RGBA8).depth(format, CompareFunction::Less, true).samples(4);
    let pipeline = pipeline!(gpu, patch_vs, floats_fs, state).await?;
    let multisampled = |format| gpu.texture(TextureDescriptor::d2([SIDE; 2], format).samples(4));
    let picture = gpu.texture(TextureDescriptor::d2([SIDE; 2], RGBA8).mipmapped())?;
    let mut pass = gpu.pass([
        multisampled(RGBA8)?.clear(BLUE).resolve(&picture),
        multisampled(format)?.clear(0.75),
    ])?;
    let patch = gpu.buffer(&[Patch::new([0, 0], [3, 3], RED)])?;
    pass.draw(&pipeline, 0..6, bind! { patch: &patch, source: &source })?;
    pass.draw(&pipeline, 0..6, bind! { patch: Patch::whole(RED).at_depth(0.9), source: &source })?;
    drop(pass);
    picture.generate_mips()?;
    same("the texels", picture.area([0, 0], [3, 3]).read_as::<[u8; 4]>().await?, texels)?;
    expect_pixels(&picture.level(1).area([2, 0], [2, 4]), 0.0, |_, _| BLUE).await
}

pub async fn a_frame_is_right_in_any_gl_state_and_leaves_it(gpu: &Gpu) -> Outcome {
    let Some(door) = gpu.gl() else { return a_whole_frame(gpu).await };
    a_whole_frame(gpu).await?;
    let numbers = door.with(|gl| unsafe { disturb(gl) })?;
    within("in the app's state", a_whole_frame(gpu).await)?;
    door.with(|gl| {
        // glow reads WebGL's two booleans as no number.
        let numbers = numbers.iter().filter(|number| !WEB_STORE.contains(number));
        let numbers = numbers.map(|&(name, set)| {
            same(&format!("{name:#x}"), unsafe { gl.get_parameter_i32(name) }, set)
        });
        let switches =
            SWITCHES.map(|name| same(&format!("{name:#x}"), unsafe { gl.is_enabled(name) }, true));
        all(numbers.chain(switches))
    })?
}

#[shader(fragment)]
fn tinted_fs(
    #[texture] map: &Texture2d,
    #[sampler] with: &Sampler,
    #[storage] tints: &[Vec4],
) -> Vec4 {
    map.sample(with, Vec2::splat(0.5)) + tints[0]
}

/// Objects of the app's: a green texel, a sampler and a buffer with red.
type Adopted = (Texture, DeviceSampler, Buffer<Vec4>);

const GREEN_TEXEL: [u8; 4] = [0, 255, 0, 0];

/// The texture has one level and GL's default filter, with which it alone would sample black.
fn adopted_from_gl(door: &GlDevice) -> Outcome<Adopted> {
    let made = door.with(|gl| unsafe {
        let texture = gl.create_texture()?;
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
        let texel = glow::PixelUnpackData::Slice(Some(&GREEN_TEXEL));
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::RGBA8 as i32,
            1,
            1,
            0,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            texel,
        );
        let buffer = gl.create_buffer()?;
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
        gl.buffer_data_u8_slice(
            glow::ARRAY_BUFFER,
            bytemuck::bytes_of(&RED.to_array()),
            glow::STATIC_DRAW,
        );
        Ok((texture, gl.create_sampler()?, buffer))
    });
    let (texture, sampler, buffer) = made?.map_err(Failure)?;
    Ok((
        unsafe { door.adopt_texture(texture, TextureDescriptor::d2([1, 1], RGBA8)) }?,
        door.adopt_sampler(sampler, &SamplerDescriptor::default())?,
        unsafe { door.adopt_buffer(buffer, 1) }?,
    ))
}

fn adopted_from_wgpu(door: &WgpuDevice) -> Outcome<Adopted> {
    let texture = door.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: RGBA8,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    door.queue.write_texture(
        texture.as_image_copy(),
        &GREEN_TEXEL,
        Default::default(),
        texture.size(),
    );
    let buffer = door.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 16,
        usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    door.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(&RED.to_array()));
    let sampler = SamplerDescriptor::default();
    Ok((
        door.adopt_texture(&texture, Dimension::D2)?,
        door.adopt_sampler(&door.device.create_sampler(&sampler), &sampler)?,
        door.adopt_buffer(&buffer, 1)?,
    ))
}

fn wgpu_of(gpu: &Gpu) -> Outcome<WgpuDevice> {
    gpu.wgpu().ok_or_else(|| Failure("the device has neither door".into()))
}

pub async fn the_apps_objects_are_adopted(gpu: &Gpu) -> Outcome {
    let (map, with, tints) = match gpu.gl() {
        Some(door) => adopted_from_gl(&door)?,
        None => adopted_from_wgpu(&wgpu_of(gpu)?)?,
    };
    let module = module! { entries: [cover, tinted_fs] }?;
    let bindings = bind! { map, with, tints };
    let pixel =
        gpu.picture(cover::of(&module), tinted_fs::of(&module), [1, 1], 0..3, bindings).await?;
    same("the pixel", pixel, [255, 255, 0, 255])
}

/// The buffer has been storage, which on GL is a texture, before the app writes it.
pub async fn the_app_writes_through_raw_objects(gpu: &Gpu) -> Outcome {
    let module = module! { entries: [cover, tinted_fs] }?;
    let map = gpu.texture(TextureDescriptor::d2([1, 1], RGBA8))?;
    let tints = gpu.buffer(&[BLUE])?;
    let bindings = bind! { map: &map, with: Sampler::default(), tints: &tints };
    let pixel = || gpu.picture(cover::of(&module), tinted_fs::of(&module), [1, 1], 0..3, bindings);
    same("the first pixel", pixel().await?, [0, 0, 255, 255])?;
    let red = RED.to_array();
    if let Some(door) = gpu.gl() {
        let texture = door.texture(&map)?;
        let buffer = door.buffer(&tints)?;
        door.with(|gl| unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            let texel = glow::PixelUnpackData::Slice(Some(&GREEN_TEXEL));
            gl.tex_sub_image_2d(
                glow::TEXTURE_2D,
                0,
                0,
                0,
                1,
                1,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                texel,
            );
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 0, bytemuck::bytes_of(&red));
        })?;
    } else {
        let door = wgpu_of(gpu)?;
        let texture = door.texture(&map)?;
        door.queue.write_texture(
            texture.as_image_copy(),
            &GREEN_TEXEL,
            Default::default(),
            texture.size(),
        );
        door.queue.write_buffer(&door.buffer(&tints)?, 0, bytemuck::bytes_of(&red));
    }
    same("the second pixel", pixel().await?, [255, 255, 0, 255])?;
    same("the buffer", tints.read().await?, [RED])
}

/// On wgpu the app draws a typed pipeline in a pass of its own. On GL it reads what a pass drew.
pub async fn the_app_has_a_pass_of_its_own(gpu: &Gpu) -> Outcome {
    let pipeline = patches(gpu, &State::new(RGBA8)).await?;
    let picture = sheet(gpu, RGBA8)?;
    let bindings = bind! { patch: Patch::row(0, GREEN) };
    if let Some(door) = gpu.gl() {
        gpu.pass([picture.clear(RED)])?.draw(&pipeline, 0..6, bindings)?;
        let texture = door.texture(&picture)?;
        let mut column = [0_u8; 8];
        door.with(|gl| unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(texture),
                0,
            );
            gl.read_pixels(
                0,
                0,
                1,
                2,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut column)),
            );
        })?;
        return same("the first two rows", column, [0, 255, 0, 255, 255, 0, 0, 255]);
    }
    let door = wgpu_of(gpu)?;
    let bound = door.bind(&pipeline, bindings)?;
    let view = door.texture(&picture)?.create_view(&Default::default());
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color::RED),
        store: wgpu::StoreOp::Store,
    };
    let target = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    let mut encoder = door.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        ..Default::default()
    });
    bound.set(&mut pass);
    pass.draw(0..6, 0..1);
    drop(pass);
    door.queue.submit([encoder.finish()]);
    expect_pixels(&picture, 0.0, |_, y| if y == 0 { GREEN } else { RED }).await
}

/// WebGL2's own `finish` returns at once, so a fence of the app's shows whether this one waited.
pub async fn finish_waits_for_the_device(gpu: &Gpu) -> Outcome {
    let picture = gpu.texture(TextureDescriptor::d2([512, 512], RGBA8))?;
    gpu.pass([picture.clear(RED)])?;
    if let Some(door) = gpu.gl() {
        let fence = door
            .with(|gl| unsafe { gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) })?
            .map_err(Failure)?;
        gpu.finish().await?;
        return same(
            "the fence",
            door.with(|gl| unsafe { gl.get_sync_status(fence) })?,
            glow::SIGNALED,
        );
    }
    let (sender, done) = std::sync::mpsc::channel();
    gpu.submit()?;
    wgpu_of(gpu)?.queue.on_submitted_work_done(move || _ = sender.send(()));
    gpu.finish().await?;
    same("the earlier work", done.try_recv(), Ok(()))
}
