//! The glyph atlas, in which each texel has its distance from the nearest stroke.
//!
//! Each segment of the font is drawn over its glyph's cell, and blending keeps the least distance.

use super::font::Glyph;
use typeshade::host::*;
use typeshade::{Error, prelude::*};

const FORMAT: TextureFormat = TextureFormat::R8Unorm;
const CELLS: u32 = 8;
const CELL_TEXELS: u32 = 64;

/// The side of a cell, and its bottom left corner, in the font's units.
const CELL_SIDE: f32 = 22.0;
const CELL_CORNER: Vec2 = vec2(-4.0, -7.0);

/// The distance that a texel of 1 stands for, in the font's units.
pub const SPREAD: f32 = 4.0;

/// One of the four corners of a glyph's cell: where it is in the glyph, and where in the atlas.
#[shader]
pub fn cell_corner(cell: u32, corner: u32) -> (Vec2, Vec2) {
    let corner = uvec2(corner & 1, corner >> 1).as_vec2();
    let in_atlas = (uvec2(cell % CELLS, cell / CELLS).as_vec2() + corner) / CELLS as f32;
    (CELL_CORNER + corner * CELL_SIDE, in_atlas)
}

#[derive(Clone, Copy, GpuType)]
struct Segment {
    cell: u32,
    from: Vec2,
    to: Vec2,
}

#[derive(Clone, Copy, GpuType)]
struct NearSegment {
    #[builtin(position)]
    clip: Vec4,
    /// Both are measured from the segment's start.
    point: Vec2,
    end: Vec2,
}

#[shader(vertex)]
fn segment_vs(#[builtin(vertex_index)] corner: u32, #[instance] segment: Segment) -> NearSegment {
    let (point, in_atlas) = cell_corner(segment.cell, corner);
    let clip = ((in_atlas * 2.0 - 1.0) * vec2(1.0, -1.0)).extend(0.0).extend(1.0);
    NearSegment { clip, point: point - segment.from, end: segment.to - segment.from }
}

#[shader(fragment)]
fn distance_fs(near: NearSegment) -> Vec4 {
    let along = (near.point.dot(near.end) / near.end.length_squared()).clamp(0.0, 1.0);
    Vec4::splat(near.point.distance(near.end * along) / SPREAD)
}

pub fn module() -> Result<Module, Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [segment_vs, distance_fs] }
}

/// An atlas with a cell for each glyph, in order.
pub async fn atlas(gpu: &Gpu, glyphs: &[Glyph]) -> Result<Texture, Error> {
    let module = module()?;
    let least = BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Min,
    };
    let state = State::new(FORMAT)
        .blend(BlendState { color: least, alpha: least })
        .topology(PrimitiveTopology::TriangleStrip);
    let pipeline = gpu.pipeline(segment_vs::of(&module), distance_fs::of(&module), &state).await?;

    let segments = Vec::from_iter((0..).zip(glyphs).flat_map(|(cell, glyph)| {
        glyph.segments.iter().map(move |&[from, to]| Segment { cell, from, to })
    }));
    let quads = Draw::vertices(0..4).instances(0..segments.len() as u32);
    let atlas = gpu.texture(TextureDescriptor::d2([CELLS * CELL_TEXELS; 2], FORMAT))?;
    gpu.pass([atlas.clear(1.0)])?.draw(&pipeline, quads, bind! { segment: segments })?;
    Ok(atlas)
}
