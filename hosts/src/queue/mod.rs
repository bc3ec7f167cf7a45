//! Commands in program order, and the objects that they use.
//!
//! Commands wait in a [`Recording`], and a write goes to the device at once. So before a write to
//! something that a waiting command uses, the recording is submitted.

mod pool;
mod recording;

pub use pool::MemoryUse;
pub(crate) use pool::{Shape, size_class};
pub(crate) use recording::Recording;

use crate::device::{BufferKind, Descriptor, Device, Id, Quirks, Record, Upload, Values};
use pool::Pool;
use slotmap::Key;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use typeshade_core::Error;

/// A recording is submitted once it has this many bytes of uniforms.
const MOST_VALUES: usize = 16 << 20;
const LEAST_VALUES: u64 = 16 << 10;
/// So many bytes of uniforms are compared with the last, since a write costs more than a small launch.
const FEW_VALUES: usize = 4 << 10;

pub(crate) struct Queue {
    pub device: Rc<dyn Device>,
    pub record: Record,
    pub quirks: Quirks,
    /// No [`Object`] may be dropped while this is borrowed.
    pub recording: RefCell<Recording>,
    pool: RefCell<Pool>,
    /// The buffer for a submission's uniforms, and its size.
    values: Cell<(Id, u64)>,
    /// The bytes that it has, if they are few.
    few_values: RefCell<Vec<u8>>,
    /// What was dropped, and is destroyed once no command waits to use it.
    doomed: RefCell<Vec<Id>>,
    doomed_bytes: Cell<u64>,
    /// An error that no call could return. The next submission does.
    failure: RefCell<Option<Error>>,
}

/// Who writes first to memory from the pool.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writer {
    Host,
    Command,
}

/// An object of the device. Dropping it destroys it, or returns it to the pool.
pub(crate) struct Object {
    pub id: Id,
    pub queue: Rc<Queue>,
    bytes: u64,
    /// `None` unless it can be used again.
    pub reusable_as: Cell<Option<Shape>>,
}

impl Drop for Object {
    fn drop(&mut self) {
        self.queue.release(self);
    }
}

impl Queue {
    pub fn new(device: Rc<dyn Device>) -> Rc<Self> {
        let record = device.record().clone();
        let alignment = record.limit("minUniformBufferOffsetAlignment").unwrap_or(256);
        Rc::new(Self {
            quirks: device.quirks(),
            device,
            record,
            recording: RefCell::new(Recording::new(alignment.max(16).next_power_of_two() as usize)),
            pool: RefCell::new(Pool::new()),
            values: Cell::new((Id::null(), 0)),
            few_values: RefCell::default(),
            doomed: RefCell::default(),
            doomed_bytes: Cell::new(0),
            failure: RefCell::default(),
        })
    }

    pub fn create(self: &Rc<Self>, descriptor: Descriptor) -> Result<Object, Error> {
        let bytes = match descriptor {
            Descriptor::Buffer(_, size) => size,
            Descriptor::Texture { descriptor, .. } => descriptor.bytes(),
            _ => 0,
        };
        self.pool.borrow_mut().usage.allocations += 1;
        self.register(bytes, |id| self.device.create(id, descriptor))
    }

    /// Gives a name to an object that `make` then makes or adopts.
    pub fn register(
        self: &Rc<Self>,
        bytes: u64,
        make: impl FnOnce(Id) -> Result<(), Error>,
    ) -> Result<Object, Error> {
        self.record.alive()?;
        let id = self.recording.borrow_mut().objects.insert(0);
        let object = self.own(id, bytes);
        make(id).map(|()| object)
    }

    fn own(self: &Rc<Self>, id: Id, bytes: u64) -> Object {
        self.pool.borrow_mut().count_live(bytes);
        Object { id, queue: self.clone(), bytes, reusable_as: Cell::new(None) }
    }

    /// Memory from the pool, or else new memory. It holds anything.
    pub fn acquire(self: &Rc<Self>, shape: Shape, writer: Writer) -> Result<Object, Error> {
        self.record.alive()?;
        let create = || {
            self.create(match &shape {
                &Shape::Buffer(kind, size) => Descriptor::Buffer(kind, size),
                Shape::Texture(descriptor) => Descriptor::Texture { descriptor, is_zeroed: false },
            })
        };
        let spare = self.pool.borrow_mut().take(&shape, writer == Writer::Command);
        let object = match spare {
            Some(id) => self.own(id, shape.bytes()),
            // What is spare may be just what the device is short of.
            None => create().or_else(|_| self.trim().and_then(|()| create()))?,
        };
        object.reusable_as.set(Some(shape));
        Ok(object)
    }

    /// A buffer of at least `size` bytes.
    pub fn acquire_buffer(
        self: &Rc<Self>,
        kind: BufferKind,
        size: u64,
        writer: Writer,
    ) -> Result<Object, Error> {
        self.record.require("maxBufferSize", size.next_multiple_of(16))?;
        let capacity = size_class(size, 256).min(self.record.limit("maxBufferSize")? & !15);
        self.acquire(Shape::Buffer(kind, capacity), writer)
    }

    fn release(&self, object: &Object) {
        let is_busy = self.recording.borrow().is_using(object.id);
        let mut pool = self.pool.borrow_mut();
        pool.usage.live -= object.bytes;
        match object.reusable_as.get() {
            Some(shape) => pool.put(shape, object.id, is_busy),
            None if is_busy => {
                self.doomed.borrow_mut().push(object.id);
                self.doomed_bytes.update(|bytes| bytes + object.bytes);
            }
            None => self.destroy(&[object.id]),
        }
        let is_too_much = pool.is_over_budget() || self.doomed_bytes.get() > MOST_VALUES as u64;
        drop(pool);
        if is_too_much {
            self.submit_or_defer();
        }
    }

    /// Submits for a caller that cannot fail.
    pub fn submit_or_defer(&self) {
        let failure = self.submit().err();
        self.failure.replace(failure);
    }

    fn destroy(&self, objects: &[Id]) {
        if !objects.is_empty() {
            self.device.destroy(objects);
            let mut recording = self.recording.borrow_mut();
            objects.iter().for_each(|&id| _ = recording.objects.remove(id));
        }
    }

    /// Makes a write to an object come after every command that uses it.
    pub fn before_write(&self, id: Id) -> Result<(), Error> {
        self.record.alive()?;
        let is_used = self.recording.borrow().is_using(id);
        if is_used { self.submit() } else { Ok(()) }
    }

    #[inline]
    pub fn is_full(recording: &Recording) -> bool {
        recording.values().len() > MOST_VALUES || recording.commands.len() > MOST_VALUES / 16
    }

    pub fn submit(&self) -> Result<(), Error> {
        let outcome = self.submit_recording();
        let submission = self.recording.borrow().submission;
        let mut gone = self.pool.borrow_mut().after_submission(submission);
        gone.append(&mut self.doomed.borrow_mut());
        self.doomed_bytes.set(0);
        self.destroy(&gone);
        self.record.alive()?;
        self.failure.take().map_or(outcome, Err)
    }

    fn submit_recording(&self) -> Result<(), Error> {
        let mut recording = self.recording.borrow_mut();
        recording.end_pass();
        if recording.commands.is_empty() {
            return Ok(());
        }
        let outcome = self.upload_values(&mut recording).and_then(|buffer| {
            self.device.submit(&recording.commands, Values { buffer, bytes: recording.values() })
        });
        recording.start_next();
        outcome
    }

    fn upload_values(&self, recording: &mut Recording) -> Result<Id, Error> {
        self.record.alive()?;
        let needed = recording.values().len() as u64;
        let (old, capacity) = self.values.get();
        if needed > capacity {
            let capacity = needed.next_power_of_two().max(LEAST_VALUES);
            let new = recording.objects.insert(0);
            self.device.create(new, Descriptor::Buffer(BufferKind::Data, capacity))?;
            self.values.set((new, capacity));
            self.doomed.borrow_mut().push(old);
            // The first is part of the device.
            self.pool.borrow_mut().usage.allocations += u64::from(!old.is_null());
        }
        let (buffer, _) = self.values.get();
        let values = recording.values();
        let mut last = self.few_values.borrow_mut();
        if !last.starts_with(values) {
            last.clear();
            self.device.write_buffer(buffer, 0, &Upload::of_bytes(values))?;
            if values.len() <= FEW_VALUES {
                last.extend(values);
            }
        }
        Ok(buffer)
    }

    /// Gives all spare memory back to the device.
    pub fn trim(&self) -> Result<(), Error> {
        let outcome = self.submit();
        let spare = self.pool.borrow_mut().evict_all();
        self.destroy(&spare);
        outcome
    }

    /// How many objects it has made, apart from those in the device's own caches.
    pub fn allocations(&self) -> u64 {
        self.pool.borrow().usage.allocations
    }

    pub fn memory(&self) -> MemoryUse {
        let mut usage = self.pool.borrow().usage;
        usage.live += self.values.get().1;
        usage.allocations += self.device.cache_misses();
        usage
    }
}

/// The device may be the app's, and outlive this.
impl Drop for Queue {
    fn drop(&mut self) {
        _ = self.trim();
        self.device.destroy(&[self.values.get().0]);
    }
}
