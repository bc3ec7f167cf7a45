//! `portable` entries through the runner.

use super::*;
use crate::rig::{Inputs, Jobs};
use crate::rig::{kernel, kernel_builder};
use typeshade::builder::{builtin, if_};
use typeshade::runner::Portable;

#[derive(Clone, Copy, GpuType)]
struct Ramp {
    base: u32,
    steps: [u32; 3],
}

/// Leaves every seventh element unwritten.
#[shader(compute, workgroup_size = 32, portable)]
fn mixed<const SHIFT: u32>(
    #[builtin(global_invocation_id)] id: UVec3,
    #[uniform(group = 1, binding = 4)] dispatch: &UVec4,
    #[storage(group = 0, binding = 0)] values: &[u32],
    #[storage(group = 2, binding = 0)] out: &mut [u32],
    #[uniform(group = 0, binding = 1)] gain: u32,
    #[storage(group = 0, binding = 2)] ramp: &Ramp,
    #[texture(group = 0, binding = 3)] table: &Texture2d<u32>,
    #[overridable(default = 1)] offset: u32,
) {
    let i = id.x as usize;
    if i % 7 < 6 {
        let sizes = dispatch.x + dispatch.y + (values.len() + out.len()) as u32;
        let ramp = ramp.base + ramp.steps[i % 3] + table.load(uvec2(id.x & 1, 0), 0).y;
        out[i] = (values[i].wrapping_mul(gain) >> SHIFT).wrapping_add(sizes + ramp + offset);
    }
}

#[test]
fn a_shader_entry_runs_on_all_four_routes() {
    let (ramp, table) = (
        Ramp { base: 5, steps: [10, 20, 30] },
        Texture2d::<u32>::new(uvec3(2, 1, 1), vec![vec![UVec4::ONE, UVec4::splat(9)]]),
    );
    for (count, offset) in COUNTS.into_iter().zip([0, 100].into_iter().cycle()) {
        let values: Vec<u32> = floats(count + 2, 1.0);
        let found = agree(0.0, |runner| {
            mixed::launch::<3>(runner, count, &runner.upload(&values)?, 3, &ramp, &table, offset)
        });
        let expected = (0..count).map(|i| {
            let added = (3 * count + 2 + count.min(2048) + 5 + 10 * (i % 3 + 1) + [1, 9][i % 2])
                as u32
                + offset;
            if i % 7 < 6 { (values[i].wrapping_mul(3) >> 3).wrapping_add(added) } else { 0 }
        });
        assert!(found.into_iter().eq(expected), "for {count}");
    }
}

/// A private variable, which each invocation must find at its first value.
fn counting() -> Module {
    let mut m = kernel_builder();
    let (calls, values) = (m.private("calls", 7_u32), m.storage::<[UVec2]>("values", (0, 3)));
    kernel(m, |index| {
        if_((index & 1).eq(0), || calls.set(calls.get() + index));
        calls.get() + values.at(index % values.len()).get().y()
    })
}

#[test]
fn a_builders_entry_runs_on_the_gpu_routes() {
    let (module, values) = (counting(), [uvec2(0, 100), uvec2(0, 200), uvec2(0, 300)]);
    let entry = Portable::new(&module, "kernel").unwrap();
    let one_word = crate::rig::on_wgpu()
        .run_kernel(&module, "kernel", 4099, &Inputs::new().slice("values", &values))
        .unwrap();
    assert_eq!(one_word[..4], [107, 207, 309, 107]);
    each_route(|runner| {
        let launch =
            |count| entry.on(runner).slice("values", &values).value("unused", &1.0).launch(count);
        if runner.route() == Route::Cpu {
            return assert!(launch(1).unwrap_err().to_string().contains("a module has none"));
        }
        assert_eq!(block_on(launch(4099).unwrap().read()).unwrap(), one_word);
        let raw = entry
            .on(runner)
            .bytes("values", &typeshade::encode_slice(&values).unwrap())
            .launch(4099);
        assert_eq!(block_on(raw.unwrap().read()).unwrap(), one_word);
        // Past one dispatch of the entry's own workgroups.
        assert_eq!(
            block_on(launch(65_535 * 16 + 2).unwrap().max()).unwrap(),
            Some(65_535 * 16 - 4 + 307)
        );
    });
}

#[test]
fn what_does_not_fit_an_entry_is_named() {
    let runner = block_on(Runner::open(Route::Compute)).unwrap();
    let module = counting();
    let entry = Portable::new(&module, "kernel").unwrap();
    for (launch, message) in [
        (entry.on(&runner), "nothing is given for `values`"),
        (
            entry.on(&runner).slice("values", &[1.0_f32]),
            "`values` takes `array<vec2<u32>>`, and is given 1 of `f32`",
        ),
        (entry.on(&runner).bytes("values", &[0; 4]), "and is given 4 bytes"),
        (entry.on(&runner).sampler("values", &Sampler::default()), "and is given a sampler"),
        (
            entry.on(&runner).slice("values", &[UVec2::ONE]).override_("gain", 1),
            "no override `gain`",
        ),
    ] {
        let error = launch.launch(1).unwrap_err();
        assert!(error.diagnostics().len() == 1 && error.to_string().contains(message), "{error}");
    }

    let mut m = kernel_builder();
    let out = m.storage_mut::<[u32]>("out", (0, 0));
    m.portable("scatter", 1, || out.at(builtin::global_invocation_id().x() + 1).set(1));
    m.compute("plain", 1, || out.at(0).set(1));
    let module = m.finish().unwrap();
    let code = |entry| Portable::new(&module, entry).unwrap_err().codes().next().unwrap();
    assert_eq!(
        ["scatter", "plain", "none"].map(code),
        [Code::OutsidePortableTier, Code::BadEntry, Code::BadEntry]
    );
}

#[test]
fn a_launch_keeps_a_texture_that_was_dropped() {
    let text = "@group(0) @binding(0) var<uniform> dispatch: vec4u;
        @group(0) @binding(1) var<storage, read_write> out: array<u32>;
        @group(0) @binding(2) var a: texture_2d<u32>; @group(0) @binding(3) var b: texture_2d<u32>;
        @compute @workgroup_size(1) fn sum(@builtin(global_invocation_id) id: vec3u) {
            out[id.x] = textureLoad(a, vec2(0), 0).x + textureLoad(b, vec2(0), 0).x;
        }";
    let module = typeshade::import::Source::parse("sum.wgsl", text)
        .unwrap()
        .portable("sum")
        .module()
        .unwrap();
    let entry = typeshade::runner::Portable::new(&module, "sum").unwrap();
    let texture = |value| Texture2d::<u32>::new(UVec3::ONE, vec![vec![UVec4::splat(value)]]);
    RUNNERS.with(|runners| {
        for runner in &runners[..3] {
            let launch = entry.on(runner).texture("a", &texture(1));
            let launch = launch.texture("b", &texture(20));
            assert_eq!(block_on(launch.launch(1).unwrap().read()).unwrap(), [21]);
        }
    });
}
