//! Buffers, textures and samplers.

mod buffer;
pub(crate) mod channels;
mod element;
mod faults;
mod indices;
mod memory;
mod raw;
mod readback;
mod sampler;
mod texture;
mod vertex_formats;

pub use buffer::Buffer;
pub(crate) use buffer::{Contents, Stored};
pub(crate) use element::ElementType;
pub(crate) use faults::{Doubts, Faults};
pub(crate) use indices::{IndexList, IndexedDraw, Primitives};
pub use indices::{IndexType, Indices};
pub(crate) use memory::{Form, Memory};
pub(crate) use readback::Readback;
pub use sampler::DeviceSampler;
pub(crate) use sampler::{SamplerObject, SamplerValue};
pub(crate) use texture::Image;
pub use texture::Texture;
