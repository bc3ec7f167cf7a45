//! Waiting for a browser's event loop, in a page or in a worker.

// wasm-bindgen's imports are `unsafe` inside.
#![allow(unsafe_code)]

use futures_channel::oneshot;
use wasm_bindgen::prelude::*;
use web_time::{Duration, Instant};

/// A wait looks again at once for this long. Any longer, it would take a core from the driver.
const BUSY_WAIT: Duration = Duration::from_millis(2);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &JsValue, milliseconds: u32);

    #[wasm_bindgen(js_name = requestAnimationFrame)]
    fn request_animation_frame(callback: &JsValue);

    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = platform)]
    static PLATFORM: String;

    type OffscreenCanvas;

    #[wasm_bindgen(constructor, catch)]
    fn new(width: u32, height: u32) -> Result<OffscreenCanvas, JsValue>;

    #[wasm_bindgen(method, catch, js_name = getContext)]
    fn get_context(canvas: &OffscreenCanvas, kind: &str) -> Result<Painter, JsValue>;

    type Painter;

    #[wasm_bindgen(method, catch, js_name = drawImage)]
    fn draw_image(painter: &Painter, image: &JsValue, x: u32, y: u32) -> Result<(), JsValue>;
}

pub(crate) fn is_on_linux() -> bool {
    PLATFORM.with(|platform| platform.starts_with("Linux"))
}

/// A canvas with an image on it.
pub(crate) fn on_a_canvas(image: &wgpu_types::ExternalImageSource) -> Result<JsValue, JsValue> {
    let canvas = OffscreenCanvas::new(image.width(), image.height())?;
    canvas.get_context("2d")?.draw_image(image, 0, 0)?;
    Ok(canvas.into())
}

async fn called_back(schedule: impl FnOnce(&JsValue)) {
    let (sender, called) = oneshot::channel();
    schedule(&Closure::once_into_js(move || _ = sender.send(())));
    _ = called.await;
}

/// Waits until the browser wants the next frame.
pub(crate) async fn next_frame() {
    called_back(request_animation_frame).await;
}

/// Gives the event loop turns until something holds. WebGL has no other way to be waited for.
pub(crate) async fn until(mut holds: impl FnMut() -> bool) {
    thread_local! {
        static CHANNEL: Option<web_sys::MessageChannel> = web_sys::MessageChannel::new().ok();
    }
    let by_message = |callback: &JsValue| {
        CHANNEL.with(|channel| {
            let Some(channel) = channel else { return set_timeout(callback, 0) };
            let receiver = channel.port1();
            let once = web_sys::AddEventListenerOptions::new();
            once.set_once(true);
            _ = receiver.add_event_listener_with_callback_and_add_event_listener_options(
                "message",
                callback.unchecked_ref(),
                &once,
            );
            receiver.start();
            _ = channel.port2().post_message(&JsValue::NULL);
        });
    };
    let start = Instant::now();
    while !holds() {
        // A timeout that another one sets takes 4 ms or more, so a message comes between them.
        called_back(by_message).await;
        if start.elapsed() > BUSY_WAIT {
            called_back(|callback| set_timeout(callback, 1)).await;
        }
    }
}
