//! Memory that was dropped, and waits to be used again.

use crate::device::{BufferKind, Id, TextureDescriptor};
use rustc_hash::FxHashMap;
use std::time::Duration;
use web_time::Instant;

/// The pool may hold twice the most that was alive at once, within these bounds.
const LEAST_BUDGET: u64 = 32 << 20;
const MOST_BUDGET: u64 = 1 << 30;

/// What has waited both this long and this many submissions goes back to the device.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const MOST_SUBMISSIONS: u64 = 64;

/// What an object must be, to serve in the place of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Buffer(BufferKind, u64),
    Texture(TextureDescriptor),
}

impl Shape {
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Buffer(_, size) => *size,
            Self::Texture(descriptor) => descriptor.bytes(),
        }
    }
}

/// The least of some sizes that holds `size`. They are an eighth apart, so that like sizes share.
pub(crate) fn size_class(size: u64, least: u64) -> u64 {
    let step = (size.max(1).checked_next_power_of_two().unwrap_or(1) / 16).max(least);
    size.max(1).checked_next_multiple_of(step).unwrap_or(size)
}

/// The bytes of a device's buffers and textures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// Of those that are alive.
    pub live: u64,
    /// Of those that were dropped, and wait to be used again.
    pub spare: u64,
    /// How many objects were made on the device so far. In a steady loop this stays put.
    pub allocations: u64,
}

struct Spare {
    id: Id,
    submission: u64,
    since: Instant,
}

#[derive(Default)]
struct Spares {
    /// Oldest first.
    idle: Vec<Spare>,
    /// Those that commands are waiting to use. A command may reuse one, and the host may not.
    busy: Vec<Spare>,
}

pub(super) struct Pool {
    spares: FxHashMap<Shape, Spares>,
    pub usage: MemoryUse,
    most_live: u64,
    /// The last submission, and its time.
    clock: (u64, Instant),
}

impl Pool {
    pub fn new() -> Self {
        let clock = (0, Instant::now());
        Self { spares: FxHashMap::default(), usage: MemoryUse::default(), most_live: 0, clock }
    }

    pub fn count_live(&mut self, bytes: u64) {
        self.usage.live += bytes;
        self.most_live = self.most_live.max(self.usage.live);
    }

    pub fn take(&mut self, shape: &Shape, may_be_busy: bool) -> Option<Id> {
        let spares = self.spares.get_mut(shape)?;
        let busy = may_be_busy.then(|| spares.busy.pop()).flatten();
        let spare = busy.or_else(|| spares.idle.pop())?;
        self.usage.spare -= shape.bytes();
        Some(spare.id)
    }

    pub fn put(&mut self, shape: Shape, id: Id, is_busy: bool) {
        let (submission, since) = self.clock;
        let spares = self.spares.entry(shape).or_default();
        let list = if is_busy { &mut spares.busy } else { &mut spares.idle };
        list.push(Spare { id, submission, since });
        self.usage.spare += shape.bytes();
    }

    pub fn is_over_budget(&self) -> bool {
        self.usage.spare > (self.most_live * 2).clamp(LEAST_BUDGET, MOST_BUDGET)
    }

    /// Makes every spare idle, as nothing waits any more. Returns those to destroy.
    pub fn after_submission(&mut self, submission: u64) -> Vec<Id> {
        let now = Instant::now();
        self.clock = (submission, now);
        for spares in self.spares.values_mut() {
            // Backwards, so that the next frame takes them in the order that this one did.
            spares.idle.extend(spares.busy.drain(..).rev());
        }
        let is_stale = |_: &Self, spare: &Spare| {
            submission - spare.submission > MOST_SUBMISSIONS && now - spare.since > LONGEST_WAIT
        };
        let mut evicted = self.evict_while(is_stale);
        if !evicted.is_empty() {
            self.most_live = self.usage.live;
        }
        evicted.extend(self.evict_while(|pool, _| pool.is_over_budget()));
        evicted
    }

    pub fn evict_all(&mut self) -> Vec<Id> {
        self.most_live = self.usage.live;
        self.evict_while(|_, _| true)
    }

    /// Takes out the oldest idle spare for as long as it must go.
    fn evict_while(&mut self, must_go: impl Fn(&Self, &Spare) -> bool) -> Vec<Id> {
        let mut evicted = Vec::new();
        loop {
            let firsts =
                self.spares.iter().filter_map(|(shape, all)| Some((*shape, all.idle.first()?)));
            let oldest = firsts.min_by_key(|(_, spare)| spare.submission);
            let Some((shape, _)) = oldest.filter(|(_, spare)| must_go(self, spare)) else { break };
            evicted.extend(self.spares.get_mut(&shape).map(|spares| spares.idle.remove(0).id));
            self.usage.spare -= shape.bytes();
        }
        if !evicted.is_empty() {
            self.spares.retain(|_, spares| !spares.idle.is_empty() || !spares.busy.is_empty());
        }
        evicted
    }
}
