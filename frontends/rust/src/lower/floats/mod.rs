//! Gives floats Rust's meaning where WGSL's is looser.
//!
//! The lowering writes `a < b` or `sin(x)` as the plain operation, so that constants fold and bounds
//! show. Once all functions are built, [`finish`] replaces each operation that falls short by a call
//! of the library.

mod cancellation;
mod constants;
mod expressions;
mod operations;
mod texels;

use super::*;

/// The library's helpers, each made once for the types that it is called with.
#[derive(Default)]
struct Helpers(FxHashMap<instances::Instance, instances::Made>);

impl Helpers {
    fn call(&mut self, b: &mut Builder, name: &str, args: &[Id]) -> Id {
        let mut lowerer = Lowerer::new(b);
        std::mem::swap(&mut lowerer.instances, &mut self.0);
        let result = lowerer.helper(name, args);
        std::mem::swap(&mut lowerer.instances, &mut self.0);
        result.unwrap_or(Id::INVALID)
    }
}

/// The last step of lowering these functions, which are all those that came from Rust.
pub(super) fn finish(b: &mut Builder, functions: &[Handle<Function>]) {
    let mut helpers = Helpers::default();
    let pinned = cancellation::pinned_operations(b.program(), functions);
    for &function in functions {
        operations::replace(b, &mut helpers, function, &pinned);
    }
    texels::guard(b, functions);
    constants::hide_non_finite(b, &mut helpers);
}
