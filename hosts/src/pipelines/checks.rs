//! WebGPU's rules for a pipeline. GL has few of them, and would draw something else instead.

use crate::device::State;
use crate::gpu::Gpu;
use crate::resources::channels;
use typeshade_artifact::{Artifact, Port};
use typeshade_core::ir::Scalar;
use typeshade_core::{Error, problem};
use wgpu_types::*;

/// Fails unless the device can run a stage.
pub(super) fn check_stage(gpu: &Gpu, artifact: &Artifact) -> Result<(), Error> {
    let entry = &artifact.entry;
    gpu.activate(&format!("`{entry}`"), &artifact.needs)?;
    let adapter = &gpu.record().adapter;
    if artifact.is_too_deep && adapter.name.contains("llvmpipe") {
        let problem =
            problem!(DeviceLacks, "`{entry}` may nest its blocks too deeply for {adapter}");
        let problem =
            problem.note("that driver inlines every call, and gives wrong results past 78 levels");
        return Err(problem.help("make fewer calls from inside branches and loops").into());
    }
    Ok(())
}

pub(super) fn check_compute(gpu: &Gpu, artifact: &Artifact) -> Result<(), Error> {
    let size = artifact.workgroup_size();
    ensure!(!size.contains(&0), BadOverride, "the workgroup of `{}` is empty", artifact.entry);
    let sides =
        ["maxComputeWorkgroupSizeX", "maxComputeWorkgroupSizeY", "maxComputeWorkgroupSizeZ"];
    for (limit, side) in sides.into_iter().zip(size) {
        gpu.record().require(limit, side.into())?;
    }
    gpu.record().require("maxComputeInvocationsPerWorkgroup", size.map(u64::from).iter().product())
}

pub(super) fn check_render(
    gpu: &Gpu,
    vertex: &Artifact,
    fragment: Option<&Artifact>,
    state: &State,
) -> Result<(), Error> {
    ensure!(
        vertex.interface.views.is_none(),
        Unsupported,
        "`{}` draws several views, and a pass here has one",
        vertex.entry
    );
    let inputs = &vertex.interface.vertex_inputs;
    gpu.record().require("maxVertexBuffers", inputs.len() as u64)?;
    for name in &state.per_instance {
        let is_known = inputs.iter().any(|input| input.name == *name);
        ensure!(is_known, BadResource, "`{}` takes no vertices named `{name}`", vertex.entry);
    }
    fragment.into_iter().try_for_each(|fragment| check_varyings(vertex, fragment))?;
    check_primitive(gpu, &state.primitive)?;
    check_targets(gpu, fragment, state)?;
    check_depth_stencil(gpu, fragment, state)?;
    check_multisample(gpu, state)
}

fn check_varyings(vertex: &Artifact, fragment: &Artifact) -> Result<(), Error> {
    for input in &fragment.interface.inputs {
        let fits = |output: &Port| {
            let kind = |port: &Port| (port.location, port.scalar, port.lanes, port.interpolation);
            kind(output) == kind(input)
                && (output.name == input.name || !(output.is_field && input.is_field))
        };
        ensure!(
            vertex.interface.outputs.iter().any(fits),
            StageMismatch,
            "`{}` does not supply `{}` at location {} as `{}` reads it",
            vertex.entry,
            input.name,
            input.location,
            fragment.entry
        );
    }
    Ok(())
}

fn check_primitive(gpu: &Gpu, primitive: &PrimitiveState) -> Result<(), Error> {
    let is_standard = primitive.polygon_mode == PolygonMode::Fill && !primitive.conservative;
    ensure!(
        is_standard,
        BadResource,
        "WebGPU has no polygon modes and no conservative rasterization"
    );
    if primitive.unclipped_depth {
        gpu.record().require_feature("depth-clip-control", "`unclipped_depth`")?;
    }
    Ok(())
}

fn check_targets(gpu: &Gpu, fragment: Option<&Artifact>, state: &State) -> Result<(), Error> {
    let record = gpu.record();
    let has_any = !state.targets.is_empty() || state.depth_stencil.is_some();
    ensure!(has_any, BadResource, "a pipeline needs a colour target, or depth or stencil");
    ensure!(
        fragment.is_some() || state.targets.is_empty(),
        BadResource,
        "a colour target needs a fragment entry"
    );
    record.require("maxColorAttachments", state.targets.len() as u64)?;
    let outputs = fragment.map_or(&[][..], |fragment| &fragment.interface.outputs);
    let mut bytes = 0_u32;
    for (location, target) in (0..).zip(&state.targets) {
        let format = target.format;
        let features = gpu.format_features(format)?;
        ensure!(format.has_color_aspect(), BadResource, "{format:?} is not a colour format");
        let is_renderable = features.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT);
        ensure!(is_renderable, DeviceLacks, "{} cannot draw to {format:?}", record.adapter);
        bytes = bytes.next_multiple_of(format.target_component_alignment().unwrap_or(1));
        bytes += format.target_pixel_byte_cost().unwrap_or(0);

        let is_main =
            |output: &&Port| output.location == location && output.blend_source != Some(1);
        let output = outputs.iter().find(is_main);
        match output {
            Some(output) => check_output(output, format)?,
            None if target.write_mask.is_empty() => {}
            None => {
                let problem = problem!(
                    BadResource,
                    "the fragment entry gives no colour at location {location}"
                );
                return Err(problem.help("give that target an empty `write_mask`").into());
            }
        }
        if let Some(blend) = target.blend {
            let is_blendable = features.flags.contains(TextureFormatFeatureFlags::BLENDABLE);
            ensure!(is_blendable, DeviceLacks, "{} cannot blend into {format:?}", record.adapter);
            check_blend(blend, output, outputs, state)?;
        }
    }
    record.require("maxColorAttachmentBytesPerSample", bytes.into())
}

fn check_output(output: &Port, format: TextureFormat) -> Result<(), Error> {
    let Port { name, scalar, lanes, .. } = output;
    let kind = if scalar.is_float() { Scalar::F32 } else { *scalar };
    ensure!(
        kind == channels::scalar(format) && *lanes >= format.components(),
        BadResource,
        "`{name}` has {lanes} of `{scalar}`, which do not fill {format:?}"
    );
    Ok(())
}

fn check_blend(
    blend: BlendState,
    output: Option<&Port>,
    outputs: &[Port],
    state: &State,
) -> Result<(), Error> {
    for BlendComponent { src_factor, dst_factor, operation } in [blend.color, blend.alpha] {
        let factors = [src_factor, dst_factor];
        let is_extreme = matches!(operation, BlendOperation::Min | BlendOperation::Max);
        ensure!(
            !is_extreme || factors == [BlendFactor::One; 2],
            BadResource,
            "{operation:?} takes factors of One"
        );
        if factors.iter().any(BlendFactor::uses_second_blend_source) {
            let has_second = outputs.iter().any(|output| output.blend_source == Some(1));
            let is_alone = state.targets.len() == 1;
            ensure!(
                has_second && is_alone,
                BadResource,
                "a second source needs an entry that gives one, and one target"
            );
        }
    }
    let color = [blend.color.src_factor, blend.color.dst_factor];
    let lacks_alpha = output.is_some_and(|output| output.lanes < 4);
    let reads_alpha = color.iter().any(BlendFactor::uses_source_alpha);
    ensure!(
        !(lacks_alpha && reads_alpha),
        BadResource,
        "the blend reads an alpha that the entry does not give"
    );
    Ok(())
}

fn check_depth_stencil(gpu: &Gpu, fragment: Option<&Artifact>, state: &State) -> Result<(), Error> {
    let has_depth =
        state.depth_stencil.as_ref().is_some_and(|tests| tests.format.has_depth_aspect());
    let writes_depth = fragment.is_some_and(|fragment| fragment.interface.writes_depth);
    ensure!(
        has_depth || !writes_depth,
        BadResource,
        "the fragment entry gives a depth, and the pipeline has none"
    );
    let Some(tests) = &state.depth_stencil else { return Ok(()) };
    let format = tests.format;
    gpu.format_features(format)?;
    ensure!(
        format.is_depth_stencil_format(),
        BadResource,
        "{format:?} has no depth and no stencil"
    );
    ensure!(has_depth || !tests.is_depth_enabled(), BadResource, "{format:?} has no depth to test");
    ensure!(
        format.has_stencil_aspect() || !tests.stencil.is_enabled(),
        BadResource,
        "{format:?} has no stencil to test"
    );
    let is_finite = tests.bias.slope_scale.is_finite() && tests.bias.clamp.is_finite();
    ensure!(is_finite, BadResource, "a depth bias must be finite");
    let has_bias = tests.bias != DepthBiasState::default();
    ensure!(
        state.primitive.topology.is_triangles() || !has_bias,
        BadResource,
        "only triangles have a depth bias"
    );
    Ok(())
}

fn check_multisample(gpu: &Gpu, state: &State) -> Result<(), Error> {
    let MultisampleState { count, alpha_to_coverage_enabled, .. } = state.multisample;
    ensure!(count == 1 || count == 4, BadResource, "a pipeline has 1 sample or 4, not {count}");
    let depth = state.depth_stencil.as_ref().map(|tests| tests.format);
    for format in state.targets.iter().map(|target| target.format).chain(depth) {
        let can = gpu.format_features(format)?.flags.sample_count_supported(count);
        ensure!(can, DeviceLacks, "{} cannot multisample {format:?}", gpu.record().adapter);
    }
    let has_alpha = state.targets.first().is_some_and(|target| {
        target.format.components() == 4 && channels::scalar(target.format) == Scalar::F32
    });
    ensure!(
        !alpha_to_coverage_enabled || count > 1 && has_alpha,
        BadResource,
        "alpha to coverage needs 4 samples, and a first target with an alpha"
    );
    Ok(())
}
