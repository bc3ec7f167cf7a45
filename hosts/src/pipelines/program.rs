//! A pipeline with its types erased: its stages, its slots, and its variants on the device.

use super::checks::{check_compute, check_render, check_stage};
use crate::binding::{Binder, Table};
use crate::device::{Descriptor, Id, Pending, PipelineDescriptor, Stage, State, Variant};
use crate::gpu::Gpu;
use crate::queue::{Object, Queue};
use crate::resources::{Faults, Primitives};
use slotmap::Key;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use typeshade_artifact::{Artifact, Binding, Code};
use typeshade_core::Error;
use typeshade_core::ir::Interpolation;
use wgpu_types::{CompareFunction, PrimitiveTopology, TextureFormat};

/// How many variants a pipeline keeps. Few have more than one.
const MOST_VARIANTS: usize = 16;

/// What a pipeline and a pass must agree on.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Formats {
    pub colors: Vec<TextureFormat>,
    pub depth_stencil: Option<TextureFormat>,
    pub samples: u32,
}

pub(crate) struct Program {
    pub queue: Rc<Queue>,
    pub label: String,
    pub stages: Rc<[Stage]>,
    pub formats: Formats,
    pub primitives: Primitives,
    table: RefCell<Table>,
    /// As the device is given it.
    state: Option<State>,
    variants: RefCell<Vec<(Variant, Object)>>,
    current: Cell<Id>,
}

impl Program {
    pub fn compute(gpu: &Gpu, artifact: Artifact) -> Result<Rc<Self>, Error> {
        check_stage(gpu, &artifact)?;
        check_compute(gpu, &artifact)?;
        let primitives = Primitives { topology: PrimitiveTopology::PointList, is_rotated: false };
        Self::new(gpu, vec![artifact], None, primitives)
    }

    /// `artifacts` has a vertex stage, and perhaps a fragment stage.
    pub fn render(
        gpu: &Gpu,
        mut artifacts: Vec<Artifact>,
        state: &State,
    ) -> Result<Rc<Self>, Error> {
        artifacts.iter().try_for_each(|artifact| check_stage(gpu, artifact))?;
        check_render(gpu, &artifacts[0], artifacts.get(1), state)?;
        for input in &mut artifacts[0].interface.vertex_inputs {
            input.per_instance |= state.per_instance.contains(&input.name);
        }
        if let [vertex, fragment] = &mut artifacts[..] {
            set_bindings_apart(vertex, fragment);
        }

        let mut varyings = artifacts[1..].iter().flat_map(|fragment| &fragment.interface.inputs);
        let topology = state.primitive.topology;
        let is_rotated = gpu.queue.quirks.last_vertex_provokes
            && topology != PrimitiveTopology::PointList
            && varyings.any(|varying| varying.interpolation == Interpolation::Flat);
        let mut state = state.clone();
        state.primitive.topology = match topology {
            PrimitiveTopology::LineStrip if is_rotated => PrimitiveTopology::LineList,
            PrimitiveTopology::TriangleStrip if is_rotated => PrimitiveTopology::TriangleList,
            other => other,
        };
        if let Some(tests) =
            state.depth_stencil.as_mut().filter(|tests| tests.format.has_depth_aspect())
        {
            tests.depth_compare.get_or_insert(CompareFunction::Always);
            tests.depth_write_enabled.get_or_insert(false);
        }
        Self::new(gpu, artifacts, Some(state), Primitives { topology, is_rotated })
    }

    fn new(
        gpu: &Gpu,
        artifacts: Vec<Artifact>,
        state: Option<State>,
        primitives: Primitives,
    ) -> Result<Rc<Self>, Error> {
        let label =
            Vec::from_iter(artifacts.iter().map(|artifact| &*artifact.entry)).join("` and `");
        let (mut table, stages) = Table::new(artifacts)?;
        for buffer in &table.variant.vertex_buffers {
            gpu.record().require("maxVertexBufferArrayStride", buffer.stride.into())?;
        }
        let formats = state.as_ref().map(|state| Formats {
            colors: state.targets.iter().map(|target| target.format).collect(),
            depth_stencil: state.depth_stencil.as_ref().map(|tests| tests.format),
            samples: state.multisample.count,
        });
        let program = Self {
            queue: gpu.queue.clone(),
            label: format!("`{label}`"),
            stages: stages.into(),
            formats: formats.unwrap_or_default(),
            primitives,
            table: RefCell::default(),
            state,
            variants: RefCell::default(),
            current: Cell::new(Id::null()),
        };
        program.variant(&mut table)?;
        program.table.replace(table);
        Ok(Rc::new(program))
    }

    /// Waits for the driver's verdict on its first variant.
    pub fn compiled(&self) -> Pending {
        self.queue.device.clone().compiled(self.current.get())
    }

    /// The variant that was last drawn with.
    pub fn current(&self) -> Id {
        self.current.get()
    }

    pub fn is_strip(&self) -> bool {
        self.primitives.topology.is_strip() && !self.primitives.is_rotated
    }

    /// Checks the bindings of one draw or dispatch, and then has `record` record it.
    #[inline]
    pub fn bind<T>(
        &self,
        gpu: &Gpu,
        give: impl FnOnce(&mut Binder),
        record: impl FnOnce(&mut Table) -> Result<T, Error>,
    ) -> Result<T, Error> {
        Gpu::owns(&gpu.queue, &self.queue)?;
        self.queue.record.alive()?;
        let table = &mut *self.table.borrow_mut();
        table.begin_draw();
        give(&mut Binder { gpu, table });
        let outcome = table.end_draw().and_then(|()| record(table));
        table.release();
        outcome
    }

    /// Fails if a buffer that is bound is known to be wrong.
    #[inline]
    pub fn check_doubts(gpu: &Gpu, table: &Table) -> Result<(), Error> {
        if table.doubts.is_empty() {
            Ok(())
        } else {
            gpu.kept::<Faults>().before_use(&table.doubts)
        }
    }

    /// The device's pipeline for what a table has bound.
    #[inline]
    pub fn variant(&self, table: &mut Table) -> Result<Id, Error> {
        if table.variant_has_changed {
            self.current.set(self.find_variant(table)?);
            table.variant_has_changed = false;
        }
        Ok(self.current.get())
    }

    fn find_variant(&self, table: &Table) -> Result<Id, Error> {
        let mut variants = self.variants.borrow_mut();
        if let Some((_, object)) = variants.iter().find(|(variant, _)| *variant == table.variant) {
            return Ok(object.id);
        }
        let object = self.queue.create(Descriptor::Pipeline(&PipelineDescriptor {
            label: self.label.clone(),
            stages: self.stages.clone(),
            slots: table.slot_count(),
            immediates: table.immediates(),
            state: self.state.clone(),
            variant: table.variant.clone(),
        }))?;
        let id = object.id;
        if variants.len() == MOST_VARIANTS {
            variants.remove(0);
        }
        variants.push((table.variant.clone(), object));
        Ok(id)
    }
}

/// Stages from two modules may have different resources in one slot, which WebGPU cannot bind.
fn set_bindings_apart(vertex: &Artifact, fragment: &mut Artifact) {
    let clashes = |own: &Binding| {
        let is_other = |other: &Binding| other.name != own.name || other.form != own.form;
        vertex.bindings.iter().any(|other| other.slot == own.slot && is_other(other))
    };
    if matches!(fragment.code, Code::Wgsl { .. }) && fragment.bindings.iter().any(clashes) {
        let taken = vertex.bindings.iter().map(|binding| binding.slot.binding + 1).max();
        fragment.shift_bindings(taken.unwrap_or(0));
    }
}
