//! The bytes that a build script leaves for the program.
//!
//! They are made and read by one version of this crate, in one build. They are no format to keep.

use borsh::{BorshDeserialize, BorshSerialize};
use std::io::{self, Read};
use typeshade_artifact::{Needs, Outline};
use typeshade_core::NameMap;
use typeshade_core::ir::Scalar;
use typeshade_core::reflect::Reflection;
use typeshade_glsl::GlslProgram;

/// What a host of the app's own asks of a module, beside its texts.
#[derive(BorshSerialize, BorshDeserialize)]
pub(crate) struct Facts {
    pub reflection: Reflection,
    pub wgsl_names: NameMap,
    /// The first program, with no texts.
    pub glsl: Option<GlslProgram>,
}

/// What typeshade's hosts ask of a module, beside its artifacts.
#[derive(BorshSerialize, BorshDeserialize)]
pub(crate) struct Manifest {
    pub outline: Outline,
    /// What it needs in each language that it was baked for.
    pub wgsl: Option<Needs>,
    pub glsl: Option<Needs>,
    pub overrides: Vec<Override>,
}

pub(crate) fn read<T: BorshDeserialize>(bytes: &[u8]) -> T {
    let value = T::deserialize_reader(&mut Whole(bytes)).ok();
    value.expect("the build script has the same version of typeshade")
}

/// A Rust expression for the bytes that [`read`] takes.
pub(crate) fn literal(value: &impl BorshSerialize) -> String {
    let bytes = borsh::to_vec(value).expect("a `Vec` takes any bytes, and no value is NaN");
    format!("b\"{}\"", bytes.escape_ascii())
}

/// Bytes that are known not to end early. With no error to pass on for each field, reading them takes
/// far less code.
struct Whole<'a>(&'a [u8]);

impl Read for Whole<'_> {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        self.read_exact(to).map(|()| to.len())
    }

    #[inline]
    fn read_exact(&mut self, to: &mut [u8]) -> io::Result<()> {
        self.fill(to);
        Ok(())
    }
}

impl Whole<'_> {
    #[inline(never)]
    fn fill(&mut self, to: &mut [u8]) {
        let (head, rest) = self.0.split_at(to.len());
        to.copy_from_slice(head);
        self.0 = rest;
    }
}

/// An override that the module declares.
#[derive(BorshSerialize, BorshDeserialize)]
pub(crate) struct Override {
    pub name: String,
    pub scalar: Scalar,
    /// Its value where the host sets none, if it is used.
    pub value: Option<f64>,
    /// The overrides that this value was computed from.
    pub follows: Vec<String>,
}
