//! The words that GLSL ES 3.00 and WebGL2 keep for themselves.

use typeshade_core::write::Dialect;

/// The built-in functions that WGSL also has are kept visible by the namer, so are not listed.
pub(super) static GLSL: Dialect = Dialect::strict(
    &[
        // Keywords.
        "const uniform layout centroid flat smooth break continue do for while switch case default
         if else in out inout float int uint void bool true false invariant discard return struct
         lowp mediump highp precision main defined
         vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 mat4
         mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4",
        // Reserved words, and the keywords of later versions and of extensions.
        "attribute varying coherent volatile restrict readonly writeonly resource atomic_uint
         noperspective patch sample subroutine common partition active asm class union enum typedef
         template this goto inline noinline public static extern external interface long short double
         half fixed unsigned superp input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4
         filter sizeof cast namespace using packed buffer shared precise row_major
         dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4
         yuvCscStandardEXT itu_601 itu_601_full_range itu_709 pixelLocalANGLE ipixelLocalANGLE
         upixelLocalANGLE samplerCube samplerCubeShadow samplerCubeArray samplerCubeArrayShadow
         samplerBuffer samplerExternalOES samplerVideoWEBGL
         imageCube imageCubeArray imageBuffer",
        // Built-in functions.
        "atan mix mod modf inversesqrt roundEven isnan isinf faceforward matrixCompMult outerProduct
         inverse floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packSnorm2x16
         unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16 unpackHalf2x16 lessThan
         lessThanEqual greaterThan greaterThanEqual equal notEqual not dFdx dFdy fwidth texture
         textureSize textureProj textureLod textureOffset texelFetch texelFetchOffset
         textureProjOffset textureLodOffset textureProjLod textureProjLodOffset textureGrad
         textureGradOffset textureProjGrad textureProjGradOffset texture2D texture3D textureCube",
    ],
    // The last ten cover dozens of reserved type names, such as `sampler2DRectShadow`.
    &[
        "gl_", "webgl_", "_webgl_", "wgsl_", "sampler1D", "sampler2D", "sampler3D", "isampler",
        "usampler", "image1D", "image2D", "image3D", "iimage", "uimage",
    ],
);
