//! Questions about IR that change nothing.

pub(crate) mod evaluate;
mod range;
mod reach;

pub use range::{Range, Ranges};
pub use reach::Reach;
