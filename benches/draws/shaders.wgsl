struct Object { place: mat4x4f, color: vec4f }

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) shade: vec4f,
}

// The groups go from what changes least often to what changes at each draw. On wgpu's GL back end,
// setting a group binds all that it has again.
@group(0) @binding(0) var<uniform> camera: mat4x4f;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var nearest: sampler;
@group(2) @binding(0) var<uniform> object: Object;

@vertex
fn sprite_vs(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2(f32(index & 1), f32(index >> 1));
    return Varyings(object.place * vec4(uv, 0, 1), uv, object.color);
}

@fragment
fn sprite_fs(v: Varyings) -> @location(0) vec4f {
    return textureSample(image, nearest, v.uv) * v.shade;
}

@vertex
fn mesh_vs(@location(0) position: vec2f, @location(1) shade: vec4f) -> Varyings {
    return Varyings(camera * (object.place * vec4(position, 0, 1)), position, shade);
}

@fragment
fn plain_fs(v: Varyings) -> @location(0) vec4f {
    return v.shade * object.color;
}

@fragment
fn raster_fs(v: Varyings) -> @location(0) vec4f {
    return textureSample(image, nearest, v.uv) * object.color;
}
