//! A context with its record, and the objects that it owns.

use crate::{offer, platform};
use glow::HasContext;
use std::{rc::Rc, sync::Arc};
use typeshade_core::Error;
use typeshade_host::{End, Host, Record, Refusal, Request, Shader, misfit};

/// `CONTEXT_LOST_WEBGL`.
const WEB_CONTEXT_LOST: u32 = 0x9242;

/// A WebGL2 or OpenGL ES 3.0 context, and what it has. A clone shares it.
///
/// As with any GL code, its calls change which objects are bound.
#[derive(Clone)]
pub struct GlDevice(pub(crate) Rc<Shared>);

pub(crate) struct Shared {
    pub gl: Arc<glow::Context>,
    pub context: platform::Context,
    pub record: Record,
    pub request: Request,
}

impl GlDevice {
    /// The context must be current.
    pub(crate) fn new(
        gl: Arc<glow::Context>,
        context: platform::Context,
        request: &Request,
        refusals: Vec<Refusal>,
    ) -> Result<Self, Error> {
        let record = Record::new(offer::of_context(&gl, &context), request, refusals)?;
        let device = Self(Rc::new(Shared { gl, context, record, request: request.clone() }));
        request.modules().try_for_each(|module| device.verify(module)).map(|()| device)
    }

    /// The glow context, to hand to other code. A headless one is current only inside [`with`](Self::with).
    pub fn glow(&self) -> &Arc<glow::Context> {
        &self.0.gl
    }

    /// Runs GL calls with this context current. Fails if it was lost.
    pub fn with<T>(&self, work: impl FnOnce(&glow::Context) -> T) -> Result<T, Error> {
        let current = self.0.context.enter().inspect_err(|why| self.lost(why));
        self.0.record.alive()?;
        let result = work(&self.0.gl);
        drop(current);
        Ok(result)
    }

    pub(crate) fn lost(&self, why: &str) {
        self.0.record.set_end(End::Lost(why.into()), &self.0.request);
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.with(|_| ()).is_err()
    }

    /// Waits for every command so far, and returns the errors that they flagged.
    pub fn finish(&self) -> Result<(), Error> {
        self.with(|gl| unsafe { gl.finish() })?;
        self.take_errors("a command")
    }

    /// Hands the errors that GL has flagged since the last look to the request's handler, under
    /// `label`. GL has no callback for them, and in a browser each look is a round trip.
    pub fn report_errors(&self, label: &str) {
        if let Err(error) = self.take_errors(&format!("a command in `{label}`")) {
            error
                .diagnostics()
                .iter()
                .filter(|_| !self.is_lost())
                .for_each(|problem| self.0.request.report(problem));
        }
    }

    /// As [`report_errors`](Self::report_errors), but returns them, as a refusal of `what`.
    pub fn take_errors(&self, what: &str) -> Result<(), Error> {
        // GL keeps one flag for each kind of error.
        let flags = self.with(|gl| {
            (0..8)
                .map(|_| unsafe { gl.get_error() })
                .take_while(|&flag| flag != glow::NO_ERROR)
                .collect::<Vec<_>>()
        })?;
        let names = flags.iter().map(|&flag| match flag {
            glow::INVALID_ENUM => "INVALID_ENUM",
            glow::INVALID_VALUE => "INVALID_VALUE",
            glow::INVALID_OPERATION => "INVALID_OPERATION",
            glow::INVALID_FRAMEBUFFER_OPERATION => "INVALID_FRAMEBUFFER_OPERATION",
            glow::OUT_OF_MEMORY => "OUT_OF_MEMORY",
            _ => "an unknown error",
        });
        if flags.iter().any(|flag| [glow::CONTEXT_LOST, WEB_CONTEXT_LOST].contains(flag)) {
            self.lost("the driver was reset");
            self.0.record.alive()?;
        }
        if flags.is_empty() {
            Ok(())
        } else {
            Err(self.0.record.refusal(what, names.collect::<Vec<_>>().join(", ")).into())
        }
    }

    pub(crate) fn create<T: Copy>(
        &self,
        create: unsafe fn(&glow::Context) -> Result<T, String>,
        delete: unsafe fn(&glow::Context, T),
    ) -> Result<Owned<T>, Error> {
        let raw = self
            .with(|gl| unsafe { create(gl) })?
            .map_err(|log| self.0.record.refusal("a new object", log))?;
        Ok(Owned { raw, device: self.clone(), delete })
    }

    /// An object of the app's own, which is not deleted.
    pub(crate) fn borrowed<T: Copy>(&self, raw: T) -> Owned<T> {
        Owned { raw, device: self.clone(), delete: |_, _| {} }
    }
}

impl Host for GlDevice {
    fn record(&self) -> &Record {
        &self.0.record
    }

    fn verify(&self, module: &dyn Shader) -> Result<(), Error> {
        self.with(|_| ())?;
        self.0
            .record
            .verify(module)?
            .extensions
            .iter()
            .for_each(|name| self.0.context.activate(name));
        Ok(())
    }
}

impl std::fmt::Debug for GlDevice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("GlDevice").field(&self.0.record.adapter).finish()
    }
}

/// A glow object that is deleted when this is dropped.
#[derive(Debug)]
pub struct Owned<T: Copy> {
    /// The object.
    pub raw: T,
    pub(crate) device: GlDevice,
    delete: unsafe fn(&glow::Context, T),
}

impl<T: Copy> Owned<T> {
    /// The object, for a call on `device`. In another context its number would mean another object.
    pub(crate) fn on(&self, device: &GlDevice) -> Result<T, Error> {
        self.device.record().alive()?;
        match Arc::ptr_eq(self.device.glow(), device.glow()) {
            true => Ok(self.raw),
            false => Err(misfit("this is given an object of another device").into()),
        }
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // A lost context has taken its objects with it.
        let _ = self.device.with(|gl| unsafe { (self.delete)(gl, self.raw) });
    }
}
