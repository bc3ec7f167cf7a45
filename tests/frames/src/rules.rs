//! What WebGPU's fixed stages compute.

use typeshade::glam::Vec4;
use typeshade::host::{BlendComponent, BlendFactor, BlendOperation, BlendState};
use typeshade::host::{ColorWrites, CompareFunction, StencilOperation};

pub const COMPARISONS: [CompareFunction; 8] = {
    use CompareFunction::*;
    [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always]
};

pub const STENCIL_OPERATIONS: [StencilOperation; 8] = {
    use StencilOperation::*;
    [Keep, Zero, Replace, Invert, IncrementClamp, DecrementClamp, IncrementWrap, DecrementWrap]
};

pub const FACTORS: [BlendFactor; 13] = {
    use BlendFactor::*;
    [
        Zero,
        One,
        Src,
        OneMinusSrc,
        SrcAlpha,
        OneMinusSrcAlpha,
        Dst,
        OneMinusDst,
        DstAlpha,
        OneMinusDstAlpha,
        SrcAlphaSaturated,
        Constant,
        OneMinusConstant,
    ]
};

pub const OPERATIONS: [BlendOperation; 5] = {
    use BlendOperation::*;
    [Add, Subtract, ReverseSubtract, Min, Max]
};

/// A valid component: `Min` and `Max` take no factors.
pub fn component(factors: [BlendFactor; 2], operation: BlendOperation) -> BlendComponent {
    let is_extreme = matches!(operation, BlendOperation::Min | BlendOperation::Max);
    let [src_factor, dst_factor] = if is_extreme { [BlendFactor::One; 2] } else { factors };
    BlendComponent { src_factor, dst_factor, operation }
}

pub fn passes<T: PartialOrd>(function: CompareFunction, new: T, old: T) -> bool {
    match function {
        CompareFunction::Never => false,
        CompareFunction::Less => new < old,
        CompareFunction::Equal => new == old,
        CompareFunction::LessEqual => new <= old,
        CompareFunction::Greater => new > old,
        CompareFunction::NotEqual => new != old,
        CompareFunction::GreaterEqual => new >= old,
        CompareFunction::Always => true,
    }
}

pub fn stenciled(operation: StencilOperation, old: u8, reference: u8) -> u8 {
    match operation {
        StencilOperation::Keep => old,
        StencilOperation::Zero => 0,
        StencilOperation::Replace => reference,
        StencilOperation::Invert => !old,
        StencilOperation::IncrementClamp => old.saturating_add(1),
        StencilOperation::DecrementClamp => old.saturating_sub(1),
        StencilOperation::IncrementWrap => old.wrapping_add(1),
        StencilOperation::DecrementWrap => old.wrapping_sub(1),
    }
}

/// The blend of a new colour into an old one, before a format clamps it.
pub fn blended(state: BlendState, new: Vec4, old: Vec4, constant: Vec4) -> Vec4 {
    let factor = |factor| match factor {
        BlendFactor::Zero => Vec4::ZERO,
        BlendFactor::One => Vec4::ONE,
        BlendFactor::Src => new,
        BlendFactor::OneMinusSrc => 1.0 - new,
        BlendFactor::SrcAlpha => Vec4::splat(new.w),
        BlendFactor::OneMinusSrcAlpha => Vec4::splat(1.0 - new.w),
        BlendFactor::Dst => old,
        BlendFactor::OneMinusDst => 1.0 - old,
        BlendFactor::DstAlpha => Vec4::splat(old.w),
        BlendFactor::OneMinusDstAlpha => Vec4::splat(1.0 - old.w),
        BlendFactor::SrcAlphaSaturated => Vec4::splat(new.w.min(1.0 - old.w)).with_w(1.0),
        BlendFactor::Constant => constant,
        BlendFactor::OneMinusConstant => 1.0 - constant,
        _ => unreachable!("no case with a second source asks"),
    };
    let combine = |BlendComponent { src_factor, dst_factor, operation }| {
        let source = new * factor(src_factor);
        let target = old * factor(dst_factor);
        match operation {
            BlendOperation::Add => source + target,
            BlendOperation::Subtract => source - target,
            BlendOperation::ReverseSubtract => target - source,
            BlendOperation::Min => new.min(old),
            BlendOperation::Max => new.max(old),
        }
    };
    combine(state.color).with_w(combine(state.alpha).w)
}

pub fn masked(mask: ColorWrites, new: Vec4, old: Vec4) -> Vec4 {
    Vec4::from(std::array::from_fn(|at| if mask.bits() >> at & 1 == 1 { new[at] } else { old[at] }))
}
