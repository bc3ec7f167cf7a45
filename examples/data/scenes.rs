//! Something for each example module to draw.

use crate::shaders::*;
use sdf::{Blend, Ground, Sphere};
use std::array::from_fn;
use std::f32::consts::{PI, TAU};
use typeshade::host::*;
use typeshade::reflect::Resource;
use typeshade::{Error, prelude::*};

pub const SIZE: UVec2 = uvec2(256, 256);

/// One draw of the entries `vs` and `fs`.
pub struct Scene {
    pub name: &'static str,
    pub module: Module,
    prepare: fn(&Gpu) -> Prepared,
}

type Prepared = Result<(Draw<'static>, Binds<'static>), Error>;

impl Scene {
    /// Its RGBA bytes, as drawn by its own module or by a baked one.
    pub async fn picture(&self, gpu: &Gpu, shader: &dyn Shader) -> Result<Vec<u8>, Error> {
        let color_format = TextureFormat::Rgba8Unorm;
        let depth_format = TextureFormat::Depth32Float;
        let state = State::new(color_format).depth(depth_format, CompareFunction::LessEqual, true);
        let pipeline =
            gpu.pipeline(Entry::new(shader, "vs"), Entry::new(shader, "fs"), &state).await?;
        let picture = gpu.texture(TextureDescriptor::d2(SIZE, color_format))?;
        let depth = gpu.texture(TextureDescriptor::d2(SIZE, depth_format))?;
        let (draw, binds) = (self.prepare)(gpu)?;
        gpu.pass([picture.load(), depth.clear(1.0)])?.draw(&pipeline, draw, binds)?;
        picture.read().await
    }
}

pub fn drawn() -> [Scene; 5] {
    let scene = |name, prepare| {
        let example = ALL.iter().find(|example| example.0 == name).expect("it is an example");
        Scene { name, module: example.1().expect("the examples are valid"), prepare }
    };
    [
        scene("ray_march", shapes),
        scene("pbr", globe),
        scene("markers", spiral),
        scene("style_sheet", roads),
        scene("graph", |_| Ok((Draw::vertices(0..3), Binds::new()))),
    ]
}

fn shapes(_: &Gpu) -> Prepared {
    let ball = Sphere { center: Vec3::Y * 0.3, radius: 0.5 };
    let ring = ray_march::Torus { radius: 0.9, tube: 0.2 };
    let scene = Blend {
        first: Blend { first: ball, second: ring, reach: 0.3 },
        second: Ground(-0.4),
        reach: 0.1,
    };
    Ok((Draw::vertices(0..3), Binds::new().with("size", SIZE.as_vec2()).with("scene", scene)))
}

/// Two triangles for each cell of a grid, as positions from 0 to 1.
fn grid(size: UVec2) -> impl Iterator<Item = Vec2> {
    let corners = [uvec2(0, 0), uvec2(1, 0), uvec2(1, 1), uvec2(0, 0), uvec2(1, 1), uvec2(0, 1)];
    (0..size.element_product()).flat_map(move |at| {
        corners.map(|corner| (uvec2(at % size.x, at / size.x) + corner).as_vec2() / size.as_vec2())
    })
}

/// A striped ball, with the shadow of a bar across it.
fn globe(gpu: &Gpu) -> Prepared {
    let vertices = Vec::from_iter(grid(uvec2(48, 24)).map(|uv| {
        let normal = Quat::from_rotation_z(0.4)
            * Quat::from_rotation_y(uv.x * TAU)
            * Quat::from_rotation_x(uv.y * PI)
            * Vec3::Y;
        pbr::Vertex { position: normal, normal, uv }
    }));
    let to_clip = Mat4::from_translation(Vec3::Z * 0.5) * Mat4::from_scale(vec3(0.85, 0.85, 0.4));
    let sun = pbr::Sun { to_clip, direction: vec3(-0.48, 0.6, -0.64), color: Vec3::splat(3.2) };
    let stripes: [[u8; 4]; 16] =
        from_fn(|x| if x % 4 < 2 { [230, 120, 50, 255] } else { [240, 230, 210, 255] });
    let depths: [u16; 64] = from_fn(|x| if (38..44).contains(&x) { 0 } else { u16::MAX });
    let row = |width, format| TextureDescriptor::d2([width, 1], format);
    let draw = Draw::vertices(0..vertices.len() as u32);
    let binds = Binds::new()
        .with("vertex", vertices)
        .with("frame", pbr::Frame { to_clip, eye: Vec3::NEG_Z * 4.0, ambient: 0.15, sun })
        .with("material", pbr::Material { tint: Vec3::ONE, metallic: 0.1, roughness: 0.4 })
        .with("albedo_map", gpu.texture_with(row(16, TextureFormat::Rgba8Unorm), &stripes)?)
        .with("shadow_map", gpu.texture_with(row(64, TextureFormat::Depth16Unorm), &depths)?)
        .with("bilinear", Sampler { linear: true, ..Sampler::default() })
        .with("compare", ComparisonSampler::default());
    Ok((draw, binds))
}

fn spiral(_: &Gpu) -> Prepared {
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
    let binds =
        Binds::new().with("view", view).with("markers", Vec::from_iter((0..60).map(marker)));
    Ok((Draw::vertices(0..6).instances(0..60), binds))
}

/// A winding road of each class.
fn roads(_: &Gpu) -> Prepared {
    let mut positions = Vec::new();
    let mut alongs = Vec::new();
    let mut classes = Vec::new();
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
    let reflection = style_sheet::module(&style_sheet::roads())?.reflect();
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
    let draw = Draw::vertices(0..positions.len() as u32);
    let binds = Binds::new()
        .with("style", AsBytes(style))
        .with("position", positions)
        .with("along", alongs)
        .with("class", classes);
    Ok((draw, binds))
}
