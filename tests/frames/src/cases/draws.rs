//! Topologies, indices, instances, the viewport and the scissor.

use crate::check::{Outcome, all, within};
use crate::sheet::*;
use typeshade::host::PrimitiveTopology::*;
use typeshade::host::*;
use typeshade::prelude::*;

/// The numbers that a primitive's first vertex had.
#[derive(Clone, Copy, GpuType)]
pub struct Numbered {
    #[builtin(position)]
    clip: Vec4,
    numbers: UVec2,
}

/// Each instance is a row of pixels lower than the one before.
#[shader(vertex)]
pub fn numbered_vs(
    point: Vec2,
    #[builtin(vertex_index)] vertex: u32,
    #[builtin(instance_index)] instance: u32,
) -> Numbered {
    Numbered {
        clip: clip(point + Vec2::Y * instance as f32, 0.5),
        numbers: uvec2(vertex, instance),
    }
}

#[shader(fragment)]
pub fn numbered_fs(numbered: Numbered, #[builtin(front_facing)] is_front: bool) -> UVec4 {
    numbered.numbers.extend(u32::from(is_front)).extend(1)
}

/// A pixel that a vertex and an instance drew, facing the front.
pub fn by(vertex: u32, instance: u32) -> Vec4 {
    uvec4(vertex, instance, 1, 1).as_vec4()
}

/// One draw of some points, on a new sheet.
pub async fn numbered(
    gpu: &Gpu,
    topology: PrimitiveTopology,
    point: &Buffer<Vec2>,
    draw: impl Into<Draw<'_>>,
) -> Outcome<Texture> {
    let state = State::new(TextureFormat::Rgba32Uint).topology(topology);
    let pipeline = pipeline!(gpu, numbered_vs, numbered_fs, state).await?;
    let picture = sheet(gpu, TextureFormat::Rgba32Uint)?;
    gpu.pass([picture.load()])?.draw(&pipeline, draw, bind! { point })?;
    Ok(picture)
}

/// Eight triangles, each around the centre of one pixel of the top row.
pub fn triangles() -> Vec<Vec2> {
    let corners = [vec2(0.25, 0.25), vec2(0.25, 1.0), vec2(1.0, 0.25)];
    Vec::from_iter((0..SIDE).flat_map(|x| corners.map(|corner| corner + Vec2::X * x as f32)))
}

/// The pixels of some of the [`triangles`] in some instances, if they start at vertex `first`.
pub fn of_triangles(
    first: u32,
    columns: &[u32],
    rows: std::ops::Range<u32>,
) -> impl Fn(u32, u32) -> Vec4 {
    move |x, y| {
        if columns.contains(&x) && rows.contains(&y) { by(first + 3 * x, y) } else { Vec4::ZERO }
    }
}

pub async fn a_first_vertex_and_a_first_instance(gpu: &Gpu) -> Outcome {
    let points = gpu.buffer(&triangles())?;
    // The last two vertices make no triangle.
    let draw = Draw::vertices(6..17).instances(3..6);
    let picture = numbered(gpu, TriangleList, &points, draw).await?;
    expect_pixels(&picture, 0.0, of_triangles(0, &[2, 3, 4], 3..6)).await
}

pub async fn indices_of_both_sizes_with_a_base_vertex(gpu: &Gpu) -> Outcome {
    let points = gpu.buffer(&triangles())?;
    let mut outcomes = Vec::new();
    for base in [0, 3, -100] {
        // The first two are outside the draw, and far outside the vertices.
        let wide =
            [9999, 9999, 21, 22, 23, 3, 4, 5, 12, 13, 14].map(|index: i32| (index - base) as u32);
        let narrow = gpu.indices(&wide.map(|index| index as u16))?;
        let wide = gpu.indices(&wide)?;
        for (bits, draw) in [(16, Draw::indexed(&narrow)), (32, Draw::indexed(&wide))] {
            let draw = draw.range(2..11).base_vertex(base).instances(1..3);
            let picture = numbered(gpu, TriangleList, &points, draw).await?;
            let drawn = expect_pixels(&picture, 0.0, of_triangles(0, &[7, 1, 4], 1..3)).await;
            outcomes.push(within((bits, base), drawn));
        }
    }
    all(outcomes)
}

/// Only a strip restarts, so in a list the highest 16-bit index is a vertex like any other.
pub async fn indices_reach_far_vertices(gpu: &Gpu) -> Outcome {
    let first = 65_535 - 5;
    let points = gpu.buffer(&[vec![Vec2::ZERO; first as usize], triangles()].concat())?;
    let narrow = gpu.indices(&[65_533_u16, 65_534, 65_535])?;
    let picture = numbered(gpu, TriangleList, &points, Draw::indexed(&narrow)).await?;
    expect_pixels(&picture, 0.0, of_triangles(first, &[1], 0..1)).await?;
    let wide = gpu.indices(&[9, 10, 11].map(|index| first + index))?;
    let picture = numbered(gpu, TriangleList, &points, Draw::indexed(&wide)).await?;
    expect_pixels(&picture, 0.0, of_triangles(first, &[3], 0..1)).await
}

pub async fn points_cover_one_pixel(gpu: &Gpu) -> Outcome {
    let points = gpu.buffer(&Vec::from_iter((0..SIDE).map(|at| vec2(at as f32, 0.0) + 0.5)))?;
    let picture = numbered(gpu, PointList, &points, Draw::vertices(1..7).instances(2..4)).await?;
    let is_drawn = |x, y| (1..7).contains(&x) && (2..4).contains(&y);
    expect_pixels(&picture, 0.0, |x, y| if is_drawn(x, y) { by(x, y) } else { Vec4::ZERO }).await
}

/// Lines run along rows of centres, and turn outside the sheet, so that no rule for ends shows.
pub async fn lines_take_their_first_vertex(gpu: &Gpu) -> Outcome {
    let ends = [(-2, 0), (10, 0), (10, 2), (-2, 2), (-2, 5), (10, 5), (10, 7), (-2, 7)];
    let points = gpu.buffer(&ends.map(|(x, y)| ivec2(x, y).as_vec2() + 0.5))?;
    let restarting = gpu.indices(&[1, 0, u16::MAX, 5, 4, 7, 6])?;
    let draws = [
        (LineList, Draw::vertices(2..7), vec![(2, 2), (5, 4)]),
        (LineStrip, Draw::vertices(0..6), vec![(0, 0), (2, 2), (5, 4)]),
        (LineStrip, Draw::indexed(&restarting), vec![(0, 1), (5, 5), (7, 7)]),
    ];
    let mut outcomes = Vec::new();
    for (at, (topology, draw, rows)) in draws.into_iter().enumerate() {
        let picture = numbered(gpu, topology, &points, draw).await?;
        let wanted =
            |_, y| rows.iter().find(|row| row.0 == y).map_or(Vec4::ZERO, |row| by(row.1, 0));
        outcomes.push(within(at, expect_pixels(&picture, 0.0, wanted).await));
    }
    all(outcomes)
}

/// Each triangle of the strip covers one centre of the top row, and all face the front.
pub async fn strips_restart_and_take_their_first_vertex(gpu: &Gpu) -> Outcome {
    let zigzag = (0..10).map(|at| vec2(at as f32 - 0.5, (at % 2) as f32));
    let points = gpu.buffer(&Vec::from_iter(zigzag))?;
    let narrow = gpu.indices(&[0, 1, 2, u16::MAX, 4, 5, 6, 7, 8])?;
    let wide = gpu.indices(&[7, 0, 1, 2, 3, u32::MAX, u32::MAX, 4, 5, 6])?;
    let draws = [
        (Draw::vertices(2..9), vec![2, 3, 4, 5, 6]),
        (Draw::indexed(&narrow), vec![0, 4, 5, 6]),
        (Draw::indexed(&wide).range(1..10).base_vertex(2), vec![2, 3, 6]),
    ];
    let mut outcomes = Vec::new();
    for (at, (draw, columns)) in draws.into_iter().enumerate() {
        let picture = numbered(gpu, TriangleStrip, &points, draw).await?;
        let wanted = |x, y| if y == 0 && columns.contains(&x) { by(x, 0) } else { Vec4::ZERO };
        outcomes.push(within(at, expect_pixels(&picture, 0.0, wanted).await));
    }
    all(outcomes)
}

#[shader(fragment)]
fn pixel_fs(#[builtin(position)] pixel: Vec4) -> Vec4 {
    (pixel.xy().floor() / 255.0).extend(1.0).extend(1.0)
}

pub async fn the_viewport_and_the_scissor_start_at_the_top_left(gpu: &Gpu) -> Outcome {
    let pipeline = pipeline!(gpu, patch_vs, pixel_fs, State::new(RGBA8)).await?;
    let picture = sheet(gpu, RGBA8)?;
    let mut pass = gpu.pass([picture.clear(RED)])?;
    pass.viewport([4, 1], [4, 2])?;
    pass.draw(&pipeline, 0..6, bind! { patch: Patch::new([0, 0], [4, 4], RED) })?;
    pass.viewport([0, 0], [SIDE; 2])?;
    pass.scissor([1, 4], [2, 3])?;
    pass.draw(&pipeline, 0..6, bind! { patch: Patch::whole(RED) })?;
    pass.scissor([3, 3], [0, 0])?;
    pass.draw(&pipeline, 0..6, bind! { patch: Patch::whole(RED) })?;
    pass.scissor([0, 0], [SIDE; 2])?;
    pass.viewport([3, 3], [0, 0])?;
    pass.draw(&pipeline, 0..6, bind! { patch: Patch::whole(RED) })?;
    drop(pass);
    // The next pass has neither.
    gpu.pass([picture.load()])?.draw(&pipeline, 0..6, bind! { patch: Patch::row(7, RED) })?;
    let wanted = |x, y| match (x, y) {
        (4 | 5, 1) | (1 | 2, 4..=6) | (_, 7) => pixel_fs(uvec4(x, y, 0, 0).as_vec4()),
        _ => RED,
    };
    expect_pixels(&picture, 0.0, wanted).await
}
