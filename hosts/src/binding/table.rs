//! The slots of a pipeline, and what each was last given.
//!
//! A draw gives everything by name. Only what differs from the last draw is checked and recorded.

use crate::device::{Bound, Command, Id, Stage, Variant, VertexBuffer};
use crate::queue::Recording;
use crate::resources::{Doubts, ElementType, Image, SamplerValue};
use crate::support::cold;
use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;
use typeshade_artifact::pass::{self, ARGUMENTS};
use typeshade_artifact::{Artifact, Binding, Form};
use typeshade_core::ir::{Access, TextureClass, VertexInput};
use typeshade_core::reflect::{Layout, Resource, Shape};
use typeshade_core::{Diagnostic, Error, Report, problem};

/// The number that stands for a name, so that a draw compares no text.
pub const fn hash(name: &str) -> u64 {
    let mut bytes = match name.as_bytes() {
        [b'r', b'#', raw @ ..] => raw,
        plain => plain,
    };
    // FNV-1a.
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    while let [first, rest @ ..] = bytes {
        hash = (hash ^ *first as u64).wrapping_mul(0x100_0000_01b3);
        bytes = rest;
    }
    hash
}

/// What a draw binds to set a `var<immediate>`.
const IMMEDIATES: &str = "immediates";

pub(super) enum Role {
    Resource(Resource, Form),
    Vertices(VertexInput),
    /// A uniform with the size of each of these slots.
    Sizes(Vec<Option<usize>>),
    Immediates,
}

pub(super) struct Slot {
    pub name: String,
    pub role: Role,
    pub bound: Bound,
    /// Whether the device has yet to be told.
    pub has_changed: bool,
    /// The bytes of a uniform. They count only while it `is_value`.
    pub bytes: Vec<u8>,
    pub is_value: bool,
    /// The submission whose values have those bytes.
    placed_in: u64,
    /// The length of its array, or the number of its levels.
    pub size: u32,
    /// Whether its texture can be filtered, or its sampler does filter.
    pub filters: bool,
    /// The shader's own sampler that it was given, if that is what it has.
    pub sampler: Option<SamplerValue>,
}

/// A name that a draw must give. It fills a slot, or one member of a kernel's arguments.
pub(super) struct Port {
    pub hash: u64,
    pub name: String,
    pub slot: usize,
    pub offset: usize,
    /// What a buffer's bytes must be.
    pub layout: Option<Arc<Layout>>,
    /// The type of the last value, which was found to fit.
    pub value_type: Option<(TypeId, Rc<ElementType>)>,
    /// The same for the elements of the last buffer.
    pub element_type: Option<Rc<ElementType>>,
    /// The last draw that gave it.
    pub given_in: u64,
}

#[derive(Default)]
pub(crate) struct Table {
    pub(super) ports: Vec<Port>,
    pub(super) slots: Vec<Slot>,
    /// Each texture's slot, with that of a sampler that reads it.
    samplings: Vec<[usize; 2]>,
    /// The slots that a shader writes.
    written: Vec<usize>,
    has_sizes: bool,
    /// Whether any draw has bound one level of a texture.
    pub(super) has_single_levels: bool,

    /// What the pipeline must be for the resources that are bound.
    pub variant: Variant,
    pub variant_has_changed: bool,
    pub(super) filters_have_changed: bool,
    /// The pass that the pipeline was found to fit, with the textures that it has now.
    pub fits_pass: Option<u64>,

    // These are of the draw that is being bound.
    pub(super) draw: u64,
    pub(super) given: usize,
    pub(super) problems: Vec<Diagnostic>,
    /// What was made for it alone.
    pub temporaries: Vec<Rc<dyn Any>>,
    pub doubts: Doubts,
    /// Its cubes, on a device where a dispatch must have their seams mended.
    pub cubes: Vec<Rc<Image>>,
    /// How many vertices and instances its buffers have.
    pub vertices: u64,
    pub instances: u64,
}

impl Table {
    /// Makes one slot for each name in some stages. Returns the stages with their slots.
    pub fn new(artifacts: Vec<Artifact>) -> Result<(Self, Vec<Stage>), Error> {
        let mut table = Self { variant_has_changed: true, ..Self::default() };
        let mut stages = Vec::new();
        for artifact in artifacts {
            let is_given = |binding: &&Binding| !matches!(binding.form, Form::Sizes(_));
            for binding in artifact.bindings.iter().filter(is_given) {
                table.add_resource(binding)?;
            }
            let slots = Vec::from_iter(
                artifact.bindings.iter().map(|binding| table.slot_of(binding) as u32),
            );
            let pairs =
                artifact.samplings.iter().map(|pair| pair.map(|at| slots[at as usize] as usize));
            table.samplings.extend(pairs);
            stages.push(Stage { artifact, slots });
        }
        for input in &stages[0].artifact.interface.vertex_inputs {
            // A parameter may have the name of a resource that another function uses.
            let suffix = if table.named(&input.name).is_some() { "_vertices" } else { "" };
            let name = [&input.name, suffix].concat();
            let slot = table.add_slot(&name, Role::Vertices(input.clone()), 0);
            table.add_port(&name, slot, 0, None);
            table.variant.vertex_buffers.push(VertexBuffer {
                slot: slot as u32,
                stride: input.layout.stride,
                per_instance: input.per_instance,
                attributes: super::vertices::attributes(input, &input.layout).unwrap_or_default(),
            });
        }
        let immediates = stages.iter().map(|stage| stage.artifact.interface.immediate_size).max();
        if let Some(size @ 1..) = immediates {
            let slot = table.add_slot(IMMEDIATES, Role::Immediates, size);
            table.add_port(IMMEDIATES, slot, 0, None);
        }
        Ok((table, stages))
    }

    fn named(&self, name: &str) -> Option<usize> {
        let is_given = |slot: &Slot| !matches!(slot.role, Role::Sizes(_));
        self.slots.iter().position(|slot| slot.name == name && is_given(slot))
    }

    fn add_slot(&mut self, name: &str, role: Role, bytes: u32) -> usize {
        self.slots.push(Slot {
            name: name.into(),
            is_value: matches!(role, Role::Sizes(_)),
            role,
            bound: Bound::Nothing,
            has_changed: false,
            bytes: vec![0; bytes as usize],
            placed_in: 0,
            size: 0,
            filters: true,
            sampler: None,
        });
        self.slots.len() - 1
    }

    fn add_port(&mut self, name: &str, slot: usize, offset: u32, layout: Option<Arc<Layout>>) {
        self.ports.push(Port {
            hash: hash(name),
            name: name.into(),
            slot,
            offset: offset as usize,
            layout,
            value_type: None,
            element_type: None,
            given_in: 0,
        });
    }

    fn add_resource(&mut self, binding: &Binding) -> Result<(), Error> {
        let Binding { name, resource, form, .. } = binding;
        if let Some(slot) = self.named(name) {
            return merge(&mut self.slots[slot].role, binding);
        }
        let (layout, bytes) = match resource {
            Resource::Uniform { layout, min_size } => (Some(layout), *min_size),
            Resource::Storage { layout, .. } => (Some(layout), 0),
            _ => (None, 0),
        };
        let slot = self.add_slot(name, Role::Resource(resource.clone(), form.clone()), bytes);
        self.written.extend(is_written(resource).then_some(slot));
        match layout.map(|layout| &layout.shape) {
            Some(Shape::Members { members }) if name == ARGUMENTS => {
                for member in members {
                    let name = pass::host_name(&member.name);
                    self.add_port(&name, slot, member.offset, Some(member.layout.clone()));
                }
            }
            _ => self.add_port(name, slot, 0, layout.cloned()),
        }
        Ok(())
    }

    /// Adds the slot of a stage's sizes. Every other binding has one by now.
    fn slot_of(&mut self, binding: &Binding) -> usize {
        match (&binding.form, &binding.resource) {
            (Form::Sizes(names), Resource::Uniform { min_size, .. }) => {
                self.has_sizes = true;
                let sized = names.iter().map(|name| self.named(name)).collect();
                self.add_slot("", Role::Sizes(sized), *min_size)
            }
            _ => self.named(&binding.name).expect("each resource was added"),
        }
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn immediates(&self) -> Option<u32> {
        self.slots.iter().position(|slot| matches!(slot.role, Role::Immediates)).map(|at| at as u32)
    }

    #[inline]
    pub fn writes(&self) -> bool {
        !self.written.is_empty()
    }

    #[inline]
    pub fn begin_draw(&mut self) {
        self.draw += 1;
        self.given = 0;
        // GL counts with signed numbers.
        self.vertices = i32::MAX as u64;
        self.instances = i32::MAX as u64;
    }

    /// Fails unless the draw has given all that is needed, and all of it fits together.
    #[inline]
    pub fn end_draw(&mut self) -> Result<(), Error> {
        if self.given != self.ports.len() || !self.problems.is_empty() {
            return Err(self.problems());
        }
        if self.has_sizes {
            self.fill_sizes();
        }
        if self.filters_have_changed {
            self.check_filters()?;
        }
        if self.writes() { self.check_aliases() } else { Ok(()) }
    }

    /// Lets go of what only the last draw needed.
    #[inline]
    pub fn release(&mut self) {
        if !(self.temporaries.is_empty() && self.cubes.is_empty() && self.doubts.is_empty()) {
            cold(|| {
                self.temporaries.clear();
                self.cubes.clear();
                self.doubts = Doubts::default();
            });
        }
    }

    #[cold]
    fn problems(&mut self) -> Error {
        let missing = self.ports.iter().filter(|port| port.given_in != self.draw);
        let missing =
            missing.map(|port| problem!(BadResource, "nothing is given for `{}`", port.name));
        let all = Vec::from_iter(self.problems.drain(..).chain(missing));
        Report::from(all).into_result().expect_err("something is wrong or missing")
    }

    fn fill_sizes(&mut self) {
        for at in 0..self.slots.len() {
            let (earlier, [slot, ..]) = self.slots.split_at_mut(at) else { break };
            let Role::Sizes(sized) = &slot.role else { continue };
            for (of, word) in sized.iter().zip(slot.bytes.as_chunks_mut().0) {
                let size = of.map_or(0, |of| earlier[of].size).to_le_bytes();
                slot.has_changed |= std::mem::replace(word, size) != size;
            }
        }
    }

    fn check_filters(&mut self) -> Result<(), Error> {
        let mut unfiltered = Vec::new();
        for &[texture, sampler] in &self.samplings {
            let is_filtered = matches!(
                self.slots[texture].role,
                Role::Resource(Resource::Texture { filtered: true, .. }, _)
            );
            if self.slots[texture].filters || !is_filtered {
                continue;
            }
            if self.slots[sampler].filters {
                let [texture, sampler] = [texture, sampler].map(|at| &self.slots[at].name);
                let problem = problem!(
                    DeviceLacks,
                    "`{sampler}` filters, and this device cannot filter `{texture}`"
                );
                return Err(problem
                    .note("32-bit floats need the feature `float32-filterable`")
                    .into());
            }
            unfiltered.extend([texture as u32, sampler as u32]);
        }
        self.filters_have_changed = false;
        self.variant_has_changed |= unfiltered != self.variant.unfiltered;
        self.variant.unfiltered = unfiltered;
        Ok(())
    }

    fn check_aliases(&self) -> Result<(), Error> {
        for &at in &self.written {
            let written = &self.slots[at];
            for other in self.slots.iter().filter(|other| !std::ptr::eq(*other, written)) {
                ensure!(
                    !overlap(written.bound, other.bound),
                    BadResource,
                    "`{}` is written, and is also given for `{}`",
                    written.name,
                    other.name
                );
            }
        }
        Ok(())
    }

    /// GL keeps the range of levels with a texture, so a draw has one range of each.
    pub fn check_levels(&self) -> Result<(), Error> {
        let slots = if self.has_single_levels { &self.slots[..] } else { &[] };
        let textures = || slots.iter().filter(|slot| matches!(slot.bound, Bound::Texture { .. }));
        for one in textures() {
            let differs =
                |other: &&Slot| other.bound.id() == one.bound.id() && other.bound != one.bound;
            if let Some(other) = textures().find(differs) {
                let [one, other] = [one, other].map(|slot| &slot.name);
                let problem = problem!(
                    BadResource,
                    "`{one}` and `{other}` are given different levels of one texture"
                );
                return Err(problem
                    .help("bind the whole texture, and choose the level in the shader")
                    .into());
            }
        }
        Ok(())
    }

    /// The name of a slot that has some of a texture or a buffer.
    pub fn name_of_user(&self, of: Bound, only_if_written: bool) -> Option<&str> {
        let mut users = self.slots.iter().enumerate().filter(|(_, slot)| overlap(slot.bound, of));
        let found = users.find(|(at, _)| !only_if_written || self.written.contains(at));
        found.map(|(_, slot)| &*slot.name)
    }

    /// Records the pipeline, and each slot that the device does not have yet.
    #[inline]
    pub fn record(&mut self, recording: &mut Recording, pipeline: Id) {
        let is_new = recording.pipeline != pipeline;
        if is_new {
            recording.pipeline = pipeline;
            recording.uses(pipeline);
            recording.commands.push(Command::Pipeline(pipeline));
        }
        for (at, slot) in self.slots.iter_mut().enumerate() {
            if !is_new && !slot.has_changed {
                continue;
            }
            if !slot.is_value {
                let Some(id) = slot.bound.id() else { continue };
                recording.uses(id);
            } else if slot.has_changed || slot.placed_in != recording.submission {
                slot.bound = recording.add_value(&slot.bytes);
                slot.placed_in = recording.submission;
            }
            slot.has_changed = false;
            recording.commands.push(Command::Bind { slot: at as u32, bound: slot.bound });
        }
    }

    /// What each slot has, with the values placed in `bytes`.
    pub fn snapshot(&self, bytes: &mut Vec<u8>, alignment: usize) -> Vec<Bound> {
        let bound = |slot: &Slot| {
            if !slot.is_value {
                return slot.bound;
            }
            bytes.resize(bytes.len().next_multiple_of(alignment), 0);
            let offset = bytes.len() as u32;
            bytes.extend(&slot.bytes);
            Bound::Value { offset, size: slot.bytes.len() as u32 }
        };
        self.slots.iter().map(bound).collect()
    }
}

fn is_written(resource: &Resource) -> bool {
    match resource {
        Resource::Storage { writable, .. } => *writable,
        Resource::Texture { texture, .. } => {
            matches!(texture.class, TextureClass::Storage(_, access) if access != Access::Read)
        }
        _ => false,
    }
}

fn overlap(one: Bound, other: Bound) -> bool {
    let levels = |bound| match bound {
        Bound::Texture { first_level, levels, .. } => first_level..first_level + levels,
        _ => 0..1,
    };
    let [own, others] = [one, other].map(levels);
    one.id().is_some() && one.id() == other.id() && own.start < others.end && others.start < own.end
}

/// Makes one resource of two that both stages have by one name.
fn merge(role: &mut Role, binding: &Binding) -> Result<(), Error> {
    use Resource::*;
    let Role::Resource(resource, form) = role else { unreachable!("resources are added first") };
    let is_alike = match (resource, &binding.resource) {
        (Uniform { layout, .. }, Uniform { layout: other, .. }) => layout.is_like(other),
        (Storage { layout, writable, .. }, Storage { layout: other, writable: too, .. }) => {
            layout.is_like(other) && writable == too
        }
        (Texture { texture, filtered }, Texture { texture: other, filtered: too }) => {
            *filtered |= too;
            texture == other
        }
        (Sampler { comparison, filtering }, Sampler { comparison: other, filtering: too }) => {
            *filtering &= too;
            comparison == other
        }
        _ => false,
    };
    if !is_alike {
        let problem = problem!(
            BindingClash,
            "the two stages have different resources named `{}`",
            binding.name
        );
        return Err(problem.help("a draw binds by name, so rename one").into());
    }
    if *form == Form::Absent {
        *form = binding.form.clone();
    }
    Ok(())
}
