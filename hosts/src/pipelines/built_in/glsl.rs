//! The host's own shaders, in GLSL. Each does what its twin in WGSL does.

use super::resample::Resample;
use typeshade_artifact::pass::faults::PROBE_PASSES;
use typeshade_core::ir::Dimension;

pub const HEAD: &str = "#version 300 es
precision highp float;
precision highp int;";

pub const COVER: &str = "
void main() {
    gl_Position = vec4(float(gl_VertexID & 1) * 4.0 - 1.0, float(gl_VertexID & 2) * 2.0 - 1.0, 0, 1);
}";

pub fn long_loop() -> String {
    format!(
        "
out uvec4 result;
void main() {{
    uint state = uint(gl_FragCoord.x);
    uint passes = state;
    for (; passes < {PROBE_PASSES}u; passes++) {{ state = state * state + passes; }}
    result = uvec4(passes, state, 0, 0);
}}"
    )
}

const OF_CUBE: &str = "
    vec2 p = (vec2(at.xy) + 0.5) / job[0].w * 2.0 - 1.0;
    float side = (at.z & 1) == 0 ? 1.0 : -1.0;
    vec3 direction = at.z < 2 ? vec3(side, -p.y, -side * p.x)
        : at.z < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
    return textureLod(source, direction, 0.0);";

const SHRINK: &str = "
    vec3 high = low + job[1].xyz;
    vec4 sum = vec4(0);
    float total = 0.0;
    for (float z = floor(low.z); z < high.z - 0.001; z += 1.0) {
        for (float y = floor(low.y); y < high.y - 0.001; y += 1.0) {
            for (float x = floor(low.x); x < high.x - 0.001; x += 1.0) {
                vec3 at = vec3(x, y, z);
                vec3 overlap = min(at + 1.0, high) - max(at, low);
                float weight = overlap.x * overlap.y * overlap.z;
                sum += texel(ivec3(at)) * weight;
                total += weight;
            }
        }
    }
    result = sum / total;";

const SHOW_SRGB: &str = "
    vec3 c = texel(ivec3(low)).rgb;
    result = vec4(mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))), 1);";

pub fn resample(how: Resample, dimension: Dimension) -> String {
    let (sampler, load) = match dimension {
        Dimension::D1 | Dimension::D2 => ("2D", "return texelFetch(source, at.xy, 0);"),
        Dimension::D2Array => ("2DArray", "return texelFetch(source, at, 0);"),
        Dimension::D3 => ("3D", "return texelFetch(source, at, 0);"),
        Dimension::Cube | Dimension::CubeArray => ("Cube", OF_CUBE),
    };
    let (result, body) = match how {
        Resample::Shrink => ("vec4", SHRINK),
        Resample::Bits => ("uvec4", "result = floatBitsToUint(texel(ivec3(low)));"),
        Resample::Show { is_srgb: false } => ("vec4", "result = vec4(texel(ivec3(low)).rgb, 1);"),
        Resample::Show { is_srgb: true } => ("vec4", SHOW_SRGB),
    };
    format!(
        "
layout(std140) uniform Job {{ vec4 job[2]; }};
uniform highp sampler{sampler} source;
out {result} result;
vec4 texel(ivec3 at) {{
    {load}
}}
void main() {{
    vec3 low = job[0].xyz + vec3(floor(gl_FragCoord.xy), 0) * job[1].xyz;
    {body}
}}"
    )
}
