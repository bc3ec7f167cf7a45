//! What a host asks of a module, whether that is compiled at run time or was baked.

use crate::pass::{self, Form, Pass};
use std::sync::{Arc, LazyLock};
use typeshade_core::reflect::{Limits, Reflection, override_values};
use typeshade_core::{Error, Module, limits};

/// A [`Module`], or a module that was baked. Only the first brings the compiler into a program.
pub trait Shader: Send + Sync {
    /// What a host must know to run it.
    fn reflect(&self) -> Reflection;

    /// The same, to keep.
    #[doc(hidden)]
    fn share(&self) -> Arc<dyn Shader>;

    /// Only the entries that run together with `entry`.
    #[doc(hidden)]
    fn pipeline(&self, entry: &str) -> Result<Arc<dyn Shader>, Error>;

    /// The limits that it needs of a host: as WGSL, or else as GLSL.
    #[doc(hidden)]
    fn limits(&self, as_wgsl: bool) -> Result<Limits, Error>;

    /// The value of each override in its reflection, where the host sets these.
    #[doc(hidden)]
    fn override_values(&self, given: &[(String, f64)]) -> Result<Vec<f64>, Error>;

    /// The runner's pass for its one entry, which is portable.
    #[doc(hidden)]
    fn pass(&self, form: Form) -> Result<Pass, Error>;

    /// Its text for this platform's wgpu.
    #[doc(hidden)]
    #[cfg(feature = "wgsl")]
    fn wgsl_for_host(&self) -> Result<(String, typeshade_core::NameMap), Error>;

    /// Its first program, for this platform's GL.
    #[doc(hidden)]
    #[cfg(feature = "glsl")]
    fn glsl_for_host(
        &self,
        overrides: &[(String, f64)],
    ) -> Result<typeshade_glsl::GlslProgram, Error>;
}

impl std::fmt::Debug for dyn Shader + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.reflect().entries.iter().map(|entry| &entry.name)).finish()
    }
}

/// The WGSL writer for this platform's wgpu.
#[cfg(feature = "wgsl")]
pub const HOST_WGSL: typeshade_wgsl::Wgsl = typeshade_wgsl::Wgsl { naga: IS_NATIVE, minify: false };

/// The GLSL writer for this platform's GL.
#[cfg(feature = "glsl")]
pub fn host_glsl(overrides: &[(String, f64)]) -> typeshade_glsl::GlslEs300 {
    typeshade_glsl::GlslEs300 {
        overrides: overrides.to_vec(),
        native: IS_NATIVE,
        ..Default::default()
    }
}

#[cfg(any(feature = "wgsl", feature = "glsl"))]
const IS_NATIVE: bool = cfg!(not(target_arch = "wasm32"));

impl Shader for Module {
    fn reflect(&self) -> Reflection {
        self.reflect()
    }

    fn share(&self) -> Arc<dyn Shader> {
        Arc::new(self.clone())
    }

    fn pipeline(&self, entry: &str) -> Result<Arc<dyn Shader>, Error> {
        let at = self.entry(entry)?;
        if self.pipelines().len() == 1 {
            return Ok(self.share());
        }
        let pipeline =
            self.pipelines().iter().find(|pipeline| pipeline.entries().any(|own| own == at));
        let entries = pipeline.into_iter().flat_map(|pipeline| pipeline.entries());
        Ok(Arc::new(
            self.select(&entries.map(|at| &*self.program().entries[at].name).collect::<Vec<_>>())?,
        ))
    }

    fn limits(&self, as_wgsl: bool) -> Result<Limits, Error> {
        let program = self.program();
        for entry in &program.entries {
            let within = limits::check(
                "steps with every call inlined",
                program.functions[entry.function].inlined,
                limits::INLINED,
            );
            within.map_err(|problem| {
                problem.at(program.locate(entry.span)).note("a driver inlines every call")
            })?;
        }
        if as_wgsl {
            return Ok(self.reflect().required_limits);
        }
        // In GLSL, storage buffers are textures, and their lengths take a uniform block.
        let Reflection { entries, required_limits: mut limits, .. } = self.lowered()?.0.reflect();
        let units = entries.iter().map(|entry| entry.texture_units);
        limits.max_sampled_textures_per_shader_stage = units.max().unwrap_or(0);
        Ok(limits)
    }

    fn override_values(&self, given: &[(String, f64)]) -> Result<Vec<f64>, Error> {
        let (words, used) = (override_values(self, given)?, self.reflect().overrides);
        let all = self.program().overrides.items().iter().zip(words);
        let values = all.filter(|(item, _)| used.iter().any(|used| *used.name == *item.name));
        Ok(values.filter_map(|(item, word)| Some(item.scalar.number(word?))).collect())
    }

    fn pass(&self, form: Form) -> Result<Pass, Error> {
        pass::of_entry(self, form).map(Pass::from)
    }

    #[cfg(feature = "wgsl")]
    fn wgsl_for_host(&self) -> Result<(String, typeshade_core::NameMap), Error> {
        HOST_WGSL.emit_with_names(self)
    }

    #[cfg(feature = "glsl")]
    fn glsl_for_host(
        &self,
        overrides: &[(String, f64)],
    ) -> Result<typeshade_glsl::GlslProgram, Error> {
        Ok(typeshade_core::Backend::emit(&host_glsl(overrides), self)?.programs.swap_remove(0))
    }
}

/// A reference to one of these does not become a `&dyn Shader` by itself.
macro_rules! forward {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> Shader for $type {
            fn reflect(&self) -> Reflection {
                S::reflect(self)
            }

            fn share(&self) -> Arc<dyn Shader> {
                S::share(self)
            }

            fn pipeline(&self, entry: &str) -> Result<Arc<dyn Shader>, Error> {
                S::pipeline(self, entry)
            }

            fn limits(&self, as_wgsl: bool) -> Result<Limits, Error> {
                S::limits(self, as_wgsl)
            }

            fn override_values(&self, given: &[(String, f64)]) -> Result<Vec<f64>, Error> {
                S::override_values(self, given)
            }

            fn pass(&self, form: Form) -> Result<Pass, Error> {
                S::pass(self, form)
            }

            #[cfg(feature = "wgsl")]
            fn wgsl_for_host(&self) -> Result<(String, typeshade_core::NameMap), Error> {
                S::wgsl_for_host(self)
            }

            #[cfg(feature = "glsl")]
            fn glsl_for_host(&self, overrides: &[(String, f64)]) -> Result<typeshade_glsl::GlslProgram, Error> {
                S::glsl_for_host(self, overrides)
            }
        }
    )*};
}

forward! {
    [S: Shader + ?Sized] &S;
    [S: Shader + ?Sized] Arc<S>;
    [S: Shader] LazyLock<S>;
}
