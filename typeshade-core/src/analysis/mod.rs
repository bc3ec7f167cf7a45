//! Questions about IR that change nothing.

mod bounds;
pub(crate) mod evaluate;
mod range;
mod reach;
mod texture_units;
pub(crate) mod variable_bytes;

pub use bounds::{float_bounds, may_be_nan};
pub use range::{Range, Ranges};
pub use reach::Reach;
pub use texture_units::{Pair, TextureUnits};
pub use variable_bytes::check_variable_bytes;
