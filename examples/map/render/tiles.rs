//! Cuts the town into square tiles, and puts each on the device.
//!
//! A flat feature goes whole into every tile that it touches, and the stencil trims it when it is
//! drawn. A building or a tree belongs to the one tile that its middle is in.

use super::meshes::{FillVertex, LineVertex, Mesh, SolidVertex};
use super::solids::Planting;
use super::view::View;
use crate::town::{Cover, REACH, Town, Way, middle};
use std::collections::BTreeMap;
use std::ops::Range;
use typeshade::host::*;
use typeshade::{Error, TwoFloat, prelude::*};

/// The side of a tile, in metres.
pub const SIDE: f32 = 512.0;
const ACROSS: u32 = (2.0 * REACH / SIDE) as u32;

/// How far a road's edge or a building may reach past the points that chose its tile.
const MARGIN: f32 = 40.0;
const TALLEST: f32 = 180.0;

pub struct Tile {
    /// Its south-west corner.
    pub origin: TwoFloat<Vec2>,
    pub fills: Layers<Cover, FillVertex>,
    pub lines: Layers<Way, LineVertex>,
    pub buildings: Buffer<SolidVertex>,
    pub building_indices: Indices<u16>,
    pub trees: Buffer<Planting>,
}

/// Several meshes that share one buffer of vertices and one of indices.
pub struct Layers<K, V> {
    pub vertices: Buffer<V>,
    indices: Indices<u16>,
    /// The indices of each mesh, and its first vertex.
    parts: BTreeMap<K, (Range<u32>, i32)>,
}

impl<K: Ord, V: GpuType + Sync> Layers<K, V> {
    fn upload(gpu: &Gpu, meshes: BTreeMap<K, Mesh<V>>) -> Result<Self, Error> {
        let mut all = Mesh::default();
        let mut parts = BTreeMap::new();
        for (key, mesh) in meshes {
            let first = all.indices.len() as u32;
            parts
                .insert(key, (first..first + mesh.indices.len() as u32, all.vertices.len() as i32));
            all.vertices.extend(mesh.vertices);
            all.indices.extend(mesh.indices);
        }
        Ok(Self {
            vertices: gpu.vertices(&all.vertices)?,
            indices: gpu.indices(&all.indices)?,
            parts,
        })
    }

    /// The draw of one mesh, if the tile has it.
    pub fn part(&self, key: K) -> Option<Draw<'_>> {
        let (range, first_vertex) = self.parts.get(&key)?;
        Some(Draw::indexed(&self.indices).range(range.clone()).base_vertex(*first_vertex))
    }
}

#[derive(Default)]
struct Draft {
    fills: BTreeMap<Cover, Mesh<FillVertex>>,
    lines: BTreeMap<Way, Mesh<LineVertex>>,
    buildings: Mesh<SolidVertex>,
    trees: Vec<Planting>,
}

fn cell_of(point: Vec2) -> UVec2 {
    ((point + REACH) / SIDE).as_uvec2().min(UVec2::splat(ACROSS - 1))
}

fn origin_of(cell: UVec2) -> Vec2 {
    cell.as_vec2() * SIDE - REACH
}

/// The cells that the box around some points touches.
fn cells_under(points: &[Vec2]) -> impl Iterator<Item = UVec2> {
    let first = cell_of(points.iter().copied().fold(Vec2::MAX, Vec2::min) - MARGIN);
    let last = cell_of(points.iter().copied().fold(Vec2::MIN, Vec2::max) + MARGIN);
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| uvec2(x, y)))
}

pub fn cut(gpu: &Gpu, town: &Town) -> Result<Vec<Tile>, Error> {
    let mut drafts = BTreeMap::<[u32; 2], Draft>::new();
    for area in &town.areas {
        for cell in cells_under(&area.outline) {
            let fills = &mut drafts.entry(cell.into()).or_default().fills;
            fills.entry(area.cover).or_default().add(area, origin_of(cell));
        }
    }
    for line in &town.lines {
        for cell in cells_under(&line.points) {
            let lines = &mut drafts.entry(cell.into()).or_default().lines;
            lines.entry(line.way).or_default().add(line, origin_of(cell));
        }
    }
    for (id, building) in town.buildings.iter().enumerate() {
        let cell = cell_of(middle(&building.outline));
        let buildings = &mut drafts.entry(cell.into()).or_default().buildings;
        buildings.add(building, id, origin_of(cell));
    }
    for tree in &town.trees {
        let cell = cell_of(tree.position);
        drafts.entry(cell.into()).or_default().trees.push(Planting::new(tree, origin_of(cell)));
    }

    let upload = |(cell, draft): ([u32; 2], Draft)| {
        Ok(Tile {
            origin: town.site.locate(origin_of(cell.into())),
            fills: Layers::upload(gpu, draft.fills)?,
            lines: Layers::upload(gpu, draft.lines)?,
            buildings: gpu.vertices(&draft.buildings.vertices)?,
            building_indices: gpu.indices(&draft.buildings.indices)?,
            trees: gpu.vertices(&draft.trees)?,
        })
    };
    drafts.into_iter().map(upload).collect()
}

/// The tiles whose boxes are not wholly beyond one side of a view.
pub fn visible<'a>(tiles: &'a [Tile], view: &View) -> Vec<&'a Tile> {
    let size = Vec2::splat(SIDE + 2.0 * MARGIN).extend(TALLEST);
    let is_visible = |tile: &&Tile| {
        let corners: [Vec4; 8] = std::array::from_fn(|at| {
            let corner = (UVec3::splat(at as u32) >> uvec3(0, 1, 2)) & 1;
            view.clip(view.near(tile.origin, corner.as_vec3() * size - vec3(MARGIN, MARGIN, 0.0)))
        });
        let sides = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
        sides.iter().all(|side| corners.iter().any(|clip| side.dot(clip.xy()) <= clip.w))
    };
    tiles.iter().filter(is_visible).collect()
}
