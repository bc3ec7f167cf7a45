//! The arguments of a launch, with their types erased.

use crate::buffer::{Buffer, Contents, Element};
use crate::faults::Doubts;
use crate::memory::Block;
use crate::{Route, Runner};
use std::any::TypeId;
use typeshade_core::Error;
use typeshade_core::data::{self, Describe, Shape, Texture, encode_slice};
use typeshade_core::ir::{Scalar, TextureClass};
use typeshade_host::pass::binding;
use typeshade_host::{Format, SamplerSettings, TextureData, misfit};

/// What a kernel's slice can be given: a slice, an array, a `Vec` or a [`Buffer`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a slice of `{T}`",
    note = "pass a slice, an array, a `Vec` or a `Buffer`"
)]
pub trait Input<T: Element> {
    /// The elements, or the buffer that has them.
    #[doc(hidden)]
    fn source(&self) -> Result<&[T], &Buffer<T>>;

    /// The elements, for the CPU route.
    #[doc(hidden)]
    fn on_the_cpu(&self, name: &str) -> Result<&[T], Error> {
        self.source().or_else(|buffer| match &buffer.contents {
            Contents::Host(values) => Ok(values),
            Contents::Device(..) => Err(foreign(name, buffer.runner.route())),
        })
    }
}

fn foreign(name: &str, route: Route) -> Error {
    let problem =
        misfit(format!("`{name}` is given a buffer of another runner, on the {route:?} route"));
    problem.help("read it, and pass its elements").into()
}

macro_rules! slices {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<T: Element, $($generics)*> Input<T> for $type {
            fn source(&self) -> Result<&[T], &Buffer<T>> {
                Ok(self)
            }
        }
    )*};
}

slices! {
    [] [T];
    [] Vec<T>;
    [const N: usize] [T; N];
}

impl<T: Element> Input<T> for Buffer<T> {
    fn source(&self) -> Result<&[T], &Self> {
        Err(self)
    }
}

impl<T: Element, I: Input<T> + ?Sized> Input<T> for &I {
    fn source(&self) -> Result<&[T], &Buffer<T>> {
        I::source(self)
    }
}

/// One argument, ready for a GPU.
#[doc(hidden)]
pub struct Argument {
    /// Its name in the shader, apart from the runner's own.
    pub(crate) binding: String,
    pub(crate) type_id: TypeId,
    pub(crate) value: Value,
    pub(crate) doubts: Doubts,
}

pub(crate) enum Value {
    Slice(Block),
    Uniform(Vec<u8>),
    /// Its number on the device, how many mip levels it has, and what keeps it there.
    Texture {
        id: u64,
        levels: usize,
        _lease: Option<std::sync::Arc<()>>,
    },
    /// Its number on the device, and whether it filters.
    Sampler(u64, bool),
}

impl Argument {
    pub(crate) fn new<T: ?Sized + 'static>(name: &str, value: Value) -> Self {
        Self {
            binding: binding(name),
            type_id: TypeId::of::<T>(),
            value,
            doubts: Doubts::default(),
        }
    }

    pub fn slice<T: Element>(
        name: &str,
        input: &(impl Input<T> + ?Sized),
        runner: &Runner,
    ) -> Result<Self, Error> {
        let (block, doubts) = match input.source() {
            Ok(values) => (runner.resident()?.upload(values)?, Doubts::default()),
            Err(Buffer { contents: Contents::Device(block, doubts), runner: own })
                if own.is(runner) =>
            {
                (block.clone(), doubts.clone())
            }
            Err(buffer) => return Err(foreign(name, buffer.runner.route())),
        };
        Ok(Self { doubts, ..Self::new::<[T]>(name, Value::Slice(block)) })
    }

    pub fn uniform<T: Element>(name: &str, value: &T) -> Result<Self, Error> {
        Ok(Self::new::<T>(name, Value::Uniform(encode_slice(&[*value])?)))
    }

    pub fn texture<D: Shape + 'static, C: data::Contents + 'static>(
        name: &str,
        texture: &Texture<D, C>,
        runner: &Runner,
    ) -> Result<Self, Error> {
        let format = match C::CLASS {
            TextureClass::Sampled(Scalar::F32) => Format::Rgba32Float,
            TextureClass::Sampled(Scalar::U32) => Format::Rgba32Uint,
            TextureClass::Sampled(Scalar::I32) => Format::Rgba32Sint,
            _ => {
                return Err(misfit(format!(
                    "`{name}` is not a texture of colours, which is all that a kernel reads"
                ))
                .into());
            }
        };
        let (size, levels) = texture.texels();
        let data = || {
            let levels =
                levels.iter().map(|texels| encode_slice(texels)).collect::<Result<_, _>>()?;
            Ok(TextureData { format, size, levels })
        };
        let id = runner.resident()?.0.texture(name, texture.identity(), D::DIMENSION, &data)?;
        Ok(Self::new::<Texture<D, C>>(
            name,
            Value::Texture { id, levels: levels.len(), _lease: texture.identity().upgrade() },
        ))
    }

    pub fn sampler<S: Describe + Copy + Into<SamplerSettings> + 'static>(
        name: &str,
        sampler: &S,
        runner: &Runner,
    ) -> Result<Self, Error> {
        let settings = (*sampler).into();
        Ok(Self::new::<S>(
            name,
            Value::Sampler(runner.resident()?.0.sampler(settings)?, settings.sampler.linear),
        ))
    }

    /// The number of its object on the device, unless it is a uniform.
    pub(crate) fn object(&self) -> Option<u64> {
        match self.value {
            Value::Slice(ref block) => Some(block.id()),
            Value::Texture { id, .. } | Value::Sampler(id, _) => Some(id),
            Value::Uniform(..) => None,
        }
    }
}
