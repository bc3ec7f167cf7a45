//! Kernels and dispatches, and draws that take what they give.

use super::draws::{numbered, of_triangles, triangles};
use crate::check::{Outcome, all, refused, same, within};
use crate::sheet::*;
use typeshade::data::{Storage, format};
use typeshade::host::PrimitiveTopology::{TriangleList, TriangleStrip};
use typeshade::host::*;
use typeshade::prelude::*;

#[kernel]
fn copied<T: Copy + GpuType>(at: usize, values: &[T]) -> T {
    values[at]
}

/// Runs a case on each route that a device has.
async fn on_its_routes(gpu: &Gpu, case: impl AsyncFn(&Runner) -> Outcome) -> Outcome {
    let routes = match gpu.runner()?.route() {
        Route::Compute => vec![Route::Compute, Route::Fragment],
        only => vec![only],
    };
    let mut outcomes = Vec::new();
    for route in routes {
        outcomes.push(within(route, case(&Runner::on(gpu, route)?).await));
    }
    all(outcomes)
}

/// As [`on_its_routes`], and on the CPU too.
async fn on_every_route(gpu: &Gpu, case: impl AsyncFn(&Runner) -> Outcome) -> Outcome {
    let on_the_cpu = within(Route::Cpu, case(&Runner::open(Route::Cpu).await?).await);
    all([on_the_cpu, on_its_routes(gpu, case).await])
}

/// Values that a kernel gave.
fn computed<T: Copy + GpuType + Send + Sync>(runner: &Runner, values: &[T]) -> Outcome<Buffer<T>> {
    Ok(copied::launch(runner, values.len(), values)?)
}

pub async fn a_result_is_vertices_and_indices(gpu: &Gpu) -> Outcome {
    on_every_route(gpu, async |runner| {
        let points = computed(runner, &triangles())?;
        let indices = computed(runner, &[0, 15, 16, 17, 3, 4, 5])?;
        let draw = Draw::indexed(&indices).range(1..7).base_vertex(3);
        let picture = numbered(gpu, TriangleList, &points, draw.clone()).await?;
        expect_pixels(&picture, 0.0, of_triangles(0, &[6, 2], 0..1)).await?;

        indices.write(4, &[u32::MAX, 6, 7])?;
        computed(runner, &[0, 0, 1, 2, u32::MAX, 6, 7])?.copy_range_to(1..4, &indices, 1)?;
        let picture = numbered(gpu, TriangleStrip, &points, draw).await?;
        within("a strip", expect_pixels(&picture, 0.0, of_triangles(0, &[1], 0..1)).await)
    })
    .await
}

/// A count above the draw's own is clamped to that.
pub async fn a_result_is_a_count(gpu: &Gpu) -> Outcome {
    let points = gpu.buffer(&triangles())?;
    let indices = gpu.indices(&Vec::from_iter(0..18_u16))?;
    on_every_route(gpu, async |runner| {
        let [none, six, most] = [0, 6, u32::MAX].map(|count| computed(runner, &[count, 77]));
        let [none, six, most] = [none?, six?, most?];
        let indexed = Draw::indexed(&indices).range(3..12).base_vertex(6);
        let draws = [
            (Draw::vertices(3..24).vertex_count_from(&six), vec![1, 2], 1),
            (Draw::vertices(3..9).vertex_count_from(&most).instances(0..2), vec![1, 2], 2),
            (Draw::vertices(0..3).instances(0..8).instance_count_from(&six), vec![0], 6),
            (Draw::vertices(0..3).instances(0..8).instance_count_from(&none), vec![], 0),
            (indexed.clone().vertex_count_from(&six), vec![3, 4], 1),
            (indexed.instances(0..3).instance_count_from(&most), vec![3, 4, 5], 3),
        ];
        let mut outcomes = Vec::new();
        for (at, (draw, columns, rows)) in draws.into_iter().enumerate() {
            let picture = numbered(gpu, TriangleList, &points, draw).await?;
            let drawn = expect_pixels(&picture, 0.0, of_triangles(0, &columns, 0..rows)).await;
            outcomes.push(within(at, drawn));
        }
        all(outcomes)
    })
    .await
}

#[shader(fragment)]
fn listed_fs(#[builtin(position)] pixel: Vec4, #[storage] colors: &[Vec3]) -> Vec4 {
    colors[colors.len() - 1 - pixel.x as usize].extend(1.0)
}

/// The list is longer than a row of the texture that holds it on GL.
pub async fn a_result_is_a_uniform_and_storage(gpu: &Gpu) -> Outcome {
    let pipeline = pipeline!(gpu, patch_vs, listed_fs, State::new(RGBA8)).await?;
    let listed = Vec::from_iter((0..20_000).map(|at| Vec3::Z * (at % 256) as f32 / 255.0));
    on_every_route(gpu, async |runner| {
        let patch = computed(runner, &[Patch::row(2, RED)])?;
        let colors = computed(runner, &listed)?;
        let picture = sheet(gpu, RGBA8)?;
        let mut pass = gpu.pass([picture.load()])?;
        pass.draw(&pipeline, 0..6, bind! { patch: &patch, colors: &colors })?;
        colors.write(19_998, &[Vec3::X])?;
        computed(runner, &[Patch::row(4, RED)])?.copy_to(&patch)?;
        pass.draw(&pipeline, 0..6, bind! { patch: &patch, colors: &colors })?;
        drop(pass);
        let wanted = |x, y| match (x, y) {
            (1, 4) => RED,
            (_, 2 | 4) => listed_fs(Vec4::X * x as f32, &listed),
            _ => Vec4::ZERO,
        };
        expect_pixels(&picture, 0.0, wanted).await?;
        let again = copied::launch(runner, listed.len(), &colors)?;
        same(
            "the end of a copy",
            again.read_range(19_997..19_999).await?,
            [listed[19_997], Vec3::X],
        )
    })
    .await
}

#[kernel]
fn reds(cell: UVec2, drawn: &Texture2d, smooth: &Sampler, gains: &[f32]) -> f32 {
    let corner = (cell.as_vec2() + 1.0) / SIDE as f32;
    drawn.load(cell, 0).x * gains[0] + drawn.sample_level(smooth, corner, 0.0).x * gains[1]
}

pub async fn a_kernel_samples_what_a_pass_drew(gpu: &Gpu) -> Outcome {
    let pipeline = patches(gpu, &State::new(RGBA8)).await?;
    let gains = gpu.buffer(&[100.0_f32, 8.0])?;
    on_its_routes(gpu, async |runner| {
        let drawn = sheet(gpu, RGBA8)?;
        let mut pass = gpu.pass([drawn.load()])?;
        pass.draw(&pipeline, 0..6, bind! { patch: Patch::new([1, 0], [2, 1], RED) })?;
        let smooth = Sampler { linear: true, repeat: false };
        let found = reds::launch(runner, uvec2(4, 2), &drawn, &smooth, &gains)?;
        pass.draw(&pipeline, 0..6, bind! { patch: Patch::whole(RED) })?;
        let found = Vec::from_iter(found.read().await?.into_iter().map(f32::round));
        same("the reds", found, [2.0, 104.0, 102.0, 0.0, 0.0, 0.0, 0.0, 0.0])
    })
    .await
}

#[shader(compute, workgroup_size = [4, 2])]
fn stripes(
    #[builtin(global_invocation_id)] id: UVec3,
    #[overridable] gain: f32,
    #[uniform] color: &Vec4,
    #[storage] counts: &mut [u32],
    #[texture] image: &mut Texture2d<Storage<format::Rgba8Unorm>>,
) {
    counts[(id.y * SIDE + id.x) as usize] += id.x;
    image.write(id.xy(), *color * gain * (id.y % 2) as f32);
}

pub async fn a_dispatch_writes_buffers_and_textures(gpu: &Gpu) -> Outcome {
    let module = module! { entries: [stripes] }?;
    let pipeline = gpu.compute_pipeline(stripes::of(&module), &[("gain".into(), 0.4)]).await;
    let image = gpu.texture(TextureDescriptor::d2([SIDE; 2], RGBA8).storage());
    if gpu.gl().is_some() {
        refused("a storage texture", Code::DeviceLacks, image)?;
        return refused("a compute pipeline", Code::Unsupported, pipeline);
    }
    let pipeline = pipeline?;
    let image = image?;
    let counts = gpu.buffer(&[1_u32; 64])?;
    for (rows, color) in [(4, RED), (1, GREEN), (0, BLUE)] {
        gpu.dispatch(&pipeline, [2, rows, 1], bind! { color, counts: &counts, image: &image })?;
    }
    let wanted = Vec::from_iter((0..64).map(|at| 1 + at % 8 * if at < 16 { 2 } else { 1 }));
    same("the counts", counts.read().await?, wanted)?;
    let wanted = |_, y| if y < 2 { GREEN } else { RED } * 0.4 * (y % 2) as f32;
    expect_pixels(&image, 0.0, wanted).await
}
