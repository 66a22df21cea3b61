//! Quantised weights as a product's right-hand operand, as `matmul/decoded.wgsl` reads them.

use crate::plan::Expression;
use crate::plan::draft::Draft;
use crate::plan::window::Window;

pub struct QuantizedBlocks<'a> {
    /// Of a code.
    pub bits: usize,
    /// The words `[width, blocks * bits]`.
    pub codes: &'a Expression,
    /// `[width, blocks]`, in `f32`.
    pub scales: &'a Expression,
}

impl QuantizedBlocks<'_> {
    /// Adds what gives the port `b` blocks of up to four inner indices, of so many columns.
    pub(super) fn decode<'p, 'd>(&self, draft: Draft<'p, 'd>, [inner, columns]: [usize; 2]) -> Draft<'p, 'd> {
        let window = Window { groups: [&[], &[0], &[1]], block: [columns, 1] };
        draft
            .number("Bits", self.bits)
            .number("Inner", inner)
            .number("Columns", columns)
            .reads("codes", self.codes, window)
            .reads("scales", self.scales, window)
    }
}
