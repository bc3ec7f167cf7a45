//! All of a baked module but its texts.
//!
//! These bytes are made and read by one version of this crate, in one build. They are no format to keep.

use borsh::{BorshDeserialize, BorshSerialize};
use std::io::{self, Read};
use typeshade_core::NameMap;
use typeshade_core::ir::Scalar;
use typeshade_core::reflect::{Limits, Reflection};
use typeshade_glsl::GlslProgram;

#[derive(BorshSerialize, BorshDeserialize)]
pub(crate) struct Facts {
    pub reflection: Reflection,
    pub wgsl_names: NameMap,
    /// The first program with no texts, and the limits that the module needs as GLSL.
    pub glsl: Option<(GlslProgram, Limits)>,
    pub overrides: Vec<Override>,
    /// For a runner's pass, the binding whose size each word of its `sizes` uniform is.
    pub sized: Vec<String>,
    /// For a runner's pass, whether its loops may outlast a driver's budget.
    pub loops_long: bool,
}

impl Facts {
    pub fn read(bytes: &[u8]) -> Self {
        let facts = Self::deserialize_reader(&mut Whole(bytes)).ok();
        facts.expect("the build script has the same version of typeshade")
    }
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
