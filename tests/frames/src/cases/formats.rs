//! Every format, through all that can be done with it.

use crate::check::{Outcome, all, holds, refused, within};
use crate::sheet::*;
use crate::texels::{COLORS, Kind, Layout, Texel, from_srgb};
use fastrand::Rng;
use typeshade::host::TextureFormat::*;
use typeshade::host::*;
use typeshade::{Error, prelude::*};

/// No row of it is a multiple of four bytes, unless its texels are.
const SIZE: UVec2 = uvec2(5, 3);

#[shader(fragment)]
pub fn floats_fs(#[builtin(position)] pixel: Vec4, #[texture] source: &Texture2d) -> Vec4 {
    source.load(pixel.xy().as_uvec2(), 0)
}

#[shader(fragment)]
fn uints_fs(#[builtin(position)] pixel: Vec4, #[texture] source: &Texture2d<u32>) -> UVec4 {
    source.load(pixel.xy().as_uvec2(), 0)
}

#[shader(fragment)]
fn sints_fs(#[builtin(position)] pixel: Vec4, #[texture] source: &Texture2d<i32>) -> IVec4 {
    source.load(pixel.xy().as_uvec2(), 0)
}

/// A new texture, with what a shader loads from each texel of another.
async fn redrawn(gpu: &Gpu, source: &Texture, format: TextureFormat) -> Result<Texture, Error> {
    let module = module! { entries: [cover, floats_fs, uints_fs, sints_fs] }?;
    let fragment = match Layout::of(format).kind {
        Kind::Uint => uints_fs::of(&module).untyped(),
        Kind::Sint => sints_fs::of(&module).untyped(),
        _ => floats_fs::of(&module).untyped(),
    };
    let pipeline = gpu.pipeline(cover::of(&module), fragment, &State::new(format)).await?;
    let target = gpu.texture(TextureDescriptor::d2(source.size(), format))?;
    gpu.pass([target.load()])?.draw(&pipeline, 0..3, bind! { source })?;
    Ok(target)
}

async fn for_each_format(
    gpu: &Gpu,
    case: impl AsyncFn(Layout, Texture, Vec<Texel>) -> Outcome,
) -> Outcome {
    let mut rng = Rng::with_seed(1);
    let mut outcomes = Vec::new();
    for &layout in COLORS {
        let texels = Vec::from_iter((0..SIZE.element_product()).map(|_| layout.random(&mut rng)));
        let descriptor = TextureDescriptor::d2(SIZE, layout.format);
        let texture = gpu.texture_with(descriptor, &layout.encode(&texels))?;
        outcomes.push(within(layout.format, case(layout, texture, texels).await));
    }
    all(outcomes)
}

pub async fn every_format_is_written_and_read(gpu: &Gpu) -> Outcome {
    for_each_format(gpu, async |layout, texture, mut texels| {
        let fresh = gpu.texture(texture.descriptor())?;
        let part = [texels[0], texels[1], texels[2], texels[3]];
        // The bytes start at an odd address.
        let bytes = [vec![0], layout.encode(&part)].concat();
        texture.area([3, 1], [2, 2]).write(&bytes[1..])?;
        texels[8..10].copy_from_slice(&part[..2]);
        texels[13..15].copy_from_slice(&part[2..]);
        all([
            within("a new one", expect_pixels(&fresh, 0.0, |_, _| Vec4::ZERO).await),
            expect_texels(&texture, 0.0, &texels).await,
            within("an area", expect_texels(&texture.area([3, 1], [2, 2]), 0.0, &part).await),
        ])
    })
    .await
}

pub async fn every_format_is_sampled(gpu: &Gpu) -> Outcome {
    for_each_format(gpu, async |layout, texture, mut texels| {
        let (wide, tolerance) = match layout.kind {
            Kind::Uint => (Rgba32Uint, 0.0),
            Kind::Sint => (Rgba32Sint, 0.0),
            _ if layout.format.has_srgb_suffix() => (Rgba32Float, ONE_STEP),
            _ => (Rgba32Float, 1e-6),
        };
        if layout.format.has_srgb_suffix() {
            let colors = texels.iter_mut().flat_map(|texel| &mut texel[..3]);
            colors.for_each(|channel| *channel = from_srgb(*channel));
        }
        expect_texels(&redrawn(gpu, &texture, wide).await?, tolerance, &texels).await
    })
    .await
}

pub async fn every_renderable_format_is_drawn_to(gpu: &Gpu) -> Outcome {
    for_each_format(gpu, async |layout, texture, texels| {
        let drawn = redrawn(gpu, &texture, layout.format).await;
        if !layout.is_renderable() {
            return refused("a draw", Code::DeviceLacks, drawn);
        }
        let tolerance = if layout.format.has_srgb_suffix() { ONE_STEP } else { 0.0 };
        expect_texels(&drawn?, tolerance, &texels).await?;
        let color = vec4(1.0, 0.0, 1.0, 1.0);
        gpu.pass([texture.clear(color)])?;
        within("a clear", expect_pixels(&texture, 0.0, |_, _| color).await)
    })
    .await
}

pub async fn every_renderable_format_is_copied(gpu: &Gpu) -> Outcome {
    for_each_format(gpu, async |layout, texture, texels| {
        let layers = gpu.texture(TextureDescriptor::array([4, 2], 2, layout.format))?;
        let copied = texture.area([2, 1], [3, 2]).copy_to(&layers.layer(1).area([1, 0], [3, 2]));
        if !layout.is_renderable() {
            return refused("a copy", Code::DeviceLacks, copied);
        }
        copied?;
        let mut wanted = [[0.0; 4]; 16];
        wanted[9..12].copy_from_slice(&texels[7..10]);
        wanted[13..16].copy_from_slice(&texels[12..15]);
        expect_texels(&layers, 0.0, &wanted).await
    })
    .await
}

pub async fn integer_clears_keep_every_bit(gpu: &Gpu) -> Outcome {
    let unsigned = uvec4(u32::MAX, 0x8000_0001, 16_777_217, 0);
    let signed = ivec4(i32::MIN, i32::MAX, -16_777_217, -1);
    let [first, second] =
        [Rgba32Uint, Rgba32Sint].map(|format| TextureDescriptor::d2([1, 1], format));
    let [first, second] = [gpu.texture(first)?, gpu.texture(second)?];
    gpu.pass([first.clear(unsigned), second.clear(signed)])?;
    expect_texels(&first, 0.0, &[unsigned.to_array().map(f64::from)]).await?;
    expect_texels(&second, 0.0, &[signed.to_array().map(f64::from)]).await
}

pub async fn sixteen_bit_depths_are_written(gpu: &Gpu) -> Outcome {
    let depths = Vec::from_iter((0..15).map(|at: u16| at * 4681));
    let texture = gpu.texture_with(TextureDescriptor::d2(SIZE, Depth16Unorm), &depths)?;
    crate::check::same("the depths", texture.read_as::<u16>().await?, depths)
}

/// A block that is all red or all blue.
fn plain_block(format: TextureFormat, is_red: bool) -> Vec<u8> {
    let [red, blue] = if is_red { [u8::MAX, 0] } else { [0, u8::MAX] };
    match format.remove_srgb_suffix() {
        // Two colours of 5, 6 and 5 bits, and each texel picks the first.
        Bc1RgbaUnorm => vec![blue & 0x1f, red & 0xf8, 0, 0, 0, 0, 0, 0],
        // A colour of 4 bits a channel for each half, and each texel adds 2 to that.
        Etc2Rgb8Unorm => vec![red, 0, blue, 0, 0, 0, 0, 0],
        // ASTC's "void extent" header, and then 16 bits a channel.
        _ => {
            [[0xfc, 0xfd], [0xff; 2], [0xff; 2], [0xff; 2], [red; 2], [0; 2], [blue; 2], [0xff; 2]]
                .concat()
        }
    }
}

pub async fn compressed_formats_by_the_record(gpu: &Gpu) -> Outcome {
    let astc = |block, channel| Astc { block, channel };
    let [bc, astc_feature, etc] = TileFormat::FEATURES;
    let formats = [
        (bc, Bc1RgbaUnorm),
        (bc, Bc1RgbaUnormSrgb),
        (etc, Etc2Rgb8Unorm),
        (etc, Etc2Rgb8UnormSrgb),
        (astc_feature, astc(AstcBlock::B4x4, AstcChannel::Unorm)),
        (astc_feature, astc(AstcBlock::B10x6, AstcChannel::UnormSrgb)),
    ];
    let sampled = async |feature, format: TextureFormat| {
        let block = UVec2::from(format.block_dimensions());
        let texture = gpu.texture(TextureDescriptor::d2(block * 2, format).mipmapped());
        if !gpu.record().has(feature) {
            return refused("the texture", Code::DeviceLacks, texture);
        }
        let texture = texture?;
        let last = texture.level(texture.descriptor().levels - 1);
        texture.write(&plain_block(format, true).repeat(4))?;
        let part = texture.area(block * UVec2::X, block).write(&plain_block(format, false));
        if feature == astc_feature {
            refused("a part of ASTC", Code::BadResource, part)?;
            let blocks = [true, false, true, true].map(|is_red| plain_block(format, is_red));
            texture.write(&blocks.concat())?;
        } else {
            part?;
        }
        last.write(&plain_block(format, false))?;
        let wanted = |x, y| if x >= block.x && y < block.y { BLUE } else { RED };
        expect_pixels(&redrawn(gpu, &texture, RGBA8).await?, 2.0 * ONE_STEP, wanted).await?;
        let last = redrawn(gpu, &last, RGBA8).await?;
        within("the last level", expect_pixels(&last, 2.0 * ONE_STEP, |_, _| BLUE).await)
    };
    let mut outcomes = Vec::new();
    for (feature, format) in formats {
        outcomes.push(within(format, sampled(feature, format).await));
    }
    let has_any = TileFormat::FEATURES.iter().any(|feature| gpu.record().has(feature));
    outcomes.push(holds(has_any, "WebGPU promises one family of compressed formats"));
    all(outcomes)
}
