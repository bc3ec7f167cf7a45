//! One draw: its target, its vertices, its state, and the objects to delete after it.

use crate::textures::gl_format;
use glow::HasContext;
use typeshade_core::ir::{Scalar, Stage};
use typeshade_core::{Code, Diagnostic, Error};
use typeshade_glsl::GlslProgram;
use typeshade_host::{Blend, Draw, Format, Job, TextureData, require_limit};

pub(crate) struct Pass<'a> {
    pub gl: &'a glow::Context,
    device: &'a str,
    /// What undoes each step so far.
    undo: Vec<Undo>,
}

type Undo = Box<dyn FnOnce(&glow::Context)>;

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.undo.drain(..).rev().for_each(|undo| undo(self.gl));
        // A job that ended early must not leave its errors to the next.
        (0..8).for_each(|_| _ = unsafe { self.gl.get_error() });
    }
}

impl<'a> Pass<'a> {
    pub fn new(gl: &'a glow::Context, device: &'a str) -> Self {
        Self { gl, device, undo: Vec::new() }
    }

    pub fn refusal(&self, what: &str, log: impl Into<String>) -> Error {
        Diagnostic::new(Code::Driver, format!("{} refused {what}", self.device)).note(log).into()
    }

    /// Fails unless `needed` is within the limit that GL knows as `parameter`.
    pub fn require(&self, limit: &str, parameter: u32, needed: u32) -> Result<(), Error> {
        require_limit(self.device, limit, needed.into(), self.limit(parameter).into())
    }

    pub fn limit(&self, parameter: u32) -> u32 {
        unsafe { self.gl.get_parameter_i32(parameter) as u32 }
    }

    /// Makes an object that is deleted with the pass.
    pub fn create<T: Copy + 'static>(
        &mut self,
        create: unsafe fn(&glow::Context) -> Result<T, String>,
        delete: unsafe fn(&glow::Context, T),
    ) -> Result<T, Error> {
        let object = unsafe { create(self.gl) }.map_err(|log| self.refusal("a new object", log))?;
        self.undo.push(Box::new(move |gl| unsafe { delete(gl, object) }));
        Ok(object)
    }

    /// Makes a buffer of these bytes, and leaves it bound to `target`.
    pub fn buffer(&mut self, target: u32, bytes: &[u8]) -> Result<glow::Buffer, Error> {
        let buffer = self.create(HasContext::create_buffer, HasContext::delete_buffer)?;
        unsafe {
            self.gl.bind_buffer(target, Some(buffer));
            self.gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        }
        Ok(buffer)
    }

    fn enable(&mut self, capability: u32) {
        unsafe { self.gl.enable(capability) };
        self.undo.push(Box::new(move |gl| unsafe { gl.disable(capability) }));
    }

    pub fn run(
        mut self,
        job: &Job,
        program: &GlslProgram,
        draw: &Draw,
    ) -> Result<TextureData, Error> {
        self.target(draw)?;
        self.use_program(job, program)?;
        self.vertices(job, draw)?;
        self.state(job, draw);
        let (count, instances) = ((draw.vertices / 3 * 3) as i32, draw.instances as i32);
        unsafe {
            self.gl.draw_elements_instanced(
                glow::TRIANGLES,
                count,
                glow::UNSIGNED_INT,
                0,
                instances,
            )
        };
        let pixels = self.read(draw);
        match unsafe { self.gl.get_error() } {
            glow::NO_ERROR => Ok(TextureData {
                format: draw.format,
                size: draw.size.extend(1),
                levels: vec![pixels],
            }),
            error => Err(self.refusal("the draw", format!("GL error {error:#06x}"))),
        }
    }

    fn target(&mut self, draw: &Draw) -> Result<(), Error> {
        self.require(
            "MAX_RENDERBUFFER_SIZE",
            glow::MAX_RENDERBUFFER_SIZE,
            draw.size.max_element(),
        )?;
        let (gl, size) = (self.gl, draw.size.as_ivec2());
        let framebuffer =
            self.create(HasContext::create_framebuffer, HasContext::delete_framebuffer)?;
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer)) };
        let colour = (glow::COLOR_ATTACHMENT0, gl_format(draw.format)[0]);
        let depth = draw.depth_test.then_some((glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F));
        for (attachment, format) in [colour].into_iter().chain(depth) {
            let buffer = Some(
                self.create(HasContext::create_renderbuffer, HasContext::delete_renderbuffer)?,
            );
            unsafe {
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage(glow::RENDERBUFFER, format, size.x, size.y);
                gl.framebuffer_renderbuffer(
                    glow::FRAMEBUFFER,
                    attachment,
                    glow::RENDERBUFFER,
                    buffer,
                );
            }
        }
        unsafe {
            gl.viewport(0, 0, size.x, size.y);
            gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
            match draw.format.scalar() {
                Scalar::U32 => gl.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]),
                Scalar::I32 => gl.clear_buffer_i32_slice(glow::COLOR, 0, &[0; 4]),
                _ => gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0; 4]),
            }
        }
        Ok(())
    }

    fn vertices(&mut self, job: &Job, draw: &Draw) -> Result<(), Error> {
        let gl = self.gl;
        let array =
            self.create(HasContext::create_vertex_array, HasContext::delete_vertex_array)?;
        unsafe { gl.bind_vertex_array(Some(array)) };
        for (attribute, bytes, stride) in &job.attributes {
            self.buffer(glow::ARRAY_BUFFER, bytes)?;
            let (at, lanes, stride) = (attribute.location, attribute.lanes.into(), *stride as i32);
            unsafe {
                gl.enable_vertex_attrib_array(at);
                match attribute.scalar {
                    Scalar::I32 => gl.vertex_attrib_pointer_i32(at, lanes, glow::INT, stride, 0),
                    Scalar::U32 => {
                        gl.vertex_attrib_pointer_i32(at, lanes, glow::UNSIGNED_INT, stride, 0)
                    }
                    _ => gl.vertex_attrib_pointer_f32(at, lanes, glow::FLOAT, false, stride, 0),
                }
            }
        }
        // GL takes a flat varying from a triangle's last vertex, so WebGPU's first goes there.
        let indices = (0..draw.vertices / 3)
            .flat_map(|triangle| [1, 2, 0].map(|corner| triangle * 3 + corner));
        self.buffer(
            glow::ELEMENT_ARRAY_BUFFER,
            &indices.flat_map(u32::to_ne_bytes).collect::<Vec<_>>(),
        )?;
        Ok(())
    }

    fn state(&mut self, job: &Job, draw: &Draw) {
        // The text turns the picture over, and with it the winding.
        unsafe { self.gl.front_face(glow::CW) };
        if draw.depth_test {
            self.enable(glow::DEPTH_TEST);
        }
        if draw.blend != Blend::Replace {
            self.enable(glow::BLEND);
            let kept = if draw.blend == Blend::Add { glow::ONE } else { glow::SRC1_COLOR };
            unsafe { self.gl.blend_func(glow::ONE, kept) };
        }
        (0..job.entry(Stage::Vertex).clip_distances)
            .for_each(|at| self.enable(glow::CLIP_DISTANCE0 + at));
    }

    /// GL promises to read back only four channels, so those that the format lacks are dropped.
    fn read(&self, draw: &Draw) -> Vec<u8> {
        let layout =
            if draw.format.scalar() == Scalar::F32 { glow::RGBA } else { glow::RGBA_INTEGER };
        let wide = if draw.format == Format::Rgba8Unorm { 4 } else { 16 };
        let size = draw.size.as_ivec2();
        let mut pixels = vec![0; size.x as usize * size.y as usize * wide];
        let into = glow::PixelPackData::Slice(Some(&mut pixels));
        unsafe {
            self.gl.read_pixels(0, 0, size.x, size.y, layout, gl_format(draw.format)[2], into)
        };
        pixels
            .chunks(wide)
            .flat_map(|pixel| &pixel[..draw.format.bytes() as usize])
            .copied()
            .collect()
    }
}
