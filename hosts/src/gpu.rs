//! The handle on a device.

use crate::device::Device;
use crate::negotiation::{End, Record};
use crate::queue::{MemoryUse, Queue};
use crate::support::cold;
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;
use typeshade_artifact::needs::Language;
use typeshade_artifact::{Needs, Shader, Target};
use typeshade_core::{Error, Module, problem};

/// A device on any API: WebGPU, WebGL2, or natively Vulkan, Metal, Direct3D 12 or OpenGL ES.
///
/// `boot` gives one, and a clone shares it. It stays on the thread that made it.
///
/// Commands take effect in the order that the program makes them, writes included. They reach the
/// driver at the next [`submit`](Self::submit), [`present`](Self::present) or read.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) queue: Rc<Queue>,
    /// One value of each type. None holds a `Gpu`, which would keep it alive for good.
    kept: Rc<RefCell<FxHashMap<TypeId, Rc<dyn Any>>>>,
}

/// The outcome of [`Gpu::choose`].
#[derive(Debug)]
pub struct Choice<'a, S: ?Sized = Module> {
    /// The module's position in the list.
    pub index: usize,
    /// The module.
    pub module: &'a S,
    /// Why each one before it will not run.
    pub passed_over: Vec<Error>,
}

impl Gpu {
    pub(crate) fn new(device: Rc<dyn Device>) -> Result<Self, Error> {
        let gpu = Self { queue: Queue::new(device), kept: Rc::default() };
        for (_, module) in &gpu.record().request().modules {
            gpu.activate("the module", &module.needs(gpu.record().language())?)?;
        }
        Ok(gpu)
    }

    /// This device's cache of some kind.
    pub(crate) fn kept<T: Default + 'static>(&self) -> Rc<T> {
        let mut kept = self.kept.borrow_mut();
        let value = kept.entry(TypeId::of::<T>()).or_insert_with(|| Rc::new(T::default()));
        value.clone().downcast().expect("each value is under its own type")
    }

    /// The device, if it is of this API.
    pub(crate) fn device<D: Device>(&self) -> Option<Rc<D>> {
        (self.queue.device.clone() as Rc<dyn Any>).downcast().ok()
    }

    /// What the device was granted.
    pub fn record(&self) -> &Record {
        &self.queue.record
    }

    /// Checks that the device can run a module, before any pipeline is made.
    pub fn verify(&self, module: &dyn Shader) -> Result<(), Error> {
        self.queue.device.look_for_loss();
        self.record().alive()?;
        self.activate("the module", &module.artifacts().needs(self.record().language())?)
    }

    pub(crate) fn activate(&self, what: &str, needs: &Needs) -> Result<(), Error> {
        self.record().meets(what, needs)?;
        self.queue.device.activate(needs);
        Ok(())
    }

    /// The first of some modules that the device can run. If there is none, the error has the
    /// reasons for all.
    pub fn choose<'a, S: Shader + ?Sized, const N: usize>(
        &self,
        modules: [&'a S; N],
    ) -> Result<Choice<'a, S>, Error> {
        let mut passed_over = Vec::new();
        for (index, module) in modules.into_iter().enumerate() {
            match self.verify(&module) {
                Ok(()) => return Ok(Choice { index, module, passed_over }),
                Err(why) => passed_over.push(why),
            }
        }
        let none = problem!(DeviceLacks, "{} runs none of the {N} modules", self.record().adapter);
        let reasons = passed_over.iter().flat_map(Error::diagnostics).cloned();
        Err(Error::from(none).and(reasons))
    }

    /// What the entries of draws and dispatches are compiled for.
    pub(crate) fn target(&self) -> Target {
        let language = self.record().language();
        Target {
            language,
            texel_row: (language == Language::Glsl).then(|| texel_row(self.record())),
        }
    }

    /// Hands the commands so far to the driver.
    pub fn submit(&self) -> Result<(), Error> {
        self.queue.submit()
    }

    /// Gives back to the device the memory of all that was dropped.
    pub fn trim(&self) -> Result<(), Error> {
        self.queue.trim()
    }

    /// How much memory its buffers and textures take.
    pub fn memory(&self) -> MemoryUse {
        self.queue.memory()
    }

    /// Ends the device as a driver's reset would, for an app to test its recovery.
    pub fn simulate_loss(&self) {
        self.queue.device.simulate_loss();
    }

    /// If the device was lost, boots another of the same API in its place and returns true. The app
    /// then makes every resource and pipeline again.
    ///
    /// On an error the device stays lost. A browser takes a while to restore one, so call this once
    /// a frame.
    pub async fn recover(&mut self) -> Result<bool, Error> {
        self.queue.device.look_for_loss();
        let is_lost = matches!(self.record().end(), Some(End::Lost(_)));
        if is_lost {
            *self = Self::new(self.queue.device.clone().reboot().await?)?;
        }
        Ok(is_lost)
    }

    /// Fails unless something is of this device.
    #[inline]
    pub(crate) fn owns(queue: &Rc<Queue>, of: &Rc<Queue>) -> Result<(), Error> {
        if Rc::ptr_eq(queue, of) {
            return Ok(());
        }
        cold(|| {
            of.record.alive()?;
            Err(problem!(BadResource, "this is given a resource of another device").into())
        })
    }
}

/// The texels in a row of every texture that holds a buffer on a device.
pub(crate) fn texel_row(record: &Record) -> u32 {
    let [wide, narrow] = Target::TEXEL_ROWS;
    if record.require("maxTextureDimension2D", wide.into()).is_ok() { wide } else { narrow }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Gpu").field(&self.record().adapter).finish()
    }
}
