//! The vendor's functions, types and constants.

use super::{Rule, calls};
use crate::base::Severity;
use crate::base::Vendor;
use crate::lower::options::{Support, Warp};
use crate::model::{Hit, Meaning, Pass};
use crate::syntax::before;
use crate::table::{Kind, Row};
use std::borrow::Cow;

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

pub static DEPRECATED_NAME: Rule = Rule {
    name: "deprecated-name",
    severity: Severity::Note,
    help: "move to its successor: `gpuport explain` gives the name's versions",
    explanation: "The name converts, and its vendor has deprecated or removed it, or the target has deprecated its counterpart.",
    example: Some((Vendor::Hip, "void wait() { cudaThreadSynchronize(); }")),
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
    // A number or nothing can't stand where a macro is tested or defined.
    let is_macro_name = super::guards::is_defined_test(source, hit.at)
        || matches!(source.spelling(before(hit.at)), b"define" | b"undef");
    let is_fine = row.rule.as_deref() == Some(super::hardware::TEXTURE.name) && super::hardware::has_textures(pass);
    if is_fine
        || is_macro_name
            && (row.kind == Kind::Keyword || !row.to.as_deref().is_some_and(crate::base::spelling::is_identifier))
    {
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
    if super::warps::is_cub_class(general) {
        super::warps::give_cub_width(pass, at, general);
    }
    if general.name == "warpSize" && general.support.is_some() {
        pass.note_edit(at, "`warpSize`, which is a field too");
    }
    if super::neutral::rename(pass, at, general) {
        return;
    }
    pass.note_name(general);
    super::build_needs::note_library(pass, at, general);
    let arguments = if general.calls.is_empty() && general.adapt.is_empty() { None } else { source.call_arguments(at) };
    let row = arguments.as_ref().map_or(general, |arguments| {
        general.for_call(arguments.len(), |index, r#type| pass.has_type(&arguments[index], r#type))
    });
    let Some(to) = counterpart(pass, at, row) else { return };
    if !calls::adapt(pass, at, general, row, arguments.as_deref()) {
        return;
    }
    adapt_tag(pass, at, row, &to);
    super::device_pointers::cast_arguments(pass, at, row);
    pass.replace(at, if general.is_qualified { to.rsplit("::").next().unwrap_or(&to) } else { &to });
    remark(pass, at, if row.needs.is_some() { row } else { general });
}

/// One vendor's type may be a tag where the other's is a typedef.
fn adapt_tag(pass: &mut Pass, at: usize, row: &Row, to: &str) {
    let is_tagged = matches!(pass.source.spelling(before(at)), b"struct" | b"enum" | b"union");
    if is_tagged && row.untagged {
        pass.replace(before(at), "");
    } else if !is_tagged && row.kind == Kind::Type && pass.context.is_compiled_as_c {
        let tag = pass.options.target_table.get(to.as_bytes()).and_then(|other| other.tag.as_ref());
        tag.filter(|_| row.tag.is_none()).into_iter().for_each(|tag| pass.insert_before(at, format!("{tag} ")));
    }
}

/// What to write for a row. If there is nothing, that is reported.
pub fn counterpart<'a>(pass: &mut Pass, at: usize, row: &'a Row) -> Option<Cow<'a, str>> {
    let (name, target) = (pass.source.shown(at), pass.options.target);
    let Some(to) = &row.to else {
        let rule = row.rule.as_deref().and_then(super::named).unwrap_or(&UNSUPPORTED_NAME);
        let near = row.near.as_ref().map(|near| format!("`{near}` is close, and takes other arguments"));
        pass.report(rule, at, format!("`{name}` has no counterpart in {target}")).help(row.help.clone().or(near));
        return None;
    };
    let is_native = pass.options.warp == Warp::Native && target == Vendor::Hip;
    let (header, to) = match row.support.as_deref() {
        None => return Some(to.into()),
        Some("maskless") if is_native => return None,
        Some("device_model")
            if is_native
                && row.kind != Kind::Field
                && pass
                    .source
                    .call_parentheses(at)
                    .into_iter()
                    .flatten()
                    .any(|at| pass.source.spelling(at).to_ascii_lowercase().ends_with(b"size")) =>
        {
            return row.plain.as_deref().map(Cow::from);
        }
        Some("warp") if is_native && row.kind == Kind::Keyword => return None,
        Some("warp") if is_native => ("warp_native", to.replace("gpuport_", "gpuport_wave_").into()),
        Some(header) => (header, Cow::from(to)),
    };
    if pass.options.support != Support::None {
        pass.require(header, at);
        return Some(to);
    }
    let finding = pass.report(&NEEDS_SUPPORT, at, format!("`{name}` needs the support header {header}.h in {target}"));
    finding.help(row.help.as_ref());
    row.plain.as_deref().map(Cow::from)
}

/// Asks for a support header for something that has no row. Without support headers, reports it and returns false.
pub fn require_or_report(pass: &mut Pass, header: &str, at: usize, what: &str) -> bool {
    let is_allowed = pass.options.support != Support::None;
    if is_allowed {
        pass.require(header, at);
    } else {
        pass.report(
            &NEEDS_SUPPORT,
            at,
            format!("{what} needs the support header {header}.h in {}", pass.options.target),
        );
    }
    is_allowed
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
    let is_function = row.kind == Kind::Function && !row.is_qualified && !row.signatures.is_empty()
        || row.removed && row.kind != Kind::Keyword;
    let successor = row.to.as_ref().filter(|_| is_function).and_then(|to| options.target_table.get(to.as_bytes()));
    if is_function && (row.removed || row.deprecated) {
        pass.report(
            &DEPRECATED_NAME,
            at,
            format!("{} has {} `{name}`", options.source().sdk(), if row.removed { "removed" } else { "deprecated" }),
        );
    } else if let Some(successor) = successor.filter(|successor| successor.deprecated) {
        pass.report(&DEPRECATED_NAME, at, format!("{} has deprecated `{}`", options.target.sdk(), successor.name));
    }
    if let Some(rule) = row.rule.as_deref().and_then(super::named) {
        let fault = if rule.name == super::hardware::TEXTURE.name {
            "isn't available on MI300".into()
        } else {
            format!("behaves differently in {}", options.target)
        };
        let message = format!("`{name}` {fault}");
        pass.report(rule, at, message).help(row.help.as_ref());
    }
}
