//! Reflection, where the snapshots of the examples do not already show it.

use crate::rig::*;
use typeshade::builder::*;
use typeshade::ir::Stage;
use typeshade::prelude::*;
use typeshade::reflect::Resource;

#[test]
fn a_binding_is_visible_to_the_stages_that_reach_it() {
    let mut m = ModuleBuilder::new();
    let [both, late, _unused] = [0, 1, 2].map(|binding| {
        m.uniform::<Vec4>(["both", "late", "unused"][binding as usize], (2, binding))
    });
    let read = m.function("read", [], || both.get());
    m.vertex("vs", || read.call());
    m.fragment("fs", || read.call() + late);
    let reflection = m.finish().unwrap().reflect();
    let found: Vec<_> = reflection
        .bindings()
        .map(|binding| (binding.name.as_str(), &binding.visibility[..]))
        .collect();
    assert_eq!(
        found,
        [("both", &[Stage::Vertex, Stage::Fragment][..]), ("late", &[Stage::Fragment])]
    );
    assert_eq!(reflection.required_limits.max_bind_groups, 3);
}

#[test]
fn only_a_sampled_float_texture_must_be_filterable() {
    let mut m = ModuleBuilder::new();
    let [sampled, loaded] = [("sampled", 0), ("loaded", 1)]
        .map(|(name, binding)| m.texture::<Texture2d>(name, (0, binding)));
    let (depth, linear, nearest) = (
        m.texture::<Texture2d<Depth>>("depth", (0, 2)),
        m.sampler("linear", (0, 3)),
        m.sampler("nearest", (0, 4)),
    );
    m.fragment("fs", || {
        sampled.sample(linear, Vec2::ZERO)
            + loaded.load(IVec2::ZERO, 0) * depth.sample(nearest, Vec2::ZERO)
    });
    let filters: Vec<bool> = (m.finish().unwrap().reflect().bindings())
        .map(|binding| {
            matches!(
                binding.resource,
                Resource::Texture { filtered: true, .. }
                    | Resource::Sampler { filtering: true, .. }
            )
        })
        .collect();
    assert_eq!(filters, [true, false, false, true, false]);
}

#[test]
fn limits_follow_the_largest_entry_and_the_defaults_of_overrides() {
    let mut m = ModuleBuilder::new();
    let width = m.override_("width", Some(16_u32));
    let area = m.derived_override("area", || width * 4);
    let (tile, flag) = (m.workgroup_array::<Vec3>("tile", area), m.workgroup::<u32>("flag"));
    let table = m.uniform::<[Vec4; 2000]>("table", (0, 7));
    m.compute("wide", [Count::from(width), 4.into(), 2.into()], || {
        tile.at(flag).set(table.at(0).get().xyz())
    });
    m.compute("long", 100, || {});
    let module = m.finish().unwrap();
    valid_wgsl(&module);

    let reflection = module.reflect();
    let expected = [
        ("maxBindGroups", 1),
        ("maxBindingsPerBindGroup", 8),
        ("maxUniformBuffersPerShaderStage", 1),
        ("maxUniformBufferBindingSize", 32_000),
        ("maxComputeWorkgroupStorageSize", 64 * 16 + 16),
        ("maxComputeInvocationsPerWorkgroup", 128),
        ("maxComputeWorkgroupSizeX", 100),
        ("maxComputeWorkgroupSizeY", 4),
        ("maxComputeWorkgroupSizeZ", 2),
    ];
    assert_eq!(reflection.required_limits.iter().collect::<Vec<_>>(), expected);
    let defaults: Vec<_> =
        reflection.overrides.iter().map(|item| (item.name.as_str(), item.default)).collect();
    assert_eq!(defaults, [("width", Some(16.0)), ("area", Some(64.0))]);
    assert_eq!(reflection.entries[0].workgroup_overrides, [Some("width".into()), None, None]);
}
