//! What WebGPU forbids is the same coded error on every device, and leaves the device usable.

use super::draws::{numbered_fs, numbered_vs, triangles};
use super::formats::floats_fs;
use crate::check::{Outcome, all, refused};
use crate::sheet::*;
use typeshade::host::CompareFunction::Less;
use typeshade::host::TextureFormat::*;
use typeshade::host::*;
use typeshade::ir::Dimension;
use typeshade::{Error, prelude::*};

/// Checks that each expression fails with the code before it.
macro_rules! refusals {
    ($($code:ident: $misuse:expr;)*) => {
        all([$(refused(stringify!($misuse), Code::$code, async { $misuse }.await)),*])
    };
}

pub async fn of_textures_and_samplers(gpu: &Gpu) -> Outcome {
    use TextureDescriptor as Shape;
    let flat = Shape::d2([4, 4], RGBA8);
    let texture = gpu.texture(flat)?;
    let samples = gpu.texture(flat.samples(4))?;
    let depth = gpu.texture(Shape::d2([4, 4], Depth32Float))?;
    let sampler = |change: fn(&mut SamplerDescriptor)| {
        let mut sampler = SamplerDescriptor::default();
        change(&mut sampler);
        gpu.sampler(&sampler)
    };
    refusals! {
        BadResource: gpu.texture(Shape::d2([0, 0], RGBA8));
        BadResource: gpu.texture(Shape::array([4, 4], 0, RGBA8));
        BadResource: gpu.texture(Shape::new(Dimension::Cube, [4, 2, 6], RGBA8));
        BadResource: gpu.texture(Shape::d3([4; 3], Depth32Float));
        BadResource: gpu.texture(Shape::d2([6, 6], Bc1RgbaUnorm));
        BadResource: gpu.texture(flat.levels(0));
        BadResource: gpu.texture(flat.levels(4));
        BadResource: gpu.texture(flat.samples(2));
        BadResource: gpu.texture(flat.samples(4).levels(2));
        DeviceLacks: gpu.texture(Shape::d2([u32::MAX; 2], RGBA8));
        DeviceLacks: gpu.texture(Shape::array([1, 1], 1 << 20, RGBA8));
        DeviceLacks: gpu.texture(Shape::d2([4, 4], Rgba32Float).samples(4));
        DeviceLacks: gpu.texture(Shape::d2([4, 4], Rgb9e5Ufloat).samples(4));
        DeviceLacks: gpu.texture(Shape::d2([4, 4], NV12));
        DeviceLacks: gpu.texture(Shape::d2([4, 4], Rgba8UnormSrgb).storage());
        BadResource: gpu.texture_with(flat, &[0_u8; 63]);
        BadResource: texture.level(1).write(&[0_u8; 16]);
        BadResource: texture.level(u32::MAX).read().await;
        BadResource: texture.layer(1).read().await;
        BadResource: texture.layer(u32::MAX).read().await;
        BadResource: texture.area([3, 3], [2, 1]).write(&[0_u8; 8]);
        BadResource: texture.area([u32::MAX; 2], [2, 2]).read().await;
        BadResource: texture.read_as::<[u8; 3]>().await;
        BadResource: texture.copy_to(&texture);
        BadResource: texture.copy_to(&depth);
        BadResource: texture.copy_to(&sheet(gpu, RGBA8)?);
        BadResource: texture.copy_to(&samples);
        BadResource: samples.read().await;
        BadResource: samples.write(&[0_u8; 64]);
        BadResource: depth.write(&[0.0_f32; 16]);
        BadResource: depth.area([0, 0], [2, 2]).copy_to(&sheet(gpu, Depth32Float)?.area([0, 0], [2, 2]));
        BadResource: depth.generate_mips();
        BadResource: sheet(gpu, Depth24Plus)?.read().await;
        BadResource: sheet(gpu, Stencil8)?.read().await;
        BadResource: sheet(gpu, R32Uint)?.generate_mips();
        DeviceLacks: gpu.texture(Shape::d2([4, 4], R8Snorm).mipmapped())?.generate_mips();
        BadResource: gpu.present(&depth);
        BadResource: sampler(|it| it.anisotropy_clamp = 0);
        BadResource: sampler(|it| it.anisotropy_clamp = 4);
        BadResource: sampler(|it| it.lod_min_clamp = f32::NAN);
        BadResource: sampler(|it| it.lod_min_clamp = 40.0);
        BadResource: sampler(|it| it.address_mode_v = AddressMode::ClampToBorder);
        DeviceLacks: gpu.record().limit("maxTextureSize");
    }
}

#[derive(Clone, Copy, GpuType)]
struct Byte {
    #[format(Uint8)]
    value: u32,
}

pub async fn of_buffers(gpu: &Gpu) -> Outcome {
    let [four, two] = [gpu.buffer(&[0_u32; 4])?, gpu.buffer(&[0_u32; 2])?];
    let bytes = [Byte { value: 1 }; 4];
    refusals! {
        BadResource: four.write(3, &[1, 2]);
        BadResource: four.write(usize::MAX, &[1]);
        BadResource: four.read_range(2..5).await;
        BadResource: four.read_range(..=usize::MAX).await;
        BadResource: four.copy_to(&two);
        BadResource: four.copy_range_to(0..2, &two, 1);
        BadResource: four.copy_range_to(0..2, &four, 2);
        BadResource: gpu.indices(&[0_u16; 3])?.write(2, &[1, 2]);
        BadResource: gpu.vertices(&[Byte { value: 256 }]);
        BadResource: gpu.vertices(&bytes)?.copy_to(&gpu.buffer(&bytes)?);
    }
}

#[shader(fragment)]
fn red_fs(#[overridable] red: f32) -> f32 {
    red
}

pub async fn of_pipelines(gpu: &Gpu) -> Outcome {
    let module = module! { entries: [patch_vs, patch_fs, red_fs, numbered_vs, numbered_fs] }?;
    let named = |vertex, fragment, state: State| {
        gpu.pipeline(Entry::new(&module, vertex), Entry::new(&module, fragment), &state)
    };
    let patch = |state| named("patch_vs", "patch_fs", state);
    let plain = || State::new(RGBA8);
    let scaled = BlendComponent { operation: BlendOperation::Min, ..BlendComponent::OVER };
    let second = BlendComponent { src_factor: BlendFactor::Src1, ..BlendComponent::OVER };
    let replace =
        StencilFaceState { pass_op: StencilOperation::Replace, ..StencilFaceState::IGNORE };
    let mut by_alpha = plain();
    by_alpha.multisample.alpha_to_coverage_enabled = true;
    let lines = plain().topology(PrimitiveTopology::LineList);
    refusals! {
        BadEntry: named("patch_vs", "absent", plain()).await;
        BadEntry: named("patch_fs", "patch_vs", plain()).await;
        StageMismatch: named("patch_vs", "numbered_fs", State::new(Rgba32Uint)).await;
        BadOverride: named("patch_vs", "red_fs", State::new(R8Unorm)).await;
        BadOverride: named("patch_vs", "red_fs", State::new(R8Unorm).override_("red", f64::NAN)).await;
        BadOverride: patch(plain().override_("absent", 1)).await;
        BadResource: named("patch_vs", "red_fs", plain().override_("red", 1)).await;
        BadResource: patch(State::default()).await;
        BadResource: patch(State::new(Rgba8Uint)).await;
        BadResource: patch(State::new(Depth32Float)).await;
        BadResource: patch(plain().target(RGBA8)).await;
        DeviceLacks: patch(State::new(Rgba8Snorm)).await;
        DeviceLacks: patch(State { targets: vec![RGBA8.into(); 64], ..plain() }).await;
        DeviceLacks: patch(State::new(Rgba32Float).samples(4)).await;
        DeviceLacks: named("numbered_vs", "numbered_fs", State::new(R32Uint).blend(BlendState::REPLACE)).await;
        BadResource: patch(plain().blend(BlendState { color: scaled, alpha: scaled })).await;
        BadResource: patch(plain().blend(BlendState { color: second, alpha: second })).await;
        BadResource: patch(plain().samples(0)).await;
        BadResource: patch(plain().samples(8)).await;
        BadResource: patch(by_alpha).await;
        BadResource: patch(plain().depth(RGBA8, Less, true)).await;
        BadResource: patch(plain().depth(Stencil8, Less, true)).await;
        BadResource: patch(plain().stencil(Depth32Float, replace)).await;
        BadResource: patch(lines.depth_bias(Depth32Float, 1, 0.0)).await;
        BadResource: patch(plain().depth_bias(Depth32Float, 1, f32::NAN)).await;
        BadResource: patch(plain().per_instance("absent")).await;
        BadResource: gpu.depth_pipeline(patch_vs::of(&module), &plain()).await;
    }
}

pub async fn of_passes(gpu: &Gpu) -> Outcome {
    let flat = TextureDescriptor::d2([SIDE; 2], RGBA8);
    let [picture, other, depth] =
        [sheet(gpu, RGBA8)?, sheet(gpu, RGBA8)?, sheet(gpu, Depth32Float)?];
    let small = gpu.texture(TextureDescriptor::d2([2, 2], RGBA8))?;
    let samples = gpu.texture(flat.samples(4))?;
    let volume = gpu.texture(TextureDescriptor::d3([SIDE; 3], RGBA8))?;
    let discarded = sheet(gpu, RGBA8)?;
    gpu.pass([discarded.clear(RED).discard()])?;
    let many = |count, format| {
        let sheets: Result<Vec<_>, Error> = (0..count).map(|_| sheet(gpu, format)).collect();
        gpu.pass(sheets?.iter().map(Texture::load))
    };
    refusals! {
        BadResource: gpu.pass([]);
        BadResource: gpu.pass([picture.load(), small.load()]);
        BadResource: gpu.pass([picture.load(), samples.load()]);
        BadResource: gpu.pass([picture.load(), picture.load()]);
        BadResource: gpu.pass([depth.load(), sheet(gpu, Stencil8)?.load()]);
        BadResource: gpu.pass([picture.area([0, 0], [2, 2]).load()]);
        BadResource: gpu.pass([picture.level(1).load()]);
        BadResource: gpu.pass([volume.load()]);
        BadResource: gpu.pass([picture.load().resolve(&other)]);
        BadResource: gpu.pass([samples.load().resolve(&small)]);
        BadResource: gpu.pass([samples.load().resolve(&sheet(gpu, Rgba8UnormSrgb)?)]);
        BadResource: gpu.pass([depth.clear(1.5)]);
        BadResource: gpu.pass([picture.clear(f32::NAN)]);
        BadResource: gpu.pass([sheet(gpu, R8Uint)?.clear(256)]);
        BadResource: gpu.pass([discarded.load()]);
        BadResource: discarded.read().await;
        DeviceLacks: gpu.pass([sheet(gpu, R8Snorm)?.load()]);
        DeviceLacks: many(33, R8Unorm);
        BadResource: gpu.pass([picture.load()])?.viewport([4, 4], [5, 1]);
        BadResource: gpu.pass([picture.load()])?.scissor([u32::MAX, 0], [2, 1]);
        BadResource: gpu.pass([picture.load()])?.depth_range(0.5..1.5);
        BadResource: gpu.pass([picture.load()])?.depth_range(1.0..0.0);
    }
}

#[shader(fragment)]
fn words_fs(
    #[storage] words: &[u32],
    #[texture] map: &Texture2d,
    #[sampler] with: &Sampler,
) -> Vec4 {
    map.sample(with, Vec2::ZERO) * words[0] as f32
}

pub async fn of_bindings(gpu: &Gpu) -> Outcome {
    let pipeline = pipeline!(gpu, patch_vs, words_fs, State::new(RGBA8)).await?.untyped();
    let [picture, map] =
        [sheet(gpu, RGBA8)?, gpu.texture_with(TextureDescriptor::d2([1, 1], RGBA8), &[u32::MAX])?];
    let layers = gpu.texture(TextureDescriptor::array([1, 1], 2, RGBA8))?;
    let samples = gpu.texture(TextureDescriptor::d2([1, 1], RGBA8).samples(4))?;
    let right = || {
        let buffers = Binds::new().with("patch", Patch::row(1, RED)).with("words", vec![1_u32]);
        buffers.with("map", &map).with("with", Sampler::default())
    };
    let draw = |binds: Binds| gpu.pass([picture.load()])?.draw(&pipeline, 0..6, binds);
    refusals! {
        BadResource: draw(Binds::new());
        BadResource: draw(right().with("patch", RED));
        BadResource: draw(right().with("patch", &map));
        BadResource: draw(right().with("patch", AsBytes(vec![0_u8; 4])));
        BadResource: draw(right().with("patch", gpu.buffer::<Patch>(&[])?));
        BadResource: draw(right().with("words", vec![1.0_f32]));
        BadResource: draw(right().with("words", gpu.buffer(&[1_i32])?));
        BadResource: draw(right().with("map", 1_u32));
        BadResource: draw(right().with("map", &picture));
        BadResource: draw(right().with("map", &layers));
        BadResource: draw(right().with("map", layers.layer(0)));
        BadResource: draw(right().with("map", map.level(1)));
        BadResource: draw(right().with("map", &samples));
        BadResource: draw(right().with("map", sheet(gpu, R8Uint)?));
        BadResource: draw(right().with("with", &map));
        BadResource: draw(right().with("with", ComparisonSampler::default()));
    }?;
    draw(right())?;
    expect_pixels(&picture, 0.0, |_, y| Vec4::splat(f32::from(y == 1))).await
}

pub async fn of_draws(gpu: &Gpu) -> Outcome {
    let state = State::new(Rgba32Uint);
    let pipeline = pipeline!(gpu, numbered_vs, numbered_fs, state).await?.untyped();
    let stepping =
        pipeline!(gpu, numbered_vs, numbered_fs, state.clone().per_instance("point")).await?;
    let copies = pipeline!(gpu, cover, floats_fs, State::new(RGBA8)).await?;
    let [picture, colors] = [sheet(gpu, Rgba32Uint)?, sheet(gpu, RGBA8)?];
    let point = gpu.buffer(&triangles())?;
    let indices = gpu.indices(&[0_u16, 1, 23])?;
    let [count, empty] = [gpu.buffer(&[1_u32])?, gpu.buffer::<u32>(&[])?];
    let pass = || gpu.pass([picture.load()]);
    let draw = |draw: Draw| pass()?.draw(&pipeline, draw, bind! { point: &point });
    let backwards = std::ops::Range { start: 3, end: 0 };
    refusals! {
        BadResource: draw(Draw::vertices(0..25));
        BadResource: draw(Draw::vertices(backwards));
        BadResource: draw(Draw::indexed(&indices).range(1..4));
        BadResource: draw(Draw::indexed(&indices).base_vertex(1));
        BadResource: draw(Draw::indexed(&indices).base_vertex(-1));
        BadResource: draw(Draw::indexed(&indices).base_vertex(i32::MIN));
        BadResource: draw(Draw::indexed(&gpu.indices(&[0, 1, u16::MAX])?));
        BadResource: draw(Draw::indexed(&gpu.indices(&[u32::MAX; 3])?));
        BadResource: draw(Draw::vertices(0..3).vertex_count_from(&empty));
        BadResource: draw(Draw::vertices(0..3).instances(1..2).instance_count_from(&count));
        BadResource: pass()?.draw(&stepping, Draw::vertices(0..3).instances(24..25), bind! { point: &point });
        BadResource: pass()?.draw(&pipeline, 0..3, bind! {});
        BadResource: pass()?.draw(&pipeline, 0..3, bind! { point: vec![UVec2::ZERO; 3] });
        BadResource: pass()?.draw(&pipeline, 0..3, bind! { point: vec![Vec3::ZERO; 3] });
        BadResource: pass()?.draw(&copies, 0..3, bind! { source: &colors });
        BadResource: gpu.pass([colors.load()])?.draw(&copies, 0..3, bind! { source: colors.level(0) });
        BadResource: gpu.pass([picture.load(), sheet(gpu, Depth16Unorm)?.load()])?.draw(&pipeline, 0..3, bind! { point: &point });
    }?;
    expect_pixels(&picture, 0.0, |_, _| Vec4::ZERO).await
}
