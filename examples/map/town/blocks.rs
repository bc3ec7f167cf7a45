//! Fills the land between streets: towers downtown, terraces around them, and houses further out.

use super::districts::DOWNTOWN;
use super::plan::Plan;
use super::polygon::Polygon;
use super::*;
use std::f32::consts::TAU;

/// Lots of about one size along each side of a block, each with the direction of its street.
fn lots(block: &Polygon, size: Vec2) -> Vec<(Polygon, Vec2)> {
    let mut yard = block.clone();
    let mut lots = Vec::new();
    for (inwards, street) in block.borders() {
        let along = inwards.perp();
        let row = yard.before(inwards, street + size.y);
        lots.extend(row.strips(along, size.x).into_iter().map(|lot| (lot, along)));
        yard = yard.beyond(inwards, street + size.y);
    }
    lots
}

impl Plan {
    pub(super) fn add_block(&mut self, block: &Polygon) {
        if block.area() < 900.0 || self.chance(0.05) {
            self.area(Cover::Park, block);
            return self.add_trees(block, 260.0, |_| true);
        }
        let remoteness = block.middle().distance(DOWNTOWN) + self.random(-50.0, 50.0);
        match remoteness {
            ..170.0 => self.add_towers(block, 1.0 - remoteness / 260.0),
            ..310.0 => self.add_terraces(block, Architecture::Flats, 19.0),
            ..620.0 => self.add_terraces(block, Architecture::Terrace, 12.0),
            _ => self.add_houses(block),
        }
    }

    fn add_towers(&mut self, block: &Polygon, centrality: f32) {
        self.area(Cover::Paving, block);
        for (lot, _) in lots(block, vec2(42.0, 34.0)).iter().filter(|(lot, _)| lot.area() > 420.0) {
            let podium = self.random(10.0, 24.0);
            self.building(Architecture::Flats, &lot.inset(1.5), podium);
            if self.chance(0.7) {
                let height = 36.0 + 130.0 * centrality * self.random(0.3, 1.0).powi(2);
                self.building(Architecture::Tower, &lot.inset(4.5), height);
                if height > 85.0 {
                    let top = lot.middle().extend(height);
                    self.name(Named::Landmark, &[" Tower", " Exchange"], top, Vec2::ZERO);
                }
            }
        }
    }

    fn add_terraces(&mut self, block: &Polygon, architecture: Architecture, height: f32) {
        self.area(Cover::Paving, block);
        for (lot, _) in lots(&block.inset(1.0), vec2(27.0, 14.0)) {
            if self.chance(0.94) {
                let height = height * self.random(0.7, 1.3);
                self.building(architecture, &lot, height);
            }
        }
        self.area(Cover::Gardens, &block.inset(17.0));
        self.add_trees(&block.inset(21.0), 330.0, |_| true);
        if self.chance(0.06) {
            let endings = [" Market", " Theatre", " Museum", " Library", " School"];
            self.name(Named::Landmark, &endings, block.middle().extend(height), Vec2::ZERO);
        }
    }

    fn add_houses(&mut self, block: &Polygon) {
        self.area(Cover::Gardens, block);
        for (lot, along) in lots(block, vec2(24.0, 22.0)) {
            let size = vec2(self.random(12.0, 17.0), self.random(9.0, 11.0));
            let house = Polygon::rectangle(lot.middle(), along, size);
            if house.0.iter().all(|&corner| lot.contains(corner)) && self.chance(0.85) {
                let height = self.random(4.5, 7.5);
                self.building(Architecture::House, &house, height);
            } else if lot.area() > 150.0 {
                self.tree(lot.middle());
            }
        }
        self.add_trees(&block.inset(22.0), 300.0, |_| true);
    }

    /// A lawn with a pond, a path around that, and a path to each corner.
    pub(super) fn add_park(&mut self, park: &Polygon) {
        self.area(Cover::Park, park);
        let center = park.middle();
        let room =
            park.borders().map(|(axis, side)| center.dot(axis) - side).fold(f32::MAX, f32::min);
        let phase = self.random(0.0, TAU);
        let around = |angle: f32, share: f32| {
            let wobble = 1.0 + 0.2 * (2.0 * angle + phase).sin() + 0.1 * (3.0 * angle).cos();
            center + Vec2::from_angle(angle) * room * share * wobble
        };
        let ring = |share| Vec::from_iter((0..=36).map(|at| around(at as f32 * TAU / 36.0, share)));
        self.area(Cover::Water, &Polygon(ring(0.48)));
        self.line(Way::Path, &ring(0.68));
        for &corner in &park.0 {
            self.line(Way::Path, &[around((corner - center).to_angle(), 0.68), corner]);
        }

        let terrain = self.town.terrain;
        self.add_trees(&park.inset(4.0), 130.0, |point| {
            let path = around((point - center).to_angle(), 0.76);
            point.distance(center) > path.distance(center) && terrain.noise(point / 45.0) > 0.42
        });
        self.name(Named::Park, &[" Park", " Gardens", " Common"], center.extend(0.0), Vec2::ZERO);
    }

    /// About one tree for each `share` square metres, wherever it is allowed.
    fn add_trees(&mut self, land: &Polygon, share: f32, allows: impl Fn(Vec2) -> bool) {
        let center = land.middle();
        for [from, to] in sides(&land.0) {
            let area = (from - center).perp_dot(to - center) / 2.0;
            for _ in 0..(area / share + self.random(0.0, 1.0)) as u32 {
                let outer = from.lerp(to, self.random(0.0, 1.0));
                let point = center.lerp(outer, self.random(0.0, 1.0).sqrt());
                if allows(point) {
                    self.tree(point);
                }
            }
        }
    }
}
