//! Atomics and textures.

use super::support::*;
use std::sync::atomic::{AtomicI32, AtomicU32};
use typeshade_core::data::{Contents, Shape, Texture};

impl Atomics for AtomicI32 {}
impl Atomics for AtomicU32 {}
impl<D: Shape, C: Contents> Textures for Texture<D, C> {}

library! {
    /// `AtomicI32` and `AtomicU32`.
    trait Atomics: Describe {
        fn load(&self, order) { AtomicLoad(self) }
        fn store(&self, value, order) { AtomicStore(self, value) }
        fn swap(&self, value, order) { AtomicExchange(self, value) }
        fn fetch_add(&self, value, order) { AtomicAdd(self, value) }
        fn fetch_sub(&self, value, order) { AtomicSub(self, value) }
        fn fetch_min(&self, value, order) { AtomicMin(self, value) }
        fn fetch_max(&self, value, order) { AtomicMax(self, value) }
        fn fetch_and(&self, value, order) { AtomicAnd(self, value) }
        fn fetch_or(&self, value, order) { AtomicOr(self, value) }
        fn fetch_xor(&self, value, order) { AtomicXor(self, value) }
        fn compare_exchange_weak(&self, current, new, success, failure) {
            let attempt = AtomicCompareExchangeWeak(self, current, new);
            outcome(attempt.0, attempt.1)
        }
        fn compare_exchange(&self, current, new, success, failure) {
            loop {
                let attempt = AtomicCompareExchangeWeak(self, current, new);
                if attempt.1 || attempt.0 != current {
                    return outcome(attempt.0, attempt.1);
                }
            };
            ()
        }
    }

    /// Every texture.
    trait Textures: Describe {
        fn size(&self) { TextureDimensions(self) }
        fn size_at(&self, level) { TextureDimensions(self, level) }
        fn layers(&self) { TextureNumLayers(self) }
        fn levels(&self) { TextureNumLevels(self) }
        fn samples(&self) { TextureNumSamples(self) }
        fn load(&self, at, level) { TextureLoad(self, at, level) }
        fn read(&self, at) { TextureLoad(self, at) }
        fn write(&mut self, at, texel) { TextureStore(self, at, texel) }
        fn sample(&self, sampler, at) { TextureSample(self, sampler, at) }
        fn sample_offset(&self, sampler, at, offset) { TextureSample(self, sampler, at, offset) }
        fn sample_bias(&self, sampler, at, bias) { TextureSampleBias(self, sampler, at, bias) }
        fn sample_level(&self, sampler, at, level) { TextureSampleLevel(self, sampler, at, level) }
        fn sample_level_offset(&self, sampler, at, level, offset) { TextureSampleLevel(self, sampler, at, level, offset) }
        fn sample_grad(&self, sampler, at, ddx, ddy) { TextureSampleGrad(self, sampler, at, ddx, ddy) }
        fn sample_compare(&self, sampler, at, reference) { TextureSampleCompare(self, sampler, at, reference) }
        fn sample_compare_level(&self, sampler, at, reference) { TextureSampleCompareLevel(self, sampler, at, reference) }
        fn gather(&self, sampler, at, channel) { TextureGather(self, sampler, at, channel) }
        fn gather_depth(&self, sampler, at) { TextureGather(self, sampler, at) }
        fn gather_compare(&self, sampler, at, reference) { TextureGatherCompare(self, sampler, at, reference) }
    }
}
