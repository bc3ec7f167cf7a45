//! One draw, from its entries to its pixels.

use crate::binding::Bindings;
use crate::binding::signature::{Accepts, Follows, VertexEntry};
use crate::device::{State, TextureDescriptor};
use crate::gpu::Gpu;
use crate::passes::Draw;
use crate::pipelines::Entry;
use typeshade_core::Error;
use typeshade_core::glam::UVec2;
use wgpu_types::TextureFormat;

impl Gpu {
    /// Draws once over zeros, and gives the pixels as `Rgba8Unorm`, row by row from the top.
    ///
    /// It makes its pipeline afresh, so it suits a test or a thumbnail.
    pub async fn picture<
        'a,
        V: VertexEntry + Accepts<B>,
        F: Follows<V> + Accepts<B>,
        B: Bindings,
    >(
        &self,
        vertex: Entry<'_, V>,
        fragment: Entry<'_, F>,
        size: impl Into<UVec2>,
        draw: impl Into<Draw<'a>>,
        bindings: B,
    ) -> Result<Vec<u8>, Error> {
        let format = TextureFormat::Rgba8Unorm;
        let pipeline = self.pipeline(vertex, fragment, &State::new(format)).await?;
        let picture = self.texture(TextureDescriptor::d2(size, format))?;
        self.pass([picture.load()])?.draw(&pipeline, draw, bindings)?;
        picture.read().await
    }
}
