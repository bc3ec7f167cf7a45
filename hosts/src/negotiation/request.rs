//! What an app asks of a device.

use std::sync::Arc;
use typeshade_artifact::{Artifacts, Needs, Shader};
use typeshade_core::Diagnostic;

pub(crate) const TIMESTAMPS: &str = "timestamp-query";

/// The modules that an app must run, and what it would like besides.
///
/// Features and limits go by their names in the WebGPU standard, on every host.
#[derive(Clone)]
#[must_use]
pub struct Request {
    pub(crate) modules: Vec<(String, Arc<dyn Artifacts>)>,
    pub(crate) needed: Vec<(String, Needs)>,
    pub(crate) optional: Vec<Arc<dyn Artifacts>>,
    pub(crate) features: Vec<String>,
    pub(crate) limits: Vec<(String, u64)>,
    pub(crate) everything: bool,
    pub(crate) attempts: u32,
    pub(crate) profiling: bool,
    handler: Arc<dyn Fn(&Diagnostic) + Send + Sync>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            modules: Vec::new(),
            needed: Vec::new(),
            optional: Vec::new(),
            features: Vec::new(),
            limits: Vec::new(),
            everything: false,
            attempts: 3,
            profiling: false,
            handler: Arc::new(print),
        }
    }
}

/// A browser has no standard error.
fn print(problem: &Diagnostic) {
    #[cfg(target_arch = "wasm32")]
    web_sys::console::error_1(&problem.to_string().into());
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("{problem}");
}

impl Request {
    /// Asks for nothing, which any device gives.
    pub fn new() -> Self {
        Self::default()
    }

    /// A module that the device must run. Errors call it by `name`.
    pub fn need(mut self, name: &str, module: &dyn Shader) -> Self {
        self.modules.push((name.into(), module.artifacts().share()));
        self
    }

    /// Features and limits that the device must have, for work with no module yet. Errors call it `what`.
    pub fn need_abilities(mut self, what: &str, needs: Needs) -> Self {
        self.needed.push((what.into(), needs));
        self
    }

    /// A module to be able to run where the adapter has all that it needs.
    pub fn wish_for(mut self, module: &dyn Shader) -> Self {
        self.optional.push(module.artifacts().share());
        self
    }

    /// Features to have where the adapter has them, such as `"texture-compression-bc"`.
    pub fn wish<'a>(mut self, features: impl IntoIterator<Item = &'a str>) -> Self {
        self.features.extend(features.into_iter().map(String::from));
        self
    }

    /// A limit to get as near to as the adapter allows, such as `"maxBufferSize"`.
    pub fn wish_limit(mut self, name: &str, value: u64) -> Self {
        self.limits.retain(|(other, _)| other != name);
        self.limits.push((name.into(), value));
        self
    }

    /// Every standard feature that the adapter has, and its best limits. This suits a tool. In an
    /// app it hides, on the author's machine, the needs that were never stated.
    pub fn wish_everything(self) -> Self {
        Self { everything: true, ..self }
    }

    /// Turns profiling on, with GPU timestamps where the adapter has them.
    pub fn profile(self) -> Self {
        Self { profiling: true, ..self.wish([TIMESTAMPS]) }
    }

    /// How often to ask an adapter that fails for no stated lack. Three, unless this says.
    pub fn attempts(self, attempts: u32) -> Self {
        Self { attempts: attempts.max(1), ..self }
    }

    /// Takes each error that no call returns, and each loss. Without it they go to standard error,
    /// or to the browser's console.
    pub fn on_error(self, handler: impl Fn(&Diagnostic) + Send + Sync + 'static) -> Self {
        Self { handler: Arc::new(handler), ..self }
    }

    /// Hands a problem to the handler.
    pub(crate) fn report(&self, problem: &Diagnostic) {
        (self.handler)(problem);
    }
}
