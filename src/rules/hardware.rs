//! Features and limits that the vendors' GPUs don't share.

use super::Rule;
use crate::base::Severity;
use crate::base::Vendor;
use crate::lower::options::Support;
use crate::model::{Hit, Meaning, Pass};
use crate::syntax::control::size_of;
use crate::syntax::{Tokens, before};
use rustc_hash::FxHashMap;

pub static TEXTURE: Rule = Rule {
    name: "texture",
    severity: Severity::Error,
    help: "read the memory directly and interpolate in code, or name GPUs that have textures with --arch",
    explanation: "MI300 and MI350 (gfx942, gfx950) can't sample textures or surfaces. It isn't reported where `--arch` \
        names only other GPUs.",
    example: Some((
        Vendor::Hip,
        "__device__ float at(cudaTextureObject_t image) { return tex2D<float>(image, 0, 0); }",
    )),
};

pub static DYNAMIC_PARALLELISM: Rule = Rule {
    name: "dynamic-parallelism",
    severity: Severity::Error,
    help: "have the kernel record the work, and launch it from the host",
    explanation: "A kernel launches another, or calls the runtime. HIP does both from the host only.",
    example: Some((Vendor::Hip, "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }")),
};

pub static CLUSTER: Rule = Rule {
    name: "cluster",
    severity: Severity::Error,
    help: "exchange data between blocks through global memory, with a cooperative launch or a second kernel",
    explanation: "AMD's GPUs have no clusters of blocks, and no shared memory between blocks.",
    example: Some((Vendor::Hip, "__global__ void __cluster_dims__(2, 1, 1) pair() {}")),
};

pub static SHARED_MEMORY: Rule = Rule {
    name: "shared-memory",
    severity: Severity::Error,
    help: "use smaller tiles, or take the size from the device's properties",
    explanation: "A block has 64 KiB of shared memory on AMD's GPUs (160 KiB on gfx950). On NVIDIA's it has 48 KiB, unless \
        the kernel asks for more dynamic memory with cudaFuncSetAttribute. A request whose size gpuport can't work out is \
        a warning.",
    example: Some((Vendor::Cuda, "__global__ void k() { __shared__ float tile[128][128]; }")),
};

pub static LAUNCH_BOUNDS: Rule = Rule {
    name: "launch-bounds",
    severity: Severity::Note,
    help: "tune the bound on the target: it limits registers, and never changes results",
    explanation: "The second bound counts blocks on a multiprocessor in CUDA, and wavefronts on a SIMD in HIP. gpuport asks \
        for as many threads as before. With no support headers this is a warning.",
    example: Some((Vendor::Hip, "__global__ void __launch_bounds__(256, 4) k() {}")),
};

pub static COMPUTE_CAPABILITY: Rule = Rule {
    name: "compute-capability",
    severity: Severity::Note,
    help: "check that the code chosen here suits the target, or test for the feature itself",
    explanation: "`major` and `minor` number each vendor's own instruction sets. In HIP, gpuport has them read 9.0, to agree \
        with the kernels' tests of `__CUDA_ARCH__`. With no support headers, and on the way to CUDA, this is a warning.",
    example: Some((Vendor::Hip, "bool has_tf32(const cudaDeviceProp &device) { return device.major >= 8; }")),
};

pub fn has_textures(pass: &Pass) -> bool {
    let arch = &pass.options.arch;
    !arch.is_empty() && !arch.iter().any(|name| name.starts_with("gfx94") || name.starts_with("gfx95"))
}

pub fn convert_launch_bounds(pass: &mut Pass, hit: Hit) {
    let (source, at, target) = (pass.source, hit.at, pass.options.target);
    let count = source.call_parentheses(at).map_or(0, |inside| source.split_as_macro(inside).len());
    if count < 2 || pass.meaning(hit) != Meaning::Vendors || source.spelling(before(at)) == b"define" {
        return;
    }
    if count > 2 {
        pass.report(&CLUSTER, at, "the third launch bound is about clusters".into());
    } else if pass.options.support == Support::None || pass.options.purpose == crate::lower::options::Purpose::Header {
        pass.report(&LAUNCH_BOUNDS, at, format!("the second launch bound means something else in {target}")).severity =
            Severity::Warning;
    } else {
        pass.replace(at, if target == Vendor::Hip { "GPUPORT_BLOCK_BOUNDS" } else { "GPUPORT_WAVE_BOUNDS" });
        pass.require("launch_bounds", at);
        pass.report(&LAUNCH_BOUNDS, at, format!("the second launch bound is rescaled for {target}"));
    }
}

pub fn check(pass: &mut Pass) {
    let (source, unit, options) = (pass.source, pass.unit, pass.options);
    let is_roomy = !options.arch.is_empty() && options.arch.iter().all(|name| name.starts_with("gfx95"));
    let limit = 1024
        * if options.target == Vendor::Cuda {
            48
        } else if is_roomy {
            160
        } else {
            64
        };
    let check_size = |pass: &mut Pass, at: usize, bytes: i64| {
        if bytes > limit {
            let message =
                format!("this asks for {bytes} bytes of shared memory, and a block has {limit} in {}", options.target);
            pass.report(&SHARED_MEMORY, at, message);
        }
    };
    let mut totals: FxHashMap<Option<usize>, i64> = FxHashMap::default();
    let mut opts_in = false;
    for Hit { at, row } in unit.live_hits() {
        match source.spelling(at) {
            name if name.starts_with(b"cuda")
                && row.kind == crate::table::Kind::Function
                && source.is(at + 1, b'(')
                && row.signatures.first().is_some_and(|signature| signature.contains("cudaError_t"))
                && pass.unit.is_in_device_code(at)
                && pass.meaning(Hit { at, row }) == Meaning::Vendors =>
            {
                pass.report(
                    &DYNAMIC_PARALLELISM,
                    at,
                    format!("device code calls `{}`, which HIP has on the host only", source.shown(at)),
                );
            }
            b"__shared__"
                if options.target == Vendor::Cuda
                    || source.is_any(source.statement_end(at).wrapping_sub(1), b"]") && may_be_large(pass, at) =>
            {
                let total = totals.entry(source.function_at(at).or(Some(at))).or_default();
                let was_within = *total <= limit;
                *total = total.saturating_add(
                    static_size(pass, at).filter(|_| unit.conditionals.is_unconditional(at)).unwrap_or(0),
                );
                if was_within {
                    check_size(pass, at, *total);
                }
            }
            b"hipFuncAttributeMaxDynamicSharedMemorySize" => opts_in = true,
            b"cudaFuncAttributeMaxDynamicSharedMemorySize" if source.is(at + 1, b',') => {
                match pass.constant(&(at + 2..source.end_of(source.parent(at), at))) {
                    Some(bytes) => check_size(pass, at, bytes),
                    None => {
                        let message =
                            format!("a kernel asks for extra shared memory, and a block has {limit} bytes in HIP");
                        pass.report(&SHARED_MEMORY, at, message).severity = Severity::Warning;
                    }
                }
            }
            _ => {}
        }
    }
    for launch in unit.launches.iter().filter_map(|&open| source.launch(open)) {
        let dynamic: Option<Tokens> = source
            .split_as_call(launch.configuration())
            .get(2)
            .cloned()
            .filter(|size| !opts_in && source.spelling(size.start) != b"0");
        if let Some((size, bytes)) = dynamic.and_then(|size| Some((size.start, pass.constant(&size)?))) {
            check_size(pass, size, bytes);
        }
        if options.target == Vendor::Hip && pass.unit.is_in_device_code(launch.open) {
            pass.report(&DYNAMIC_PARALLELISM, launch.open, "device code launches a kernel".into());
        }
    }
}

/// nvcc allows 48 KiB, so only sizes written out are worth a look on the way to HIP.
fn may_be_large(pass: &Pass, keyword: usize) -> bool {
    let source = pass.source;
    (keyword..source.statement_end(keyword))
        .all(|at| !source.is_word(at) || source.parent(at) == source.parent(keyword))
}

/// The bytes of the arrays that a `__shared__` statement declares.
fn static_size(pass: &Pass, keyword: usize) -> Option<i64> {
    let source = pass.source;
    let statement = keyword..source.statement_end(keyword);
    let first = source.outer(statement.clone()).find(|&at| source.is(at, b'['))?;
    let element = size_of(source.spelling(first.checked_sub(2)?))?;
    let array = |part: Tokens| {
        let mut lengths = source
            .outer(part)
            .filter(|&at| source.is(at, b'['))
            .map(|open| pass.constant(&(open + 1..source.closer(open)?)));
        lengths.try_fold(element, |size, length| size.checked_mul(length?))
    };
    source.split_as_macro(statement).into_iter().try_fold(0i64, |total, part| total.checked_add(array(part)?))
}

/// Decides about a field that describes the GPU's generation or warps. Returns whether it should be rewritten.
pub fn models_device(pass: &mut Pass, at: usize) -> bool {
    let source = pass.source;
    let (name, is_written) = (source.shown(at), source.is(at + 1, b'=') && !source.is(at + 2, b'='));
    if name == "warpSize" {
        return pass.context.uses_warps && pass.options.warp == crate::lower::options::Warp::Cuda && !is_written;
    }
    let start = source.postfix_start(at).unwrap_or(at);
    let in_printf = source.is(before(start), b',')
        && source.is_any(at + 1, b",)")
        && source.parent(at).is_some_and(|open| source.spelling(before(open)).ends_with(b"printf"));
    if is_written || in_printf || source.is(before(start), b'<') && source.is(start.wrapping_sub(2), b'<') {
        return false;
    }
    if pass.options.target == Vendor::Cuda
        || pass.options.support == Support::None
        || pass.options.purpose == crate::lower::options::Purpose::Header
    {
        let message = format!("`{name}` numbers another instruction set in {}", pass.options.target);
        pass.report(&COMPUTE_CAPABILITY, at, message).severity = Severity::Warning;
        return false;
    }
    if name == "major" {
        pass.report(&COMPUTE_CAPABILITY, at, "AMD's GPUs count as compute capability 9.0 here".into());
    }
    true
}
