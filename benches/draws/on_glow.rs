//! The frames in bare glow: one upload of uniforms, a vertex array for each mesh, and no call that
//! changes nothing.

#![allow(unsafe_code)]

use crate::by_hand::*;
use crate::race::Renderer;
use crate::scenes::{Look, Mesh, SIDE, Scene};
use std::sync::Arc;
use typeshade::host::GlDevice;
use typeshade::host::glow::{self, *};

const HEAD: &str = "#version 300 es
    precision highp float;
    precision highp sampler2D;";

/// A stage declares only the blocks that it reads, since a driver keeps up all that it declares.
const CAMERA: &str = "layout(std140) uniform Camera { mat4 camera; };";
const OBJECT: &str = "layout(std140) uniform Object { mat4 place; vec4 color; };";

/// `turned` puts row 0 at the top and depths from 0 to 1, as the other renderers have them.
const VERTEX_HEAD: &str = "
    out vec2 uv;
    out vec4 shade;
    vec4 turned(vec4 clip) { return vec4(clip.x, -clip.y, clip.z * 2.0 - clip.w, clip.w); }";

const SPRITE_VS: &str = "
    void main() {
        uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
        shade = color;
        gl_Position = turned(place * vec4(uv, 0, 1));
    }";

const MESH_VS: &str = "
    layout(location = 0) in vec2 position;
    layout(location = 1) in vec4 corner_shade;
    void main() {
        uv = position;
        shade = corner_shade;
        gl_Position = turned(camera * (place * vec4(position, 0, 1)));
    }";

const FRAGMENT_HEAD: &str = "
    in vec2 uv;
    in vec4 shade;
    out vec4 pixel;
    uniform sampler2D image;";

const SHADE_OFFSET: i32 = 8;
const CAMERA_BINDING: u32 = 0;
const OBJECT_BINDING: u32 = 1;

pub struct OnGlow {
    /// It owns the context, which is not ours: nothing but these calls ever touches its state.
    device: GlDevice,
    gl: Arc<glow::Context>,
    sprite: Program,
    plain: Program,
    raster: Program,
    meshes: Vec<VertexArray>,
    images: Vec<Texture>,
    uniforms: Uniforms,
    uniform_buffer: Buffer,
}

unsafe fn program(gl: &glow::Context, vertex: &str, pixel: &str) -> Program {
    let camera = if vertex.contains("camera") { CAMERA } else { "" };
    let object = if pixel.contains("color") { OBJECT } else { "" };
    let fragment = format!("void main() {{ pixel = {pixel}; }}");
    let stages = [
        (VERTEX_SHADER, [HEAD, camera, OBJECT, VERTEX_HEAD, vertex].concat()),
        (FRAGMENT_SHADER, [HEAD, object, FRAGMENT_HEAD, &fragment].concat()),
    ];
    unsafe {
        let program = gl.create_program().unwrap();
        for (stage, text) in stages {
            let shader = gl.create_shader(stage).unwrap();
            gl.shader_source(shader, &text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        for (name, binding) in [("Camera", CAMERA_BINDING), ("Object", OBJECT_BINDING)] {
            if let Some(index) = gl.get_uniform_block_index(program, name) {
                gl.uniform_block_binding(program, index, binding);
            }
        }
        program
    }
}

unsafe fn buffer(gl: &glow::Context, target: u32, bytes: &[u8], usage: u32) -> Buffer {
    unsafe {
        let buffer = gl.create_buffer().unwrap();
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytes, usage);
        buffer
    }
}

unsafe fn vertex_array(gl: &glow::Context, mesh: &Mesh) -> VertexArray {
    unsafe {
        let array = gl.create_vertex_array().unwrap();
        gl.bind_vertex_array(Some(array));
        buffer(gl, ARRAY_BUFFER, &vertex_bytes(mesh), STATIC_DRAW);
        buffer(gl, ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&mesh.indices), STATIC_DRAW);
        let stride = CORNER_BYTES as i32;
        gl.vertex_attrib_pointer_f32(0, 2, FLOAT, false, stride, 0);
        gl.vertex_attrib_pointer_f32(1, 4, UNSIGNED_BYTE, true, stride, SHADE_OFFSET);
        gl.enable_vertex_attrib_array(0);
        gl.enable_vertex_attrib_array(1);
        array
    }
}

unsafe fn texture(gl: &glow::Context, format: u32, side: u32) -> Texture {
    unsafe {
        let texture = gl.create_texture().unwrap();
        gl.bind_texture(TEXTURE_2D, Some(texture));
        gl.tex_storage_2d(TEXTURE_2D, 1, format, side as i32, side as i32);
        texture
    }
}

unsafe fn image(gl: &glow::Context, texels: &[u8]) -> Texture {
    unsafe {
        let image = texture(gl, RGBA8, 2);
        let texels = PixelUnpackData::Slice(Some(texels));
        gl.tex_sub_image_2d(TEXTURE_2D, 0, 0, 0, 2, 2, RGBA, UNSIGNED_BYTE, texels);
        let settings = [
            (TEXTURE_MIN_FILTER, NEAREST),
            (TEXTURE_MAG_FILTER, NEAREST),
            (TEXTURE_WRAP_S, CLAMP_TO_EDGE),
            (TEXTURE_WRAP_T, CLAMP_TO_EDGE),
        ];
        for (name, value) in settings {
            gl.tex_parameter_i32(TEXTURE_2D, name, value as i32);
        }
        image
    }
}

/// Makes the settings that no frame changes.
unsafe fn set_up(gl: &glow::Context) {
    let attachments = [(COLOR_ATTACHMENT0, RGBA8), (DEPTH_STENCIL_ATTACHMENT, DEPTH24_STENCIL8)];
    unsafe {
        gl.bind_framebuffer(FRAMEBUFFER, gl.create_framebuffer().ok());
        for (point, format) in attachments {
            let texture = Some(texture(gl, format, SIDE));
            gl.framebuffer_texture_2d(FRAMEBUFFER, point, TEXTURE_2D, texture, 0);
        }
        gl.viewport(0, 0, SIDE as i32, SIDE as i32);
        gl.blend_func(ONE, ONE_MINUS_SRC_ALPHA);
        gl.disable(DITHER);
    }
}

/// What a frame has set so far.
#[derive(Default)]
struct Last {
    look: Option<Look>,
    program: Option<Program>,
    switches: [Option<bool>; 3],
    is_mask: Option<bool>,
    stencil: Option<(u32, u8)>,
    image: Option<usize>,
    mesh: Option<usize>,
}

impl OnGlow {
    pub fn new(scene: &Scene) -> Self {
        let device = GlDevice::open().unwrap().gl().unwrap();
        let made = device.with(|gl| unsafe {
            set_up(gl);
            let alignment = gl.get_parameter_i32(UNIFORM_BUFFER_OFFSET_ALIGNMENT);
            let uniforms = Uniforms::new(scene, alignment as usize);
            Self {
                device: device.clone(),
                gl: device.glow().clone(),
                sprite: program(gl, SPRITE_VS, "texture(image, uv) * shade"),
                plain: program(gl, MESH_VS, "shade * color"),
                raster: program(gl, MESH_VS, "texture(image, uv) * color"),
                meshes: scene.meshes.iter().map(|mesh| vertex_array(gl, mesh)).collect(),
                images: scene.textures.iter().map(|texels| image(gl, texels)).collect(),
                uniform_buffer: buffer(gl, UNIFORM_BUFFER, &uniforms.bytes, DYNAMIC_DRAW),
                uniforms,
            }
        });
        made.unwrap()
    }

    unsafe fn set_look(&self, look: Look, last: &mut Last) {
        let gl = &*self.gl;
        let program = match look {
            Look::Sprite => self.sprite,
            Look::Raster => self.raster,
            _ => self.plain,
        };
        let switches = [
            (DEPTH_TEST, look == Look::Solid),
            (STENCIL_TEST, !matches!(look, Look::Sprite | Look::Solid)),
            (BLEND, look == Look::Fill),
        ];
        let is_mask = look == Look::Mask;
        unsafe {
            if changes(&mut last.program, program) {
                gl.use_program(Some(program));
            }
            for ((name, is_on), last) in switches.into_iter().zip(&mut last.switches) {
                if changes(last, is_on) {
                    if is_on { gl.enable(name) } else { gl.disable(name) }
                }
            }
            if changes(&mut last.is_mask, is_mask) {
                gl.color_mask(!is_mask, !is_mask, !is_mask, !is_mask);
                gl.stencil_op(KEEP, KEEP, if is_mask { REPLACE } else { KEEP });
            }
        }
    }
}

impl Renderer for OnGlow {
    #[inline(never)]
    fn draw(&mut self, scene: &Scene) {
        let gl = &*self.gl;
        let buffer = Some(self.uniform_buffer);
        let mut last = Last::default();
        // Each frame ends with a look that writes colours, so the clear is not masked.
        unsafe {
            gl.buffer_sub_data_u8_slice(UNIFORM_BUFFER, 0, self.uniforms.pack(scene));
            gl.clear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT);
            gl.bind_buffer_range(UNIFORM_BUFFER, CAMERA_BINDING, buffer, 0, CAMERA_BYTES as i32);
            for (at, item) in scene.items.iter().enumerate() {
                if changes(&mut last.look, item.look) {
                    self.set_look(item.look, &mut last);
                }
                if item.look.is_textured() && changes(&mut last.image, item.texture) {
                    gl.bind_texture(TEXTURE_2D, Some(self.images[item.texture]));
                }
                let offset = self.uniforms.offset_of(at) as i32;
                let size = OBJECT_BYTES as i32;
                gl.bind_buffer_range(UNIFORM_BUFFER, OBJECT_BINDING, buffer, offset, size);
                let Some((mesh, range)) = &item.mesh else {
                    gl.draw_arrays(TRIANGLES, 0, 3);
                    continue;
                };
                let function = if item.look == Look::Mask { ALWAYS } else { EQUAL };
                if changes(&mut last.stencil, (function, item.stencil)) {
                    gl.stencil_func(function, item.stencil.into(), 0xff);
                }
                if changes(&mut last.mesh, *mesh) {
                    gl.bind_vertex_array(Some(self.meshes[*mesh]));
                }
                let start = range.start as i32 * size_of::<u16>() as i32;
                gl.draw_elements(TRIANGLES, range.len() as i32, UNSIGNED_SHORT, start);
            }
        }
    }

    async fn finish(&self) {
        self.device.with(|gl| unsafe { gl.finish() }).unwrap();
    }

    async fn picture(&self) -> Vec<u8> {
        let mut pixels = vec![0; (SIDE * SIDE * 4) as usize];
        let side = SIDE as i32;
        let into = PixelPackData::Slice(Some(&mut pixels));
        let read = |gl: &glow::Context| unsafe {
            gl.read_pixels(0, 0, side, side, RGBA, UNSIGNED_BYTE, into)
        };
        self.device.with(read).unwrap();
        self.device.take_errors("the baseline").unwrap();
        pixels
    }

    /// Leaving a context may flush it, which is not timed.
    fn enter<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.device.clone().with(|_| work(self)).unwrap()
    }
}
