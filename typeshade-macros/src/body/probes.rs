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
    length_squared lerp ln load log2 map max max_element min min_element mul_add normalize powf powi \
    recip reflect rev round sample sample_level saturate signum sin sin_cos smoothstep sqrt step sum \
    tan to_bits truncate unwrap unwrap_or wrapping_add wrapping_mul wrapping_sub xy xyz xz yx yz zip zw";

#[derive(Default)]
pub(super) struct Probes {
    /// The local variables that a method was called on, with its name.
    tried: HashSet<(usize, String)>,
    /// The names that are not [`COMMON`].
    own_names: BTreeSet<Ident>,
    preparations: Vec<TokenStream>,
    /// Calls that try a type and the references to it.
    steps: Vec<TokenStream>,
    /// Calls that try one type alone.
    values: Vec<TokenStream>,
}

impl Recorder {
    /// `slot` has the types of a call of `method` on `receiver`.
    pub(super) fn probe_method(&mut self, slot: &Ident, receiver: &Out, method: &Ident) {
        let name = method.to_string();
        let local = receiver.node.head.number.filter(|_| receiver.node.kind() == "local");
        let has_own_items = self.blocks.iter().any(|block| !block.staying.is_empty());
        let is_repeat = |local| !has_own_items && !self.probes.tried.insert((local, name.clone()));
        if self.untyped || local.is_some_and(is_repeat) {
            return;
        }
        let span = method.span();
        let stand_in = if COMMON.split_whitespace().any(|common| common == name) {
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
    }
}

impl ToTokens for Probes {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { own_names, preparations, steps, values, .. } = self;
        if preparations.is_empty() {
            return;
        }
        let [stand_in, step, value] =
            if own_names.is_empty() { Default::default() } else { declarations(own_names) };
        tokens.extend(quote! {
            let _ = move || {
                loop {}
                #stand_in
                #(#preparations;)*
                { use __common::__Step as _; #step #(#steps;)* }
                { use __common::__Value as _; #value #(#values;)* }
            };
        });
    }
}

/// The type to call where there is nothing to try, and the two traits.
fn declarations(names: &BTreeSet<Ident>) -> [TokenStream; 3] {
    let names = Vec::from_iter(names.iter().map(|name| {
        let mut name = name.clone();
        name.set_span(Span::call_site());
        name
    }));
    let body = quote!(-> __Unhidden { __Unhidden });
    [
        quote!(pub struct __StandIn; impl __StandIn { #(pub fn #names(self) #body)* }),
        quote!(pub trait __Step { #(fn #names(&mut self) #body)* } impl<T: ?Sized> __Step for T {}),
        quote!(pub trait __Value: Sized { #(fn #names(self) #body)* } impl<T> __Value for T {}),
    ]
}

/// The declarations for the [`COMMON`] names.
pub fn common_probes() -> TokenStream {
    let names = COMMON.split_whitespace().map(|name| Ident::new(name, Span::call_site()));
    declarations(&names.collect()).into_iter().collect()
}

/// What a companion tells of how its method takes `self`, with the names that `resolution` has.
pub fn receiver_type(receiver: Option<&Receiver>, resolution: TokenStream) -> TokenStream {
    let Some(receiver) = receiver else { return quote!(()) };
    let mode = match passing(&receiver.ty) {
        "mut" => quote!(Exclusive),
        "ref" => quote!(Shared),
        _ => quote!(Owned),
    };
    quote!(#resolution::By<Self, #resolution::#mode>)
}
