//! Each route beside what it would replace: `cargo bench --bench kernels [KERNEL or SIZE]...`.
//!
//! A route and its baseline take turns, so that noise hits both alike, and the table has the ratio
//! of their medians.

mod bare;
#[path = "../../examples/shaders/kernels.rs"]
mod kernels;
mod one_word;

use kernels::*;
use pollster::block_on;
use rayon::prelude::*;
use std::{hint::black_box, time::Instant};
use typeshade::host::{GlDevice, WgpuDevice};
use typeshade::runner::{Element, Input};
use typeshade::{Error, prelude::*};

const SUN: Vec3 = vec3(0.6, 0.0, 0.8);

/// One kernel, in each of its forms. It reads one `In` for each `Out`.
trait Case {
    const NAME: &str;
    /// Its body in WGSL.
    const WGSL: &str;
    const IS_GRID: bool = false;
    type In: Element;
    type Out: Element;

    fn launch(
        runner: &Runner,
        size: UVec2,
        input: &impl Input<Self::In>,
    ) -> Result<Buffer<Self::Out>, Error>;
    fn on_rayon(size: UVec2, input: &[Self::In]) -> Vec<Self::Out>;
    /// As a `portable` entry, `words`.
    fn portable() -> Module;
}

macro_rules! cases {
    ($($case:ident $name:ident: $in:ty => $out:ty, $words:literal, $grid:literal, |$i:ident, $size:ident| $extent:expr, $index:expr,
        ($($more:expr),*), |$element:ident| $as_words:expr, $wgsl:literal;)*) => {$(
        struct $case;

        impl Case for $case {
            const NAME: &str = stringify!($name);
            const WGSL: &str = $wgsl;
            const IS_GRID: bool = $grid;
            type In = $in;
            type Out = $out;

            fn launch(runner: &Runner, $size: UVec2, input: &impl Input<$in>) -> Result<Buffer<$out>, Error> {
                $name::launch(runner, $extent, input, $($more),*)
            }

            fn on_rayon($size: UVec2, input: &[$in]) -> Vec<$out> {
                (0..$size.element_product() as usize).into_par_iter().map(|$i| $name($index, input, $($more),*)).collect()
            }

            fn portable() -> Module {
                #[shader(compute, workgroup_size = 64, portable)]
                #[allow(unused_variables)]
                fn words(
                    #[builtin(global_invocation_id)] id: UVec3,
                    #[uniform(group = 0, binding = 0)] dispatch: &UVec4,
                    #[storage(group = 0, binding = 1)] input: &[$in],
                    #[storage(group = 0, binding = 2)] out: &mut [u32],
                ) {
                    if id.x < dispatch.x {
                        let ($i, $size) = (id.x as usize / $words, dispatch.zw());
                        let $element = $name($index, input, $($more),*);
                        out[id.x as usize] = $as_words[id.x.rem_euclid($words) as usize];
                    }
                }
                module! { entries: [words] }.unwrap()
            }
        }
    )*};
}

cases! {
    Hash hash: u32 => u32, 1, false, |i, size| size.element_product() as usize, i, (), |word| [word],
        "alias In = u32; alias Out = u32;
        fn element(i: u32, cell: vec2u) -> Out {
            let mixed = (input[i] ^ (input[i] >> 16)) * 0x2c1b3c6du;
            return mixed ^ (mixed >> 15);
        }";
    Hillshade hillshade: f32 => f32, 1, true, |i, size| size, uvec2(i as u32 % size.x, i as u32 / size.x), (size, SUN), |light| [light.to_bits()],
        "alias In = f32; alias Out = f32;
        fn at(x: u32, y: u32) -> f32 { return input[y * size.x + x]; }
        fn element(i: u32, cell: vec2u) -> Out {
            let low = max(cell, vec2u(1)) - 1; let high = min(cell + 1, size.xy - 1);
            let slope = vec2(at(high.x, cell.y) - at(low.x, cell.y), at(cell.x, high.y) - at(cell.x, low.y));
            return max(dot(normalize(vec3(-slope, 2.0)), vec3(0.6, 0.0, 0.8)), 0.0);
        }";
    Mercator mercator: Vec2 => Vec2, 2, false, |i, size| size.element_product() as usize, i, (), |p| p.to_array().map(f32::to_bits),
        "alias In = vec2f; alias Out = vec2f;
        fn element(i: u32, cell: vec2u) -> Out {
            let sine = sin(radians(input[i].y));
            return vec2(input[i].x / 360.0 + 0.5, 0.5 - log((1.0 + sine) / (1.0 - sine)) / 12.566371);
        }";
    Step step: Particle => Particle, 4, false, |i, size| size.element_product() as usize, i, (0.01),
        |p| vec4(p.position.x, p.position.y, p.velocity.x, p.velocity.y).to_array().map(f32::to_bits),
        "struct In { position: vec2f, velocity: vec2f } alias Out = In;
        fn element(i: u32, cell: vec2u) -> Out {
            let p = input[i];
            let velocity = p.velocity - p.position * (0.01 / (dot(p.position, p.position) + 0.1));
            return Out(p.position + velocity * 0.01, velocity);
        }";
    Blur blur: f32 => f32, 1, true, |i, size| size, uvec2(i as u32 % size.x, i as u32 / size.x), (size), |mean| [mean.to_bits()],
        "alias In = f32; alias Out = f32;
        fn element(i: u32, cell: vec2u) -> Out {
            var sum = 0.0;
            for (var y = 0u; y < 9; y++) { for (var x = 0u; x < 9; x++) {
                let near = min(max(cell + vec2(x, y), vec2u(4)) - 4, size.xy - 1);
                sum += input[near.y * size.x + near.x];
            } }
            return sum / 81.0;
        }";
}

/// Our median time in milliseconds, and its ratio to the baseline's.
fn beside(ours: impl Fn(), baseline: impl Fn()) -> String {
    let time = |work: &dyn Fn()| (Instant::now(), work()).0.elapsed().as_secs_f64();
    let (_warm, start, mut pairs) = ((time(&ours), time(&baseline)), Instant::now(), Vec::new());
    while pairs.len() < 3 || start.elapsed().as_secs_f64() < 0.3 {
        pairs.push([time(&ours), time(&baseline)]);
    }
    let [ours, baseline] = [0, 1].map(|side| {
        pairs.sort_by(|a, b| a[side].total_cmp(&b[side]));
        pairs[pairs.len() / 2][side]
    });
    format!("{:.3} ms, {:.2}", ours * 1e3, ours / baseline)
}

struct Bench {
    wgpu: WgpuDevice,
    gl: GlDevice,
    runners: [Runner; 4],
}

impl Bench {
    fn row<C: Case>(&self, label: &str, size: UVec2) {
        let (count, mut random) = (size.element_product() as usize, fastrand::Rng::with_seed(1));
        let input: Vec<C::In> = (0..count)
            .map(|_| C::In::read_words(&mut || (random.f32() * 80.0).to_bits()))
            .collect();
        let bytes = typeshade::encode_slice(&input).unwrap();
        if let Err(error) = self.runners[0].upload(&input) {
            return println!(
                "| {} | {label} | {} | | | | |",
                C::NAME,
                error.diagnostics()[0].message
            );
        }
        let resident = |runner: &Runner, baseline: &dyn Fn()| {
            let there = runner.upload(&input).unwrap();
            beside(
                || (C::launch(runner, size, &there).unwrap(), block_on(runner.finish()).unwrap()).1,
                baseline,
            )
        };
        let whole = |runner: &Runner, baseline: &dyn Fn()| {
            beside(
                || {
                    _ = black_box(
                        block_on(C::launch(runner, size, &input).unwrap().into_vec()).unwrap(),
                    )
                },
                baseline,
            )
        };
        let ([compute, fragment, gles, cpu], bare) =
            (&self.runners, bare::Bare::new(&self.wgpu, C::WGSL, C::IS_GRID, size, &bytes));
        let cells = [
            resident(compute, &|| bare.resident()),
            whole(compute, &|| _ = black_box(bare.whole(&bytes))),
            resident(fragment, &one_word::on_wgpu(&self.wgpu, &C::portable(), size, &bytes)),
            resident(gles, &one_word::on_gl(&self.gl, &C::portable(), size, &bytes)),
            whole(cpu, &|| _ = black_box(C::on_rayon(size, &input))),
        ];
        println!("| {} | {label} | {} |", C::NAME, cells.join(" | "));
    }
}

fn main() {
    let runners = Route::ALL.map(|route| block_on(Runner::open(route)).unwrap());
    let bench = Bench { wgpu: WgpuDevice::open().unwrap(), gl: GlDevice::open().unwrap(), runners };
    println!(
        "{:#?}\n",
        bench
            .runners
            .each_ref()
            .map(|runner| runner.record().map(|record| record.adapter.to_string()))
    );
    println!(
        "| Kernel | Elements | Compute | Compute, slice to `Vec` | Fragment | Gles | Cpu |\n{}|",
        "| --- ".repeat(7)
    );

    let filters: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str, is_size| {
        let mut alike = filters.iter().filter(|word| word.starts_with('1') == is_size).peekable();
        alike.peek().is_none() || alike.any(|word| word == name)
    };
    type Row = fn(&Bench, &str, UVec2);
    let rows: [(&str, Row); 5] = [
        (Hash::NAME, Bench::row::<Hash>),
        (Hillshade::NAME, Bench::row::<Hillshade>),
        (Mercator::NAME, Bench::row::<Mercator>),
        (Step::NAME, Bench::row::<Step>),
        (Blur::NAME, Bench::row::<Blur>),
    ];
    for (_, row) in rows.iter().filter(|(name, _)| is_wanted(name, false)) {
        for (label, side) in [("1K", 32), ("1M", 1024), ("16M", 4096)]
            .into_iter()
            .filter(|(label, _)| is_wanted(label, true))
        {
            row(&bench, label, UVec2::splat(side));
        }
    }
}
