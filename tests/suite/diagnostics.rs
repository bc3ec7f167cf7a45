//! A bad module gives coded errors at the author's lines: never a panic, and never text.

use crate::rig::*;
use typeshade::build::Builder;
use typeshade::builder::*;
use typeshade::data::{Storage, access, format};
use typeshade::ir::{self, Extent, Id, Kind, Member, Scalar, Stage, Type};
use typeshade::prelude::*;

fn x() -> Expr<f32> {
    builtin::position().x()
}

fn white() -> Expr<Vec4> {
    Vec4::ONE.into()
}

/// Each case is one mistake, and must give exactly one error, located within the case.
macro_rules! mistakes {
    ($($name:ident: $code:ident $text:literal |$m:ident| $body:expr;)*) => {$(
        #[test]
        fn $name() {
            let mut $m = ModuleBuilder::new();
            _ = $body;
            let error = $m.finish().unwrap_err();
            let [problem] = error.diagnostics() else { panic!("{error}") };
            assert_eq!(problem.code, Code::$code, "{error}");
            assert!(problem.message.contains($text), "{error}");
            assert_eq!(&*problem.location.as_ref().unwrap().file, file!(), "{error}");
        }
    )*};
}

mistakes! {
    a_dynamic_misfit: TypeMismatch "`+` cannot take `f32` and `i32`" |m| m.fragment("fs", || x().erase() + 1);
    a_wrong_downcast: TypeMismatch "expected `vec2<f32>`, found `f32`" |m| m.fragment("fs", || x().erase().downcast::<Vec2>());
    a_missing_overload: TypeMismatch "`cross` cannot take (vec4<f32>, vec4<f32>)" |m| m.fragment("fs", || white().cross(white()));
    a_missing_lane: TypeMismatch "has no lanes" |m| m.fragment("fs", || builtin::position().xy().swizzle::<Vec2>("xz"));
    two_kinds_of_result: TypeMismatch "expected `f32`" |m| m.fragment("fs", || { if_(x().gt(0.0), || return_(x())); white() });
    a_bitcast_that_changes_size: TypeMismatch "cannot be read as" |m| m.fragment("fs", || x().bitcast::<UVec2>());
    an_empty_array: InvalidType "cannot be empty" |m| m.uniform::<[f32; 0]>("none", (0, 0));
    an_atomic_in_a_uniform: InvalidType "cannot be a uniform variable" |m| m.uniform::<std::sync::atomic::AtomicU32>("n", (0, 0));
    a_texture_that_webgpu_lacks: InvalidType "texture_depth_3d" |m| m.texture::<Texture3d<Depth>>("volume", (0, 0));
    a_format_that_cannot_be_read_and_written: InvalidType "rg32float, read_write" |m|
        m.texture::<Texture2d<Storage<format::Rg32Float, access::ReadWrite>>>("image", (0, 0));
    a_member_twice: InvalidType "declared twice" |m| m.uniform_record("u", (0, 0), Record::new("S").add::<f32>("a").add::<u32>("a"));
    a_value_from_another_function: ForeignHandle "another function" |m| {
        let mut kept = None;
        m.fragment("first", || *kept.insert(x()));
        m.fragment("second", || kept.unwrap());
    };
    a_resource_from_another_module: ForeignHandle "another module" |m| {
        let other = ModuleBuilder::new().uniform::<f32>("other", (0, 0));
        m.fragment("fs", || other.get());
    };
    a_function_from_another_module: ForeignHandle "another module" |m| {
        let other = ModuleBuilder::new().function("other", [], white);
        m.fragment("fs", || other.call());
    };
    a_value_made_outside_any_function: ForeignHandle "outside any function" |m| {
        let early = m.constant("K", 1.0) * 2.0;
        m.fragment("fs", || early);
    };
    a_statement_outside_any_function: ForeignHandle "outside any function" |m| { m.private("p", 1).set(2); m.fragment("fs", white) };
    a_value_after_its_block: OutOfScope "a block that has ended" |m| m.fragment("fs", || {
        let mut inner = x();
        if_(x().gt(0.0), || inner = inner * 2.0);
        inner
    });
    break_outside_a_loop: ControlFlow "`break` is outside a loop" |m| m.fragment("fs", || break_());
    return_from_a_step: ControlFlow "cannot leave the step" |m| m.fragment("fs", || for_(|| x().gt(0.0), || return_(()), || {}));
    a_loop_with_no_way_out: ControlFlow "no way out" |m| m.fragment("fs", || while_(|| true.into(), || {}));
    a_label_twice: ControlFlow "a label twice" |m| m.fragment("fs", || switch(x().cast::<i32>()).case([1], || {}).case([2, 1], || {}).default(|| {}));
    a_path_with_no_result: MissingReturn "can end without" |m| m.fragment("fs", || if_(x().gt(0.0), || return_(white())));
    a_channel_chosen_at_run_time: BadConstant "a constant from 0 to 3" |m| {
        let (image, sampler) = (m.texture::<Texture2d>("image", (0, 0)), m.sampler("s", (0, 1)));
        m.fragment("fs", || image.gather(sampler, Vec2::ZERO, x().cast::<u32>()));
    };
    an_offset_too_far: BadConstant "from -8 to 7" |m| {
        let (image, sampler) = (m.texture::<Texture2d>("image", (0, 0)), m.sampler("s", (0, 1)));
        m.fragment("fs", || image.sample(sampler, Offset(Vec2::ZERO, ivec2(8, 0))));
    };
    a_constant_index_past_the_end: IndexOutOfRange "index 4 is outside" |m| m.fragment("fs", || builtin::position().at(4));
    nesting_too_deep: TooLarge "levels of nested blocks" |m| m.fragment("fs", || nest(200));
    a_variable_too_large: TooLarge "scalars in one" |m| m.workgroup::<[Vec4; 100_000]>("huge");
    a_constant_too_long: TooLarge "2047 listed elements" |m| m.constant("TABLE", [[0; 2048]; 2]);
    a_first_value_too_long: TooLarge "2047 listed elements" |m| m.private("table", [1; 2048]);
    a_literal_too_long: TooLarge "2047 listed elements" |m| m.fragment("fs", || _ = var("table", [1; 2048]));
    an_array_of_too_many_parts: TooLarge "2047 listed elements" |m| m.fragment("fs", || _ = Expr::array([x(); 2048]));
    steps_nested_too_deep: TooLarge "levels of nested blocks" |m| m.fragment("fs", || nest_steps(40));
    a_raw_operand_that_is_not_there: BadRawStatement "must number one" |m| m.fragment("fs", || raw(&[("wgsl", "_ = $1;")], &[x().into()]));
    one_variable_for_two_references: Aliased "passed to `both` twice" |m| {
        let both = m.function("both", ["a", "b"], |a: Mut<f32>, b: Ref<f32>| a.set(b));
        m.fragment("fs", || { let v = var("v", x()); both.call(v, v) });
    };
    one_element_for_two_references: Aliased "passed to `both` twice" |m| {
        let both = m.function("both", ["a", "b"], |a: Mut<f32>, b: Ref<f32>| a.set(b));
        m.fragment("fs", || { let (v, i) = (var("v", [[0.0; 2]; 2]), x().cast::<u32>()); both.call(v.at(1).at(i), v.at(1).at(i)) });
    };
    a_slot_twice_in_an_entry: BindingClash "`a` and `b` are both at group 0, binding 0" |m| {
        let (a, b) = (m.uniform::<f32>("a", (0, 0)), m.uniform::<Vec4>("b", (0, 0)));
        m.fragment("fs", || a * b);
    };
    a_slot_twice_across_stages: BindingClash "both at" |m| {
        let (a, b) = (m.uniform::<Vec4>("a", (0, 0)), m.uniform::<f32>("b", (0, 0)));
        m.vertex("vs", || a.get());
        m.fragment("fs", || b.get());
    };
    a_location_twice: BadInterface "same role as `a`" |m| m.fragment("fs", || Outputs::new("O").with("a", 0, 1.0).with("b", 0, 2.0));
    no_position: BadInterface "no output is the `position`" |m| m.vertex("vs", || Outputs::new("O").with("a", 0, 1.0));
    a_built_in_of_another_stage: BadInterface "cannot be `vertex_index`" |m| m.fragment("fs", || builtin::vertex_index());
    a_built_in_of_the_wrong_type: BadInterface "must be `vec4<f32>`" |m| m.vertex("vs", || Expr::from(Vec3::ONE));
    a_bool_at_a_location: BadInterface "not `bool`" |m| m.fragment("fs", || _ = input::<bool>("on", 0));
    an_interpolated_integer: BadInterface "must be flat" |m| m.fragment("fs", || input::<u32>("id", Io::Interpolated(0, Interpolation::Linear)));
    one_blend_source: BadInterface "blend sources 0 and 1" |m| m.fragment("fs", || Outputs::new("O").with("a", Io::BlendSource(1), white()));
    a_location_in_a_kernel: BadInterface "cannot have a location" |m| {
        let (_, out) = (m.uniform::<UVec4>("dispatch", (0, 0)), m.storage_mut::<[u32]>("out", (0, 1)));
        m.portable("k", 1, || { let v = input::<u32>("v", 0); out.at(builtin::global_invocation_id().x()).set(v) });
    };
    an_empty_workgroup: BadInterface "cannot be empty" |m| m.compute("cs", 0, || {});
    an_input_in_a_helper: BadInterface "outside an entry" |m| m.function("helper", [], || input::<f32>("v", 0));
    a_varying_that_nothing_writes: StageMismatch "reads `uv: vec2<f32>` (perspective) at location 1" |m| {
        full_screen(&mut m);
        m.fragment("fs", || input::<Vec2>("uv", 1));
    };
    an_entry_twice: BadEntry "two entries are named `fs`" |m| (0..2).for_each(|_| m.fragment("fs", white));
    an_override_twice: BadOverride "already taken" |m| (0..2).for_each(|_| _ = m.override_("gain", Some(1.0)));
    a_default_that_reads_memory: BadOverride "constants and overrides" |m| {
        let gain = m.uniform::<f32>("gain", (0, 0));
        m.derived_override("twice", || gain * 2.0)
    };
    a_barrier_in_a_fragment: WrongStage "`workgroupBarrier` is for compute" |m| m.fragment("fs", || barrier(Barrier::Workgroup));
    a_written_buffer_in_a_vertex: WrongStage "`out` is for fragment and compute" |m| {
        let out = m.storage_mut::<Vec4>("out", (0, 0));
        m.vertex("vs", || out + out);
    };
    discard_in_a_compute_entry: FragmentOnly "`discard`" |m| m.compute("cs", 1, || discard_());
}

fn nest_steps(depth: u32) {
    if depth > 0 {
        for_(|| x().gt(0.0), || nest_steps(depth - 1), || if_(x().gt(1.0), continue_));
    }
}

fn nest(depth: u32) {
    if depth > 0 {
        if_(x().gt(0.0), || nest(depth - 1));
    }
}

#[test]
fn a_fragment_only_built_in_shows_its_call_chain() {
    let mut m = ModuleBuilder::new();
    let (image, sampler) = (m.texture::<Texture2d>("image", (0, 0)), m.sampler("linear", (0, 1)));
    let height = m.function("height", [], || image.sample(sampler, Vec2::ZERO));
    m.vertex("vs", || height.call());
    let text = m.finish().unwrap_err().to_string();
    assert!(text.starts_with("error[SD0109]: `textureSample` is for fragment entries"), "{text}");
    assert!(text.ends_with("= used by `height`, called from entry `vs`\n   = help: give the level yourself, with `textureSampleLevel`"), "{text}");
}

#[test]
fn every_mistake_is_reported_at_once_and_at_its_own_line() {
    let mut m = ModuleBuilder::new();
    let first = line!() + 2;
    let broken = m.function("broken", [], || {
        let sum = Expr::from(1.0).erase() + 1;
        continue_();
        (sum * 2.0).downcast::<f32>()
    });
    m.fragment("fs", || broken.call());
    m.compute("cs", 1, || _ = Expr::from(1.0).dpdx());
    let error = m.finish().unwrap_err();
    let found: Vec<_> = error
        .diagnostics()
        .iter()
        .map(|d| (d.code, d.location.as_ref().unwrap().line - first))
        .collect();
    assert_eq!(found, [(Code::TypeMismatch, 0), (Code::ControlFlow, 1), (Code::FragmentOnly, 5)]);
}

#[test]
fn a_module_needs_an_entry() {
    assert_eq!(
        ModuleBuilder::new().finish().unwrap_err().codes().collect::<Vec<_>>(),
        [Code::BadEntry]
    );
}

#[test]
fn a_default_that_webgpu_refuses_is_no_value() {
    let defaults: [fn(Expr<u32>) -> Expr<u32>; 4] =
        [|n| 7 / (40 - n), |n| n >> n, |n| n << (n - 10), |n| n.clamp(n, 20)];
    for default in defaults {
        let mut m = kernel_builder();
        let n = m.override_("n", Some(40_u32));
        let derived = m.derived_override("derived", || default(n));
        let module = kernel(m, |_| derived);
        let run = |inputs| natively(|device| device.run_kernel(&module, "kernel", 1, &inputs));
        for (driver, result) in run(Inputs::new()) {
            assert!(result.unwrap_err().codes().eq([Code::BadOverride]), "on {driver}");
        }
        let [(_, wgpu), (_, gl)] = run(Inputs::new().override_("n", 12));
        assert_eq!(wgpu.unwrap(), gl.unwrap());
    }
}

#[test]
fn a_module_can_cross_threads() {
    fn shareable<T: Send + Sync + Clone>() {}
    shareable::<Module>();
    shareable::<typeshade::Error>();
    let module = crate::shaders::terrain::module().unwrap();
    assert_eq!(module.wgsl(), std::thread::spawn(move || module.wgsl()).join().unwrap());
}

#[test]
fn what_is_at_the_limits_compiles() {
    let mut m = ModuleBuilder::new();
    full_screen(&mut m);
    let mut deepest = m.function("level", ["x"], |x: Expr<f32>| x + 1.0);
    for _ in 1..typeshade::limits::CALL_DEPTH {
        deepest = m.function("level", ["x"], |x: Expr<f32>| deepest.call(x));
    }
    m.fragment("fs", || {
        nest(typeshade::limits::NESTING);
        nest_steps(8);
        deepest.call(x())
    });
    valid(&m.finish().unwrap());
}

/// Only Chromium is asked. The other browsers link on Mesa 22, whose time doubles with each level.
#[test]
fn the_deepest_loops_compile() {
    let mut m = ModuleBuilder::new();
    full_screen(&mut m);
    m.fragment("fs", || {
        nest_steps(typeshade::limits::NESTING / 2);
        x()
    });
    ONLY_CHROMIUM.set(true);
    valid(&m.finish().unwrap());
}

#[test]
fn a_pass_may_add_to_what_is_at_the_limits() {
    fn within(depth: u32, index: Expr<u32>, inner: &dyn Fn()) {
        if depth == 0 { inner() } else { if_(index.lt(99), || within(depth - 1, index, inner)) }
    }
    let mut m = kernel_builder();
    let list = m.uniform::<[u32; 12]>("list", (0, 0));
    let mut deepest = m.function("level", ["x"], |x: Expr<u32>| x + 1);
    for _ in 1..typeshade::limits::CALL_DEPTH {
        deepest = m.function("level", ["x"], |x: Expr<u32>| deepest.call(x));
    }
    // The kernel gains a caller, and the copy becomes a loop.
    valid(&kernel(m, |index| {
        let copy = var_zeroed::<[u32; 12]>("copy");
        within(typeshade::limits::NESTING, index, &|| copy.set(list));
        deepest.call(copy.at(index))
    }));
}

#[test]
fn long_chains_and_shared_values_stay_linear() {
    let build = |terms: u32, shared: bool| {
        let step = |x: Expr<u32>, term: u32| if shared { x * x + 1 } else { (x ^ term) * 3 };
        kernel(kernel_builder(), |index| (0..terms).fold(index, step))
    };
    for module in [build(100_000, false), build(100_000, true)] {
        assert!(
            module.wgsl().unwrap().len() < 6_000_000
                && module.glsl().unwrap().fragment.len() < 6_000_000
        );
    }
    let expected =
        [0, 1, 2].map(|index| (0..500).fold(index, |x: u32, term| (x ^ term).wrapping_mul(3)));
    assert_everywhere(&build(500, false), &Default::default(), &expected);
}

/// Calls the untyped builder at random, mostly wrongly. Whatever it accepts must be valid.
#[test]
fn no_sequence_of_calls_panics() {
    let mut accepted = 0;
    for seed in seeds(4000) {
        let (r, b) = (&mut fastrand::Rng::with_seed(seed), &mut Builder::new());
        let mut types = vec![
            Type::Void,
            Type::Invalid,
            Type::Vector(Scalar::F32, 9),
            Type::Atomic(Scalar::F32),
            Type::Struct(ir::Handle::new(3)),
        ];
        types.extend(lane_types(&Scalar::ALL[..4]));
        b.begin_function("main");
        let mut ids = vec![
            b.number(Type::U32, 1),
            b.var_zeroed("v", Type::I32),
            b.var_zeroed("c", Type::BOOL),
        ];
        ids.extend([b.load(ids[1]), b.load(ids[2])]);
        for _ in 0..r.u32(1..8) {
            let mut id =
                || if r.u8(..20) == 0 { Id::new(r.usize(..40)) } else { ids[r.usize(..ids.len())] };
            let (x, y, args) = (id(), id(), [id(), id(), id()]);
            let (ty, args) = (*r.choice(&types).unwrap(), &args[..r.usize(..4)]);
            match r.u32(..26) {
                0 => ids.push(b.binary(*r.choice(ir::BinaryOp::ALL).unwrap(), x, y)),
                1 => ids.push(b.intrinsic(*r.choice(Intrinsic::ALL).unwrap(), args)),
                2 => ids.push(b.construct(ty, args)),
                3 => ids.push(b.index(x, y)),
                4 => ids.push(b.part(x, r.u32(..5))),
                5 => ids.push(b.bitcast(x, ty)),
                6 => ids.push(b.convert(x, *r.choice(Scalar::ALL).unwrap())),
                7 => ids.push(b.var_zeroed("v", ty)),
                8 => ids.push(b.load(x)),
                9 => ids.push(b.param(
                    "p",
                    ty,
                    *r.choice(&[Kind::Value, Kind::Mut]).unwrap(),
                    r.bool().then_some(Io::Location(0)),
                )),
                10 => ids.push(b.call(ir::Handle::new(r.usize(..2)), args)),
                11 => ids.push(b.literal(ty, ir::Words::from_elem(r.u32(..), r.usize(..5)))),
                12 => ids.push(b.let_("named", x)),
                13 => types.push(b.array(ty, r.bool().then(|| Extent::Fixed(r.u32(..3))))),
                14 => types.push(b.structure("S", vec![Member::new("m", ty); r.usize(..3)])),
                15 => b.store(x, y),
                16 => b.begin_if(x),
                17 => b.begin_else(),
                18 => b.begin_loop(),
                19 => b.begin_switch(x),
                20 => b.begin_case(ir::Labels { values: vec![1], default: r.bool() }),
                21 => [
                    Builder::break_,
                    Builder::continue_,
                    Builder::begin_continuing,
                    Builder::discard,
                ][r.usize(..4)](b),
                22 => b.return_(r.bool().then_some(x)),
                23 if r.bool() => b.begin_function("helper"),
                23 => drop(b.end_function()),
                _ => b.end(),
            }
        }
        b.end_entry(Stage::Fragment, None, [Extent::Fixed(1); 3], false);
        if let Ok(module) = std::mem::take(b).finish() {
            accepted += 1;
            module.reflect();
            valid_wgsl(&module);
            module.glsl().is_ok().then(|| valid_glsl(&module));
        }
    }
    assert!(accepted > 100, "only {accepted} modules were accepted");
}
