//! All of a baked module but its texts.
//!
//! These bytes are made and read by one version of this crate, in one build. They are no format to keep.

use borsh::{BorshDeserialize, BorshSerialize};
use typeshade_core::NameMap;
use typeshade_core::ir::Scalar;
use typeshade_core::reflect::{Limits, Reflection};
use typeshade_glsl::GlslProgram;

#[derive(BorshSerialize, BorshDeserialize)]
pub(crate) struct Facts {
    pub reflection: Reflection,
    pub wgsl_names: NameMap,
    /// The first program with no texts, and the limits that the module needs as GLSL.
    pub glsl: Option<(GlslProgram, Limits)>,
    pub overrides: Vec<Override>,
    /// For a runner's pass, the binding whose size each word of its `sizes` uniform is.
    pub sized: Vec<String>,
}

/// An override that the module declares.
#[derive(BorshSerialize, BorshDeserialize)]
pub(crate) struct Override {
    pub name: String,
    pub scalar: Scalar,
    /// Its value where the host sets none, if it is used.
    pub value: Option<f64>,
    /// The overrides that this value was computed from.
    pub follows: Vec<String>,
}

/// A path with its generic arguments, with every module left out. A build script that includes a
/// shader's file gives it other modules than the program does.
pub(crate) fn short_path(path: &str) -> String {
    let pieces = path.split_inclusive(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
    pieces.filter_map(|piece| piece.rsplit("::").next()).collect()
}
