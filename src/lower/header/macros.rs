//! The styles that rename with the preprocessor, and are valid C.

use super::{Entry, Header, Style, explanation, frame, sections, under, wrappers};
use crate::base::Vendor;
use crate::table::{Kind, Row, Table};
use std::collections::BTreeSet;

pub fn body(header: &Header, entries: &[Entry], vendor: Vendor) -> String {
    names(header, entries, vendor) + &conveniences(header, vendor)
}

pub fn names(header: &Header, entries: &[Entry], vendor: Vendor) -> String {
    let lines = entries.iter().map(|entry| {
        let text = definition(header, entry, vendor);
        // A macro costs nothing where its counterpart is missing, and a function wouldn't compile.
        let condition =
            if text.starts_with("#define") { String::new() } else { frame::condition_of(header, entry.row, vendor) };
        (entry, condition, text)
    });
    let names = sections(lines);
    typedefs_for_c(header, &names, vendor) + &without_deprecation_warnings(&names)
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
    if !names.contains("inline ") {
        return names.into();
    }
    let ignore = "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"";
    format!("#pragma GCC diagnostic push\n{ignore}\n{names}#pragma GCC diagnostic pop\n")
}

fn definition(header: &Header, entry: &Entry, vendor: Vendor) -> String {
    let (Entry { name, row }, is_native) = (entry, vendor == header.style.model());
    let to = if is_native { Some(&row.name) } else { helper_for_any_call(header, row).or(row.to.as_ref()) };
    let Some(to) = to else {
        let is_nameable = !row.is_qualified && !matches!(row.kind, Kind::Field | Kind::Header | Kind::Version);
        return if is_nameable {
            format!("#define {name} _Pragma(\"GCC error \\\"{}\\\"\") {name}\n", explanation(entry, vendor))
        } else {
            String::new()
        };
    };
    let last = |name: &str| name.rsplit([':', '.']).next().unwrap_or_default().to_owned();
    match row.kind {
        Kind::Header => String::new(),
        Kind::Keyword if row.support.is_some() && header.style != Style::Prefix => String::new(),
        _ if to == name => String::new(),
        Kind::Field if is_native || row.support.is_some() || last(name) == *to => String::new(),
        Kind::Field => format!("#define {} {to}\n", last(name)),
        _ if row.is_qualified && last(name) == last(to) => String::new(),
        Kind::Namespace if row.is_qualified => format!(
            "namespace {} {{ namespace {} = {to}; }}\n",
            name.rsplit_once("::").map_or("", |(owner, _)| owner),
            last(name)
        ),
        _ if row.is_qualified => format!("#define {} {}\n", last(name), last(to)),
        Kind::Guard => format!(
            "#if defined({to}) && !defined({name})\n#define {name} {}\n#endif\n",
            if row.name == "__CUDA_ARCH__" && vendor == Vendor::Hip {
                "900"
            } else if row.name == "__CUDA_ARCH__" {
                to
            } else {
                "1"
            }
        ),
        _ if !is_native && needs_function(row) => {
            let functions = wrappers::functions(header, entry, vendor, "static inline");
            let plain = format!("#define {name} {to}\n");
            match functions {
                _ if functions.is_empty() => plain,
                // C has one function of each name, which may take other arguments than this one.
                _ if !adapts(row) && vendor == Vendor::Cuda => {
                    format!("#if defined(__cplusplus)\n{functions}#else\n{plain}#endif\n")
                }
                _ => functions,
            }
        }
        // The other vendor's headers may define a name of the kernel language too.
        _ if name.starts_with("__") => format!("#undef {name}\n#define {name} {to}\n"),
        _ => format!("#define {name} {to}\n"),
    }
}

/// Whether a macro would leave the arguments as they are, or name several functions where there was one.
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

/// The check and launch macros, and the names that only one vendor has.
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
