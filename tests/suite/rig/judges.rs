//! Real compilers, which alone can say that text is valid, and the browsers as more drivers.

use super::{Browser, FIREFOX, LLVMPIPE, SWIFTSHADER, WEBKIT};
use super::{Draw, Inputs, Job, TextureData};
use serde_json::{Value, json};
use std::cell::Cell;
use typeshade::glsl::{BlockSource, GlslProgram, TextureSource};
use typeshade::ir::TextureClass;
use typeshade::prelude::*;
use typeshade::reflect::Resource;

pub fn naga(source: &str) -> Result<(), String> {
    let module =
        naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
    validator.validate(&module).map(drop).map_err(|error| error.emit_to_string(source))
}

/// The words that each driver gave, with its name.
pub type Runs = Vec<(String, Vec<u32>)>;

fn needs_any(module: &Module, capabilities: &[Capability]) -> bool {
    capabilities.iter().any(|&capability| module.required_features().contains(capability))
}

fn chromium_has_webgpu_for(module: &Module) -> bool {
    use Capability::*;
    !needs_any(module, &[F16, DualSourceBlending, PrimitiveIndex])
}

fn firefox_has_webgpu_for(module: &Module) -> bool {
    const FEATURES: [&str; 3] = ["bgra8unorm-storage", "float32-filterable", "shader-f16"];
    const LANGUAGE: [&str; 2] =
        ["packed_4x8_integer_dot_product", "readonly_and_readwrite_storage_textures"];
    let reflection = module.reflect();
    let has_external_texture = reflection.bindings().any(|binding| {
        matches!(binding.resource, Resource::Texture { texture, .. } if texture.class == TextureClass::External)
    });
    let features = host_features_for(&Wgsl::default(), module.required_features());
    features.is_ok_and(|features| features.iter().all(|feature| FEATURES.contains(feature)))
        && reflection.required_language_features.iter().all(|feature| LANGUAGE.contains(feature))
        && !has_external_texture
}

/// The browsers whose WebGPU has all that the module needs.
pub fn webgpu_judges(module: &Module) -> Vec<&'static Browser> {
    let chromium = chromium_has_webgpu_for(module).then_some(&SWIFTSHADER);
    let firefox = firefox_has_webgpu_for(module).then_some(&FIREFOX);
    chromium.into_iter().chain(firefox.filter(|_| !ONLY_CHROMIUM.get())).collect()
}

/// The browsers whose WebGL2 has all that the module needs.
fn webgl2_judges(module: &Module) -> Vec<&'static Browser> {
    use Capability::*;
    let has_two_sources = needs_any(module, &[DualSourceBlending]);
    let chromium = if has_two_sources { &LLVMPIPE } else { &SWIFTSHADER };
    if ONLY_CHROMIUM.get() || needs_any(module, &[ClipDistances, Multiview]) {
        vec![chromium]
    } else if has_two_sources {
        vec![chromium, &WEBKIT]
    } else {
        vec![chromium, &FIREFOX, &WEBKIT]
    }
}

/// Gives a job to each of the browsers, and shows the text if one refuses it.
#[track_caller]
fn run_in(browsers: Vec<&Browser>, api: &str, job: &Value, text: &str) -> Runs {
    let mut runs = Runs::new();
    for browser in browsers {
        let driver = format!("{}'s {api}", browser.name);
        match browser.run(job) {
            Ok(words) => runs.push((driver, words)),
            Err(why) => panic!("{driver} refuses:\n{why}\n{text}"),
        }
    }
    runs
}

/// Has each WebGPU that can compile this text of the module, and run it unless `run` is null.
#[track_caller]
pub fn webgpu(module: &Module, source: &str, run: Value) -> Runs {
    run_in(webgpu_judges(module), "WebGPU", &json!({ "source": source, "run": run }), source)
}

/// Has naga compile the WGSL, and each browser that can, and returns it.
#[track_caller]
pub fn valid_wgsl(module: &Module) -> String {
    let for_naga = Wgsl { naga: true, ..Wgsl::default() }.emit(module).unwrap();
    naga(&for_naga).unwrap_or_else(|why| panic!("naga refuses:\n{why}\n{for_naga}"));
    let source = module.wgsl().unwrap();
    webgpu(module, &source, Value::Null);
    source
}

pub fn ask_tint(source: &str) -> Result<(), String> {
    SWIFTSHADER.run(&json!({ "source": source })).map(drop)
}

#[track_caller]
pub fn tint(source: &str) {
    ask_tint(source).unwrap_or_else(|why| panic!("Tint refuses:\n{why}\n{source}"));
}

/// Has each WebGL2 compile and link each GLSL program, with only the extensions that it is said to need.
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

/// Has each WebGL2 that can link this program of the module, and draw with it unless `run` is null.
#[track_caller]
pub fn webgl2(module: &Module, program: &GlslProgram, run: Value) -> Runs {
    let (needs, GlslProgram { vertex, fragment, .. }) = (module.required_features(), program);
    let extensions = host_features_for(&GlslEs300::default(), needs).unwrap();
    let job =
        json!({ "vertex": vertex, "fragment": fragment, "extensions": extensions, "run": run });
    run_in(webgl2_judges(module), "WebGL2", &job, &format!("{vertex}\n{fragment}"))
}

thread_local! {
    /// Whether the browsers are given minified text to run.
    pub static MINIFIES: Cell<bool> = const { Cell::new(false) };
    /// Whether Firefox and WebKit are left out, for a test that they would take too long over.
    pub static ONLY_CHROMIUM: Cell<bool> = const { Cell::new(false) };
}

fn words(bytes: &[u8]) -> Vec<u32> {
    typeshade::decode_slice(bytes).unwrap()
}

/// The words of [`draw_in_browsers`], which must be the same in all of them.
#[track_caller]
pub fn draw_on_webgl2(job: &Job, draw: &Draw) -> Vec<u32> {
    let mut runs = draw_in_browsers(job, draw);
    assert!(runs.iter().all(|run| run.1 == runs[0].1), "the browsers differ: {runs:?}");
    runs.remove(0).1
}

/// Draws a job that has only buffers on each WebGL2, into one `R32UI` layer for each view.
pub fn draw_in_browsers(job: &Job, draw: &Draw) -> Runs {
    let module = &job.module;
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
            BlockSource::Sizes(slots) => {
                let lengths = slots.iter().map(|slot| slot.map_or(0, |slot| job.length(slot)));
                let mut bytes = Vec::from_iter(lengths.flat_map(u32::to_le_bytes));
                bytes.resize(block.size as usize, 0);
                bytes
            }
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

/// Runs a job that has only buffers on each WebGPU, and returns the last buffer that it can write.
pub fn dispatch_in_browsers(job: &Job, workgroups: u32) -> Runs {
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
        "workgroups": workgroups,
    });
    let source = Wgsl { minify: MINIFIES.get(), ..Wgsl::default() }.emit(&job.module).unwrap();
    webgpu(&job.module, &source, run)
}

/// Runs a kernel that has only buffers on each browser's WebGPU and WebGL2.
pub fn kernel_in_browsers(module: &Module, entry: &str, count: u32, inputs: &Inputs) -> Runs {
    let (job, grid) = Job::kernel(module, entry, count, inputs);
    let workgroups = count.div_ceil(job.workgroup_width());
    let mut runs = dispatch_in_browsers(&job, workgroups);
    runs.extend(draw_in_browsers(&job, &Draw::new(grid, 3)));
    runs.iter_mut().for_each(|(_, words)| words.truncate(count as usize));
    runs
}
