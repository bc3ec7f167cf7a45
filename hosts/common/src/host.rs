//! What every host can do.

use crate::{Packing, Record, Shader, Store, TypedBuffer, Usage};
use typeshade_core::data::GpuType;
use typeshade_core::{Code, Diagnostic, Error, Module};

/// A booted device, on any API.
pub trait Host {
    /// What it was granted.
    fn record(&self) -> &Record;

    /// Checks that the device can run a module, before any pipeline is made. On GL, this also
    /// activates the extensions that the module needs.
    fn verify(&self, module: &dyn Shader) -> Result<(), Error> {
        self.record().verify(module).map(drop)
    }

    /// The first of some modules that the device can run. If there is none, the error has the
    /// reasons for all.
    fn choose<'a, S: Shader + ?Sized, const N: usize>(
        &self,
        modules: [&'a S; N],
    ) -> Result<Choice<'a, S>, Error>
    where
        Self: Sized,
    {
        let mut passed_over = Vec::new();
        for (index, module) in modules.into_iter().enumerate() {
            match self.verify(&module) {
                Ok(()) => return Ok(Choice { index, module, passed_over }),
                Err(why) => passed_over.push(why),
            }
        }
        let none = Diagnostic::new(
            Code::DeviceLacks,
            format!("{} runs none of the {N} modules", self.record().adapter),
        );
        let reasons = passed_over.iter().flat_map(Error::diagnostics).cloned();
        Err(Error::from(none).and(reasons))
    }
}

/// The outcome of [`Host::choose`].
#[derive(Debug)]
pub struct Choice<'a, S: ?Sized = Module> {
    /// The module's position in the list.
    pub index: usize,
    /// The module.
    pub module: &'a S,
    /// Why each one before it will not run.
    pub passed_over: Vec<Error>,
}

/// A host that makes buffers.
pub trait Allocate: Host {
    /// Its kind of buffer.
    type Store: Store;

    /// A buffer of bytes that are laid out already.
    fn store(&self, label: &str, usage: Usage, bytes: &[u8]) -> Result<Self::Store, Error>;

    /// A buffer of Rust values, with all padding and alignment seen to.
    fn buffer<T: GpuType>(
        &self,
        label: &str,
        usage: Usage,
        values: &[T],
    ) -> Result<TypedBuffer<T, Self::Store>, Error> {
        self.record().alive()?;
        let packing = Packing::new::<T>(usage, values.len(), self.record())?;
        let mut bytes = packing.encode(0, values)?;
        bytes.resize(packing.size() as usize, 0);
        Ok(TypedBuffer::new(self.store(label, usage, &bytes)?, packing))
    }
}
