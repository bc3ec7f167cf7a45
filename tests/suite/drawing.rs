//! The same draw gives the same picture from both texts.

use crate::rig::*;
use crate::shaders::{graph, markers, style_sheet};
use typeshade::builder::*;
use typeshade::prelude::*;
use typeshade::reflect::Resource;

#[test]
fn orientation_position_derivatives_and_facing_match() {
    let mut m = ModuleBuilder::new();
    m.vertex("vs", || {
        Outputs::new("Out").with("clip", Io::InvariantPosition, corner()).with(
            "up",
            3,
            corner().y(),
        )
    });
    m.fragment("fs", || {
        let (up, position) = (input::<f32>("named_otherwise", 3), builtin::position());
        Expr::vec4(
            up,
            up.dpdy(),
            position.y() + position.z() * 10.0,
            builtin::front_facing().cast::<f32>(),
        )
    });
    let expected = [vec4(0.5, -1.0, 5.5, 1.0), vec4(-0.5, -1.0, 6.5, 1.0)];
    assert_draws(&m.finish().unwrap(), Draw::new(uvec2(1, 2), 3), &Inputs::new(), &expected);
}

#[test]
fn depth_runs_from_0_to_1() {
    let mut m = ModuleBuilder::new();
    m.vertex("vs", || {
        corner()
            .xy()
            .extend(Expr::from([0.6, -0.1, 0.3, 0.8]).at(builtin::instance_index()))
            .extend(1.0)
    });
    m.fragment("fs", || {
        let depth = builtin::position().z();
        Outputs::new("Out").with("color", 0, depth.splat::<Vec4>()).with(
            "depth",
            BuiltIn::FragDepth,
            depth * 0.5,
        )
    });
    let draw = Draw { instances: 4, depth_test: true, ..Draw::new(UVec2::ONE, 3) };
    assert_draws(&m.finish().unwrap(), draw, &Inputs::new(), &[Vec4::splat(0.3)]);
}

#[test]
fn each_interpolation_matches() {
    let modes = [Interpolation::Perspective, Interpolation::Linear, Interpolation::LinearCentroid];
    let io = |at: usize| Io::Interpolated(at as u32, modes[at]);
    let mut m = ModuleBuilder::new();
    m.vertex("vs", || {
        let (w, id) = (input::<f32>("w", 1), input::<IVec3>("id", 4));
        let outputs = Outputs::new("Out").with("id", 5, id.z());
        let outputs =
            (0..3).fold(outputs, |outputs, at| outputs.with(&format!("v{at}"), io(at), w));
        outputs.with("clip", BuiltIn::Position, corner() * w)
    });
    m.fragment("fs", || {
        let [a, b, c] = [0, 1, 2].map(|at| input::<f32>("v", io(at)));
        Expr::vec4(a, b, c, input::<i32>("id", 5).cast::<f32>())
    });
    let module = m.finish().unwrap();
    assert!(module.glsl().unwrap().bindings.flat_from_first_vertex);
    // The pixel's centre has the weights 1/2, 1/4 and 1/4.
    let inputs =
        Inputs::new().slice("w", &[1.0_f32, 2.0, 4.0]).slice("id", &[-7, 8, 9].map(IVec3::splat));
    assert_draws(&module, Draw::new(UVec2::ONE, 3), &inputs, &[vec4(1.0 / 0.6875, 2.0, 2.0, -7.0)]);
}

#[test]
fn a_discarded_fragment_still_feeds_its_neighbours_derivatives() {
    let mut m = ModuleBuilder::new();
    full_screen(&mut m);
    let cut = m.function("cut", ["x"], |x: Expr<f32>| if_(x.lt(1.0), discard_));
    m.fragment("fs", || {
        let x = builtin::position().x();
        cut.call(x);
        (x * x).dpdx().splat::<Vec4>()
    });
    let module = m.finish().unwrap();
    assert!(module.glsl().unwrap().fragment.contains("discarded = true;"));
    assert_draws(
        &module,
        Draw::new(uvec2(2, 1), 3),
        &Inputs::new(),
        &[Vec4::ZERO, Vec4::splat(2.0)],
    );
}

#[test]
fn overrides_take_the_same_values_on_both_targets() {
    let mut m = ModuleBuilder::new();
    let (gain, on) = (m.override_::<f32>("filter", None), m.override_("on", Some(false)));
    let (steps, bias) =
        (m.override_("steps", Some(3)), m.derived_override("bias", || gain * 0.5 + 1.0));
    full_screen(&mut m);
    m.fragment("fs", || Expr::vec4(gain, on.cast::<f32>(), steps.cast::<f32>(), bias));
    let (module, inputs) =
        (m.finish().unwrap(), Inputs::new().override_("filter", 4.0).override_("on", 1));
    for (driver, found) in
        natively(|device| pixels(device, &module, Draw::new(UVec2::ONE, 3), &inputs))
    {
        assert_eq!(found, [vec4(4.0, 1.0, 3.0, 3.0)], "on {driver}");
    }

    for wrong in [
        &[][..],
        &[("filter", f64::NAN)],
        &[("filter", 1.0), ("steps", 0.5)],
        &[("filter", 1.0), ("nope", 1.0)],
    ] {
        let overrides = wrong.iter().map(|&(name, value)| (name.into(), value)).collect();
        let backend = GlslEs300 { overrides, ..Default::default() };
        let error = backend.emit(&module).unwrap_err();
        assert!(error.codes().all(|code| code == Code::BadOverride), "{error}");
        assert_eq!(module.diagnose(&backend).diagnostics(), error.diagnostics());
    }
}

/// Checks that both drivers draw the same picture, and returns it.
pub fn same_picture(module: &Module, draw: Draw, inputs: &Inputs) -> Vec<Vec4> {
    let [(_, a), (_, b)] = natively(|device| pixels(device, module, draw, inputs));
    assert!(a.iter().zip(&b).all(|(a, b)| a.abs_diff_eq(*b, 1.0 / 255.0)));
    a
}

#[test]
fn the_markers_example_reads_storage_in_both_stages() {
    let (red, blue) = (vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 0.0, 1.0, 1.0));
    let marker = |x, selected, color| markers::Marker {
        position: vec2(x, 11.0),
        radius: 0.45,
        selected,
        color,
    };
    let view =
        markers::View { transform: Mat2::from_diagonal(Vec2::splat(0.5)), center: vec2(0.0, 10.0) };
    let inputs = Inputs::new()
        .value("view", &view)
        .slice("markers", &[marker(-1.0, false, red), marker(1.0, true, blue)]);
    let picture = same_picture(
        &markers::module().unwrap(),
        Draw { instances: 2, ..Draw::new(uvec2(32, 32), 6) },
        &inputs,
    );
    let at = |x: usize, y: usize| picture[y * 32 + x];
    assert_eq!(
        [at(8, 8), at(8, 1), at(24, 8), at(24, 1), at(8, 24)],
        [red, red, blue, Vec4::ONE, Vec4::ZERO]
    );
}

#[test]
fn the_node_graph_example_draws_rings() {
    let picture = same_picture(
        &graph::module(&graph::ripples()).unwrap(),
        Draw::new(uvec2(9, 9), 3),
        &Inputs::new(),
    );
    assert!(picture[40].abs_diff_eq(vec4(0.5, 0.5, 0.45, 1.0), 1e-3), "{}", picture[40]);
}

#[test]
fn the_style_sheet_example_fills_its_uniform_by_reflection() {
    let module = style_sheet::module(&style_sheet::roads()).unwrap();
    let reflection = module.reflect();
    let Resource::Uniform { min_size, layout } = &reflection.binding("style").unwrap().resource
    else {
        panic!()
    };
    let mut bytes = vec![0; *min_size as usize];
    layout.write(&mut bytes, "footpath", &vec3(0.1, 0.2, 0.3)).unwrap();
    layout.write(&mut bytes, "opacity", &0.5_f32).unwrap();
    assert!(layout.write(&mut bytes, "opacity", &1_u32).is_err());

    let inputs = Inputs::new()
        .bytes("style", bytes)
        .slice("position", &[vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)])
        .slice("along", &[0.0_f32, 32.0, 0.0])
        .slice("class", &[7_u32; 3]);
    assert_draws(
        &module,
        Draw::new(uvec2(2, 1), 3),
        &inputs,
        &[vec4(0.1, 0.2, 0.3, 0.5), Vec4::ZERO],
    );
}

#[test]
fn entries_pair_up_and_can_be_selected() {
    let mut m = ModuleBuilder::new();
    for (name, value) in [("a", 1.0), ("b", 2.0)] {
        m.vertex(&format!("vs_{name}"), || {
            Outputs::new("Out").with("clip", BuiltIn::Position, corner()).with("v", 0, value)
        });
        m.fragment(&format!("fs_{name}"), || input::<f32>("v", 0).splat::<Vec4>());
    }
    m.compute("cs", 1, || {});
    let module = m.finish().unwrap();
    assert!(module.glsl().is_err());

    let pairs = |entries: &[&str]| -> Vec<String> {
        valid_glsl(&module.select(entries).unwrap())
            .programs
            .iter()
            .map(|program| program.entries.join(" "))
            .collect()
    };
    assert_eq!(pairs(&["vs_a", "fs_a", "vs_b", "fs_b"]), ["vs_a fs_a", "vs_b fs_b"]);
    assert_eq!(pairs(&["fs_a", "vs_b"]), ["vs_b fs_a"]);
    assert_eq!((pairs(&["vs_a"]), pairs(&["fs_b"])), (vec!["vs_a".into()], vec!["fs_b".into()]));
    assert_eq!(module.select(&["nope"]).unwrap_err().codes().collect::<Vec<_>>(), [Code::BadEntry]);
}

#[test]
fn a_varying_keeps_its_interpolation_in_both_stages() {
    for (how, wgsl, glsl) in [
        (Interpolation::PerspectiveCentroid, "@interpolate(perspective, centroid)", "centroid "),
        (Interpolation::LinearCentroid, "@interpolate(linear, centroid)", "centroid "),
        (Interpolation::FlatEither, "@interpolate(flat, either)", "flat "),
    ] {
        let (mut m, io) = (ModuleBuilder::new(), Io::Interpolated(0, how));
        m.vertex("vs", || {
            Outputs::new("Out").with("clip", BuiltIn::Position, corner()).with("v", io, 1.0)
        });
        m.fragment("fs", || input::<f32>("v", io));
        let (text, stages) = valid(&m.finish().unwrap());
        assert_eq!(text.matches(wgsl).count(), 2, "{text}");
        assert!(
            stages.vertex.contains(&format!("{glsl}out "))
                && stages.fragment.contains(&format!("{glsl}in "))
        );
    }
}
