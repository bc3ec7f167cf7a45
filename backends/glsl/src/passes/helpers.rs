//! WGSL's functions that GLSL ES 3.00 lacks or defines otherwise, as GLSL.
//!
//! `genT` stands for the type of the first argument, and `genI`, `genU` and `genB` for its shape
//! with `int`, `uint` and `bool`. Every name starts with `wgsl_`, which no authored name keeps.

use typeshade_core::ir::Native;

macro_rules! helpers {
    ($($(#[$doc:meta])* $item:ident $name:literal $([$($uses:ident),*])? $definition:literal)*) => {$(
        $(#[$doc])*
        pub(super) static $item: Native = Native {
            definition: $definition,
            uses: &[$($(&$uses),*)?],
            ..Native::built_in(concat!("wgsl_", $name))
        };
    )*};
}

helpers! {
    DIV_UNSIGNED "div" "
genU wgsl_div(genU a, genU b) {
    return a / max(b, 1u);
}"
    REM_UNSIGNED "rem" "
genU wgsl_rem(genU a, genU b) {
    return a % max(b, 1u);
}"
    /// By magnitudes, because GLSL does not say how a negative quotient rounds.
    DIV_SIGNED "div" "
genI wgsl_div(genI a, genI b) {
    genI negative = (a ^ b) >> 31;
    return (genI(genU(abs(a)) / max(genU(abs(b)), 1u)) ^ negative) - negative;
}"
    REM_SIGNED "rem" "
genI wgsl_rem(genI a, genI b) {
    genI negative = a >> 31;
    return (genI(genU(abs(a)) % max(genU(abs(b)), 1u)) ^ negative) - negative;
}"
    REM_FLOAT "rem" "
genT wgsl_rem(genT a, genT b) {
    return a - b * trunc(a / b);
}"
    SELECT "select" "
genT wgsl_select(genT otherwise, genT then, genB condition) {
    return otherwise ^ ((otherwise ^ then) & genT(-genI(condition)));
}"
    /// On Metal, ANGLE has computed `mix` by `bool`s as a blend, into which the other lane can leak.
    SELECT_FLOAT "select" "
genT wgsl_select(genT otherwise, genT then, genB condition) {
    genU bits = floatBitsToUint(otherwise);
    return uintBitsToFloat(bits ^ ((bits ^ floatBitsToUint(then)) & genU(-genI(condition))));
}"
    SMOOTHSTEP "smoothstep" "
genT wgsl_smoothstep(genT from, genT to, genT x) {
    genT t = clamp((x - from) / (to - from), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}"
    /// Mesa's own `asin` and `acos` are several times further off than WGSL allows.
    ASIN "asin" "
genT wgsl_asin(genT x) {
    return 2.0 * atan(x / (1.0 + sqrt((1.0 - x) * (1.0 + x))));
}"
    ACOS "acos" "
genT wgsl_acos(genT x) {
    return atan(sqrt((1.0 - x) * (1.0 + x)), x);
}"
    COUNT_ONE_BITS "countOneBits" "
genU wgsl_countOneBits(genU v) {
    v -= (v >> 1) & 0x55555555u;
    v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
    return (((v + (v >> 4)) & 0x0f0f0f0fu) * 0x01010101u) >> 24;
}"
    COUNT_LEADING_ZEROS "countLeadingZeros" [COUNT_ONE_BITS] "
genU wgsl_countLeadingZeros(genU v) {
    v |= v >> 1;
    v |= v >> 2;
    v |= v >> 4;
    v |= v >> 8;
    v |= v >> 16;
    return wgsl_countOneBits(~v);
}"
    COUNT_TRAILING_ZEROS "countTrailingZeros" [COUNT_ONE_BITS] "
genU wgsl_countTrailingZeros(genU v) {
    return wgsl_countOneBits(~v & (v - 1u));
}"
    FIRST_LEADING_BIT "firstLeadingBit" [COUNT_LEADING_ZEROS] "
genU wgsl_firstLeadingBit(genU v) {
    return 31u - wgsl_countLeadingZeros(v);
}"
    FIRST_LEADING_BIT_SIGNED "firstLeadingBit" [COUNT_LEADING_ZEROS] "
genI wgsl_firstLeadingBit(genI v) {
    return 31 - genI(wgsl_countLeadingZeros(genU(v ^ (v >> 31))));
}"
    FIRST_TRAILING_BIT "firstTrailingBit" [COUNT_TRAILING_ZEROS] "
genU wgsl_firstTrailingBit(genU v) {
    genU zeros = wgsl_countTrailingZeros(v);
    return zeros | (0u - (zeros >> 5));
}"
    REVERSE_BITS "reverseBits" "
genU wgsl_reverseBits(genU v) {
    v = ((v >> 1) & 0x55555555u) | ((v & 0x55555555u) << 1);
    v = ((v >> 2) & 0x33333333u) | ((v & 0x33333333u) << 2);
    v = ((v >> 4) & 0x0f0f0f0fu) | ((v & 0x0f0f0f0fu) << 4);
    v = ((v >> 8) & 0x00ff00ffu) | ((v & 0x00ff00ffu) << 8);
    return (v >> 16) | (v << 16);
}"
    EXTRACT_BITS "extractBits" "
genT wgsl_extractBits(genT v, uint offset, uint count) {
    offset = min(offset, 32u);
    count = min(count, 32u - offset);
    return count == 0u ? genT(0) : (v << (32u - offset - count)) >> (32u - count);
}"
    INSERT_BITS "insertBits" "
genT wgsl_insertBits(genT v, genT bits, uint offset, uint count) {
    offset = min(offset, 32u);
    count = min(count, 32u - offset);
    if (count == 0u) {
        return v;
    }
    genT mask = genT((0xffffffffu >> (32u - count)) << offset);
    return (v & ~mask) | ((bits << offset) & mask);
}"
    PACK_4X8_UNORM "pack4x8unorm" "
uint wgsl_pack4x8unorm(vec4 v) {
    uvec4 bytes = uvec4(0.5 + 255.0 * clamp(v, 0.0, 1.0)) << uvec4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}"
    PACK_4X8_SNORM "pack4x8snorm" "
uint wgsl_pack4x8snorm(vec4 v) {
    ivec4 bytes = (ivec4(floor(0.5 + 127.0 * clamp(v, -1.0, 1.0))) & 255) << ivec4(0, 8, 16, 24);
    return uint(bytes.x | bytes.y | bytes.z | bytes.w);
}"
    UNPACK_4X8_UNORM "unpack4x8unorm" "
vec4 wgsl_unpack4x8unorm(uint v) {
    return vec4((uvec4(v) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}"
    UNPACK_4X8_SNORM "unpack4x8snorm" "
vec4 wgsl_unpack4x8snorm(uint v) {
    return max(vec4((ivec4(v) << ivec4(24, 16, 8, 0)) >> 24) / 127.0, -1.0);
}"
    /// GLSL's own gives a `mediump`, and so makes what is computed from it a `mediump` too.
    UNPACK_2X16_FLOAT "unpack2x16float" "
vec2 wgsl_unpack2x16float(uint v) {
    vec2 halves = unpackHalf2x16(v);
    return halves;
}"
    QUANTIZE "quantizeToF16" "
float wgsl_quantizeToF16(float x) {
    return unpackHalf2x16(packHalf2x16(vec2(x, 0.0))).x;
}"
    /// On the bits, because a driver may flush a subnormal float or reorder a product of powers.
    FREXP_EXP "frexp_exp" "
int wgsl_frexp_exp(float x) {
    int magnitude = floatBitsToInt(x) & 0x7fffffff;
    if (magnitude >= 0x800000) {
        return (magnitude >> 23) - 126;
    }
    return magnitude == 0 ? 0 : (floatBitsToInt(float(magnitude)) >> 23) - 275;
}"
    FREXP_FRACT "frexp_fract" "
float wgsl_frexp_fract(float x) {
    uint bits = floatBitsToUint(x);
    uint magnitude = bits & 0x7fffffffu;
    uint normal = magnitude >= 0x800000u ? magnitude : floatBitsToUint(float(magnitude));
    return magnitude == 0u ? x : uintBitsToFloat((bits & 0x80000000u) | 0x3f000000u | (normal & 0x7fffffu));
}"
    LDEXP "ldexp" [FREXP_EXP, FREXP_FRACT] "
float wgsl_ldexp(float x, int exponent) {
    uint bits = floatBitsToUint(wgsl_frexp_fract(x));
    int biased = wgsl_frexp_exp(x) + clamp(exponent, -400, 400) + 126;
    uint magnitude = (uint(min(biased, 255)) << 23) | (biased < 255 ? bits & 0x7fffffu : 0u);
    if (biased < 1) {
        float scale = intBitsToFloat((max(biased, -30) + 126) << 23);
        magnitude = uint(roundEven(float((bits & 0x7fffffu) | 0x800000u) * scale));
    }
    return (bits << 1) == 0u ? x : uintBitsToFloat((bits & 0x80000000u) | magnitude);
}"
}
