//! Vertex buffers and their formats.

use crate::check::{Outcome, all, refused, same, within};
use crate::sheet::*;
use typeshade::host::*;
use typeshade::prelude::*;

#[derive(Clone, Copy, GpuType)]
struct Lanes {
    #[builtin(position)]
    clip: Vec4,
    #[interpolate(flat, either)]
    lanes: Vec4,
}

#[shader(fragment)]
fn lanes_fs(lanes: Lanes) -> Vec4 {
    lanes.lanes
}

/// A point at a pixel.
#[shader]
fn dot(x: u32, y: u32, lanes: Vec4) -> Lanes {
    Lanes { clip: clip(uvec2(x, y).as_vec2() + 0.5, 0.5), lanes }
}

fn dots() -> State {
    State::new(TextureFormat::Rgba32Float).topology(PrimitiveTopology::PointList)
}

/// Draws two vertices with one, two and four lanes of one component.
macro_rules! packed {
    ($gpu:ident, $scalar:ty, $two:ty, $four:ty, [$x1:ident $x2:ident $x4:ident], $values:expr, $tolerance:expr) => {
        within(
            stringify!($x1),
            async {
                #[derive(Clone, Copy, GpuType)]
                struct Packed {
                    #[format($x1)]
                    one: $scalar,
                    #[format($x2)]
                    two: $two,
                    #[format($x4)]
                    four: $four,
                }

                #[shader(vertex)]
                fn packed_vs(
                    packed: Packed,
                    #[builtin(vertex_index)] x: u32,
                    #[builtin(instance_index)] y: u32,
                ) -> Lanes {
                    let Packed { one, two, four } = packed;
                    let first = vec4(one as f32, two.x as f32, two.y as f32, 0.0);
                    let last = vec4(four.x as f32, four.y as f32, four.z as f32, four.w as f32);
                    dot(x, y, if y == 0 { first } else { last })
                }

                let [a, b, c, d]: [$scalar; 4] = $values;
                let vertices = [
                    Packed { one: a, two: [b, c].into(), four: [d, c, b, a].into() },
                    Packed { one: d, two: [a, d].into(), four: [b, a, d, c].into() },
                ];
                let packed = $gpu.vertices(&vertices)?;
                let pipeline = pipeline!($gpu, packed_vs, lanes_fs, dots()).await?;
                let picture = sheet($gpu, TextureFormat::Rgba32Float)?;
                let draw = Draw::vertices(0..2).instances(0..2);
                $gpu.pass([picture.load()])?.draw(&pipeline, draw, bind! { packed: &packed })?;
                let wanted = |x, y| packed_vs(vertices[x as usize], x, y).lanes;
                expect_pixels(&picture.area([0, 0], [2, 2]), $tolerance, wanted).await
            }
            .await,
        )
    };
}

pub async fn every_packed_format(gpu: &Gpu) -> Outcome {
    all([
        packed!(gpu, u32, UVec2, UVec4, [Uint8 Uint8x2 Uint8x4], [255, 0, 128, 7], 0.0),
        packed!(gpu, i32, IVec2, IVec4, [Sint8 Sint8x2 Sint8x4], [-128, 127, -1, 7], 0.0),
        packed!(gpu, u32, UVec2, UVec4, [Uint16 Uint16x2 Uint16x4], [65_535, 0, 32_768, 7], 0.0),
        packed!(gpu, i32, IVec2, IVec4, [Sint16 Sint16x2 Sint16x4], [-32_768, 32_767, -1, 7], 0.0),
        packed!(gpu, u32, UVec2, UVec4, [Uint32 Uint32x2 Uint32x4], [1 << 31, 0, 70_000, 7], 0.0),
        packed!(gpu, i32, IVec2, IVec4, [Sint32 Sint32x2 Sint32x4], [i32::MIN, 70_000, -1, 7], 0.0),
        packed!(gpu, f32, Vec2, Vec4, [Unorm8 Unorm8x2 Unorm8x4], [1.0, 0.0, 0.2, 0.6], 1e-6),
        packed!(gpu, f32, Vec2, Vec4, [Snorm8 Snorm8x2 Snorm8x4], [1.0, -1.0, 0.0, -50.0 / 127.0], 1e-6),
        packed!(gpu, f32, Vec2, Vec4, [Unorm16 Unorm16x2 Unorm16x4], [1.0, 0.0, 0.2, 0.6], 1e-6),
        packed!(gpu, f32, Vec2, Vec4, [Snorm16 Snorm16x2 Snorm16x4], [1.0, -1.0, 0.0, -1.0 / 7.0], 1e-6),
        packed!(gpu, f32, Vec2, Vec4, [Float16 Float16x2 Float16x4], [65_504.0, -0.375, 0.0, 7.5], 0.0),
        packed!(gpu, f32, Vec2, Vec4, [Float32 Float32x2 Float32x4], [1e30, -0.1, 0.0, 7.5], 0.0),
    ])
}

#[derive(Clone, Copy, Debug, PartialEq, GpuType)]
struct Tight {
    #[format(Uint32x3)]
    place: UVec3,
    #[format(Unorm10_10_10_2)]
    color: Vec4,
    #[format(Float32x3)]
    gain: Vec3,
    #[format(Sint32x3)]
    shift: IVec3,
}

#[shader(vertex)]
fn tight_vs(tight: Tight) -> Lanes {
    let Tight { place, color, gain, shift } = tight;
    dot(place.x, place.z, color * gain.extend(1.0) + shift.extend(0).as_vec4())
}

/// The same values draw alike when they are packed, laid out for storage, or given as a slice.
pub async fn vertices_are_packed_or_plain(gpu: &Gpu) -> Outcome {
    let vertices = Vec::from_iter((0..4).map(|at| Tight {
        place: uvec3(at, 9, 0),
        color: vec4(1.0, 341.0 / 1023.0, 0.0, at as f32 / 3.0),
        gain: vec3(2.0, 3.0, 4.0),
        shift: ivec3(-1, 2, at as i32),
    }));
    let pipeline = pipeline!(gpu, tight_vs, lanes_fs, dots()).await?;
    let [packed, plain] = [gpu.vertices(&vertices)?, gpu.buffer(&vertices)?];
    let picture = sheet(gpu, TextureFormat::Rgba32Float)?;
    let mut pass = gpu.pass([picture.load()])?;
    pass.draw(&pipeline, 0..1, bind! { tight: &packed })?;
    pass.draw(&pipeline, 1..2, bind! { tight: &plain })?;
    pass.draw(&pipeline, 2..3, bind! { tight: &vertices })?;
    pass.draw(&pipeline, 3..4, bind! { tight: &packed })?;
    drop(pass);
    same("the packed buffer", packed.read().await?, &vertices[..])?;
    let wanted = |x, _| tight_vs(vertices[x as usize]).lanes;
    expect_pixels(&picture.area([0, 0], [4, 1]), 1e-5, wanted).await
}

#[derive(Clone, Copy, GpuType)]
struct Placed {
    model: Mat4,
    #[format(Unorm8x4)]
    tint: Vec4,
}

#[shader(vertex)]
fn placed_vs(
    corner: Vec2,
    shade: f32,
    #[instance] placed: Placed,
    #[instance] turn: Mat2,
) -> Lanes {
    let point = placed.model * (turn * corner).extend(0.0).extend(1.0);
    Lanes { clip: clip(point.xy(), 0.5), lanes: placed.tint * shade }
}

/// Two buffers step by vertex and two by instance, and the draws start past the first of each.
pub async fn several_buffers_and_a_matrix_for_each_instance(gpu: &Gpu) -> Outcome {
    let pipeline = pipeline!(gpu, placed_vs, lanes_fs, State::new(RGBA8)).await?;
    let corner = gpu.buffer(&[SQUARE, SQUARE].concat())?;
    let shade = gpu.buffer(&[[1.0_f32; 6], [0.6; 6]].concat())?;
    let tint = |at: u32| vec4(at as f32 / 3.0, 1.0, 0.0, 1.0);
    let placed = |at: u32| Placed {
        model: Mat4::from_translation(vec3(at as f32, 2.0 * at as f32, 0.0)),
        tint: tint(at),
    };
    let placed = gpu.vertices(&[0, 1, 2, 3].map(placed))?;
    let turn = gpu.buffer(&[1.0, 2.0, 3.0, 4.0].map(|width| mat2(Vec2::Y, Vec2::X * width)))?;
    let indices = gpu.indices(&[0_u16, 1, 2, 3, 4, 5])?;
    let bindings = bind! { corner: &corner, shade: &shade, placed: &placed, turn: &turn };
    let picture = sheet(gpu, RGBA8)?;
    let mut pass = gpu.pass([picture.load()])?;
    pass.draw(&pipeline, Draw::indexed(&indices).base_vertex(6).instances(2..4), bindings)?;
    pass.draw(&pipeline, Draw::vertices(6..12).instances(1..2), bindings)?;
    pass.draw(&pipeline, 0..6, bindings)?;
    drop(pass);
    let wanted = |x: u32, y: u32| match y / 2 {
        at if y % 2 == 1 || !(at..=2 * at).contains(&x) => Vec4::ZERO,
        0 => tint(0),
        at => tint(at) * 0.6,
    };
    expect_pixels(&picture, ONE_STEP, wanted).await
}

#[derive(Clone, Copy, GpuType)]
struct Long {
    color: Vec4,
    rest: [Vec4; 15],
}

#[shader(vertex)]
fn color_vs(color: Vec4, #[builtin(vertex_index)] x: u32) -> Lanes {
    dot(x, 0, color)
}

/// WebGL2 draws nothing for a stride over 255, and says nothing.
pub async fn a_long_stride_draws_or_is_refused(gpu: &Gpu) -> Outcome {
    let pipeline = pipeline!(gpu, color_vs, lanes_fs, dots()).await?.untyped();
    let color = gpu.buffer(&[RED, GREEN].map(|color| Long { color, rest: [BLUE; 15] }))?;
    let picture = sheet(gpu, TextureFormat::Rgba32Float)?;
    let drawn = gpu.pass([picture.load()])?.draw(&pipeline, 0..2, bind! { color: &color });
    if gpu.record().limit("maxVertexBufferArrayStride")? < 256 {
        return refused("a stride of 256", Code::DeviceLacks, drawn);
    }
    drawn?;
    expect_pixels(&picture.area([0, 0], [2, 1]), 0.0, |x, _| [RED, GREEN][x as usize]).await
}
