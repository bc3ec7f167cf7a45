//! The inputs and outputs of entries.

use super::session::{self, Node};
use super::{Expr, IntoExpr, Returns};
use crate::data::GpuType;
use crate::diagnostic::problem;
use crate::ir::{Id, Io, Kind, Member};

/// Declares an input of the entry being built: a location, such as `0`, or any other [`Io`].
///
/// Asking again for the same input gives the same value.
#[track_caller]
pub fn input<T: GpuType>(name: &str, io: impl Into<Io>) -> Expr<T> {
    declare(name, Some(io.into()))
}

/// Declares a struct of inputs, whose members have `#[location]` and `#[builtin]` attributes.
#[track_caller]
pub fn inputs<T: GpuType>(name: &str) -> Expr<T> {
    declare(name, None)
}

#[track_caller]
fn declare<T: GpuType>(name: &str, io: Option<Io>) -> Expr<T> {
    Expr::new(session::with(|session| {
        let b = &mut session.builder;
        let Some(inputs) = &mut session.inputs else {
            let problem = problem!(BadInterface, "input `{name}` is declared outside an entry");
            b.report(problem.help("declare it in the entry, and pass it as an argument"));
            return Id::INVALID;
        };
        let ty = b.type_of::<T>();
        if let Some(&(_, known)) = inputs.iter().find(|(known, _)| Some(*known) == io) {
            return b.assert_type(known, ty);
        }
        let id = b.param(name, ty, Kind::Value, io);
        inputs.extend(io.map(|io| (io, id)));
        id
    }))
}

/// The built-in inputs, each with its type. Call them in an entry of a stage that has them.
pub mod builtin {
    use super::{Expr, input};
    use crate::ir::BuiltIn;
    use glam::{UVec3, Vec4};

    macro_rules! built_ins {
        ($($name:ident $variant:ident $type:ty;)*) => {$(
            #[doc = concat!("`@builtin(", stringify!($name), ")`.")]
            #[track_caller]
            pub fn $name() -> Expr<$type> {
                input(stringify!($name), BuiltIn::$variant)
            }
        )*};
    }

    built_ins! {
        position Position Vec4;
        vertex_index VertexIndex u32;
        instance_index InstanceIndex u32;
        view_index ViewIndex u32;
        front_facing FrontFacing bool;
        primitive_index PrimitiveIndex u32;
        sample_index SampleIndex u32;
        sample_mask SampleMask u32;
        global_invocation_id GlobalInvocationId UVec3;
        local_invocation_id LocalInvocationId UVec3;
        local_invocation_index LocalInvocationIndex u32;
        workgroup_id WorkgroupId UVec3;
        num_workgroups NumWorkgroups UVec3;
        subgroup_invocation_id SubgroupInvocationId u32;
        subgroup_size SubgroupSize u32;
        subgroup_id SubgroupId u32;
        num_subgroups NumSubgroups u32;
    }
}

/// The outputs of an entry, as a struct whose members are decided at run time.
#[derive(Clone, Debug)]
#[must_use]
pub struct Outputs {
    name: String,
    members: Vec<(String, Io)>,
    values: Vec<Node>,
}

impl Outputs {
    /// No outputs yet. `name` is the struct's.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), members: Vec::new(), values: Vec::new() }
    }

    /// Adds an output: at a location, such as `0`, or with any other [`Io`].
    #[track_caller]
    pub fn with(mut self, name: &str, io: impl Into<Io>, value: impl IntoExpr) -> Self {
        self.members.push((name.into(), io.into()));
        self.values.push(value.node());
        self
    }
}

impl Returns for Outputs {
    #[track_caller]
    fn returned(self) -> Option<Node> {
        Some(session::variadic(&self.values, |b, values| {
            let members = self.members.iter().zip(values);
            let members = members.map(|((name, io), &value)| Member {
                io: Some(*io),
                ..Member::new(name, b.ty(value))
            });
            let ty = b.structure(&self.name, members.collect());
            b.construct(ty, values)
        }))
    }
}
