//! A metallic-roughness mesh with soft shadows, and the depth-only pass that makes its shadow map.

use std::f32::consts::PI;
use typeshade::prelude::*;

/// The one directional light.
#[derive(Clone, Copy, GpuType)]
pub struct Sun {
    /// From the world to the shadow map's clip space.
    pub to_clip: Mat4,
    /// Towards it, of unit length.
    pub direction: Vec3,
    /// Its irradiance.
    pub color: Vec3,
}

/// What is the same for every mesh.
#[derive(Clone, Copy, GpuType)]
pub struct Frame {
    /// From the world to the screen's clip space.
    pub to_clip: Mat4,
    /// Where the camera is.
    pub eye: Vec3,
    /// The light that reaches everywhere.
    pub ambient: f32,
    /// The light that casts shadows.
    pub sun: Sun,
}

/// How a surface reflects.
#[derive(Clone, Copy, GpuType)]
pub struct Material {
    /// Multiplies the albedo texture.
    pub tint: Vec3,
    /// 0 for a dielectric, and 1 for a metal.
    pub metallic: f32,
    /// 0 for a mirror, and 1 for chalk.
    pub roughness: f32,
}

#[derive(BindGroup)]
struct Lighting<'a> {
    #[uniform(binding = 0)]
    frame: &'a Frame,
    #[texture(binding = 1)]
    shadow_map: &'a Texture2d<Depth>,
    #[sampler(binding = 2)]
    compare: &'a ComparisonSampler,
}

/// A corner of a mesh.
#[derive(Clone, Copy, GpuType)]
pub struct Vertex {
    /// Its place in the world.
    pub position: Vec3,
    /// The way that the surface faces.
    pub normal: Vec3,
    /// Its place in the albedo texture.
    pub uv: Vec2,
}

#[derive(Clone, Copy, GpuType)]
struct Surface {
    #[builtin(position)]
    clip: Vec4,
    #[location(0)]
    world: Vec3,
    #[location(1)]
    normal: Vec3,
    #[location(2)]
    uv: Vec2,
}

#[shader]
impl Lighting<'_> {
    /// How much of the sun a point sees, over nine texels of the shadow map.
    fn visibility(&self, world: Vec3) -> f32 {
        let seen = self.frame.sun.to_clip.project_point3(world);
        let (center, texel) =
            (seen.xy() * vec2(0.5, -0.5) + 0.5, self.shadow_map.size().as_vec2().recip());
        let mut lit = 0.0;
        for y in -1..=1 {
            for x in -1..=1 {
                let uv = center + ivec2(x, y).as_vec2() * texel;
                lit += self.shadow_map.sample_compare_level(self.compare, uv, seen.z - 0.002);
            }
        }
        lit / 9.0
    }
}

#[shader]
impl Material {
    /// The share of the light from `light` that leaves towards `view`: GGX, Smith and Schlick.
    pub fn reflectance(&self, albedo: Vec3, normal: Vec3, view: Vec3, light: Vec3) -> Vec3 {
        let halfway = (view + light).normalize();
        let facing = |direction: Vec3| normal.dot(direction).max(1e-4);
        let alpha = self.roughness.powi(2);
        let distribution =
            alpha.powi(2) / (PI * (facing(halfway).powi(2) * (alpha.powi(2) - 1.0) + 1.0).powi(2));
        let masking = |direction| facing(direction).lerp(1.0, alpha / 2.0);
        let head_on = Vec3::splat(0.04).lerp(albedo, self.metallic);
        let fresnel = head_on.lerp(Vec3::ONE, (1.0 - view.dot(halfway).max(0.0)).powi(5));
        let specular = fresnel * distribution / (4.0 * masking(view) * masking(light));
        let diffuse = (1.0 - fresnel) * (1.0 - self.metallic) * albedo / PI;
        (diffuse + specular) * facing(light)
    }
}

#[shader(vertex)]
fn depth_only(#[location(0)] position: Vec3, #[group(0)] lighting: &Lighting) -> Vec4 {
    lighting.frame.sun.to_clip * position.extend(1.0)
}

#[shader(vertex)]
fn vs(vertex: Vertex, #[group(0)] lighting: &Lighting) -> Surface {
    let Vertex { position, normal, uv } = vertex;
    Surface { clip: lighting.frame.to_clip * position.extend(1.0), world: position, normal, uv }
}

/// Without `SHADOWS`, it has no shadow map and no comparison sampler to bind.
#[shader(fragment)]
fn fs<const SHADOWS: bool>(
    surface: Surface,
    #[group(0)] lighting: &Lighting,
    #[uniform(group = 1, binding = 0)] material: &Material,
    #[texture(group = 1, binding = 1)] albedo_map: &Texture2d,
    #[sampler(group = 1, binding = 2)] bilinear: &Sampler,
) -> Vec4 {
    let frame = lighting.frame;
    let albedo = albedo_map.sample(bilinear, surface.uv).xyz() * material.tint;
    let (normal, view) = (surface.normal.normalize(), (frame.eye - surface.world).normalize());
    let mut direct =
        frame.sun.color * material.reflectance(albedo, normal, view, frame.sun.direction);
    if SHADOWS {
        direct *= lighting.visibility(surface.world);
    }
    (albedo * frame.ambient + direct).extend(1.0)
}

/// The pair `vs` and `fs`, and the lone vertex entry `depth_only`.
pub fn module() -> Result<Module, typeshade::Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [depth_only, vs, fs::<true>] }
}

/// The pair alone, for a device that is too slow for shadows.
pub fn unshadowed() -> Result<Module, typeshade::Error> {
    module! { targets: [Wgsl, GlslEs300], entries: [vs, fs::<false>] }
}
