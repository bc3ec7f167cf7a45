//! A kernel's pipeline, with the uniforms that each launch brings up to date.

use crate::argument::{Argument, Value};
use crate::call::{Call, Kernel};
use crate::engines::{Engine, Object};
use crate::memory::Upload;
use crate::portable::Selected;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use typeshade_core::Error;
use typeshade_core::reflect::{Layout, Resource};
use typeshade_host::pass::faults::{CANARY, CANARY_PASSES};
use typeshade_host::pass::{ARGUMENTS, Pass, Variant};
use typeshade_host::{Allocate, Options};

pub(crate) struct Compiled<E: Engine> {
    pub pipeline: E::Pipeline,
    pub uniforms: Vec<Uniform<<E::Host as Allocate>::Store>>,
    /// The long constants, if it has any.
    pub tables: Option<Rc<Object<E>>>,
    pub variant: Variant,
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
    /// `may_cut_loops` is asked only for a kernel that the answer matters to.
    pub fn new(
        engine: &E,
        call: &Call,
        filters: bool,
        may_cut_loops: impl FnOnce() -> bool,
    ) -> Result<Self, Error> {
        let mut variant =
            if let Kernel::Search(_) = call.kernel { Variant::Search } else { Variant::Plain };
        let mut pass = call.kernel.pass(engine.form(), variant)?;
        if variant == Variant::Plain && pass.loops_long && may_cut_loops() {
            variant = Variant::Checked;
            pass = call.kernel.pass(engine.form(), variant)?;
        }
        let Pass { shader, sized, tables, .. } = pass;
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
        let tables = (!tables.is_empty()).then(|| upload(engine, &tables)).transpose()?;
        Ok(Self { pipeline, uniforms, tables, variant, sized, entry })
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

fn upload<E: Engine>(engine: &E, bytes: &[u8]) -> Result<Rc<Object<E>>, Error> {
    let memory = engine.allocate(bytes.len() as u64)?;
    Upload::of_bytes(bytes, |upload| engine.write(&memory, upload))?;
    Ok(Rc::new(Object::Memory(memory)))
}

/// The bytes of [`ARGUMENTS`].
fn gathered(layout: &Layout, head: [[u32; 2]; 2], arguments: &[Argument]) -> Vec<u8> {
    let mut bytes: Vec<u8> = head.into_iter().flatten().flat_map(u32::to_le_bytes).collect();
    bytes.resize(layout.size as usize, 0);
    if let Some(canary) = layout.member(CANARY) {
        bytes[canary.offset as usize..][..4].copy_from_slice(&CANARY_PASSES.to_le_bytes());
    }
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
