//! Entry points and overrides.

use crate::analysis::{Reach, TextureUnits, evaluate};
use crate::diagnostic::problem;
use crate::ir::*;
use crate::{Diagnostic, Error, Module, Report};

/// One entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name, as authored.
    pub name: String,
    /// Its name in WGSL, which a WebGPU pipeline asks for.
    pub emitted_name: String,
    /// Its stage.
    pub stage: Stage,
    /// The inputs that have a location: for a vertex entry, its attributes.
    pub inputs: Vec<Attribute>,
    /// The outputs that have a location: for a fragment entry, its colour targets.
    pub outputs: Vec<Attribute>,
    /// The built-in values that it reads or writes.
    pub built_ins: Vec<BuiltIn>,
    /// How many clip distances it writes. A GL host enables each.
    pub clip_distances: u32,
    /// How many texture units it takes in GL: one for each pair of a texture and a sampler, and one for
    /// each texture or read-only storage buffer that it reads with no such pair.
    pub texture_units: u32,
    /// For a compute entry, its workgroup size. An override counts as its default, or else as 1.
    pub workgroup_size: Option<[u32; 3]>,
    /// For each dimension of the workgroup, the override that sets it.
    pub workgroup_overrides: [Option<String>; 3],
    /// For a portable kernel, the slots of its dispatch uniform and of its output.
    pub kernel: Option<[Slot; 2]>,
}

/// A vertex attribute, a varying or a colour target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Attribute {
    /// Its name, as authored.
    pub name: String,
    /// Its location.
    pub location: u32,
    /// The type of each lane.
    pub scalar: Scalar,
    /// How many lanes.
    pub lanes: u8,
    /// Which source it is, with dual-source blending.
    pub blend_source: Option<u32>,
}

impl Attribute {
    /// A port as an attribute, if it has a location.
    pub fn of(port: &Port) -> Option<Self> {
        let (location, (scalar, lanes)) = (port.location()?, port.ty.lanes()?);
        Some(Self {
            name: port.name.into(),
            location,
            scalar,
            lanes,
            blend_source: port.blend_source(),
        })
    }
}

/// One override.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct OverrideInfo {
    /// Its name, as authored.
    pub name: String,
    /// Its key among a WebGPU pipeline's constants: its id if it has one, or else its WGSL name.
    pub emitted_name: String,
    /// Its type.
    pub scalar: Scalar,
    /// Whether the host must give it a value.
    pub required: bool,
    /// Its value when no override is set, where that is known.
    pub default: Option<f64>,
}

pub(super) fn entry_points(module: &Module) -> Vec<EntryPoint> {
    let program = module.program();
    let attributes = |ports: &[Port]| ports.iter().filter_map(Attribute::of).collect();
    let size = default_extent(program);
    let units = TextureUnits::of(program, module.reaches());
    let entry_point = |(entry, reach): (&Entry, &Reach)| {
        let (inputs, outputs) = (program.inputs(entry), program.outputs(entry));
        let slot = |global: Handle<Global>| program.globals[global].slot;
        EntryPoint {
            name: entry.name.to_string(),
            emitted_name: entry.identifier.to_string(),
            stage: entry.stage,
            inputs: attributes(&inputs),
            outputs: attributes(&outputs),
            built_ins: inputs.iter().chain(&outputs).filter_map(Port::built_in).collect(),
            clip_distances: clip_distances(program, &outputs),
            texture_units: units.count(program, reach),
            workgroup_size: (entry.stage == Stage::Compute)
                .then(|| entry.workgroup_size.map(&size)),
            workgroup_overrides: entry.workgroup_size.map(|extent| match extent {
                Extent::Override(handle) => Some(program.overrides[handle].name.to_string()),
                Extent::Fixed(_) => None,
            }),
            kernel: entry.kernel.and_then(|k| Some([slot(k.dispatch)?, slot(k.output)?])),
        }
    };
    program.entries.iter().zip(module.reaches()).map(entry_point).collect()
}

pub(super) fn clip_distances(program: &Program, outputs: &[Port]) -> u32 {
    let port = outputs.iter().find(|port| port.built_in() == Some(BuiltIn::ClipDistances));
    port.and_then(|port| program.types.part_count(port.ty)).unwrap_or(0)
}

/// Resolves an extent with each override at its default, or else at 1.
pub(super) fn default_extent(program: &Program) -> impl Fn(Extent) -> u32 {
    let defaults = evaluate_all(program, |_| None);
    move |extent: Extent| extent.resolve(&defaults)
}

pub(super) fn overrides(module: &Module) -> Vec<OverrideInfo> {
    let defaults = evaluate_all(module.program(), |_| None);
    let info = |(handle, item): (Handle<Override>, &Override)| OverrideInfo {
        name: item.name.to_string(),
        emitted_name: item.id.map_or_else(|| item.identifier.to_string(), |id| id.to_string()),
        scalar: item.scalar,
        required: item.default.is_none(),
        default: defaults[handle.index()].map(|word| item.scalar.number(word)),
    };
    used_overrides(module).map(info).collect()
}

fn used_overrides(module: &Module) -> impl Iterator<Item = (Handle<Override>, &Override)> {
    let is_used = |handle| module.reaches().iter().any(|reach| reach.overrides.contains(&handle));
    module.program().overrides.iter().filter(move |&(handle, _)| is_used(handle))
}

/// The value of each override as a word: the one `given`, or else its default.
fn evaluate_all(program: &Program, given: impl Fn(&Override) -> Option<u32>) -> Vec<Option<u32>> {
    let mut values = Vec::new();
    for item in program.overrides.items() {
        let default = || evaluate::initializer(&program.types, item.default.as_ref()?, &values);
        values.push(given(item).or_else(default));
    }
    values
}

/// The value of each override of the module as a word, when the host sets these by authored name.
///
/// Fails on a name that the module does not declare, a value that its type cannot hold, and an
/// override that is used and left with no value.
pub fn override_values(
    module: &Module,
    given: &[(String, f64)],
) -> Result<Vec<Option<u32>>, Error> {
    let program = module.program();
    let mut problems = Vec::new();
    for (name, value) in given {
        let item = program.overrides.items().iter().find(|item| *item.name == **name);
        let problem = override_value(name, item.map(|item| item.scalar), *value).err();
        problems.extend(problem.map(|problem| {
            problem
                .at(item.and_then(|item| program.locate(item.span)))
                .note(format!("it is given {value}"))
        }));
    }
    let values = evaluate_all(program, |item| {
        let (_, value) = given.iter().rfind(|(name, _)| **name == *item.name)?;
        Some(item.scalar.word(*value))
    });
    for (_, item) in used_overrides(module).filter(|(handle, _)| values[handle.index()].is_none()) {
        let mut problem = problem!(BadOverride, "override `{}` has no value", item.name);
        if item.default.is_some() {
            problem = problem.note("its default cannot be computed from the other overrides");
        }
        problems.push(
            problem
                .at(program.locate(item.span))
                .help("set it in `overrides`, or with the command's `--set`"),
        );
    }
    Report::from(problems).into_result().map(|()| values)
}

/// What an override holds when it is given `value`. `scalar` is its type, if the module declares it.
pub fn override_value(name: &str, scalar: Option<Scalar>, value: f64) -> Result<f64, Diagnostic> {
    let scalar =
        scalar.ok_or_else(|| problem!(BadOverride, "the module has no override `{name}`"))?;
    let held = scalar.number(scalar.word(value));
    match (held == value || scalar.is_float()) && held.is_finite() {
        true => Ok(held),
        false => {
            Err(problem!(BadOverride, "`{name}: {scalar}` cannot hold the value that it is given"))
        }
    }
}
