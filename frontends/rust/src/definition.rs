//! A function as `const` data.

use crate::TypeOf;
use crate::gate::Needs;
use crate::operators::{Builtin, Kind};
use crate::shadowing::MayHide;
use std::any::type_name;
use std::marker::PhantomData;
use typeshade_core::Diagnostic;
use typeshade_core::capability::Mask;
use typeshade_core::data::{Declaration, Describe};
use typeshade_core::ir::{Intrinsic, Type, Types, Words};

/// One instance of a function.
pub struct Def {
    /// What to call it in the shader's text.
    pub name: &'static str,
    /// The file that it is in. Empty for the library, whose errors belong to its caller.
    pub file: &'static str,
    /// The path of the module that it is in, which decides the fields that it can see.
    pub module: &'static str,
    /// Its parameters and body, as the macros write them.
    pub syntax: &'static str,
    /// What the syntax cannot tell, by number.
    pub holes: &'static [Hole],
    /// How to compute each constant. In a hole, a closure would not live long enough.
    pub constants: &'static [Constant],
}

impl Def {
    /// No function.
    pub const NONE: Self =
        Self { name: "", file: "", module: "", syntax: "", holes: &[], constants: &[] };
}

/// Whatever can be called: one instance of a function, a method of the library, or an intrinsic.
pub trait Callee {
    /// What it is. Each constant on a path of calls counts against rustc's recursion limit, so there
    /// is just this one.
    const LINK: Link;
    /// For a trait's method, where an inherent one may hide it.
    const MAY_HIDE: Option<MayHide> = None;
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

/// What a companion returns: the callee `C`, for a call that yields an `R`. `S` is how it takes
/// `self`, as a [`Receiver`](crate::resolution::Receiver).
pub struct Call<R, C, S = ()>(PhantomData<(R, C, S)>);

impl<R, C, S> Call<R, C, S> {
    /// The call of an instance.
    pub fn new(_instance: C) -> Self {
        Self(PhantomData)
    }
}

/// As [`Call`], for a callee that is the same whatever the call yields.
pub struct AnyCall<C, S = ()>(PhantomData<(C, S)>);

impl<C, S> AnyCall<C, S> {
    /// The call of an instance.
    pub fn new(_instance: C) -> Self {
        Self(PhantomData)
    }
}

/// A [`Call`] or an [`AnyCall`] that can yield an `R`.
pub trait Returning<R> {
    /// What is called.
    type Callee;
    /// How that takes `self`.
    type Receiver;
}

impl<R, C, S> Returning<R> for Call<R, C, S> {
    type Callee = C;
    type Receiver = S;
}

impl<R, C, S> Returning<R> for AnyCall<C, S> {
    type Callee = C;
    type Receiver = S;
}

/// Gives the name of a Rust type.
pub(crate) type TypeName = fn() -> &'static str;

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
    /// For a call by a path: the function, the type of its name if it is free, and its companion.
    pub(crate) paths: Option<fn() -> [&'static str; 3]>,
    /// The type of the first operand, as rustc sees it.
    pub(crate) operand: Option<TypeName>,
    /// The type that a method is of.
    pub(crate) owner: Option<TypeName>,
    /// For a method call on a type that may have inherent methods, where one may hide the callee.
    pub(crate) may_hide: Option<MayHide>,
    /// The `Describe::BITS` of the type in its target.
    pub(crate) bits: u8,
    /// For an operator of the author's, the types of both operands.
    pub(crate) operands: Option<[TypeName; 2]>,
    /// For an `Index`, what gives the hole of its `IndexMut`.
    pub(crate) mutably: Option<fn() -> Option<Hole>>,
    /// For a method of the library, the hole of the `==`, `partial_cmp` or `cmp` that it calls.
    pub(crate) comparison: Option<&'static Hole>,
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    Nothing,
    Type(TypeOf),
    /// The target of `as`.
    Cast(TypeOf, Source),
    /// That of `transmute`.
    Transmute(TypeOf, Source),
    /// That of `try_from`.
    TryFrom(TypeOf),
    Length(usize),
    /// The number of one of the function's constants.
    Constant(usize),
    /// The number is that of a constant, which tells whether a variant goes by its own name.
    Declared(&'static Declaration, Option<TypeOf>, Option<usize>),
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
    /// `==` of each field of each variant in order, or of an array's elements.
    EqualParts(&'static [Hole]),
    /// `==` of an enum with no fields, and whether that tells each variant from every other.
    EqualVariants(fn() -> bool),
    /// The order of the variants, and then that of each field or element in turn.
    OrderedParts(&'static [Hole]),
    /// The order of an enum with no fields, and whether a discriminant is negative.
    OrderedVariants(bool),
    /// A derived `Clone`, and whether `Copy` is derived with it.
    DerivedClone(bool),
    Raw(&'static [(&'static str, &'static str)]),
}

/// What a conversion must know of its source, that the IR does not show.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub bits: u8,
    pub is_signed_enum: bool,
}

impl Source {
    pub const fn of<T: Describe>() -> Self {
        Self { bits: T::BITS, is_signed_enum: T::HAS_NEGATIVE_DISCRIMINANT }
    }
}

impl Hole {
    pub(crate) const fn new(target: Target, needs: Mask) -> Self {
        Self {
            target,
            needs,
            deep: None,
            live: true,
            paths: None,
            operand: None,
            owner: None,
            may_hide: None,
            bits: 0,
            operands: None,
            mutably: None,
            comparison: None,
        }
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
        Self { bits: T::BITS, ..Self::new(Target::Inherent(name, T::KIND, T::describe), T::NEEDS) }
    }

    /// A constant whose type needs no inference.
    pub const fn constant(number: usize) -> Self {
        Self::new(Target::Constant(number), Mask::NONE)
    }

    /// The type of a parameter's referent.
    pub const fn of_type<T: ?Sized>() -> Self {
        Self { operand: Some(type_name::<T>), ..Self::needing(Mask::NONE) }
    }

    /// The `==` of a `T` that compares its parts, each by its own hole.
    pub const fn equal_parts<T: ?Sized>(parts: &'static [Self]) -> Self {
        let needs = Needs::of("", parts).mask;
        Self { target: Target::EqualParts(parts), needs, ..Self::of_type::<T>() }
    }

    /// The `==` of an enum with no fields, which `#[shader]` has not seen.
    pub const fn equal_variants(is_identity: fn() -> bool) -> Self {
        Self::new(Target::EqualVariants(is_identity), Mask::NONE)
    }

    /// The order of a `T` that compares its parts, each by its own hole.
    pub const fn ordered_parts<T: ?Sized>(parts: &'static [Self]) -> Self {
        Self { target: Target::OrderedParts(parts), ..Self::equal_parts::<T>(parts) }
    }

    /// The derived order of an enum with no fields.
    pub const fn ordered_variants(discriminants: &[i128]) -> Self {
        Self::new(Target::OrderedVariants(crate::implicit::has_negative(discriminants)), Mask::NONE)
    }

    /// The hole of an `Iterator` or an `IntoIterator`, with the methods that its type may hide.
    pub const fn hidden_by(self, may_hide: MayHide) -> Self {
        Self { may_hide: Some(may_hide), ..self }
    }

    /// A derived `Clone`.
    pub const fn derived_clone(is_copy: bool) -> Self {
        Self::new(Target::DerivedClone(is_copy), Mask::NONE)
    }

    /// The hole of an `Index`, with the way to its `IndexMut`. That may call this one, so a constant
    /// would be a cycle.
    pub const fn or_mutably(self, index_mut: fn() -> Option<Self>) -> Self {
        Self { mutably: Some(index_mut), ..self }
    }

    /// The hole of an operator between an `L` and an `R`.
    pub const fn between<L: ?Sized, R: ?Sized>(self) -> Self {
        Self { operands: Some([type_name::<L>, type_name::<R>]), ..self }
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
