//! The little that differs between the GPU routes.

mod gl;
mod wgpu;

pub(crate) use gl::Gles;
pub(crate) use wgpu::Wgpu;

use crate::eager::Eager;
use crate::memory::Upload;
use std::pin::Pin;
use typeshade_core::Error;
use typeshade_core::glam::UVec2;
use typeshade_core::ir::Dimension;
use typeshade_host::pass::Form;
use typeshade_host::{Allocate, Binds, Options, Record, SamplerSettings, Shader, TextureData};

pub(crate) type Pending<'a> = Pin<Box<dyn Future<Output = Result<(), Error>> + 'a>>;

type StoreOf<E> = <<E as Engine>::Host as Allocate>::Store;
type BindsOf<'a, E> = Binds<'a, StoreOf<E>, <E as Engine>::Texture, <E as Engine>::Sampler>;

pub(crate) trait Engine: Sized {
    type Host: Allocate;
    /// A storage buffer, or the texture that stands for one.
    type Memory;
    type Texture;
    type Sampler;
    type Pipeline;

    fn host(&self) -> &Self::Host;
    fn form(&self) -> Form;
    fn cuts_loops(&self) -> Eager<Result<bool, Error>>;

    fn allocate(&self, bytes: u64) -> Result<Self::Memory, Error>;
    fn write(&self, memory: &Self::Memory, upload: &Upload) -> Result<(), Error>;
    async fn read(&self, memory: &Self::Memory, take: &mut dyn FnMut(&[u8])) -> Result<(), Error>;
    /// `to` holds just so many bytes.
    fn copy(&self, memory: &Self::Memory, bytes: u64, to: &StoreOf<Self>) -> Result<(), Error>;
    fn bind<'a>(
        binds: BindsOf<'a, Self>,
        name: &'a str,
        memory: &'a Self::Memory,
    ) -> BindsOf<'a, Self>;

    fn uniform(&self, name: &str, bytes: &[u8]) -> Result<StoreOf<Self>, Error>;
    fn set(&self, uniform: &StoreOf<Self>, bytes: &[u8]) -> Result<(), Error>;
    fn texture(
        &self,
        name: &str,
        data: &TextureData,
        dimension: Dimension,
    ) -> Result<Self::Texture, Error>;
    fn sampler(&self, settings: SamplerSettings) -> Result<Self::Sampler, Error>;

    fn compile(&self, module: &dyn Shader, options: Options) -> Result<Self::Pipeline, Error>;
    fn run(&self, pipeline: &mut Self::Pipeline, launch: &Launch<Self>) -> Result<(), Error>;
    /// Hands the device a launch that was held back, before what it uses is changed or dropped.
    fn flush(&self) {}
    /// Waits for all that was launched.
    async fn finish(&self) -> Result<(), Error>;
}

pub(crate) enum Object<E: Engine> {
    Memory(E::Memory),
    Texture(E::Texture),
    Sampler(E::Sampler),
}

impl<E: Engine> Object<E> {
    pub fn memory(&self) -> &E::Memory {
        let Self::Memory(memory) = self else { unreachable!("a block has the number of a memory") };
        memory
    }
}

/// One dispatch or draw.
pub(crate) struct Launch<'a, E: Engine> {
    pub uniforms: Vec<(&'a str, &'a StoreOf<E>)>,
    /// Each object with its name and its number. The output is last.
    pub given: &'a [(&'a str, u64, &'a Object<E>)],
    pub workgroups: [u32; 2],
    /// How many elements it gives.
    pub count: u32,
}

impl<'a, E: Engine> Launch<'a, E> {
    /// A fragment pass has no binding for its output, and so ignores that.
    fn binds(&self) -> BindsOf<'a, E> {
        let uniforms = self
            .uniforms
            .iter()
            .fold(Binds::new(), |binds, &(name, store)| binds.bytes(name, store));
        self.given.iter().fold(uniforms, |binds, &(name, _, object)| match object {
            Object::Memory(memory) => E::bind(binds, name, memory),
            Object::Texture(texture) => binds.texture(name, texture),
            Object::Sampler(sampler) => binds.sampler(name, sampler),
        })
    }

    fn output(&self) -> &'a E::Memory {
        self.given[self.given.len() - 1].2.memory()
    }
}

/// The texels in a row of every texture that holds a buffer on this device.
fn row(record: &Record) -> u32 {
    if record.limit("maxTextureDimension2D") < 4096 { 2048 } else { 4096 }
}

/// The size of the texture that holds so many bytes.
fn texture_size(bytes: u64, record: &Record) -> Result<UVec2, Error> {
    let (texels, row) = (bytes.div_ceil(16), u64::from(row(record)));
    record.require("maxTextureDimension2D", texels.div_ceil(row))?;
    Ok(UVec2::new(texels.min(row) as u32, texels.div_ceil(row) as u32))
}
