//! A town's buildings and trees. The same vertex entries draw the picture, the shadow map and the ids.

use super::meshes::{SolidVertex, UNIT, crown};
use super::style::{self, rgb};
use super::tiles::Tile;
use super::view::{HAZE, IS_LIT, View};
use super::{COLOR, DEPTH, DEPTH_STENCIL, ID, SAMPLES};
use crate::town::Tree;
use crate::town::terrain::ramp;
use typeshade::host::*;
use typeshade::{Error, TwoFloat, prelude::*};

/// The id of all that is not a building.
pub const NO_ID: u32 = u32::MAX;

const SKY_LIGHT: Vec3 = vec3(0.8, 0.82, 0.89);
const SUN_LIGHT: Vec3 = vec3(0.33, 0.28, 0.17);
const GLASS: Vec3 = rgb(0x6f8fb0);
const HIGHLIGHT: Vec3 = rgb(0xffc933);
const STOREY: f32 = 4.2;

/// One instance of the crown.
#[derive(Clone, Copy, GpuType)]
pub struct Planting {
    position: Vec2,
    radius: f32,
    #[format(Unorm8x4)]
    color: Vec4,
}

impl Planting {
    pub fn new(&Tree { position, radius, tone }: &Tree, origin: Vec2) -> Self {
        Self { position: position - origin, radius, color: style::tree(tone).extend(1.0) }
    }
}

#[derive(Clone, Copy, GpuType)]
struct Surface {
    #[builtin(position)]
    clip: Vec4,
    near: Vec3,
    /// Its W is 1 on a wall with windows.
    normal: Vec4,
    color: Vec3,
    #[interpolate(flat, either)]
    id: u32,
}

#[shader(vertex)]
fn building_vs(
    vertex: SolidVertex,
    #[uniform] view: &View,
    #[uniform] origin: TwoFloat<Vec2>,
) -> Surface {
    let SolidVertex { position, normal, color } = vertex;
    let near = view.near(origin, position.xyz().as_vec3() * UNIT);
    Surface { clip: view.clip(near), near, normal, color: color.xyz(), id: position.w as u32 }
}

#[shader(vertex)]
fn tree_vs(
    normal: Vec3,
    #[instance] tree: Planting,
    #[uniform] view: &View,
    #[uniform] origin: TwoFloat<Vec2>,
) -> Surface {
    let near =
        view.near(origin, tree.position.extend(0.0) + (normal + Vec3::Z * 0.9) * tree.radius);
    Surface {
        clip: view.clip(near),
        near,
        normal: normal.extend(0.0),
        color: tree.color.xyz(),
        id: NO_ID,
    }
}

#[shader(fragment)]
fn lit_fs(
    surface: Surface,
    #[uniform] view: &View,
    #[uniform] selected: u32,
    #[texture] shadow_map: &Texture2d<Depth>,
    #[sampler] is_lit: &ComparisonSampler,
) -> Vec4 {
    let Surface { near, id, .. } = surface;
    let normal = surface.normal.xyz().normalize();

    // Bands of windows, which fade before they are thin enough to flicker.
    let storeys = near.z / STOREY;
    let band = ramp(0.32, 0.18, (storeys.fract() - 0.5).abs());
    let glass = band.lerp(0.5, ramp(0.3, 0.6, fwidth(storeys))) * surface.normal.w;
    let paint = if id == selected && id != NO_ID { HIGHLIGHT } else { surface.color };
    let color = paint.lerp(GLASS, 0.22 * glass);

    // Stepping off the surface keeps it from shadowing itself.
    let sunlight = view.sunlight(shadow_map, is_lit, near + normal * view.distance * 0.0008);
    let openness =
        (0.86 + 0.14 * ramp(0.0, 9.0, near.z)) * (0.97 + 0.03 * normal.z - 0.05 * normal.x);
    let light = SKY_LIGHT * openness + SUN_LIGHT * sunlight * normal.dot(view.sun).max(0.0);
    (color * light).lerp(HAZE, view.haze(near)).extend(1.0)
}

#[shader(fragment)]
fn id_fs(surface: Surface) -> u32 {
    surface.id
}

pub fn module() -> Result<Module, Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [building_vs, tree_vs, lit_fs, id_fs] }
}

pub struct Solids {
    crown: Buffer<Vec3>,
    crown_indices: Indices<u16>,
    buildings: RenderPipeline<building_vs, lit_fs>,
    trees: RenderPipeline<tree_vs, lit_fs>,
    building_shadows: RenderPipeline<building_vs>,
    tree_shadows: RenderPipeline<tree_vs>,
    ids: RenderPipeline<building_vs, id_fs>,
}

impl Solids {
    pub async fn new(gpu: &Gpu) -> Result<Self, Error> {
        let module = module()?;
        let solid = |state: State, format| {
            state.depth(format, CompareFunction::Less, true).cull(Face::Back)
        };
        let lit = solid(State::new(COLOR), DEPTH_STENCIL).samples(SAMPLES);
        let shadow = solid(State::default(), DEPTH).depth_bias(DEPTH, 2, 1.5);

        let buildings = gpu.pipeline(building_vs::of(&module), lit_fs::of(&module), &lit);
        let trees = gpu.pipeline(tree_vs::of(&module), lit_fs::of(&module), &lit);
        let building_shadows = gpu.depth_pipeline(building_vs::of(&module), &shadow);
        let tree_shadows = gpu.depth_pipeline(tree_vs::of(&module), &shadow);
        let ids = gpu.pipeline(
            building_vs::of(&module),
            id_fs::of(&module),
            &solid(State::new(ID), DEPTH),
        );
        let crown = crown();
        Ok(Self {
            crown: gpu.vertices(&crown.vertices)?,
            crown_indices: gpu.indices(&crown.indices)?,
            buildings: buildings.await?,
            trees: trees.await?,
            building_shadows: building_shadows.await?,
            tree_shadows: tree_shadows.await?,
            ids: ids.await?,
        })
    }

    fn crowns(&self, tile: &Tile) -> Draw<'_> {
        Draw::indexed(&self.crown_indices).instances(0..tile.trees.len() as u32)
    }

    pub fn draw(
        &self,
        pass: &mut RenderPass,
        view: &View,
        tiles: &[&Tile],
        shadow_map: &Texture,
        selected: Option<usize>,
    ) -> Result<(), Error> {
        for tile in tiles {
            let bindings = bind! {
                vertex: &tile.buildings,
                origin: tile.origin,
                normal: &self.crown,
                tree: &tile.trees,
                view,
                selected: selected.map_or(NO_ID, |id| id as u32),
                shadow_map,
                is_lit: IS_LIT,
            };
            pass.draw(&self.buildings, Draw::indexed(&tile.building_indices), bindings)?;
            pass.draw(&self.trees, self.crowns(tile), bindings)?;
        }
        Ok(())
    }

    pub fn draw_shadows(
        &self,
        pass: &mut RenderPass,
        view: &View,
        tiles: &[&Tile],
    ) -> Result<(), Error> {
        for tile in tiles {
            let bindings = bind! { vertex: &tile.buildings, origin: tile.origin, view };
            pass.draw(&self.building_shadows, Draw::indexed(&tile.building_indices), bindings)?;
            let bindings =
                bind! { normal: &self.crown, tree: &tile.trees, origin: tile.origin, view };
            pass.draw(&self.tree_shadows, self.crowns(tile), bindings)?;
        }
        Ok(())
    }

    pub fn draw_ids(
        &self,
        pass: &mut RenderPass,
        view: &View,
        tiles: &[&Tile],
    ) -> Result<(), Error> {
        tiles.iter().try_for_each(|tile| {
            let bindings = bind! { vertex: &tile.buildings, origin: tile.origin, view };
            pass.draw(&self.ids, Draw::indexed(&tile.building_indices), bindings)
        })
    }
}
