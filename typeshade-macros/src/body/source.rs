//! Which functions of a source file have `#[shader]`.
//!
//! A twin imports its callee, so that a plain function gets a clear error. But rustc lets no import
//! choose between a glob's name and one that another macro defined. A callee that has the attribute
//! needs no import, and nothing else depends on the answer.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use syn::Ident;

thread_local! {
    static FUNCTIONS: RefCell<HashMap<PathBuf, HashSet<String>>> = RefCell::default();
}

/// Whether the file that a name stands in has a `#[shader]` function of that name.
pub fn has_shader_function(name: &Ident) -> bool {
    in_file_of(name, |functions| functions.contains(&name.to_string()))
}

/// Notes a function that has the attribute from its module.
pub fn add_shader_function(name: &Ident) {
    in_file_of(name, |functions| functions.insert(name.to_string()));
}

fn in_file_of(name: &Ident, visit: impl FnOnce(&mut HashSet<String>) -> bool) -> bool {
    let Some(path) = name.span().unwrap().local_file() else { return false };
    let read = |path: &PathBuf| functions(&std::fs::read_to_string(path).unwrap_or_default());
    FUNCTIONS.with_borrow_mut(|files| visit(files.entry(path).or_insert_with_key(read)))
}

fn functions(source: &str) -> HashSet<String> {
    let name = |after_attribute: &str| {
        let head = after_attribute.split(['{', ';']).next()?;
        let name = head.split_once("fn ")?.1.split(['(', '<']).next()?;
        Some(name.trim().to_string())
    };
    source.split("shader]").skip(1).filter_map(name).collect()
}
