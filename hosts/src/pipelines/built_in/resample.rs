//! The ways to make one texture of another.

/// What a fragment makes of the texels of `source`.
///
/// The uniform `job` has the first texel and a face's side, and then the step for each fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Resample {
    /// The mean of all that it covers.
    Shrink,
    /// The bits of one texel's floats.
    Bits,
    /// One texel as an opaque colour. An sRGB texel, which loading has decoded, is encoded again.
    Show { is_srgb: bool },
}
