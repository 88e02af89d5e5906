//! This is the format of mapping files. The build script compiles this file too, so it uses nothing else of the crate.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FORMAT_VERSION: u32 = 1;
pub const CUDA_VERSIONS: [&str; 2] = ["12.9", "13"];
pub const ROCM_VERSIONS: [&str; 2] = ["6.4", "7.2"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MappingFile {
    pub version: u32,
    #[serde(default)]
    pub library: String,
    #[serde(default)]
    pub cuda: BTreeMap<String, Row>,
    #[serde(default)]
    pub hip: BTreeMap<String, Row>,
    #[serde(default)]
    pub group: Vec<Group>,
}

/// A group gives one row to several names.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    #[serde(default)]
    pub cuda: Vec<String>,
    #[serde(default)]
    pub hip: Vec<String>,
    pub row: Row,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Nothing more is known of the name.
    #[default]
    Name,
    Function,
    Type,
    Constant,
    Macro,
    Namespace,
    Header,
    Field,
    /// Code tests whether this macro is defined.
    Guard,
    /// The macro holds a vendor's version number.
    Version,
    /// The name is a keyword of the kernel language.
    Keyword,
}

/// A row says what becomes of one name on the way to the other vendor.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Row {
    pub to: Option<String>,
    pub none: bool,
    /// The counterpart is spelled the same.
    pub same: bool,
    /// This function of the other vendor is named alike but takes other arguments.
    pub near: Option<String>,
    /// The result compiles only on this version of the other SDK.
    pub needs: Option<String>,
    pub adapt: Vec<Adapter>,
    /// This support header defines `to`.
    pub support: Option<String>,
    /// This name of the vendor's own is used when support headers are off.
    pub plain: Option<String>,
    /// This macro must be defined before the counterpart's header.
    pub define: Option<String>,
    /// Each of these rows is for calls with a certain number of arguments, which its `args` gives.
    pub calls: Vec<Row>,
    pub args: Option<usize>,
    /// This narrows such a row to the calls in which an argument, counted from 1, has a type of the vendor's.
    pub given: Option<(usize, String)>,
    /// A version macro counts as this value on the target.
    pub value: Option<i64>,
    pub rule: Option<String>,
    pub help: Option<String>,
    /// The counterpart can't follow `struct` or `enum`.
    pub untagged: bool,
    /// The counterpart can't follow the name of its enum.
    pub unqualified: bool,
    /// The counterpart has overloads or defaults, so a pointer can't be made of its name alone.
    pub overloaded: bool,
    /// The pair gives no row for the other direction.
    pub one_way: bool,

    pub kind: Kind,
    pub header: Option<String>,
    /// Only this version of this SDK has the name.
    pub only: Option<String>,
    pub deprecated: bool,
    /// No supported version of this SDK has the name.
    pub removed: bool,
    /// C needs this keyword before a type that has no typedef.
    pub tag: Option<String>,
    pub signatures: Vec<String>,
    /// The pair has a constant's value and its counterpart's.
    pub values: Option<(i64, i64)>,
    /// These values of an enum mean something else in its counterpart.
    pub renumbered: Vec<i64>,
    /// The header includes these headers.
    pub provides: Vec<String>,
    /// The header doesn't include these headers, though it declares some of their names too.
    pub shares: Vec<String>,

    // The build script works out the rest.
    #[serde(skip)]
    pub name: String,
    pub library: String,
    pub to_header: Option<String>,
    /// A header's row lists the other vendor's headers that hold its names' counterparts, and the macros they need.
    pub feeds: Vec<String>,
    pub has_fields: bool,
    /// The row is for a name inside a namespace, which converts apart from it.
    pub is_qualified: bool,
    /// The row is from a user's mapping file, and holds even for a name that the project declares.
    #[serde(skip)]
    pub is_users: bool,
}

/// An adapter changes a call. Arguments count from 1, as the source has them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "an adapter: cast and type, wrap and function, insert and text, drop, or result"
)]
pub enum Adapter {
    Cast {
        cast: usize,
        r#type: String,
    },
    Wrap {
        wrap: usize,
        function: String,
    },
    Insert {
        insert: usize,
        text: String,
        /// C++ has a default for the argument.
        #[serde(default)]
        only_in_c: bool,
    },
    /// The adapter removes an argument if it is `value`, or null.
    Drop {
        drop: usize,
        value: Option<String>,
    },
    Result {
        result: String,
    },
}

impl MappingFile {
    /// The first map has CUDA's names, and the second has HIP's.
    pub fn into_rows(self) -> Result<[BTreeMap<String, Row>; 2], String> {
        if self.version != FORMAT_VERSION {
            return Err(format!("`version` is {}, and this gpuport reads version {FORMAT_VERSION}", self.version));
        }
        let mut tables = [self.cuda, self.hip];
        for group in self.group {
            for (table, names) in tables.iter_mut().zip([group.cuda, group.hip]) {
                for name in names {
                    if table.insert(name.clone(), group.row.clone()).is_some() {
                        return Err(format!("`{name}` has two rows"));
                    }
                }
            }
        }
        for (name, row) in tables.iter_mut().flatten() {
            if !is_key(name) {
                return Err(format!(
                    "`{name}` can match nothing: a key is a name, <header>, Struct.field or namespace::name"
                ));
            }
            row.library.clone_from(&self.library);
            row.is_qualified = name.contains("::");
            if row.same {
                row.to = Some(
                    name.trim_matches(['<', '>'])
                        .rsplit_once('.')
                        .filter(|_| !name.starts_with('<'))
                        .map_or(name.trim_matches(['<', '>']), |(_, field)| field)
                        .into(),
                );
            }
            if name.starts_with('<') {
                row.kind = Kind::Header;
            } else if name.contains('.') {
                row.kind = Kind::Field;
            }
        }
        Ok(tables)
    }
}

fn is_key(key: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
    };
    match key.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
        Some(path) => !path.is_empty() && path.trim() == path,
        None => key.split("::").flat_map(|part| part.split('.')).all(is_name),
    }
}

/// The pair names the support header for calls of CUDA's driver, and its macro that they go through.
pub const DRIVER_CALLS: (&str, &str) = ("driver_calls", "GPUPORT_DRIVER");

impl Adapter {
    /// The adapter gives a result of CUDA's driver the type of the runtime's.
    pub fn is_for_driver(&self) -> bool {
        matches!(self, Adapter::Result { result } if result == "cudaError_t")
    }

    /// A call must have this argument, counted from 1, for the adapter to apply.
    pub fn position(&self) -> Option<usize> {
        match self {
            Adapter::Cast { cast: position, .. }
            | Adapter::Wrap { wrap: position, .. }
            | Adapter::Drop { drop: position, .. } => Some(*position),
            Adapter::Insert { .. } | Adapter::Result { .. } => None,
        }
    }
}

impl Row {
    /// This lays a curated row over this one. A new counterpart voids what was derived for the old one.
    pub fn overlay(&mut self, top: Row) {
        let decides = top.none || top.to.is_some();
        if decides && (top.to != self.to || top.none != self.none || !top.calls.is_empty() || !top.adapt.is_empty()) {
            let is_derived_verdict = top.to.is_some() && top.to == self.near;
            if !is_derived_verdict {
                (self.to, self.none, self.near) = (top.to, top.none, top.near);
                (self.adapt, self.calls) = (top.adapt, top.calls);
                self.untagged |= top.untagged;
                self.unqualified |= self.kind == Kind::Constant && top.support.is_some();
            }
            if self.none || top.support.is_some() && self.kind != Kind::Header {
                (self.needs, self.define) = (None, None);
            }
        }
        // A support header that supplies a name does so for every version.
        self.needs = top.needs.or(self.needs.take().filter(|_| top.support.is_none() || self.kind == Kind::Header));
        (self.same, self.value) = (top.same, top.value);
        self.to_header = top.to_header;
        self.define = top.define.or(self.define.take());
        self.header = top.header.or(self.header.take());
        self.only = top.only.or(self.only.take());
        (self.support, self.plain, self.rule, self.help) = (top.support, top.plain, top.rule, top.help);
        self.overloaded |= top.overloaded;
        self.deprecated |= top.deprecated;
        self.removed |= top.removed && self.signatures.is_empty();
        self.provides.extend(top.provides);
        self.shares.extend(top.shares);
        if top.kind != Kind::Name {
            self.kind = top.kind;
        }
    }

    /// `versions` are those of the SDK that the row leads to.
    pub fn validate(&self, versions: [&str; 2]) -> Result<(), String> {
        if self.none == self.to.is_some() {
            return Err("give either `to = \"NAME\"` or `none = true`".into());
        }
        let texts = self.adapt.iter().filter_map(|adapter| match adapter {
            Adapter::Cast { r#type: text, .. }
            | Adapter::Wrap { function: text, .. }
            | Adapter::Insert { text, .. }
            | Adapter::Result { result: text } => Some(text),
            Adapter::Drop { .. } => None,
        });
        let is_code =
            |c: char| c.is_ascii_alphanumeric() || "_:.*&()-+ ".contains(c) || self.kind == Kind::Header && c == '/';
        if let Some(text) = self.to.iter().chain(&self.plain).chain(texts).find(|text| !text.chars().all(is_code)) {
            return Err(format!("{text:?} is not a name or a type"));
        }
        if self.needs.as_ref().is_some_and(|version| !versions.contains(&version.as_str())) {
            return Err(format!("`needs` must be one of {}", versions.join(", ")));
        }
        let at_zero =
            |adapter: &Adapter| adapter.position() == Some(0) || matches!(adapter, Adapter::Insert { insert: 0, .. });
        if self.adapt.iter().any(at_zero) {
            return Err("arguments count from 1".into());
        }
        if let Some(count) =
            self.args.filter(|&count| self.adapt.iter().any(|adapter| adapter.position() > Some(count)))
        {
            return Err(format!("an adapter is for a later argument than the {count} that `args` gives"));
        }
        if self.calls.iter().any(|call| call.args.is_none()) {
            return Err("each entry of `calls` needs `args`".into());
        }
        self.calls.iter().try_for_each(|call| call.validate(versions))
    }
}

/// The compiled table uses this hash, so it must not depend on the machine that builds it.
pub fn hash(name: &[u8]) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name) as u32
}

/// A shape is a bit for a name's first byte, last byte and length. Few identifiers share theirs with a row's name.
#[inline]
pub fn shape(name: &[u8]) -> (usize, u64) {
    shape_of(*name.first().unwrap_or(&0), *name.last().unwrap_or(&0), name.len())
}

#[inline]
pub fn shape_of(first: u8, last: u8, length: usize) -> (usize, u64) {
    (usize::from(first % 64) * 64 + usize::from(last % 64), 1 << (length % 64))
}

pub const SHAPE_COUNT: usize = 64 * 64;
pub const SLOT_COUNT: usize = 1 << 14;
