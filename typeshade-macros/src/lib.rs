//! The procedural macros of typeshade. They record syntax, and know no types and no target.

mod bind_group;
mod bindings;
mod body;
mod bridge;
mod gpu_type;
mod io;
mod library;
mod module;
mod renamed;
mod resource;
mod rules;
mod shader;
mod tokens;

use proc_macro::TokenStream;
use syn::parse::Parse;

fn expand<T: Parse>(
    input: TokenStream,
    expand: fn(T) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    renamed::follow(
        syn::parse(input).and_then(expand).unwrap_or_else(syn::Error::into_compile_error),
    )
}

/// Lets a function, an `impl` block or a trait run on the GPU as well as on the CPU. Above a type's
/// `derive`, it does the same for the derived `Clone`, `PartialEq`, `PartialOrd` and `Ord`. On a
/// `macro_rules!`, it lets shaders call the macro.
///
/// On a module, it covers every item inside, and derives `GpuType` for each struct and enum. Tests,
/// `impl`s of `Debug` and the like, and items with [`#[cpu]`](macro@cpu) are left out.
///
/// On a function, these arguments make it an entry point:
///
/// | Argument | Meaning |
/// | --- | --- |
/// | `vertex`, `fragment`, `compute` | The stage |
/// | `workgroup_size = 64`, `= [8, 8]` | For `compute`. A size may name an `overridable` parameter |
/// | `portable` | For `compute`: it also runs where there is no compute |
///
/// Each parameter of an entry says where it comes from, unless it is a struct whose fields do:
///
/// | Attribute | Type |
/// | --- | --- |
/// | `#[builtin(vertex_index)]`, `#[location(0)]` | A value |
/// | `#[uniform(group = 0, binding = 0)]` | `&T` or `T` |
/// | `#[storage(group = 0, binding = 1)]` | `&T`, `&[T]`, `&mut T` or `&mut [T]` |
/// | `#[texture(group = 0, binding = 2)]`, `#[sampler(group = 0, binding = 3)]` | `&Texture2d`, `&Sampler` and so on |
/// | `#[group(0)]` | A struct with `#[derive(BindGroup)]`, or a reference to one |
/// | `#[workgroup]` | `&mut T`, or `&T` if it holds atomics |
/// | `#[overridable]`, `#[overridable(default = 1.0, id = 7)]` | A scalar that the host may set |
#[proc_macro_attribute]
pub fn shader(arguments: TokenStream, item: TokenStream) -> TokenStream {
    renamed::follow(shader::expand(arguments.into(), item.into(), false))
}

/// Does for the items inside what [`#[shader]`](macro@shader) does for those of a module. Put it
/// around the items of a file, on which Rust allows no attribute macro.
#[proc_macro]
pub fn shaders(input: TokenStream) -> TokenStream {
    expand(input, shader::Items::expand)
}

/// Leaves an item of a `#[shader]` module, or a method of a `#[shader] impl`, to the CPU. On a type
/// or a trait, it also leaves out the module's `impl`s of that.
#[proc_macro_attribute]
pub fn cpu(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

/// Goes on with a function's body, once rustc has answered a question about it.
#[doc(hidden)]
#[proc_macro]
pub fn link(input: TokenStream) -> TokenStream {
    expand(input, shader::Link::expand)
}

/// Makes a `#[shader]` function from an index to an element, and `NAME::launch` to run it for each.
///
/// The index is a `usize`, a `u32` or a `UVec2`. Slices are storage, and take a slice, a `Vec` or a
/// `Buffer`. `&Texture2d`, `&Sampler` and their kin go by those names. All else is a uniform.
#[proc_macro_attribute]
pub fn kernel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    renamed::follow(shader::expand(arguments.into(), item.into(), true))
}

/// Makes a `Result<Module, Error>` of `#[shader]` entries.
///
/// | Key | Value |
/// | --- | --- |
/// | `entries` | `[vs, fs::<true>]` |
/// | `enables` | Optional. Declared capabilities, such as `[Float32Blend]` |
/// | `targets` | Optional. `[Wgsl, GlslEs300]` makes SD0030 an error of `cargo check` |
/// | `views` | Optional. The view count, for multiview |
#[proc_macro]
pub fn module(input: TokenStream) -> TokenStream {
    expand(input, module::expand)
}

/// Calls a `#[shader]` function from a builder's body: `call!(ring(p, 0.3))`.
///
/// Each argument is an `Expr`, a Rust value or a place. Write `&x` or `&mut x` for a reference, and
/// call a method by its path: `call!(Sphere::distance(&sphere, p))`.
#[proc_macro]
pub fn call(input: TokenStream) -> TokenStream {
    expand(input, bridge::expand)
}

/// Lets a shader hold a struct or an enum: in a buffer, in a variable, or as an entry's input or
/// output.
///
/// Every field must be a `GpuType`. A struct's last may be a slice instead, which makes a type for
/// storage buffers only. A struct with references can be made and passed inside a shader, and never
/// stored. Fields take these attributes, which mean what they do in WGSL:
///
/// | Attribute | Example |
/// | --- | --- |
/// | `builtin` | `#[builtin(position)]` |
/// | `invariant` | `#[builtin(position)] #[invariant]` |
/// | `location` | `#[location(0)]` |
/// | `interpolate` | `#[location(1)] #[interpolate(flat, either)]` |
/// | `blend_src` | `#[location(0)] #[blend_src(1)]` |
/// | `layout` | `#[layout(align = 16, size = 32)]` |
#[proc_macro_derive(
    GpuType,
    attributes(
        builtin,
        invariant,
        location,
        interpolate,
        blend_src,
        layout,
        format,
        if_its_fields_are
    )
)]
pub fn derive_gpu_type(input: TokenStream) -> TokenStream {
    expand(input, gpu_type::derive)
}

/// Gathers the resources of one bind group in a struct, for entries to share and pass to helpers.
///
/// Each field has one of `#[uniform(binding = 0)]`, `#[storage(..)]`, `#[texture(..)]` and
/// `#[sampler(..)]`. An entry takes the struct with `#[group(0)]`.
#[proc_macro_derive(BindGroup, attributes(uniform, storage, texture, sampler))]
pub fn derive_bind_group(input: TokenStream) -> TokenStream {
    expand(input, bind_group::derive)
}

/// Writes typeshade's own shader versions of the methods of `f32`, glam's types and so on.
#[doc(hidden)]
#[proc_macro]
pub fn library(input: TokenStream) -> TokenStream {
    expand(input, library::expand)
}

/// Declares the traits with which a twin tries the most common names of methods.
#[doc(hidden)]
#[proc_macro]
pub fn common_probes(_: TokenStream) -> TokenStream {
    body::common_probes().into()
}

/// What `#[shader]` adds beside a derived `Clone`.
#[doc(hidden)]
#[proc_macro_derive(DerivedClone)]
pub fn derived_clone(input: TokenStream) -> TokenStream {
    expand(input, |input| shader::derived_clone(input, false))
}

/// What `#[shader]` adds beside a derived `Clone` and `Copy`.
#[doc(hidden)]
#[proc_macro_derive(DerivedCopy)]
pub fn derived_copy(input: TokenStream) -> TokenStream {
    expand(input, |input| shader::derived_clone(input, true))
}

/// What `#[shader]` adds beside a derived `PartialEq`.
#[doc(hidden)]
#[proc_macro_derive(DerivedEq)]
pub fn derived_equality(input: TokenStream) -> TokenStream {
    expand(input, shader::derived_equality)
}

/// What `#[shader]` adds beside a derived `PartialOrd`.
#[doc(hidden)]
#[proc_macro_derive(DerivedPartialOrd)]
pub fn derived_partial_order(input: TokenStream) -> TokenStream {
    expand(input, |input| shader::derived_order(input, "PartialOrd"))
}

/// What `#[shader]` adds beside a derived `Ord`.
#[doc(hidden)]
#[proc_macro_derive(DerivedOrd)]
pub fn derived_total_order(input: TokenStream) -> TokenStream {
    expand(input, |input| shader::derived_order(input, "Ord"))
}
