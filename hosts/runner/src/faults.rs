//! Carries what went wrong inside a launch to whoever uses its result.
//!
//! Checked launches report to one place on the device, which is read at the next read, copy or wait.
//! So a buffer carries [`Doubts`] until then: the batches of launches that it was computed from.

use crate::argument::{Argument, Value};
use crate::call::{Call, Kernel};
use crate::eager::Eager;
use crate::memory::{Block, Gpu};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::data::Codec;
use typeshade_core::glam::UVec4;
use typeshade_host::pass::Form;
use typeshade_host::pass::faults::{Fault, SEARCH_RUN, SEARCHED};

/// The checked launches from one look at their report to the next.
struct Batch {
    report: RefCell<Block>,
    kernels: RefCell<BTreeSet<String>>,
    verdict: OnceCell<Result<(), Error>>,
}

impl Batch {
    /// Waits for the report. No launch may join the batch after this.
    async fn verdict(&self) -> Result<(), Error> {
        if let Some(known) = self.verdict.get() {
            return known.clone();
        }
        let report = self.report.borrow().clone();
        let words = report.read::<UVec4>().await?[0].to_array();
        let verdict = Fault::reported_by(words).map_or(Ok(()), |fault| Err(self.error(fault)));
        self.verdict.get_or_init(|| verdict).clone()
    }

    fn error(&self, fault: Fault) -> Error {
        let names: Vec<_> = self.kernels.borrow().iter().map(|name| format!("`{name}`")).collect();
        fault.problem(self.report.borrow().owner().record(), &names.join(" or ")).into()
    }
}

/// The batches that must have gone well for a buffer to be right.
#[derive(Clone, Default)]
pub(crate) struct Doubts(Vec<Rc<Batch>>);

impl Doubts {
    fn add(&mut self, batch: &Rc<Batch>) {
        if !self.0.iter().any(|known| Rc::ptr_eq(known, batch)) {
            self.0.push(batch.clone());
        }
    }

    /// Those of all the arguments that are still open. Fails if one is known to be wrong.
    fn of(arguments: &[Argument]) -> Result<Self, Error> {
        let mut open = Self::default();
        for batch in arguments.iter().flat_map(|argument| &argument.doubts.0) {
            match batch.verdict.get() {
                Some(verdict) => verdict.clone()?,
                None => open.add(batch),
            }
        }
        Ok(open)
    }
}

/// The faults of one runner.
#[derive(Default)]
pub(crate) struct Faults {
    /// The batch that the next checked launch joins.
    current: RefCell<Option<Rc<Batch>>>,
    /// What was copied before its verdict came, which only a browser's WebGPU makes us do.
    copied: RefCell<Vec<(Doubts, Eager<Result<(), Error>>)>>,
}

impl Faults {
    /// Launches a kernel, and returns the doubts about its output.
    pub fn run(&self, gpu: &Gpu, call: &Call, output: &Block) -> Result<Doubts, Error> {
        self.poll_copied()?;
        let mut doubts = Doubts::of(call.arguments)?;
        let mut joined = None;
        gpu.0.run(call, output.id(), &mut || {
            let batch = joined.insert(self.current(gpu)?);
            Ok(batch.report.borrow().id())
        })?;
        if let Some(batch) = joined {
            batch.kernels.borrow_mut().insert(call.kernel.name().into());
            if gpu.0.form() != Form::Compute {
                let found = search(gpu, call.kernel, output, &batch.report.borrow())?;
                batch.report.replace(found);
            }
            doubts.add(&batch);
        }
        Ok(doubts)
    }

    fn current(&self, gpu: &Gpu) -> Result<Rc<Batch>, Error> {
        if let Some(batch) = &*self.current.borrow() {
            return Ok(batch.clone());
        }
        let report = RefCell::new(gpu.upload(&[UVec4::ZERO])?);
        let batch =
            Rc::new(Batch { report, kernels: RefCell::default(), verdict: OnceCell::new() });
        Ok(self.current.borrow_mut().insert(batch).clone())
    }

    /// The wait for the verdict on a buffer.
    fn judge(&self, doubts: &Doubts) -> impl Future<Output = Result<(), Error>> + use<> {
        let batches = doubts.0.clone();
        let is_one = |current: &mut Rc<Batch>| batches.iter().any(|own| Rc::ptr_eq(own, current));
        self.current.borrow_mut().take_if(is_one);
        async move {
            for batch in batches {
                batch.verdict().await?;
            }
            Ok(())
        }
    }

    /// Fails if a buffer is wrong, or one that was copied before it.
    pub async fn before_read(&self, doubts: &Doubts) -> Result<(), Error> {
        for (copied, _) in self.copied.take() {
            self.judge(&copied).await?;
        }
        self.judge(doubts).await
    }

    /// Fails if any launch has gone wrong that no read or copy has looked at.
    pub async fn before_finish(&self) -> Result<(), Error> {
        let all = Doubts(self.current.borrow().iter().cloned().collect());
        self.before_read(&all).await
    }

    /// Fails if a buffer is wrong. Where that cannot be known yet, a later call fails instead.
    pub fn before_copy(&self, doubts: &Doubts) -> Result<(), Error> {
        if !doubts.0.is_empty() {
            let verdict = Eager::new(self.judge(doubts));
            self.copied.borrow_mut().push((doubts.clone(), verdict));
        }
        self.poll_copied()
    }

    fn poll_copied(&self) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.copied.borrow_mut().retain_mut(|(_, verdict)| {
            let verdict = verdict.now();
            if let Some(Err(error)) = &verdict {
                outcome = Err(error.clone());
            }
            verdict.is_none()
        });
        outcome
    }
}

/// The earlier report, or else the first one among the texels that a fragment pass gave.
fn search(gpu: &Gpu, kernel: &Kernel, output: &Block, earlier: &Block) -> Result<Block, Error> {
    let mut searched = output.clone();
    searched.count = gpu.0.bytes(output.id()).div_ceil(16) as usize;
    loop {
        let runs = (searched.count as u32).div_ceil(SEARCH_RUN);
        let found = gpu.elements(runs as usize, &Codec::<UVec4>::new()?)?;
        let call = Call {
            kernel: &Kernel::Search(kernel),
            arguments: &[Argument::new::<()>(SEARCHED, Value::Slice(searched))],
            overrides: &[],
            size: [runs, 1],
        };
        gpu.0.run(&call, found.id(), &mut || Ok(earlier.id()))?;
        if runs == 1 {
            return Ok(found);
        }
        searched = found;
    }
}
