//! A WebGL2 context on a canvas.

use super::calls::{ExtensionCall, Point};
use crate::device::Window;
use crate::negotiation::{End, Record, Refusal, Request, Routes};
use glow::HasContext;
use std::cell::RefCell;
use std::sync::Arc;
use typeshade_core::glam::UVec2;
use typeshade_core::{Code, Diagnostic, Error};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{
    Event, EventTarget, HtmlCanvasElement, WebGl2RenderingContext, WebGlContextAttributes,
    WebglLoseContext,
};

const LOST: &str = "webglcontextlost";

type Listener = Closure<dyn Fn(Event)>;

pub struct Context {
    pub gl: Arc<glow::Context>,
    pub raw: WebGl2RenderingContext,
    /// Whether it was booted here, and not adopted.
    is_ours: bool,
    listener: RefCell<Option<(EventTarget, Listener)>>,
    /// A lost context gives no extensions, so a simulated loss keeps the one that ends it.
    restorer: RefCell<Option<WebglLoseContext>>,
}

/// An object of any kind, or none. glow knows only those that it made, so this is the browser's own.
pub type Object = Option<JsValue>;

/// WebGL has no current context.
pub struct Current;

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

    /// Whether it has an extension of an [`ExtensionCall`].
    pub fn can_call(&self, extension: &str) -> bool {
        self.gl.supported_extensions().contains(extension)
            && matches!(self.raw.get_extension(extension), Ok(Some(_)))
    }

    pub unsafe fn call(&self, call: ExtensionCall) {
        let (extension, name, arguments) = call.parts();
        // These fail only on a lost context, which the next call reports.
        let Ok(Some(extension)) = self.raw.get_extension(extension) else { return };
        let Ok(function) = js_sys::Reflect::get(&extension, &name.into()) else { return };
        let arguments: js_sys::Array = arguments.into_iter().map(JsValue::from).collect();
        _ = function.unchecked_ref::<js_sys::Function>().apply(&extension, &arguments);
    }

    /// Gives the canvas the size of a picture. An offscreen canvas has the same two properties.
    pub fn resize(&self, size: UVec2) -> Result<(), Error> {
        let canvas = self.raw.canvas().map(JsCast::unchecked_into::<HtmlCanvasElement>);
        if let Some(canvas) =
            canvas.filter(|canvas| size != UVec2::new(canvas.width(), canvas.height()))
        {
            canvas.set_width(size.x);
            canvas.set_height(size.y);
        }
        Ok(())
    }

    /// The browser shows the canvas by itself.
    pub fn swap(&self) -> Result<(), String> {
        Ok(())
    }

    /// The object that a parameter says is bound.
    pub unsafe fn bound(&self, parameter: u32, index: Option<u32>) -> Object {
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

    pub unsafe fn bind(&self, point: Point, object: &Object) {
        fn cast<T: JsCast>(object: &Object) -> Option<&T> {
            object.as_ref().map(JsCast::unchecked_ref)
        }
        let gl = &self.raw;
        match point {
            Point::Program => gl.use_program(cast(object)),
            Point::VertexArray => gl.bind_vertex_array(cast(object)),
            Point::Framebuffer(target) => gl.bind_framebuffer(target, cast(object)),
            Point::Renderbuffer => gl.bind_renderbuffer(glow::RENDERBUFFER, cast(object)),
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

/// Opens WebGL2 on a canvas, which is claimed only once `accept` has taken a context on a copy of
/// it. With none, the context has a canvas that is never shown.
pub async fn open<T>(
    request: &Request,
    canvas: Option<&Window>,
    routes: &mut Routes,
    accept: impl Fn(Context, Vec<Refusal>) -> Result<T, Error>,
) -> Option<T> {
    let open = async |refusals| {
        let scratch =
            web_sys::window().and_then(|window| window.document()?.create_element("canvas").ok());
        let scratch =
            scratch.ok_or_else(|| no_device("there is no document to make a canvas in"))?;
        let context = Context::on(scratch.unchecked_ref())?;
        let Some(canvas) = canvas else { return accept(context, refusals) };
        // A page has only a few contexts, so this one is given back at once.
        let loser = context.loser();
        let verdict = accept(context, Vec::new()).map(drop);
        loser.inspect(|loser| loser.lose_context());
        verdict.and_then(|()| accept(Context::on(canvas)?, refusals))
    };
    routes.attempt("WebGL2", request, open).await
}

impl Context {
    fn on(canvas: &HtmlCanvasElement) -> Result<Self, Error> {
        let options = WebGlContextAttributes::new();
        // A picture is drawn offscreen and only shown here.
        options.set_antialias(false);
        options.set_depth(false);
        options.set_power_preference(web_sys::WebGlPowerPreference::HighPerformance);
        let raw = canvas.get_context_with_context_options("webgl2", &options).ok().flatten();
        let raw = raw.ok_or_else(|| no_device("the canvas gave no WebGL2 context"))?;
        Self::wrap(raw.unchecked_into(), None, true)
    }

    pub fn adopt(raw: WebGl2RenderingContext, gl: Arc<glow::Context>) -> Result<Self, Error> {
        Self::wrap(raw, Some(gl), false)
    }

    // `Arc`, though there are no threads here, as that is how apps hold a glow context.
    #[allow(clippy::arc_with_non_send_sync)]
    fn wrap(
        raw: WebGl2RenderingContext,
        gl: Option<Arc<glow::Context>>,
        is_ours: bool,
    ) -> Result<Self, Error> {
        if raw.is_context_lost() {
            return Err(no_device("the browser has not restored the WebGL2 context yet"));
        }
        let gl = gl.unwrap_or_else(|| Arc::new(glow::Context::from_webgl2_context(raw.clone())));
        Ok(Self { gl, raw, is_ours, listener: RefCell::default(), restorer: RefCell::default() })
    }

    /// The same context again. This fails until the browser has restored it.
    pub async fn reopen<T>(
        &self,
        _: &Record,
        accept: impl Fn(Context, Vec<Refusal>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(restorer) =
            self.restorer.borrow().as_ref().filter(|_| self.raw.is_context_lost())
        {
            restorer.restore_context();
        }
        accept(Self::wrap(self.raw.clone(), None, self.is_ours)?, Vec::new())
    }

    /// Ends a record when the context is lost.
    pub fn watch(&self, record: &Record) {
        let record = record.clone();
        let listener = Listener::new(move |event: Event| {
            // Without this, the browser never restores it.
            event.prevent_default();
            record.set_end(End::Lost("the browser took the context away".into()));
        });
        if let Some(canvas) = self.raw.canvas().map(JsCast::unchecked_into::<EventTarget>) {
            _ = canvas.add_event_listener_with_callback(LOST, listener.as_ref().unchecked_ref());
            self.listener.replace(Some((canvas, listener)));
        }
    }

    pub fn simulate_loss(&self) {
        // A context that is lost already gives none, and the one that ended it must stay.
        if let Some(loser) = self.loser().filter(|_| !self.raw.is_context_lost()) {
            loser.lose_context();
            self.restorer.replace(Some(loser));
        }
    }
}
