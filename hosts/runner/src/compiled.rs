//! A kernel's pipeline, with the uniforms that each launch brings up to date.

use crate::argument::{Argument, Value};
use crate::engines::Engine;
use crate::shader::{self, ARGUMENTS, Kernel};
use typeshade_core::Error;
use typeshade_core::reflect::{Layout, Resource};
use typeshade_host::{Allocate, Options, Store, Usage};

/// Its name, its buffer, and what that holds now.
type Uniform<E> = (&'static str, <<E as Engine>::Host as Allocate>::Store, Vec<u8>);

pub(crate) struct Compiled<E: Engine> {
    pub pipeline: E::Pipeline,
    layout: std::sync::Arc<Layout>,
    sized: Vec<String>,
    /// `arguments`, and `sizes` if the kernel asks for any.
    pub uniforms: Vec<Uniform<E>>,
}

impl<E: Engine> Compiled<E> {
    pub fn new(
        engine: &E,
        kernel: &Kernel,
        arguments: &[Argument],
        filters: bool,
    ) -> Result<Self, Error> {
        let (module, sized) = shader::module(kernel, arguments, engine.form())?;
        let names: Vec<String> =
            arguments.iter().filter(|_| !filters).map(Argument::binding).collect();
        let unfiltered: Vec<&str> = names.iter().map(String::as_str).collect();
        let reflection = module.reflect();
        let (mut layouts, mut uniforms) = (Vec::new(), Vec::new());
        for name in [ARGUMENTS, "sizes"] {
            if let Some(Resource::Uniform { min_size, layout }) =
                reflection.binding(name).map(|binding| &binding.resource)
            {
                let zeros = vec![0; *min_size as usize];
                uniforms.push((name, engine.host().store(name, Usage::Uniform, &zeros)?, zeros));
                layouts.push(layout.clone());
            }
        }

        Ok(Self {
            pipeline: engine
                .compile(&module, Options { unfiltered: &unfiltered, ..Options::default() })?,
            layout: layouts.swap_remove(0),
            sized,
            uniforms,
        })
    }

    /// Brings the uniforms up to date. In a loop they mostly are.
    pub fn set(
        &mut self,
        arguments: &[Argument],
        size: [u32; 2],
        origin: [u32; 2],
    ) -> Result<(), Error> {
        let (mut values, mut sizes) =
            (vec![0; self.layout.size as usize], vec![0; self.sized.len()]);
        let head = [size, origin].map(|pair| pair.map(u32::to_le_bytes));
        values[..16].copy_from_slice(head.as_flattened().as_flattened());
        for argument in arguments {
            let binding = argument.binding();
            let count = match (&argument.value, self.layout.member(&binding)) {
                (Value::Uniform(value, _), Some(member)) => {
                    let (offset, size) = (member.offset as usize, member.layout.size as usize);
                    values[offset..][..size].copy_from_slice(&value[..size]);
                    continue;
                }
                (Value::Slice(block), _) => block.count,
                (Value::Texture(data, _), _) => data.levels.len(),
                _ => continue,
            };
            if let Some(at) = self.sized.iter().position(|sized| *sized == binding) {
                sizes[at] = count as u32;
            }
        }
        let sizes = sizes.into_iter().flat_map(u32::to_le_bytes).collect();
        for ((_, store, held), mut bytes) in self.uniforms.iter_mut().zip([values, sizes]) {
            bytes.resize(held.len(), 0);
            if bytes != *held {
                store.write(0, &bytes)?;
                *held = bytes;
            }
        }
        Ok(())
    }
}
