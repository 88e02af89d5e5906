//! Each neutral name follows from CUDA's name alone, so it never depends on what else a header holds.

use super::Style;
use crate::table::facts::NEUTRAL_START;
use crate::table::{Kind, Row};

/// The core is the name without the vendor's mark. The flag tells whether the name is in capitals.
fn core(row: &Row) -> (String, bool) {
    let name = row.name.strip_prefix("make_").unwrap_or(&row.name);
    let is_upper = !name.contains(|c: char| c.is_ascii_lowercase());
    let found = NEUTRAL_START
        .iter()
        .filter(|_| row.kind != Kind::Namespace)
        .find_map(|start| Some((start.neutral, name.strip_prefix(start.cuda)?)));
    let core = match found {
        // The driver's names would collide with the runtime's.
        Some(("", rest)) if row.library == "driver" && is_upper => format!("_DRV{rest}"),
        Some(("", rest)) if row.library == "driver" => format!("Drv{}", capitalized(rest)),
        // The launch macro has the plain name.
        Some(("", "LaunchKernel")) => "LaunchKernelIndirect".into(),
        Some((mark, rest)) => format!("{mark}{rest}"),
        None => format!("_{}", name.trim_matches('_')),
    };
    (core, is_upper)
}

pub fn capitalized(word: &str) -> String {
    word.chars().take(1).map(|first| first.to_ascii_uppercase()).chain(word.chars().skip(1)).collect()
}

/// A name is common if both vendors spell it alike and mean the same by it.
pub fn is_common(row: &Row) -> bool {
    row.to.as_deref() == Some(&row.name) && (row.support.is_some() || row.is_plain_rename())
}

pub fn prefixed(prefix: &str, row: &Row) -> String {
    if is_common(row) || row.is_qualified || matches!(row.kind, Kind::Field | Kind::Header) {
        return row.name.clone();
    }
    let (core, is_upper) = core(row);
    let maker = if row.name.starts_with("make_") { "make_" } else { "" };
    format!("{maker}{}{core}", if is_upper { prefix.to_uppercase() } else { prefix.into() })
}

fn words(row: &Row) -> Vec<String> {
    let (core, is_upper) = core(row);
    let core = core.replace("MemPool", "Mempool");
    let bytes = core.as_bytes();
    let starts_word = |at: usize| {
        let (previous, current) = (bytes[at - 1], bytes[at]);
        let ends_acronym = !previous.is_ascii_lowercase() && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        let is_dimension =
            current.is_ascii_digit() && previous.is_ascii_lowercase() && bytes.get(at + 1) == Some(&b'D');
        !is_upper && (current.is_ascii_uppercase() && (previous.is_ascii_lowercase() || ends_acronym) || is_dimension)
    };
    let spaced = core
        .char_indices()
        .flat_map(|(at, c)| (at > 0 && starts_word(at)).then_some('_').into_iter().chain([c.to_ascii_lowercase()]));
    let spaced = format!("{}{}", if row.name.starts_with("make_") { "make_" } else { "" }, String::from_iter(spaced));
    let spaced = spaced.strip_suffix("_t").unwrap_or(&spaced);
    spaced.split('_').filter(|word| !word.is_empty()).map(String::from).collect()
}

pub fn name_in(style: Style, stem: &str, row: &Row) -> String {
    let name = match style {
        Style::Cuda | Style::Hip => return row.name.clone(),
        Style::Prefix => return prefixed(stem, row),
        _ if is_common(row) || row.is_qualified || matches!(row.kind, Kind::Field | Kind::Header) => {
            return row.name.clone();
        }
        Style::Namespace => words(row).join("_"),
        Style::Traits => {
            let capital = |(index, word): (usize, &String)| {
                if index > 0 || row.kind == Kind::Type { capitalized(word) } else { word.clone() }
            };
            words(row)
                .iter()
                .enumerate()
                .map(capital)
                .collect::<String>()
                .replace("Mempool", "MemPool")
                .replace("mempool", "memPool")
        }
    };
    let lead = if name.starts_with(|c: char| c.is_ascii_digit()) { "k" } else { "" };
    format!("{lead}{name}{}", if row.kind == Kind::Type { "_t" } else { "" })
}

pub fn topic(row: &Row) -> &'static str {
    match row.kind {
        Kind::Type => "types",
        Kind::Constant | Kind::Name => "constants",
        Kind::Function => "functions",
        Kind::Field => "fields",
        Kind::Namespace => "namespaces",
        Kind::Guard | Kind::Version => "gates",
        Kind::Macro | Kind::Keyword | Kind::Header => "macros",
    }
}
