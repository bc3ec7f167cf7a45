//! An OpenGL ES 3 context: the app's, or one of our own through EGL.

use super::calls::{ExtensionCall, Point};
use crate::device::Window;
use crate::negotiation::{Record, Refusal, Request, Routes};
use glow::HasContext;
use khronos_egl as egl;
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use std::num::NonZeroU32;
use std::sync::{Arc, LazyLock};
use typeshade_core::glam::UVec2;
use typeshade_core::{Code, Diagnostic, Error, problem};

/// `EGL_PLATFORM_X11_KHR`.
const PLATFORM_X11: egl::Enum = 0x31D5;

/// `EGL_PLATFORM_DEVICE_EXT`.
const PLATFORM_DEVICE: egl::Enum = 0x313F;

/// `EGL_TRACK_REFERENCES_KHR`.
const TRACK_REFERENCES: i32 = 0x3352;

/// `EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT`, set to `EGL_LOSE_CONTEXT_ON_RESET_EXT`.
const REPORT_RESETS: [i32; 2] = [0x3138, 0x31BF];

type Egl = egl::DynamicInstance<egl::EGL1_5>;

/// Loaded once and never unloaded, since drivers leave threads and exit handlers behind.
static LIBRARY: LazyLock<Result<Egl, String>> =
    LazyLock::new(|| unsafe { Egl::load_required() }.map_err(|error| error.to_string()));

pub struct Context {
    pub gl: Arc<glow::Context>,
    /// `None` for the app's context, which the app keeps current.
    own: Option<Own>,
    pub window: Option<Window>,
}

/// The name of an object of any kind, or none.
pub type Object = Option<NonZeroU32>;

/// It stays on the thread that made it.
struct Own {
    egl: &'static Egl,
    display: egl::Display,
    surface: egl::Surface,
    context: egl::Context,
    is_released: std::cell::Cell<bool>,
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
    let mut devices = [egl::DEFAULT_DISPLAY; 16];
    let mut count = 0;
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

/// The display that a window is on, and the window as EGL names it.
fn display_of(egl: &Egl, window: &Window) -> Result<(egl::Display, egl::NativeWindowType), Error> {
    let handles = window
        .display_handle()
        .and_then(|display| Ok((display.as_raw(), window.window_handle()?.as_raw())));
    let default = || unsafe { egl.get_display(egl::DEFAULT_DISPLAY) };
    let found = match handles.map_err(no_device)? {
        (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) => {
            let connection =
                display.display.map_or(egl::DEFAULT_DISPLAY, |connection| connection.as_ptr());
            let display =
                unsafe { egl.get_platform_display(PLATFORM_X11, connection, &[egl::ATTRIB_NONE]) };
            display.ok().zip(Some(window.window as egl::NativeWindowType))
        }
        (_, RawWindowHandle::AndroidNdk(window)) => {
            default().zip(Some(window.a_native_window.as_ptr()))
        }
        (_, RawWindowHandle::Win32(window)) => {
            default().zip(Some(window.hwnd.get() as egl::NativeWindowType))
        }
        _ => None,
    };
    found.ok_or_else(|| no_device("EGL can draw here only to a window of Xlib, Android or Windows"))
}

/// Opens a context on each display in turn, until `accept` takes one.
pub async fn open<T>(
    request: &Request,
    window: Option<&Window>,
    routes: &mut Routes,
    accept: impl Fn(Context, Vec<Refusal>) -> Result<T, Error>,
) -> Option<T> {
    let egl = routes.attempt("EGL", request, async |_| LIBRARY.as_ref().map_err(no_device)).await?;
    let candidates: Box<dyn Iterator<Item = _>> = match window {
        Some(window) => {
            let (display, native) =
                routes.attempt("EGL", request, async |_| display_of(egl, window)).await?;
            Box::new(std::iter::once((display, Some(native))))
        }
        None => Box::new(displays(egl).map(|display| (display, None))),
    };
    for (at, (display, native)) in candidates.enumerate() {
        let open = async |refusals| {
            let own = Own::new(egl, display, native).map_err(no_device)?;
            let _current =
                Current::enter(egl, display, own.surface, own.context).map_err(no_device)?;
            let load =
                |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |f| f as *const _);
            let gl = Arc::new(unsafe { glow::Context::from_loader_function(load) });
            accept(Context { gl, own: Some(own), window: window.cloned() }, refusals)
        };
        if let Some(device) = routes.attempt(&format!("EGL display {at}"), request, open).await {
            return Some(device);
        }
    }
    None
}

impl Context {
    pub fn adopt(gl: Arc<glow::Context>) -> Self {
        Self { gl, own: None, window: None }
    }

    /// Another context in the place of this one, which was lost.
    pub async fn reopen<T>(
        &self,
        record: &Record,
        accept: impl Fn(Context, Vec<Refusal>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        // An app that made the context makes another, and adopts that.
        let Some(own) = &self.own else {
            return Err(record
                .alive()
                .err()
                .map_or_else(|| no_device("it is the app's"), Error::from));
        };
        // A window can have only one surface.
        own.release();
        let mut routes = Routes::default();
        let device = open(record.request(), self.window.as_ref(), &mut routes, accept).await;
        routes.finish(device)
    }

    /// EGL calls nothing back. A loss shows as an error flag.
    pub fn watch(&self, _: &Record) {}

    /// No driver can be made to lose a context, so only the record ends.
    pub fn simulate_loss(&self) {}

    /// Makes it current, until the result is dropped.
    pub fn enter(&self) -> Result<Option<Current>, String> {
        let elsewhere =
            self.own.as_ref().filter(|own| own.egl.get_current_context() != Some(own.context));
        elsewhere
            .map(|own| Current::enter(own.egl, own.display, own.surface, own.context))
            .transpose()
            .map_err(|error| error.to_string())
    }

    /// OpenGL ES has each of its extensions from the start.
    pub fn activate(&self, _extension: &str) {}

    /// The library that gives the functions of extensions. The app's context may not be EGL's.
    fn library(&self) -> Option<&Egl> {
        let of_the_app = || LIBRARY.as_ref().ok().filter(|egl| egl.get_current_context().is_some());
        self.own.as_ref().map(|own| own.egl).or_else(of_the_app)
    }

    /// Whether it has an extension of an [`ExtensionCall`].
    pub fn can_call(&self, extension: &str) -> bool {
        self.gl.supported_extensions().contains(&format!("GL_{extension}"))
            && self.library().is_some()
    }

    pub unsafe fn call(&self, call: ExtensionCall) {
        use std::mem::transmute;
        type Any = extern "system" fn();
        let (_, name, arguments) = call.parts();
        let name = format!("gl{}{}", name[..1].to_uppercase(), &name[1..]);
        let Some(function) = self.library().and_then(|egl| egl.get_proc_address(&name)) else {
            return;
        };
        unsafe {
            match (call, &arguments[..]) {
                (ExtensionCall::ColorMask(index, [r, g, b, a]), _) => {
                    transmute::<Any, extern "system" fn(u32, bool, bool, bool, bool)>(function)(
                        index, r, g, b, a,
                    );
                }
                (_, &[a, b]) => transmute::<Any, extern "system" fn(u32, u32)>(function)(a, b),
                (_, &[a, b, c]) => {
                    transmute::<Any, extern "system" fn(u32, u32, u32)>(function)(a, b, c)
                }
                (_, &[a, b, c, d, e]) => {
                    transmute::<Any, extern "system" fn(u32, u32, u32, u32, u32)>(function)(
                        a, b, c, d, e,
                    );
                }
                _ => unreachable!("no call has so many arguments"),
            }
        }
    }

    /// Makes the default framebuffer ready for a picture. A window's follows the window's size.
    pub fn resize(&self, _: UVec2) -> Result<(), Error> {
        if self.is_ours() && self.window.is_none() {
            return Err(problem!(BadResource, "this device was booted with no window").into());
        }
        Ok(())
    }

    /// The app swaps the buffers of its own context.
    pub fn swap(&self) -> Result<(), String> {
        let swapped = self.own.as_ref().map(|own| own.egl.swap_buffers(own.display, own.surface));
        swapped.unwrap_or(Ok(())).map_err(|error| error.to_string())
    }

    /// The object that a parameter says is bound.
    pub unsafe fn bound(&self, parameter: u32, index: Option<u32>) -> Object {
        let gl = &self.gl;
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

    pub unsafe fn bind(&self, point: Point, &name: &Object) {
        let gl = &self.gl;
        let buffer = name.map(glow::NativeBuffer);
        unsafe {
            match point {
                Point::Program => gl.use_program(name.map(glow::NativeProgram)),
                Point::VertexArray => gl.bind_vertex_array(name.map(glow::NativeVertexArray)),
                Point::Framebuffer(target) => {
                    gl.bind_framebuffer(target, name.map(glow::NativeFramebuffer))
                }
                Point::Renderbuffer => {
                    gl.bind_renderbuffer(glow::RENDERBUFFER, name.map(glow::NativeRenderbuffer))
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
        self.own.is_some()
    }
}

impl Own {
    fn new(
        egl: &'static Egl,
        display: egl::Display,
        window: Option<egl::NativeWindowType>,
    ) -> Result<Self, egl::Error> {
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_ES_API)?;
        let wanted = [
            egl::SURFACE_TYPE,
            if window.is_some() { egl::WINDOW_BIT } else { egl::PBUFFER_BIT },
            egl::RED_SIZE,
            8,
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
        let surface = match window {
            Some(window) => unsafe { egl.create_window_surface(display, config, window, None) },
            None => egl.create_pbuffer_surface(
                display,
                config,
                &[egl::WIDTH, 1, egl::HEIGHT, 1, egl::NONE],
            ),
        };
        let surface = surface.inspect_err(|_| _ = egl.destroy_context(display, context))?;
        Ok(Self { egl, display, surface, context, is_released: false.into() })
    }

    /// Nothing can be done about a failure here. The display is shared, so it stays.
    fn release(&self) {
        if self.is_released.replace(true) {
            return;
        }
        if self.egl.get_current_context() == Some(self.context) {
            let _ = self.egl.make_current(self.display, None, None, None);
        }
        let _ = self.egl.destroy_surface(self.display, self.surface);
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}

impl Drop for Own {
    fn drop(&mut self) {
        self.release();
    }
}

/// What was current on this thread, to be put back on drop.
pub struct Current {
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
