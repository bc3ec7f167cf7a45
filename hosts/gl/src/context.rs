//! An OpenGL ES 3 context with no window, through EGL.

use khronos_egl as egl;
use typeshade_core::{Code, Diagnostic, Error};

/// `EGL_PLATFORM_DEVICE_EXT`.
const PLATFORM_DEVICE: egl::Enum = 0x313F;

type Egl = egl::DynamicInstance<egl::EGL1_5>;

/// A context of our own. It stays on the thread that made it.
pub(crate) struct Context {
    gl: glow::Context,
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
/// A device's needs no window system. Nor does wgpu use it: wgpu terminates the display that it
/// opened, and with it every other context there.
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
    let of_device = |device| {
        unsafe { egl.get_platform_display(PLATFORM_DEVICE, device, &[egl::ATTRIB_NONE]) }.ok()
    };
    let default = std::iter::once_with(|| unsafe { egl.get_display(egl::DEFAULT_DISPLAY) });
    devices.into_iter().take(count as usize).map(of_device).chain(default).flatten()
}

impl Context {
    pub fn open() -> Result<Self, Error> {
        // Loaded once and never unloaded, since drivers leave threads and exit handlers behind.
        static LIBRARY: std::sync::LazyLock<Result<Egl, String>> = std::sync::LazyLock::new(|| {
            unsafe { Egl::load_required() }.map_err(|error| error.to_string())
        });
        let egl = LIBRARY.as_ref().map_err(no_device)?;
        let mut last = egl::Error::BadDisplay;
        for display in displays(egl) {
            match Self::on(egl, display) {
                Ok(context) => return Ok(context),
                Err(error) => last = error,
            }
        }
        Err(no_device(last))
    }

    fn on(egl: &'static Egl, display: egl::Display) -> Result<Self, egl::Error> {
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
        let context =
            egl.create_context(display, config, None, &[egl::CONTEXT_MAJOR_VERSION, 3, egl::NONE])?;
        let surface = egl.create_pbuffer_surface(
            display,
            config,
            &[egl::WIDTH, 1, egl::HEIGHT, 1, egl::NONE],
        )?;
        let _current = Current::enter(egl, display, surface, context)?;
        let load =
            |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |f| f as *const _);
        Ok(Self {
            gl: unsafe { glow::Context::from_loader_function(load) },
            egl,
            display,
            surface,
            context,
        })
    }

    /// Runs `work` with this context current, then puts back the one that was.
    pub fn with<T>(
        &self,
        work: impl FnOnce(&glow::Context) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _current = Current::enter(self.egl, self.display, self.surface, self.context)
            .map_err(no_device)?;
        work(&self.gl)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // Nothing can be done about a failure here. The display is shared, so it stays.
        let _ = self.egl.destroy_surface(self.display, self.surface);
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}

/// What was current on this thread, to be put back on drop.
struct Current {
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
        let _ =
            self.egl.make_current(self.display, self.surfaces[0], self.surfaces[1], self.context);
    }
}
