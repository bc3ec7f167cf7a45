use crate::Outcome;
use crate::output::{Failure, Format, print, print_json, show};
use std::fmt::Write;
use typeshade::builder::ModuleBuilder;
use typeshade::host::{Abilities, Adapter, GlDevice, Gpu, Request, WgpuDevice, negotiate, wgpu};
use typeshade::import::Source;
use typeshade::prelude::*;
use typeshade::{Diagnostic, Error};

/// List this machine's adapters, and the capabilities that each can run
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  typeshade probe\n  typeshade probe --format json")]
pub struct Probe {
    /// JSON has every feature and limit too
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Default, serde::Serialize)]
struct Report {
    adapters: Vec<Found>,
    /// Why an adapter, or a whole API, gave no device.
    refusals: Vec<Diagnostic>,
}

#[derive(serde::Serialize)]
struct Found {
    #[serde(flatten)]
    adapter: Adapter,
    target: &'static str,
    runs: Vec<Capability>,
    lacks: Vec<Capability>,
    #[serde(flatten)]
    granted: Abilities,
}

/// A small module that needs a capability in full, so that a device's own `verify` gives the answer.
fn needing(capability: Capability) -> Result<Module, Error> {
    if let Some(&declared) = Enable::ALL.iter().find(|enable| enable.capability() == capability) {
        let mut m = ModuleBuilder::new();
        m.enable(declared);
        m.fragment("fs", || ());
        return m.finish();
    }
    let (resource, used) = match capability {
        Capability::Compute => {
            return Source::parse("probe", "@compute @workgroup_size(1) fn main() {}")?.module();
        }
        Capability::StorageBuffer => ("<storage, read_write> r: u32", "r"),
        Capability::MsaaTextureLoad => (" r: texture_multisampled_2d<f32>", "r"),
        Capability::StorageTexture => (" r: texture_storage_2d<r32uint, write>", "r"),
        Capability::Bgra8UnormStorage => (" r: texture_storage_2d<bgra8unorm, write>", "r"),
        Capability::Texture1d => (" r: texture_1d<f32>", "r"),
        Capability::TextureCubeArray => (" r: texture_cube_array<f32>", "r"),
        Capability::TextureGather => (
            " r: texture_depth_2d; @group(0) @binding(1) var s: sampler",
            "textureGather(r, s, vec2f())",
        ),
        _ => ("<uniform> r: u32", "dot4U8Packed(r, r)"),
    };
    Source::parse(
        "probe",
        format!("@group(0) @binding(0) var{resource}; @fragment fn fs() {{ _ = {used}; }}"),
    )?
    .module()
}

impl Report {
    fn add(&mut self, target: &'static str, device: Result<Gpu, Error>) {
        let found = |gpu: &Gpu| {
            let record = gpu.record();
            let can_run = |&capability: &Capability| {
                needing(capability).and_then(|module| gpu.verify(&module)).is_ok()
            };
            let (runs, lacks) = Capability::ALL.iter().copied().partition(can_run);
            Found {
                adapter: record.adapter.clone(),
                target,
                runs,
                lacks,
                granted: record.granted.clone(),
            }
        };
        match device {
            Ok(device) => self.adapters.push(found(&device)),
            Err(error) => self.refusals.extend_from_slice(error.diagnostics()),
        }
    }

    async fn of_this_machine() -> Self {
        let (mut report, request) = (Self::default(), Request::new().wish_everything());
        if let Ok(instance) = WgpuDevice::instance().await {
            for adapter in instance.enumerate_adapters(wgpu::Backends::all()).await {
                let open = async {
                    let refused = |error| {
                        Diagnostic::new(
                            Code::Driver,
                            format!("{} refused a device: {error}", adapter.get_info().name),
                        )
                    };
                    let (device, queue) = adapter
                        .request_device(&negotiate(&instance, &adapter, &request)?)
                        .await
                        .map_err(refused)?;
                    WgpuDevice::adopt(&instance, &adapter, &device, &queue, &request)
                };
                report.add(Wgsl::ID, open.await);
            }
        }
        report.add(GlslEs300::ID, GlDevice::boot(&request).await);
        report
    }
}

impl Probe {
    pub fn run(self) -> Outcome {
        let (report, mut text) = (pollster::block_on(Report::of_this_machine()), String::new());
        if self.format == Format::Json {
            print_json(&report)?;
        } else {
            for Found { adapter, target, runs, lacks, .. } in &report.adapters {
                let [runs, lacks] = [runs, lacks].map(|list| {
                    list.iter().map(|capability| capability.name()).collect::<Vec<_>>().join(", ")
                });
                _ = writeln!(
                    text,
                    "{adapter}\n  driver: {}\n  target: {target}\n  runs:   {runs}\n  lacks:  {lacks}\n",
                    adapter.driver
                );
            }
            print(
                text + "Every adapter runs portable kernels and read-only buffers, lowered if need be.\n",
            )?;
            show(&report.refusals, None);
        }
        if report.adapters.is_empty() { Err(Failure::Diagnostics) } else { Ok(()) }
    }
}
