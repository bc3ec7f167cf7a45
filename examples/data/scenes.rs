//! Something for each example module to draw.

use crate::shaders::*;
use sdf::{Blend, Ground, Sphere};
use std::f32::consts::{PI, TAU};
use typeshade::host::{Draw, Format, Inputs, TextureData};
use typeshade::prelude::*;
use typeshade::reflect::Resource;

pub const SIZE: UVec2 = uvec2(256, 256);

/// One draw of the entry `fs`.
pub struct Scene {
    pub name: &'static str,
    pub module: Module,
    pub draw: Draw,
    pub inputs: Inputs,
}

pub fn drawn() -> [Scene; 5] {
    let scene = |name, (draw, inputs)| {
        let example = ALL.iter().find(|example| example.0 == name).expect("it is an example");
        Scene { name, module: example.1().expect("the examples are valid"), draw, inputs }
    };
    [
        scene("ray_march", shapes()),
        scene("pbr", globe()),
        scene("markers", spiral()),
        scene("style_sheet", roads()),
        scene("graph", (Draw::new(SIZE, 3), Inputs::new())),
    ]
}

fn shapes() -> (Draw, Inputs) {
    let (ball, ring) = (
        Sphere { center: Vec3::Y * 0.3, radius: 0.5 },
        ray_march::Torus { radius: 0.9, tube: 0.2 },
    );
    let scene = Blend {
        first: Blend { first: ball, second: ring, reach: 0.3 },
        second: Ground(-0.4),
        reach: 0.1,
    };
    (Draw::new(SIZE, 3), Inputs::new().value("size", &SIZE.as_vec2()).value("scene", &scene))
}

/// Two triangles for each cell of a grid, as positions from 0 to 1.
fn grid(size: UVec2) -> impl Iterator<Item = Vec2> {
    let corners = [uvec2(0, 0), uvec2(1, 0), uvec2(1, 1), uvec2(0, 0), uvec2(1, 1), uvec2(0, 1)];
    (0..size.element_product()).flat_map(move |at| {
        corners.map(|corner| (uvec2(at % size.x, at / size.x) + corner).as_vec2() / size.as_vec2())
    })
}

/// A striped ball, with the shadow of a bar across it.
fn globe() -> (Draw, Inputs) {
    let uvs = Vec::from_iter(grid(uvec2(48, 24)));
    let normals = Vec::from_iter(uvs.iter().map(|uv| {
        Quat::from_rotation_z(0.4)
            * Quat::from_rotation_y(uv.x * TAU)
            * Quat::from_rotation_x(uv.y * PI)
            * Vec3::Y
    }));
    let to_clip = Mat4::from_translation(Vec3::Z * 0.5) * Mat4::from_scale(vec3(0.85, 0.85, 0.4));
    let sun = pbr::Sun { to_clip, direction: vec3(-0.48, 0.6, -0.64), color: Vec3::splat(3.2) };
    let stripes =
        (0..16).flat_map(|x| if x % 4 < 2 { [230, 120, 50, 255] } else { [240, 230, 210, 255] });
    let depths = (0..64).flat_map(|x| [if (38..44).contains(&x) { 0 } else { 255 }; 2]);
    let row = |format, width, bytes| TextureData {
        format,
        size: uvec3(width, 1, 1),
        levels: vec![bytes],
    };
    let inputs = Inputs::new()
        .slice("position", &normals)
        .slice("normal", &normals)
        .slice("uv", &uvs)
        .value("frame", &pbr::Frame { to_clip, eye: Vec3::NEG_Z * 4.0, ambient: 0.15, sun })
        .value("material", &pbr::Material { tint: Vec3::ONE, metallic: 0.1, roughness: 0.4 })
        .texture("albedo_map", row(Format::Rgba8Unorm, 16, stripes.collect()))
        .texture("shadow_map", row(Format::Depth16Unorm, 64, depths.collect()))
        .sampler("bilinear", Sampler { linear: true, ..Sampler::default() })
        .sampler("compare", ComparisonSampler::default());
    (Draw { depth_test: true, ..Draw::new(SIZE, uvs.len() as u32) }, inputs)
}

fn spiral() -> (Draw, Inputs) {
    let marker = |at: u32| {
        let along = at as f32 / 60.0;
        let color = vec3(0.2, 0.5, 0.9).lerp(vec3(0.95, 0.4, 0.2), along).extend(1.0);
        markers::Marker {
            position: Vec2::from_angle(at as f32 * 2.4) * along.sqrt(),
            radius: 0.04 + 0.04 * along,
            selected: at.is_multiple_of(5),
            color,
        }
    };
    let view =
        markers::View { transform: Mat2::from_diagonal(Vec2::splat(0.88)), center: Vec2::ZERO };
    let inputs =
        Inputs::new().value("view", &view).slice("markers", &Vec::from_iter((0..60).map(marker)));
    (Draw { instances: 60, ..Draw::new(SIZE, 6) }, inputs)
}

/// A winding road of each class.
fn roads() -> (Draw, Inputs) {
    let (mut positions, mut alongs, mut classes) = (Vec::new(), Vec::new(), Vec::new());
    for (class, height, width) in [(0_u32, 0.5, 0.14), (1, 0.0, 0.08), (7, -0.5, 0.04)] {
        for Vec2 { x, y } in grid(uvec2(40, 1)) {
            positions.push(vec2(
                x * 2.0 - 1.0,
                height + 0.2 * (x * 7.0 + height * 3.0).sin() + (y - 0.5) * width,
            ));
            alongs.push(x * 250.0 + 0.3);
            classes.push(class);
        }
    }
    // The uniform has no Rust type, so reflection says where each member goes.
    let reflection = style_sheet::module(&style_sheet::roads()).expect("it is valid").reflect();
    let Some(Resource::Uniform { min_size, layout }) =
        reflection.binding("style").map(|style| &style.resource)
    else {
        unreachable!()
    };
    let mut style = vec![0; *min_size as usize];
    let colors = [
        ("motorway", vec3(0.95, 0.55, 0.2)),
        ("main road", vec3(0.95, 0.85, 0.4)),
        ("footpath", vec3(0.6, 0.8, 0.6)),
    ];
    let written = colors.iter().try_for_each(|(name, color)| layout.write(&mut style, name, color));
    written
        .and(layout.write(&mut style, "opacity", &1.0_f32))
        .expect("the style has these members");
    let inputs = Inputs::new()
        .bytes("style", style)
        .slice("position", &positions)
        .slice("along", &alongs)
        .slice("class", &classes);
    (Draw::new(SIZE, positions.len() as u32), inputs)
}
