//! One entry of a shader.

use crate::binding::signature::Untyped;
use crate::gpu::Gpu;
use std::marker::PhantomData;
use typeshade_artifact::{Artifact, Overrides, Shader};
use typeshade_core::ir::Stage;
use typeshade_core::{Error, FunctionName};

/// An entry of a module, live or baked, to make a pipeline of.
///
/// `fill_vs::of(&module)` gives that of a Rust function, whose type then lets rustc check the
/// pipeline and each draw. [`Entry::new`] gives any entry by its name, and the host checks those.
pub struct Entry<'a, E = Untyped> {
    shader: &'a dyn Shader,
    which: Which<'a>,
    function: PhantomData<E>,
}

#[derive(Clone, Copy)]
enum Which<'a> {
    Name(&'a str),
    Function(FunctionName<'static>),
}

impl<'a> Entry<'a> {
    /// The entry with this name.
    pub fn new(shader: &'a dyn Shader, name: &'a str) -> Self {
        Self { shader, which: Which::Name(name), function: PhantomData }
    }

    /// Compiles the stages of one pipeline. Each takes those of the overrides that its module declares.
    pub(crate) fn compile(
        gpu: &Gpu,
        stages: &[(Self, Stage)],
        overrides: &Overrides,
    ) -> Result<Vec<Artifact>, Error> {
        gpu.record().alive()?;
        let outlines =
            Vec::from_iter(stages.iter().map(|(entry, _)| entry.shader.artifacts().outline()));
        let is_unknown =
            |name: &String| outlines.iter().all(|outline| !outline.overrides.contains(name));
        let mut artifacts = Vec::new();
        for ((entry, stage), outline) in stages.iter().zip(&outlines) {
            let at = match entry.which {
                Which::Name(name) => outline.find(name)?,
                Which::Function(function) => outline.find_function(function)?,
            };
            let (name, found) = (&outline.entries[at].name, outline.entries[at].stage);
            ensure!(found == *stage, BadEntry, "`{name}` is a {found} entry, not a {stage} entry");
            // An unknown one is passed on, so that the compiler reports it.
            let own = overrides
                .iter()
                .filter(|(name, _)| outline.overrides.contains(name) || is_unknown(name));
            let artifact = entry.shader.artifacts().entry(
                name,
                gpu.target(),
                &Vec::from_iter(own.cloned()),
            )?;
            artifacts.push(artifact);
        }
        Ok(artifacts)
    }
}

impl<'a, E> Entry<'a, E> {
    #[doc(hidden)]
    pub fn of_function(shader: &'a dyn Shader, function: FunctionName<'static>) -> Self {
        Self { shader, which: Which::Function(function), function: PhantomData }
    }

    /// The same entry, for the host to check and not rustc.
    pub fn untyped(self) -> Entry<'a> {
        Entry { shader: self.shader, which: self.which, function: PhantomData }
    }
}

impl<E> Clone for Entry<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Entry<'_, E> {}
