//! Blending, masks, several targets and multisampling.

use crate::check::{Outcome, all, lacks_extension, refused, within};
use crate::rules::{FACTORS, OPERATIONS, blended, component, masked};
use crate::sheet::*;
use crate::texels::to_srgb;
use typeshade::host::*;
use typeshade::ir::Dimension;
use typeshade::prelude::*;

const OLD: Vec4 = vec4(0.2, 0.4, 0.8, 0.6);
const NEW: Vec4 = vec4(0.9, 0.3, 0.5, 0.7);
const CONSTANT: Vec4 = vec4(0.1, 0.5, 0.75, 0.35);

const ADD: BlendState = {
    let add = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
    BlendState { color: add, alpha: add }
};

/// Draws `NEW` over `OLD`, with one state for each pixel from the first.
async fn pixel_by_pixel(gpu: &Gpu, states: &[State]) -> Outcome<Texture> {
    let picture = sheet(gpu, states[0].targets[0].format)?;
    let mut pass = gpu.pass([picture.clear(OLD)])?;
    pass.blend_constant(CONSTANT);
    for (at, state) in (0..).zip(states) {
        let patch = Patch::new([at % SIDE, at / SIDE], [1, 1], NEW);
        pass.draw(&patches(gpu, state).await?, 0..6, bind! { patch })?;
    }
    Ok(picture)
}

/// Each factor is on each side, for colour and for alpha.
pub async fn every_blend_factor_and_operation(gpu: &Gpu) -> Outcome {
    let part = |at: usize, operation| component([at, at + 5].map(|at| FACTORS[at % 13]), operation);
    let of_factors = (0..13).map(|at| BlendState {
        color: part(at, OPERATIONS[at % 3]),
        alpha: part(at + 3, OPERATIONS[(at + 1) % 3]),
    });
    let extremes = [[3, 4], [4, 3]].map(|[color, alpha]| BlendState {
        color: part(0, OPERATIONS[color]),
        alpha: part(0, OPERATIONS[alpha]),
    });
    let blends = Vec::from_iter(of_factors.chain(extremes));
    let states = Vec::from_iter(blends.iter().map(|&blend| State::new(RGBA8).blend(blend)));
    let wanted = |x, y| match blends.get((y * SIDE + x) as usize) {
        Some(&blend) => blended(blend, NEW, OLD, CONSTANT).clamp(Vec4::ZERO, Vec4::ONE),
        None => OLD,
    };
    expect_pixels(&pixel_by_pixel(gpu, &states).await?, 2.0 * ONE_STEP, wanted).await
}

/// WebGL2 forbids a constant colour beside a constant alpha, and WebGPU has only the first.
pub async fn blends_with_the_constant_on_both_sides(gpu: &Gpu) -> Outcome {
    let mix = component([BlendFactor::Constant, BlendFactor::OneMinusConstant], OPERATIONS[0]);
    let state = State::new(RGBA8).blend(BlendState { color: mix, alpha: mix });
    let picture = pixel_by_pixel(gpu, std::slice::from_ref(&state)).await?;
    // The next pass starts with a constant of zeros again.
    let patch = Patch::whole(NEW);
    gpu.pass([picture.load()])?.draw(&patches(gpu, &state).await?, 0..6, bind! { patch })?;
    let mixed = NEW * CONSTANT + OLD * (1.0 - CONSTANT);
    expect_pixels(&picture, 2.0 * ONE_STEP, |x, y| if x + y == 0 { mixed } else { OLD }).await
}

pub async fn srgb_blends_as_linear(gpu: &Gpu) -> Outcome {
    let state = State::new(TextureFormat::Rgba8UnormSrgb).blend(BlendState::ALPHA_BLENDING);
    let stored = |color: Vec4| color.map(|lane| to_srgb(lane.into()) as f32).with_w(color.w);
    let over = blended(BlendState::ALPHA_BLENDING, NEW, OLD, CONSTANT);
    let wanted = |x, y| stored(if x + y == 0 { over } else { OLD });
    expect_pixels(&pixel_by_pixel(gpu, &[state]).await?, 2.0 * ONE_STEP, wanted).await
}

pub async fn every_write_mask(gpu: &Gpu) -> Outcome {
    let mask = ColorWrites::from_bits_truncate;
    let states = Vec::from_iter((0..16).map(|bits| State::new(RGBA8).write_mask(mask(bits))));
    let wanted = |x, y| if y < 2 { masked(mask(y * SIDE + x), NEW, OLD) } else { OLD };
    expect_pixels(&pixel_by_pixel(gpu, &states).await?, ONE_STEP, wanted).await
}

#[derive(Clone, Copy, GpuType)]
struct Two {
    first: Vec4,
    second: Vec4,
}

#[shader(fragment)]
fn two_fs(#[uniform] patch: &Patch) -> Two {
    Two { first: patch.color, second: patch.color.wzyx() }
}

pub async fn each_target_has_its_own_blend_and_mask(gpu: &Gpu) -> Outcome {
    let mask = ColorWrites::RED | ColorWrites::ALPHA;
    let state = State::new(RGBA8).blend(BlendState::ALPHA_BLENDING);
    let state = state.target(RGBA8).blend(ADD).write_mask(mask);
    let unlike = pipeline!(gpu, patch_vs, two_fs, state).await;
    if lacks_extension(gpu, "OES_draw_buffers_indexed") {
        return refused("a blend for each target", Code::DeviceLacks, unlike);
    }
    let unlike = unlike?;
    let alike = pipeline!(gpu, patch_vs, two_fs, State::new(RGBA8).target(RGBA8)).await?;
    let [first, second] = [sheet(gpu, RGBA8)?, sheet(gpu, RGBA8)?];
    let mut pass = gpu.pass([first.clear(OLD), second.clear(OLD)])?;
    for (y, pipeline) in (0..).zip([&alike, &unlike, &alike, &unlike]) {
        pass.draw(pipeline, 0..6, bind! { patch: Patch::new([0, 2 * y], [SIDE, 2], NEW) })?;
    }
    drop(pass);
    let over = blended(BlendState::ALPHA_BLENDING, NEW, OLD, CONSTANT);
    let sum = masked(mask, (NEW.wzyx() + OLD).min(Vec4::ONE), OLD);
    let bands = |plain, own| move |_, y: u32| if y & 2 == 0 { plain } else { own };
    expect_pixels(&first, 2.0 * ONE_STEP, bands(NEW, over)).await?;
    expect_pixels(&second, 2.0 * ONE_STEP, bands(NEW.wzyx(), sum)).await
}

#[derive(Clone, Copy, GpuType)]
struct Mixed {
    color: Vec4,
    id: u32,
    offset: IVec2,
    height: f32,
}

#[shader(fragment)]
fn mixed_fs(#[builtin(position)] pixel: Vec4) -> Mixed {
    Mixed {
        color: GREEN,
        id: pixel.x as u32 + 70_000,
        offset: -pixel.xy().as_ivec2(),
        height: pixel.y,
    }
}

pub async fn targets_of_every_kind_in_one_pass(gpu: &Gpu) -> Outcome {
    use TextureFormat::{R16Float, R32Uint, Rg16Sint};
    let state = State::new(RGBA8).target(R32Uint).target(Rg16Sint).target(R16Float);
    let pipeline = pipeline!(gpu, patch_vs, mixed_fs, state).await?;
    let [color, id, offset, height] =
        [sheet(gpu, RGBA8)?, sheet(gpu, R32Uint)?, sheet(gpu, Rg16Sint)?, sheet(gpu, R16Float)?];
    let cleared =
        [color.clear(RED), id.clear(9), offset.clear(ivec4(-5, 6, 0, 0)), height.clear(-2.5)];
    gpu.pass(cleared)?.draw(&pipeline, 0..6, bind! { patch: Patch::row(3, RED) })?;
    let row =
        |drawn: fn(f32) -> Vec4, rest| move |x, y| if y == 3 { drawn(x as f32) } else { rest };
    all([
        expect_pixels(&color, 0.0, row(|_| GREEN, RED)).await,
        expect_pixels(&id, 0.0, row(|x| Vec4::X * (x + 70_000.0), Vec4::X * 9.0)).await,
        expect_pixels(&offset, 0.0, row(|x| -vec4(x, 3.0, 0.0, 0.0), vec4(-5.0, 6.0, 0.0, 0.0)))
            .await,
        expect_pixels(&height, 0.0, row(|_| Vec4::X * 3.5, Vec4::X * -2.5)).await,
    ])
}

/// A target that the entry does not write keeps its texels, and a colour with no target is dropped.
pub async fn more_targets_than_colors_and_fewer(gpu: &Gpu) -> Outcome {
    let state = State::new(RGBA8).target(RGBA8).write_mask(ColorWrites::empty());
    let [first, second] = [sheet(gpu, RGBA8)?, sheet(gpu, RGBA8)?];
    let one_color = patches(gpu, &state).await?;
    let one_target = pipeline!(gpu, patch_vs, two_fs, State::new(RGBA8)).await?;
    let patch = Patch::whole(RED);
    gpu.pass([first.load(), second.clear(BLUE)])?.draw(&one_color, 0..6, bind! { patch })?;
    gpu.pass([first.load()])?.draw(&one_target, 0..6, bind! { patch: Patch::row(1, GREEN) })?;
    expect_pixels(&first, 0.0, |_, y| if y == 1 { GREEN } else { RED }).await?;
    expect_pixels(&second, 0.0, |_, _| BLUE).await
}

#[derive(Clone, Copy, GpuType)]
struct Sources {
    #[location(0)]
    #[blend_src(0)]
    color: Vec4,
    #[location(0)]
    #[blend_src(1)]
    weight: Vec4,
}

#[shader(fragment)]
fn sources_fs() -> Sources {
    Sources { color: NEW, weight: CONSTANT }
}

pub async fn a_second_source_by_the_record(gpu: &Gpu) -> Outcome {
    let mix = component([BlendFactor::Src1, BlendFactor::OneMinusSrc1], BlendOperation::Add);
    let state = State::new(RGBA8).blend(BlendState { color: mix, alpha: mix });
    let pipeline = pipeline!(gpu, cover, sources_fs, state).await;
    if !gpu.record().has("dual-source-blending") {
        return refused("a second source", Code::DeviceLacks, pipeline);
    }
    let picture = sheet(gpu, RGBA8)?;
    gpu.pass([picture.clear(OLD)])?.draw(&pipeline?, 0..3, bind! {})?;
    expect_pixels(&picture, 2.0 * ONE_STEP, |_, _| NEW * CONSTANT + OLD * (1.0 - CONSTANT)).await
}

/// An edge through the middle of a pixel leaves two of the four standard samples on each side.
pub async fn samples_resolve_to_their_mean(gpu: &Gpu) -> Outcome {
    let resolved = async |format, dimension| {
        let depth = TextureFormat::Depth24PlusStencil8;
        let state = State::new(format).depth(depth, CompareFunction::Less, true).samples(4);
        let pipeline = patches(gpu, &state).await?;
        let multisampled =
            |format| gpu.texture(TextureDescriptor::d2([SIDE; 2], format).samples(4));
        // It goes into a level of a layer, whose rows and columns must not move.
        let levels = TextureDescriptor::new(dimension, [2 * SIDE, 2 * SIDE, 6], format).levels(2);
        let picture = gpu.texture(levels)?.level(1).layer(1);
        let mut pass = gpu.pass([
            multisampled(format)?.clear(Vec4::W).resolve(&picture).discard(),
            multisampled(depth)?.clear(1.0).discard(),
        ])?;
        let near = Patch { size: vec2(2.5, 3.0), ..Patch::whole(RED).at_depth(0.25) };
        pass.draw(&pipeline, 0..6, bind! { patch: near })?;
        // Neither a submission within the pass nor its scissor changes the resolve.
        gpu.submit()?;
        pass.scissor([0, 0], [SIDE, 6])?;
        pass.draw(&pipeline, 0..6, bind! { patch: Patch::whole(GREEN) })?;
        drop(pass);
        let half = if format.has_srgb_suffix() { to_srgb(0.5) } else { 0.5 } as f32;
        let wanted = |x, y| match (x, y) {
            (0..2, 0..3) => RED,
            (2, 0..3) => vec4(half, half, 0.0, 1.0),
            (_, 0..6) => GREEN,
            _ => Vec4::W,
        };
        expect_pixels(&picture, 2.0 * ONE_STEP, wanted).await
    };
    use TextureFormat::*;
    let mut outcomes = Vec::new();
    let formats = [Rgba8Unorm, Rgba8UnormSrgb, Rg8Unorm, Rgb10a2Unorm, Rgba16Float];
    let dimensions = [Dimension::D2Array, Dimension::Cube, Dimension::D3];
    for (format, dimension) in formats.into_iter().zip(dimensions.into_iter().cycle()) {
        outcomes.push(within((format, dimension), resolved(format, dimension).await));
    }
    all(outcomes)
}

pub async fn sample_masks_and_alpha_to_coverage(gpu: &Gpu) -> Outcome {
    let samples = gpu.texture(TextureDescriptor::d2([SIDE; 2], RGBA8).samples(4))?;
    let picture = sheet(gpu, RGBA8)?;
    let mut by_alpha = State::new(RGBA8).samples(4);
    by_alpha.multisample.alpha_to_coverage_enabled = true;
    let by_alpha = patches(gpu, &by_alpha).await?;
    let mut no_sample = State::new(RGBA8).samples(4);
    no_sample.multisample.mask = 0;
    let mut pass = gpu.pass([samples.clear(BLUE)])?;
    pass.draw(&by_alpha, 0..6, bind! { patch: Patch::row(0, RED) })?;
    pass.draw(&by_alpha, 0..6, bind! { patch: Patch::row(1, RED.with_w(0.0)) })?;
    match patches(gpu, &no_sample).await {
        Ok(pipeline) => pass.draw(&pipeline, 0..6, bind! { patch: Patch::row(2, RED) })?,
        // WebGL2 has no sample mask.
        lacking => refused("a mask of samples", Code::DeviceLacks, lacking)?,
    }
    drop(pass);
    // The samples were kept, so a pass with no draw resolves them.
    gpu.pass([samples.load().resolve(&picture)])?;
    expect_pixels(&picture, 0.0, |_, y| if y == 0 { RED } else { BLUE }).await
}
