//! Each method of the library, beside the real one.

mod affine;
mod coverage;
mod floats;
mod integers;
mod matrices;
mod rust;
mod swizzles;

/// Numbers from -4 to 4 that are the same on every run, and that no test was tuned to.
fn numbers<T>(make: impl Fn(&mut dyn FnMut() -> f32) -> T) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..12).map(|_| make(&mut || random.f32() * 8.0 - 4.0)).collect()
}

/// As [`numbers`], for any type that is made of `f32`s.
fn floats<T: typeshade::GpuType>() -> Vec<T> {
    numbers(|next| T::read_words(&mut || next().to_bits()))
}
