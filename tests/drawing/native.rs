//! Each chosen case, on wgpu and on GL.

use frames::{Failure, Outcome, watched};
use pollster::block_on;
use typeshade::host::{GlDevice, Gpu, WgpuDevice};

/// Runs a case on a new device of each host.
pub fn on_both(case: impl AsyncFn(&Gpu) -> Outcome) {
    let outcomes =
        [block_on(watched(WgpuDevice::boot, &case)), block_on(watched(GlDevice::boot, &case))];
    let failures = outcomes.into_iter().filter_map(Result::err).map(|Failure(failure)| failure);
    let failures = Vec::from_iter(failures);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

macro_rules! tests {
    ($($module:ident: [$($case:ident,)*])*) => {$(
        mod $module {$(
            #[test]
            fn $case() {
                super::on_both(frames::cases::$module::$case);
            }
        )*}
    )*};
}
frames::with_cases!(tests);

#[test]
fn random_frames_have_the_pixels_of_the_model() {
    on_both(async |gpu| frames::random::frames(gpu, 0..crate::scaled(12)).await);
}
