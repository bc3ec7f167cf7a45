//! Finds in GLSL text the forms that some platform gets wrong. No test can run those platforms, so
//! this stands in for them. It reads only the text, and shares nothing with the passes.
//!
//! It is on in this repository's debug builds, where `.cargo/config.toml` sets a variable. So it sees
//! every text that any test, build script or command makes, and it is in no user's program.

mod control;
mod declarations;
mod tokens;

use crate::GlslProgram;
use tokens::Tokens;

pub(crate) const IS_ON: bool =
    cfg!(debug_assertions) && option_env!("TYPESHADE_AUDIT_GLSL").is_some();

/// Panics if either stage has such a form.
pub(crate) fn assert_portable(program: &GlslProgram) {
    for (text, is_fragment) in [(&program.vertex, false), (&program.fragment, true)] {
        let tokens = Tokens::of(text);
        let found = declarations::check(&tokens, is_fragment).and(control::check(&tokens));
        if let Err((form, at)) = found {
            panic!("this GLSL has {form}, at `{}`:\n{text}", tokens.around(at));
        }
    }
}

/// A form, and the token at which it is.
type Fault = (&'static str, usize);
