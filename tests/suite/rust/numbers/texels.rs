//! The edges of textures.

use super::*;

#[kernel]
fn load(i: usize, places: &[IVec3], texture: &Texture2d) -> Vec4 {
    texture.load(places[i].xy(), places[i].z as u32)
}

#[kernel]
fn load_layer(i: usize, places: &[IVec3], texture: &Texture2dArray) -> Vec4 {
    texture.load((places[i].xy(), places[i].z as u32), 0)
}

#[kernel]
fn size(level: u32, texture: &Texture2d) -> UVec2 {
    texture.size_at(level)
}

#[kernel]
fn sample(i: usize, directions: &[Vec3], cube: &TextureCube, sampler: &Sampler) -> f32 {
    cube.sample_level(sampler, directions[i], 0.0).x
}

fn numbered(count: u32) -> Vec<Vec4> {
    (1..=count).map(|number| Vec4::splat(number as f32)).collect()
}

#[test]
fn a_load_outside_a_texture_is_zero() {
    let range = || [i32::MIN, -1, 0, 1, 2, 3, 4, 1 << 16].into_iter();
    let places: Vec<_> = range()
        .flat_map(|x| range().flat_map(move |y| range().map(move |z| ivec3(x, y, z))))
        .collect();

    let texture = Texture2d::new(uvec3(4, 2, 1), vec![numbered(8), numbered(2)]);
    let expected: Vec<_> = (0..places.len()).map(|i| load(i, &places, &texture)).collect();
    assert_eq!(expected.iter().filter(|&&texel| texel != Vec4::ZERO).count(), 8 + 2);
    assert_exactly(&places, &expected, |runner| {
        load::launch(runner, places.len(), &places, &texture)
    });

    let levels = Vec::from_iter(0..40);
    let expected: Vec<_> = levels.iter().map(|&level| size(level, &texture)).collect();
    assert_exactly(&levels, &expected, |runner| size::launch(runner, levels.len(), &texture));

    let layers = Texture2dArray::new(uvec3(2, 2, 3), vec![numbered(12)]);
    let expected: Vec<_> = (0..places.len()).map(|i| load_layer(i, &places, &layers)).collect();
    assert_exactly(&places, &expected, |runner| {
        load_layer::launch(runner, places.len(), &places, &layers)
    });
}

#[test]
fn the_faces_of_a_cube_blend_at_its_edges_and_corners() {
    let texels = Floats::sample(24, |r| Vec4::splat(r.between(0.0, 1.0)));
    let cube = TextureCube::new(uvec3(2, 2, 6), vec![texels]);
    let sampler = Sampler { linear: true, repeat: false };
    let directions = Floats::sample(4096, |r| [0; 3].map(|_| r.between(-1.0, 1.0)).into());
    let found =
        on_gpus(|runner| sample::launch(runner, directions.len(), &directions, &cube, &sampler));
    for (route, found) in GPUS.into_iter().zip(found) {
        let errors =
            (0..found.len()).map(|i| (found[i] - sample(i, &directions, &cube, &sampler)).abs());
        let worst = errors.fold(0.0, f32::max);
        // A GPU's blending weights may have as few as eight bits.
        assert!(worst < 0.01, "{route:?} is {worst} off");
    }
}
