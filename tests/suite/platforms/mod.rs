//! Platforms that no test can run. The text has none of the forms that they get wrong, and what
//! stands in for each form means the same on the drivers that are here.
//!
//! The writer audits each GLSL text of a debug build, so a test here fails if its form is left in.

mod aggregates;
mod audit;
mod depth;
mod jumps;
mod limits;

use crate::rig::*;
use typeshade::import::Source;
use typeshade::prelude::*;

fn import(text: &str) -> Module {
    Source::parse("test.wgsl", text).and_then(|source| source.module()).unwrap()
}

#[test]
fn a_select_by_lanes_lets_nothing_of_the_other_lane_through() {
    let cases = [(Vec2::new(3e38, -3e38), Vec2::new(1.0, -3e38))];
    check(&cases, |huge| huge.gt(Vec2::ZERO).select(Vec2::ONE, huge));
}
