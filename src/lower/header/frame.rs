//! A header's frame surrounds its names with the choice of backend, the includes and the support code.

use super::entries::Entry;
use super::wrappers::version_test;
use super::{Header, Style, under};
use crate::base::Vendor;
use crate::table::{Kind, Row, support};
use std::collections::{BTreeMap, BTreeSet};

fn hip_test(header: &Header) -> String {
    let chosen = header.backend_macro.map(|name| format!("defined({name}) || ")).unwrap_or_default();
    format!("{chosen}defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)")
}

const CUDA_TEST: &str = "defined(__CUDACC__) || !defined(GPUPORT_NO_GPU) && __has_include(<driver_types.h>)";

pub fn opening(header: &Header) -> String {
    let (hip, includes) = (hip_test(header), "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n");
    if !header.style.has_macros() {
        return format!("#pragma once\n\n{includes}");
    }
    format!(
        "#pragma once\n\n{includes}\n#if {hip}\n#define GPUPORT_USE_HIP 1\n#elif {CUDA_TEST}\n#define GPUPORT_USE_CUDA 1\n#endif\n"
    )
}

pub fn condition_without_macros(header: &Header, vendor: Vendor) -> String {
    if vendor == Vendor::Hip { format!("#if {}", hip_test(header)) } else { format!("#elif {CUDA_TEST}") }
}

/// The expression gives the SDK's version, as in 702 for 7.2.
pub fn sdk_version(vendor: Vendor) -> &'static str {
    match vendor {
        Vendor::Hip => "HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR",
        Vendor::Cuda => "CUDART_VERSION / 1000 * 100 + CUDART_VERSION % 1000 / 10",
    }
}

pub fn closing() -> String {
    let empty = ["__host__", "__device__"].map(|name| format!("#ifndef {name}\n#define {name}\n#endif\n")).concat();
    format!("\n#else\n\n// There is no GPU toolkit, so only code for both sides builds.\n{empty}\n#endif\n")
}

/// A compiler must pass this test to read a library. It goes by CUDA's header, so both vendors have the same names.
fn language_test(header: &Header, include: &str, vendor: Vendor) -> &'static str {
    let has = |parts: &[&str]| parts.iter().any(|part| include.contains(part));
    if has(&["cub/", "thrust/", "cooperative_groups", "_kernel", "mtgp32", "mma", "pipeline", "cuda/"]) {
        if vendor == Vendor::Hip { "defined(__HIP__)" } else { "defined(__CUDACC__)" }
    } else if header.style.has_macros() && has(&["_fp", "_bf", "Lt.h", "blaslt", "hip_ext"]) {
        "defined(__cplusplus)"
    } else {
        ""
    }
}

fn all_of(tests: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(tests.into_iter().filter(|test| !test.is_empty()).collect::<BTreeSet<_>>()).join(" && ")
}

/// A declaration for the row compiles under this condition.
pub fn condition_of(header: &Header, row: &Row, vendor: Vendor) -> String {
    if row.kind == Kind::Guard {
        return String::new();
    }
    let version = if vendor == header.style.model() { &row.only } else { &row.needs };
    let is_device = row.signatures().any(|signature| signature.is_device)
        || row.library == "device" && !header.style.has_macros() && row.kind != Kind::Type;
    let is_device = is_device
        || row.kind == Kind::Function && row.name.starts_with("__") && !header.style.has_macros()
        || row.kind == Kind::Namespace;
    let language =
        language_test(header, if is_device { "_kernel" } else { row.header.as_deref().unwrap_or_default() }, vendor);
    let home = if vendor == header.style.model() { &row.header } else { &row.to_header };
    let may_be_absent = |home: &&String| header.selection.is_general && !header.style.has_macros() && is_apart(home);
    let exists = home.as_ref().filter(may_be_absent).map(|home| format!("__has_include(<{home}>)")).unwrap_or_default();
    all_of([language.into(), version.as_ref().map(|version| version_test(vendor, version)).unwrap_or_default(), exists])
}

/// The libraries of these headers are installed apart from their SDK.
fn is_apart(include: &str) -> bool {
    include.contains("rccl") || include.contains("nccl")
}

pub fn includes(header: &Header, entries: &[Entry], vendor: Vendor) -> String {
    let is_native = vendor == header.style.model();
    let other_table = crate::table::Table::new(vendor);
    let mut wanted = BTreeSet::new();
    let mut defines = BTreeSet::new();
    for row in entries
        .iter()
        .map(|entry| entry.row)
        .filter(|row| row.to.is_some() || is_native && !header.selection.is_general)
    {
        let own = if row.kind == Kind::Header {
            Some(row.name.trim_matches(['<', '>'])).filter(|name| !name.ends_with('/'))
        } else {
            row.header.as_deref()
        };
        let own_row = own.and_then(|own| header.table.header(own.as_bytes()));
        if is_native {
            // Code in the vendor's own names has its own includes.
            wanted.extend(own.filter(|_| own_row.is_some_and(|row| !row.removed && row.to.is_some())));
            continue;
        }
        wanted.extend(
            own_row
                .filter(|row| row.support.is_none())
                .and_then(|row| row.to.as_deref())
                .into_iter()
                .chain(row.to_header.as_deref()),
        );
        defines.extend(&row.define);
    }
    // The support code declares the same groups, with warps of 32 lanes.
    if support::with_dependencies(support_names(header, entries, vendor)).contains_key("groups") {
        wanted.remove("hip/hip_cooperative_groups.h");
    }
    let mut by_condition: BTreeMap<String, String> = BTreeMap::new();
    for include in wanted
        .into_iter()
        .filter(|&include| include != vendor.runtime_header() && include != vendor.runtime_api_header())
    {
        let exists =
            other_table.exact_header(include.as_bytes()).is_none_or(|row| row.only.is_some()) || is_apart(include);
        let exists =
            if exists && header.selection.is_general { format!("__has_include(<{include}>)") } else { String::new() };
        *by_condition.entry(all_of([language_test(header, include, vendor).into(), exists])).or_default() +=
            &format!("#include <{include}>\n");
    }
    let mut text = String::new();
    let platform = header.backend_macro.filter(|_| vendor == Vendor::Hip).map(|_| "__HIP_PLATFORM_AMD__");
    for name in platform.into_iter().chain(defines.into_iter().map(String::as_str)) {
        text += &format!("#ifndef {name}\n#define {name} 1\n#endif\n");
    }
    // CUDA's types come before any header of HIP's.
    if support_names(header, entries, vendor).contains("types") {
        text.extend(support::in_order(["types"]).iter().map(|(name, code)| support::guarded(name, code, vendor)));
    }
    text += &format!("#include <{}>\n", vendor.runtime_header());
    text + &by_condition.iter().map(|(condition, lines)| under(condition, lines)).collect::<String>()
}

fn support_names<'a>(header: &'a Header, entries: &'a [Entry], vendor: Vendor) -> BTreeSet<&'a str> {
    let is_native = vendor == header.style.model();
    let rows = entries.iter().flat_map(|entry| entry.row.calls.iter().chain([entry.row]));
    let named = rows.filter(|row| row.kind != Kind::Field).filter_map(|row| row.support.as_deref());
    let mut names: BTreeSet<_> =
        named.chain(header.selection.support.iter().map(String::as_str)).filter(|_| !is_native).collect();
    // HIP's vector types have operators, and code that isn't written for CUDA may count on them.
    if vendor == Vendor::Cuda && header.style != Style::Cuda {
        names.insert("vector_operators");
    }
    names.remove("launch");
    names
}

pub fn helpers(header: &Header, entries: &[Entry], vendor: Vendor, body: &str) -> String {
    let names = support_names(header, entries, vendor);
    let first = support::with_dependencies(names.get("types").copied());
    let mut headers = support::in_order(names);
    headers.retain(|(name, _)| !first.contains_key(name));
    if header.style.has_macros() {
        // A source may include the same support header too.
        return headers.iter().map(|(name, text)| format!("\n{}", support::guarded(name, text, vendor))).collect();
    }
    let text: String = headers.iter().map(|(_, text)| format!("\n{}", support::specialized(text, vendor))).collect();
    let is_used = |name: &str| body.contains(name) || text.matches(name).count() > 1;
    let is_unused_macro = |line: &&str| {
        line.strip_prefix("#define gpuport").and_then(|rest| rest.split([' ', '(']).next()).is_some_and(|rest| {
            crate::base::is_identifier(rest) && !line.ends_with('\\') && !is_used(&format!("gpuport{rest}"))
        })
    };
    text.lines().filter(|line| !is_unused_macro(line)).map(|line| format!("{line}\n")).collect()
}
