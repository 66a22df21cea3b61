//! How windows move along one axis of a convolution.

/// The settings of one spatial axis.
#[derive(Clone, Copy, Hash)]
pub struct ConvAxis {
    pub stride: usize,
    pub dilation: usize,
    /// Before the first element.
    pub padding: usize,
}

/// Some results along an axis, whose windows are evenly spaced in the input. They come in groups of `phases` neighbours,
/// which share a window, and each of which takes the weights one tap further than the last.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sweep {
    pub phases: usize,
    pub first_result: usize,
    pub results: usize,
    pub result_step: usize,
    pub first_tap: usize,
    pub taps: usize,
    pub tap_step: i64,
    /// In the input: where the first window starts, and the way to the next window and to the next tap.
    pub start: i64,
    pub step: usize,
    pub spacing: usize,
}

impl ConvAxis {
    pub(super) fn forward(self, taps: usize, results: usize) -> Sweep {
        let (start, step, spacing) = (-(self.padding as i64), self.stride, self.dilation);
        Sweep { phases: 1, results, result_step: 1, taps, tap_step: 1, start, step, spacing, ..Sweep::default() }
    }

    /// Results that lie a stride apart are reached by the same taps, so they are a plain convolution with only those.
    /// That spares the products with the zeros between the elements. Without dilation there are at most four sweeps.
    pub(super) fn transposed(self, taps: usize, results: usize) -> Vec<Sweep> {
        let Self { stride, dilation, padding } = self;
        let common = gcd(stride as u64, dilation as u64) as usize;
        let (period, all_phases) = (stride / common, stride.min(results));
        let untapped = |first_result: usize, end: usize| Sweep {
            phases: end.saturating_sub(first_result),
            first_result,
            results: results.saturating_sub(first_result).div_ceil(stride),
            result_step: stride,
            step: 1,
            spacing: dilation / common,
            ..Sweep::default()
        };
        let reach = |tap: usize| tap as i64 * dilation as i64 - padding as i64;
        let tapped = |tap: usize| {
            let (phase, count) = (reach(tap).rem_euclid(stride as i64) as usize, (taps - tap).div_ceil(period));
            let first_tap = tap + (count - 1) * period;
            let start = (phase as i64 - reach(first_tap)) / stride as i64;
            Sweep { first_tap, taps: count, tap_step: -(period as i64), start, ..untapped(phase, phase + 1) }
        };

        let mut sweeps: Vec<Sweep> = Vec::new();
        for next in (0..taps.min(period)).map(tapped).filter(|sweep| sweep.first_result < all_phases) {
            match sweeps.last_mut().filter(|last| last.next_phase() == next) {
                Some(last) => last.phases += 1,
                None => sweeps.push(next),
            }
        }
        sweeps.sort_by_key(|sweep| sweep.first_result);
        let ends = [0].into_iter().chain(sweeps.iter().map(|sweep| sweep.first_result + sweep.phases));
        let gaps = ends.zip(sweeps.iter().map(|sweep| sweep.first_result).chain([all_phases]));
        // The phases before this have one more result than the others.
        let longer = results % stride;
        let gaps = gaps.flat_map(|(first, end)| [untapped(first, end.min(longer)), untapped(first.max(longer), end)]);
        let gaps: Vec<_> = gaps.filter(|gap| gap.phases > 0).collect();
        [sweeps, gaps].concat()
    }
}

impl Sweep {
    /// What one more phase would have to be.
    fn next_phase(self) -> Self {
        Self {
            phases: 1,
            first_result: self.first_result + self.phases,
            first_tap: self.first_tap + self.phases,
            ..self
        }
    }
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transposed_axis_gives_each_result_its_terms_once() {
        for number in 0..6 * 4 * 5 * 7 * 11 {
            let (stride, dilation, padding) = (1 + number % 6, 1 + number / 6 % 4, number / 24 % 5);
            let (taps, results) = (1 + number / 120 % 7, 1 + number / 840);
            let mut found = vec![Vec::new(); results];
            for sweep in (ConvAxis { stride, dilation, padding }).transposed(taps, results) {
                for (phase, at) in (0..sweep.phases).flat_map(|phase| (0..sweep.results).map(move |at| (phase, at))) {
                    let term = |tap: usize| {
                        let element = sweep.start + (at * sweep.step + tap * sweep.spacing) as i64;
                        (element, (sweep.first_tap + phase) as i64 + tap as i64 * sweep.tap_step)
                    };
                    let terms: Vec<_> = (0..sweep.taps).rev().map(term).collect();
                    found[sweep.first_result + phase + at * sweep.result_step].push(terms);
                }
            }
            for (result, found) in found.into_iter().enumerate() {
                let reaches = (0..taps as i64).map(|tap| ((result + padding) as i64 - tap * dilation as i64, tap));
                let terms = reaches.filter(|(way, _)| way % stride as i64 == 0);
                let terms: Vec<_> = terms.map(|(way, tap)| (way / stride as i64, tap)).collect();
                assert_eq!(found, [terms], "case {number}");
            }
        }
    }
}
