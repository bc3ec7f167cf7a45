//! Modules that the examples and the snapshot tests share.

pub mod graph;
pub mod markers;
pub mod pbr;
pub mod ray_march;
pub mod reduce;
pub mod style_sheet;
pub mod terrain;

use typeshade::{Error, Module};

/// Builds one of the modules.
pub type Example = fn() -> Result<Module, Error>;

/// Every module, by name.
pub const ALL: &[(&str, Example)] = &[
    ("terrain", terrain::module),
    ("markers", markers::module),
    ("pbr", pbr::module),
    ("pbr_unshadowed", pbr::unshadowed),
    ("ray_march", ray_march::module),
    ("reduce", reduce::module),
    ("graph", || graph::module(&graph::ripples())),
    ("style_sheet", || style_sheet::module(&style_sheet::roads())),
];
