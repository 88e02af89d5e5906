//! This script validates `mappings/` and compiles it to a hash table and to constants, so that start-up parses nothing.

#[path = "src/table/schema.rs"]
mod schema;

use schema::{CUDA_VERSIONS, Kind, MappingFile, ROCM_VERSIONS, Row, SLOT_COUNT};
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Rows = BTreeMap<String, Row>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    println!("cargo::rerun-if-changed=mappings");
    println!("cargo::rerun-if-changed=support");
    println!("cargo::rerun-if-changed=simulator");
    if let Err(error) = compile() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn compile() -> Result<()> {
    let mut tables = read_folder("mappings/derived")?;
    for (table, curated) in tables.iter_mut().zip(read_folder("mappings")?) {
        for (name, row) in curated {
            match table.get_mut(&name) {
                Some(derived) => derived.overlay(row),
                None => drop(table.insert(name, row)),
            }
        }
    }
    let ([cuda, hip], support) = (tables, support_files()?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (vendor, rows, others, versions) in [("cuda", &cuda, &hip, ROCM_VERSIONS), ("hip", &hip, &cuda, CUDA_VERSIONS)]
    {
        let fault = |(name, row)| {
            validate(row, others, versions, &support).err().map(|error| format!("mappings: [{vendor}] {name}: {error}"))
        };
        let faults: Vec<_> = rows.iter().filter_map(fault).collect();
        if !faults.is_empty() {
            return Err(faults.join("\n").into());
        }
        write_table(&out, vendor, &link(rows.clone(), others))?;
    }
    write_facts(&out)?;
    write_simulator(&out)?;
    write_support_list(&out, &support)
}

fn files_in(folder: impl AsRef<Path>, extension: &str) -> Result<BTreeSet<PathBuf>> {
    let paths: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    Ok(paths.into_iter().filter(|path| path.extension().is_some_and(|found| found == extension)).collect())
}

fn read_folder(folder: &str) -> Result<[Rows; 2]> {
    let mut tables = [Rows::new(), Rows::new()];
    for path in files_in(folder, "toml")? {
        let in_file = |error: String| format!("{}: {error}", path.display());
        let file: MappingFile =
            toml::from_str(&fs::read_to_string(&path)?).map_err(|error| in_file(error.to_string()))?;
        for (table, rows) in tables.iter_mut().zip(file.into_rows().map_err(in_file)?) {
            for (name, row) in rows {
                if table.insert(name.clone(), row).is_some() {
                    return Err(in_file(format!("`{name}` has a row in another file too")).into());
                }
            }
        }
    }
    Ok(tables)
}

fn validate(row: &Row, others: &Rows, versions: [&str; 2], files: &BTreeMap<String, String>) -> Result<()> {
    row.validate(versions)?;
    if row.kind == Kind::Name {
        return Err("no SDK declares this name: correct it, or give its `kind`".into());
    }
    for row in row.calls.iter().chain([row]) {
        let (Some(support), Some(helper)) = (&row.support, &row.to) else { continue };

        let wraps = row.adapt.iter().any(|adapter| matches!(adapter, schema::Adapter::Wrap { .. }));
        let helper = if row.kind == Kind::Header || wraps { "" } else { helper.rsplit("::").next().unwrap_or(helper) };
        // A macro pastes the endings of the fetches that take a level of detail.
        let stem = helper.trim_end_matches("Lod").trim_end_matches("Grad");
        let text = files.get(support).ok_or(format!("there is no support header {support}.h"))?;

        if !text.contains(stem) {
            return Err(format!("{support}.h doesn't define {helper}").into());
        }
    }
    let is_removed = |to: &String| row.kind != Kind::Header && others.get(to).is_some_and(|other| other.removed);
    match row.to.iter().find(|to| is_removed(to)) {
        Some(to) => Err(format!("no supported SDK has {to}").into()),
        None => Ok(()),
    }
}

/// This fills in what one row knows from others.
fn link(mut rows: Rows, others: &Rows) -> Rows {
    let mut feeds: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for row in rows.values_mut().filter(|row| !matches!(row.kind, Kind::Header | Kind::Guard | Kind::Field)) {
        let adapt = |row: &mut Row| {
            if row.adapt.iter().any(schema::Adapter::is_for_driver) {
                row.support.get_or_insert(schema::DRIVER_CALLS.0.into());
            }
        };
        row.calls.iter_mut().for_each(adapt);
        adapt(row);
        let counterpart = row.to.as_ref().and_then(|to| others.get(to));
        row.to_header = row.to_header.take().or(counterpart.and_then(|other| other.header.clone()));
        if let (Some(header), Some(to_header)) = (&row.header, &row.to_header) {
            feeds.entry(header.clone()).or_default().extend([to_header].into_iter().chain(&row.define).cloned());
        }
    }
    for (key, row) in rows.iter_mut().filter(|(_, row)| row.kind == Kind::Header) {
        let headers = row.provides.iter().map(String::as_str).chain([key.trim_matches(['<', '>'])]);
        let fed: BTreeSet<_> = headers.filter_map(|header| feeds.get(header)).flatten().cloned().collect();
        row.feeds = fed.into_iter().collect();
    }
    let fields: Vec<_> =
        rows.keys().filter(|key| !key.starts_with('<')).filter_map(|key| key.split_once('.')).collect();
    let fields: Vec<_> = fields.into_iter().map(|(owner, field)| (owner.to_owned(), field.to_owned())).collect();
    for (owner, field) in fields {
        rows.entry(owner).and_modify(|row| row.has_fields = true);
        // The lexer sees a field's name alone, so that needs a row too.
        let marker = Row { kind: Kind::Field, to: Some(field.clone()), ..Row::default() };
        rows.entry(field).or_insert(marker);
    }
    rows
}

/// This writes the rows as JSON, one after another, and the index that `table::Compiled` reads.
fn write_table(out: &Path, vendor: &str, rows: &Rows) -> Result<()> {
    assert!(rows.len() < SLOT_COUNT * 3 / 4, "raise SLOT_COUNT");
    let (mut names, mut json) = (String::new(), String::new());
    let mut offsets = vec![[0, 0]];
    let mut slots = vec![0u32; SLOT_COUNT];
    let mut shapes = vec![0u64; schema::SHAPE_COUNT];
    for (index, (name, row)) in rows.iter().enumerate() {
        let serde_json::Value::Object(mut fields) = serde_json::to_value(row)? else { unreachable!() };
        fields.retain(|_, value| !(value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty)));
        names += name;
        json += &serde_json::to_string(&fields)?;
        offsets.push([names.len(), json.len()]);
        let hash = schema::hash(name.as_bytes());
        let free = (hash as usize..).map(|slot| slot % SLOT_COUNT).find(|&slot| slots[slot] == 0);
        slots[free.expect("the table has room")] = hash & 0xFFFF_0000 | (index as u32 + 1);
        let (shape, bit) = schema::shape(name.as_bytes());
        shapes[shape] |= bit;
    }
    let headers: BTreeSet<_> = rows.values().flat_map(|row| row.to_header.iter().chain(&row.define)).collect();
    assert!(headers.len() <= 64, "a set of headers is one u64");
    fs::write(out.join(format!("{vendor}.names")), names)?;
    fs::write(out.join(format!("{vendor}.json")), json)?;
    let code = format!(
        "Compiled {{ names: include_str!(\"{vendor}.names\"), json: include_str!(\"{vendor}.json\"), offsets: &{offsets:?}, \
         slots: &{slots:?}, shapes: &{shapes:?}, target_headers: &{:?}, parsed: OnceLock::new() }}",
        Vec::from_iter(headers)
    );
    Ok(fs::write(out.join(format!("{vendor}.rs")), code)?)
}

/// These are the support files by their names, which leave out a header's extension. Users' copies lie in one folder.
fn support_files() -> Result<BTreeMap<String, String>> {
    let flags: toml::Table = toml::from_str(&fs::read_to_string("mappings/facts/compiler_flags.toml")?)?;
    let list = |key: &str, gap: &str| Ok::<_, toml::de::Error>(flags[key].clone().try_into::<Vec<String>>()?.join(gap));
    let (for_hipcc, for_nvcc) = (list("kernel_flags", "\n  ")?, list("nvcc_flags", " ")?);
    let mut files = BTreeMap::new();
    for topic in fs::read_dir("support")? {
        let topic = topic?.path();
        if !topic.is_dir() || topic.ends_with("toolkit") {
            continue;
        }
        for path in files_in(&topic, "h")?.into_iter().chain(files_in(&topic, "cmake")?) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let text =
                fs::read_to_string(&path)?.replace("@KERNEL_FLAGS@", &for_hipcc).replace("@NVCC_FLAGS@", &for_nvcc);
            if files.insert(name.trim_end_matches(".h").to_owned(), text).is_some() {
                return Err(format!("{}: another folder has a file of this name", path.display()).into());
            }
        }
    }
    Ok(files)
}

/// Each header gets a constant, so that the compiler checks the names that rules use.
fn write_support_list(out: &Path, files: &BTreeMap<String, String>) -> Result<()> {
    let mut code = format!("const HEADERS: &[(&str, &str)] = &{:?};\n", Vec::from_iter(files));
    for (index, name) in files.keys().enumerate().filter(|(_, name)| !name.contains('.')) {
        writeln!(
            code,
            "#[allow(dead_code)] pub const {}: SupportHeader = SupportHeader({index});",
            name.to_uppercase()
        )?;
    }
    Ok(fs::write(out.join("support.rs"), code)?)
}

/// An installed gpuport builds the simulator from these copies of its sources.
fn write_simulator(out: &Path) -> Result<()> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![PathBuf::from("simulator")]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            fs::read_dir(path)?.try_for_each(|entry| entry.map(|entry| pending.push(entry.path())))?;
        } else {
            files.insert(
                path.strip_prefix("simulator")?.to_string_lossy().replace('\\', "/"),
                fs::read_to_string(path)?,
            );
        }
    }
    Ok(fs::write(
        out.join("simulator.rs"),
        format!("const SOURCES: &[(&str, &str)] = &{:?};\n", Vec::from_iter(files)),
    )?)
}

/// This writes `mappings/facts/` as constants. The compiler checks them against the types in `table::facts`.
fn write_facts(out: &Path) -> Result<()> {
    let (mut names, mut facts) = (String::new(), String::new());
    for path in files_in("mappings/facts", "toml")? {
        let mut file: toml::Table =
            toml::from_str(&fs::read_to_string(&path)?).map_err(|error| format!("{}: {error}", path.display()))?;
        let defaults = file.remove("defaults").and_then(|it| it.as_table().cloned()).unwrap_or_default();
        for (key, mut value) in file {
            for row in value.as_array_mut().into_iter().flatten().filter_map(toml::Value::as_table_mut) {
                *row = defaults.clone().into_iter().chain(std::mem::take(row)).collect();
            }
            let constant = key.to_uppercase();
            match &value {
                toml::Value::Array(rows) if rows.iter().any(toml::Value::is_table) => {
                    let rows = Vec::from_iter(rows.iter().map(|row| literal(&key, row))).join(", ");
                    writeln!(facts, "pub static {constant}: &[{}] = &[{rows}];", type_name(&key))?;
                }
                toml::Value::Table(_) => {
                    writeln!(names, "pub static {constant}: ByVendor = {};", literal("by_vendor", &value))?
                }
                _ => writeln!(names, "pub static {constant}: Names = {};", literal(&key, &value))?,
            }
        }
    }
    fs::write(out.join("names.rs"), names)?;
    Ok(fs::write(out.join("facts.rs"), facts)?)
}

fn type_name(key: &str) -> String {
    key.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn literal(key: &str, value: &toml::Value) -> String {
    match value {
        toml::Value::Table(fields) => {
            let fields = fields.iter().map(|(key, value)| format!("{key}: {}", literal(key, value)));
            format!("{} {{ {} }}", type_name(key), Vec::from_iter(fields).join(", "))
        }
        toml::Value::Array(_) => format!("Names::new(&{value})"),
        toml::Value::String(variant) if matches!(key, "vendor" | "sign") => {
            format!("{}::{}", type_name(key), type_name(variant))
        }
        toml::Value::String(variant) if key.starts_with("lost_to_") => format!("Loss::{}", type_name(variant)),
        toml::Value::String(header) if key == "support" => format!("support::{}", header.to_uppercase()),
        _ => value.to_string(),
    }
}
