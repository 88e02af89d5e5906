//! The vendor's functions, types and constants.

use super::{Rule, calls};
use crate::analysis::{Hit, Meaning, Pass};
use crate::mapping::{Kind, Row};
use crate::options::Support;
use crate::syntax::before;
use crate::{Severity, Vendor};

pub static UNSUPPORTED_NAME: Rule = Rule {
    name: "unsupported-name",
    severity: Severity::Error,
    help: "write it another way for the target, under a test of the vendor's macro",
    explanation: "The target has no counterpart of this name, so the line stays as it is and won't compile.",
    example: Some((Vendor::Hip, "cudaError_t reset() { return cudaCtxResetPersistingL2Cache(); }")),
};

pub static NEEDS_VERSION: Rule = Rule {
    name: "needs-version",
    severity: Severity::Warning,
    help: "name the version that you build with, by --rocm or --cuda",
    explanation: "Only one supported version of the target's SDK has the counterpart. It is an error if `--rocm` or \
        `--cuda` names the other, and is not reported if it names that one.",
    example: Some((Vendor::Hip, "#include <cuda_fp4.h>")),
};

pub static NEEDS_SUPPORT: Rule = Rule {
    name: "needs-support",
    severity: Severity::Error,
    help: "convert with support headers, or include a header from `gpuport header`",
    explanation: "The target lacks this, or has it with another meaning, and a support header makes up for that. It is \
        reported only with `--support none`, on standard input and by `check --strict`.",
    example: Some((Vendor::Hip, "void start() { cudaProfilerStart(); }")),
};

pub static AMBIGUOUS_NAME: Rule = Rule {
    name: "ambiguous-name",
    severity: Severity::Warning,
    help: "if the call means the vendor's function, rename it by hand",
    explanation: "The project overloads a function of the vendor, and this call has as many arguments as both. gpuport \
        takes it for the project's.",
    example: Some((Vendor::Hip, "void cudaFree(struct Pool *pool);\nvoid drop(float *p) { cudaFree(p); }")),
};

pub static BEHAVES_DIFFERENTLY: Rule = Rule {
    name: "behaves-differently",
    severity: Severity::Warning,
    help: "check that the difference doesn't matter here",
    explanation: "The name converts, and its counterpart differs in a way that the diagnostic describes.",
    example: Some((Vendor::Hip, "__nv_fp8_e4m3 weight;")),
};

pub static RANDOM_SEQUENCE: Rule = Rule {
    name: "random-sequence",
    severity: Severity::Warning,
    help: "compare results by their statistics, or draw the numbers with a generator of your own",
    explanation: "cuRAND and hipRAND draw from the same distributions, and don't promise the same numbers for one seed.",
    example: Some((Vendor::Hip, "__device__ void seed(curandState *state) { curand_init(1, 0, 0, state); }")),
};

pub static WARP_MASK: Rule = Rule {
    name: "warp-mask",
    severity: Severity::Error,
    help: "write the operation for the target's warp width",
    explanation: "A warp has 32 lanes and a wavefront up to 64, so masks and the results of votes differ in width.",
    example: Some((Vendor::Hip, "__device__ int first(int v) { return __shfl_sync(0xffffffff, v, 0); }")),
};

pub fn convert<'a>(pass: &mut Pass<'a>, hit: Hit<'a>) {
    let (row, source) = (hit.row, pass.source);
    let has_remark = row.rule.is_some() || row.needs.is_some() || row.support.is_some();
    if row.is_plain_rename() && !hit.is_renamed(source) && !has_remark {
        if row.kind != Kind::Keyword {
            pass.note_name(row);
        }
        return;
    }
    // `dadd` is a function of CUDA's, and a likelier name for a variable.
    if row.kind == Kind::Function && !hit.is_distinctive(source) && source.call_parentheses(hit.at).is_none() {
        return;
    }
    match pass.meaning(hit) {
        Meaning::Vendors => rewrite(pass, hit.at, row),
        Meaning::Projects => {}
        Meaning::Unclear if !hit.is_renamed(source) => {}
        Meaning::Unclear => {
            let message = format!("both the project and {} declare `{}`", pass.options.source(), source.shown(hit.at));
            pass.report(&AMBIGUOUS_NAME, hit.at, message);
        }
    }
}

/// Converts a name that is known to be the vendor's. Of a qualified name, `at` is the last part.
pub fn rewrite(pass: &mut Pass, at: usize, general: &Row) {
    let source = pass.source;
    pass.converted += usize::from(general.to.is_some() && pass.unit.is_active(at));
    if super::neutral::rename(pass, at, general) {
        return;
    }
    pass.note_name(general);
    let arguments = if general.calls.is_empty() && general.adapt.is_empty() { None } else { source.call_arguments(at) };
    let row = arguments.as_ref().map_or(general, |arguments| {
        general.for_call(arguments.len(), |index, r#type| pass.has_type(&arguments[index], r#type))
    });
    let Some(to) = counterpart(pass, at, row) else { return };
    if !calls::adapt(pass, at, general, row, arguments.as_deref()) {
        return;
    }
    if row.untagged && matches!(source.spelling(before(at)), b"struct" | b"enum" | b"union") {
        pass.replace(before(at), "");
    }
    pass.replace(at, if general.is_qualified { to.rsplit("::").next().unwrap_or(to) } else { to });
    remark(pass, at, if row.needs.is_some() { row } else { general });
}

/// What to write for a row. If there is nothing, that is reported.
pub fn counterpart<'a>(pass: &mut Pass, at: usize, row: &'a Row) -> Option<&'a str> {
    let (name, target) = (pass.source.shown(at), pass.options.target);
    let Some(to) = &row.to else {
        let rule = row.rule.as_deref().and_then(super::named).unwrap_or(&UNSUPPORTED_NAME);
        let near = row.near.as_ref().map(|near| format!("`{near}` is close, and takes other arguments"));
        pass.report(rule, at, format!("`{name}` has no counterpart in {target}")).help(row.help.clone().or(near));
        return None;
    };
    let Some(header) = &row.support else { return Some(to) };
    if pass.options.support == Support::Headers {
        pass.require(header, at);
        return Some(to);
    }
    let finding = pass.report(&NEEDS_SUPPORT, at, format!("`{name}` needs the support header {header}.h in {target}"));
    finding.help(row.help.as_ref());
    row.plain.as_deref()
}

/// Reports the caveats of a row that converts.
pub fn remark(pass: &mut Pass, at: usize, row: &Row) {
    let (name, options) = (pass.source.shown(at), pass.options);
    if let Some(version) = row.needs.as_ref().filter(|&needed| options.version.as_ref() != Some(needed)) {
        let sdk = options.target.sdk();
        let finding = pass.report(&NEEDS_VERSION, at, format!("`{name}` converts for {sdk} {version} only"));
        if options.version.is_some() {
            finding.severity = Severity::Error;
            finding.help = format!("build with {sdk} {version}, or write it another way");
        }
    }
    if let Some(rule) = row.rule.as_deref().and_then(super::named) {
        let message = format!("`{name}` behaves differently in {}", options.target);
        pass.report(rule, at, message).help(row.help.as_ref());
    }
}
