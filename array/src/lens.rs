//! Reads and writes a view whose dtype is not its base's: a part of complex numbers, or the same bytes seen otherwise.

use wgtensor::binding::{self, Layout};
use wgtensor::prelude::*;
use wgtensor::{Kind, Result};

use crate::Array;
use crate::base::strided;
use crate::bits::{joined, same_bits, split, unsigned};
use crate::promotion::part_of;

/// The same places in units of `bytes`, a power of two, if it names only whole ones.
pub fn divided(layout: &Layout, bytes: usize) -> Option<Layout> {
    let shift = bytes.trailing_zeros();
    let whole = || Layout::new(layout.axes().map(|(size, stride)| (size, stride >> shift)), layout.offset() >> shift);
    (alignment(layout) >= shift).then(whole)
}

/// The exponent of the largest power of two that divides every place.
fn alignment(layout: &Layout) -> u32 {
    layout.strides().iter().fold(layout.offset(), |bits, stride| bits | stride).trailing_zeros()
}

/// The first byte that a view reaches, and the one after its last.
pub fn reach(layout: &Layout, itemsize: usize) -> (i64, i64) {
    let spans = || layout.axes().map(|(size, stride)| (size as i64 - 1) * stride);
    let [first, last] =
        [i64::min, i64::max].map(|side| layout.offset() + spans().map(|span| side(span, 0)).sum::<i64>());
    (first, last + itemsize as i64)
}

/// Whether it may name a place twice.
pub fn repeats(layout: &Layout) -> bool {
    !layout.is_empty() && (layout.distinct().len() != layout.len() || layout.overlaps())
}

/// How a view's elements lie in its base's.
enum Lens {
    /// Each is the bits of one.
    Elements(Layout),
    /// Each is the real or the imaginary part of one.
    Parts { elements: Layout, is_imaginary: bool },
    /// Each is a few `unit`s, along the last axis of `units`, of those that the `stretch` of the base splits into.
    Units { stretch: Layout, unit: DType, units: Layout },
}

impl Array {
    fn lens(&self) -> Lens {
        let (layout, base) = (&*self.layout, self.base.dtype);
        let (size, base_size) = (self.dtype.size_in_bytes(), base.size_in_bytes());
        if let Some(elements) = divided(layout, size).filter(|_| size == base_size) {
            return Lens::Elements(elements);
        }
        if part_of(base) == Some(self.dtype) {
            let is_imaginary = layout.offset() % base_size as i64 != 0;
            let starts = Layout::new(layout.axes(), layout.offset() - i64::from(is_imaginary) * size as i64);
            if let Some(elements) = divided(&starts, base_size) {
                return Lens::Parts { elements, is_imaginary };
            }
        }
        let bytes = size.min(base_size).min(1 << alignment(layout).min(3));
        let unit = [Some(base), part_of(base)].into_iter().flatten().find(|unit| unit.size_in_bytes() == bytes);
        let ((first, end), base_size, step) = (reach(layout, size), base_size as i64, bytes as i64);
        let (first, end) = (first / base_size, (end + base_size - 1) / base_size);
        let axes = layout.axes().map(|(size, stride)| (size, stride / step)).chain([(size / bytes, 1)]);
        Lens::Units {
            stretch: Layout::new([((end - first) as usize, 1)], first),
            unit: unit.unwrap_or(unsigned(bytes)),
            units: Layout::new(axes, (layout.offset() - first * base_size) / step),
        }
    }

    /// Floats that are made of other floats' bits have no gradient, and must not pass for constants.
    fn check_gradient(&self, x: &Tensor) -> Result<()> {
        let part = |dtype| part_of(dtype).unwrap_or(dtype);
        let (own, base) = (self.dtype, self.base.dtype);
        let is_lost = part(own) != part(base) || alignment(&self.layout) < part(own).size_in_bytes().trailing_zeros();
        let is_fine = !is_lost || !Tensor::is_being_differentiated(x);
        ensure!(is_fine, DType, "no gradient flows through a view of {base} as {own}; use `stop_gradient`");
        Ok(())
    }

    /// Its values, where `base` is its base's tensor.
    pub(crate) fn seen_in(&self, base: &Tensor) -> Result<Tensor> {
        if self.layout.is_empty() {
            return Tensor::zeros(base.device(), self.shape(), self.dtype);
        }
        if self.dtype.kind() >= Kind::Float {
            self.check_gradient(base)?;
        }
        match self.lens() {
            Lens::Elements(elements) => same_bits(strided(base, &elements)?, self.dtype),
            Lens::Parts { elements, is_imaginary: false } => strided(base, &elements)?.real(),
            Lens::Parts { elements, is_imaginary: true } => strided(base, &elements)?.imag(),
            Lens::Units { stretch, unit, units } => {
                joined(&strided(&split(&strided(base, &stretch)?, unit)?, &units)?, self.dtype)
            }
        }
    }

    /// `base` with `values`, of its shape and dtype, in its places.
    pub(crate) fn written_in(&self, base: &Tensor, values: &Tensor) -> Result<Tensor> {
        if self.layout.is_empty() {
            return Ok(base.clone());
        }
        self.check_gradient(base).and(self.check_gradient(values))?;
        let (places, values) = match self.lens() {
            Lens::Elements(elements) => (elements, same_bits(values.clone(), base.dtype())?),
            Lens::Parts { elements, is_imaginary } => {
                let old = strided(base, &elements)?;
                let new = if is_imaginary {
                    Tensor::complex(old.real(), values)
                } else {
                    Tensor::complex(values, old.imag())
                };
                (elements, new?)
            }
            Lens::Units { stretch, unit, units } => {
                let old = split(&strided(base, &stretch)?, unit)?;
                let new = binding::assign(&old, &units, &split(values, unit)?)?.reshape(old.shape())?;
                (stretch, joined(&new, base.dtype())?)
            }
        };
        binding::assign(base, &places, &values)
    }
}
