//! What lies around the town and passes through it: water, the motorway, the railway and woods.

use super::plan::{Plan, QUAY, SEAFRONT};
use super::polygon::Polygon;
use super::*;

/// Things end here, so that they are still within the world once they are bent.
const EDGE: f32 = REACH - 110.0;

/// The X of the motorway.
fn motorway(y: f32) -> f32 {
    -520.0 + 0.00042 * (y + 150.0).powi(2).min(900.0 * (y + 150.0).abs()) - 0.12 * y
}

/// The Y of the railway.
fn railway(x: f32) -> f32 {
    -470.0 - 0.00022 * (x - 100.0).powi(2)
}

/// Whether something can stand at a point, out of the way of both.
pub fn is_clear(point: Vec2) -> bool {
    (point.x - motorway(point.y)).abs() > 22.0 && (point.y - railway(point.x)).abs() > 14.0
}

/// Every 16 metres from one edge of the world, as far as `end`.
fn steps(end: f32) -> impl Iterator<Item = f32> {
    (0..).map(|step| step as f32 * 16.0 - EDGE).take_while(move |&at| at <= end)
}

impl Plan {
    /// Covers the ground between two curves, given as pairs of points in the world.
    fn ribbon(&mut self, cover: Cover, rungs: &[[Vec2; 2]]) {
        for pair in rungs.windows(2) {
            let outline = vec![pair[0][0], pair[1][0], pair[1][1], pair[0][1]];
            self.town.areas.push(Area { cover, outline });
        }
    }

    pub(super) fn add_water(&mut self) {
        let terrain = self.town.terrain;
        let wander = |along: f32, row: f32| terrain.noise(vec2(along / 130.0, row));
        let mouth = SEAFRONT + 150.0;

        let shores =
            [(Cover::Sand, 6.0, 0.0), (Cover::Water, 24.0, 46.0), (Cover::Deep, 90.0, 90.0)];
        for (cover, offset, swing) in shores {
            let rungs = Vec::from_iter(steps(EDGE).map(|y| {
                let shore = self.bend(vec2(SEAFRONT + offset + swing * wander(y, 0.0), y));
                [shore, shore.with_x(REACH)]
            }));
            self.ribbon(cover, &rungs);
        }
        let bank = |x: f32, side: f32| {
            let flare = (x - SEAFRONT + 40.0).max(0.0).powi(2) / 260.0;
            vec2(x, side * (36.0 + 16.0 * wander(x, 3.0 * side) + flare))
        };
        let river = steps(mouth).map(|x| [-1.0, 1.0].map(|side| self.bend(bank(x, side))));
        self.ribbon(Cover::Water, &Vec::from_iter(river));
        let green = steps(SEAFRONT).map(|x| [-QUAY, QUAY].map(|y| self.bend(vec2(x, y))));
        self.ribbon(Cover::Park, &Vec::from_iter(green));
        for x in steps(SEAFRONT - 20.0).filter(|&x| x > -900.0) {
            for side in [-1.0, 1.0] {
                if self.chance(0.6) {
                    self.tree(vec2(x, side * (QUAY - 16.0)));
                }
            }
        }

        for pier in 0..4 {
            let length = self.random(105.0, 140.0);
            let center = vec2(SEAFRONT + length / 2.0, 190.0 + 46.0 * pier as f32);
            self.area(Cover::Pier, &Polygon::rectangle(center, Vec2::X, vec2(length, 13.0)));
        }
        let ferry = (0..40).map(|step| step as f32 * 30.0);
        let ferry = ferry.map(|out| vec2(SEAFRONT + 110.0 + out, 212.0 + out * out / 500.0));
        self.line(Way::Ferry, &Vec::from_iter(ferry));

        self.name(Named::Water, &[" Bay"], vec3(SEAFRONT + 190.0, -30.0, 0.0), Vec2::ZERO);
        self.name(Named::Water, &[" River"], vec3(330.0, 0.0, 0.0), Vec2::X);
    }

    pub(super) fn add_through_routes(&mut self) {
        self.line(Way::Motorway, &Vec::from_iter(steps(EDGE).map(|y| vec2(motorway(y), y))));
        self.line(
            Way::Railway,
            &Vec::from_iter(steps(SEAFRONT - 30.0).map(|x| vec2(x, railway(x)))),
        );
    }

    /// Plants clumps of trees on the lower slopes.
    pub(super) fn add_woods(&mut self) {
        let terrain = self.town.terrain;
        for _ in 0..14000 {
            let point = vec2(self.random(-1500.0, SEAFRONT - 30.0), self.random(-1500.0, 1500.0));
            if terrain.noise(point / 170.0) > 0.68
                && (0.3..0.8).contains(&terrain.upland(self.bend(point)))
            {
                self.tree(point);
            }
        }
    }
}
