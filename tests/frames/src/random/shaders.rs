//! The entries of every random draw. The model calls their helpers too.

use crate::texels::Kind;
use typeshade::{Error, prelude::*};

#[derive(Clone, Copy, Debug, GpuType)]
pub struct Corner {
    #[format(Uint8x2)]
    pub point: UVec2,
    #[format(Unorm8x4)]
    pub color: Vec4,
}

#[derive(Clone, Copy, Debug, GpuType)]
pub struct Instance {
    pub offset: UVec2,
    pub depth: f32,
    pub color: Vec4,
}

/// From a corner to a point of the viewport, in pixels.
#[derive(Clone, Copy, Debug, GpuType)]
pub struct Placement {
    pub scale: UVec2,
    /// A point wraps around here, so that it is never clipped.
    pub wrap: UVec2,
    pub shift: Vec2,
    pub viewport: Vec2,
}

#[shader]
pub fn place(corner: Corner, instance: Instance, placement: &Placement) -> Vec2 {
    let point = (corner.point * placement.scale + instance.offset) % placement.wrap;
    point.as_vec2() + placement.shift
}

/// The exclusive or of two colours of zeros and ones.
#[shader]
pub fn either(first: Vec4, second: Vec4) -> Vec4 {
    (first - second).abs()
}

/// The colour of a fragment, from that of its primitive and a texel.
#[shader]
pub fn shade(color: Vec4, texel: Vec4) -> Vec4 {
    either(color, Vec4::select(texel.cmpgt(Vec4::splat(0.5)), Vec4::ONE, Vec4::ZERO))
}

#[derive(Clone, Copy, GpuType)]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    #[interpolate(flat)]
    color: Vec4,
}

/// One buffer is both `instance` and `instances`.
#[shader(vertex)]
fn vs(
    corner: Corner,
    #[instance] instance: Instance,
    #[builtin(instance_index)] index: u32,
    #[storage] instances: &[Instance],
    #[uniform] placement: &Placement,
) -> Varyings {
    let across = place(corner, instance, placement) * 2.0 / placement.viewport;
    Varyings {
        clip: vec4(across.x - 1.0, 1.0 - across.y, instance.depth, 1.0),
        color: either(corner.color, instances[index as usize].color),
    }
}

#[shader]
fn float(color: Vec4) -> Vec4 {
    color
}

#[shader]
fn uint(color: Vec4) -> UVec4 {
    color.as_uvec4()
}

#[shader]
fn sint(color: Vec4) -> IVec4 {
    color.as_ivec4()
}

macro_rules! fragments {
    ($($entry:ident $colors:ident: $first:ident $a:ident $kind_a:ident, $second:ident $b:ident $kind_b:ident;)*) => {
        $(
            #[derive(Clone, Copy, GpuType)]
            struct $colors {
                first: $a,
                second: $b,
            }

            #[shader(fragment)]
            fn $entry(varyings: Varyings, #[texture] source: &Texture2d) -> $colors {
                let texel = source.load(varyings.clip.xy().as_uvec2() % source.size(), 0);
                let color = shade(varyings.color, texel);
                $colors { first: $first(color), second: $second(color.wzyx()) }
            }
        )*

        /// Each fragment entry, with the kinds of its two colours.
        pub const FRAGMENTS: &[(&str, [Kind; 2])] =
            &[$((stringify!($entry), [Kind::$kind_a, Kind::$kind_b])),*];

        pub fn module() -> Result<Module, Error> {
            module! { entries: [vs, $($entry),*] }
        }
    };
}

fragments! {
    floats Floats: float Vec4 Float, float Vec4 Float;
    float_and_sint FloatAndSint: float Vec4 Float, sint IVec4 Sint;
    uint_and_float UintAndFloat: uint UVec4 Uint, float Vec4 Float;
    sint_and_uint SintAndUint: sint IVec4 Sint, uint UVec4 Uint;
}
