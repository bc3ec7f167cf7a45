//! Timestamp queries, read back with no waiting.

use crate::device::Laps;
use std::sync::{Arc, OnceLock};
use web_time::Instant;
use wgpu::BufferUsages as Usages;

/// Queries in a block: two for each pass. A frame takes as many blocks as it needs.
const QUERIES: u32 = 64;

struct Block {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    used: u32,
    /// Whether mapping `readable` worked, once that is known.
    mapped: Arc<OnceLock<bool>>,
}

impl Block {
    fn new(device: &wgpu::Device) -> Self {
        let label = Some("profiler");
        let size = (QUERIES * wgpu::QUERY_SIZE).into();
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count: QUERIES,
            }),
            resolved: buffer(Usages::QUERY_RESOLVE | Usages::COPY_SRC),
            readable: buffer(Usages::MAP_READ | Usages::COPY_DST),
            used: 0,
            mapped: Arc::default(),
        }
    }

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

#[derive(Default)]
pub(super) struct Stopwatch {
    blocks: Vec<Block>,
    /// How many passes each lap has.
    laps: Vec<usize>,
    done: Arc<OnceLock<Instant>>,
}

impl Stopwatch {
    pub fn start_lap(&mut self) {
        self.laps.push(0);
    }

    /// The queries for one more pass of the lap: their set, and the first of two.
    pub fn stamps(&mut self, device: &wgpu::Device) -> (wgpu::QuerySet, u32) {
        self.laps.last_mut().into_iter().for_each(|passes| *passes += 1);
        let at = self.blocks.iter().position(|block| block.used < QUERIES).unwrap_or_else(|| {
            self.blocks.push(Block::new(device));
            self.blocks.len() - 1
        });
        let block = &mut self.blocks[at];
        block.used += 2;
        (block.queries.clone(), block.used - 2)
    }

    fn used(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| block.used > 0)
    }

    pub fn stop(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) {
        let mut encoder = device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("profiler") });
        for Block { queries, resolved, readable, used, mapped } in self.used() {
            encoder.resolve_query_set(queries, 0..*used, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, readable, 0, None);
            let mapped = mapped.clone();
            encoder.map_buffer_on_submit(readable, wgpu::MapMode::Read, .., move |result| {
                _ = mapped.set(result.is_ok())
            });
        }
        queue.submit([encoder.finish()]);
        self.done = Arc::default();
        let done = self.done.clone();
        queue.on_submitted_work_done(move || _ = done.set(Instant::now()));
    }

    pub fn laps(&mut self, queue: &wgpu::Queue) -> Option<Laps> {
        let seen = *self.done.get()?;
        let mapped: Vec<bool> =
            self.used().map(|block| block.mapped.get().copied()).collect::<Option<_>>()?;
        let laps = std::mem::take(&mut self.laps);
        if mapped.contains(&false) {
            self.blocks.clear();
            return Some(Laps::Disjoint);
        }
        let passes: Option<Vec<_>> = self.used().map(Block::ticks).collect();
        for block in self.blocks.iter_mut().filter(|block| block.used > 0) {
            block.readable.unmap();
            block.used = 0;
            block.mapped = Arc::default();
        }
        Some(passes.map_or(Laps::Disjoint, |passes| {
            let mut passes = passes.into_iter().flatten();
            let ticks = laps.into_iter().map(|count| passes.by_ref().take(count).sum()).collect();
            Laps::Done { ticks, period: queue.get_timestamp_period().into(), seen }
        }))
    }
}
