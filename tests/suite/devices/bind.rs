//! Programs, buffers and textures.

use super::*;

#[test]
fn the_same_values_draw_the_same_picture_and_each_tier_times_it() {
    let (request, errors) = listening(Request::new().profile());
    let mut gpus = on_each(&request);
    // It has no storage buffers, and says so.
    assert_eq!(scene(&gpus.remove(2)).unwrap_err().codes().next(), Some(Code::DeviceLacks));
    let untimed = made_on(&ADAPTERS[0], &Request::new()).unwrap();
    let WgpuDevice { instance, adapter, device, queue, .. } = untimed.wgpu().unwrap();
    gpus.push(WgpuDevice::adopt(&instance, &adapter, &device, &queue, &request).unwrap());
    gpus.push(untimed);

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
    let module = web_test::module();
    let refusals = |gpu: Gpu| {
        let format = TextureFormat::Rgba8Unorm;
        let entries = ["vs", "fs"].map(|name| Entry::new(&module, name));
        let pipeline = block_on(gpu.pipeline(entries[0], entries[1], &State::new(format))).unwrap();
        let target = gpu.texture(TextureDescriptor::d2([1, 1], format)).unwrap();
        let mut pass = gpu.pass([target.load()]).unwrap();
        let floats = gpu.buffer(&[1.0_f32; 4]).unwrap();
        let vectors = gpu.buffer(&[Vec3::ONE]).unwrap();
        let errors = [
            pass.draw(
                &pipeline,
                0..1,
                bind! { palette: &floats, object: &vectors, corner: &vectors, step: &vectors },
            ),
            pass.draw(&pipeline, 0..1, bind! { palette: &vectors, step: &target }),
            floats.write(3, &[1.0, 2.0]),
        ];
        let problems = errors.iter().flat_map(|error| error.as_ref().unwrap_err().diagnostics());
        Vec::from_iter(problems.map(|problem| problem.message.clone()))
    };
    let found = refusals(on_wgpu());
    assert_eq!(found, refusals(on_gl()));
    insta::assert_snapshot!(found.join("\n"));
}

#[test]
fn an_apps_own_gl_context_is_adopted() {
    let own = on_gl().gl().unwrap();
    let outcome = own.with(|_| {
        #[allow(unsafe_code)]
        let adopted = unsafe { GlDevice::adopt(own.glow().clone(), &Request::new()) }.unwrap();
        scene(&adopted).unwrap().0
    });
    assert_eq!(outcome.unwrap(), web_test::expected().concat());
}

#[test]
fn what_was_drawn_is_sampled_the_same_way_up() {
    #[shader(fragment)]
    fn copy(
        #[builtin(position)] pixel: Vec4,
        #[texture] picture: &Texture2d,
        #[sampler] nearest: &Sampler,
    ) -> Vec4 {
        picture.sample(nearest, pixel.xy() / picture.size().as_vec2())
    }

    use crate::rust::resources::vs;
    let module = module! { entries: [vs, copy] }.unwrap();
    for gpu in [on_wgpu(), on_gl()] {
        let picture = block_on(web_test::draw(&gpu, &mut gpu.profiler())).unwrap();
        let bindings = bind! { picture, nearest: Sampler::default() };
        let copied =
            gpu.picture(vs::of(&module), copy::of(&module), web_test::SIZE, 0..3, bindings);
        assert_eq!(block_on(copied).unwrap(), web_test::expected().concat());
    }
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

    let filtering = inputs.sampler("nearest", Sampler { linear: true, repeat: false });
    let refusal = plain.draw(&module, "fs", &Draw::new(UVec2::ONE, 3), &filtering).unwrap_err();
    assert!(refusal.to_string().contains("cannot filter `elevation`"), "{refusal}");
}

#[test]
fn a_booted_and_an_adopted_webgl2_context_draw_alike() {
    let pictures = SWIFTSHADER.live(serde_json::json!({ "pictures": true }));
    assert_eq!(pictures, serde_json::json!(vec![[255; 4]; 2]));
}
