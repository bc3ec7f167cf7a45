//! A town made from a seed. It stands in for the data that a map would download.
//!
//! Lengths are in metres, from the town's middle. X is east, Y is north and Z is up.

mod blocks;
mod country;
mod districts;
mod plan;
mod polygon;
pub mod terrain;

use std::fmt;
use terrain::Terrain;
use typeshade::{TwoFloat, prelude::*};

/// The world is a square that reaches this far from its centre.
pub const REACH: f32 = 2048.0;

/// Where a town's middle is, in Web Mercator's metres.
#[derive(Clone, Copy)]
pub struct Site(pub [f64; 2]);

impl Default for Site {
    /// In the Pacific. An `f32` there is a whole number of metres.
    fn default() -> Self {
        Self([-15_584_728.71, 2_273_030.93])
    }
}

impl Site {
    /// A point of the town on the map of the world.
    pub fn locate(self, point: Vec2) -> TwoFloat<Vec2> {
        let [x, y] = self.0;
        TwoFloat::from([x + f64::from(point.x), y + f64::from(point.y)])
    }
}

#[derive(Default)]
pub struct Town {
    pub site: Site,
    pub terrain: Terrain,
    pub areas: Vec<Area>,
    pub lines: Vec<Line>,
    pub buildings: Vec<Building>,
    pub trees: Vec<Tree>,
    /// The most important come first.
    pub names: Vec<Name>,
}

impl Town {
    pub fn new(seed: u32) -> Self {
        let mut plan = plan::Plan::new(seed);
        plan.add_water();
        plan.add_through_routes();
        plan.add_districts();
        plan.add_woods();
        plan.town.names.sort_by_key(|name| name.kind);
        plan.town
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    Crop,
    Meadow,
    Gardens,
    Paving,
    Sand,
    Park,
    Water,
    Deep,
    Pier,
}

/// All of its outline can be seen from its middle.
pub struct Area {
    pub cover: Cover,
    pub outline: Vec<Vec2>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Ferry,
    Path,
    Street,
    Avenue,
    Railway,
    Motorway,
}

pub struct Line {
    pub way: Way,
    pub points: Vec<Vec2>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Architecture {
    House,
    Terrace,
    Flats,
    Tower,
}

pub struct Building {
    pub architecture: Architecture,
    /// Convex, and counter-clockwise.
    pub outline: Vec<Vec2>,
    pub height: f32,
    /// From 0 to 1, so that neighbours differ in colour.
    pub tone: f32,
}

impl fmt::Display for Building {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = match self.architecture {
            Architecture::House => "a house",
            Architecture::Terrace => "a terrace",
            Architecture::Flats => "a block of flats",
            Architecture::Tower => "a tower",
        };
        write!(f, "{kind}, {:.0} m high", self.height)
    }
}

pub struct Tree {
    pub position: Vec2,
    pub radius: f32,
    pub tone: f32,
}

/// What a name is of, in order of importance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Named {
    Water,
    Landmark,
    Park,
    District,
    Hill,
    Avenue,
    Street,
}

pub struct Name {
    pub kind: Named,
    pub text: String,
    pub position: Vec3,
    /// The way that it runs on the ground, or zero if it stays level on the screen.
    pub direction: Vec2,
}

/// The mean of some points.
pub fn middle(points: &[Vec2]) -> Vec2 {
    points.iter().sum::<Vec2>() / points.len() as f32
}

/// The two ends of each side of an outline.
pub fn sides(outline: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..outline.len()).map(|at| [outline[at], outline[(at + 1) % outline.len()]])
}
