//! The names that programs outside this repository rely on.

use typeshade::prelude::*; // glam's types, the attributes, intrinsics, and the names used below

#[derive(Clone, Copy, GpuType)]
pub struct Style {
    pub tint: Vec3,
    pub gain: f32,
}

#[derive(Clone, Copy, GpuType)]
pub struct Varyings {
    #[builtin(position)]
    pub clip: Vec4,
    #[location(0)]
    pub uv: Vec2,
}

#[shader] // also on `impl` blocks and on traits
pub fn ring(p: Vec2, radius: f32) -> f32 {
    (p.length() - radius).abs()
}

#[shader(vertex)]
pub fn vs(#[builtin(vertex_index)] i: u32) -> Varyings {
    let uv = vec2((i & 1) as f32, (i >> 1) as f32) * 2.0;
    Varyings { clip: (uv * 2.0 - 1.0).extend(0.0).extend(1.0), uv }
}

#[shader(fragment)] // a bare return value goes to location 0
pub fn fs(v: Varyings, #[uniform(group = 0, binding = 0)] style: &Style) -> Vec4 {
    (style.tint * style.gain / (1.0 + 50.0 * ring(v.uv - 0.5, 0.3))).extend(1.0)
}

#[shader(compute, workgroup_size = 64, portable)]
pub fn eval_field(
    #[builtin(global_invocation_id)] gid: UVec3,
    #[uniform(group = 0, binding = 0)] dispatch: &UVec4,
    #[storage(group = 0, binding = 1)] field: &[f32],
    #[storage(group = 0, binding = 2)] out: &mut [u32],
) {
    if gid.x >= dispatch.x {
        return;
    }
    out[gid.x as usize] = pack4x8unorm(vec4(field[gid.x as usize], 0.0, 0.0, 1.0));
}

#[test]
fn compile_and_run() -> Result<(), typeshade::Error> {
    // `enables` and `targets` are optional. With `targets`, SD0030 is a compile error.
    let m: Module =
        module! { enables: [Float32Blend], targets: [Wgsl, GlslEs300], entries: [vs, fs] }?;

    let wgsl: String = m.wgsl()?; // short for Wgsl::default().emit(&m); a back end's fields are its options
    let glsl = m.glsl()?; // .vertex and .fragment are Strings; .bindings is the plan
    let needs = m.reflect().required_features; // .iter() gives Float32Blend, FloatRenderTarget
    let extensions: Vec<&str> = host_features_for(&GlslEs300::default(), &needs)?;
    let report = m.diagnose(&GlslEs300::default()); // every problem; never fails
    let matrix = capability_matrix(&[&Wgsl::default(), &GlslEs300::default()]); // Display is Markdown

    assert!(
        wgsl.contains("fn ring(")
            && glsl.vertex.contains("main")
            && glsl.fragment.contains("ring(")
    );
    assert_eq!(glsl.bindings.blocks.len(), 1);
    assert_eq!(
        needs.iter().collect::<Vec<_>>(),
        [Capability::Float32Blend, Capability::FloatRenderTarget]
    );
    assert!(extensions.contains(&"EXT_float_blend"));
    assert_eq!(report.codes().count(), 0);
    assert!(matrix.to_string().contains("float32Blend"));
    module! { targets: [Wgsl, GlslEs300], entries: [eval_field] }?.glsl().map(drop)
}
