//! Times wgtensor beside burn on the same adapter, and checks that both computed the same thing.

mod works;

use std::error::Error;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use burn::tensor::DeviceKind;
use wgtensor::{DType, Device};
use works::Work;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: scripts/bench-peers [--only TEXT] [--scale FACTOR] [--matmul SIDE] [--rounds N] [--no-cold]
  --only     run the works whose name contains TEXT
  --scale    FACTOR times the usual elements (2048 x 2048)
  --matmul   the side of the matrix product (512)
  --rounds   timed rounds for each work (15)
  --no-cold  leave out the first calls, where burn tunes for about a minute";

fn main() -> Result<()> {
    let (mut only, mut scale, mut matmul, mut rounds, mut cold, mut child) = (String::new(), 1.0, 512, 15, true, None);
    let mut arguments = env::args().skip(1);
    while let Some(flag) = arguments.next() {
        let mut value = || arguments.next().ok_or(USAGE);
        match flag.as_str() {
            "--only" => only = value()?,
            "--scale" => scale = value()?.parse()?,
            "--matmul" => matmul = value()?.parse()?,
            "--rounds" => rounds = value()?.parse::<usize>()?.max(1),
            "--no-cold" => cold = false,
            "--first-call-of" => child = Some(value()?),
            _ => {
                println!("{USAGE}");
                std::process::exit(i32::from(flag != "--help"));
            }
        }
    }
    let gpu = Device::new()?;
    let theirs =
        burn::tensor::Device::wgpu(if gpu.info().is_software { DeviceKind::Cpu } else { DeviceKind::DefaultDevice });
    let works: Vec<_> = works::all(scale, matmul).into_iter().filter(|work| work.name.contains(&only)).collect();
    if let (Some(library), [work]) = (child, &works[..]) {
        let [ours, burns] = runners(work, &gpu, &theirs)?;
        let (seconds, _) = if library == "burn" { burns(false)? } else { ours(false)? };
        println!("{seconds}");
        return Ok(());
    }

    println!("wgtensor on {}\nburn on {:?}\n", gpu.info(), theirs.identity().map(|identity| identity.name));
    println!("| Work | wgtensor, ms | burn, ms | Ratio |\n|---|--:|--:|--:|");
    let mut logs = Vec::new();
    for work in &works {
        let [ours, burns] = compare(work, &gpu, &theirs, rounds)?;
        print_row(work.name, ours, burns);
        logs.extend(work.averaged.then_some((ours / burns).ln()));
    }
    if logs.len() > 1 {
        println!(
            "| geometric mean, without cumsum | | | {:.3} |",
            (logs.iter().sum::<f64>() / logs.len() as f64).exp()
        );
    }
    for work in works.iter().filter(|work| cold && ["matmul", "softmax"].contains(&work.name)) {
        print_row(&format!("first {}", work.name), first_call(work, "wgtensor")?, first_call(work, "burn")?);
    }
    Ok(())
}

fn print_row(name: &str, ours: f64, theirs: f64) {
    println!("| {name} | {:.2} | {:.2} | {:.3} |", ours * 1e3, theirs * 1e3, ours / theirs);
}

/// Runs the work once, and gives its seconds and, if asked, its first result.
type Runner<'a> = Box<dyn Fn(bool) -> Result<(f64, Vec<f32>)> + 'a>;

fn runners<'a>(work: &'a Work, gpu: &'a Device, device: &'a burn::tensor::Device) -> Result<[Runner<'a>; 2]> {
    let (a, b) = (work.our_input(gpu, 0)?, work.our_input(gpu, 1)?);
    let (their_a, their_b) = (work.their_input(device, 0), work.their_input(device, 1));
    gpu.synchronize()?;
    device.sync()?;
    let ours = move |read: bool| {
        let start = Instant::now();
        let results = (work.ours)(&a, &b)?;
        gpu.synchronize()?;
        let seconds = start.elapsed().as_secs_f64();
        Ok((seconds, if read { results[0].cast(DType::F32)?.to_vec()? } else { Vec::new() }))
    };
    let theirs = move |read: bool| {
        let start = Instant::now();
        let results = (work.theirs)(their_a.clone(), their_b.clone());
        device.sync()?;
        let seconds = start.elapsed().as_secs_f64();
        Ok((seconds, if read { results[0].to_data().iter::<f32>().collect() } else { Vec::new() }))
    };
    Ok([Box::new(ours), Box::new(theirs)])
}

/// The median seconds of each library, warmed up and taking turns.
fn compare(work: &Work, gpu: &Device, device: &burn::tensor::Device, rounds: usize) -> Result<[f64; 2]> {
    let runners = runners(work, gpu, device)?;
    let (ours, theirs) = (runners[0](true)?.1, runners[1](true)?.1);
    let largest = ours.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
    // A sum of millions of values around zero is small beside its rounding errors.
    let tolerance = if ours.len() == 1 { 1.0 } else { 2e-3 * largest };
    if ours.len() != theirs.len() || !ours.iter().zip(&theirs).all(|(ours, theirs)| (ours - theirs).abs() <= tolerance)
    {
        return Err(format!("{}: the two libraries disagree", work.name).into());
    }
    let mut seconds = [Vec::new(), Vec::new()];
    for round in 0..rounds + 2 {
        for (run, seconds) in runners.iter().zip(&mut seconds) {
            let (time, _) = run(false)?;
            seconds.extend((round >= 2).then_some(time));
        }
    }
    Ok(seconds.map(|mut seconds| {
        seconds.sort_by(f64::total_cmp);
        seconds[seconds.len() / 2]
    }))
}

/// The seconds of a library's first call in a new process, which finds no shader or tuning cache.
fn first_call(work: &Work, library: &str) -> Result<f64> {
    let empty = env::temp_dir().join(format!("wgtensor-peers-{}", std::process::id()));
    fs::create_dir_all(&empty)?;
    let output = Command::new(env::current_exe()?)
        .args(env::args().skip(1))
        .args(["--only", work.name, "--first-call-of", library])
        .current_dir(&empty)
        .envs([("HOME", &empty), ("XDG_CACHE_HOME", &empty), ("XDG_DATA_HOME", &empty)])
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        .output()?;
    fs::remove_dir_all(&empty)?;
    let seconds = String::from_utf8_lossy(&output.stdout).trim().parse();
    seconds.map_err(|_| format!("the first call failed: {}", String::from_utf8_lossy(&output.stderr)).into())
}
