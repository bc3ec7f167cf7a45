//! Trying one route to a device after another.

use super::request::Request;
use typeshade_core::{Code, Diagnostic, Error};

/// Why one route gave no device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Refusal {
    /// The adapter, or the API if that had none.
    pub route: String,
    /// The error, as it prints.
    pub reason: String,
}

/// The routes that were tried so far, and why each failed.
#[derive(Debug, Default)]
pub struct Routes(Vec<(String, Error)>);

impl Routes {
    /// Tries a route. `open` gets the refusals so far, for the record of the device that it opens.
    ///
    /// A driver's failure may pass, so that is tried again. A lack would only repeat.
    pub async fn attempt<T>(
        &mut self,
        route: &str,
        request: &Request,
        mut open: impl AsyncFnMut(Vec<Refusal>) -> Result<T, Error>,
    ) -> Option<T> {
        for _ in 0..request.attempts {
            let refusals = self
                .0
                .iter()
                .map(|(route, error)| Refusal { route: route.clone(), reason: error.to_string() });
            let error = match open(refusals.collect()).await {
                Ok(device) => return Some(device),
                Err(error) => error,
            };
            let may_pass = error.codes().all(|code| matches!(code, Code::Driver | Code::NoDevice));
            self.0.push((route.into(), error));
            self.0.dedup();
            if !may_pass {
                break;
            }
        }
        None
    }

    /// The device that some route gave, or else one error with every reason, each once.
    pub fn finish<T>(self, device: Option<T>) -> Result<T, Error> {
        device.ok_or_else(|| {
            let mut reasons = Vec::new();
            for problem in self.0.iter().flat_map(|(_, error)| error.diagnostics()) {
                reasons.extend((!reasons.contains(problem)).then(|| problem.clone()));
            }
            Error::from(Diagnostic::new(Code::NoDevice, "no route gave a device")).and(reasons)
        })
    }
}
