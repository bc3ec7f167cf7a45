//! The example modules, baked, for the test suite.

pub mod shaders;

typeshade::include_baked!();
