//! A driver that ends loops early, as Mesa 22 does, gives an error and never a wrong result.

use super::*;
use crate::rig::{Gpu, Reflected, on_gl, on_wgpu};
use crate::rig::{Inputs, Jobs};
use baked::shaders::{sum_of_squares, summed};
use baked::{SUM_OF_SQUARES, SUMMED};
use typeshade::runner::{Portable, Sum, reduction};
use typeshade_artifact::Target;
use typeshade_artifact::needs::Language;
use typeshade_artifact::pass::{Passes, Variant};

/// More passes than Mesa 22 allows.
const LONG: usize = 70_000;

/// By its version, to hold the probe to.
fn is_mesa_22(runner: &Runner) -> bool {
    runner.record().is_some_and(|record| {
        record.adapter.name.contains("llvmpipe") && record.adapter.driver.contains("Mesa 22.")
    })
}

/// Checks the outcome of a loop that is too long for Mesa 22.
#[track_caller]
fn assert_cut_or<T: PartialEq + Debug>(runner: &Runner, found: Result<T, Error>, right: T) {
    match found {
        Ok(found) => assert!(found == right && !is_mesa_22(runner), "{found:?} on {runner:?}"),
        Err(error) => assert!(error.codes().eq([Code::LoopCut]), "{error}"),
    }
}

fn read<T: Element>(buffer: Result<Buffer<T>, Error>) -> Result<Vec<T>, Error> {
    block_on(buffer?.into_vec())
}

/// Only the element at `slow` makes `passes`.
#[kernel]
fn spin(i: u32, slow: u32, passes: u32) -> u32 {
    let mut state = i;
    for pass in 0..if i == slow { passes } else { 1 } {
        state = state.rotate_left(5) ^ pass;
    }
    state
}

#[kernel]
fn doubled(i: usize, values: &[u32]) -> u32 {
    values[i].wrapping_mul(2)
}

#[test]
fn around_the_budget_a_result_is_right_or_an_error() {
    each_route(|runner| {
        for length in [0, 16_000, 16_381, 16_382, 16_383, 30_000, 65_529, 65_534, 65_535, LONG] {
            let found = read(sum_of_squares::launch(runner, 4, &vec![1; length]));
            match found {
                Ok(found) => assert!(found.into_iter().eq((0..4).map(|i| i + length as u32))),
                Err(error) => {
                    assert!(length > 16_000 && error.codes().eq([Code::LoopCut]), "{error}");
                    assert!(error.to_string().contains("sum_of_squares"), "{error}");
                }
            }
        }
    });
}

#[test]
fn nested_loops_of_a_known_length_count_together() {
    #[kernel]
    fn square(i: u32, values: &[u32]) -> u32 {
        let mut sum = i;
        for y in 0..300 {
            for x in 0..300 {
                sum += values[(x + y) & 3];
            }
        }
        sum
    }
    each_route(|runner| {
        assert_cut_or(runner, read(square::launch(runner, 1, &[1; 4])), vec![90_000]);
    });
}

#[test]
fn one_cut_element_among_many_is_found() {
    // Past one run of a search, and past one row of a texture.
    let count = 20_001;
    each_route(|runner| {
        for slow in [0, 4099, 20_000] {
            let right = (0..count as u32).map(|i| spin(i, slow, LONG as u32)).collect();
            assert_cut_or(runner, read(spin::launch(runner, count, slow, LONG as u32)), right);
        }
    });
    agree(0.0, |runner| spin::launch(runner, count, 7, 100));
    agree(0.0, |runner| spin::launch(runner, 0, 7, 100));
}

#[test]
fn the_error_goes_wherever_the_buffer_does() {
    let right = spin(0, 0, LONG as u32);
    each_route(|runner| {
        let long = || spin::launch(runner, 1, 0, LONG as u32).unwrap();
        assert_cut_or(
            runner,
            read(doubled::launch(runner, 1, &long())),
            vec![right.wrapping_mul(2)],
        );
        assert_cut_or(runner, block_on(long().sum()), right);

        // A later launch that goes well does not hide it, and a wait does not use it up.
        let kept = long();
        spin::launch(runner, 1, 0, 1).unwrap();
        assert_cut_or(runner, block_on(runner.finish()), ());
        assert_eq!(read(spin::launch(runner, 1, 0, 1)).unwrap(), [0]);
        assert_cut_or(runner, block_on(kept.read()), vec![right]);
        assert_cut_or(runner, doubled::launch(runner, 1, &kept).map(drop), ());
        block_on(runner.finish()).unwrap();
    });
}

#[test]
fn a_wrong_buffer_is_neither_copied_nor_drawn() {
    let long = |runner: &Runner| spin::launch(runner, 1, 0, LONG as u32).unwrap();
    for (gpu, route) in
        [(on_wgpu(), Route::Compute), (on_wgpu(), Route::Fragment), (on_gl(), Route::Gles)]
    {
        let runner = Runner::on(&gpu, route).unwrap();
        let vertices = gpu.buffer(&[0_u32]).unwrap();
        assert_cut_or(&runner, long(&runner).copy_to(&vertices), ());
        spin::launch(&runner, 1, 0, 1).unwrap().copy_to(&vertices).unwrap();

        let module = module! { entries: [at_word, black] }.unwrap();
        let drawn = gpu.picture(
            at_word::of(&module),
            black::of(&module),
            UVec2::ONE,
            0..1,
            typeshade::host::bind! { word: long(&runner) },
        );
        assert_cut_or(&runner, block_on(drawn), vec![0; 4]);
    }
}

#[shader(vertex)]
fn at_word(word: u32) -> Vec4 {
    Vec4::splat(word as f32)
}

#[shader(fragment)]
fn black() -> Vec4 {
    Vec4::ZERO
}

#[test]
fn entries_reductions_and_baked_kernels_are_checked() {
    #[shader]
    fn slowly(first: u32, second: u32) -> u32 {
        spin(first, first, second)
    }
    typeshade::combine!(Slowly: u32 = slowly);

    let long = vec![1; LONG];
    let entry = Portable::new(&SUMMED, "summed").unwrap();
    each_route(|runner| {
        let launches: [&dyn Fn(&[u32]) -> _; 3] = [
            &|values| summed::launch(runner, 1, values),
            &|values| sum_of_squares::launch_from(&SUM_OF_SQUARES, runner, 1, values),
            &|values| entry.on(runner).slice("values", values).launch(1),
        ];
        for launch in &launches[..if runner.route() == Route::Cpu { 2 } else { 3 }] {
            assert_eq!(read(launch(&[3, 31])).unwrap(), [970]);
            assert_cut_or(runner, read(launch(&long)), vec![LONG as u32]);
        }
        let pair = runner.upload(&[1, LONG as u32]).unwrap();
        assert_cut_or(runner, read(pair.reduce::<Slowly>()), vec![slowly(1, LONG as u32)]);
    });
}

#[test]
fn a_job_is_checked() {
    let live = module! { entries: [summed] }.unwrap();
    let check = |device: &Gpu, like: &Runner| {
        for module in [&live as &dyn Reflected, &SUMMED] {
            let run = |values| {
                device.run_kernel(module, "summed", 2, &Inputs::new().slice("values", values))
            };
            assert_eq!(run(&[3_u32, 31][..]).unwrap(), [970, 971]);
            let long = vec![1; LONG];
            assert_cut_or(like, run(&long), vec![LONG as u32, LONG as u32 + 1]);
        }
    };
    RUNNERS.with(|[compute, _, gles, _]| {
        check(&on_wgpu(), compute);
        check(&on_gl(), gles);
    });
}

#[test]
fn a_job_may_give_the_word_that_marks_a_cut() {
    #[shader(compute, workgroup_size = 4, portable)]
    fn last(
        #[builtin(global_invocation_id)] id: UVec3,
        #[uniform(group = 0, binding = 0)] _dispatch: &UVec4,
        #[storage(group = 0, binding = 1)] values: &[u32],
        #[storage(group = 0, binding = 2)] out: &mut [u32],
    ) {
        out[id.x as usize] = values.iter().fold(0, |_, &value| value);
    }
    let module = module! { entries: [last] }.unwrap();
    let inputs = Inputs::new().slice("values", &[0x7fd1_c3a5_u32]);
    assert_eq!(on_wgpu().run_kernel(&module, "last", 1, &inputs).unwrap(), [0x7fd1_c3a5]);
}

#[test]
fn a_checked_loop_allocates_nothing_once_it_runs() {
    each_route(|runner| {
        let step = || read(spin::launch(runner, 5000, 1, 9)).map(|_| runner.allocations()).unwrap();
        assert_eq!(step(), step());
    });
}

#[test]
fn the_best_route_cuts_no_loop() {
    let best = block_on(Runner::open(Route::Best)).unwrap();
    assert_eq!(read(sum_of_squares::launch(&best, 1, &vec![1; LONG])).unwrap(), [LONG as u32]);
    RUNNERS.with(|runners| {
        let better = runners.iter().take_while(|runner| runner.route() != best.route());
        assert_eq!(better.clone().count(), best.passed_over().len());
        for (runner, refusal) in better.zip(best.passed_over()) {
            let outcome = read(spin::launch(runner, 1, 0, 2 * LONG as u32));
            assert!(outcome.is_err() && refusal.reason.contains("SD0205"), "{refusal:?}");
        }
    });
}

#[test]
fn short_loops_need_no_check() {
    let [fold, up, down] = reduction::<f32, Sum>();
    for texel_row in [None, Some(4096)] {
        let target = Target { language: Language::Wgsl, texel_row };
        let loops_long = |kernel: typeshade::rust::Kernel| {
            kernel.pass(target, Variant::Plain).unwrap().loops_long
        };
        assert_eq!([blur::definition(), fold, up, down].map(loops_long), [false; 4]);
        assert!(loops_long(spin::definition()));
    }
}
