//! The whole test suite, as one binary so that it links once and shares its drivers.

mod rig;
#[path = "../../examples/data/scenes.rs"]
mod scenes;
#[path = "../../examples/shaders/mod.rs"]
mod shaders;

mod baking;
mod built_ins;
mod capabilities;
mod devices;
mod diagnostics;
mod docs;
mod drawing;
mod features;
mod gallery;
mod hosts;
mod import;
mod kernels;
mod layout;
mod meaning;
mod minify;
mod names;
mod platforms;
mod portable;
mod programs;
mod reflection;
mod rust;
mod snapshots;
mod textures;
