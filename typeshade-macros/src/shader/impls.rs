//! An `impl` block: inherent, of a `#[shader]` trait, or of an operator.

use super::bounds::{parallel, turbofish, type_argument, with_parallels};
use super::definition::{Definition, Owner};
use super::quiet;
use super::traits::{Example, Lookup, unshadowed};
use crate::body::{companion_name, is_library_type, take_generics};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Error, Ident, ImplItem, ImplItemFn, ItemImpl, Path, Result, Type};

pub fn expand(block: &mut ItemImpl) -> Result<TokenStream> {
    let implemented = block.trait_.clone().map(|(_, path, _)| path);
    let types = block.items.iter().filter_map(|item| {
        if let ImplItem::Type(ty) = item { Some(ty.ident.clone()) } else { None }
    });
    let mut self_type = &*block.self_ty;
    while let Type::Group(group) = self_type {
        self_type = &group.elem;
    }
    let name = if let Type::Path(path) = self_type {
        path.path.segments.last().map(|last| last.ident.clone())
    } else {
        None
    };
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
    let Some(path) = implemented else { return inherent(block, &owner) };
    // It could write a method, and the GPU would then run the trait's default in place of that.
    if let Some(call) = block.items.iter().find(|item| matches!(item, ImplItem::Macro(_))) {
        let message = "a shader cannot see what this macro writes; have it write the whole `impl`";
        return Err(Error::new_spanned(call, message));
    }
    match path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default().as_str() {
        // The CPU computes a default as the module is built.
        "Default" | "Copy" | "Eq" => Ok(block.to_token_stream()),
        "Into" => Err(Error::new_spanned(path, "implement `From` instead, which gives `Into` too")),
        "Iterator" | "IntoIterator" | "PartialOrd" | "Ord" => Err(Error::new_spanned(
            path,
            "a shader cannot use an `impl` of this trait; write a method instead",
        )),
        "Clone" | "Deref" | "DerefMut" | "Drop" | "PartialEq" => operator(block, &owner, &path),
        _ if parallel(&path).is_some() => operator(block, &owner, &path),
        _ => of_trait(block, &owner, &path),
    }
}

fn methods(block: &ItemImpl) -> impl Iterator<Item = &ImplItemFn> {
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
) -> Result<TokenStream> {
    let mut definition = Definition::new(&method.sig, Some(owner))?;
    let check = check(&mut definition);
    let items = definition.items(&method.block, Some(owner), Vec::new())?;
    let conditions = method.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let (Definition { signature, call, .. }, vis, name, quiet) =
        (&definition, &method.vis, companion_name(&method.sig.ident), quiet());
    Ok(
        quote!(#(#conditions)* #[doc(hidden)] #quiet #vis fn #name #signature { #items #check #call }),
    )
}

fn inherent(block: &ItemImpl, owner: &Owner) -> Result<TokenStream> {
    let companions = methods(block)
        .map(|method| companion(method, owner, |_| quote!()))
        .collect::<Result<Vec<_>>>()?;
    let ((parameters, _, where_clause), ty, quiet) =
        (owner.generics.split_for_impl(), &block.self_ty, quiet());
    Ok(quote!(#block #quiet impl #parameters #ty #where_clause { #(#companions)* }))
}

fn of_trait(block: &mut ItemImpl, owner: &Owner, path: &Path) -> Result<TokenStream> {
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
            let is_librarys = |ty| is_from_a_trait(ty, &method_name.to_string());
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
            let is_library = owner.library_type.is_some();
            let check = unshadowed(method_name, &lookup, &quote!(#path), is_library);
            quote!(if false { use #name as _; loop {} #check })
        })
    });
    let companions = companions.collect::<Result<Vec<_>>>()?;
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
    Ok(quote! {
        #block
        #quiet
        const _: () = {
            fn check_default_methods #parameters () #where_clause {
                use #name as _;
                #name!(#ty, #path, #lookup);
            }
        };
    })
}

/// The type that a trait is implemented for, as the proofs of `shadowing` take it.
struct Subject {
    /// Whether it is written as a reference or a parameter. No [`Lookup`] sees the methods behind those.
    is_indirect: bool,
    /// An expression for whether it is one of those, and is written otherwise.
    is_disguised: TokenStream,
    /// The [`Lookup::path`].
    path: TokenStream,
    /// The macro for the methods that no [`Lookup`] covers, and the type if that takes one.
    proof: TokenStream,
    named: Option<Type>,
}

impl Subject {
    fn of(owner: &Owner) -> Self {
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
fn is_from_a_trait(ty: &Ident, method: &str) -> bool {
    let methods = match &*ty.to_string() {
        "f32" | "f64" => {
            "lerp lerp_monotonic inverse_lerp smoothstep remap fract_gl step saturate move_towards"
        }
        integer if integer.starts_with(['i', 'u']) => "min max clamp",
        _ => "",
    };
    methods.split(' ').any(|known| known == method)
}

/// An `impl` of one of the standard library's traits with one method, which Rust calls unasked.
fn operator(block: &ItemImpl, owner: &Owner, path: &Path) -> Result<TokenStream> {
    let Some(method) = methods(block).next() else { return Ok(block.to_token_stream()) };
    let provided = ["ne", "clone_from"];
    if let Some(other) =
        methods(block).find(|own| provided.iter().any(|name| own.sig.ident.unraw() == name))
    {
        let message = "a shader would not call this; leave it to the trait's default";
        return Err(Error::new_spanned(&other.sig.ident, message));
    }
    if let Some(condition) = method.attrs.iter().find(|attribute| attribute.path().is_ident("cfg"))
    {
        return Err(Error::new_spanned(condition, "put this `#[cfg]` on the whole `impl`"));
    }
    let definition = Definition::new(&method.sig, Some(owner))?;
    let items = definition.items(&method.block, Some(owner), Vec::new())?;
    let (parameters, _, where_clause) = owner.generics.split_for_impl();
    let rust = quote!(::typeshade::rust);
    let ty = &block.self_ty;
    let instance = &definition.instance;
    let name = path.segments.last().map(|last| &last.ident);
    let argument = type_argument(path);

    // An inherent method of the name would hide this one from the CPU.
    let lookup = Subject::of(owner).path;
    let proof = (method.sig.ident == "clone").then(|| {
        quote!(let _ = || #rust::twin::__same(#lookup::clone, <Self as ::core::clone::Clone>::clone);)
    });
    let other = argument.map_or(quote!(Self), |argument| quote!(#argument));
    let hole = quote!({ #proof #rust::Hole::call::<#instance>().between::<Self, #other>() });
    let hole = match method.sig.ident == "index" {
        true => quote!({
            use #rust::implicit::Lacks as _;
            #hole.or_mutably(|| #rust::implicit::Probe::<Self, #rust::op::IndexMut, #argument>::HOLE)
        }),
        false => hole,
    };
    let quiet = quiet();
    Ok(quote! {
        #block
        #quiet
        const _: () = {
            #items
            impl #parameters #rust::Operator<#rust::op::#name, #argument> for #ty #where_clause {
                const HOLE: #rust::Hole = #hole;
            }
        };
    })
}
