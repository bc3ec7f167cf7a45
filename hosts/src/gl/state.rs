//! A cache of GL's state, which sets only what changes and can put back what the app had.
//!
//! Nothing is assumed of a context. The first time that a setting is made, its old value is saved.

use super::platform::{self, ExtensionCall, Point};
use glow::*;
use std::rc::Rc;

/// `UNPACK_FLIP_Y_WEBGL` and `UNPACK_PREMULTIPLY_ALPHA_WEBGL`, which are flags.
pub(super) const FLIP_Y: u32 = 0x9240;
pub(super) const PREMULTIPLY_ALPHA: u32 = 0x9241;
/// `UNPACK_COLORSPACE_CONVERSION_WEBGL`.
pub(super) const COLORSPACE_CONVERSION: u32 = 0x9243;

const SWITCHES: [u32; 20] = [
    BLEND,
    CULL_FACE,
    DEPTH_TEST,
    STENCIL_TEST,
    SCISSOR_TEST,
    POLYGON_OFFSET_FILL,
    SAMPLE_ALPHA_TO_COVERAGE,
    SAMPLE_COVERAGE,
    DITHER,
    RASTERIZER_DISCARD,
    PRIMITIVE_RESTART_FIXED_INDEX,
    DEPTH_CLAMP,
    CLIP_DISTANCE0,
    CLIP_DISTANCE1,
    CLIP_DISTANCE2,
    CLIP_DISTANCE3,
    CLIP_DISTANCE4,
    CLIP_DISTANCE5,
    CLIP_DISTANCE6,
    CLIP_DISTANCE7,
];

const PIXEL_STORE: [u32; 13] = [
    PACK_ALIGNMENT,
    PACK_ROW_LENGTH,
    PACK_SKIP_PIXELS,
    PACK_SKIP_ROWS,
    UNPACK_ALIGNMENT,
    UNPACK_ROW_LENGTH,
    UNPACK_IMAGE_HEIGHT,
    UNPACK_SKIP_PIXELS,
    UNPACK_SKIP_ROWS,
    UNPACK_SKIP_IMAGES,
    FLIP_Y,
    PREMULTIPLY_ALPHA,
    COLORSPACE_CONVERSION,
];

/// Each target, with the parameter that reads it.
const BUFFERS: [(u32, u32); 6] = [
    (ARRAY_BUFFER, ARRAY_BUFFER_BINDING),
    (UNIFORM_BUFFER, UNIFORM_BUFFER_BINDING),
    (COPY_READ_BUFFER, COPY_READ_BUFFER_BINDING),
    (COPY_WRITE_BUFFER, COPY_WRITE_BUFFER_BINDING),
    (PIXEL_PACK_BUFFER, PIXEL_PACK_BUFFER_BINDING),
    (PIXEL_UNPACK_BUFFER, PIXEL_UNPACK_BUFFER_BINDING),
];

const TEXTURES: [(u32, u32); 4] = [
    (TEXTURE_2D, TEXTURE_BINDING_2D),
    (TEXTURE_2D_ARRAY, TEXTURE_BINDING_2D_ARRAY),
    (TEXTURE_3D, TEXTURE_BINDING_3D),
    (TEXTURE_CUBE_MAP, TEXTURE_BINDING_CUBE_MAP),
];

// Where each group of settings starts in the cache. Before them are those that there is one of.
const FIRST_SWITCH: usize = 25;
const FIRST_PIXEL_STORE: usize = FIRST_SWITCH + SWITCHES.len();
const FIRST_BUFFER: usize = FIRST_PIXEL_STORE + PIXEL_STORE.len();
const FIRST_UNIT: usize = FIRST_BUFFER + BUFFERS.len();
/// A block, a sampler, and a texture for each target.
const PER_UNIT: usize = 2 + TEXTURES.len();

/// One part of GL's state, with a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Switch(u32, bool),
    PixelStore(u32, i32),

    Program(Program),
    VertexArray(VertexArray),
    DrawFramebuffer(Option<Framebuffer>),
    ReadFramebuffer(Option<Framebuffer>),
    Renderbuffer(Renderbuffer),
    Buffer(u32, Option<Buffer>),
    /// A binding, and the start and the size of a range.
    Block(u32, Buffer, [i32; 2]),
    ActiveTexture(u32),
    /// A unit and a target.
    Texture(u32, u32, Texture),
    Sampler(u32, Sampler),

    Viewport([i32; 4]),
    Scissor([i32; 4]),
    DepthRange([f32; 2]),
    /// The origin and the depth mode.
    ClipControl([u32; 2]),
    FrontFace(u32),
    CullFace(u32),
    /// The factor and the units.
    PolygonOffset([f32; 2]),
    DepthFunction(u32),
    DepthMask(bool),
    /// A face, and its function, reference and mask.
    StencilFunction(u32, [u32; 3]),
    StencilOperation(u32, [u32; 3]),
    StencilMask(u32, u32),
    ColorMask([bool; 4]),
    /// The source and the destination for colour, and then for alpha.
    BlendFunction([u32; 4]),
    BlendEquation([u32; 2]),
    BlendColor([f32; 4]),
}

/// What the app had.
enum Saved {
    Value(Setting),
    /// The unit to make active first, and an object that glow may not know.
    Object(Option<u32>, Point, platform::Object),
    /// Its transform feedback was capturing.
    Capturing,
}

fn position(names: impl IntoIterator<Item = u32>, name: u32) -> usize {
    names.into_iter().position(|known| known == name).expect("each name that is set is listed")
}

impl Setting {
    #[inline(always)]
    fn index(self) -> usize {
        let of_unit = |unit: u32, part: usize| FIRST_UNIT + unit as usize * PER_UNIT + part;
        match self {
            Self::Switch(name, _) => FIRST_SWITCH + position(SWITCHES, name),
            Self::PixelStore(name, _) => FIRST_PIXEL_STORE + position(PIXEL_STORE, name),
            Self::Buffer(target, _) => FIRST_BUFFER + position(BUFFERS.map(|pair| pair.0), target),
            Self::Block(index, ..) => of_unit(index, 0),
            Self::Sampler(unit, _) => of_unit(unit, 1),
            Self::Texture(unit, target, _) => {
                of_unit(unit, 2 + position(TEXTURES.map(|pair| pair.0), target))
            }
            Self::Program(_) => 0,
            Self::VertexArray(_) => 1,
            Self::DrawFramebuffer(_) => 2,
            Self::ReadFramebuffer(_) => 3,
            Self::ActiveTexture(_) => 4,
            Self::Viewport(_) => 5,
            Self::Scissor(_) => 6,
            Self::DepthRange(_) => 7,
            Self::ClipControl(_) => 8,
            Self::FrontFace(_) => 9,
            Self::CullFace(_) => 10,
            Self::PolygonOffset(_) => 11,
            Self::DepthFunction(_) => 12,
            Self::DepthMask(_) => 13,
            Self::StencilFunction(face, _) => 14 + usize::from(face == BACK),
            Self::StencilOperation(face, _) => 16 + usize::from(face == BACK),
            Self::StencilMask(face, _) => 18 + usize::from(face == BACK),
            Self::ColorMask(_) => 20,
            Self::BlendFunction(_) => 21,
            Self::BlendEquation(_) => 22,
            Self::BlendColor(_) => 23,
            Self::Renderbuffer(_) => 24,
        }
    }

    fn is_object(self) -> bool {
        use Setting::*;
        matches!(
            self,
            Program(_)
                | VertexArray(_)
                | DrawFramebuffer(_)
                | ReadFramebuffer(_)
                | Renderbuffer(_)
                | Buffer(..)
                | Block(..)
                | Texture(..)
                | Sampler(..)
        )
    }

    /// A texture goes to the active unit.
    #[inline(always)]
    unsafe fn apply(self, context: &platform::Context) {
        let gl = &*context.gl;
        unsafe {
            match self {
                Self::Switch(name, true) => gl.enable(name),
                Self::Switch(name, false) => gl.disable(name),
                Self::PixelStore(name, value) => gl.pixel_store_i32(name, value),
                Self::Program(program) => gl.use_program(Some(program)),
                Self::VertexArray(array) => gl.bind_vertex_array(Some(array)),
                Self::DrawFramebuffer(framebuffer) => {
                    gl.bind_framebuffer(DRAW_FRAMEBUFFER, framebuffer)
                }
                Self::ReadFramebuffer(framebuffer) => {
                    gl.bind_framebuffer(READ_FRAMEBUFFER, framebuffer)
                }
                Self::Renderbuffer(renderbuffer) => {
                    gl.bind_renderbuffer(RENDERBUFFER, Some(renderbuffer))
                }
                Self::Buffer(target, buffer) => gl.bind_buffer(target, buffer),
                Self::Block(index, buffer, [start, size]) => {
                    gl.bind_buffer_range(UNIFORM_BUFFER, index, Some(buffer), start, size);
                }
                Self::ActiveTexture(unit) => gl.active_texture(TEXTURE0 + unit),
                Self::Texture(_, target, texture) => gl.bind_texture(target, Some(texture)),
                Self::Sampler(unit, sampler) => gl.bind_sampler(unit, Some(sampler)),
                Self::Viewport([x, y, width, height]) => gl.viewport(x, y, width, height),
                Self::Scissor([x, y, width, height]) => gl.scissor(x, y, width, height),
                Self::DepthRange([near, far]) => gl.depth_range_f32(near, far),
                Self::ClipControl(modes) => context.call(ExtensionCall::ClipControl(modes)),
                Self::FrontFace(winding) => gl.front_face(winding),
                Self::CullFace(face) => gl.cull_face(face),
                Self::PolygonOffset([factor, units]) => gl.polygon_offset(factor, units),
                Self::DepthFunction(function) => gl.depth_func(function),
                Self::DepthMask(writes) => gl.depth_mask(writes),
                Self::StencilFunction(face, [function, reference, mask]) => {
                    gl.stencil_func_separate(face, function, reference as i32, mask);
                }
                Self::StencilOperation(face, [fail, depth_fail, pass]) => {
                    gl.stencil_op_separate(face, fail, depth_fail, pass);
                }
                Self::StencilMask(face, mask) => gl.stencil_mask_separate(face, mask),
                Self::ColorMask([red, green, blue, alpha]) => {
                    gl.color_mask(red, green, blue, alpha)
                }
                Self::BlendFunction([from, to, alpha_from, alpha_to]) => {
                    gl.blend_func_separate(from, to, alpha_from, alpha_to);
                }
                Self::BlendEquation([color, alpha]) => gl.blend_equation_separate(color, alpha),
                Self::BlendColor([red, green, blue, alpha]) => {
                    gl.blend_color(red, green, blue, alpha)
                }
            }
        }
    }

    /// What the context has in its place. For a texture or a sampler, its unit must be active.
    unsafe fn query(self, context: &platform::Context) -> Saved {
        let gl = &*context.gl;
        let number = |name| unsafe { gl.get_parameter_i32(name) as u32 };
        let of_face = |face, front, back| number(if face == BACK { back } else { front });
        let object =
            |unit, point, name| Saved::Object(unit, point, unsafe { context.bound(name, None) });
        let parameter_of = |pairs: &[(u32, u32)], target| {
            pairs[position(pairs.iter().map(|pair| pair.0), target)].1
        };
        unsafe {
            Saved::Value(match self {
                Self::Program(_) => return object(None, Point::Program, CURRENT_PROGRAM),
                Self::VertexArray(_) => {
                    return object(None, Point::VertexArray, VERTEX_ARRAY_BINDING);
                }
                Self::DrawFramebuffer(_) => {
                    return object(
                        None,
                        Point::Framebuffer(DRAW_FRAMEBUFFER),
                        DRAW_FRAMEBUFFER_BINDING,
                    );
                }
                Self::ReadFramebuffer(_) => {
                    return object(
                        None,
                        Point::Framebuffer(READ_FRAMEBUFFER),
                        READ_FRAMEBUFFER_BINDING,
                    );
                }
                Self::Renderbuffer(_) => {
                    return object(None, Point::Renderbuffer, RENDERBUFFER_BINDING);
                }
                Self::Buffer(target, _) => {
                    return object(None, Point::Buffer(target), parameter_of(&BUFFERS, target));
                }
                Self::Texture(unit, target, _) => {
                    return object(
                        Some(unit),
                        Point::Texture(target),
                        parameter_of(&TEXTURES, target),
                    );
                }
                Self::Sampler(unit, _) => {
                    return object(None, Point::Sampler(unit), SAMPLER_BINDING);
                }
                Self::Block(index, ..) => {
                    let range = [UNIFORM_BUFFER_START, UNIFORM_BUFFER_SIZE]
                        .map(|name| gl.get_parameter_indexed_i32(name, index));
                    return Saved::Object(
                        None,
                        Point::Block(index, range),
                        context.bound(UNIFORM_BUFFER_BINDING, Some(index)),
                    );
                }

                Self::Switch(name, _) => Self::Switch(name, gl.is_enabled(name)),
                Self::PixelStore(name @ (FLIP_Y | PREMULTIPLY_ALPHA), _) => {
                    Self::PixelStore(name, gl.get_parameter_bool(name).into())
                }
                Self::PixelStore(name, _) => Self::PixelStore(name, number(name) as i32),
                Self::ActiveTexture(_) => {
                    Self::ActiveTexture(number(ACTIVE_TEXTURE).saturating_sub(TEXTURE0))
                }
                Self::Viewport(_) => {
                    Self::Viewport(filled(|lanes| gl.get_parameter_i32_slice(VIEWPORT, lanes)))
                }
                Self::Scissor(_) => {
                    Self::Scissor(filled(|lanes| gl.get_parameter_i32_slice(SCISSOR_BOX, lanes)))
                }
                Self::DepthRange(_) => {
                    Self::DepthRange(filled(|lanes| gl.get_parameter_f32_slice(DEPTH_RANGE, lanes)))
                }
                Self::ClipControl(_) => {
                    Self::ClipControl([CLIP_ORIGIN, CLIP_DEPTH_MODE].map(number))
                }
                Self::FrontFace(_) => Self::FrontFace(number(FRONT_FACE)),
                Self::CullFace(_) => Self::CullFace(number(CULL_FACE_MODE)),
                Self::PolygonOffset(_) => Self::PolygonOffset(
                    [POLYGON_OFFSET_FACTOR, POLYGON_OFFSET_UNITS]
                        .map(|name| gl.get_parameter_f32(name)),
                ),
                Self::DepthFunction(_) => Self::DepthFunction(number(DEPTH_FUNC)),
                Self::DepthMask(_) => Self::DepthMask(gl.get_parameter_bool(DEPTH_WRITEMASK)),
                Self::StencilFunction(face, _) => Self::StencilFunction(
                    face,
                    [
                        of_face(face, STENCIL_FUNC, STENCIL_BACK_FUNC),
                        of_face(face, STENCIL_REF, STENCIL_BACK_REF),
                        of_face(face, STENCIL_VALUE_MASK, STENCIL_BACK_VALUE_MASK),
                    ],
                ),
                Self::StencilOperation(face, _) => Self::StencilOperation(
                    face,
                    [
                        of_face(face, STENCIL_FAIL, STENCIL_BACK_FAIL),
                        of_face(face, STENCIL_PASS_DEPTH_FAIL, STENCIL_BACK_PASS_DEPTH_FAIL),
                        of_face(face, STENCIL_PASS_DEPTH_PASS, STENCIL_BACK_PASS_DEPTH_PASS),
                    ],
                ),
                Self::StencilMask(face, _) => Self::StencilMask(
                    face,
                    of_face(face, STENCIL_WRITEMASK, STENCIL_BACK_WRITEMASK),
                ),
                Self::ColorMask(_) => Self::ColorMask(gl.get_parameter_bool_array(COLOR_WRITEMASK)),
                Self::BlendFunction(_) => Self::BlendFunction(
                    [BLEND_SRC_RGB, BLEND_DST_RGB, BLEND_SRC_ALPHA, BLEND_DST_ALPHA].map(number),
                ),
                Self::BlendEquation(_) => {
                    Self::BlendEquation([BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA].map(number))
                }
                Self::BlendColor(_) => {
                    Self::BlendColor(filled(|lanes| gl.get_parameter_f32_slice(BLEND_COLOR, lanes)))
                }
            })
        }
    }
}

fn filled<T: Copy + Default, const N: usize>(fill: impl FnOnce(&mut [T])) -> [T; N] {
    let mut lanes = [T::default(); N];
    fill(&mut lanes);
    lanes
}

/// Settings that are made together and often, each with its place in the cache.
#[derive(Default)]
pub(super) struct Settings(Vec<(usize, Setting)>);

impl Settings {
    pub fn push(&mut self, setting: Setting) {
        self.0.push((setting.index(), setting));
    }

    pub fn extend(&mut self, settings: impl IntoIterator<Item = Setting>) {
        settings.into_iter().for_each(|setting| self.push(setting));
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// `None` where the value is not known.
    value: Option<Setting>,
    is_saved: bool,
}

pub(super) struct StateCache {
    context: Rc<platform::Context>,
    entries: Vec<Entry>,
    saved: Vec<Saved>,
}

impl StateCache {
    pub fn new(context: Rc<platform::Context>) -> Self {
        Self { context, entries: Vec::new(), saved: Vec::new() }
    }

    /// Inlined with a known kind of setting, this is one comparison and at most one call.
    #[inline(always)]
    pub fn set_inline(&mut self, setting: Setting) {
        let at = setting.index();
        match self.entries.get(at) {
            Some(entry) if entry.value == Some(setting) => return,
            Some(entry) if entry.is_saved => {}
            _ => self.save(setting),
        }
        if let Setting::Texture(unit, ..) = setting {
            self.set(Setting::ActiveTexture(unit));
        }
        self.entries[at].value = Some(setting);
        unsafe { setting.apply(&self.context) };
    }

    #[inline(never)]
    pub fn set(&mut self, setting: Setting) {
        self.set_inline(setting);
    }

    pub fn set_all(&mut self, settings: &Settings) {
        for (at, setting) in &settings.0 {
            if self.entries.get(*at).is_none_or(|entry| entry.value.as_ref() != Some(setting)) {
                self.set(*setting);
            }
        }
    }

    #[cold]
    fn save(&mut self, setting: Setting) {
        let at = setting.index();
        if self.entries.len() <= at {
            self.entries.resize(at + 1, Entry::default());
        }
        if std::mem::replace(&mut self.entries[at].is_saved, true) {
            return;
        }
        let gl = &self.context.gl;
        match setting {
            Setting::Texture(unit, ..) | Setting::Sampler(unit, _) => {
                self.set(Setting::ActiveTexture(unit))
            }
            // Binding a block binds this too.
            Setting::Block(..) => self.save(Setting::Buffer(UNIFORM_BUFFER, None)),
            // No program can be changed while it captures.
            Setting::Program(_) => unsafe {
                if gl.get_parameter_bool(TRANSFORM_FEEDBACK_ACTIVE)
                    && !gl.get_parameter_bool(TRANSFORM_FEEDBACK_PAUSED)
                {
                    gl.pause_transform_feedback();
                    self.saved.push(Saved::Capturing);
                }
            },
            _ => {}
        }
        self.saved.push(unsafe { setting.query(&self.context) });
    }

    /// Notes that a setting, which was made, has been changed past this cache.
    pub fn forget(&mut self, setting: Setting) {
        self.entries[setting.index()].value = None;
    }

    /// A deleted object is unbound, and a new one may get its name.
    pub fn forget_objects(&mut self) {
        self.entries
            .iter_mut()
            .for_each(|entry| _ = entry.value.take_if(|value| value.is_object()));
    }

    /// Puts back all that the app had.
    pub fn restore(&mut self) {
        self.entries.clear();
        let context = &*self.context;
        for saved in self.saved.drain(..).rev() {
            unsafe {
                match saved {
                    Saved::Value(setting) => setting.apply(context),
                    Saved::Object(unit, point, object) => {
                        unit.inspect(|&unit| Setting::ActiveTexture(unit).apply(context));
                        context.bind(point, &object);
                    }
                    Saved::Capturing => context.gl.resume_transform_feedback(),
                }
            }
        }
    }
}
