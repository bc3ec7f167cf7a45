//! Draws the frames of `tests/frames` on wgpu and on GL, natively and in browsers.

mod browsers;
mod devices;
mod native;
mod sources;

/// A number of seeds, times `TYPESHADE_TEST_SCALE`.
fn scaled(seeds: u32) -> u32 {
    let scale = std::env::var("TYPESHADE_TEST_SCALE");
    seeds * scale.map_or(1, |scale| scale.parse().expect("TYPESHADE_TEST_SCALE is a whole number"))
}
