//! The things that a draw can give for a binding.

use super::binder::{Binder, Place};
use crate::device::TextureDescriptor;
use crate::gpu::Gpu;
use crate::resources::{Buffer, Contents, DeviceSampler, Image, Texture};
use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Weak;
use typeshade_core::data::{self, ComparisonSampler, GpuType, Sampler, encode_slice};
use typeshade_core::ir::{Scalar, TextureClass};
use typeshade_core::{Error, problem};
use wgpu_types::TextureFormat;

/// What a bound thing is, for rustc to compare with what an entry takes.
pub mod kind {
    use super::*;

    pub struct Value<T>(PhantomData<T>);
    /// Elements on the host.
    pub struct Slice<T>(PhantomData<T>);
    /// Elements in a [`Buffer`].
    pub struct Elements<T>(PhantomData<T>);
    /// A texture of any format, which the host checks.
    pub struct AnyTexture;
    pub struct AnySampler;
    /// A shader's own texture or sampler.
    pub struct Exactly<T>(PhantomData<T>);
    pub struct Bytes;
    pub struct Reference<M>(PhantomData<M>);
}

/// Something that can be bound, or a reference to it.
///
/// | Binding | Takes |
/// | --- | --- |
/// | A uniform | Its value, or a [`Buffer`] of it |
/// | Storage | A [`Buffer`]. If it is only read, a slice, a `Vec` or a value too |
/// | Vertices | A [`Buffer`], a slice or a `Vec` |
/// | A texture | A [`Texture`], or the shader's own `Texture2d` and the like |
/// | A sampler | A [`DeviceSampler`], or the shader's own `Sampler` or `ComparisonSampler` |
///
/// `Marker` only keeps these implementations apart, and rustc infers it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be bound",
    note = "bind a value with `#[derive(GpuType)]`, a slice, a `Buffer`, a `Texture` or a sampler"
)]
pub trait Bind<Marker> {
    #[doc(hidden)]
    type Kind;

    #[doc(hidden)]
    fn bind(&self, place: &mut Place) -> Result<(), Error>;
}

impl Binder<'_> {
    /// Gives something for the name with this hash.
    #[inline]
    pub fn give<M>(&mut self, name: u64, given: &(impl Bind<M> + ?Sized)) {
        self.at(name, |place| given.bind(place));
    }
}

/// Binds bytes, or a [`Buffer`] of any type, with no look at what the entry declares.
///
/// It is for a buffer that has no Rust type, such as an imported struct that ends in an array.
/// Vertices are laid out as [`Gpu::vertices`] would lay the parameter out.
#[derive(Clone, Copy, Debug)]
pub struct AsBytes<T>(pub T);

macro_rules! bindable {
    ($([$($generics:tt)*] $type:ty: $kind:ty => |$given:pat_param, $place:ident| $body:expr;)*) => {$(
        impl<$($generics)*> Bind<$kind> for $type {
            type Kind = $kind;

            #[inline]
            fn bind(&self, $place: &mut Place) -> Result<(), Error> {
                let $given = self;
                $body
            }
        }
    )*};
}

bindable! {
    [T: GpuType] T: kind::Value<T> => |value, place| place.value(value);
    [T: GpuType + Sync] [T]: kind::Slice<T> => |values, place| place.slice(values);
    [T: GpuType + Sync] Vec<T>: kind::Slice<T> => |values, place| place.slice(values);
    [T: GpuType + Sync] Buffer<T>: kind::Elements<T> => |buffer, place| match &buffer.contents {
        Contents::Device(_, stored) => place.buffer(stored),
        Contents::Host(values, _) => place.slice(&values.borrow()),
    };
    [] Texture: kind::AnyTexture => |texture, place| place.texture(texture);
    [] DeviceSampler: kind::AnySampler => |sampler, place| place.sampler(&sampler.0);
    [] Sampler: kind::Exactly<Sampler> => |sampler, place| place.sampler_value((*sampler, None));
    [] ComparisonSampler: kind::Exactly<ComparisonSampler> => |ComparisonSampler { sampler, compare }, place| {
        place.sampler_value((*sampler, Some(*compare)))
    };
    [D: data::Shape, C: data::Contents] data::Texture<D, C>: kind::Exactly<data::Texture<D, C>> => |texture, place| {
        place.texture(&place.gpu.copy_of(texture)?)
    };
    [] AsBytes<&[u8]>: kind::Bytes => |bytes, place| place.bytes(bytes.0);
    [] AsBytes<Vec<u8>>: kind::Bytes => |bytes, place| place.bytes(&bytes.0);
    [T: GpuType] AsBytes<&Buffer<T>>: kind::Bytes => |buffer, place| match &buffer.0.contents {
        Contents::Device(_, stored) => place.buffer_of_any_type(stored),
        Contents::Host(values, _) => place.bytes(&encode_slice(&values.borrow())?),
    };
}

impl<M, B: Bind<M> + ?Sized> Bind<kind::Reference<M>> for &B {
    type Kind = B::Kind;

    #[inline]
    fn bind(&self, place: &mut Place) -> Result<(), Error> {
        B::bind(self, place)
    }
}

/// The device's copy of each texture that was made on the CPU, for as long as that lives.
#[derive(Default)]
struct Copies(RefCell<Vec<(Weak<()>, Rc<Image>)>>);

impl Gpu {
    pub(crate) fn copy_of<D: data::Shape, C: data::Contents>(
        &self,
        texture: &data::Texture<D, C>,
    ) -> Result<Texture, Error> {
        let copies = self.kept::<Copies>();
        let mut copies = copies.0.borrow_mut();
        let identity = texture.identity();
        if let Some((_, image)) = copies.iter().find(|(of, _)| of.ptr_eq(&identity)) {
            return Ok(Texture::of(self, image.clone()));
        }
        copies.retain(|(of, _)| of.strong_count() > 0);
        let format = match C::CLASS {
            TextureClass::Sampled(Scalar::F32) => TextureFormat::Rgba32Float,
            TextureClass::Sampled(Scalar::U32) => TextureFormat::Rgba32Uint,
            TextureClass::Sampled(Scalar::I32) => TextureFormat::Rgba32Sint,
            _ => {
                let problem =
                    problem!(BadResource, "only a texture of colours can come from the CPU");
                return Err(problem.help("make it with `gpu.texture`").into());
            }
        };
        let (size, levels) = texture.texels();
        let copy = self.texture(
            TextureDescriptor::new(D::DIMENSION, size, format).levels(levels.len() as u32),
        )?;
        for (level, texels) in (0..).zip(levels) {
            copy.level(level).write(&encode_slice(texels)?)?;
        }
        copies.push((identity, copy.image.clone()));
        Ok(copy)
    }
}
