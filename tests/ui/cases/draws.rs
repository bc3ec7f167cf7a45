use typeshade::host::*;
use typeshade::prelude::*;

#[derive(Clone, Copy, GpuType)]
struct Corner {
    position: Vec2,
}

#[derive(Clone, Copy, GpuType)]
struct Glyph {
    position: Vec2,
}

#[derive(Clone, Copy, GpuType)]
struct Filled {
    #[builtin(position)]
    clip: Vec4,
    shade: f32,
}

#[derive(Clone, Copy, GpuType)]
struct Stroked {
    #[builtin(position)]
    clip: Vec4,
    width: f32,
}

#[shader(vertex)]
fn fill_vs(corner: Corner, #[uniform] zoom: &f32) -> Filled {
    Filled { clip: (corner.position * *zoom).extend(0.0).extend(1.0), shade: 1.0 }
}

#[shader(fragment)]
fn fill_fs(filled: Filled, #[storage] palette: &[Vec4]) -> Vec4 {
    palette[0] * filled.shade
}

#[shader(fragment)]
fn stroke_fs(stroked: Stroked) -> Vec4 {
    Vec4::splat(stroked.width)
}

struct Layer {
    fill: RenderPipeline<fill_vs, fill_fs>,
    corners: Buffer<Corner>,
    glyphs: Buffer<Glyph>,
    colors: Buffer<Vec4>,
    ids: Buffer<u32>,
}

fn a_missing_binding(pass: &mut RenderPass, layer: &Layer) {
    _ = pass.draw(&layer.fill, 0..3, bind! { corner: &layer.corners, palette: &layer.colors });
}

fn a_wrong_element(pass: &mut RenderPass, layer: &Layer) {
    let bindings = bind! { corner: &layer.corners, zoom: 1.0_f32, palette: &layer.ids };
    _ = pass.draw(&layer.fill, 0..3, bindings);
}

fn a_wrong_vertex(pass: &mut RenderPass, layer: &Layer) {
    let bindings = bind! { corner: &layer.glyphs, zoom: 1.0_f32, palette: &layer.colors };
    _ = pass.draw(&layer.fill, 0..3, bindings);
}

fn stages_that_do_not_fit(gpu: &Gpu, module: &Module, state: &State) {
    _ = gpu.pipeline(fill_vs::of(module), stroke_fs::of(module), state);
}

fn main() {}
