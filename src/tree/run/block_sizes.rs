//! The host's optimiser knows the sizes of blocks that templates, macros and variables hide from gpuport.

use crate::base::Language;
use crate::tree::listing::files_around;
use crate::tree::walk::read;
use bstr::ByteSlice;
use regex::bytes::Regex;
use rustc_hash::FxHashMap;
use std::path::Path;

/// With these flags the compiler prints the host's optimised code.
pub const FLAGS: [&str; 5] = ["--cuda-host-only", "-S", "-emit-llvm", "-O1", "-o-"];

/// Each kernel whose blocks all have constant sizes maps to the largest. `support/language/block_sizes.h` makes the calls.
pub fn read_from(code: &[u8]) -> FxHashMap<usize, i64> {
    let call = Regex::new(r"(?-u)void @gpuport_block_has\([^,\n]* ([^ ,]+), [^)\n]* ([^ )]+)\)").expect("it is valid");
    let mut sizes = FxHashMap::<usize, Option<i64>>::default();
    for line in code.lines().filter(|line| !line.starts_with(b"declare")) {
        let Some((_, [kernel, threads])) = call.captures(line).map(|found| found.extract()) else { continue };
        let Ok(kernel) = kernel.to_str_lossy().parse() else { return FxHashMap::default() };
        let most = sizes.entry(kernel).or_insert(Some(0));
        *most = most.zip(threads.to_str_lossy().parse().ok()).map(|(most, threads)| most.max(threads));
    }
    sizes.into_iter().filter_map(|(kernel, size)| Some((kernel, size?))).collect()
}

/// Another translation unit may declare a kernel for itself, and launch it with a larger block. So the kernels that stay
/// are declared in no file under the folders but their own.
pub fn keep_private(kernels: &mut Vec<(usize, String)>, own: &Path, folders: [&Path; 2]) {
    let declaration = Regex::new(r"(?-u)__global__[^;{}]*;").expect("it is valid");
    let files = folders.into_iter().flat_map(|folder| files_around(folder, None));
    for path in files.filter(|path| Language::of(path).is_some() && path.canonicalize().is_ok_and(|it| it != own)) {
        for found in declaration.find_iter(&read(&path).unwrap_or_default()) {
            let words = found.as_bytes().split(|&byte| !crate::base::is_identifier_byte(byte));
            kernels.retain(|(_, name)| !words.clone().any(|word| word == name.as_bytes()));
        }
    }
}
