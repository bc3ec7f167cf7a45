//! Negotiation, the record and the routes.

use super::*;
use typeshade::Diagnostic;
use typeshade::host::testing::Routes;

#[test]
fn every_wish_is_granted_or_refused_and_never_costs_the_device() {
    let request =
        Request::new().wish(FEATURES).wish(["no-such-feature"]).wish_limit("noSuchLimit", 1);
    let request = request
        .wish_limit("maxTextureDimension2D", u64::MAX)
        .wish_limit("minUniformBufferOffsetAlignment", 0);
    for gpu in on_each(&request.wish_limit("maxVertexAttributes", 1)) {
        let record = gpu.record();
        for wish in FEATURES {
            assert_ne!(
                record.has(wish),
                record.refused.iter().any(|refused| refused == wish),
                "{wish}\n{record}"
            );
        }
        assert!(
            record.refused.ends_with(&["no-such-feature".into(), "noSuchLimit".into()]),
            "{record}"
        );
        assert_eq!(
            Vec::from_iter(record.clamped.keys()),
            ["maxTextureDimension2D", "minUniformBufferOffsetAlignment"]
        );
        assert!(record.limit("maxVertexAttributes").unwrap() >= 16, "a wish never lowers a limit");
        assert!(record.limit("noSuchLimit").is_err());
        assert_eq!(record.filters_float_elevation, record.has("float32-filterable"));
        assert_eq!(
            record.tile_bytes_per_texel == 1,
            TileFormat::FEATURES.iter().any(|feature| record.has(feature))
        );
        if let Some(WgpuDevice { adapter, device, .. }) = gpu.wgpu() {
            let offered =
                |wish: &str| wish.parse().is_ok_and(|feature| adapter.features().contains(feature));
            assert!(FEATURES.iter().all(|wish| record.has(wish) || !offered(wish)), "{record}");
            assert_eq!(
                device.limits().max_texture_dimension_2d,
                adapter.limits().max_texture_dimension_2d
            );
        }
    }
}

#[test]
fn the_record_has_only_what_was_asked_and_serializes() {
    let plain = made_on(&ADAPTERS[0], &Request::new()).unwrap();
    let json = serde_json::to_value(plain.record()).unwrap();
    assert_eq!(
        (&json["tiles"], &json["tile_bytes_per_texel"], &json["profiling"]),
        (&"uncompressed".into(), &4.into(), &"off".into())
    );
    assert_eq!(
        (&json["granted"]["limits"]["maxBindGroups"], &json["adapter"]["api"]),
        (&4.into(), &"Vulkan".into())
    );
    assert!(plain.verify(&needing(Capability::F16)).is_err());

    let tiled = |wishes: &[&str]| {
        made_on(&ADAPTERS[1], &Request::new().wish(wishes.iter().copied())).unwrap().record().tiles
    };
    assert_eq!(
        [0, 1, 2].map(|from| tiled(&TileFormat::FEATURES[from..])),
        [TileFormat::Bc, TileFormat::Astc, TileFormat::Etc2]
    );
}

#[shader(compute, workgroup_size = SIZE)]
fn wide<const SIZE: u32>(#[storage(group = 5, binding = 0)] out: &mut [u32]) {
    out[0] = f16::from_f32(out[1] as f32).to_f32() as u32;
}

#[test]
fn needs_raise_features_and_limits_by_themselves() {
    let module = module! { entries: [wide::<512>] }.unwrap();
    let gpu = block_on(WgpuDevice::boot(&Request::new().need("wide", &module))).unwrap();
    assert_eq!(
        ["maxComputeWorkgroupSizeX", "maxBindGroups"].map(|name| gpu.record().limit(name).unwrap()),
        [512, 6]
    );
    let out = gpu
        .run_compute(&module, "wide", UVec3::ONE, &Inputs::new().slice("out", &[0_u32, 2048]))
        .unwrap();
    assert_eq!(typeshade::decode_slice::<u32>(&out["out"]).unwrap()[0], 2048);
}

#[test]
fn a_wished_module_runs_where_it_can_and_costs_nothing_elsewhere() {
    let module = module! { entries: [wide::<512>] }.unwrap();
    let runs: Vec<_> = on_each(&Request::new().wish_for(&module))
        .iter()
        .map(|gpu| gpu.verify(&module).is_ok())
        .collect();
    assert_eq!(runs, [true, false, false, false]);
}

#[test]
fn a_need_that_no_adapter_has_is_one_error_that_names_it_all() {
    let request = Request::new().need("huge", &module! { entries: [wide::<100_000>] }.unwrap());
    let text = block_on(boot(&request)).unwrap_err().to_string();
    let swiftshader = text.lines().find(|line| line.contains("SwiftShader")).unwrap();
    for part in [
        "SD0201",
        "`shader-f16`",
        "`maxComputeWorkgroupSizeX` of 100000 (it allows 256)",
        "`maxBindGroups` of 6",
        "which `huge` needs",
    ] {
        assert!(swiftshader.contains(part), "{part}\n{text}");
    }
    assert!(
        ["SD0200", "`compute shaders`", "OpenGL ES cannot run `huge`"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn routes_fall_back_in_order_and_keep_their_reasons() {
    let gpu = block_on(boot(&Request::new().wish(["subgroups"]))).unwrap();
    assert!(gpu.wgpu().is_some() && gpu.record().refusals.is_empty());

    let nothing = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let error = block_on(WgpuDevice::boot_on(&nothing, None, &Request::new())).unwrap_err();
    assert!(
        error.to_string().contains("wgpu found no adapter")
            && error.codes().all(|code| code == Code::NoDevice)
    );

    // An adapter that is listed and refuses a device, here for asking too much.
    let (mut routes, request, mut asked) = (Routes::default(), Request::new().attempts(2), 0);
    let refused = block_on(routes.attempt("greedy", &request, async |_| {
        asked += 1;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::unlimited(),
            ..Default::default()
        };
        ADAPTERS[0]
            .request_device(&descriptor)
            .await
            .map_err(|error| Diagnostic::new(Code::Driver, error.to_string()).into())
    }));
    let refusals =
        block_on(routes.attempt("next", &request, async |refusals| Ok(refusals))).unwrap();
    assert!(refused.is_none() && asked == 2);
    assert!(matches!(&refusals[..], [only] if only.reason.contains("Limit")));
}
