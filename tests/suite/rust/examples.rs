//! The examples draw what their own functions compute on the CPU.

use crate::rig::*;
use crate::shaders::{pbr, ray_march};
use sdf::{Blend, Ground, Sphere};
use typeshade::prelude::*;

#[test]
fn the_ray_marcher() {
    let shapes = Blend {
        first: Sphere { center: Vec3::Y * 0.3, radius: 0.5 },
        second: ray_march::Torus { radius: 0.9, tube: 0.2 },
        reach: 0.3,
    };
    let (scene, size) = (Blend { first: shapes, second: Ground(-0.4), reach: 0.1 }, uvec2(48, 32));
    let inputs = Inputs::new().value("size", &size.as_vec2()).value("scene", &scene);
    let pictures = natively(|device| {
        pixels(device, &ray_march::module().unwrap(), Draw::new(size, 3), &inputs)
    });
    let pairs = pictures[0].1.iter().zip(&pictures[1].1);
    assert_eq!(pairs.filter(|(a, b)| !a.abs_diff_eq(**b, 1.0 / 255.0)).count(), 0);
    for (driver, found) in pictures {
        let differs = |(at, found): &(u32, Vec4)| {
            let pixel = (uvec2(at % size.x, at / size.x).as_vec2() + 0.5).extend(0.0).extend(1.0);
            !ray_march::fs(pixel, size.as_vec2(), &scene).abs_diff_eq(*found, 0.01)
        };
        // A ray that grazes a shape can end either way.
        let count = (0..).zip(found).filter(differs).count();
        assert!(count <= 3, "{count} pixels differ on {driver}");
    }
}

#[test]
fn the_mesh_is_lit_but_for_its_shadow() {
    let sun = pbr::Sun {
        to_clip: Mat4::IDENTITY,
        direction: vec3(0.6, 0.0, -0.8),
        color: Vec3::splat(3.0),
    };
    let frame = pbr::Frame { to_clip: Mat4::IDENTITY, eye: Vec3::NEG_Z * 2.0, ambient: 0.1, sun };
    let material = pbr::Material { tint: vec3(1.0, 0.5, 0.25), metallic: 0.3, roughness: 0.5 };
    // Something is in front of the left half.
    let depths = (0..16).flat_map(|x| [if x < 8 { 0 } else { 255 }; 2]).collect();
    let inputs = Inputs::new()
        .slice("position", &[vec3(-1.0, -1.0, 0.5), vec3(3.0, -1.0, 0.5), vec3(-1.0, 3.0, 0.5)])
        .slice("normal", &[Vec3::NEG_Z; 3])
        .slice("uv", &[Vec2::ZERO; 3])
        .value("frame", &frame)
        .value("material", &material)
        .texture(
            "albedo_map",
            TextureData {
                format: Format::Rgba8Unorm,
                size: UVec3::ONE,
                levels: vec![vec![255; 4]],
            },
        )
        .sampler("bilinear", Sampler::default());
    let shadowed = (inputs.clone().sampler("compare", ComparisonSampler::default())).texture(
        "shadow_map",
        TextureData { format: Format::Depth16Unorm, size: uvec3(16, 1, 1), levels: vec![depths] },
    );

    let color = |x: f32, visibility: f32| {
        let view = (frame.eye - vec3(x, 0.0, 0.5)).normalize();
        let direct =
            sun.color * material.reflectance(material.tint, Vec3::NEG_Z, view, sun.direction);
        (material.tint * frame.ambient + direct * visibility).extend(1.0)
    };
    let draw = Draw::new(uvec2(2, 1), 3);
    crate::drawing::same_picture(&pbr::module().unwrap(), Draw::new(uvec2(32, 32), 3), &shadowed);
    assert_draws(&pbr::module().unwrap(), draw, &shadowed, &[color(-0.5, 0.0), color(0.5, 1.0)]);
    assert_draws(&pbr::unshadowed().unwrap(), draw, &inputs, &[color(-0.5, 1.0), color(0.5, 1.0)]);
}
