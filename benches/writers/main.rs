//! The writers beside naga's, on the same shaders: `cargo bench --bench writers`.

mod generated;
#[path = "../../examples/shaders/mod.rs"]
mod shaders;
#[path = "../support/mod.rs"]
mod support;

use generated::generated;
use naga::back::{glsl, wgsl};
use naga::valid::{Capabilities, ModuleInfo, Validator};
use support::{beside, time};
use typeshade::import::Source;
use typeshade::prelude::*;

fn validate(module: &naga::Module) -> ModuleInfo {
    Validator::new(Default::default(), Capabilities::all()).validate(module).unwrap()
}

/// As ES 3.10, since naga has no storage buffers below that.
fn naga_to_glsl(module: &naga::Module) -> Vec<String> {
    let (info, options) = (validate(module), glsl::Options::default());
    let stage = |entry: &naga::EntryPoint| {
        let pipeline = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        let ((module, info), mut text) = (
            naga::back::pipeline_constants::process_overrides(
                module,
                &info,
                None,
                &Default::default(),
            )
            .unwrap(),
            String::new(),
        );
        glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
            .unwrap()
            .write()
            .unwrap();
        text
    };
    module.entry_points.iter().map(stage).collect()
}

fn naga_to_wgsl(module: &naga::Module) -> String {
    wgsl::write_string(module, &validate(module), wgsl::WriterFlags::empty()).unwrap()
}

fn main() {
    let (mut criterion, mut rows) = (support::criterion(), Vec::new());
    let sizes = [30, 300, 3000].map(|count| (format!("{count} functions"), generated(count)));
    let import = |text: &str| Source::parse("generated.wgsl", text).unwrap().module().unwrap();
    let examples =
        shaders::ALL.iter().filter(|(_, build)| build().is_ok_and(|module| module.glsl().is_ok()));
    let examples = examples.map(|&(name, build)| (name, build().unwrap(), Some(build)));

    for (name, module, build) in
        examples.chain(sizes.iter().map(|(name, text)| (&**name, import(text), None)))
    {
        let text = &Wgsl { naga: true, ..Wgsl::default() }.emit(&module).unwrap();
        let parse = || naga::front::wgsl::parse_str(text).unwrap();
        let (theirs, entries) = (&parse(), module.reflect().entries);
        // A module is validated as it is finished, and `select` does that again.
        let validated = || {
            module.select(&entries.iter().map(|entry| &*entry.name).collect::<Vec<_>>()).unwrap()
        };
        let cells = [
            beside(&mut criterion, &format!("{name}/GLSL"), || {
                Some((|| time(|| validated().glsl()), || time(|| naga_to_glsl(theirs))))
            }),
            beside(&mut criterion, &format!("{name}/WGSL"), || {
                Some((|| time(|| validated().wgsl()), || time(|| naga_to_wgsl(theirs))))
            }),
            build.and_then(|build| {
                beside(&mut criterion, &format!("{name}/from Rust"), || {
                    Some((
                        move || time(|| build().unwrap().glsl()),
                        || time(|| naga_to_glsl(&parse())),
                    ))
                })
            }),
        ];
        let cells = cells.map(|times| {
            times.map_or(String::new(), |[ours, naga]| {
                format!("{:.0} µs, {:.2}", ours * 1e6, naga / ours)
            })
        });
        rows.push(format!("| {name} | {} | {} |", text.lines().count(), cells.join(" | ")));
    }

    println!(
        "| Shader | Lines of WGSL | To GLSL | To WGSL | From Rust to GLSL |\n{}|\n{}",
        "| --- ".repeat(5),
        rows.join("\n")
    );
}
