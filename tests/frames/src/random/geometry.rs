//! The buffers of a frame with what they should hold, and random draws from them.

use super::choices::Choices;
use super::model::assemble;
use super::shaders::{Corner, Instance, Placement};
use crate::sheet::SQUARE;
use std::ops::Range;
use typeshade::host::*;
use typeshade::{Error, prelude::*};

/// The corners start with a square, which is never written.
const CORNERS: u32 = 24;
const INSTANCES: u32 = 4;
const INDICES: u32 = 20;

/// An index is this far from both ends of the corners, so that any base vertex fits.
const MOST_BASE: i32 = 4;

/// No triangle is this tall, so none passes through a centre if it is a 16th of a pixel to the right.
pub const TOO_TALL: u32 = 8;

/// The same indices in each form. `None` restarts a strip.
struct IndexList {
    values: Vec<Option<u32>>,
    narrow: Indices<u16>,
    wide: Indices<u32>,
    buffer: Buffer<u32>,
}

pub struct Geometry {
    pub corners: Vec<Corner>,
    pub corner_buffer: Buffer<Corner>,
    pub instances: Vec<Instance>,
    pub instance_buffer: Buffer<Instance>,
    /// For lists, and for strips.
    indices: [IndexList; 2],
    count: u32,
    count_buffer: Buffer<u32>,
}

/// Where a draw's indices are.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    None,
    Narrow,
    Wide,
    Buffer,
}

/// One draw.
#[derive(Debug)]
pub struct Selection {
    topology: PrimitiveTopology,
    source: Source,
    range: Range<u32>,
    base_vertex: i32,
    is_counted: bool,
    pub instances: Range<u32>,
    pub placement: Placement,
}

fn corner(choices: &mut Choices) -> Corner {
    Corner { point: choices.point(UVec2::splat(255)), color: choices.color() }
}

fn instance(choices: &mut Choices) -> Instance {
    let depth = choices.0.u32(1..8) as f32 / 8.0;
    Instance { offset: choices.point(UVec2::splat(99)), depth, color: choices.color() }
}

impl IndexList {
    fn new(gpu: &Gpu) -> Result<Self, Error> {
        const ZEROS: [u32; INDICES as usize] = [0; INDICES as usize];
        Ok(Self {
            values: ZEROS.map(Some).into(),
            narrow: gpu.indices(&ZEROS.map(|_| 0))?,
            wide: gpu.indices(&ZEROS)?,
            buffer: gpu.buffer(&ZEROS)?,
        })
    }

    fn write(
        &mut self,
        range: Range<u32>,
        restarts: bool,
        choices: &mut Choices,
    ) -> Result<(), Error> {
        let first = range.start as usize;
        let values = &mut self.values[first..range.end as usize];
        values.fill_with(|| {
            let index = choices.0.u32(MOST_BASE as u32..CORNERS - MOST_BASE as u32);
            Some(index).filter(|_| !(restarts && choices.one_in(6)))
        });
        let wide = Vec::from_iter(values.iter().map(|index| index.unwrap_or(u32::MAX)));
        self.narrow.write(first, &Vec::from_iter(wide.iter().map(|&index| index as u16)))?;
        self.wide.write(first, &wide)?;
        self.buffer.write(first, &wide)
    }
}

impl Geometry {
    pub fn new(gpu: &Gpu, choices: &mut Choices) -> Result<Self, Error> {
        let color = choices.color();
        let square = SQUARE.map(|point| Corner { point: point.as_uvec2(), color });
        let corners =
            Vec::from_iter(square.into_iter().chain((6..CORNERS).map(|_| corner(choices))));
        let instances = Vec::from_iter((0..INSTANCES).map(|_| instance(choices)));
        let mut indices = [IndexList::new(gpu)?, IndexList::new(gpu)?];
        indices[0].write(0..INDICES, false, choices)?;
        indices[1].write(0..INDICES, true, choices)?;
        let count = choices.0.u32(0..16);
        Ok(Self {
            corner_buffer: gpu.vertices(&corners)?,
            corners,
            instance_buffer: gpu.buffer(&instances)?,
            instances,
            indices,
            count,
            count_buffer: gpu.buffer(&[count])?,
        })
    }

    /// Writes or copies to a part of one buffer, and says which.
    pub fn change(&mut self, gpu: &Gpu, choices: &mut Choices) -> Result<&'static str, Error> {
        match choices.below(5) {
            0 => {
                let Range { start, end } = choices.range(6..CORNERS);
                let corners = &mut self.corners[start as usize..end as usize];
                corners.fill_with(|| corner(choices));
                self.corner_buffer.write(start as usize, corners).map(|()| "write corners")
            }
            kind @ (1 | 2) => {
                let at = choices.below(self.instances.len());
                self.instances[at] = instance(choices);
                if kind == 1 {
                    return self
                        .instance_buffer
                        .write(at, &self.instances[at..=at])
                        .map(|()| "write an instance");
                }
                let copied =
                    gpu.buffer(&self.instances)?.copy_range_to(at..=at, &self.instance_buffer, at);
                copied.map(|()| "copy an instance")
            }
            3 => {
                let list = choices.below(2);
                self.indices[list]
                    .write(choices.range(0..INDICES), list == 1, choices)
                    .map(|()| "write indices")
            }
            _ => {
                self.count = choices.0.u32(0..16);
                self.count_buffer.write(0, &[self.count]).map(|()| "write the count")
            }
        }
    }

    fn list(&self, selection: &Selection) -> &IndexList {
        &self.indices[usize::from(selection.topology.is_strip())]
    }

    pub fn draw(&self, selection: &Selection) -> Draw<'_> {
        let list = self.list(selection);
        let draw = match selection.source {
            Source::None => Draw::vertices(0..0),
            Source::Narrow => Draw::indexed(&list.narrow),
            Source::Wide => Draw::indexed(&list.wide),
            Source::Buffer => Draw::indexed(&list.buffer),
        };
        let draw = draw.range(selection.range.clone()).base_vertex(selection.base_vertex);
        let draw = draw.instances(selection.instances.clone());
        if selection.is_counted { draw.vertex_count_from(&self.count_buffer) } else { draw }
    }

    /// The corners of each primitive of one instance.
    pub fn primitives(&self, selection: &Selection) -> Vec<Vec<u32>> {
        let most = if selection.is_counted { self.count } else { u32::MAX };
        let vertex = |at: u32| match selection.source {
            Source::None => Some(at),
            _ => self.list(selection).values[at as usize]
                .map(|index| index.wrapping_add_signed(selection.base_vertex)),
        };
        let vertices = selection.range.clone().take(most as usize).map(vertex);
        assemble(selection.topology, &Vec::from_iter(vertices))
    }
}

impl Selection {
    pub fn any(topology: PrimitiveTopology, viewport: UVec2, choices: &mut Choices) -> Self {
        let source = choices.pick([Source::None, Source::Narrow, Source::Wide, Source::Buffer]);
        let is_counted = choices.one_in(5);
        let instances = choices.range(0..INSTANCES);
        let (wrap, shift) = match topology {
            PrimitiveTopology::PointList => (viewport, Vec2::splat(0.5)),
            _ => (viewport + UVec2::Y, Vec2::X / 16.0),
        };
        Self {
            topology,
            source,
            range: choices.0.u32(0..8)..choices.0.u32(8..=INDICES),
            base_vertex: if source == Source::None {
                0
            } else {
                choices.0.i32(-MOST_BASE..=MOST_BASE)
            },
            is_counted,
            instances: if is_counted { 0..instances.end } else { instances },
            placement: Placement { scale: UVec2::ONE, wrap, shift, viewport: viewport.as_vec2() },
        }
    }

    /// Rectangles of whole pixels, as a list of triangles.
    pub fn rectangles(viewport: UVec2, choices: &mut Choices) -> Self {
        let scale = choices.area(viewport).size;
        Self {
            topology: PrimitiveTopology::TriangleList,
            source: Source::None,
            range: 0..6,
            base_vertex: 0,
            is_counted: false,
            instances: choices.range(0..INSTANCES),
            placement: Placement {
                scale,
                wrap: viewport + 1,
                shift: Vec2::ZERO,
                viewport: viewport.as_vec2(),
            },
        }
    }
}
