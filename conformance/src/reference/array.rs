//! A row-major array on the CPU, whose views are plain copies.

use wgtensor::{DType, Device, Result, Tensor};

use super::Element;

/// The elements that a tensor holds, or should hold.
#[derive(Clone, Debug)]
pub struct Array {
    pub(crate) dtype: DType,
    pub(crate) shape: Vec<usize>,
    pub(crate) elements: Vec<Element>,
}

impl Array {
    /// Calls `element` with each index, in row-major order.
    pub fn from_fn(dtype: DType, shape: &[usize], mut element: impl FnMut(&[usize]) -> Element) -> Self {
        let mut index = vec![0; shape.len()];
        let next = |mut flat: usize| {
            for (position, size) in index.iter_mut().zip(shape).rev() {
                (*position, flat) = (flat % size, flat / size);
            }
            element(&index)
        };
        Self { dtype, shape: shape.to_vec(), elements: (0..shape.iter().product()).map(next).collect() }
    }

    pub(crate) fn vector(dtype: DType, elements: impl IntoIterator<Item = Element>) -> Self {
        let elements = Vec::from_iter(elements);
        Self { dtype, shape: vec![elements.len()], elements }
    }

    pub(crate) fn from_floats(dtype: DType, values: &[f64]) -> Self {
        Self::vector(dtype, values.iter().map(|&value| Element::from_float(dtype, value)))
    }

    /// Copies a tensor to the CPU.
    pub async fn read(tensor: &Tensor) -> Result<Self> {
        let dtype = tensor.dtype();
        let element = |bytes: &[u8]| {
            let mut padded = [0; 16];
            padded[..bytes.len()].copy_from_slice(bytes);
            Element { dtype, bits: u128::from_le_bytes(padded) }
        };
        let elements = tensor.to_bytes_async().await?.chunks(dtype.size_in_bytes()).map(element).collect();
        Ok(Self { dtype, shape: tensor.shape().to_vec(), elements })
    }

    /// Copies the array to a contiguous tensor.
    pub fn upload(&self, gpu: &Device) -> Result<Tensor> {
        let size = self.dtype.size_in_bytes();
        let mut bytes = Vec::with_capacity(size * self.elements.len());
        self.elements.iter().for_each(|element| bytes.extend_from_slice(&element.bits.to_le_bytes()[..size]));
        Tensor::from_bytes(gpu, &bytes, &self.shape[..], self.dtype)
    }

    /// The size of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// In row-major order.
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    /// The element at `index`, as if the array were broadcast to a shape that holds that index.
    pub fn at(&self, index: &[usize]) -> Element {
        let own = index[index.len() - self.shape.len()..].iter().zip(&self.shape);
        self.elements[own.fold(0, |flat, (&position, &size)| flat * size + if size == 1 { 0 } else { position })]
    }

    /// An array of `shape`; `locate` turns each of its indices into one of `self`.
    pub(crate) fn gather(&self, shape: &[usize], mut locate: impl FnMut(&mut Vec<usize>)) -> Self {
        let mut source = Vec::new();
        Self::from_fn(self.dtype, shape, |index| {
            index.clone_into(&mut source);
            locate(&mut source);
            self.at(&source)
        })
    }

    /// As [`Tensor::cast`].
    pub fn cast(&self, dtype: DType) -> Self {
        Self::vector(dtype, self.elements.iter().map(|element| element.cast(dtype))).reshape(&self.shape)
    }

    /// As [`Tensor::reshape`].
    pub fn reshape(self, shape: &[usize]) -> Self {
        Self { shape: shape.to_vec(), ..self }
    }

    /// As [`Tensor::broadcast_to`].
    pub fn broadcast_to(&self, shape: &[usize]) -> Self {
        Self::from_fn(self.dtype, shape, |index| self.at(index))
    }

    /// As [`Tensor::permute`].
    pub fn permute(&self, order: &[usize]) -> Self {
        let shape: Vec<usize> = order.iter().map(|&axis| self.shape[axis]).collect();
        let mut source = shape.clone();
        Self::from_fn(self.dtype, &shape, |index| {
            order.iter().zip(index).for_each(|(&axis, &position)| source[axis] = position);
            self.at(&source)
        })
    }

    /// Keeps these positions along `axis`: a slice, a flip or a `take`.
    pub fn pick(&self, axis: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        let (positions, mut shape) = (Vec::from_iter(positions), self.shape.clone());
        shape[axis] = positions.len();
        self.gather(&shape, |index| index[axis] = positions[index[axis]])
    }

    /// The shape that these shapes broadcast to, given that they do.
    pub fn broadcast_shape<'a>(shapes: impl IntoIterator<Item = &'a [usize]>) -> Vec<usize> {
        let mut reversed = Vec::new();
        for shape in shapes {
            reversed.resize(reversed.len().max(shape.len()), 1);
            let sizes = reversed.iter_mut().zip(shape.iter().rev());
            sizes.filter(|(_, size)| **size != 1).for_each(|(joint, size)| *joint = *size);
        }
        reversed.into_iter().rev().collect()
    }

    /// For each index of the other axes, in row-major order, the elements along `axes`.
    pub(crate) fn lanes(&self, axes: &[usize]) -> Vec<Vec<Element>> {
        let kept: Vec<usize> = (0..self.shape.len()).filter(|axis| !axes.contains(axis)).collect();
        let count = |axes: &[usize]| axes.iter().map(|&axis| self.shape[axis]).product::<usize>();
        let elements = self.permute(&[&kept, axes].concat()).elements;
        (0..count(&kept)).map(|lane| elements[lane * count(axes)..][..count(axes)].to_vec()).collect()
    }
}
