//! Includes of the vendor's headers, of support headers and of renamed files.

use super::{Rule, names, placement};
use crate::base::Severity;
use crate::base::Vendor;
use crate::base::language::{Language, renamed};
use crate::lower::options::Options;
use crate::lower::options::Support;
use crate::model::{Hit, Pass};
use crate::syntax::before;
use crate::table::{HeaderSet, Row};
use bstr::ByteSlice;
use std::collections::BTreeMap;

pub static UNSUPPORTED_HEADER: Rule = Rule {
    name: "unsupported-header",
    severity: Severity::Error,
    help: "port the code that uses it to one of the target's libraries, or leave that code out under a test of the vendor's macro",
    explanation: "The target has no counterpart of this header or library.",
    example: Some((Vendor::Hip, "#include <nvml.h>")),
};

pub static SLOW_PATH: Rule = Rule {
    name: "slow-path",
    severity: Severity::Warning,
    help: "for speed, move to rocWMMA or hipBLASLt",
    explanation: "A support header gives `nvcuda::wmma`'s results in portable code, which is much slower than matrix cores. \
        The order of a fragment's elements differs too, which CUDA leaves unspecified.",
    example: Some((Vendor::Hip, "#include <mma.h>")),
};

/// What including one of the target's headers brings.
pub fn provided_by(header: &[u8], options: &Options) -> HeaderSet {
    let inner = options.target_table.header(header).into_iter().flat_map(|row| &row.provides).map(String::as_str);
    let implied = super::dialect::IMPLICIT_HEADERS
        .iter()
        .filter(|(_, others)| others.iter().any(|other| other.as_bytes() == header))
        .map(|&(name, _)| name);
    inner.chain(implied).chain(header.to_str()).fold(0, |set, header| set | options.table.target_header_set(header))
}

pub fn convert<'a>(pass: &mut Pass<'a>, hit: Hit<'a>) {
    let (source, at, row) = (pass.source, hit.at, hit.row);
    let path = source.header_path(at);
    // A folder's row is a guess, and a quoted path under a folder named `cuda` or `hip` is more likely the project's.
    let is_guess = source.spelling(at)[0] == b'"' && pass.options.table.exact_header(path).is_none();
    let is_likely_own = is_guess && (path.starts_with(b"cuda/") || path.starts_with(b"nv/")) && path.contains(&b'.');
    if pass.context.headers.contains_key(path) || is_likely_own {
        return;
    }
    let is_test = source.is(before(at), b'(');
    if row.to.is_none() {
        if !is_test && !is_tested_for(pass, at) {
            let message = format!("`{}` has no counterpart in {}", path.as_bstr(), pass.options.target);
            pass.report(&UNSUPPORTED_HEADER, at, message).help(row.help.as_ref());
        }
        return;
    }
    if super::neutral::replace_include(pass, hit) {
        return;
    }
    pass.note_name(row);
    let span = source.span(at);
    let stand_in = match path {
        b"cooperative_groups.h" if pass.context.uses_warp_groups => Some("groups"),
        b"curand.h" if pass.context.is_compiled_as_c => Some("rand"),
        _ => None,
    };
    if let Some(header) = row.support.as_deref().or(stand_in).filter(|_| !is_test) {
        if !names::require_or_report(pass, header, at, &format!("`{}`", path.as_bstr())) {
            row.to.iter().filter(|_| stand_in.is_some()).for_each(|to| pass.edit(span.start + 1..span.end - 1, to));
        } else {
            if header == "wmma" {
                pass.report(
                    &SLOW_PATH,
                    at,
                    "`nvcuda::wmma` runs as portable code in HIP, far slower than on matrix cores".into(),
                );
            }
            match source.directive_at(at).filter(|_| pass.options.support == Support::Inline) {
                Some(line) => pass.edit(source.span(line.start).start..span.end, inlined(pass, header)),
                None => pass.edit(span, format!("\"{}{header}.h\"", pass.context.support_path)),
            }
            pass.included_support.entry(header.into()).or_insert(at);
        }
        return;
    }
    if row.support.is_none() {
        pass.edit(span.start + 1..span.end - 1, row.to.as_deref().unwrap_or_default());
    }
    if !is_test {
        names::remark(pass, at, row);
        add_companions(pass, at, row);
    }
}

/// Whether the include stands under a `__has_include` of itself.
fn is_tested_for(pass: &Pass, at: usize) -> bool {
    let conditionals = &pass.unit.conditionals;
    let condition = conditionals.branch_at(at).map(|branch| conditionals.branches[branch].directive.operands());
    condition.is_some_and(|mut tokens| tokens.any(|tested| pass.source.spelling(tested) == pass.source.spelling(at)))
}

/// One vendor's header may hold what the other spreads over several.
fn add_companions(pass: &mut Pass, at: usize, row: &Row) {
    let (source, unit, options) = (pass.source, pass.unit, pass.options);
    let Some(directive) = source.directive_at(at).filter(|_| pass.unit.is_active(at)) else { return };
    let unmet = |pass: &Pass, name: &str| {
        options.table.target_header_set(name) & pass.context.unmet_needs & !pass.added_headers != 0
    };
    let (headers, defines): (Vec<_>, Vec<_>) = row.feeds.iter().partition(|name| name.contains('.'));
    for define in defines {
        if unmet(pass, define) && unit.variables.occurrences(source, define.as_bytes()).is_empty() {
            pass.insert_before(directive.start, format!("#define {define} 1{}", source.newline()));
            pass.added_headers |= options.table.target_header_set(define);
        }
    }
    for header in headers {
        let is_implied = header == options.target.runtime_header() && pass.unit.language == Language::Kernel;
        if unmet(pass, header) && !is_implied {
            pass.insert_before(directive.end, format!("{}#include <{header}>", source.newline()));
            if pass.unit.conditionals.is_unconditional(at) {
                pass.added_headers |= provided_by(header.as_bytes(), options);
            }
        }
    }
}

pub fn follow_renames(pass: &mut Pass) {
    let source = pass.source;
    for at in source.header_names().filter(|&at| pass.context.renamed_includes.contains(source.header_path(at))) {
        if let Some((old, new)) = renamed(source.header_path(at), pass.options.target) {
            let end = source.span(at).end - 1;
            pass.edit(end - old.len()..end, new);
        }
    }
}

pub fn add_support(pass: &mut Pass) {
    let source = pass.source;
    let all = pass.support.clone();
    let brought = Vec::from_iter(all.keys().map(|header| crate::table::support::with_dependencies([header.as_str()])));
    for (header, uses) in all.clone() {
        let brings_it = |((other, its_uses), brought): ((&String, &crate::syntax::Tokens), &BTreeMap<_, _>)| {
            *other != header
                && its_uses.start <= uses.start
                && pass.unit.conditionals.is_unconditional(its_uses.start)
                && brought.contains_key(header.as_str())
        };
        if all.iter().zip(&brought).any(brings_it) {
            continue;
        }
        let is_neutral = header == super::neutral::HEADER;
        let path = if is_neutral {
            pass.context.neutral_path.clone()
        } else {
            format!("{}{header}.h", pass.context.support_path)
        };
        let names_it = |&at: &usize| match support_header_of(source.header_path(at)) {
            _ if is_neutral => source.header_path(at).ends_with(path.as_bytes()),
            included => crate::table::support::with_dependencies(included).contains_key(header.as_str()),
        };
        let mut existing = source.header_names().filter(names_it).chain(pass.included_support.get(&header).copied());
        if !existing.any(|at| at <= uses.start && placement::covers(pass.unit, at, &uses)) {
            let is_inline = pass.options.support == Support::Inline && !is_neutral;
            if !is_inline || !source.text.contains_str(format!("#define GPUPORT_{}_H", header.to_uppercase())) {
                placement::add_include(
                    pass,
                    &if is_inline { inlined(pass, &header) } else { format!("#include \"{path}\"") },
                    &uses,
                );
            }
        }
    }
}

fn support_header_of(path: &[u8]) -> Option<&str> {
    let (folder, name) = path.to_str().ok()?.strip_suffix(".h")?.rsplit_once('/')?;
    folder.ends_with(crate::table::support::FOLDER).then_some(name)
}

/// A support header's code, and all that it includes, to stand in a source.
fn inlined(pass: &Pass, header: &str) -> String {
    let target = pass.options.target;
    let guarded = |(name, text): &(&str, &str)| {
        let guard = format!("GPUPORT_{}_H", name.to_uppercase());
        format!("#ifndef {guard}\n#define {guard}\n{}#endif\n", crate::table::support::specialized(text, target))
    };
    let code: String = crate::table::support::in_order([header]).iter().map(guarded).collect();
    let runtime = if pass.unit.language == Language::C { target.runtime_api_header() } else { target.runtime_header() };
    let runtime = if header == "gates" { String::new() } else { format!("#include <{runtime}>\n") };
    format!("// gpuport: off\n{runtime}{code}// gpuport: on").replace('\n', pass.source.newline())
}
