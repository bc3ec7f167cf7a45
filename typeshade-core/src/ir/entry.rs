//! Entry points and what passes between stages.

use super::{Extent, Function, Global, Handle, Name, Program, Scalar, Span, Type};
use crate::capability::{Capability, Construct, Feature};

named! {
    /// A stage of a pipeline.
    pub enum Stage {
        Vertex "vertex",
        Fragment "fragment",
        Compute "compute",
    }
}

named! {
    /// A value that the pipeline gives to an entry or takes from it.
    pub enum BuiltIn {
        Position "position",
        VertexIndex "vertex_index",
        InstanceIndex "instance_index",
        ClipDistances "clip_distances",
        ViewIndex "view_index",
        FrontFacing "front_facing",
        FragDepth "frag_depth",
        PrimitiveIndex "primitive_index",
        SampleIndex "sample_index",
        SampleMask "sample_mask",
        GlobalInvocationId "global_invocation_id",
        LocalInvocationId "local_invocation_id",
        LocalInvocationIndex "local_invocation_index",
        WorkgroupId "workgroup_id",
        NumWorkgroups "num_workgroups",
        SubgroupInvocationId "subgroup_invocation_id",
        SubgroupSize "subgroup_size",
        SubgroupId "subgroup_id",
        NumSubgroups "num_subgroups",
    }
}

/// The rules for one [`BuiltIn`].
pub struct BuiltInRow {
    /// Its type. For `clip_distances`, that of each of up to eight elements.
    pub ty: Type,
    /// The stages that can read it.
    pub input_of: &'static [Stage],
    /// The stage that can write it.
    pub output_of: Option<Stage>,
    /// What a target must have for it.
    pub feature: Option<Feature>,
}

impl BuiltIn {
    /// Its row in the table of built-in values.
    pub const fn row(self) -> BuiltInRow {
        use {Capability as Cap, Stage::*};
        const fn needs(capability: Capability) -> Option<Feature> {
            Some(Feature::Capability(capability))
        }
        let per_sample = Some(Feature::Construct(Construct::SampleShading));
        let (u32, id) = (Type::U32, Type::Vector(Scalar::U32, 3));
        let (ty, input_of, output_of, feature): (_, &[Stage], _, _) = match self {
            Self::Position => (Type::Vector(Scalar::F32, 4), &[Fragment], Some(Vertex), None),
            Self::VertexIndex | Self::InstanceIndex => (u32, &[Vertex], None, None),
            Self::ClipDistances => (Type::F32, &[], Some(Vertex), needs(Cap::ClipDistances)),
            Self::ViewIndex => (u32, &[Vertex, Fragment], None, needs(Cap::Multiview)),
            Self::FrontFacing => (Type::BOOL, &[Fragment], None, None),
            Self::FragDepth => (Type::F32, &[], Some(Fragment), None),
            Self::PrimitiveIndex => (u32, &[Fragment], None, needs(Cap::PrimitiveIndex)),
            Self::SampleIndex => (u32, &[Fragment], None, per_sample),
            Self::SampleMask => (u32, &[Fragment], Some(Fragment), per_sample),
            Self::GlobalInvocationId
            | Self::LocalInvocationId
            | Self::WorkgroupId
            | Self::NumWorkgroups => (id, &[Compute], None, None),
            Self::LocalInvocationIndex => (u32, &[Compute], None, None),
            Self::SubgroupInvocationId | Self::SubgroupSize => {
                (u32, &[Fragment, Compute], None, needs(Cap::Subgroups))
            }
            Self::SubgroupId | Self::NumSubgroups => (u32, &[Compute], None, needs(Cap::Subgroups)),
        };
        BuiltInRow { ty, input_of, output_of, feature }
    }
}

named! {
    /// How a varying is spread over a triangle, and where in a pixel it is taken.
    pub enum Interpolation {
        /// The default for floats.
        Perspective "perspective",
        PerspectiveCentroid "perspective, centroid",
        PerspectiveSample "perspective, sample",
        Linear "linear",
        LinearCentroid "linear, centroid",
        LinearSample "linear, sample",
        /// The first vertex's value. The default for integers.
        Flat "flat",
        /// The first or the last vertex's value, as the device prefers.
        FlatEither "flat, either",
    }
}

impl Interpolation {
    /// Whether one vertex's value holds for the whole triangle.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Flat | Self::FlatEither)
    }
}

/// The role of an entry's input or output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Io {
    /// A built-in value.
    BuiltIn(BuiltIn),
    /// `position`, computed alike by every pipeline that has the same code for it.
    InvariantPosition,
    /// A vertex attribute, a varying or a colour target, with the default interpolation.
    Location(u32),
    /// A varying with its interpolation.
    Interpolated(u32, Interpolation),
    /// Source 0 or 1 of dual-source blending, at location 0.
    BlendSource(u32),
}

impl Io {
    /// The location of a varying whose author left the choice to the front end.
    pub const ANY_LOCATION: u32 = u32::MAX;
    /// The built-in value, if it is one.
    pub fn built_in(self) -> Option<BuiltIn> {
        match self {
            Self::BuiltIn(built_in) => Some(built_in),
            Self::InvariantPosition => Some(BuiltIn::Position),
            _ => None,
        }
    }

    /// The location, unless it is a built-in value.
    pub fn location(self) -> Option<u32> {
        match self {
            Self::Location(location) | Self::Interpolated(location, _) => Some(location),
            Self::BlendSource(_) => Some(0),
            _ => None,
        }
    }

    /// How a varying of type `ty` is interpolated.
    pub fn interpolation(self, ty: Type) -> Interpolation {
        match self {
            Self::Interpolated(_, interpolation) => interpolation,
            _ if ty.is_integer() => Interpolation::Flat,
            _ => Interpolation::Perspective,
        }
    }
}

impl From<u32> for Io {
    fn from(location: u32) -> Self {
        Self::Location(location)
    }
}

impl From<BuiltIn> for Io {
    fn from(built_in: BuiltIn) -> Self {
        Self::BuiltIn(built_in)
    }
}

/// The two bindings that make a compute entry a portable kernel.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    /// The `vec4<u32>` uniform with the invocation count and the width of the output grid.
    pub dispatch: Handle<Global>,
    /// The `array<u32>` that it writes.
    pub output: Handle<Global>,
}

/// What a front end knows of an entry beyond its code.
#[derive(Clone, Debug, Default)]
pub struct Promises {
    /// The resources that it declares, in order, used or not. Empty if the module declares them.
    pub resources: Vec<Handle<Global>>,
    /// What a check at compile time found it to need, each with the function that does. They count
    /// even if pruning takes that code away, so that the two checks agree.
    pub needs: Vec<(Capability, &'static str)>,
    /// Whether it may fit none of the module's vertex entries, as in a file of unrelated shaders.
    pub may_stand_alone: bool,
    /// The Rust function that it is.
    pub function: Option<fn() -> crate::FunctionName<'static>>,
    /// The parameters of a vertex entry as its author grouped them, if the front end took them apart.
    pub vertex_inputs: Vec<super::VertexInput>,
}

/// An entry point.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name, unique among entries.
    pub name: Name,
    /// Its name made into a WGSL identifier that no other item has.
    pub identifier: Name,
    /// Its stage.
    pub stage: Stage,
    /// Its code, which nothing else calls.
    pub function: Handle<Function>,
    /// Invocations in a workgroup. All 1 unless the stage is compute.
    pub workgroup_size: [Extent; 3],
    /// Whether it was declared portable.
    pub portable: bool,
    /// What its front end added.
    pub promises: Promises,
    /// Present if it is portable and within the tier.
    pub kernel: Option<Kernel>,
    /// Where it was declared.
    pub span: Span,
}

/// One input or output of an entry, with structs flattened.
#[derive(Clone, Copy, Debug)]
pub struct Port<'a> {
    /// The name of the parameter or member.
    pub name: &'a str,
    /// Its type.
    pub ty: Type,
    /// Its role. `None` is an error that validation reports.
    pub io: Option<Io>,
    /// Which member of the parameter or result it is, if that is a struct.
    pub member: Option<u32>,
}

impl Port<'_> {
    /// The built-in value, if it is one.
    pub fn built_in(&self) -> Option<BuiltIn> {
        self.io?.built_in()
    }

    /// The location, unless it is a built-in value.
    pub fn location(&self) -> Option<u32> {
        self.io?.location()
    }

    /// Which source it is, with dual-source blending.
    pub fn blend_source(&self) -> Option<u32> {
        if let Some(Io::BlendSource(source)) = self.io { Some(source) } else { None }
    }

    /// How it is interpolated, if it has a location.
    pub fn interpolation(&self) -> Option<Interpolation> {
        self.location().and(self.io).map(|io| io.interpolation(self.ty))
    }
}

impl Program {
    /// The ports in one parameter or result.
    pub fn ports<'a>(&'a self, name: &'a str, ty: Type, io: Option<Io>) -> Vec<Port<'a>> {
        match ty {
            Type::Void => Vec::new(),
            Type::Struct(handle) if io.is_none() => (0..)
                .zip(&self.types.structs[handle].members)
                .map(|(index, m)| Port { name: &m.name, ty: m.ty, io: m.io, member: Some(index) })
                .collect(),
            _ => vec![Port { name, ty, io, member: None }],
        }
    }

    /// What an entry reads.
    pub fn inputs(&self, entry: &Entry) -> Vec<Port<'_>> {
        let params = &self.functions[entry.function].params;
        params.iter().flat_map(|param| self.ports(&param.name, param.ty, param.io)).collect()
    }

    /// What an entry writes.
    pub fn outputs(&self, entry: &Entry) -> Vec<Port<'_>> {
        let function = &self.functions[entry.function];
        let name = if entry.stage == Stage::Vertex { "position" } else { "color" };
        self.ports(name, function.result, function.result_io)
    }

    /// The first input of `fragment` that `vertex` does not supply with the same type and
    /// interpolation.
    pub fn unsupplied(&self, vertex: &Entry, fragment: &Entry) -> Option<Port<'_>> {
        let shape = |port: &Port| (port.location(), port.ty, port.interpolation());
        let supplied: Vec<_> = self.outputs(vertex).iter().map(shape).collect();
        let mut varyings = self.inputs(fragment).into_iter().filter(|p| p.location().is_some());
        varyings.find(|port| !supplied.contains(&shape(port)))
    }
}
