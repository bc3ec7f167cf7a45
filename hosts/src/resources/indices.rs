//! Indices, of which the host keeps a copy.
//!
//! With the copy it checks that a draw stays within its vertices, which native GL does not. It also
//! writes other indices where GL would read these otherwise than WebGPU does.

use crate::device::{BufferKind, Id, Upload};
use crate::gpu::Gpu;
use crate::queue::{Object, Queue, Writer};
use crate::support::Lru;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;
use typeshade_core::Error;
use wgpu_types::{IndexFormat, PrimitiveTopology};

/// `u16` or `u32`.
pub trait IndexType: bytemuck::Pod {
    #[doc(hidden)]
    const FORMAT: IndexFormat;
}

impl IndexType for u16 {
    const FORMAT: IndexFormat = IndexFormat::Uint16;
}

impl IndexType for u32 {
    const FORMAT: IndexFormat = IndexFormat::Uint32;
}

/// Indices on a device, from [`Gpu::indices`]. A clone shares them.
///
/// In a strip, the highest value of the type starts a new strip.
#[derive(Clone)]
pub struct Indices<I = u32> {
    pub(crate) list: Rc<IndexList>,
    index: PhantomData<I>,
}

impl Gpu {
    /// Indices for draws.
    pub fn indices<I: IndexType>(&self, indices: &[I]) -> Result<Indices<I>, Error> {
        Ok(Indices { list: IndexList::new(&self.queue, indices)?, index: PhantomData })
    }
}

impl<I: IndexType> Indices<I> {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.list.len as usize
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Replaces some, from `first` on. Draws before this see the old ones.
    pub fn write(&self, first: usize, indices: &[I]) -> Result<(), Error> {
        let len = self.len();
        let end = first.saturating_add(indices.len());
        ensure!(end <= len, BadResource, "there are {len} indices, and no {first}..{end}");
        self.list.write(first * size_of::<I>(), bytemuck::cast_slice(indices))
    }
}

impl<I: IndexType> std::fmt::Debug for Indices<I> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Indices").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// How a pipeline makes primitives of indices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Primitives {
    pub topology: PrimitiveTopology,
    /// Whether the device is given a list in which each primitive's first vertex comes last.
    pub is_rotated: bool,
}

impl Primitives {
    fn corners(self) -> u32 {
        match self.topology {
            PrimitiveTopology::PointList => 1,
            PrimitiveTopology::LineList | PrimitiveTopology::LineStrip => 2,
            PrimitiveTopology::TriangleList | PrimitiveTopology::TriangleStrip => 3,
        }
    }

    /// The list that draws the same, with the first vertex of each primitive as its last.
    fn rotate(self, indices: &[u32]) -> Vec<u32> {
        let corners = self.corners() as usize;
        let mut list = Vec::new();
        let mut add = |primitive: &[u32], is_odd: bool| match *primitive {
            [first, second, third] if is_odd => list.extend([third, second, first]),
            _ => list.extend(primitive[1..].iter().chain(&primitive[..1])),
        };
        if self.topology.is_strip() {
            for strip in indices.split(|&index| index == u32::MAX) {
                strip.windows(corners).enumerate().for_each(|(at, one)| add(one, at % 2 == 1));
            }
        } else {
            indices.chunks_exact(corners).for_each(|one| add(one, false));
        }
        list
    }
}

/// What a device is told to draw.
pub(crate) struct IndexedDraw {
    pub buffer: Id,
    pub format: IndexFormat,
    pub range: Range<u32>,
    pub base_vertex: i32,
}

/// The lowest and the highest of some indices, apart from the one that restarts a strip.
#[derive(Clone, Copy)]
struct Extremes {
    lowest: u32,
    highest: u32,
    has_restart: bool,
}

/// What other indices were written for: a range, a number that was added to each, and a pipeline.
type Rewrite = (Range<u32>, i32, Primitives);

pub(crate) struct IndexList {
    pub buffer: Object,
    pub format: IndexFormat,
    pub len: u32,
    /// Padded to whole words.
    bytes: RefCell<Vec<u8>>,
    of_all: Cell<Option<Extremes>>,
    of_ranges: RefCell<Lru<Range<u32>, Extremes>>,
    /// Each with its length.
    rewritten: RefCell<FxHashMap<Rewrite, (Object, u32)>>,
}

impl IndexList {
    pub fn new<I: IndexType>(queue: &Rc<Queue>, indices: &[I]) -> Result<Rc<Self>, Error> {
        Self::of_bytes(queue, I::FORMAT, bytemuck::cast_slice(indices))
    }

    pub fn of_bytes(
        queue: &Rc<Queue>,
        format: IndexFormat,
        bytes: &[u8],
    ) -> Result<Rc<Self>, Error> {
        let mut padded = bytes.to_vec();
        padded.resize(bytes.len().next_multiple_of(4), 0);
        Ok(Rc::new(Self {
            buffer: upload(queue, &padded)?,
            format,
            len: (bytes.len() / format.byte_size() as usize) as u32,
            bytes: RefCell::new(padded),
            of_all: Cell::new(None),
            of_ranges: RefCell::new(Lru::new(1 << 14)),
            rewritten: RefCell::default(),
        }))
    }

    fn write(&self, offset: usize, new: &[u8]) -> Result<(), Error> {
        self.of_all.set(None);
        self.of_ranges.borrow_mut().retain(|_, _| false);
        self.rewritten.take();
        let mut bytes = self.bytes.borrow_mut();
        bytes[offset..][..new.len()].copy_from_slice(new);
        let words = offset & !3..(offset + new.len()).next_multiple_of(4);
        let Object { id, queue, .. } = &self.buffer;
        queue.before_write(*id)?;
        queue.device.write_buffer(*id, words.start as u64, &Upload::of_bytes(&bytes[words]))
    }

    fn restart(&self) -> u32 {
        u32::MAX >> (32 - 8 * self.format.byte_size())
    }

    fn values(&self, range: Range<u32>) -> Vec<u32> {
        let bytes = self.bytes.borrow();
        let range = range.start as usize..range.end as usize;
        match self.format {
            IndexFormat::Uint16 => bytes.as_chunks().0[range]
                .iter()
                .map(|&index| u16::from_le_bytes(index).into())
                .collect(),
            IndexFormat::Uint32 => {
                bytes.as_chunks().0[range].iter().map(|&index| u32::from_le_bytes(index)).collect()
            }
        }
    }

    fn extremes(&self, range: Range<u32>) -> Extremes {
        let mut found = Extremes { lowest: u32::MAX, highest: 0, has_restart: false };
        for index in self.values(range) {
            if index == self.restart() {
                found.has_restart = true;
            } else {
                found.lowest = found.lowest.min(index);
                found.highest = found.highest.max(index);
            }
        }
        found
    }

    /// Checks a draw from buffers that have `vertices`, and says what the device must draw for it.
    pub fn draw(
        &self,
        range: Range<u32>,
        base_vertex: i32,
        vertices: u64,
        primitives: Primitives,
    ) -> Result<IndexedDraw, Error> {
        let is_strip = primitives.topology.is_strip();
        let reach = |Extremes { lowest, highest, has_restart }| {
            let highest = if has_restart && !is_strip { self.restart() } else { highest };
            [lowest, highest].map(|index| i64::from(index) + i64::from(base_vertex))
        };
        let fits = |[lowest, highest]: [i64; 2]| {
            lowest > highest || lowest >= 0 && highest < vertices as i64
        };
        let of_all = self.of_all.get().unwrap_or_else(|| self.extremes(0..self.len));
        self.of_all.set(Some(of_all));
        if !fits(reach(of_all)) {
            let mut known = self.of_ranges.borrow_mut();
            let of_range =
                known.get(&range).copied().unwrap_or_else(|| self.extremes(range.clone()));
            known.insert(range.clone(), of_range);
            let [lowest, highest] = reach(of_range);
            ensure!(
                fits([lowest, highest]),
                BadResource,
                "the indices reach vertices {lowest} to {highest}, and there are {vertices}"
            );
        }

        let quirks = self.buffer.queue.quirks;
        let adds_base = base_vertex < 0 && quirks.lacks_negative_base_vertex
            || base_vertex != 0 && quirks.lacks_base_vertex;
        let would_restart = quirks.lists_restart && of_all.has_restart && !is_strip;
        if !(adds_base || would_restart || primitives.is_rotated) {
            return Ok(IndexedDraw {
                buffer: self.buffer.id,
                format: self.format,
                range,
                base_vertex,
            });
        }
        let added = if adds_base { base_vertex } else { 0 };
        // A list keeps its order, so all ranges that agree on where its primitives start can share.
        let shares = !is_strip && !adds_base;
        let source =
            if shares { range.start % primitives.corners()..self.len } else { range.clone() };
        let (buffer, len) = self.rewrite((source.clone(), added, primitives))?;
        let range = if shares {
            range.start - source.start..len.min(range.end - source.start)
        } else {
            0..len
        };
        Ok(IndexedDraw {
            buffer,
            format: IndexFormat::Uint32,
            range,
            base_vertex: base_vertex - added,
        })
    }

    fn rewrite(&self, key: Rewrite) -> Result<(Id, u32), Error> {
        let mut rewritten = self.rewritten.borrow_mut();
        if let Some((buffer, len)) = rewritten.get(&key) {
            return Ok((buffer.id, *len));
        }
        let kept: u64 = rewritten.values().map(|&(_, len)| u64::from(len.max(64))).sum();
        if kept > 8 * u64::from(self.len) + (1 << 18) {
            rewritten.clear();
        }
        let (range, added, primitives) = key.clone();
        let restart = primitives.topology.is_strip().then(|| self.restart());
        let mut indices = self.values(range);
        for index in &mut indices {
            *index =
                if Some(*index) == restart { u32::MAX } else { index.wrapping_add_signed(added) };
        }
        if primitives.is_rotated {
            indices = primitives.rotate(&indices);
        }
        let buffer = upload(&self.buffer.queue, bytemuck::cast_slice(&indices))?;
        let made = (buffer.id, indices.len() as u32);
        rewritten.insert(key, (buffer, made.1));
        Ok(made)
    }
}

fn upload(queue: &Rc<Queue>, bytes: &[u8]) -> Result<Object, Error> {
    let buffer = queue.acquire_buffer(BufferKind::Indices, bytes.len() as u64, Writer::Host)?;
    queue.device.write_buffer(buffer.id, 0, &Upload::of_bytes(bytes)).map(|()| buffer)
}
