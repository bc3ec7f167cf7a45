//! `#[kernel]` on all four routes.

mod budget;
mod entries;
mod long_arrays;
#[path = "../../../examples/shaders/kernels.rs"]
mod real;
mod sharing;

use pollster::block_on;
use real::*;
use std::fmt::Debug;
use typeshade::ir::{Scalar, Types};
use typeshade::runner::{Element, Max};
use typeshade::{Error, prelude::*};

thread_local! {
    static RUNNERS: [Runner; 4] = Route::ALL.map(|route| block_on(Runner::open(route)).unwrap());
}

fn each_route(test: impl Fn(&Runner)) {
    RUNNERS.with(|runners| {
        for runner in runners {
            println!("on {runner:?}");
            test(runner);
        }
    });
}

/// Checks that every route gives what the CPU does: integers exactly, and floats within `tolerance`.
#[track_caller]
fn agree<T: Element + Debug>(
    tolerance: f32,
    launch: impl Fn(&Runner) -> Result<Buffer<T>, Error>,
) -> Vec<T> {
    let run = |runner: &Runner| {
        block_on(launch(runner).unwrap_or_else(|error| panic!("{error}")).into_vec()).unwrap()
    };
    let expected = RUNNERS.with(|runners| run(&runners[3]));
    let scalars = scalars_of::<T>();
    let is_near = |(scalar, (a, b)): (&Scalar, (u32, u32))| {
        a == b || (scalar.is_float() && (f32::from_bits(a) - f32::from_bits(b)).abs() < tolerance)
    };
    each_route(|runner| {
        let found = run(runner);
        assert_eq!(found.len(), expected.len());
        for (at, (found, expected)) in found.iter().zip(&expected).enumerate() {
            let words = found.to_words().into_iter().zip(expected.to_words());
            assert!(scalars.iter().zip(words).all(is_near), "{found:?}, not {expected:?}, at {at}");
        }
    });
    expected
}

/// What each word of a `T` is.
fn scalars_of<T: GpuType>() -> Vec<Scalar> {
    let mut types = Types::default();
    let ty = T::describe(&mut types).unwrap();
    let mut scalars = Vec::new();
    types.each_scalar(ty, 0, &mut |scalar, _| scalars.push(scalar));
    scalars
}

#[test]
#[should_panic(expected = "(1, 1.0), not (0, 1.0)")]
fn a_tolerance_does_not_cover_integers() {
    agree(0.5, |runner| runner.upload(&[(u32::from(runner.route() != Route::Cpu), 1.0_f32)]));
}

fn floats<T: GpuType>(count: usize, scale: f32) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    (0..count).map(|_| T::read_words(&mut || ((random.f32() - 0.5) * scale).to_bits())).collect()
}

/// Around a texel, a workgroup, a row of a texture and a batch of an upload.
const COUNTS: [usize; 10] = [0, 1, 3, 5, 65, 4097, 8193, 16_384, 16_385, 65_537];

#[test]
fn the_real_kernels_agree_at_awkward_sizes() {
    for count in COUNTS {
        let (words, places, particles) =
            (floats(count, 1.0), floats(count, 160.0), floats(count, 2.0));
        assert_eq!(agree(0.0, |runner| hash::launch(runner, count, &words)).len(), count);
        agree(2e-3, |runner| mercator::launch(runner, count, &places));
        agree(1e-4, |runner| step::launch(runner, count, &particles, 0.01));
    }
    for size in [(0, 7), (1, 1), (1, 9), (3, 5), (17, 2), (130, 131)].map(UVec2::from) {
        let heights = floats(size.element_product() as usize, 4.0);
        agree(1e-4, |runner| hillshade::launch(runner, size, &heights, size, vec3(0.6, 0.0, 0.8)));
        agree(1e-4, |runner| blur::launch(runner, size, &heights, size));
    }
}

#[test]
fn the_public_names() {
    #[kernel]
    pub fn slope(i: usize, heights: &[f32], scale: f32) -> f32 {
        (heights[(i + 1).min(heights.len() - 1)] - heights[i]) * scale
    }

    let (runner, heights) = (block_on(Runner::open(Route::Best)).unwrap(), vec![1.0, 2.0, 6.0]);
    let out: Buffer<f32> = slope::launch(&runner, heights.len(), &heights, 2.0).unwrap();
    let again = slope::launch(&runner, out.len(), &out, 0.5).unwrap();
    assert_eq!(block_on(again.read()).unwrap(), [3.0, -4.0, 0.0]);

    let out = block_on(Runner::open(Route::Compute)).unwrap().upload(&heights).unwrap();
    each_route(|other| {
        assert_eq!(
            slope::launch(other, 3, &out, 1.0).unwrap_err().codes().next(),
            Some(Code::BadResource)
        )
    });
}

#[kernel]
fn reversed<T: Copy>(i: u32, values: &[T]) -> T {
    values[values.len() - 1 - i as usize]
}

/// Checks that elements of a type come through two launches as they were.
fn there_and_back<T: Element + Debug>() {
    for count in [1, 7, 4099] {
        let values: Vec<T> = floats(count, 1.0);
        let back = agree(0.0, |runner| {
            reversed::launch(runner, count, &reversed::launch(runner, count, &values)?)
        });
        assert!(back.iter().zip(&values).all(|(a, b)| a.to_words() == b.to_words()));
    }
}

#[test]
fn an_element_is_any_type() {
    #[derive(Clone, Copy, Debug, GpuType)]
    struct Wide(Vec3, bool, Option<u32>, Mat2);

    there_and_back::<bool>();
    there_and_back::<[u32; 3]>();
    there_and_back::<Vec3>();
    there_and_back::<[i32; 5]>();
    there_and_back::<[UVec2; 3]>();
    there_and_back::<Mat4>();
    there_and_back::<Wide>();
}

#[test]
fn uniforms_textures_and_empty_slices() {
    #[kernel]
    fn look(
        i: usize,
        none: &[u32],
        weights: &[f32; 5],
        turn: Mat3,
        map: &Texture2d,
        smooth: &Sampler,
        on: bool,
    ) -> Vec4 {
        let texel = map.sample_level(smooth, vec2(i as f32 / 5.0, 0.5), 0.0);
        (turn * texel.xyz() * weights[i]).extend(none.len() as f32 + f32::from(on))
    }

    let map = Texture2d::new(uvec3(2, 1, 1), vec![vec![Vec4::X, Vec4::Y]]);
    for linear in [false, true] {
        let (weights, smooth) = ([1.0, 2.0, 3.0, 4.0, 5.0], Sampler { linear, repeat: false });
        let found = agree(0.03, |runner| {
            look::launch(runner, 5, &[], &weights, Mat3::from_rotation_z(1.0), &map, &smooth, true)
        });
        assert_eq!(found[4].w, 1.0);
        each_route(|runner| {
            let again = || {
                look::launch(runner, 5, &[], &weights, Mat3::IDENTITY, &map, &smooth, false)
                    .map(|_| runner.allocations())
            };
            assert_eq!(again().unwrap(), again().unwrap());
        });
    }
}

#[test]
fn more_than_one_dispatch_is_split() {
    #[kernel]
    fn line(i: u32) -> u32 {
        i
    }

    #[kernel]
    fn column(cell: UVec2) -> u32 {
        cell.y * 2 + cell.x
    }

    each_route(|runner| {
        for buffer in [
            line::launch(runner, 65_535 * 64 + 1),
            column::launch(runner, uvec2(2, 65_535 * 4 + 1)),
        ] {
            let values = block_on(buffer.unwrap().into_vec()).unwrap();
            assert!(values.len() > 500_000 && (0..).zip(values).all(|(at, value)| value == at));
        }
        let count = if runner.route() == Route::Cpu { 1 << 32 } else { 1 << 31 };
        let error = line::launch(runner, count).unwrap_err();
        let text = error.to_string();
        assert!(
            error.codes().eq([Code::DeviceLacks])
                && (text.contains("`max") && text.contains("8589934592")
                    || text.contains("4294967296")),
            "{text}"
        );
    });
}

#[test]
fn a_simulation_allocates_nothing_once_it_runs() {
    let start: Vec<Particle> = floats(1000, 2.0);
    agree(1e-3, |runner| {
        let (mut particles, mut made) = (runner.upload(&start)?, Vec::new());
        for _ in 0..20 {
            particles = step::launch(runner, start.len(), &particles, 0.01)?;
            made.push(runner.allocations());
        }
        assert!(made.iter().all(|&count| count == made[0]), "{made:?}");
        Ok(particles)
    });
}

#[shader]
fn then(first: UVec2, second: UVec2) -> UVec2 {
    uvec2(first.x.wrapping_mul(second.x), first.y.wrapping_mul(second.x).wrapping_add(second.y))
}

typeshade::combine!(Composed: UVec2 = then);

#[test]
fn sums_extremes_and_scans() {
    for count in COUNTS {
        let (words, maps): (Vec<u32>, Vec<UVec2>) = (floats(count, 1.0), floats(count, 1.0));
        let (maps, heights): (Vec<_>, Vec<f32>) =
            (maps.into_iter().map(|map| map | 1).collect(), floats(count, 9.0));
        let sums: Vec<u32> = words
            .iter()
            .scan(0_u32, |sum, &word| {
                *sum = sum.wrapping_add(word);
                Some(*sum)
            })
            .collect();
        each_route(|runner| {
            let (on_device, heights_there) =
                (runner.upload(&words).unwrap(), runner.upload(&heights).unwrap());
            assert_eq!(block_on(on_device.prefix_sum().unwrap().read()).unwrap(), sums);
            assert_eq!(block_on(on_device.sum()).unwrap(), sums.last().copied().unwrap_or(0));
            assert_eq!(block_on(on_device.max()).unwrap(), words.iter().copied().max());
            assert_eq!(
                block_on(heights_there.min()).unwrap(),
                heights.iter().copied().reduce(f32::min)
            );
        });
        // Composing is not commutative, so this shows the order too.
        let whole = agree(0.0, |runner| runner.upload(&maps)?.reduce::<Composed>());
        assert_eq!(whole, Vec::from_iter(maps.iter().copied().reduce(then)));
        assert_eq!(
            agree(0.0, |runner| runner.upload(&maps)?.scan::<Composed>()).last(),
            whole.last()
        );
        agree(0.0, |runner| runner.upload(&heights)?.scan::<Max>());
    }
}

#[test]
fn every_route_runs_in_a_browser() {
    use crate::rig::{FIREFOX, LLVMPIPE, SWIFTSHADER, WEBKIT};
    let native_gl = crate::rig::on_gl();
    let mesa_cuts_loops = block_on(native_gl.cuts_loops()).unwrap();
    // Each with whether it has WebGPU, and whether it runs on Mesa.
    for (browser, has_webgpu, is_on_mesa) in [
        (&SWIFTSHADER, true, false),
        (&FIREFOX, true, true),
        (&LLVMPIPE, false, true),
        (&WEBKIT, false, true),
    ] {
        let cuts_loops = is_on_mesa && mesa_cuts_loops;
        let best = match (cuts_loops, has_webgpu) {
            (true, _) => Route::Cpu,
            (false, true) => Route::Compute,
            (false, false) => Route::Gles,
        };
        let found = browser.live(serde_json::json!({ "kernels": true }));
        for (at, route) in [best].into_iter().chain(Route::ALL).enumerate() {
            let long = if cuts_loops && route != Route::Cpu { "SD0205" } else { "100000" };
            let expected = match route {
                Route::Compute | Route::Fragment if !has_webgpu => "SD0200".into(),
                _ => format!("{route:?} [2500, 6248750, 0] {long}"),
            };
            assert!(found[at].as_str().is_some_and(|text| text.contains(&expected)), "{found:#}");
        }
    }
}

#[test]
fn a_kernel_cannot_use_what_one_stage_has() {
    #[kernel]
    fn dropped(i: u32) -> u32 {
        if i == 5 {
            discard();
        }
        i
    }
    #[kernel]
    fn slope(i: u32) -> f32 {
        dpdx(i as f32)
    }
    RUNNERS.with(|runners| {
        for runner in &runners[..3] {
            for error in
                [dropped::launch(runner, 12).unwrap_err(), slope::launch(runner, 12).unwrap_err()]
            {
                assert!(error.codes().eq([Code::FragmentOnly]), "{error}");
                assert!(error.to_string().contains("kernels/mod.rs"), "{error}");
            }
        }
    });
}

#[test]
fn a_parameter_may_be_named_as_its_kernel_and_a_struct_as_a_texture() {
    #[derive(Clone, Copy, GpuType)]
    struct Texture {
        grain: f32,
    }
    #[kernel]
    fn scale(i: u32, texture: &Texture, scale: f32) -> f32 {
        texture.grain + i as f32 * scale
    }
    assert_eq!(
        agree(0.0, |runner| scale::launch(runner, 2, &Texture { grain: 0.5 }, 3.0)),
        [0.5, 3.5]
    );
}

#[test]
fn an_empty_slice_holds_nothing_of_an_earlier_buffer() {
    #[kernel]
    fn first(_: u32, values: &[u32]) -> u32 {
        values[0]
    }
    RUNNERS.with(|runners| {
        for runner in &runners[..3] {
            drop(runner.upload(&[7_u32]).unwrap());
            let none = first::launch(runner, 0, &[7_u32, 7]).unwrap();
            drop(runner.upload(&[7_u32]).unwrap());
            for read in [first::launch(runner, 2, &[0_u32; 0]), first::launch(runner, 2, &none)] {
                assert_eq!(block_on(read.unwrap().read()).unwrap(), [0, 0]);
            }
        }
    });
}
