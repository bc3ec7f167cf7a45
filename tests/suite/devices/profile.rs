//! Timing passes.

use super::*;

#[test]
fn many_passes_a_frame_come_back_in_order() {
    let gpu = made_on(&ADAPTERS[0], &Request::new().profile()).unwrap();
    let program = gpu.program(&needing(Capability::Compute), "cs", Options::default()).unwrap();
    let (pipeline, mut profiler) = (program.compute_pipeline().unwrap(), gpu.profiler());
    for frame in 0..4 {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for number in 0..70 {
            let stamps = profiler.pass(&number.to_string());
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes: stamps.compute(),
            });
            pass.set_pipeline(&pipeline);
            pass.dispatch_workgroups(1, 1, 1);
        }
        gpu.queue.submit([encoder.finish()]);
        profiler.end_frame();
        if frame % 2 == 1 {
            let found: Vec<_> = all_readings(&mut profiler)
                .into_iter()
                .map(|reading| (reading.frame, reading.label))
                .collect();
            assert_eq!(
                found,
                (0..140).map(|at| (frame - 1 + at / 70, (at % 70).to_string())).collect::<Vec<_>>()
            );
        }
    }
}

/// No driver here has a bad clock, so this plays one back.
#[test]
fn a_bad_clock_drops_the_tier() {
    struct Played(Option<Vec<u64>>);

    impl Timer for Played {
        type Pass = ();
        type Frame = ();

        fn begin(&mut self, _: bool) {}

        fn end_frame(&mut self) {}

        fn poll(&mut self, (): &mut ()) -> Option<Outcome> {
            Some(self.0.clone().map_or(Outcome::Disjoint, |ticks| Outcome::Done {
                ticks,
                period: 2.0,
                seen: Instant::now(),
            }))
        }
    }

    let after_five_frames = |ticks: Option<[u64; 2]>| {
        let mut profiler = Profiler::new(Played(ticks.map(Vec::from)), Tier::Timestamps);
        let frames = (0..5).flat_map(|_| {
            profiler.pass("a");
            profiler.pass("b");
            profiler.end_frame();
            profiler.readings()
        });
        let readings: Vec<_> = frames.collect();
        assert!(
            readings
                .iter()
                .all(|reading| reading.tier == Tier::WallClock || !reading.duration.is_zero())
        );
        (
            profiler.tier(),
            readings
                .last()
                .filter(|last| last.tier == Tier::Timestamps)
                .map(|last| last.duration.as_nanos()),
        )
    };
    assert_eq!(after_five_frames(Some([400_001, 70_000])), (Tier::Timestamps, Some(140_000)));
    for bad in [Some([0, 0]), Some([32_768, 98_304]), None] {
        assert_eq!(after_five_frames(bad), (Tier::WallClock, None));
    }
}
