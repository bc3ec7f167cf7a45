//! Structs and arrays keep their meaning when GLSL has them apart.

use super::import;
use crate::rig::*;
use typeshade::builder::*;
use typeshade::prelude::*;

/// Checks `element` on every driver, as it is and minified.
#[track_caller]
fn assert_gives(code: &str, inputs: &Inputs, expected: &[u32]) {
    for minifies in [false, true] {
        MINIFIES.set(minifies);
        assert_everywhere(&wgsl_kernel(code), inputs, expected);
    }
    MINIFIES.set(false);
}

fn listed(count: u32, item: impl Fn(u32) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_leaf_is_named_by_its_path() {
    let module = import(
        "struct Hit { t: f32, normal: vec3f }
        fn trace(from_: vec3f) -> Hit { return Hit(length(from_), normalize(from_)); }
        @fragment fn fs(@location(0) at: vec3f) -> @location(0) vec3f {
            var hit = trace(at);
            hit.t += 1.0;
            return hit.normal * hit.t;
        }",
    );
    let text = module.glsl().unwrap().fragment;
    assert!(text.contains("out float result_t, out vec3 result_normal)"), "{text}");
    assert!(text.contains("return hit_normal * hit_t;"), "{text}");
}

#[test]
fn a_value_is_what_its_variable_held_when_it_was_read() {
    let code = "
        struct Row { cells: array<u32, 20>, tag: u32 }
        var<private> kept: array<Row, 2>;
        fn spoil() { kept[0].cells[1] = 99; kept[0].tag = 99; }
        fn both(copy: Row, place: ptr<function, Row>) -> u32 {
            (*place).cells[1] = 99;
            return copy.cells[1];
        }
        fn element(i: u32) -> u32 {
            var rows: array<Row, 2>;
            rows[0].cells[1] = 1;
            rows[1].cells[1] = 2;
            rows[1].tag = 3;
            kept = rows;
            let before = kept[0];
            spoil();
            rows = array(rows[1], rows[0]);
            var one = rows[0];
            let first = one;
            var sum = 0u;
            for (var pass_ = 0; pass_ < 2; pass_++) {
                sum += first.cells[i & 1] + first.tag;
                one.tag += 10;
                one.cells[0] += 10;
            }
            let passed = both(one, &one);
            return array(before.cells[i + 1] + before.tag, rows[1].cells[i], sum, passed, one.cells[1])[i];
        }";
    assert_gives(code, &Inputs::new(), &[1, 1, 6, 2, 99]);
}

#[test]
fn a_local_array_starts_afresh_at_each_call_and_each_pass() {
    let code = "
        fn counts(at: u32) -> array<array<u32, 6>, 6> {
            var grid: array<array<u32, 6>, 6>;
            grid[at][5 - at] += at + 1;
            return grid;
        }
        fn element(i: u32) -> u32 {
            let first = counts(i);
            let second = counts(i + 1);
            var sum = first[i][5 - i] * 100 + second[i][5 - i] * 10;
            for (var pass_ = 0u; pass_ < 3; pass_++) {
                var small: array<u32, 3>;
                small[i] += 1;
                sum += small[i];
            }
            return sum;
        }";
    assert_gives(code, &Inputs::new(), &[103, 203, 303]);
}

#[test]
fn tables_of_any_length_hold_floats_matrices_and_structs() {
    for length in [3, 40] {
        let entries = listed(length, |at| {
            format!("Entry({at}.5, mat2x3f(0, 0, 0, 0, {at}, 0), array({at}, -{at}), {})", at == 1)
        });
        let code = format!(
            "struct Entry {{ weight: f32, turn: mat2x3f, pair: array<i32, 2>, is_one: bool }}
            const TABLE = array({entries});
            var<private> copy = TABLE;
            fn sum(all: array<Entry, {length}>, i: u32) -> u32 {{
                let entry = all[i];
                return u32(entry.weight * 2 + entry.turn[1].y * 10) + u32(entry.pair[i & 1] * 100 + 1000);
            }}
            fn element(i: u32) -> u32 {{
                copy[2].weight += 1;
                return sum(TABLE, i) + sum(copy, i) * 10000 + u32(TABLE[i].is_one);
            }}"
        );
        assert_gives(&code, &Inputs::new(), &[1001_1001, 913_0914, 1227_1225]);
    }
}

#[test]
fn structs_nest_as_deep_as_in_wgsl() {
    let levels = (1..=6).map(|at| format!("struct S{at} {{ a: u32, b: array<S{}, 1> }}", at - 1));
    let path = ".b[i - i]".repeat(6);
    let code = format!(
        "struct S0 {{ a: u32 }} {}
        fn same(deep: S6) -> S6 {{ return deep; }}
        fn element(i: u32) -> u32 {{ var deep: S6; deep{path}.a = i + 5; return same(deep){path}.a; }}",
        String::from_iter(levels)
    );
    assert_gives(&code, &Inputs::new(), &[5, 6]);
}

#[test]
fn a_function_takes_more_leaves_than_webgl2_has_parameters() {
    let code = format!(
        "struct Wide {{ {} }}
        fn bumped(wide: Wide, total: ptr<function, Wide>) -> Wide {{
            var copy = wide;
            copy.m149 += 1;
            (*total).m7 += wide.m149;
            return copy;
        }}
        fn bump_once(start: u32) -> u32 {{
            var wide: Wide;
            var total: Wide;
            wide.m149 = start;
            return bumped(wide, &total).m149;
        }}
        fn through(start: u32) -> u32 {{ return bump_once(start); }}
        fn element(i: u32) -> u32 {{
            var wide: Wide;
            var total: Wide;
            wide.m149 = i + 1;
            let other = through(7);
            let once = bumped(wide, &total);
            let twice = bumped(once, &total);
            return once.m149 + twice.m149 * 10 + total.m7 * 100 + other * 1000;
        }}",
        listed(150, |at| format!("m{at}: u32"))
    );
    assert_gives(&code, &Inputs::new(), &[8332, 8543]);
}

#[test]
fn a_uniform_is_copied_member_by_member() {
    let code = "
        struct Lamp { at: vec4u, more: array<vec4u, 2> }
        @group(0) @binding(0) var<uniform> lamps: array<Lamp, 2>;
        @group(0) @binding(1) var<uniform> grid: array<array<vec4u, 3>, 2>;
        fn pick(all: array<Lamp, 2>, row: array<vec4u, 3>, i: u32) -> u32 {
            return all[i].more[1].y * 100 + row[i + 1].z;
        }
        fn element(i: u32) -> u32 { return pick(lamps, grid[i], i); }";
    let words: [u32; 24] = std::array::from_fn(|at| at as u32);
    assert_gives(code, &Inputs::new().slice("lamps", &words).slice("grid", &words), &[906, 2122]);
}

#[derive(Clone, Copy, GpuType)]
struct Paint {
    color: Vec4,
    weights: [f32; 2],
}

fn with_raw(text: &str) -> Module {
    let mut m = ModuleBuilder::new();
    full_screen(&mut m);
    m.fragment("fs", || {
        let paint = var("paint", Paint { color: Vec4::ONE, weights: [2.0, 3.0] });
        raw(&[(Wgsl::ID, text), (GlslEs300::ID, text)], &[paint.into(), paint.get().into()]);
        field!(paint.color).get()
    });
    m.finish().unwrap()
}

#[test]
fn a_raw_statement_reaches_the_members_of_a_struct() {
    let module = with_raw("$0.weights[1] = 5.0; $0.color.x = $0.weights[1] * $1.weights[1];");
    assert_draws(&module, Draw::new(UVec2::ONE, 3), &Inputs::new(), &[vec4(15.0, 1.0, 1.0, 1.0)]);

    let whole = with_raw("$0 = $1;");
    valid_wgsl(&whole);
    let error = whole.glsl().unwrap_err();
    assert_eq!(error.codes().next(), Some(Code::BadRawStatement));
    assert_eq!(whole.diagnose(&GlslEs300::default()).into_result(), Err(error));
}

#[test]
fn copies_that_would_make_a_vast_text_are_refused() {
    let mut b = typeshade::build::Builder::new();
    let wide = (0..13).fold(typeshade::ir::Type::F32, |half, _| {
        b.structure("Pair", ["a", "b"].map(|name| typeshade::ir::Member::new(name, half)).into())
    });
    b.begin_function("fs");
    let mut variable = b.var_zeroed("wide", wide);
    for _ in 0..1000 {
        let value = b.load(variable);
        variable = b.var("wide", value);
    }
    b.end_entry(typeshade::ir::Stage::Fragment, None, [typeshade::ir::Extent::Fixed(1); 3], false);
    let error = b.finish().unwrap().glsl().unwrap_err();
    assert_eq!(error.codes().next(), Some(Code::TooLarge));
}
