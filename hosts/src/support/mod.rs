//! Helpers that know nothing of devices.

#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
mod eager;
mod lru;

pub(crate) use eager::Eager;
pub(crate) use lru::Lru;
