//! WGSL of any size.

use std::fmt::Write;

/// A fragment shader of so many functions, each with a struct, a constant, a loop and a branch.
pub fn generated(functions: usize) -> String {
    let (mut text, mut calls) =
        (String::from("@group(0) @binding(0) var<uniform> style: vec4f;\n"), String::new());
    for n in 0..functions {
        _ = write!(
            text,
            "struct Hit{n} {{ at: vec3f, steps: i32 }}
            const LIMIT{n}: f32 = {n}.5;
            fn march{n}(origin: vec3f, seed: u32) -> Hit{n} {{
                var hit = Hit{n}(origin, 0);
                for (var i = 0; i < 8; i++) {{
                    let gap = length(hit.at - style.xyz) - sin(hit.at.x * {n}.25) * style.w;
                    if gap < 0.001 || hit.at.z > LIMIT{n} {{ break; }}
                    hit.at += normalize(origin + f32(seed % 7u)) * clamp(gap, 0.0, 1.0);
                    hit.steps += i / 2;
                }}
                return hit;
            }}\n"
        );
        _ = writeln!(calls, "colour += march{n}(colour, u32(pixel.x)).at;");
    }
    text + &format!(
        "@fragment fn fs(@builtin(position) pixel: vec4f) -> @location(0) vec4f {{ var colour = pixel.xyz; {calls} return vec4(colour, 1); }}"
    )
}
