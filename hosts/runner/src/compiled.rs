//! A kernel's pipeline, with the uniforms that each launch brings up to date.

use crate::argument::{Argument, Value};
use crate::call::{Call, Kernel};
use crate::engines::Engine;
use crate::portable::Selected;
use std::sync::{Arc, Weak};
use typeshade_core::Error;
use typeshade_core::reflect::{Layout, Resource};
use typeshade_host::pass::{ARGUMENTS, Pass};
use typeshade_host::{Allocate, Options};

pub(crate) struct Compiled<E: Engine> {
    pub pipeline: E::Pipeline,
    pub uniforms: Vec<Uniform<<E::Host as Allocate>::Store>>,
    /// The binding whose size each word of the `sizes` uniform is.
    sized: Vec<String>,
    /// The portable entry that it is of. Held weakly, its address cannot become another's.
    entry: Option<Weak<Selected>>,
}

pub(crate) struct Uniform<S> {
    pub name: String,
    pub store: S,
    layout: Arc<Layout>,
    held: Vec<u8>,
}

impl<E: Engine> Compiled<E> {
    pub fn new(engine: &E, call: &Call, filters: bool) -> Result<Self, Error> {
        let Pass { shader, sized } = call.kernel.pass(engine.form())?;
        let mut uniforms = Vec::new();
        for binding in shader.reflect().bindings() {
            if let Resource::Uniform { min_size, layout } = &binding.resource {
                let (name, held) = (binding.name.clone(), vec![0; *min_size as usize]);
                uniforms.push(Uniform {
                    store: engine.uniform(&name, &held)?,
                    name,
                    layout: layout.clone(),
                    held,
                });
            }
        }
        let unfiltered: Vec<&str> =
            call.arguments.iter().filter(|_| !filters).map(|argument| &*argument.binding).collect();
        let pipeline = engine.compile(
            &*shader,
            Options { unfiltered: &unfiltered, overrides: call.overrides, dynamic: &[] },
        )?;
        let entry = if let Kernel::Portable(entry) = call.kernel {
            Some(Arc::downgrade(entry))
        } else {
            None
        };
        Ok(Self { pipeline, uniforms, sized, entry })
    }

    /// Whether a launch can still ask for it.
    pub fn is_wanted(&self) -> bool {
        self.entry.as_ref().is_none_or(|entry| entry.strong_count() > 0)
    }

    /// Brings the uniforms up to date. In a loop they mostly are.
    pub fn set(&mut self, engine: &E, call: &Call, origin: [u32; 2]) -> Result<(), Error> {
        let value = |name: &str| {
            call.arguments
                .iter()
                .find(|argument| argument.binding == name)
                .map(|argument| &argument.value)
        };
        let size = |name: &String| match value(name) {
            Some(Value::Slice(block)) => block.count as u32,
            Some(Value::Texture { levels, .. }) => *levels as u32,
            _ => call.size[0],
        };
        for Uniform { name, store, layout, held } in &mut self.uniforms {
            let mut bytes = match value(name) {
                Some(Value::Uniform(bytes)) => bytes.clone(),
                _ if name == ARGUMENTS => gathered(layout, [call.size, origin], call.arguments),
                _ => self.sized.iter().map(size).flat_map(u32::to_le_bytes).collect(),
            };
            bytes.resize(held.len(), 0);
            if bytes != *held {
                engine.set(store, &bytes)?;
                *held = bytes;
            }
        }
        Ok(())
    }
}

/// The bytes of [`ARGUMENTS`].
fn gathered(layout: &Layout, head: [[u32; 2]; 2], arguments: &[Argument]) -> Vec<u8> {
    let mut bytes: Vec<u8> = head.into_iter().flatten().flat_map(u32::to_le_bytes).collect();
    bytes.resize(layout.size as usize, 0);
    for argument in arguments {
        if let (Value::Uniform(value), Some(member)) =
            (&argument.value, layout.member(&argument.binding))
        {
            let (offset, size) = (member.offset as usize, member.layout.size as usize);
            bytes[offset..][..size].copy_from_slice(&value[..size]);
        }
    }
    bytes
}
