//! The routines, with a file for each strategy on a GPU, as under `shaders/kernels/`. `software/` has the strategies for
//! software adapters.

pub mod assemble;
pub mod attention;
pub mod conv;
pub mod count;
pub mod fft;
pub mod gather;
pub mod linalg;
pub mod map;
pub mod matmul;
pub mod quantized;
pub mod random;
pub mod reduce;
pub mod scan;
pub mod scatter;
pub mod search;
pub mod software;
pub mod sort;
