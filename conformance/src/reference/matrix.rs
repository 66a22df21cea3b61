//! Matrices in plain f64, for residuals. Its own rounding is far below the bounds of factorisations.

use num_complex::Complex64;

use super::Element;

#[derive(Clone)]
pub struct Matrix {
    pub rows: usize,
    pub cols: usize,
    entries: Vec<Complex64>,
}

impl Matrix {
    pub fn from_fn(rows: usize, cols: usize, mut entry: impl FnMut(usize, usize) -> Complex64) -> Self {
        Self { rows, cols, entries: (0..rows * cols).map(|at| entry(at / cols, at % cols)).collect() }
    }

    pub fn of(elements: &[Element], cols: usize) -> Self {
        Self::from_fn(elements.len() / cols, cols, |row, col| {
            let [re, im] = elements[row * cols + col].parts();
            Complex64::new(re, im)
        })
    }

    pub fn identity(side: usize) -> Self {
        Self::from_fn(side, side, |row, col| f64::from(row == col).into())
    }

    pub fn at(&self, row: usize, col: usize) -> Complex64 {
        self.entries[row * self.cols + col]
    }

    pub fn entries(&self) -> &[Complex64] {
        &self.entries
    }

    pub fn adjoint(&self) -> Self {
        Self::from_fn(self.cols, self.rows, |row, col| self.at(col, row).conj())
    }

    /// Where the inner sizes differ, the longer is cut.
    pub fn times(&self, other: &Self) -> Self {
        let inner = self.cols.min(other.rows);
        Self::from_fn(self.rows, other.cols, |row, col| (0..inner).map(|k| self.at(row, k) * other.at(k, col)).sum())
    }

    /// Its first columns, each times an entry of `factors`.
    pub fn weighted(&self, factors: &Self) -> Self {
        Self::from_fn(self.rows, factors.entries.len(), |row, col| self.at(row, col) * factors.entries[col])
    }

    /// With zeros under the diagonal.
    pub fn upper(&self) -> Self {
        Self::from_fn(self.rows, self.cols, |row, col| if row > col { 0.0.into() } else { self.at(row, col) })
    }

    pub fn norm(&self) -> f64 {
        self.entries.iter().fold(0.0, |norm, entry| libm::hypot(norm, libm::hypot(entry.re, entry.im)))
    }

    pub fn distance(&self, other: &Self) -> f64 {
        Self::from_fn(self.rows, self.cols, |row, col| self.at(row, col) - other.at(row, col)).norm()
    }

    /// How far its columns are from orthonormal.
    pub fn skew(&self) -> f64 {
        self.adjoint().times(self).distance(&Self::identity(self.cols))
    }
}
