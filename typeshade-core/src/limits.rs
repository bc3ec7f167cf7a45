//! Limits of size and nesting. Each is at or under what every WebGPU and WebGL2 compiler takes.

use crate::{Diagnostic, diagnostic::problem};

/// Bytes in one type.
pub const BYTES: u32 = 1 << 30;
/// Scalars in one value, or in a variable that is not a storage buffer.
pub const VALUE_WORDS: u32 = 32_767;
/// Bytes of the variables of one function, and of the private variables of one entry, in WGSL for a
/// browser.
pub const VARIABLE_BYTES: u32 = 8192;
/// Members of structs that a module declares, copies or passes, counted at each use, in GLSL.
pub const COPIED_MEMBERS: u32 = 1 << 21;
/// Elements of an array that is written out, as a constant or from its parts.
pub const LISTED_ELEMENTS: u32 = 2047;
/// Members of one struct.
pub const MEMBERS: u32 = 1023;
/// Levels of nested arrays and structs. WGSL promises 15, and counts a matrix as two more.
pub const TYPE_DEPTH: u32 = 13;
/// The highest group or binding number.
pub const SLOT: u32 = 65_535;
/// Parameters of one function.
pub const PARAMETERS: u32 = 255;
/// Labels of one `switch`.
pub const CASE_LABELS: u32 = 1023;
/// Levels of nested control flow, where a `switch` or the step of a loop counts as two.
pub const NESTING: u32 = 60;
/// Levels of nested calls.
pub const CALL_DEPTH: u32 = 200;
/// Instructions of an entry once every call is inlined, as drivers do. Only the hosts refuse more.
pub const INLINED: u32 = 1 << 24;
/// Entries of one module.
pub const ENTRIES: u32 = 1024;
/// Overrides of one module.
pub const OVERRIDES: u32 = 1024;
/// Buffers, textures and samplers of one module.
pub const RESOURCES: u32 = 4096;
/// Terms in the default of an override.
pub const INITIALIZER_TERMS: u32 = 200;
/// Copies of functions made for the resources passed to them.
pub const SPECIALIZATIONS: u32 = 10_000;
/// Bytes in a WGSL file.
pub const SOURCE_BYTES: u32 = 16 << 20;
/// Parts of the constants and structs of a WGSL file, each written out in full at each use.
pub const EXPANDED: u32 = 1 << 23;
/// Operators in one expression of a WGSL file, with those in the brackets around it.
pub const OPERATORS: u32 = 4096;
/// Levels of braces in a WGSL file, where each `else` is one more.
pub const BRACES: u32 = 127;

/// Refuses a `count` of `what` above `limit`.
#[doc(hidden)]
pub fn check<N: TryInto<u32>>(what: &str, count: N, limit: u32) -> Result<(), Diagnostic> {
    match count.try_into() {
        Ok(count) if count <= limit => Ok(()),
        _ => Err(problem!(TooLarge, "more than {limit} {what}")),
    }
}
