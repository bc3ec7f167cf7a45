use super::*;

/// Exact multiples, their neighbours, and dividends of any size. No remainder of these is subnormal.
fn pairs() -> Vec<(f32, f32)> {
    let multiples = (1..400).flat_map(|b| (-7..8).map(move |k| ((b * k) as f32, b as f32)));
    let near = Floats::sample(8192, |r| {
        let divisor = r.scaled(-10, 10);
        let multiple = divisor * r.between(1.0, 1e5).round();
        (f32::from_bits(multiple.to_bits() + r.0.u32(0..3) - 1), divisor)
    });
    let wide = Floats::sample(16384, |r| (r.scaled(-100, 127), r.scaled(-100, 127)));
    multiples.chain(near).chain(wide).chain([(-1e9, 7.0), (1.0, 0.1), (f32::MAX, 1e-30)]).collect()
}

#[test]
fn remainders_are_exact() {
    let pairs = [pairs(), edge_pairs()].concat();
    exactly!(pairs, |(a, b) = (f32, f32)| -> [f32; 6] {
        [a % b, a.rem_euclid(b), a % 360.0, a % 1.0, a.rem_euclid(4.0), a % 0.25]
    });
    exactly!(pairs, |(a, b) = (f32, f32)| -> (Vec3, Vec2, Vec4) {
        let mut v = vec3(a, -a, 33.0);
        v %= b;
        (v, a % vec2(b, 0.1), vec4(a, b, -a, 1.0).rem_euclid(Vec4::splat(b)))
    });
}

/// Those whose quotient is neither huge nor tiny.
fn moderate_pairs() -> Vec<(f32, f32)> {
    let is_moderate = |number: f32| number == 0.0 || (1e-15..1e15).contains(&number.abs());
    pairs().into_iter().filter(|&(a, b)| is_moderate(a) && is_moderate(b)).collect()
}

#[test]
fn euclidean_quotients_are_exact() {
    exactly!(moderate_pairs(), |(a, b) = (f32, f32)| -> (f32, Vec2) {
        (a.div_euclid(b), vec2(-a, a).div_euclid(vec2(b, 3.0)))
    });
}

#[test]
fn a_remainder_that_depends_on_simd_is_refused() {
    refused! { |n|
        NotAShader "floors on some CPUs": (Vec4::splat(n as f32) % 3.0).x as u32;
        NotAShader "floors on some CPUs": (7.0 % Vec3A::splat(n as f32)).x as u32;
        NotAShader "floors on some CPUs": {
            let mut v = Vec4::splat(n as f32);
            v %= &Vec4::ONE;
            v.x as u32
        };
    }
    exactly!(moderate_pairs(), |(a, b) = (f32, f32)| -> (Vec4, Vec3) {
        let euclidean = vec3a(a, -a, b).rem_euclid(Vec3A::splat(289.0));
        (vec4(a, -a, 33.0, -1.0).map(|lane| lane % b), euclidean.into())
    });
}

#[test]
fn remainders_of_constants_are_exact() {
    exactly!([0.0], |zero = f32| -> [f32; 3] {
        let large = -1e9_f32;
        [large.rem_euclid(7.0) + zero, large % 0.1, 1e30_f32 % 1e-20]
    });
}
