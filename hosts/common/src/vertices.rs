//! Where the attributes of a vertex entry lie in a buffer of Rust values.

use crate::{Interface, misfit};
use typeshade_core::data::GpuType;
use typeshade_core::ir::{Scalar, Stage};
use typeshade_core::reflect::{Attribute, Layout, Shape};
use typeshade_core::{Error, Report};

/// One vertex buffer of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VertexLayout {
    /// Bytes from one value to the next.
    pub stride: u32,
    /// Whether each value is for an instance rather than a vertex.
    pub per_instance: bool,
    /// The attributes in it, each with its offset.
    pub attributes: Vec<(Attribute, u32)>,
}

impl VertexLayout {
    /// The same layout, with a value for each instance.
    #[must_use]
    pub fn per_instance(self) -> Self {
        Self { per_instance: true, ..self }
    }
}

impl Interface {
    /// A buffer of structs. Each field gives the attribute of its name, if there is one.
    pub fn vertices<T: GpuType>(&self) -> Result<VertexLayout, Error> {
        let layout = Layout::of_type::<T>()?;
        self.layout(&layout, |name| {
            layout.member(name).map(|member| (&*member.layout, member.offset))
        })
    }

    /// A buffer of scalars or vectors, for the attribute with this name.
    pub fn attribute<T: GpuType>(&self, name: &str) -> Result<VertexLayout, Error> {
        let layout = Layout::of_type::<T>()?;
        self.layout(&layout, |wanted| (wanted == name).then_some((&*layout, 0)))
    }

    fn layout<'a>(
        &self,
        whole: &Layout,
        part: impl Fn(&str) -> Option<(&'a Layout, u32)>,
    ) -> Result<VertexLayout, Error> {
        let (entry, mut attributes) = (self.entry(Stage::Vertex)?, Vec::new());
        for attribute in &entry.inputs {
            let (Attribute { name, scalar, lanes, .. }, Some((given, offset))) =
                (attribute, part(&attribute.name))
            else {
                continue;
            };
            let held = |scalar| if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
            if !matches!(given.shape, Shape::Lanes { scalar: s, lanes: l } if (held(s), l) == (held(*scalar), *lanes))
            {
                return Err(misfit(format!(
                    "attribute `{name}` has {lanes} of `{scalar}`, and is given `{}`",
                    given.ty
                ))
                .into());
            }
            attributes.push((attribute.clone(), offset));
        }
        if attributes.is_empty() {
            return Err(
                misfit(format!("`{}` gives no attribute of `{}`", whole.ty, entry.name)).into()
            );
        }
        Ok(VertexLayout { stride: whole.stride(), per_instance: false, attributes })
    }

    /// Fails unless these buffers give each attribute once.
    pub fn check_vertices<'a>(
        &self,
        layouts: impl Iterator<Item = &'a VertexLayout> + Clone,
    ) -> Result<(), Error> {
        let problems = self.entry(Stage::Vertex)?.inputs.iter().filter_map(|input| {
            let count = layouts
                .clone()
                .flat_map(|layout| &layout.attributes)
                .filter(|given| given.0 == *input)
                .count();
            (count != 1).then(|| {
                misfit(format!("{count} vertex buffers give the attribute `{}`", input.name))
            })
        });
        Report::from(problems.collect::<Vec<_>>()).into_result()
    }
}
