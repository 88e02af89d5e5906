//! The styles with macros rename through the preprocessor, and are valid C.

use super::entries::{Entry, explanation, sections};
use super::{Header, Style, frame, under, wrappers};
use crate::base::Vendor;
use crate::table::{Kind, Row, Table};
use std::collections::BTreeSet;

pub fn body(header: &Header, entries: &[Entry], vendor: Vendor) -> String {
    names(header, entries, vendor) + &conveniences(header, vendor)
}

pub fn names(header: &Header, entries: &[Entry], vendor: Vendor) -> String {
    let definitions = Vec::from_iter(entries.iter().map(|entry| (entry, definition(header, entry, vendor))));
    let has_functions = definitions.iter().any(|(_, it)| matches!(it, Definition::Functions(_)));
    let names = sections(definitions.into_iter().map(|(entry, definition)| match definition {
        // A macro costs nothing where its counterpart is missing, and a function wouldn't compile.
        Definition::Macro(name, rest) => (entry, String::new(), format!("#define {name}{rest}\n")),
        Definition::Functions(text) | Definition::Other(_, text) => {
            (entry, frame::condition_of(header, entry.row, vendor), text)
        }
    }));
    typedefs_for_c(header, &names, vendor) + &if has_functions { without_deprecation_warnings(&names) } else { names }
}

/// These are the names that `names` makes macros of.
pub fn macro_names(header: &Header, entries: &[Entry], vendor: Vendor) -> Vec<String> {
    let name = |entry| match definition(header, entry, vendor) {
        Definition::Macro(name, _) | Definition::Other(Some(name), _) => Some(name),
        _ => None,
    };
    entries.iter().filter_map(name).collect()
}

enum Definition {
    /// The name is followed by any parameters and the body.
    Macro(String, String),
    Functions(String),
    /// The lines may define a macro among other things.
    Other(Option<String>, String),
}

/// C can't name a tag without its keyword. The model vendor's code has the keywords that it needs.
fn typedefs_for_c(header: &Header, names: &str, vendor: Vendor) -> String {
    let table = Table::new(vendor);
    let idents = names
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|_| header.style.is_neutral() || vendor != header.style.model());
    let is_for_c = |header: &str| header == vendor.runtime_header() || header.ends_with("_gl_interop.h");
    let typedef = |ident: &str| {
        let row = table.get(ident.as_bytes()).filter(|row| row.header.as_deref().is_some_and(is_for_c))?;
        let line = format!("typedef {} {ident} {ident};\n", row.tag.as_ref()?);
        Some(under(&row.only.as_ref().map(|only| wrappers::version_test(vendor, only)).unwrap_or_default(), &line))
    };
    under("!defined(__cplusplus)", &String::from_iter(BTreeSet::from_iter(idents.filter_map(typedef))))
}

/// A function that only passes a call on shouldn't warn those who never call it.
pub fn without_deprecation_warnings(names: &str) -> String {
    let ignore = "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"";
    format!("#pragma GCC diagnostic push\n{ignore}\n{names}#pragma GCC diagnostic pop\n")
}

fn definition(header: &Header, entry: &Entry, vendor: Vendor) -> Definition {
    let (Entry { name, row }, is_native) = (entry, vendor == header.style.model());
    let (nothing, last) = (Definition::Other(None, String::new()), |name: &str| {
        name.rsplit([':', '.']).next().unwrap_or_default().to_owned()
    });
    let rename = |name: String, to: &str| Definition::Macro(name, format!(" {to}"));
    let Some(to) = (if is_native { Some(&row.name) } else { helper_for_any_call(header, row).or(row.to.as_ref()) })
    else {
        let is_nameable = !row.is_qualified && !matches!(row.kind, Kind::Field | Kind::Header | Kind::Version);
        let error = format!("_Pragma(\"GCC error \\\"{}\\\"\") {name}", explanation(entry, vendor));
        return if is_nameable { rename(name.clone(), &error) } else { nothing };
    };
    let functions = if !is_native && needs_function(row) {
        wrappers::functions(header, entry, vendor, "static inline")
    } else {
        String::new()
    };
    match row.kind {
        Kind::Header => nothing,
        Kind::Keyword if row.support.is_some() && header.style != Style::Prefix => nothing,
        _ if to == name => nothing,
        Kind::Field if is_native || row.support.is_some() || last(name) == *to => nothing,
        Kind::Field => rename(last(name), to),
        _ if row.is_qualified && last(name) == last(to) => nothing,
        Kind::Namespace if row.is_qualified => {
            let owner = name.rsplit_once("::").map_or("", |(owner, _)| owner);
            Definition::Other(None, format!("namespace {owner} {{ namespace {} = {to}; }}\n", last(name)))
        }
        _ if row.is_qualified => rename(last(name), &last(to)),
        Kind::Guard => {
            let value = if row.name == "__CUDA_ARCH__" { vendor.pick(to.as_str(), "900") } else { "1" };
            Definition::Other(
                Some(name.clone()),
                format!("#if defined({to}) && !defined({name})\n#define {name} {value}\n#endif\n"),
            )
        }
        // C has one function of each name, which may take other arguments than this one.
        _ if !functions.is_empty() && !adapts(row) && vendor == Vendor::Cuda => {
            Definition::Functions(format!("#if defined(__cplusplus)\n{functions}#else\n#define {name} {to}\n#endif\n"))
        }
        _ if !functions.is_empty() => Definition::Functions(functions),
        // The other vendor's headers may define a name of the kernel language too.
        _ if name.starts_with("__") && (is_native || !needs_function(row)) => {
            Definition::Other(Some(name.clone()), format!("#undef {name}\n#define {name} {to}\n"))
        }
        _ if header.selection.only_called.contains(name) => {
            Definition::Macro(name.clone(), format!("(...) {to}(__VA_ARGS__)"))
        }
        _ => rename(name.clone(), to),
    }
}

/// A function is needed if a macro would leave arguments unadapted, or name several functions where there was one.
fn needs_function(row: &Row) -> bool {
    adapts(row) || row.overloaded && row.support.is_none()
}

fn adapts(row: &Row) -> bool {
    let chooses =
        |call: &Row| call.to.is_some() && call.to != row.to && call.support.is_none() && row.support.is_none();
    !row.is_plain_rename() && (!row.adapt.is_empty() || !row.calls.is_empty())
        || row.calls.iter().any(|call| !call.adapt.is_empty() || chooses(call))
}

/// A macro can't see which constant a call passes. A helper that takes the target's own constants serves them all.
fn helper_for_any_call<'a>(header: &Header, row: &'a Row) -> Option<&'a String> {
    let is_targets = |name: &str| {
        header.table.get(name.as_bytes()).is_some_and(|given| given.kind == Kind::Constant && given.support.is_none())
    };
    let mut helpers = row.calls.iter().filter(|call| call.support.is_some());
    helpers.find(|call| call.given.as_ref().is_some_and(|(_, name)| is_targets(name)))?.to.as_ref()
}

/// The conveniences are the check and launch macros, and the names that only one vendor has.
fn conveniences(header: &Header, vendor: Vendor) -> String {
    let (stem, upper, api) = (header.stem, header.stem.to_uppercase(), vendor.key());
    let version = frame::sdk_version(vendor);
    let mut text = format!(
        r#"
// The SDK's version, as in 702 for 7.2.
#define {upper}_SDK_VERSION ({version})

// What follows a failed call. Define it first to throw, log or return.
#ifndef GPUPORT_ON_ERROR
#define GPUPORT_ON_ERROR(status, file, line) \
    (fprintf(stderr, "%s:%d: %s\n", file, line, {api}GetErrorString(status)), exit(EXIT_FAILURE))
#endif

#ifndef {upper}_CHECK
#define {upper}_CHECK(...) \
    do {{ \
        {api}Error_t gpuport_status = (__VA_ARGS__); \
        if (gpuport_status != {api}Success) {{ \
            GPUPORT_ON_ERROR(gpuport_status, __FILE__, __LINE__); \
        }} \
    }} while (0)
#endif

// Takes the kernel, grid, block, shared bytes, stream and arguments. Put a kernel's name in parentheses if it has a comma.
#define {stem}LaunchKernel(kernel, grid, block, shared, stream, ...) \
    do {{ \
        kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__); \
    }} while (0)
#define {upper}_KERNEL_NAME(...) (__VA_ARGS__)
"#
    );
    if header.style == Style::Hip && vendor == Vendor::Cuda {
        text += &format!(
            "#define hipLaunchKernelGGL(...) {stem}LaunchKernel(__VA_ARGS__)\n#define HIP_KERNEL_NAME(...) (__VA_ARGS__)\n"
        );
        text +=
            "#define HIP_SYMBOL(name) name\n#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];\n";
    }
    if header.style == Style::Prefix {
        text += &format!(
            "\n#define {stem}WallClock64 {}\n",
            if vendor == Vendor::Hip { "wall_clock64" } else { "clock64" }
        );
        for (variable, axis) in ["threadIdx", "blockIdx", "blockDim", "gridDim"]
            .iter()
            .flat_map(|variable| ["x", "y", "z"].map(|axis| (variable, axis)))
        {
            for stem in [stem, "hip"].into_iter().take(if vendor == Vendor::Cuda { 2 } else { 1 }) {
                text += &format!("#define {stem}{}_{axis} {variable}.{axis}\n", super::naming::capitalized(variable));
            }
        }
    }
    text
}
