//! The forms of control flow that ANGLE and FXC get wrong on Windows.

use super::Fault;
use super::tokens::{Tokens, is_word};
use std::collections::HashSet;

/// The built-in functions whose derivatives ANGLE takes away.
const DERIVATIVES: [&str; 7] =
    ["dFdx", "dFdy", "fwidth", "texture", "textureOffset", "textureProj", "textureProjOffset"];

/// A loop or a `switch`.
#[derive(Default)]
struct Open {
    start: usize,
    end: usize,
    is_loop: bool,
    has_jump: bool,
    has_derivative: bool,
    arms: u32,
}

pub(super) fn check(tokens: &Tokens) -> Result<(), Fault> {
    let mut derivatives = HashSet::from(DERIVATIVES);
    let mut open = Vec::<Open>::new();
    let mut function = "";
    let mut function_end = 0;
    for at in 0..tokens.len() {
        while let Some(closed) = open.pop_if(|construct| construct.end <= at) {
            if closed.is_loop && closed.has_jump && closed.has_derivative {
                return Err(("a derivative in a discontinuous loop", closed.start));
            }
            if !closed.is_loop && closed.arms < 2 {
                return Err(("a `switch` with one arm", closed.start));
            }
        }
        match (tokens.get(at), open.last_mut()) {
            ("{", _) if at >= function_end => function_end = tokens.after(at),
            (keyword @ ("for" | "while" | "do" | "switch"), _) => {
                let body = if keyword == "do" { at + 1 } else { tokens.after(at + 1) };
                let end = statement_end(tokens, body);
                open.push(Open { start: at, end, is_loop: keyword != "switch", ..Open::default() });
            }
            ("case" | "default", Some(switch)) if tokens.before(at) != ":" => switch.arms += 1,
            ("continue", Some(Open { is_loop: false, .. })) => {
                return Err(("a `continue` in a `switch`", at));
            }
            ("break" | "continue", Some(innermost)) => innermost.has_jump = true,
            ("return" | "discard", _) => open.iter_mut().for_each(|any| any.has_jump = true),
            (name, _) if tokens.get(at + 1) == "(" && is_word(name) => {
                if at >= function_end {
                    function = name;
                } else if derivatives.contains(name) {
                    derivatives.insert(function);
                    open.iter_mut().for_each(|any| any.has_derivative = true);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn statement_end(tokens: &Tokens, start: usize) -> usize {
    let last =
        tokens.outermost(start, tokens.len()).find(|&at| matches!(tokens.get(at), "{" | ";"));
    last.map_or(tokens.len(), |last| tokens.after(last))
}
