//! The little that differs between the GPU routes.

mod gl;
mod wgpu;

pub(crate) use gl::Gles;
pub(crate) use wgpu::Wgpu;

use crate::shader::{Form, OUTPUT};
use std::pin::Pin;
use typeshade_core::glam::UVec2;
use typeshade_core::ir::Dimension;
use typeshade_core::{Error, Module};
use typeshade_host::{Allocate, Binds, Options, Record, SamplerSettings, TextureData};

pub(crate) type Pending<'a> = Pin<Box<dyn Future<Output = Result<(), Error>> + 'a>>;

pub(crate) trait Engine {
    type Host: Allocate;
    /// A storage buffer, or the texture that stands for one.
    type Memory;
    type Pipeline;

    fn host(&self) -> &Self::Host;
    fn form(&self) -> Form;
    fn allocate(&self, bytes: u64) -> Result<Self::Memory, Error>;
    /// `offset` is the start of a row.
    fn write(&self, memory: &Self::Memory, offset: u64, bytes: &[u8]) -> Result<(), Error>;
    async fn read(&self, memory: &Self::Memory, take: &mut dyn FnMut(&[u8])) -> Result<(), Error>;
    /// Waits for all that was launched.
    async fn finish(&self) -> Result<(), Error>;
    fn compile(&self, module: &Module, options: Options) -> Result<Self::Pipeline, Error>;
    fn run(&self, pipeline: &mut Self::Pipeline, launch: &Launch<Self>) -> Result<(), Error>;
}

/// One dispatch or draw. Each memory comes with a number that no other has had.
pub(crate) struct Launch<'a, E: Engine + ?Sized> {
    pub uniforms: Vec<(&'a str, &'a <E::Host as Allocate>::Store)>,
    pub given: &'a [(String, Given<'a, E::Memory>)],
    pub output: (u64, &'a E::Memory),
    pub workgroups: [u32; 2],
}

type EngineBinds<'a, E, T, S> = Binds<'a, <<E as Engine>::Host as Allocate>::Store, T, S>;

impl<E: Engine> Launch<'_, E> {
    /// Makes its textures and samplers, and hands `then` those, its uniforms and its memories.
    fn with_binds<T, S, R>(
        &self,
        memory: impl for<'a> Fn(
            EngineBinds<'a, E, T, S>,
            &'a str,
            &'a E::Memory,
        ) -> EngineBinds<'a, E, T, S>,
        texture: impl Fn(&str, &TextureData, Dimension) -> Result<T, Error>,
        sampler: impl Fn(SamplerSettings) -> Result<S, Error>,
        then: impl FnOnce(&EngineBinds<E, T, S>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let (mut textures, mut samplers) = (Vec::new(), Vec::new());
        let mut binds = self
            .uniforms
            .iter()
            .fold(Binds::new(), |binds, (name, store)| binds.bytes(name, *store));
        for (name, given) in self.given {
            match *given {
                Given::Memory(_, input) => binds = memory(binds, name, input),
                Given::Texture(data, dimension) => {
                    textures.push((&**name, texture(name, data, dimension)?))
                }
                Given::Sampler(settings) => samplers.push((&**name, sampler(settings)?)),
            }
        }
        // A fragment pass has no binding of this name, and so ignores it.
        then(&memory(binds, OUTPUT, self.output.1).sampled(&textures, &samplers))
    }
}

pub(crate) enum Given<'a, M> {
    Memory(u64, &'a M),
    Texture(&'a TextureData, Dimension),
    Sampler(SamplerSettings),
}

/// The texels in a row of every texture that holds a buffer on this device.
fn row(record: &Record) -> u32 {
    1 << record.limit("maxTextureDimension2D").clamp(1, 4096).ilog2()
}

/// The size of the texture that holds so many bytes.
fn texture_size(bytes: u64, record: &Record) -> Result<UVec2, Error> {
    let (texels, row) = (bytes.div_ceil(16), u64::from(row(record)));
    record.require("maxTextureDimension2D", texels.div_ceil(row))?;
    Ok(UVec2::new(texels.min(row) as u32, texels.div_ceil(row) as u32))
}

/// Some bytes as whole rows of a texture so wide: the first row, how many, and the bytes.
fn rows(width: u32, offset: u64, bytes: &[u8]) -> (u32, u32, std::borrow::Cow<'_, [u8]>) {
    let (pitch, mut whole) = (width as usize * 16, std::borrow::Cow::from(bytes));
    if !bytes.len().is_multiple_of(pitch) {
        whole.to_mut().resize(bytes.len().next_multiple_of(pitch), 0);
    }
    ((offset / pitch as u64) as u32, (whole.len() / pitch) as u32, whole)
}
