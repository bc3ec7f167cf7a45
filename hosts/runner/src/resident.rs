//! What every GPU route shares: objects that are reused, and pipelines that are kept.

use crate::argument::Value;
use crate::call::Call;
use crate::compiled::Compiled;
use crate::eager::Eager;
use crate::engines::{Engine, Launch, Object, Pending};
use crate::memory::Upload;
use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;
use std::sync::Weak;
use std::task::{Context, Poll};
use typeshade_core::Error;
use typeshade_core::ir::Dimension;
use typeshade_host::pass::faults::FAULTS;
use typeshade_host::pass::{self, FOLD, Form, OUTPUT, TABLES, Variant};
use typeshade_host::{Host, Record, SamplerSettings, TextureData, misfit};

/// How many dropped buffers wait to be used again.
const SPARE: usize = 16;

/// A GPU route, with its engine's types erased. Each object has a number that no other has had.
pub(crate) trait Resident {
    fn record(&self) -> &Record;
    fn form(&self) -> Form;
    /// Whether the driver ends long loops early. The first call starts to find out.
    fn cuts_loops(&self, context: &mut Context) -> Poll<Result<bool, Error>>;
    fn allocations(&self) -> u64;
    fn allocate(&self, bytes: u64) -> Result<u64, Error>;
    /// How many bytes were asked for.
    fn bytes(&self, id: u64) -> u64;
    fn release(&self, id: u64);
    fn write(&self, id: u64, upload: &Upload) -> Result<(), Error>;
    fn read<'a>(&'a self, id: u64, take: &'a mut dyn FnMut(&[u8])) -> Pending<'a>;
    /// Copies the first bytes to a buffer of the host's.
    fn copy(&self, id: u64, bytes: u64, to: &dyn Any) -> Result<(), Error>;
    /// The device's copy of a texture, which is kept for as long as `identity` lives.
    fn texture(
        &self,
        name: &str,
        identity: Weak<()>,
        dimension: Dimension,
        data: &dyn Fn() -> Result<TextureData, Error>,
    ) -> Result<u64, Error>;
    fn sampler(&self, settings: SamplerSettings) -> Result<u64, Error>;
    fn finish(&self) -> Pending<'_>;
    fn run(&self, call: &Call, output: u64, report: Report) -> Result<(), Error>;
}

/// Gives the memory with the report of faults so far. It is called only for a pass that has to do with those.
type Report<'a> = &'a mut dyn FnMut() -> Result<u64, Error>;

/// The one implementation of [`Resident`].
pub(crate) struct Cache<E: Engine> {
    engine: E,
    objects: RefCell<HashMap<u64, Kept<E>>>,
    spare: RefCell<VecDeque<u64>>,
    allocations: Cell<u64>,
    kernels: RefCell<HashMap<Key, Compiled<E>>>,
    cuts_loops: RefCell<Eager<Result<bool, Error>>>,
}

type Kept<E> = (Origin, Rc<Object<E>>);

/// What an object was made for, and so what else it can serve.
enum Origin {
    Bytes(u64),
    Texture(Weak<()>),
    Sampler(SamplerSettings),
}

/// A kernel's code, whether its samplers filter, the types of its arguments, and its overrides.
/// Instances of a generic function can have the same code.
type Key = (usize, bool, Vec<TypeId>, Vec<(String, u64)>);

impl<E: Engine + 'static> Cache<E> {
    pub fn new(engine: E) -> Self {
        let (objects, spare, allocations, kernels) = Default::default();
        let cuts_loops = RefCell::new(engine.cuts_loops());
        Self { engine, objects, spare, allocations, kernels, cuts_loops }
    }

    /// True until the driver is known not to.
    fn may_cut_loops(&self) -> bool {
        !matches!(self.cuts_loops.borrow_mut().now(), Some(Ok(false)))
    }

    fn object(&self, id: u64) -> Rc<Object<E>> {
        self.objects.borrow()[&id].1.clone()
    }

    fn find(&self, serves: impl Fn(&Origin) -> bool) -> Option<u64> {
        self.objects.borrow().iter().find(|(_, (origin, _))| serves(origin)).map(|(&id, _)| id)
    }

    fn add(&self, origin: Origin, object: Object<E>) -> u64 {
        let id = self.allocations.replace(self.allocations.get() + 1);
        self.objects.borrow_mut().insert(id, (origin, Rc::new(object)));
        id
    }

    /// Gives back to the device all but the latest spare buffers, and the textures that are gone.
    fn trim(&self, spare: usize) {
        self.engine.flush();
        let (mut objects, mut ids) = (self.objects.borrow_mut(), self.spare.borrow_mut());
        let extra = ids.len().saturating_sub(spare);
        ids.drain(..extra).for_each(|id| _ = objects.remove(&id));
        objects.retain(
            |_, (origin, _)| !matches!(origin, Origin::Texture(of) if of.strong_count() == 0),
        );
    }

    /// The tiles of a launch, each as its origin and its workgroups.
    fn tiles(&self, call: &Call) -> Vec<([u32; 2], [u32; 2])> {
        let (workgroup, size) = (pass::workgroup(call.kernel.is_grid()), call.size);
        let cover = |extent: [u32; 2]| [0, 1].map(|axis| extent[axis].div_ceil(workgroup[axis]));
        if size.contains(&0) {
            return Vec::new();
        }
        // One draw covers any texture, and one dispatch any count once that is folded.
        if self.engine.form() != Form::Compute || !call.kernel.is_grid() {
            return vec![([0; 2], cover([size[0].min(FOLD), size[0].div_ceil(FOLD)]))];
        }
        let most = self.record().limit("maxComputeWorkgroupsPerDimension").min(65_535) as u32;
        let tile = workgroup.map(|side| side * most);
        let starts = |axis: usize| (0..size[axis]).step_by(tile[axis] as usize);
        let origins = starts(1).flat_map(|y| starts(0).map(move |x| [x, y]));
        origins
            .map(|at| (at, cover([0, 1].map(|axis| (size[axis] - at[axis]).min(tile[axis])))))
            .collect()
    }
}

impl<E: Engine + 'static> Resident for Cache<E> {
    fn record(&self) -> &Record {
        self.engine.host().record()
    }

    fn form(&self) -> Form {
        self.engine.form()
    }

    fn cuts_loops(&self, context: &mut Context) -> Poll<Result<bool, Error>> {
        self.cuts_loops.borrow_mut().poll(context)
    }

    fn allocations(&self) -> u64 {
        self.allocations.get()
    }

    fn allocate(&self, bytes: u64) -> Result<u64, Error> {
        self.record().alive()?;
        let fits =
            |id: &u64| matches!(self.objects.borrow()[id].0, Origin::Bytes(size) if size == bytes);
        let at = self.spare.borrow().iter().rposition(fits);
        if let Some(id) = at.and_then(|at| self.spare.borrow_mut().remove(at)) {
            return Ok(id);
        }
        // What is spare may be just what the device is short of.
        let memory = self.engine.allocate(bytes).or_else(|_| {
            self.trim(0);
            self.engine.allocate(bytes)
        });
        let too_much = |error: Error| {
            error.diagnostics()[0].clone().note(format!("a buffer of {bytes} bytes was asked for"))
        };
        Ok(self.add(Origin::Bytes(bytes), Object::Memory(memory.map_err(too_much)?)))
    }

    fn bytes(&self, id: u64) -> u64 {
        match self.objects.borrow()[&id].0 {
            Origin::Bytes(bytes) => bytes,
            _ => 0,
        }
    }

    fn release(&self, id: u64) {
        self.spare.borrow_mut().push_back(id);
        if self.spare.borrow().len() > SPARE {
            self.trim(SPARE);
        }
    }

    fn write(&self, id: u64, upload: &Upload) -> Result<(), Error> {
        self.engine.write(self.object(id).memory(), upload)
    }

    fn read<'a>(&'a self, id: u64, take: &'a mut dyn FnMut(&[u8])) -> Pending<'a> {
        Box::pin(async move { self.engine.read(self.object(id).memory(), take).await })
    }

    fn copy(&self, id: u64, bytes: u64, to: &dyn Any) -> Result<(), Error> {
        self.record().alive()?;
        let to = to.downcast_ref().ok_or_else(|| misfit("this buffer is of another device"))?;
        self.engine.copy(self.object(id).memory(), bytes, to)
    }

    fn texture(
        &self,
        name: &str,
        identity: Weak<()>,
        dimension: Dimension,
        data: &dyn Fn() -> Result<TextureData, Error>,
    ) -> Result<u64, Error> {
        self.find(|origin| matches!(origin, Origin::Texture(of) if of.ptr_eq(&identity)))
            .map_or_else(
                || {
                    self.trim(SPARE);
                    let texture = self.engine.texture(name, &data()?, dimension)?;
                    Ok(self.add(Origin::Texture(identity), Object::Texture(texture)))
                },
                Ok,
            )
    }

    fn sampler(&self, settings: SamplerSettings) -> Result<u64, Error> {
        let known = self.find(|origin| matches!(origin, Origin::Sampler(of) if *of == settings));
        known.map_or_else(
            || {
                Ok(self.add(
                    Origin::Sampler(settings),
                    Object::Sampler(self.engine.sampler(settings)?),
                ))
            },
            Ok,
        )
    }

    fn finish(&self) -> Pending<'_> {
        Box::pin(self.engine.finish())
    }

    fn run(&self, call: &Call, output: u64, report: Report) -> Result<(), Error> {
        let Call { kernel, arguments, overrides, .. } = *call;
        let filters =
            arguments.iter().any(|argument| matches!(argument.value, Value::Sampler(_, true)));
        if filters && !self.record().filters_float_elevation {
            return Err(misfit(format!(
                "{} cannot filter a kernel's textures",
                self.record().adapter
            ))
            .into());
        }
        let ((code, signature), mut kernels) = (kernel.identity(), self.kernels.borrow_mut());
        let types = arguments.iter().map(|argument| argument.type_id).chain([signature]).collect();
        let key = (
            code,
            filters,
            types,
            overrides.iter().map(|(name, value)| (name.clone(), value.to_bits())).collect(),
        );
        let compiled = match kernels.get_mut(&key) {
            Some(known) if known.variant != Variant::Checked || self.may_cut_loops() => known,
            _ => {
                kernels.retain(|_, compiled| compiled.is_wanted());
                let new = Compiled::new(&self.engine, call, filters, || self.may_cut_loops())?;
                self.allocations.update(|count| count + 1);
                kernels.entry(key).insert_entry(new).into_mut()
            }
        };

        let tiles = self.tiles(call);
        let has_report = compiled.variant != Variant::Plain && !tiles.is_empty();
        let report = has_report.then(report).transpose()?.map(|id| (FAULTS, id));
        let objects = self.objects.borrow();
        let named =
            arguments.iter().filter_map(|argument| Some((&*argument.binding, argument.object()?)));
        let numbered = named.chain(report).chain([(OUTPUT, output)]);
        // A pipeline has the same tables in every launch, so they need no number of their own.
        let tables = compiled.tables.clone();
        let given: Vec<_> = (tables.iter().map(|tables| (TABLES, 0, &**tables)))
            .chain(numbered.map(|(name, id)| (name, id, &*objects[&id].1)))
            .collect();
        for (origin, workgroups) in tiles {
            compiled.set(&self.engine, call, origin)?;
            let uniforms =
                compiled.uniforms.iter().map(|uniform| (&*uniform.name, &uniform.store)).collect();
            let launch =
                Launch { uniforms, given: &given, workgroups, count: call.size[0] * call.size[1] };
            self.engine.run(&mut compiled.pipeline, &launch)?;
        }
        Ok(())
    }
}
