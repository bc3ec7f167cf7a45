//! The commands and the uniforms that wait for the next submission.

use crate::device::{Bound, Command, Id, Targets, Transfer};
use slotmap::{Key, SlotMap};

/// Which pass the commands so far end in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Open {
    Nothing,
    Compute,
    /// The pass's number, and the position of the command that began it.
    Render(u64, usize),
}

pub(crate) struct Recording {
    pub commands: Vec<Command>,
    /// The number of the submission that these will be.
    pub submission: u64,
    pub open: Open,
    /// What the open pass has.
    pub pipeline: Id,
    pub index_buffer: Id,
    /// Each object of the device, with the last submission that used it.
    pub(super) objects: SlotMap<Id, u64>,
    /// Only the first `values_end` are in use. The rest stay, so as not to be zeroed again.
    values: Vec<u8>,
    values_end: usize,
    value_alignment: usize,
    passes: u64,
}

impl Recording {
    pub(super) fn new(value_alignment: usize) -> Self {
        Self {
            commands: Vec::new(),
            submission: 1,
            open: Open::Nothing,
            pipeline: Id::null(),
            index_buffer: Id::null(),
            objects: SlotMap::with_key(),
            values: Vec::new(),
            values_end: 0,
            value_alignment,
            passes: 0,
        }
    }

    /// Notes that a command here uses an object.
    #[inline]
    pub fn uses(&mut self, id: Id) {
        self.objects[id] = self.submission;
    }

    pub fn is_using(&self, id: Id) -> bool {
        self.objects[id] == self.submission
    }

    pub fn values(&self) -> &[u8] {
        &self.values[..self.values_end]
    }

    #[inline]
    pub fn add_value(&mut self, bytes: &[u8]) -> Bound {
        // The alignment is a power of two.
        let start = (self.values_end + self.value_alignment - 1) & !(self.value_alignment - 1);
        self.values_end = start + bytes.len();
        if self.values.len() < self.values_end {
            self.values.resize(self.values_end.next_power_of_two(), 0);
        }
        self.values[start..self.values_end].copy_from_slice(bytes);
        Bound::Value { offset: start as u32, size: bytes.len() as u32 }
    }

    /// A number that no other render pass has.
    pub fn number_pass(&mut self) -> u64 {
        self.passes += 1;
        self.passes
    }

    #[inline]
    pub fn is_in_pass(&self, number: u64) -> bool {
        matches!(self.open, Open::Render(open, _) if open == number)
    }

    pub fn begin_render_pass(&mut self, number: u64, targets: Targets) {
        self.end_pass();
        targets.all().for_each(|target| self.uses(target.surface.texture));
        self.open = Open::Render(number, self.commands.len());
        self.commands.push(Command::BeginRenderPass(Box::new(targets)));
    }

    /// Those of the open render pass, which can still be told how to end.
    pub fn targets(&mut self) -> Option<&mut Targets> {
        let Open::Render(_, begin) = self.open else { return None };
        match &mut self.commands[begin] {
            Command::BeginRenderPass(targets) => Some(targets),
            _ => None,
        }
    }

    pub fn be_in_compute_pass(&mut self) {
        if self.open != Open::Compute {
            self.end_pass();
            self.open = Open::Compute;
            self.commands.push(Command::BeginComputePass);
        }
    }

    pub fn end_pass(&mut self) {
        if self.open != Open::Nothing {
            self.commands.push(Command::EndPass);
            self.open = Open::Nothing;
            self.pipeline = Id::null();
            self.index_buffer = Id::null();
        }
    }

    pub fn transfer(&mut self, transfer: Transfer) {
        let objects = match transfer {
            Transfer::Buffer { from, to, .. } => [from, to],
            Transfer::Texture { from, to } => [from.texture, to.texture],
            Transfer::TextureToBuffer { from, to } => [from.texture, to.buffer],
            Transfer::BufferToTexture { from, to } => [from.buffer, to.texture],
        };
        objects.into_iter().for_each(|id| self.uses(id));
        self.end_pass();
        self.commands.push(Command::Transfer(Box::new(transfer)));
    }

    pub(super) fn start_next(&mut self) {
        self.commands.clear();
        self.values_end = 0;
        self.submission += 1;
    }
}
