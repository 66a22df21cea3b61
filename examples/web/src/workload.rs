//! Work for JavaScript to time.

use wasm_bindgen::prelude::*;
use wgtensor::Result;
use wgtensor::prelude::*;

use crate::Gpu;

/// One expression on two square f32 matrices that are on the GPU already.
#[wasm_bindgen]
pub struct Workload {
    a: Tensor,
    b: Tensor,
    expression: fn(&Tensor, &Tensor) -> Result<Tensor>,
}

#[wasm_bindgen]
impl Workload {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &Gpu, name: &str, a: &[f32], b: &[f32]) -> Result<Workload, JsError> {
        let expression: fn(&Tensor, &Tensor) -> Result<Tensor> = match name {
            "add" => |a, b| a + b,
            "fused chain" => |a, b| math!(((a * b + a).relu() * 0.5 - b).abs() * a + 1.0),
            "row sum" => |a, _| a.sum(1),
            "matmul" => |a, b| a.matmul(b),
            _ => return Err(JsError::new(&format!("there is no workload {name:?}"))),
        };
        let matrix = |values: &[f32]| Tensor::from_slice(&gpu.0, values, [values.len().isqrt(); 2]);
        Ok(Self { a: matrix(a)?, b: matrix(b)?, expression })
    }

    /// Computes the expression `times` times, and resolves when the GPU has finished.
    pub async fn run(&self, times: u32) -> Result<(), JsError> {
        for _ in 0..times {
            _ = (self.expression)(&self.a, &self.b)?.eval()?;
        }
        Ok(self.a.device().synchronize_async().await?)
    }

    pub async fn result(&self) -> Result<Vec<f32>, JsError> {
        Ok((self.expression)(&self.a, &self.b)?.to_vec_async().await?)
    }
}
