//! Draws the frames of `tests/frames` on wgpu and on GL, natively and in browsers.

mod browsers;
mod native;
