//! Tensors that are kept in a struct, a tuple, a list or a map.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display, Write};

use super::{AsTensor, Tensor};
use crate::error::{Result, ensure, error, named};

/// A value that holds tensors, such as a model's parameters. It serves [`grad_with`](crate::grad_with),
/// [`eval_all`](Tensor::eval_all), and saving and loading by name.
///
/// Tensors have it, and so do tuples, arrays, slices, `Vec`s, maps, options and boxes of what has it. For a struct of your
/// own, [`params!`](crate::params) implements it.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// #[derive(Clone)]
/// struct Layer {
///     weight: Tensor,
///     bias: Option<Tensor>,
/// }
/// wgtensor::params!(Layer { weight, bias });
///
/// let x = Tensor::ones(&gpu, 2, DType::F32)?;
/// let mut model = vec![Layer { weight: Tensor::eye(&gpu, 2, DType::F32)?, bias: None }];
/// let saved = model.named();
/// assert_eq!(saved[0].0, "0.weight");
///
/// let (_loss, mut slopes) = wgtensor::grad_with(|model| x.linear(&model[0].weight).sum(..), &model)?;
/// for (p, slope) in model.tensors_mut().into_iter().zip(slopes.tensors_mut()) {
///     *p = math!(p - 0.5 * slope)?;
/// }
/// Tensor::eval_all(&mut model)?;
/// assert_eq!(model[0].weight.to_vec::<f32>()?, [0.5, -0.5, -0.5, 0.5]);
///
/// model.assign(saved)?;
/// assert_eq!(model[0].weight.to_vec::<f32>()?, [1.0, 0.0, 0.0, 1.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub trait Params {
    /// Shows each part that holds tensors to `visitor`, always in the same order. [`Visitor`] has an example.
    fn visit<'a>(&'a mut self, visitor: &mut Visitor<'a>);

    /// Its tensors, to change in place. Two values of one structure give theirs in the same order.
    fn tensors_mut(&mut self) -> Vec<&mut Tensor> {
        let mut visitor = Visitor { path: String::new(), names: None, tensors: Vec::new() };
        self.visit(&mut visitor);
        visitor.tensors
    }

    /// Its tensors under names such as `layers.0.weight`, in the form that the files' `save` takes.
    fn named(&self) -> Vec<(String, Tensor)>
    where
        Self: Clone,
    {
        with_names(&mut self.clone()).map(|(name, tensor)| (name, tensor.clone())).collect()
    }

    /// Replaces each of its tensors by the one of the same name, as a file's `load` gives them. Others are passed over.
    ///
    /// # Errors
    ///
    /// If a name is missing, or its tensor has another shape. Nothing is replaced then.
    fn assign(&mut self, tensors: impl IntoIterator<Item = (impl AsRef<str>, impl AsTensor)>) -> Result<()>
    where
        Self: Sized,
    {
        let given: Vec<_> = tensors.into_iter().collect();
        let given: HashMap<&str, &Tensor> =
            given.iter().map(|(name, tensor)| Ok((name.as_ref(), tensor.listed_tensor()?))).collect::<Result<_>>()?;
        let paired = with_names(self).map(|(name, own)| {
            let new = *given.get(&*name).ok_or_else(|| error!(Value, "there is no tensor {name:?}"))?;
            let (shape, wanted) = (new.shape(), own.shape());
            ensure!(shape == wanted, Shape, "tensor {name:?} has shape {shape:?}, not {wanted:?}");
            let (dtype, wanted) = (new.dtype(), own.dtype());
            ensure!(
                dtype.kind() == wanted.kind(),
                DType,
                "tensor {name:?} is {dtype}, which cannot stand for {wanted}"
            );
            Ok((own, new))
        });
        for (own, new) in named("assign", || paired.collect::<Result<Vec<_>>>())? {
            *own = new.clone();
        }
        Ok(())
    }
}

/// What gathers the tensors of [`Params`].
///
/// ```
/// use wgtensor::{Params, Tensor, Visitor};
///
/// struct Scaled<T> {
///     inner: T,
///     scale: Tensor,
/// }
///
/// impl<T: Params> Params for Scaled<T> {
///     fn visit<'a>(&'a mut self, visitor: &mut Visitor<'a>) {
///         visitor.field("inner", &mut self.inner);
///         visitor.field("scale", &mut self.scale);
///     }
/// }
/// ```
pub struct Visitor<'a> {
    path: String,
    /// Only where they are wanted.
    names: Option<Vec<String>>,
    tensors: Vec<&'a mut Tensor>,
}

impl<'a> Visitor<'a> {
    /// Visits a part, whose tensors' names then have `name` and a dot before them.
    pub fn field(&mut self, name: impl Display, part: &'a mut (impl Params + ?Sized)) {
        let outer = self.path.len();
        if self.names.is_some() {
            // Writing to a `String` cannot fail.
            let _ = write!(self.path, "{}{name}", if outer == 0 { "" } else { "." });
        }
        part.visit(self);
        self.path.truncate(outer);
    }
}

impl fmt::Debug for Visitor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Visitor({} tensors)", self.tensors.len())
    }
}

fn with_names(params: &mut impl Params) -> impl Iterator<Item = (String, &mut Tensor)> {
    let mut visitor = Visitor { path: String::new(), names: Some(Vec::new()), tensors: Vec::new() };
    params.visit(&mut visitor);
    visitor.names.into_iter().flatten().zip(visitor.tensors)
}

/// Implements [`Params`], which has an example, for a struct and those of its fields that hold tensors.
#[macro_export]
macro_rules! params {
    ($type:ty { $($field:tt),* $(,)? }) => {
        impl $crate::Params for $type {
            fn visit<'a>(&'a mut self, visitor: &mut $crate::Visitor<'a>) {
                $(visitor.field(stringify!($field), &mut self.$field);)*
            }
        }
    };
}

macro_rules! holders {
    ($($([$($generics:tt)*] $type:ty),+ => |$this:ident, $visitor:ident| $visit:expr;)*) => {$($(
        impl<$($generics)*> Params for $type {
            fn visit<'a>(&'a mut self, $visitor: &mut Visitor<'a>) {
                let $this = self;
                $visit
            }
        }
    )+)*};
}

holders! {
    [] Tensor => |tensor, visitor| {
        visitor.names.iter_mut().for_each(|names| names.push(visitor.path.clone()));
        visitor.tensors.push(tensor);
    };
    [T: Params] [T], [T: Params, const N: usize] [T; N], [T: Params] Vec<T> =>
        |list, visitor| list.iter_mut().enumerate().for_each(|(at, part)| visitor.field(at, part));
    [T: Params + ?Sized] &mut T, [T: Params + ?Sized] Box<T> => |pointer, visitor| T::visit(pointer, visitor);
    [T: Params] Option<T> => |option, visitor| option.iter_mut().for_each(|part| part.visit(visitor));
    [K: Display, T: Params] BTreeMap<K, T> => |map, visitor| map.iter_mut().for_each(|(key, part)| visitor.field(key, part));
    // The order of a `HashMap` differs between two with the same keys.
    [K: Display + Ord, T: Params, S] HashMap<K, T, S> =>
        |map, visitor| BTreeMap::from_iter(map).into_iter().for_each(|(key, part)| visitor.field(key, part));
}

#[cfg(any(feature = "npy", feature = "safetensors"))]
holders! {
    [K: Display, T: Params, S] indexmap::IndexMap<K, T, S> =>
        |map, visitor| map.iter_mut().for_each(|(key, part)| visitor.field(key, part));
}

macro_rules! tuples {
    ($(($($type:ident $at:tt),+))*) => {$(
        impl<$($type: Params),+> Params for ($($type,)+) {
            fn visit<'a>(&'a mut self, visitor: &mut Visitor<'a>) {
                $(visitor.field($at, &mut self.$at);)+
            }
        }
    )*};
}

tuples! {
    (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6) (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
