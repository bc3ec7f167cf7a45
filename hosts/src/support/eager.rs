//! Work that is done at once natively, and only later in a browser.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

/// A future that code which cannot wait may look in on.
pub(crate) enum Eager<T> {
    Running(Pin<Box<dyn Future<Output = T>>>),
    Done(T),
}

impl<T: Clone> Eager<T> {
    pub fn new(work: impl Future<Output = T> + 'static) -> Self {
        Self::Running(Box::pin(work))
    }

    pub fn poll(&mut self, context: &mut Context) -> Poll<T> {
        match self {
            Self::Running(work) => {
                let outcome = std::task::ready!(work.as_mut().poll(context));
                *self = Self::Done(outcome.clone());
                Poll::Ready(outcome)
            }
            Self::Done(outcome) => Poll::Ready(outcome.clone()),
        }
    }

    /// Its outcome, if it has one by now. Whoever awaits it meanwhile is no longer woken.
    pub fn now(&mut self) -> Option<T> {
        match self.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => Some(outcome),
            Poll::Pending => None,
        }
    }
}
