//! An OpenGL ES 3 context: the app's, or one with no window, through EGL.

use crate::GlDevice;
use crate::state::Point;
use glow::HasContext;
use khronos_egl as egl;
use std::num::NonZeroU32;
use std::sync::Arc;
use typeshade_core::{Code, Diagnostic, Error};
use typeshade_host::{Refusal, Request, Routes};

/// `EGL_PLATFORM_DEVICE_EXT`.
const PLATFORM_DEVICE: egl::Enum = 0x313F;

/// `EGL_TRACK_REFERENCES_KHR`.
const TRACK_REFERENCES: i32 = 0x3352;

/// `EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT`, set to `EGL_LOSE_CONTEXT_ON_RESET_EXT`.
const REPORT_RESETS: [i32; 2] = [0x3138, 0x31BF];

type Egl = egl::DynamicInstance<egl::EGL1_5>;

/// A context of our own, or with `None` the app's, which the app keeps current.
pub(crate) struct Context(Option<Headless>);

/// The name of an object of any kind, or none.
pub(crate) type Object = Option<NonZeroU32>;

/// It stays on the thread that made it.
struct Headless {
    egl: &'static Egl,
    display: egl::Display,
    surface: egl::Surface,
    context: egl::Context,
}

fn no_device(why: impl std::fmt::Display) -> Error {
    let problem =
        Diagnostic::new(Code::NoDevice, "EGL gave no OpenGL ES 3 context").note(why.to_string());
    problem.help("install an EGL driver; Mesa has one that needs no GPU").into()
}

/// The display of each device, then the default one.
///
/// A device's needs no window system. wgpu terminates the display that it opened, and with it every
/// other context there. On Mesa that is not a device's. On NVIDIA it is, unless ours is a separate
/// one that counts its references.
fn displays(egl: &'static Egl) -> impl Iterator<Item = egl::Display> {
    type QueryDevices =
        unsafe extern "system" fn(i32, *mut egl::NativeDisplayType, *mut i32) -> u32;
    let (mut devices, mut count) = ([egl::DEFAULT_DISPLAY; 16], 0);
    if let Some(query) = egl.get_proc_address("eglQueryDevicesEXT") {
        unsafe {
            let query = std::mem::transmute::<extern "system" fn(), QueryDevices>(query);
            query(devices.len() as i32, devices.as_mut_ptr(), &mut count);
        }
    }
    // Called directly, as the crate's own method panics where a driver refuses and sets no error.
    type GetDisplay =
        unsafe extern "system" fn(egl::Enum, egl::NativeDisplayType, *const i32) -> egl::EGLDisplay;
    let of_device = |device| unsafe {
        let get = std::mem::transmute::<extern "system" fn(), GetDisplay>(
            egl.get_proc_address("eglGetPlatformDisplayEXT")?,
        );
        let choices = [&[TRACK_REFERENCES, 1, egl::NONE][..], &[egl::NONE]].into_iter();
        let mut displays =
            choices.map(|attributes| get(PLATFORM_DEVICE, device, attributes.as_ptr()));
        displays.find(|display| !display.is_null()).map(|display| egl::Display::from_ptr(display))
    };
    let default = std::iter::once_with(|| unsafe { egl.get_display(egl::DEFAULT_DISPLAY) });
    devices.into_iter().take(count as usize).map(of_device).chain(default).flatten()
}

impl GlDevice {
    /// Opens a context with no window, on the first GPU that meets a request.
    pub async fn boot(request: &Request) -> Result<Self, Error> {
        let mut routes = Routes::default();
        let device = Self::try_routes(request, &mut routes).await;
        routes.finish(device)
    }

    /// As [`boot`](Self::boot). In a browser, this is the one that needs no canvas.
    pub async fn headless(request: &Request) -> Result<Self, Error> {
        Self::boot(request).await
    }

    /// As [`boot`](Self::boot), with nothing asked for.
    pub fn open() -> Result<Self, Error> {
        pollster::block_on(Self::boot(&Request::new()))
    }

    /// As [`boot`](Self::boot), for a caller that has tried other routes.
    pub async fn try_routes(request: &Request, routes: &mut Routes) -> Option<Self> {
        // Loaded once and never unloaded, since drivers leave threads and exit handlers behind.
        static LIBRARY: std::sync::LazyLock<Result<Egl, String>> = std::sync::LazyLock::new(|| {
            unsafe { Egl::load_required() }.map_err(|error| error.to_string())
        });
        let egl =
            routes.attempt("EGL", request, async |_| LIBRARY.as_ref().map_err(no_device)).await?;
        for (at, display) in displays(egl).enumerate() {
            let open = async |refusals| Self::on(egl, display, request, refusals);
            if let Some(device) = routes.attempt(&format!("EGL display {at}"), request, open).await
            {
                return Some(device);
            }
        }
        None
    }

    fn on(
        egl: &'static Egl,
        display: egl::Display,
        request: &Request,
        refusals: Vec<Refusal>,
    ) -> Result<Self, Error> {
        let context = Context(Some(Headless::new(egl, display).map_err(no_device)?));
        let _current = context.enter().map_err(no_device)?;
        let load =
            |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |f| f as *const _);
        Self::new(
            Arc::new(unsafe { glow::Context::from_loader_function(load) }),
            context,
            request,
            refusals,
        )
    }

    /// Takes on a context that the app made. Fails unless it meets the request's needs.
    ///
    /// # Safety
    ///
    /// The context must be current whenever this device, or anything made with it, is used or dropped.
    pub unsafe fn adopt(gl: Arc<glow::Context>, request: &Request) -> Result<Self, Error> {
        Self::new(gl, Context(None), request, Vec::new())
    }

    /// If the context was lost, boots another in its place and returns true. The app then makes its
    /// resources again. An app that made the context makes another, and adopts that.
    pub async fn recover(&mut self) -> Result<bool, Error> {
        let is_lost = self.is_lost();
        if is_lost && !self.0.context.is_ours() {
            self.0.record.alive()?;
        } else if is_lost {
            *self = Self::boot(&self.0.request).await?;
        }
        Ok(is_lost)
    }

    /// Gives the context up as a driver's reset would, for an app to test its recovery.
    pub fn simulate_loss(&self) {
        self.lost("the app simulated a loss");
    }
}

impl Context {
    /// Makes it current, until the result is dropped.
    pub fn enter(&self) -> Result<Option<Current>, String> {
        let elsewhere =
            self.0.as_ref().filter(|own| own.egl.get_current_context() != Some(own.context));
        elsewhere
            .map(|own| Current::enter(own.egl, own.display, own.surface, own.context))
            .transpose()
            .map_err(|error| error.to_string())
    }

    /// OpenGL ES has each of its extensions from the start.
    pub fn activate(&self, _extension: &str) {}

    /// The object that a parameter says is bound.
    pub unsafe fn bound(&self, gl: &glow::Context, parameter: u32, index: Option<u32>) -> Object {
        let name = match index {
            Some(index) => unsafe { gl.get_parameter_indexed_i32(parameter, index) },
            None => unsafe { gl.get_parameter_i32(parameter) },
        };
        // A program that was deleted while in use ends with that use, so cannot be put back.
        let is_deleted = |name| unsafe {
            parameter == glow::CURRENT_PROGRAM
                && gl.get_program_parameter_i32(glow::NativeProgram(name), glow::DELETE_STATUS) != 0
        };
        NonZeroU32::new(name as u32).filter(|&name| !is_deleted(name))
    }

    pub unsafe fn bind(&self, gl: &glow::Context, point: Point, &name: &Object) {
        let buffer = name.map(glow::NativeBuffer);
        unsafe {
            match point {
                Point::Program => gl.use_program(name.map(glow::NativeProgram)),
                Point::VertexArray => gl.bind_vertex_array(name.map(glow::NativeVertexArray)),
                Point::Framebuffer(target) => {
                    gl.bind_framebuffer(target, name.map(glow::NativeFramebuffer))
                }
                Point::Buffer(target) => gl.bind_buffer(target, buffer),
                Point::Block(index, [_, 0]) => {
                    gl.bind_buffer_base(glow::UNIFORM_BUFFER, index, buffer)
                }
                Point::Block(index, [start, size]) => {
                    gl.bind_buffer_range(glow::UNIFORM_BUFFER, index, buffer, start, size)
                }
                Point::Texture(target) => gl.bind_texture(target, name.map(glow::NativeTexture)),
                Point::Sampler(unit) => gl.bind_sampler(unit, name.map(glow::NativeSampler)),
            }
        }
    }

    pub fn is_ours(&self) -> bool {
        self.0.is_some()
    }
}

impl Headless {
    fn new(egl: &'static Egl, display: egl::Display) -> Result<Self, egl::Error> {
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_ES_API)?;
        let wanted = [
            egl::SURFACE_TYPE,
            egl::PBUFFER_BIT,
            egl::RENDERABLE_TYPE,
            egl::OPENGL_ES3_BIT,
            egl::NONE,
        ];
        let config = egl.choose_first_config(display, &wanted)?.ok_or(egl::Error::BadConfig)?;
        let create = |more: &[i32]| {
            egl.create_context(
                display,
                config,
                None,
                &[&[egl::CONTEXT_MAJOR_VERSION, 3], more, &[egl::NONE]].concat(),
            )
        };
        let context = create(&REPORT_RESETS).or_else(|_| create(&[]))?;
        let surface = egl.create_pbuffer_surface(
            display,
            config,
            &[egl::WIDTH, 1, egl::HEIGHT, 1, egl::NONE],
        )?;
        Ok(Self { egl, display, surface, context })
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        // Nothing can be done about a failure here. The display is shared, so it stays.
        if self.egl.get_current_context() == Some(self.context) {
            let _ = self.egl.make_current(self.display, None, None, None);
        }
        let _ = self.egl.destroy_surface(self.display, self.surface);
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}

/// What was current on this thread, to be put back on drop.
pub(crate) struct Current {
    egl: &'static Egl,
    display: egl::Display,
    surfaces: [Option<egl::Surface>; 2],
    context: Option<egl::Context>,
}

impl Current {
    fn enter(
        egl: &'static Egl,
        display: egl::Display,
        surface: egl::Surface,
        context: egl::Context,
    ) -> Result<Self, egl::Error> {
        let before = Self {
            egl,
            display: egl.get_current_display().unwrap_or(display),
            surfaces: [egl::DRAW, egl::READ].map(|which| egl.get_current_surface(which)),
            context: egl.get_current_context(),
        };
        egl.make_current(display, Some(surface), Some(surface), Some(context))?;
        Ok(before)
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        // Where there was none, ours stays: a switch costs more than a small draw.
        if self.context.is_some() {
            let _ = self.egl.make_current(
                self.display,
                self.surfaces[0],
                self.surfaces[1],
                self.context,
            );
        }
    }
}
