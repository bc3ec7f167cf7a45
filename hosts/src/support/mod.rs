//! Helpers that know nothing of devices.

#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
mod eager;
mod lru;

pub(crate) use eager::Eager;
pub(crate) use lru::Lru;

/// Keeps rare work, such as making an error, out of the code that a draw runs through.
#[cold]
#[inline(never)]
pub(crate) fn cold<T>(work: impl FnOnce() -> T) -> T {
    work()
}
