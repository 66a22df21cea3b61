//! Parameters in structs, and the closures of gradients.

use std::collections::HashMap;

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result};

use crate::support::literals::{assert_holds, assert_refused, vector};

#[derive(Clone, Debug)]
struct Model {
    layers: Vec<(Tensor, Option<Tensor>)>,
    heads: HashMap<String, Tensor>,
    scale: f64,
}

wgtensor::params!(Model { layers, heads });

fn model() -> Model {
    let heads = (0..9).map(|at| (format!("head{at}"), vector([at as f32]))).collect();
    Model { layers: vec![(vector([2.0_f32]), None), (vector([3.0_f32]), Some(vector([1.0_f32])))], heads, scale: 10.0 }
}

#[test]
fn a_gradient_has_the_structure_of_its_parameters() -> anyhow::Result<()> {
    let loss = |model: &Model| -> anyhow::Result<_> {
        let product = math!(model.scale * model.layers[0].0 * model.layers[1].0 * model.heads["head4"])?;
        Ok((product.sum(..)?, product))
    };
    let ((loss, product), slopes) = grad_with(loss, &model())?;
    assert_close!(loss.unsqueeze(0), product);
    assert_holds(slopes.layers[0].0.eval(), [120.0_f32]);
    assert_holds(slopes.heads["head4"].eval(), [60.0_f32]);
    assert_holds(slopes.heads["head5"].eval(), [0.0_f32]);

    let failing = |_: &Model| -> anyhow::Result<Tensor> { anyhow::bail!("no data") };
    assert_eq!(grad_with(failing, &model()).unwrap_err().to_string(), "no data");
    Ok(())
}

#[test]
fn tensors_are_named_by_their_paths() {
    let mut model = model();
    let mut named = model.named();
    let names = Vec::from_iter(named.iter().map(|(name, _)| name.as_str()));
    assert_eq!(names[..5], ["layers.0.0", "layers.1.0", "layers.1.1", "heads.head0", "heads.head1"]);

    named[0].1 = vector([7.0_f32]);
    assert_refused(model.assign(named[..11].to_vec()), ErrorKind::Value, &["assign: ", "heads.head8"]);
    let misshapen = named.iter().cloned().chain([("layers.1.1".into(), vector([1.0_f32, 2.0]))]);
    assert_refused(model.assign(misshapen), ErrorKind::Shape, &["layers.1.1", "[2]", "[1]"]);
    assert_holds(model.layers[0].0.eval(), [2.0_f32]);
    model.assign(named).unwrap();
    assert_holds(model.layers[0].0.eval(), [7.0_f32]);
}

#[cfg(feature = "safetensors")]
#[test]
fn parameters_come_back_from_a_file() -> Result<()> {
    use wgtensor::safetensors;

    let (saved, mut loaded) = (model(), model());
    loaded.heads.insert("head3".into(), vector([0.0_f32]));
    let bytes = safetensors::to_bytes(saved.named(), &Default::default())?;
    loaded.assign(safetensors::from_bytes(crate::support::common::gpu(), &bytes)?)?;
    assert_holds(loaded.heads["head3"].eval(), [3.0_f32]);
    Ok(())
}

#[test]
fn a_captured_input_is_refused() -> Result<()> {
    let (w, b) = (vector([2.0_f32]), vector([5.0_f32]));
    assert_refused(grad(|_| w.square().eval().sum(..), &[&w]), ErrorKind::Value, &["grad: ", "argument 0"]);
    assert_refused(grad(|p| p[0].mul(&b).sum(..), &[&w, &b]), ErrorKind::Value, &["argument 1"]);
    assert_refused(wgtensor::vjp(|_| w.flip(0).cumsum(0), &[&w]), ErrorKind::Value, &["vjp: "]);
    assert_refused(grad(|_| w.flip(0), &[&w]), ErrorKind::Value, &["argument 0"]);

    let whole = vector([1.0_f32, 2.0]);
    let parts = [whole.narrow(0, 0, 1)?, whole.narrow(0, 1, 1)?];
    assert_holds(grad(|p| p[0].mul(&whole).sum(..), &parts)?[0].eval(), [3.0_f32]);
    // An input may go unused, or be both an argument and a constant.
    assert_holds(grad(|p| p[0].sum(..), &[&w, &b])?[1].eval(), [0.0_f32]);
    assert_holds(grad(|p| p[0].mul(&w).sum(..), &[&w])?[0].eval(), [2.0_f32]);
    Ok(())
}
