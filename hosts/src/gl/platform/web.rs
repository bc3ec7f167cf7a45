//! A WebGL2 context on a canvas.

use crate::GlDevice;
use crate::state::Point;
use std::cell::RefCell;
use std::{rc::Rc, sync::Arc};
use typeshade_core::{Code, Diagnostic, Error};
use typeshade_host::{Refusal, Request, Routes};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{
    Event, EventTarget, HtmlCanvasElement, WebGl2RenderingContext, WebGlContextAttributes,
    WebglLoseContext,
};

const LOST: &str = "webglcontextlost";

type Listener = Closure<dyn Fn(Event)>;

pub(crate) struct Context {
    raw: WebGl2RenderingContext,
    /// Whether it was booted here, and not adopted.
    is_ours: bool,
    listener: RefCell<Option<(EventTarget, Listener)>>,
    /// A lost context gives no extensions, so a simulated loss keeps the one that ends it.
    restorer: RefCell<Option<WebglLoseContext>>,
}

/// An object of any kind, or none. glow knows only those that it made, so this is the browser's own.
pub(crate) type Object = Option<JsValue>;

/// WebGL has no current context.
pub(crate) struct Current;

impl Context {
    pub fn enter(&self) -> Result<Current, String> {
        if self.raw.is_context_lost() {
            Err("the browser took the context away".into())
        } else {
            Ok(Current)
        }
    }

    pub fn is_ours(&self) -> bool {
        self.is_ours
    }

    pub fn activate(&self, extension: &str) {
        // It is listed, so this fails only on a lost context, which the next call reports.
        let _ = self.raw.get_extension(extension);
    }

    /// The object that a parameter says is bound.
    pub unsafe fn bound(&self, _: &glow::Context, parameter: u32, index: Option<u32>) -> Object {
        let object = match index {
            Some(index) => self.raw.get_indexed_parameter(parameter, index),
            None => self.raw.get_parameter(parameter),
        };
        // A program that was deleted while in use ends with that use, so cannot be put back.
        let is_deleted = |object: &JsValue| {
            parameter == glow::CURRENT_PROGRAM
                && self
                    .raw
                    .get_program_parameter(object.unchecked_ref(), glow::DELETE_STATUS)
                    .is_truthy()
        };
        object.ok().filter(|object| object.is_object() && !is_deleted(object))
    }

    pub unsafe fn bind(&self, _: &glow::Context, point: Point, object: &Object) {
        fn cast<T: JsCast>(object: &Object) -> Option<&T> {
            object.as_ref().map(JsCast::unchecked_ref)
        }
        let gl = &self.raw;
        match point {
            Point::Program => gl.use_program(cast(object)),
            Point::VertexArray => gl.bind_vertex_array(cast(object)),
            Point::Framebuffer(target) => gl.bind_framebuffer(target, cast(object)),
            Point::Buffer(target) => gl.bind_buffer(target, cast(object)),
            Point::Block(index, [_, 0]) => {
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, index, cast(object))
            }
            Point::Block(index, [start, size]) => gl.bind_buffer_range_with_i32_and_i32(
                glow::UNIFORM_BUFFER,
                index,
                cast(object),
                start,
                size,
            ),
            Point::Texture(target) => gl.bind_texture(target, cast(object)),
            Point::Sampler(unit) => gl.bind_sampler(unit, cast(object)),
        }
    }

    fn loser(&self) -> Option<WebglLoseContext> {
        self.raw.get_extension("WEBGL_lose_context").ok()?.map(JsCast::unchecked_into)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let Some((canvas, listener)) = self.listener.take() {
            let _ =
                canvas.remove_event_listener_with_callback(LOST, listener.as_ref().unchecked_ref());
        }
    }
}

fn no_device(why: &str) -> Error {
    Diagnostic::new(Code::NoDevice, why).into()
}

impl GlDevice {
    /// Opens WebGL2 on a canvas. The canvas is claimed only once a context has met the request.
    pub async fn boot(request: &Request, canvas: &HtmlCanvasElement) -> Result<Self, Error> {
        let mut routes = Routes::default();
        let device = Self::try_routes(request, canvas, &mut routes).await;
        routes.finish(device)
    }

    /// As [`boot`](Self::boot), on a canvas of its own that is never shown.
    pub async fn headless(request: &Request) -> Result<Self, Error> {
        let canvas =
            web_sys::window().and_then(|window| window.document()?.create_element("canvas").ok());
        Self::boot(
            request,
            canvas
                .ok_or_else(|| no_device("there is no document to make a canvas in"))?
                .unchecked_ref(),
        )
        .await
    }

    /// As [`boot`](Self::boot), for a caller that has tried other routes.
    pub async fn try_routes(
        request: &Request,
        canvas: &HtmlCanvasElement,
        routes: &mut Routes,
    ) -> Option<Self> {
        let open = async |refusals| {
            let scratch =
                canvas.clone_node().map_err(|_| no_device("the canvas could not be copied"))?;
            let probe = Self::on(scratch.unchecked_ref(), request, Vec::new())?;
            // A page has only a few contexts, so this one is given back at once.
            let loser = probe.0.context.loser();
            drop(probe);
            loser.inspect(|loser| loser.lose_context());
            Self::on(canvas, request, refusals)
        };
        routes.attempt("WebGL2", request, open).await
    }

    fn on(
        canvas: &HtmlCanvasElement,
        request: &Request,
        refusals: Vec<Refusal>,
    ) -> Result<Self, Error> {
        let options = WebGlContextAttributes::new();
        // A picture is drawn offscreen and copied here, which multisampling would forbid.
        options.set_antialias(false);
        options.set_power_preference(web_sys::WebGlPowerPreference::HighPerformance);
        let raw = canvas.get_context_with_context_options("webgl2", &options).ok().flatten();
        Self::wrap(
            raw.ok_or_else(|| no_device("the canvas gave no WebGL2 context"))?.unchecked_into(),
            None,
            true,
            request,
            refusals,
        )
    }

    /// Takes on a context that the app made, with the glow context that it made of that.
    pub fn adopt(
        raw: WebGl2RenderingContext,
        gl: Arc<glow::Context>,
        request: &Request,
    ) -> Result<Self, Error> {
        Self::wrap(raw, Some(gl), false, request, Vec::new())
    }

    // `Arc`, though there are no threads here, as that is how apps hold a glow context.
    #[allow(clippy::arc_with_non_send_sync)]
    fn wrap(
        raw: WebGl2RenderingContext,
        gl: Option<Arc<glow::Context>>,
        is_ours: bool,
        request: &Request,
        refusals: Vec<Refusal>,
    ) -> Result<Self, Error> {
        if raw.is_context_lost() {
            return Err(no_device("the browser has not restored the WebGL2 context yet"));
        }
        let (gl, canvas) = (
            gl.unwrap_or_else(|| Arc::new(glow::Context::from_webgl2_context(raw.clone()))),
            raw.canvas(),
        );
        let device = Self::new(
            gl,
            Context { raw, is_ours, listener: RefCell::default(), restorer: RefCell::default() },
            request,
            refusals,
        )?;

        let weak = Rc::downgrade(&device.0);
        let listener = Listener::new(move |event: Event| {
            // Without this, the browser never restores it.
            event.prevent_default();
            weak.upgrade()
                .inspect(|shared| Self(shared.clone()).lost("the browser took the context away"));
        });
        if let Some(canvas) = canvas.map(JsCast::unchecked_into::<EventTarget>) {
            let _ =
                canvas.add_event_listener_with_callback(LOST, listener.as_ref().unchecked_ref());
            device.0.context.listener.replace(Some((canvas, listener)));
        }
        Ok(device)
    }

    /// If the context was lost, takes it on again and returns true. The app then makes its resources
    /// again. This fails until the browser has restored it, so call it once a frame.
    pub async fn recover(&mut self) -> Result<bool, Error> {
        if !self.is_lost() {
            return Ok(false);
        }
        let context = &self.0.context;
        context
            .restorer
            .borrow()
            .iter()
            .filter(|_| context.raw.is_context_lost())
            .for_each(WebglLoseContext::restore_context);
        *self =
            Self::wrap(context.raw.clone(), None, context.is_ours, &self.0.request, Vec::new())?;
        Ok(true)
    }

    /// Has the browser lose the context, for an app to test its recovery.
    pub fn simulate_loss(&self) {
        let loser = self.0.context.loser().inspect(|loser| loser.lose_context());
        self.0.context.restorer.replace(loser);
    }
}
