//! A ROCm build of PyTorch has its headers for GPUs under other names, and tells of devices in AMD's terms.
//!
//! ```cuda
//! #include <ATen/cuda/CUDAContext.h>
//! int generation() { return at::cuda::getCurrentDeviceProperties()->major; }
//! ```
//! ```hip
//! #include <ATen/hip/HIPContext.h>
//! int generation() { return gpuportMajor(at::cuda::gpuport_getCurrentDeviceProperties()); }
//! ```

use crate::base::Vendor;
use crate::model::{Goal, SourceFile};
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::syntax::{Include, Token};
use crate::table::names::{TORCH_DEVICE_CALLS, TORCH_GPU_HEADERS, TORCH_PATH_WORDS};
use crate::table::support::{Helper, PYTORCH, PYTORCH_DEVICE};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Text(|file, goal| headers(file, goal).next().is_some(), rename_headers),
        Trigger::Identifier(&TORCH_DEVICE_CALLS, model_device),
    ],
);

const PROPERTIES: [Helper; 2] =
    [PYTORCH_DEVICE.helper("gpuport_getCurrentDeviceProperties"), PYTORCH_DEVICE.helper("gpuport_getDeviceProperties")];

fn headers<'a>(file: &'a SourceFile, goal: &Goal) -> impl Iterator<Item = Include<'a>> {
    let names = TORCH_GPU_HEADERS.of(goal.source());
    file.source.includes().filter(move |include| names.has(include.path()) && file.is_live(include.name))
}

fn rename_headers(pass: &mut Pass) {
    let (file, goal) = (pass.file, pass.goal);
    let words = || TORCH_PATH_WORDS.of(goal.source()).spellings.iter().zip(TORCH_PATH_WORDS.of(goal.target).spellings);
    for include in headers(file, goal).filter(|_| goal.has_helpers) {
        let mut rewrite = pass.rewrite(include.name, Intent::OneWay);
        let path = words().fold(include.path().to_str_lossy().into_owned(), |path, (old, new)| path.replace(old, new));
        rewrite.replace_bytes(include.path_span(), path);
        rewrite.support = (goal.target == Vendor::Hip).then_some(PYTORCH);
        pass.emit(rewrite);
    }
}

fn model_device<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let is_torchs = name.owner().is_some_and(|scope| scope.last().reads("cuda")) && name.is_called();
    if is_torchs && pass.goal.target == Vendor::Hip && pass.model.keeps_warp_width() {
        let mut rewrite = pass.reshape(name, "what PyTorch tells of a device");
        rewrite.support = Some(PYTORCH_DEVICE);
        rewrite.replace(name, PROPERTIES[usize::from(name.reads("getDeviceProperties"))]);
        pass.emit(rewrite);
    }
}
