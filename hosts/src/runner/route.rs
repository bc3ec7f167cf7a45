//! Choosing a route, and launching on it.

use super::index::Index;
use super::input::Element;
use super::kernels::Kernel;
use super::launch::Call;
use crate::binding::Binder;
use crate::gpu::Gpu;
use crate::negotiation::{Record, Refusal, Request};
use crate::resources::{Buffer, Contents, ElementType, Form, Stored};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;
use typeshade_artifact::Needs;
use typeshade_artifact::needs::{Language, core::COMPUTE};
use typeshade_artifact::pass::Passes;
use typeshade_artifact::pass::faults::Fault;
use typeshade_core::glam::UVec2;
use typeshade_core::{Code, Diagnostic, Error, FunctionName, KernelFunction, problem};

/// Where kernels run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// The first of the others that opens, and whose driver lets a long loop run to its end.
    Best,
    /// A compute pass on wgpu.
    Compute,
    /// A fragment pass on wgpu, which uses nothing that WebGL2 lacks.
    Fragment,
    /// A fragment pass in typeshade's GLSL: WebGL2 in a browser, and EGL natively.
    Gles,
    /// The Rust function itself, on rayon.
    Cpu,
}

impl Route {
    /// Every route but `Best`, best first.
    pub const ALL: [Self; 4] = [Self::Compute, Self::Fragment, Self::Gles, Self::Cpu];
}

/// Runs kernels on one route. A clone shares it. It stays on the thread that opened it.
#[derive(Clone)]
pub struct Runner {
    route: Route,
    gpu: Option<Gpu>,
    passed_over: Rc<[Refusal]>,
}

/// What a compute pass with workgroups of 64 needs.
fn compute_needs() -> Needs {
    let limits = ["maxComputeInvocationsPerWorkgroup", "maxComputeWorkgroupSizeX"];
    let limits = limits.map(|name| (name.into(), 64)).into();
    Needs { extensions: vec![COMPUTE.into()], limits, ..Needs::default() }
}

/// What a device must have for a route, and all that kernels can use.
fn request(route: Route) -> Request {
    let limits = ["maxBufferSize", "maxTextureDimension2D", "maxSampledTexturesPerShaderStage"];
    let unlimited = |request: Request, limit: &str| request.wish_limit(limit, u64::MAX);
    let request = limits.into_iter().fold(Request::new().wish(["float32-filterable"]), unlimited);
    if route != Route::Compute {
        return request;
    }
    let limits = [
        "maxStorageBufferBindingSize",
        "maxStorageBuffersPerShaderStage",
        "maxUniformBufferBindingSize",
    ];
    limits.into_iter().fold(
        request.need_abilities("a compute pass", compute_needs()).wish(["shader-f16"]),
        unlimited,
    )
}

impl Gpu {
    /// A runner on this device, by the best route that it has.
    pub fn runner(&self) -> Result<Runner, Error> {
        Runner::on(self, Route::Best)
    }
}

impl<T> Buffer<T> {
    /// A runner on the route that made it, or on the best route of its device.
    pub fn runner(&self) -> &Runner {
        let runner = self.runner.get_or_init(|| match &self.contents {
            Contents::Host(..) => Box::new(Runner::new(Route::Cpu, None)),
            Contents::Device(gpu, stored) => {
                Box::new(Runner::new(best_route(gpu, stored.memory.home), Some(gpu)))
            }
        });
        runner.downcast_ref().expect("nothing else is put there")
    }
}

/// The route for a buffer that is in some form.
fn best_route(gpu: &Gpu, form: Form) -> Route {
    let record = gpu.record();
    match record.language() {
        Language::Glsl => Route::Gles,
        _ if form == Form::Linear && record.meets("", &compute_needs()).is_ok() => Route::Compute,
        _ => Route::Fragment,
    }
}

impl Runner {
    /// Opens a route. [`Route::Best`] never fails, since the CPU is always there.
    pub async fn open(route: Route) -> Result<Self, Error> {
        let mut passed_over = Vec::new();
        for candidate in Route::ALL.into_iter().filter(|_| route == Route::Best) {
            match Self::open_if_sound(candidate).await {
                Ok(runner) => return Ok(Self { passed_over: passed_over.into(), ..runner }),
                Err(error) => passed_over
                    .push(Refusal { route: format!("{candidate:?}"), reason: error.to_string() }),
            }
        }
        let runner = Self::open_one(route).await?;
        // A launch cannot wait for this in a browser, and would compile a check to no purpose.
        if let Some(gpu) = runner.gpu().filter(|_| cfg!(target_arch = "wasm32")) {
            gpu.cuts_loops().await?;
        }
        Ok(runner)
    }

    async fn open_if_sound(route: Route) -> Result<Self, Error> {
        let runner = Self::open_one(route).await?;
        match runner.gpu() {
            Some(gpu) if gpu.cuts_loops().await? => {
                Err(Fault::LoopCut.problem(&gpu.record().adapter, "a test").into())
            }
            _ => Ok(runner),
        }
    }

    async fn open_one(route: Route) -> Result<Self, Error> {
        match route {
            Route::Best | Route::Cpu => Ok(Self::new(Route::Cpu, None)),
            #[cfg(feature = "wgpu")]
            Route::Compute | Route::Fragment => {
                Self::on(&crate::webgpu::WgpuDevice::boot(&request(route)).await?, route)
            }
            #[cfg(feature = "gl")]
            Route::Gles => Self::on(&crate::gl::GlDevice::headless(&request(route)).await?, route),
            #[cfg(not(all(feature = "wgpu", feature = "gl")))]
            _ => Err(problem!(NoDevice, "the cargo feature for the {route:?} route is off").into()),
        }
    }

    /// Runs on the app's own device: by a route that it has, or with `Best` by the first of those.
    /// It stays on the device even if the driver cuts loops short, and checks for that.
    pub fn on(gpu: &Gpu, route: Route) -> Result<Self, Error> {
        let route = match (route, gpu.record().language()) {
            (Route::Best, _) => best_route(gpu, Form::Linear),
            (Route::Compute, Language::Wgsl) => {
                gpu.record().meets("a compute pass", &compute_needs()).map(|()| route)?
            }
            (Route::Fragment, Language::Wgsl) | (Route::Gles, Language::Glsl) => route,
            _ => {
                return Err(problem!(
                    BadResource,
                    "{} has no {route:?} route",
                    gpu.record().adapter
                )
                .into());
            }
        };
        Ok(Self::new(route, Some(gpu)))
    }

    fn new(route: Route, gpu: Option<&Gpu>) -> Self {
        Self { route, gpu: gpu.cloned(), passed_over: Rc::default() }
    }

    /// The route that it runs on. Never [`Route::Best`].
    pub fn route(&self) -> Route {
        self.route
    }

    /// Why [`Route::Best`] did not take each better route.
    pub fn passed_over(&self) -> &[Refusal] {
        &self.passed_over
    }

    /// Its device, unless that is the CPU.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    /// The record of its device, unless that is the CPU.
    pub fn record(&self) -> Option<&Record> {
        self.gpu().map(Gpu::record)
    }

    /// How many buffers, textures, samplers and pipelines were made on its device. In a steady loop this stays put.
    pub fn allocations(&self) -> u64 {
        self.gpu().map_or(0, |gpu| gpu.queue.allocations())
    }

    fn form(&self) -> Form {
        if self.route == Route::Compute { Form::Linear } else { Form::Texels }
    }

    /// Puts elements on the device, for many launches to read.
    pub fn upload<T: Element>(&self, values: &[T]) -> Result<Buffer<T>, Error> {
        let Some(gpu) = self.gpu() else { return Ok(Buffer::on_the_host(values.to_vec())) };
        Ok(Buffer::on(
            gpu,
            Stored::upload(&gpu.queue, ElementType::of_elements::<T>()?, values, self.form())?,
        ))
    }

    /// Waits for all that was launched. Fails if a launch did that nothing else has reported.
    pub async fn finish(&self) -> Result<(), Error> {
        match self.gpu() {
            Some(gpu) => gpu.finish().await,
            None => Ok(()),
        }
    }

    pub(super) fn launch_on<R: Element>(
        &self,
        gpu: &Gpu,
        kernel: Kernel,
        size: UVec2,
        give: &dyn Fn(&mut Binder),
    ) -> Result<Buffer<R>, Error> {
        let call = Call { gpu, form: self.form(), kernel, size, give };
        Ok(Buffer::on(gpu, call.launch(ElementType::of_elements::<R>()?)?))
    }

    /// What a kernel's `launch` calls. Only one of the two closures runs. `Types` are its parameters'.
    #[doc(hidden)]
    pub fn launch<I: Index, R: Element, Types: 'static, F: Fn(I) -> R + Sync>(
        &self,
        (passes, name): (&dyn Passes, FunctionName),
        size: I::Size,
        give: &dyn Fn(&mut Binder),
        native: impl FnOnce() -> Result<F, Error>,
    ) -> Result<Buffer<R>, Error> {
        name.launch_from(passes.function())?;
        let count = count_of(I::extent(size))? as usize;
        if let Some(gpu) = self.gpu() {
            let signature = TypeId::of::<(I, R, Types)>();
            let kernel = Kernel::Function { passes, signature, is_grid: I::IS_GRID };
            return self.launch_on(
                gpu,
                kernel,
                I::extent(size).map(|side| side as u32).into(),
                give,
            );
        }
        check_once(passes.identity(), || passes.check(), || passes.check_32_bits())?;
        let element = native()?;
        let mut values = room(count)?;
        let elements = (0..count).into_par_iter().map(|position| element(I::at(position, size)));
        elements.collect_into_vec(&mut values);
        Ok(Buffer::on_the_host(values))
    }
}

/// Refuses what a GPU would, and on a 32-bit CPU what needs more bits. A function is checked until
/// it has passed once.
pub(super) fn check_once(
    identity: usize,
    for_a_gpu: impl FnOnce() -> Result<(), Error>,
    for_32_bits: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    thread_local! {
        static PASSED: RefCell<FxHashSet<usize>> = RefCell::default();
    }
    if !PASSED.with_borrow(|passed| passed.contains(&identity)) {
        for_a_gpu()?;
        if usize::BITS < 64 {
            for_32_bits()?;
        }
        PASSED.with_borrow_mut(|passed| passed.insert(identity));
    }
    Ok(())
}

/// How many elements a width and a height come to.
pub(super) fn count_of([width, height]: [u64; 2]) -> Result<u32, Error> {
    let count = u128::from(width) * u128::from(height);
    let most = KernelFunction::MOST_ELEMENTS;
    if count > most.into() {
        let message = format!("a kernel has at most {most} elements, not {count}");
        return Err(Diagnostic::new(Code::DeviceLacks, message).into());
    }
    Ok(count as u32)
}

/// An empty `Vec` with room for so many, or an error where a plain allocation would abort.
pub(super) fn room<T>(count: usize) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    let too_much = |error| {
        Diagnostic::new(
            Code::DeviceLacks,
            format!("there is no memory for {count} elements: {error}"),
        )
    };
    values.try_reserve_exact(count).map_err(too_much)?;
    Ok(values)
}

impl std::fmt::Debug for Runner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Runner")
            .field(&self.route)
            .field(&self.record().map(|record| &record.adapter))
            .finish()
    }
}
