//! PyTorch's warp helpers span a wavefront on ROCm, and the kernels beside them keep warps of 32 lanes.
//!
//! ```cuda
//! __device__ float pair(float a) { return a + WARP_SHFL_XOR(a, C10_WARP_SIZE / 2); }
//! ```
//! ```hip
//! __device__ float pair(float a) { return a + gpuport_warp_shfl_xor(a, 32 / 2); }
//! ```

use crate::base::Vendor;
use crate::rules::common::lints::WAVEFRONT_WIDTH;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::{Names, TORCH_REDUCTIONS, TORCH_WARP_FUNCTIONS};
use crate::table::support::{Helper, TORCH_WARP};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Identifier(&TORCH_WARP_FUNCTIONS, convert_function),
        Trigger::Identifier(&Names::new(&["C10_WARP_SIZE*", "warp_size"]), convert_size),
        Trigger::Identifier(&TORCH_REDUCTIONS, check_reduction),
    ],
)
.to(Vendor::Hip)
.reports(&[&WAVEFRONT_WIDTH]);

/// Each has PyTorch's name in lower case, after a prefix of this length.
const PREFIX: usize = "gpuport_".len();
const FUNCTIONS: [Helper; 7] = [
    TORCH_WARP.helper("gpuport_warp_shfl"),
    TORCH_WARP.helper("gpuport_warp_shfl_up"),
    TORCH_WARP.helper("gpuport_warp_shfl_down"),
    TORCH_WARP.helper("gpuport_warp_shfl_xor"),
    TORCH_WARP.helper("gpuport_warp_ballot"),
    TORCH_WARP.helper("gpuport_warp_sync"),
    TORCH_WARP.helper("gpuport_active_mask"),
];

fn is_torchs(pass: &Pass, name: Token) -> bool {
    pass.model.keeps_warp_width()
        && !name.is_macro_name()
        && !name.is_member_access()
        && !pass.file.declares(name.spelling())
        && pass.model.context.closure.own(name.spelling()).next().is_none()
}

fn convert_function<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let helper =
        FUNCTIONS.into_iter().find(|helper| helper.name.as_bytes()[PREFIX..].eq_ignore_ascii_case(name.spelling()));
    if let Some(helper) = helper.filter(|_| is_torchs(pass, name) && !name.is_qualified()) {
        let mut rewrite = pass.reshape(name, "a warp function of PyTorch's");
        rewrite.support = Some(TORCH_WARP);
        rewrite.replace(name, helper);
        pass.emit(rewrite);
    }
}

fn convert_size<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let call = name.call().map(|call| *call.whole()).filter(|call| call.squeezed().ends_with(b"at::cuda::warp_size()"));
    let code = call.or_else(|| (!name.reads("warp_size") && is_torchs(pass, name)).then(|| name.alone()));
    if let Some(code) = code.filter(|_| pass.model.keeps_warp_width()) {
        let mut rewrite = pass.reshape(name, "PyTorch's size of a warp");
        rewrite.replace_bytes(code.span(), "32");
        pass.emit(rewrite);
    }
}

fn check_reduction(pass: &mut Pass, name: Token) {
    if is_torchs(pass, name) && name.owner().is_some_and(|scope| scope.last().reads("cuda_utils")) {
        pass.report(&WAVEFRONT_WIDTH, name, format!("PyTorch's `{}` takes a warp for 64 lanes", name.shown()));
    }
}
