//! Gradients: a pass backwards over what a function did, with a rule for each step.

mod backward;
mod captures;
mod cotangents;
mod rules;

use std::fmt;
use std::sync::Arc;

pub(crate) use backward::{Backward, Shares, any_rule, fitted, widened};
pub(crate) use rules::attention::backwards_in_blocks as attention_backwards_in_blocks;
pub(crate) use rules::{axes::pooled_maxima, axes::surprisal, linalg};
pub(crate) use rules::{conjugated, missing, over, range};

use crate::dtype::Kind;
use crate::error::{Error, Result, composed, ensure};
use crate::graph::{AnyRule, Recording, Tape, observed};
use crate::tensor::argument::{AsTensor, listed};
use crate::tensor::{Params, Tensor};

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
/// And if `f` ignores an argument but uses the tensor that was given for it, which it has captured by mistake.
pub fn grad(f: impl FnOnce(&[Tensor]) -> Result<Tensor>, inputs: &[impl AsTensor]) -> Result<Vec<Tensor>> {
    Ok(scalar_pass("grad", f, &listed(inputs)?)?.1)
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
    inputs: &[impl AsTensor],
) -> Result<(Tensor, Vec<Tensor>)> {
    scalar_pass("value_and_grad", f, &listed(inputs)?)
}

/// [`value_and_grad`] for [`Params`] of any structure, which the gradient then has too. `f` may give other values beside its
/// loss, in a pair, and may fail with an error of your own.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let params = (Tensor::full(&gpu, (), 3, DType::F32)?, vec![Tensor::ones(&gpu, (), DType::F32)?]);
/// let fit = |(w, b): &(Tensor, Vec<Tensor>)| -> anyhow::Result<_> { Ok((math!(w * w + b[0])?, "3".parse::<u8>()?)) };
/// let ((loss, count), (by_w, by_b)) = wgtensor::grad_with(fit, &params)?;
/// assert_eq!(([loss, by_w, by_b[0].clone()].map(|x| x.to_string()), count), (["10.0", "6.0", "1.0"].map(String::from), 3));
/// # Ok::<(), anyhow::Error>(())
/// ```
///
/// # Errors
///
/// As [`grad`].
pub fn grad_with<P: Params + Clone, Y: Loss, E: From<Error>>(
    f: impl FnOnce(&P) -> Result<Y, E>,
    params: &P,
) -> Result<(Y, P), E> {
    let holding = |tensors: &[Tensor]| {
        let mut copy = params.clone();
        copy.tensors_mut().into_iter().zip(tensors).for_each(|(own, tensor)| *own = tensor.clone());
        copy
    };
    let inputs = Vec::from_iter(params.clone().tensors_mut().into_iter().map(|tensor| tensor.clone()));
    let (result, gradients) = scalar_pass("grad_with", |inputs| f(&holding(inputs)), &Vec::from_iter(&inputs))?;
    Ok((result, holding(&gradients)))
}

/// What the function of [`grad_with`], which has an example, gives: a `Tensor`, or a pair of one and anything. This trait is
/// sealed.
pub trait Loss: sealed::HasLoss {}

impl Loss for Tensor {}
impl<T> Loss for (Tensor, T) {}

mod sealed {
    use crate::tensor::Tensor;

    pub trait HasLoss {
        #[doc(hidden)]
        fn loss(&self) -> &Tensor;
    }

    impl HasLoss for Tensor {
        fn loss(&self) -> &Tensor {
            self
        }
    }

    impl<T> HasLoss for (Tensor, T) {
        fn loss(&self) -> &Tensor {
            &self.0
        }
    }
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
/// Those of `f`, and as for [`grad`] if an input is of ints or bools, or is captured.
pub fn vjp<Y: AsRef<[Tensor]>>(
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
    inputs: &[impl AsTensor],
) -> Result<(Y, Pullback)> {
    let inputs = listed(inputs)?;
    recorded("vjp", f, Y::as_ref, &inputs, &inputs)
}

/// What [`vjp`] gives, and shows an example of. It keeps the values that `f` computed alive.
#[derive(Clone)]
pub struct Pullback {
    pub(super) inputs: Vec<Tensor>,
    pub(super) outputs: Vec<Tensor>,
    recording: Recording,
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

    /// That of a function of the crate's own, whose inputs need no checks.
    pub(super) fn of(f: impl FnOnce(&[Tensor]) -> Result<Vec<Tensor>>, inputs: &[Tensor]) -> Result<Self> {
        let tape = Tape::begin();
        let inputs = Vec::from_iter(inputs.iter().map(|input| input.with_view(tape.watch(&input.view))));
        Ok(Self { outputs: f(&inputs)?, inputs, recording: tape.finish() })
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

/// Runs `f` on a tape. It must not capture the `originals` in place of what it gets for the `given` inputs.
pub(super) fn recorded<Y, E: From<Error>>(
    name: &'static str,
    f: impl FnOnce(&[Tensor]) -> Result<Y, E>,
    outputs_of: impl FnOnce(&Y) -> &[Tensor],
    given: &[&Tensor],
    originals: &[&Tensor],
) -> Result<(Y, Pullback), E> {
    let (tape, originals) = (Tape::begin(), Vec::from_iter(originals.iter().map(|input| captures::forms(&input.view))));
    let inputs = composed(name, || watched(&tape, given))?;
    let (result, uses) = observed(|| f(&inputs));
    let result = result?;
    let pullback = Pullback { inputs, outputs: outputs_of(&result).to_vec(), recording: tape.finish() };
    composed(name, || uses.map_or(Ok(()), |uses| pullback.refuse_captures(&originals, &uses)))?;
    Ok((result, pullback))
}

/// What a function gets for the `given` inputs.
fn watched(tape: &Arc<Tape>, given: &[&Tensor]) -> Result<Vec<Tensor>> {
    for (position, dtype) in given.iter().map(|input| input.dtype()).enumerate() {
        ensure!(dtype.kind() >= Kind::Float, DType, "input {position} is {dtype}, which has no gradient");
    }
    // Once they are stored, watching them takes no copy.
    let stored = Tensor::eval_all(Vec::from_iter(given.iter().copied().cloned()))?;
    Ok(stored.iter().map(|input| input.with_view(tape.watch(&input.view))).collect())
}

fn scalar_pass<Y: Loss, E: From<Error>>(
    name: &'static str,
    f: impl FnOnce(&[Tensor]) -> Result<Y, E>,
    inputs: &[&Tensor],
) -> Result<(Y, Vec<Tensor>), E> {
    let (result, pullback) = recorded(name, f, |result| result.loss().as_ref(), inputs, inputs)?;
    let gradients = composed(name, || {
        let value = result.loss();
        let (dtype, shape) = (value.dtype(), value.shape());
        ensure!(dtype.is_float(), DType, "the function has to give a real float, not {dtype}");
        ensure!(value.len() == 1, Shape, "the function has to give one number, not shape {shape:?}; `vjp` takes any");
        pullback.run(&[value.ones_like()?])
    })?;
    Ok((result, gradients))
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
        self.moved_to(self.view.detached())
    }

    /// For bindings, whose hosts convert arrays unasked.
    #[doc(hidden)]
    pub fn is_being_differentiated(x: &Self) -> bool {
        x.is_traced()
    }

    /// Whether a gradient is being taken of it.
    pub(crate) fn is_traced(&self) -> bool {
        self.view.is_on_a_tape()
    }

    /// What `compute` makes of `inputs`, with `rule` as its gradient in place of those of its steps.
    pub(crate) fn by_rule<Y: Params>(
        inputs: &[&Self],
        rule: impl Fn(&Backward) -> Result<Shares> + Send + Sync + 'static,
        compute: impl FnOnce(&[&Self]) -> Result<Y>,
    ) -> Result<Y> {
        if !inputs.iter().any(|input| input.is_traced()) {
            return compute(inputs);
        }
        let detached = inputs.iter().map(|input| input.stop_gradient()).collect::<Result<Vec<_>>>()?;
        let mut results = compute(&Vec::from_iter(&detached))?;
        Self::join_in_place(inputs, any_rule(rule), results.tensors_mut());
        Ok(results)
    }

    /// `results`, with `rule` as their gradient by `inputs`.
    pub(super) fn joined_by(inputs: &[Self], rule: AnyRule, mut results: Vec<Self>) -> Vec<Self> {
        if inputs.iter().any(Self::is_traced) {
            Self::join_in_place(&Vec::from_iter(inputs), rule, results.iter_mut().collect());
        }
        results
    }

    fn join_in_place(inputs: &[&Self], rule: AnyRule, results: Vec<&mut Self>) {
        let operands = Vec::from_iter(inputs.iter().map(|input| input.view.clone()));
        let views = Vec::from_iter(results.iter().map(|result| result.view.clone()));
        let joined = Tape::joining(&operands, &views, rule);
        results.into_iter().zip(joined).for_each(|(result, view)| *result = result.with_view(view));
    }
}
