//! Proves that no plain method hides the one whose companion a call has found.
//!
//! rustc looks for a method at one type after another: the receiver's, references to that, and what
//! it dereferences to. A plain method at an earlier type than the companion's would run on the CPU
//! alone. So the twin calls the same name on each earlier type, with a trait in scope that gives every
//! type a method of that name. It must be that trait's which rustc finds.

use super::*;
use std::collections::BTreeSet;

/// The names that typeshade-rust declares those traits for, which spares most functions their own.
const COMMON: &str = "abs acos all any asin atan atan2 ceil clamp clone copied cos count cross \
    distance dot enumerate exp exp2 extend filter floor fold fract get iter iter_mut len length \
    length_squared lerp ln load log2 map max max_element min min_element mul_add new normalize powf powi \
    recip reflect rev round sample sample_level saturate signum sin sin_cos smoothstep splat sqrt step sum \
    tan to_bits truncate unwrap unwrap_or wrapping_add wrapping_mul wrapping_sub xy xyz xz yx yz zip zw";

fn is_common(name: &Ident) -> bool {
    COMMON.split_whitespace().any(|common| name == common)
}

#[derive(Default)]
pub(super) struct Probes {
    /// The local variables that a method was called on, with its name.
    tried: HashSet<(usize, String)>,
    /// The names that are not [`COMMON`].
    own_names: BTreeSet<Ident>,
    /// The other names, of the functions that are called by the path of a type.
    path_names: BTreeSet<Ident>,
    preparations: Vec<TokenStream>,
    /// Calls that try a type and the references to it.
    steps: Vec<TokenStream>,
    /// Calls that try one type alone.
    values: Vec<TokenStream>,
    /// Calls that are ambiguous if a plain trait has taken the place of `FloatExt`.
    rivals: Vec<TokenStream>,
}

impl Recorder {
    /// `slot` has the types of a call of `method` on `receiver`.
    pub(super) fn probe_method(&mut self, slot: &Ident, receiver: &Out, method: &Ident) {
        let name = method.to_string();
        let local = receiver.node.head.number.filter(|_| receiver.node.kind() == NodeKind::Local);
        let has_own_items = self.blocks.iter().any(|block| !block.staying.is_empty());
        let is_repeat = |local| !has_own_items && !self.probes.tried.insert((local, name.clone()));
        if self.untyped || local.is_some_and(is_repeat) {
            return;
        }
        let span = method.span();
        let stand_in = if is_common(method) {
            quote!(__common::__StandIn)
        } else {
            self.probes.own_names.insert(method.clone());
            quote!(__StandIn)
        };
        let types = format_ident!("{slot}_", span = span);
        let steps = quote_spanned!(span=> __unhidden((#types.0.#method(), #types.1.#method(), #types.2.#method())));
        let values = quote_spanned!(span=> __unhidden((#types.3.#method(), #types.4.#method())));
        let [steps, values] = [steps, values].map(|calls| self.among_items(calls));
        self.probes.preparations.push(quote_spanned!(span=> let #types = #slot.earlier(#stand_in)));
        self.probes.steps.push(steps);
        self.probes.values.push(values);
        if let Some(count) = super::paths::float_ext_arguments(method) {
            let arguments = (0..count).map(|_| quote!(__any()));
            let call = quote_spanned!(span=> #slot.float_in_a_shader().#method(#(#arguments),*));
            self.probes.rivals.push(self.among_items(call));
        }
    }

    /// `slot` has the types of a call of `into`. Only `Into`'s method can also yield an `Only`.
    pub(super) fn probe_into(&mut self, slot: &Ident, method: &Ident) {
        if self.untyped {
            return;
        }
        let list = self.type_param_list();
        let probe = quote_spanned!(method.span()=> {
            let __concrete = #slot.source_among::<#list>().unless_parameter_in_a_shader();
            __concrete.is_into(__concrete.source().#method())
        });
        let probe = self.among_items(probe);
        self.probes.preparations.push(probe);
    }

    /// The type parameters, as nested pairs.
    fn type_param_list(&self) -> TokenStream {
        let marker = quote!(::core::marker::PhantomData);
        self.type_params.iter().fold(quote!(()), |rest, param| quote!((#marker<#param>, #rest)))
    }

    /// The hole of the call in `slot`. In a generic function, it tells if the method is a parameter's.
    pub(super) fn method_hole(&mut self, slot: &Ident, span: Span) -> Option<usize> {
        if self.type_params.is_empty() {
            return self.hole(quote_spanned!(span=> #slot.method()));
        }
        let list = self.type_param_list();
        let kind = self.slot(span);
        let classify = quote_spanned!(span=> #kind.is(#slot.among::<#list>().kind_in_a_shader()));
        self.probes.preparations.push(classify);
        self.hole(quote_spanned!(span=> #slot.method_of(#kind)))
    }
}

impl Probes {
    pub(super) fn note_path(&mut self, function: &Ident) {
        self.path_names.extend(Some(function).filter(|name| !is_common(name)).cloned());
    }

    /// A trait that no type has. It words rustc's error for a method with no companion. Through a
    /// reference, only `&mut self` leads rustc to those words.
    pub(super) fn missing_companions(&self) -> Option<TokenStream> {
        let names = &self.own_names | &self.path_names;
        (!names.is_empty()).then(|| missing(&names))
    }
}

fn missing(names: &BTreeSet<Ident>) -> TokenStream {
    let names = names
        .iter()
        .map(|name| format_ident!("{}", companion_name(name), span = Span::call_site()));
    quote! {
        pub trait __Missing { #(fn #names(&mut self) {})* }
        impl<T: __HasShaderVersion + ?Sized> __Missing for T {}
    }
}

impl ToTokens for Probes {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { own_names, preparations, steps, values, rivals, .. } = self;
        if preparations.is_empty() {
            return;
        }
        let [stand_in, step, value] =
            if own_names.is_empty() { Default::default() } else { declarations(own_names) };
        // rustc words its error for a misspelt method alike in the function and in the twin, and so
        // prints it once, only if no single trait could supply the name.
        let rival = (!own_names.is_empty()).then(|| by_value(quote!(__NorThis), own_names));
        tokens.extend(quote! {
            let _ = move || {
                loop {}
                #stand_in
                #(#preparations;)*
                { use __common::__Step as _; #step #(#steps;)* }
                { use __common::__DoNotImportThis as _; #value #(#values;)* }
                { #rival }
                #({ use __float_ext::by_path::*; #rivals; })*
            };
        });
    }
}

/// A method of each name, which takes `self` in the given way.
fn methods(names: &BTreeSet<Ident>, start: TokenStream, receiver: TokenStream) -> TokenStream {
    let each = names.iter().cloned().map(|mut name| {
        name.set_span(Span::call_site());
        quote!(#start #name(#receiver) -> __Unhidden { __Unhidden })
    });
    each.collect()
}

/// A trait that tries one type alone. rustc suggests importing it for a misspelt method.
fn by_value(name: TokenStream, names: &BTreeSet<Ident>) -> TokenStream {
    let methods = methods(names, quote!(fn), quote!(self));
    quote!(pub trait #name: Sized { #methods } impl<T> #name for T {})
}

/// The type to call where there is nothing to try, and the two traits.
fn declarations(names: &BTreeSet<Ident>) -> [TokenStream; 3] {
    let inherent = methods(names, quote!(pub fn), quote!(self));
    let borrowing = methods(names, quote!(fn), quote!(&mut self));
    [
        quote!(pub struct __StandIn; impl __StandIn { #inherent }),
        quote!(pub trait __Step { #borrowing } impl<T: ?Sized> __Step for T {}),
        by_value(quote!(__DoNotImportThis), names),
    ]
}

/// The declarations for the [`COMMON`] names.
pub fn common_probes() -> TokenStream {
    let names = COMMON.split_whitespace().map(|name| Ident::new(name, Span::call_site()));
    let names = names.collect();
    declarations(&names).into_iter().chain([missing(&names)]).collect()
}

/// What a companion tells of how its method takes `self`, with the names that `resolution` has.
pub fn receiver_type(
    receiver: Option<&Receiver>,
    owner: TokenStream,
    resolution: TokenStream,
) -> TokenStream {
    let Some(receiver) = receiver else { return quote!(()) };
    let mode = match passing(&receiver.ty) {
        "mut" => quote!(Exclusive),
        "ref" => quote!(Shared),
        _ => quote!(Owned),
    };
    quote!(#resolution::By<#owner, #resolution::#mode>)
}
