//! GL's texture units. Each holds a texture together with one sampler.

use super::Reach;
use crate::ir::*;
use std::collections::BTreeSet;

/// Which unit each texture call of a program reads.
pub struct TextureUnits {
    /// Each texture with each sampler that samples it, in order.
    pub pairs: Vec<Pair>,
}

/// A texture and a sampler that are used together.
#[derive(Clone, Copy)]
pub struct Pair {
    /// The texture.
    pub texture: Handle<Global>,
    /// The sampler.
    pub sampler: Handle<Global>,
    /// Whether the sampler compares.
    pub compares: bool,
    /// Whether every entry with the texture has this sampler too, so that any call can use it.
    is_shared: bool,
}

impl TextureUnits {
    /// The units of a program whose entries have these reaches.
    pub fn of(program: &Program, reaches: &[Reach]) -> Self {
        let by_entry: Vec<_> = reaches.iter().map(|reach| reach.sampled_pairs(program)).collect();
        let mut all = BTreeSet::new();
        all.extend(by_entry.iter().flatten());
        let pair = |&(texture, sampler): &(Handle<Global>, Handle<Global>)| {
            let entries = reaches.iter().zip(&by_entry);
            let mut with_texture = entries.filter(|(reach, _)| reach.globals.contains(&texture));
            Pair {
                texture,
                sampler,
                compares: program.globals[sampler].ty == Type::Sampler { comparison: true },
                is_shared: with_texture.all(|(_, pairs)| pairs.contains(&(texture, sampler))),
            }
        };
        Self { pairs: all.into_iter().map(pair).collect() }
    }

    /// The texture and the sampler of the unit that an instruction reads, if it reads one.
    pub fn read_by(
        &self,
        body: &Arena<Inst>,
        inst: &Inst,
    ) -> Option<(Handle<Global>, Option<Handle<Global>>)> {
        // The host supplies the number of levels.
        let intrinsic = match inst.op {
            Op::Intrinsic(Intrinsic::TextureNumLevels) => return None,
            Op::Intrinsic(intrinsic) if intrinsic.is_texture() => intrinsic,
            _ => return None,
        };
        let texture = body.global(inst.args[0])?;
        let is_sampler = |arg: &&Id| matches!(body[**arg].ty, Type::Sampler { .. });
        let own = inst.args.iter().find(is_sampler).and_then(|&sampler| body.global(sampler));
        // A comparing unit can give its size, but not its texels.
        let can_lend = |pair: &&Pair| {
            pair.texture == texture
                && pair.is_shared
                && !(pair.compares && intrinsic == Intrinsic::TextureLoad)
        };
        Some((texture, own.or_else(|| Some(self.pairs.iter().find(can_lend)?.sampler))))
    }

    /// How many units an entry takes, with one for each read-only storage buffer that it reads.
    pub fn count(&self, program: &Program, reach: &Reach) -> u32 {
        let mut units = BTreeSet::new();
        for (_, body, inst) in reach.insts(program) {
            let loaded = if inst.op == Op::Load { body.global(inst.args[0]) } else { None };
            let buffer = loaded.filter(|&global| program.globals[global].space == Space::Storage);
            units.extend(buffer.map(|buffer| (buffer, None)).or_else(|| self.read_by(body, inst)));
        }
        units.len() as u32
    }
}
