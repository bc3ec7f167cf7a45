//! Convex polygons. Cutting them with lines gives every district, block and lot.

use super::{middle, sides};
use typeshade::prelude::*;

/// Convex, and counter-clockwise. It has no corners once all of it is cut away.
#[derive(Clone)]
pub struct Polygon(pub Vec<Vec2>);

impl Polygon {
    /// `along` is of unit length.
    pub fn rectangle(center: Vec2, along: Vec2, size: Vec2) -> Self {
        let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)];
        Self(corners.map(|corner| center + along.rotate(corner * size)).into())
    }

    pub fn middle(&self) -> Vec2 {
        middle(&self.0)
    }

    pub fn area(&self) -> f32 {
        sides(&self.0).map(|[from, to]| from.perp_dot(to - from)).sum::<f32>() / 2.0
    }

    /// The part that is at least `distance` along an axis.
    pub fn beyond(&self, axis: Vec2, distance: f32) -> Self {
        let mut corners = Vec::new();
        for [from, to] in sides(&self.0) {
            let [start, end] = [from, to].map(|corner| corner.dot(axis) - distance);
            if start >= 0.0 {
                corners.push(from);
            }
            if start * end < 0.0 {
                corners.push(from.lerp(to, start / (start - end)));
            }
        }
        corners.dedup_by(|next, corner| next.distance_squared(*corner) < 0.01);
        Self(corners)
    }

    /// The part that is at most `distance` along an axis.
    pub fn before(&self, axis: Vec2, distance: f32) -> Self {
        self.beyond(-axis, -distance)
    }

    /// For each side, the axis that points inwards and the side's distance along that.
    pub fn borders(&self) -> impl Iterator<Item = (Vec2, f32)> {
        sides(&self.0).filter_map(|[from, to]| {
            let inwards = (to - from).perp().try_normalize()?;
            Some((inwards, from.dot(inwards)))
        })
    }

    pub fn inset(&self, margin: f32) -> Self {
        self.borders()
            .fold(self.clone(), |rest, (axis, distance)| rest.beyond(axis, distance + margin))
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.0.len() > 2
            && sides(&self.0).all(|[from, to]| (to - from).perp_dot(point - from) >= 0.0)
    }

    /// Distances along an axis that divide it evenly, about `step` apart. Both ends are among them.
    pub fn divisions(&self, axis: Vec2, step: f32) -> Vec<f32> {
        let distances = || self.0.iter().map(|corner| corner.dot(axis));
        let Some((least, most)) = distances().reduce(f32::min).zip(distances().reduce(f32::max))
        else {
            return Vec::new();
        };
        let count = ((most - least) / step).round().max(1.0);
        (0..=count as u32).map(|at| least.lerp(most, at as f32 / count)).collect()
    }

    /// The strips between its [`divisions`](Self::divisions).
    pub fn strips(&self, axis: Vec2, step: f32) -> Vec<Self> {
        let strip = |ends: &[f32]| self.beyond(axis, ends[0]).before(axis, ends[1]);
        self.divisions(axis, step).windows(2).map(strip).collect()
    }

    /// Where a line across an axis enters it and leaves it.
    pub fn chord(&self, axis: Vec2, distance: f32) -> Vec<Vec2> {
        let mut ends = self.beyond(axis, distance).0;
        ends.retain(|corner| (corner.dot(axis) - distance).abs() < 0.01);
        ends
    }
}
