//! An entry reads the resource that it named, and pairs by its Rust types.

use crate::rig::*;
use typeshade::prelude::*;

#[shader(vertex)]
fn cover(#[builtin(vertex_index)] i: u32) -> Vec4 {
    vec4((i & 1) as f32 * 4.0 - 1.0, (i >> 1) as f32 * 4.0 - 1.0, 0.0, 1.0)
}

#[shader(fragment)]
fn fill(#[uniform(group = 0, binding = 0)] fill_color: &Vec4) -> Vec4 {
    *fill_color
}

#[shader(fragment)]
fn fs(#[uniform(group = 0, binding = 0)] line_color: &Vec4) -> Vec4 {
    *line_color
}

#[shader(vertex)]
fn shifted(#[uniform(group = 0, binding = 0)] offset: &Vec4) -> Vec4 {
    *offset
}

#[test]
fn two_names_for_one_slot_are_two_resources() {
    let module = module! { entries: [cover, fill, fs] }.unwrap();
    let own = Inputs::new().value("line_color", &Vec4::Z);
    for inputs in [own.clone().value("fill_color", &Vec4::X), own] {
        assert_draws(&module, Draw::new(UVec2::ONE, 3), &inputs, &[Vec4::Z]);
    }
    let clash = module! { entries: [shifted, fill] }.unwrap_err();
    assert_eq!(Vec::from_iter(clash.codes()), [Code::BindingClash]);
}

macro_rules! shapes {
    ($($shape:ident $varying:ident;)*) => {$(
        mod $shape {
            use typeshade::prelude::*;

            #[derive(Clone, Copy, GpuType)]
            pub struct Out {
                #[builtin(position)]
                clip: Vec4,
                #[location(0)]
                $varying: Vec2,
            }

            #[shader(vertex)]
            pub fn vs(#[location(0)] p: Vec4) -> Out {
                Out { clip: p, $varying: p.xy() }
            }

            #[shader(fragment)]
            pub fn fs(v: Out) -> Vec4 {
                v.$varying.xyxy()
            }
        }
    )*};
}

shapes! {
    line normal;
    road normal;
    circle corner;
}

#[derive(Clone, Copy, GpuType)]
struct Normal {
    #[location(0)]
    normal: Vec2,
}

#[shader(fragment)]
fn lit(v: Normal) -> Vec4 {
    v.normal.xyxy()
}

fn pairs(module: Module) -> Vec<Vec<usize>> {
    module.pipelines().iter().map(|pipeline| pipeline.entries().collect()).collect()
}

#[test]
fn a_fragment_entry_pairs_by_its_type() {
    let all = module! { entries: [line::vs, road::vs, circle::vs, line::fs, road::fs, circle::fs] };
    assert_eq!(pairs(all.unwrap()), [[0, 3], [1, 4], [2, 5]]);
    assert_eq!(
        pairs(module! { entries: [line::vs, circle::vs, lit] }.unwrap()),
        [vec![0, 2], vec![1]]
    );

    let error = module! { entries: [circle::vs, line::fs] }.unwrap_err();
    assert_eq!(Vec::from_iter(error.codes()), [Code::StageMismatch]);
    assert!(error.to_string().contains("`normal` in one, and `corner` in the other"), "{error}");
}
