//! The list of cases, a module for each family.

mod attention;
mod casts;
mod convolution;
mod creation;
mod elementwise;
mod extending;
mod fft;
mod float_parts;
mod indexing;
mod layout;
mod linalg;
mod matmul;
mod ordering;
mod powers;
mod promotion;
mod quantized;
mod random;
mod reductions;
mod rope;
mod rows;
mod sampling;
mod scattering;
mod sequential;
mod special;

use wgtensor::DType;

use crate::case::{Case, Level};
use crate::reference::dtypes::{Kind, kind};

/// The cases of `level` and of those before it. Their names differ.
pub fn cases(level: Level) -> Vec<Case> {
    let families = [
        elementwise::cases,
        powers::cases,
        float_parts::cases,
        special::cases,
        casts::cases,
        promotion::cases,
        creation::cases,
        random::cases,
        sampling::cases,
        layout::cases,
        reductions::cases,
        rows::cases,
        rope::cases,
        sequential::cases,
        matmul::cases,
        fft::cases,
        linalg::cases,
        convolution::cases,
        indexing::cases,
        extending::cases,
        ordering::cases,
        scattering::cases,
        attention::cases,
        quantized::cases,
    ];
    families.into_iter().flat_map(|family| family()).filter(|case| case.level <= level).collect()
}

/// One dtype of each storage size, since that is all that loads and stores depend on.
const ONE_OF_EACH_SIZE: [DType; 5] = [DType::U8, DType::F16, DType::F32, DType::I64, DType::C128];

fn dtypes() -> impl Iterator<Item = DType> + Clone {
    DType::ALL.iter().copied()
}

/// Whether it is a float that is computed in f32.
fn is_narrow(dtype: DType) -> bool {
    kind(dtype) == Kind::Float && dtype.size_in_bytes() < 4
}

/// The first level whose condition holds.
fn level(is_sample: bool, is_broad: bool) -> Level {
    match (is_sample, is_broad) {
        (true, _) => Level::Sample,
        (false, true) => Level::Broad,
        (false, false) => Level::Full,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_differ() {
        let (all, mut seen) = (cases(Level::Full), HashSet::new());
        assert_eq!(all.iter().map(Case::name).find(|name| !seen.insert(*name)), None);
    }
}
