//! Several random programs as one module, since most of a driver's time is the same for any shader.
//!
//! An invocation runs one program on one case, sees each scalar go by, and keeps one of them.

use super::catalog::NAMES;
use super::statements::DEPTH;
use super::values::{Generator, ranges, scalar_word, scalars};
use crate::Choices;
use crate::oracle::{Machine, Range};
use crate::rig::Inputs;
use typeshade::build::Builder;
use typeshade::ir::{BinaryOp::*, *};
use typeshade::prelude::{Code, Module, UVec2};

/// The sets of inputs for each program, and the scalars that are kept of each run.
const CASES: u32 = 8;
const KEPT: u32 = 64;

/// What an invocation gives that is to keep more scalars than there are.
const NOTHING: u32 = 0xdead_beef;

/// Those of a program's declarations, and of each of its statements.
pub type Seeds = (u64, Vec<u64>);

/// What one invocation must give.
pub struct Expected {
    pub scalar: Scalar,
    pub range: Range,
    pub note: String,
}

/// How the kernel leaves the portable tier, if it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mutation {
    None,
    ReadsY,
    Scatters,
    ReadsOutput,
    WritesTwice,
    SecondOutput,
    Barrier,
    Workgroup,
    Raw,
    WideWorkgroup,
}

pub struct Batch {
    /// It has the portable `kernel`, and `vs` and `fs`, which draw the same words.
    pub module: Module,
    pub buffers: Vec<(String, Vec<u8>)>,
    pub expected: Vec<Expected>,
    pub programs: usize,
}

/// A module in the making.
struct Parts {
    b: Builder,
    see: Handle<Function>,
    /// How many more scalars to let by, and the one that was kept.
    probe: [Handle<Global>; 2],
    numbers: Handle<Global>,
    /// The words of each case.
    cases: Vec<Vec<u32>>,
    buffers: Vec<(String, Vec<u8>)>,
    programs: Vec<Handle<Function>>,
    expected: Vec<Expected>,
}

fn bytes(types: &Types, ty: Type, words: &[u32]) -> Vec<u8> {
    let mut bytes = vec![0; types.facts(ty).size as usize];
    scalars(types, ty).iter().zip(words).for_each(|(&(_, at), word)| {
        bytes[at as usize..][..4].copy_from_slice(&word.to_le_bytes())
    });
    bytes
}

impl Parts {
    fn new(seed: u64) -> Self {
        let mut b = Builder::new();
        b.add_resource("dispatch", Type::Vector(Scalar::U32, 4), Space::Uniform, (0, 0).into());
        let members = [Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32, Scalar::F32]
            .into_iter()
            .zip(["b", "i", "u", "f", "g"]);
        let case = b.structure(
            "Numbers",
            members.map(|(scalar, name)| Member::new(name, Type::Vector(scalar, 4))).collect(),
        );
        let all = b.array(case, None);
        let numbers = b.add_resource("numbers", all, Space::Storage, (0, 2).into());
        let (mut choices, types) = (Choices::seeded(seed), &b.program().types);
        let mut word = |(scalar, _)| scalar_word(&mut choices, scalar);
        let cases: Vec<Vec<u32>> =
            (0..CASES).map(|_| scalars(types, case).into_iter().map(&mut word).collect()).collect();
        let buffers = vec![(
            "numbers".into(),
            cases.iter().flat_map(|words| bytes(types, case, words)).collect(),
        )];

        let probe = [
            b.add_private("left", Type::U32, None),
            b.add_private("kept", Type::U32, Some([NOTHING][..].into())),
        ];
        b.begin_function("see");
        let (word, [left, kept]) =
            (b.param("word", Type::U32, Kind::Value, None), probe.map(|global| b.global(global)));
        let (count, before) = (b.load(left), b.load(kept));
        let (is_it, fewer) = (b.binary_with(Equal, count, 0), b.binary_with(Subtract, count, 1));
        let after = b.intrinsic(Intrinsic::Select, &[before, word, is_it]);
        b.store(kept, after);
        b.store(left, fewer);
        Self {
            see: b.end_function(),
            b,
            probe,
            numbers,
            cases,
            buffers,
            programs: Vec::new(),
            expected: Vec::new(),
        }
    }

    fn add(&mut self, (seed, statements): &Seeds) {
        let (case, slot) = (
            self.b.program().types.part(self.b.program().globals[self.numbers].ty, 0),
            3 + self.programs.len() as u32,
        );
        let (steps, scope, aggregates, globals, helpers, notes) = Default::default();
        let mut g = Generator {
            b: &mut self.b,
            seeds: statements.iter(),
            choices: Choices::seeded(*seed),
            see: self.see,
            steps,
            scope,
            aggregates,
            globals,
            helpers,
            notes,
            is_giving_up: false,
        };
        (0..g.choices.below(5)).for_each(|_| _ = g.new_aggregate());

        // A private variable, and a buffer.
        let mut start = Vec::new();
        for space in [Space::Private, g.choices.of(&[Space::Uniform, Space::Storage])] {
            let (ty, name) = (
                g.aggregates
                    .last()
                    .copied()
                    .filter(|_| space != Space::Private)
                    .unwrap_or_else(|| g.any_type()),
                g.choices.of(NAMES),
            );
            let mut words = g.words(ty);
            let global = if space == Space::Private {
                let init = (!g.choices.one_in(3)).then(|| words.clone());
                words.iter_mut().filter(|_| init.is_none()).for_each(|word| *word = 0);
                g.b.add_private(name, ty, init)
            } else {
                self.buffers.push((format!("{name}{slot}"), bytes(g.types(), ty, &words)));
                g.b.add_resource(&format!("{name}{slot}"), ty, space, (0, slot).into())
            };
            start.push((g.notes.len(), ranges(g.types(), ty, &words)));
            g.globals.push((global, g.notes.len()));
            g.notes.insert(g.notes.len(), ("a global".into(), ty));
        }

        let program = g.function(vec![case], Vec::new(), Type::BOOL, DEPTH);
        self.programs.push(program.handle);
        let mut each_case = Vec::new();
        for words in self.cases.iter().filter(|_| !g.is_giving_up) {
            let mut machine = Machine::default();
            machine.values.extend(
                start
                    .iter()
                    .cloned()
                    .chain([(program.code.params[0], ranges(g.types(), case, words))]),
            );
            let is_whole = machine.run(&program.code);
            let runs = machine.observed.chunk_by(|a, b| a.0 == b.0).flat_map(|run| {
                let (note, ty) = &g.notes[&run[0].0];
                let each = run.iter().zip(scalars(g.types(), *ty).into_iter().cycle());
                each.map(move |(&(name, range), (scalar, _))| Expected {
                    scalar,
                    range,
                    note: format!("value {name}, {note}, for {words:x?}"),
                })
            });
            let rest = || Expected {
                scalar: Scalar::U32,
                range: if is_whole { f64::from(NOTHING).into() } else { Range::UNKNOWN },
                note: "the end".into(),
            };
            each_case.push(
                Vec::from_iter(runs.chain(std::iter::repeat_with(rest)).take(KEPT as usize))
                    .into_iter(),
            );
        }
        // Neighbours have different cases, so that their control flow parts.
        (0..KEPT)
            .for_each(|_| self.expected.extend(each_case.iter_mut().filter_map(Iterator::next)));
    }

    /// The function from an invocation's index to its word.
    fn element(&mut self) -> Handle<Function> {
        let b = &mut self.b;
        b.begin_function("element");
        let (index, [left, kept]) = (
            b.param("index", Type::U32, Kind::Value, None),
            self.probe.map(|global| b.global(global)),
        );
        let [case, run, program] = [(Remainder, CASES), (Divide, CASES), (Divide, KEPT * CASES)]
            .map(|(op, by)| b.binary_with(op, index, by));
        let (all, wanted) = (b.global(self.numbers), b.binary_with(Remainder, run, KEPT));
        b.store(left, wanted);
        let numbers = b.index(all, case);
        let numbers = b.load(numbers);
        for (at, &function) in (0..).zip(&self.programs) {
            let is_it = b.binary_with(Equal, program, at);
            b.begin_if(is_it);
            b.call(function, &[numbers]);
            b.end();
        }
        let word = b.load(kept);
        b.return_(Some(word));
        b.end_function()
    }

    fn kernel(&mut self, element: Handle<Function>, mutation: Mutation) {
        let b = &mut self.b;
        let words = b.array(Type::U32, None);
        let out = b.add_resource("out", words, Space::StorageMut, (0, 1).into());
        b.begin_function("kernel");
        let id = b.param(
            "id",
            Type::Vector(Scalar::U32, 3),
            Kind::Value,
            Some(BuiltIn::GlobalInvocationId.into()),
        );
        let (index, out) = (b.part(id, 0), b.global(out));
        let (word, place) = (b.call(element, &[index]), b.index(out, index));
        let (other, into) = match mutation {
            Mutation::ReadsY => (b.part(id, 1), place),
            Mutation::Scatters => (word, b.index(out, word)),
            Mutation::ReadsOutput => (b.load(place), place),
            Mutation::WritesTwice => (b.store(place, index), (word, place)).1,
            Mutation::Barrier => (b.intrinsic(Intrinsic::StorageBarrier, &[]), (word, place)).1,
            Mutation::Raw => (b.raw(&[("wgsl", ";"), ("glsl-es300", ";")], &[]), (word, place)).1,
            Mutation::SecondOutput | Mutation::Workgroup => {
                let shared = if mutation == Mutation::Workgroup {
                    b.add_workgroup("tile", Type::U32)
                } else {
                    b.add_resource("more", Type::U32, Space::StorageMut, (1, 0).into())
                };
                let shared = b.global(shared);
                (b.load(shared), place)
            }
            Mutation::None | Mutation::WideWorkgroup => (word, place),
        };
        b.store(into, other);
        b.end_entry(
            Stage::Compute,
            None,
            [64, 1 + u32::from(mutation == Mutation::WideWorkgroup), 1].map(Extent::Fixed),
            true,
        );
    }

    fn draw(&mut self, element: Handle<Function>) {
        let (b, one, position) = (&mut self.b, [Extent::Fixed(1); 3], Type::Vector(Scalar::F32, 4));
        b.begin_function("vs");
        let corners = b.array(position, Some(Extent::Fixed(3)));
        let corners = b.literal(
            corners,
            [-1.0_f32, -1.0, 0.0, 1.0, 3.0, -1.0, 0.0, 1.0, -1.0, 3.0, 0.0, 1.0].map(f32::to_bits)
                [..]
                .into(),
        );
        let vertex = b.param("vertex", Type::U32, Kind::Value, Some(BuiltIn::VertexIndex.into()));
        let corner = b.index(corners, vertex);
        b.return_(Some(corner));
        b.end_entry(Stage::Vertex, None, one, false);

        b.begin_function("fs");
        let pixel = b.param("pixel", position, Kind::Value, Some(BuiltIn::Position.into()));
        let pixel = b.convert(pixel, Scalar::U32);
        let [x, y] = [0, 1].map(|lane| b.part(pixel, lane));
        let above = b.binary_with(Multiply, y, KEPT);
        let index = b.binary(Add, above, x);
        let word = b.call(element, &[index]);
        b.return_(Some(word));
        b.end_entry(Stage::Fragment, None, one, false);
    }

    fn finish(mut self, mutation: Mutation) -> Result<Batch, typeshade::Error> {
        let element = self.element();
        self.kernel(element, mutation);
        self.draw(element);
        Ok(Batch {
            module: self.b.finish()?,
            buffers: self.buffers,
            expected: self.expected,
            programs: self.programs.len(),
        })
    }
}

impl Batch {
    /// A program with a constant that is not finite is rightly refused, and so is left out.
    pub fn new(seed: u64, programs: &[Seeds], mutation: Mutation) -> Self {
        let build = |programs: &mut dyn Iterator<Item = &Seeds>, mutation| {
            let mut parts = Parts::new(seed);
            programs.for_each(|seeds| parts.add(seeds));
            parts.finish(mutation)
        };
        let is_finite = |&seeds: &&Seeds| {
            build(&mut [seeds].into_iter(), Mutation::None)
                .err()
                .is_none_or(|error| error.codes().next() != Some(Code::NonFinite))
        };
        build(&mut programs.iter().filter(is_finite), mutation).unwrap()
    }

    pub fn inputs(&self) -> Inputs {
        self.buffers
            .iter()
            .fold(Inputs::new(), |inputs, (name, bytes)| inputs.bytes(name, bytes.clone()))
    }

    /// The size of the target for `fs`.
    pub fn size(&self) -> UVec2 {
        UVec2::new(KEPT, self.expected.len() as u32 / KEPT)
    }

    /// The first word that is not as it must be.
    pub fn fault(&self, words: &[u32]) -> Option<String> {
        assert_eq!(words.len(), self.expected.len());
        words.iter().zip(&self.expected).enumerate().find_map(
            |(at, (&word, Expected { scalar, range, note }))| {
                let found = scalar.number(word);
                let is_right = !range.is_known() || (range.low..=range.high).contains(&found);
                (!is_right).then(|| {
                    format!(
                        "word {at} is {found:e}, not from {:e} to {:e}: {note}",
                        range.low, range.high
                    )
                })
            },
        )
    }
}
