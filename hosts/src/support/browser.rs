//! Waiting for a browser's event loop, in a page or in a worker.

// wasm-bindgen's imports are `unsafe` inside.
#![allow(unsafe_code)]

use futures_channel::oneshot;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// A timeout takes about this long at least, so a shorter wait is done by messages.
const SHORTEST_TIMEOUT: Duration = Duration::from_millis(4);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &JsValue, milliseconds: u32);

    #[wasm_bindgen(js_name = requestAnimationFrame)]
    fn request_animation_frame(callback: &JsValue);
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
        if start.elapsed() < SHORTEST_TIMEOUT {
            called_back(by_message).await;
        } else {
            called_back(|callback| set_timeout(callback, 0)).await;
        }
    }
}
