//! A host refuses a wrong job with a coded error, the same on every driver, and then still works.

use crate::rig::*;
use crate::shaders::{markers, reduce, terrain};
use typeshade::builder::*;
use typeshade::host::WgpuDevice;
use typeshade::prelude::*;

#[track_caller]
fn assert_refused<T>(code: Code, text: &str, job: impl Fn(&Gpu) -> Result<T, typeshade::Error>) {
    for (driver, error) in natively(|device| job(device).err().expect("it is refused")) {
        assert!(
            error.codes().all(|found| found == code) && error.to_string().contains(text),
            "on {driver}: {error}"
        );
    }
}

#[test]
fn inputs_must_fit_their_bindings() {
    let module = terrain::module().unwrap();
    let run = |inputs: Inputs| {
        move |device: &Gpu| device.run_kernel(&terrain::module().unwrap(), "hillshade", 1, &inputs)
    };
    assert_refused(Code::BadResource, "nothing is given for `heights`", run(Inputs::new()));
    assert_refused(
        Code::BadResource,
        "and is given 4 bytes",
        run(Inputs::new().value("scene", &1.0_f32)),
    );
    assert_refused(
        Code::BadOverride,
        "no override `gain`",
        run(Inputs::new().override_("gain", 1)),
    );
    assert_refused(Code::BadEntry, "no entry `nope`", |device| {
        device.run_kernel(&module, "nope", 1, &Inputs::new())
    });
    assert_refused(Code::BadEntry, "not a portable kernel", |device| {
        device.run_kernel(&reduce::module().unwrap(), "sum", 1, &Inputs::new())
    });
    assert_refused(Code::BadEntry, "not a vertex entry", |device| {
        device.draw(&module, "hillshade", &Draw::new(UVec2::ONE, 3), &Inputs::new())
    });
    let integers = Draw { format: Format::R32Uint, ..Draw::new(UVec2::ONE, 3) };
    assert_refused(Code::BadResource, "do not fill R32Uint", |device| {
        device.draw(&markers::module().unwrap(), "fs", &integers, &Inputs::new())
    });
}

#[test]
fn a_texture_must_fit_its_type_and_its_size() {
    let mut m = kernel_builder();
    let image = m.texture::<Texture2d<u32>>("image", (0, 0));
    let module = kernel(m, |_| image.load(IVec2::ZERO, 0).x());
    for (format, size, bytes, text) in [
        (Format::R32Float, UVec3::ONE, 4, "a 2d texture of R32Float"),
        (Format::R32Uint, uvec3(1, 1, 2), 8, "cannot have the size"),
        (Format::R32Uint, uvec3(9, 9, 1), 4, "are 324 bytes, not 4"),
    ] {
        let inputs = Inputs::new()
            .texture("image", TextureData { format, size, levels: vec![vec![0; bytes]] });
        assert_refused(Code::BadResource, text, |device| {
            device.run_kernel(&module, "kernel", 1, &inputs)
        });
    }
}

#[test]
fn too_many_elements_name_the_limit() {
    let module = kernel(kernel_builder(), |index| index);
    assert_refused(Code::DeviceLacks, "this needs a `", |device| {
        device.run_kernel(&module, "kernel", 1 << 31, &Inputs::new())
    });
}

#[test]
fn a_missing_feature_is_named_before_anything_is_compiled() {
    let module = crate::capabilities::needing(Capability::Multiview);
    let error = on_gl().draw(&module, "fs", &Draw::new(UVec2::ONE, 3), &Inputs::new()).unwrap_err();
    assert!(
        error.to_string().starts_with("error[SD0201]")
            && error.to_string().contains("`GL_OVR_multiview2`"),
        "{error}"
    );
}

#[test]
fn a_shader_that_the_driver_refuses_never_gives_an_earlier_picture() {
    let build = |text: &str| {
        let mut m = ModuleBuilder::new();
        full_screen(&mut m);
        m.fragment("fs", || {
            raw(&[(Wgsl::ID, text), (GlslEs300::ID, text)], &[]);
            Expr::from(Vec4::ONE)
        });
        m.finish().unwrap()
    };
    let draw = |device: &Gpu, text| {
        device.draw(&build(text), "fs", &Draw::new(UVec2::ONE, 3), &Inputs::new())
    };
    for (driver, [before, broken, after]) in
        natively(|device| ["", "not a statement", ""].map(|text| draw(device, text)))
    {
        assert_eq!(broken.unwrap_err().codes().collect::<Vec<_>>(), [Code::Driver], "on {driver}");
        assert_eq!(
            [&before.unwrap().levels[0][..], &after.unwrap().levels[0]],
            [[255; 4]; 2],
            "on {driver}"
        );
    }
}

#[test]
fn closing_a_wgpu_device_leaves_a_gl_device_working() {
    let gl = on_gl();
    drop(WgpuDevice::open().unwrap());
    assert_eq!(
        gl.run_kernel(&kernel(kernel_builder(), |index| index), "kernel", 2, &Inputs::new()),
        Ok(vec![0, 1])
    );
    assert!(gl.record().adapter.driver.contains("OpenGL ES 3."), "{}", gl.record());
}
