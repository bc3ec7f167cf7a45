//! Draws and dispatches.

mod attachment;
mod dispatch;
mod draw;
mod render;
mod resample;

pub use attachment::{Attachment, ClearValue};
pub use draw::{Draw, IndexSource};
pub use render::RenderPass;
