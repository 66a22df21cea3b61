//! The layers and losses of neural networks, with PyTorch's meanings.

pub mod attention;
pub mod conv;
pub mod epilogues;
pub mod linear;
pub mod loss;
pub mod norms;
pub mod pool;
pub mod quantized;
pub mod resize;
pub mod rope;
pub mod softmax;
