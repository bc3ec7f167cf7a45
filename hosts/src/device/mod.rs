//! The one trait that both APIs implement, and the plain data that it takes.
//!
//! A device checks nothing and decides nothing. All that it is given was checked by the code above
//! it, once for both APIs, and means what WebGPU says it means.

mod commands;
mod pipeline;
mod state;
mod texture;
mod upload;

pub(crate) use crate::negotiation::Record;
pub use crate::negotiation::Tier;
pub(crate) use commands::*;
pub(crate) use pipeline::*;
pub use state::State;
pub(crate) use texture::{Region, SamplerKey, storage_format};
pub use texture::{SamplerDescriptor, TextureDescriptor};
pub(crate) use upload::Upload;

use std::any::Any;
use std::pin::Pin;
use std::rc::Rc;
use typeshade_artifact::Needs;
use typeshade_core::Error;
use typeshade_core::glam::UVec2;
use web_time::Instant;
use wgpu_types::{TextureFormat, TextureFormatFeatures};

/// What a device shows its pictures on.
#[cfg(target_arch = "wasm32")]
pub type Window = web_sys::HtmlCanvasElement;

/// What a device shows its pictures on, such as an `Arc` of winit's window.
#[cfg(not(target_arch = "wasm32"))]
pub type Window = std::sync::Arc<dyn native::HasHandles>;

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

    pub trait HasHandles: HasWindowHandle + HasDisplayHandle + Send + Sync {}

    impl<W: HasWindowHandle + HasDisplayHandle + Send + Sync> HasHandles for W {}
}

/// Work that has started. Natively the first poll waits for it, and in a browser none does.
pub(crate) type Pending<T = ()> = Pin<Box<dyn Future<Output = Result<T, Error>>>>;

/// What a buffer is for. WebGL2 keeps indices apart, and WebGPU what can be mapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BufferKind {
    Data,
    Indices,
    Indirect,
    Readback,
}

/// What an object is made from.
pub(crate) enum Descriptor<'a> {
    /// It holds anything until it is written.
    Buffer(BufferKind, u64),
    Texture {
        descriptor: &'a TextureDescriptor,
        is_zeroed: bool,
    },
    Sampler(&'a SamplerDescriptor),
    Pipeline(&'a PipelineDescriptor),
    /// What times the passes of one frame.
    Stopwatch,
}

/// Where an API differs from WebGPU in ways that the code above it makes up for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quirks {
    /// A flat varying comes from a primitive's last vertex.
    pub last_vertex_provokes: bool,
    /// The highest index restarts a list too, and not only a strip.
    pub lists_restart: bool,
    pub lacks_negative_base_vertex: bool,
    pub lacks_base_vertex: bool,
    pub lacks_indirect_draws: bool,
    /// A window's row 0 is at its bottom.
    pub window_is_upside_down: bool,
    /// A dispatch blends across a cube's edges only once a draw has sampled the cube.
    pub draws_mend_cube_seams: bool,
}

/// What a stopwatch measured.
#[derive(Debug)]
pub(crate) enum Laps {
    Done {
        /// The length of each lap.
        ticks: Vec<u64>,
        /// Nanoseconds in a tick.
        period: f64,
        /// When the CPU saw the frame's end.
        seen: Instant,
    },
    /// The GPU's clock jumped, or could not be read.
    Disjoint,
}

/// A graphics API. Each call takes effect after all those before it.
pub(crate) trait Device: Any {
    fn record(&self) -> &Record;
    fn quirks(&self) -> Quirks;
    fn format_features(&self, format: TextureFormat) -> TextureFormatFeatures;
    /// The format that texels of a renderable format have once they are copied to a buffer.
    fn copied_format(&self, format: TextureFormat) -> TextureFormat;
    /// Turns on extensions that the device has.
    fn activate(&self, needs: &Needs);

    fn create(&self, id: Id, descriptor: Descriptor) -> Result<(), Error>;
    /// Waits for the driver's verdict on a pipeline.
    fn compiled(self: Rc<Self>, pipeline: Id) -> Pending;
    fn destroy(&self, objects: &[Id]);
    /// How many objects it has made for its own caches.
    fn cache_misses(&self) -> u64;

    fn write_buffer(&self, buffer: Id, offset: u64, upload: &Upload) -> Result<(), Error>;
    /// The bytes have no padding.
    fn write_texture(&self, to: Texels, bytes: &[u8]) -> Result<(), Error>;
    #[cfg(target_arch = "wasm32")]
    fn write_image(
        &self,
        to: Texels,
        image: &wgpu_types::ExternalImageSource,
        premultiplies: bool,
    ) -> Result<(), Error>;

    fn submit(&self, commands: &[Command], values: Values) -> Result<(), Error>;
    /// Waits until a readback buffer has what was submitted.
    fn map(self: Rc<Self>, buffer: Id, size: u64) -> Pending;
    /// Hands over the bytes of a buffer that was mapped, and unmaps it. GL waits here if it must.
    fn take_mapped(&self, buffer: Id, size: u64, take: &mut dyn FnMut(&[u8])) -> Result<(), Error>;
    /// Waits for all that was submitted.
    fn finish(self: Rc<Self>) -> Pending;

    /// Makes `frame` the window's next texture, and gives its format. `None` if the window is hidden.
    fn acquire_frame(&self, frame: Id, size: UVec2) -> Result<Option<TextureFormat>, Error>;
    fn present(&self, frame: Id) -> Result<(), Error>;

    /// Ends a stopwatch's frame, all of which was submitted.
    fn stop(&self, stopwatch: Id);
    /// Its laps, if they are back. It can then time another frame. This never waits.
    fn laps(&self, stopwatch: Id) -> Option<Laps>;

    /// Notes in the record a loss that the API does not call back for.
    fn look_for_loss(&self);
    fn simulate_loss(&self);
    /// Another device of the same API, for the same request and the same window.
    fn reboot(self: Rc<Self>) -> Pending<Rc<dyn Device>>;
}
