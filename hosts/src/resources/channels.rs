//! How a format holds the channels of a texel.

use typeshade_core::half::f16;
use typeshade_core::ir::Scalar;
use wgpu_types::TextureFormat::{self, *};
use wgpu_types::{TextureAspect, TextureSampleType};

/// The type of each channel in a shader.
pub(crate) fn scalar(format: TextureFormat) -> Scalar {
    match format.sample_type(Some(TextureAspect::All), None) {
        Some(TextureSampleType::Uint) => Scalar::U32,
        Some(TextureSampleType::Sint) => Scalar::I32,
        _ => Scalar::F32,
    }
}

/// The bits of each channel of an uncompressed format, lowest first.
pub(crate) fn bits(format: TextureFormat) -> impl Iterator<Item = u32> {
    let channels = u32::from(format.components());
    let all = match format {
        Rgb10a2Uint | Rgb10a2Unorm => [10, 10, 10, 2],
        Rg11b10Ufloat => [11, 11, 10, 0],
        _ => [format.block_copy_size(None).unwrap_or(4) * 8 / channels; 4],
    };
    all.into_iter().take(channels as usize)
}

/// Gives a texel's bits in a format, from four integers or the bits of four floats.
///
/// Each float is one that the format holds exactly, as it was read from such a texel.
pub(crate) fn packer(format: TextureFormat) -> impl Fn([u32; 4]) -> u128 {
    let widths = Vec::from_iter(bits(format));
    let is_integer = scalar(format) != Scalar::F32;
    move |words| {
        if format == Rgb9e5Ufloat {
            return shared_exponent(words.map(f32::from_bits)).into();
        }
        let mut packed = 0;
        for (&width, word) in widths.iter().zip(words).rev() {
            let float = f32::from_bits(word);
            let channel = match format {
                _ if is_integer || width == 32 => word,
                R8Snorm | Rg8Snorm | Rgba8Snorm => (float * 127.0).round() as i32 as u32,
                Depth16Unorm => (float * 65_535.0).round() as u32,
                // These are a half float with no sign, and with less of its mantissa.
                Rg11b10Ufloat => u32::from(f16::from_f32(float).to_bits()) >> (15 - width),
                _ => f16::from_f32(float).to_bits().into(),
            };
            packed = packed << width | u128::from(channel) & ((1 << width) - 1);
        }
        packed
    }
}

/// Three mantissas of nine bits, with the least exponent that holds them.
fn shared_exponent([red, green, blue, _]: [f32; 4]) -> u32 {
    let unit = |exponent: u32| f32::from_bits((127 - 24 + exponent) << 23);
    let largest = red.max(green).max(blue);
    let exponent = (0..31).find(|&exponent| largest / unit(exponent) < 512.0).unwrap_or(31);
    let [red, green, blue] = [red, green, blue].map(|channel| (channel / unit(exponent)) as u32);
    exponent << 27 | blue << 18 | green << 9 | red
}
