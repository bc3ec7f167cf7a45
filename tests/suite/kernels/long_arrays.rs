//! Constant tables and elements that are long arrays: their results, and that no pass copies them whole.

use super::*;
use std::array;
use typeshade::ir::{Kind, Space};
use typeshade::runner::{Combine, reduction};
use typeshade::rust::Kernel;

const fn scattered<const N: usize>(mut state: u32) -> [u32; N] {
    let mut words = [0; N];
    let mut at = 0;
    while at < N {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        words[at] = state;
        at += 1;
    }
    words
}

const WORDS: [u32; 4096] = scattered(1);
static BYTES: [u32; 256] = scattered(2);
const SHORT: [u32; 12] = scattered(3);

#[derive(Clone, Copy, Debug, GpuType)]
struct Stop {
    at: f32,
    colour: Vec3,
    is_hard: bool,
}

const STOPS: [Stop; 600] = {
    let mut stops = [Stop { at: 0.0, colour: Vec3::ZERO, is_hard: false }; 600];
    let mut at = 0;
    while at < 600 {
        stops[at] =
            Stop { at: at as f32, colour: vec3(1.0, -(at as f32), 0.5), is_hard: at % 3 == 0 };
        at += 1;
    }
    stops
};

const GRID: [[u32; 20]; 3] = [scattered(4), scattered(5), scattered(6)];

/// Checks that no value in a kernel's passes has more words than a matrix, and returns how many
/// variables do in each form.
fn long_variables(kernel: Kernel) -> [usize; 3] {
    [None, Some(4096), Some(2048)].map(|texel_row| {
        let module = typeshade_artifact::pass::module_of_kernel(&kernel, texel_row).unwrap();
        let program = module.program();
        let is_long = |ty| program.types.facts(ty).words > 16;
        for inst in program.functions.items().iter().flat_map(|function| function.body.items()) {
            assert!(inst.kind != Kind::Value || !is_long(inst.ty), "{inst:?}");
            assert!(!matches!(inst.op, typeshade::ir::Op::Var(_)) || !is_long(inst.ty), "{inst:?}");
        }
        let globals = program.globals.items().iter();
        globals.filter(|global| global.space == Space::Private && is_long(global.ty)).count()
    })
}

#[test]
fn a_table_is_looked_up_in_a_buffer() {
    #[shader]
    fn wrapped<const N: usize>(table: &[u32; N], at: usize) -> u32 {
        table[at % N]
    }
    #[shader]
    fn last(words: &[u32]) -> u32 {
        words[words.len() - 1]
    }
    #[kernel]
    fn look(i: usize) -> [u32; 4] {
        let eight = WORDS[i % 4096]
            ^ WORDS[i * 3 % 4096]
            ^ WORDS[i * 5 % 4096]
            ^ WORDS[i * 7 % 4096]
            ^ WORDS[i * 9 % 4096]
            ^ WORDS[i * 11 % 4096]
            ^ WORDS[i * 13 % 4096]
            ^ WORDS[4095];
        let passed =
            wrapped(&WORDS, i) ^ wrapped(&BYTES, i) ^ wrapped(&GRID[i % 3], i) ^ last(&BYTES);
        let iterated = BYTES.iter().skip(i % 256).take(3).fold(0, |all, &word| all ^ word);
        [eight, passed, iterated, SHORT[i % 12] ^ GRID[i % 3][i % 20] ^ GRID[1][2]]
    }
    #[kernel]
    fn stop(i: usize) -> Stop {
        STOPS[i % STOPS.len()]
    }
    agree(0.0, |runner| look::launch(runner, 4100));
    agree(0.0, |runner| stop::launch(runner, 601));
    assert_eq!([look::definition(), stop::definition()].map(long_variables), [[0; 3]; 2]);
}

#[test]
fn a_table_may_hold_indices() {
    static NEXT: [usize; 3000] = {
        let mut next = [0; 3000];
        let mut at = 0;
        while at < 3000 {
            next[at] = at * 7 % 3000;
            at += 1;
        }
        next
    };
    #[kernel]
    fn follow(i: usize) -> u32 {
        WORDS[NEXT[NEXT[i]]]
    }
    agree(0.0, |runner| follow::launch(runner, 3000));
}

#[test]
fn a_table_may_hold_an_infinity() {
    const BOUNDS: [f32; 3000] = {
        let mut bounds = [0.5; 3000];
        bounds[2999] = f32::INFINITY;
        bounds
    };
    const LOWEST: [f32; 20] = [f32::NEG_INFINITY; 20];
    #[kernel]
    fn bound(i: usize) -> Vec4 {
        let lowest = LOWEST;
        vec4(BOUNDS[i], BOUNDS[2999], lowest[i % 20], lowest[3])
    }
    agree(0.0, |runner| bound::launch(runner, 3000));
}

#[test]
fn a_table_gives_the_crc_of_the_standards_example() {
    const CRC: [u32; 256] = {
        let mut table = [0; 256];
        let mut step = 0;
        while step < 256 * 8 {
            let so_far = if step % 8 == 0 { step as u32 / 8 } else { table[step / 8] };
            table[step / 8] = (so_far >> 1) ^ ((so_far & 1) * 0xedb8_8320);
            step += 1;
        }
        table
    };
    #[kernel]
    fn crc(_: u32, bytes: &[u32]) -> u32 {
        !bytes.iter().fold(!0, |crc: u32, &byte| CRC[((crc ^ byte) & 255) as usize] ^ (crc >> 8))
    }
    let digits = b"123456789".map(u32::from);
    assert_eq!(agree(0.0, |runner| crc::launch(runner, 1, &digits)), [0xcbf4_3926]);
}

#[test]
fn a_draw_on_naga_looks_up_one_copy_of_a_table() {
    use crate::rig::{Draw, Format, Inputs, Jobs};

    #[shader(vertex)]
    fn corner(#[builtin(vertex_index)] i: u32) -> Vec4 {
        vec4((i & 1) as f32 * 4.0 - 1.0, (i & 2) as f32 * 2.0 - 1.0, 0.0, 1.0)
    }
    #[shader(fragment)]
    fn look(#[builtin(position)] position: Vec4) -> u32 {
        let x = position.x as usize;
        BYTES[x] ^ BYTES[x * 3] ^ BYTES[x * 5] ^ BYTES[x * 7] ^ GRID[x % 3][x]
    }
    let module = module! { entries: [corner, look] }.unwrap();
    let text = Wgsl { naga: true, minify: false }.emit(&module).unwrap();
    assert!(text.matches("var<private>").count() == 2 && !text.contains("const "), "{text}");

    let draw = Draw { format: Format::R32Uint, ..Draw::new(uvec2(20, 1), 3) };
    let drawn = crate::rig::on_wgpu().draw(&module, "look", &draw, &Inputs::new()).unwrap();
    let right = Vec::from_iter((0..20).map(|x| look(Vec4::splat(x as f32))));
    assert_eq!(typeshade::decode_slice::<u32>(&drawn.levels[0]).unwrap(), right);
}

#[test]
fn a_table_on_naga_may_decide_a_barrier() {
    let text = "const STEPS = array(1u, 0u, 1u, 1u, 0u);
        @group(0) @binding(0) var<storage, read_write> out: array<u32>;
        fn wait() { workgroupBarrier(); }
        @compute @workgroup_size(1) fn main(@builtin(workgroup_id) group: vec3u) {
            if STEPS[group.x] == 1 { wait(); out[group.x] = 7; workgroupBarrier(); }
        }";
    let module = typeshade::import::Source::parse("steps.wgsl", text).unwrap().module().unwrap();
    use crate::rig::Jobs;
    let inputs = crate::rig::Inputs::new().slice("out", &[0_u32; 3]);
    let out = crate::rig::on_wgpu().run_compute(&module, "main", uvec3(3, 1, 1), &inputs).unwrap();
    assert_eq!(typeshade::decode_slice::<u32>(&out["out"]).unwrap(), [7, 0, 7]);
}

struct Bins;

#[shader]
impl<const N: usize> Combine<[u32; N]> for Bins {
    fn combine(first: [u32; N], second: [u32; N]) -> [u32; N] {
        array::from_fn(|bin| first[bin] + second[bin])
    }
}

#[test]
fn a_histogram_is_built_and_reduced_in_place() {
    #[kernel]
    fn histogram(i: usize, values: &[u32]) -> [u32; 256] {
        let mut bins = [0; 256];
        for value in &values[i * 100..][..100] {
            bins[(value >> 24) as usize] += 1;
        }
        bins
    }
    let whole = agree(0.0, |runner| histogram::launch(runner, 40, &WORDS)?.reduce::<Bins>());
    assert_eq!(whole[0].iter().sum::<u32>(), 4000);
    let [fold, up, down] = reduction::<[u32; 256], Bins>();
    assert_eq!([histogram::definition(), fold, up, down].map(long_variables), [[0, 1, 1]; 4]);
    agree(0.0, |runner| histogram::launch(runner, 9, &WORDS)?.scan::<Bins>());
}

#[test]
fn a_long_element_has_any_layout() {
    #[derive(Clone, Copy, Debug, GpuType)]
    struct Mixed(bool, [Vec3; 6], [[i32; 3]; 7], Mat3, f32);

    there_and_back::<[u32; 17]>();
    there_and_back::<[Vec2; 9]>();
    there_and_back::<Mixed>();
}

/// Just long enough to be kept in place.
type Row = [u32; 17];

#[shader]
fn digest(row: Row) -> u32 {
    row.iter().fold(0, |all: u32, &word| all.wrapping_mul(31).wrapping_add(word))
}

#[shader]
fn turned(row: Row) -> Row {
    array::from_fn(|at| row[16 - at])
}

#[shader]
fn bumped(mut row: Row, at: usize) -> Row {
    row[at] ^= 1;
    row
}

#[shader]
fn mixed(row: Row, other: Row) -> Row {
    array::from_fn(|at| row[at].wrapping_mul(3) ^ other[16 - at])
}

#[shader]
fn partly(row: Row, end: usize) -> Row {
    let mut part = [0; 17];
    for at in 0..17 {
        if at == end {
            break;
        }
        part[at] = row[at];
    }
    part
}

#[shader]
fn either(row: Row, other: Row, takes_other: bool) -> Row {
    let mut own = turned(other);
    if takes_other {
        return row;
    }
    own[0] ^= row[1];
    own
}

#[shader]
fn spoil(target: &mut Row, row: Row) -> u32 {
    target[0] = 9;
    row[0]
}

#[derive(Clone, Copy, Debug, GpuType)]
struct Pair(Row, Row);

#[shader]
fn swapped(pair: Pair) -> Pair {
    Pair(pair.1, pair.0)
}

#[test]
fn a_long_array_is_still_a_value() {
    #[kernel]
    fn over_an_argument(i: usize, rows: &[Row]) -> UVec2 {
        let mut row = rows[i];
        row = turned(row);
        row = bumped(row, i);
        row = mixed(row, rows[0]);
        row = mixed(row, row);
        row = mixed(rows[1], row);
        let whole = digest(row);
        row = either(row, rows[2], i == 1);
        row = partly(row, i + 9);
        uvec2(whole, digest(row))
    }
    #[kernel]
    fn kept_across_a_write(i: usize, rows: &[Row]) -> UVec4 {
        let mut row = rows[i];
        let first = row;
        let mut sum = 0_u32;
        for pass in 0..3 {
            sum = sum.wrapping_add(first[pass]);
            let mut fresh = [0; 17];
            fresh[pass] += 1;
            let mut copy = row;
            copy[i] ^= digest(fresh);
            row[pass + 1] ^= digest(copy);
        }
        let before = row;
        let seen = spoil(&mut row, before);
        uvec4(sum, seen, digest(row), digest(turned(first)) ^ digest(turned(row)))
    }
    #[kernel]
    fn in_a_struct(i: usize, rows: &[Row], given: Row) -> Pair {
        let mut pair = Pair(rows[i], given);
        pair = swapped(pair);
        pair.0 = mixed(pair.1, pair.0);
        let Pair(left, right) = &mut pair;
        std::mem::swap(left, right);
        pair.1 = if i == 0 { [7; 17] } else { bumped(pair.1, 2) };
        pair
    }
    let rows: [Row; 3] = [scattered(7), scattered(8), scattered(9)];
    agree(0.0, |runner| over_an_argument::launch(runner, 3, &rows));
    agree(0.0, |runner| kept_across_a_write::launch(runner, 3, &rows));
    agree(0.0, |runner| in_a_struct::launch(runner, 3, &rows, rows[1]));
}

#[test]
fn an_index_past_a_long_element_stays_in_it() {
    #[kernel]
    fn stray(i: usize, at: u32) -> [u32; 80] {
        let mut row = [0; 80];
        row[at as usize] = i as u32 + 1;
        row
    }
    RUNNERS.with(|runners| {
        for runner in &runners[..3] {
            let rows = block_on(stray::launch(runner, 2, 85).unwrap().read()).unwrap();
            assert_eq!([rows[0][79], rows[1][79], rows[1][5]], [1, 2, 0]);
        }
    });
}
