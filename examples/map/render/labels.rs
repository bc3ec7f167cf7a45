//! Names on the map. Kernels place them and hide those that collide, and a draw reads the result
//! where it lies on the device.

use super::font::{self, CAPITAL_HEIGHT, Glyph};
use super::glyphs::{self, SPREAD, cell_corner};
use super::view::View;
use super::{COLOR, SMOOTH, style};
use crate::town::{Name, Site, Town};
use typeshade::host::*;
use typeshade::{Error, TwoFloat, prelude::*};

/// The points that are kept free around a label.
const PADDING: f32 = 7.0;
/// The width of the pale rim around a stroke, in the font's units.
const HALO: f32 = 1.7;
/// See [`settle`]. It must be odd.
const ROUNDS: u32 = 3;

#[derive(Clone, Copy, GpuType)]
struct Label {
    place: TwoFloat<Vec2>,
    height: f32,
    /// The way that it runs on the ground, or zero.
    direction: Vec2,
    range: f32,
    /// The points from its position to its middle, along the text.
    shift: f32,
    /// Half of its width and height, in points.
    extent: Vec2,
    /// The points in one of the font's units.
    scale: f32,
    color: Vec3,
    weight: f32,
    slant: f32,
}

#[derive(Clone, Copy, GpuType)]
struct Letter {
    #[format(Uint16)]
    label: u32,
    #[format(Uint16)]
    cell: u32,
    /// From the middle of its label, in the font's units.
    offset: f32,
}

/// A label's box on the screen, in pixels.
#[derive(Clone, Copy, GpuType)]
pub struct Placement {
    center: Vec2,
    /// Along the text, of unit length.
    axis: Vec2,
    extent: Vec2,
    is_in_view: bool,
    is_shown: bool,
}

#[shader]
impl Placement {
    /// How far the box reaches from its centre in some direction.
    fn reach(&self, direction: Vec2) -> f32 {
        self.extent.dot(vec2(self.axis.dot(direction), self.axis.perp_dot(direction)).abs())
    }

    fn overlaps(&self, other: &Self) -> bool {
        let gap = other.center - self.center;
        let meets = |axis: Vec2| gap.dot(axis).abs() < self.reach(axis) + other.reach(axis);
        meets(self.axis) && meets(self.axis.perp()) && meets(other.axis) && meets(other.axis.perp())
    }
}

#[kernel]
fn project(i: usize, labels: &[Label], view: &View) -> Placement {
    let Label { place, height, direction, range, shift, extent, .. } = labels[i];
    let position = view.near(place, Vec3::Z * height);
    let anchor = view.pixel(position);
    let mut axis = Vec2::X;
    if direction != Vec2::ZERO {
        let ahead = view.pixel(position + direction.extend(0.0) * 10.0) - anchor;
        // Text is never upside down.
        axis = ahead.normalize() * ahead.x.signum();
    }
    let center = anchor + axis * shift * view.density;
    let extent = (extent + PADDING) * view.density;
    let mut placement =
        Placement { center: center.round(), axis, extent, is_in_view: false, is_shown: false };
    let reach = vec2(placement.reach(Vec2::X), placement.reach(Vec2::Y));
    let fits = center.cmpgt(reach).all() && (center + reach).cmplt(view.size).all();
    let is_near = view.clip(position).w > 0.0 && view.eye.distance(position) < range;
    placement.is_in_view = fits && is_near && view.haze(position) < 0.7;
    placement.is_shown = placement.is_in_view;
    placement
}

/// Shows a label unless a more important one that was shown covers it.
///
/// The first round hides too many, as labels yield to others that are then hidden themselves. The
/// second brings too many back. After any odd round none overlap, and each is nearer to the best.
#[kernel]
fn settle(i: usize, placements: &[Placement]) -> Placement {
    let own = placements[i];
    let is_covered = placements[..i].iter().any(|other| other.is_shown && own.overlaps(other));
    Placement { is_shown: own.is_in_view && !is_covered, ..own }
}

#[derive(Clone, Copy, GpuType)]
struct Ink {
    #[builtin(position)]
    clip: Vec4,
    in_atlas: Vec2,
    color: Vec3,
    weight: f32,
    /// The pixels in one of the font's units.
    scale: f32,
}

#[shader(vertex)]
fn letter_vs(
    #[builtin(vertex_index)] corner: u32,
    #[instance] letter: Letter,
    #[uniform] view: &View,
    #[storage] labels: &[Label],
    #[storage] placements: &[Placement],
) -> Ink {
    let Label { color, weight, slant, scale, .. } = labels[letter.label as usize];
    let Placement { center, axis, is_shown, .. } = placements[letter.label as usize];
    let (point, in_atlas) = cell_corner(letter.cell, corner);
    let rise = point.y - CAPITAL_HEIGHT / 2.0;
    let in_label = vec2(letter.offset + point.x + slant * rise / CAPITAL_HEIGHT, -rise);
    let scale = scale * view.density;
    let pixel = center + axis.rotate(in_label) * scale;
    // A hidden letter's corners all meet, so it covers nothing.
    let clip =
        if is_shown { (pixel / view.size * 2.0 - 1.0) * vec2(1.0, -1.0) } else { Vec2::ZERO };
    Ink { clip: clip.extend(0.0).extend(1.0), in_atlas, color, weight, scale }
}

#[shader(fragment)]
fn letter_fs(
    ink: Ink,
    #[texture] atlas: &Texture2d,
    #[sampler] smooth: &Sampler,
    #[uniform] is_halo: bool,
) -> Vec4 {
    let distance = atlas.sample(smooth, ink.in_atlas).x * SPREAD;
    let within = |radius: f32| ((radius - distance) * ink.scale + 0.5).clamp(0.0, 1.0);
    let radius = ink.weight / 2.0;
    if is_halo {
        Vec4::splat(0.9 * within(radius + HALO))
    } else {
        ink.color.extend(1.0) * within(radius)
    }
}

pub fn module() -> Result<Module, Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [letter_vs, letter_fs] }
}

/// Sets a name in type. A character that the font lacks is left out.
fn typeset(name: &Name, site: Site, label: u32, font: &[Glyph]) -> (Label, Vec<Letter>) {
    let style::Lettering { color, size, weight, spacing, slant, is_capitals, has_dot, range } =
        style::lettering(name.kind);
    let text = if is_capitals { name.text.to_uppercase() } else { name.text.clone() };
    let characters = has_dot.then_some('•').into_iter().chain(text.chars());
    let mut letters = Vec::new();
    let mut pen = 0.0;
    for cell in
        characters.filter_map(|wanted| font.iter().position(|glyph| glyph.character == wanted))
    {
        letters.push(Letter { label, cell: cell as u32, offset: pen });
        pen += font[cell].width + spacing;
    }
    let width = pen - spacing;
    letters.iter_mut().for_each(|letter| letter.offset -= width / 2.0);

    let scale = size / CAPITAL_HEIGHT;
    let extent = vec2(width * scale, size) / 2.0;
    // A dot marks the place itself.
    let shift = if has_dot { extent.x - size / 5.0 } else { 0.0 };
    let Name { position, direction, .. } = *name;
    let place = site.locate(position.xy());
    let height = position.z;
    (Label { place, height, direction, range, shift, extent, scale, color, weight, slant }, letters)
}

pub struct Labels {
    runner: Runner,
    labels: Buffer<Label>,
    letters: Buffer<Letter>,
    atlas: Texture,
    pipeline: RenderPipeline<letter_vs, letter_fs>,
}

impl Labels {
    pub async fn new(gpu: &Gpu, town: &Town) -> Result<Self, Error> {
        let module = module()?;
        let state = State::new(COLOR)
            .blend(BlendState::PREMULTIPLIED_ALPHA_BLENDING)
            .topology(PrimitiveTopology::TriangleStrip);
        let font = font::glyphs();
        let (labels, letters): (Vec<_>, Vec<_>) =
            (0..).zip(&town.names).map(|(at, name)| typeset(name, town.site, at, &font)).unzip();
        Ok(Self {
            runner: gpu.runner()?,
            labels: gpu.buffer(&labels)?,
            letters: gpu.vertices(&letters.concat())?,
            atlas: glyphs::atlas(gpu, &font).await?,
            pipeline: gpu.pipeline(letter_vs::of(&module), letter_fs::of(&module), &state).await?,
        })
    }

    pub fn place(&self, view: &View) -> Result<Buffer<Placement>, Error> {
        let count = self.labels.len();
        let mut placements = project::launch(&self.runner, count, &self.labels, view)?;
        for _ in 0..ROUNDS {
            placements = settle::launch(&self.runner, count, &placements)?;
        }
        Ok(placements)
    }

    /// Draws all halos first, so that none covers the letter before it.
    pub fn draw(
        &self,
        pass: &mut RenderPass,
        view: &View,
        placements: &Buffer<Placement>,
    ) -> Result<(), Error> {
        let Self { labels, letters, atlas, .. } = self;
        for is_halo in [true, false] {
            let quads = Draw::vertices(0..4).instances(0..letters.len() as u32);
            let bindings =
                bind! { letter: letters, view, labels, placements, atlas, smooth: SMOOTH, is_halo };
            pass.draw(&self.pipeline, quads, bindings)?;
        }
        Ok(())
    }
}
