//! `cargo bench`: each op's time beside a buffer copy of the same bytes, and what small ops and first calls cost.

mod convolutions;
mod models;
mod programs;
mod raw;
mod works;

use clap::Parser;
use raw::Rig;
use wgtensor::{DType, Device, Tensor};
use works::Work;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times wgtensor's ops and prints Markdown tables.
#[derive(Parser)]
struct Options {
    /// Run only the rows and sections whose name contains this
    #[arg(default_value = "")]
    filter: String,
    /// Rows of the square f32 inputs [default: 2048 on a software adapter, else 8192, which outgrows a GPU's cache]
    #[arg(long)]
    side: Option<usize>,
    /// Rows of the matrix products [default: 512 on a software adapter, else 4096]
    #[arg(long)]
    matmul: Option<usize>,
    /// Timed rounds for each row, of which the median counts
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Time by GPU timestamps on a software adapter too
    #[arg(long)]
    timestamps: bool,
    /// Also time each row on ten times the elements
    #[arg(long)]
    scaling: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

const ROUND_SECONDS: f64 = 0.1;

/// Something to time, which gives its seconds.
type Contender<'a> = &'a dyn Fn() -> Result<f64>;

struct Bench {
    options: Options,
    rig: Rig,
    /// The same adapter without hardware f64.
    emulating: Rig,
    /// A GPU runs an op many times a round, so that its queue stays full.
    repeats: usize,
}

fn main() -> Result<()> {
    // SAFETY: no other thread exists yet. First calls have to find the drivers' caches cold.
    unsafe {
        std::env::set_var("MESA_SHADER_CACHE_DISABLE", "true");
        std::env::set_var("__GL_SHADER_DISK_CACHE", "0");
    }
    let options = Options::parse();
    let gpu = Device::new()?;
    let is_software = gpu.info().is_software;
    let timestamps = options.timestamps || !is_software;
    let (side, matmul) = if is_software { (2048, 512) } else { (8192, 4096) };
    let (side, matmul) = (options.side.unwrap_or(side), options.matmul.unwrap_or(matmul));
    let works = works::all(side, matmul);
    let rig = Rig::new(gpu, timestamps);
    let emulating = Rig::new(raw::without_f64(&rig.gpu)?, timestamps);
    println!("{}, timed by {}", rig.gpu.info(), rig.clock_name());

    let bench = Bench { options, rig, emulating, repeats: if is_software { 1 } else { 20 } };
    bench.throughput(&works)?;
    if bench.options.scaling {
        let [side, matmul] = [side, matmul].map(|side| (10 * side * side).isqrt().next_multiple_of(16));
        bench.scaling(&works, &works::all(side, matmul))?;
    }
    if bench.wants("ratios") {
        bench.ratios(&works)?;
    }
    if bench.wants("convolutions") {
        bench.convolutions()?;
    }
    if bench.wants("models") {
        bench.models()?;
    }
    if bench.wants("host times") {
        bench.host_times()?;
    }
    if bench.wants("first calls") {
        bench.first_calls()?;
    }
    Ok(())
}

impl Bench {
    fn wants(&self, name: &str) -> bool {
        name.contains(&self.options.filter)
    }

    /// The median seconds of each contender. They take turns, after two rounds to warm up.
    fn race<const N: usize>(&self, contenders: [Contender; N]) -> Result<[f64; N]> {
        let mut seconds = [(); N].map(|()| Vec::new());
        for _ in 0..self.options.rounds.saturating_add(2) {
            for (contender, seconds) in contenders.iter().zip(&mut seconds) {
                seconds.push(contender()?);
            }
        }
        Ok(seconds.map(|mut seconds| {
            let timed = &mut seconds[2..];
            timed.sort_by(f64::total_cmp);
            timed[timed.len() / 2]
        }))
    }

    /// The seconds of one call of `queue`.
    fn time_each(&self, rig: &Rig, queue: impl Fn() -> Result<()>) -> Result<f64> {
        Ok(rig.time(|| (0..self.repeats).try_for_each(|_| queue()))? / self.repeats as f64)
    }

    fn timer<'a>(&'a self, rig: &'a Rig, work: &'a Work) -> Result<impl Fn() -> Result<f64> + 'a> {
        let [a, b] = work.inputs(&rig.gpu)?;
        let queue = move || Ok((work.body)(&a, &b)?.eval().map(drop)?);
        queue()?;
        rig.gpu.synchronize()?;
        // Long work fills the queue by itself.
        let repeats = ((ROUND_SECONDS / rig.time(&queue)?) as usize).clamp(1, self.repeats);
        Ok(move || Ok(rig.time(|| (0..repeats).try_for_each(|_| queue()))? / repeats as f64))
    }

    fn throughput(&self, works: &[Work]) -> Result<()> {
        println!("\n| Work | Side | ms | GB/s | Share of copy | GFLOP/s |\n|---|--:|--:|--:|--:|--:|");
        let emulated = works.iter().filter(|work| matches!(work.dtype, DType::F64 | DType::C128));
        let rows = works
            .iter()
            .map(|work| (&self.rig, work, ""))
            .chain(emulated.map(|work| (&self.emulating, work, " in software")));
        for (rig, work, suffix) in rows.filter(|(_, work, suffix)| self.wants(&format!("{}{suffix}", work.name))) {
            let bytes = work.traffic * work.matrix_bytes() as f64;
            // A copy moves each byte twice. One that no buffer can hold is scaled up from the largest that fits.
            let copied = ((bytes / 2.0) as u64).min(rig.gpu.info().max_tensor_bytes) / 4 * 4;
            let copy = rig.copier(copied);
            let copy = || self.time_each(rig, &copy);
            let [seconds, copy_seconds] = self.race([&self.timer(rig, work)?, &copy])?;
            let (rate, copy_rate) = (bytes / seconds, 2.0 * copied as f64 / copy_seconds);
            let flops = work.flops.map_or(String::new(), |flops| format!("{:.1}", flops / seconds / 1e9));
            let (name, side, share) = (&work.name, work.side, 100.0 * rate / copy_rate);
            println!("| {name}{suffix} | {side} | {:.3} | {:.2} | {share:.0}% | {flops} |", seconds * 1e3, rate / 1e9);
        }
        Ok(())
    }

    fn scaling(&self, works: &[Work], larger: &[Work]) -> Result<()> {
        println!("\n| Work | Times the work | Times the time | Growth |\n|---|--:|--:|--:|");
        for (small, large) in works.iter().zip(larger).filter(|(work, _)| self.wants(&work.name)) {
            let [short, long] = self.race([&self.timer(&self.rig, small)?, &self.timer(&self.rig, large)?])?;
            let [less, more] = [small, large].map(|work| work.flops.unwrap_or(work.matrix_bytes() as f64));
            let (work, time) = (more / less, long / short);
            println!("| {} | {work:.1} | {time:.1} | {:.2} |", small.name, time / work);
        }
        Ok(())
    }

    fn ratios(&self, works: &[Work]) -> Result<()> {
        println!("\n| This | Over this | ms | ms | Ratio |\n|---|---|--:|--:|--:|");
        let row = |this: &str, that: &str, contenders: [Contender; 2]| {
            let [ours, yardstick] = self.race(contenders)?;
            println!("| {this} | {that} | {:.3} | {:.3} | {:.2} |", ours * 1e3, yardstick * 1e3, ours / yardstick);
            Result::Ok(())
        };
        let find = |name: &str| works.iter().find(|work| work.name == name).ok_or("no such work");
        let (rig, add) = (&self.rig, self.timer(&self.rig, find("add")?)?);
        let bytes = find("add")?.matrix_bytes();
        // The hand-written kernel binds each buffer whole.
        if bytes as u64 <= rig.gpu.wgpu_device().limits().max_storage_buffer_binding_size {
            let raw_add = rig.adder(bytes / 4);
            let raw_add = || Ok(rig.time(|| raw_add(self.repeats))? / self.repeats as f64);
            row("add", "a hand-written vec4 kernel", [&add, &raw_add])?;
        }
        for name in ["add, row broadcast", "add, transposed"] {
            row(name, "add", [&self.timer(rig, find(name)?)?, &add])?;
        }
        for (this, that) in [
            ("top 50, 32 long rows", "sort, 32 long rows"),
            ("index_add, all on one", "index_add, spread out"),
            ("fft, a prime", "fft, a power of two"),
            ("cholesky", "matmul"),
            ("solve", "matmul"),
        ] {
            row(this, that, [&self.timer(rig, find(this)?)?, &self.timer(rig, find(that)?)?])?;
        }
        row(
            "add, f64 in software",
            "add, of the same bytes",
            [&self.timer(&self.emulating, find("add, f64")?)?, &add],
        )?;

        let small = |value: f32| Tensor::from_slice(&rig.gpu, &[value; 256], [256]);
        let (a, b, raw_add) = (small(1.0)?, small(2.0)?, rig.adder(256));
        let ours = || rig.time_on_host(|| Ok((0..1000).try_for_each(|_| (&a + &b)?.eval().map(drop))?));
        row("1,000 adds of 256 elements", "1,000 raw wgpu dispatches", [&ours, &|| rig.time_on_host(|| raw_add(1000))])
    }

    /// Compile times, on a new device with f64 in software.
    fn first_calls(&self) -> Result<()> {
        println!("\n| First call | ms |\n|---|--:|");
        let start = std::time::Instant::now();
        let gpu = Device::builder().baseline(true).build()?;
        println!("| opening a device | {:.0} |", start.elapsed().as_secs_f64() * 1e3);
        for &(name, dtype, body) in works::FIRST_CALLS {
            let input = || Tensor::from_bytes(&gpu, &vec![0; 128 * 128 * dtype.size_in_bytes()], [128, 128], dtype);
            let (a, b, before, start) = (input()?, input()?, gpu.stats().pipelines, std::time::Instant::now());
            _ = body(&a, &b)?.eval()?;
            gpu.synchronize()?;
            let kernels = (gpu.stats().pipelines - before).max(1);
            println!("| {name}, {dtype} | {:.0} |", start.elapsed().as_secs_f64() * 1e3 / kernels as f64);
        }
        Ok(())
    }
}
