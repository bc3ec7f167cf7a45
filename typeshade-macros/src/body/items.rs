//! The items that a body declares, and the locals and outer items that those may hide.

use super::*;
use proc_macro2::TokenTree;
use syn::{Item, Stmt, UseTree};

/// The items of a block that is open.
pub(super) struct BlockItems {
    /// Those that stay in the block's twin. Each hole there has a copy of them.
    pub staying: TokenStream,
    imports: TokenStream,
    /// The names that its other items define.
    names: Vec<Ident>,
    /// How many locals were in scope ahead of it.
    outer_locals: usize,
}

fn defined_name(item: &Item) -> Option<&Ident> {
    match item {
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Const(syn::ItemConst { ident, .. })
        | Item::Static(syn::ItemStatic { ident, .. })
        | Item::Struct(syn::ItemStruct { ident, .. })
        | Item::Enum(syn::ItemEnum { ident, .. })
        | Item::Type(syn::ItemType { ident, .. })
        | Item::Trait(syn::ItemTrait { ident, .. })
        | Item::Mod(syn::ItemMod { ident, .. }) => Some(ident),
        _ => None,
    }
}

/// The names that an import brings. `None` stands for a glob's.
fn imported_names(tree: &UseTree) -> Vec<Option<&Ident>> {
    match tree {
        UseTree::Path(path) => imported_names(&path.tree),
        UseTree::Name(name) => vec![Some(&name.ident)],
        UseTree::Rename(name) => vec![Some(&name.rename)],
        UseTree::Glob(_) => vec![None],
        UseTree::Group(group) => group.items.iter().flat_map(imported_names).collect(),
    }
}

fn occurrences(name: &Ident, tokens: TokenStream) -> usize {
    let within = |token| match token {
        TokenTree::Ident(ident) => usize::from(ident == *name),
        TokenTree::Group(group) => occurrences(name, group.stream()),
        _ => 0,
    };
    tokens.into_iter().map(within).sum()
}

/// The items of a block, with `#[shader]` on those that its statements lead to. The others may be
/// for the CPU alone, as a function is that computes a constant.
fn for_the_shader(items: &[&Item], block: &Block) -> Vec<TokenStream> {
    let statements = block.stmts.iter().filter(|statement| !matches!(statement, Stmt::Item(_)));
    let mut code = quote!(#(#statements)*);
    let mut is_used = vec![false; items.len()];
    let is_named = |item: &Item, code: &TokenStream| {
        let name = match item {
            Item::Const(_) | Item::Static(_) => None,
            Item::Macro(definition) => definition.ident.as_ref(),
            Item::Impl(block) => crate::shader::type_name(&block.self_ty),
            _ => defined_name(item),
        };
        name.is_some_and(|name| occurrences(name, code.clone()) > 0)
    };
    while let Some(at) = (0..items.len()).find(|&at| !is_used[at] && is_named(items[at], &code)) {
        is_used[at] = true;
        items[at].to_tokens(&mut code);
    }
    let each = items.iter().zip(is_used).map(|(&item, is_used)| match is_used {
        true => crate::shader::with_attribute(item.clone()),
        false => item.to_token_stream(),
    });
    each.collect()
}

/// Renames the `Self` of an item, which is not that of the function around it.
fn with_own_self(item: TokenStream) -> TokenStream {
    crate::tokens::map_names(item, &|name| match name == "Self" {
        true => Ident::new(crate::shader::OWN_SELF, name.span()).into(),
        false => name.into(),
    })
}

impl Recorder {
    /// Opens a block. Its items move to where the holes can see them, unless each hole can have a copy.
    pub(super) fn open_block(&mut self, block: &Block) -> Result<()> {
        let items = Vec::from_iter(block.stmts.iter().filter_map(|statement| {
            if let Stmt::Item(item) = statement { Some(item) } else { None }
        }));
        let is_inner = !self.blocks.is_empty();
        let mut staying = quote!(#(#items)*);
        if !is_inner || !items.iter().all(|item| matches!(item, Item::Const(_) | Item::Use(_))) {
            if is_inner {
                items.iter().try_for_each(|item| self.check_move(item, block))?;
            }
            staying = quote!();
            self.items.extend(for_the_shader(&items, block).into_iter().map(with_own_self));
        }
        let imports = items.iter().filter(|item| matches!(item, Item::Use(_)));
        self.blocks.push(BlockItems {
            staying,
            imports: quote!(#(#imports)*),
            names: items.iter().copied().filter_map(defined_name).cloned().collect(),
            outer_locals: self.scope.len(),
        });
        Ok(())
    }

    /// Moved out of an inner block, an item would hide its namesake in the rest of the function.
    fn check_move(&self, item: &Item, block: &Block) -> Result<()> {
        let names = match item {
            Item::Use(import) => imported_names(&import.tree),
            Item::Macro(definition) => Vec::from_iter(definition.ident.as_ref().map(Some)),
            _ => Vec::from_iter(defined_name(item).map(Some)),
        };
        let is_private = |name: &Ident| {
            occurrences(name, self.source.clone()) == occurrences(name, block.to_token_stream())
        };
        if names.into_iter().all(|name| name.is_some_and(is_private)) {
            return Ok(());
        }
        refuse(
            item,
            "an item here whose name may mean something else outside this block",
            "move it out of the function, or rename it",
        )
    }

    /// Makes sure that no item hides a local, from a block that was opened after the local was bound.
    pub(super) fn prove_local(&mut self, name: &Ident, local: usize) -> Result<()> {
        let position = self.scope.iter().position(|&at| at == local).unwrap_or_default();
        let first = self.blocks.partition_point(|block| block.outer_locals <= position);
        let (outer, inner) = self.blocks.split_at(first);
        if inner.iter().any(|block| block.names.contains(name)) {
            return refuse(name, "an item with the name of a variable", "rename one of them");
        }
        if name == "self" || inner.iter().all(|block| block.imports.is_empty()) {
            return Ok(());
        }
        let within = |blocks: &[BlockItems], expr| {
            let imports = blocks.iter().rev().map(|block| &block.imports);
            imports.fold(expr, |expr, imports| quote!({ #imports #expr }))
        };
        let test = within(inner, quote_spanned!(name.span()=> __is_local(#name)));
        let proof = within(outer, quote!({ const #name: __Local = __Local; #test }));
        self.prove(proof);
        Ok(())
    }

    /// Makes sure that a bare `Some` or `None` is `Option`'s: only then does it complete a `match`.
    pub(super) fn prove_option(&mut self, path: &syn::Path) {
        let Some(name) = path.get_ident().filter(|_| !self.untyped) else { return };
        let option = quote!(::core::option::Option);
        let arms = match name == "Some" {
            true => quote!(#name(_) | #option::None),
            false => quote!(#option::Some(_) | #name),
        };
        self.prove(self.among_items(quote!(match #option::None::<()> { #arms => () })));
    }

    /// Adds an expression that compiles only if something holds.
    pub(super) fn prove(&mut self, proof: TokenStream) {
        if self.proofs.insert(proof.to_string()) {
            self.items.push(quote!(#[allow(non_upper_case_globals)] const _: () = #proof;));
        }
    }

    /// An expression outside the twin, with the items that are in scope here.
    pub(super) fn among_items(&self, expr: TokenStream) -> TokenStream {
        let blocks = self.blocks.iter().rev().map(|block| &block.staying);
        let blocks = blocks.filter(|items| !items.is_empty());
        blocks.fold(expr, |inner, items| quote!({ #items #inner }))
    }
}
