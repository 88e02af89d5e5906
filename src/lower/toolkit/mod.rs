//! The headers of the stand-in toolkit put one vendor's header names and API over the other's SDK.
//!
//! They hold the whole runtime, and of the rest what the tree uses. Each header includes its counterpart with the
//! toolkit's macros hidden, since an SDK that saw the other compiler's macros would take its branches.

mod contents;
mod groups;
mod pytorch;

pub use contents::Contents;

use super::header::selection::Selection;
use super::header::{Header, Style, macros, under};
use crate::base::Vendor;
use crate::model::Goal;
use crate::table::facts::{IMPLICIT_HEADER, ImplicitHeader};
use crate::table::names::{
    COMPILER_MACROS, HEADER_SWITCHES, REDEFINED_FUNCTIONS, SMALL_FLOAT_HEADERS, SMALL_FLOAT_USERS, TOOLKIT_CLASSES,
    TOOLKIT_SUPPORT, TOOLKIT_TAGS,
};
use crate::table::{Kind, Row, support};
use groups::Group;
use std::collections::{BTreeMap, BTreeSet};

/// This subfolder of the toolkit's headers holds those that no source includes.
const OWN: &str = "stand_in";

/// The map gives each header's text by its path from the folder of support files, with the support headers that they include.
pub fn headers(contents: &Contents, goal: &Goal) -> BTreeMap<String, String> {
    let headers = groups::headers(contents, goal);
    let groups = groups::of(contents, &headers, goal);
    let mut writer = Writer {
        contents,
        goal,
        groups: &groups,
        headers: &headers,
        support: BTreeSet::new(),
        hidden: BTreeSet::new(),
    };
    let mut files = BTreeMap::new();
    for (key, group) in &groups {
        files.insert(names_path(key), writer.names(key, group));
    }
    for header in &headers {
        files.insert(header.clone(), writer.header(header));
    }
    if contents.is_for_builds && goal.target == Vendor::Hip {
        // Converted sources include HIP's headers, which start with this one and need the macro from a host compiler.
        let text = "#pragma GCC system_header\n#ifndef __HIP_PLATFORM_AMD__\n#define __HIP_PLATFORM_AMD__ 1\n#endif\n";
        files.insert("hip/hip_common.h".into(), format!("{text}#include_next <hip/hip_common.h>\n"));
    }
    if contents.has_cuda_types() {
        for header in SMALL_FLOAT_USERS.spellings {
            let first = with_macros_hidden(1, &writer.include_support(1, "small_floats"));
            files.insert((*header).into(), format!("#pragma GCC system_header\n{first}#include_next <{header}>\n"));
        }
        // HIP's own groups span wavefronts.
        let groups =
            "#define warpSize gpuport_hip_warpSize\n#include_next <hip/hip_cooperative_groups.h>\n#undef warpSize\n";
        let runtime = include(1, goal.source().runtime_header());
        files.insert("hip/hip_cooperative_groups.h".into(), format!("#pragma GCC system_header\n{runtime}{groups}"));
    }
    if contents.uses.contains(Contents::PYTORCH) {
        writer.support.insert(support::PYTORCH.name().into());
        files.extend(pytorch::headers(&headers).map(|(name, text)| (format!("{OWN}/{name}"), text)));
    }
    let [hide, show] = writer.hiding();
    files.extend([(format!("{OWN}/hide.h"), hide), (format!("{OWN}/show.h"), show)]);
    let helpers = support::with_dependencies(writer.support.iter().map(String::as_str));
    let helpers = helpers.into_iter().map(|(name, text)| (support::file_name(name), text.into()));
    files.into_iter().map(|(path, text)| (format!("toolkit/include/{path}"), text)).chain(helpers).collect()
}

/// A header is shared if both vendors have it under one name, as they do Thrust's.
pub fn is_shared_header(path: &str, goal: &Goal) -> bool {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_./".contains(&byte));
    is_plain
        && [&goal.table, &goal.target_table].iter().all(|table| groups::library_folder(path, table).is_some())
        && goal.table.header(path.as_bytes()).is_none_or(|row| row.to.as_deref() == Some(path))
}

fn names_path(group: &str) -> String {
    format!("{OWN}/{}_names.h", group.trim_end_matches(".h").replace(['/', '.'], "_"))
}

/// `path` starts at the folder of headers, and the file that includes it is `depth` folders down from there.
fn include(depth: usize, path: &str) -> String {
    format!("#include \"{}{path}\"\n", "../".repeat(depth))
}

fn with_macros_hidden(depth: usize, lines: &str) -> String {
    if lines.is_empty() {
        return String::new();
    }
    include(depth, &format!("{OWN}/hide.h")) + lines + &include(depth, &format!("{OWN}/show.h"))
}

struct Writer<'a> {
    contents: &'a Contents,
    goal: &'a Goal,
    groups: &'a BTreeMap<String, Group<'a>>,
    headers: &'a BTreeSet<String>,
    support: BTreeSet<String>,
    /// The SDK's own headers must not see these macros.
    hidden: BTreeSet<String>,
}

impl Writer<'_> {
    fn include_support(&mut self, depth: usize, name: &str) -> String {
        self.support.insert(name.into());
        include(depth + 2, &support::file_name(name))
    }

    /// The result includes the target's header for one of the source vendor's, or the support header in its place.
    fn counterpart(&mut self, depth: usize, header: &str) -> String {
        let row = self.goal.table.header(header.as_bytes());
        let own = row.and_then(|row| row.support.as_deref());
        match (self.contents.support_for(&format!("<{header}>")).or(own), row.and_then(|row| row.to.as_deref())) {
            (Some(name), _) => self.include_support(depth, name),
            (None, Some(to)) if groups::is_runtime(to, self.goal.target) => String::new(),
            (None, Some(to)) if to != header => format!("#include <{to}>\n"),
            (None, _) => format!("#include_next <{header}>\n"),
        }
    }

    fn header(&mut self, header: &str) -> String {
        let (depth, table, runtime) =
            (header.matches('/').count(), &self.goal.table, self.goal.source().runtime_header());
        let mut own = include(depth, &names_path(runtime));
        let row = table.header(header.as_bytes());
        let shared = row.iter().flat_map(|row| &row.shares).filter(|other| self.headers.contains(*other));
        for other in row.iter().flat_map(|row| &row.provides).chain(shared) {
            let line = include(depth, other);
            // HIP's small floats need its own compiler, so plain C++ gets them only if it asks.
            own += &if other.contains("_bf") && self.contents.has_cuda_types() {
                under("defined(__cplusplus)", &line)
            } else if other.contains("_bf") || other.contains("_fp") && !other.contains("_fp16") {
                self.for_kernels(&line)
            } else {
                line
            };
        }
        let names = groups::declared_by(header, self.groups, self.goal).filter(|key| *key != runtime);
        let names = String::from_iter(names.map(|key| include(depth, &names_path(key))));
        let outside = |lines: &str| under("!defined(GPUPORT_IN_SDK)", lines);
        let mut counterpart = self.counterpart(depth, header);
        if SMALL_FLOAT_HEADERS.has(header) && self.contents.has_cuda_types() {
            // C has nothing of them, and with GCC even halves need the support header.
            counterpart = under("!defined(__clang__)", &self.include_support(depth, "small_floats"))
                + &under("defined(__cplusplus)", &counterpart);
        }
        let counterpart = with_macros_hidden(depth, &counterpart);
        format!("#pragma GCC system_header\n{}{counterpart}{}", outside(&own), outside(&names))
    }

    fn for_kernels(&self, lines: &str) -> String {
        under(self.goal.target.pick("defined(__cplusplus)", "defined(__HIP__)"), lines)
    }

    /// The text holds the macros and adapters of a group, after what they need.
    fn names(&mut self, key: &str, group: &Group) -> String {
        let (source, target) = (self.goal.source(), self.goal.target);
        let define = |name: &str| format!("#ifndef {name}\n#define {name} 1\n#endif\n");
        let is_runtime = key == source.runtime_header();
        let mut needs = String::new();
        if is_runtime {
            let defines = self.groups.values().flat_map(|group| &group.rows).filter_map(|row| row.define.as_deref());
            let platform = target.pick("__HIP_PLATFORM_NVIDIA__", "__HIP_PLATFORM_AMD__");
            let with_types = self.contents.has_cuda_types().then_some("GPUPORT_STANDS_IN");
            needs.extend(BTreeSet::from_iter(defines.chain([platform]).chain(with_types)).into_iter().map(define));
            // A HIP project's build gives this macro to the host's compiler, which has no stand-in to drop it.
            needs += target.pick("#undef __HIP_PLATFORM_AMD__\n", "");
            let (of_c, of_cpp): (Vec<_>, Vec<_>) = IMPLICIT_HEADER
                .iter()
                .filter(|header| !header.is_of_library())
                .partition(|header| header.name.ends_with(".h"));
            let lines = |headers: Vec<&ImplicitHeader>| {
                String::from_iter(headers.iter().map(|it| format!("#include <{}>\n", it.name)))
            };
            needs += &lines(of_c);
            needs += &target.pick(under("defined(__CUDACC__)", &lines(of_cpp)), String::new());
        }
        // Those of every toolkit bring the runtime, after what must come before it.
        let is_tag = |row: &&Row| TOOLKIT_TAGS.has(&row.name) && self.contents.has_cuda_types();
        if is_runtime {
            let tags =
                TOOLKIT_TAGS.spellings.iter().filter_map(|name| self.goal.table.get(name.as_bytes())).filter(is_tag);
            needs.extend(tags.filter_map(|row| Some(format!("#define {} {}\n", row.to.as_ref()?, row.name))));
        }
        let rows = Vec::from_iter(group.rows.iter().copied().filter(|row| !is_tag(row)));
        let mut support = Vec::from_iter(&group.support);
        // The dialect goes ahead of the standard headers, and the types ahead of HIP's.
        support.sort_by_key(|&&name| {
            (name != support::DIALECT.name(), !name.ends_with("types"), !TOOLKIT_SUPPORT.of(source).has(name))
        });
        for name in support {
            needs += &self.include_support(1, name);
        }
        let others = BTreeSet::from_iter(group.rows.iter().filter_map(|row| row.to_header.as_deref()));
        // The support header declares the same groups, with warps of 32 lanes.
        let is_replaced = |header: &str| group.support.contains("groups") && header.contains("cooperative_groups");
        for header in others.into_iter().filter(|header| !groups::is_runtime(header, target) && !is_replaced(header)) {
            let is_in_every_sdk =
                group.rows.iter().any(|row| row.to_header.as_deref() == Some(header) && row.needs.is_none());
            let test = if is_in_every_sdk { String::new() } else { format!("__has_include(<{header}>)") };
            needs += &under(&test, &format!("#include <{header}>\n"));
        }
        let (of_compiler, rows): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| COMPILER_MACROS.has(&row.name));
        let mut text = self.definitions(&rows);
        let compiler = target.pick("defined(__CUDACC__)", "defined(__HIP__)");
        if self.contents.is_for_builds && is_runtime && source == Vendor::Cuda {
            text += "\n#ifdef GPUPORT_CMAKE_PROBE\n#define __CUDACC__ 1\n#define __NVCC__ 1\n#endif\n";
        }
        text += &under(compiler, &self.definitions(&of_compiler));
        if is_runtime {
            let classes = TOOLKIT_CLASSES.spellings.iter().filter_map(|name| self.goal.table.get(name.as_bytes()));
            let renamed = classes.filter(|_| self.contents.has_cuda_types());
            text.extend(renamed.filter_map(|row| Some(format!("#define {} {}\n", row.name, row.to.as_ref()?))));
            text += "\n";
            text += target.pick(
                include_str!("../../../support/toolkit/for_hip_code.h"),
                include_str!("../../../support/toolkit/for_cuda_code.h"),
            );
        }
        format!("#pragma once\n#pragma GCC system_header\n\n{}{text}", with_macros_hidden(1, &needs))
    }

    fn definitions(&mut self, rows: &[&Row]) -> String {
        let names = BTreeSet::from_iter(rows.iter().map(|row| row.name.clone()));
        let only_called =
            names.iter().filter(|name| self.contents.uses.contains(&Contents::only_called(name))).cloned().collect();
        let selection = Selection { names, only_called, ..Selection::default() };
        let style = if self.goal.source() == Vendor::Cuda { Style::Cuda } else { Style::Hip };
        let header = Header {
            style,
            stem: "",
            backend_macro: None,
            command: "",
            table: &self.goal.table,
            selection: &selection,
        };
        let (entries, target) = (header.entries(), self.goal.target);
        let is_api = |name: &str| {
            let row = self.goal.table.get(name.as_bytes());
            !name.starts_with("__")
                && row.is_some_and(|row| !matches!(row.kind, Kind::Guard | Kind::Version | Kind::Field))
        };
        self.hidden.extend(macros::macro_names(&header, &entries, target).into_iter().filter(|name| !is_api(name)));
        macros::names(&header, &entries, target)
    }

    /// The first text goes before an SDK's header, and the second goes after it. Such pairs nest.
    fn hiding(&self) -> [String; 2] {
        let redefined = REDEFINED_FUNCTIONS.spellings.iter().copied().filter(|name| !self.hidden.contains(*name));
        let names = || self.hidden.iter().map(String::as_str).chain(redefined.clone()).chain(["GPUPORT_IN_SDK"]);
        let mut hide = String::from("#pragma GCC system_header\n");
        for (_, row) in self.goal.table.rows().filter(|(name, _)| HEADER_SWITCHES.has(name)) {
            let to = row.to.as_deref().unwrap_or_default();
            hide += &under(&format!("defined({}) && !defined({to})", row.name), &format!("#define {to} 1\n"));
        }
        hide.extend(names().map(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}\n")));
        let show = String::from_iter(names().map(|name| format!("#pragma pop_macro(\"{name}\")\n")));
        [hide + "#define GPUPORT_IN_SDK\n", format!("#pragma GCC system_header\n{show}")]
    }
}
