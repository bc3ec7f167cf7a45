//! A function as `const` data.

use crate::TypeOf;
use crate::gate::Needs;
use crate::operators::{Builtin, Kind};
use std::marker::PhantomData;
use typeshade_core::Diagnostic;
use typeshade_core::capability::Mask;
use typeshade_core::data::Declaration;
use typeshade_core::ir::{Intrinsic, Type, Types, Words};

/// One instance of a function.
pub struct Def {
    /// What to call it in the shader's text.
    pub name: &'static str,
    /// The file that it is in. Empty for the library, whose errors belong to its caller.
    pub file: &'static str,
    /// Its parameters and body, as the macros write them.
    pub syntax: &'static str,
    /// What the syntax cannot tell, by number.
    pub holes: &'static [Hole],
    /// How to compute each constant. In a hole, a closure would not live long enough.
    pub constants: &'static [Constant],
}

/// Whatever can be called: one instance of a function, a method of the library, or an intrinsic.
pub trait Callee {
    /// What it is. Each constant on a path of calls counts against rustc's recursion limit, so there
    /// is just this one.
    const LINK: Link;
}

/// What a [`Callee`] is.
pub enum Link {
    /// A `#[shader]` function.
    Function {
        /// What it and its callees need.
        needs: &'static Needs,
        /// Its definition.
        def: &'static Def,
    },
    /// Something that the lowering knows.
    Known(Hole),
}

/// What a companion returns: the callee `C`, for a call that yields an `R`.
pub struct Call<R, C>(PhantomData<fn() -> (R, C)>);

impl<R, C> Call<R, C> {
    /// The call of an instance.
    pub fn new(_instance: C) -> Self {
        Self(PhantomData)
    }
}

/// As [`Call`], for a callee that is the same whatever the call yields.
pub struct AnyCall<C>(PhantomData<C>);

/// A [`Call`] or an [`AnyCall`] that can yield an `R`.
pub trait Returning<R> {
    /// What is called.
    type Callee;
}

impl<R, C> Returning<R> for Call<R, C> {
    type Callee = C;
}

impl<R, C> Returning<R> for AnyCall<C> {
    type Callee = C;
}

/// Computes a constant.
pub type Constant = &'static dyn Fn(&mut Types) -> Result<(Type, Words), Diagnostic>;

/// One thing that only rustc knows about a piece of syntax, and what that piece needs of a target.
#[derive(Clone, Copy)]
pub struct Hole {
    pub(crate) target: Target,
    /// What it needs itself.
    pub(crate) needs: Mask,
    /// What its callee needs.
    pub(crate) deep: Option<&'static Needs>,
    /// False where a constant turns its code off.
    pub(crate) live: bool,
    /// For a free function, the paths of the function and of the companion that its name led to.
    pub(crate) paths: Option<fn() -> [&'static str; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    Nothing,
    Type(TypeOf),
    /// The source and the target of `as`.
    Cast(TypeOf, TypeOf),
    Length(usize),
    /// The number of one of the function's constants.
    Constant(usize),
    Declared(&'static Declaration, Option<TypeOf>),
    Function(fn() -> &'static Def),
    /// A method of the library, and its `Self`.
    Library(&'static Def, TypeOf),
    /// As `Library`, by the method's name and the kind of its `Self`.
    Inherent(&'static str, Kind, TypeOf),
    Intrinsic(Intrinsic),
    Discard,
    Waive(typeshade_core::ir::Uniformity),
    /// An operator or `From` on types that shaders have: the kind of each, and the first's type.
    Builtin([Kind; 2], TypeOf),
    /// `==`, and whether the CPU's is the one that compares every part.
    Equality(fn() -> bool),
    Raw(&'static [(&'static str, &'static str)]),
}

impl Hole {
    pub(crate) const fn new(target: Target, needs: Mask) -> Self {
        Self { target, needs, deep: None, live: true, paths: None }
    }

    /// A call.
    pub const fn call<C: Callee>() -> Self {
        // A pointer to a function, and only the summary itself. A reference to the definition would
        // make an incremental check take time exponential in the depth of the call graph.
        let def = || match C::LINK {
            Link::Function { def, .. } => def,
            Link::Known(_) => unreachable!("only a function's hole has this"),
        };
        match C::LINK {
            Link::Function { needs, .. } => {
                Self { deep: Some(needs), ..Self::new(Target::Function(def), Mask::NONE) }
            }
            Link::Known(hole) => hole,
        }
    }

    /// A call of a built-in function.
    pub const fn intrinsic(intrinsic: Intrinsic) -> Self {
        let needs = match intrinsic.row().capability {
            Some(capability) => Mask::NONE.with(capability, true),
            None => Mask::NONE,
        };
        Self::new(Target::Intrinsic(intrinsic), needs)
    }

    /// A call of the library's method of this name.
    pub const fn inherent<T: Builtin>(name: &'static str) -> Self {
        Self::new(Target::Inherent(name, T::KIND, T::describe), T::NEEDS)
    }

    /// A constant whose type needs no inference.
    pub const fn constant(number: usize) -> Self {
        Self::new(Target::Constant(number), Mask::NONE)
    }

    /// A raw statement.
    pub const fn raw(spellings: &'static [(&'static str, &'static str)]) -> Self {
        Self::new(Target::Raw(spellings), Mask::NONE)
    }

    /// The mention of a resource.
    pub(crate) const fn needing(needs: Mask) -> Self {
        Self::new(Target::Nothing, needs)
    }

    /// Tells a call of one function from that of another. One function may have several.
    pub fn identity(&self) -> usize {
        if let Target::Function(def) = self.target { std::ptr::from_ref(def()).addr() } else { 0 }
    }

    /// The same hole, in code that runs only if `live`.
    pub const fn when(self, live: bool) -> Self {
        Self { live, ..self }
    }
}
