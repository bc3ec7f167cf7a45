//! The [`Device`] of a GL context.

use super::driver::Driver;
use super::formats::{read_format, texture_format};
use super::objects::Storage;
use super::offer::{self, IS_WEB};
use super::platform;
use crate::device::*;
use crate::negotiation::{End, Refusal, Request};
use glow::HasContext;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use typeshade_artifact::Needs;
use typeshade_core::Error;
use typeshade_core::glam::UVec2;
use wgpu_types::{
    Features, TextureFormat, TextureFormatFeatureFlags as Flags, TextureFormatFeatures,
    TextureUsages,
};

pub(super) struct Gl {
    pub context: Rc<platform::Context>,
    record: Record,
    features: Features,
    driver: RefCell<Driver>,
    /// Whether the app works in the context too, so that each call must put its state back.
    is_shared: Cell<bool>,
    /// Whether an object was made since GL's error flags were last looked at.
    has_unchecked: Cell<bool>,
}

impl Gl {
    /// The context must be current.
    pub fn new(
        context: platform::Context,
        request: &Request,
        refusals: Vec<Refusal>,
    ) -> Result<Rc<Self>, Error> {
        let record = Record::new(offer::of_context(&context), request, refusals)?;
        context.watch(&record);
        let context = Rc::new(context);
        let features = [
            ("texture-compression-bc", Features::TEXTURE_COMPRESSION_BC),
            ("texture-compression-etc2", Features::TEXTURE_COMPRESSION_ETC2),
            ("texture-compression-astc", Features::TEXTURE_COMPRESSION_ASTC),
            ("depth32float-stencil8", Features::DEPTH32FLOAT_STENCIL8),
            ("rg11b10ufloat-renderable", Features::RG11B10UFLOAT_RENDERABLE),
            ("float32-filterable", Features::FLOAT32_FILTERABLE),
            ("float32-blendable", Features::FLOAT32_BLENDABLE),
        ];
        let features = features.into_iter().filter(|(name, _)| record.has(name));
        Ok(Rc::new(Self {
            features: features.fold(Features::empty(), |all, (_, feature)| all | feature),
            driver: RefCell::new(Driver::new(context.clone(), record.clone())),
            is_shared: Cell::new(!context.is_ours()),
            has_unchecked: Cell::new(false),
            context,
            record,
        }))
    }

    /// Runs work with the context current. Fails if it was lost.
    pub fn current<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        self.record.alive()?;
        let _current =
            self.context.enter().inspect_err(|why| self.record.set_end(End::Lost(why.clone())));
        self.record.alive()?;
        Ok(work())
    }

    pub fn with_driver<T>(
        &self,
        work: impl FnOnce(&mut Driver) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.current(|| {
            let driver = &mut *self.driver.borrow_mut();
            let outcome = work(driver);
            if self.is_shared.get() {
                driver.state.restore();
            }
            outcome
        })?
    }

    /// Lets the app use the context from now on. It finds GL's default state.
    pub fn share(&self) -> Result<(), Error> {
        self.is_shared.set(true);
        self.with_driver(|_| Ok(()))
    }

    /// Runs work that the driver may refuse, for lack of memory above all.
    ///
    /// In a browser a look at the flags is a round trip, so there the next wait looks. That cannot
    /// be in a shared context, where the flags that are set by then may well be the app's.
    fn checked(
        &self,
        what: &str,
        work: impl FnOnce(&mut Driver) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.with_driver(|driver| {
            let is_shared = self.is_shared.get();
            if is_shared {
                driver.report_errors("the app");
            }
            work(driver)?;
            if IS_WEB && !is_shared { Ok(()) } else { driver.take_errors(what) }
        })
    }

    /// Waits for all commands so far. Natively, whatever then needs their results waits by itself.
    async fn settle(
        &self,
        #[allow(unused)] fence: Result<Option<glow::Fence>, Error>,
    ) -> Result<(), Error> {
        #[cfg(target_arch = "wasm32")]
        if let Some(fence) = fence? {
            let gl = &self.context.gl;
            let is_done = || unsafe {
                // Chromium looks at its fences after each flush, and otherwise only every 2 ms.
                gl.flush();
                gl.get_sync_status(fence) == glow::SIGNALED
            };
            crate::support::browser::until(|| self.current(is_done).unwrap_or(true)).await;
            self.current(|| unsafe { gl.delete_sync(fence) })?;
        }
        let has_unchecked = self.has_unchecked.take() && !self.is_shared.get();
        self.with_driver(
            |driver| if has_unchecked { driver.take_errors("a command") } else { Ok(()) },
        )
    }

    fn fence(&self) -> Result<Option<glow::Fence>, Error> {
        if IS_WEB { self.with_driver(|driver| Ok(driver.fence())) } else { Ok(None) }
    }
}

impl Device for Gl {
    fn record(&self) -> &Record {
        &self.record
    }

    fn quirks(&self) -> Quirks {
        Quirks {
            last_vertex_provokes: true,
            lists_restart: true,
            lacks_negative_base_vertex: true,
            lacks_indirect_draws: true,
            window_is_upside_down: true,
            ..Quirks::default()
        }
    }

    fn format_features(&self, format: TextureFormat) -> TextureFormatFeatures {
        let mut features = format.guaranteed_format_features(self.features);
        let Some(own) =
            texture_format(format).filter(|_| self.features.contains(format.required_features()))
        else {
            return TextureFormatFeatures {
                allowed_usages: TextureUsages::empty(),
                flags: Flags::empty(),
            };
        };
        features.allowed_usages.remove(TextureUsages::STORAGE_BINDING);
        // That feature stands for `EXT_color_buffer_float`.
        let is_renderable =
            !own.is_float() || self.features.contains(Features::RG11B10UFLOAT_RENDERABLE);
        if !is_renderable {
            features.allowed_usages.remove(TextureUsages::RENDER_ATTACHMENT);
        }
        if !is_renderable || own.is_integer() || own.is_float() && own.channel == glow::FLOAT {
            features.flags.remove(Flags::MULTISAMPLE_X4 | Flags::MULTISAMPLE_RESOLVE);
        }
        features
    }

    fn copied_format(&self, format: TextureFormat) -> TextureFormat {
        read_format(format)
    }

    fn activate(&self, needs: &Needs) {
        needs.extensions.iter().for_each(|name| self.context.activate(name));
    }

    fn create(&self, id: Id, descriptor: Descriptor) -> Result<(), Error> {
        self.has_unchecked.set(true);
        self.checked("a new object", |driver| match descriptor {
            Descriptor::Buffer(kind, size) => driver.create_buffer(id, kind, size),
            Descriptor::Texture { descriptor, is_zeroed } => {
                driver.create_texture(id, descriptor, is_zeroed)
            }
            Descriptor::Sampler(descriptor) => driver.create_sampler(id, descriptor),
            Descriptor::Pipeline(descriptor) => driver.create_pipeline(id, descriptor),
            Descriptor::Stopwatch => {
                driver.create_stopwatch(id);
                Ok(())
            }
        })
    }

    fn compiled(self: Rc<Self>, pipeline: Id) -> Pending {
        let program = self.driver.borrow().pipelines[pipeline].program.clone();
        Box::pin(async move {
            #[cfg(target_arch = "wasm32")]
            crate::support::browser::until(|| {
                self.current(|| self.driver.borrow().is_linked(&program)).unwrap_or(true)
            })
            .await;
            self.with_driver(|driver| driver.link(&program).map(drop))
        })
    }

    fn destroy(&self, objects: &[Id]) {
        // A lost context has taken its objects with it.
        _ = self.with_driver(|driver| {
            driver.destroy(objects);
            Ok(())
        });
    }

    fn cache_misses(&self) -> u64 {
        self.driver.borrow().cache_misses
    }

    fn write_buffer(&self, buffer: Id, offset: u64, upload: &Upload) -> Result<(), Error> {
        self.with_driver(|driver| driver.write_buffer(buffer, offset, upload))
    }

    fn write_texture(&self, to: Texels, bytes: &[u8]) -> Result<(), Error> {
        self.with_driver(|driver| {
            driver.write_texture(to, bytes);
            Ok(())
        })
    }

    #[cfg(target_arch = "wasm32")]
    fn write_image(
        &self,
        to: Texels,
        image: &wgpu_types::ExternalImageSource,
        premultiplies: bool,
    ) -> Result<(), Error> {
        self.with_driver(|driver| driver.write_image(to, image, premultiplies))
    }

    fn submit(&self, commands: &[Command], values: Values) -> Result<(), Error> {
        self.checked("a command", |driver| driver.execute(commands, values.buffer))
    }

    fn map(self: Rc<Self>, _: Id, _: u64) -> Pending {
        let fence = self.fence();
        Box::pin(async move { self.settle(fence).await })
    }

    fn take_mapped(&self, buffer: Id, size: u64, take: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        self.with_driver(|driver| driver.take_bytes(buffer, size, take))?;
        // This fails if the context was lost meanwhile.
        self.current(|| ())
    }

    fn finish(self: Rc<Self>) -> Pending {
        let fence = self.fence();
        self.has_unchecked.set(true);
        Box::pin(async move {
            if !IS_WEB {
                self.current(|| unsafe { self.context.gl.finish() })?;
            }
            self.settle(fence).await
        })
    }

    fn acquire_frame(&self, frame: Id, size: UVec2) -> Result<Option<TextureFormat>, Error> {
        let format = TextureFormat::Rgba8Unorm;
        self.context.resize(size)?;
        self.driver.borrow_mut().add_texture(
            frame,
            Storage::Window,
            TextureDescriptor::d2(size, format),
            false,
        );
        Ok(Some(format))
    }

    fn present(&self, _: Id) -> Result<(), Error> {
        Ok(self
            .current(|| self.context.swap())?
            .map_err(|why| self.record.refusal("a frame", why))?)
    }

    fn stop(&self, stopwatch: Id) {
        _ = self.current(|| self.driver.borrow_mut().stop(stopwatch));
    }

    fn laps(&self, stopwatch: Id) -> Option<Laps> {
        self.current(|| self.driver.borrow_mut().laps(stopwatch)).unwrap_or(Some(Laps::Disjoint))
    }

    fn look_for_loss(&self) {
        _ = self.current(|| ());
    }

    fn simulate_loss(&self) {
        self.record.set_end(End::Lost("the app simulated a loss".into()));
        self.context.simulate_loss();
    }

    fn reboot(self: Rc<Self>) -> Pending<Rc<dyn Device>> {
        Box::pin(async move {
            let accept = |context, refusals| Self::new(context, self.record.request(), refusals);
            Ok(self.context.reopen(&self.record, accept).await? as Rc<dyn Device>)
        })
    }
}

impl Drop for Gl {
    fn drop(&mut self) {
        _ = self.current(|| self.driver.borrow_mut().close());
    }
}
