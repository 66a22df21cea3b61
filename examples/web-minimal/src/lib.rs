use wasm_bindgen::prelude::*;
use wgtensor::prelude::*;

#[wasm_bindgen]
pub async fn add(a: Vec<f32>, b: Vec<f32>) -> Result<Vec<f32>, JsError> {
    let gpu = Device::request().await?;
    let a = Tensor::from_slice(&gpu, &a, [a.len()])?;
    let b = Tensor::from_slice(&gpu, &b, [b.len()])?;
    Ok((a + b).to_vec_async().await?)
}
