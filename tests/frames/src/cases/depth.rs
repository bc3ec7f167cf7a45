//! Depth, stencil and culling.

use crate::check::{Outcome, all, lacks_extension, refused, within};
use crate::rules::{COMPARISONS, STENCIL_OPERATIONS, passes, stenciled};
use crate::sheet::*;
use typeshade::host::CompareFunction::{Always, Equal, Greater, Less};
use typeshade::host::TextureFormat::*;
use typeshade::host::*;
use typeshade::{Error, prelude::*};

async fn depths_alone(gpu: &Gpu, state: &State) -> Result<RenderPipeline<patch_vs>, Error> {
    gpu.depth_pipeline(patch_vs::of(&module! { entries: [patch_vs] }?), state).await
}

fn face(compare: CompareFunction, pass_op: StencilOperation) -> StencilFaceState {
    StencilFaceState { compare, pass_op, ..StencilFaceState::IGNORE }
}

/// A row for each comparison, over columns that are nearer, level and farther.
pub async fn every_depth_test(gpu: &Gpu) -> Outcome {
    let old = |x: u32| [0.25, 0.5, 0.75][x as usize % 3];
    let test = async |format, comparisons: &[CompareFunction]| {
        let depth = sheet(gpu, format)?;
        let ground = depths_alone(gpu, &State::default().depth(format, Always, true)).await?;
        let mut pass = gpu.pass([depth.clear(0.0)])?;
        for x in 0..SIDE {
            pass.draw(&ground, 0..6, bind! { patch: Patch::column(x, RED).at_depth(old(x)) })?;
        }
        drop(pass);
        let picture = sheet(gpu, RGBA8)?;
        let mut pass = gpu.pass([depth.load(), picture.clear(BLUE)])?;
        for (y, &compare) in (0..).zip(comparisons) {
            let pipeline = patches(gpu, &State::new(RGBA8).depth(format, compare, false)).await?;
            pass.draw(&pipeline, 0..6, bind! { patch: Patch::row(y, RED) })?;
        }
        let is_drawn = |x, y| comparisons.get(y).is_some_and(|&test| passes(test, 0.5, old(x)));
        expect_pixels(&picture, 0.0, |x, y| if is_drawn(x, y as usize) { RED } else { BLUE }).await
    };
    let mut outcomes = vec![test(Depth24Plus, &COMPARISONS).await];
    for format in [Depth16Unorm, Depth24PlusStencil8, Depth32Float, Depth32FloatStencil8] {
        outcomes.push(within(format, test(format, &[Less, Equal]).await));
    }
    all(outcomes)
}

#[derive(Clone, Copy, GpuType)]
struct Deep {
    #[builtin(frag_depth)]
    depth: f32,
}

#[shader(fragment)]
fn deep_fs(#[builtin(position)] pixel: Vec4) -> Deep {
    if pixel.x < 2.0 {
        discard();
    }
    Deep { depth: pixel.z / 4.0 }
}

/// A row each: a slope, a range, a depth that a shader gives, no writes, and depths that are clipped.
pub async fn depths_are_written_and_read(gpu: &Gpu) -> Outcome {
    let written = async |format| {
        let writing = State::default().depth(format, Less, true);
        let writes = depths_alone(gpu, &writing).await?;
        let tests = depths_alone(gpu, &State::default().depth(format, Less, false)).await?;
        let shades = pipeline!(gpu, patch_vs, deep_fs, writing).await?;
        let depth = sheet(gpu, format)?;
        let row = |y, depths| Patch { depths, ..Patch::row(y, RED) };
        let mut pass = gpu.pass([depth.clear(1.0)])?;
        pass.draw(&writes, 0..6, bind! { patch: row(0, vec2(0.0, 1.0)) })?;
        pass.depth_range(0.5..0.75)?;
        pass.draw(&writes, 0..6, bind! { patch: Patch::row(1, RED) })?;
        pass.depth_range(0.0..1.0)?;
        pass.draw(&shades, 0..6, bind! { patch: Patch::row(2, RED) })?;
        pass.draw(&tests, 0..6, bind! { patch: Patch::row(3, RED) })?;
        pass.draw(&writes, 0..6, bind! { patch: row(4, vec2(-0.5, 0.5)) })?;
        drop(pass);
        let wanted = |x: u32, y| match (x, y) {
            (_, 0) => (x as f32 + 0.5) / 8.0,
            (_, 1) => 0.625,
            (2.., 2) => 0.125,
            (4.., 4) => (x as f32 - 3.5) / 8.0,
            _ => 1.0,
        };
        let copy = sheet(gpu, format)?;
        depth.copy_to(&copy)?;
        expect_pixels(&depth, 1e-4, |x, y| Vec4::X * wanted(x, y)).await?;
        within("a copy", expect_pixels(&copy, 1e-4, |x, y| Vec4::X * wanted(x, y)).await)
    };
    let mut outcomes = Vec::new();
    for format in [Depth16Unorm, Depth32Float, Depth32FloatStencil8] {
        outcomes.push(within(format, written(format).await));
    }
    all(outcomes)
}

pub async fn bias_moves_depths(gpu: &Gpu) -> Outcome {
    let plain = State::default().depth(Depth16Unorm, Always, true);
    let biases = [(0, 0.0), (1000, 0.0), (-1000, 0.0), (0, 2.0), (0, 0.0)];
    let depth = sheet(gpu, Depth16Unorm)?;
    let mut pass = gpu.pass([depth.clear(1.0)])?;
    for (y, (constant, slope)) in (0..).zip(biases) {
        let state = plain.clone().depth_bias(Depth16Unorm, constant, slope);
        let patch = Patch { depths: vec2(0.25, 0.5), ..Patch::row(y, RED) };
        pass.draw(&depths_alone(gpu, &state).await?, 0..6, bind! { patch })?;
    }
    drop(pass);
    for (y, (constant, slope)) in (0..).zip(biases) {
        // Vulkan and GL let the least step be one or two of the format's own.
        let steps = constant as f32 / 65_535.0;
        let wanted = |x, _| Vec4::X * (0.25 + (x as f32 + 0.5 + slope) / 32.0 + 1.5 * steps);
        let row = depth.area([0, y], [SIDE, 1]);
        within(y, expect_pixels(&row, 1e-4 + f64::from(steps.abs()) / 2.0, wanted).await)?;
    }
    Ok(())
}

/// A surface so many metres away, with the near plane at a tenth of one and no far plane.
#[shader(vertex)]
fn far_vs(#[builtin(vertex_index)] vertex: u32, #[uniform] metres: &f32) -> Vec4 {
    (cover(vertex).xy() * *metres).extend(0.1).extend(*metres)
}

pub async fn reversed_depth_keeps_far_surfaces_apart(gpu: &Gpu) -> Outcome {
    let state = State::new(RGBA8).depth(Depth32Float, Greater, true);
    let pipeline = pipeline!(gpu, far_vs, patch_fs, state).await;
    if lacks_extension(gpu, "EXT_clip_control") {
        return refused("reversed depth", Code::DeviceLacks, pipeline);
    }
    let pipeline = pipeline?;
    let [picture, depth] = [sheet(gpu, RGBA8)?, sheet(gpu, Depth32Float)?];
    for nearest in [1e4_f32, 1e7] {
        let mut pass = gpu.pass([picture.clear(BLUE), depth.clear(0.0)])?;
        for (metres, color) in [(nearest + 10.0, RED), (nearest, GREEN), (nearest + 10.0, RED)] {
            pass.draw(&pipeline, 0..3, bind! { metres, patch: Patch::whole(color) })?;
        }
        drop(pass);
        within(nearest, expect_pixels(&picture, 0.0, |_, _| GREEN).await)?;
    }
    Ok(())
}

/// Fails unless each row of a stencil has its value. Only a draw can see one.
async fn expect_stencil_rows(gpu: &Gpu, stencil: &Texture, rows: [u8; 8]) -> Outcome {
    let equal = State::new(RGBA8).stencil(stencil.format(), face(Equal, StencilOperation::Keep));
    let equal = patches(gpu, &equal).await?;
    let picture = sheet(gpu, RGBA8)?;
    let mut pass = gpu.pass([picture.load(), stencil.load()])?;
    let shade = |value: u8| Vec4::splat(f32::from(value) / 255.0).with_w(1.0);
    for value in rows {
        pass.stencil_reference(value);
        pass.draw(&equal, 0..6, bind! { patch: Patch::whole(shade(value)) })?;
    }
    drop(pass);
    expect_pixels(&picture, 0.0, |_, y| shade(rows[y as usize])).await
}

pub async fn every_stencil_operation(gpu: &Gpu) -> Outcome {
    let changed = async |format, old: u8| {
        let stencil = sheet(gpu, format)?;
        let mut pass = gpu.pass([stencil.clear(1.0).clear_stencil(old.into())])?;
        pass.stencil_reference(77);
        for (y, operation) in (0..).zip(STENCIL_OPERATIONS) {
            let state = State::default().stencil(format, face(Always, operation));
            pass.draw(
                &depths_alone(gpu, &state).await?,
                0..6,
                bind! { patch: Patch::row(y, RED) },
            )?;
        }
        drop(pass);
        let copy = sheet(gpu, format)?;
        stencil.copy_to(&copy)?;
        let wanted = STENCIL_OPERATIONS.map(|operation| stenciled(operation, old, 77));
        expect_stencil_rows(gpu, &stencil, wanted).await?;
        within("a copy", expect_stencil_rows(gpu, &copy, wanted).await)
    };
    let mut outcomes = Vec::new();
    for (format, old) in [(Stencil8, 0), (Depth24PlusStencil8, 255), (Depth32FloatStencil8, 9)] {
        outcomes.push(within(format, changed(format, old).await));
    }
    all(outcomes)
}

/// Each face has its own test and operations, and both have the masks.
pub async fn stencil_faces_failures_and_masks(gpu: &Gpu) -> Outcome {
    use StencilOperation::*;
    let format = Depth24PlusStencil8;
    let front =
        StencilFaceState { compare: Equal, fail_op: Invert, depth_fail_op: Zero, pass_op: Replace };
    let back = StencilFaceState {
        compare: Less,
        fail_op: DecrementWrap,
        depth_fail_op: Keep,
        pass_op: IncrementWrap,
    };
    let mut state = State::default().depth(format, Less, false);
    state.depth_stencil.as_mut().expect("it has depth").stencil =
        StencilState { front, back, read_mask: 0x0f, write_mask: 0x3f };
    let pipeline = depths_alone(gpu, &state).await?;
    let stencil = sheet(gpu, format)?;
    let mut pass = gpu.pass([stencil.clear(0.75).clear_stencil(0xc5)])?;
    let row = |y| Patch::row(y, RED);
    let draws = [
        (0x25, row(0)),
        (0x26, row(1)),
        (0x25, row(2).at_depth(0.9)),
        (0xf4, row(3).turned()),
        (0x06, row(4).turned()),
        (0x04, row(5).turned().at_depth(0.9)),
    ];
    for (reference, patch) in draws {
        pass.stencil_reference(reference);
        pass.draw(&pipeline, 0..6, bind! { patch })?;
    }
    drop(pass);
    expect_stencil_rows(gpu, &stencil, [0xe5, 0xfa, 0xc0, 0xc6, 0xc4, 0xc5, 0xc5, 0xc5]).await
}

/// GL's clears obey the masks and the scissor of the last draw, and WebGPU's do not.
pub async fn a_clear_ignores_masks_and_scissor(gpu: &Gpu) -> Outcome {
    let format = Depth32FloatStencil8;
    let state = State::new(RGBA8).write_mask(ColorWrites::empty()).depth(format, Less, false);
    let writes_nothing = patches(gpu, &state).await?;
    let [picture, depth] = [sheet(gpu, RGBA8)?, sheet(gpu, format)?];
    let mut pass = gpu.pass([picture.clear(RED), depth.clear(1.0).clear_stencil(1)])?;
    pass.scissor([1, 1], [2, 2])?;
    pass.draw(&writes_nothing, 0..6, bind! { patch: Patch::whole(BLUE) })?;
    drop(pass);
    gpu.pass([picture.clear(GREEN), depth.load().clear_stencil(2)])?;
    expect_pixels(&depth, 0.0, |_, _| Vec4::X).await?;
    gpu.pass([depth.load().clear_depth(0.25)])?;
    expect_pixels(&picture, 0.0, |_, _| GREEN).await?;
    expect_pixels(&depth, 0.0, |_, _| Vec4::X * 0.25).await?;
    expect_stencil_rows(gpu, &depth, [2; 8]).await
}

#[shader(fragment)]
fn facing_fs(#[builtin(front_facing)] is_front: bool) -> Vec4 {
    if is_front { GREEN } else { RED }
}

/// The left half of each row winds counter-clockwise, and the right half clockwise.
pub async fn culling_and_winding(gpu: &Gpu) -> Outcome {
    let culls = [None, Some(Face::Back), Some(Face::Front)];
    let rows =
        [FrontFace::Ccw, FrontFace::Cw].map(|front| culls.map(|cull| (front, cull))).concat();
    let picture = sheet(gpu, RGBA8)?;
    let mut pass = gpu.pass([picture.clear(BLUE)])?;
    for (y, &(front_face, cull_mode)) in (0..).zip(&rows) {
        let primitive = PrimitiveState { front_face, cull_mode, ..PrimitiveState::default() };
        let state = State { primitive, ..State::new(RGBA8) };
        let pipeline = pipeline!(gpu, patch_vs, facing_fs, state).await?;
        pass.draw(&pipeline, 0..6, bind! { patch: Patch::new([0, y], [4, 1], RED) })?;
        pass.draw(&pipeline, 0..6, bind! { patch: Patch::new([4, y], [4, 1], RED).turned() })?;
    }
    drop(pass);
    let wanted = |x, y| {
        let Some(&(front, cull)) = rows.get(y as usize) else { return BLUE };
        let is_front = (x < 4) == (front == FrontFace::Ccw);
        let (face, color) = if is_front { (Face::Front, GREEN) } else { (Face::Back, RED) };
        if cull == Some(face) { BLUE } else { color }
    };
    expect_pixels(&picture, 0.0, wanted).await
}

pub async fn unclipped_depth_by_the_record(gpu: &Gpu) -> Outcome {
    let mut state = State::new(RGBA8);
    state.primitive.unclipped_depth = true;
    let unclipped = patches(gpu, &state).await;
    if !gpu.record().has("depth-clip-control") {
        return refused("unclipped depth", Code::DeviceLacks, unclipped);
    }
    let clipped = patches(gpu, &State::new(RGBA8)).await?;
    let picture = sheet(gpu, RGBA8)?;
    let mut pass = gpu.pass([picture.clear(BLUE)])?;
    pass.draw(&unclipped?, 0..6, bind! { patch: Patch::row(0, RED).at_depth(2.0) })?;
    pass.draw(&clipped, 0..6, bind! { patch: Patch::row(1, RED).at_depth(2.0) })?;
    drop(pass);
    expect_pixels(&picture, 0.0, |_, y| if y == 0 { RED } else { BLUE }).await
}
