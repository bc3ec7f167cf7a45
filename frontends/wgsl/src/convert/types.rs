//! Types, and the roles of inputs and outputs.

use super::*;
use naga::{ScalarKind, TypeInner};

pub(crate) fn stage(stage: naga::ShaderStage) -> Option<Stage> {
    match stage {
        naga::ShaderStage::Vertex => Some(Stage::Vertex),
        naga::ShaderStage::Fragment => Some(Stage::Fragment),
        naga::ShaderStage::Compute => Some(Stage::Compute),
        _ => None,
    }
}

macro_rules! storage_format {
    ($($variant:ident $_name:literal $_scalar:ident $_tier:literal $_read_write:literal,)*) => {
        fn storage_format(format: naga::StorageFormat) -> Option<StorageFormat> {
            match format {
                $(naga::StorageFormat::$variant => Some(StorageFormat::$variant),)*
                _ => None,
            }
        }
    };
}
typeshade_core::with_storage_formats!(storage_format);

impl Converter<'_> {
    /// Reports one that WebGPU lacks, and gives `None`.
    pub(super) fn scalar(&mut self, naga::Scalar { kind, width }: naga::Scalar) -> Option<Scalar> {
        Some(match (kind, width) {
            (ScalarKind::Bool, _) => Scalar::Bool,
            (ScalarKind::Sint, 4) => Scalar::I32,
            (ScalarKind::Uint, 4) => Scalar::U32,
            (ScalarKind::Float, 4) => Scalar::F32,
            (ScalarKind::Float, 2) => Scalar::F16,
            _ => {
                self.refuse(format!(
                    "{}-bit {}",
                    width * 8,
                    if kind == ScalarKind::Float { "floats" } else { "integers" }
                ));
                return None;
            }
        })
    }

    /// For a pointer, the type of what it points to.
    pub(super) fn ty(&mut self, handle: naga::Handle<naga::Type>) -> Type {
        self.types.get(&handle).copied().unwrap_or_else(|| {
            let ty = self.new_type(handle).unwrap_or(Type::Invalid);
            self.types.insert(handle, ty);
            ty
        })
    }

    fn new_type(&mut self, handle: naga::Handle<naga::Type>) -> Option<Type> {
        let naga::Type { name, inner } = &self.module.types[handle];
        let lacking = match *inner {
            TypeInner::Scalar(scalar) | TypeInner::ValuePointer { size: None, scalar, .. } => {
                return self.scalar(scalar).map(Type::Scalar);
            }
            TypeInner::Vector { size, scalar }
            | TypeInner::ValuePointer { size: Some(size), scalar, .. } => {
                return Some(Type::Vector(self.scalar(scalar)?, size.into()));
            }
            TypeInner::Matrix { columns, rows, scalar } => {
                return Some(Type::Matrix {
                    scalar: self.scalar(scalar)?,
                    columns: columns.into(),
                    rows: rows.into(),
                });
            }
            TypeInner::Atomic(scalar) if scalar.kind != ScalarKind::Float => {
                return self.scalar(scalar).map(Type::Atomic);
            }
            TypeInner::Pointer { base, .. } => return Some(self.ty(base)),
            TypeInner::Array { .. } | TypeInner::Struct { .. } => {
                return Some(self.aggregate(handle, name.as_deref().unwrap_or_default()));
            }
            TypeInner::Sampler { comparison } => return Some(Type::Sampler { comparison }),
            TypeInner::Image { dim, arrayed, class } => {
                match texture(dim, arrayed, class).filter(|texture| texture.exists()) {
                    Some(texture) => return Some(Type::Texture(texture)),
                    None => "texture of this shape, format or access",
                }
            }
            TypeInner::Atomic(_) => "atomic floats",
            TypeInner::BindingArray { .. } => "binding arrays",
            TypeInner::CooperativeMatrix { .. } => "cooperative matrices",
            TypeInner::AccelerationStructure { .. }
            | TypeInner::RayQuery { .. }
            | TypeInner::HitObject => "ray queries",
        };
        self.refuse(lacking);
        None
    }

    fn aggregate(&mut self, handle: naga::Handle<naga::Type>, name: &str) -> Type {
        // Before the recursion, which a long chain of structs would make deep.
        let within = typeshade_core::limits::check(
            "levels of nested types",
            self.depth,
            typeshade_core::limits::TYPE_DEPTH,
        );
        if let Err(problem) = within {
            self.b.report(problem);
            return Type::Invalid;
        }
        self.depth += 1;
        let ty = match self.module.types[handle].inner {
            TypeInner::Array { base, size, .. } => {
                let (element, length) = (
                    self.ty(base),
                    match size {
                        naga::ArraySize::Constant(length) => Some(Extent::Fixed(length.get())),
                        naga::ArraySize::Pending(length) => {
                            Some(Extent::Override(self.overrides[&length]))
                        }
                        naga::ArraySize::Dynamic => None,
                    },
                );
                self.b.array(element, length)
            }
            TypeInner::Struct { ref members, .. } => {
                let members = members.iter().enumerate().map(|(at, member)| {
                    // naga gives the exponent of an `f16` 16 bits.
                    if name.starts_with("__frexp") && at == 1 {
                        return Member::new("exp", self.ty(members[0].ty).with_scalar(Scalar::I32));
                    }
                    let [align, size] =
                        self.parsed.layout.get(&(name.to_owned(), at)).copied().unwrap_or_default();
                    let io =
                        member.binding.as_ref().and_then(|binding| self.role(binding, member.ty));
                    Member {
                        io,
                        align,
                        size,
                        ..Member::new(
                            member.name.as_deref().unwrap_or_default(),
                            self.ty(member.ty),
                        )
                    }
                });
                let members = members.collect();
                // The results of `modf` and its kin have names that start with `__`.
                self.b.structure(name.strip_prefix("__").unwrap_or(name), members)
            }
            _ => Type::Invalid,
        };
        self.depth -= 1;
        ty
    }

    pub(super) fn role(
        &mut self,
        binding: &naga::Binding,
        ty: naga::Handle<naga::Type>,
    ) -> Option<Io> {
        use naga::{Binding, Interpolation as How, Sampling};
        let lacking = match *binding {
            Binding::BuiltIn(naga::BuiltIn::Position { invariant: true }) => {
                return Some(Io::InvariantPosition);
            }
            Binding::BuiltIn(theirs) => match built_in(theirs) {
                Some(ours) => return Some(ours.into()),
                None => format!("built-in value `{theirs:?}`"),
            },
            Binding::Location { per_primitive: true, .. }
            | Binding::Location { interpolation: Some(How::PerVertex), .. } => {
                "per-vertex or per-primitive inputs".into()
            }
            Binding::Location { blend_src: Some(source), .. } => {
                return Some(Io::BlendSource(source));
            }
            Binding::Location { location, interpolation, sampling, .. } => {
                let how = match (interpolation, sampling) {
                    (Some(How::Flat), Some(Sampling::Either)) => Interpolation::FlatEither,
                    (Some(How::Flat), _) => Interpolation::Flat,
                    (Some(How::Linear), Some(Sampling::Centroid)) => Interpolation::LinearCentroid,
                    (Some(How::Linear), Some(Sampling::Sample)) => Interpolation::LinearSample,
                    (Some(How::Linear), _) => Interpolation::Linear,
                    (_, Some(Sampling::Centroid)) => Interpolation::PerspectiveCentroid,
                    (_, Some(Sampling::Sample)) => Interpolation::PerspectiveSample,
                    _ => return Some(Io::Location(location)),
                };
                // As a Rust struct with the same attributes has it, so that the two are one type.
                let is_default = Io::Location(location).interpolation(self.ty(ty)) == how;
                return Some(if is_default {
                    Io::Location(location)
                } else {
                    Io::Interpolated(location, how)
                });
            }
        };
        self.refuse(lacking);
        None
    }
}

fn built_in(built_in: naga::BuiltIn) -> Option<BuiltIn> {
    use naga::BuiltIn as Theirs;
    macro_rules! alike {
        ($($name:ident)*) => {
            match built_in {
                $(Theirs::$name => BuiltIn::$name,)*
                Theirs::Position { .. } => BuiltIn::Position,
                Theirs::WorkGroupId => BuiltIn::WorkgroupId,
                Theirs::NumWorkGroups => BuiltIn::NumWorkgroups,
                _ => return None,
            }
        };
    }
    Some(alike! {
        VertexIndex InstanceIndex ClipDistances ViewIndex FrontFacing FragDepth PrimitiveIndex
        SampleIndex SampleMask GlobalInvocationId LocalInvocationId LocalInvocationIndex
        SubgroupInvocationId SubgroupSize SubgroupId NumSubgroups
    })
}

fn texture(
    dimension: naga::ImageDimension,
    arrayed: bool,
    class: naga::ImageClass,
) -> Option<Texture> {
    use naga::{ImageClass as Class, ImageDimension::*, StorageAccess as May};
    let dimension = match (dimension, arrayed) {
        (D1, false) => Dimension::D1,
        (D2, false) => Dimension::D2,
        (D2, true) => Dimension::D2Array,
        (D3, false) => Dimension::D3,
        (Cube, false) => Dimension::Cube,
        (Cube, true) => Dimension::CubeArray,
        _ => return None,
    };
    let channel = |kind| match kind {
        ScalarKind::Sint => Scalar::I32,
        ScalarKind::Uint => Scalar::U32,
        _ => Scalar::F32,
    };
    let class = match class {
        Class::Sampled { kind, multi: false } => TextureClass::Sampled(channel(kind)),
        Class::Sampled { kind, .. } => TextureClass::Multisampled(channel(kind)),
        Class::Depth { multi: false } => TextureClass::Depth,
        Class::Depth { .. } => TextureClass::DepthMultisampled,
        Class::External => TextureClass::External,
        Class::Storage { format, access } => {
            let ways = [
                (May::LOAD, Access::Read),
                (May::STORE, Access::Write),
                (May::LOAD | May::STORE, Access::ReadWrite),
            ];
            TextureClass::Storage(
                storage_format(format)?,
                ways.into_iter().find(|way| way.0 == access)?.1,
            )
        }
    };
    Some(Texture { dimension, class })
}
