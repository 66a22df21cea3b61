//! Gradients: a pass backwards over what a function did, with a rule for each step.

mod backward;
mod cotangents;
mod rules;

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

pub(super) use backward::{Call, Shares};
pub(super) use rules::{axes::pooled_maxima, axes::surprisal, linalg};

use super::Tensor;
use crate::dtype::Kind;
use crate::error::{Result, composed, ensure};
use crate::graph::{Record, Tape};

/// The gradient of `f`, which gives one real number, by each of `inputs`. It has that input's shape and dtype.
///
/// `f` may read values, branch, call `eval` and take gradients itself. What it captures counts as constant. For a complex
/// input, the gradient is the direction of steepest ascent, as in PyTorch. The results are lazy, so evaluate them together.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let (w, x) = (Tensor::from_slice(&gpu, &[3.0_f32, -1.0], [2])?, Tensor::from_slice(&gpu, &[1.0_f32, 2.0], [2])?);
/// let slopes = wgtensor::grad(|p| p[0].matmul(&x).square(), &[w])?;
/// assert_eq!(slopes[0].to_vec::<f32>()?, [2.0, 4.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// Those of `f`. So too if an input is of ints or bools, the result is not one float, or an op on the way has no rule.
pub fn grad(f: impl FnOnce(&[Tensor]) -> Result<Tensor>, inputs: &[impl Borrow<Tensor>]) -> Result<Vec<Tensor>> {
    Ok(scalar_pass("grad", f, inputs)?.1)
}

/// The result of `f` beside its [`grad`].
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[3.0_f32], [])?;
/// let (value, slopes) = wgtensor::value_and_grad(|x| x[0].square(), &[x])?;
/// assert_eq!((value.to_scalar::<f32>()?, slopes[0].to_scalar::<f32>()?), (9.0, 6.0));
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// As `grad`.
pub fn value_and_grad(
    f: impl FnOnce(&[Tensor]) -> Result<Tensor>,
    inputs: &[impl Borrow<Tensor>],
) -> Result<(Tensor, Vec<Tensor>)> {
    scalar_pass("value_and_grad", f, inputs)
}

/// The result of `f`, which is a tensor of any shape or a list of them, and what multiplies vectors by its Jacobian.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, 2.0], [2])?;
/// let (_, pullback) = wgtensor::vjp(|x| x[0].cumsum(0), &[&x])?;
/// assert_eq!(pullback.apply(&x)?[0].to_vec::<f32>()?, [3.0, 2.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// Those of `f`, and if an input is of ints or bools.
pub fn vjp<Y: AsRef<[Tensor]>>(
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
    inputs: &[impl Borrow<Tensor>],
) -> Result<(Y, Pullback)> {
    recorded("vjp", f, inputs)
}

/// What [`vjp`] gives, and shows an example of. It keeps the values that `f` computed alive.
#[derive(Clone)]
pub struct Pullback {
    inputs: Vec<Tensor>,
    outputs: Vec<Tensor>,
    records: Vec<Record>,
}

impl Pullback {
    /// The gradient by each input of the sum of the results times `cotangents`, a tensor for each. [`vjp`] has an example.
    ///
    /// # Errors
    ///
    /// If `cotangents` do not have the results' shapes, or an op on the way has no rule.
    pub fn apply(&self, cotangents: impl AsRef<[Tensor]>) -> Result<Vec<Tensor>> {
        composed("vjp", || {
            let [given, wanted] =
                [cotangents.as_ref(), &self.outputs].map(|all| Vec::from_iter(all.iter().map(Tensor::shape)));
            ensure!(given == wanted, Shape, "cotangents of shapes {given:?} do not fit results of shapes {wanted:?}");
            self.clone().run(cotangents.as_ref())
        })
    }
}

impl fmt::Debug for Pullback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pullback({:?} -> {:?})", self.outputs, self.inputs)
    }
}

/// So that one tensor can stand where a list may.
impl AsRef<[Self]> for Tensor {
    fn as_ref(&self) -> &[Self] {
        std::slice::from_ref(self)
    }
}

fn recorded<Y: AsRef<[Tensor]>>(
    name: &'static str,
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
    inputs: &[impl Borrow<Tensor>],
) -> Result<(Y, Pullback)> {
    let tape = Arc::new(Tape::default());
    let inputs: Vec<Tensor> = composed(name, || {
        for (position, input) in inputs.iter().enumerate() {
            let dtype = input.borrow().dtype();
            ensure!(dtype.kind() >= Kind::Float, DType, "input {position} is {dtype}, which has no gradient");
        }
        // Once they are stored, watching them takes no copy.
        let stored = Tensor::eval_all(Vec::from_iter(inputs.iter().map(|input| input.borrow().clone())))?;
        Ok(stored.iter().map(|input| input.with_view(tape.watch(&input.view))).collect())
    })?;
    let result = f(&inputs)?;
    let pullback = Pullback { inputs, outputs: result.as_ref().to_vec(), records: tape.finish() };
    Ok((result, pullback))
}

fn scalar_pass(
    name: &'static str,
    f: impl FnOnce(&[Tensor]) -> Result<Tensor>,
    inputs: &[impl Borrow<Tensor>],
) -> Result<(Tensor, Vec<Tensor>)> {
    let (value, pullback) = recorded(name, f, inputs)?;
    let gradients = composed(name, || {
        let (dtype, shape) = (value.dtype(), value.shape());
        ensure!(dtype.is_float(), DType, "the function has to give a real float, not {dtype}");
        ensure!(value.len() == 1, Shape, "the function has to give one number, not shape {shape:?}; `vjp` takes any");
        pullback.run(&[value.ones_like()?])
    })?;
    Ok((value, gradients))
}

/// # Gradients
impl Tensor {
    /// The same values, as a constant for every [gradient](crate::grad) that is being taken.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[3.0_f32], [])?;
    /// assert_eq!(wgtensor::grad(|x| x[0].stop_gradient().mul(&x[0]), &[x])?[0].to_scalar::<f32>()?, 3.0);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// None. It returns a [`Result`] as every op does.
    pub fn stop_gradient(&self) -> Result<Self> {
        Ok(self.with_view(self.view.detached()))
    }

    /// For bindings, whose hosts convert arrays unasked.
    #[doc(hidden)]
    pub fn is_being_differentiated(x: &Self) -> bool {
        x.is_traced()
    }

    /// Whether a gradient is being taken of it.
    pub(super) fn is_traced(&self) -> bool {
        self.view.is_on_a_tape()
    }

    /// What `compute` makes of `inputs`, with the gradient of the elementwise op `name`.
    pub(super) fn like_op(
        name: &'static str,
        inputs: &[&Self],
        compute: impl FnOnce(&[&Self]) -> Result<Self>,
    ) -> Result<Self> {
        Self::by_rule(inputs, move |call| rules::elementwise::of_op(name, call), compute)
    }

    /// What `compute` makes of `inputs`, with `rule` as its gradient in place of those of its steps.
    pub(super) fn by_rule<Y: Results>(
        inputs: &[&Self],
        rule: impl Fn(&Call) -> Result<Shares> + Send + Sync + 'static,
        compute: impl FnOnce(&[&Self]) -> Result<Y>,
    ) -> Result<Y> {
        if !inputs.iter().any(|input| input.is_traced()) {
            return compute(inputs);
        }
        let detached = inputs.iter().map(|input| input.stop_gradient()).collect::<Result<Vec<_>>>()?;
        let mut results = compute(&Vec::from_iter(&detached))?;
        let operands = Vec::from_iter(inputs.iter().map(|input| input.view.clone()));
        let rule: backward::Rule = Box::new(rule);
        let views = Vec::from_iter(results.each().into_iter().map(|result| result.view.clone()));
        let joined = Tape::joining(&operands, &views, Arc::new(rule));
        results.each().into_iter().zip(joined).for_each(|(result, view)| result.view = view);
        Ok(results)
    }
}

/// What an op with a rule of its own may give.
pub(super) trait Results {
    fn each(&mut self) -> Vec<&mut Tensor>;
}

impl Results for Tensor {
    fn each(&mut self) -> Vec<&mut Tensor> {
        vec![self]
    }
}

impl Results for (Tensor, Tensor) {
    fn each(&mut self) -> Vec<&mut Tensor> {
        vec![&mut self.0, &mut self.1]
    }
}

impl Results for (Tensor, Tensor, Tensor) {
    fn each(&mut self) -> Vec<&mut Tensor> {
        vec![&mut self.0, &mut self.1, &mut self.2]
    }
}
