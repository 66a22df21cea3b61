//! Fourier transforms against their definition, as a compensated sum in f64.

use std::f64::consts::FRAC_PI_2;

use wgtensor::DType::{self, C64, C128};
use wgtensor::{FftNorm, FftOptions, Result, Tensor};

use super::level;
use crate::case::{Case, Level};
use crate::reference::dtypes::part;
use crate::reference::{Array, Element};
use crate::trial::Trial;

/// Of a longer transform, only so many results are checked.
const CHECKED: usize = 48;

pub fn cases() -> Vec<Case> {
    let families: [(&str, &[usize]); 3] = [
        ("powers of two", &[16, 32, 64, 128, 512, 2048, 4096, 8192]),
        ("small factors", &[1, 2, 3, 8, 13, 30, 77, 400, 729, 4800]),
        ("primes", &[17, 97, 2053]),
    ];
    let mut cases = Vec::new();
    for dtype in [C64, C128] {
        for (family, lengths) in families {
            let level = level(dtype == C64 && family != "primes", true);
            cases.push(Case::new(format!("fft {family} {dtype}"), level, move |trial| rows(trial, dtype, lengths)));
        }
    }
    cases.push(Case::new("fft middle axis c64".into(), Level::Full, middle_axis));
    cases.push(Case::new("fft real f32".into(), Level::Full, real));
    cases
}

fn noise(trial: &mut Trial, dtype: DType, shape: &[usize]) -> Array {
    Array::from_fn(dtype, shape, |_| Element::from_parts(dtype, trial.rng.f64() - 0.5, trial.rng.f64() - 0.5))
}

fn rows(trial: &mut Trial, dtype: DType, lengths: &[usize]) -> Result<()> {
    for (at, &len) in lengths.iter().enumerate() {
        // More rows than a workgroup holds, and some left over.
        let x = noise(trial, dtype, &[4100_usize.div_ceil(len).clamp(2, 300), len]);
        let tensor = trial.upload(&x)?;
        match at % 2 {
            0 => expect(trial, "fft", tensor.fft(-1)?, &x, Definition { axis: 1, len, sign: -1.0, divisor: 1 }),
            _ => expect(trial, "ifft", tensor.ifft(-1)?, &x, Definition { axis: 1, len, sign: 1.0, divisor: len }),
        }
    }
    Ok(())
}

fn middle_axis(trial: &mut Trial) -> Result<()> {
    for (given, len) in [(64, 64), (50, 256), (70, 60), (4096, 4096), (900, 1500)] {
        let x = noise(trial, C64, &[2, given, 5]);
        let got = trial.upload(&x)?.fft(FftOptions::from(1).lengths([len]).norm(FftNorm::Forward))?;
        expect(trial, "fft", got, &x, Definition { axis: 1, len, sign: -1.0, divisor: len });
    }
    Ok(())
}

fn real(trial: &mut Trial) -> Result<()> {
    for len in [2, 30, 45] {
        let x = noise(trial, part(C64), &[3, len]);
        let got = trial.upload(&x)?.rfft(-1)?;
        trial.expect_type("rfft", &got, C64, &[3, len / 2 + 1]);
        expect(trial, "rfft", got, &x, Definition { axis: 1, len, sign: -1.0, divisor: 1 });

        let half = noise(trial, C64, &[3, len / 2 + 1]);
        let whole = Array::from_fn(C64, &[3, len], |index| {
            let (entry, image) = (index[1], (len - index[1]) % len);
            let [re, im] = half.at(&[index[0], entry.min(image)]).parts();
            Element::from_parts(C64, re, im * f64::from(image.cmp(&entry) as i8))
        });
        let got = trial.upload(&half)?.irfft(FftOptions::default().lengths([len]))?;
        trial.expect_type("irfft", &got, part(C64), &[3, len]);
        expect(trial, "irfft", got, &whole, Definition { axis: 1, len, sign: 1.0, divisor: len });
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Definition {
    axis: usize,
    len: usize,
    /// That of the exponent.
    sign: f64,
    divisor: usize,
}

impl Definition {
    /// `exp(sign 2 pi i k / len)` for each `k`, from angles within an eighth of a turn.
    fn roots(self) -> Vec<[f64; 2]> {
        let root = |k: usize| {
            let quarters = (8 * k + self.len) / (2 * self.len);
            let rest = ((4 * k) as f64 - (quarters * self.len) as f64) / self.len as f64 * FRAC_PI_2;
            let [cosine, sine] = (0..quarters).fold([libm::cos(rest), libm::sin(rest)], |[x, y], _| [-y, x]);
            [cosine, self.sign * sine]
        };
        (0..self.len).map(root).collect()
    }

    fn entry(self, row: &[[f64; 2]], roots: &[[f64; 2]], k: usize) -> [f64; 2] {
        let (mut sums, mut lost) = ([0.0_f64; 2], [0.0; 2]);
        for (j, [re, im]) in row.iter().take(self.len).enumerate() {
            let [cosine, sine] = roots[(j as u64 * k as u64 % self.len as u64) as usize];
            for (part, term) in [(0, re * cosine), (0, -im * sine), (1, re * sine), (1, im * cosine)] {
                let sum = sums[part] + term;
                let taken = sum - sums[part];
                lost[part] += (sums[part] - (sum - taken)) + (term - taken);
                sums[part] = sum;
            }
        }
        [0, 1].map(|part| (sums[part] + lost[part]) / self.divisor as f64)
    }
}

/// The error of `got` is within `eps * (2 + log2(len))` in the 2-norm.
fn expect(trial: &mut Trial, label: &str, got: Tensor, x: &Array, definition: Definition) {
    let (label, dtype, shape) = (format!("{label} {:?}", got.shape()), got.dtype(), got.shape().to_vec());
    let (x, mut rng) = (x.clone(), trial.rng.fork());
    trial.inspect(got, move |got, outcome| {
        let got = Array { dtype, shape, elements: got.to_vec() }.lanes(&[definition.axis]);
        let (roots, mut error, mut size) = (definition.roots(), 0.0, 0.0);
        for (row, got) in x.lanes(&[definition.axis]).iter().zip(&got) {
            let row: Vec<_> = row.iter().map(|element| element.parts()).collect();
            let mut entries = Vec::from_iter(0..got.len());
            rng.shuffle(&mut entries);
            for &k in entries.iter().take(CHECKED) {
                for (want, got) in definition.entry(&row, &roots, k).into_iter().zip(got[k].parts()) {
                    (error, size) = (error + (got - want) * (got - want), size + want * want);
                }
                outcome.compared += 1;
            }
        }
        let eps = if dtype.size_in_bytes() == 16 { f64::EPSILON } else { f32::EPSILON.into() };
        let (error, bound) = ((error / size).sqrt() / eps, 2.0 + (definition.len as f64).log2());
        if error.is_nan() || error > bound {
            outcome.failures.push(format!("{label}: off by {error:.2} eps, past {bound:.2}"));
        }
    });
}
