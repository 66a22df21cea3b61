//! The same for the layers of neural networks.

pub mod attention;
pub mod layers;
pub mod quantized;
