//! Each optional feature really works on the targets that have it.

use crate::rig::*;
use std::sync::atomic::{AtomicI32, AtomicU32};
use typeshade::builder::*;
use typeshade::data::{Storage, access, format};
use typeshade::prelude::*;

/// Checks the WGSL, runs one workgroup of `cs` on wgpu, and returns the buffer `out`.
fn dispatch<T: GpuType>(m: ModuleBuilder, inputs: Inputs) -> Vec<T> {
    let module = m.finish().unwrap();
    valid_wgsl(&module);
    typeshade::decode_slice(
        &on_wgpu().run_compute(&module, "cs", UVec3::ONE, &inputs).unwrap()["out"],
    )
    .unwrap()
}

/// Checks that `f` takes a pair of halves to another, on wgpu and in Firefox, which have `f16`.
#[track_caller]
fn check_halves(given: [f32; 2], expected: [f32; 2], f: impl FnOnce(Expr<HVec2>) -> Expr<HVec2>) {
    let [given, expected] = [given, expected].map(|pair| HVec2::from(pair.map(f16::from_f32)));
    let mut m = ModuleBuilder::new();
    let out = m.storage_mut::<[HVec2]>("out", (0, 0));
    m.compute("cs", 1, || out.at(0).update(f));
    let module = m.finish().unwrap();
    let inputs = Inputs::new().slice("out", &[given]);
    let bytes = typeshade::encode_slice(&[expected]).unwrap();
    assert_eq!(on_wgpu().run_compute(&module, "cs", UVec3::ONE, &inputs).unwrap()["out"], bytes);
    assert_eq!(
        dispatch_in_browsers(&Job::new(&module, "cs", &inputs), 1),
        [("Firefox's WebGPU".into(), typeshade::decode_slice(&bytes).unwrap())]
    );
}

#[test]
fn half_floats_round_as_halves() {
    let half = f16::from_f32;
    // 2049 is no half, and rounds to even.
    check_halves([1024.0, 0.25], [2048.0, 0.75], |v| v * half(2.0) + Expr::vec2(half(1.0), v.y()));
}

#[test]
fn a_half_float_comes_apart() {
    check_halves([48.0, 0.0], [0.75, 6.0], |v| {
        Expr::vec2(v.x().frexp_fract(), v.x().frexp_exp().cast::<f16>())
    });
}

#[test]
fn subgroups_share_values() {
    let mut m = ModuleBuilder::new();
    let out = m.storage_mut::<[[u32; 7]]>("out", (0, 0));
    m.compute("cs", 64, || {
        let (lane, size) = (builtin::subgroup_invocation_id(), builtin::subgroup_size());
        let odd = (lane & 1).eq(1).subgroup_ballot().x() & 15;
        let elected = Expr::subgroup_elect().cast::<u32>();
        let found = [
            lane,
            size,
            lane.subgroup_add(),
            lane.subgroup_broadcast(1),
            lane.subgroup_shuffle_xor(1),
            odd,
            elected,
        ];
        out.at(builtin::local_invocation_index()).set(Expr::array(found));
    });
    for found @ [lane, size, ..] in
        dispatch::<[u32; 7]>(m, Inputs::new().slice("out", &[[0_u32; 7]; 64]))
    {
        assert!(size >= 4);
        assert_eq!(found[2..], [size * (size - 1) / 2, 1, lane ^ 1, 0b1010, u32::from(lane == 0)]);
    }
}

#[test]
fn every_built_in_input_compiles() {
    let mut m = ModuleBuilder::new();
    m.compute("cs", [2, 3, 4], || {
        _ = [
            builtin::global_invocation_id(),
            builtin::local_invocation_id(),
            builtin::workgroup_id(),
            builtin::num_workgroups(),
        ];
        _ = [
            builtin::local_invocation_index(),
            builtin::subgroup_id(),
            builtin::num_subgroups(),
            builtin::subgroup_size(),
        ];
    });
    m.fragment("fs", || {
        let mask =
            builtin::sample_mask() ^ builtin::sample_index() ^ builtin::subgroup_invocation_id();
        Outputs::new("Out").with("mask", BuiltIn::SampleMask, mask).with(
            "depth",
            BuiltIn::FragDepth,
            0.5,
        )
    });
    let module = m.finish().unwrap();
    tint(&module.wgsl().unwrap());
    assert_eq!(module.reflect().required_language_features, ["subgroup_id"]);
}

#[test]
fn atomics_barriers_and_workgroup_memory() {
    let mut m = ModuleBuilder::new();
    let out = m.storage_mut::<[AtomicI32]>("out", (0, 0));
    let size = m.override_::<u32>("size", None);
    let doubled = m.derived_override("doubled", || size * 2);
    let (seen, bits) =
        (m.workgroup_array::<i32>("seen", doubled), m.workgroup::<AtomicU32>("bits"));
    let raise = m.function("raise", ["cell", "to"], |cell: Mut<AtomicI32>, to: Expr<i32>| {
        _ = cell.fetch_max(to)
    });
    m.compute("cs", size, || {
        let lane = builtin::local_invocation_index();
        seen.at(lane + size).set(lane.cast::<i32>() + 100);
        bits.fetch_or(1_u32 << lane);
        let last = seen.at(doubled - 1).workgroup_uniform_load();
        out.at(0).fetch_sub(2);
        raise.call(out.at(1), lane.cast::<i32>());
        out.at(2).store(last);
        out.at(3).swap(bits.load().cast::<i32>());
        loop_(|| {
            let old = out.at(4).load();
            if_(out.at(4).compare_exchange_weak(old, old + 3).1, break_);
        });
        barrier(Barrier::Storage);
        barrier(Barrier::Texture);
    });
    let found: Vec<i32> = dispatch(m, Inputs::new().slice("out", &[0; 5]).override_("size", 5));
    assert_eq!(found, [-10, 4, 104, 31, 15]);
}

#[test]
fn the_reduction_example_sums() {
    let inputs =
        Inputs::new().slice("values", &(1..=1000).collect::<Vec<u32>>()).value("total", &0_u32);
    let found = on_wgpu()
        .run_compute(&crate::shaders::reduce::module().unwrap(), "sum", uvec3(16, 1, 1), &inputs)
        .unwrap();
    assert_eq!(found["total"], 500_500_u32.to_le_bytes());
}

#[test]
fn storage_textures_and_packed_bytes() {
    let mut m = ModuleBuilder::new();
    let out = m.storage_mut::<[i32]>("out", (0, 0));
    let image =
        m.texture::<Texture2d<Storage<format::R32Uint, access::ReadWrite>>>("image", (0, 1));
    m.compute("cs", 1, || {
        image.write(IVec2::ZERO, image.read(IVec2::X) + 1);
        barrier(Barrier::Texture);
        out.at(0).set(image.read(IVec2::ZERO).x().dot4_i8_packed(0x0101_0101));
    });
    let levels = vec![typeshade::encode_slice(&[0, 0xff03_0200_u32]).unwrap()];
    let image = TextureData { format: Format::R32Uint, size: uvec3(2, 1, 1), levels };
    assert_eq!(
        dispatch::<i32>(m, Inputs::new().slice("out", &[0]).texture("image", image)),
        [-1 + 3 + 2 + 1]
    );
}

#[test]
fn clip_distances_cut_a_triangle() {
    let mut m = ModuleBuilder::new();
    m.vertex("vs", || {
        let clip = corner().named("clip");
        let planes = Expr::array([clip.x() + 0.5, 0.5 - clip.x()]);
        Outputs::new("Clipped").with("planes", BuiltIn::ClipDistances, planes).with(
            "clip",
            BuiltIn::Position,
            clip,
        )
    });
    m.fragment("fs", || Expr::from(Vec4::ONE));
    assert_draws(
        &m.finish().unwrap(),
        Draw::new(uvec2(4, 1), 3),
        &Inputs::new(),
        &[Vec4::ZERO, Vec4::ONE, Vec4::ONE, Vec4::ZERO],
    );
}

#[test]
fn the_second_blend_source_scales_the_target() {
    let mut m = ModuleBuilder::new();
    full_screen(&mut m);
    m.fragment("fs", || {
        Outputs::new("Sources").with("keep", Io::BlendSource(1), vec4(0.0, 0.5, 1.0, 1.0)).with(
            "add",
            Io::BlendSource(0),
            Vec4::splat(0.4),
        )
    });
    let module = m.finish().unwrap();
    valid(&module);
    let twice = Draw { blend: Blend::DualSource, ..Draw::new(UVec2::ONE, 6) };
    for (driver, target) in
        natively(|device| device.draw(&module, "fs", &twice, &Inputs::new()).unwrap())
    {
        assert_eq!(target.levels[0], [102, 153, 204, 204], "on {driver}");
    }
}

#[test]
fn the_primitive_index_counts_triangles() {
    let module = crate::capabilities::needing(Capability::PrimitiveIndex);
    assert_eq!(
        pixels(&on_wgpu(), &module, Draw::new(UVec2::ONE, 9), &Inputs::new()),
        [Vec4::splat(2.0)]
    );
}

#[test]
fn multiview_draws_each_view_into_its_layer() {
    let mut m = ModuleBuilder::new();
    m.views(3);
    m.vertex("vs", || {
        Outputs::new("Eye").with("clip", BuiltIn::Position, corner()).with(
            "tens",
            0,
            builtin::view_index() * 10,
        )
    });
    m.fragment("fs", || input::<u32>("tens", 0) + builtin::view_index() + 100);
    let (module, inputs) = (m.finish().unwrap(), Inputs::new());
    assert_eq!(module.reflect().views, Some(3));
    let draw = Draw { format: Format::R32Uint, ..Draw::new(UVec2::ONE, 3) };
    assert_eq!(draw_on_webgl2(&Job::new(&module, "fs", &inputs), &draw), [100, 111, 122]);
}

#[test]
fn floats_filter_and_blend() {
    let mut m = ModuleBuilder::new();
    m.enable(Enable::Float32Blend);
    m.enable(Enable::Float32Filterable);
    let (heights, sampler) =
        (m.texture::<Texture2d>("heights", (0, 0)), m.sampler("linear", (0, 1)));
    full_screen(&mut m);
    m.fragment("fs", || heights.sample(sampler, Vec2::splat(0.5)).x().splat::<Vec4>());
    let levels = vec![typeshade::encode_slice(&[1000.0_f32, 3000.0]).unwrap()];
    let inputs = Inputs::new()
        .texture("heights", TextureData { format: Format::R32Float, size: uvec3(2, 1, 1), levels })
        .sampler("linear", Sampler { linear: true, ..Default::default() });
    assert_draws(
        &m.finish().unwrap(),
        Draw { blend: Blend::Add, ..Draw::new(UVec2::ONE, 6) },
        &inputs,
        &[Vec4::splat(4000.0)],
    );
}
