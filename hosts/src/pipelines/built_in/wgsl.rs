//! The host's own shaders, in WGSL.

use super::resample::Resample;
use typeshade_artifact::pass::faults::PROBE_PASSES;
use typeshade_core::ir::Dimension;

pub const COVER: &str = "
@vertex fn main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
}";

pub const CLAMP_COUNT: &str = "
@group(0) @binding(0) var<uniform> job: array<vec4u, 2>;
@group(0) @binding(1) var<storage> count: u32;
@group(0) @binding(2) var<storage, read_write> arguments: array<vec4u, 2>;
@compute @workgroup_size(1) fn main() {
    arguments[0] = select(job[0], min(job[0], vec4u(count)), vec4u(0, 1, 2, 3) == vec4u(job[1].y));
    arguments[1] = job[1];
}";

pub fn long_loop() -> String {
    format!(
        "
@fragment fn main(@builtin(position) position: vec4f) -> @location(0) vec4u {{
    var state = u32(position.x);
    var passes = state;
    for (; passes < {PROBE_PASSES}u; passes++) {{ state = state * state + passes; }}
    return vec4u(passes, state, 0, 0);
}}"
    )
}

/// A cube cannot be loaded from, so it is sampled at a texel's centre.
const DIRECTION: &str = "
    let p = (vec2f(at.xy) + 0.5) / job[0].w * 2 - 1;
    var faces = array(vec3f(1, -p.y, -p.x), vec3f(-1, -p.y, p.x), vec3f(p.x, 1, p.y),
        vec3f(p.x, -1, -p.y), vec3f(p.x, -p.y, 1), vec3f(-p.x, -p.y, -1));
    let direction = faces[at.z % 6];";

const SHRINK: &str = "
    let high = low + job[1].xyz;
    var sum = vec4f();
    var total = 0.0;
    for (var z = floor(low.z); z < high.z - 0.001; z += 1) {
        for (var y = floor(low.y); y < high.y - 0.001; y += 1) {
            for (var x = floor(low.x); x < high.x - 0.001; x += 1) {
                let at = vec3f(x, y, z);
                let overlap = min(at + 1, high) - max(at, low);
                let weight = overlap.x * overlap.y * overlap.z;
                sum += texel(vec3i(at)) * weight;
                total += weight;
            }
        }
    }
    return sum / total;";

const SHOW_SRGB: &str = "
    let c = texel(vec3i(low)).rgb;
    return vec4f(select(1.055 * pow(c, vec3f(1 / 2.4)) - 0.055, c * 12.92, c < vec3f(0.0031308)), 1);";

pub fn resample(how: Resample, dimension: Dimension) -> String {
    let (direction, load) = match dimension {
        Dimension::D1 => ("", "textureLoad(source, at.x, 0)"),
        Dimension::D2 => ("", "textureLoad(source, at.xy, 0)"),
        Dimension::D2Array => ("", "textureLoad(source, at.xy, at.z, 0)"),
        Dimension::D3 => ("", "textureLoad(source, at, 0)"),
        Dimension::Cube => (DIRECTION, "textureSampleLevel(source, nearest, direction, 0)"),
        Dimension::CubeArray => {
            (DIRECTION, "textureSampleLevel(source, nearest, direction, at.z / 6, 0)")
        }
    };
    let (result, body) = match how {
        Resample::Shrink => ("vec4f", SHRINK),
        Resample::Bits => ("vec4u", "return bitcast<vec4u>(texel(vec3i(low)));"),
        Resample::Show { is_srgb: false } => ("vec4f", "return vec4f(texel(vec3i(low)).rgb, 1);"),
        Resample::Show { is_srgb: true } => ("vec4f", SHOW_SRGB),
    };
    format!(
        "
@group(0) @binding(0) var<uniform> job: array<vec4f, 2>;
@group(0) @binding(1) var source: texture_{dimension}<f32>;
@group(0) @binding(2) var nearest: sampler;
fn texel(at: vec3i) -> vec4f {{ {direction}
    return {load};
}}
@fragment fn main(@builtin(position) position: vec4f) -> @location(0) {result} {{
    let low = job[0].xyz + vec3f(floor(position.xy), 0) * job[1].xyz;
    {body}
}}"
    )
}
