//! One run of a case. Building it only records tensors and what they should hold; reading and the reference come after.

use fastrand::Rng;
use wgtensor::{DType, Device, Result, Tensor};

use crate::case::Outcome;
use crate::reference::{Array, Element, Want};

type Verify = Box<dyn FnOnce(Result<Array>, &mut Outcome)>;

pub struct Trial {
    pub gpu: Device,
    pub rng: Rng,
    pub outcome: Outcome,
    pending: Vec<(Tensor, Verify)>,
}

impl Trial {
    pub fn new(name: &str, gpu: &Device, rng: Rng) -> Self {
        let outcome = Outcome { name: name.to_owned(), ..Outcome::default() };
        Self { gpu: gpu.clone(), rng, outcome, pending: Vec::new() }
    }

    pub fn upload(&self, array: &Array) -> Result<Tensor> {
        array.upload(&self.gpu)
    }

    /// Runs no kernel. Returns whether the tensor is as wanted.
    pub fn expect_type(&mut self, label: &str, tensor: &Tensor, dtype: DType, shape: &[usize]) -> bool {
        let is_right = tensor.dtype() == dtype && tensor.shape() == shape;
        if !is_right {
            let failure = format!("{label}: got {} {:?}, want {dtype} {shape:?}", tensor.dtype(), tensor.shape());
            self.outcome.failures.push(failure);
        }
        is_right
    }

    /// Has `verify` look at the tensor's elements once they are read.
    pub fn inspect(&mut self, tensor: Tensor, verify: impl FnOnce(&[Element], &mut Outcome) + 'static) {
        let verify = |read: Result<Array>, outcome: &mut Outcome| match read {
            Ok(got) => verify(&got.elements, outcome),
            Err(error) => outcome.failures.push(error.to_string()),
        };
        self.pending.push((tensor, Box::new(verify)));
    }

    /// `wants` gives one entry for each element, in row-major order.
    pub fn expect(
        &mut self,
        label: &str,
        tensor: Tensor,
        (dtype, shape): (DType, &[usize]),
        wants: impl FnOnce() -> Vec<Want> + 'static,
    ) {
        if self.expect_type(label, &tensor, dtype, shape) {
            let label = format!("{label} {shape:?}");
            self.inspect(tensor, move |got, outcome| {
                let wants = wants();
                outcome.compare(&label, got, |at| wants[at].admits(got[at]), |at| format!("want {}", wants[at]));
            });
        }
    }

    /// The array's values, with any NaN for a NaN.
    pub fn expect_values(&mut self, label: &str, tensor: Tensor, want: Array) {
        self.expect(label, tensor, (want.dtype, &want.shape), || {
            want.elements.into_iter().map(Want::exactly).collect()
        });
    }

    /// The array's very bits.
    pub fn expect_bits(&mut self, label: &str, tensor: Tensor, want: Array) {
        self.expect(label, tensor, (want.dtype, &want.shape), || want.elements.into_iter().map(Want::Bits).collect());
    }

    /// An error from the call itself, whose text has each of `words`.
    pub fn expect_refusal(&mut self, result: Result<Tensor>, words: &[&dyn ToString]) {
        self.outcome.require_error(result.map(drop), &words.iter().map(|word| word.to_string()).collect::<Vec<_>>());
    }

    /// An error that names `op`, at the latest when the result is read.
    pub fn expect_unreadable(&mut self, result: Result<Tensor>, op: &'static str) {
        let verify =
            move |read: Result<Array>, outcome: &mut Outcome| outcome.require_error(read.map(drop), &[op.into()]);
        match result {
            Ok(tensor) => self.pending.push((tensor, Box::new(verify))),
            Err(error) => verify(Err(error), &mut self.outcome),
        }
    }

    pub fn queue(self) -> Result<()> {
        self.pending.iter().try_for_each(|(tensor, _)| tensor.eval().map(drop))
    }

    pub async fn finish(mut self) -> Outcome {
        for (tensor, verify) in self.pending {
            verify(Array::read(&tensor).await, &mut self.outcome);
        }
        self.outcome
    }
}

impl Outcome {
    fn require_error(&mut self, result: Result<()>, words: &[String]) {
        let got = match result {
            Err(error) if words.iter().all(|word| error.to_string().contains(word)) => return,
            Err(error) => format!("\"{error}\""),
            Ok(()) => "a result".to_owned(),
        };
        self.failures.push(format!("got {got}, want an error that names {}", words.join(", ")));
    }

    /// Records a failure unless `error` admits each position of `got`, and returns the worst error that it gave.
    pub(crate) fn compare(
        &mut self,
        label: &str,
        got: &[Element],
        error: impl Fn(usize) -> Option<f64>,
        explain: impl Fn(usize) -> String,
    ) -> f64 {
        let (mut worst, mut wrong) = (0.0_f64, Vec::new());
        for at in 0..got.len() {
            match error(at) {
                Some(error) => worst = worst.max(error),
                None => wrong.push(at),
            }
        }
        if let Some(&at) = wrong.first() {
            let (count, total) = (wrong.len(), got.len());
            self.failures.push(format!("{label}: {count} of {total} wrong; [{at}] is {:?}, {}", got[at], explain(at)));
        }
        self.compared += got.len();
        worst
    }
}
