//! What invocations do together: atomics, barriers and subgroup operations.

use super::math::methods;
use super::{Expr, Integer, IntoExpr, Mut, Number, session};
use crate::data::{AtomicType, GpuType, Lanes};
use crate::ir::Intrinsic;
use glam::UVec4;

methods! {
    [A: AtomicType] Mut<A> {
        load AtomicLoad() -> A::Value;
        fetch_add AtomicAdd(value: A::Value) -> A::Value;
        fetch_sub AtomicSub(value: A::Value) -> A::Value;
        fetch_max AtomicMax(value: A::Value) -> A::Value;
        fetch_min AtomicMin(value: A::Value) -> A::Value;
        fetch_and AtomicAnd(value: A::Value) -> A::Value;
        fetch_or AtomicOr(value: A::Value) -> A::Value;
        fetch_xor AtomicXor(value: A::Value) -> A::Value;
        swap AtomicExchange(value: A::Value) -> A::Value;
    }
    [T: GpuType] Mut<T> {
        workgroup_uniform_load WorkgroupUniformLoad() -> T;
    }
    [] Expr<bool> {
        subgroup_all SubgroupAll() -> bool;
        subgroup_any SubgroupAny() -> bool;
        subgroup_ballot SubgroupBallot() -> UVec4;
    }
    [T: Lanes<Scalar: Number>] Expr<T> {
        subgroup_add SubgroupAdd() -> T;
        subgroup_exclusive_add SubgroupExclusiveAdd() -> T;
        subgroup_inclusive_add SubgroupInclusiveAdd() -> T;
        subgroup_mul SubgroupMul() -> T;
        subgroup_exclusive_mul SubgroupExclusiveMul() -> T;
        subgroup_inclusive_mul SubgroupInclusiveMul() -> T;
        subgroup_min SubgroupMin() -> T;
        subgroup_max SubgroupMax() -> T;
        subgroup_broadcast SubgroupBroadcast(constant_id: u32) -> T;
        subgroup_broadcast_first SubgroupBroadcastFirst() -> T;
        subgroup_shuffle SubgroupShuffle(id: u32) -> T;
        subgroup_shuffle_up SubgroupShuffleUp(delta: u32) -> T;
        subgroup_shuffle_down SubgroupShuffleDown(delta: u32) -> T;
        subgroup_shuffle_xor SubgroupShuffleXor(mask: u32) -> T;
        quad_broadcast QuadBroadcast(constant_id: u32) -> T;
        quad_swap_x QuadSwapX() -> T;
        quad_swap_y QuadSwapY() -> T;
        quad_swap_diagonal QuadSwapDiagonal() -> T;
    }
    [T: Lanes<Scalar: Integer>] Expr<T> {
        subgroup_and SubgroupAnd() -> T;
        subgroup_or SubgroupOr() -> T;
        subgroup_xor SubgroupXor() -> T;
    }
}

impl<A: AtomicType> Mut<A> {
    /// Writes the atomic.
    #[track_caller]
    pub fn store(self, value: impl IntoExpr<Type = A::Value>) {
        Expr::<()>::intrinsic(Intrinsic::AtomicStore, &[self.0, value.node()]);
    }

    /// Writes `new` if the atomic is `current`, though it may fail even then. Yields the old value,
    /// and whether it was replaced.
    #[track_caller]
    pub fn compare_exchange_weak(
        self,
        current: impl IntoExpr<Type = A::Value>,
        new: impl IntoExpr<Type = A::Value>,
    ) -> (Expr<A::Value>, Expr<bool>) {
        let args = [self.0, current.node(), new.node()];
        let both = Expr::<()>::intrinsic(Intrinsic::AtomicCompareExchangeWeak, &args).0;
        let old = session::value([both], |b, [both]| b.part(both, 0));
        (Expr::new(old), Expr::new(session::value([both], |b, [both]| b.part(both, 1))))
    }
}

impl Expr<bool> {
    /// Whether this is the lowest active invocation of its subgroup.
    #[track_caller]
    pub fn subgroup_elect() -> Self {
        Self::intrinsic(Intrinsic::SubgroupElect, &[])
    }
}

/// The memory whose writes a [`barrier`] waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    /// Workgroup memory.
    Workgroup,
    /// Storage buffers.
    Storage,
    /// Storage textures.
    Texture,
}

/// Waits for the whole workgroup, and for its writes to one kind of memory.
#[track_caller]
pub fn barrier(memory: Barrier) {
    let intrinsic = match memory {
        Barrier::Workgroup => Intrinsic::WorkgroupBarrier,
        Barrier::Storage => Intrinsic::StorageBarrier,
        Barrier::Texture => Intrinsic::TextureBarrier,
    };
    Expr::<()>::intrinsic(intrinsic, &[]);
}

/// Lets the function being built make such calls where control flow is not uniform, as WGSL's
/// `@diagnostic(off, ..)` does. What they give there differs between devices.
#[track_caller]
pub fn waive(kind: crate::ir::Uniformity) {
    session::statement([], |b, []| b.waive(kind));
}
