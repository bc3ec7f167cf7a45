//! Working in a context whose state is the app's.

use crate::{GlDevice, platform};
use glow::HasContext;
use typeshade_core::Error;
use typeshade_host::Host;

/// Where an object is bound. Those with a `u32` name the target or the unit.
#[derive(Clone, Copy)]
pub(crate) enum Point {
    Program,
    VertexArray,
    Framebuffer(u32),
    Buffer(u32),
    /// A uniform block's binding, and the start and the size of its range. A size of 0 is all.
    Block(u32, [i32; 2]),
    /// Of the active unit.
    Texture(u32),
    Sampler(u32),
}

/// Each point that an offscreen pass binds, with the parameter that reads it.
const POINTS: [(Point, u32); 8] = [
    (Point::Program, glow::CURRENT_PROGRAM),
    (Point::VertexArray, glow::VERTEX_ARRAY_BINDING),
    (Point::Framebuffer(glow::DRAW_FRAMEBUFFER), glow::DRAW_FRAMEBUFFER_BINDING),
    (Point::Framebuffer(glow::READ_FRAMEBUFFER), glow::READ_FRAMEBUFFER_BINDING),
    (Point::Buffer(glow::UNIFORM_BUFFER), glow::UNIFORM_BUFFER_BINDING),
    (Point::Buffer(glow::COPY_WRITE_BUFFER), glow::COPY_WRITE_BUFFER_BINDING),
    (Point::Buffer(glow::PIXEL_PACK_BUFFER), glow::PIXEL_PACK_BUFFER_BINDING),
    (Point::Buffer(glow::PIXEL_UNPACK_BUFFER), glow::PIXEL_UNPACK_BUFFER_BINDING),
];

const TEXTURES: [(u32, u32); 4] = [
    (glow::TEXTURE_2D, glow::TEXTURE_BINDING_2D),
    (glow::TEXTURE_2D_ARRAY, glow::TEXTURE_BINDING_2D_ARRAY),
    (glow::TEXTURE_3D, glow::TEXTURE_BINDING_3D),
    (glow::TEXTURE_CUBE_MAP, glow::TEXTURE_BINDING_CUBE_MAP),
];

/// What would keep a fragment from a target that has colour alone.
const SWITCHES: [u32; 4] =
    [glow::BLEND, glow::CULL_FACE, glow::RASTERIZER_DISCARD, glow::SCISSOR_TEST];

/// The settings that move texels on their way in or out, unless they are 0.
const PIXEL_STORE: [u32; 8] = [
    glow::PACK_ROW_LENGTH,
    glow::PACK_SKIP_PIXELS,
    glow::PACK_SKIP_ROWS,
    glow::UNPACK_ROW_LENGTH,
    glow::UNPACK_IMAGE_HEIGHT,
    glow::UNPACK_SKIP_PIXELS,
    glow::UNPACK_SKIP_ROWS,
    glow::UNPACK_SKIP_IMAGES,
];

/// `UNPACK_FLIP_Y_WEBGL` and `UNPACK_PREMULTIPLY_ALPHA_WEBGL`.
const WEB_PIXEL_STORE: &[u32] = if cfg!(target_arch = "wasm32") { &[0x9240, 0x9241] } else { &[] };

/// The app's state, which is put back when this is dropped.
struct Saved<'a> {
    gl: &'a glow::Context,
    context: &'a platform::Context,
    /// In the order to bind them: a sampler starts each unit, and a block changes `UNIFORM_BUFFER`.
    objects: Vec<(Point, platform::Object)>,
    enabled: Vec<u32>,
    pixel_store: Vec<(u32, i32)>,
    viewport: [i32; 4],
    color_mask: [bool; 4],
    front_face: u32,
    active_texture: u32,
    is_capturing: bool,
}

impl GlDevice {
    /// Runs offscreen work from GL's default state, and then puts the app's back. The work may use
    /// so many texture units and uniform blocks, from 0, and no vertex buffers.
    pub fn preserving_state<T>(
        &self,
        units: usize,
        blocks: usize,
        work: impl FnOnce() -> T,
    ) -> Result<T, Error> {
        self.with(|gl| {
            let _saved = unsafe { Saved::take(self, gl, units.max(1) as u32, blocks as u32) };
            work()
        })
    }
}

impl<'a> Saved<'a> {
    unsafe fn take(device: &'a GlDevice, gl: &'a glow::Context, units: u32, blocks: u32) -> Self {
        let (context, mut objects) = (&device.0.context, Vec::new());
        unsafe {
            let active_texture = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            // Backwards, so that unit 0 ends as the active one.
            for unit in (0..units).rev() {
                gl.active_texture(glow::TEXTURE0 + unit);
                objects
                    .push((Point::Sampler(unit), context.bound(gl, glow::SAMPLER_BINDING, None)));
                objects.extend(
                    TEXTURES.map(|(target, name)| {
                        (Point::Texture(target), context.bound(gl, name, None))
                    }),
                );
            }
            for index in 0..blocks {
                let range = [glow::UNIFORM_BUFFER_START, glow::UNIFORM_BUFFER_SIZE]
                    .map(|name| gl.get_parameter_indexed_i32(name, index));
                objects.push((
                    Point::Block(index, range),
                    context.bound(gl, glow::UNIFORM_BUFFER_BINDING, Some(index)),
                ));
            }
            objects.extend(POINTS.map(|(point, name)| (point, context.bound(gl, name, None))));

            let clips = device.record().granted.features.contains("clip-distances");
            let planes = (0..if clips { 8 } else { 0 }).map(|plane| glow::CLIP_DISTANCE0 + plane);
            let numbers = PIXEL_STORE.map(|name| (name, gl.get_parameter_i32(name)));
            let flags =
                WEB_PIXEL_STORE.iter().map(|&name| (name, gl.get_parameter_bool(name).into()));
            let mut saved = Self {
                gl,
                context,
                objects,
                enabled: SWITCHES
                    .into_iter()
                    .chain(planes)
                    .filter(|&name| gl.is_enabled(name))
                    .collect(),
                pixel_store: numbers
                    .into_iter()
                    .chain(flags)
                    .filter(|setting| setting.1 != 0)
                    .collect(),
                viewport: [0; 4],
                color_mask: gl.get_parameter_bool_array(glow::COLOR_WRITEMASK),
                front_face: gl.get_parameter_i32(glow::FRONT_FACE) as u32,
                active_texture,
                is_capturing: gl.get_parameter_bool(glow::TRANSFORM_FEEDBACK_ACTIVE)
                    && !gl.get_parameter_bool(glow::TRANSFORM_FEEDBACK_PAUSED),
            };
            gl.get_parameter_i32_slice(glow::VIEWPORT, &mut saved.viewport);

            saved.is_capturing.then(|| gl.pause_transform_feedback());
            saved.enabled.iter().for_each(|&name| gl.disable(name));
            saved.pixel_store.iter().for_each(|&(name, _)| gl.pixel_store_i32(name, 0));
            gl.color_mask(true, true, true, true);
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            saved
        }
    }
}

impl Drop for Saved<'_> {
    fn drop(&mut self) {
        let (gl, [x, y, width, height], [red, green, blue, alpha]) =
            (self.gl, self.viewport, self.color_mask);
        unsafe {
            for (point, object) in &self.objects {
                if let Point::Sampler(unit) = point {
                    gl.active_texture(glow::TEXTURE0 + unit);
                }
                self.context.bind(gl, *point, object);
            }
            self.enabled.iter().for_each(|&name| gl.enable(name));
            self.pixel_store.iter().for_each(|&(name, value)| gl.pixel_store_i32(name, value));
            gl.viewport(x, y, width, height);
            gl.color_mask(red, green, blue, alpha);
            gl.front_face(self.front_face);
            gl.active_texture(self.active_texture);
            self.is_capturing.then(|| gl.resume_transform_feedback());
        }
    }
}
