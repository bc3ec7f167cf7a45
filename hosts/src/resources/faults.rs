//! Carries what went wrong inside a launch to whoever uses its result.
//!
//! Checked launches report to one place on the device, which is read at the next read, draw or wait.
//! So a buffer carries [`Doubts`] until then: the batches of launches that it was computed from.

use super::memory::{Form, Memory};
use crate::device::Upload;
use crate::gpu::Gpu;
use crate::queue::Queue;
use crate::support::Eager;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use typeshade_artifact::pass::faults::Fault;
use typeshade_core::Error;

const REPORT_BYTES: usize = 16;

/// The checked launches from one look at their report to the next.
pub(crate) struct Batch {
    pub report: RefCell<Rc<Memory>>,
    pub kernels: RefCell<BTreeSet<String>>,
    verdict: OnceCell<Result<(), Error>>,
}

impl Batch {
    /// Waits for the report. No launch may join the batch after this.
    async fn verdict(&self) -> Result<(), Error> {
        if let Some(known) = self.verdict.get() {
            return known.clone();
        }
        let report = self.report.borrow().clone();
        let words = |bytes: &[u8]| bytemuck::pod_read_unaligned(&bytes[..REPORT_BYTES]);
        let words = report.read(0..REPORT_BYTES as u64)?.take(words).await?;
        let verdict = Fault::reported_by(words).map_or(Ok(()), |fault| {
            let names =
                Vec::from_iter(self.kernels.borrow().iter().map(|name| format!("`{name}`")));
            Err(fault.problem(&report.queue.record.adapter, &names.join(" or ")).into())
        });
        self.verdict.get_or_init(|| verdict).clone()
    }
}

/// The batches that must have gone well for a buffer to be right.
#[derive(Clone, Default)]
pub(crate) struct Doubts(Vec<Rc<Batch>>);

impl Doubts {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, batch: &Rc<Batch>) {
        if !self.0.iter().any(|known| Rc::ptr_eq(known, batch)) {
            self.0.push(batch.clone());
        }
    }

    /// Takes on those of another that are still open. Fails if one is known to be wrong.
    pub fn inherit(&mut self, other: &Self) -> Result<(), Error> {
        for batch in &other.0 {
            match batch.verdict.get() {
                Some(verdict) => verdict.clone()?,
                None => self.add(batch),
            }
        }
        Ok(())
    }
}

/// The faults of one device.
#[derive(Default)]
pub(crate) struct Faults {
    /// The batch that the next checked launch joins.
    current: RefCell<Option<Rc<Batch>>>,
    /// What was used before its verdict came, which only a browser makes us do.
    used: RefCell<Vec<(Doubts, Verdict)>>,
}

type Verdict = Eager<Result<(), Error>>;

impl Faults {
    /// The batch for a checked launch to join.
    pub fn current(&self, queue: &Rc<Queue>, form: Form) -> Result<Rc<Batch>, Error> {
        if let Some(batch) = &*self.current.borrow() {
            return Ok(batch.clone());
        }
        let report = Memory::with(queue, &Upload::of_bytes(&[0; REPORT_BYTES]), 0, form)?;
        let report = RefCell::new(Rc::new(report));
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

    /// Fails if a buffer is wrong, or one that was used before it.
    pub fn before_read(&self, doubts: &Doubts) -> impl Future<Output = Result<(), Error>> + use<> {
        let mut all = Doubts::default();
        let used = self.used.take().into_iter().flat_map(|(doubts, _)| doubts.0);
        used.chain(doubts.0.iter().cloned()).for_each(|batch| all.add(&batch));
        self.judge(&all)
    }

    /// Fails if a buffer is wrong. Where that cannot be known yet, a later call fails instead.
    pub fn before_use(&self, doubts: &Doubts) -> Result<(), Error> {
        if !doubts.is_empty() {
            let verdict = Eager::new(self.judge(doubts));
            self.used.borrow_mut().push((doubts.clone(), verdict));
        }
        self.poll_used()
    }

    /// Fails if a buffer has turned out wrong since it was used.
    pub fn poll_used(&self) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.used.borrow_mut().retain_mut(|(_, verdict)| {
            let verdict = verdict.now();
            if let Some(Err(error)) = &verdict {
                outcome = Err(error.clone());
            }
            verdict.is_none()
        });
        outcome
    }
}

impl Gpu {
    /// Waits for all commands so far. Fails if the driver refused one, or if a launch went wrong
    /// that nothing else has reported.
    pub fn finish(&self) -> impl Future<Output = Result<(), Error>> + use<> {
        let done = self.submit().map(|()| self.queue.device.clone().finish());
        let faults = self.kept::<Faults>();
        let unseen = Doubts(faults.current.borrow().iter().cloned().collect());
        let verdict = faults.before_read(&unseen);
        async move {
            done?.await?;
            verdict.await
        }
    }
}
