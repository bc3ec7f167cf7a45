use typeshade::prelude::*;

#[shader(fragment, portable)]
fn portable_fragment() {}

#[shader(compute)]
fn no_size() {}

#[shader(fragmant)]
fn misspelt() {}

#[shader]
fn no_stage(#[location(0)] _x: f32) {}

#[shader(fragment)]
fn unbound(_tint: &Vec4) {}

#[shader(fragment)]
fn mistyped(#[uniform(grop = 0)] _tint: &Vec4) {}

#[shader(fragment)]
fn written_uniform(#[uniform(group = 0, binding = 0)] _tint: &mut Vec4) {}

#[shader]
struct NoFunction;

#[shader]
fn helper() {}

fn main() {
    _ = module! { entries: [portable_fragment, no_size] };
    _ = module! { entries: [helper] };
    _ = module! { entry: [helper] };
}
