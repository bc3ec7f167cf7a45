//! The bytes of each uncompressed format, written from its definition and not from the host's code.

use fastrand::Rng;
use typeshade::half::f16;
use typeshade::host::TextureFormat::{self, *};

/// The four channels as they are stored: sRGB is not decoded. A missing one is 0, or 1 for alpha.
pub type Texel = [f64; 4];

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
    /// A mantissa, for the exponent in the texel's last five bits.
    Mantissa,
}

/// An uncompressed format.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub format: TextureFormat,
    pub kind: Kind,
    /// The bits of each channel, lowest first.
    pub widths: &'static [u32],
}

macro_rules! layouts {
    ($($kind:ident: $($format:ident $widths:expr),*;)*) => {
        &[$($(Layout { format: $format, kind: Kind::$kind, widths: &$widths },)*)*]
    };
}

/// Every uncompressed colour format that WebGPU and WebGL2 both have.
pub const COLORS: &[Layout] = layouts! {
    Unorm: R8Unorm [8], Rg8Unorm [8; 2], Rgba8Unorm [8; 4], Rgba8UnormSrgb [8; 4], Rgb10a2Unorm [10, 10, 10, 2];
    Snorm: R8Snorm [8], Rg8Snorm [8; 2], Rgba8Snorm [8; 4];
    Uint: R8Uint [8], Rg8Uint [8; 2], Rgba8Uint [8; 4], R16Uint [16], Rg16Uint [16; 2], Rgba16Uint [16; 4];
    Uint: R32Uint [32], Rg32Uint [32; 2], Rgba32Uint [32; 4], Rgb10a2Uint [10, 10, 10, 2];
    Sint: R8Sint [8], Rg8Sint [8; 2], Rgba8Sint [8; 4], R16Sint [16], Rg16Sint [16; 2], Rgba16Sint [16; 4];
    Sint: R32Sint [32], Rg32Sint [32; 2], Rgba32Sint [32; 4];
    Float: R16Float [16], Rg16Float [16; 2], Rgba16Float [16; 4], Rg11b10Ufloat [11, 11, 10];
    Float: R32Float [32], Rg32Float [32; 2], Rgba32Float [32; 4];
    Mantissa: Rgb9e5Ufloat [9; 3];
};

/// The depths that can be read.
const DEPTHS: &[Layout] = layouts! {
    Unorm: Depth16Unorm [16];
    Float: Depth32Float [32], Depth32FloatStencil8 [32];
};

/// The shared exponent for which a mantissa counts in quarters.
const QUARTERS: u128 = 22;

fn most(bits: u32) -> f64 {
    ((1_u64 << bits) - 1) as f64
}

impl Layout {
    pub fn of(format: TextureFormat) -> Self {
        let known = COLORS.iter().chain(DEPTHS).find(|layout| layout.format == format);
        *known.expect("it is an uncompressed format that can be read")
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Uint | Kind::Sint)
    }

    /// Whether WebGPU draws to it, with the features that the tests ask for.
    pub fn is_renderable(self) -> bool {
        !matches!(self.kind, Kind::Snorm | Kind::Mantissa)
    }

    pub fn bytes(self) -> usize {
        self.widths.iter().sum::<u32>().div_ceil(8) as usize
    }

    /// A texel with only the channels that it has.
    pub fn keep(self, texel: Texel) -> Texel {
        let mut kept = [0.0, 0.0, 0.0, 1.0];
        kept[..self.widths.len()].copy_from_slice(&texel[..self.widths.len()]);
        kept
    }

    /// A texel that it holds exactly.
    pub fn random(self, rng: &mut Rng) -> Texel {
        let mut texel = [0.0; 4];
        for (channel, &bits) in texel.iter_mut().zip(self.widths) {
            let any = rng.u64(0..1 << bits) as f64;
            *channel = match self.kind {
                Kind::Unorm => any / most(bits),
                Kind::Snorm => (any.min(254.0) - 127.0) / 127.0,
                Kind::Uint => any,
                Kind::Sint => any - most(bits - 1) - 1.0,
                Kind::Float if bits < 16 => f64::from(rng.u8(0..64)) / 4.0,
                Kind::Float if bits == 16 => f64::from(rng.i32(-2048..2048)) / 64.0,
                Kind::Float => f64::from(rng.i32(-1 << 24..1 << 24)) / 1024.0,
                Kind::Mantissa => any / 4.0,
            };
        }
        self.keep(texel)
    }

    pub fn encode(self, texels: &[Texel]) -> Vec<u8> {
        let encode = |texel: &Texel| {
            let mut packed = if self.kind == Kind::Mantissa { QUARTERS } else { 0 };
            for (&bits, &value) in self.widths.iter().zip(texel).rev() {
                let stored = match self.kind {
                    Kind::Unorm => (value * most(bits)).round() as i64,
                    Kind::Snorm => (value * most(bits - 1)).round() as i64,
                    Kind::Uint | Kind::Sint => value as i64,
                    Kind::Float if bits == 32 => (value as f32).to_bits().into(),
                    Kind::Float => (f16::from_f64(value).to_bits() >> cut(bits)).into(),
                    Kind::Mantissa => (value * 4.0) as i64,
                };
                packed = packed << bits | stored as u128 & ((1 << bits) - 1);
            }
            packed.to_le_bytes().into_iter().take(self.bytes())
        };
        texels.iter().flat_map(encode).collect()
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<Texel> {
        let decode = |bytes: &[u8]| {
            let mut packed = bytes.iter().rfold(0, |high, &low| high << 8 | u128::from(low));
            let exponent = (packed >> 27) as i32;
            let mut texel = [0.0, 0.0, 0.0, 1.0];
            for (channel, &bits) in texel.iter_mut().zip(self.widths) {
                let stored = (packed & ((1 << bits) - 1)) as u32;
                let signed = f64::from((stored << (32 - bits)) as i32 >> (32 - bits));
                packed >>= bits;
                *channel = match self.kind {
                    Kind::Unorm => f64::from(stored) / most(bits),
                    Kind::Snorm => signed / most(bits - 1),
                    Kind::Uint => stored.into(),
                    Kind::Sint => signed,
                    Kind::Float if bits == 32 => f32::from_bits(stored).into(),
                    Kind::Float => f16::from_bits((stored as u16) << cut(bits)).into(),
                    Kind::Mantissa => f64::from(stored) * 2_f64.powi(exponent - 24),
                };
            }
            texel
        };
        bytes.chunks(self.bytes()).map(decode).collect()
    }
}

/// How many of a half float's last bits a float of so many lacks.
fn cut(bits: u32) -> u32 {
    15_u32.saturating_sub(bits)
}

pub fn from_srgb(stored: f64) -> f64 {
    if stored <= 0.04045 { stored / 12.92 } else { ((stored + 0.055) / 1.055).powf(2.4) }
}

pub fn to_srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
