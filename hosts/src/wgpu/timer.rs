//! Timestamp queries, read back with no waiting.

use crate::WgpuDevice;
use std::sync::{Arc, OnceLock};
use typeshade_host::{Instant, Outcome, Profiler, Timer};
use wgpu::BufferUsages as Usages;

/// Queries in a block: two for each pass. A frame takes as many blocks as it needs.
const QUERIES: u32 = 64;

impl WgpuDevice {
    /// A profiler in the record's tier.
    pub fn profiler(&self) -> Profiler<WgpuTimer> {
        let timer = WgpuTimer {
            device: self.device.clone(),
            queue: self.queue.clone(),
            spare: Vec::new(),
            filling: Vec::new(),
        };
        Profiler::new(timer, self.record.profiling)
    }
}

/// wgpu's half of a [`Profiler`].
pub struct WgpuTimer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    spare: Vec<Block>,
    filling: Vec<Block>,
}

struct Block {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    used: u32,
    /// Whether mapping `readable` worked, once that is known.
    mapped: Arc<OnceLock<bool>>,
}

/// A frame whose timings are not back yet.
pub struct Submitted {
    blocks: Vec<Block>,
    done: Arc<OnceLock<Instant>>,
}

/// The `timestamp_writes` of one pass. Both methods give `None` in the lower tiers.
#[must_use]
pub struct Stamps(Option<(wgpu::QuerySet, u32)>);

impl Stamps {
    /// For a render pass.
    pub fn render(&self) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        } = self.compute()?;
        Some(wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        })
    }

    /// For a compute pass.
    pub fn compute(&self) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let (query_set, first) = self.0.as_ref()?;
        Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(*first),
            end_of_pass_write_index: Some(first + 1),
        })
    }
}

impl WgpuTimer {
    fn block(&mut self) -> Block {
        self.spare.pop().unwrap_or_else(|| {
            let (label, size) = (Some("profiler"), (QUERIES * wgpu::QUERY_SIZE).into());
            let buffer = |usage| {
                self.device.create_buffer(&wgpu::BufferDescriptor {
                    label,
                    size,
                    usage,
                    mapped_at_creation: false,
                })
            };
            Block {
                queries: self.device.create_query_set(&wgpu::QuerySetDescriptor {
                    label,
                    ty: wgpu::QueryType::Timestamp,
                    count: QUERIES,
                }),
                resolved: buffer(Usages::QUERY_RESOLVE | Usages::COPY_SRC),
                readable: buffer(Usages::MAP_READ | Usages::COPY_DST),
                used: 0,
                mapped: Arc::default(),
            }
        })
    }
}

impl Block {
    /// The length of each pass. `None` if one ends before it begins.
    fn ticks(&self) -> Option<Vec<u64>> {
        let bytes = self.readable.get_mapped_range(..).ok()?;
        let stamps: Vec<u64> = bytes
            .as_chunks()
            .0
            .iter()
            .take(self.used as usize)
            .map(|&stamp| u64::from_le_bytes(stamp))
            .collect();
        stamps.chunks(2).map(|pass| pass[1].checked_sub(pass[0])).collect()
    }
}

impl Timer for WgpuTimer {
    type Pass = Stamps;
    type Frame = Submitted;

    fn begin(&mut self, stamp: bool) -> Stamps {
        if stamp && self.filling.last().is_none_or(|block| block.used == QUERIES) {
            let block = self.block();
            self.filling.push(block);
        }
        Stamps(self.filling.last_mut().map(|block| {
            block.used += 2;
            (block.queries.clone(), block.used - 2)
        }))
    }

    fn end_frame(&mut self) -> Submitted {
        let (blocks, done) = (std::mem::take(&mut self.filling), Arc::new(OnceLock::new()));
        let mut encoder = self
            .device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("profiler") });
        for Block { queries, resolved, readable, used, mapped } in &blocks {
            encoder.resolve_query_set(queries, 0..*used, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, readable, 0, None);
            let mapped = mapped.clone();
            encoder.map_buffer_on_submit(readable, wgpu::MapMode::Read, .., move |result| {
                _ = mapped.set(result.is_ok())
            });
        }
        self.queue.submit([encoder.finish()]);
        let seen = done.clone();
        self.queue.on_submitted_work_done(move || _ = seen.set(Instant::now()));
        Submitted { blocks, done }
    }

    fn poll(&mut self, frame: &mut Submitted) -> Option<Outcome> {
        // A failure shows as a mapping that failed.
        let _ = self.device.poll(wgpu::PollType::Poll);
        let seen = *frame.done.get()?;
        let mapped: Vec<&bool> =
            frame.blocks.iter().map(|block| block.mapped.get()).collect::<Option<_>>()?;
        if mapped.contains(&&false) {
            return Some(Outcome::Disjoint);
        }
        let ticks: Option<Vec<_>> = frame.blocks.iter().map(Block::ticks).collect();
        for block in frame.blocks.drain(..) {
            block.readable.unmap();
            self.spare.push(Block { used: 0, mapped: Arc::default(), ..block });
        }
        let period = self.queue.get_timestamp_period().into();
        Some(ticks.map_or(Outcome::Disjoint, |ticks| Outcome::Done {
            ticks: ticks.concat(),
            period,
            seen,
        }))
    }
}
