//! The procedural macros of typeshade. They record syntax, and know no types and no target.

mod gpu_type;
mod io;

use proc_macro::TokenStream;

/// Lets a shader hold a struct: in a buffer, in a variable, or as an entry's input or output.
///
/// Every field must be a `GpuType`. The last may be a slice instead, which makes a type for storage
/// buffers only. Fields take these attributes, which mean what they do in WGSL:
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
    attributes(builtin, invariant, location, interpolate, blend_src, layout)
)]
pub fn derive_gpu_type(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    gpu_type::derive(input).unwrap_or_else(syn::Error::into_compile_error).into()
}
