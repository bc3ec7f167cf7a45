//! Matching the fields of a buffer's elements with the attributes of a vertex entry.

use crate::device::Attribute;
use typeshade_core::ir::{VertexAttribute, VertexInput, VertexLayout};
use typeshade_core::{Diagnostic, problem};

/// Where a buffer with some layout has each attribute of a parameter. Fields go by name.
///
/// A parameter that is one scalar or vector takes whole elements, or the field with its own name.
pub(super) fn attributes(
    input: &VertexInput,
    given: &VertexLayout,
) -> Result<Vec<Attribute>, Diagnostic> {
    let name = &input.name;
    let attribute = |(wanted, &location): (&VertexAttribute, &u32)| {
        let path = if wanted.path.is_empty() { name } else { &wanted.path };
        let is_it = |field: &&VertexAttribute| field.path == wanted.path || field.path == *path;
        let Some(field) = given.attributes.iter().find(is_it) else {
            return Err(problem!(BadResource, "the vertices for `{name}` have no field `{path}`"));
        };
        if !field.format.component.gives(wanted.scalar) || field.lanes != wanted.lanes {
            let VertexAttribute { lanes, scalar, .. } = wanted;
            return Err(problem!(
                BadResource,
                "`{path}` has {lanes} of `{scalar}`, and is given {} of `{}`",
                field.lanes,
                field.scalar
            ));
        }
        let is_aligned = field.offset.is_multiple_of(field.format.size().min(4))
            && given.stride.is_multiple_of(4)
            && field.offset + field.format.size() <= given.stride;
        if !is_aligned {
            let problem =
                problem!(BadResource, "`{path}` is not aligned as a vertex attribute must be");
            return Err(problem.help("make the buffer with `vertices`"));
        }
        Ok(Attribute { location, format: field.format, offset: field.offset })
    };
    input.layout.attributes.iter().zip(&input.locations).map(attribute).collect()
}
