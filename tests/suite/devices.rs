//! Booting, verifying, binding, profiling and recovering, on each real device.

use crate::capabilities::needing;
use crate::rig::*;
use pollster::block_on;
use std::sync::{Arc, LazyLock, Mutex};
use typeshade::host::glow::HasContext;
use typeshade::host::*;
use typeshade::{Error, prelude::*};

/// lavapipe, SwiftShader, and wgpu's OpenGL ES 3.0.
static ADAPTERS: LazyLock<Vec<wgpu::Adapter>> = LazyLock::new(|| {
    let all = block_on(WGPU.instance.enumerate_adapters(wgpu::Backends::all()));
    let named = |name, backend| {
        let found = all.iter().find(|adapter| {
            adapter.get_info().name.contains(name) && adapter.get_info().backend == backend
        });
        found
            .unwrap_or_else(|| panic!("there is no {name} on {backend}; see .cargo/config.toml"))
            .clone()
    };
    vec![
        named("llvmpipe", wgpu::Backend::Vulkan),
        named("SwiftShader", wgpu::Backend::Vulkan),
        named("llvmpipe", wgpu::Backend::Gl),
    ]
});

/// A device that the app makes itself.
fn made_on(adapter: &wgpu::Adapter, request: &Request) -> Result<WgpuDevice, Error> {
    let (device, queue) =
        block_on(adapter.request_device(&negotiate(&WGPU.instance, adapter, request)?)).unwrap();
    WgpuDevice::adopt(&WGPU.instance, adapter, &device, &queue, request)
}

fn on_each(request: &Request) -> Vec<Gpu> {
    let wgpu = ADAPTERS.iter().map(|adapter| Gpu::Wgpu(made_on(adapter, request).unwrap()));
    wgpu.chain([Gpu::Gl(block_on(GlDevice::boot(request)).unwrap())]).collect()
}

/// The request, with a handler that keeps what it is given.
fn listening(request: Request) -> (Request, impl Fn() -> Vec<String>) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let kept = seen.clone();
    (request.on_error(move |problem| kept.lock().unwrap().push(problem.to_string())), move || {
        std::mem::take(&mut *seen.lock().unwrap())
    })
}

const FEATURES: [&str; 23] = [
    "core-features-and-limits",
    "depth-clip-control",
    "depth32float-stencil8",
    "texture-compression-bc",
    "texture-compression-bc-sliced-3d",
    "texture-compression-etc2",
    "texture-compression-astc",
    "texture-compression-astc-sliced-3d",
    "timestamp-query",
    "indirect-first-instance",
    "shader-f16",
    "rg11b10ufloat-renderable",
    "bgra8unorm-storage",
    "float32-filterable",
    "float32-blendable",
    "clip-distances",
    "dual-source-blending",
    "subgroups",
    "texture-formats-tier1",
    "texture-formats-tier2",
    "primitive-index",
    "texture-component-swizzle",
    "subgroup-size-control",
];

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
        assert!(record.limit("maxVertexAttributes") >= 16, "a wish never lowers a limit");
        assert_eq!(record.filters_float_elevation, record.has("float32-filterable"));
        assert_eq!(
            record.tile_bytes_per_texel == 1,
            TileFormat::FEATURES.iter().any(|feature| record.has(feature))
        );
        if let Gpu::Wgpu(WgpuDevice { adapter, device, .. }) = &gpu {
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
        ["maxComputeWorkgroupSizeX", "maxBindGroups"].map(|name| gpu.record().limit(name)),
        [512, 6]
    );
    let out = gpu
        .dispatch(&module, "wide", UVec3::ONE, &Inputs::new().slice("out", &[0_u32, 2048]))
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
    assert!(matches!(&gpu, Gpu::Wgpu(gpu) if gpu.record().refusals.is_empty()));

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
            .map_err(|error| WGPU.record().refusal("a device", error).into())
    }));
    let next = block_on(GlDevice::try_routes(&request, &mut routes)).unwrap();
    assert!(
        refused.is_none()
            && asked == 2
            && next
                .record()
                .refusals
                .iter()
                .filter(|refusal| refusal.reason.contains("Limit"))
                .count()
                == 1
    );
}

/// Whether the driver itself, with no check of ours, makes a pipeline that uses the capability.
fn driver_takes(gpu: &Gpu, capability: Capability, module: &Module) -> bool {
    let is_float = matches!(capability, Capability::FloatRenderTarget | Capability::Float32Blend);
    let gpu = match gpu {
        Gpu::Wgpu(gpu) => gpu,
        Gpu::Gl(gpu) => return gl_takes(gpu, capability, module),
    };
    let Ok(text) = (Wgsl { naga: true }).emit(module) else { return false };
    let scopes = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation]
        .map(|filter| gpu.device.push_error_scope(filter));
    let shader = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(text.into()),
    });
    if capability == Capability::Compute {
        let compilation_options = Default::default();
        _ = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: shader,
            entry_point: None,
            compilation_options,
            cache: None,
        });
    }
    if capability == Capability::Float32Filterable {
        let data =
            TextureData { format: Format::R32Float, size: UVec3::ONE, levels: vec![vec![0; 4]] };
        let (view, sample_type) = (
            gpu.texture("", &data, typeshade::ir::Dimension::D2).unwrap(),
            wgpu::TextureSampleType::Float { filterable: true },
        );
        let ty = wgpu::BindingType::Texture {
            sample_type,
            view_dimension: Default::default(),
            multisampled: false,
        };
        let entries = &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        }];
        let layout = &gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries = &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(&view),
        }];
        _ = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        });
    }
    let source = wgpu::BlendComponent {
        dst_factor: wgpu::BlendFactor::Src1,
        ..wgpu::BlendComponent::REPLACE
    };
    let blend = match capability {
        Capability::Float32Blend => Some(wgpu::BlendState::ALPHA_BLENDING),
        Capability::DualSourceBlending => Some(wgpu::BlendState { color: source, alpha: source }),
        _ => None,
    };
    let format =
        if is_float { wgpu::TextureFormat::Rgba32Float } else { wgpu::TextureFormat::Rgba8Unorm };
    let targets = &[Some(wgpu::ColorTargetState { blend, ..format.into() })];
    _ = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: shader,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: shader,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).count() == 0
}

fn gl_takes(gpu: &GlDevice, capability: Capability, module: &Module) -> bool {
    let Ok(glsl) = (GlslEs300 { native: true, ..Default::default() }).emit(module) else {
        return false;
    };
    #[allow(unsafe_code)]
    let links = gpu.with(|gl| unsafe {
        let program = gl.create_program().unwrap();
        for (stage, text) in
            [(glow::VERTEX_SHADER, &glsl.vertex), (glow::FRAGMENT_SHADER, &glsl.fragment)]
        {
            let shader = gl.create_shader(stage).unwrap();
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.get_program_link_status(program)
    });
    let blend = if capability == Capability::Float32Blend { Blend::Add } else { Blend::Replace };
    let draw = Draw { format: Format::Rgba32Float, blend, ..Draw::new(UVec2::ONE, 3) };
    let is_float = matches!(capability, Capability::FloatRenderTarget | Capability::Float32Blend);
    links.unwrap()
        && (!is_float
            || gpu.draw(&needing(Capability::Compute), "fs", &draw, &Inputs::new()).is_ok())
}

#[test]
fn verify_passes_exactly_when_a_pipeline_can_be_made() {
    let (mut wrong, mut passes) = (Vec::new(), 0);
    for gpu in [on_each(&Request::new()), on_each(&Request::new().wish(FEATURES))].concat() {
        for &capability in Capability::ALL {
            let module = needing(capability);
            let verdict = gpu.verify(&module);
            passes += usize::from(verdict.is_ok());
            if verdict.is_ok() != driver_takes(&gpu, capability, &module) {
                wrong.push(format!("{capability} on {}: {verdict:?}", gpu.record().adapter));
            }
        }
    }
    assert!(wrong.is_empty() && (40..120).contains(&passes), "{passes} pass\n{}", wrong.join("\n"));
}

#[test]
fn choose_gives_the_first_that_runs_and_why_the_others_do_not() {
    let (fancy, plain) =
        (needing(Capability::TextureGather), needing(Capability::FloatRenderTarget));
    let gpus = on_each(&Request::new());
    let choices: Vec<_> = gpus.iter().map(|gpu| gpu.choose([&fancy, &plain]).unwrap()).collect();
    let reasons =
        |choice: &Choice| choice.passed_over.iter().flat_map(Error::codes).collect::<Vec<_>>();
    let found: Vec<_> = choices.iter().map(|choice| (choice.index, reasons(choice))).collect();
    assert_eq!(
        found,
        [(0, vec![]), (0, vec![]), (1, vec![Code::DeviceLacks]), (1, vec![Code::Unsupported])]
    );
    assert_eq!(gpus[3].choose([&fancy, &fancy]).unwrap_err().codes().count(), 3);
}

/// Draws the scene, and waits for its pixels and its timings.
fn scene(gpu: &Gpu) -> Result<(Vec<u8>, Vec<Reading>), Error> {
    Ok(match gpu {
        Gpu::Wgpu(gpu) => {
            let mut profiler = gpu.profiler();
            let buffer = web_test::draw_on_wgpu(gpu, &mut profiler)?;
            buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
            gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            (buffer.get_mapped_range(..).unwrap().to_vec(), all_readings(&mut profiler))
        }
        Gpu::Gl(gpu) => {
            let mut profiler = gpu.profiler();
            (
                web_test::draw_on_gl(gpu, &mut profiler)?.read()?.levels.concat(),
                all_readings(&mut profiler),
            )
        }
    })
}

fn all_readings(profiler: &mut Profiler<impl Timer>) -> Vec<Reading> {
    std::iter::from_fn(|| profiler.is_waiting().then(|| profiler.readings())).flatten().collect()
}

#[test]
fn the_same_values_draw_the_same_picture_and_each_tier_times_it() {
    let (request, errors) = listening(Request::new().profile());
    let mut gpus = on_each(&request);
    // It has no storage buffers, and says so.
    assert_eq!(scene(&gpus.remove(2)).unwrap_err().codes().next(), Some(Code::DeviceLacks));
    let untimed = made_on(&ADAPTERS[0], &Request::new()).unwrap();
    gpus.push(Gpu::Wgpu(
        WgpuDevice::adopt(
            &untimed.instance,
            &untimed.adapter,
            &untimed.device,
            &untimed.queue,
            &request,
        )
        .unwrap(),
    ));
    gpus.push(Gpu::Wgpu(untimed));

    let mut tiers = Vec::new();
    for gpu in gpus {
        // A driver may have no timing for its very first pass.
        scene(&gpu).unwrap();
        let ((pixels, readings), tier) = (scene(&gpu).unwrap(), gpu.record().profiling);
        assert_eq!(pixels, web_test::expected().concat(), "on {}", gpu.record().adapter);
        let labels: &[&str] = [&[][..], &["upper + lower"], &["upper", "lower"]][tier as usize];
        assert_eq!(
            readings.iter().map(|reading| &reading.label).collect::<Vec<_>>(),
            labels,
            "on {}",
            gpu.record().adapter
        );
        assert!(readings.iter().all(|reading| reading.tier == tier
            && (1..30_000_000_000).contains(&reading.duration.as_nanos())));
        tiers.push(tier);
    }
    assert_eq!(
        (&tiers[..2], &tiers[3..], errors()),
        (&[Tier::Timestamps; 2][..], &[Tier::WallClock, Tier::Off][..], vec![])
    );
}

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

#[test]
fn a_wrong_buffer_is_refused_by_name() {
    fn refusals<H: Allocate>(gpu: &H, program: &Interface) -> Vec<String> {
        let (floats, vectors) = (
            gpu.buffer("", Usage::Storage, &[1.0_f32; 4]).unwrap(),
            gpu.buffer("", Usage::Uniform, &[Vec3::ONE]).unwrap(),
        );
        let resolve = |binds: Binds<H::Store, (), ()>| {
            binds.resolve(program, program.reflection.bindings()).map(drop)
        };
        let errors = [
            resolve(Binds::new().buffer("palette", &floats).buffer("object", &vectors)),
            resolve(Binds::new().buffer("palette", &vectors)),
            floats.write(3, &[1.0, 2.0]),
            program.attribute::<Vec2>("at").map(drop),
            program.check_vertices([program.attribute::<Vec3>("at").unwrap()].iter()),
        ];
        errors
            .iter()
            .flat_map(|error| error.as_ref().unwrap_err().diagnostics())
            .map(|problem| problem.message.clone())
            .collect()
    }
    let program = Interface::new(&web_test::module(), "fs", Options::default()).unwrap();
    let found = refusals(&*WGPU, &program);
    assert_eq!(found, refusals(&GlDevice::open().unwrap(), &program));
    insta::assert_snapshot!(found.join("\n"));
}

#[test]
fn uncaptured_errors_reach_the_handler_with_labels() {
    let (request, errors) = listening(Request::new());
    let gpu = block_on(WgpuDevice::boot(&request)).unwrap();
    gpu.queue.write_buffer(
        &gpu.buffer("elevation", Usage::Storage, &[0.0_f32]).unwrap().raw,
        0,
        &[0; 64],
    );
    _ = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("tiles"),
        size: 4,
        usage: wgpu::BufferUsages::empty(),
        mapped_at_creation: false,
    });
    assert!(
        matches!(&errors()[..], [first, second] if first.contains("SD0203") && second.contains("tiles"))
    );

    let gpu = block_on(GlDevice::boot(&request)).unwrap();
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
    for mut gpu in [
        Gpu::Wgpu(block_on(WgpuDevice::boot(&request)).unwrap()),
        Gpu::Gl(block_on(GlDevice::boot(&request)).unwrap()),
    ] {
        let old = gpu.record().clone();
        assert!(!block_on(gpu.recover()).unwrap());
        match &gpu {
            Gpu::Wgpu(gpu) => gpu.simulate_loss(),
            Gpu::Gl(gpu) => gpu.simulate_loss(),
        }
        assert_eq!(scene(&gpu).unwrap_err().codes().next(), Some(Code::DeviceLost));
        assert!(block_on(gpu.recover()).unwrap() && old.verify(&web_test::module()).is_err());
        assert_eq!(scene(&gpu).unwrap().0, web_test::expected().concat());
        assert!(matches!(&errors()[..], [only] if only.contains("SD0204")));
    }

    let mut closed = block_on(WgpuDevice::boot(&request)).unwrap();
    closed.device.destroy();
    _ = closed.device.poll(wgpu::PollType::wait_indefinitely());
    assert_eq!(
        (block_on(closed.recover(None)).unwrap(), closed.record().end(), errors()),
        (false, Some(&End::Closed), vec![])
    );
}

#[test]
fn an_apps_own_gl_context_is_adopted() {
    let own = GlDevice::open().unwrap();
    let outcome = own.with(|_| {
        #[allow(unsafe_code)]
        let adopted = unsafe { GlDevice::adopt(own.glow().clone(), &Request::new()) }.unwrap();
        scene(&Gpu::Gl(adopted)).unwrap().0
    });
    assert_eq!(outcome.unwrap(), web_test::expected().concat());
}

#[test]
fn a_browser_boots_draws_profiles_and_recovers() {
    // WebGPU; WebGL2 for a need that WebGPU lacks; and WebGL2 where `navigator.gpu` has no adapter.
    let runs = [
        (&SWIFTSHADER, false, "BrowserWebGpu", ""),
        (&SWIFTSHADER, true, "WebGL2", "multiview"),
        (&LLVMPIPE, false, "WebGL2", "no WebGPU adapter"),
    ];
    for (browser, multiview, api, reason) in runs {
        let report = browser.live(multiview);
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
        // The canvas is left free for a surface, or else shows the picture the right way up.
        assert_eq!(
            report["canvas"],
            if api == "WebGL2" { expected } else { "unclaimed".into() },
            "on {api}"
        );
    }
}

#[test]
fn what_gl_drew_is_sampled_the_same_way_up() {
    #[shader(fragment)]
    fn copy(
        #[builtin(position)] pixel: Vec4,
        #[texture(group = 0, binding = 0)] picture: &Texture2d,
        #[sampler(group = 0, binding = 1)] nearest: &Sampler,
    ) -> Vec4 {
        picture.sample(nearest, pixel.xy() / picture.size().as_vec2())
    }

    let (gpu, module) =
        (GlDevice::open().unwrap(), module! { entries: [crate::rust::resources::vs, copy] });
    let (first, sampler) = (
        web_test::draw_on_gl(&gpu, &mut gpu.profiler()).unwrap(),
        gpu.sampler(Sampler::default()).unwrap(),
    );
    let program = gpu.program(&module.unwrap(), "copy", Options::default()).unwrap();
    let second = gpu.target(web_test::SIZE, Format::Rgba8Unorm, false).unwrap();
    second.begin().unwrap();
    program
        .bind(&Binds::new().texture("picture", &first.texture).sampler("nearest", &sampler), &[])
        .unwrap();
    program.draw(&program.vertex_array(&[]).unwrap(), 3, 1).unwrap();
    assert_eq!(second.read().unwrap().levels[0], web_test::expected().concat());
}
