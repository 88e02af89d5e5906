//! hipcc leaves a kernel only so many registers that a block of 1,024 threads fits. One whose blocks are all smaller gets
//! their size as its bound.
//!
//! ```cuda
//! __global__ void mix(float *p) { float own[64]; for (int i = 0; i < 64; i++) own[i] = p[i]; p[0] = own[threadIdx.x]; }
//! void run(float *p) { mix<<<1, 64>>>(p); }
//! ```
//! ```hip
//! __global__ __launch_bounds__(64) void mix(float *p) { float own[64]; for (int i = 0; i < 64; i++) own[i] = p[i]; p[0] = own[threadIdx.x]; }
//! void run(float *p) { mix<<<1, 64>>>(p); }
//! ```

use crate::base::Vendor;
use crate::model::project::{Fact, Project};
use crate::model::{BlockSizes, Goal, Key, SourceFile, Use, key};
use crate::rules::common::blocks::{Kernel, block_of, threads};
use crate::rules::common::{Intent, MOST_USES, Pass, Phase, Rule, Trigger};
use crate::syntax::{Expr, Token, TokenKind};
use crate::table::names::Names;
use crate::table::support::{BLOCK_SIZES, Helper};
use bstr::ByteSlice;
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Name(&Names::new(&["__global__"]), bound)])
    .to(Vendor::Hip)
    .needs(&[&SHARES_KERNELS]);

const NOTE_BLOCK: Helper = BLOCK_SIZES.helper("gpuportNoteBlock");
/// A larger block leaves no more registers than the largest does.
const SMALL_BLOCK: i64 = 768;

/// Another file may launch a kernel of this one. The evidence is the kernels that a file defines, and those of others
/// that it declares or launches.
static SHARES_KERNELS: Fact<[Vec<Key>; 2]> = Fact::new(own_and_others, find_shared);

fn own_and_others(file: &SourceFile, _: &Goal) -> [Vec<Key>; 2] {
    let (mut own, mut others) = (Vec::new(), Vec::new());
    for attribute in file.occurrences(b"__global__") {
        match file.body_at(attribute).filter(|body| attribute.at < body.code.start).and_then(|body| body.name) {
            Some(name) => own.push(key(file.source.token(name).spelling())),
            None => others.extend(attribute.rest_of_statement().identifiers().map(|it| key(it.spelling()))),
        }
    }
    let launched = file.launch_openers().filter_map(|open| open.launch()?.kernel());
    others.extend(launched.flat_map(|kernel| kernel.identifiers()).map(|it| key(it.spelling())));
    let defined = FxHashSet::from_iter(own.iter().copied());
    others.retain(|name| !defined.contains(name));
    [own, others]
}

fn find_shared(project: &Project, files: &[&[Vec<Key>; 2]]) -> Vec<bool> {
    let wanted = FxHashSet::from_iter(files.iter().flat_map(|[_, others]| others));
    files.iter().map(|[own, _]| !project.has_whole_units || own.iter().any(|name| wanted.contains(name))).collect()
}

fn bound<'a>(pass: &mut Pass<'a, '_>, Use { token: attribute, .. }: Use<'a>) {
    let (context, file) = (pass.model.context, pass.file);
    let (surroundings, lead) = (&context.surroundings, attribute.statement_so_far());
    // A program may look a kernel up by its name in C, and one that waits gets larger blocks than it asks for.
    let is_candidate = !SHARES_KERNELS.holds(&context.role)
        && !context.role.has_waits
        && !lead.has_identifier("extern")
        && file.is_active(attribute.at);
    let kernel = is_candidate.then(|| Kernel::at(pass, attribute)).flatten();
    let Some(kernel) = kernel.filter(|it| it.is_private && !it.has_bound && !may_be_pasted(file, it.name)) else {
        return;
    };
    let Some(blocks) = blocks_of(file, &kernel.uses, true).filter(|all| !all.is_empty()) else { return };
    let (offset, is_static) = (attribute.span().start, kernel.name.statement_so_far().has_identifier("static"));
    let size = match &surroundings.block_sizes {
        BlockSizes::Asked => {
            for block in blocks.into_iter().filter(|block| !block.first().is_any(b"{")) {
                let mut rewrite = pass.reshape(block.first(), "the size of a block");
                rewrite.support = Some(NOTE_BLOCK.header);
                rewrite.wrap(*block, format!("{}({offset}, ", NOTE_BLOCK.name), ")");
                pass.emit(rewrite);
            }
            return;
        }
        BlockSizes::Known(sizes) if sizes.contains_key(&offset) => Some(sizes[&offset]),
        // Another translation unit may declare the kernel for itself.
        _ if surroundings.is_one_unit && !is_static => None,
        _ => blocks.iter().try_fold(0, |most, &block| Some(threads(pass, block)?.max(most))),
    };
    let Some(size) = size else {
        let can_ask = blocks.iter().all(|block| !block.first().is_any(b"{"));
        pass.report.unbounded_kernels.extend(can_ask.then(|| (offset, kernel.name.shown().into())));
        return;
    };
    if (1..=SMALL_BLOCK).contains(&size) && (surroundings.is_one_unit || needs_registers(&kernel)) {
        // The bound follows a later change of a macro.
        let is_macro = |block: &Expr| {
            let definition = file.occurrences(block.first().spelling()).next();
            block.len() == 1 && definition.is_some_and(|it| it.is_defined_here() && it.at < attribute.at)
        };
        let is_alike = blocks.iter().all(|it| is_macro(it) && it.first().spelling() == blocks[0].first().spelling());
        let is_number = is_alike && file.fixed_constant(blocks[0]).is_some();
        let size = if is_number { blocks[0].first().shown().into() } else { size.to_string() };
        let mut rewrite = pass.reshape(attribute, "a kernel that is only launched with small blocks");
        rewrite.intent = if surroundings.is_one_unit { Intent::Edit } else { Intent::OneWay };
        rewrite.insert_after(attribute, format!(" __launch_bounds__({size})"));
        pass.emit(rewrite);
    }
}

/// A short kernel is spared the edit, unless a loop can fill an array of its own.
fn needs_registers(kernel: &Kernel) -> bool {
    let is_own_array =
        |name: Token| name.is_indexed() && name.variable().is_some() && !name.statement().has_identifier("__shared__");
    !kernel.is_short || kernel.has_large_callees || kernel.has_loop && kernel.body.identifiers().any(is_own_array)
}

/// The result is None if a name is used for anything but launches and settings. It may pass through one local variable.
fn blocks_of<'a>(file: &'a SourceFile, uses: &[Token<'a>], follows_variable: bool) -> Option<Vec<Expr<'a>>> {
    let mut blocks = Vec::new();
    for &name in uses {
        if name.launch_of_kernel().is_some() {
            blocks.push(block_of(name)?);
        } else if let Some(variable) = name.assignee().filter(|it| follows_variable && it.is_declared_auto()) {
            // Other variables of the name count too, which can only raise the bound.

            let all = Vec::from_iter(file.occurrences(variable.spelling()).take(MOST_USES + 1));
            let uses = Vec::from_iter(all.iter().copied().filter(|it| !it.is_declared_auto()));
            blocks.extend(blocks_of(file, &uses, false).filter(|_| all.len() <= MOST_USES)?);
        } else if !name.enclosing_call().is_some_and(|it| it.spelling().contains_str("FuncSet")) {
            return None;
        }
    }
    Some(blocks)
}

fn may_be_pasted(file: &SourceFile, name: Token) -> bool {
    let fits = |part: Token| part.is_macro_parameter() || name.spelling().contains_str(part.spelling());
    file.source.all_of(TokenKind::Paste).any(|paste| paste.pasted_parts().into_iter().all(fits))
}
