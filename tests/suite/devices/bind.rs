//! Programs, buffers and textures.

use super::*;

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

#[test]
fn float_elevation_is_read_on_a_device_that_cannot_filter_it() {
    #[shader(fragment)]
    fn fs(
        #[texture(group = 0, binding = 0)] elevation: &Texture2d,
        #[sampler(group = 0, binding = 1)] nearest: &Sampler,
    ) -> Vec4 {
        elevation.sample_level(nearest, Vec2::ZERO, 0.0)
    }

    let module = module! { entries: [crate::rust::resources::vs, fs] }.unwrap();
    let height = TextureData {
        format: Format::R32Float,
        size: UVec3::ONE,
        levels: vec![70_000_f32.to_le_bytes().into()],
    };
    let inputs =
        Inputs::new().texture("elevation", height.clone()).sampler("nearest", Sampler::default());
    let plain = made_on(&ADAPTERS[0], &Request::new()).unwrap();
    assert!(!plain.record().filters_float_elevation);
    assert_eq!(pixels(&plain, &module, Draw::new(UVec2::ONE, 3), &inputs)[0].x, 70_000.0);

    // What WebGPU would refuse is refused on GL too, and not read as black.
    let gl = GlDevice::open().unwrap();
    let program = gl
        .program(
            &module,
            "fs",
            Options { unfiltered: &["elevation", "nearest"], ..Default::default() },
        )
        .unwrap();
    let refusal = |format, linear| {
        let texture = gl
            .texture("", &TextureData { format, ..height.clone() }, typeshade::ir::Dimension::D2)
            .unwrap();
        let sampler = gl.sampler(Sampler { linear, repeat: false }).unwrap();
        let bound = program
            .bind(&Binds::new().texture("elevation", &texture).sampler("nearest", &sampler), &[]);
        bound
            .err()
            .map(|error| error.diagnostics()[0].message.split('`').nth(1).unwrap().to_string())
    };
    let found = [
        refusal(Format::R32Float, false),
        refusal(Format::R32Float, true),
        refusal(Format::R32Uint, false),
    ];
    assert_eq!(found, [None, Some("nearest".into()), Some("elevation".into())]);
}

#[test]
fn a_job_is_refused_in_an_apps_own_webgl2_context() {
    let said = SWIFTSHADER.live(serde_json::json!({ "jobs": true }));
    assert_eq!(said, serde_json::json!(["drawn", "SD0202"]));
}
