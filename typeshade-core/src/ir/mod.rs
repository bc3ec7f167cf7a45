//! The typed IR. It means what WGSL means.
//!
//! A [`Function`] is a flat list of [`Inst`]s in the order they run. Structured control flow is
//! bracketed by markers (`If` … `Else` … `End`), so every pass is a loop and none recurses on the
//! size of its input. A value is computed once, where it stands; [`crate::write`] decides which
//! values print inline.
//!
//! In a finished [`Module`](crate::Module) these hold as well:
//!
//! - No code is unreachable, and no branch has a constant condition.
//! - Textures, samplers and module-scope variables are named directly, never passed as arguments.
//!   A by-reference argument is a whole local variable.
//! - Only what an entry reaches counts. Other items stay in their arenas, and nothing reads them.

mod arena;
mod entry;
mod function;
mod global;
mod inst;
mod intrinsic;
mod texture;
mod ty;
mod types;
mod vertex;

pub use self::{
    arena::*, entry::*, function::*, global::*, inst::*, intrinsic::*, texture::*, ty::*, types::*,
    vertex::*,
};
use crate::{Enable, Location};
use std::sync::Arc;

/// A name as the author gave it. Any text will do: writers make an identifier of it.
pub type Name = Arc<str>;

/// The scalars of a constant, in declaration order, with matrices by column.
///
/// A `bool` is 0 or 1, and an `f16` is held as the bits of the equal `f32`.
pub type Words = smallvec::SmallVec<[u32; 4]>;

/// A compact [`Location`], resolved by [`Program::locate`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub(crate) file: u32,
    /// Zero where the place is unknown.
    pub(crate) line: u32,
    pub(crate) column: u32,
}

/// Everything in a module, open to passes.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Arrays and structs.
    pub types: Types,
    /// Named constants.
    pub constants: Arena<Constant>,
    /// Values that the host may set when it makes a pipeline.
    pub overrides: Arena<Override>,
    /// Resources and module-scope variables.
    pub globals: Arena<Global>,
    /// Functions, those of entries included.
    pub functions: Arena<Function>,
    /// Entry points, in declaration order.
    pub entries: Vec<Entry>,
    /// Declared capabilities.
    pub enables: Vec<(Enable, Span)>,
    /// How many views one draw renders, if the author said.
    pub views: Option<u32>,
    /// Textures that a pass has kept every load inside of, so that a back end need not.
    pub bounded_textures: Vec<Handle<Global>>,
    pub(crate) files: Vec<Arc<str>>,
}

impl Program {
    /// The source location of a span.
    pub fn locate(&self, span: Span) -> Option<Location> {
        let file = self.files.get(span.file as usize).filter(|_| span.line > 0)?.clone();
        Some(Location { file, line: span.line, column: span.column })
    }
}
