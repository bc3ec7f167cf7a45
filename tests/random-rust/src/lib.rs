//! A batch of random `#[shader]` functions, from `$TYPESHADE_RUST_SEED`. Overflow wraps in this crate,
//! as on a GPU.

mod fixtures;

pub use batch::GROUPS;
use typeshade::{Error, prelude::*};

/// Some functions behind one portable entry, whose element is `function * cases.len() + case`.
pub struct Group {
    /// The functions' names.
    pub functions: &'static [&'static str],
    /// The module of the entry.
    pub module: fn() -> Result<Module, Error>,
    /// Runs so many elements.
    pub launch: Launch,
}

type Launch = fn(&Runner, usize, &[IVec2]) -> Result<Buffer<u32>, Error>;

macro_rules! groups {
    ($($entry:ident: $($at:literal $function:ident)*;)*) => {
        $(#[shader(compute, workgroup_size = 16, portable)]
        fn $entry(
            #[builtin(global_invocation_id)] id: UVec3,
            #[uniform(group = 0, binding = 0)] dispatch: &UVec4,
            #[storage(group = 0, binding = 1)] cases: &[IVec2],
            #[storage(group = 0, binding = 2)] out: &mut [u32],
        ) {
            let (case, mut state) = (cases[id.x as usize % cases.len()], START);
            let result = match id.x as usize / cases.len() {
                $($at => $function(case.x, case.y as u32, &mut state).digest(),)*
                _ => 0,
            };
            out[id.x as usize] = result ^ state.digest();
        })*

        /// The whole batch.
        pub const GROUPS: &[Group] = &[$(Group {
            functions: &[$(stringify!($function)),*],
            module: || module! { entries: [$entry] },
            launch: |runner, count, cases| $entry::launch(runner, count, cases),
        }),*];
    };
}

#[allow(warnings, unsafe_code, arithmetic_overflow, unconditional_panic, clippy::all)]
mod batch {
    use super::{fixtures::*, *};
    use std::num::Wrapping;
    include!(concat!(env!("OUT_DIR"), "/batch.rs"));
}
