//! Sums of products over labelled axes: `einsum`, and the products that are cases of it.

mod formula;
mod labels;
mod order;
mod term;

use formula::Subscripts;
use labels::{Label, LabelSizes, Labels};
use term::Labelled;

use crate::IntoTensor;
use crate::dtype::{DType, Kind};
use crate::error::{Result, composed, ensure, error};
use crate::layout::{Axes, Int, IntList, PerAxis, broadcast_shapes, checked_len};
use crate::tensor::Tensor;
use crate::tensor::argument::{AsTensor, listed};

/// The time that choosing an order takes grows with the fourth power of their number.
const MOST_OPERANDS: usize = 64;

/// # Contractions
///
/// These take every dtype, and give the promoted one. Ints wrap, and for bool a product is *and* and a sum is *or*. Narrow
/// floats are multiplied and summed in `f32`, and rounded once. Each step has the error bound of
/// [`matmul`](Self::matmul), or where no element is used twice those of [`mul`](Self::mul) and [`sum`](Self::sum).
impl Tensor {
    /// A sum of products in Einstein's notation, as in NumPy. `formula` labels each operand's axes with letters, and after
    /// `->` those of the result. Every other label is summed over.
    ///
    /// | Subscripts | Meaning |
    /// |---|---|
    /// | `ij,jk->ik` | a matrix product |
    /// | `ij,jk` | the same: without `->`, the result has the labels that appear once, in the order of the alphabet |
    /// | `ii->i` | a diagonal, which is a view |
    /// | `...ij,...j->...i` | `...` stands for any further axes, which broadcast |
    ///
    /// An axis of size 1 broadcasts against those of its label in other operands. Operands are multiplied two at a time:
    /// up to 8 in the order of the least arithmetic and storing, and more by taking the cheapest pair first.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let a = Tensor::from_slice(&gpu, &[1, 2, 3, 4], [2, 2])?;
    /// let v = Tensor::from_slice(&gpu, &[1, -1], [2])?;
    /// let y = Tensor::einsum("ij,jk,k->i", &[&a, &a, &v])?; // two products with a vector
    /// assert_eq!(y.to_vec::<i32>()?, [-3, -7]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the formula is malformed or is not for such operands, the sizes of a label differ, there are more than 64
    /// operands, or the product of some of them is past the limits.
    pub fn einsum(formula: &str, operands: &[impl AsTensor]) -> Result<Self> {
        Self::contracted(formula, &listed(operands)?)
    }

    fn contracted(formula: &str, operands: &[&Self]) -> Result<Self> {
        composed("einsum", || {
            let count = operands.len();
            ensure!(count <= MOST_OPERANDS, Limit, "{count} operands are past the limit of {MOST_OPERANDS}");
            let shapes: Vec<_> = operands.iter().map(|operand| operand.shape()).collect();
            let formula = Subscripts::parse(formula, &shapes)?;
            let labels = formula.operands.iter().map(|labels| &labels[..]);
            contract(&operands.iter().copied().zip(labels).collect::<Vec<_>>(), &formula.result)
        })
    }

    /// The sum of products over `axes` of this tensor, each paired with its counterpart in `other_axes`. The result has
    /// this tensor's other axes, then those of `other`. NumPy's `axes=2` is `[-2, -1]` with `[0, 1]`.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "tensordot(&x, 0, 0)", i32: [10, 14, 14, 20])]
    /// # Errors
    ///
    /// If an axis is out of range or named twice, or the two lists of axes differ in their sizes.
    pub fn tensordot(&self, other: impl IntoTensor, axes: impl IntList, other_axes: impl IntList) -> Result<Self> {
        let other = &other.into_tensor()?;
        composed("tensordot", || {
            let (shape, other_shape) = (self.shape(), other.shape());
            let (axes, other_axes) = (Axes::from(axes).resolve(shape)?, Axes::from(other_axes).resolve(other_shape)?);
            ensure!(
                axes.iter().map(|&axis| shape[axis]).eq(other_axes.iter().map(|&axis| other_shape[axis])),
                Shape,
                "axes {:?} of shape {shape:?} do not have the sizes of axes {:?} of shape {other_shape:?}",
                &axes[..],
                &other_axes[..]
            );
            let own: PerAxis<Label> = (0..self.rank() as Label).collect();
            let mut others: PerAxis<Label> = (own.len() as Label..).take(other.rank()).collect();
            axes.iter().zip(&other_axes).for_each(|(&axis, &other_axis)| others[other_axis] = own[axis]);
            let summed = Labels::of(&own) & Labels::of(&others);
            let result: Vec<Label> = own.iter().chain(&others).copied().filter(|&label| !summed.has(label)).collect();
            contract(&[(self, &own), (other, &others)], &result)
        })
    }

    /// The dot products of the vectors along `axis` of each tensor, with this one's conjugated. The other axes broadcast.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "vecdot(&x, -1)", i32: [5, 25])]
    /// # Errors
    ///
    /// If `axis` is out of range for either, the vectors differ in length, or the other axes do not broadcast.
    pub fn vecdot(&self, other: impl IntoTensor, axis: impl Int) -> Result<Self> {
        let other = &other.into_tensor()?;
        composed("vecdot", || {
            let (a, b) = (self.moveaxis(self.axis(axis)?, -1)?, other.moveaxis(other.axis(axis)?, -1)?);
            let refusal = |why| error!(Shape, "shapes {:?} and {:?} do not fit: {why}", self.shape(), other.shape());
            let [(a_batch, a_len), (b_batch, b_len)] = [&a, &b].map(|each| each.shape().split_at(each.rank() - 1));
            if a_len != b_len {
                return Err(refusal(format!("their vectors have {} and {} elements", a_len[0], b_len[0])));
            }
            let batch =
                broadcast_shapes(a_batch, b_batch).map_err(|_| refusal("the batches do not broadcast".into()))?;
            let labels: Vec<Label> = (0..=batch.len() as Label).collect();
            let last = |count: usize| &labels[labels.len() - count..];
            let a = if a.dtype().kind() == Kind::Complex { a.beside(b.dtype()).conj()? } else { a.clone() };
            contract(&[(&a, last(a.rank())), (&b, last(b.rank()))], &labels[..batch.len()])
        })
    }
}

/// The product of `operands`, summed over the labels that `result` lacks. The axes of each label have to broadcast.
fn contract(operands: &[(&Tensor, &[Label])], result: &[Label]) -> Result<Tensor> {
    let (device, tensors) = (operands[0].0.device(), || operands.iter().map(|(tensor, _)| tensor));
    tensors().try_for_each(|tensor| device.check_same(tensor.device()))?;
    let dtype = tensors().try_fold(DType::Bool, |dtype, tensor| dtype.promote(tensor.dtype()))?;
    let axes = operands.iter().flat_map(|(tensor, labels)| labels.iter().copied().zip(tensor.shape().iter().copied()));
    let sizes = LabelSizes::new(axes);
    let shape: PerAxis<usize> = result.iter().map(|&label| sizes.of(label)).collect();
    checked_len(&shape)?;
    if tensors().any(|tensor| tensor.is_empty()) {
        return Tensor::filled(device, &shape, 0.into(), dtype);
    }

    let wanted = Labels::of(result);
    let labels_of = |terms: &[Labelled]| terms.iter().map(Labelled::labels).collect::<Vec<_>>();
    let terms = operands.iter().map(|(tensor, labels)| Ok(Labelled::new(&tensor.converted(dtype)?, labels)));
    let terms = terms.collect::<Result<Vec<_>>>()?;
    let labels = labels_of(&terms);
    let alone = |(place, term): (usize, Labelled)| term.summed(order::needed_after(&labels, wanted, |at| at == place));
    let mut terms = terms.into_iter().enumerate().map(alone).collect::<Result<Vec<_>>>()?;
    while terms.len() > 1 {
        let labels = labels_of(&terms);
        let pair @ [first, second] = order::next_pair(&labels, wanted, &sizes);
        let needed = order::needed_after(&labels, wanted, |at| pair.contains(&at));
        let gives = if terms.len() == 2 { dtype } else { dtype.computed_in() };
        // The left factor's axes come first in a product, which then lies in memory as the result should.
        let starts_at = |own: Labels, other| result.iter().take_while(|&&label| !own.without(other).has(label)).count();
        let leads = starts_at(labels[first], labels[second]) <= starts_at(labels[second], labels[first]);
        let [left, right] = if leads { pair } else { [second, first] };
        terms[first] = terms[left].times(&terms[right], needed, gives)?;
        terms.remove(second);
    }
    terms[0].arranged(result).converted(dtype)
}
