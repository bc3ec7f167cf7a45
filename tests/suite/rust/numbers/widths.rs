//! Integers of 8, 16 and 64 bits, beyond their methods.

use std::num::Wrapping;
use typeshade::glam::*;
use typeshade::prelude::*;

fn words() -> Vec<(u32, u32)> {
    let edges = [0, 1, 127, 128, 255, 256, 32_767, 32_768, 65_535, 0x8000_0000, u32::MAX];
    let mut random = fastrand::Rng::with_seed(9);
    let random = (0..100).map(|_| (random.u32(..), random.u32(..)));
    edges.into_iter().flat_map(|a| edges.map(|b| (a, b))).chain(random).collect()
}

#[test]
#[allow(clippy::type_complexity)]
fn operators_wrap() {
    exactly!(words(), |(a, b) = (u32, u32)| -> ([Wrapping<u8>; 4], [Wrapping<i16>; 4], [u8; 3], Wrapping<i64>) {
        let (x, y) = (Wrapping(a as u8), Wrapping(b as u8));
        let (p, mut q) = (Wrapping(a as i16), Wrapping(b as i16));
        q *= p;
        q += 3;
        (
            [x + y, x - y, -x * !y, x << b as usize],
            [q, -p, p >> b as usize, p / (q | Wrapping(1))],
            [!x.0, x.0 << (b % 8), (x.0 == b'a') as u8],
            Wrapping(a as i32 as i64) * Wrapping(-0x1_0000_0001),
        )
    });
}

#[test]
fn casts_and_conversions() {
    exactly!(words(), |(a, b) = (u32, u32)| -> ([i64; 6], [Option<i64>; 3], [f32; 2]) {
        let float = (a as i32 >> 20) as f32 * 0.25;
        (
            [
                a as i8 as u16 as i64,
                i64::from(float as u8) + i64::from(float as i8),
                (float * 1.152_921_5e18) as i64,
                (float * 1.152_921_5e18) as u64 as i64,
                (a as isize - b as isize) as i64,
                (a as i16 as usize) as i64,
            ],
            [
                u8::try_from(a as i32).ok().map(i64::from),
                i32::try_from(u64::from(a) << (b % 2)).ok().map(i64::from),
                u16::try_from(a as i8).ok().map(i64::from),
            ],
            [f32::from(a as i16), ((a as i32 as i64) << 20) as f32],
        )
    });
}

#[test]
fn bytes_and_ranges() {
    exactly!(words(), |(a, b) = (u32, u32)| -> (u16, bool, i64, u8, [u8; 4]) {
        let bytes = a.to_be_bytes();
        let pair: Result<[u8; 2], _> = bytes[..b as usize % 4].try_into();
        (
            u16::from_le_bytes(bytes[b as usize % 3..][..2].try_into().unwrap()),
            pair.is_ok(),
            (-3..i64::from(a % 7)).map(|n| n << 33).sum(),
            (250..=255_u8).rev().map(|n| n % 3 + b"abc"[b as usize % 3] % 8).sum(),
            (a as u16 as f32).to_le_bytes(),
        )
    });
}

#[test]
fn vectors() {
    exactly!(words(), |(a, b) = (u32, u32)| -> (U8Vec4, I16Vec2, I64Vec3, U64Vec2, [u32; 2]) {
        let color = U8Vec4::from_array(a.to_le_bytes());
        let place = i16vec2(a as i16, b as i16);
        let far = ivec3(a as i32, b as i32, -7).as_i64vec3();
        (
            color.saturating_add(U8Vec4::splat(b as u8)).wrapping_mul(color.wzyx()),
            place.saturating_sub(place.yx()).max(I16Vec2::NEG_ONE),
            (far * 3).abs().min(far.zxy() << 4) / 5,
            U64Vec2::select(place.cmplt(I16Vec2::ZERO), U64Vec2::MAX, uvec2(a, b).as_u64vec2() * 9),
            [(color / 4).manhattan_distance(U8Vec4::ONE).into(), (color.as_vec4() * 1.5).as_u8vec4().x.into()],
        )
    });
}

#[test]
fn every_vector_converts() {
    exactly!(words(), |(a, b) = (u32, u32)| -> (IVec2, IVec3, IVec4) {
        let v = uvec4(a, b, !a, a ^ b);
        (
            v.xy().as_i64vec2().as_u16vec2().as_i16vec2().as_i8vec2().as_u8vec2().as_ivec2(),
            v.xyz().as_u64vec3().as_u16vec3().as_dvec3().as_i16vec3().as_u8vec3().as_i8vec3().as_ivec3(),
            v.as_i16vec4().as_i64vec4().as_dvec4().as_u64vec4().as_u16vec4().as_i8vec4().as_ivec4(),
        )
    });
}

#[test]
fn a_vertex_holds_narrow_integers_as_they_are() {
    #[derive(Clone, Copy, GpuType)]
    struct Corner {
        position: [i16; 2],
        color: [u8; 4],
        normal: [f32; 3],
    }
    #[shader(vertex)]
    fn vs(corner: Corner) -> Vec4 {
        vec4(
            corner.position[0].into(),
            corner.position[1].into(),
            corner.normal[2],
            corner.color[3].into(),
        )
    }
    #[shader(fragment)]
    fn fs() -> Vec4 {
        Vec4::ONE
    }
    let gpu = typeshade::host::GlDevice::open().unwrap();
    let module = module! { entries: [vs, fs] }.unwrap();
    let corner = [[-2, -2], [6, -2], [-2, 0]].map(|position| Corner {
        position,
        color: [9, 9, 9, 2],
        normal: [0.0; 3],
    });
    let drawn = gpu.picture(
        vs::of(&module),
        fs::of(&module),
        uvec2(1, 2),
        0..3,
        typeshade::host::bind! { corner: &corner[..] },
    );
    let pixels = pollster::block_on(drawn).unwrap();
    assert_eq!(pixels, [0, 0, 0, 0, 255, 255, 255, 255]);
    assert_eq!(module.program().entries[0].promises.vertex_inputs[0].layout.stride, 20);
}

#[test]
fn a_32_bit_cpu_runs_what_has_64_bits_everywhere() {
    #[kernel]
    fn wide(i: usize, seeds: &[u64], scale: f64) -> i64 {
        let mixed = (seeds[i] ^ i as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(7) >> 11;
        (mixed as f64 * scale).sqrt() as i64 / -3 + seeds[(mixed % 4) as usize] as i64
    }
    #[kernel]
    fn truncated(i: usize, seeds: &[u64]) -> usize {
        seeds[i] as usize % 7
    }
    wide::definition().check_32_bits().unwrap();
    assert!(truncated::definition().check_32_bits().is_err());
}

#[test]
fn slices_of_bytes_are_packed() {
    #[kernel]
    fn darker(cell: UVec2, pixels: &[u8], width: u32, by: u8) -> u8 {
        pixels[(cell.y * width + cell.x) as usize].saturating_sub(by)
    }
    #[kernel]
    fn to_the_end(i: usize, pixels: &[u8], signs: &[i16]) -> i16 {
        pixels[i..].iter().map(|&pixel| i16::from(pixel)).sum::<i16>() * signs[i % signs.len()]
    }
    let signs = [1_i16, -1, -2];
    for size in [uvec2(0, 3), uvec2(1, 1), uvec2(7, 3), uvec2(8, 4)] {
        let pixels = Vec::from_iter((0..size.element_product()).map(|at| (at * 37) as u8));
        let dark = Vec::from_iter(pixels.iter().map(|pixel| pixel.saturating_sub(9)));
        let expected = Vec::from_iter((0..dark.len()).map(|i| to_the_end(i, &dark, &signs)));
        let found = super::on_gpus(|runner| {
            let buffer = darker::launch(runner, size, &pixels, size.x, 9)?;
            assert_eq!(
                pollster::block_on(buffer.read_range(pixels.len() / 2..))?,
                dark[pixels.len() / 2..]
            );
            to_the_end::launch(runner, pixels.len(), &buffer, &signs)
        });
        assert_eq!(found, [&expected[..]; 3]);
    }
    let bytes = typeshade::encode_slice(&signs).unwrap();
    assert_eq!(bytes, [1, 0, 255, 255, 254, 255, 0, 0, 3, 0, 0, 0]);
    assert_eq!(typeshade::decode_slice::<i16>(&bytes).unwrap(), signs);
    assert!(typeshade::decode_slice::<i16>(&bytes[4..]).is_err());
}

#[test]
fn a_write_to_a_packed_buffer_keeps_its_length() {
    #[kernel]
    fn total(_: u32, bytes: &[u8]) -> (u32, usize) {
        (bytes.iter().map(|&byte| u32::from(byte)).sum(), bytes.len())
    }
    let found = super::on_gpus(|runner| {
        let bytes = runner.upload(&[1_u8; 6])?;
        bytes.write(4, &[20, 30])?;
        total::launch(runner, 1, &bytes)
    });
    assert_eq!(found, [[(54, 6)]; 3]);

    #[shader(compute, workgroup_size = 1)]
    fn clear(#[storage] bytes: &mut [u8]) {
        bytes[0] = 0;
    }
    let error = module! { entries: [clear] }.unwrap_err();
    assert!(error.to_string().contains("cannot write"), "{error}");
}
