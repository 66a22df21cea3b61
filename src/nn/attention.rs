//! Attention.

use crate::dtype::{DType, Scalar};
use crate::error::{Result, composed, ensure, error};
use crate::layout::{PerAxis, broadcast_shapes, checked_len};
use crate::op::Kinds;
use crate::plan::Attend;
use crate::tensor::Tensor;
use crate::{IntoTensor, OptionalTensor};

/// The options of [`Tensor::scaled_dot_product_attention`].
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[2.0_f32, 4.0], [2, 1])?;
/// let y = x.scaled_dot_product_attention(&x, &x, Attention::default().causal(true).scale(0.0))?;
/// assert_eq!(y.to_vec::<f32>()?, [2.0, 3.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Attention {
    mask: Option<Result<Tensor>>,
    is_causal: bool,
    scale: Option<f64>,
}

impl Attention {
    /// A tensor that broadcasts to the scores, `[.., heads, queries, keys]`. If it is bool, a query sees only the keys where
    /// it is true. If it is of floats, it is added to the scores. An `Option` will do too.
    #[must_use]
    pub fn mask<Form>(self, mask: impl OptionalTensor<Form>) -> Self {
        Self { mask: mask.tensor_option(), ..self }
    }

    /// Whether query `i` sees only the keys up to `i`. As in PyTorch both count from the first, so a query that follows a
    /// cache of keys goes without this.
    #[must_use]
    pub fn causal(self, is_causal: bool) -> Self {
        Self { is_causal, ..self }
    }

    /// The factor on the products of queries and keys. By default it is one over the root of their size.
    #[must_use]
    pub fn scale(self, scale: f64) -> Self {
        Self { scale: Some(scale), ..self }
    }
}

/// # Attention
impl Tensor {
    /// `softmax(self @ keys.T * scale + mask) @ values`, for queries `[.., heads, queries, size]`, keys `[.., heads, keys,
    /// size]` and values `[.., heads, keys, width]`. It is float-valued, and narrow floats are computed in `f32` throughout.
    ///
    /// The leading axes broadcast. Where the keys or the values have fewer heads, each serves a group of neighbouring
    /// heads. The scores are never stored, and elementwise ops on the result run in the same kernel. A query that sees no
    /// key gives zeros.
    #[doc = example!([1, 3] in [2, 1], "zeros_like().scaled_dot_product_attention(&x, &x, Default::default())", f32: [2.0, 2.0])]
    /// # Errors
    ///
    /// If the shapes do not fit, `size` or `width` is past 256, an operand is complex, or the mask is of ints.
    pub fn scaled_dot_product_attention(
        &self,
        keys: impl IntoTensor,
        values: impl IntoTensor,
        options: Attention,
    ) -> Result<Self> {
        let keys = &keys.into_tensor()?;
        let values = &values.into_tensor()?;
        let mask = options.mask.transpose()?;
        composed(Attend::NAME, || {
            let shapes = [self, keys, values].map(Self::shape);
            let misfit =
                || error!(Shape, "queries {:?}, keys {:?} and values {:?} do not fit", shapes[0], shapes[1], shapes[2]);
            let [[own @ .., rows, size], [.., len, key_size], [.., value_len, width]] = shapes else {
                return Err(misfit());
            };
            let groups = [keys, values].map(|shared| shared.group_size(own.last().copied()));
            let mut heads = PerAxis::from_slice(own);
            for (shape, group) in shapes[1..].iter().zip(groups) {
                let mut theirs = shape[..shape.len() - 2].to_vec();
                if let Some(count) = theirs.last_mut() {
                    *count *= group;
                }
                heads = broadcast_shapes(&heads, &theirs).map_err(|_| misfit())?;
            }
            if size != key_size || len != value_len {
                return Err(misfit());
            }
            let widest = *size.max(width);
            ensure!(widest <= Attend::WIDEST, Limit, "a head of size {widest} is past the limit of {}", Attend::WIDEST);
            let dtype = Kinds::FLOAT_VALUED
                .admit(self.dtype().promote(keys.dtype())?.promote(values.dtype())?, self.device.default_float())?;

            let (shape, computed_in) = ([&heads[..], &[*rows, *width]].concat(), dtype.computed_in());
            let mask =
                mask.map(|mask| mask.additive(&[&heads[..], &[*rows, *len]].concat(), computed_in)).transpose()?;
            if checked_len(&shape)? == 0 || *len == 0 {
                return Self::filled(&self.device, &shape, 0.into(), dtype);
            }
            let mut scale =
                Scalar::Float(options.scale.unwrap_or((*size.max(&1) as f64).sqrt().recip())).to(computed_in)?.words();
            let scale = [scale.next(), scale.next()].map(Option::unwrap_or_default);
            let shared =
                [keys.beside(dtype).for_heads(&heads, groups[0])?, values.beside(dtype).for_heads(&heads, groups[1])?];
            let attend = Attend { computed_in, scale, is_causal: options.is_causal };
            let [result] = self.beside(dtype).for_heads(&heads, 1)?.apply(
                attend,
                shared.iter().chain(&mask),
                [(dtype, &shape)],
            )?;
            Ok(result)
        })
    }

    /// How many of the queries' `heads` share each of this tensor's, where broadcasting does not say.
    fn group_size(&self, heads: Option<usize>) -> usize {
        match (self.shape(), heads) {
            (&[.., own, _, _], Some(heads)) if own > 1 && heads > own && heads.is_multiple_of(own) => heads / own,
            _ => 1,
        }
    }

    /// With a matrix for each of `heads`. Where a `group` of them shares one, the members get an axis of their own.
    fn for_heads(&self, heads: &[usize], group: usize) -> Result<Self> {
        let mut shape = [heads, &self.shape()[self.rank() - 2..]].concat();
        if group == 1 {
            return Ok(self.with_layout(self.layout().broadcast_to(&shape)?));
        }
        shape[heads.len() - 1] /= group;
        Ok(self.with_layout(self.layout().broadcast_to(&shape)?.repeat_at(heads.len(), &[group])))
    }

    /// This mask as a view of what is added to scores of this `shape`, which may have more elements than a tensor can.
    fn additive(&self, shape: &[usize], dtype: DType) -> Result<Self> {
        let given = self.dtype();
        ensure!(given == DType::Bool || given.is_float(), DType, "the mask has to be bool or of floats, not {given}");
        let zero = Self::filled(&self.device, &[], 0.into(), dtype)?;
        let terms =
            if given == DType::Bool { self.select(zero, f64::NEG_INFINITY)? } else { self.beside(dtype).clone() };
        let layout = terms.layout().broadcast_to(shape);
        Ok(terms
            .with_layout(layout.map_err(|_| error!(Shape, "a mask {:?} does not fit scores {shape:?}", self.shape()))?))
    }
}
