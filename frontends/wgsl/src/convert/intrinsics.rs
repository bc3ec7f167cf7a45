//! Which built-in function each of naga's expressions and statements is. An error names what
//! WebGPU lacks.

use naga::{Expression, SampleLevel, Statement};
use typeshade_core::ir::Intrinsic::{self, *};

pub(super) fn of_expression(expression: &Expression) -> Result<Intrinsic, String> {
    Ok(match *expression {
        Expression::Select { .. } => Select,
        Expression::ArrayLength(_) => ArrayLength,
        Expression::Relational { fun: naga::RelationalFunction::All, .. } => All,
        Expression::Relational { fun: naga::RelationalFunction::Any, .. } => Any,
        Expression::Relational { fun, .. } => return Err(format!("`{fun:?}`")),
        Expression::Math { fun, .. } => return math(fun),
        Expression::Derivative { axis, ctrl, .. } => {
            use naga::{DerivativeAxis as Axis, DerivativeControl as Control};
            let [plain, coarse, fine] = match axis {
                Axis::X => [Dpdx, DpdxCoarse, DpdxFine],
                Axis::Y => [Dpdy, DpdyCoarse, DpdyFine],
                Axis::Width => [Fwidth, FwidthCoarse, FwidthFine],
            };
            match ctrl {
                Control::None => plain,
                Control::Coarse => coarse,
                Control::Fine => fine,
            }
        }
        Expression::ImageLoad { .. } => TextureLoad,
        Expression::ImageQuery { query, .. } => match query {
            naga::ImageQuery::Size { .. } => TextureDimensions,
            naga::ImageQuery::NumLevels => TextureNumLevels,
            naga::ImageQuery::NumLayers => TextureNumLayers,
            naga::ImageQuery::NumSamples => TextureNumSamples,
        },
        Expression::CooperativeLoad { .. } | Expression::CooperativeMultiplyAdd { .. } => {
            return Err("cooperative matrices".into());
        }
        _ => return Err("ray queries".into()),
    })
}

pub(super) fn of_sample(
    gathers: bool,
    level: SampleLevel,
    compares: bool,
    clamps: bool,
) -> Intrinsic {
    match level {
        _ if gathers && compares => TextureGatherCompare,
        _ if gathers => TextureGather,
        _ if clamps => TextureSampleBaseClampToEdge,
        SampleLevel::Auto if compares => TextureSampleCompare,
        _ if compares => TextureSampleCompareLevel,
        SampleLevel::Auto => TextureSample,
        SampleLevel::Zero | SampleLevel::Exact(_) => TextureSampleLevel,
        SampleLevel::Bias(_) => TextureSampleBias,
        SampleLevel::Gradient { .. } => TextureSampleGrad,
    }
}

fn math(function: naga::MathFunction) -> Result<Intrinsic, String> {
    use naga::MathFunction as Theirs;
    macro_rules! table {
        ($($alike:ident)*; $($theirs:ident $ours:ident,)*) => {
            match function {
                $(Theirs::$alike => Ok($alike),)*
                $(Theirs::$theirs => Ok($ours),)*
                other => Err(format!("`{other:?}`")),
            }
        };
    }
    table! {
        Abs Min Max Clamp Saturate Cos Cosh Sin Sinh Tan Tanh Acos Asin Atan Atan2 Asinh Acosh Atanh
        Radians Degrees Ceil Floor Round Fract Trunc Ldexp Exp Exp2 Log Log2 Pow Dot Dot4I8Packed
        Dot4U8Packed Cross Distance Length Normalize FaceForward Reflect Refract Sign Fma Mix Step
        Sqrt InverseSqrt Transpose Determinant QuantizeToF16 CountTrailingZeros CountLeadingZeros
        CountOneBits ReverseBits ExtractBits InsertBits FirstTrailingBit FirstLeadingBit Pack4xI8
        Pack4xU8 Pack4xI8Clamp Pack4xU8Clamp Unpack4xI8 Unpack4xU8;
        SmoothStep Smoothstep,
        Pack4x8snorm Pack4x8Snorm, Pack4x8unorm Pack4x8Unorm, Pack2x16snorm Pack2x16Snorm,
        Pack2x16unorm Pack2x16Unorm, Pack2x16float Pack2x16Float,
        Unpack4x8snorm Unpack4x8Snorm, Unpack4x8unorm Unpack4x8Unorm, Unpack2x16snorm Unpack2x16Snorm,
        Unpack2x16unorm Unpack2x16Unorm, Unpack2x16float Unpack2x16Float,
    }
}

pub(super) fn of_statement(statement: &Statement) -> Result<Intrinsic, &'static str> {
    use naga::{AtomicFunction as Atomic, Barrier, Direction, GatherMode as Gather};
    Ok(match *statement {
        Statement::ImageStore { .. } => TextureStore,
        Statement::WorkGroupUniformLoad { .. } => WorkgroupUniformLoad,
        Statement::ControlBarrier(Barrier::WORK_GROUP) => WorkgroupBarrier,
        Statement::ControlBarrier(Barrier::STORAGE) => StorageBarrier,
        Statement::ControlBarrier(Barrier::TEXTURE) => TextureBarrier,
        Statement::Atomic { fun, .. } => match fun {
            Atomic::Add => AtomicAdd,
            Atomic::Subtract => AtomicSub,
            Atomic::And => AtomicAnd,
            Atomic::ExclusiveOr => AtomicXor,
            Atomic::InclusiveOr => AtomicOr,
            Atomic::Min => AtomicMin,
            Atomic::Max => AtomicMax,
            Atomic::Exchange { compare: None } => AtomicExchange,
            Atomic::Exchange { .. } => AtomicCompareExchangeWeak,
        },
        Statement::SubgroupBallot { .. } => SubgroupBallot,
        Statement::SubgroupGather { mode, .. } => match mode {
            Gather::BroadcastFirst => SubgroupBroadcastFirst,
            Gather::Broadcast(_) => SubgroupBroadcast,
            Gather::Shuffle(_) => SubgroupShuffle,
            Gather::ShuffleDown(_) => SubgroupShuffleDown,
            Gather::ShuffleUp(_) => SubgroupShuffleUp,
            Gather::ShuffleXor(_) => SubgroupShuffleXor,
            Gather::QuadBroadcast(_) => QuadBroadcast,
            Gather::QuadSwap(Direction::X) => QuadSwapX,
            Gather::QuadSwap(Direction::Y) => QuadSwapY,
            Gather::QuadSwap(Direction::Diagonal) => QuadSwapDiagonal,
        },
        Statement::SubgroupCollectiveOperation { op, collective_op, .. } => {
            use naga::{CollectiveOperation as Scan, SubgroupOperation as Op};
            match (op, collective_op) {
                (Op::Add, Scan::InclusiveScan) => SubgroupInclusiveAdd,
                (Op::Add, Scan::ExclusiveScan) => SubgroupExclusiveAdd,
                (Op::Mul, Scan::InclusiveScan) => SubgroupInclusiveMul,
                (Op::Mul, Scan::ExclusiveScan) => SubgroupExclusiveMul,
                (Op::Add, _) => SubgroupAdd,
                (Op::Mul, _) => SubgroupMul,
                (Op::All, _) => SubgroupAll,
                (Op::Any, _) => SubgroupAny,
                (Op::Min, _) => SubgroupMin,
                (Op::Max, _) => SubgroupMax,
                (Op::And, _) => SubgroupAnd,
                (Op::Or, _) => SubgroupOr,
                (Op::Xor, _) => SubgroupXor,
            }
        }
        Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) => return Err("such barrier"),
        Statement::ImageAtomic { .. } => return Err("atomics in textures"),
        Statement::SubgroupBallotFindBit { .. } => return Err("search of a ballot"),
        Statement::CooperativeStore { .. } => return Err("cooperative matrices"),
        Statement::DebugPrintf { .. } => return Err("`debugPrintf`"),
        _ => return Err("ray queries or ray tracing"),
    })
}
