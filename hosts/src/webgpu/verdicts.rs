//! wgpu's errors as values. Natively each is known at once, and a browser tells of it later.

use crate::device::Id;
use crate::support::Eager;
use std::cell::RefCell;
use typeshade_core::{Diagnostic, Error};

pub(super) type Verdict = Eager<Result<(), Error>>;

/// The verdicts that have not been returned yet. That on a pipeline has its name.
#[derive(Default)]
pub(super) struct Verdicts(RefCell<Vec<(Option<Id>, Verdict)>>);

/// Catches wgpu's complaints from its start to its end.
pub(super) struct Scope([wgpu::ErrorScopeGuard; 3]);

impl Scope {
    pub fn start(device: &wgpu::Device) -> Self {
        use wgpu::ErrorFilter::*;
        let [internal, validation, memory] =
            [Internal, Validation, OutOfMemory].map(|filter| device.push_error_scope(filter));
        // They must end in this order, also if this is dropped.
        Self([memory, validation, internal])
    }

    /// The wait for the first complaint.
    pub fn end(self) -> impl Future<Output = Option<wgpu::Error>> {
        let [memory, validation, internal] = self.0.map(wgpu::ErrorScopeGuard::pop);
        async { memory.await.or(validation.await).or(internal.await) }
    }
}

/// A browser's error cannot cross threads, so there only its text is kept.
#[cfg_attr(target_arch = "wasm32", expect(unused_variables))]
pub(super) fn caused(problem: Diagnostic, cause: wgpu::Error) -> Error {
    #[cfg(not(target_arch = "wasm32"))]
    return Error::from(problem).caused_by(cause);
    #[cfg(target_arch = "wasm32")]
    problem.into()
}

impl Verdicts {
    pub fn add(&self, pipeline: Option<Id>, verdict: Verdict) {
        self.0.borrow_mut().push((pipeline, verdict));
    }

    /// The first refusal among those that are in by now.
    pub fn poll(&self) -> Result<(), Error> {
        let mut first = Ok(());
        self.0.borrow_mut().retain_mut(|(_, verdict)| {
            let Some(outcome) = verdict.now() else { return true };
            first = std::mem::replace(&mut first, Ok(())).and(outcome);
            false
        });
        first
    }

    pub fn take_of(&self, pipeline: Id) -> Option<Verdict> {
        let mut verdicts = self.0.borrow_mut();
        let at = verdicts.iter().position(|(of, _)| *of == Some(pipeline))?;
        Some(verdicts.remove(at).1)
    }

    /// Waits for one verdict. If this is dropped first, a later call returns it.
    pub async fn wait_for(&self, verdict: Verdict) -> Result<(), Error> {
        struct Unheard<'a>(&'a Verdicts, Option<Verdict>);

        impl Drop for Unheard<'_> {
            fn drop(&mut self) {
                self.1.take().into_iter().for_each(|verdict| self.0.add(None, verdict));
            }
        }

        let mut unheard = Unheard(self, Some(verdict));
        let outcome = std::future::poll_fn(|context| {
            unheard.1.as_mut().expect("it is taken below").poll(context)
        })
        .await;
        unheard.1 = None;
        outcome
    }

    /// Waits for all so far, and gives the first refusal.
    pub async fn wait(&self) -> Result<(), Error> {
        let mut first = Ok(());
        for (_, verdict) in self.0.take() {
            first = first.and(self.wait_for(verdict).await);
        }
        first
    }
}
