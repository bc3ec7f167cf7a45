use typeshade::prelude::*;

#[shader(fragment)]
fn in_another_crate(#[location(0)] distance: f32) -> Vec4 {
    Vec4::splat(sdf::nearest_in_subgroup(distance))
}

#[shader(compute, workgroup_size = 64)]
fn clear(#[storage(group = 0, binding = 0)] out: &mut [u32]) {
    out[0] = 0;
}

#[shader(fragment)]
fn variant<const HALF: bool>(#[location(0)] x: f32) -> Vec4 {
    Vec4::splat(if HALF { f16::from_f32(x).to_f32() } else { x })
}

#[shader(fragment)]
fn spelled_once() {
    raw!("wgsl" => "discard;");
}

fn main() {
    _ = module! { targets: [Wgsl, GlslEs300], entries: [in_another_crate] };
    _ = module! { targets: [GlslEs300], entries: [clear] };
    _ = module! { targets: [GlslEs300], entries: [variant::<false>] };
    _ = module! { targets: [GlslEs300], entries: [variant::<true>] };
    _ = module! { targets: [Wgsl, GlslEs300], entries: [spelled_once] };
    _ = module! { enables: [Multiview], targets: [Wgsl], entries: [variant::<false>] };
    _ = module! { enables: [StorageBuffer], entries: [clear] };
}
