//! The styles with no macros declare aliases, constants and functions in a namespace or a struct.

use super::entries::{Entry, explanation, sections};
use super::macros::without_deprecation_warnings;
use super::{Header, Style, frame, naming, wrappers};
use crate::base::Vendor;
use crate::table::Kind;

pub fn body<'a>(header: &Header, entries: &'a [Entry], vendor: Vendor) -> String {
    let is_member =
        |entry: &&Entry| entry.name != entry.row.name || !naming::is_common(entry.row) && !entry.row.is_qualified;
    let declared =
        |entry: &'a Entry| (entry, frame::condition_of(header, entry.row, vendor), declaration(header, entry, vendor));
    let (namespaces, members): (Vec<_>, Vec<_>) =
        entries.iter().filter(is_member).partition(|entry| entry.row.kind == Kind::Namespace);
    let [namespaces, members] = [namespaces, members].map(|entries| sections(entries.into_iter().map(declared)));
    let is_inline = |entry: &Entry| {
        entry.row.kind == Kind::Function || entry.row.kind == Kind::Constant && header.style == Style::Namespace
    };
    let members =
        if entries.iter().filter(is_member).any(is_inline) { without_deprecation_warnings(&members) } else { members };
    let (stem, members) = (header.stem, members + &conveniences(header, vendor));
    if header.style == Style::Namespace {
        return format!("\nnamespace {stem} {{\n{namespaces}{members}\n}} // namespace {stem}\n");
    }
    let name = format!("Api{}", naming::capitalized(vendor.key()));
    let indent = |line: &str| format!("{}{line}\n", if line.is_empty() || line.starts_with('#') { "" } else { "    " });
    let members: String = members.trim_start().lines().map(indent).collect();
    format!(
        "\nnamespace {stem} {{\n{namespaces}\nstruct {name} {{\n{members}}};\n\nusing Api = {name};\n\n}} // namespace {stem}\n"
    )
}

fn declaration(header: &Header, entry: &Entry, vendor: Vendor) -> String {
    let Entry { name, row } = entry;
    let (function, constant) = specifiers(header);
    let Some(to) = (if vendor == Vendor::Cuda { Some(&row.name) } else { row.to.as_ref() }) else {
        let attribute = format!("__attribute__((unavailable(\"{}\")))", explanation(entry, vendor));
        return match row.kind {
            Kind::Function if header.style == Style::Traits => format!("{attribute} static int {name}(...);\n"),
            Kind::Function => format!("{attribute} int {name}(...);\n"),
            Kind::Type => format!("using {name} {attribute} = void;\n"),
            Kind::Constant => format!("{attribute} {constant} int {name} = 0;\n"),
            _ => String::new(),
        };
    };
    let global = if crate::base::is_identifier(to) && row.to.as_deref().is_some_and(|to| to.starts_with("hip")) {
        "::"
    } else {
        ""
    };
    let is_device_constant = row.library == "device" && row.name.starts_with("CUDART_");
    match row.kind {
        _ if row.to.as_deref() == Some("") => String::new(),
        Kind::Type => format!("using {name} = {global}{to};\n"),
        Kind::Namespace => format!("namespace {name} = ::{to};\n"),
        // These are expressions that only a kernel can work out.
        Kind::Constant if is_device_constant => format!("__device__ {function} auto {name}() {{ return {to}; }}\n"),
        Kind::Constant if is_pointer(&row.name) => format!(
            "{}const auto {name} = {to};\n",
            if header.style == Style::Traits { "static inline " } else { "inline " }
        ),
        Kind::Constant => format!("{constant} auto {name} = {to};\n"),
        Kind::Function => match wrappers::functions(header, entry, vendor, function) {
            functions if !functions.is_empty() => functions,
            _ => {
                let space = if row.name.starts_with("__") || row.header.as_deref() == Some("curand_kernel.h") {
                    "__device__ "
                } else {
                    ""
                };
                format!(
                    "template <class... A> {space}{function} auto {name}(A &&...a) {{ return {to}(static_cast<A &&>(a)...); }}\n"
                )
            }
        },
        _ => String::new(),
    }
}

/// These handles are integers cast to pointers, which no constant expression can hold.
fn is_pointer(name: &str) -> bool {
    let name = name.to_lowercase().replace('_', "");
    name.ends_with("streamlegacy") || name.ends_with("streamperthread") || name.contains("launchparam")
}

/// The first specifiers precede a function, and the second precede a constant.
fn specifiers(header: &Header) -> (&'static str, &'static str) {
    if header.style == Style::Traits { ("static inline", "static constexpr") } else { ("inline", "inline constexpr") }
}

fn conveniences(header: &Header, vendor: Vendor) -> String {
    let ((function, constant), api) = (specifiers(header), vendor.key());
    let version = frame::sdk_version(vendor);
    let (compiler, clock) =
        if vendor == Vendor::Hip { ("__HIP__", "::wall_clock64") } else { ("__CUDACC__", "::clock64") };
    let clock_name = if header.style == Style::Traits { "wallClock64" } else { "wall_clock64" };
    format!(
        r#"
{constant} char name[] = "{vendor}";
// The SDK's version, as in 702 for 7.2.
{constant} int version = {version};

// Stops the program if a runtime call failed. Define GPUPORT_ON_ERROR(status, file, line) first to throw or log.
{function} void check({api}Error_t status, const char *file = __builtin_FILE(), int line = __builtin_LINE()) {{
    if (status == {api}Success) return;
#ifdef GPUPORT_ON_ERROR
    GPUPORT_ON_ERROR(status, file, line);
#else
    fprintf(stderr, "%s:%d: %s\n", file, line, {api}GetErrorString(status));
    exit(EXIT_FAILURE);
#endif
}}

#if defined({compiler})
template <class... P, class... A>
{function} void launch(void (*kernel)(P...), dim3 grid, dim3 block, size_t shared, {api}Stream_t stream, A &&...arguments) {{
    kernel<<<grid, block, shared, stream>>>(static_cast<A &&>(arguments)...);
}}
__device__ {function} long long {clock_name}() {{ return {clock}(); }}
#endif
"#
    )
}
