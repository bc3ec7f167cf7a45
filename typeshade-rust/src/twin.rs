//! What the twin of a body imports. The names are spelled so that they hide none of the author's.

pub use crate::cloning::{Tried as _, Untried as _};
pub use crate::entry::{NoResources as _, field_needs as __field_needs};
pub use crate::library::companions::*;
pub use crate::operators::op as __op;
pub use crate::slot::{
    IsConstant as _, IsDeclared as _, PlainFunction as __PlainFunction, Slot as __Slot,
};
pub use crate::slot::{
    any as __any, itself as __itself, owner as __owner, read as __read, same as __same,
};
