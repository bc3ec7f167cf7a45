//! The town is planned with a straight river and a straight coast, and bent as each thing is added.

use super::polygon::Polygon;
use super::*;

/// The quays are this far either side of the river's middle, which is at Y = 0.
pub const QUAY: f32 = 74.0;
/// The X of the road along the coast.
pub const SEAFRONT: f32 = 700.0;

const STEMS: [&str; 37] = [
    "Alder", "Beacon", "Cooper", "Dove", "Elm", "Fuller", "Garnet", "Heron", "Ivy", "Juniper",
    "Kiln", "Lantern", "Mill", "Nettle", "Orchard", "Pilot", "Quarry", "Rope", "Salt", "Tanner",
    "Union", "Vine", "Willow", "Yarrow", "Amber", "Bell", "Cedar", "Drover", "Ember", "Fox",
    "Glover", "Hazel", "Lark", "Maple", "Otter", "Rowan", "Swan",
];

pub struct Plan {
    pub town: Town,
    rolls: u32,
}

/// Makes a wave of the X axis, and turns what is near it so that right angles stay nearly right.
fn wave(point: Vec2, height: f32, length: f32, phase: f32) -> Vec2 {
    let (sin, cos) = (point.x / length + phase).sin_cos();
    let nearness = (-(point.y / 520.0).powi(2)).exp();
    point + vec2(-cos * point.y / length, sin) * height * nearness
}

/// Adds points to a path, so that it can bend.
fn subdivide(sides: impl Iterator<Item = [Vec2; 2]>) -> impl Iterator<Item = Vec2> {
    sides.flat_map(|[from, to]| {
        let count = (from.distance(to) / 35.0).ceil();
        (0..count as u32).map(move |at| from.lerp(to, at as f32 / count))
    })
}

impl Plan {
    pub fn new(seed: u32) -> Self {
        Self { town: Town { terrain: Terrain { seed }, ..Town::default() }, rolls: 0 }
    }

    pub fn random(&mut self, least: f32, most: f32) -> f32 {
        self.rolls += 1;
        least.lerp(most, self.town.terrain.random(self.rolls))
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.random(0.0, 1.0) < probability
    }

    /// From the plan to the world.
    pub fn bend(&self, point: Vec2) -> Vec2 {
        let phase = self.town.terrain.random(0) * std::f32::consts::TAU;
        let coast = Vec2::X * SEAFRONT;
        let with_river = wave(point, 80.0, 250.0, phase);
        wave((with_river - coast).yx(), 70.0, 310.0, 2.0 * phase).yx() + coast
    }

    pub fn area(&mut self, cover: Cover, polygon: &Polygon) {
        if polygon.area() > 20.0 {
            let outline = subdivide(sides(&polygon.0)).map(|point| self.bend(point)).collect();
            self.town.areas.push(Area { cover, outline });
        }
    }

    pub fn line(&mut self, way: Way, path: &[Vec2]) {
        let points = subdivide(path.windows(2).map(|ends| [ends[0], ends[1]]));
        let points = points.chain(path.last().copied()).map(|point| self.bend(point)).collect();
        self.town.lines.push(Line { way, points });
    }

    pub fn building(&mut self, architecture: Architecture, lot: &Polygon, height: f32) {
        if lot.area() > 70.0 && lot.0.iter().all(|&corner| country::is_clear(corner)) {
            let outline = lot.0.iter().map(|&corner| self.bend(corner)).collect();
            let tone = self.random(0.0, 1.0);
            self.town.buildings.push(Building { architecture, outline, height, tone });
        }
    }

    pub fn tree(&mut self, point: Vec2) {
        if country::is_clear(point) {
            let radius = self.random(3.6, 6.4);
            let tone = self.random(0.0, 1.0);
            self.town.trees.push(Tree { position: self.bend(point), radius, tone });
        }
    }

    /// Names a place with the next stem and one of some endings.
    pub fn name(&mut self, kind: Named, endings: &[&str], point: Vec3, along: Vec2) {
        let earlier = self.town.names.iter().filter(|name| name.kind == kind).count();
        let first = (self.town.terrain.random(kind as u32) * STEMS.len() as f32) as usize;
        let stem = STEMS[(first + earlier * 5) % STEMS.len()];
        let text = format!("{stem}{}", endings[earlier % endings.len()]);
        let position = self.bend(point.xy());
        let direction = (self.bend(point.xy() + along) - position).normalize_or_zero();
        self.town.names.push(Name { kind, text, position: position.extend(point.z), direction });
    }
}
