//! Elementwise ops that users write in WGSL.

use std::fmt;
use std::sync::Arc;

use crate::error::{CAST, Result, ensure, error, named};
use crate::graph::Arguments;
use crate::kernel::{Custom, Function, Step};
use crate::tensor::operand::Value;
use crate::tensor::promote::Operands;
use crate::tensor::{Operand, Tensor};
use crate::transform::grad::Backward;
use crate::transform::linearity::linear_shares;

/// An elementwise op made of a WGSL function. It broadcasts, takes scalars and fuses as the built-in ops do.
///
/// An op belongs to no device, and is cheap to clone. With the default feature `custom-op`.
///
/// ```
/// # use wgtensor::prelude::*;
/// # use wgtensor::CustomOp;
/// # let gpu = Device::new()?;
/// let leaky = CustomOp::new("leaky", "fn leaky(x: f32, slope: f32) -> f32 { return select(x * slope, x, x > 0.0); }")?;
/// let x = Tensor::from_slice(&gpu, &[-4.0_f32, 3.0], [2])?;
/// assert_eq!(leaky.apply((&x, 0.25)).add(1.0).to_vec::<f32>()?, [0.0, 4.0]);
/// assert_eq!(gpu.stats().dispatches, 1);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// Fusion does not change its results. Inside the function, though, arithmetic is the driver's: WGSL promises nothing
/// for NaN and infinities, and little accuracy for its built-ins. A loop has to end, and well within the two seconds
/// that a driver allows.
#[derive(Clone)]
pub struct CustomOp {
    function: Custom,
    loop_check: Option<Custom>,
    rule: Option<Arc<UserRule>>,
}

type UserRule = dyn Fn(&[Tensor], &Tensor, &Tensor) -> Result<Vec<Tensor>> + Send + Sync;

// A panic in its rule leaves it as it was.
impl std::panic::UnwindSafe for CustomOp {}
impl std::panic::RefUnwindSafe for CustomOp {}

impl CustomOp {
    /// The function called `name` in `wgsl`. Its parameters and result are `f32`, `i32`, `u32` or `bool`.
    ///
    /// `wgsl` may declare further functions, constants, structs and aliases, under any names.
    ///
    /// # Errors
    ///
    /// If `wgsl` is not valid or has no such function. So too if it is not pure: it cannot have bindings, overrides,
    /// module-scope variables, entry points, directives, barriers, derivatives or subgroup calls. The error gives the
    /// line and column.
    pub fn new(name: &str, wgsl: &str) -> Result<Self> {
        named("CustomOp::new", || {
            let function = Custom::new(name, wgsl)?;
            Ok(Self { loop_check: function.loop_check(), function, rule: None })
        })
    }

    /// The same op with a rule for its [gradient](crate::grad). From the operands, the result and the gradient by that, all
    /// of one shape, `rule` gives the gradient by each operand.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # use wgtensor::CustomOp;
    /// # let gpu = Device::new()?;
    /// let cube = CustomOp::new("cube", "fn cube(x: f32) -> f32 { return x * x * x; }")?
    ///     .with_gradient(|operands, _, gradient| Ok(vec![operands[0].square().mul(3).mul(gradient)?]));
    /// let x = Tensor::from_slice(&gpu, &[2.0_f32], [])?;
    /// assert_eq!(wgtensor::grad(|x| cube.apply(&x[0]), &[x])?[0].to_scalar::<f32>()?, 12.0);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    #[must_use]
    pub fn with_gradient(
        self,
        rule: impl Fn(&[Tensor], &Tensor, &Tensor) -> Result<Vec<Tensor>> + Send + Sync + 'static,
    ) -> Self {
        Self { rule: Some(Arc::new(rule)), ..self }
    }

    /// The function on each element of `operands`, which broadcast. The result has the dtype that the function returns.
    ///
    /// An operand is converted to its parameter's type where promotion would do the same:
    ///
    /// | Parameter | Tensors | Scalars |
    /// |---|---|---|
    /// | `f32` | bool, ints, and floats other than `f64` | bool, ints and floats |
    /// | `i32` | `bool`, `i8`, `i16`, `i32`, `u8`, `u16` | bool, and ints that fit |
    /// | `u32` | `bool`, `u8`, `u16`, `u32` | bool, and ints that fit |
    /// | `bool` | `bool` | bool |
    ///
    /// # Errors
    ///
    /// For any other operand, which needs a [`cast`](Tensor::cast) first. So too if there is not one operand for each
    /// parameter, none is a tensor, they do not broadcast, or one kernel cannot bind them all: seven tensors fit, unless
    /// they or the device's limits are unusual.
    pub fn apply(&self, operands: impl OperandList) -> Result<Tensor> {
        let operands = operands.into_operands();
        let result = self.node(operands.clone()).and_then(|result| match &self.rule {
            Some(rule) if result.is_traced() => self.ruled(Arc::clone(rule), operands, &result),
            _ => Ok(result),
        });
        result.map_err(|error| error.during(self.function.name.clone()))
    }

    /// `result`, whose gradient `rule` gives.
    fn ruled(&self, rule: Arc<UserRule>, operands: Vec<Operand>, result: &Tensor) -> Result<Tensor> {
        let as_taken = |(operand, &dtype)| Tensor::filled(result.device(), result.shape(), operand, dtype);
        let operands = operands.into_iter().zip(&self.function.takes).map(as_taken).collect::<Result<Vec<_>>>()?;
        let name = self.function.name.clone();
        let shares = move |call: &Backward| {
            let checked = |cotangents: &[Tensor]| {
                let shares = rule(&call.inputs, &call.outputs[0], &cotangents[0])?;
                let [given, wanted] = [&shares, &call.inputs].map(|all| Vec::from_iter(all.iter().map(Tensor::shape)));
                ensure!(
                    given == wanted,
                    Shape,
                    "the rule of {name} gave shapes {given:?} for operands of shapes {wanted:?}"
                );
                Ok(shares.into_iter().map(Some).collect())
            };
            linear_shares("custom op", &checked, &[call.cotangent(0)?], &call.wanted)
        };
        Tensor::by_rule(&Vec::from_iter(&operands), shares, |_| result.stop_gradient())
    }

    fn node(&self, operands: Vec<Operand>) -> Result<Tensor> {
        let (takes, given) = (&self.function.takes, operands.len());
        ensure!(given == takes.len(), Value, "takes {} operands, not {given}", takes.len());
        let operands = Operands::new(operands)?;
        for ((position, value), &parameter) in (1..).zip(&operands.values).zip(takes) {
            match value {
                Value::Tensor(tensor) => ensure!(
                    tensor.dtype().promote(parameter).is_ok_and(|both| both == parameter),
                    DType,
                    "operand {position} is {}, but its parameter is {parameter}; `{CAST}` it first",
                    tensor.dtype()
                ),
                Value::Scalar(scalar) => ensure!(
                    scalar.kind() <= parameter.kind(),
                    DType,
                    "operand {position} is the scalar {scalar}, but its parameter is {parameter}"
                ),
            }
        }
        let arguments = takes.iter().enumerate().map(|(at, &dtype)| operands.argument(at, dtype));
        let arguments: Arguments = arguments.collect::<Result<_>>()?;
        let call = |function: &Custom| {
            let (function, dtype) = (Function::Custom(function.clone()), function.gives);
            operands.node(Step { function, computed_in: dtype, dtype }, arguments.clone())
        };
        let result = call(&self.function)?;
        let Some(check) = self.loop_check.as_ref().filter(|_| result.device().info().name.contains("llvmpipe")) else {
            return Ok(result);
        };
        // The check stores the result.
        result.engine().capabilities.stored_bytes(result.dtype(), result.shape())?;
        let name = self.function.name.clone();
        let refusal = move |_| {
            error!(Limit, "its loops pass this driver's limit of 65,535 trips for an element").during(name.clone())
        };
        result.unless(&call(check)?, "CustomOp", refusal)
    }
}

/// Shows the signature, as in `CustomOp(leaky(f32, f32) -> f32)`.
impl fmt::Debug for CustomOp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let takes: Vec<_> = self.function.takes.iter().map(ToString::to_string).collect();
        write!(f, "CustomOp({}({}) -> {})", self.function.name, takes.join(", "), self.function.gives)
    }
}

/// The operands of a [`CustomOp`]: one [`Operand`], a tuple of up to twelve, or an array or `Vec` of any number. This
/// trait is sealed.
///
/// ```
/// # use wgtensor::prelude::*;
/// # use wgtensor::CustomOp;
/// # let gpu = Device::new()?;
/// let gap = CustomOp::new("gap", "fn gap(a: i32, b: i32) -> i32 { return abs(a - b); }")?;
/// let x = Tensor::from_slice(&gpu, &[1, 5], [2])?;
/// assert_eq!(gap.apply((4, &x)).to_vec::<i32>()?, [3, 1]);
/// assert_eq!(gap.apply([&x, &x.flip(0)?]).to_vec::<i32>()?, [4, 4]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub trait OperandList: sealed::IntoOperands {}

impl<T: sealed::IntoOperands> OperandList for T {}

mod sealed {
    use crate::tensor::Operand;

    pub trait IntoOperands {
        #[doc(hidden)]
        fn into_operands(self) -> Vec<Operand>;
    }

    impl<T: Into<Operand>> IntoOperands for T {
        fn into_operands(self) -> Vec<Operand> {
            vec![self.into()]
        }
    }

    impl<T: Into<Operand>> IntoOperands for Vec<T> {
        fn into_operands(self) -> Vec<Operand> {
            self.into_iter().map(T::into).collect()
        }
    }

    impl<T: Into<Operand>, const N: usize> IntoOperands for [T; N] {
        fn into_operands(self) -> Vec<Operand> {
            self.map(T::into).into()
        }
    }

    macro_rules! tuples {
        () => {};
        ($first:ident $($rest:ident)*) => {
            impl<$first: Into<Operand>, $($rest: Into<Operand>),*> IntoOperands for ($first, $($rest),*) {
                #[allow(non_snake_case)]
                fn into_operands(self) -> Vec<Operand> {
                    let ($first, $($rest),*) = self;
                    vec![$first.into(), $($rest.into()),*]
                }
            }
            tuples!($($rest)*);
        };
    }

    tuples!(A B C D E F G H I J K L);
}
