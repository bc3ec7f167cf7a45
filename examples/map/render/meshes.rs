//! Makes triangles of the town's features. Each vertex says how it is packed on the device.

use super::style;
use crate::town::{Architecture, Area, Building, Line, middle, sides};
use std::f32::consts::{PI, TAU};
use typeshade::prelude::*;

/// Positions are whole numbers of these, in metres, from a tile's corner.
pub const UNIT: f32 = 0.125;

/// 4 bytes.
#[derive(Clone, Copy, GpuType)]
pub struct FillVertex {
    #[format(Sint16x2)]
    pub position: IVec2,
}

/// 12 bytes. A line has no width until it is drawn, so one mesh serves a road and its casing.
#[derive(Clone, Copy, GpuType)]
pub struct LineVertex {
    #[format(Sint16x2)]
    pub position: IVec2,
    /// From the line's middle towards its edge.
    #[format(Snorm16x2)]
    pub outwards: Vec2,
    /// Metres from the line's start.
    pub along: f32,
}

/// 16 bytes.
#[derive(Clone, Copy, GpuType)]
pub struct SolidVertex {
    /// X, Y, Z, and the building's id.
    #[format(Sint16x4)]
    pub position: IVec4,
    /// Its W is 1 on a wall with windows.
    #[format(Snorm8x4)]
    pub normal: Vec4,
    #[format(Unorm8x4)]
    pub color: Vec4,
}

pub struct Mesh<V> {
    pub vertices: Vec<V>,
    pub indices: Vec<u16>,
}

impl<V> Default for Mesh<V> {
    fn default() -> Self {
        Self { vertices: Vec::new(), indices: Vec::new() }
    }
}

impl<V> Mesh<V> {
    /// Adds vertices, and gives their indices.
    fn extend(&mut self, vertices: impl IntoIterator<Item = V>) -> std::ops::Range<u16> {
        let first = self.vertices.len() as u16;
        self.vertices.extend(vertices);
        first..self.vertices.len().try_into().expect("16 bits index a tile")
    }

    /// Triangles that all share the first vertex.
    fn fan(&mut self, vertices: impl IntoIterator<Item = V>) {
        let added = self.extend(vertices);
        for third in added.start + 2..added.end {
            self.indices.extend_from_slice(&[added.start, third - 1, third]);
        }
    }

    /// A band of quads, from pairs of vertices.
    fn band(&mut self, vertices: impl IntoIterator<Item = V>) {
        for at in self.extend(vertices).step_by(2).skip(1) {
            self.indices.extend_from_slice(&[at - 2, at - 1, at, at, at - 1, at + 1]);
        }
    }
}

/// It rounds before it subtracts, so that two tiles agree on a point that they share.
fn in_units(point: Vec2, origin: Vec2) -> IVec2 {
    ((point / UNIT).round() - origin / UNIT).as_ivec2()
}

impl Mesh<FillVertex> {
    pub fn add(&mut self, Area { outline, .. }: &Area, origin: Vec2) {
        let points =
            [middle(outline)].into_iter().chain(outline.iter().copied()).chain([outline[0]]);
        self.fan(points.map(|point| FillVertex { position: in_units(point, origin) }));
    }
}

impl Mesh<LineVertex> {
    pub fn add(&mut self, Line { points, .. }: &Line, origin: Vec2) {
        let last = points.len() - 1;
        let mut along = 0.0;
        let mut edges = Vec::new();
        for (at, &point) in points.iter().enumerate() {
            let before = points[at.saturating_sub(1)];
            let left = (points[(at + 1).min(last)] - before).normalize_or_zero().perp();
            along += point.distance(before);
            let vertex =
                |outwards| LineVertex { position: in_units(point, origin), outwards, along };
            edges.extend([left, -left].map(vertex));
            if at == 0 || at == last {
                let round_cap =
                    (0..10).map(|step| Vec2::from_angle(step as f32 * TAU / 10.0).rotate(left));
                self.fan(round_cap.map(vertex));
            }
        }
        self.band(edges);
    }
}

/// A face for each wall, which rises to a ridge that runs along the longest.
fn hipped_roof(outline: &[Vec2], eaves: f32) -> Vec<Vec<Vec3>> {
    let walls = sides(outline).map(|[from, to]| to - from);
    let longest = walls.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    let half_ridge = longest.normalize_or_zero() * (longest.length() / 2.0 - 4.5).max(0.5);
    let center = middle(outline);
    let top = |corner: Vec2| {
        let nearer_end = center + half_ridge * (corner - center).dot(half_ridge).signum();
        nearer_end.extend(eaves + 4.0)
    };
    let face =
        |[from, to]: [Vec2; 2]| vec![from.extend(eaves), to.extend(eaves), top(to), top(from)];
    sides(outline).map(face).collect()
}

fn roof(&Building { architecture, ref outline, height, .. }: &Building) -> Vec<Vec<Vec3>> {
    match architecture {
        Architecture::House | Architecture::Terrace => hipped_roof(outline, height),
        _ => vec![outline.iter().map(|corner| corner.extend(height)).collect()],
    }
}

impl Mesh<SolidVertex> {
    pub fn add(&mut self, building: &Building, id: usize, origin: Vec2) {
        let Building { architecture, height, tone, .. } = *building;
        let mut add_face = |corners: &[Vec3], color: Vec3, has_windows: bool| {
            let across = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
            let normal = across.normalize_or(Vec3::Z).extend(has_windows.into());
            self.fan(corners.iter().map(|corner| {
                let IVec2 { x, y } = in_units(corner.xy(), origin);
                let position = ivec4(x, y, (corner.z / UNIT) as i32, id as i32);
                SolidVertex { position, normal, color: color.extend(1.0) }
            }));
        };

        let [wall_color, roof_color] = style::building(architecture, tone);
        for [from, to] in sides(&building.outline) {
            let wall = [from.extend(0.0), to.extend(0.0), to.extend(height), from.extend(height)];
            add_face(&wall, wall_color, architecture != Architecture::House);
        }
        for face in roof(building) {
            add_face(&face, roof_color, false);
        }
    }
}

/// The crown of a tree: a ball with a radius of 1 and no underside. Each vertex is its own normal.
pub fn crown() -> Mesh<Vec3> {
    let point = |ring: u32, step: u32| {
        let (radius, height) = (ring as f32 * PI / 4.0).sin_cos();
        (Vec2::from_angle((step as f32 + ring as f32 / 2.0) * TAU / 6.0) * radius).extend(height)
    };
    let mut mesh = Mesh::default();
    for ring in 0..3 {
        mesh.band((0..=6).flat_map(|step| [point(ring, step), point(ring + 1, step)]));
    }
    mesh
}
