//! Entries, and the module of them.

use super::flow::Dest;
use super::instances::Code;
use super::interface::{self, VertexInputs};
use super::slots::Slots;
use super::*;
use crate::{Entry, Input, Resource, Size};
use typeshade_core::data::Packing;
use typeshade_core::{Enable, Error, Module};

/// Lowers entries and all that they call. `module!` calls this.
#[track_caller]
pub fn module(enables: &[Enable], views: Option<u32>, entries: &[&Entry]) -> Result<Module, Error> {
    let (mut b, caller) = (Builder::new(), std::panic::Location::caller());
    b.at(caller.file(), caller.line(), caller.column());
    enables.iter().for_each(|&enable| b.enable(enable));
    views.into_iter().for_each(|views| b.views(views));
    b.finished_by(floats::finish, |b| {
        let mut lowerer = Lowerer::new(b);
        let mut slots = Slots::new(entries);
        entries.iter().for_each(|entry| lowerer.entry(entry, &mut slots));
        lowerer.check_f64_is_meant(&[]);
        interface::locate_interfaces(b.program_mut());
    });
    b.finish()
}

impl Lowerer<'_> {
    pub(super) fn entry(&mut self, entry: &Entry, slots: &mut Slots) {
        let Target::Function(def) = entry.function.target else { return };
        let Some((node, _)) = Node::first(def().syntax) else { return };
        let def = def();

        // Two instances of one function, or namesakes from two Rust modules, are both kept.
        let is_free =
            |name: &String| self.b.program().entries.iter().all(|other| *other.name != **name);
        let name = [def.name.into()]
            .into_iter()
            .chain((1..).map(|n| format!("{}_{n}", def.name)))
            .find(is_free);
        self.b.at(def.file, node.line, node.column).begin_function(&name.unwrap_or_default());

        let mut resources = Vec::new();
        let mut vertex_inputs = VertexInputs::new(self.b, entry);
        let args = entry.inputs.iter().zip(node.children()).map(|(input, param)| {
            self.b.at(def.file, param.line, param.column);
            self.input(input, slots, &mut vertex_inputs, &mut resources)
        });
        let args = args.collect();
        let _ = self.run(
            Code { def, node, subject: Subject::default(), is_inline: false },
            args,
            Vec::new(),
            Dest::Return,
        );
        self.b.return_zero();

        let needs = entry.needs(typeshade_core::capability::Lowering::ALL);
        self.b.promise(Promises {
            resources,
            may_stand_alone: false,
            function: Some(entry.name),
            vertex_inputs: vertex_inputs.finish(),
            needs: needs
                .mask
                .iter()
                .map(|capability| (capability, needs.culprit(capability)))
                .collect(),
        });
        let size = entry.workgroup_size.each_ref().map(|size| match *size {
            Size::Fixed(count) => Extent::Fixed(count),
            Size::Override(name) => {
                Extent::Override(self.override_named(name).unwrap_or(Handle::INVALID))
            }
        });
        self.b.end_entry(entry.stage, None, size, entry.portable);
    }

    fn input(
        &mut self,
        input: &Input,
        slots: &mut Slots,
        vertex_inputs: &mut VertexInputs,
        resources: &mut Vec<Handle<Global>>,
    ) -> Val {
        match *input {
            Input::Stage(parameter, _) => Val::Data(vertex_inputs.declare(self.b, parameter)),
            // A uniform never changes, so a reference also serves one that is taken by value.
            Input::Resource(resource) => self.resource(resource, slots, resources),
            Input::Group(group, fields, declaration) => {
                let group = group.unwrap_or_else(|| slots.group_of(declaration));
                let fields = fields
                    .iter()
                    .map(|field| self.resource(Resource { group, ..*field }, slots, resources));
                Val::Parts(Form::Struct(declaration), fields.collect())
            }
            Input::Workgroup(name, describe) => {
                let ty = self.b.type_with(describe);
                let variable = self.b.add_workgroup(name, ty);
                Val::Ref(self.b.global(variable), true)
            }
            Input::Override(name, scalar, id, default) => {
                let default = default.map(|default| default());
                let is_same = |&known: &Handle<Override>| {
                    let known = &self.b.program().overrides[known];
                    let known_default =
                        known.default.as_ref().and_then(|code| code.body.items()[0].known.clone());
                    (known.scalar, known.id, &known_default) == (scalar, id, &default)
                };
                let handle = self.override_named(name).filter(is_same).unwrap_or_else(|| {
                    let default = default
                        .map(|words| |b: &mut Builder| b.literal(Type::Scalar(scalar), words));
                    self.b.add_override(name, id, scalar, default)
                });
                Val::Data(self.b.override_(handle))
            }
        }
    }

    fn resource(
        &mut self,
        resource: Resource,
        slots: &mut Slots,
        resources: &mut Vec<Handle<Global>>,
    ) -> Val {
        let ty = self.b.type_with(resource.ty);
        if resource.space.is_writable() && Packing::of(&self.b.program().types, ty).is_some() {
            let _: Flow = self.refuse(
                "write 8- or 16-bit elements of a buffer, since several share each word",
                "return them from a `#[kernel]`, or write `u32`s",
            );
        }
        let global =
            self.b.add_resource(resource.name, ty, resource.space, slots.slot_of(&resource, ty));
        resources.push(global);
        let id = self.b.global(global);
        if resource.space == Space::Handle {
            Val::Data(id)
        } else {
            Val::Ref(id, resource.space.is_writable())
        }
    }

    fn override_named(&self, name: &str) -> Option<Handle<Override>> {
        self.b
            .program()
            .overrides
            .items()
            .iter()
            .position(|known| *known.name == *name)
            .map(Handle::new)
    }
}
