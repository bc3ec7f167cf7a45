//! Choosing a route, and launching on it.

use crate::buffer::Contents;
use crate::call::{Call, Kernel};
use crate::engines::{Engine, Gles, Wgpu};
use crate::faults::{Doubts, Faults};
use crate::memory::Gpu;
use crate::resident::Cache;
use crate::{Argument, Buffer, Element, Index, Portable};
use rayon::prelude::*;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use typeshade_core::data::Codec;
use typeshade_core::{Code, Diagnostic, Error};
use typeshade_gl::GlDevice;
use typeshade_host::pass::Passes;
use typeshade_host::pass::faults::Fault;
use typeshade_host::{Host, Record, Refusal, Request, misfit};
use typeshade_wgpu::{WgpuDevice, compute_needs};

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
    pub(crate) faults: Rc<Faults>,
    /// Each portable `#[shader]` entry that was launched, by the address of its definition.
    pub(crate) entries: Rc<RefCell<HashMap<usize, Portable>>>,
    /// The identity of each function that was found to mean the same with a 32-bit `usize`.
    fit_32_bits: Rc<RefCell<HashSet<usize>>>,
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
        if cfg!(target_arch = "wasm32") && route != Route::Gles {
            runner.cuts_loops().await?;
        }
        Ok(runner)
    }

    async fn open_if_sound(route: Route) -> Result<Self, Error> {
        let runner = Self::open_one(route).await?;
        match runner.record() {
            Some(record) if runner.cuts_loops().await? => {
                Err(Fault::LoopCut.problem(record, "a test").into())
            }
            _ => Ok(runner),
        }
    }

    async fn cuts_loops(&self) -> Result<bool, Error> {
        let Some(gpu) = &self.gpu else { return Ok(false) };
        std::future::poll_fn(|context| gpu.0.cuts_loops(context)).await
    }

    async fn open_one(route: Route) -> Result<Self, Error> {
        match route {
            Route::Compute | Route::Fragment => {
                Self::on_wgpu(WgpuDevice::boot(&request(route)).await?, route)
            }
            Route::Gles => {
                let gpu = GlDevice::headless(&request(route)).await?;
                Ok(Self::on(Gles::new(gpu, false), route))
            }
            Route::Best | Route::Cpu => Ok(Self::new(Route::Cpu, None)),
        }
    }

    /// Runs on the app's own device: by `Compute`, by `Fragment`, or with `Best` by the first of those
    /// that it has. It stays on the device even if the driver cuts loops short, and checks for that.
    pub fn on_wgpu(gpu: WgpuDevice, route: Route) -> Result<Self, Error> {
        let compute = gpu.record().meets("a compute pass", compute_needs());
        let route = match route {
            Route::Best => {
                if compute.is_ok() {
                    Route::Compute
                } else {
                    Route::Fragment
                }
            }
            Route::Compute => compute.map(|()| route)?,
            Route::Fragment => route,
            Route::Gles | Route::Cpu => {
                return Err(misfit(format!("a wgpu device has no {route:?} route")).into());
            }
        };
        Ok(Self::on(Wgpu::new(gpu, route == Route::Compute), route))
    }

    /// Runs by `Gles` in the app's own context. Each call leaves its state as it found it.
    pub fn on_gl(gpu: GlDevice) -> Self {
        Self::on(Gles::new(gpu, true), Route::Gles)
    }

    fn on(engine: impl Engine + 'static, route: Route) -> Self {
        Self::new(route, Some(Gpu(Rc::new(Cache::new(engine)))))
    }

    fn new(route: Route, gpu: Option<Gpu>) -> Self {
        Self {
            route,
            gpu,
            passed_over: Rc::default(),
            faults: Rc::default(),
            entries: Rc::default(),
            fit_32_bits: Rc::default(),
        }
    }

    /// The route that it runs on. Never [`Route::Best`].
    pub fn route(&self) -> Route {
        self.route
    }

    /// Why [`Route::Best`] did not take each better route.
    pub fn passed_over(&self) -> &[Refusal] {
        &self.passed_over
    }

    /// The record of its device, unless that is the CPU.
    pub fn record(&self) -> Option<&Record> {
        self.gpu.as_ref().map(|gpu| gpu.0.record())
    }

    /// How many buffers, textures, samplers and pipelines it has made on its device. In a steady loop this stays put.
    pub fn allocations(&self) -> u64 {
        self.gpu.as_ref().map_or(0, |gpu| gpu.0.allocations())
    }

    /// Puts elements on the device, for many launches to read.
    pub fn upload<T: Element>(&self, values: &[T]) -> Result<Buffer<T>, Error> {
        let contents = match &self.gpu {
            Some(gpu) => Contents::Device(gpu.upload(values)?, Doubts::default()),
            None => Contents::Host(values.to_vec()),
        };
        Ok(Buffer { runner: self.clone(), contents })
    }

    /// Waits for all that was launched. Fails if a launch did that no read or copy has reported.
    pub async fn finish(&self) -> Result<(), Error> {
        match &self.gpu {
            Some(gpu) => {
                gpu.0.finish().await?;
                self.faults.before_finish().await
            }
            None => Ok(()),
        }
    }

    pub(crate) fn resident(&self) -> Result<&Gpu, Error> {
        Ok(self.gpu.as_ref().ok_or_else(|| misfit("the Cpu route has no device"))?)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.gpu.iter().zip(&other.gpu).all(|(own, other)| Rc::ptr_eq(&own.0, &other.0))
    }

    /// On a 32-bit CPU, runs a function's `check` until it has passed once.
    pub(crate) fn check_width(
        &self,
        identity: usize,
        check: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        if usize::BITS < 64 && !self.fit_32_bits.borrow().contains(&identity) {
            check()?;
            self.fit_32_bits.borrow_mut().insert(identity);
        }
        Ok(())
    }

    /// What a kernel's `launch` calls. Only one of the two closures runs.
    #[doc(hidden)]
    pub fn launch<I: Index, R: Element, F: Fn(I) -> R + Sync>(
        &self,
        (passes, name): (&dyn Passes, typeshade_rust::KernelName),
        size: I::Size,
        arguments: impl FnOnce() -> Result<Vec<Argument>, Error>,
        native: impl FnOnce() -> Result<F, Error>,
    ) -> Result<Buffer<R>, Error> {
        passes.fits(name)?;
        let count = count_of(I::extent(size))? as usize;
        let contents = match &self.gpu {
            Some(gpu) => {
                let (arguments, output) =
                    (&arguments()?, gpu.elements(count, &Codec::<R>::new()?)?);
                let signature = std::any::TypeId::of::<(I, R)>();
                let kernel =
                    &Kernel::Function { passes, name: name.path, is_grid: I::IS_GRID, signature };
                let size = I::extent(size).map(|side| side as u32);
                let call = Call { kernel, arguments, overrides: &[], size };
                let doubts = self.faults.run(gpu, &call, &output)?;
                Contents::Device(output, doubts)
            }
            None => {
                self.check_width(passes.identity(), || passes.check_32_bits())?;
                let (element, mut values) = (native()?, room(count)?);
                (0..count)
                    .into_par_iter()
                    .map(|position| element(I::at(position, size)))
                    .collect_into_vec(&mut values);
                Contents::Host(values)
            }
        };
        Ok(Buffer { runner: self.clone(), contents })
    }
}

/// How many elements a width and a height come to.
pub(crate) fn count_of([width, height]: [u64; 2]) -> Result<u32, Error> {
    let count = u128::from(width) * u128::from(height);
    let most = typeshade_rust::Kernel::MOST_ELEMENTS;
    if count > most.into() {
        let message = format!("a kernel has at most {most} elements, not {count}");
        return Err(Diagnostic::new(Code::DeviceLacks, message).into());
    }
    Ok(count as u32)
}

/// An empty `Vec` with room for so many, or an error where a plain allocation would abort.
pub(crate) fn room<T>(count: usize) -> Result<Vec<T>, Error> {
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
