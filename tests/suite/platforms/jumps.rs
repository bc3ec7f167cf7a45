//! Random loops and `switch`es with derivatives in them, where GLSL has flags in place of jumps.
//! wgpu runs the jumps themselves, and GL must agree with it.

use super::import;
use crate::rig::*;
use typeshade::prelude::*;

/// Writes WGSL in which every branch follows from `n`, which is uniform, and each step changes `n`.
struct Generator {
    random: fastrand::Rng,
    names: u32,
}

/// What a block is in.
#[derive(Clone, Default)]
struct Context {
    depth: u32,
    can_break: bool,
    can_continue: bool,
    /// The `u32`s that it can read.
    values: Vec<String>,
}

impl Generator {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn condition(&mut self) -> String {
        format!("((n >> {}) & 3) == 0", self.random.u32(..12))
    }

    fn block(&mut self, mut context: Context) -> String {
        context.depth += 1;
        (0..self.random.u32(2..6)).map(|_| self.statement(&mut context)).collect()
    }

    fn statement(&mut self, context: &mut Context) -> String {
        let name = self.name();
        let value = context.values[self.random.usize(..context.values.len())].clone();
        let condition = self.condition();
        let step = format!("n = n * 31 + {value} + {};", self.names);
        match self.random.u32(..if context.depth < 4 { 14 } else { 9 }) {
            0 => step,
            1 => format!("{step} *seen = *seen * 3 + u32(dpdx(x));"),
            2 => format!("{step} *seen += slope(x);"),
            3 => {
                context.values.push(name.clone());
                format!("let {name} = n ^ 77; {step}")
            }
            4 => {
                context.values.push(format!("(*{name})"));
                format!("var {name}s = array(n, 5u); let {name} = &{name}s[n & 1]; {step}")
            }
            5 | 6 if context.can_break => format!("if {condition} {{ {step} break; }}"),
            5..=7 if context.can_continue => format!("if {condition} {{ {step} continue; }}"),
            5..=8 => format!("if {condition} && {} {{ return n; }} {step}", self.condition()),
            9 => {
                let [then, otherwise] = [(); 2].map(|()| self.block(context.clone()));
                format!("if {condition} {{ {then} }} else {{ {otherwise} }}")
            }
            10 => {
                let inside = Context { can_break: true, ..context.clone() };
                let [first, default] = [(); 2].map(|()| self.block(inside.clone()));
                let first =
                    if self.random.bool() { &format!("case 1u: {{ {first} }}") } else { "" };
                format!("switch n & 1 {{ {first} default: {{ {default} }} }}")
            }
            _ => self.repeat(context, &name),
        }
    }

    fn repeat(&mut self, context: &mut Context, i: &str) -> String {
        let mut inside = Context { can_break: true, can_continue: true, ..context.clone() };
        inside.values.push(i.into());
        let body = self.block(inside);
        let form = self.random.u32(..5);
        // A counter that is declared ahead of its loop is read after it.
        context.values.extend((form > 1).then(|| i.into()));
        match form {
            0 => format!("for (var {i} = 0u; {i} < 3; {i}++) {{ {body} }}"),
            1 => format!("for (var {i} = 0u; {i} < 4 && is_odd(n | {i}); {i}++) {{ {body} }}"),
            2 => format!("var {i} = 0u; for (; {i} < 3; {i}++) {{ {body} }}"),
            3 => format!("var {i} = 0u; while {i} < 3 {{ {i}++; {body} }}"),
            _ => format!(
                "var {i} = 0u; loop {{ {body} continuing {{ n += 9; {i}++; break if {i} > 2; }} }}"
            ),
        }
    }
}

const FUNCTIONS: u32 = 4;

fn program(seed: u64) -> String {
    let mut generator = Generator { random: fastrand::Rng::with_seed(seed), names: 0 };
    let mut text = String::new();
    let mut calls = String::new();
    for at in 0..FUNCTIONS {
        let mut context = Context { values: vec!["start".into()], ..Context::default() };
        let name = generator.name();
        let repeat = generator.repeat(&mut context, &name);
        text += &format!(
            "fn f{at}(start: u32, x: f32, seen: ptr<function, u32>) -> u32 {{
                var n = start; {repeat} return n + {};
            }}\n",
            context.values.join(" + ")
        );
        calls += &format!(
            "var seen{at} = 0u; let n{at} = f{at}(start, p.x, &seen{at});
            if u32(p.x) == {at} {{ result = n{at} ^ (seen{at} << 8); }}"
        );
    }
    format!(
        "@group(0) @binding(0) var<uniform> start: u32;
        fn slope(x: f32) -> u32 {{ return u32(fwidth(x * 5)); }}
        fn is_odd(n: u32) -> bool {{ return (n & 1) == 1; }}
        @vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
            return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
        }}
        {text}
        @fragment fn fs(@builtin(position) p: vec4f) -> @location(0) u32 {{
            var result = 0u; {calls} return result;
        }}"
    )
}

#[test]
fn flags_do_what_the_jumps_did() {
    let draw = Draw { format: Format::R32Uint, ..Draw::new(uvec2(FUNCTIONS, 1), 3) };
    for seed in seeds(12) {
        let module = import(&program(seed));
        MINIFIES.set(seed % 2 == 0);
        for start in [0x1234_5678_u32, 0x9e37_79b9] {
            let inputs = Inputs::new().value("start", &start);
            let [(_, expected), (_, native)] = natively(|device| {
                let target = device.draw(&module, "fs", &draw, &inputs).unwrap();
                typeshade::decode_slice::<u32>(&target.levels[0]).unwrap()
            });
            let job = Job::new(&module, "fs", &inputs);
            let found = [native, draw_on_webgl2(&job, &draw)];
            assert_eq!(found, [expected.clone(), expected], "{}", both_texts(&module));
        }
    }
}

#[test]
fn many_jumps_do_not_nest() {
    let steps =
        (1..=400).map(|at| format!("let v{at} = v{} + n; if v{at} == 7 {{ break; }}", at - 1));
    let module = import(&format!(
        "@group(0) @binding(0) var<uniform> n: u32;
        @fragment fn fs(@location(0) x: f32) -> @location(0) f32 {{
            var sum = 0.0;
            for (var v0 = 0u; v0 < n; v0++) {{ {} sum += dpdx(x); }}
            return sum;
        }}",
        String::from_iter(steps)
    ));
    let text = module.glsl().unwrap().fragment;
    assert!(text.contains("v0 < n && running; v0++") && !text.contains(&" ".repeat(17)), "{text}");
}
