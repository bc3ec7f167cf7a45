//! Wraps each array inside an array in a struct, since GLSL ES 3.00 has no arrays of arrays.

use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::passes::retype::{self, Holding};

struct InStruct;

impl Holding for InStruct {
    fn wrap(&self, b: &mut Builder, value: Id, held: Type) -> Id {
        b.construct(held, &[value])
    }

    fn unwrap(&self, b: &mut Builder, held: Id, _: Type) -> Id {
        b.part(held, 0)
    }
}

pub(super) fn run(b: &mut Builder) {
    let program = b.program();
    let is_nested = |array: &Array| matches!(array.element, Type::Array(_));
    if !program.types.arrays.items().iter().any(is_nested) {
        return;
    }
    for ty in Reach::of(program, &program.entries).types {
        if let Type::Array(array) = ty
            && is_nested(&b.program().types.arrays[array])
        {
            let inner = b.program().types.arrays[array].element;
            // Named by its type, as a stage that is written apart must name it alike.
            let name =
                b.program().types.name(inner).replace(['<', ','], "_").replace(['>', ' '], "");
            let row = b.structure(&name, vec![Member::new("items", inner)]);
            b.program_mut().types.set_element(array, row);
        }
    }
    retype::mend(b, &InStruct, |_, inst| matches!(inst.ty, Type::Array(_)));
}
