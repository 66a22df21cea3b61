//! Chooses which two terms of a contraction to multiply next.

use super::labels::{LabelSizes, Labels};

/// Up to this many terms every order is weighed, in 3^n steps.
const FEW_TERMS: usize = 8;
/// About as many multiplications take the time of storing one element and loading it again.
const STORING: f64 = 16.0;

/// The places of two of at least two `terms`, the earlier first.
pub fn next_pair(terms: &[Labels], result: Labels, sizes: &LabelSizes) -> [usize; 2] {
    match terms.len() {
        2 => [0, 1],
        ..=FEW_TERMS => first_of_cheapest_order(terms, result, sizes),
        _ => cheapest_pair(terms, result, sizes),
    }
}

/// The labels that are still needed once the terms at the places that are `taken` have been multiplied.
pub fn needed_after(terms: &[Labels], result: Labels, is_taken: impl Fn(usize) -> bool) -> Labels {
    result | Labels::union((0..terms.len()).filter(|&at| !is_taken(at)).map(|at| terms[at]))
}

fn cost(operands: Labels, needed: Labels, sizes: &LabelSizes) -> f64 {
    sizes.elements(operands) + STORING * sizes.elements(operands & needed)
}

fn first_of_cheapest_order(terms: &[Labels], result: Labels, sizes: &LabelSizes) -> [usize; 2] {
    /// The cheapest way to the product of a subset of the terms.
    #[derive(Clone, Copy, Default)]
    struct CheapestOrder {
        labels: Labels,
        cost: f64,
        first_pair: Option<[usize; 2]>,
    }

    // A subset is a bit for each term, so its parts come before it.
    let mut ways = vec![CheapestOrder::default(); 1 << terms.len()];
    for subset in 1..ways.len() {
        if subset.is_power_of_two() {
            ways[subset].labels = terms[subset.ilog2() as usize];
            continue;
        }
        let needed = needed_after(terms, result, |at| subset >> at & 1 == 1);
        let parts = std::iter::successors(Some(subset), |part| Some((part - 1) & subset)).skip(1);
        let joined = parts.take_while(|&part| part > subset - part).map(|later| {
            let (a, b) = (ways[subset - later], ways[later]);
            let places = [subset - later, later].map(|part| part.ilog2() as usize);
            CheapestOrder {
                labels: (a.labels | b.labels) & needed,
                cost: a.cost + b.cost + cost(a.labels | b.labels, needed, sizes),
                first_pair: a.first_pair.or(b.first_pair).or(Some(places)),
            }
        });
        ways[subset] = joined.min_by(|a, b| a.cost.total_cmp(&b.cost)).unwrap_or_default();
    }
    ways[ways.len() - 1].first_pair.unwrap_or([0, 1])
}

/// Terms without a common label wait, since their product is cheap now but makes each later one dearer.
fn cheapest_pair(terms: &[Labels], result: Labels, sizes: &LabelSizes) -> [usize; 2] {
    let pairs = (1..terms.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let weighed = pairs.map(|pair| {
        let ([a, b], needed) = (pair.map(|at| terms[at]), needed_after(terms, result, |at| pair.contains(&at)));
        ((a & b).is_empty(), cost(a | b, needed, sizes), pair)
    });
    weighed.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map_or([0, 1], |(.., pair)| pair)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first pair of a chain of matrices, each with two neighbours of `sizes`.
    fn first_of_chain(sizes: &[usize]) -> [usize; 2] {
        let last = sizes.len() as u8 - 1;
        let terms: Vec<_> = (0..last).map(|label| Labels::of(&[label, label + 1])).collect();
        next_pair(&terms, Labels::of(&[0, last]), &LabelSizes::new((0..).zip(sizes.iter().copied())))
    }

    #[test]
    fn a_chain_starts_at_its_thin_end() {
        assert_eq!(first_of_chain(&[2, 999, 1000, 1000]), [0, 1]);
        assert_eq!(first_of_chain(&[1000, 1000, 999, 2]), [1, 2]);
        assert_eq!(first_of_chain(&[[100; 20].as_slice(), &[2]].concat()), [18, 19]);
    }

    #[test]
    fn the_cheapest_first_product_need_not_lead_to_the_cheapest_whole() {
        // The last two take 200e6 multiplications and then 1,000e6. The first two take 500e6 and then 400e6.
        assert_eq!(first_of_chain(&[2500, 1000, 200, 800]), [0, 1]);
    }
}
