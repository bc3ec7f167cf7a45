//! Drivers and judges. One that is missing fails the test: nothing is skipped.

mod browser;
mod inputs;
mod job;
mod judges;
mod native;

pub use browser::{Browser, FIREFOX, LLVMPIPE, SWIFTSHADER, WEBKIT};
pub use inputs::*;
pub use job::Job;
pub use judges::*;
pub use native::*;

use std::fmt::Debug;
use typeshade::build::Builder;
use typeshade::builder::*;
use typeshade::data::Lanes;
pub use typeshade::host::Gpu;
use typeshade::ir::{self, Extent, Id, Kind, Scalar, Space, Stage, Type};
use typeshade::prelude::*;

/// Runs `job` on wgpu, then on OpenGL ES 3.0, and gives each result with the driver's name.
pub fn natively<T>(job: impl Fn(&Gpu) -> T) -> [(String, T); 2] {
    [on_wgpu(), on_gl()].map(|device| (device.name(), job(&device)))
}

/// Runs the module's first entry, a kernel, on wgpu, OpenGL ES, and in the browsers.
pub fn everywhere(module: &Module, count: usize, inputs: &Inputs) -> Runs {
    let (entry, count) = (&module.reflect().entries[0].name, count as u32);
    let native = natively(|device| {
        let result = device.run_kernel(module, entry, count, inputs);
        result.unwrap_or_else(|error| panic!("{error}\n{}", both_texts(module)))
    });
    native.into_iter().chain(kernel_in_browsers(module, entry, count, inputs)).collect()
}

/// The text that a failed test should show.
pub fn both_texts(module: &Module) -> String {
    let glsl = module.glsl().map_or_else(|error| error.to_string(), |glsl| glsl.fragment);
    format!("{}\n{glsl}", module.wgsl().unwrap_or_else(|error| error.to_string()))
}

#[track_caller]
pub fn assert_everywhere(module: &Module, inputs: &Inputs, expected: &[u32]) {
    for (driver, found) in everywhere(module, expected.len(), inputs) {
        assert!(
            found == expected,
            "on {driver}\nfound    {found:?}\nexpected {expected:?}\n{}",
            both_texts(module)
        );
    }
}

/// The portable kernel `kernel` around WGSL that has `fn element(i: u32) -> u32`.
#[track_caller]
pub fn wgsl_kernel(code: &str) -> Module {
    let text = format!(
        "@group(1) @binding(0) var<uniform> dispatch: vec4u;
        @group(1) @binding(1) var<storage, read_write> out: array<u32>;
        @compute @workgroup_size(8) fn kernel(@builtin(global_invocation_id) id: vec3u) {{ out[id.x] = element(id.x); }}
        {code}"
    );
    typeshade::import::Source::parse("test.wgsl", text)
        .unwrap()
        .portable("kernel")
        .module()
        .unwrap()
}

/// Adds the portable kernel `kernel`, whose bindings are in group 1, and finishes the module.
pub fn kernel(mut m: ModuleBuilder, element: impl FnOnce(Expr<u32>) -> Expr<u32>) -> Module {
    let out = m.storage_mut::<[u32]>("out", (1, 1));
    m.portable("kernel", 16, || {
        let index = builtin::global_invocation_id().x();
        out.at(index).set(element(index));
    });
    m.finish().unwrap()
}

/// A builder with the dispatch uniform that [`kernel`] needs first.
pub fn kernel_builder() -> ModuleBuilder {
    let mut m = ModuleBuilder::new();
    _ = m.uniform::<UVec4>("dispatch", (1, 0));
    m
}

/// As [`kernel`], through the untyped builder. `declare` runs after the dispatch uniform is declared.
pub fn untyped_kernel<T>(
    declare: impl FnOnce(&mut Builder) -> T,
    element: impl FnOnce(&mut Builder, T, Id) -> Id,
) -> Module {
    let mut b = Builder::new();
    let (id, words) = (Type::Vector(Scalar::U32, 3), b.array(Type::U32, None));
    b.add_resource("dispatch", Type::Vector(Scalar::U32, 4), Space::Uniform, (1, 0).into());
    let (declared, out) =
        (declare(&mut b), b.add_resource("out", words, Space::StorageMut, (1, 1).into()));
    b.begin_function("kernel");
    let id = b.param("id", id, Kind::Value, Some(BuiltIn::GlobalInvocationId.into()));
    let index = b.part(id, 0);
    let (value, out) = (element(&mut b, declared, index), b.global(out));
    let place = b.index(out, index);
    b.store(place, value);
    b.end_entry(Stage::Compute, None, [16, 1, 1].map(Extent::Fixed), true);
    b.finish().unwrap()
}

/// A 32-bit scalar or vector as unsigned words with the same bits; a `bool` as 0 or 1.
pub fn bits<T: Lanes>(value: Expr<T>) -> Expr<Dynamic> {
    match value.erase().ty().scalar() {
        Some(Scalar::Bool) => value.cast::<u32>().erase(),
        _ => value.bitcast::<T::With<u32>>().erase(),
    }
}

/// Checks on every driver that `f` takes each input, fed at run time, to exactly the result beside it.
#[track_caller]
pub fn check<I: GpuType + Copy + Debug, O: Lanes + Debug>(
    cases: &[(I, O)],
    f: impl FnOnce(Expr<I>) -> Expr<O>,
) {
    check_in(kernel_builder(), cases, f);
}

/// As [`check`], in a module that has other declarations.
#[track_caller]
pub fn check_in<I: GpuType + Copy + Debug, O: Lanes + Debug>(
    mut m: ModuleBuilder,
    cases: &[(I, O)],
    f: impl FnOnce(Expr<I>) -> Expr<O>,
) {
    let (inputs, lanes) = (m.storage::<[I]>("cases", (1, 2)), u32::from(O::COUNT));
    let module = kernel(m, |index| {
        let result = bits(f(inputs.at(index / lanes).get()));
        if lanes == 1 { result.downcast() } else { result.at(index % lanes).downcast() }
    });
    let inputs = Inputs::new().slice("cases", &cases.iter().map(|case| case.0).collect::<Vec<_>>());
    for (driver, words) in everywhere(&module, cases.len() * usize::from(O::COUNT), &inputs) {
        for ((input, expected), found) in cases.iter().zip(words.chunks(O::COUNT.into())) {
            let mut each = found.iter().copied();
            let value = O::read_words(&mut || each.next().unwrap());
            let is_right = *expected.to_words() == *found;
            assert!(
                is_right,
                "on {driver}, {input:?} gives {value:?}, not {expected:?}\n{}",
                both_texts(&module)
            );
        }
    }
}

/// Adds the vertex entry `vs`, three vertices of which cover the target.
pub fn full_screen(m: &mut ModuleBuilder) {
    m.vertex("vs", corner);
}

/// In a vertex entry, the position of a triangle that covers the target.
pub fn corner() -> Expr<Vec4> {
    let index = builtin::vertex_index() % 3;
    (Expr::vec2(index & 1, index >> 1).cast::<f32>() * 4.0 - 1.0).extend(0.5).extend(1.0)
}

/// Draws the pipeline of `fs` on one driver, into a float target.
pub fn pixels(device: &Gpu, module: &Module, draw: Draw, inputs: &Inputs) -> Vec<Vec4> {
    let target = device.draw(module, "fs", &Draw { format: Format::Rgba32Float, ..draw }, inputs);
    let target = target.unwrap_or_else(|error| panic!("{error}\n{}", both_texts(module)));
    typeshade::decode_slice(&target.levels[0]).unwrap()
}

/// Checks that both texts are valid, and that both native drivers draw these pixels.
#[track_caller]
pub fn assert_draws(module: &Module, draw: Draw, inputs: &Inputs, expected: &[Vec4]) {
    valid(module);
    for (driver, found) in natively(|device| pixels(device, module, draw, inputs)) {
        let is_near = found.len() == expected.len()
            && found.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(*b, 0.005));
        assert!(
            is_near,
            "on {driver}\nfound    {found:?}\nexpected {expected:?}\n{}",
            both_texts(module)
        );
    }
}

/// Every type of scalar and vector over these scalars.
pub fn lane_types(scalars: &[Scalar]) -> Vec<Type> {
    scalars
        .iter()
        .flat_map(|&scalar| (1..=4).map(move |count| ir::Type::of_lanes(scalar, count)))
        .collect()
}

/// The seeds of a random test: the first `count`, times `$TYPESHADE_TEST_SCALE` for a long run.
pub fn seeds(count: u64) -> impl Iterator<Item = u64> {
    let scale = std::env::var("TYPESHADE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    (0..count * scale).inspect(|seed| println!("seed {seed}"))
}
