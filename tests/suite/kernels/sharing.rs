//! A runner on the app's own device.
#![allow(unsafe_code)]

#[path = "../../../examples/particles/galaxy.rs"]
mod galaxy;

use super::*;
use crate::rig::{FIREFOX, LLVMPIPE, SWIFTSHADER, WEBKIT, on_gl, on_wgpu};
use typeshade::host::glow::{self, HasContext};
use typeshade::host::*;

const SWITCHES: [u32; 4] =
    [glow::SCISSOR_TEST, glow::CULL_FACE, glow::RASTERIZER_DISCARD, glow::BLEND];
const PIXEL_STORE: [u32; 4] =
    [glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::PACK_SKIP_PIXELS, glow::PACK_ALIGNMENT];

/// Leaves a context as an app in the middle of a frame might, and worse.
unsafe fn disturb(gl: &glow::Context) {
    unsafe {
        let buffer = gl.create_buffer().ok();
        for target in [glow::PIXEL_PACK_BUFFER, glow::PIXEL_UNPACK_BUFFER, glow::COPY_WRITE_BUFFER]
        {
            gl.bind_buffer(target, buffer);
            gl.buffer_data_size(target, 1024, glow::STATIC_DRAW);
        }
        gl.bind_buffer_range(glow::UNIFORM_BUFFER, 0, buffer, 256, 64);
        gl.bind_buffer_base(glow::UNIFORM_BUFFER, 1, buffer);
        gl.bind_buffer(glow::UNIFORM_BUFFER, gl.create_buffer().ok());
        for unit in 0..4 {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, gl.create_texture().ok());
            gl.bind_sampler(unit, gl.create_sampler().ok());
        }
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, gl.create_framebuffer().ok());
        SWITCHES.into_iter().for_each(|switch| gl.enable(switch));
        PIXEL_STORE.into_iter().for_each(|setting| gl.pixel_store_i32(setting, 8));
        gl.cull_face(glow::FRONT_AND_BACK);
        gl.color_mask(true, false, false, true);
        gl.viewport(1, 2, 3, 4);
    }
}

fn state(gpu: &GlDevice) -> Vec<[i32; 4]> {
    use glow::*;
    let bindings = [
        CURRENT_PROGRAM,
        VERTEX_ARRAY_BINDING,
        DRAW_FRAMEBUFFER_BINDING,
        READ_FRAMEBUFFER_BINDING,
        ARRAY_BUFFER_BINDING,
    ];
    let buffers = [
        UNIFORM_BUFFER_BINDING,
        COPY_WRITE_BUFFER_BINDING,
        PIXEL_PACK_BUFFER_BINDING,
        PIXEL_UNPACK_BUFFER_BINDING,
    ];
    let others = [VIEWPORT, COLOR_WRITEMASK, FRONT_FACE, ACTIVE_TEXTURE, UNPACK_ALIGNMENT];
    let read = |gl: &Context| unsafe {
        let get = |&name: &u32| {
            let mut values = [0; 4];
            gl.get_parameter_i32_slice(name, &mut values);
            values
        };
        let mut all: Vec<_> = [&bindings[..], &buffers, &others, &SWITCHES, &PIXEL_STORE]
            .concat()
            .iter()
            .map(get)
            .collect();
        // It ends at the unit that `disturb` left active.
        for at in 0..4 {
            gl.active_texture(TEXTURE0 + at);
            all.extend([TEXTURE_BINDING_2D, SAMPLER_BINDING].iter().map(get));
            all.extend(
                [UNIFORM_BUFFER_BINDING, UNIFORM_BUFFER_START, UNIFORM_BUFFER_SIZE]
                    .map(|name| [gl.get_parameter_indexed_i32(name, at); 4]),
            );
        }
        all
    };
    gpu.with(read).unwrap()
}

#[test]
fn a_then_b_then_a_leaves_the_context_as_it_was() {
    let gpu = on_gl();
    let raw = gpu.gl().unwrap();
    let instances = gpu.buffer(&[0_u32; 5000]).unwrap();
    raw.with(|gl| unsafe { disturb(gl) }).unwrap();
    let before = state(&raw);
    let runner = gpu.runner().unwrap();

    assert_eq!(block_on(web_test::a_b_a(&runner)).unwrap(), web_test::A_B_A);
    hash::launch(&runner, 5000, &[1; 5000]).unwrap().copy_to(&instances).unwrap();
    let picture = block_on(web_test::draw(&gpu, &mut gpu.profiler())).unwrap();
    assert_eq!(block_on(picture.read()).unwrap(), web_test::expected().concat());
    assert_eq!(state(&raw), before);
    raw.take_errors("the test").unwrap();
}

#[test]
fn a_webgl2_context_is_left_as_it_was() {
    for browser in [&SWIFTSHADER, &LLVMPIPE, &FIREFOX, &WEBKIT] {
        let report = browser.live(serde_json::json!({ "shared": true }));
        assert_eq!(
            report,
            serde_json::json!({ "found": format!("{:?}", Ok::<_, ()>(web_test::A_B_A)), "changed": [], "error": 0 })
        );
    }
}

#[test]
fn a_kernel_that_the_driver_refuses_never_gives_an_earlier_ones_output() {
    #[kernel]
    fn broken(i: usize, words: &[u32]) -> u32 {
        raw!("wgsl" => "undeclared();", "glsl-es300" => "undeclared();");
        words[i]
    }
    each_route(|runner| {
        let good = || block_on(hash::launch(runner, 3, &[1, 2, 3]).unwrap().read()).unwrap();
        let first = good();
        for _ in (0..2).filter(|_| runner.route() != Route::Cpu) {
            assert!(broken::launch(runner, 3, &[1, 2, 3]).unwrap_err().codes().eq([Code::Driver]));
        }
        assert_eq!(good(), first);
    });
}

#[test]
fn the_galaxy_looks_the_same_on_every_route() {
    let (wgpu, gl) = (on_wgpu(), on_gl());
    let (fragment, cpu) = (Runner::on(&wgpu, Route::Fragment), block_on(Runner::open(Route::Cpu)));
    let pictures = [(&wgpu, wgpu.runner()), (&wgpu, fragment), (&gl, gl.runner()), (&gl, cpu)].map(
        |(gpu, runner)| {
            let runner = runner.unwrap();
            let mut galaxy = block_on(galaxy::Galaxy::new(gpu, &runner, 4099)).unwrap();
            let made: Vec<_> =
                (0..5).map(|_| galaxy.frame().map(|()| runner.allocations()).unwrap()).collect();
            assert_eq!(made[0], made[4]);
            block_on(galaxy.picture.read()).unwrap()
        },
    );
    assert!(pictures[0].chunks(4).filter(|pixel| pixel[2] > 20).count() > 10_000);
    for picture in &pictures[1..] {
        assert!(picture.iter().zip(&pictures[0]).all(|(a, b)| a.abs_diff(*b) <= 8));
    }
}

#[test]
fn a_buffer_fills_the_storage_that_a_draw_reads() {
    #[shader(vertex)]
    fn vs(#[builtin(vertex_index)] i: u32) -> Vec4 {
        (uvec2(i & 1, i >> 1).as_vec2() * 4.0 - 1.0).extend(0.0).extend(1.0)
    }
    #[shader(fragment)]
    fn fs(
        #[builtin(position)] pixel: Vec4,
        #[storage(group = 0, binding = 0)] words: &[u32],
    ) -> u32 {
        words[words.len() - 1 - pixel.x as usize]
    }
    let gpu = on_gl();
    let count = 16_384 + 3;
    let module = module! { entries: [vs, fs] }.unwrap();
    let format = TextureFormat::R32Uint;
    let pipeline =
        block_on(gpu.pipeline(vs::of(&module), fs::of(&module), &State::new(format))).unwrap();
    let words = gpu.buffer(&vec![0_u32; count]).unwrap();
    let target = gpu.texture(TextureDescriptor::d2([5, 1], format)).unwrap();
    for first in [0, 70] {
        let values: Vec<u32> = (first..).take(count).collect();
        reversed::launch(&gpu.runner().unwrap(), count, &values).unwrap().copy_to(&words).unwrap();
        gpu.pass([target.load()]).unwrap().draw(&pipeline, 0..3, bind! { words: &words }).unwrap();
        assert_eq!(block_on(target.read_as::<u32>()).unwrap(), values[..5]);
    }

    each_route(|other| {
        let copy = |count| {
            other
                .upload(&vec![0_u32; count])
                .unwrap()
                .copy_to(&words)
                .map_err(|error| error.to_string())
        };
        assert!(copy(3).unwrap_err().contains("is given 3"));
        assert_eq!(
            copy(count).is_err_and(|why| why.contains("of another device")),
            other.route() != Route::Cpu
        );
    });
}
