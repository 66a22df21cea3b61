//! The special functions over their whole ranges, against mpmath's values, which `scripts/special_reference.py` writes.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use fastrand::Rng;
use wgtensor::DType::{self, BF16, F16, F32, F64};
use wgtensor::{Result, Tensor, grad};

use super::level;
use crate::case::{Case, Level};
use crate::probe::{BUDGET, Probe, pack};
use crate::reference::dtypes::computed;
use crate::reference::{Array, Element, Format, Near, Real, Want};

struct Function {
    name: &'static str,
    arity: usize,
    call: fn(&[Tensor]) -> Result<Tensor>,
    /// An `.npy` file of `f64`. A row has the operands, the value, and the size that an error is relative to at least.
    file: &'static [u8],
}

macro_rules! function {
    ($name:ident($first:ident $(, $rest:ident)*)) => {
        function!($name($first $(, $rest)*) => $first.$name($($rest),*))
    };
    ($name:ident($($operand:ident),*) => $call:expr) => {
        Function {
            name: stringify!($name),
            arity: [$(stringify!($operand)),*].len(),
            call: |operands| {
                let [$($operand),*] = operands else { unreachable!("the arity is theirs") };
                $call
            },
            file: include_bytes!(concat!("../../data/special/", stringify!($name), ".npy")),
        }
    };
}

static FUNCTIONS: &[Function] = &[
    function!(erfc(x)),
    function!(erfcx(x)),
    function!(ndtr(x)),
    function!(log_ndtr(x)),
    function!(erfinv(x)),
    function!(erfcinv(x)),
    function!(ndtri(x)),
    function!(gamma(x)),
    function!(gammaln(x)),
    function!(gammasgn(x)),
    function!(digamma(x)),
    function!(trigamma(x) => x.polygamma(1)),
    function!(logit(x)),
    function!(log_expit(x)),
    function!(exprel(x)),
    function!(entr(x)),
    function!(xlogy(x, y)),
    function!(xlog1py(x, y)),
    function!(rel_entr(x, y)),
    function!(kl_div(x, y)),
    function!(i0(x)),
    function!(i0e(x)),
    function!(i1(x)),
    function!(i1e(x)),
    function!(j0(x)),
    function!(j1(x)),
    function!(y0(x)),
    function!(y1(x)),
    function!(k0(x)),
    function!(k1(x)),
    function!(exp1(x)),
    function!(expi(x)),
    function!(riemann_zeta(s)),
    function!(zeta(s, q)),
    function!(polygamma(x, n)),
    function!(beta(a, b)),
    function!(betaln(a, b)),
    function!(gammainc(a, x)),
    function!(gammaincc(a, x)),
    function!(betainc(a, b, x)),
    function!(gamma_density(a, x) => slope(x, |x| a.gammainc(x))),
    function!(beta_density(a, b, x) => slope(x, |x| a.betainc(b, x))),
];

fn slope(x: &Tensor, function: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    Ok(grad(|x| function(&x[0])?.sum(..), &[x])?.remove(0))
}

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for dtype in [F32, F64, F16, BF16] {
        for wanted in [Level::Sample, Level::Broad, Level::Full] {
            let chosen = FUNCTIONS.iter().filter(|function| function.level(dtype) == Some(wanted));
            let probes = chosen.map(|function| Special { function, dtype, rows: OnceLock::new() });
            cases.extend(pack(&format!("op special {dtype}"), wanted, probes));
        }
    }
    cases
}

impl Function {
    fn level(&self, dtype: DType) -> Option<Level> {
        let is_one_of = |names: &[&str]| names.contains(&self.name);
        match dtype {
            F32 => Some(level(is_one_of(&["log_ndtr", "gammaln", "j0", "betainc"]), true)),
            F64 => Some(level(is_one_of(&["erfc"]), true)),
            // These only convert to and from `f32`.
            _ => is_one_of(&["erfc", "xlogy"]).then_some(Level::Full),
        }
    }
}

struct Special {
    function: &'static Function,
    dtype: DType,
    rows: OnceLock<BTreeMap<Vec<u64>, [f64; 2]>>,
}

/// Every NaN has the same.
fn key(operands: impl Iterator<Item = f64>) -> Vec<u64> {
    operands.map(|x| if x.is_nan() { f64::NAN } else { x }.to_bits()).collect()
}

impl Special {
    /// The rest of each row by its operands, where the dtype holds those and no device takes one for zero.
    fn rows(&self) -> &BTreeMap<Vec<u64>, [f64; 2]> {
        self.rows.get_or_init(|| {
            let &Function { file, arity, .. } = self.function;
            let header = 10 + usize::from(u16::from_le_bytes([file[8], file[9]]));
            let numbers = Vec::from_iter(file[header..].as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)));
            let is_held = |x: f64| Format::of(self.dtype).round(x) == x && !(x as f32).is_subnormal();
            let fits = |&x: &f64| self.dtype == F64 || x.is_nan() || is_held(x);
            let rows = numbers.chunks_exact(arity + 2).filter(|row| row[..arity].iter().all(fits));
            rows.map(|row| (key(row[..arity].iter().copied()), [row[arity], row[arity + 1]])).collect()
        })
    }

    /// The documented relative error, in ULP.
    fn ulps(&self) -> f64 {
        let [of_one, of_several] = if self.dtype == F64 { [1e-14, 1e-12] } else { [1e-5, 5e-5] };
        let relative = if self.function.arity == 1 { of_one } else { of_several };
        (relative / Format::of(computed(self.dtype)).ulp(1.0)).floor()
    }
}

impl Probe for Special {
    fn name(&self) -> String {
        self.function.name.into()
    }

    fn output(&self) -> DType {
        self.dtype
    }

    fn cost(&self) -> u32 {
        let is_long = ["beta", "zeta", "polygamma", "gammainc"].iter().any(|part| self.function.name.contains(part));
        if self.dtype == F64 || is_long { BUDGET } else { 4 }
    }

    fn operands(&self, _: &mut Rng) -> Vec<Array> {
        let column = |at: usize| Vec::from_iter(self.rows().keys().map(|bits| f64::from_bits(bits[at])));
        (0..self.function.arity).map(|at| Array::from_floats(self.dtype, &column(at))).collect()
    }

    fn call(&self, operands: &[Tensor]) -> Result<Tensor> {
        (self.function.call)(operands)
    }

    fn want(&self, operands: &[Element], _: bool) -> Want {
        let [value, scale] = self.rows()[&key(operands.iter().map(|operand| operand.parts()[0]))];
        let near = Near::new(Real::Double(value).into(), self.ulps(), scale);
        Want::Near(Near { flushes: self.dtype != F64, ..near })
    }

    fn bound(&self) -> Option<f64> {
        Some(self.ulps())
    }
}
