//! All that one draw or dispatch binds.

use super::binder::{Binder, Place};
use super::given::Bind;
use super::table::hash;
use typeshade_core::Error;

/// What [`bind!`](crate::bind) gives, or a [`Binds`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the bindings of a draw",
    note = "write `bind! {{ name: value }}`"
)]
pub trait Bindings {
    #[doc(hidden)]
    fn give_all(&self, binder: &mut Binder);
}

impl<B: Bindings> Bindings for &B {
    #[inline]
    fn give_all(&self, binder: &mut Binder) {
        B::give_all(self, binder);
    }
}

/// Gives each resource and each vertex parameter of a pipeline's entries, by its name there.
///
/// It reads like a struct: `bind! { camera: &camera, atlas: &atlas, corner }`. [`Bind`] lists what
/// each can be. A name that the pipeline lacks is ignored, so one set can serve several. For Rust
/// entries, rustc refuses a draw that leaves one out or gives it the wrong type.
#[macro_export]
macro_rules! bind {
    ($($name:ident $(: $value:expr)?),* $(,)?) => {
        $crate::bind!(@with [$($name)*] ($($crate::signature::given($crate::bind!(@value $name $($value)?))),*))
    };
    // The values are outside the block, so that they cannot see its items.
    (@with [$($name:ident)*] $values:tt) => {
        ({
            #[allow(non_camel_case_types)]
            #[derive(Clone, Copy)]
            struct Bound<$($name),*>($($name),*);

            $crate::bind!(@has [$($name)*] $($name)*);

            #[allow(non_camel_case_types, non_snake_case, unused_variables)]
            impl<$($name: $crate::signature::Given),*> $crate::Bindings for Bound<$($name),*> {
                #[inline]
                fn give_all(&self, binder: &mut $crate::signature::Binder) {
                    let Bound($($name),*) = self;
                    $($name.give(const { $crate::signature::hash(stringify!($name)) }, binder);)*
                }
            }

            Bound
        })$values
    };
    (@has $all:tt $($name:ident)*) => {
        $($crate::bind!(@has_one $all $name);)*
    };
    (@has_one [$($all:ident)*] $name:ident) => {
        #[allow(non_camel_case_types)]
        impl<Name, $($all: $crate::signature::Given),*>
            $crate::signature::Has<{ $crate::signature::hash(stringify!($name)) }, Name> for Bound<$($all),*>
        {
            type Kind = <$name as $crate::signature::Given>::Kind;
        }
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

type Erased<'a> = Box<dyn Fn(&mut Place) -> Result<(), Error> + 'a>;

/// Bindings whose names are known only as the program runs. The host checks them, and rustc cannot,
/// so a pipeline of Rust entries takes them once it is `untyped`.
#[derive(Default)]
#[must_use]
pub struct Binds<'a>(Vec<(u64, Erased<'a>)>);

impl<'a> Binds<'a> {
    /// No bindings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives something for a name, in the place of anything given for it before.
    pub fn with<M>(mut self, name: &str, given: impl Bind<M> + 'a) -> Self {
        let name = hash(name);
        self.0.retain(|(other, _)| *other != name);
        self.0.push((name, Box::new(move |place| given.bind(place))));
        self
    }
}

impl Bindings for Binds<'_> {
    fn give_all(&self, binder: &mut Binder) {
        self.0.iter().for_each(|(name, bind)| binder.at(*name, bind));
    }
}
