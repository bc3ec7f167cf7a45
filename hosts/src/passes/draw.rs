//! What one draw draws.

use crate::binding::signature::hash;
use crate::binding::{Binder, Table};
use crate::device::{Bound, BufferKind, Command, Id};
use crate::gpu::Gpu;
use crate::pipelines::Program;
use crate::pipelines::built_in::BuiltIn;
use crate::queue::Writer;
use crate::resources::{Buffer, Contents, Form, IndexList, IndexedDraw, Indices, Memory, Stored};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::glam::{UVec3, uvec4};
use wgpu_types::IndexFormat;

/// Which vertices and instances a draw has. A range of vertices, such as `0..3`, is one too.
///
/// ```no_run
/// # use typeshade_host::*;
/// # fn draws(indices: &Indices<u16>, visible: &Buffer<u32>) {
/// let mesh = Draw::indexed(indices).range(60..96).base_vertex(40);
/// let labels = Draw::vertices(0..6).instances(0..500).instance_count_from(visible);
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Draw<'a> {
    range: Range<u32>,
    indices: Option<IndexSource<'a>>,
    base_vertex: i32,
    instances: Range<u32>,
    count: Option<(Counted, &'a Buffer<u32>)>,
}

/// Its value is the number's place among the arguments of an indirect draw.
#[derive(Clone, Copy, PartialEq)]
enum Counted {
    Vertices = 0,
    Instances = 1,
}

/// A reference to [`Indices`], or to a `Buffer<u32>` such as a kernel's result.
#[derive(Clone, Copy)]
pub struct IndexSource<'a>(Source<'a>);

#[derive(Clone, Copy)]
enum Source<'a> {
    List(&'a IndexList),
    Buffer(&'a Buffer<u32>),
}

impl<'a, I> From<&'a Indices<I>> for IndexSource<'a> {
    fn from(indices: &'a Indices<I>) -> Self {
        Self(Source::List(&indices.list))
    }
}

impl<'a> From<&'a Buffer<u32>> for IndexSource<'a> {
    fn from(buffer: &'a Buffer<u32>) -> Self {
        Self(Source::Buffer(buffer))
    }
}

impl IndexSource<'_> {
    #[inline]
    fn len(self) -> u32 {
        match self.0 {
            Source::List(list) => list.len,
            Source::Buffer(buffer) => buffer.len() as u32,
        }
    }
}

impl From<Range<u32>> for Draw<'_> {
    #[inline]
    fn from(vertices: Range<u32>) -> Self {
        Self::vertices(vertices)
    }
}

impl<'a> Draw<'a> {
    /// One instance of some vertices, in order.
    #[inline]
    pub fn vertices(range: Range<u32>) -> Self {
        Self { range, indices: None, base_vertex: 0, instances: 0..1, count: None }
    }

    /// One instance of the vertices that some indices name.
    #[inline]
    pub fn indexed(indices: impl Into<IndexSource<'a>>) -> Self {
        let indices = indices.into();
        Self { indices: Some(indices), ..Self::vertices(0..indices.len()) }
    }

    /// Only some of the indices.
    #[inline]
    pub fn range(self, range: Range<u32>) -> Self {
        Self { range, ..self }
    }

    /// Adds a number to each index.
    #[inline]
    pub fn base_vertex(self, base_vertex: i32) -> Self {
        Self { base_vertex, ..self }
    }

    /// These instances. `instance_index` starts at the first.
    #[inline]
    pub fn instances(self, instances: Range<u32>) -> Self {
        Self { instances, ..self }
    }

    /// Only as many of its vertices or indices as the first element of a buffer says.
    ///
    /// WebGPU leaves the count on the device. WebGL2 cannot, so there the draw waits to read it.
    pub fn vertex_count_from(self, count: &'a Buffer<u32>) -> Self {
        Self { count: Some((Counted::Vertices, count)), ..self }
    }

    /// As [`vertex_count_from`](Self::vertex_count_from), for its instances. Those must start at 0.
    pub fn instance_count_from(self, count: &'a Buffer<u32>) -> Self {
        Self { count: Some((Counted::Instances, count)), ..self }
    }
}

/// A draw as a device takes it.
pub(super) struct Call {
    pub index_buffer: Option<(Id, IndexFormat)>,
    pub command: Command,
}

/// The indices 0, 1, 2 and so on, for a draw with none whose primitives must be rotated.
#[derive(Default)]
struct Sequence(RefCell<Option<Rc<IndexList>>>);

impl Draw<'_> {
    /// Checks it against the buffers that are bound. `None` if it draws nothing.
    #[inline(always)]
    pub(super) fn call(
        &self,
        gpu: &Gpu,
        program: &Program,
        table: &mut Table,
    ) -> Result<Option<Call>, Error> {
        let Self { range, instances, .. } = self;
        let is_within = |range: &Range<u32>, count: u64| {
            range.start <= range.end && u64::from(range.end) <= count
        };
        let (what, count) = match self.indices {
            Some(indices) => ("indices", indices.len().into()),
            None => ("vertices", table.vertices),
        };
        ensure!(
            is_within(range, count),
            BadResource,
            "a draw has the {what} {range:?}, and there are {count}"
        );
        let count = table.instances;
        ensure!(
            is_within(instances, count),
            BadResource,
            "a draw has the instances {instances:?}, and there are {count}"
        );
        if range.is_empty() || instances.is_empty() {
            return Ok(None);
        }
        if let Some((counted, count)) = self.count {
            return self.counted(gpu, program, table, counted, count);
        }
        if self.indices.is_none() && !program.primitives.is_rotated {
            let command = Command::Draw { vertices: range.clone(), instances: instances.clone() };
            return Ok(Some(Call { index_buffer: None, command }));
        }
        let IndexedDraw { buffer, format, range, base_vertex } =
            self.indexed_draw(gpu, program, table)?;
        let command =
            Command::DrawIndexed { indices: range, base_vertex, instances: instances.clone() };
        Ok(Some(Call { index_buffer: Some((buffer, format)), command }))
    }

    fn indexed_draw(
        &self,
        gpu: &Gpu,
        program: &Program,
        table: &mut Table,
    ) -> Result<IndexedDraw, Error> {
        let Self { base_vertex, .. } = *self;
        let range = self.range.clone();
        let list = match self.indices.map(|indices| indices.0) {
            Some(Source::List(list)) => {
                Gpu::owns(&gpu.queue, &list.buffer.queue)?;
                return list.draw(range, base_vertex, table.vertices, program.primitives);
            }
            None => {
                let count = range.end - range.start;
                return sequence(gpu, count)?.draw(
                    0..count,
                    range.start as i32,
                    u32::MAX.into(),
                    program.primitives,
                );
            }
            Some(Source::Buffer(Buffer { contents: Contents::Host(values, _), .. })) => {
                IndexList::new(&gpu.queue, &values.borrow())?
            }
            Some(Source::Buffer(Buffer { contents: Contents::Device(_, stored), .. })) => {
                read_by_the_draw(gpu, table, stored)?;
                if !gpu.queue.quirks.lists_restart {
                    let buffer = stored.memory.get(Form::Linear)?;
                    return Ok(IndexedDraw {
                        buffer,
                        format: IndexFormat::Uint32,
                        range,
                        base_vertex,
                    });
                }
                indices_of(stored)?
            }
        };
        table.temporaries.push(list.clone());
        list.draw(range, base_vertex, table.vertices, program.primitives)
    }

    #[inline(never)]
    fn counted(
        &self,
        gpu: &Gpu,
        program: &Program,
        table: &mut Table,
        counted: Counted,
        count: &Buffer<u32>,
    ) -> Result<Option<Call>, Error> {
        ensure!(!count.is_empty(), BadResource, "the buffer with a draw's count is empty");
        ensure!(
            self.instances.start == 0,
            BadResource,
            "the instances of a draw with a count must start at 0"
        );
        let mut draw = Self { count: None, ..self.clone() };
        let known = match &count.contents {
            Contents::Host(values, _) => values.borrow()[0],
            Contents::Device(_, stored) => {
                read_by_the_draw(gpu, table, stored)?;
                if !gpu.queue.quirks.lacks_indirect_draws {
                    let most = draw.call(gpu, program, table)?;
                    return most
                        .map(|most| indirect(gpu, table, most, counted, &stored.memory))
                        .transpose();
                }
                stored
                    .memory
                    .read(0..4)?
                    .take_now(|bytes| bytemuck::pod_read_unaligned(&bytes[..4]))?
            }
        };
        let range =
            if counted == Counted::Vertices { &mut draw.range } else { &mut draw.instances };
        range.end = range.end.min(range.start.saturating_add(known));
        draw.call(gpu, program, table)
    }
}

/// Checks a buffer that a draw takes its indices or its count from.
fn read_by_the_draw(gpu: &Gpu, table: &mut Table, stored: &Stored) -> Result<(), Error> {
    Gpu::owns(&gpu.queue, &stored.memory.queue)?;
    if table.writes() {
        let bound = Bound::Buffer { id: stored.memory.get(Form::Linear)?, size: 0 };
        let writer = table.name_of_user(bound, true);
        ensure!(
            writer.is_none(),
            BadResource,
            "a draw writes the buffer with its own indices or count"
        );
    }
    table.doubts.inherit(&stored.doubts.borrow())
}

/// WebGL2 lets nothing but the host write an index buffer.
fn indices_of(stored: &Stored) -> Result<Rc<IndexList>, Error> {
    if let Some(known) = &*stored.indices.borrow() {
        return Ok(known.clone());
    }
    let size = stored.len * size_of::<u32>();
    let bytes = stored.memory.read(0..size as u64)?.take_now(|bytes| bytes[..size].to_vec())?;
    let list = IndexList::of_bytes(&stored.memory.queue, IndexFormat::Uint32, &bytes)?;
    Ok(stored.indices.borrow_mut().insert(list).clone())
}

fn sequence(gpu: &Gpu, count: u32) -> Result<Rc<IndexList>, Error> {
    let sequence = gpu.kept::<Sequence>();
    let mut sequence = sequence.0.borrow_mut();
    match &*sequence {
        Some(known) if known.len >= count => Ok(known.clone()),
        _ => {
            let count = count.next_power_of_two();
            gpu.record().require("maxBufferSize", u64::from(count) * 4)?;
            Ok(sequence.insert(IndexList::new(&gpu.queue, &Vec::from_iter(0..count))?).clone())
        }
    }
}

/// Has the device draw `most`, but with one of its counts clamped to the first word of some memory.
fn indirect(
    gpu: &Gpu,
    table: &mut Table,
    most: Call,
    counted: Counted,
    count: &Memory,
) -> Result<Call, Error> {
    let (range, base_vertex, instances) = match most.command {
        Command::Draw { vertices, instances } => (vertices, 0, instances),
        Command::DrawIndexed { indices, base_vertex, instances } => {
            (indices, base_vertex, instances)
        }
        _ => unreachable!("a draw with no count is direct"),
    };
    let job = [
        uvec4(range.end - range.start, instances.end, range.start, base_vertex as u32),
        uvec4(0, counted as u32, 0, 0),
    ];
    let size = size_of_val(&job) as u64;
    let buffer = gpu.queue.acquire_buffer(BufferKind::Indirect, size, Writer::Command)?;
    let command =
        Command::DrawIndirect { arguments: buffer.id, is_indexed: most.index_buffer.is_some() };
    let arguments = Memory::adopt(buffer, size);
    let give = |binder: &mut Binder| {
        binder.give_value(hash("job"), &job);
        binder.at(hash("count"), |place| place.memory(count, 4));
        binder.at(hash("arguments"), |place| place.memory(&arguments, size));
    };
    let clamp = gpu.built_in(BuiltIn::ClampCount)?;
    clamp.bind(gpu, give, |own| gpu.record_dispatch(&clamp, own, UVec3::ONE))?;
    table.temporaries.push(Rc::new(arguments));
    Ok(Call { command, ..most })
}
