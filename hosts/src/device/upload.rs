//! Bytes on their way to a device.

use typeshade_core::Error;

/// A batch of about this many bytes stays in a core's cache.
const BATCH: usize = 1 << 18;

/// Bytes that are made a batch at a time, so that the only whole copy is the driver's.
pub(crate) struct Upload<'a> {
    pub length: usize,
    source: Source<'a>,
}

enum Source<'a> {
    Bytes(&'a [u8]),
    /// `fill` makes the batch that starts at a multiple of `stride`.
    Elements {
        stride: usize,
        fill: &'a (dyn Fn(usize, &mut [u8]) + Sync),
    },
}

impl<'a> Upload<'a> {
    pub fn of_bytes(bytes: &'a [u8]) -> Self {
        Self { length: bytes.len(), source: Source::Bytes(bytes) }
    }

    /// `fill` is given the index of a batch's first element.
    pub fn of_elements(
        count: usize,
        stride: usize,
        fill: &'a (dyn Fn(usize, &mut [u8]) + Sync),
    ) -> Self {
        Self { length: count * stride, source: Source::Elements { stride, fill } }
    }

    /// The bytes in a batch of whole `row`s.
    pub fn batch(&self, row: usize) -> usize {
        let whole = self.length.next_multiple_of(row).max(row);
        let stride = match self.source {
            Source::Bytes(_) if self.length == whole => return whole,
            Source::Bytes(_) => 1,
            Source::Elements { stride, .. } => stride,
        };
        let least = (1..).map(|rows| rows * row).find(|bytes| bytes % stride == 0).unwrap_or(row);
        least.max(BATCH / least * least).min(whole)
    }

    /// The batch at `start`, padded to a whole row. It is made in `room` unless it exists already.
    pub fn make<'r>(
        &'r self,
        start: usize,
        batch: usize,
        row: usize,
        room: &'r mut Vec<u8>,
    ) -> &'r [u8] {
        let length = batch.min(self.length - start);
        let padded = length.next_multiple_of(row);
        if let Source::Bytes(bytes) = self.source
            && length == padded
        {
            return &bytes[start..][..length];
        }
        room.resize(padded, 0);
        room[length..].fill(0);
        match self.source {
            Source::Bytes(bytes) => room[..length].copy_from_slice(&bytes[start..][..length]),
            Source::Elements { stride, fill } => fill(start / stride, &mut room[..length]),
        }
        room
    }

    /// Hands over each batch with its start.
    pub fn each(
        &self,
        row: usize,
        mut take: impl FnMut(usize, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let batch = self.batch(row);
        let mut room = Vec::new();
        let mut starts = (0..self.length).step_by(batch);
        starts.try_for_each(|start| take(start, self.make(start, batch, row, &mut room)))
    }
}
