//! The real compilers confirm every row: a use of the name compiles, and so does its conversion.

#[allow(dead_code)]
#[path = "../../tests/harness/compilers.rs"]
mod compilers;

use crate::base::{Language, Severity, Vendor};
use crate::lower::{Options, analyze_alone};
use crate::table::{Kind, Row, Signature, Table, support};
use compilers::{Compiler, compilers};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

/// Each item is code that uses the row, and can be left out on its own.
fn uses(name: &str, row: &Row, version: Option<&str>) -> Vec<String> {
    let id = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let is_name = row.to.as_ref().is_some_and(|to| to.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'));
    let signatures =
        row.signatures().filter(|signature| signature.only.zip(version).is_none_or(|(only, version)| only == version));
    let calls: Vec<_> = signatures
        .enumerate()
        .flat_map(|(index, signature)| calls(name, &format!("call{index}_{id}"), &signature))
        .collect();
    match (row.kind, name.split_once('.')) {
        // A test for a header that only a helper stands in for is left to fail, which selects the project's fallback.
        (Kind::Header, _) if row.support.is_some() && version.is_none() => vec![format!("#include {name}")],
        (Kind::Header, _) => vec![format!("#if !__has_include({name})\n#error {id}\n#endif")],
        (Kind::Field, Some((owner, field))) => {
            vec![format!("inline void use_{id}({owner} &value) {{ (void)value.{field}; }}")]
        }
        (Kind::Guard, _) if row.header.is_some() => vec![format!("#ifndef {name}\n#error {id}\n#endif")],
        (Kind::Field | Kind::Guard | Kind::Keyword | Kind::Version | Kind::Namespace, _) => Vec::new(),
        _ if !calls.is_empty() => calls,
        _ if row.is_qualified => vec![format!("namespace use_{id} {{ using {name}; }}")],
        (Kind::Type, _) if !is_name || row.to.iter().any(|to| to.contains(' ') || to == "int") || row.untagged => {
            vec![format!("typedef {name} *use_{id};")]
        }
        _ if row.to.as_deref() == Some("") || row.support.is_some() && row.kind == Kind::Macro => Vec::new(),
        _ if !is_name || row.to.iter().any(|to| to.contains('.')) => {
            vec![format!("__device__ inline void use_{id}() {{ (void){name}; }}")]
        }
        _ if !name.starts_with("__builtin") && row.to.iter().any(|to| to.starts_with("__builtin")) => {
            vec![format!("__device__ inline void use_{id}() {{ {name}(); }}")]
        }
        // nvcc's host compiler knows no intrinsic, and sees no body of a device function.
        _ => vec![format!("#ifndef {name}\n__device__ inline void use_{id}() {{ using ::{name}; }}\n#endif")],
    }
}

/// Each number of arguments gets a function that passes its own arguments on.
fn calls(name: &str, id: &str, signature: &Signature) -> Vec<String> {
    let call = |count: usize| {
        let parameters = signature.parameters[..count]
            .iter()
            .enumerate()
            .map(|(index, parameter)| format!("{} a{index}", parameter.r#type));
        let arguments = (0..count).map(|index| format!("a{index}")).collect::<Vec<_>>().join(", ");
        let space = if signature.is_device { "__device__ " } else { "" };
        format!(
            "{space}inline {} {id}_{count}({}) {{ return {name}({arguments}); }}",
            signature.result,
            Vec::from_iter(parameters).join(", ")
        )
    };
    if signature.is_template || !signature.is_spellable() {
        Vec::new()
    } else {
        signature.arities().map(call).collect()
    }
}

struct Program {
    includes: String,
    items: Vec<String>,
}

impl Program {
    fn text(&self) -> String {
        format!("{}{}\n", self.includes, self.items.join("\n"))
    }
}

/// Each library gets a program that uses the rows that `has` accepts, with the signatures of one version or of all.
fn programs(vendor: Vendor, version: Option<&str>, has: impl Fn(&Row) -> bool) -> BTreeMap<String, Program> {
    let table = Table::new(vendor);
    let mut libraries: BTreeMap<_, (BTreeSet<_>, Vec<_>)> = BTreeMap::new();
    for (name, row) in table.rows().filter(|(_, row)| row.to.is_some() && !row.removed && has(row)) {
        let header = row
            .header
            .as_deref()
            .filter(|header| table.header(header.as_bytes()).is_some_and(|row| row.to.is_some() && has(row)));
        if header.is_some() || row.header.is_none() {
            // ROCm's headers for 4 and 6 bits can't be included together.
            let (headers, items) = libraries
                .entry(if [header, row.to_header.as_deref()].iter().flatten().any(|header| header.ends_with("fp6.h")) {
                    "fp6".into()
                } else {
                    row.library.clone()
                })
                .or_default();
            headers.extend(header);
            items.extend(uses(name, row, version));
        }
    }
    let program = |(headers, items): (BTreeSet<&str>, Vec<String>)| {
        let includes =
            [vendor.runtime_header()].into_iter().chain(headers).map(|header| format!("#include <{header}>\n"));
        Program { includes: includes.collect(), items }
    };
    libraries.into_iter().map(|(library, parts)| (library, program(parts))).collect()
}

fn compile(compiler: &Compiler, text: &[u8], headers: &BTreeSet<String>, is_converted: bool) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rows.cu"), text).unwrap();
    for (name, text) in support::with_dependencies(headers.iter().map(String::as_str)) {
        fs::write(folder.path().join(format!("{name}.h")), text).unwrap();
    }
    let arch = if compiler.version() == "6.4" { "--offload-arch=gfx1200" } else { "--offload-arch=gfx950" }; // these have the standard fp8 types
    let interface = if is_converted { "-w" } else { "-DHIPBLAS_V2" };
    let flags: &[&str] = if compiler.is_hip() {
        &["-w", "-ferror-limit=0", arch, interface]
    } else {
        &["-w", "-Xcudafe", "--error_limit=9999"]
    };
    let log = compiler.compile(folder.path(), "rows.cu", flags).err()?;
    let lines = Vec::from_iter(String::from_utf8_lossy(text).lines().map(String::from));
    let with_source = |message: &str| {
        let number =
            message.strip_prefix("rows.cu").and_then(|rest| rest[1..].split([':', ')']).next()?.parse::<usize>().ok());
        format!("{}: {message}\n    {}\n", compiler.name, number.map_or("", |number| &lines[number - 1]))
    };
    Some(log.lines().skip(1).filter(|line| line.contains("error")).map(with_source).collect())
}

/// The items that gpuport reports are left out of the program, since a diagnostic is a right answer too.
fn convert(mut program: Program, options: &Options) -> (Vec<u8>, BTreeSet<String>, usize) {
    loop {
        let text = program.text().into_bytes();
        let analysis = analyze_alone(Language::Kernel, &text, options);
        let errors: BTreeSet<_> = analysis
            .findings
            .iter()
            .filter(|found| found.severity == Severity::Error)
            .map(|found| found.span.start)
            .collect();
        if errors.is_empty() {
            return (analysis.edits.apply(&text), analysis.support, program.items.len());
        }
        assert!(errors.first() >= Some(&program.includes.len()), "{:?}", analysis.findings.first());
        let mut offset = program.includes.len();
        program.items.retain(|item| {
            offset += item.len() + 1;
            errors.range(offset - item.len() - 1..offset).next().is_none()
        });
    }
}

/// Debian has RCCL for ROCm 7 only.
fn is_installed(compiler: &Compiler, row: &Row) -> bool {
    compiler.name != "rocm-6.4" || row.library != "nccl"
}

fn confirm_rows(vendor: Vendor) {
    let mut failures = String::new();
    for compiler in compilers(vendor.key()) {
        for program in programs(vendor, Some(compiler.version()), |row| {
            is_installed(&compiler, row) && row.only.as_deref().is_none_or(|only| only == compiler.version())
        })
        .values()
        {
            failures.extend(compile(&compiler, program.text().as_bytes(), &BTreeSet::new(), false));
        }
    }
    for compiler in compilers(vendor.other().key()) {
        let mut options = Options::new(vendor.other());
        options.goal.version = Some(compiler.version().into());
        let (mut written, mut confirmed) = (0, 0);
        for program in programs(vendor, None, |row| {
            is_installed(&compiler, row) && row.needs.as_deref().is_none_or(|needed| needed == compiler.version())
        })
        .into_values()
        {
            written += program.items.len();
            let (text, headers, count) = convert(program, &options);
            confirmed += count;
            failures.extend(compile(&compiler, &text, &headers, true));
        }
        println!("{}: {confirmed} of {written} uses compile, and gpuport reports the rest", compiler.name);
        assert!(confirmed * 100 >= written * 95, "gpuport reports {} of {written} uses", written - confirmed);
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn with_sdk_every_cuda_row_compiles_for_both_vendors() {
    confirm_rows(Vendor::Cuda);
}

#[test]
fn with_sdk_every_hip_row_compiles_for_both_vendors() {
    confirm_rows(Vendor::Hip);
}

#[test]
fn with_sdk_every_row_for_amds_own_libraries_compiles() {
    let mut options = Options::new(Vendor::Hip);
    options.goal.table.add_roc_rows(true, true);
    let converts = |row: &Row| {
        row.library == "blas" && options.goal.table.get(row.name.as_bytes()).is_some_and(|row| row.to.is_some())
    };
    let mut program = programs(Vendor::Cuda, None, converts).remove("blas").unwrap();
    program.includes += "#include <cuComplex.h>\n#include <cuda_fp16.h>\n#include <cudnn.h>\n";
    let dnn =
        options.goal.table.rows().filter(|(_, row)| row.library == "dnn" && row.to.is_some() && row.adapt.is_empty());
    program.items.extend(dnn.flat_map(|(name, row)| uses(name, row, None)));
    let (text, headers, count) = convert(program, &options);
    assert!(count > 600);
    for compiler in compilers("hip").iter().filter(|compiler| compiler.version() == "7.2") {
        assert_eq!(compile(compiler, &text, &headers, true).unwrap_or_default(), "");
    }
}
