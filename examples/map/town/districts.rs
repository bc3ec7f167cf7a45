//! Divides the land into districts, each with a grid of streets at an angle of its own.

use super::plan::{Plan, QUAY, SEAFRONT};
use super::polygon::Polygon;
use super::*;

/// Where the towers are.
pub const DOWNTOWN: Vec2 = vec2(330.0, 230.0);

const SPACING: f32 = 440.0;

/// The land that is nearer to one site than to any other, on its side of the river.
fn territory(site: Vec2, sites: &[Vec2]) -> Polygon {
    let world = Polygon::rectangle(Vec2::ZERO, Vec2::X, Vec2::splat(2.0 * REACH));
    let bank = world.before(Vec2::X, SEAFRONT).beyond(Vec2::Y * site.y.signum(), QUAY);
    sites.iter().filter(|&&other| other != site).fold(bank, |land, &other| {
        let axis = (other - site).normalize();
        land.before(axis, site.midpoint(other).dot(axis))
    })
}

impl Plan {
    pub(super) fn add_districts(&mut self) {
        let sites = self.sites();
        let mut avenues = Vec::new();
        for &site in &sites {
            let land = territory(site, &sites);
            let from_town = ((site - vec2(300.0, -40.0)) * vec2(0.72, 1.0)).length();
            if from_town < 740.0 {
                self.add_streets(&land, site);
                avenues.extend(sides(&land.0));
            } else {
                self.add_fields(&land, site);
            }
        }
        self.add_avenues(&avenues);
    }

    /// Those beside the river mirror each other, so that their borders meet at bridges.
    fn sites(&mut self) -> Vec<Vec2> {
        let mut sites = Vec::new();
        for column in 0..6 {
            let x = SEAFRONT - SPACING * (column as f32 + 0.5);
            let beside_river = vec2(x + self.random(-60.0, 60.0), 250.0);
            for side in [-1.0, 1.0] {
                sites.push(beside_river * vec2(1.0, side));
                for row in 1..4 {
                    let shift = vec2(self.random(-170.0, 110.0), self.random(-60.0, 60.0));
                    sites.push(vec2(x, side * (210.0 + 400.0 * row as f32)) + shift);
                }
            }
        }
        sites
    }

    /// Two districts that share a border have both given it.
    fn add_avenues(&mut self, borders: &[[Vec2; 2]]) {
        for (at, &[from, to]) in borders.iter().enumerate() {
            let center = from.midpoint(to);
            if borders[..at].iter().any(|earlier| middle(earlier).distance(center) < 1.0) {
                continue;
            }
            self.line(Way::Avenue, &[from, to]);
            if from.distance(to) > 220.0 {
                let endings = [" Avenue", " Road", " Parade"];
                self.name(Named::Avenue, &endings, center.extend(0.0), (to - from).normalize());
            }
            let is_north_quay = [from, to].iter().all(|end| (end.y - QUAY).abs() < 0.1);
            if is_north_quay {
                self.add_bridge(from.x);
            }
        }
    }

    fn add_bridge(&mut self, x: f32) {
        let ends = [vec2(x, QUAY), vec2(x, -QUAY)];
        self.line(Way::Avenue, &ends);
        for end in ends.map(|end| self.bend(end)) {
            self.town.trees.retain(|tree| tree.position.distance(end) > 24.0);
        }
    }

    fn add_streets(&mut self, land: &Polygon, site: Vec2) {
        let turn =
            if site.y.abs() < 300.0 && self.chance(0.6) { 0.0 } else { self.random(-0.7, 0.7) };
        let along = Vec2::from_angle(turn);
        let block = vec2(self.random(92.0, 116.0), self.random(68.0, 80.0));
        let endings = ["gate", "field", " Quarter", "side", " Cross", "wick"];
        self.name(Named::District, &endings, land.middle().extend(30.0), Vec2::ZERO);

        // One end of some districts is a park.
        let mut built = land.clone();
        let cuts = land.divisions(along, block.x);
        if cuts.len() > 4 && site.distance(DOWNTOWN) > 250.0 && self.chance(0.55) {
            built = land.beyond(along, cuts[2]);
            self.add_park(&land.before(along, cuts[2]).inset(8.0));
            self.add_street(land.chord(along, cuts[2]));
        }

        for (axis, step) in [(along, block.x), (along.perp(), block.y)] {
            let cuts = built.divisions(axis, step);
            cuts[1..cuts.len() - 1].iter().for_each(|&cut| self.add_street(built.chord(axis, cut)));
        }
        let within_avenues = land.inset(11.0);
        let rows = built.divisions(along.perp(), block.y);
        for column in built.strips(along, block.x) {
            for row in rows.windows(2) {
                let cell =
                    column.beyond(along.perp(), row[0]).before(along.perp(), row[1]).inset(7.0);
                let borders = within_avenues.borders();
                self.add_block(&borders.fold(cell, |cell, (axis, at)| cell.beyond(axis, at)));
            }
        }
    }

    fn add_street(&mut self, ends: Vec<Vec2>) {
        let [from, to] = ends[..] else { return };
        self.line(Way::Street, &ends);
        if from.distance(to) > 200.0 {
            let point = from.lerp(to, self.random(0.3, 0.7)).extend(0.0);
            self.name(Named::Street, &[" Street", " Lane", " Row"], point, (to - from).normalize());
        }
    }

    fn add_fields(&mut self, land: &Polygon, site: Vec2) {
        let terrain = self.town.terrain;
        if terrain.upland(self.bend(site)) > 0.55 && self.chance(0.6) {
            self.name(Named::Hill, &[" Hill", " Down", " Ridge"], site.extend(0.0), Vec2::ZERO);
        }
        for lane in sides(&land.0) {
            let is_low = |end: Vec2| {
                terrain.upland(self.bend(end)) < 0.6 && end.abs().max_element() < 1700.0
            };
            if lane.into_iter().all(is_low) {
                self.line(Way::Street, &lane);
            }
        }
        let along = Vec2::from_angle(self.random(-0.8, 0.8));
        for strip in land.strips(along, 120.0) {
            for field in strip.strips(along.perp(), self.random(70.0, 150.0)) {
                if terrain.upland(self.bend(field.middle())) < self.random(0.1, 0.3) {
                    let cover = if self.chance(0.5) { Cover::Crop } else { Cover::Meadow };
                    self.area(cover, &field.inset(2.5));
                }
            }
        }
    }
}
