//! One scene, drawn on any device. The suite runs it natively and in Chromium.

#[cfg(target_arch = "wasm32")]
mod browser;

mod kernels;
#[cfg(target_arch = "wasm32")]
mod timed;

pub use kernels::{A_B_A, a_b_a};
use typeshade::host::*;
use typeshade::{Error, prelude::*};

/// The size of the picture.
pub const SIZE: UVec2 = uvec2(64, 4);

/// A uniform with a type of each awkward layout.
#[derive(Clone, Copy, GpuType)]
pub struct Object {
    shift: Vec3,
    place: Mat3,
    weights: [f32; 8],
}

#[derive(Clone, Copy, GpuType)]
struct Corner {
    unused: f32,
    at: Vec3,
    shade: u32,
}

#[derive(Clone, Copy, GpuType)]
struct Varyings {
    #[builtin(position)]
    clip: Vec4,
    #[location(0)]
    shade: u32,
}

#[shader(vertex)]
fn vs(
    corner: Corner,
    #[instance] step: f32,
    #[uniform(group = 2, binding = 5)] object: &Object,
) -> Varyings {
    let Corner { at, shade, .. } = corner;
    Varyings { clip: (object.place * at + object.shift + Vec3::X * step).extend(1.0), shade }
}

#[shader(fragment)]
fn fs(
    v: Varyings,
    #[builtin(front_facing)] front: bool,
    #[uniform(group = 2, binding = 5)] object: &Object,
    #[storage(group = 0, binding = 1)] palette: &[Vec3],
) -> Vec4 {
    let red = palette[v.shade as usize].z * object.weights[7];
    vec4(red, v.clip.y.floor() / 5.0, palette.len() as f32 / 5.0, f32::from(front))
}

/// The module of the scene.
pub fn module() -> Module {
    module! { targets: [Wgsl, GlslEs300], entries: [vs, fs] }.unwrap()
}

/// What the scene shows: two objects, the upper and the lower half, each as two instances side by
/// side that leave the last quarter empty.
pub fn expected() -> Vec<[u8; 4]> {
    let pixel = |x: u32, y: u32| {
        if x >= 48 { [0; 4] } else { [if y < 2 { 204 } else { 102 }, y as u8 * 51, 153, 255] }
    };
    (0..SIZE.element_product()).map(|at| pixel(at % SIZE.x, at / SIZE.x)).collect()
}

/// Draws the scene, as a timed pass for each object.
pub async fn draw(gpu: &Gpu, profiler: &mut Profiler) -> Result<Texture, Error> {
    let module = module();
    let format = TextureFormat::Rgba8Unorm;
    let pipeline = gpu.pipeline(vs::of(&module), fs::of(&module), &State::new(format)).await?;
    // Only each triangle's first corner has the right shade.
    let corners = [(0, 0, 1), (1, 0, 0), (1, 1, 2), (1, 1, 1), (0, 1, 0), (0, 0, 2)];
    let corners =
        corners.map(|(x, y, shade)| Corner { unused: 9.0, at: ivec3(x, y, 0).as_vec3(), shade });
    let corners = gpu.vertices(&corners)?;
    let steps = gpu.buffer(&[0.0, 0.75])?;
    let palette = gpu.buffer(&[Vec3::ZERO; 3])?;
    palette.write(1, &[Vec3::Z * 0.8])?;

    let picture = gpu.texture(TextureDescriptor::d2(SIZE, format))?;
    for (label, y, weight) in [("upper", 0.0, 1.0), ("lower", -1.0, 0.5)] {
        let _timing = profiler.pass(label);
        let object = Object {
            shift: vec3(-1.0, y, 0.5),
            place: Mat3::from_diagonal(vec3(0.75, 1.0, 1.0)),
            weights: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, weight],
        };
        let bindings = bind! { corner: &corners, step: &steps, object, palette: &palette };
        gpu.pass([picture.load()])?.draw(
            &pipeline,
            Draw::vertices(0..6).instances(0..2),
            bindings,
        )?;
    }
    profiler.end_frame();
    Ok(picture)
}
