//! Finding out whether a driver lets a long loop run to its end.

use crate::device::TextureDescriptor;
use crate::gpu::Gpu;
use crate::pipelines::built_in::BuiltIn;
use crate::support::Eager;
use std::cell::RefCell;
use std::task::{Context, Poll};
use typeshade_artifact::pass::faults::PROBE_PASSES;
use typeshade_core::Error;
use wgpu_types::TextureFormat;

#[derive(Default)]
struct Probe(RefCell<Option<Eager<Result<bool, Error>>>>);

impl Gpu {
    /// Whether the driver ends long loops early with no error, as Mesa 22's llvmpipe and lavapipe do.
    /// The first call runs one to see.
    pub async fn cuts_loops(&self) -> Result<bool, Error> {
        std::future::poll_fn(|context| self.poll_cuts_loops(context)).await
    }

    pub(crate) fn poll_cuts_loops(&self, context: &mut Context) -> Poll<Result<bool, Error>> {
        self.record().alive()?;
        let probe = self.kept::<Probe>();
        let mut probe = probe.0.borrow_mut();
        let started = match &mut *probe {
            Some(started) => started,
            None => {
                let pixel =
                    self.scratch(TextureDescriptor::d2([1, 1], TextureFormat::Rgba32Uint))?;
                let program = self.built_in(BuiltIn::LongLoop)?;
                self.pass([pixel.clear(0)])?.draw_program(&program, &(0..3).into(), |_| {})?;
                let passes = pixel.read();
                probe.insert(Eager::new(async {
                    Ok(!passes.await?.starts_with(&PROBE_PASSES.to_le_bytes()))
                }))
            }
        };
        started.poll(context)
    }
}
