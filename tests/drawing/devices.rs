//! Cases that take a device of some one kind, several devices, or the end of one.

use frames::{
    Patch, RGBA8, cases, cover, expect_pixels, patch_fs, patch_vs, refused, sheet, watched,
};
use pollster::block_on;
use typeshade::data::{Storage, access, format};
use typeshade::host::*;
use typeshade::{Error, prelude::*};

fn quiet() -> Request {
    Request::new().on_error(|_| {})
}

fn both() -> [Gpu; 2] {
    [block_on(WgpuDevice::boot(&quiet())), block_on(GlDevice::boot(&quiet()))].map(Result::unwrap)
}

async fn on_wgpus_gl(request: &Request) -> Result<Gpu, Error> {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::GL,
        ..descriptor
    });
    WgpuDevice::boot_on(&instance, None, request).await
}

/// That back end guesses a texture's shape, and has GL's rules for indices and flat varyings.
#[test]
fn wgpus_gl_back_end_draws_alike() {
    macro_rules! run {
        ($($case:path),*) => { $(block_on(watched(on_wgpus_gl, $case)).expect(stringify!($case));)* };
    }
    run!(
        cases::sampling::arrays_cubes_and_volumes_are_sampled,
        cases::entries::linear_varyings_draw_or_fail_verify,
        cases::draws::indices_of_both_sizes_with_a_base_vertex,
        cases::draws::strips_restart_and_take_their_first_vertex,
        cases::kernels::a_result_is_a_count,
        cases::order::a_read_waits_for_a_launch_that_is_not_the_last
    );
}

#[test]
fn a_nearest_float_is_beside_a_filtered_colour_with_no_features() {
    let plain = async |_: &Request| WgpuDevice::boot(&Request::new()).await;
    block_on(watched(plain, async |gpu| {
        assert!(!gpu.record().has("float32-filterable"));
        cases::sampling::floats_are_filtered_only_by_the_record(gpu).await
    }))
    .unwrap();
}

#[shader(compute, workgroup_size = 1)]
fn doubled(#[texture] image: &mut Texture2d<Storage<format::Rgba8Unorm, access::ReadWrite>>) {
    let texel = image.read(UVec2::ZERO);
    image.write(UVec2::ZERO, texel * 2.0);
}

#[test]
fn a_tier_of_storage_formats_is_granted() -> Result<(), Error> {
    let module = module! { entries: [doubled] }?;
    let gpu = block_on(WgpuDevice::boot(&Request::new().need("doubled", &module)))?;
    let image =
        gpu.texture_with(TextureDescriptor::d2([1, 1], RGBA8).storage(), &[1_u8, 2, 3, 4])?;
    let pipeline = block_on(gpu.compute_pipeline(doubled::of(&module), &[]))?;
    gpu.dispatch(&pipeline, [1, 1, 1], bind! { image: &image })?;
    assert_eq!(block_on(image.read())?, [2, 4, 6, 8]);
    Ok(())
}

#[shader(fragment)]
fn misspelt_fs() -> Vec4 {
    let mut color = Vec4::ZERO;
    raw!("wgsl" => "$0 = no_such_name;", "glsl-es300" => "$0 = no_such_name;"; &mut color);
    color
}

#[test]
fn a_shader_error_keeps_the_drivers_reason() {
    let module = module! { entries: [cover, misspelt_fs] }.unwrap();
    for gpu in both() {
        let pipeline =
            gpu.pipeline(cover::of(&module), misspelt_fs::of(&module), &State::new(RGBA8));
        let error = block_on(pipeline).unwrap_err();
        assert_eq!(error.diagnostics()[0].code, Code::Driver);
        assert!(error.to_string().contains("no_such_name"), "{error}");
    }
}

#[test]
fn a_resource_of_another_device_is_refused() -> Result<(), frames::Failure> {
    let module = module! { entries: [patch_vs, patch_fs] }?;
    let pipeline = |gpu: &Gpu| {
        block_on(gpu.pipeline(patch_vs::of(&module), patch_fs::of(&module), &State::new(RGBA8)))
    };
    let [first, second] = both();
    for (gpu, other) in [(&first, &second), (&second, &first)] {
        let picture = sheet(gpu, RGBA8)?;
        let patch = Patch::whole(Vec4::ONE);
        let indices = other.indices(&[0_u16; 3])?;
        let own = pipeline(gpu)?;
        let mut pass = gpu.pass([picture.load()])?;
        let misuses = [
            other.pass([picture.load()]).map(drop),
            picture.copy_to(&sheet(other, RGBA8)?),
            gpu.buffer(&[patch])?.copy_to(&other.buffer(&[patch])?),
            pass.draw(&pipeline(other)?, 0..6, bind! { patch }),
            pass.draw(&own, 0..6, bind! { patch: other.buffer(&[patch])? }),
            pass.draw(&own, Draw::indexed(&indices), bind! { patch }),
            pass.draw(
                &own,
                Draw::vertices(0..6).vertex_count_from(&other.buffer(&[6])?),
                bind! { patch },
            ),
        ];
        for (at, misuse) in misuses.into_iter().enumerate() {
            refused(&format!("misuse {at}"), Code::BadResource, misuse)?;
        }
        block_on(expect_pixels(&picture, 0.0, |_, _| Vec4::ZERO))?;
    }
    Ok(())
}

#[kernel]
fn counting(at: u32) -> u32 {
    at
}

#[test]
fn nothing_succeeds_on_a_device_that_has_ended() -> Result<(), frames::Failure> {
    let destroyed = block_on(WgpuDevice::boot(&quiet()))?;
    let destroy: fn(&Gpu) = |gpu| gpu.wgpu().unwrap().device.destroy();
    let lost = both().map(|gpu| (gpu, Gpu::simulate_loss as fn(&Gpu)));
    for (gpu, end) in lost.into_iter().chain([(destroyed, destroy)]) {
        let runner = gpu.runner()?;
        let buffer = counting::launch(&runner, 4)?;
        let picture = sheet(&gpu, RGBA8)?;
        block_on(runner.finish())?;
        end(&gpu);
        let calls = [
            ("finish", block_on(runner.finish())),
            ("launch", counting::launch(&runner, 4).map(drop)),
            ("read", block_on(buffer.read()).map(drop)),
            ("write", buffer.write(0, &[1])),
            ("pass", gpu.pass([picture.clear(0)]).map(drop)),
            ("texture", sheet(&gpu, RGBA8).map(drop)),
            ("submit", gpu.submit()),
        ];
        for (call, outcome) in calls {
            refused(&format!("`{call}` on {gpu:?}"), Code::DeviceLost, outcome)?;
        }
    }
    Ok(())
}

#[shader(compute, workgroup_size = 4, portable)]
fn gained(
    #[builtin(global_invocation_id)] id: UVec3,
    #[uniform] _dispatch: &UVec4,
    #[overridable] gain: u32,
    #[storage] out: &mut [u32],
) {
    out[id.x as usize] = id.x * gain;
}

/// Each value has a pipeline. One that was not kept shows as a new allocation.
#[test]
fn not_every_value_of_an_override_keeps_a_pipeline() -> Result<(), Error> {
    let runner = block_on(Runner::open(Route::Gles))?;
    let allocations_for = |gain| {
        let before = runner.allocations();
        assert_eq!(block_on(gained::launch(&runner, 4, gain)?.read())?[3], 3 * gain);
        Ok::<_, Error>(runner.allocations() - before)
    };
    (0..20).try_for_each(|gain| allocations_for(gain).map(drop))?;
    assert_eq!(allocations_for(19)?, 0);
    assert_ne!(allocations_for(0)?, 0);
    Ok(())
}
