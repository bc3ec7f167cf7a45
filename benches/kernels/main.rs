//! Each route beside what it would replace: `cargo bench --bench kernels -- [FILTER]`, where a name
//! is like `hash/1M/Gles`.

mod bare;
#[path = "../../examples/shaders/kernels.rs"]
mod kernels;
mod memory;
mod one_word;
#[path = "../support/mod.rs"]
mod support;

use kernels::*;
use pollster::block_on;
use rayon::prelude::*;
use std::{cell::LazyCell, time::Duration};
use support::{beside, time};
use typeshade::host::{GlDevice, Gpu, WgpuDevice};
use typeshade::runner::{Element, Input};
use typeshade::{Error, prelude::*};

const DT: f32 = 0.01;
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
        ($($more:ident = $value:expr),*), |$element:ident| $as_words:expr, $wgsl:literal;)*) => {$(
        struct $case;

        impl Case for $case {
            const NAME: &str = stringify!($name);
            const WGSL: &str = $wgsl;
            const IS_GRID: bool = $grid;
            type In = $in;
            type Out = $out;

            fn launch(runner: &Runner, $size: UVec2, input: &impl Input<$in>) -> Result<Buffer<$out>, Error> {
                $name::launch(runner, $extent, input, $($value),*)
            }

            fn on_rayon($size: UVec2, input: &[$in]) -> Vec<$out> {
                $(let $more = std::hint::black_box($value);)*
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
                        let $element = $name($index, input, $($value),*);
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
    Hillshade hillshade: f32 => f32, 1, true, |i, size| size, uvec2(i as u32 % size.x, i as u32 / size.x), (grid = size, sun = SUN), |light| [light.to_bits()],
        "alias In = f32; alias Out = f32;
        fn at(x: u32, y: u32) -> f32 { return input[y * given.size.x + x]; }
        fn element(i: u32, cell: vec2u) -> Out {
            let low = max(cell, vec2u(1)) - 1; let high = min(cell + 1, given.size - 1);
            let slope = vec2(at(high.x, cell.y) - at(low.x, cell.y), at(cell.x, high.y) - at(cell.x, low.y));
            return max(dot(normalize(vec3(-slope, 2.0)), given.sun), 0.0);
        }";
    Mercator mercator: Vec2 => Vec2, 2, false, |i, size| size.element_product() as usize, i, (), |p| p.to_array().map(f32::to_bits),
        "alias In = vec2f; alias Out = vec2f;
        fn element(i: u32, cell: vec2u) -> Out {
            let sine = sin(radians(input[i].y));
            return vec2(input[i].x / 360.0 + 0.5, 0.5 - log((1.0 + sine) / (1.0 - sine)) / 12.566371);
        }";
    Step step: Particle => Particle, 4, false, |i, size| size.element_product() as usize, i, (dt = DT),
        |p| vec4(p.position.x, p.position.y, p.velocity.x, p.velocity.y).to_array().map(f32::to_bits),
        "struct In { position: vec2f, velocity: vec2f } alias Out = In;
        fn element(i: u32, cell: vec2u) -> Out {
            let p = input[i];
            let velocity = p.velocity - p.position * (given.dt / (dot(p.position, p.position) + 0.1));
            return Out(p.position + velocity * given.dt, velocity);
        }";
    Blur blur: f32 => f32, 1, true, |i, size| size, uvec2(i as u32 % size.x, i as u32 / size.x), (grid = size), |mean| [mean.to_bits()],
        "alias In = f32; alias Out = f32;
        fn element(i: u32, cell: vec2u) -> Out {
            var sum = 0.0;
            for (var y = 0u; y < 9; y++) { for (var x = 0u; x < 9; x++) {
                let near = min(max(cell + vec2(x, y), vec2u(4)) - 4, given.size - 1);
                sum += input[near.y * given.size.x + near.x];
            } }
            return sum / 81.0;
        }";
}

type Timed<'a> = Box<dyn FnMut() -> Duration + 'a>;

const COLUMNS: [&str; 5] = ["Compute", "Compute, slice to `Vec`", "Fragment", "Gles", "Cpu"];

struct Bench {
    criterion: criterion::Criterion,
    wgpu: Gpu,
    runners: [Runner; 4],
    rows: Vec<String>,
}

impl Bench {
    fn kernel<C: Case>(&mut self) {
        for (label, side) in [("1K", 32), ("1M", 1024), ("16M", 4096)] {
            self.row::<C>(label, UVec2::splat(side));
        }
    }

    fn row<C: Case>(&mut self, label: &str, size: UVec2) {
        let Self { criterion, wgpu, runners: [compute, fragment, gles, cpu], rows } = self;
        let mut random = fastrand::Rng::with_seed(1);
        let element = |_| C::In::read_words(&mut || (random.f32() * 80.0).to_bits());
        let input = LazyCell::new(|| (0..size.element_product()).map(element).collect::<Vec<_>>());
        let bytes = LazyCell::new(|| typeshade::encode_slice(&input).unwrap());

        let resident = |runner: &Runner| -> Option<Timed> {
            let there = runner.upload(&input).inspect_err(|error| println!("{error}")).ok()?;
            // The upload may pass where a launch is over a limit.
            C::launch(runner, size, &there).inspect_err(|error| println!("{error}")).ok()?;
            let runner = runner.clone();
            Some(Box::new(move || {
                time(|| {
                    (C::launch(&runner, size, &there).unwrap(), block_on(runner.finish()).unwrap())
                })
            }))
        };
        let whole = |runner: &Runner| {
            time(|| block_on(C::launch(runner, size, &*input).unwrap().into_vec()).unwrap())
        };
        let bare = || bare::Bare::new(wgpu.wgpu().unwrap(), C::WGSL, C::IS_GRID, size, &bytes);
        let set_up = |column: usize| -> Option<(Timed, Timed)> {
            Some(match column {
                0 => (resident(compute)?, {
                    let bare = bare();
                    Box::new(move || time(|| bare.resident()))
                }),
                1 => {
                    let (bare, bytes) = (resident(compute).map(|_| bare())?, &bytes);
                    (Box::new(|| whole(compute)), Box::new(move || time(|| bare.whole(bytes))))
                }
                2 => (resident(fragment)?, {
                    let draw = one_word::on_wgpu(wgpu, &C::portable(), size, &bytes);
                    Box::new(move || time(&draw))
                }),
                3 => {
                    // Ours stays current, and the switch to the baseline's context is not timed.
                    let ours = resident(gles)?;
                    let other = GlDevice::open().unwrap();
                    let draw = one_word::on_gl(&other, &C::portable(), size, &bytes);
                    let door = other.gl().unwrap();
                    (ours, Box::new(move || door.with(|gl| time(|| draw(gl))).unwrap()))
                }
                _ => (Box::new(|| whole(cpu)), Box::new(|| time(|| C::on_rayon(size, &input)))),
            })
        };
        let cells = (0..COLUMNS.len()).map(|column| {
            let times =
                beside(criterion, &format!("{}/{label}/{}", C::NAME, COLUMNS[column]), || {
                    set_up(column)
                });
            times.map_or(String::new(), |[ours, baseline]| {
                format!("{:.3} ms, {:.2}", ours * 1e3, ours / baseline)
            })
        });
        let cells: Vec<_> = cells.collect();
        rows.extend(
            cells
                .iter()
                .any(|cell| !cell.is_empty())
                .then(|| format!("| {} | {label} | {} |", C::NAME, cells.join(" | "))),
        );
    }
}

fn main() {
    // First, while the allocator has nothing to use again.
    let copies = Route::ALL
        .map(|route| memory::extra_copies(route).map(|copies| format!("{route:?} {copies:.2}")));
    let runners = Route::ALL.map(|route| block_on(Runner::open(route)).unwrap());
    let mut bench = Bench {
        criterion: support::criterion(),
        wgpu: WgpuDevice::open().unwrap(),
        runners,
        rows: Vec::new(),
    };
    bench.kernel::<Hash>();
    bench.kernel::<Hillshade>();
    bench.kernel::<Mercator>();
    bench.kernel::<Step>();
    bench.kernel::<Blur>();

    bench.runners.iter().for_each(|runner| println!("{runner:?}"));
    println!(
        "\n| Kernel | Elements | {} |\n{}|\n{}",
        COLUMNS.join(" | "),
        "| --- ".repeat(7),
        bench.rows.join("\n")
    );
    println!(
        "\nExtra copies in host memory: {}",
        copies.into_iter().flatten().collect::<Vec<_>>().join(", ")
    );
}
