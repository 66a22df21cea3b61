//! The driver itself runs out of memory. A software adapter's is the process's, which a limit on its address space ends.

use std::process::Command;
use std::{env, fs};

use wgtensor::{ErrorKind, Result, Tensor, s};

use crate::support::borrowed::assert_refused;
use crate::support::common::fresh_gpu;

/// The elements in a mebibyte.
const MIB: usize = 1 << 18;
const IN_OWN_PROCESS: &str = "WGTENSOR_TEST_OWN_PROCESS";

/// Runs `work` while the process can map nothing more.
fn without_new_memory<T>(work: impl FnOnce() -> T) -> T {
    unsafe extern "C" {
        fn getrlimit(resource: i32, limits: &mut [u64; 2]) -> i32;
        fn setrlimit(resource: i32, limits: &[u64; 2]) -> i32;
    }
    const RLIMIT_AS: i32 = 9;
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kib: u64 = status.split_whitespace().skip_while(|word| *word != "VmSize:").nth(1).unwrap().parse().unwrap();
    let mut before = [0; 2];
    // SAFETY: on 64-bit Linux, a `struct rlimit` is these two words.
    assert_eq!(
        unsafe { [getrlimit(RLIMIT_AS, &mut before), setrlimit(RLIMIT_AS, &[(kib + 512) << 10, before[1]])] },
        [0; 2]
    );
    let value = work();
    // SAFETY: as above.
    assert_eq!(unsafe { setrlimit(RLIMIT_AS, &before) }, 0);
    value
}

#[test]
fn a_result_an_upload_or_a_read_without_memory_is_an_error_that_spoils_nothing_else() -> Result<()> {
    if env::var_os(IN_OWN_PROCESS).is_none() {
        let name = std::thread::current().name().unwrap().to_owned();
        let child =
            Command::new(env::current_exe().unwrap()).args(["--exact", &name]).env(IN_OWN_PROCESS, "1").output();
        let child = child.unwrap();
        let said = String::from_utf8_lossy(&[child.stdout, child.stderr].concat()).into_owned();
        assert!(child.status.success() && said.contains("1 passed"), "{}: {said}", child.status);
        return Ok(());
    }
    let gpu = fresh_gpu();
    if !gpu.info().is_software {
        return Ok(());
    }
    let data: Vec<u32> = (0..8 * MIB as u32).collect();
    let x = Tensor::arange(&gpu, 0..8 * MIB as i64, wgtensor::DType::U32)?.eval()?;
    let plus = |number: usize| x.slice(s![..MIB])?.add(number as u32)?.eval();
    let last = |tensor: &Tensor| tensor.slice(s![-1])?.to_scalar::<u32>();
    let (spare, mut kept) = (x.add(1)?.eval()?, Vec::with_capacity(4096));
    kept.push(plus(0)?);
    assert_eq!(last(&kept[0])?, MIB as u32 - 1);

    let (result, read, upload) = without_new_memory(|| {
        let result = (1..kept.capacity()).try_for_each(|number| plus(number).map(|sum| kept.push(sum)));
        let read = x.to_bytes();
        // The upload gets this buffer, and lacks only the memory to stage it.
        drop(spare);
        (result, read, Tensor::from_slice(&gpu, &data, [data.len()]))
    });
    assert_refused(result, ErrorKind::OutOfMemory, &["eval", "out of memory"]);
    assert_refused(read, ErrorKind::OutOfMemory, &["to_bytes", "out of memory"]);
    assert_refused(upload, ErrorKind::OutOfMemory, &["from_slice", "out of memory"]);

    for (number, sum) in kept.iter().enumerate() {
        assert_eq!(last(sum)? as usize, MIB - 1 + number);
    }
    assert!(x.to_vec::<u32>()? == data && Tensor::from_slice(&gpu, &data, [data.len()])?.to_vec::<u32>()? == data);
    Ok(())
}
