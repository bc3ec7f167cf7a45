//! One small WebGL2 app in three ways, each a cargo feature. `scripts/size` builds and weighs them.

#![cfg(target_arch = "wasm32")]

#[cfg(any(feature = "baked", feature = "live"))]
mod on_typeshade;
#[cfg(feature = "wgpu")]
mod on_wgpu;
#[allow(dead_code)]
mod shader;

const SIDE: u32 = 64;
const VIEW: shader::View =
    shader::View { tint: typeshade::glam::vec4(1.0, 0.8, 0.6, 1.0), angle: 0.3 };
/// Two texels by two.
const TILE: [u8; 16] = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255];
