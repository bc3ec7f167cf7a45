//! The texts beside each picture.

use crate::{galaxy, render, shaders};
use serde_json::json;
use typeshade::prelude::*;
use wasm_bindgen::prelude::*;

const SOURCES: &[(&str, &str)] = &[
    ("map", include_str!("../../map/render/solids.rs")),
    ("particles", include_str!("../../particles/galaxy.rs")),
    ("terrain", include_str!("../../shaders/terrain.rs")),
    ("ray_march", include_str!("../../shaders/ray_march.rs")),
    ("pbr", include_str!("../../shaders/pbr.rs")),
    ("markers", include_str!("../../shaders/markers.rs")),
    ("style_sheet", include_str!("../../shaders/style_sheet.rs")),
    ("graph", include_str!("../../shaders/graph.rs")),
];

/// Each example's name, its first line of documentation, and its three texts, as JSON.
#[wasm_bindgen]
pub fn exhibits() -> Result<String, JsError> {
    let exhibit = |&(name, rust): &(&str, &str)| {
        let module = match shaders::ALL.iter().find(|example| example.0 == name) {
            Some((_, module)) => module()?,
            None if name == "map" => render::solids::module()?,
            None => galaxy::module()?,
        };
        let stages = module.glsl()?.programs.into_iter().flat_map(|program| {
            [("vertex", program.vertex), ("fragment", program.fragment)].map(|(stage, text)| {
                format!("// The {stage} shader of {}\n{text}", program.entries.join(" and "))
            })
        });
        let about = rust.lines().next().unwrap_or_default().trim_start_matches("//! ");
        Ok(
            json!({ "name": name, "about": about, "rust": rust, "wgsl": module.wgsl()?, "glsl": Vec::from_iter(stages).join("\n") }),
        )
    };
    Ok(json!(SOURCES.iter().map(exhibit).collect::<Result<Vec<_>, typeshade::Error>>()?)
        .to_string())
}
