//! A sum in workgroup memory. It is outside the portable tier, so it runs on WebGPU alone.

use std::sync::atomic::AtomicU32;
use typeshade::builder::*;
use typeshade::prelude::*;

/// The entry `sum`, which adds every element of `values` to `total`, 64 to a workgroup.
pub fn module() -> Result<Module, typeshade::Error> {
    let mut m = ModuleBuilder::new();
    let values = m.storage::<[u32]>("values", (0, 0));
    let total = m.storage_mut::<AtomicU32>("total", (0, 1));
    let partial = m.workgroup::<[u32; 64]>("partial");

    m.compute("sum", 64, || {
        let (index, lane) =
            (builtin::global_invocation_id().x(), builtin::local_invocation_index());
        if_(index.lt(values.len()), || partial.at(lane).set(values.at(index)));
        let stride = var("stride", 32_u32);
        let halve = || stride.update(|stride| stride >> 1);
        for_(
            || stride.get().gt(0),
            halve,
            || {
                workgroup_barrier();
                if_(lane.lt(stride), || {
                    partial.at(lane).update(|sum| sum + partial.at(lane + stride))
                });
            },
        );
        if_(lane.eq(0), || _ = total.fetch_add(partial.at(0)));
    });
    m.finish()
}
