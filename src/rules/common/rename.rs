use super::lints::{DEPRECATED_NAME, NEEDS_VERSION, REFUSED_WHEN_RUN, TEXTURE, UNSUPPORTED_NAME};
use super::{Intent, Pass, Rewrite, adapters};
use crate::base::{Severity, Vendor};
use crate::model::project::Fact;
use crate::model::{Use, Warp};
use crate::table::names::{ARRAY_MARKS, COPIES_OF_ANY_MEMORY, CPP_NAMES, HARDWARE_FETCHES};
use crate::table::support::{
    ARRAYS, BLASLT, CUB_UTILITIES, CUB_WARPS, DEVICE_MODEL, DRIVER_TEXTURES, MASKLESS, SOLVER, SURFACES, SupportHeader,
    TEXTURE_OBJECTS, TEXTURE_REFERENCES, TEXTURES, WARP, WARP_NATIVE,
};
use crate::table::{Kind, Row};
use bstr::ByteSlice;
use std::borrow::Cow;

/// Some file of the tree may have arrays of texels.
pub static ARRAYS_IN_TREE: Fact<bool> = Fact::new(
    |file, _| file.live_uses().any(|used| used.row.library != "device" && ARRAY_MARKS.has(used.name())),
    |project, uses| vec![!project.is_whole || uses.contains(&&true); uses.len()],
);

const TEXTURE_SUPPORT: [SupportHeader; 6] =
    [ARRAYS, TEXTURE_OBJECTS, TEXTURES, SURFACES, TEXTURE_REFERENCES, DRIVER_TEXTURES];

/// The name must be known to be the vendor's. If it is qualified, the token is its last part.
pub fn rename<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let rewrite = renaming(pass, used);
    pass.emit(rewrite);
}

pub fn renaming<'a>(pass: &mut Pass<'a, '_>, Use { token, row: general }: Use<'a>) -> Rewrite<'a> {
    pass.report.converted += usize::from(general.to.is_some() && pass.file.is_active(token.at));
    let mut rewrite = pass.rewrite(token, Intent::Rename(general));
    if general.name == "warpSize" && general.support.is_some() {
        rewrite.beyond_headers = Some("`warpSize`, which is a field too");
    }
    let arguments = if general.calls.is_empty() && general.adapt.is_empty() { None } else { token.arguments() };
    let row = arguments.as_ref().map_or(general, |arguments| {
        general.for_call(arguments.len(), |index, r#type| pass.model.has_type(arguments[index], r#type))
    });
    let Some(to) = counterpart(pass, &mut rewrite, row) else { return rewrite };
    if general.kind == Kind::Function && adapters::as_value(pass, &mut rewrite, general) {
        remark(pass, &mut rewrite, general);
    } else if adapters::adapt(pass, &mut rewrite, general, row, arguments.as_deref()) {
        adapt_tag(pass, &mut rewrite, row, &to);
        if let Some(scope) = token.qualifier().filter(|_| general.unqualified) {
            rewrite.replace_bytes(scope.span(), "");
        }
        adapters::cast_device_pointers(pass, &mut rewrite, row);
        rewrite.rename(token, if general.is_qualified { to.rsplit("::").next().unwrap_or(&to) } else { &to });
        remark(pass, &mut rewrite, if row.needs.is_some() { row } else { general });
    }
    rewrite
}

/// One vendor's type may be a tag where the other's is a typedef.
fn adapt_tag(pass: &Pass, rewrite: &mut Rewrite, row: &Row, to: &str) {
    match rewrite.token.tag() {
        Some(tag) if row.untagged => rewrite.remove(tag),
        None if row.kind == Kind::Type && row.tag.is_none() && pass.model.context.role.is_compiled_as_c => {
            if let Some(tag) = pass.goal.target_table.get(to.as_bytes()).and_then(|other| other.tag.as_ref()) {
                rewrite.prefix(rewrite.token.alone(), format!("{tag} "));
            }
        }
        _ => {}
    }
}

/// This gives the text to write for a row. If there is none it reports that, unless native warps just keep the name.
pub fn counterpart<'a>(pass: &Pass, rewrite: &mut Rewrite<'a>, row: &'a Row) -> Option<Cow<'a, str>> {
    let (token, target) = (rewrite.token, pass.goal.target);
    let Some(to) = &row.to else {
        let lint = row.rule.as_deref().and_then(|name| pass.lint_named(name)).unwrap_or(&UNSUPPORTED_NAME);
        let near = row.near.as_ref().map(|near| format!("`{near}` is close, and takes other arguments"));
        rewrite
            .report(lint, format!("`{}` has no counterpart in {target}", token.shown()))
            .help(row.help.clone().or(near))
            .subject = Some(token.shown().into());
        return None;
    };
    let is_native = pass.model.warp() == Warp::Native && target == Vendor::Hip;
    let asks_for_size = || {
        token.call().is_some_and(|call| {
            call.inside.identifiers().any(|ident| ident.spelling().to_ascii_lowercase().ends_with(b"size"))
        })
    };
    let is_for_cpp = match row.support_header() {
        Some(header) => [SOLVER, BLASLT].contains(&header) && row.plain.is_none(),
        None => CPP_NAMES.has(token.spelling()),
    };
    if is_for_cpp && pass.model.context.role.is_compiled_as_c {
        let finding = rewrite.report(&UNSUPPORTED_NAME, format!("`{}` converts only in C++", token.shown()));
        finding.help = "compile this file as C++".into();
        return None;
    }
    let (header, to) = match row.support_header() {
        None => return Some(to.into()),
        Some(header) if TEXTURE_SUPPORT.contains(&header) && is_served_by_hip(pass, row) => {
            return Some(row.plain.as_ref().unwrap_or(to).into());
        }
        Some(CUB_WARPS) if is_native => return Some(to.into()),
        Some(CUB_UTILITIES) if is_native && to.contains("gpuport_") => {
            return Some(to.replace("gpuport_", "").into());
        }
        Some(MASKLESS) if is_native => return None,
        Some(DEVICE_MODEL) if is_native && row.plain.is_some() && (asks_for_size() || !row.calls.is_empty()) => {
            return row.plain.as_deref().map(Cow::from);
        }
        Some(WARP) if is_native && row.kind == Kind::Keyword => return None,
        Some(WARP) if is_native => (WARP_NATIVE, to.replace("gpuport_", "gpuport_wave_").into()),
        Some(header) => (header, Cow::from(to)),
    };
    if rewrite.require(header, format_args!("`{}`", token.spelling().as_bstr())) {
        return Some(to);
    }
    rewrite.findings.last_mut()?.help(row.help.as_ref());
    // A header that only corrects the target's own function leaves the name good without it.
    let is_targets = || !row.same && pass.goal.target_table.get(to.as_bytes()).is_some();
    row.plain.as_deref().map(Cow::from).or_else(|| is_targets().then(|| to.clone()))
}

/// This holds if HIP's own function or type will do in place of a helper for textures.
fn is_served_by_hip(pass: &Pass, row: &Row) -> bool {
    let goal = pass.goal;
    COPIES_OF_ANY_MEMORY.has(&row.name) && !ARRAYS_IN_TREE.holds(&pass.model.context.role)
        || !goal.has_helpers && goal.has_textures() && (row.plain.is_some() || row.same)
}

/// This reports the caveats of a row that converts.
pub fn remark(pass: &Pass, rewrite: &mut Rewrite, row: &Row) {
    let (name, goal) = (rewrite.token.spelling().as_bstr(), pass.goal);
    if let Some(version) = row.needs.as_ref().filter(|&needed| goal.version.as_ref() != Some(needed)) {
        let sdk = goal.target.sdk();
        let finding = rewrite.report(&NEEDS_VERSION, format!("`{name}` converts for {sdk} {version} only"));
        if goal.version.is_some() {
            finding.severity = Severity::Error;
            finding.help = format!("build with {sdk} {version}, or write it another way");
        }
    }
    let is_function = row.kind == Kind::Function && !row.is_qualified && !row.signatures.is_empty()
        || row.removed && row.kind != Kind::Keyword;
    let successor = row.to.as_ref().filter(|_| is_function).and_then(|to| goal.target_table.get(to.as_bytes()));
    if is_function && (row.removed || row.deprecated) {
        let state = if row.removed { "removed" } else { "deprecated" };
        rewrite.report(&DEPRECATED_NAME, format!("{} has {state} `{name}`", goal.source().sdk()));
    } else if let Some(successor) = successor.filter(|successor| successor.deprecated) {
        rewrite.report(&DEPRECATED_NAME, format!("{} has deprecated `{}`", goal.target.sdk(), successor.name));
    }
    if row.rule.as_deref() == Some(TEXTURE.name) {
        remark_on_texture(pass, rewrite, row);
    } else if let Some(lint) = row.rule.as_deref().and_then(|name| pass.lint_named(name)) {
        let fault = if lint.name == REFUSED_WHEN_RUN.name {
            format!("compiles in {}, and always fails", goal.target)
        } else {
            format!("behaves differently in {}", goal.target)
        };
        rewrite.report(lint, format!("`{name}` {fault}")).help(row.help.as_ref());
    }
}

fn remark_on_texture(pass: &Pass, rewrite: &mut Rewrite, row: &Row) {
    let name = rewrite.token.shown();
    if pass.goal.has_textures() {
        return;
    }
    if rewrite.support.is_some() && !HARDWARE_FETCHES.has(&row.name) {
        let finding = rewrite.report(&TEXTURE, format!("`{name}` runs in software on MI300"));
        (finding.severity, finding.help) =
            (Severity::Note, "the results are CUDA's: time the kernel if it is hot".into());
    } else {
        rewrite.report(&TEXTURE, format!("`{name}` isn't available on MI300"));
    }
}
