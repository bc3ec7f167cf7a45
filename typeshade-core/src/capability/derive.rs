//! Reads what a module needs off its shape.

use super::gate::{Need, Origin};
use super::{Capability, Construct, Feature, Lowering, Mask, RequiredFeatures};
use crate::Diagnostic;
use crate::analysis::{Reach, variable_bytes};
use crate::ir::*;

impl RequiredFeatures {
    pub(crate) fn derive(program: &Program, reaches: &[Reach], faults: Vec<Diagnostic>) -> Self {
        let mut this = Self { faults, ..Self::default() };
        for (entry, reach) in program.entries.iter().zip(reaches) {
            let origin = |function, span| Origin {
                location: program.locate(span),
                reason: format!("needed by {}", reach.chain(program, function)),
            };
            of_interface(program, entry, |feature, lowering| {
                this.add(feature, lowering, || origin(entry.function, entry.span));
            });
            for (function, _, inst) in reach.insts(program) {
                of_inst(program, entry, inst, |feature, lowering| {
                    this.add(feature, lowering, || origin(function, inst.span));
                });
                if let Op::Raw(raw) = &inst.op
                    && !this.raws.iter().any(|(known, _)| std::sync::Arc::ptr_eq(known, raw))
                {
                    this.raws.push((raw.clone(), origin(function, inst.span)));
                }
            }
            if let Some((function, span)) = variable_bytes::first_excess(program, reach) {
                this.add(Construct::LargeVariables.into(), None, || origin(function, span));
            }
            let overrides = reach.overrides.iter().map(|&handle| &program.overrides[handle]);
            let defaults = overrides.filter_map(|item| item.default.as_ref());
            for inst in defaults.flat_map(|default| default.body.items()) {
                of_inst(program, entry, inst, |feature, lowering| {
                    this.add(feature, lowering, || origin(entry.function, inst.span));
                });
            }
            let is_f16 =
                |&handle: &Handle<Override>| program.overrides[handle].scalar == Scalar::F16;
            if reach.overrides.iter().any(is_f16) {
                this.add(Capability::F16.into(), None, || origin(entry.function, entry.span));
            }
        }
        for entry in &program.entries {
            for &(capability, culprit) in &entry.promises.needs {
                this.add(capability.into(), None, || Origin {
                    location: program.locate(entry.span),
                    reason: format!(
                        "needed by `{culprit}`, reached from entry `{}`; a branch is off only if \
                         its `if` or `match` tests the constant itself",
                        entry.name
                    ),
                });
            }
        }
        for &(enable, span) in &program.enables {
            let reason = "declared by the module".into();
            let origin = || Origin { location: program.locate(span), reason };
            this.add(enable.capability().into(), None, origin);
        }
        this
    }

    fn add(
        &mut self,
        feature: Feature,
        lowering: Option<Lowering>,
        origin: impl FnOnce() -> Origin,
    ) {
        if self.needs.iter().any(|need| (need.feature, need.lowering) == (feature, lowering)) {
            return;
        }
        let origin = origin();
        let location = origin.location.clone();
        self.needs.push(Need { feature, lowering, origin });
        if let Feature::Capability(capability) = feature
            && let Some(implied) = capability.implies().filter(|&implied| !self.contains(implied))
        {
            let reason = format!("implied by `{capability}`");
            let origin = Origin { location, reason };
            self.needs.push(Need { feature: implied.into(), lowering: None, origin });
        }
    }
}

fn of_interface(program: &Program, entry: &Entry, mut need: impl FnMut(Feature, Option<Lowering>)) {
    if entry.stage == Stage::Compute {
        need(Capability::Compute.into(), entry.portable.then_some(Lowering::KernelToFragment));
    }
    for port in program.inputs(entry).into_iter().chain(program.outputs(entry)) {
        let feature = match port.io {
            Some(Io::BuiltIn(built_in)) => built_in.row().feature,
            Some(Io::BlendSource(_)) => Some(Capability::DualSourceBlending.into()),
            Some(Io::Interpolated(_, Interpolation::PerspectiveSample))
            | Some(Io::Interpolated(_, Interpolation::LinearSample)) => {
                Some(Construct::SampleShading.into())
            }
            _ => None,
        };
        feature.into_iter().for_each(|feature| need(feature, None));
    }
}

fn of_inst(
    program: &Program,
    entry: &Entry,
    inst: &Inst,
    mut need: impl FnMut(Feature, Option<Lowering>),
) {
    let is_plain =
        inst.ty == Type::Void || inst.ty.scalar().is_some_and(|scalar| scalar != Scalar::F16);
    if is_plain && !matches!(inst.op, Op::Intrinsic(_) | Op::Global(_)) {
        return;
    }
    let facts = program.types.facts(inst.ty);
    if facts.has_f16 {
        need(Capability::F16.into(), None);
    }
    let space = match inst.op {
        Op::Global(global) => Some(program.globals[global].space),
        _ => None,
    };
    // A buffer's own type need not be spelled: passes can read its bytes another way.
    let is_spelled = inst.kind == Kind::Value || matches!(inst.op, Op::Var(_) | Op::Param(_));
    let is_spelled = is_spelled || space.is_some_and(|space| !space.is_buffer());
    if is_spelled && super::large_values::is_large(&program.types, inst.ty) {
        need(Construct::LargeValues.into(), None);
    }
    match (&inst.op, space, inst.ty) {
        (Op::Intrinsic(intrinsic), ..) => {
            intrinsic.row().capability.into_iter().for_each(|c| need(c.into(), None));
        }
        (_, Some(Space::Storage), _) => {
            need(Capability::StorageBuffer.into(), Some(Lowering::StorageToTexture));
        }
        (_, Some(Space::StorageMut), _) => {
            let lowering = entry.portable.then_some(Lowering::KernelToFragment);
            need(Capability::StorageBuffer.into(), lowering);
        }
        (_, Some(Space::Immediate), _) => need(Construct::Immediates.into(), None),
        (_, _, Type::Texture(texture)) => of_texture(texture).for_each(|f| need(f, None)),
        _ => {}
    }
}

fn of_texture(texture: Texture) -> impl Iterator<Item = Feature> {
    let tier = match texture.class {
        TextureClass::Storage(format, access) => Some(format.tier(access).unwrap_or(3)),
        _ => None,
    };
    let construct = [
        None,
        Some(Construct::FormatsTier1),
        Some(Construct::FormatsTier2),
        Some(Construct::FormatsBeyondTiers),
    ];
    let construct = tier.and_then(|tier| construct[usize::from(tier)]).map(Feature::from);
    Mask::of_texture(texture).iter().map(Feature::from).chain(construct)
}
