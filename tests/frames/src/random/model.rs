//! A rasterizer, and WebGPU's tests of depth and stencil.

use crate::rules::{passes, stenciled};
use std::ops::{Index, IndexMut};
use typeshade::host::*;
use typeshade::prelude::*;

/// A value for each pixel.
#[derive(Clone)]
pub struct Plane<T> {
    pub size: UVec2,
    pub values: Vec<T>,
}

impl<T: Copy> Plane<T> {
    pub fn new(size: UVec2, value: T) -> Self {
        Self { size, values: vec![value; size.element_product() as usize] }
    }
}

impl<T> Index<UVec2> for Plane<T> {
    type Output = T;

    fn index(&self, pixel: UVec2) -> &T {
        &self.values[(pixel.y * self.size.x + pixel.x) as usize]
    }
}

impl<T> IndexMut<UVec2> for Plane<T> {
    fn index_mut(&mut self, pixel: UVec2) -> &mut T {
        &mut self.values[(pixel.y * self.size.x + pixel.x) as usize]
    }
}

/// The vertices of each point or triangle, with its first one first. `None` restarts a strip.
pub fn assemble(topology: PrimitiveTopology, vertices: &[Option<u32>]) -> Vec<Vec<u32>> {
    let mut primitives = Vec::new();
    for run in vertices.split(Option::is_none) {
        let run = Vec::from_iter(run.iter().flatten().copied());
        match topology {
            PrimitiveTopology::PointList => primitives.extend(run.chunks(1).map(Vec::from)),
            PrimitiveTopology::TriangleList => {
                primitives.extend(run.chunks_exact(3).map(Vec::from))
            }
            _ => primitives.extend(run.windows(3).enumerate().map(|(at, three)| {
                let is_odd = at % 2;
                vec![three[0], three[1 + is_odd], three[2 - is_odd]]
            })),
        }
    }
    primitives
}

/// Which way a point or a triangle faces, unless it is culled or has no area.
pub fn facing(state: &PrimitiveState, corners: &[Vec2]) -> Option<Face> {
    let &[a, b, c] = corners else { return Some(Face::Front) };
    let area = (b - a).perp_dot(c - a);
    // Rows go down the screen, so a negative area winds counter-clockwise.
    let is_front = (area < 0.0) == (state.front_face == FrontFace::Ccw);
    let face = if is_front { Face::Front } else { Face::Back };
    (area != 0.0 && state.cull_mode != Some(face)).then_some(face)
}

pub fn covers(corners: &[Vec2], centre: Vec2) -> bool {
    let &[a, b, c] = corners else { return corners[0] == centre };
    // A centre on a rectangle's diagonal must go to one of its two triangles.
    let centre = centre + Vec2::X / 1024.0;
    let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(centre - from));
    sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
}

/// What a pixel has of depth and stencil.
#[derive(Clone, Copy, Default)]
pub struct Tested {
    pub depth: f32,
    pub stencil: u8,
}

impl Tested {
    /// Changes it for a fragment, and says whether that is drawn.
    pub fn test(
        &mut self,
        state: &DepthStencilState,
        face: Face,
        depth: f32,
        reference: u8,
    ) -> bool {
        let StencilState { front, back, read_mask, write_mask } = state.stencil;
        let [read_mask, write_mask] = [read_mask, write_mask].map(|mask| mask as u8);
        let face = if face == Face::Front { front } else { back };
        let stencil_passes = passes(face.compare, reference & read_mask, self.stencil & read_mask);
        let depth_passes = state.depth_compare.is_none_or(|test| passes(test, depth, self.depth));
        let operation = match (stencil_passes, depth_passes) {
            (false, _) => face.fail_op,
            (true, false) => face.depth_fail_op,
            (true, true) => face.pass_op,
        };
        let new = stenciled(operation, self.stencil, reference);
        self.stencil = new & write_mask | self.stencil & !write_mask;
        let is_drawn = stencil_passes && depth_passes;
        if is_drawn && state.depth_write_enabled == Some(true) {
            self.depth = depth;
        }
        is_drawn
    }
}
