//! The WGSL back end of typeshade.

#![forbid(unsafe_code)]

mod final_return;
mod flatten;
mod items;
mod packing;
mod profile;
mod runtime_operands;
mod step;
mod syntax;

use typeshade_core::build::Builder;
use typeshade_core::capability::Profile;
use typeshade_core::ir::Program;
use typeshade_core::passes::{
    bools, level_sizes, private_tables, uniform_layout, unname, zero_lanes,
};
use typeshade_core::{Admitted, Backend, Error, Module, NameMap, Target};

const UNIFORM_RULES: uniform_layout::Rules = uniform_layout::Rules {
    wide_columns: false,
    member_attributes: true,
    nested_arrays: true,
    struct_depth: u32::MAX,
};

/// Writes WGSL, for WebGPU.
#[derive(Clone, Debug, Default)]
pub struct Wgsl {
    /// Write for naga, which reads WGSL in native wgpu, in place of the standard that browsers read.
    /// naga refuses `enable subgroups;` and has no `subgroupElect`.
    pub naga: bool,
    /// Write short names and no spare space. Entries, resources and overrides keep their names.
    pub minify: bool,
}

impl Wgsl {
    /// The target's id.
    pub const ID: &str = "wgsl";

    /// As [`emit`](Backend::emit), with the way back from the names that [`minify`](Self::minify) makes.
    pub fn emit_with_names(&self, module: &Module) -> Result<(String, NameMap), Error> {
        module.diagnose(self).into_result()?;
        self.lower_and_write(module)
    }

    /// As [`emit_with_names`](Self::emit_with_names), and whether the text may nest too deeply for llvmpipe.
    #[doc(hidden)]
    pub fn emit_for_host(&self, module: &Module) -> Result<((String, NameMap), bool), Error> {
        module.diagnose(self).into_result()?;
        let program = self.lower(module)?;
        let is_too_deep = typeshade_core::passes::jumps::nests_too_deeply(&program);
        Ok((items::write(module, &program, self), is_too_deep))
    }

    fn lower_and_write(&self, module: &Module) -> Result<(String, NameMap), Error> {
        Ok(items::write(module, &self.lower(module)?, self))
    }

    fn lower(&self, module: &Module) -> Result<Program, Error> {
        let mut b = Builder::from(module.program().clone());
        // Before the uniform layout, which takes a `bool` for the `u32` that it has become.
        bools::run(&mut b);
        uniform_layout::run(&mut b, UNIFORM_RULES);
        final_return::run(&mut b);
        flatten::run(&mut b);
        level_sizes::run(&mut b);
        packing::run(&mut b);
        step::run(&mut b);
        zero_lanes::run(&mut b);
        if self.naga {
            private_tables::run(&mut b);
        }
        if self.minify {
            unname::run(&mut b);
        }
        // Last, since the others add arithmetic.
        runtime_operands::run(&mut b);
        if !self.naga {
            typeshade_core::analysis::check_variable_bytes(b.program())?;
        }
        Program::try_from(b)
    }
}

impl Backend for Wgsl {
    type Output = String;

    fn profile(&self) -> &'static Profile {
        if self.naga { &profile::NAGA } else { &profile::STANDARD }
    }

    fn write(&self, module: Admitted<'_>) -> Result<String, Error> {
        Ok(self.lower_and_write(&module)?.0)
    }
}

impl Target for Wgsl {
    const PROFILE: &'static Profile = &profile::STANDARD;
}

/// Adds `module.wgsl()`.
pub trait EmitWgsl {
    /// Short for `Wgsl::default().emit(self)`.
    fn wgsl(&self) -> Result<String, Error>;
}

impl EmitWgsl for Module {
    fn wgsl(&self) -> Result<String, Error> {
        Wgsl::default().emit(self)
    }
}
