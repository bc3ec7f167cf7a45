//! The inputs and outputs of an entry, each with a location even if its author named none.

use super::slots::first_free;
use crate::entry::Parameter;
use crate::{Entry, Input};
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::problem;

/// The parameters of an entry that vertex buffers give. Only a vertex entry has any.
pub(super) struct VertexInputs {
    is_vertex_entry: bool,
    /// The locations that the author named, and those given out so far.
    taken: Vec<u32>,
    inputs: Vec<VertexInput>,
}

impl VertexInputs {
    pub fn new(b: &mut Builder, entry: &Entry) -> Self {
        let is_vertex_entry = entry.stage == Stage::Vertex;
        let mut taken = Vec::new();
        for input in entry.inputs.iter().filter(|_| is_vertex_entry) {
            if let Input::Stage(parameter, _) = input {
                let ty = b.type_with(parameter.ty);
                let leaves = Leaf::all(&b.program().types, ty, parameter.io).unwrap_or_default();
                taken.extend(leaves.iter().filter_map(|leaf| named_location(leaf.io)));
            }
        }
        Self { is_vertex_entry, taken, inputs: Vec::new() }
    }

    /// Declares a parameter that the pipeline gives, and returns its value.
    pub fn declare(&mut self, b: &mut Builder, parameter: Parameter) -> Id {
        let Parameter { name, io, per_instance, .. } = parameter;
        let ty = b.type_with(parameter.ty);
        let is_from_a_buffer = self.is_vertex_entry && io.and_then(Io::built_in).is_none();
        if per_instance && !is_from_a_buffer {
            b.report(problem!(
                BadInterface,
                "`{name}` is no vertex attribute, so has no instances"
            ));
        }
        if !is_from_a_buffer {
            return input(b, name, ty, io);
        }
        let types = &b.program().types;
        let described = Leaf::all(types, ty, io)
            .and_then(|leaves| Ok((leaves, VertexLayout::packed(types, ty)?)));
        let (mut leaves, layout) = match described {
            Ok(described) => described,
            Err(problem) => {
                b.report(problem);
                return Id::INVALID;
            }
        };
        let alone = locations_alone(types, ty, io);
        let mut locations = Vec::new();
        for leaf in leaves.iter_mut().filter(|leaf| leaf.is_attribute()) {
            let location = named_location(leaf.io).unwrap_or_else(|| take_next(&mut self.taken));
            leaf.io = Some(Io::Location(location));
            locations.push(location);
        }
        let is_whole = alone.as_ref() == Some(&locations);
        if !locations.is_empty() {
            self.inputs.push(VertexInput { name: name.into(), per_instance, layout, locations });
        }
        if is_whole { input(b, name, ty, io) } else { assemble(b, name, ty, &mut leaves.iter()) }
    }

    pub fn finish(self) -> Vec<VertexInput> {
        self.inputs
    }
}

/// The locations that a parameter has if it is declared whole, or none if WGSL would refuse it.
fn locations_alone(types: &Types, ty: Type, io: Option<Io>) -> Option<Vec<u32>> {
    let is_attribute = |ty: Type| Leaf::is_one(ty) && ty.scalar() != Some(Scalar::Bool);
    let Type::Struct(handle) = ty else {
        return named_location(io).filter(|_| is_attribute(ty)).map(|location| vec![location]);
    };
    let members = &types.structs[handle].members;
    if io.is_some() || !members.iter().all(|member| is_attribute(member.ty)) {
        return None;
    }
    let mut roles = Vec::from_iter(members.iter().map(|member| member.io));
    locate(roles.iter_mut().collect(), Vec::new());
    Some(roles.into_iter().filter_map(named_location).collect())
}

/// Declares a parameter for each leaf of a value, and puts the value together again.
fn assemble(b: &mut Builder, name: &str, ty: Type, leaves: &mut std::slice::Iter<Leaf>) -> Id {
    if let Some(vector) = Leaf::vector_for(&b.program().types, ty) {
        let lanes = assemble(b, name, vector, leaves);
        let count = b.program().types.part_count(ty).unwrap_or(0);
        let elements = Vec::from_iter((0..count).map(|at| b.part(lanes, at)));
        return b.construct(ty, &elements);
    }
    if !Leaf::is_one(ty) {
        let parts = Vec::from_iter(b.program().types.parts(ty));
        let parts = Vec::from_iter(parts.into_iter().map(|part| assemble(b, name, part, leaves)));
        return b.construct(ty, &parts);
    }
    let Some(Leaf { path, io, .. }) = leaves.next() else { return Id::INVALID };
    let name = match path.chars().next() {
        None => name.into(),
        Some('0'..='9') => format!("{name}_{path}"),
        Some(_) => path.clone(),
    };
    if ty.scalar() != Some(Scalar::Bool) {
        return input(b, &name, ty, *io);
    }
    let words = input(b, &name, ty.with_scalar(Scalar::U32), *io);
    b.convert(words, Scalar::Bool)
}

fn input(b: &mut Builder, name: &str, ty: Type, io: Option<Io>) -> Id {
    if ty == Type::U64 && io.and_then(Io::built_in).is_some() {
        let index = b.param(name, Type::U32, Kind::Value, io);
        return b.to_u64(index);
    }
    b.param(name, ty, Kind::Value, io)
}

/// Gives a location to each input and each output that has none, in order.
pub(super) fn locate_interfaces(program: &mut Program) {
    let Program { entries, functions, types, .. } = program;
    for entry in entries.iter().filter(|entry| entry.stage != Stage::Compute) {
        let function = &mut functions[entry.function];
        locate_members(types, function.result);
        let mut taken = Vec::new();
        for param in &function.params {
            taken.extend(locate_members(types, param.ty));
        }
        let bare = function.params.iter_mut().filter(|param| !matches!(param.ty, Type::Struct(_)));
        locate(bare.map(|param| &mut param.io).collect(), taken);
    }
}

/// Returns every location that a struct has. The same struct always gets the same ones.
fn locate_members(types: &mut Types, ty: Type) -> Vec<u32> {
    let Type::Struct(handle) = ty else { return Vec::new() };
    let members = types.structs[handle].members.iter_mut();
    locate(members.map(|member| &mut member.io).collect(), Vec::new())
}

fn locate(roles: Vec<&mut Option<Io>>, mut taken: Vec<u32>) -> Vec<u32> {
    taken.extend(roles.iter().filter_map(|io| named_location(**io)));
    for io in roles {
        *io = Some(match *io {
            None => Io::Location(take_next(&mut taken)),
            Some(Io::Interpolated(Io::ANY_LOCATION, how)) => {
                Io::Interpolated(take_next(&mut taken), how)
            }
            Some(named) => named,
        });
    }
    taken
}

fn named_location(io: Option<Io>) -> Option<u32> {
    io?.location().filter(|&location| location != Io::ANY_LOCATION)
}

fn take_next(taken: &mut Vec<u32>) -> u32 {
    let location = first_free(|location| taken.contains(&location));
    taken.push(location);
    location
}
