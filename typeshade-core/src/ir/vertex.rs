//! Where the attributes of a vertex lie in a vertex buffer.

use super::{Io, Scalar, Type, Types};
use crate::Diagnostic;
use crate::diagnostic::problem;

/// No device reads more bytes than this for one vertex.
const LONGEST_STRIDE: u32 = 2048;

named! {
    /// How one lane of a vertex attribute is stored.
    pub enum Component {
        Uint8 "Uint8",
        Sint8 "Sint8",
        Unorm8 "Unorm8",
        Snorm8 "Snorm8",
        Uint16 "Uint16",
        Sint16 "Sint16",
        Unorm16 "Unorm16",
        Snorm16 "Snorm16",
        Float16 "Float16",
        Uint32 "Uint32",
        Sint32 "Sint32",
        Float32 "Float32",
        /// All four lanes share one word.
        Unorm10_10_10_2 "Unorm10_10_10_2",
    }
}

impl Component {
    /// The bytes that a lane takes. The lanes of the one packed format average to one.
    pub fn size(self) -> u32 {
        use Component::*;
        match self {
            Uint8 | Sint8 | Unorm8 | Snorm8 | Unorm10_10_10_2 => 1,
            Uint16 | Sint16 | Unorm16 | Snorm16 | Float16 => 2,
            Uint32 | Sint32 | Float32 => 4,
        }
    }

    /// Whether a shader can read it as this type.
    pub fn gives(self, scalar: Scalar) -> bool {
        match self {
            Self::Uint8 | Self::Uint16 | Self::Uint32 => {
                matches!(scalar, Scalar::U32 | Scalar::Bool)
            }
            Self::Sint8 | Self::Sint16 | Self::Sint32 => scalar == Scalar::I32,
            _ => scalar.is_float(),
        }
    }
}

/// One of WebGPU's vertex formats, such as `Unorm8x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct VertexFormat {
    /// How each lane is stored.
    pub component: Component,
    /// How many lanes are stored.
    pub lanes: u8,
}

impl VertexFormat {
    /// The format that holds every value of a scalar or a vector.
    pub fn exact(scalar: Scalar, lanes: u8) -> Self {
        let component = match scalar {
            Scalar::Bool | Scalar::U32 => Component::Uint32,
            Scalar::I32 => Component::Sint32,
            Scalar::F32 => Component::Float32,
            Scalar::F16 => Component::Float16,
        };
        let lanes = if (scalar, lanes) == (Scalar::F16, 3) { 4 } else { lanes };
        Self { component, lanes }
    }

    /// The bytes that it takes.
    pub fn size(self) -> u32 {
        self.component.size() * u32::from(self.lanes)
    }
}

/// A scalar or a vector inside a value, which is one attribute if the value is a vertex.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct VertexAttribute {
    /// The way to it, such as `color`, or `model_2` for a column. Empty if it is the whole value.
    pub path: String,
    /// The type of each lane in the shader.
    pub scalar: Scalar,
    /// How many lanes the shader has.
    pub lanes: u8,
    /// How it is stored.
    pub format: VertexFormat,
    /// Bytes from the start of the vertex.
    pub offset: u32,
    /// How many of the value's scalars come before it.
    pub first_scalar: u32,
}

/// How a buffer holds vertices of one type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct VertexLayout {
    /// Bytes from one vertex to the next.
    pub stride: u32,
    /// The attributes, in the order of the type's fields. A built-in value is none.
    pub attributes: Vec<VertexAttribute>,
}

/// A parameter of a vertex entry, which one vertex buffer gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct VertexInput {
    /// The parameter's name.
    pub name: String,
    /// Whether the buffer has a value for each instance, and not for each vertex.
    pub per_instance: bool,
    /// The packed layout of the parameter's type.
    pub layout: VertexLayout,
    /// The location of each attribute.
    pub locations: Vec<u32>,
}

/// A scalar or a vector inside a value, with what its author said of it.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// See [`VertexAttribute::path`].
    pub path: String,
    /// Its type.
    pub ty: Type,
    /// Its role. The columns of a matrix take the locations from the matrix's on.
    pub io: Option<Io>,
    format: Option<VertexFormat>,
    /// Its place in the layout of a storage buffer.
    offset: u32,
}

impl Leaf {
    /// Whether a value of this type is a leaf.
    pub fn is_one(ty: Type) -> bool {
        ty.lanes().is_some() || matches!(ty, Type::U64 | Type::Atomic(_))
    }

    /// Every leaf of a value that has the role `io`, in order.
    pub fn all(types: &Types, ty: Type, io: Option<Io>) -> Result<Vec<Self>, Diagnostic> {
        let facts = types.facts(ty);
        if facts.size > LONGEST_STRIDE || facts.runtime_sized {
            return Err(problem!(BadInterface, "`{}` is too large for a vertex", types.name(ty)));
        }
        let mut leaves = Vec::new();
        Self { path: String::new(), ty, io, format: None, offset: 0 }.split(types, &mut leaves);
        Ok(leaves)
    }

    /// The vector that an array of two to four numbers is read as.
    pub fn vector_for(types: &Types, ty: Type) -> Option<Type> {
        match (ty, types.part_count(ty)?, types.part(ty, 0)) {
            (Type::Array(_), count @ 2..=4, Type::Scalar(scalar)) if scalar != Scalar::F16 => {
                Some(Type::Vector(scalar, count as u8))
            }
            _ => None,
        }
    }

    fn split(mut self, types: &Types, leaves: &mut Vec<Self>) {
        self.ty = Self::vector_for(types, self.ty).unwrap_or(self.ty);
        if Self::is_one(self.ty) {
            return leaves.push(self);
        }
        let first = leaves.len();
        let fields = types.declaration(self.ty).filter(|declared| !declared.is_enum());
        for (at, ty) in (0..).zip(types.parts(self.ty)) {
            let member = match self.ty {
                Type::Struct(handle) => Some(&types.structs[handle].members[at as usize]),
                _ => None,
            };
            let name = member.map_or_else(|| at.to_string(), |member| member.name.to_string());
            let field = fields.and_then(|declared| declared.variants[0].fields.get(at as usize));
            let following = self.io.and_then(Io::location).map(|location| {
                Io::Location(location.saturating_add((leaves.len() - first) as u32))
            });
            let part = Self {
                path: if self.path.is_empty() { name } else { format!("{}_{name}", self.path) },
                ty,
                io: member.and_then(|member| member.io).or(following),
                format: field.and_then(|field| field.format).or(self.format),
                offset: self.offset + types.offset(self.ty, at),
            };
            part.split(types, leaves);
        }
    }

    /// Whether a vertex buffer gives it.
    pub fn is_attribute(&self) -> bool {
        self.io.and_then(Io::built_in).is_none()
    }

    fn lanes(&self) -> (Scalar, u8) {
        match self.ty {
            Type::Atomic(scalar) => (scalar, 1),
            // What is left is a `u64`.
            ty => ty.lanes().filter(|_| ty != Type::U64).unwrap_or((Scalar::U32, 2)),
        }
    }
}

impl VertexLayout {
    /// The layout that a storage buffer has, which is also that of a kernel's result.
    pub fn stored(types: &Types, ty: Type) -> Result<Self, Diagnostic> {
        let facts = types.facts(ty);
        let attributes = attributes(&Leaf::all(types, ty, None)?, |_| None);
        Ok(Self { stride: facts.size.next_multiple_of(facts.align), attributes })
    }

    /// The layout in which each field has its declared format, with nothing between them.
    pub fn packed(types: &Types, ty: Type) -> Result<Self, Diagnostic> {
        let mut attributes = attributes(&Leaf::all(types, ty, None)?, |leaf| leaf.format);
        let mut end = 0;
        // The most strictly aligned go first, so that none needs padding.
        for align in [4, 2, 1] {
            for attribute in attributes.iter_mut().filter(|one| one.format.size().min(4) == align) {
                attribute.offset = end;
                end += attribute.format.size();
            }
        }
        for VertexAttribute { path, scalar, lanes, format, .. } in &attributes {
            if !format.component.gives(*scalar) || format.lanes < *lanes {
                return Err(problem!(
                    BadInterface,
                    "`{path}` of `{}` has {lanes} of `{scalar}`, which {} of `{}` cannot hold",
                    types.name(ty),
                    format.lanes,
                    format.component
                ));
            }
        }
        Ok(Self { stride: end.next_multiple_of(4), attributes })
    }
}

fn attributes(
    leaves: &[Leaf],
    format: impl Fn(&Leaf) -> Option<VertexFormat>,
) -> Vec<VertexAttribute> {
    let mut attributes = Vec::new();
    let mut first_scalar = 0;
    for leaf in leaves {
        let (scalar, lanes) = leaf.lanes();
        if leaf.is_attribute() {
            attributes.push(VertexAttribute {
                path: leaf.path.clone(),
                scalar,
                lanes,
                format: format(leaf).unwrap_or(VertexFormat::exact(scalar, lanes)),
                offset: leaf.offset,
                first_scalar,
            });
        }
        first_scalar += u32::from(lanes);
    }
    attributes
}
