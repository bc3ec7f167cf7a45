//! The portable tier: what is in it runs alike on every route, and what is not is refused.

use crate::rig::*;
use std::sync::atomic::AtomicU32;
use typeshade::build::Builder;
use typeshade::builder::{builtin::global_invocation_id as gid, *};
use typeshade::ir::{Extent, Stage, Type};
use typeshade::prelude::*;

/// A builder with the two bindings of a kernel, and the output.
fn start() -> (ModuleBuilder, Mut<[u32]>) {
    let mut m = kernel_builder();
    let out = m.storage_mut("out", (1, 1));
    (m, out)
}

/// Checks that both writers and `diagnose` give these violations, each with a place and a remedy.
#[track_caller]
fn assert_violates(m: ModuleBuilder, expected: &[&str]) {
    let module = m.finish().unwrap();
    let error = module.wgsl().unwrap_err();
    let tier: Vec<_> = module
        .glsl()
        .unwrap_err()
        .diagnostics()
        .iter()
        .filter(|d| d.code != Code::Unsupported)
        .cloned()
        .collect();
    assert_eq!(tier, error.diagnostics());
    assert_eq!(module.diagnose(&Wgsl::default()).diagnostics(), error.diagnostics());
    assert_eq!(host_features_for(&Wgsl::default(), module.required_features()), Err(error.clone()));
    assert_eq!(error.diagnostics().len(), expected.len(), "{error}");
    for (problem, what) in error.diagnostics().iter().zip(expected) {
        assert_eq!(problem.code.to_string(), "SD0111");
        assert!(problem.message.contains(what) && problem.help.is_some(), "{error}");
        assert!(
            problem.location.as_ref().is_some_and(|at| at.file.starts_with("tests/suite/")),
            "{error}"
        );
    }
}

macro_rules! violations {
    ($($name:ident: |$m:ident, $out:ident| $body:block => $($expected:literal),+;)*) => {$(
        #[test]
        fn $name() {
            let (mut $m, $out) = start();
            $body
            assert_violates($m, &[$($expected),+]);
        }
    )*};
}

violations! {
    no_invocation_id: |m, out| { m.portable("k", 64, || out.at(0).set(1)) }
        => "does not take `global_invocation_id`", "an index other than `gid.x`";
    reads_y: |m, out| { m.portable("k", 64, || out.at(gid().x()).set(gid().y())) } => "reads more of";
    uses_the_whole_id: |m, out| { m.portable("k", 64, || out.at(gid().x()).set((gid() * 2).x())) } => "reads more of";
    reads_y_in_a_helper: |m, out| {
        let row = m.function("row", ["id"], |id: Expr<UVec3>| id.y());
        m.portable("k", 64, || out.at(gid().x()).set(row.call(gid())));
    } => "reads more of";
    a_workgroup_with_rows: |m, out| { m.portable("k", [8, 8], || out.at(gid().x()).set(1)) } => "not 1 in y and z";
    no_output: |m, _out| { m.portable("k", 64, || _ = gid()) } => "writes no output";
    no_write: |m, out| { m.portable("k", 64, || _ = (out.len() + gid().x()).named("n")) } => "never writes `out`";
    two_outputs: |m, out| {
        let more = m.storage_mut::<[u32]>("more", (0, 0));
        m.portable("k", 64, || [out, more].into_iter().for_each(|to| to.at(gid().x()).set(1)));
    } => "a second `read_write` binding, `more`";
    an_output_of_floats: |m, _out| {
        let floats = m.storage_mut::<[f32]>("floats", (0, 0));
        m.portable("k", 64, || floats.at(gid().x()).set(1.0));
    } => "has the output `floats: array<f32>`";
    two_writes: |m, out| {
        m.portable("k", 64, || if_else(gid().x().lt(5), || out.at(gid().x()).set(1), || out.at(gid().x()).set(2)));
    } => "in a second place";
    a_scatter: |m, out| { m.portable("k", 64, || out.at(gid().x() + 1).set(1)) } => "an index other than `gid.x`";
    an_index_through_a_float: |m, out| { m.portable("k", 64, || out.at(gid().x().cast::<f32>().cast::<u32>()).set(1)) } => "an index other than";
    a_helper_that_is_also_given_another_index: |m, out| {
        let put = m.function("put", ["at"], |at: Expr<u32>| out.at(at).set(1));
        m.portable("k", 64, || [gid().x(), 0.into()].into_iter().for_each(|at| put.call(at)));
    } => "an index other than `gid.x`";
    reads_the_output: |m, out| { m.portable("k", 64, || out.at(gid().x()).update(|old| old + 1)) } => "reads its output";
    a_raw_statement: |m, out| {
        m.portable("k", 64, || {
            raw(&[(Wgsl::ID, ""), (GlslEs300::ID, "")], &[]);
            out.at(gid().x()).set(1);
        });
    } => "has a raw statement";
    a_barrier: |m, out| {
        m.portable("k", 64, || {
            barrier(Barrier::Workgroup);
            out.at(gid().x()).set(1);
        });
    } => "calls `workgroupBarrier`";
    workgroup_memory: |m, out| {
        let tile = m.workgroup::<u32>("tile");
        m.portable("k", 64, || out.at(gid().x()).set(tile));
    } => "uses the workgroup memory `tile`";
    an_atomic: |m, out| {
        let count = m.storage_mut::<AtomicU32>("count", (0, 0));
        m.portable("k", 64, || out.at(gid().x()).set(count.fetch_add(1)));
    } => "a second `read_write` binding", "calls `atomicAdd`";
    a_subgroup_call: |m, out| { m.portable("k", 64, || out.at(gid().x()).set(gid().x().subgroup_add())) } => "calls `subgroupAdd`";
    another_built_in: |m, out| { m.portable("k", 64, || out.at(gid().x()).set(builtin::local_invocation_index())) }
        => "takes the built-in `local_invocation_index`";
    every_violation_at_once: |m, out| { m.portable("k", [2, 2], || out.at(gid().y()).update(|old| old)) }
        => "not 1 in y and z", "reads more of", "reads its output", "an index other than";
}

#[test]
fn the_first_uniform_is_the_dispatch() {
    let mut m = ModuleBuilder::new();
    let out = m.storage_mut::<[u32]>("out", (0, 0));
    m.portable("k", 64, || out.at(gid().x()).set(1));
    assert_violates(m, &["has no dispatch uniform"]);

    let mut m = ModuleBuilder::new();
    let (gain, dispatch) =
        (m.uniform::<u32>("gain", (0, 1)), m.uniform::<UVec4>("dispatch", (0, 0)));
    let out = m.storage_mut::<[u32]>("out", (0, 2));
    m.portable("k", 64, || out.at(gid().x()).set(gain * dispatch.at(0)));
    assert_violates(m, &["has `gain: u32` as its first uniform"]);
}

#[test]
fn portable_on_another_stage_fails_as_the_module_is_built() {
    let mut b = Builder::new();
    b.begin_function("fs");
    b.end_entry(Stage::Fragment, None, [Extent::Fixed(1); 3], true);
    let codes: Vec<_> = b.finish().unwrap_err().codes().map(|code| code.to_string()).collect();
    assert_eq!(codes, ["SD0110"]);
}

#[test]
fn the_write_may_be_anywhere_and_the_last_one_holds() {
    let (mut m, out) = start();
    let put = m.function(
        "put",
        ["to", "id", "value"],
        |to: Mut<[u32]>, id: Expr<UVec3>, value: Expr<u32>| {
            to.at(id.x().cast::<i32>().named("at")).set(value);
        },
    );
    let seen = m.private("seen", 0_u32);
    m.portable("k", 4, || {
        for_range("i", 0, gid().x(), |i| {
            if_((i & 1).eq(0), || put.call(out, gid(), i + 100 + seen));
            if_(i.eq(4), || return_(()));
            seen.update(|seen| seen + 10);
        });
    });
    assert_everywhere(&m.finish().unwrap(), &Inputs::new(), &[0, 100, 100, 122, 122, 144, 144]);
}

#[derive(Clone, Copy, GpuType)]
struct Invocation {
    #[builtin(global_invocation_id)]
    id: UVec3,
}

#[test]
fn the_id_may_come_in_a_struct_and_the_output_knows_its_length() {
    let (mut m, out) = start();
    m.portable("k", 64, || {
        let index = field!((inputs::<Invocation>("invocation")).id).x();
        out.at(index).set(out.len() - index);
    });
    assert_everywhere(&m.finish().unwrap(), &Inputs::new(), &[3, 2, 1]);
}

#[test]
fn spare_invocations_write_nothing_at_any_count() {
    let module = kernel(kernel_builder(), |index| index * 3 + 1);
    for count in [1, 3, 2049] {
        assert_everywhere(
            &module,
            &Inputs::new(),
            &(0..count).map(|at| at * 3 + 1).collect::<Vec<_>>(),
        );
    }
    for (driver, found) in
        natively(|device| device.run_kernel(&module, "kernel", 0, &Inputs::new()))
    {
        assert_eq!(found, Ok(vec![]), "on {driver}");
    }
}

#[test]
fn a_module_holds_several_kernels_beside_a_draw() {
    let mut m = ModuleBuilder::new();
    let tint = m.uniform::<Vec4>("tint", (0, 0));
    let (dispatch, out) =
        (m.uniform::<UVec4>("dispatch", (0, 0)), m.storage_mut::<[u32]>("out", (0, 1)));
    let (floats, words) =
        (m.storage::<[f32]>("floats", (0, 2)), m.storage::<[UVec2]>("words", (0, 2)));
    m.portable("round", 64, || {
        out.at(gid().x()).set(floats.at(gid().x()).get().cast::<u32>() + dispatch.at(0))
    });
    m.portable("add", 64, || {
        out.at(gid().x()).set(words.at(gid().x()).at(1) + words.len() + dispatch.at(0))
    });
    full_screen(&mut m);
    m.fragment("fs", || tint.get());
    let module = m.finish().unwrap();

    let glsl = valid(&module).1;
    assert_eq!(
        glsl.programs.iter().map(|p| p.entries.join(" ")).collect::<Vec<_>>(),
        ["vs fs", "round", "add"]
    );
    assert_eq!(glsl.fragment, glsl.program("fs").unwrap().fragment);
    let inputs = Inputs::new().slice("floats", &[1.5_f32, 2.5]).slice("words", &[uvec2(0, 10); 3]);
    // One context runs each in turn, and the first again.
    let run = |device: &Gpu| {
        ["round", "add", "round"]
            .map(|entry| device.run_kernel(&module, entry, 2, &inputs).unwrap())
    };
    for (driver, found) in natively(run) {
        assert_eq!(found, [[3, 4], [15, 15], [3, 4]], "on {driver}");
    }
}

#[test]
fn a_test_of_the_count_that_follows_the_write_is_no_guard() {
    let mut m = ModuleBuilder::new();
    let dispatch = m.uniform::<UVec4>("dispatch", (0, 0));
    let out = m.storage_mut::<[u32]>("out", (0, 1));
    let put = m.function("put", ["i"], |i: Expr<u32>| {
        out.at(i).set(i + 1);
        i
    });
    m.portable("kernel", 16, || {
        _ = put.call(gid().x());
        if_(gid().x().ge(dispatch.at(0)), || return_(()));
    });
    assert_everywhere(&m.finish().unwrap(), &Inputs::new(), &[1, 2, 3]);
}

#[test]
fn the_lowering_names_no_target_so_it_runs_as_wgsl_too() {
    let mut m = kernel_builder();
    let values = m.storage::<[Vec2]>("values", (0, 0));
    let module = kernel(m, |index| values.at(index).get().y().cast::<u32>() + values.len());
    let (lowered, supplied) = module.lowered().unwrap();
    assert!(lowered.required_features().is_empty());
    valid_wgsl(&lowered);
    assert!(matches!(
        lowered.program().globals[supplied.data_textures[0].global].ty,
        Type::Texture(_)
    ));

    let bytes = typeshade::encode_slice(&[1.0, 2.0, 3.0].map(Vec2::splat)).unwrap();
    let inputs = Inputs::new()
        .texture("values", TextureData::from_buffer(&bytes, supplied.data_textures[0].channels, 2))
        .value("sizes", &3_u32)
        .value("dispatch", &uvec4(3, 2, 0, 0));
    let target = on_wgpu().draw(
        &lowered,
        "kernel",
        &Draw { format: Format::R32Uint, ..Draw::new(uvec2(2, 2), 3) },
        &inputs,
    );
    assert_eq!(typeshade::decode_slice::<u32>(&target.unwrap().levels[0]).unwrap(), [4, 5, 6, 0]);
}

#[test]
fn the_terrain_example_agrees_on_every_driver() {
    use crate::shaders::terrain;
    let scene = terrain::Scene { sun: vec3(0.6, 0.0, 0.8), cell: 30.0, size: uvec2(8, 5) };
    let heights: Vec<f32> = (0..40).map(|at| (at * at * 37 % 1900) as f32 - 200.0).collect();
    let runs = everywhere(
        &terrain::module().unwrap(),
        40,
        &Inputs::new().value("scene", &scene).slice("heights", &heights),
    );
    let channels =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    assert!(runs[0].1.windows(2).filter(|pair| pair[0] != pair[1]).count() > 30);
    for (driver, found) in &runs {
        assert!(
            channels(found).iter().zip(channels(&runs[0].1)).all(|(a, b)| a.abs_diff(b) <= 1),
            "on {driver}"
        );
    }
}

#[test]
fn the_lowering_does_not_take_a_buffer_from_another_entry() {
    let (mut m, out) = start();
    m.fragment("fs", || out.at(0).set(7));
    let error = kernel(m, |index| index).lowered().unwrap_err();
    assert!(error.to_string().contains("`fs` uses the output of a portable kernel"), "{error}");
}

#[test]
fn a_lowered_kernel_pairs_with_its_own_vertex_entry() {
    let mut m = kernel_builder();
    m.vertex("nowhere", || Expr::from(Vec4::W));
    let (lowered, _) = kernel(m, |index| index + 1).lowered().unwrap();
    let draw = Draw { format: Format::R32Uint, ..Draw::new(uvec2(2, 1), 3) };
    let inputs = Inputs::new().value("dispatch", &uvec4(2, 2, 0, 0));
    let target = on_wgpu().draw(&lowered, "kernel", &draw, &inputs).unwrap();
    assert_eq!(typeshade::decode_slice::<u32>(&target.levels[0]).unwrap(), [1, 2]);
}
