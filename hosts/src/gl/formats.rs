//! WebGPU's names in GL's.

use glow::*;
use typeshade_core::ir::{Component, Dimension};
use wgpu_types::{
    AddressMode, AstcChannel, BlendFactor, BlendOperation, CompareFunction, PrimitiveTopology,
    StencilOperation, TextureFormat,
};

/// A format as GL names it. The last two are 0 for a compressed one.
#[derive(Clone, Copy)]
pub(super) struct GlFormat {
    pub internal: u32,
    pub layout: u32,
    pub channel: u32,
}

/// `None` if WebGL2 lacks it, whatever its extensions.
pub(super) fn texture_format(format: TextureFormat) -> Option<GlFormat> {
    use TextureFormat::*;
    let compressed = |internal| [internal, 0, 0];
    let [internal, layout, channel] = match format {
        R8Unorm => [R8, RED, UNSIGNED_BYTE],
        R8Snorm => [R8_SNORM, RED, BYTE],
        R8Uint => [R8UI, RED_INTEGER, UNSIGNED_BYTE],
        R8Sint => [R8I, RED_INTEGER, BYTE],
        R16Uint => [R16UI, RED_INTEGER, UNSIGNED_SHORT],
        R16Sint => [R16I, RED_INTEGER, SHORT],
        R16Float => [R16F, RED, HALF_FLOAT],
        R32Uint => [R32UI, RED_INTEGER, UNSIGNED_INT],
        R32Sint => [R32I, RED_INTEGER, INT],
        R32Float => [R32F, RED, FLOAT],
        Rg8Unorm => [RG8, RG, UNSIGNED_BYTE],
        Rg8Snorm => [RG8_SNORM, RG, BYTE],
        Rg8Uint => [RG8UI, RG_INTEGER, UNSIGNED_BYTE],
        Rg8Sint => [RG8I, RG_INTEGER, BYTE],
        Rg16Uint => [RG16UI, RG_INTEGER, UNSIGNED_SHORT],
        Rg16Sint => [RG16I, RG_INTEGER, SHORT],
        Rg16Float => [RG16F, RG, HALF_FLOAT],
        Rg32Uint => [RG32UI, RG_INTEGER, UNSIGNED_INT],
        Rg32Sint => [RG32I, RG_INTEGER, INT],
        Rg32Float => [RG32F, RG, FLOAT],
        Rgba8Unorm => [RGBA8, RGBA, UNSIGNED_BYTE],
        Rgba8UnormSrgb => [SRGB8_ALPHA8, RGBA, UNSIGNED_BYTE],
        Rgba8Snorm => [RGBA8_SNORM, RGBA, BYTE],
        Rgba8Uint => [RGBA8UI, RGBA_INTEGER, UNSIGNED_BYTE],
        Rgba8Sint => [RGBA8I, RGBA_INTEGER, BYTE],
        Rgba16Uint => [RGBA16UI, RGBA_INTEGER, UNSIGNED_SHORT],
        Rgba16Sint => [RGBA16I, RGBA_INTEGER, SHORT],
        Rgba16Float => [RGBA16F, RGBA, HALF_FLOAT],
        Rgba32Uint => [RGBA32UI, RGBA_INTEGER, UNSIGNED_INT],
        Rgba32Sint => [RGBA32I, RGBA_INTEGER, INT],
        Rgba32Float => [RGBA32F, RGBA, FLOAT],
        Rgb9e5Ufloat => [RGB9_E5, RGB, UNSIGNED_INT_5_9_9_9_REV],
        Rgb10a2Uint => [RGB10_A2UI, RGBA_INTEGER, UNSIGNED_INT_2_10_10_10_REV],
        Rgb10a2Unorm => [RGB10_A2, RGBA, UNSIGNED_INT_2_10_10_10_REV],
        Rg11b10Ufloat => [R11F_G11F_B10F, RGB, UNSIGNED_INT_10F_11F_11F_REV],
        Depth16Unorm => [DEPTH_COMPONENT16, DEPTH_COMPONENT, UNSIGNED_SHORT],
        Depth24Plus => [DEPTH_COMPONENT24, DEPTH_COMPONENT, UNSIGNED_INT],
        Depth32Float => [DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT],
        // No texture of ES 3.0 has a stencil alone.
        Stencil8 | Depth24PlusStencil8 => [DEPTH24_STENCIL8, DEPTH_STENCIL, UNSIGNED_INT_24_8],
        Depth32FloatStencil8 => [DEPTH32F_STENCIL8, DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV],
        Bc1RgbaUnorm => compressed(COMPRESSED_RGBA_S3TC_DXT1_EXT),
        Bc1RgbaUnormSrgb => compressed(COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT),
        Bc2RgbaUnorm => compressed(COMPRESSED_RGBA_S3TC_DXT3_EXT),
        Bc2RgbaUnormSrgb => compressed(COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT),
        Bc3RgbaUnorm => compressed(COMPRESSED_RGBA_S3TC_DXT5_EXT),
        Bc3RgbaUnormSrgb => compressed(COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT),
        Bc4RUnorm => compressed(COMPRESSED_RED_RGTC1),
        Bc4RSnorm => compressed(COMPRESSED_SIGNED_RED_RGTC1),
        Bc5RgUnorm => compressed(COMPRESSED_RG_RGTC2),
        Bc5RgSnorm => compressed(COMPRESSED_SIGNED_RG_RGTC2),
        Bc6hRgbUfloat => compressed(COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT),
        Bc6hRgbFloat => compressed(COMPRESSED_RGB_BPTC_SIGNED_FLOAT),
        Bc7RgbaUnorm => compressed(COMPRESSED_RGBA_BPTC_UNORM),
        Bc7RgbaUnormSrgb => compressed(COMPRESSED_SRGB_ALPHA_BPTC_UNORM),
        Etc2Rgb8Unorm => compressed(COMPRESSED_RGB8_ETC2),
        Etc2Rgb8UnormSrgb => compressed(COMPRESSED_SRGB8_ETC2),
        Etc2Rgb8A1Unorm => compressed(COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2),
        Etc2Rgb8A1UnormSrgb => compressed(COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2),
        Etc2Rgba8Unorm => compressed(COMPRESSED_RGBA8_ETC2_EAC),
        Etc2Rgba8UnormSrgb => compressed(COMPRESSED_SRGB8_ALPHA8_ETC2_EAC),
        EacR11Unorm => compressed(COMPRESSED_R11_EAC),
        EacR11Snorm => compressed(COMPRESSED_SIGNED_R11_EAC),
        EacRg11Unorm => compressed(COMPRESSED_RG11_EAC),
        EacRg11Snorm => compressed(COMPRESSED_SIGNED_RG11_EAC),
        // Both list the blocks in one order.
        Astc { block, channel: AstcChannel::Unorm } => {
            compressed(COMPRESSED_RGBA_ASTC_4x4_KHR + block as u32)
        }
        Astc { block, channel: AstcChannel::UnormSrgb } => {
            compressed(COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR + block as u32)
        }
        _ => return None,
    };
    Some(GlFormat { internal, layout, channel })
}

impl GlFormat {
    pub fn is_float(self) -> bool {
        self.layout != DEPTH_COMPONENT
            && matches!(self.channel, HALF_FLOAT | FLOAT | UNSIGNED_INT_10F_11F_11F_REV)
    }

    pub fn is_integer(self) -> bool {
        matches!(self.layout, RED_INTEGER | RG_INTEGER | RGBA_INTEGER)
    }

    pub fn is_signed_integer(self) -> bool {
        self.is_integer() && matches!(self.channel, BYTE | SHORT | INT)
    }

    /// Where it is attached, unless it is a colour.
    pub fn depth_attachment(self) -> Option<u32> {
        match self.layout {
            DEPTH_COMPONENT => Some(DEPTH_ATTACHMENT),
            DEPTH_STENCIL => Some(DEPTH_STENCIL_ATTACHMENT),
            _ => None,
        }
    }
}

/// The format that every driver can read a renderable format's pixels in.
pub(super) fn read_format(format: TextureFormat) -> TextureFormat {
    match texture_format(format) {
        Some(own) if own.is_signed_integer() => TextureFormat::Rgba32Sint,
        Some(own) if own.is_integer() => TextureFormat::Rgba32Uint,
        Some(own) if own.is_float() => TextureFormat::Rgba32Float,
        Some(own) if own.channel == UNSIGNED_BYTE => TextureFormat::Rgba8Unorm,
        _ => format,
    }
}

pub(super) fn texture_target(dimension: Dimension) -> u32 {
    match dimension {
        Dimension::D2Array => TEXTURE_2D_ARRAY,
        Dimension::D3 => TEXTURE_3D,
        Dimension::Cube => TEXTURE_CUBE_MAP,
        _ => TEXTURE_2D,
    }
}

/// The type of a vertex attribute's lanes, and whether they are normalized.
pub(super) fn component(component: Component) -> (u32, bool) {
    use Component::*;
    let stored = match component {
        Uint8 | Unorm8 => UNSIGNED_BYTE,
        Sint8 | Snorm8 => BYTE,
        Uint16 | Unorm16 => UNSIGNED_SHORT,
        Sint16 | Snorm16 => SHORT,
        Float16 => HALF_FLOAT,
        Uint32 => UNSIGNED_INT,
        Sint32 => INT,
        Float32 => FLOAT,
        Unorm10_10_10_2 => UNSIGNED_INT_2_10_10_10_REV,
    };
    (stored, matches!(component, Unorm8 | Snorm8 | Unorm16 | Snorm16 | Unorm10_10_10_2))
}

pub(super) fn topology(topology: PrimitiveTopology) -> u32 {
    match topology {
        PrimitiveTopology::PointList => POINTS,
        PrimitiveTopology::LineList => LINES,
        PrimitiveTopology::LineStrip => LINE_STRIP,
        PrimitiveTopology::TriangleList => TRIANGLES,
        PrimitiveTopology::TriangleStrip => TRIANGLE_STRIP,
    }
}

pub(super) fn compare(function: CompareFunction) -> u32 {
    match function {
        CompareFunction::Never => NEVER,
        CompareFunction::Less => LESS,
        CompareFunction::Equal => EQUAL,
        CompareFunction::LessEqual => LEQUAL,
        CompareFunction::Greater => GREATER,
        CompareFunction::NotEqual => NOTEQUAL,
        CompareFunction::GreaterEqual => GEQUAL,
        CompareFunction::Always => ALWAYS,
    }
}

pub(super) fn address(mode: AddressMode) -> u32 {
    match mode {
        AddressMode::Repeat => REPEAT,
        AddressMode::MirrorRepeat => MIRRORED_REPEAT,
        _ => CLAMP_TO_EDGE,
    }
}

pub(super) fn stencil_operation(operation: StencilOperation) -> u32 {
    match operation {
        StencilOperation::Keep => KEEP,
        StencilOperation::Zero => ZERO,
        StencilOperation::Replace => REPLACE,
        StencilOperation::Invert => INVERT,
        StencilOperation::IncrementClamp => INCR,
        StencilOperation::DecrementClamp => DECR,
        StencilOperation::IncrementWrap => INCR_WRAP,
        StencilOperation::DecrementWrap => DECR_WRAP,
    }
}

pub(super) fn blend_operation(operation: BlendOperation) -> u32 {
    match operation {
        BlendOperation::Add => FUNC_ADD,
        BlendOperation::Subtract => FUNC_SUBTRACT,
        BlendOperation::ReverseSubtract => FUNC_REVERSE_SUBTRACT,
        BlendOperation::Min => MIN,
        BlendOperation::Max => MAX,
    }
}

pub(super) fn blend_factor(factor: BlendFactor) -> u32 {
    match factor {
        BlendFactor::Zero => ZERO,
        BlendFactor::One => ONE,
        BlendFactor::Src => SRC_COLOR,
        BlendFactor::OneMinusSrc => ONE_MINUS_SRC_COLOR,
        BlendFactor::SrcAlpha => SRC_ALPHA,
        BlendFactor::OneMinusSrcAlpha => ONE_MINUS_SRC_ALPHA,
        BlendFactor::Dst => DST_COLOR,
        BlendFactor::OneMinusDst => ONE_MINUS_DST_COLOR,
        BlendFactor::DstAlpha => DST_ALPHA,
        BlendFactor::OneMinusDstAlpha => ONE_MINUS_DST_ALPHA,
        BlendFactor::SrcAlphaSaturated => SRC_ALPHA_SATURATE,
        BlendFactor::Constant => CONSTANT_COLOR,
        BlendFactor::OneMinusConstant => ONE_MINUS_CONSTANT_COLOR,
        BlendFactor::Src1 => SRC1_COLOR,
        BlendFactor::OneMinusSrc1 => ONE_MINUS_SRC1_COLOR,
        BlendFactor::Src1Alpha => SRC1_ALPHA,
        BlendFactor::OneMinusSrc1Alpha => ONE_MINUS_SRC1_ALPHA,
    }
}
