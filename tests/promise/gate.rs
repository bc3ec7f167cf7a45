//! One gate, one answer.

use crate::programs::{Batch, Mutation, batches};
use crate::rig::{on_gl, on_wgpu, valid_glsl, valid_wgsl};
use crate::{Choices, check, choices};
use pollster::block_on;
use std::cell::Cell;
use typeshade::Error;
use typeshade::build::Builder;
use typeshade::host::{Entry, Gpu, State, TextureFormat};
use typeshade::import::Source;
use typeshade::prelude::*;
use typeshade::runner::Portable;

/// Declarations, and a statement that needs something. `@` stands for a slot.
const USES: &[(&str, &str)] = &[
    ("", ""),
    ("@ var<uniform> plain: vec4f;", "sum += plain.x;"),
    ("@ var<storage> table: array<f32>;", "sum += table[arrayLength(&table) - 1];"),
    ("@ var flat_: texture_2d<f32>;", "sum += textureLoad(flat_, vec2(0), 0).x;"),
    ("@ var<storage, read_write> tally: f32;", "tally += sum;"),
    ("@ var many: texture_multisampled_2d<f32>;", "sum += textureLoad(many, vec2(0), 0).x;"),
    (
        "@ var canvas: texture_storage_2d<r32float, write>;",
        "textureStore(canvas, vec2(0), vec4(sum));",
    ),
    (
        "@ var swapped: texture_storage_2d<bgra8unorm, write>;",
        "textureStore(swapped, vec2(0), vec4(sum));",
    ),
    ("@ var line_: texture_1d<f32>;", "sum += textureLoad(line_, 0, 0).x;"),
    ("@ var skies: texture_cube_array<f32>;", "sum += f32(textureNumLayers(skies));"),
    (
        "@ var map: texture_2d<f32>; @ var near: sampler;",
        "sum += textureGather(0, map, near, vec2f()).x;",
    ),
    ("", "sum += f32(f16(sum));"),
    ("", "sum += f32(dot4U8Packed(u32(sum), 1u));"),
    (
        "struct A { a: f32 } struct B { a: A } struct C { a: B } struct D { a: C } struct E { a: D }",
        "var deep: E; deep.a.a.a.a.a = sum;",
    ),
];

fn random_module(choices: &mut Choices) -> Module {
    let (mut text, mut bodies, mut slot) = (String::new(), [String::new(), String::new()], 0..);
    let mut uses: Vec<_> = (0..choices.below(4)).map(|_| choices.of(USES)).collect();
    uses.sort();
    uses.dedup();
    for (declarations, statement) in uses {
        text.extend(declarations.split('@').enumerate().map(|(at, part)| {
            if at == 0 {
                part.into()
            } else {
                format!("@group(0) @binding({}){part}", slot.next().unwrap())
            }
        }));
        bodies[choices.below(2)] +=
            &format!("if {} {{ {statement} }}", choices.of(&["sum < 9", "true", "false"]));
    }
    let (extension, input, output) = choices.of(&[
        ("", "", ""),
        ("", "", ""),
        ("", "@builtin(sample_index) i: u32", ""),
        ("enable primitive_index;", "@builtin(primitive_index) i: u32", ""),
        ("enable subgroups;", "@builtin(subgroup_size) i: u32", ""),
        ("enable clip_distances;", "", "@builtin(clip_distances) planes: array<f32, 1>"),
    ]);
    let text = format!(
        "{extension} {} {text}
        struct Out {{ @builtin(position) clip: vec4f, {output} }}
        @vertex fn vs() -> Out {{ return Out(); }}
        @fragment fn fs({input}) -> @location(0) vec4f {{ var sum = 0.0; {} return vec4(sum); }}
        @compute @workgroup_size(1) fn cs() {{ var sum = 0.0; {} }}",
        if bodies.concat().contains("f16") { "enable f16;" } else { "" },
        bodies[0],
        bodies[1],
    );
    let module = Source::parse("random.wgsl", text)
        .unwrap()
        .select(choices.of(&[&["vs", "fs"][..], &["vs", "fs"], &["vs", "fs", "cs"]]))
        .unwrap();
    let mut b = Builder::from(module.program().clone());
    (0..choices.below(3) / 2).for_each(|_| b.enable(choices.of(Enable::ALL)));
    b.finish().unwrap()
}

/// The codes that the four askers agree on.
fn one_answer<B: Backend>(backend: &B, device: &Gpu, module: &Module) -> Vec<Code> {
    let codes = |result: Result<(), Error>| {
        result.err().map_or(Vec::new(), |error| error.codes().collect())
    };
    let answer: Vec<_> = module.diagnose(backend).codes().collect();
    assert_eq!(codes(backend.emit(module).map(drop)), answer);
    assert_eq!(codes(host_features_for(backend, module.required_features()).map(drop)), answer);
    // A device may lack what its language can spell, and then says that.
    let verdict = codes(device.verify(module));
    assert!(
        verdict == answer || (answer.is_empty() && verdict == [Code::DeviceLacks]),
        "{verdict:?} and {answer:?}"
    );
    verdict
}

fn make_pipeline(gpu: &Gpu, module: &Module) {
    let state = State::new(TextureFormat::Rgba8Unorm);
    block_on(gpu.pipeline(Entry::new(module, "vs"), Entry::new(module, "fs"), &state)).unwrap();
}

#[test]
fn emit_diagnose_host_features_and_verify_agree() {
    let (gl, passed) = (on_gl(), [Cell::new(0), Cell::new(0)]);
    check(300, choices(16..20), |choices| {
        let module = random_module(&mut Choices::new(choices));
        if one_answer(&Wgsl { naga: true, ..Wgsl::default() }, &on_wgpu(), &module).is_empty() {
            valid_wgsl(&module);
            make_pipeline(&on_wgpu(), &module);
            passed[0].update(|count| count + 1);
        }
        if one_answer(&GlslEs300 { native: true, ..GlslEs300::default() }, &gl, &module).is_empty()
        {
            make_pipeline(&gl, &module);
            passed[1].update(|count| count + 1);
            // No browser here has both.
            if ![Capability::DualSourceBlending, Capability::ClipDistances]
                .iter()
                .all(|&one| module.required_features().contains(one))
            {
                valid_glsl(&module);
            }
        }
    });
    assert!(passed.iter().all(|count| count.get() > 30), "{passed:?}");
}

#[test]
fn a_portable_kernel_gives_the_same_on_every_route() {
    let runners = [Route::Compute, Route::Fragment, Route::Gles]
        .map(|route| block_on(Runner::open(route)).unwrap());
    check(8, batches(), |(seed, programs)| {
        let batch = Batch::new(seed, &programs[..programs.len().min(3)], Mutation::None);
        let entry = Portable::new(&batch.module, "kernel").unwrap();
        for runner in &runners {
            let launch = batch
                .buffers
                .iter()
                .fold(entry.on(runner), |launch, (name, bytes)| launch.bytes(name, bytes));
            assert_eq!(
                batch
                    .fault(&block_on(launch.launch(batch.expected.len()).unwrap().read()).unwrap()),
                None,
                "on {runner:?}"
            );
        }
    });
}

#[test]
fn a_kernel_mutated_out_of_the_tier_is_sd0111_everywhere() {
    use Mutation::*;
    let (gl, mutations) = (
        on_gl(),
        [
            ReadsY,
            Scatters,
            ReadsOutput,
            WritesTwice,
            SecondOutput,
            Barrier,
            Workgroup,
            Raw,
            WideWorkgroup,
        ],
    );
    check(
        60,
        (batches(), proptest::sample::select(mutations.to_vec())),
        |((seed, programs), mutation)| {
            let module = Batch::new(seed, &programs[..1], mutation).module;
            let answers = [
                one_answer(&Wgsl::default(), &on_wgpu(), &module),
                one_answer(&GlslEs300::default(), &gl, &module),
            ];
            assert!(
                answers.iter().all(|codes| codes.first() == Some(&Code::OutsidePortableTier)),
                "{mutation:?} gives {answers:?}"
            );
            assert!(Portable::new(&module, "kernel").is_err());
        },
    );
}
