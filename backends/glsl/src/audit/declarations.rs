//! The types and calls that Adreno, Mali and ANGLE on Metal get wrong.

use super::Fault;
use super::tokens::{Tokens, is_word};
use std::collections::{HashMap, HashSet};

/// The built-in functions that give `bool`s.
const TESTS: [&str; 11] = [
    "all",
    "any",
    "equal",
    "greaterThan",
    "greaterThanEqual",
    "isinf",
    "isnan",
    "lessThan",
    "lessThanEqual",
    "not",
    "notEqual",
];

fn is_bool(ty: &str) -> bool {
    matches!(ty, "bool" | "bvec2" | "bvec3" | "bvec4")
}

fn is_integer(ty: &str) -> bool {
    matches!(ty, "int" | "ivec2" | "ivec3" | "ivec4" | "uint" | "uvec2" | "uvec3" | "uvec4")
}

fn is_float(ty: &str) -> bool {
    let is_matrix = matches!(
        ty.as_bytes(),
        [b'm', b'a', b't', b'2'..=b'4'] | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4']
    );
    is_matrix || matches!(ty, "float" | "vec2" | "vec3" | "vec4")
}

/// Whether each name in scope holds or gives `bool`s.
#[derive(Default)]
struct Scope<'a> {
    outer: HashMap<&'a str, bool>,
    inner: HashMap<&'a str, bool>,
}

pub(super) fn check(tokens: &Tokens, is_fragment: bool) -> Result<(), Fault> {
    let mut structs = HashSet::new();
    let mut scope = Scope::default();
    let mut params_end = 0;
    let mut function_end = 0;
    // The end of the members of a struct or of a uniform block.
    let mut members_end = 0;
    for at in 0..tokens.len() {
        let token = tokens.get(at);
        let next = tokens.get(at + 1);
        let is_in_function = at < function_end;
        match token {
            _ if at < members_end || tokens.before(at) == "." => {}
            "struct" | "uniform" if tokens.get(at + 2) == "{" => {
                structs.extend((token == "struct").then_some(next));
                members_end = tokens.after(at + 2);
            }
            "(" if !is_in_function && tokens.get(tokens.after(at)) == "{" => {
                scope.inner.clear();
                params_end = tokens.after(at);
                function_end = tokens.after(params_end);
            }
            "mix" if next == "(" => {
                let end = tokens.after(at + 1) - 1;
                let comma =
                    tokens.outermost(at + 2, end).filter(|&at| tokens.get(at) == ",").last();
                if comma.is_some_and(|comma| scope.gives_bool(tokens, comma + 1, end)) {
                    return Err(("a `mix` by `bool`s", at));
                }
            }
            _ if is_bool(token) || is_integer(token) || is_float(token) => {
                let is_local = is_in_function && at >= params_end;
                if is_fragment {
                    arrays(tokens, at, is_local)?;
                }
                if is_word(next) {
                    let names = if is_in_function { &mut scope.inner } else { &mut scope.outer };
                    names.insert(next, is_bool(token));
                }
            }
            _ if (is_word(next) || next == "(" || next == "[") && structs.contains(token) => {
                return Err(("a struct as a value", at));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Checks what follows the name of a type. Only a fragment shader has no default precision for floats.
fn arrays(tokens: &Tokens, at: usize, is_local: bool) -> Result<(), Fault> {
    if tokens.get(at + 1) == "[" {
        let is_constructor = tokens.get(tokens.after(at + 1)) == "(";
        if !is_constructor {
            return Err(("an array as a type's name", at));
        }
        if is_local || is_float(tokens.get(at)) {
            return Err(("an array constructor", at));
        }
    } else if is_local && is_word(tokens.get(at + 1)) && tokens.get(at + 2) == "[" {
        return Err(("a local array", at));
    }
    Ok(())
}

impl Scope<'_> {
    /// Whether the expression in a range has a `bool` or a vector of them as its type.
    fn gives_bool(&self, tokens: &Tokens, start: usize, end: usize) -> bool {
        let find = |signs: &[&str]| {
            tokens.outermost(start, end).find(|&at| signs.contains(&tokens.get(at)))
        };
        if let Some(colon) = find(&[":"]) {
            return self.gives_bool(tokens, colon + 1, end);
        }
        // The weight of a `mix` is no integer, so these are not shifts or bitwise operators.
        if find(&["<", ">", "=", "!", "&", "|", "^"]).is_some() {
            return true;
        }
        match tokens.get(start) {
            "(" => self.gives_bool(tokens, start + 1, tokens.after(start) - 1),
            name => {
                let declared = self.inner.get(name).or(self.outer.get(name)).copied();
                let is_built_in = is_bool(name) || TESTS.contains(&name);
                declared.unwrap_or(is_built_in || matches!(name, "true" | "false"))
            }
        }
    }
}
