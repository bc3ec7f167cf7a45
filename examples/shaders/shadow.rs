//! A textured mesh with soft shadows, and the depth-only pass that makes its shadow map.

use typeshade::builder::*;
use typeshade::prelude::*;

#[derive(Clone, Copy, GpuType)]
struct Light {
    to_clip: Mat4,
    direction: Vec3,
    ambient: f32,
}

#[derive(Clone, Copy, GpuType)]
struct Frame {
    camera: Mat4,
    light: Light,
}

#[derive(Clone, Copy, GpuType)]
struct Surface {
    #[builtin(position)]
    clip: Vec4,
    #[location(0)]
    normal: Vec3,
    #[location(1)]
    uv: Vec2,
    #[location(2)]
    in_light: Vec3,
}

/// The pair `vs` and `fs`, and the lone vertex entry `depth_only`.
pub fn module() -> Result<Module, typeshade::Error> {
    let mut m = ModuleBuilder::new();
    let frame = m.uniform::<Frame>("frame", (0, 0));
    let shadow_map = m.texture::<Texture2d<Depth>>("shadow_map", (0, 1));
    let compare = m.comparison_sampler("compare", (0, 2));
    let albedo = m.texture::<Texture2d>("albedo", (1, 0));
    let smooth = m.sampler("bilinear", (1, 1));

    let pcf =
        m.function("pcf", ["map", "point"], |map: Expr<Texture2d<Depth>>, point: Expr<Vec3>| {
            let texel = (1.0 / map.size().cast::<f32>()).named("texel");
            let lit = var("lit", 0.0);
            for_range("y", -1, 2, |y| {
                for_range("x", -1, 2, |x| {
                    let uv = (point.xy() + Expr::vec2(x, y).cast::<f32>() * texel).named("uv");
                    let passed = map.sample_compare_level(compare, uv, point.z() - 0.002);
                    lit.update(|lit| lit + passed);
                });
            });
            lit / 9.0
        });

    let world = || input::<Vec3>("position", 0).extend(1.0);
    m.vertex("depth_only", || field!(frame.light.to_clip) * world());

    m.vertex("vs", || {
        let world = world().named("world");
        let seen = (field!(frame.light.to_clip) * world).named("seen");
        compose!(Surface {
            clip: field!(frame.camera) * world,
            normal: input::<Vec3>("normal", 1),
            uv: input::<Vec2>("uv", 2),
            in_light: (seen.xy() * vec2(0.5, -0.5) + 0.5).extend(seen.z()),
        })
    });

    m.fragment("fs", || {
        let surface = inputs::<Surface>("surface");
        let base = albedo.sample(smooth, field!(surface.uv)).named("base");
        let facing = field!(surface.normal).normalize().dot(field!(frame.light.direction));
        let direct =
            (facing.saturate() * pcf.call(shadow_map, field!(surface.in_light))).named("direct");
        (base.xyz() * (field!(frame.light.ambient) + direct)).extend(base.w())
    });
    m.finish()
}
