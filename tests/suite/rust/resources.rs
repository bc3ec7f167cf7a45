//! Textures, atomics and the intrinsics that need a GPU.

use crate::rig::*;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering::Relaxed};
use typeshade::data::{self, Contents, Multisampled, Shape, Storage, Texture, access, format};
use typeshade::prelude::*;

#[shader(vertex)]
pub fn vs(#[builtin(vertex_index)] i: u32) -> Vec4 {
    (uvec2(i & 1, i >> 1).as_vec2() * 4.0 - 1.0).extend(0.5).extend(1.0)
}

/// The same random texels for the CPU and for a driver.
fn texture<D: Shape, C: Contents>(
    size: UVec3,
    levels: u32,
    volume: bool,
) -> (Texture<D, C>, TextureData) {
    let (mut random, is_depth) = (fastrand::Rng::with_seed(3), size_of::<C::Texel>() == 4);
    let format = if is_depth { Format::Depth16Unorm } else { Format::Rgba8Unorm };
    let (mut data, mut texels) = (TextureData { format, size, levels: Vec::new() }, Vec::new());
    for level in 0..levels {
        let (count, mut bytes) = (data.level_size(level, volume).element_product(), Vec::new());
        let mut channel = || {
            let byte = random.u8(..);
            bytes.extend(std::iter::repeat_n(byte, 1 + usize::from(is_depth)));
            (f32::from(byte) / 255.0).to_bits()
        };
        texels.push((0..count).map(|_| C::Texel::read_words(&mut channel)).collect());
        data.levels.push(bytes);
    }
    (Texture::new(size, texels), data)
}

#[derive(BindGroup)]
struct Maps<'a> {
    #[texture(binding = 0)]
    flat: &'a Texture2d,
    #[texture(binding = 1)]
    stack: &'a Texture2dArray,
    #[texture(binding = 2)]
    volume: &'a Texture3d,
    #[texture(binding = 3)]
    sky: &'a TextureCube,
    #[texture(binding = 4)]
    depth: &'a Texture2d<Depth>,
    #[sampler(binding = 5)]
    nearest: &'a Sampler,
    #[sampler(binding = 6)]
    smooth: &'a Sampler,
    #[sampler(binding = 7)]
    less: &'a ComparisonSampler,
}

#[shader]
fn blurred(map: &Texture2d, sampler: &Sampler, uv: Vec2) -> Vec4 {
    map.sample_level(sampler, uv, 0.0).midpoint(map.sample_level(sampler, uv, 1.0))
}

/// Runs `fs` of a module for each pixel natively, and on the CPU with `reference`.
fn assert_same_pixels(
    module: impl Fn() -> Module,
    rows: u32,
    glsl: bool,
    reference: impl Fn(Vec4, &Maps) -> Vec4,
) {
    let ((flat, flat_data), (stack, stack_data)) =
        (texture(uvec3(4, 4, 1), 2, false), texture(uvec3(2, 2, 3), 1, false));
    let ((volume, volume_data), (sky, sky_data)) =
        (texture(uvec3(2, 4, 2), 1, true), texture(uvec3(2, 2, 6), 1, false));
    let (depth, depth_data) = texture(uvec3(4, 4, 1), 1, false);
    let (nearest, smooth, less) =
        (Sampler::default(), Sampler { linear: true, repeat: true }, ComparisonSampler::default());
    let maps = Maps {
        flat: &flat,
        stack: &stack,
        volume: &volume,
        sky: &sky,
        depth: &depth,
        nearest: &nearest,
        smooth: &smooth,
        less: &less,
    };
    let (module, mut inputs) = (module(), Inputs::new());
    let is_bound = |name| module.reflect().bindings().any(|binding| &*binding.name == name);
    for (name, data) in [
        ("flat", flat_data),
        ("stack", stack_data),
        ("volume", volume_data),
        ("sky", sky_data),
        ("depth", depth_data),
    ] {
        inputs = if is_bound(name) { inputs.texture(name, data) } else { inputs };
    }
    for (name, sampler) in [
        ("nearest", nearest.into()),
        ("smooth", smooth.into()),
        ("less", crate::rig::SamplerSettings::from(less)),
    ] {
        inputs = if is_bound(name) { inputs.sampler(name, sampler) } else { inputs };
    }
    let draw = Draw::new(uvec2(8, rows), 3);
    let expected: Vec<_> = (0..8 * rows)
        .map(|at| reference((uvec2(at % 8, at / 8).as_vec2() + 0.5).extend(0.5).extend(1.0), &maps))
        .collect();
    valid_wgsl(&module);
    let results = match glsl {
        true => {
            (
                valid_glsl(&module),
                natively(|device| pixels(device, &module, draw, &inputs)).to_vec(),
            )
                .1
        }
        false => vec![("wgpu".into(), pixels(&on_wgpu(), &module, draw, &inputs))],
    };
    for (driver, found) in results {
        for (at, (found, expected)) in found.iter().zip(&expected).enumerate() {
            assert!(
                found.abs_diff_eq(*expected, 0.012),
                "row {} on {driver}: {found}, not {expected}",
                at / 8
            );
        }
    }
}

#[test]
fn loads_and_explicit_levels_run_on_the_cpu_too() {
    #[shader(fragment)]
    fn fs(#[builtin(position)] pixel: Vec4, #[group(0)] maps: &Maps) -> Vec4 {
        let (x, uv) = (pixel.x as u32, vec2(pixel.x * 0.17 - 0.2, pixel.x * 0.11 + 0.02));
        match pixel.y as u32 {
            0 => maps.flat.load(uvec2(x % 4, x / 4), 0) - maps.flat.load(ivec2(1, 0), x % 2),
            1 => {
                maps.stack.load((uvec2(x % 2, 1), x % 3), 0)
                    - maps.volume.load(uvec3(1, x % 4, x / 4), 0)
            }
            2 => maps.flat.sample_level(maps.nearest, uv, 0.0),
            3 => blurred(maps.flat, maps.smooth, uv),
            4 => maps.flat.sample_level(maps.smooth, uv, 0.25),
            5 => maps.flat.sample_level_offset(maps.smooth, uv, 0.0, ivec2(1, -2)),
            6 => maps.flat.sample_grad(maps.smooth, uv, vec2(0.5, 0.0), vec2(0.0, 0.5)),
            7 => maps.stack.sample_level(maps.smooth, (uv, x % 3), 0.0),
            8 => maps.volume.sample_level(maps.smooth, uv.extend(0.4), 0.0),
            9 => maps.sky.sample_level(
                maps.nearest,
                vec3(pixel.x.sin(), (pixel.x * 2.3).cos(), pixel.x * 0.3 - 1.1),
                0.0,
            ),
            10 => Vec4::splat(maps.depth.sample_compare_level(maps.less, uv, 0.5)),
            _ => maps
                .flat
                .size()
                .extend(maps.flat.size_at(1).x)
                .extend(maps.stack.layers())
                .as_vec4(),
        }
    }
    assert_same_pixels(|| module! { entries: [vs, fs] }.unwrap(), 12, true, fs);
}

#[test]
fn gathers_run_on_the_cpu_too() {
    #[shader(fragment)]
    fn fs(#[builtin(position)] pixel: Vec4, #[group(0)] maps: &Maps) -> Vec4 {
        let uv = vec2(pixel.x * 0.17 - 0.2, pixel.x * 0.11 + 0.02);
        match pixel.y as u32 {
            0 => maps.flat.gather(maps.nearest, uv, 2),
            1 => maps.depth.gather_depth(maps.nearest, uv),
            2 => maps.depth.gather_compare(maps.less, uv, 0.5),
            _ => Vec4::splat(maps.flat.levels() as f32),
        }
    }
    assert_same_pixels(|| module! { entries: [vs, fs] }.unwrap(), 4, false, fs);
}

#[test]
fn implicit_levels_and_derivatives() {
    #[shader(fragment)]
    fn fs(#[builtin(position)] pixel: Vec4, #[group(0)] maps: &Maps) -> Vec4 {
        let (uv, ramp) = (pixel.xy() / 8.0, pixel.x * 2.0 - pixel.y * 3.0);
        [
            maps.flat.sample(maps.smooth, uv),
            maps.flat.sample_bias(maps.smooth, uv, 4.0),
            maps.flat.sample_offset(maps.smooth, uv, IVec2::X),
            Vec4::splat(maps.depth.sample_compare(maps.less, uv, 0.5)),
            vec4(dpdx(ramp), dpdy(ramp), fwidth(ramp), sdf::coverage(ramp * 100.0 + 5000.0)),
            vec4(
                dpdx_coarse(ramp),
                dpdy_coarse(ramp),
                fwidth_coarse(ramp),
                dpdx_fine(ramp) + dpdy_fine(ramp) + fwidth_fine(ramp),
            ),
        ][pixel.y as usize]
    }
    assert_same_pixels(
        || module! { entries: [vs, fs] }.unwrap(),
        6,
        true,
        |pixel, maps| {
            let uv = pixel.xy() / 8.0;
            [
                maps.flat.sample_level(maps.smooth, uv, 0.0),
                maps.flat.sample_level(maps.smooth, uv, 1.0),
                maps.flat.sample_level_offset(maps.smooth, uv, 0.0, IVec2::X),
                Vec4::splat(maps.depth.sample_compare_level(maps.less, uv, 0.5)),
                vec4(2.0, -3.0, 5.0, 0.0),
                vec4(2.0, -3.0, 5.0, 4.0),
            ][pixel.y as usize]
        },
    );
}

#[test]
fn storage_and_multisampled_textures() {
    type Canvas = Texture2d<Storage<format::R32Float, access::ReadWrite>>;

    #[shader(compute, workgroup_size = [8, 8])]
    fn resolve(
        #[builtin(global_invocation_id)] id: UVec3,
        #[texture(group = 0, binding = 0)] source: &Texture2d<Multisampled>,
        #[texture(group = 0, binding = 1)] canvas: &mut Canvas,
    ) {
        let sum: Vec4 = (0..source.samples()).map(|sample| source.load(id.xy(), sample)).sum();
        canvas.write(id.xy(), canvas.read(id.xy()) + sum);
    }

    valid_wgsl(&module! { targets: [Wgsl], entries: [resolve] }.unwrap());
    let mut canvas = Canvas::new(UVec3::ONE, vec![vec![Vec4::X]]);
    resolve(UVec3::ZERO, &data::Texture::new(UVec3::ONE, vec![vec![Vec4::X]; 4]), &mut canvas);
    assert_eq!(canvas.read(UVec2::ZERO), Vec4::X * 5.0);
}

#[track_caller]
fn dispatched(module: &Module, inputs: &Inputs) -> Vec<u32> {
    valid_wgsl(module);
    typeshade::decode_slice(
        &on_wgpu().run_compute(module, "main", UVec3::ONE, inputs).unwrap()["out"],
    )
    .unwrap()
}

#[test]
fn atomics_and_packed_integers_run_on_the_cpu_too() {
    #[derive(GpuType)]
    struct Counters {
        signed: AtomicI32,
        bits: [AtomicU32; 2],
    }

    #[shader]
    fn shuffle(cell: &AtomicU32) -> [u32; 4] {
        [
            cell.fetch_or(0xf0, Relaxed),
            cell.fetch_and(0x3c, Relaxed),
            cell.fetch_xor(0xff, Relaxed),
            cell.swap(9, Relaxed),
        ]
    }

    #[shader(compute, workgroup_size = 1)]
    fn main(
        #[storage(group = 0, binding = 0)] counters: &Counters,
        #[storage(group = 0, binding = 1)] out: &mut [u32],
    ) {
        let Counters { signed, bits } = counters;
        let first = [
            signed.fetch_add(5, Relaxed),
            signed.fetch_sub(20, Relaxed),
            signed.fetch_max(-3, Relaxed),
            signed.fetch_min(-9, Relaxed),
        ];
        bits[0].store(signed.load(Relaxed) as u32, Relaxed);
        let tried = [
            bits[0].compare_exchange(1, 2, Relaxed, Relaxed).err().unwrap_or(0),
            bits[0].compare_exchange(-9_i32 as u32, 2, Relaxed, Relaxed).unwrap_or(0),
            bits[0].compare_exchange_weak(3, 4, Relaxed, Relaxed).is_ok() as u32,
            bits[0].load(Relaxed),
        ];
        let (lanes, word) = (IVec4::from(first) * 40, tried[0] ^ 0x1234_0000);
        let packed = [
            pack4x_i8(lanes),
            pack4x_u8(lanes.as_uvec4()),
            pack4x_i8_clamp(lanes),
            pack4x_u8_clamp(lanes.as_uvec4()),
        ];
        let unpacked = [
            unpack4x_i8(word).y as u32,
            unpack4x_u8(word).w,
            dot4_i8_packed(word, packed[0]) as u32,
            dot4_u8_packed(word, word),
        ];
        for (row, words) in
            [first.map(|n| n as u32), tried, shuffle(&bits[1]), packed, unpacked].iter().enumerate()
        {
            for (column, &word) in words.iter().enumerate() {
                out[row * 4 + column] = word;
            }
        }
    }

    let counters = || Counters { signed: 2.into(), bits: [0.into(), 6.into()] };
    let (inputs, mut expected) =
        (Inputs::new().value("counters", &counters()).slice("out", &[0; 20]), [0; 20]);
    main(&counters(), &mut expected);
    assert_eq!(dispatched(&module! { entries: [main] }.unwrap(), &inputs), expected);
}

#[test]
fn workgroups_and_subgroups() {
    #[shader(compute, workgroup_size = width)]
    fn main(
        #[builtin(local_invocation_index)] lane: u32,
        #[overridable(default = 4, id = 3)] width: u32,
        #[workgroup] count: &AtomicU32,
        #[workgroup] shared: &mut u32,
        #[storage(group = 0, binding = 0)] out: &mut [[u32; 26]],
    ) {
        count.fetch_add(lane, Relaxed);
        if lane == 0 {
            *shared = width;
        }
        storage_barrier();
        let n = lane + 1;
        out[lane as usize] = [
            workgroup_uniform_load(shared),
            count.load(Relaxed),
            subgroup_elect() as u32,
            subgroup_all(n < 4) as u32,
            subgroup_any(n == 4) as u32,
            subgroup_ballot(n & 1 == 0).x,
            subgroup_add(n),
            subgroup_exclusive_add(n),
            subgroup_inclusive_add(n),
            subgroup_mul(n),
            subgroup_exclusive_mul(n),
            subgroup_inclusive_mul(n),
            subgroup_min(n),
            subgroup_max(n),
            subgroup_and(n + 8),
            subgroup_or(n),
            subgroup_xor(n),
            subgroup_broadcast(n, 1),
            subgroup_broadcast_first(n),
            subgroup_shuffle(n, 3 - lane),
            subgroup_shuffle_up(n, 2),
            subgroup_shuffle_down(n, 1),
            subgroup_shuffle_xor(n, 3),
            quad_broadcast(n, 3),
            quad_swap_x(n) * 10 + quad_swap_y(n),
            quad_swap_diagonal(n),
        ];
    }

    let found = dispatched(
        &module! { targets: [Wgsl], entries: [main] }.unwrap(),
        &Inputs::new().slice("out", &[[0_u32; 26]; 4]),
    );
    let third_lane =
        [4, 6, 0, 0, 1, 0b1010, 10, 3, 6, 24, 2, 6, 1, 4, 8, 7, 4, 2, 1, 2, 1, 4, 2, 4, 41, 2];
    assert_eq!(found[52..78], third_lane);
}

#[test]
fn what_needs_a_gpu_says_so_on_the_cpu() {
    let (map, _) = texture::<data::shape::D2, f32>(UVec3::ONE, 1, false);
    let calls: [(&str, &(dyn Fn() + std::panic::RefUnwindSafe)); 6] = [
        ("dpdx", &|| _ = dpdx(1.0)),
        ("discard", &|| discard()),
        ("texture_barrier", &texture_barrier),
        ("subgroup_min", &|| _ = sdf::nearest_in_subgroup(1.0)),
        ("sample", &|| _ = map.sample(&Sampler::default(), Vec2::ZERO)),
        ("raw!", &|| raw!("wgsl" => "")),
    ];
    for (name, call) in calls {
        let message = *std::panic::catch_unwind(call).unwrap_err().downcast::<String>().unwrap();
        assert_eq!(
            message,
            format!(
                "`{name}` has no meaning in a single call on the CPU; run this shader on a GPU"
            )
        );
    }
}
