//! Reads typed values out of memory that is only rows of 32-bit words.

use crate::build::Builder;
use crate::ir::*;

/// The longest array that is read element by element with no loop.
const UNROLLED: u32 = 8;

/// A byte offset: a constant, plus indices times their strides.
#[derive(Clone, Default)]
pub(super) struct Address {
    pub bytes: u32,
    pub terms: Vec<(Id, u32)>,
}

impl Address {
    /// The offset of a place within its variable.
    pub fn of(b: &Builder, place: Id) -> Self {
        let (body, types) = (b.body(), &b.program().types);
        let mut address = Self::default();
        for step in body.path(place).into_iter().map(|step| &body[step]) {
            let base = body[step.args[0]].ty;
            match step.op {
                Op::Member(member) => address = address.plus(types.offset(base, member)),
                _ => {
                    let (index, stride) = (step.args[1], types.offset(base, 1));
                    match &body[index].known {
                        Some(words) => address = address.plus(words[0].wrapping_mul(stride)),
                        None => address.terms.push((index, stride)),
                    }
                }
            }
        }
        address
    }

    pub fn plus(&self, bytes: u32) -> Self {
        Self { bytes: self.bytes.wrapping_add(bytes), terms: self.terms.clone() }
    }

    /// The largest unit, up to `limit` bytes, that every stride is a multiple of.
    fn unit(&self, limit: u32) -> u32 {
        self.terms.iter().fold(limit, |unit, (_, stride)| unit.min(1 << stride.trailing_zeros()))
    }
}

/// Rows of one, two or four words, and how to get one by its number.
pub(super) struct Rows<F> {
    lanes: u32,
    fetch: F,
    /// The variable part of an address, by its number of terms and its unit.
    sums: Vec<((usize, u32), Id)>,
    /// Rows already fetched, by the number of terms and the constant row.
    fetched: Vec<((usize, u32), Id)>,
}

impl<F: FnMut(&mut Builder, Id) -> Id> Rows<F> {
    /// A reader for one load. `fetch` yields a row of any 32-bit scalar.
    pub fn new(lanes: u32, fetch: F) -> Self {
        Self { lanes, fetch, sums: Vec::new(), fetched: Vec::new() }
    }

    /// The value of type `ty` at `address`.
    pub fn read(&mut self, b: &mut Builder, ty: Type, address: &Address) -> Id {
        let row_bytes = self.lanes * 4;
        let in_one_row = |count: u32| address.bytes % row_bytes + count * 4 <= row_bytes;
        match (ty.lanes(), b.program().types.part_count(ty)) {
            (Some((Scalar::F16, 1)), _) => self.half(b, address),
            (Some((scalar, count)), _)
                if scalar != Scalar::F16
                    && address.unit(row_bytes) == row_bytes
                    && in_one_row(count.into()) =>
            {
                let first = (address.bytes % row_bytes / 4) as u8;
                let mut bits = self.row(b, address);
                if self.lanes > 1 {
                    bits = b.swizzle(bits, &(first..first + count).collect::<Vec<_>>());
                }
                from_bits(b, bits, ty)
            }
            (Some((_, 1)), _) => {
                let word = self.number(b, address, 4);
                let bits = self.word(b, word);
                from_bits(b, bits, ty)
            }
            (_, Some(count)) if count > UNROLLED && matches!(ty, Type::Array(_)) => {
                self.read_in_a_loop(b, ty, count, address)
            }
            (_, count) => {
                let parts = (0..count.unwrap_or(0)).map(|index| {
                    let types = &b.program().types;
                    let (part, offset) = (types.part(ty, index), types.offset(ty, index));
                    self.read(b, part, &address.plus(offset))
                });
                let parts: Vec<Id> = parts.collect();
                b.construct(ty, &parts)
            }
        }
    }

    fn read_in_a_loop(&mut self, b: &mut Builder, ty: Type, count: u32, address: &Address) -> Id {
        let (element, stride) = (b.program().types.part(ty, 0), b.program().types.offset(ty, 1));
        let items = b.var_zeroed("items", ty);
        let (start, end) = (b.number(Type::U32, 0), b.number(Type::U32, count));
        let outside = (self.sums.len(), self.fetched.len());
        b.count("i", start, end, |b, index| {
            let mut address = address.clone();
            address.terms.push((index, stride));
            let value = self.read(b, element, &address);
            let place = b.index(items, index);
            b.store(place, value);
        });
        self.sums.truncate(outside.0);
        self.fetched.truncate(outside.1);
        b.load(items)
    }

    /// An address counted in `unit`s, which divide each of its strides.
    fn number(&mut self, b: &mut Builder, address: &Address, unit: u32) -> Id {
        let key = (address.terms.len(), unit);
        let sum =
            self.sums.iter().find(|known| known.0 == key).map(|known| known.1).or_else(|| {
                let sum = address.terms.iter().fold(None, |sum, &(index, stride)| {
                    let mut term = b.convert(index, Scalar::U32);
                    if stride > unit {
                        term = b.binary_with(BinaryOp::Multiply, term, stride / unit);
                    }
                    Some(sum.map_or(term, |sum| b.binary(BinaryOp::Add, sum, term)))
                })?;
                self.sums.push((key, sum));
                Some(sum)
            });
        match (sum, address.bytes / unit) {
            (None, constant) => b.number(Type::U32, constant),
            (Some(sum), 0) => sum,
            (Some(sum), constant) => b.binary_with(BinaryOp::Add, sum, constant),
        }
    }

    /// The row that holds an address whose strides are whole rows.
    fn row(&mut self, b: &mut Builder, address: &Address) -> Id {
        let key = (address.terms.len(), address.bytes / (self.lanes * 4));
        if let Some(&(_, row)) = self.fetched.iter().find(|known| known.0 == key) {
            return row;
        }
        let number = self.number(b, address, self.lanes * 4);
        let row = (self.fetch)(b, number);
        self.fetched.push((key, row));
        row
    }

    fn word(&mut self, b: &mut Builder, number: Id) -> Id {
        if self.lanes == 1 {
            return (self.fetch)(b, number);
        }
        let [row, _] = divided(b, number, self.lanes);
        // By halves, since ANGLE makes a `switch` of an index into a vector.
        (0..self.lanes.ilog2()).rev().fold((self.fetch)(b, row), |lanes, bit| {
            let masked = b.binary_with(BinaryOp::And, number, 1 << bit);
            let is_high = b.binary_with(BinaryOp::NotEqual, masked, 0);
            let [low, high] =
                [0, 1 << bit].map(|first| b.swizzle(lanes, &[first, first + 1][..1 << bit]));
            b.intrinsic(Intrinsic::Select, &[low, high, is_high])
        })
    }

    fn half(&mut self, b: &mut Builder, address: &Address) -> Id {
        let number = self.number(b, address, 2);
        let word = b.binary_with(BinaryOp::Divide, number, 2);
        let word = self.word(b, word);
        let pair = b.intrinsic(Intrinsic::Unpack2x16Float, &[word]);
        let which = b.binary_with(BinaryOp::Remainder, number, 2);
        let value = b.index(pair, which);
        b.convert(value, Scalar::F16)
    }
}

/// The quotient and the remainder of a `u32` by a constant. SwiftShader divides lane by lane even
/// by a power of two, so that is a shift and a mask.
pub(super) fn divided(b: &mut Builder, value: Id, by: u32) -> [Id; 2] {
    match by {
        1 => [value, b.number(Type::U32, 0)],
        _ if by.is_power_of_two() => [
            b.binary_with(BinaryOp::ShiftRight, value, by.ilog2()),
            b.binary_with(BinaryOp::And, value, by - 1),
        ],
        _ => [BinaryOp::Divide, BinaryOp::Remainder].map(|op| b.binary_with(op, value, by)),
    }
}

fn from_bits(b: &mut Builder, bits: Id, ty: Type) -> Id {
    match ty.scalar() {
        Some(Scalar::Bool) => b.convert(bits, Scalar::Bool),
        _ => b.bitcast(bits, ty),
    }
}
