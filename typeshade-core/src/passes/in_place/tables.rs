//! The long constants of a program, as the members of one read-only buffer.

use super::is_long;
use crate::analysis::Reach;
use crate::build::Builder;
use crate::ir::*;
use half::f16;

pub(super) struct Tables {
    /// The type and the value of each member.
    members: Vec<(Type, Words)>,
    buffer: Option<Handle<Global>>,
}

/// The name and the value of what an instruction yields, if that is a long constant.
fn table<'a>(program: &'a Program, inst: &'a Inst) -> Option<(&'a str, &'a Words)> {
    let constant = match inst.op {
        Op::Constant(handle) => {
            (&*program.constants[handle].name, &program.constants[handle].words)
        }
        Op::Literal => ("table", inst.known.as_ref()?),
        _ => return None,
    };
    is_long(&program.types, inst.ty).then_some(constant)
}

fn position(members: &[(Type, Words)], ty: Type, words: &Words) -> Option<usize> {
    members.iter().position(|member| member.0 == ty && member.1 == *words)
}

impl Tables {
    /// Declares the buffer in group 0, if there is anything to put in it.
    pub fn declare(b: &mut Builder, reach: &Reach, name: &str) -> Self {
        let program = b.program();
        let mut members = Vec::new();
        let mut declared = Vec::new();
        for (_, _, inst) in reach.insts(program) {
            if let Some((name, words)) = table(program, inst)
                && position(&members, inst.ty, words).is_none()
            {
                declared.push(Member::new(&format!("{name}_{}", members.len()), inst.ty));
                members.push((inst.ty, words.clone()));
            }
        }
        let slots = program.globals.items().iter().filter_map(|global| global.slot);
        let binding = slots.map(|slot| slot.binding + 1).max().unwrap_or(0);
        let buffer = (!members.is_empty()).then(|| {
            let ty = b.structure("Tables", declared);
            b.add_resource(name, ty, Space::Storage, Slot { group: 0, binding })
        });
        Self { members, buffer }
    }

    /// The place that holds what an instruction yields, if that is a long constant.
    pub fn place(&self, b: &mut Builder, inst: &Inst) -> Option<Id> {
        let (_, words) = table(b.program(), inst)?;
        let member = position(&self.members, inst.ty, words)?;
        let buffer = b.global(self.buffer?);
        Some(b.part(buffer, member as u32))
    }

    /// What the buffer holds.
    pub fn bytes(&self, program: &Program) -> Vec<u8> {
        let Some(&Global { ty, .. }) = self.buffer.and_then(|buffer| program.globals.get(buffer))
        else {
            return Vec::new();
        };
        let mut bytes = vec![0; program.types.facts(ty).size.next_multiple_of(16) as usize];
        let mut words = self.members.iter().flat_map(|(_, words)| words).copied();
        program.types.each_scalar(ty, 0, &mut |scalar, offset| {
            let word = words.next().unwrap_or_default();
            let encoded: &[u8] = match scalar {
                Scalar::F16 => &f16::from_f32(f32::from_bits(word)).to_le_bytes(),
                _ => &word.to_le_bytes(),
            };
            bytes[offset as usize..][..encoded.len()].copy_from_slice(encoded);
        });
        bytes
    }
}
