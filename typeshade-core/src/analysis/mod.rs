//! Questions about IR that change nothing.

mod bounds;
pub(crate) mod evaluate;
mod range;
mod reach;

pub use bounds::{float_bounds, may_be_nan};
pub use range::{Range, Ranges};
pub use reach::Reach;
