use typeshade::prelude::*;

#[derive(GpuType)]
enum Empty {}

#[derive(GpuType)]
struct Roles {
    #[builtin(position)]
    #[location(0)]
    both: Vec4,
}

#[derive(GpuType)]
struct Misspelt {
    #[builtin(positon)]
    clip: Vec4,
}

fn main() {}
