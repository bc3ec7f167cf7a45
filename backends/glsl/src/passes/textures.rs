//! Joins each texture with its samplers, and turns texture calls into GLSL's.

use super::polyfills::built_in;
use typeshade_core::analysis::{Pair, Reach, TextureUnits};
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

/// One sampler uniform of the text.
pub(crate) struct Unit {
    /// The variable that stands for it.
    pub global: Handle<Global>,
    pub texture: Handle<Global>,
    pub sampler: Option<Handle<Global>>,
    /// Whether the sampler compares.
    pub shadow: bool,
}

fn is_texture_call(inst: &Inst) -> bool {
    matches!(inst.op, Op::Intrinsic(intrinsic) if intrinsic.is_texture())
}

pub(super) fn run(b: &mut Builder) -> Vec<Unit> {
    if b.program().functions_where(|_, inst| is_texture_call(inst)).is_empty() {
        return Vec::new();
    }
    let program = b.program();
    let reaches: Vec<_> = program.entries.iter().map(|entry| Reach::of(program, [entry])).collect();
    let plan = TextureUnits::of(program, &reaches);
    let mut units: Vec<_> = plan.pairs.iter().map(|pair| paired_unit(b, pair)).collect();
    b.rewrite_where(
        |_, inst| is_texture_call(inst),
        |b, inst| match (&inst.op, inst.args.first().map(|&first| b.ty(first))) {
            (&Op::Intrinsic(intrinsic), Some(Type::Texture(texture))) => {
                let unit = plan.read_by(b.body(), &inst).map(|read| unit(&mut units, read));
                let unit = b.global(unit.unwrap_or(Handle::INVALID));
                let args = intrinsic.operands(Type::Texture(texture)).zip(inst.args).collect();
                Call { intrinsic, texture, args }.lower(b, unit, inst.ty)
            }
            _ => b.push(inst),
        },
    );
    // A texture with one unit gives it its own name.
    for unit in &units {
        if units.iter().filter(|other| other.texture == unit.texture).count() == 1 {
            let globals = &mut b.program_mut().globals;
            globals[unit.global].identifier = globals[unit.texture].identifier.clone();
        }
    }
    units
}

fn paired_unit(b: &mut Builder, &Pair { texture, sampler, compares, .. }: &Pair) -> Unit {
    let globals = &mut b.program_mut().globals;
    let identifier = format!("{}_{}", globals[texture].identifier, globals[sampler].identifier);
    let global = globals.add(Global { identifier: identifier.into(), ..globals[texture].clone() });
    Unit { global, texture, sampler: Some(sampler), shadow: compares }
}

/// The variable of a unit. One with no sampler is the texture's own, and is added on first use.
fn unit(
    units: &mut Vec<Unit>,
    (texture, sampler): (Handle<Global>, Option<Handle<Global>>),
) -> Handle<Global> {
    let found = units.iter().find(|unit| unit.texture == texture && unit.sampler == sampler);
    found.map(|unit| unit.global).unwrap_or_else(|| {
        units.push(Unit { global: texture, texture, sampler, shadow: false });
        texture
    })
}

struct Call {
    intrinsic: Intrinsic,
    texture: Texture,
    args: Vec<(Operand, Id)>,
}

/// A built-in function that takes derivatives.
macro_rules! implicit {
    ($name:literal) => {
        const { &Native { collective: true, ..Native::built_in($name) } }
    };
}

impl Call {
    fn arg(&self, role: Operand) -> Option<Id> {
        self.args.iter().find(|arg| arg.0 == role).map(|arg| arg.1)
    }

    fn lower(&self, b: &mut Builder, unit: Id, ty: Type) -> Id {
        let texel = match self.intrinsic {
            Intrinsic::TextureDimensions => {
                return self.size(
                    b,
                    unit,
                    &[0, 1, 2][..self.texture.dimension.extents().into()],
                    Scalar::U32,
                );
            }
            Intrinsic::TextureNumLayers => return self.size(b, unit, &[2], Scalar::U32),
            Intrinsic::TextureLoad => {
                let at = self.joined(b, &[Operand::Address, Operand::Layer], Scalar::I32);
                let level = self.level(b, Operand::Level, Scalar::I32);
                b.native(
                    built_in!("texelFetch"),
                    &[unit, at, level],
                    Type::Vector(self.texture.scalar(), 4),
                )
            }
            _ => self.sample(b, unit),
        };
        // A depth that is not compared comes as the first of four channels.
        if b.ty(texel) == ty { texel } else { b.part(texel, 0) }
    }

    /// Those of these arguments that the call has, as one vector.
    fn joined(&self, b: &mut Builder, roles: &[Operand], scalar: Scalar) -> Id {
        let parts: Args =
            roles.iter().filter_map(|&role| Some(b.convert(self.arg(role)?, scalar))).collect();
        let count = parts.iter().filter_map(|&part| b.ty(part).lanes()).map(|lanes| lanes.1).sum();
        b.construct(Type::of_lanes(scalar, count), &parts)
    }

    /// A mip level, which is 0 if the call has none.
    fn level(&self, b: &mut Builder, role: Operand, scalar: Scalar) -> Id {
        match self.arg(role) {
            Some(level) => b.convert(level, scalar),
            None => b.number(Type::Scalar(scalar), 0),
        }
    }

    fn size(&self, b: &mut Builder, unit: Id, lanes: &[u8], scalar: Scalar) -> Id {
        let dimension = self.texture.dimension;
        let all = Type::Vector(Scalar::I32, dimension.extents() + u8::from(dimension.is_array()));
        let level = self.level(b, Operand::OptionalLevel, Scalar::I32);
        let size = b.native(built_in!("textureSize"), &[unit, level], all);
        let size = b.swizzle(size, lanes);
        b.convert(size, scalar)
    }

    fn sample(&self, b: &mut Builder, unit: Id) -> Id {
        use {Intrinsic::*, Operand::*};
        let (dimension, offset) = (self.texture.dimension, self.arg(Offset));
        let mut at = self.joined(b, &[Coordinates, Layer, Reference], Scalar::F32);
        let coordinates = self.arg(Coordinates).unwrap_or(at);

        // Shadow samplers of arrays and cubes lack some calls, but all have `textureGrad`.
        let gradients = match self.intrinsic {
            TextureSampleCompare if dimension.is_array() && offset.is_some() => {
                Some([Dpdx, Dpdy].map(|derivative| b.intrinsic(derivative, &[coordinates])))
            }
            TextureSampleCompareLevel if dimension != Dimension::D2 => {
                Some([b.zero(b.ty(coordinates)); 2])
            }
            _ => self.arg(Ddx).zip(self.arg(Ddy)).map(Into::into),
        };
        if self.intrinsic == TextureSampleBaseClampToEdge {
            let (half, one) = (b.number(Type::F32, 0.5), b.number(Type::F32, 1));
            let size = self.size(b, unit, &[0, 1], Scalar::F32);
            let low = b.binary(BinaryOp::Divide, half, size);
            let high = b.binary(BinaryOp::Subtract, one, low);
            at = b.intrinsic(Max, &[at, low]);
            at = b.intrinsic(Min, &[at, high]);
        }

        let mut args = vec![unit, at];
        let [plain, shifted] = match (gradients, self.intrinsic) {
            (Some(gradients), _) => {
                args.extend(gradients);
                [built_in!("textureGrad"), built_in!("textureGradOffset")]
            }
            (_, TextureSample | TextureSampleBias | TextureSampleCompare) => {
                [implicit!("texture"), implicit!("textureOffset")]
            }
            _ => {
                args.push(self.level(b, Lod, Scalar::F32));
                [built_in!("textureLod"), built_in!("textureLodOffset")]
            }
        };
        args.extend(offset.into_iter().chain(self.arg(Bias)));
        let ty = Type::of_lanes(Scalar::F32, if self.arg(Reference).is_some() { 1 } else { 4 });
        b.native(if offset.is_some() { shifted } else { plain }, &args, ty)
    }
}
