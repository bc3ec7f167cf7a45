//! Framebuffers, and the start and the end of a pass.

use super::driver::Driver;
use super::objects::{GlFramebuffer, GlTexture, Storage};
use super::offer::IS_WEB;
use super::state::Setting;
use crate::device::{Surface, Target, Targets};
use glow::HasContext;
use std::cell::Cell;
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::glam::UVec2;

/// A rectangle of a surface, by its corner.
pub(super) type Corner = (Surface, UVec2);

impl Driver {
    /// The framebuffer of some colours and then perhaps a depth. `None` is the window's.
    fn framebuffer(&mut self, surfaces: &[Surface]) -> Result<Option<Rc<GlFramebuffer>>, Error> {
        if matches!(self.textures[surfaces[0].texture].storage, Storage::Window) {
            return Ok(None);
        }
        if let Some(known) = self.framebuffers.get(surfaces) {
            return Ok(Some(known.clone()));
        }
        let raw = self.create(|gl| unsafe { gl.create_framebuffer() })?;
        let new = Rc::new(GlFramebuffer { raw, drawn: Cell::new(1) });
        self.cache_misses += 1;
        if let Some(evicted) = self.framebuffers.insert(surfaces.into(), new.clone()) {
            unsafe { self.gl.delete_framebuffer(evicted.raw) };
            self.state.forget_objects();
        }
        self.state.set(Setting::DrawFramebuffer(Some(raw)));
        (0..).zip(surfaces).for_each(|(at, surface)| self.attach(at, surface));
        // In a browser the question would stall, and a draw flags the same fault.
        let status = if IS_WEB {
            glow::FRAMEBUFFER_COMPLETE
        } else {
            unsafe { self.gl.check_framebuffer_status(glow::DRAW_FRAMEBUFFER) }
        };
        if status != glow::FRAMEBUFFER_COMPLETE {
            return Err(self
                .record
                .refusal("some attachments", format!("their status is {status:#06x}"))
                .into());
        }
        Ok(Some(new))
    }

    fn attach(&self, index: u32, &Surface { texture, level, layer }: &Surface) {
        let GlTexture { storage, target, format, .. } = self.textures[texture];
        let point = format.depth_attachment().unwrap_or(glow::COLOR_ATTACHMENT0 + index);
        let gl = &self.gl;
        let draw = glow::DRAW_FRAMEBUFFER;
        unsafe {
            match (storage, target) {
                (Storage::Renderbuffer(raw), _) => {
                    gl.framebuffer_renderbuffer(draw, point, glow::RENDERBUFFER, Some(raw))
                }
                (Storage::Texture(raw), glow::TEXTURE_2D) => {
                    gl.framebuffer_texture_2d(draw, point, target, Some(raw), level as i32)
                }
                (Storage::Texture(raw), glow::TEXTURE_CUBE_MAP) => {
                    let face = glow::TEXTURE_CUBE_MAP_POSITIVE_X + layer;
                    gl.framebuffer_texture_2d(draw, point, face, Some(raw), level as i32);
                }
                (Storage::Texture(raw), _) => {
                    gl.framebuffer_texture_layer(draw, point, Some(raw), level as i32, layer as i32)
                }
                (Storage::Window, _) => {}
            }
        }
    }

    /// Has the bound framebuffer draw to the colour attachments with these bits.
    pub fn draw_to(&self, framebuffer: Option<&GlFramebuffer>, drawn: u32) {
        if framebuffer.is_some_and(|framebuffer| framebuffer.drawn.replace(drawn) != drawn) {
            let point = |at: u32| {
                if drawn >> at & 1 == 1 { glow::COLOR_ATTACHMENT0 + at } else { glow::NONE }
            };
            let points = Vec::from_iter((0..drawn.max(1).ilog2() + 1).map(point));
            unsafe { self.gl.draw_buffers(&points) };
        }
    }

    /// Binds attachments so that all their pixels can be written.
    fn bind_to_draw(
        &mut self,
        surfaces: &[Surface],
        colors: usize,
    ) -> Result<Option<Rc<GlFramebuffer>>, Error> {
        let framebuffer = self.framebuffer(surfaces)?;
        self.state
            .set(Setting::DrawFramebuffer(framebuffer.as_ref().map(|framebuffer| framebuffer.raw)));
        self.draw_to(framebuffer.as_deref(), (1 << colors) - 1);
        for name in [glow::SCISSOR_TEST, glow::RASTERIZER_DISCARD, glow::DITHER] {
            self.state.set(Setting::Switch(name, false));
        }
        Ok(framebuffer)
    }

    pub fn bind_to_read(&mut self, surface: Surface) -> Result<(), Error> {
        let framebuffer = self.framebuffer(&[surface])?;
        self.state.set(Setting::ReadFramebuffer(framebuffer.map(|framebuffer| framebuffer.raw)));
        Ok(())
    }

    pub fn begin_pass(&mut self, targets: &Targets) -> Result<Option<Rc<GlFramebuffer>>, Error> {
        let surfaces = Vec::from_iter(targets.all().map(|target| target.surface));
        let framebuffer = self.bind_to_draw(&surfaces, targets.colors.len())?;
        (0..).zip(&targets.colors).for_each(|(at, target)| self.clear_color(at, target));
        targets.depth_stencil.inspect(|target| self.clear_depth_stencil(target));
        Ok(framebuffer)
    }

    fn clear_color(&mut self, index: u32, target: &Target) {
        let Some(lanes) = target.clear else { return };
        self.state.set(Setting::ColorMask([true; 4]));
        let format = self.textures[target.surface.texture].format;
        unsafe {
            if format.is_signed_integer() {
                self.gl.clear_buffer_i32_slice(glow::COLOR, index, &lanes.map(|lane| lane as i32));
            } else if format.is_integer() {
                self.gl.clear_buffer_u32_slice(glow::COLOR, index, &lanes.map(|lane| lane as u32));
            } else {
                self.gl.clear_buffer_f32_slice(glow::COLOR, index, &lanes.map(|lane| lane as f32));
            }
        }
    }

    fn clear_depth_stencil(&mut self, target: &Target) {
        let depth = target.clear.map(|[depth, ..]| depth as f32);
        let stencil = target.clear_stencil.map(|stencil| stencil as i32);
        if depth.is_some() {
            self.state.set(Setting::DepthMask(true));
        }
        for face in [glow::FRONT, glow::BACK].into_iter().filter(|_| stencil.is_some()) {
            self.state.set(Setting::StencilMask(face, 0xff));
        }
        unsafe {
            match (depth, stencil) {
                (Some(depth), Some(stencil)) => {
                    self.gl.clear_buffer_depth_stencil(glow::DEPTH_STENCIL, 0, depth, stencil)
                }
                (Some(depth), None) => self.gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[depth]),
                (None, Some(stencil)) => {
                    self.gl.clear_buffer_i32_slice(glow::STENCIL, 0, &[stencil])
                }
                (None, None) => {}
            }
        }
    }

    pub fn end_pass(&mut self, targets: &Targets) -> Result<(), Error> {
        for target in &targets.colors {
            if let Some(resolve) = target.resolve {
                self.blit((target.surface, UVec2::ZERO), (resolve, UVec2::ZERO), targets.size)?;
            }
        }
        let point = |(at, target): (u32, &Target)| {
            let format = self.textures[target.surface.texture].format;
            target
                .is_discarded
                .then(|| format.depth_attachment().unwrap_or(glow::COLOR_ATTACHMENT0 + at))
        };
        let discarded = Vec::from_iter((0..).zip(targets.all()).filter_map(point));
        if !discarded.is_empty() {
            let surfaces = Vec::from_iter(targets.all().map(|target| target.surface));
            self.bind_to_draw(&surfaces, targets.colors.len())?;
            unsafe { self.gl.invalidate_framebuffer(glow::DRAW_FRAMEBUFFER, &discarded) };
        }
        Ok(())
    }

    /// Copies or resolves a rectangle.
    pub fn blit(
        &mut self,
        (from, from_corner): Corner,
        (to, to_corner): Corner,
        size: UVec2,
    ) -> Result<(), Error> {
        let is_depth = self.textures[from.texture].format.depth_attachment().is_some();
        // Making either framebuffer may delete another, so both are made before they are bound.
        self.framebuffer(&[to])?;
        self.bind_to_read(from)?;
        self.bind_to_draw(&[to], usize::from(!is_depth))?;
        let [a, b, c, d] =
            [from_corner, from_corner + size, to_corner, to_corner + size].map(|at| at.as_ivec2());
        let mask = if is_depth {
            glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT
        } else {
            glow::COLOR_BUFFER_BIT
        };
        unsafe {
            self.gl.blit_framebuffer(a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y, mask, glow::NEAREST)
        };
        Ok(())
    }
}
