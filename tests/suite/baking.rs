//! Baked modules do all that live ones do. `tests/baked` bakes them.

use crate::rig::*;
use crate::scenes;
use crate::shaders::{self, terrain};
use baked::shaders::{Last, scaled, texels};
use baked::*;
use pollster::block_on;
use typeshade::bake::{Bakery, Options};
use typeshade::host::{CompareFunction, Entry, Request, State, boot};
use typeshade::prelude::*;
use typeshade::runner::{Max, Portable, Sum, reduction};
use typeshade::{Baked, Error};

/// In the order of the examples: plain, and minified.
static EXAMPLES: [[&Baked; 2]; 8] = [
    [&TERRAIN, &TERRAIN_SHORT],
    [&MARKERS, &MARKERS_SHORT],
    [&PBR, &PBR_SHORT],
    [&PBR_UNSHADOWED, &PBR_UNSHADOWED_SHORT],
    [&RAY_MARCH, &RAY_MARCH_SHORT],
    [&REDUCE, &REDUCE_SHORT],
    [&GRAPH, &GRAPH_SHORT],
    [&STYLE_SHEET, &STYLE_SHEET_SHORT],
];

fn codes<T: std::fmt::Debug>(result: Result<T, Error>) -> Vec<Code> {
    result.unwrap_err().codes().collect()
}

#[test]
fn the_constants_are_what_a_live_module_gives() {
    for ((_, module), [baked, _]) in shaders::ALL.iter().zip(EXAMPLES) {
        let module = module().unwrap();
        assert_eq!(format!("{:?}", baked.reflect()), format!("{:?}", module.reflect()));
        assert_eq!(baked.wgsl.unwrap(), Wgsl { naga: true, minify: false }.emit(&module).unwrap());
        let live = GlslEs300 { native: true, ..GlslEs300::default() }.emit(&module).ok();
        assert_eq!(baked.fragment, live.as_ref().map(|glsl| &*glsl.fragment));
        assert_eq!(baked.glsl(&[]).ok(), live.map(|glsl| glsl.programs[0].clone()));
    }
}

#[test]
fn baked_and_minified_modules_draw_the_same_bytes() {
    for scene in scenes::drawn() {
        let at = shaders::ALL.iter().position(|example| example.0 == scene.name).unwrap();
        natively(|device| {
            let live = block_on(scene.picture(device, &scene.module)).unwrap();
            for baked in EXAMPLES[at] {
                let found = block_on(scene.picture(device, baked)).unwrap();
                assert!(found == live, "`{}` differs on {}", scene.name, device.name());
            }
        });
    }
}

#[test]
fn a_baked_portable_entry_runs_on_every_gpu_route() {
    let (module, scene) = (
        terrain::module().unwrap(),
        terrain::Scene { sun: Vec3::Z, cell: 30.0, size: uvec2(9, 7) },
    );
    let heights = Vec::from_iter((0..63).map(|at| (at * at % 900) as f32));
    for route in &Route::ALL[..3] {
        let runner = block_on(Runner::open(*route)).unwrap();
        let run = |entry: Portable| {
            block_on(
                entry
                    .on(&runner)
                    .value("scene", &scene)
                    .slice("heights", &heights)
                    .launch(63)
                    .unwrap()
                    .read(),
            )
            .unwrap()
        };
        assert_eq!(
            run(Portable::new(&TERRAIN_SHORT, "hillshade").unwrap()),
            run(Portable::new(&module, "hillshade").unwrap())
        );
    }
}

#[test]
fn a_baked_kernel_runs_on_all_four_routes() {
    let map = Texture2d::new(uvec3(2, 1, 1), vec![vec![Vec4::X, Vec4::Y]]);
    for route in Route::ALL {
        let runner = block_on(Runner::open(route)).unwrap();
        let once = scaled::launch_from(&SCALED, &runner, 3, &[1.0, 2.0, 3.0], 2.0_f32).unwrap();
        let twice = scaled::launch_from(&SCALED, &runner, 3, &once, 0.25).unwrap();
        assert_eq!(block_on(twice.read()).unwrap(), [0.5, 1.0, 1.5]);
        let read = texels::launch_from(&TEXELS, &runner, uvec2(2, 1), &map, &Vec2::ONE).unwrap();
        assert_eq!(block_on(read.read()).unwrap(), [vec2(2.0, 1.0), vec2(1.0, 2.0)]);

        // Another instance, and other functions.
        #[kernel]
        fn slope(i: usize, heights: &[f32]) -> f32 {
            heights[i]
        }
        assert_eq!(codes(slope::launch_from(&SLOPE, &runner, 1, &[1.0])), [Code::Diverges]);
        assert_eq!(codes(scaled::launch_from(&SCALED, &runner, 1, &[1_u32], 2)), [Code::Diverges]);
        assert_eq!(
            codes(scaled::launch_from(&TEXELS, &runner, 1, &[1.0_f32], 2.0)),
            [Code::Diverges]
        );
    }
}

mod namesake {
    use typeshade::prelude::*;

    combine!(pub Last: u32 = u32::max);
}

#[test]
fn a_baked_reduction_runs_on_all_four_routes() {
    let marks = Vec::from_iter((0..2000).map(|i| if i % 70 == 0 { i } else { 0 }));
    for route in Route::ALL {
        let runner = block_on(Runner::open(route)).unwrap();
        let (halves, marks) =
            (runner.upload(&[0.5_f32; 2000]).unwrap(), runner.upload(&marks).unwrap());
        assert_eq!(block_on(halves.reduce_from::<Sum>(&TOTAL).unwrap().read()).unwrap(), [1000.0]);
        let filled = block_on(marks.scan_from::<Last>(&LAST).unwrap().read()).unwrap();
        assert!(filled.into_iter().eq((0..2000).map(|i| i / 70 * 70)));
        assert_eq!(codes(marks.reduce_from::<namesake::Last>(&LAST)), [Code::Diverges]);
        assert_eq!(codes(halves.reduce_from::<Max>(&TOTAL)), [Code::Diverges]);
        assert_eq!(codes(halves.reduce_from::<Max>(&reduction::<f32, Sum>())), [Code::Diverges]);
    }
}

#[test]
fn overrides_are_set_at_run_time_over_those_that_were_baked() {
    natively(|device| {
        let run = |inputs| device.run_kernel(&TUNED, "tuned", 2, &inputs);
        assert_eq!(run(Inputs::new()).unwrap(), [6, 7]);
        assert_eq!(
            run(Inputs::new()
                .override_("base", -6)
                .override_("gain", 2.5)
                .override_("doubles", true))
            .unwrap(),
            [20, 21]
        );
        assert_eq!(
            codes(run(Inputs::new().override_("base", 0.5).override_("other", 1))),
            [Code::BadOverride; 2]
        );
    });
}

#[test]
fn a_host_boots_for_verifies_and_chooses_baked_modules() {
    let gpu = block_on(boot(&Request::new().need("sum", &REDUCE).wish_for(&PBR))).unwrap();
    assert_eq!(gpu.choose([&REDUCE, &TERRAIN]).unwrap().index, 0);
    let gl = on_gl();
    assert_eq!(gl.choose([&REDUCE, &TERRAIN]).unwrap().index, 1);
    assert_eq!(codes(gl.verify(&REDUCE)), [Code::Unsupported]);
    let state = State::default().depth(Format::Depth16Unorm, CompareFunction::Less, true);
    let depth_only = |name| block_on(gl.depth_pipeline(Entry::new(&PBR, name), &state));
    depth_only("depth_only").unwrap();
    assert_eq!(codes(depth_only("none")), [Code::BadEntry]);
}

#[test]
fn any_diagnostic_fails_the_bake_with_its_line() {
    let bakery = Bakery::new()
        .module("SUM", shaders::reduce::module())
        .module("TUNED", baked::shaders::module());
    let error = bakery
        .module("a; b", terrain::module())
        .module("SUM", terrain::module())
        .source()
        .unwrap_err();
    assert!(error.to_string().contains("shaders/reduce.rs:10:4"), "{error}");
    assert!(error.to_string().contains("set `Options::glsl` to false"), "{error}");
    use Code::*;
    assert!(
        error.codes().eq([Unsupported, Unsupported, BadOverride, BadEntry, BadEntry]),
        "{error}"
    );

    let only_wgsl = Bakery::new().options(Options { glsl: false, ..Options::default() });
    assert!(only_wgsl.module("SUM", shaders::reduce::module()).source().is_ok());
}

#[test]
fn a_host_refuses_what_a_driver_would_inline_without_end() {
    use typeshade::builder::*;
    let mut m = kernel_builder();
    let first = m.function("level", ["x"], |x: Expr<u32>| x + 1);
    let top = (0..60).fold(first, |below, _| {
        m.function("level", ["x"], |x: Expr<u32>| below.call(below.call(x)))
    });
    let module = kernel(m, |index| top.call(index));
    natively(|device| assert_eq!(codes(device.verify(&module)), [Code::TooLarge]));
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    let bake =
        |options| codes(Bakery::new().options(options).module("MAP", terrain::module()).source());
    let overrides = vec![("gian".into(), 2.0)];
    assert_eq!(bake(Options { overrides, ..Options::default() }), [Code::BadOverride]);
    assert_eq!(
        bake(Options { wgsl: false, glsl: false, ..Options::default() }),
        [Code::Unsupported]
    );
}

#[test]
fn a_kernel_that_a_route_cannot_give_fails_the_bake_at_its_line() {
    #[kernel]
    fn halves(i: u32) -> f16 {
        f16::from_f32(i as f32)
    }
    let error = Bakery::new().kernel("HALVES", halves::definition()).source().unwrap_err();
    assert!(
        ["baking.rs:", "`Options::glsl`"].iter().all(|words| error.to_string().contains(words)),
        "{error}"
    );
}
