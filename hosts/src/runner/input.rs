//! What a kernel can be given.

use crate::binding::{Bind, Place, kind};
use crate::resources::{Buffer, Contents, Stored, Texture};
use std::cell::Ref;
use typeshade_core::data::{self, GpuType};
use typeshade_core::{Error, problem};

/// What a kernel can take and give: any `GpuType` that is plain data.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take or give `{Self}`",
    note = "it must be `Copy`, with `#[derive(GpuType)]`"
)]
pub trait Element: GpuType + Copy + Send + Sync {}

impl<T: GpuType + Copy + Send + Sync> Element for T {}

/// What a kernel's slice can be given: a slice, an array, a `Vec` or a [`Buffer`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a slice of `{T}`",
    note = "pass a slice, an array, a `Vec` or a `Buffer`"
)]
pub trait Input<T: Element> {
    #[doc(hidden)]
    fn hold(&self) -> Held<'_, T>;
}

/// Elements for the time of one launch.
#[doc(hidden)]
pub struct Held<'a, T>(pub(super) Whereabouts<'a, T>);

pub(super) enum Whereabouts<'a, T> {
    Slice(&'a [T]),
    Host(Ref<'a, Vec<T>>),
    Device(&'a Buffer<T>, &'a Stored),
}

fn not_on_the_cpu(name: &str) -> Error {
    let problem = problem!(BadResource, "`{name}` is on a device, and this runner is on the CPU");
    problem.help("read it, and pass what it holds").into()
}

impl<T> Held<'_, T> {
    pub fn on_the_cpu(&self, name: &str) -> Result<&[T], Error> {
        match &self.0 {
            Whereabouts::Slice(values) => Ok(values),
            Whereabouts::Host(values) => Ok(values),
            Whereabouts::Device(..) => Err(not_on_the_cpu(name)),
        }
    }
}

impl<T: Element> Bind<kind::Slice<T>> for Held<'_, T> {
    type Kind = kind::Slice<T>;

    fn bind(&self, place: &mut Place) -> Result<(), Error> {
        match &self.0 {
            Whereabouts::Slice(values) => place.slice(values),
            Whereabouts::Host(values) => place.slice(values),
            Whereabouts::Device(_, stored) => place.buffer(stored),
        }
    }
}

macro_rules! slices {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<T: Element, $($generics)*> Input<T> for $type {
            fn hold(&self) -> Held<'_, T> {
                Held(Whereabouts::Slice(self))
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
    fn hold(&self) -> Held<'_, T> {
        Held(match &self.contents {
            Contents::Host(values, _) => Whereabouts::Host(values.borrow()),
            Contents::Device(_, stored) => Whereabouts::Device(self, stored),
        })
    }
}

impl<T: Element, I: Input<T> + ?Sized> Input<T> for &I {
    fn hold(&self) -> Held<'_, T> {
        I::hold(self)
    }
}

/// What a kernel's texture can be given: one of its own type, or a [`Texture`] on the device.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a `{T}`, nor a `Texture` on a device")]
pub trait TextureInput<T> {
    #[doc(hidden)]
    fn hold(&self) -> HeldTexture<'_, T>;
}

/// A texture for the time of one launch.
#[doc(hidden)]
pub enum HeldTexture<'a, T> {
    Host(&'a T),
    Device(&'a Texture),
}

impl<T> HeldTexture<'_, T> {
    pub fn on_the_cpu(&self, name: &str) -> Result<&T, Error> {
        match self {
            Self::Host(texture) => Ok(texture),
            Self::Device(_) => Err(not_on_the_cpu(name)),
        }
    }
}

impl<D: data::Shape, C: data::Contents> Bind<kind::AnyTexture>
    for HeldTexture<'_, data::Texture<D, C>>
{
    type Kind = kind::AnyTexture;

    fn bind(&self, place: &mut Place) -> Result<(), Error> {
        match self {
            Self::Host(texture) => place.texture(&place.gpu.copy_of(texture)?),
            Self::Device(texture) => place.texture(texture),
        }
    }
}

impl<D, C: data::Contents> TextureInput<Self> for data::Texture<D, C> {
    fn hold(&self) -> HeldTexture<'_, Self> {
        HeldTexture::Host(self)
    }
}

impl<T> TextureInput<T> for Texture {
    fn hold(&self) -> HeldTexture<'_, T> {
        HeldTexture::Device(self)
    }
}

impl<T, I: TextureInput<T>> TextureInput<T> for &I {
    fn hold(&self) -> HeldTexture<'_, T> {
        I::hold(self)
    }
}
