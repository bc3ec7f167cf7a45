//! Errors and losses, natively and in a browser.

use super::*;

#[test]
fn uncaptured_errors_reach_the_handler_with_labels() {
    let (request, errors) = listening(Request::new());
    let gpu = block_on(WgpuDevice::boot(&request)).unwrap();
    let raw = gpu.wgpu().unwrap();
    raw.queue.write_buffer(&raw.buffer(&gpu.buffer(&[0.0_f32]).unwrap()).unwrap(), 0, &[0; 1024]);
    _ = raw.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("tiles"),
        size: 4,
        usage: wgpu::BufferUsages::empty(),
        mapped_at_creation: false,
    });
    assert!(
        matches!(&errors()[..], [first, second] if first.contains("SD0203") && second.contains("tiles"))
    );

    let gpu = block_on(GlDevice::boot(&request)).unwrap().gl().unwrap();
    #[allow(unsafe_code)]
    gpu.with(|gl| unsafe { gl.enable(1) }).unwrap();
    gpu.report_errors("roads");
    assert!(
        matches!(&errors()[..], [only] if only.contains("`roads`") && only.contains("INVALID_ENUM"))
    );
}

#[test]
fn a_loss_ends_the_record_and_recovery_makes_a_new_one() {
    let (request, errors) = listening(Request::new().need("scene", &web_test::module()));
    for mut gpu in
        [block_on(WgpuDevice::boot(&request)).unwrap(), block_on(GlDevice::boot(&request)).unwrap()]
    {
        let old = gpu.record().clone();
        assert!(!block_on(gpu.recover()).unwrap());
        gpu.simulate_loss();
        assert_eq!(scene(&gpu).unwrap_err().codes().next(), Some(Code::DeviceLost));
        assert!(block_on(gpu.recover()).unwrap() && old.alive().is_err());
        assert_eq!(scene(&gpu).unwrap().0, web_test::expected().concat());
        assert!(matches!(&errors()[..], [only] if only.contains("SD0204")));
    }

    let mut closed = block_on(WgpuDevice::boot(&request)).unwrap();
    closed.wgpu().unwrap().device.destroy();
    assert!(block_on(closed.finish()).is_err());
    assert_eq!(
        (block_on(closed.recover()).unwrap(), closed.record().end(), errors()),
        (false, Some(&End::Closed), vec![])
    );
}

#[test]
fn a_browser_boots_draws_profiles_and_recovers() {
    // WebGPU; WebGL2 for a need that WebGPU lacks; and WebGL2 where `navigator.gpu` has no adapter.
    let runs = [
        (&SWIFTSHADER, false, "BrowserWebGpu", ""),
        (&SWIFTSHADER, true, "WebGL2", "multiview"),
        (&LLVMPIPE, false, "WebGL2", "no WebGPU adapter"),
        (&FIREFOX, false, "BrowserWebGpu", ""),
        (&WEBKIT, false, "WebGL2", "no WebGPU adapter"),
    ];
    for (browser, multiview, api, reason) in runs {
        let report = browser.live(serde_json::json!({ "multiview": multiview }));
        let (outcome, expected) =
            (&report["outcome"], serde_json::json!(web_test::expected().concat()));
        let (record, frames) = (&outcome["record"], &outcome["frames"]);
        assert_eq!(record["adapter"]["api"], api, "{report}");
        assert!(
            record["refusals"][0]["reason"].as_str().unwrap_or_default().contains(reason),
            "{record}"
        );
        assert_eq!([&frames[0]["pixels"], &frames[1]["pixels"]], [&expected; 2], "on {api}");
        assert_eq!(
            frames[0]["readings"][0]["tier"], record["profiling"],
            "{}",
            frames[0]["readings"]
        );
        assert_eq!(
            (&outcome["clips"][0], &outcome["stale"], &report["errors"]),
            (&outcome["clips"][1], &true.into(), &serde_json::json!(["SD0204"]))
        );
        if api == "WebGL2" {
            let opaque = web_test::expected().into_iter().flat_map(|[r, g, b, _]| [r, g, b, 255]);
            assert_eq!(report["canvas"], serde_json::json!(Vec::from_iter(opaque)));
        }
    }
}

#[test]
fn a_buffer_of_a_lost_or_another_device_is_refused() {
    let [gpu, other] =
        [(); 2].map(|()| block_on(GlDevice::boot(&Request::new().on_error(|_| {}))).unwrap());
    let [own, also_own, foreign] =
        [&gpu, &gpu, &other].map(|gpu| gpu.buffer(&[Vec4::ONE]).unwrap());
    let copy = |to| own.copy_to(to).map_err(|error| error.to_string());
    assert!(copy(&also_own).is_ok() && copy(&foreign).unwrap_err().contains("another device"));
    other.simulate_loss();
    assert!(copy(&foreign).unwrap_err().contains("SD0204"));
}
