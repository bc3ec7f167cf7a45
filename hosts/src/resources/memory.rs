//! Bytes on a device, as a buffer, as a texture, or as both.
//!
//! Where there are no storage buffers, a shader reads and writes an `RGBA32UI` texture, and vertices
//! still come from a buffer. Each form is made when it is first wanted, and is copied from the other
//! on the device when that one has changed.

use super::readback::Readback;
use crate::device::{BufferKind, Id, Region, Rows, Texels, TextureDescriptor, Transfer, Upload};
use crate::gpu::texel_row;
use crate::queue::{Object, Queue, Recording, Shape, Writer, size_class};
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::glam::{UVec2, uvec2, uvec3};
use wgpu_types::TextureFormat;

const TEXEL: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Linear,
    Texels,
}

pub(crate) struct Memory {
    pub queue: Rc<Queue>,
    /// It is never zero, since no device can bind an empty buffer.
    pub size: u64,
    /// The form that it was made in.
    pub home: Form,
    objects: [OnceCell<Object>; 2],
    /// Each of those, if it has the latest bytes.
    fresh: [Cell<Option<Id>>; 2],
}

impl Memory {
    /// Memory that holds anything until it is written.
    pub fn new(queue: &Rc<Queue>, size: u64, home: Form, writer: Writer) -> Result<Self, Error> {
        let memory = Self::formless(queue, size, home);
        let note = |error: Error| {
            error.diagnostics()[0].clone().note(format!("a buffer of {size} bytes was asked for"))
        };
        memory.object(home, writer).map_err(note)?;
        memory.was_written(home);
        Ok(memory)
    }

    fn formless(queue: &Rc<Queue>, size: u64, home: Form) -> Self {
        let size = size.max(1);
        Self {
            queue: queue.clone(),
            size,
            home,
            objects: Default::default(),
            fresh: Default::default(),
        }
    }

    /// Memory with these bytes. If there are none, it has `least` zeros.
    pub fn with(
        queue: &Rc<Queue>,
        upload: &Upload,
        least: usize,
        home: Form,
    ) -> Result<Self, Error> {
        if upload.length == 0 {
            return Self::with(queue, &Upload::of_bytes(&vec![0; least.max(1)]), 0, home);
        }
        let memory = Self::new(queue, upload.length as u64, home, Writer::Host)?;
        memory.write(0, upload).map(|()| memory)
    }

    /// Memory that is a buffer of the app's.
    pub fn adopt(buffer: Object, size: u64) -> Self {
        let memory = Self::formless(&buffer.queue, size, Form::Linear);
        _ = memory.objects[Form::Linear as usize].set(buffer);
        memory.was_written(Form::Linear);
        memory
    }

    fn object(&self, form: Form, writer: Writer) -> Result<&Object, Error> {
        let cell = &self.objects[form as usize];
        if let Some(object) = cell.get() {
            return Ok(object);
        }
        let new = match form {
            Form::Linear => self.queue.acquire_buffer(BufferKind::Data, self.size, writer)?,
            Form::Texels => {
                let record = &self.queue.record;
                record.require("maxTextureDimension2D", self.texels().div_ceil(self.row()))?;
                // It is read back through a buffer.
                record.require("maxBufferSize", self.texels() * TEXEL)?;
                let most = record.limit("maxTextureDimension2D")? * self.row();
                let size = self.extent_of(size_class(self.texels(), 16).min(most));
                let descriptor = TextureDescriptor::d2(size, TextureFormat::Rgba32Uint);
                self.queue.acquire(Shape::Texture(descriptor), writer)?
            }
        };
        Ok(cell.get_or_init(|| new))
    }

    pub fn texels(&self) -> u64 {
        self.size.div_ceil(TEXEL)
    }

    fn row(&self) -> u64 {
        texel_row(&self.queue.record).into()
    }

    fn extent_of(&self, texels: u64) -> UVec2 {
        uvec2(texels.min(self.row()) as u32, texels.div_ceil(self.row()) as u32)
    }

    /// The part of its texture that has its bytes.
    pub fn extent(&self) -> UVec2 {
        self.extent_of(self.texels())
    }

    /// The object of one form, with the latest bytes in it.
    #[inline]
    pub fn get(&self, form: Form) -> Result<Id, Error> {
        self.fresh[form as usize].get().map_or_else(|| self.refresh(form), Ok)
    }

    fn fresh(&self, form: Form) -> Option<Id> {
        self.fresh[form as usize].get()
    }

    fn refresh(&self, form: Form) -> Result<Id, Error> {
        let id = self.object(form, Writer::Command)?.id;
        let recording = &mut self.queue.recording.borrow_mut();
        match self.fresh(Form::Linear) {
            Some(buffer) => self.each_span(0..self.texels(), id, buffer, |to, from| {
                recording.transfer(Transfer::BufferToTexture { from, to });
            }),
            None => self.copy_texels(recording, 0..self.texels(), id),
        }
        self.fresh[form as usize].set(Some(id));
        Ok(id)
    }

    /// Notes that only one form has the latest bytes.
    pub fn was_written(&self, form: Form) {
        self.fresh.iter().for_each(|fresh| fresh.set(None));
        self.fresh[form as usize].set(self.objects[form as usize].get().map(|object| object.id));
    }

    /// Its buffer, for the app to use as it likes. That is never used for other memory afterwards.
    pub fn expose(&self) -> Result<Id, Error> {
        let id = self.get(Form::Linear)?;
        self.object(Form::Linear, Writer::Command)?.reusable_as.set(None);
        self.was_written(Form::Linear);
        Ok(id)
    }

    /// Cuts a run of texels into boxes: the end of a row, whole rows, and the start of a row.
    fn each_span(
        &self,
        run: Range<u64>,
        texture: Id,
        buffer: Id,
        mut take: impl FnMut(Texels, Rows),
    ) {
        let row = self.row();
        let mut at = run.start;
        while at < run.end {
            let left = run.end - at;
            let width = left.min(row - at % row);
            let height = if width == row { left / row } else { 1 };
            let origin = uvec3((at % row) as u32, (at / row) as u32, 0);
            let region = Region { level: 0, origin, size: uvec3(width as u32, height as u32, 1) };
            let rows =
                Rows { buffer, offset: (at - run.start) * TEXEL, pitch: (row * TEXEL) as u32 };
            take(Texels { texture, region }, rows);
            at += width * height;
        }
    }

    fn copy_texels(&self, recording: &mut Recording, run: Range<u64>, buffer: Id) {
        let texture = self.fresh(Form::Texels).expect("one form is always fresh");
        self.each_span(run, texture, buffer, |from, to| {
            recording.transfer(Transfer::TextureToBuffer { from, to });
        });
    }

    /// The offset is a multiple of 4. So is the length, unless it reaches the end.
    pub fn write(&self, offset: u64, upload: &Upload) -> Result<(), Error> {
        let is_whole = upload.length as u64 == self.size;
        let form = if is_whole { self.home } else { Form::Linear };
        let id = if is_whole { self.object(form, Writer::Host)?.id } else { self.get(form)? };
        self.queue.before_write(id)?;
        self.was_written(form);
        if form == Form::Linear {
            return self.queue.device.write_buffer(id, offset, upload);
        }
        let width = self.extent().x;
        let pitch = width as usize * TEXEL as usize;
        upload.each(pitch, |start, rows| {
            let origin = uvec3(0, (start / pitch) as u32, 0);
            let region =
                Region { level: 0, origin, size: uvec3(width, (rows.len() / pitch) as u32, 1) };
            self.queue.device.write_texture(Texels { texture: id, region }, rows)
        })
    }

    /// The offsets and the size are as in [`write`](Self::write).
    pub fn copy_to(&self, bytes: Range<u64>, other: &Self, to_offset: u64) -> Result<(), Error> {
        let transfer = Transfer::Buffer {
            from: self.get(Form::Linear)?,
            from_offset: bytes.start,
            to: other.get(Form::Linear)?,
            to_offset,
            size: (bytes.end - bytes.start).next_multiple_of(4),
        };
        self.queue.recording.borrow_mut().transfer(transfer);
        other.was_written(Form::Linear);
        Ok(())
    }

    pub fn read(&self, bytes: Range<u64>) -> Result<Readback, Error> {
        let linear = self.fresh(Form::Linear);
        let unit = if linear.is_some() { 4 } else { TEXEL };
        let units = bytes.start / unit..bytes.end.div_ceil(unit);
        let size = (units.end - units.start) * unit;
        Readback::start(&self.queue, size, bytes.start % unit, |recording, to| match linear {
            Some(from) => {
                let from_offset = units.start * unit;
                recording.transfer(Transfer::Buffer { from, from_offset, to, to_offset: 0, size });
            }
            None => self.copy_texels(recording, units, to),
        })
    }
}
