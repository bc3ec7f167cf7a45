//! Reads a uniform buffer's bytes where the target's rules would put its members elsewhere.
//!
//! Every type has one layout (see [`Types`]), but uniform buffers have stricter rules than storage.
//! A buffer that breaks them is declared as a flat struct over the same bytes: members that fit keep
//! their names and types, and what does not fit is carried as rows of four words.

use super::words::{Address, Rows};
use crate::analysis::Reach;
use crate::build::Builder;
use crate::ir::*;
use crate::limits;

/// A target's rules, beyond the common one that arrays and structs start and step at 16 bytes.
#[derive(Clone, Copy)]
pub struct Rules {
    /// A matrix's columns are 16 bytes apart.
    pub wide_columns: bool,
    /// A member can be given its own alignment and size.
    pub member_attributes: bool,
    /// An array can hold arrays.
    pub nested_arrays: bool,
    /// How deeply structs may nest in a buffer.
    pub struct_depth: u32,
}

/// A run of the buffer's bytes that is one member of the flat struct.
struct Piece {
    name: String,
    start: u32,
    end: u32,
    /// Its own type if it fits, or else the scalar of the rows that carry it.
    holds: Result<Type, Scalar>,
    member: u32,
}

/// Runs the pass. Run [`bools`](super::bools) first.
pub fn run(b: &mut Builder, rules: Rules) {
    let program = b.program();
    let misfits =
        |global: &Global| global.space == Space::Uniform && !rules.fit(&program.types, global.ty);
    if !program.globals.items().iter().any(misfits) {
        return;
    }
    let mut buffers = Reach::of(program, &program.entries).globals;
    buffers.retain(|&global| misfits(&program.globals[global]));

    for global in buffers {
        let pieces = flatten(b, global, rules);
        b.rewrite_where(
            |_, inst| inst.op == Op::Global(global),
            |b, inst| match inst.op == Op::Load && b.body().global(inst.args[0]) == Some(global) {
                true => load(b, global, &pieces, inst.args[0]),
                false => b.push(inst),
            },
        );
    }
}

impl Rules {
    /// Whether the target lays `ty` out as the IR does.
    fn fit(self, types: &Types, ty: Type) -> bool {
        match ty {
            _ if types.facts(ty).struct_depth > self.struct_depth => false,
            Type::Matrix { .. } => !self.wide_columns || types.offset(ty, 1) == 16,
            Type::Array(_) => {
                let element = types.part(ty, 0);
                (self.nested_arrays || !matches!(element, Type::Array(_)))
                    && types.offset(ty, 1).is_multiple_of(16)
                    && self.fit(types, element)
            }
            Type::Struct(handle) => {
                let (Struct { members, offsets, .. }, mut free) = (&types.structs[handle], 0);
                members.iter().zip(offsets).all(|(member, &offset)| {
                    let (align, size) = footprint(types, member.ty);
                    let placed = offset % align == 0 && offset >= free;
                    free = offset + size;
                    let is_plain = member.align.is_none() && member.size.is_none();
                    placed && (is_plain || self.member_attributes) && self.fit(types, member.ty)
                })
            }
            _ => true,
        }
    }
}

/// The alignment and size of a member of a uniform buffer.
fn footprint(types: &Types, ty: Type) -> (u32, u32) {
    let Facts { align, size, .. } = types.facts(ty);
    match ty {
        Type::Array(_) | Type::Struct(_) => (align.max(16), size.next_multiple_of(16)),
        _ => (align, size),
    }
}

/// Gives the buffer its flat struct.
fn flatten(b: &mut Builder, global: Handle<Global>, rules: Rules) -> Vec<Piece> {
    let Global { ty, ref identifier, .. } = b.program().globals[global];
    let types = &b.program().types;
    let mut pieces = Vec::new();
    // The flat struct takes one level itself.
    cut(types, Rules { struct_depth: rules.struct_depth - 1, ..rules }, ty, "", 0, &mut pieces);
    let name = match ty {
        Type::Struct(handle) => format!("{}Packed", types.structs[handle].name),
        _ => format!("{identifier}_packed"),
    };

    let whole = types.facts(ty).size.next_multiple_of(16);
    let mut members = declare(b, &mut pieces);
    if members.len() > limits::MEMBERS as usize {
        // One struct cannot hold the members of them all, so every byte goes in rows.
        let holds = Err(Scalar::U32);
        pieces = vec![Piece { name: String::new(), start: 0, end: whole, holds, member: 0 }];
        members = declare(b, &mut pieces);
    }
    b.program_mut().globals[global].ty = b.structure(&name, members);
    pieces
}

/// Gives each piece its member, with padding between them.
fn declare(b: &mut Builder, pieces: &mut [Piece]) -> Vec<Member> {
    let (mut members, mut end) = (Vec::<Member>::new(), 0);
    let add = |members: &mut Vec<Member>, name: &str, ty| {
        let mut unique = name.to_owned();
        while members.iter().any(|member| *member.name == unique) {
            unique = format!("{unique}_{}", members.len());
        }
        members.push(Member::new(&unique, ty));
    };
    for piece in pieces {
        let ty = piece.holds.unwrap_or_else(|scalar| rows(b, scalar, piece.end - piece.start));
        let (align, size) = footprint(&b.program().types, ty);
        while u32::next_multiple_of(end, align.min(b.program().types.facts(ty).align)) < piece.start
        {
            let (filler, bytes) = match piece.start - end {
                gap @ 16.. if end % 16 == 0 => (rows(b, Scalar::U32, gap / 16 * 16), gap / 16 * 16),
                4.. if end % 4 == 0 => (Type::U32, 4),
                _ => (Type::Scalar(Scalar::F16), 2),
            };
            add(&mut members, "padding", filler);
            end += bytes;
        }
        piece.member = members.len() as u32;
        add(&mut members, if piece.name.is_empty() { "rows" } else { &piece.name }, ty);
        end = piece.start + size;
    }
    members
}

fn rows(b: &mut Builder, scalar: Scalar, bytes: u32) -> Type {
    b.array(Type::Vector(scalar, 4), Some(Extent::Fixed(bytes / 16)))
}

/// Cuts the value of type `ty` at `start` into pieces. Structs come apart into their members.
fn cut(types: &Types, rules: Rules, ty: Type, name: &str, start: u32, pieces: &mut Vec<Piece>) {
    if let Type::Struct(handle) = ty {
        let Struct { members, offsets, .. } = &types.structs[handle];
        for (member, offset) in members.iter().zip(offsets) {
            let joint = if name.is_empty() { "" } else { "_" };
            cut(
                types,
                rules,
                member.ty,
                &format!("{name}{joint}{}", member.name),
                start + offset,
                pieces,
            );
        }
        return;
    }
    let (align, size) = footprint(types, ty);
    let fits = rules.fit(types, ty) && start.is_multiple_of(align);
    let size = if fits { size } else { types.facts(ty).size };
    let holds = if fits { Ok(ty) } else { Err(carrier(types, ty)) };
    let mut piece = Piece { name: name.into(), start, end: start + size, holds, member: 0 };

    // Rows are whole, so they swallow whatever shares their first or last one.
    let scalar = |piece: &Piece| piece.holds.map_or_else(|scalar| scalar, |ty| carrier(types, ty));
    loop {
        if piece.holds.is_err() {
            (piece.start, piece.end) = (piece.start / 16 * 16, piece.end.next_multiple_of(16));
        }
        let Some(last) = pieces.pop_if(|last| last.end > piece.start) else { break };
        let shared = if scalar(&last) == scalar(&piece) { scalar(&last) } else { Scalar::U32 };
        let name = if piece.holds.is_err() { piece.name } else { last.name };
        let (start, end) = (last.start.min(piece.start), last.end.max(piece.end));
        piece = Piece { name, start, end, holds: Err(shared), member: 0 };
    }
    pieces.push(piece);
}

/// The scalar whose rows carry `ty`. Only floats may travel as floats.
fn carrier(types: &Types, ty: Type) -> Scalar {
    match ty {
        Type::Array(_) => carrier(types, types.part(ty, 0)),
        _ => ty.scalar().filter(|scalar| scalar.size() == 4).unwrap_or(Scalar::U32),
    }
}

fn load(b: &mut Builder, global: Handle<Global>, pieces: &[Piece], place: Id) -> Id {
    // The members that the path starts with lead to a piece, or to a struct of several.
    let (body, types) = (b.body(), &b.program().types);
    let (path, mut start) = (body.path(place), 0);
    let in_struct = |step: &&Id| matches!(body[body[**step].args[0]].ty, Type::Struct(_));
    let mut outer = 0;
    for step in path.iter().take_while(in_struct).map(|&step| &body[step]) {
        if let Op::Member(member) = step.op {
            start += types.offset(body[step.args[0]].ty, member);
            outer += 1;
        }
    }
    let ty = body[place].ty;
    if outer == path.len() && matches!(ty, Type::Struct(_)) {
        let parts = (0..types.part_count(ty).unwrap_or(0)).map(|member| {
            let part = b.part(place, member);
            load(b, global, pieces, part)
        });
        let parts: Vec<Id> = parts.collect();
        return b.construct(ty, &parts);
    }

    let piece = &pieces[pieces.partition_point(|piece| piece.end <= start)];
    let buffer = b.global(global);
    let member = b.part(buffer, piece.member);
    if piece.holds.is_ok() {
        let place = path[outer..].iter().fold(member, |base, &step| {
            let mut step = b.body()[step].clone();
            step.args[0] = base;
            b.push(step)
        });
        return b.load(place);
    }
    let address = Address::of(b, place).plus(piece.start.wrapping_neg());
    let fetch = |b: &mut Builder, row| {
        let place = b.index(member, row);
        b.load(place)
    };
    Rows::new(4, fetch).read(b, ty, &address)
}
