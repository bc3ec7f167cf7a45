//! Questions about IR that change nothing.

mod bounds;
pub(crate) mod evaluate;
mod loops;
mod range;
mod reach;

pub use bounds::float_bounds;
pub use loops::most_loop_passes;
pub use range::{Range, Ranges};
pub use reach::Reach;
