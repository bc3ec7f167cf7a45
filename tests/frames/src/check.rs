//! Checks that return their failure, because a panic ends a whole wasm module.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use typeshade::host::glow::HasContext;
use typeshade::host::{Gpu, Request};
use typeshade::{Code, Error};

/// What went wrong, in words.
#[derive(Debug)]
pub struct Failure(pub String);

impl From<Error> for Failure {
    #[track_caller]
    fn from(error: Error) -> Self {
        Self(format!("at {}: {error}", std::panic::Location::caller()))
    }
}

/// What a case gives.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Fails unless two values are equal.
pub fn same<T: PartialEq<U> + Debug, U: Debug>(what: &str, found: T, wanted: U) -> Outcome {
    holds(found == wanted, format_args!("{what} is {found:?}, and should be {wanted:?}"))
}

pub fn holds(condition: bool, otherwise: impl std::fmt::Display) -> Outcome {
    if condition { Ok(()) } else { Err(Failure(otherwise.to_string())) }
}

/// Fails unless something was refused with this code.
pub fn refused<T>(what: &str, code: Code, result: Result<T, Error>) -> Outcome {
    match result {
        Ok(_) => Err(Failure(format!("{what} is accepted, and should be {code}"))),
        Err(error) => holds(
            error.diagnostics()[0].code == code,
            format_args!("{what} should be {code}, and is {error}"),
        ),
    }
}

/// Whether a device is on GL, and its context does not list an extension.
pub fn lacks_extension(gpu: &Gpu, name: &str) -> bool {
    gpu.gl().is_some_and(|gl| {
        !gl.glow().supported_extensions().iter().any(|listed| listed.ends_with(name))
    })
}

/// Fails with all the failures among some outcomes.
pub fn all(outcomes: impl IntoIterator<Item = Outcome>) -> Outcome {
    let failures = Vec::from_iter(outcomes.into_iter().filter_map(|one| Some(one.err()?.0)));
    holds(failures.is_empty(), failures.join("\n"))
}

/// Says what a failure was part of.
pub fn within<T>(what: impl Debug, outcome: Outcome<T>) -> Outcome<T> {
    outcome.map_err(|Failure(failure)| Failure(format!("{what:?}: {failure}")))
}

/// Runs a case on a new device. It also fails if the driver complains, which no call may show.
pub async fn watched(
    boot: impl AsyncFnOnce(&Request) -> Result<Gpu, Error>,
    case: impl AsyncFnOnce(&Gpu) -> Outcome,
) -> Outcome {
    let complaints = Arc::new(Mutex::new(Vec::new()));
    let heard = complaints.clone();
    let request = Request::new().wish_everything().on_error(move |problem| {
        heard.lock().unwrap().push(Err(Failure(format!("the handler got {problem}"))));
    });
    let gpu = boot(&request).await?;
    let outcome = case(&gpu).await;
    let finished = gpu.finish().await.map_err(Failure::from);
    gpu.gl().inspect(|gl| gl.report_errors("the case"));
    let complaints = std::mem::take(&mut *complaints.lock().unwrap());
    within(
        format_args!("{}", gpu.record().adapter),
        all([outcome, finished].into_iter().chain(complaints.into_iter().take(3))),
    )
}
