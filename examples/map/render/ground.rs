//! All that is flat: the relief, areas and lines, and the shadows and haze that lie on them.

use super::meshes::{FillVertex, LineVertex, UNIT};
use super::style::{COVERS, STROKES, Stroke, rgb};
use super::tiles::{SIDE, Tile};
use super::view::{HAZE, IS_LIT, View};
use super::{COLOR, DEPTH_STENCIL, SAMPLES, SMOOTH};
use crate::town::{REACH, Site};
use typeshade::host::*;
use typeshade::{Error, TwoFloat, prelude::*};

const SHADOW: Vec3 = rgb(0x2b3a66);

#[derive(Clone, Copy, GpuType)]
struct Spot {
    #[builtin(position)]
    clip: Vec4,
    near: Vec3,
}

/// A square on the ground, as a strip of four vertices.
#[shader(vertex)]
fn square_vs(
    #[builtin(vertex_index)] corner: u32,
    #[uniform] view: &View,
    #[uniform] origin: TwoFloat<Vec2>,
    #[uniform] side: f32,
) -> Spot {
    let near = view.near(origin, (uvec2(corner & 1, corner >> 1).as_vec2() * side).extend(0.0));
    Spot { clip: view.clip(near), near }
}

#[shader(fragment)]
fn raster_fs(
    spot: Spot,
    #[uniform] view: &View,
    #[texture] relief: &Texture2d,
    #[sampler] smooth: &Sampler,
) -> Vec4 {
    relief.sample(smooth, (spot.near.xy() - view.town) / (2.0 * REACH) + 0.5)
}

/// Shadow, and then haze. Laying them over the finished ground spares each layer the work.
#[shader(fragment)]
fn air_fs(
    spot: Spot,
    #[uniform] view: &View,
    #[texture] shadow_map: &Texture2d<Depth>,
    #[sampler] is_lit: &ComparisonSampler,
) -> Vec4 {
    let shadow = 0.26 * (1.0 - view.sunlight(shadow_map, is_lit, spot.near));
    (SHADOW.extend(1.0) * shadow).lerp(HAZE.extend(1.0), view.haze(spot.near))
}

#[shader(vertex)]
fn fill_vs(vertex: FillVertex, #[uniform] view: &View, #[uniform] origin: TwoFloat<Vec2>) -> Vec4 {
    view.clip(view.near(origin, (vertex.position.as_vec2() * UNIT).extend(0.0)))
}

#[shader(fragment)]
fn fill_fs(#[uniform] color: Vec3) -> Vec4 {
    color.extend(1.0)
}

#[derive(Clone, Copy, GpuType)]
struct OnLine {
    #[builtin(position)]
    clip: Vec4,
    along: f32,
}

#[shader(vertex)]
fn line_vs(
    vertex: LineVertex,
    #[uniform] view: &View,
    #[uniform] origin: TwoFloat<Vec2>,
    #[uniform] stroke: &Stroke,
) -> OnLine {
    let center = view.near(origin, (vertex.position.as_vec2() * UNIT).extend(0.0));
    let width = stroke.width + stroke.extra * view.point_angle * view.eye.distance(center);
    OnLine {
        clip: view.clip(center + vertex.outwards.extend(0.0) * width / 2.0),
        along: vertex.along,
    }
}

#[shader(fragment)]
fn line_fs(line: OnLine, #[uniform] stroke: &Stroke) -> Vec4 {
    let is_gap = stroke.dash > 0.0 && (line.along / stroke.dash).fract() > 0.55;
    if is_gap { Vec4::ZERO } else { stroke.color.extend(1.0) }
}

pub fn module() -> Result<Module, Error> {
    module! {
        targets: [Wgsl, GlslEs300],
        entries: [square_vs, raster_fs, air_fs, fill_vs, fill_fs, line_vs, line_fs],
    }
}

pub struct Ground {
    relief: Texture,
    /// The south-west corner of the relief.
    corner: TwoFloat<Vec2>,
    raster: RenderPipeline<square_vs, raster_fs>,
    mask: RenderPipeline<square_vs, fill_fs>,
    fill: RenderPipeline<fill_vs, fill_fs>,
    line: RenderPipeline<line_vs, line_fs>,
    air: RenderPipeline<square_vs, air_fs>,
}

impl Ground {
    pub async fn new(gpu: &Gpu, relief: Texture, site: Site) -> Result<Self, Error> {
        let module = module()?;
        let stencil = |compare, pass_op| {
            let face = StencilFaceState { compare, pass_op, ..StencilFaceState::IGNORE };
            State::new(COLOR).samples(SAMPLES).stencil(DEPTH_STENCIL, face)
        };
        let over = BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        let square = |pass_op| {
            stencil(CompareFunction::Always, pass_op).topology(PrimitiveTopology::TriangleStrip)
        };
        let marks = square(StencilOperation::Replace).write_mask(ColorWrites::empty());
        let everywhere = square(StencilOperation::Keep);
        let within_tile = stencil(CompareFunction::Equal, StencilOperation::Keep);

        // All five start before the first is awaited, so a browser compiles them side by side.
        let raster = gpu.pipeline(square_vs::of(&module), raster_fs::of(&module), &everywhere);
        let mask = gpu.pipeline(square_vs::of(&module), fill_fs::of(&module), &marks);
        let fill = gpu.pipeline(fill_vs::of(&module), fill_fs::of(&module), &within_tile);
        let line =
            gpu.pipeline(line_vs::of(&module), line_fs::of(&module), &within_tile.blend(over));
        let air =
            gpu.pipeline(square_vs::of(&module), air_fs::of(&module), &everywhere.blend(over));
        Ok(Self {
            relief,
            corner: site.locate(Vec2::splat(-REACH)),
            raster: raster.await?,
            mask: mask.await?,
            fill: fill.await?,
            line: line.await?,
            air: air.await?,
        })
    }

    pub fn draw(
        &self,
        pass: &mut RenderPass,
        view: &View,
        tiles: &[&Tile],
        shadow_map: &Texture,
    ) -> Result<(), Error> {
        // A pipeline ignores the names that it lacks, so the first draw and the last share these.
        let whole = bind! {
            view,
            origin: self.corner,
            side: 2.0 * REACH,
            relief: &self.relief,
            smooth: SMOOTH,
            shadow_map,
            is_lit: IS_LIT,
        };
        pass.draw(&self.raster, 0..4, whole)?;
        for (number, tile) in (1..=u8::MAX).zip(tiles) {
            pass.stencil_reference(number);
            self.draw_tile(pass, view, tile)?;
        }
        pass.draw(&self.air, 0..4, whole)
    }

    /// Marks the tile's square in the stencil, and draws its layers only there. Otherwise the water
    /// of one tile would cover the bridge of the last.
    fn draw_tile(&self, pass: &mut RenderPass, view: &View, tile: &Tile) -> Result<(), Error> {
        let Tile { origin, fills, lines, .. } = tile;
        pass.draw(&self.mask, 0..4, bind! { view, origin, side: SIDE, color: Vec3::ZERO })?;
        for (cover, color) in COVERS {
            if let Some(part) = fills.part(cover) {
                pass.draw(
                    &self.fill,
                    part,
                    bind! { vertex: &fills.vertices, view, origin, color },
                )?;
            }
        }
        for (way, stroke) in STROKES {
            if let Some(part) = lines.part(way) {
                pass.draw(
                    &self.line,
                    part,
                    bind! { vertex: &lines.vertices, view, origin, stroke },
                )?;
            }
        }
        Ok(())
    }
}
