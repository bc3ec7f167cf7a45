//! Lets a front end whose operations mean more than WGSL's supply the difference once, at the end.

use super::*;

/// Gets the functions that its front end built, each after those that it calls.
pub type FinishingPass = fn(&mut Builder, &[Handle<Function>]);

#[derive(Default)]
pub(super) struct Finishing {
    pass: Option<FinishingPass>,
    functions: Vec<Handle<Function>>,
    /// Whether a constant may be infinite or NaN, as the pass will replace it.
    pub allows_non_finite: bool,
}

impl Builder {
    /// Runs `build`, and has [`finish`](Self::finish) give the functions that it made to `pass`.
    ///
    /// In both, constants may be infinite or NaN. The pass must leave no use of such a constant.
    pub fn finished_by<T>(&mut self, pass: FinishingPass, build: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.program.functions.len();
        let result = self.allowing_non_finite(true, build);
        self.finishing.pass = Some(pass);
        self.finishing.functions.extend(self.program.functions.handles().skip(earlier));
        result
    }

    pub(super) fn allowing_non_finite<T>(
        &mut self,
        allows: bool,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = std::mem::replace(&mut self.finishing.allows_non_finite, allows);
        let result = build(self);
        self.finishing.allows_non_finite = before;
        result
    }

    pub(super) fn run_finishing_pass(&mut self) {
        let Finishing { pass, functions, .. } = std::mem::take(&mut self.finishing);
        if let Some(pass) = pass.filter(|_| self.problems.is_empty()) {
            // What the pass builds is never one of the functions that it changes.
            self.functions_by_name.clear();
            self.allowing_non_finite(true, |b| pass(b, &functions));
        }
    }
}
