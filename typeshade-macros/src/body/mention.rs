//! What naming a resource needs of a target, for the gate that `cargo check` runs.

use super::paths::{is_glam_function, last};
use super::*;

/// How to find what a mention of a parameter needs.
#[derive(Clone)]
pub enum Mention {
    /// It is this `Resource`.
    Resource(TokenStream),
    /// It has this type, which may be a bind group.
    Fields(Type),
}

impl Mention {
    pub(super) fn of_type(ty: &Type) -> Option<Self> {
        let (target @ Type::Path(path), _) = crate::resource::pointee(ty) else { return None };
        let is_glam = is_glam_function(&last(&path.path).to_string().to_lowercase());
        (!is_glam).then(|| Self::Fields(target.clone()))
    }
}

impl Recorder {
    /// Notes that a local is named here, and that `field` is taken from it next.
    pub(super) fn mention(&mut self, local: usize, field: Option<&str>) {
        let needs = match (self.mentions.get(local).and_then(Option::as_ref), field) {
            (Some(Mention::Resource(resource)), _) => quote!(#resource.needs()),
            (Some(Mention::Fields(ty)), Some(field)) => {
                quote!(__field_needs(<#ty>::RESOURCES_IN_A_SHADER, #field))
            }
            _ => return,
        };
        // A second mention under the same conditions would only slow rustc down.
        let live = &self.live;
        if self.mentioned.insert(quote!(#needs #(#live)*).to_string()) {
            self.hole(needs);
        }
    }
}
