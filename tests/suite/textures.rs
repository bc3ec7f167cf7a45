//! Textures read the same through WGSL and through GLSL's joined samplers.

use crate::rig::*;
use typeshade::builder::*;
use typeshade::glsl::TextureSource;
use typeshade::prelude::*;

/// A texture whose texel at (x, y, z) of level `l` is `texel(x + 10 y + 40 z + 100 l)`.
fn numbered(
    format: Format,
    size: UVec3,
    levels: u32,
    volume: bool,
    texel: fn(u32) -> Vec<u8>,
) -> TextureData {
    let mut data = TextureData { format, size, levels: Vec::new() };
    for level in 0..levels {
        let UVec3 { x: w, y: h, z: d } = data.level_size(level, volume);
        let numbers =
            (0..w * h * d).map(|at| at % w + at / w % h * 10 + at / (w * h) * 40 + level * 100);
        data.levels.push(numbers.flat_map(texel).collect());
    }
    data
}

fn colour(size: UVec3, levels: u32, volume: bool) -> TextureData {
    numbered(Format::Rgba8Unorm, size, levels, volume, |number| vec![number as u8; 4])
}

fn depth(size: UVec3) -> TextureData {
    numbered(Format::Depth16Unorm, size, 1, false, |number| {
        (number as u16 * 257).to_le_bytes().into()
    })
}

/// The number in a texel.
fn number(texel: Expr<Vec4>) -> Expr<f32> {
    (texel.x() * 255.0).round()
}

fn samplers() -> Inputs {
    let nearest = Sampler::default();
    Inputs::new()
        .sampler("nearest", nearest)
        .sampler("wrapping", Sampler { repeat: true, ..nearest })
        .sampler("less", ComparisonSampler::default())
}

#[track_caller]
fn assert_reads(
    mut m: ModuleBuilder,
    inputs: Inputs,
    expected: &[f32],
    reads: impl FnOnce() -> Vec<Expr<f32>>,
) -> Module {
    full_screen(&mut m);
    m.fragment("fs", || {
        let (at, reads) = (builtin::position().x().cast::<u32>(), reads());
        let each = (0_u32..).zip(reads.iter().map(|read| read.named("read")).collect::<Vec<_>>());
        each.fold(Expr::from(-1.0), |found, (index, read)| at.eq(index).select(read, found))
            .splat::<Vec4>()
    });
    let (module, expected) =
        (m.finish().unwrap(), expected.iter().copied().map(Vec4::splat).collect::<Vec<_>>());
    assert_draws(&module, Draw::new(uvec2(expected.len() as u32, 1), 3), &inputs, &expected);
    module
}

#[test]
fn one_texture_has_a_unit_for_each_sampler() {
    let mut m = ModuleBuilder::new();
    let image = m.texture::<Texture2d>("image", (0, 0));
    let (nearest, wrapping) = (m.sampler("nearest", (0, 1)), m.sampler("wrapping", (0, 2)));
    let read =
        m.function("read", ["image", "how"], |image: Expr<Texture2d>, how: Expr<Sampler>| {
            number(image.sample(how, vec2(1.3, 0.6)))
        });
    let inputs = samplers().texture("image", colour(uvec3(4, 4, 1), 1, false));
    let module = assert_reads(m, inputs, &[23.0, 21.0, 4.0], || {
        vec![read.call(image, nearest), read.call(image, wrapping), image.size().x().cast::<f32>()]
    });
    let plan = module.glsl().unwrap().bindings.textures;
    let pair = |binding| TextureSource::Pair {
        texture: (0, 0).into(),
        sampler: Some((0, binding).into()),
    };
    let units: Vec<_> =
        plan.iter().map(|unit| (unit.name.as_str(), unit.unit, unit.source)).collect();
    assert_eq!(units, [("image_nearest", 0, pair(1)), ("image_wrapping", 1, pair(2))]);
}

#[test]
fn levels_offsets_and_gradients() {
    let mut m = ModuleBuilder::new();
    let (image, nearest) = (m.texture::<Texture2d>("image", (0, 0)), m.sampler("nearest", (0, 1)));
    let inputs = samplers().texture("image", colour(uvec3(4, 4, 1), 3, false));
    assert_reads(m, inputs, &[12.0, 101.0, 111.0, 200.0, 101.0, 110.0, 33.0, 3.0, 2.0], || {
        let (uv, moving) = (vec2(0.1, 0.1), builtin::position().xy() * 0.001 + 0.1);
        vec![
            number(image.sample(nearest, Offset(uv, ivec2(2, 1)))),
            number(image.sample_level(nearest, vec2(0.9, 0.1), 1.0)),
            number(image.sample_level(nearest, Offset(uv, IVec2::ONE), 1.0)),
            number(image.sample_bias(nearest, moving, 12.0)),
            number(image.sample_grad(
                nearest,
                Offset(uv, IVec2::X),
                vec2(0.5, 0.0),
                vec2(0.0, 0.5),
            )),
            number(image.load(UVec2::Y, 1_u32)),
            number(image.sample_base_clamp_to_edge(nearest, Vec2::splat(7.0))),
            image.levels().cast::<f32>(),
            image.size_at(1).y().cast::<f32>(),
        ]
    });
}

#[test]
fn arrays_volumes_and_cubes() {
    let mut m = ModuleBuilder::new();
    let (array, volume) =
        (m.texture::<Texture2dArray>("array", (0, 0)), m.texture::<Texture3d>("volume", (0, 1)));
    let (cube, nearest) = (m.texture::<TextureCube>("cube", (2, 0)), m.sampler("nearest", (2, 1)));
    let inputs = samplers()
        .texture("array", colour(uvec3(2, 2, 3), 2, false))
        .texture("volume", colour(uvec3(2, 2, 4), 2, true))
        .texture("cube", colour(uvec3(2, 2, 6), 1, false));
    assert_reads(m, inputs, &[81.0, 140.0, 3.0, 130.0, 140.0, 4.0, 171.0, 2.0], || {
        vec![
            number(array.sample(nearest, Layer(vec2(0.9, 0.1), 2))),
            number(array.load(Layer(IVec2::ZERO, 1_u32), 1)),
            array.layers().cast::<f32>(),
            number(volume.sample(nearest, vec3(0.1, 0.9, 0.9))),
            number(volume.load(IVec3::Z, 1)),
            volume.size().z().cast::<f32>(),
            number(cube.sample(nearest, vec3(0.5, -0.5, 1.0))),
            cube.size().x().cast::<f32>(),
        ]
    });
}

#[test]
fn depth_reads_with_and_without_comparison() {
    let mut m = ModuleBuilder::new();
    let (flat, array) = (
        m.texture::<Texture2d<Depth>>("flat", (0, 0)),
        m.texture::<Texture2dArray<Depth>>("array", (0, 1)),
    );
    let cube = m.texture::<TextureCube<Depth>>("cube", (0, 2));
    let (nearest, less) = (m.sampler("nearest", (1, 0)), m.comparison_sampler("less", (1, 1)));
    let inputs = samplers()
        .texture("flat", depth(uvec3(2, 2, 1)))
        .texture("array", depth(uvec3(2, 2, 2)))
        .texture("cube", depth(uvec3(1, 1, 6)));
    assert_reads(m, inputs, &[11.0, 10.0, 1.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0], || {
        let (near, far, between) = (Vec2::splat(0.1), Vec2::splat(0.9), 45.0 / 255.0);
        vec![
            flat.sample(nearest, far) * 255.0,
            flat.load(IVec2::Y, 0) * 255.0,
            flat.sample_level(nearest, vec2(0.9, 0.1), 0) * 255.0,
            flat.sample_compare(less, far, 5.0 / 255.0),
            flat.sample_compare_level(less, near, 5.0 / 255.0),
            array.sample_compare(less, Offset(Layer(near, 1), IVec2::Y), between),
            array.sample_compare_level(less, Layer(near, 1), between),
            array.sample_compare_level(less, Offset(Layer(near, 1), IVec2::Y), between),
            cube.sample_compare_level(less, Vec3::Y, between),
            cube.sample_compare(less, Vec3::NEG_X, between),
        ]
    });
}

#[test]
fn large_floats_and_integers_come_through_unchanged() {
    let mut m = ModuleBuilder::new();
    let (floats, integers) =
        (m.texture::<Texture2d>("floats", (0, 0)), m.texture::<Texture2d<i32>>("integers", (0, 1)));
    let one = |format, bytes| TextureData { format, size: UVec3::ONE, levels: vec![bytes] };
    let inputs = Inputs::new()
        .texture("floats", one(Format::R32Float, 1_234_567.5_f32.to_le_bytes().into()))
        .texture(
            "integers",
            one(Format::Rgba32Sint, typeshade::encode(&ivec4(0, -16_777_215, 0, 0)).unwrap()),
        );
    assert_reads(m, inputs, &[1_234_567.5, -16_777_215.0], || {
        vec![floats.load(IVec2::ZERO, 0).x(), integers.load(IVec2::ZERO, 0).y().cast::<f32>()]
    });
}
