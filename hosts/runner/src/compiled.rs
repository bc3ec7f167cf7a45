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
        for (name, store, held) in &mut self.uniforms {
            let mut bytes = vec![0; held.len()];
            let mut put = |offset: usize, new: &[u8]| {
                bytes[offset..].iter_mut().zip(new).for_each(|(old, new)| *old = *new)
            };
            for argument in arguments {
                let (binding, is_sizes) = (argument.binding(), *name != ARGUMENTS);
                let count = match &argument.value {
                    Value::Uniform(value, _) => {
                        let member = self.layout.member(&binding).filter(|_| !is_sizes);
                        member.inspect(|member| {
                            put(member.offset as usize, &value[..member.layout.size as usize])
                        });
                        continue;
                    }
                    Value::Slice(block) => block.count,
                    Value::Texture(data, _) => data.levels.len(),
                    Value::Sampler(_) => continue,
                };
                let position =
                    self.sized.iter().position(|sized| *sized == binding).filter(|_| is_sizes);
                position.inspect(|position| put(position * 4, &(count as u32).to_le_bytes()));
            }
            if *name == ARGUMENTS {
                put(
                    0,
                    [size, origin]
                        .map(|pair| pair.map(u32::to_le_bytes))
                        .as_flattened()
                        .as_flattened(),
                );
            }
            if bytes != *held {
                store.write(0, &bytes)?;
                *held = bytes;
            }
        }
        Ok(())
    }
}
