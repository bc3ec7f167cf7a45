//! What glow does not cover: opening a context, the app's own objects, and some extensions.

mod calls;
#[cfg(not(target_arch = "wasm32"))]
mod egl;
#[cfg(target_arch = "wasm32")]
mod web;

pub(super) use calls::{ExtensionCall, Point};
#[cfg(not(target_arch = "wasm32"))]
pub(super) use egl::{Context, Object, open};
#[cfg(target_arch = "wasm32")]
pub(super) use web::{Context, Object, open};
