//! This converts includes of the vendor's headers. One header may hold what the other vendor spreads over several.
//!
//! ```cuda
//! #include <cuda_fp16.h>
//! ```
//! ```hip
//! #include <hip/hip_fp16.h>
//! ```

use crate::base::{Concern, Language, Lint, Severity, Vendor};
use crate::model::Use;
use crate::model::project::{Fact, Project};
use crate::rules::common::rename::remark;
use crate::rules::common::{Intent, MOST_USES, Pass, Phase, Rewrite, Rule, Step, Trigger};
use crate::syntax::{Include, Token};
use crate::table::names::AMBIGUOUS_HEADERS;
use crate::table::support::{C_VECTORS, FAST_WMMA, FFT_XT, GROUPS, RAND, SMALL_FLOATS, WMMA};
use crate::table::{HeaderSet, Kind, Row};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(Phase::Names, &[Trigger::Rows(&[Kind::Header], convert_all)])
    .reports(&[&SLOW_PATH, &UNSUPPORTED_HEADER])
    .needs(&[&INDEXES_FRAGMENTS, &WARP_GROUPS]);

/// A translation unit of the file may count on which lane has which element of a wmma fragment.
static INDEXES_FRAGMENTS: Fact<bool> = Fact::new(
    |file, _| file.has_fragments() && file.telling_fragment_use().is_some(),
    |project, indexes| project.graph.across_units(|file| *indexes[file] || !project.has_whole_units),
);

/// The file takes the support header's cooperative groups. A translation unit can't mix those with HIP's.
static WARP_GROUPS: Fact<bool> =
    Fact::new(|file, goal| goal.target == Vendor::Hip && file.uses_warp_groups(), find_group_users);

fn find_group_users(project: &Project, uses: &[&bool]) -> Vec<bool> {
    let includes_groups =
        |file: usize| project.summaries[file].includes.iter().any(|it| *it.path == *b"cooperative_groups.h");
    let has_wave_per_warp = |file: usize| project.waiting.get(&file).is_some_and(|it| !it.kernels.is_empty());
    let mut users = project.graph.across_units(|file| *uses[file] || has_wave_per_warp(file));
    loop {
        let widened = project
            .graph
            .across_units(|file| *uses[file] || has_wave_per_warp(file) || users[file] && includes_groups(file));
        if widened == users {
            return users;
        }
        users = widened;
    }
}

static SLOW_PATH: Lint = Lint {
    name: "slow-path",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "for speed, move to rocWMMA or hipBLASLt",
    explanation: "`nvcuda::wmma` runs on the matrix cores of gfx90a, gfx942 and gfx950. On other GPUs it is portable code, \
        which is much slower.",
    example: None,
};

static UNSUPPORTED_HEADER: Lint = Lint {
    name: "unsupported-header",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "port the code that uses it to one of the target's libraries, or leave that code out under a test of the vendor's macro",
    explanation: "The target has no counterpart of this header or library.",
    example: Some((Vendor::Hip, "#include <cupti.h>")),
};

fn convert_all<'a>(pass: &mut Pass<'a, '_>, headers: &[Use<'a>]) {
    let mut unmet = pass.model.context.role.unmet_needs;
    let all = pass
        .file
        .source
        .includes()
        .filter(|include| pass.goal.table.header(include.path()).is_none() && !include.is_test());
    let mut written = Vec::from_iter(
        all.filter(|include| pass.goal.target_table.header(include.path()).is_some()).map(|it| (it.path(), it.name)),
    );
    for &Use { token, row } in headers {
        let include = Include { name: token };
        if is_projects(pass, include) {
            continue;
        }
        if row.to.is_some() {
            let mut rewrite = convert(pass, include, row, &mut unmet);
            let is_renamed = matches!(rewrite.steps[..], [Step::Replace(..) | Step::IncludeSupport(_)]);
            if is_renamed && !include.is_test() && is_repeated(pass, include, row, &mut written) {
                rewrite.steps = vec![Step::RemoveInclude(include)];
            }
            pass.emit(rewrite);
        } else if !include.is_test() && !is_tested_for(pass, include) {
            let message = format!("`{}` has no counterpart in {}", include.path().as_bstr(), pass.goal.target);
            pass.report(&UNSUPPORTED_HEADER, token, message).help(row.help.as_ref()).subject =
                Some(include.path().to_str_lossy().into());
        }
    }
}

/// This holds if an earlier include, which every build of this one has, becomes the same.
fn is_repeated<'a>(pass: &Pass, include: Include<'a>, row: &'a Row, written: &mut Vec<(&'a [u8], Token<'a>)>) -> bool {
    let (conditionals, to, at) =
        (&pass.file.conditionals, row.to.as_deref().unwrap_or_default().as_bytes(), include.name.at);
    let covers = |earlier: usize| {
        earlier < at
            && (conditionals.is_unconditional(earlier) || conditionals.branch_at(earlier) == conditionals.branch_at(at))
    };
    let is_repeated = written
        .iter()
        .rev()
        .take(MOST_USES)
        .any(|&(path, name)| path == to && covers(name.at) && pass.file.is_active(name.at));
    written.push((to, include.name));
    is_repeated && to != include.path() && include.is_alone_on_line()
}

/// A folder's row is only a guess.
fn is_projects(pass: &Pass, include: Include) -> bool {
    let path = include.path();
    pass.model.context.own_headers.contains_key(path)
        || include.is_quoted() && AMBIGUOUS_HEADERS.has(path) && pass.goal.table.exact_header(path).is_none()
}

/// This holds if the include stands under a `__has_include` of itself.
fn is_tested_for(pass: &Pass, include: Include) -> bool {
    let (source, conditionals) = (&pass.file.source, &pass.file.conditionals);
    let condition = conditionals
        .branch_at(include.name.at)
        .map(|branch| source.operands_of(conditionals.branches[branch].directive));
    condition.is_some_and(|tested| tested.tokens().any(|token| token.spelling() == include.name.spelling()))
}

fn convert<'a>(pass: &Pass<'a, '_>, include: Include<'a>, row: &'a Row, unmet: &mut HeaderSet) -> Rewrite<'a> {
    let (role, to) = (pass.model.context.role, row.to.as_deref().unwrap_or_default());
    let mut rewrite = pass.rewrite(include.name, Intent::Include(row));
    let replacement = match include.path() {
        b"cooperative_groups.h" if WARP_GROUPS.holds(&role) => Some(GROUPS),
        b"curand.h" if role.is_compiled_as_c => Some(RAND),
        b"cuda_bf16.h" if role.is_in_host_unit || role.is_compiled_as_c => Some(SMALL_FLOATS),
        b"cufftXt.h" if role.is_compiled_as_c => Some(FFT_XT),
        b"vector_types.h" if role.is_compiled_as_c => Some(C_VECTORS),
        _ => None,
    };
    let own =
        row.support_header().map(|own| if own == WMMA && !INDEXES_FRAGMENTS.holds(&role) { FAST_WMMA } else { own });
    match own.or(replacement).filter(|_| !include.is_test()) {
        Some(header) if rewrite.require(header, format_args!("`{}`", include.path().as_bstr())) => {
            if [WMMA, FAST_WMMA].contains(&header) && !pass.goal.gpus().all(|gpu| gpu.has_matrix_cores) {
                rewrite.report(&SLOW_PATH, "`nvcuda::wmma` runs as portable code on a GPU that `--arch` names".into());
            }
            rewrite.steps.push(Step::IncludeSupport(include));
            if row.needs.is_some() {
                remark(pass, &mut rewrite, row);
            }
        }
        Some(_) if pass.goal.target_table.header(to.as_bytes()).is_some() => {
            rewrite.replace_bytes(include.path_span(), to)
        }
        Some(_) => {}
        None => {
            if row.support.is_none() {
                rewrite.replace_bytes(include.path_span(), to);
            }
            if !include.is_test() {
                remark(pass, &mut rewrite, row);
                add_companions(pass, &mut rewrite, row, unmet);
            }
        }
    }
    rewrite
}

fn add_companions<'a>(pass: &Pass, rewrite: &mut Rewrite<'a>, row: &'a Row, unmet: &mut HeaderSet) {
    let (file, goal, include) = (pass.file, pass.goal, Include { name: rewrite.token });
    if !file.is_active(include.name.at) {
        return;
    }
    let (headers, defines): (Vec<_>, Vec<_>) = row.feeds.iter().partition(|name| name.contains('.'));
    for define in defines {
        let set = goal.table.target_header_set(define);
        if *unmet & set != 0 && file.occurrences(define.as_bytes()).next().is_none() {
            rewrite.steps.push(Step::DefineBefore(include, define));
            *unmet &= !set;
        }
    }
    for header in headers {
        let is_implied = header == goal.target.runtime_header() && file.language == Language::Kernel;
        if *unmet & goal.table.target_header_set(header) != 0 && !is_implied {
            // GCC can't read HIP's own header for bfloat16.
            if header == "hip/hip_bf16.h" && pass.model.context.role.is_in_host_unit && goal.has_helpers {
                rewrite.support = Some(SMALL_FLOATS);
            } else {
                rewrite.steps.push(Step::IncludeAfter(include, header));
            }
            if file.is_unconditional(include.name) {
                *unmet &= !goal.provided_by(header.as_bytes());
            }
        }
    }
}
