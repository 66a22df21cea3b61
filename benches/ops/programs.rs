//! What the host spends on planning and queueing, whatever the device does meanwhile.

use std::time::Instant;

use wgtensor::prelude::*;

use crate::{Bench, Result};

impl Bench {
    pub fn host_times(&self) -> Result<()> {
        let gpu = &self.rig.gpu;
        let (x, w) = (Tensor::ones(gpu, [16, 16], DType::F32).eval()?, Tensor::eye(gpu, 16, DType::F32).eval()?);
        // Each is timed up to its last call, with the device's queue empty at the start.
        let queueing = |work: &dyn Fn() -> wgtensor::Result<()>| {
            gpu.synchronize()?;
            let start = Instant::now();
            work()?;
            Ok(start.elapsed().as_secs_f64())
        };
        let add = || queueing(&|| (0..500).try_for_each(|_| x.add(&w).eval().map(drop)));
        let layer = |y: Tensor| y.matmul(&w).tanh().add(&y).layer_norm(-1, 1e-5).eval();
        let layers = || queueing(&|| (0..125).try_fold(x.clone(), |y, _| layer(y)).map(drop));
        println!("\n| Host time in a steady loop | µs an op |\n|---|--:|");
        for (name, seconds) in ["a tiny add", "a layer of four ops"].into_iter().zip(self.race([&add, &layers])?) {
            println!("| {name} | {:.2} |", seconds * 1e6 / 500.0);
        }

        let deep = |nodes: usize| queueing(&|| (0..nodes).try_fold(x.clone(), |y, at| y.add(at)).eval().map(drop));
        let wide = |nodes: usize| {
            let chain = |_| (0..50).try_fold(x.clone(), |y, at| y.add(at));
            queueing(&|| Tensor::eval_all((0..nodes / 50).map(chain).collect::<wgtensor::Result<Vec<_>>>()?).map(drop))
        };
        println!("\n| Graph | 10⁴ nodes, ms | 10⁵ nodes, ms | Ratio |\n|---|--:|--:|--:|");
        for (name, graph) in
            [("one chain", &deep as &dyn Fn(usize) -> Result<f64>), ("chains of 50, planned together", &wide)]
        {
            let [short, long] = self.race([&|| graph(10_000), &|| graph(100_000)])?;
            println!("| {name} | {:.1} | {:.1} | {:.1} |", short * 1e3, long * 1e3, long / short);
        }
        Ok(())
    }
}
