//! How many lanes code takes a warp to have.

use super::Rule;
use crate::base::Severity;
use crate::base::Vendor;
use crate::lower::options::{Support, Warp};
use crate::model::{Hit, Pass, Unit};
use crate::syntax::{Source, TokenKind, Tokens, before, integer};
use crate::table::{Kind, Row};
use bstr::ByteSlice;
use rustc_hash::FxHashSet;

pub static WARP_MASK: Rule = Rule {
    name: "warp-mask",
    severity: Severity::Error,
    help: "keep masks and ballots in 64 bits, and count them with __popcll and __ffsll",
    explanation: "A wavefront has up to 64 lanes, so a mask or a ballot of 32 bits drops half of them. It is reported with \
        `--warp native` and with no support headers. By default each half of a wavefront is a warp, and the code is right.",
    example: Some((Vendor::Hip, "__device__ int count(int v) { return __popc(__ballot_sync(0xffffffff, v)); }")),
};

pub static WARP_WIDTH: Rule = Rule {
    name: "warp-width",
    severity: Severity::Error,
    help: "write warpSize, or a constant that each vendor's build sets",
    explanation: "Code near shuffles or votes has a number for the warp's width that the target doesn't share: 64, 63 or \
        6 on the way to CUDA, and 32, 31 or 5 with `--warp native` or with no support headers.",
    example: Some((Vendor::Cuda, "__device__ int first(int v) { return threadIdx.x % 64 ? __shfl(v, 0) : v; }")),
};

pub static WAVEFRONT_WIDTH: Rule = Rule {
    name: "wavefront-width",
    severity: Severity::Error,
    help: "write it with threadIdx and the _sync functions, which keep warps of 32 lanes",
    explanation: "This converts, and its counterpart works on a whole wavefront where the code around it sees warps of 32.",
    example: Some((Vendor::Hip, "#include <cub/cub.cuh>\n__device__ int lane() { return cub::LaneId(); }")),
};

pub static WIDE_TILE: Rule = Rule {
    name: "wide-tile",
    severity: Severity::Error,
    help: "work in tiles of 32, and combine their results through shared memory and the block's barrier",
    explanation: "A tile of cooperative groups has at most 32 threads in HIP, and a wider one doesn't compile. It is a \
        warning where gpuport can't work out the size, and the function has the memory that only wider tiles use.",
    example: Some((
        Vendor::Hip,
        "__device__ void f() { auto tile = cg::tiled_partition<128>(cg::this_thread_block()); }",
    )),
};

/// CUB's warp classes: how many template arguments come before the width, and the default of the last of those.
const CUB_CLASSES: [(&str, usize, &str); 6] = [
    ("cub::WarpReduce", 1, ""),
    ("cub::WarpScan", 1, ""),
    ("cub::WarpExchange", 2, ""),
    ("cub::WarpMergeSort", 2, ""),
    ("cub::WarpLoad", 3, "hipcub::WARP_LOAD_DIRECT"),
    ("cub::WarpStore", 3, "hipcub::WARP_STORE_DIRECT"),
];

pub fn is_cub_class(row: &Row) -> bool {
    row.is_qualified && CUB_CLASSES.iter().any(|(name, ..)| *name == row.name)
}

/// hipCUB's default width is the wavefront's.
pub fn give_cub_width(pass: &mut Pass, at: usize, row: &Row) {
    let source = pass.source;
    let Some(&(_, leading, default)) =
        CUB_CLASSES.iter().find(|(name, ..)| *name == row.name).filter(|_| pass.options.warp == Warp::Cuda)
    else {
        return;
    };
    let Some(close) = source.template_closer(at + 1) else { return };
    let mut depth = 0;
    let is_separator = |&next: &usize| {
        depth += i32::from(source.is(next, b'<')) - i32::from(source.is(next, b'>'));
        depth == 0 && source.is(next, b',')
    };
    let given = source.outer(at + 2..close).filter(is_separator).count() + 1;
    if given <= leading {
        pass.note_edit(at, "the default width of CUB's warp classes");
        pass.insert_after(close - 1, if given < leading { format!(", {default}, 32") } else { ", 32".into() });
    }
}

fn is_lane_operation(source: &Source, hit: &Hit) -> bool {
    let name = source.spelling(hit.at);
    (matches!(hit.row.support.as_deref(), Some("warp" | "maskless"))
        || name.starts_with(b"__") && name.ends_with(b"_sync"))
        && hit.row.kind != Kind::Header
}

/// Whether a file has cooperative groups that HIP lacks, or that would span a wavefront.
pub fn uses_warp_groups(unit: &Unit) -> bool {
    let source = &unit.source;
    unit.live_hits().any(|hit| match source.spelling(hit.at) {
        b"tiled_partition" | b"thread_block_tile" | b"coalesced_threads" | b"coalesced_group" => true,
        b"num_threads" | b"dim_threads" | b"num_blocks" | b"block_rank" | b"dim_blocks" | b"block_index" => {
            source.is_member_access(hit.at) && source.is(hit.at + 1, b'(')
        }
        _ => hit.row.kind == Kind::Header && matches!(hit.row.support.as_deref(), Some("groups" | "pipeline")),
    })
}

/// Whether a file's kernels can tell how wide a warp is.
pub fn uses_warps(unit: &Unit) -> bool {
    let source = &unit.source;
    let is_other = |hit: &Hit| {
        matches!(source.spelling(hit.at), b"asm" | b"nvcuda")
            || source.spelling(hit.at + 2).starts_with(b"Warp") && hit.row.kind == Kind::Namespace
    };
    uses_warp_groups(unit)
        || unit
            .live_hits()
            .any(|hit| is_lane_operation(source, &hit) && !source.is_member_access(hit.at) || is_other(&hit))
}

pub fn check_tile(pass: &mut Pass, at: usize) {
    let source = pass.source;
    let Some(close) = source.template_closer(at + 1) else { return };
    let has_memory = || {
        let uses = pass.unit.variables.occurrences(source, b"block_tile_memory");
        uses.iter().take(64).any(|&other| source.function_at(other) == source.function_at(at))
    };
    match pass.constant(&(at + 2..close)) {
        Some(size @ 33..) => {
            pass.report(&WIDE_TILE, at, format!("this tile has {size} threads, and HIP's have up to 32"));
        }
        None if has_memory() => {
            pass.report(&WIDE_TILE, at, "this tile may have more than 32 threads".into()).severity = Severity::Warning;
        }
        _ => {}
    }
}

pub fn check(pass: &mut Pass) {
    let (source, unit, options) = (pass.source, pass.unit, pass.options);
    let width = match options.target {
        Vendor::Cuda => 64,
        _ if options.warp == Warp::Native || options.support == Support::None => 32,
        _ => return,
    };
    let operations: Vec<_> = unit
        .live_hits()
        .filter(|hit| is_lane_operation(source, hit) && source.is(hit.at + 1, b'('))
        .map(|hit| hit.at)
        .collect();
    if operations.is_empty() && !pass.context.includers_use_warps {
        return;
    }
    check_constants(pass, width);
    let mut functions = FxHashSet::default();
    for at in operations {
        check_call(pass, at, width);
        if let Some(brace) = source.function_at(at).filter(|&brace| functions.insert(brace)) {
            check_arithmetic(pass, brace..source.end_of(Some(brace), at), width);
        }
    }
}

fn report_width(pass: &mut Pass, at: usize, width: i64) {
    let actual = if width == 64 { "CUDA's have 32" } else { "AMD's have up to 64" };
    pass.report(&WARP_WIDTH, at, format!("this takes a warp for {width} lanes, and {actual}"));
}

/// `#define WARP_SIZE 64`, `const int wavefront = 64;`
fn check_constants(pass: &mut Pass, width: i64) {
    let source = pass.source;
    for (at, word) in
        source.words().filter(|(_, word)| (4..32).contains(&word.len()) && word.iter().any(|byte| b"wW".contains(byte)))
    {
        let value = if source.is(at + 1, b'=') { at + 2 } else { at + 1 };
        if integer(source.spelling(value)) != Some(width)
            || !(source.is_any(value + 1, b";,") || source.kind(value + 1) == TokenKind::DirectiveEnd)
        {
            continue;
        }
        let name = word.to_ascii_lowercase().replace("_", "");
        let is_size = ["warpsize", "wavesize", "warpwidth", "wavefrontsize", "perwarp", "perwave", "wfsize", "warpsz"]
            .iter()
            .any(|mark| name.ends_with(mark.as_bytes()));
        if is_size || matches!(&name[..], b"warp" | b"wavefront") {
            report_width(pass, value, width);
        }
    }
}

fn is_thread_index(word: &[u8]) -> bool {
    let word = word.to_ascii_lowercase();
    ["thread", "tid", "lid", "lane"].iter().any(|mark| word.contains_str(mark))
        || matches!(&word[..], b"tx" | b"idx" | b"gid")
}

fn check_arithmetic(pass: &mut Pass, body: Tokens, width: i64) {
    let source = pass.source;
    for at in body.filter(|&at| source.kind(at) == TokenKind::Number) {
        let is_shift = source.is(before(at), b'>') && source.is(at - 2, b'>');
        let wanted = match source.kind(before(at)) {
            TokenKind::Punct(b'%' | b'/') => width,
            TokenKind::Punct(b'&') => width - 1,
            _ if is_shift => i64::from(width.trailing_zeros()),
            _ => continue,
        };
        let last = at - 2 - usize::from(is_shift);
        if integer(source.spelling(at)) == Some(wanted)
            && source
                .postfix_start(last)
                .is_some_and(|start| (start..=last).any(|word| is_thread_index(source.spelling(word))))
        {
            report_width(pass, at, width);
        }
    }
}

fn check_call(pass: &mut Pass, at: usize, width: i64) {
    let (source, name) = (pass.source, pass.source.spelling(at));
    let Some(arguments) = source.call_arguments(at) else { return };
    let has_mask = usize::from(name.ends_with(b"_sync"));
    if name.starts_with(b"__shfl") {
        let lanes = arguments.get(has_mask + 2).and_then(|given| pass.constant(given));
        // The first step of a reduction spans half the warp.
        let step = arguments
            .get(has_mask + 1)
            .filter(|_| width == 64 || lanes.is_none() && !name.starts_with(b"__shfl_sync"))
            .and_then(|step| pass.first_value(step));
        if width == 64 && (lanes == Some(64) || step.is_some_and(|step| (32..64).contains(&step)))
            || width == 32 && step == Some(16)
        {
            report_width(pass, at, width);
        }
    }
    if width == 64 {
        return;
    }
    let mask = arguments.first().filter(|_| has_mask == 1).and_then(|mask| pass.constant(mask));
    if let Some(mask) = mask.filter(|mask| (0..=0xffff_ffff).contains(mask)) {
        let finding = pass.report(
            &WARP_MASK,
            arguments[0].start,
            format!("the mask {mask:#x} names 32 lanes at most, and a wavefront has up to 64"),
        );
        if mask == 0xffff_ffff {
            (finding.severity, finding.help) =
                (Severity::Warning, "write ~0ull if every lane of the wavefront takes part".into());
        }
    }
    let is_narrow = |of: &[u8]| {
        !of.contains_str("long") && !of.contains_str("64") && (of.contains_str("int") || of.contains_str("unsigned"))
    };
    let target = source.is(before(at), b'=').then(|| pass.unit.variables.resolve(source, at.wrapping_sub(2))).flatten();
    let counter = source.parent(at).map(|open| source.spelling(before(open)));
    let is_cut = target.is_some_and(|declared| is_narrow(&declared.type_text))
        || matches!(counter, Some(b"__popc" | b"__ffs" | b"__clz" | b"__brev"));
    if is_cut && ["__ballot", "__activemask", "__match"].iter().any(|start| name.starts_with(start.as_bytes())) {
        pass.report(&WARP_MASK, at, format!("the result of `{}` is cut to 32 bits", source.shown(at)));
    }
}
