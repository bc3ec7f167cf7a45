//! What every GPU route shares: memory that is reused, and pipelines that are kept.

use crate::argument::{Argument, Value};
use crate::buffer::stride;
use crate::compiled::Compiled;
use crate::engines::{Engine, Given, Launch, Pending};
use crate::shader::{FOLD, Form, Kernel};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque, hash_map::Entry};
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::data::{GpuType, encode_slice};
use typeshade_host::{Host, Record, misfit};

/// How many dropped buffers wait to be used again.
const SPARE: usize = 16;
/// Elements in one upload. Whatever their size, so many fill whole rows of a texture.
const BATCH: usize = 1 << 16;

/// A GPU route, with its engine's types erased.
pub(crate) trait Resident {
    fn record(&self) -> &Record;
    fn allocations(&self) -> u64;
    fn allocate(&self, bytes: u64) -> Result<u64, Error>;
    fn release(&self, id: u64);
    fn write(&self, id: u64, offset: u64, bytes: &[u8]) -> Result<(), Error>;
    fn read<'a>(&'a self, id: u64, take: &'a mut dyn FnMut(&[u8])) -> Pending<'a>;
    fn finish(&self) -> Pending<'_>;
    fn run(
        &self,
        kernel: &Kernel,
        arguments: &[Argument],
        size: [u32; 2],
        output: u64,
    ) -> Result<(), Error>;
}

/// A share of some elements on a device.
#[derive(Clone)]
pub(crate) struct Block {
    lease: Rc<Lease>,
    pub count: usize,
}

struct Lease {
    id: u64,
    owner: Rc<dyn Resident>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.owner.release(self.id);
    }
}

impl Block {
    pub fn id(&self) -> u64 {
        self.lease.id
    }

    pub fn read<'a>(&'a self, take: &'a mut dyn FnMut(&[u8])) -> Pending<'a> {
        self.lease.owner.read(self.id(), take)
    }
}

/// A handle on a [`Resident`].
#[derive(Clone)]
pub(crate) struct Gpu(pub Rc<dyn Resident>);

impl Gpu {
    pub fn block<T: GpuType>(&self, count: u64) -> Result<Block, Error> {
        let id = self.0.allocate(count.max(1).saturating_mul(stride::<T>()?))?;
        Ok(Block { lease: Rc::new(Lease { id, owner: self.0.clone() }), count: count as usize })
    }

    /// In batches, so that the only whole copy is the driver's.
    pub fn upload<T: GpuType>(&self, values: &[T]) -> Result<Block, Error> {
        let (block, mut offset) = (self.block::<T>(values.len() as u64)?, 0);
        for batch in values.chunks(BATCH) {
            let bytes = encode_slice(batch)?;
            self.0.write(block.id(), offset, &bytes)?;
            offset += bytes.len() as u64;
        }
        Ok(block)
    }
}

/// The one implementation of [`Resident`].
pub(crate) struct Cache<E: Engine> {
    engine: E,
    /// Each allocation by its number.
    memories: RefCell<HashMap<u64, Allocation<E>>>,
    spare: RefCell<VecDeque<u64>>,
    allocations: Cell<u64>,
    kernels: RefCell<HashMap<Key, Compiled<E>>>,
}

/// Its size in bytes, and the memory.
type Allocation<E> = (u64, Rc<<E as Engine>::Memory>);

/// A kernel's code, whether its samplers filter, and the types of its arguments. Instances of a
/// generic function can have the same code.
type Key = (usize, bool, Vec<std::any::TypeId>);

impl<E: Engine> Cache<E> {
    pub fn new(engine: E) -> Self {
        Self {
            engine,
            memories: Default::default(),
            spare: Default::default(),
            allocations: Cell::new(0),
            kernels: Default::default(),
        }
    }

    fn memory(&self, id: u64) -> Rc<E::Memory> {
        self.memories.borrow()[&id].1.clone()
    }
}

impl<E: Engine> Resident for Cache<E> {
    fn record(&self) -> &Record {
        self.engine.host().record()
    }

    fn allocations(&self) -> u64 {
        self.allocations.get()
    }

    fn allocate(&self, bytes: u64) -> Result<u64, Error> {
        self.record().alive()?;
        let (mut spare, mut memories) = (self.spare.borrow_mut(), self.memories.borrow_mut());
        if let Some(id) =
            spare.iter().rposition(|id| memories[id].0 == bytes).and_then(|at| spare.remove(at))
        {
            return Ok(id);
        }
        // What is spare may be just what the device is short of.
        let memory = self.engine.allocate(bytes).or_else(|_| {
            spare.drain(..).for_each(|id| _ = memories.remove(&id));
            self.engine.allocate(bytes)
        });
        let too_much = |error: Error| {
            error.diagnostics()[0].clone().note(format!("a buffer of {bytes} bytes was asked for"))
        };
        let id = self.allocations.replace(self.allocations.get() + 1);
        memories.insert(id, (bytes, Rc::new(memory.map_err(too_much)?)));
        Ok(id)
    }

    fn release(&self, id: u64) {
        let mut spare = self.spare.borrow_mut();
        spare.push_back(id);
        if spare.len() > SPARE {
            spare.pop_front().inspect(|oldest| _ = self.memories.borrow_mut().remove(oldest));
        }
    }

    fn write(&self, id: u64, offset: u64, bytes: &[u8]) -> Result<(), Error> {
        self.engine.write(&self.memory(id), offset, bytes)
    }

    fn read<'a>(&'a self, id: u64, take: &'a mut dyn FnMut(&[u8])) -> Pending<'a> {
        Box::pin(async move { self.engine.read(&self.memory(id), take).await })
    }

    fn finish(&self) -> Pending<'_> {
        Box::pin(self.engine.finish())
    }

    fn run(
        &self,
        kernel: &Kernel,
        arguments: &[Argument],
        size: [u32; 2],
        output: u64,
    ) -> Result<(), Error> {
        let filters = arguments.iter().any(|argument| matches!(argument.value, Value::Sampler(settings) if settings.sampler.linear));
        if filters && !self.record().filters_float_elevation {
            return Err(misfit(format!(
                "{} cannot filter a kernel's textures",
                self.record().adapter
            ))
            .into());
        }
        let mut kernels = self.kernels.borrow_mut();
        let types =
            arguments.iter().map(|argument| argument.type_id).chain([kernel.signature]).collect();
        let compiled = match kernels.entry((kernel.callee.identity(), filters, types)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                self.allocations.update(|count| count + 1);
                new.insert(Compiled::new(&self.engine, kernel, arguments, filters)?)
            }
        };
        let memories = self.memories.borrow();
        let given = arguments.iter().filter_map(|argument| match &argument.value {
            Value::Slice(block) => {
                Some((argument.binding(), Given::Memory(block.id(), &*memories[&block.id()].1)))
            }
            Value::Texture(data, dimension) => {
                Some((argument.binding(), Given::Texture(data, *dimension)))
            }
            Value::Sampler(settings) => Some((argument.binding(), Given::Sampler(*settings))),
            Value::Uniform(..) => None,
        });
        let given: Vec<_> = given.collect();

        // One dispatch has only so many workgroups along each side. One draw covers any texture.
        let (workgroup, most) = (
            kernel.workgroup(),
            self.record().limit("maxComputeWorkgroupsPerDimension").min(65_535) as u32,
        );
        let tile = if self.engine.form() == Form::Compute && kernel.is_grid {
            workgroup.map(|side| side * most)
        } else {
            [u32::MAX; 2]
        };
        let starts = |axis: usize| (0..size[axis]).step_by(tile[axis] as usize);
        for origin in starts(1).flat_map(|y| starts(0).map(move |x| [x, y])) {
            compiled.set(arguments, size, origin)?;
            let mut extent = [0, 1].map(|axis| (size[axis] - origin[axis]).min(tile[axis]));
            if !kernel.is_grid {
                extent = [size[0].min(FOLD), size[0].div_ceil(FOLD)];
            }
            let workgroups = [0, 1].map(|axis| extent[axis].div_ceil(workgroup[axis]));
            let uniforms =
                compiled.uniforms.iter().map(|(name, store, _)| (*name, store)).collect();
            let launch = Launch {
                uniforms,
                given: &given,
                output: (output, &*memories[&output].1),
                workgroups,
            };
            self.engine.run(&mut compiled.pipeline, &launch)?;
        }
        Ok(())
    }
}
