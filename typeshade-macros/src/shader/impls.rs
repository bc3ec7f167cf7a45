//! An `impl` block: inherent, or of a `#[shader]` trait.

use super::attributes::{is_for_the_cpu, is_named};
use super::bounds::{parallel, turbofish, with_parallels};
use super::definition::{Definition, Owner};
use super::traits::{Example, Lookup, unshadowed};
use super::{quiet, standard};
use crate::body::{companion_name, is_library_type, is_of_float_ext, take_generics};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Ident, ImplItem, ImplItemFn, ItemImpl, Path, Result, Type};

/// The last name of a type's path.
pub fn type_name(ty: &Type) -> Option<&Ident> {
    match ty {
        Type::Group(group) => type_name(&group.elem),
        Type::Path(path) => path.path.segments.last().map(|last| &last.ident),
        _ => None,
    }
}

pub fn expand(block: &mut ItemImpl) -> Result<TokenStream> {
    let implemented = block.trait_.clone().map(|(_, path, _)| path);
    let types = block.items.iter().filter_map(|item| {
        if let ImplItem::Type(ty) = item { Some(ty.ident.clone()) } else { None }
    });
    let mut self_type = &*block.self_ty;
    while let Type::Group(group) = self_type {
        self_type = &group.elem;
    }
    let name = type_name(self_type).cloned();
    let is_plain_trait = implemented.as_ref().is_some_and(|path| {
        parallel(path).is_none() && path.segments.iter().all(|segment| segment.arguments.is_none())
    });
    let owner = Owner {
        generics: with_parallels(&block.generics),
        self_type: self_type.clone(),
        associated: implemented.as_ref().map(|path| (quote!(#path), types.collect())),
        prefix: name.as_ref().map(|name| format!("{name}_")).unwrap_or_default(),
        library_type: name.filter(|name| is_plain_trait && is_library_type(&name.to_string())),
    };
    let Some(path) = implemented else { return Ok(inherent(block, &owner)) };
    match path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default().as_str() {
        // The CPU computes a default as the module is built. A shader converts by `From`.
        "Default" | "Copy" | "Eq" | "Into" => Ok(block.to_token_stream()),
        "Clone" | "Deref" | "DerefMut" | "Drop" | "Iterator" | "IntoIterator" => {
            standard::expand(block, &owner, &path)
        }
        _ if parallel(&path).is_some() => standard::expand(block, &owner, &path),
        _ => Ok(of_any_trait(block, &owner, &path)),
    }
}

/// A macro could write a method, and the GPU would then run the trait's default in place of that.
pub(super) fn no_macro_calls(block: &ItemImpl) -> Result<()> {
    block.items.iter().find(|item| matches!(item, ImplItem::Macro(_))).map_or(Ok(()), |call| {
        let message = "a shader cannot see what this macro writes; have it write the whole `impl`";
        Err(Error::new_spanned(call, message))
    })
}

/// Only a `#[shader]` trait has a macro of its name, which then hides the one that leaves the `impl`
/// to the CPU.
fn of_any_trait(block: &mut ItemImpl, owner: &Owner, path: &Path) -> TokenStream {
    let plain = block.to_token_stream();
    let shared = match no_macro_calls(block) {
        Ok(()) => of_trait(block, owner, path),
        Err(error) => plain.clone().into_iter().chain(error.into_compile_error()).collect(),
    };
    let mut name = path.clone();
    take_generics(&mut name);
    quote! {
        const _: () = {
            #[allow(unused_imports)]
            use ::typeshade::rust::plain_trait as __Trait;
            const _: () = {
                #[allow(unused_imports)]
                use #name as __Trait;
                const _: () = { __Trait! { @impl { #shared } { #plain } } };
            };
        };
    }
}

pub(super) fn methods(block: &ItemImpl) -> impl Iterator<Item = &ImplItemFn> {
    block
        .items
        .iter()
        .filter_map(|item| if let ImplItem::Fn(method) = item { Some(method) } else { None })
}

/// The hidden method beside `method`. `check` writes statements for it, given its definition.
fn companion(
    method: &ImplItemFn,
    owner: &Owner,
    check: impl FnOnce(&mut Definition) -> TokenStream,
) -> TokenStream {
    let mut definition = Definition::new(&method.sig, Some(owner));
    let check = check(&mut definition);
    let items = definition.items(&method.block, Some(owner), Vec::new());
    let conditions = method.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let (Definition { signature, call, .. }, vis, name, quiet) =
        (&definition, &method.vis, companion_name(&method.sig.ident), quiet());
    quote!(#(#conditions)* #[doc(hidden)] #quiet #vis fn #name #signature { #items #check #call })
}

fn inherent(block: &mut ItemImpl, owner: &Owner) -> TokenStream {
    let wanted = methods(block).filter(|method| !method.attrs.iter().any(is_for_the_cpu));
    let companions = Vec::from_iter(wanted.map(|method| companion(method, owner, |_| quote!())));
    for item in &mut block.items {
        if let ImplItem::Fn(method) = item {
            method.attrs.retain(|attribute| !is_named(attribute, "cpu"));
        }
    }
    let ((parameters, _, where_clause), ty, quiet) =
        (owner.generics.split_for_impl(), &block.self_ty, quiet());
    quote!(#block #quiet impl #parameters #ty #where_clause { #(#companions)* })
}

fn of_trait(block: &mut ItemImpl, owner: &Owner, path: &Path) -> TokenStream {
    let mut name = path.clone();
    take_generics(&mut name);
    let subject = Subject::of(owner);
    let Subject { is_disguised, proof, named, .. } = &subject;
    let companions = methods(block).map(|method| {
        companion(method, owner, |definition| {
            let method_name = &method.sig.ident;
            // A call by a path has a proof of its own.
            if method.sig.receiver().is_none() {
                return quote!();
            }
            let is_librarys = |ty| is_from_a_trait(ty, method_name);
            if owner.library_type.as_ref().is_some_and(is_librarys) {
                return quote!();
            }
            if subject.is_indirect {
                definition.may_hide =
                    Some(quote!(::typeshade::rust::#proof!(#named; #method_name)));
                return quote!();
            }
            definition.may_hide = Some(quote!(|_, _| #is_disguised));
            let example = Example {
                turbofish: turbofish(&method.sig.generics),
                arguments: definition.has_own_generics.then(|| definition.arguments.clone()),
            };
            let lookup = Lookup { ty: quote!(Self), path: subject.path.clone(), example };
            let check = unshadowed(method_name, &lookup, [&quote!(#path); 2]);
            quote!(if false { use #name as _; loop {} #check })
        })
    });
    let companions = Vec::from_iter(companions);
    block.generics = owner.generics.clone();
    block.items.extend(companions.into_iter().map(ImplItem::Verbatim));
    let ((parameters, _, where_clause), ty, quiet) =
        (owner.generics.split_for_impl(), &block.self_ty, quiet());
    let without_proof = if subject.is_indirect { quote!(@defaults) } else { quote!(@unchecked) };
    block.items.push(ImplItem::Verbatim(quote!(
        #quiet
        fn this_impl_needs_the_shader_attribute(__method: &str, __type: &str) -> bool
        where
            Self: ::core::marker::Sized,
        {
            #is_disguised || (#name!(#without_proof #proof #named))(__method, __type)
        }
    )));
    let lookup = &subject.path;
    quote! {
        #block
        #quiet
        const _: () = {
            fn check_default_methods #parameters (_: &#ty) #where_clause {
                use #name as _;
                #name!(#ty, #path, #lookup);
            }
        };
    }
}

/// The type that a trait is implemented for, as the proofs of `shadowing` take it.
pub(super) struct Subject {
    /// Whether it is written as a reference or a parameter. No [`Lookup`] sees the methods behind those.
    is_indirect: bool,
    /// An expression for whether it is one of those, and is written otherwise.
    is_disguised: TokenStream,
    /// The [`Lookup::path`].
    pub path: TokenStream,
    /// The macro for the methods that no [`Lookup`] covers, and the type if that takes one.
    proof: TokenStream,
    named: Option<Type>,
}

impl Subject {
    pub fn of(owner: &Owner) -> Self {
        let ty = &owner.self_type;
        let generics = &owner.generics;
        let is_generic = generics.params.len() > generics.lifetimes().count();
        let path = match ty {
            Type::Path(path) if path.qself.is_none() => Some(&path.path),
            _ => None,
        };
        let is_parameter = path
            .is_some_and(|path| generics.type_params().any(|param| path.is_ident(&param.ident)));
        let without_arguments = path.filter(|_| is_generic && !is_parameter).map(|path| {
            let mut path = path.clone();
            take_generics(&mut path);
            quote!(#path)
        });
        let referent = crate::resource::pointee(ty).0;
        let text = referent.to_token_stream().to_string();
        // Another item can name it, and its methods can be renamed.
        let is_nameable = !is_generic && !text.contains(['\'', '&']) && !is_library_type(&text);
        let is_indirect = is_parameter || matches!(ty, Type::Reference(_));
        let parameters = generics.type_params().map(|param| &param.ident);
        let names = quote!(&[#(::core::any::type_name::<#parameters>()),*]);
        Self {
            is_indirect,
            is_disguised: match is_indirect {
                true => quote!(false),
                false => quote!(::typeshade::rust::shadowing::is_indirect::<Self>(#names)),
            },
            path: without_arguments.unwrap_or_else(|| quote!(<#ty>)),
            proof: if is_nameable { quote!(unhidden_on) } else { quote!(may_hide) },
            named: is_nameable.then(|| referent.clone()),
        }
    }
}

/// Whether a number has a method of the library from `FloatExt` or `Ord`. That hides no other
/// trait's, and a path cannot name either of the two.
fn is_from_a_trait(ty: &Ident, method: &Ident) -> bool {
    match &*ty.to_string() {
        "f32" | "f64" => is_of_float_ext(method),
        integer if integer.starts_with(['i', 'u']) => {
            ["min", "max", "clamp"].iter().any(|known| method == known)
        }
        _ => false,
    }
}
