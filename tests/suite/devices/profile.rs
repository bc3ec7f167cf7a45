//! Timing passes.

use super::*;

#[test]
fn many_passes_a_frame_come_back_in_order() {
    let gpu = made_on(&ADAPTERS[0], &Request::new().profile()).unwrap();
    let module = needing(Capability::Compute);
    let pipeline = block_on(gpu.compute_pipeline(Entry::new(&module, "cs"), &[])).unwrap();
    let mut profiler = gpu.profiler();
    for frame in 0..4 {
        for number in 0..70 {
            let _timing = profiler.pass(&number.to_string());
            gpu.dispatch(&pipeline, [1, 1, 1], bind! {}).unwrap();
        }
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

#[test]
fn a_pass_of_the_apps_own_is_timed() {
    let gpu = made_on(&ADAPTERS[0], &Request::new().profile()).unwrap();
    let raw = gpu.wgpu().unwrap();
    let module = needing(Capability::Compute);
    let pipeline = block_on(gpu.compute_pipeline(Entry::new(&module, "cs"), &[])).unwrap();
    let bound = raw.bind_compute(&pipeline, bind! {}).unwrap();
    let mut profiler = gpu.profiler();

    let timing = profiler.pass("own");
    let (query_set, first) = &raw.timestamp_queries().unwrap().unwrap();
    let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
        query_set,
        beginning_of_pass_write_index: Some(*first),
        end_of_pass_write_index: Some(first + 1),
    });
    let mut encoder = raw.device.create_command_encoder(&Default::default());
    let mut pass =
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
    bound.set(&mut pass);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    raw.queue.submit([encoder.finish()]);
    drop(timing);
    profiler.end_frame();
    assert!(matches!(&all_readings(&mut profiler)[..], [only] if only.label == "own"));
}
