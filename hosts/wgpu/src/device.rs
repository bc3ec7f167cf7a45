//! Opening a device, and what every job on it does.

use typeshade_core::{Backend, Code, Diagnostic, Error, Module, host_features_for};
use typeshade_host::{Device, Draw, Inputs, Job, TextureData, require_features};
use typeshade_wgsl::Wgsl;

/// A wgpu device that runs our WGSL.
#[derive(Clone, Debug)]
pub struct WgpuDevice {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    name: String,
}

impl WgpuDevice {
    /// Opens the fastest adapter that gives a device, with all its standard features and limits.
    pub fn open() -> Result<Self, Error> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.sort_by_key(|adapter| {
            use wgpu::DeviceType::*;
            let info = adapter.get_info();
            let rank = [DiscreteGpu, IntegratedGpu, VirtualGpu, Other, Cpu]
                .iter()
                .position(|&kind| kind == info.device_type);
            (info.backend == wgpu::Backend::Gl, rank)
        });

        let mut problem =
            Diagnostic::new(Code::NoDevice, "wgpu found no adapter that gives a device");
        for adapter in adapters {
            let info = adapter.get_info();
            let name = format!("{} on {:?}", info.name, info.backend);
            let standard = wgpu::Features::all_webgpu_mask() | wgpu::Features::SUBGROUP;
            let request = adapter.request_device(&wgpu::DeviceDescriptor {
                required_features: adapter.features() & standard,
                required_limits: adapter.limits(),
                ..Default::default()
            });
            match pollster::block_on(request) {
                Ok((device, queue)) => return Ok(Self { device, queue, name }),
                Err(error) => problem = problem.note(format!("{name}: {error}")),
            }
        }
        Err(problem
            .help("install a Vulkan, Metal or Direct3D 12 driver; Mesa has one that needs no GPU")
            .into())
    }

    /// Compiles a job's module and runs `work` with it. Whatever wgpu refuses becomes an error.
    pub(crate) fn with_shader<T>(
        &self,
        job: &Job,
        work: impl FnOnce(&wgpu::ShaderModule, wgpu::PipelineCompilationOptions) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let backend = Wgsl { naga: true };
        let has =
            |name: &str| name.parse().is_ok_and(|feature| self.device.features().contains(feature));
        require_features(
            &self.name,
            &host_features_for(&backend, job.module.required_features())?,
            has,
        )?;
        let source = wgpu::ShaderSource::Wgsl(backend.emit(&job.module)?.into());
        let constants: Vec<_> = job.constants().collect();

        use wgpu::ErrorFilter::*;
        let scopes =
            [Internal, OutOfMemory, Validation].map(|filter| self.device.push_error_scope(filter));
        let shader =
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let result = work(
            &shader,
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
        );
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        errors.first().map_or(result, |error| Err(self.refusal(error)))
    }

    pub(crate) fn refusal(&self, error: impl std::fmt::Display) -> Error {
        Diagnostic::new(Code::Driver, format!("{} refused the job", self.name))
            .note(error.to_string())
            .into()
    }
}

impl Device for WgpuDevice {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn run_kernel(
        &self,
        module: &Module,
        entry: &str,
        count: u32,
        inputs: &Inputs,
    ) -> Result<Vec<u32>, Error> {
        self.kernel(&Job::kernel(module, entry, count, inputs)?.0, count)
    }

    fn draw(
        &self,
        module: &Module,
        entry: &str,
        draw: &Draw,
        inputs: &Inputs,
    ) -> Result<TextureData, Error> {
        self.render(&Job::draw(module, entry, draw, inputs)?, draw)
    }
}
