//! The names that a contraction gives to axes.

use std::ops::{BitAnd, BitOr};

/// Axes that have the same label are walked together. It is below 128.
pub type Label = u8;

/// A set of labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Labels(u128);

impl Labels {
    pub fn of(labels: &[Label]) -> Self {
        Self(labels.iter().fold(0, |set, label| set | 1 << label))
    }

    pub fn union(sets: impl IntoIterator<Item = Self>) -> Self {
        sets.into_iter().fold(Self::default(), Self::bitor)
    }

    pub fn has(self, label: Label) -> bool {
        self.0 >> label & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// In rising order.
    pub fn iter(self) -> impl Iterator<Item = Label> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| rest.trailing_zeros() as Label)?;
            rest &= rest - 1;
            Some(lowest)
        })
    }
}

impl BitOr for Labels {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Labels {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The size of the axes of each label.
pub struct LabelSizes([usize; 128]);

impl LabelSizes {
    /// From axes that broadcast: those of one label have one size, or 1.
    pub fn new(axes: impl IntoIterator<Item = (Label, usize)>) -> Self {
        let mut sizes = [1; 128];
        axes.into_iter().filter(|&(_, size)| size != 1).for_each(|(label, size)| sizes[usize::from(label)] = size);
        Self(sizes)
    }

    pub fn of(&self, label: Label) -> usize {
        self.0[usize::from(label)]
    }

    /// The elements of a tensor with these labels, which may be far more than an int holds.
    pub fn elements(&self, labels: Labels) -> f64 {
        labels.iter().map(|label| self.of(label) as f64).product()
    }
}
