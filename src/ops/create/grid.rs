//! Coordinate grids.

use crate::error::{Result, composed};
use crate::layout::checked_len;
use crate::tensor::Tensor;
use crate::tensor::argument::{AsTensor, listed};

impl Tensor {
    /// A grid with one axis for each of `coordinates`, and for each a view that holds its values along that axis. Each
    /// is flattened first and keeps its dtype. This is PyTorch's order of axes, and NumPy's with `indexing="ij"`.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let (rows, columns) = (Tensor::arange(&gpu, 0..2, DType::I32)?, Tensor::arange(&gpu, 0..3, DType::I32)?);
    /// let grid = Tensor::meshgrid(&[rows, columns])?;
    /// assert_eq!(grid[0].mul(10).add(&grid[1]).to_vec::<i32>()?, [0, 1, 2, 10, 11, 12]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the grid has too many axes or elements.
    pub fn meshgrid(coordinates: &[impl AsTensor]) -> Result<Vec<Self>> {
        let coordinates = listed(coordinates)?;
        composed("meshgrid", || {
            let shape: Vec<usize> = coordinates.iter().map(|values| values.len()).collect();
            checked_len(&shape)?;
            let spread = |(axis, values): (usize, &Self)| {
                let values = values.reshape(shape[axis])?;
                Ok(values.with_layout(values.layout().repeat_at(1, &shape[axis + 1..]).repeat_at(0, &shape[..axis])))
            };
            coordinates.iter().copied().enumerate().map(spread).collect()
        })
    }
}
