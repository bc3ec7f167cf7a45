//! The uniformity analysis: against Tint, and as an author meets it.

use crate::rig::{ask_tint, tint, valid};
use crate::{Choices, check, choices};
use std::cell::Cell;
use typeshade::builder::*;
use typeshade::import::Source;
use typeshade::prelude::*;

/// Writes functions in which most things are uniform, so that about half the programs pass.
struct Writer {
    choices: Choices,
    is_compute: bool,
    /// How many helpers there are to call.
    helpers: usize,
    names: usize,
    /// Whether this is a helper, which returns a value.
    returns: bool,
    lets: Vec<String>,
}

impl Writer {
    fn value(&mut self, depth: u32) -> String {
        match self.choices.below(if depth == 0 { 13 } else { 20 }) {
            0..3 => "same".into(),
            3..9 => {
                self.choices.of(&["a", "b", "pair.x", "pair[same & 1]", "(*p)", "table[0]"]).into()
            }
            9..12 => self.choices.of(&self.lets),
            12 if self.is_compute => self
                .choices
                .of(&[
                    "own",
                    "tile[1]",
                    "atomicAdd(&counter, 1)",
                    "workgroupUniformLoad(&tile[same & 1])",
                    "arrayLength(&written)",
                ])
                .into(),
            12 => self
                .choices
                .of(&[
                    "own",
                    "written[0]",
                    "textureDimensions(image).x",
                    "u32(dpdx(f32(same)))",
                    "textureLoad(scratch, vec2(same)).x",
                ])
                .into(),
            13..16 => format!("({} + {})", self.value(depth - 1), self.value(depth - 1)),
            16 => format!("table[{}]", self.value(depth - 1)),
            17 => format!("u32({})", self.condition(depth - 1)),
            _ if self.helpers == 0 => "b".into(),
            _ => format!(
                "helper{}({}, {})",
                self.choices.below(self.helpers),
                self.value(depth - 1),
                self.choices.of(&["&a", "&b", "p"])
            ),
        }
    }

    /// Never a constant, which we would prune and Tint would not.
    fn condition(&mut self, depth: u32) -> String {
        let test = format!("({} > same)", self.value(depth));
        match self.choices.below(6) {
            4 => format!("({test} && ({} > same))", self.value(depth)),
            5 => format!("({test} || ({} > same))", self.value(depth)),
            _ => test,
        }
    }

    fn block(&mut self, depth: u32, jumps: &[&str]) -> String {
        let known = self.lets.len();
        let mut text: String = (0..self.choices.below(2 + depth as usize * 2))
            .map(|_| self.statement(depth, jumps) + "\n")
            .collect();
        if depth < 3 && !jumps.is_empty() && self.choices.one_in(3) {
            text += &match self.choices.of(jumps) {
                "return" if self.returns => format!("return {};", self.value(1)),
                jump => format!("{jump};"),
            };
        }
        self.lets.truncate(known);
        text
    }

    fn statement(&mut self, depth: u32, jumps: &[&str]) -> String {
        let in_loop = [jumps, &["break", "continue"]].concat();
        match self.choices.below(if depth == 0 { 8 } else { 14 }) {
            0..4 => format!(
                "{} = {};",
                self.choices.of(&["a", "b", "pair.x", "pair[a & 1]", "*p"]),
                self.value(2)
            ),
            4 => format!("pair = vec2({});", self.value(1)),
            5 => {
                let value = self.value(2);
                self.names += 1;
                self.lets.push(format!("named{}", self.names));
                format!("let named{} = {value};", self.names)
            }
            6 | 7 if self.is_compute => self
                .choices
                .of(&[
                    "workgroupBarrier();",
                    "storageBarrier();",
                    "_ = subgroupAdd(a);",
                    "_ = subgroupShuffleXor(same, b);",
                    "_ = workgroupUniformLoad(&tile[b & 1]);",
                ])
                .into(),
            6 | 7 => self
                .choices
                .of(&[
                    "_ = fwidth(f32(a));",
                    "_ = textureSample(image, smooth_, vec2f());",
                    "_ = textureSampleLevel(image, smooth_, vec2f(), 0);",
                    "discard;",
                    "_ = quadSwapX(a);",
                ])
                .into(),
            8 => format!("if {} {{ {} }}", self.condition(1), self.block(depth - 1, jumps)),
            9 => format!(
                "if {} {{ {} }} else {{ {} }}",
                self.condition(1),
                self.block(depth - 1, jumps),
                self.block(depth - 1, jumps)
            ),
            10 => {
                let inner = [jumps, &["break"]].concat();
                format!(
                    "switch {} {{ case 1, 2: {{ {} }} default: {{ {} }} }}",
                    self.value(1),
                    self.block(depth - 1, &inner),
                    self.block(depth - 1, &inner)
                )
            }
            // Not `while`, for which Tint departs from the specification.
            11 => {
                format!("for (; {};) {{ {} }}", self.condition(1), self.block(depth - 1, &in_loop))
            }
            12 => format!(
                "for (; {}; a += {}) {{ {} }}",
                self.condition(0),
                self.value(0),
                self.block(depth - 1, &in_loop)
            ),
            _ => format!(
                "loop {{ {{ {} }} continuing {{ {} break if {}; }} }}",
                self.block(depth - 1, &in_loop),
                self.block(0, &[]),
                self.condition(0)
            ),
        }
    }

    fn program(mut self) -> String {
        let mut text = String::from(
            "enable subgroups;
            @group(0) @binding(0) var<uniform> same: u32;
            @group(0) @binding(1) var<storage> table: array<u32>;
            @group(0) @binding(2) var<storage, read_write> written: array<u32>;
            @group(0) @binding(3) var image: texture_2d<f32>;
            @group(0) @binding(4) var smooth_: sampler;
            @group(0) @binding(5) var scratch: texture_storage_2d<r32uint, read_write>;
            var<workgroup> tile: array<u32, 2>;
            var<workgroup> counter: atomic<u32>;
            var<private> own: u32;\n",
        );
        let (locals, mut calls) =
            ("var a = same; var b = same; var pair = vec2(same);", String::new());
        for at in 0..self.choices.below(3) {
            let waiver = self.choices.of(&[
                "",
                "",
                "",
                "@diagnostic(off, derivative_uniformity)",
                "@diagnostic(warning, subgroup_uniformity)",
            ]);
            let (body, result) = (self.block(2, &["return"]), self.value(1));
            text += &format!(
                "{waiver} fn helper{at}(x: u32, p: ptr<function, u32>) -> u32 {{ {locals} {{ {body} }} return {result}; }}\n"
            );
            // Tint judges a function that nothing calls too.
            calls += &format!("{{ var spare = same; _ = helper{at}(same, &spare); }}");
            self.helpers += 1;
        }
        let head = match self.is_compute {
            true => format!(
                "@compute @workgroup_size(2) fn main(@builtin({}) id: vec3u)",
                self.choices.of(&["workgroup_id", "local_invocation_id", "num_workgroups"])
            ),
            false => "@fragment fn main(@builtin(position) id: vec4f)".into(),
        };
        self.returns = false;
        text + &format!(
            "{head} {{ {calls} {locals} let x = u32(id.x); var c = same; let p = &c;\n{} }}",
            self.block(3, &["return"])
        )
    }
}

#[test]
fn we_agree_with_tint_both_ways() {
    let verdicts = [Cell::new(0), Cell::new(0)];
    check(1500, choices(20..400), |choices| {
        let mut choices = Choices::new(choices);
        let text = Writer {
            is_compute: choices.one_in(2),
            choices,
            helpers: 0,
            names: 0,
            returns: true,
            lets: vec!["x".into()],
        }
        .program();
        let ours = Source::parse("random.wgsl", &text).and_then(|source| source.module());
        verdicts[usize::from(ours.is_ok())].update(|count| count + 1);
        match (ours, ask_tint(&text)) {
            (Ok(module), Ok(())) => tint(&module.wgsl().unwrap()),
            (Err(error), Err(why))
                if error.codes().all(|code| code == Code::NonUniform)
                    && why.contains("uniform") => {}
            (ours, theirs) => panic!("we say {:?}\nand Tint {theirs:?}\n{text}", ours.map(drop)),
        }
    });
    let [refused, accepted] = verdicts.map(Cell::into_inner);
    println!("both refuse {refused} programs, and accept {accepted}");
    assert!(refused * 5 > accepted && accepted * 5 > refused);
}

#[shader]
fn albedo(map: &Texture2d, sampler: &Sampler, uv: Vec2) -> Vec4 {
    map.sample(sampler, uv)
}
const SAMPLE_LINE: u32 = line!() - 2;

#[shader(fragment)]
fn fs<const HOW: u32>(
    #[location(0)] uv: Vec2,
    #[texture(group = 0, binding = 0)] map: &Texture2d,
    #[sampler(group = 0, binding = 1)] sampler: &Sampler,
) -> Vec4 {
    if uv.x > 0.5 {
        match HOW {
            0 => return Vec4::ZERO,
            1 => discard(),
            _ => {
                waive_derivative_uniformity();
                return map.sample(sampler, uv);
            }
        }
    }
    if HOW < 2 { albedo(map, sampler, uv) } else { Vec4::ONE }
}

#[test]
fn the_error_points_at_the_call_the_branch_and_the_value() {
    let error = module! { entries: [fs::<0>] }.unwrap_err().to_string();
    let at = |line| format!("{}:{}:", file!(), SAMPLE_LINE + line);
    let parts = [
        "error[SD0112]: `textureSample` is called where".into(),
        format!("--> {}", at(0)),
        format!("the condition at {}", at(10)),
        format!("the input `uv` at {}", at(6)),
    ];
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn a_discard_or_a_waiver_is_no_error() {
    valid(&module! { entries: [fs::<1>] }.unwrap());
    valid(&module! { entries: [fs::<2>] }.unwrap());
}

#[test]
fn a_barrier_has_no_waiver() {
    let mut m = ModuleBuilder::new();
    m.compute("main", 2, || {
        Uniformity::ALL.iter().copied().for_each(waive);
        if_(builtin::global_invocation_id().x().eq(0), || barrier(Barrier::Workgroup));
    });
    assert!(m.finish().unwrap_err().codes().eq([Code::NonUniform]));
}

#[test]
fn a_while_that_cannot_repeat_is_written_so_that_tint_sees_that() {
    let text = "@group(0) @binding(0) var<uniform> same: u32;
        @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) own: u32) {
            while same > 1 { workgroupBarrier(); if own > 0 { return; } break; }
        }";
    tint(&Source::parse("once.wgsl", text).unwrap().module().unwrap().wgsl().unwrap());
}
