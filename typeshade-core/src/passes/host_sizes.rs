//! Reads the sizes that a shader cannot ask for without storage buffers from a uniform instead.

use crate::analysis::Reach;
use crate::build::Builder;
use crate::ir::*;

/// A uniform buffer of `u32`s that the host fills.
#[derive(Clone, Debug)]
pub struct HostSizes {
    /// The buffer.
    pub uniform: Handle<Global>,
    /// For each `u32` in order, the storage buffer whose array length it is, or the texture whose
    /// number of mip levels it is.
    pub resources: Vec<Handle<Global>>,
}

impl HostSizes {
    /// Reads the size of a resource, if it is one of these.
    pub(super) fn load(&self, b: &mut Builder, resource: Handle<Global>) -> Option<Id> {
        let member = self.resources.iter().position(|&known| known == resource)?;
        let sizes = b.global(self.uniform);
        let place = b.part(sizes, member as u32);
        Some(b.load(place))
    }
}

fn is_query(inst: &Inst) -> bool {
    matches!(inst.op, Op::Intrinsic(Intrinsic::ArrayLength | Intrinsic::TextureNumLevels))
}

/// Replaces `arrayLength` and `textureNumLevels`. Returns `None` if the module calls neither.
pub fn run(b: &mut Builder) -> Option<HostSizes> {
    run_with(b, Vec::new())
}

/// As [`run`], with the sizes of `wanted` in the uniform even if the module does not ask for them.
pub(super) fn run_with(b: &mut Builder, wanted: Vec<Handle<Global>>) -> Option<HostSizes> {
    let program = b.program();
    let bodies = program.functions.items().iter().map(|function| &function.body);
    let queried = bodies.flat_map(|body| {
        body.items()
            .iter()
            .filter(|inst| is_query(inst))
            .filter_map(|inst| body.global(inst.args[0]))
    });
    let mut resources = std::collections::BTreeSet::from_iter(wanted);
    resources.extend(queried);
    let resources = Vec::from_iter(resources);

    let group = program.globals[*resources.first()?].slot?.group;
    let used = Reach::of(program, &program.entries).globals;
    let is_free =
        |&slot: &Slot| used.iter().all(|&global| program.globals[global].slot != Some(slot));
    let slot = (0..).map(|binding| Slot { group, binding }).find(is_free)?;
    let members = resources.iter().map(|&resource| {
        let Global { identifier, space, .. } = &program.globals[resource];
        let what = if space.is_storage() { "length" } else { "levels" };
        Member::new(&format!("{identifier}_{what}"), Type::U32)
    });
    let ty = b.structure("Sizes", members.collect());
    let uniform = b.add_resource("sizes", ty, Space::Uniform, slot);
    let sizes = HostSizes { uniform, resources };

    b.rewrite_where(
        |_, inst| is_query(inst),
        |b, inst| {
            let resource = is_query(&inst).then(|| b.body().global(inst.args[0])).flatten();
            resource.and_then(|resource| sizes.load(b, resource)).unwrap_or_else(|| b.push(inst))
        },
    );
    Some(sizes)
}
