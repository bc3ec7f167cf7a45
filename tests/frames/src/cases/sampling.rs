//! Samplers, and the shapes that a shader samples.

use crate::check::{Outcome, all, refused, within};
use crate::rules::{COMPARISONS, passes};
use crate::sheet::*;
use typeshade::host::TextureFormat::*;
use typeshade::host::*;
use typeshade::prelude::*;

/// Samples at a probe for each column. A probe is a position, and in `w` a level.
macro_rules! probe {
    ($name:ident, $texture:ty, $sampler:ty, |$source:ident, $with:ident, $probe:ident| $color:expr) => {
        #[shader(fragment)]
        fn $name(
            #[builtin(position)] pixel: Vec4,
            #[uniform] probes: &[Vec4; 8],
            #[texture] $source: &$texture,
            #[sampler] $with: &$sampler,
        ) -> Vec4 {
            let $probe = probes[pixel.x as usize];
            $color
        }
    };
}

probe!(flat_fs, Texture2d, Sampler, |source, with, at| source.sample_level(with, at.xy(), at.w));
probe!(array_fs, Texture2dArray, Sampler, |source, with, at| {
    source.sample_level(with, (at.xy(), at.z as u32), at.w)
});
probe!(cube_fs, TextureCube, Sampler, |source, with, at| source.sample_level(with, at.xyz(), at.w));
probe!(volume_fs, Texture3d, Sampler, |source, with, at| source.sample_level(with, at.xyz(), at.w));
probe!(shadow_fs, Texture2d<Depth>, ComparisonSampler, |source, with, at| {
    Vec4::splat(source.sample_compare_level(with, at.xy(), at.z))
});

/// Fails unless each probe finds its number in the red channel, which counts to 255.
async fn expect_reds(
    gpu: &Gpu,
    entry: &str,
    source: &Texture,
    sampler: SamplerDescriptor,
    probes: &[(Vec4, f32)],
) -> Outcome {
    let module = module! { entries: [cover, flat_fs, array_fs, cube_fs, volume_fs, shadow_fs] }?;
    let pipeline =
        gpu.pipeline(cover::of(&module), Entry::new(&module, entry), &State::new(R8Unorm));
    let picture = gpu.texture(TextureDescriptor::d2([probes.len() as u32, 1], R8Unorm))?;
    let (mut probes, reds): (Vec<_>, Vec<_>) = probes.iter().copied().unzip();
    probes.resize(8, Vec4::ZERO);
    let bindings = bind! { probes, source, with: gpu.sampler(&sampler)? };
    gpu.pass([picture.load()])?.draw(&pipeline.await?, 0..3, bindings)?;
    let wanted = |x, _| Vec4::X * reds[x as usize] / 255.0;
    within(sampler, expect_pixels(&picture, 2.0 * ONE_STEP, wanted).await)
}

fn nearest() -> SamplerDescriptor {
    SamplerDescriptor::default()
}

fn linear() -> SamplerDescriptor {
    SamplerDescriptor {
        mag_filter: FilterMode::Linear,
        min_filter: FilterMode::Linear,
        mipmap_filter: MipmapFilterMode::Linear,
        ..nearest()
    }
}

/// Each axis has each mode in turn. A texel's value tells all three of its coordinates.
pub async fn each_axis_has_its_own_address_mode(gpu: &Gpu) -> Outcome {
    use AddressMode::*;
    let value = |at: UVec3| at.dot(uvec3(20, 40, 80));
    let texels =
        Vec::from_iter(super::textures::positions(UVec3::splat(2)).map(|at| value(at) as u8));
    let volume = gpu.texture_with(TextureDescriptor::d3([2; 3], R8Unorm), &texels)?;
    let address = |mode, texel: i32| match mode {
        Repeat => texel.rem_euclid(2) as u32,
        MirrorRepeat => [0, 1, 1, 0][texel.rem_euclid(4) as usize],
        _ => texel.clamp(0, 1) as u32,
    };
    let mut modes = [ClampToEdge, Repeat, MirrorRepeat];
    let mut outcomes = Vec::new();
    for _ in 0..3 {
        let [address_mode_u, address_mode_v, address_mode_w] = modes;
        let sampler =
            SamplerDescriptor { address_mode_u, address_mode_v, address_mode_w, ..nearest() };
        let probes = Vec::from_iter((-3..5).map(|texel| {
            let found = value(modes.map(|mode| address(mode, texel)).into());
            (Vec3::splat((texel as f32 + 0.5) / 2.0).extend(0.0), found as f32)
        }));
        outcomes.push(expect_reds(gpu, "volume_fs", &volume, sampler, &probes).await);
        modes.rotate_left(1);
    }
    all(outcomes)
}

pub async fn filters_and_level_clamps(gpu: &Gpu) -> Outcome {
    let descriptor = TextureDescriptor::d2([4, 1], R8Unorm).mipmapped();
    let ramp = gpu.texture_with(descriptor, &[0_u8, 40, 80, 120])?;
    ramp.level(1).write(&[160_u8, 200])?;
    ramp.level(2).write(&[250_u8])?;
    // It is a quarter of the way from texel 1 to 2 of level 0, and 3/8 from 0 to 1 of level 1.
    let at = |level| vec4(7.0 / 16.0, 0.5, 0.0, level);
    let with = |change: fn(&mut SamplerDescriptor), mut sampler| {
        change(&mut sampler);
        sampler
    };
    let samplers = [
        (nearest(), [40.0, 160.0, 250.0]),
        (linear(), [50.0, 143.75, 250.0]),
        (with(|sampler| sampler.mag_filter = FilterMode::Linear, nearest()), [50.0, 160.0, 250.0]),
        (with(|sampler| sampler.min_filter = FilterMode::Linear, nearest()), [40.0, 175.0, 250.0]),
        (
            with(|sampler| sampler.mipmap_filter = MipmapFilterMode::Linear, nearest()),
            [40.0, 130.0, 250.0],
        ),
        (with(|sampler| sampler.lod_min_clamp = 1.0, nearest()), [160.0, 160.0, 250.0]),
        (with(|sampler| sampler.lod_max_clamp = 1.0, nearest()), [40.0, 160.0, 160.0]),
    ];
    let mut outcomes = Vec::new();
    for (sampler, reds) in samplers {
        let probes = Vec::from_iter([0.0, 0.75, 5.0].map(at).into_iter().zip(reds));
        outcomes.push(expect_reds(gpu, "flat_fs", &ramp, sampler, &probes).await);
    }
    // Drivers spread anisotropic taps as they like, so this has one colour.
    let plain = gpu.texture_with(descriptor.levels(1), &[70_u8; 4])?;
    let anisotropic = SamplerDescriptor { anisotropy_clamp: 16, ..linear() };
    outcomes.push(expect_reds(gpu, "flat_fs", &plain, anisotropic, &[(at(0.0), 70.0)]).await);
    all(outcomes)
}

pub async fn arrays_cubes_and_volumes_are_sampled(gpu: &Gpu) -> Outcome {
    let texels = Vec::from_iter((0..24).map(|at: u8| at * 10));
    let cube = gpu.texture_with(TextureDescriptor::cube(2, R8Unorm), &texels)?;
    let six = gpu.texture_with(TextureDescriptor::array([2, 2], 6, R8Unorm), &texels)?;
    let one = gpu.texture_with(TextureDescriptor::array([2, 2], 1, R8Unorm), &texels[..4])?;
    let volume = gpu.texture_with(TextureDescriptor::d3([2, 2, 6], R8Unorm), &texels)?;
    // The top right texel of each face.
    let rays = [(2, 1, -1), (-2, 1, 1), (1, 2, -1), (1, -2, 1), (1, 1, 2), (-1, 1, -2)];
    let faces = (0..)
        .zip(rays)
        .map(|(face, (x, y, z))| (ivec4(x, y, z, 0).as_vec4(), (face * 40 + 10) as f32));
    let bottom_left = |z| vec4(0.25, 0.75, z, 0.0);
    all([
        within(
            "a cube",
            expect_reds(gpu, "cube_fs", &cube, nearest(), &Vec::from_iter(faces)).await,
        ),
        within(
            "six layers",
            expect_reds(gpu, "array_fs", &six, linear(), &[(bottom_left(4.0), 180.0)]).await,
        ),
        within(
            "one layer",
            expect_reds(gpu, "array_fs", &one, linear(), &[(bottom_left(0.0), 20.0)]).await,
        ),
        within(
            "a volume",
            expect_reds(gpu, "volume_fs", &volume, linear(), &[(bottom_left(0.5), 120.0)]).await,
        ),
    ])
}

pub async fn a_drawn_depth_is_compared(gpu: &Gpu) -> Outcome {
    let mut outcomes = Vec::new();
    for (format, comparisons) in
        [(Depth32Float, &COMPARISONS[..]), (Depth24PlusStencil8, &COMPARISONS[1..2])]
    {
        let depth = sheet(gpu, format)?;
        gpu.pass([depth.clear(0.5)])?;
        for &compare in comparisons {
            let probe =
                |own| (vec4(0.5, 0.5, own, 0.0), 255.0 * f32::from(passes(compare, own, 0.5)));
            // A half is not a whole number of 24-bit steps.
            let references =
                if format == Depth32Float { &[0.25, 0.75, 0.5][..] } else { &[0.25, 0.75] };
            let probes = Vec::from_iter(references.iter().copied().map(probe));
            let sampler = SamplerDescriptor { compare: Some(compare), ..linear() };
            outcomes.push(within(
                format,
                expect_reds(gpu, "shadow_fs", &depth, sampler, &probes).await,
            ));
        }
    }
    all(outcomes)
}

#[shader(fragment)]
fn both_fs(
    #[texture] heights: &Texture2d,
    #[sampler] stepped: &Sampler,
    #[texture] colors: &Texture2d,
    #[sampler] smooth: &Sampler,
) -> Vec4 {
    let at = vec2(0.625, 0.5);
    vec4(heights.sample(stepped, at).x, colors.sample(smooth, at).x, 0.0, 1.0)
}

pub async fn floats_are_filtered_only_by_the_record(gpu: &Gpu) -> Outcome {
    let heights = gpu.texture_with(TextureDescriptor::d2([2, 1], R32Float), &[0.2_f32, 0.6])?;
    let colors = gpu.texture_with(TextureDescriptor::d2([2, 1], R8Unorm), &[0_u8, 204])?;
    let pipeline = pipeline!(gpu, cover, both_fs, State::new(RGBA8)).await?;
    let picture = sheet(gpu, RGBA8)?;
    let smooth = Sampler { linear: true, repeat: false };
    let draw = |stepped: Sampler| {
        let bindings = bind! { heights: &heights, stepped, colors: &colors, smooth };
        gpu.pass([picture.load()])?.draw(&pipeline, 0..3, bindings)
    };
    draw(Sampler::default())?;
    expect_pixels(&picture, 2.0 * ONE_STEP, |_, _| vec4(0.6, 0.6, 0.0, 1.0)).await?;
    if !gpu.record().has("float32-filterable") {
        return refused("a filtered float", Code::DeviceLacks, draw(smooth));
    }
    draw(smooth)?;
    expect_pixels(&picture, 2.0 * ONE_STEP, |_, _| vec4(0.5, 0.6, 0.0, 1.0)).await
}
