//! Real compilers, which alone can say that text is valid, and the browser as two more drivers.

use super::browser::{LLVMPIPE, SWIFTSHADER};
use serde_json::{Value, json};
use typeshade::glsl::{BlockSource, GlslProgram, TextureSource};
use typeshade::host::{Draw, Inputs, Job, TextureData, sizes_block};
use typeshade::prelude::*;
use typeshade::reflect::Resource;

pub fn naga(source: &str) -> Result<(), String> {
    let module =
        naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
    validator.validate(&module).map(drop).map_err(|error| error.emit_to_string(source))
}

/// Whether Chromium on SwiftShader has all that the module needs. It lacks three capabilities.
pub fn tint_can_judge(module: &Module) -> bool {
    let lacking = [Capability::F16, Capability::DualSourceBlending, Capability::PrimitiveIndex];
    !lacking.into_iter().any(|capability| module.required_features().contains(capability))
}

/// Has naga compile the WGSL, and Tint too if it can, and returns it.
#[track_caller]
pub fn valid_wgsl(module: &Module) -> String {
    let for_naga = Wgsl { naga: true, ..Wgsl::default() }.emit(module).unwrap();
    naga(&for_naga).unwrap_or_else(|why| panic!("naga refuses:\n{why}\n{for_naga}"));
    let source = module.wgsl().unwrap();
    if tint_can_judge(module) {
        tint(&source);
    }
    source
}

pub fn ask_tint(source: &str) -> Result<(), String> {
    SWIFTSHADER.run(&json!({ "source": source })).map(drop)
}

#[track_caller]
pub fn tint(source: &str) {
    ask_tint(source).unwrap_or_else(|why| panic!("Tint refuses:\n{why}\n{source}"));
}

/// Has WebGL2 compile and link each GLSL program, with only the extensions that it is said to need.
#[track_caller]
pub fn valid_glsl(module: &Module) -> typeshade::Glsl {
    let glsl = module.glsl().unwrap();
    glsl.programs.iter().for_each(|program| drop(webgl2(module, program, Value::Null)));
    glsl
}

/// Checks both targets' text.
#[track_caller]
pub fn valid(module: &Module) -> (String, typeshade::Glsl) {
    (valid_wgsl(module), valid_glsl(module))
}

#[track_caller]
fn webgl2(module: &Module, program: &GlslProgram, run: Value) -> Vec<u32> {
    let (needs, GlslProgram { vertex, fragment, .. }) = (module.required_features(), program);
    let extensions = host_features_for(&GlslEs300::default(), needs).unwrap();
    let browser =
        if needs.contains(Capability::DualSourceBlending) { &LLVMPIPE } else { &SWIFTSHADER };
    let job =
        json!({ "vertex": vertex, "fragment": fragment, "extensions": extensions, "run": run });
    browser.run(&job).unwrap_or_else(|why| panic!("WebGL2 refuses:\n{why}\n{vertex}\n{fragment}"))
}

thread_local! {
    /// Whether the browser is given minified text to run.
    pub static MINIFIES: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

fn part_of(module: &Module, job: &Job) -> Module {
    module.select(&Vec::from_iter(job.reflection.entries.iter().map(|entry| &*entry.name))).unwrap()
}

fn words(bytes: &[u8]) -> Vec<u32> {
    typeshade::decode_slice(bytes).unwrap()
}

/// Draws a job that has only buffers on WebGL2, into one `R32UI` layer for each view.
pub fn draw_on_webgl2(module: &Module, job: &Job, draw: &Draw) -> Vec<u32> {
    let module = &part_of(module, job);
    let glsl = GlslEs300 {
        overrides: job.overrides.to_vec(),
        minify: MINIFIES.get(),
        ..GlslEs300::default()
    }
    .emit(module)
    .unwrap();
    let blocks = glsl.bindings.blocks.iter().map(|block| {
        let bytes = match &block.source {
            BlockSource::Uniform(slot) => job.buffer(*slot).to_vec(),
            BlockSource::Sizes(slots) => sizes_block(block, slots, |slot| job.count(slot)),
        };
        json!({ "name": block.name, "binding": block.binding, "words": words(&bytes) })
    });
    let textures = glsl.bindings.textures.iter().map(|unit| {
        let TextureSource::Data { buffer, channels } = unit.source else { panic!("not a buffer: {unit:?}") };
        // An odd width, so that elements straddle rows.
        let data = TextureData::from_buffer(job.buffer(buffer), channels, 61);
        let (size, words) = ([data.size.x, data.size.y], words(&data.levels[0]));
        json!({ "name": unit.name, "unit": unit.unit, "channels": channels, "size": size, "words": words })
    });
    let run = json!({
        "blocks": blocks.collect::<Value>(),
        "textures": textures.collect::<Value>(),
        "size": draw.size.to_array(),
        "views": job.reflection.views,
        "vertices": draw.vertices,
        "instances": draw.instances,
    });
    webgl2(module, &glsl.programs[0], run)
}

/// Runs a kernel that has only buffers on Chromium's WebGPU and on its WebGL2.
pub fn kernel_in_chromium(
    module: &Module,
    entry: &str,
    count: u32,
    inputs: &Inputs,
) -> [Vec<u32>; 2] {
    let (job, grid) = Job::kernel(module, entry, count, inputs).unwrap();
    let buffers = job.reflection.bindings().map(|binding| {
        let kind = match binding.resource {
            Resource::Uniform { .. } => "uniform",
            Resource::Storage { writable: false, .. } => "read-only-storage",
            _ => "storage",
        };
        let (slot, words) = (binding.slot, words(job.buffer(binding.slot)));
        json!({ "group": slot.group, "binding": slot.binding, "type": kind, "words": words })
    });
    let run = json!({
        "entry": job.reflection.entries[0].emitted_name,
        "constants": job.constants().map(|(name, value)| (name, json!(value))).collect::<Value>(),
        "buffers": buffers.collect::<Value>(),
        "workgroups": count.div_ceil(job.workgroup_width().unwrap()),
    });
    let source =
        Wgsl { minify: MINIFIES.get(), ..Wgsl::default() }.emit(&part_of(module, &job)).unwrap();
    let webgpu = SWIFTSHADER.run(&json!({ "source": source, "run": run }));
    let webgpu = webgpu.unwrap_or_else(|why| panic!("WebGPU refuses:\n{why}\n{source}"));
    [webgpu, draw_on_webgl2(module, &job, &Draw::new(grid, 3))]
        .map(|all| all[..count as usize].to_vec())
}
