//! Elements on a device, and their way there and back.

use crate::Element;
use crate::resident::Resident;
use rayon::prelude::*;
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::data::Codec;

/// The fewest bytes that are worth another thread's while to decode.
const SHARE: usize = 1 << 19;

/// A handle on a [`Resident`].
#[derive(Clone)]
pub(crate) struct Gpu(pub Rc<dyn Resident>);

/// A share of some elements on a device.
#[derive(Clone)]
pub(crate) struct Block {
    lease: Rc<Lease>,
    pub count: usize,
}

struct Lease {
    id: u64,
    owner: Gpu,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.owner.0.release(self.id);
    }
}

/// Bytes that are made a batch at a time, so that the only whole copy is the driver's.
pub(crate) struct Upload<'a> {
    pub length: usize,
    /// A batch starts at a multiple of this.
    unit: usize,
    /// Fills a batch, given where it starts.
    fill: &'a (dyn Fn(usize, &mut [u8]) + Sync),
}

impl Upload<'_> {
    /// Hands over the upload of bytes that are laid out already.
    pub fn of_bytes<T>(bytes: &[u8], take: impl FnOnce(&Upload) -> T) -> T {
        let fill = &|start, batch: &mut [u8]| batch.copy_from_slice(&bytes[start..][..batch.len()]);
        take(&Upload { length: bytes.len(), unit: 1, fill })
    }

    /// The bytes in a batch of whole `row`s, few enough to stay in a core's cache.
    pub fn batch(&self, row: usize) -> usize {
        let least =
            (1..).map(|rows| rows * row).find(|bytes| bytes % self.unit == 0).unwrap_or(row);
        least.max((1 << 18) / least * least).min(self.length.next_multiple_of(row)).max(1)
    }

    /// The batch at `start`, made in `room`. The last is padded to a whole row.
    pub fn make<'r>(&self, start: usize, row: usize, room: &'r mut [u8]) -> &'r [u8] {
        let length = room.len().min(self.length - start);
        (self.fill)(start, &mut room[..length]);
        &room[..length.next_multiple_of(row)]
    }

    /// Hands over each batch with its start.
    pub fn each(
        &self,
        row: usize,
        mut take: impl FnMut(usize, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut room = vec![0; self.batch(row)];
        (0..self.length)
            .step_by(room.len())
            .try_for_each(|start| take(start, self.make(start, row, &mut room)))
    }
}

impl Gpu {
    pub fn block(&self, count: usize, bytes: u64) -> Result<Block, Error> {
        Ok(Block {
            lease: Rc::new(Lease { id: self.0.allocate(bytes)?, owner: self.clone() }),
            count,
        })
    }

    /// Room for so many elements. No device can bind an empty buffer, so that has one zero.
    pub fn elements<T: Element>(&self, count: usize, codec: &Codec<T>) -> Result<Block, Error> {
        match count {
            0 => self.upload_bytes(&vec![0; codec.stride()], 0),
            _ => self.block(count, (count as u64).saturating_mul(codec.stride() as u64)),
        }
    }

    pub fn upload<T: Element>(&self, values: &[T]) -> Result<Block, Error> {
        let codec = Codec::new()?;
        let (block, unit) = (self.elements(values.len(), &codec)?, codec.stride());
        let fill = &|start, batch: &mut [u8]| codec.encode(&values[start / unit..], batch);
        self.0
            .write(block.id(), &Upload { length: values.len() * unit, unit, fill })
            .map(|()| block)
    }

    /// Bytes that are laid out already, and that end in an array of `count` elements.
    pub fn upload_bytes(&self, bytes: &[u8], count: usize) -> Result<Block, Error> {
        let block = self.block(count, bytes.len() as u64)?;
        Upload::of_bytes(bytes, |upload| self.0.write(block.id(), upload)).map(|()| block)
    }
}

impl Block {
    pub fn id(&self) -> u64 {
        self.lease.id
    }

    pub fn owner(&self) -> &dyn Resident {
        &*self.lease.owner.0
    }

    pub async fn read<T: Element>(&self) -> Result<Vec<T>, Error> {
        let (codec, mut values) = (Codec::<T>::new()?, Vec::new());
        // Most of the time goes to touching fresh pages, which threads do side by side.
        let mut decode = |bytes: &[u8]| {
            let indices = (0..self.count).into_par_iter().with_min_len(SHARE / codec.stride());
            indices.map(|index| codec.decode(bytes, index)).collect_into_vec(&mut values);
        };
        self.owner().read(self.id(), &mut decode).await.map(|()| values)
    }
}
