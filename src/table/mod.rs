//! The table says what each name of one vendor becomes for the other. It never sees a user's source.

pub mod facts;
mod forwarding;
pub mod names;
#[allow(dead_code)] // the build script uses the rest
pub mod schema;
mod signature;
pub mod stamp;
pub mod support;

pub use forwarding::{forwarding_call, wider_type};
pub use schema::{Adapter, DRIVER_CALLS, Kind, Row};
pub use signature::{Parameter, Signature};

use crate::base::Vendor;
use rustc_hash::FxHashMap;
use schema::SLOT_COUNT;
use std::borrow::Cow;
use std::sync::OnceLock;

/// This holds one vendor's rows as `build.rs` wrote them. A row is parsed when it is first used.
struct Compiled {
    names: &'static str,
    json: &'static str,
    /// Each entry says where a row starts in `names` and in `json`.
    offsets: &'static [[u32; 2]],
    /// The hash table uses open addressing. A slot holds the top half of a name's hash and its index plus one.
    slots: &'static [u32; SLOT_COUNT],
    /// The names have these shapes. Most identifiers have another, and are never hashed.
    shapes: &'static [u64; schema::SHAPE_COUNT],
    target_headers: &'static [&'static str],
    parsed: OnceLock<Box<[OnceLock<Box<Row>>]>>,
}

static CUDA: Compiled = include!(concat!(env!("OUT_DIR"), "/cuda.rs"));
static HIP: Compiled = include!(concat!(env!("OUT_DIR"), "/hip.rs"));

impl Compiled {
    fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    fn span(&self, index: usize, column: usize) -> std::ops::Range<usize> {
        self.offsets[index][column] as usize..self.offsets[index + 1][column] as usize
    }

    fn name(&self, index: usize) -> &'static str {
        &self.names[self.span(index, 0)]
    }

    fn row(&self, index: usize) -> &Row {
        let parsed = self.parsed.get_or_init(|| (0..self.len()).map(|_| OnceLock::new()).collect());
        let parse = || serde_json::from_str(&self.json[self.span(index, 1)]).expect("build.rs wrote it");
        parsed[index].get_or_init(|| Box::new(Row { name: self.name(index).into(), ..parse() }))
    }

    #[inline]
    fn find(&self, name: &[u8]) -> Option<usize> {
        let hash = schema::hash(name);
        let slots = (hash as usize..).map(|slot| self.slots[slot % SLOT_COUNT]).take_while(|&slot| slot != 0);
        let mut alike = slots.filter(|slot| slot >> 16 == hash >> 16).map(|slot| (slot & 0xFFFF) as usize - 1);
        alike.find(|&index| self.names.as_bytes()[self.span(index, 0)] == *name)
    }
}

/// The set holds the other vendor's headers, and the macros to define before them.
pub type HeaderSet = u64;

/// A table has the rows for one vendor's names.
#[derive(Clone)]
pub struct Table {
    compiled: &'static Compiled,
    /// These rows are the user's, and win over the built-in ones.
    custom: FxHashMap<Box<[u8]>, Row>,
    /// The shapes cover the built-in names and the user's.
    shapes: Cow<'static, [u64; schema::SHAPE_COUNT]>,
}

impl Table {
    pub fn new(vendor: Vendor) -> Table {
        let compiled = if vendor == Vendor::Cuda { &CUDA } else { &HIP };
        Table { compiled, custom: FxHashMap::default(), shapes: Cow::Borrowed(compiled.shapes) }
    }

    /// These rows map CUDA's libraries to AMD's own in place of the hip* ones.
    pub fn add_roc_rows(&mut self, blas: bool, dnn: bool) {
        let files = [
            (blas, include_str!("../../mappings/roc/rocblas.toml")),
            (dnn, include_str!("../../mappings/roc/miopen.toml")),
        ];
        for (_, text) in files.into_iter().filter(|(is_wanted, _)| *is_wanted) {
            let file: schema::MappingFile = toml::from_str(text).expect("a test reads it");
            let library = file.library.clone();
            let [mut rows, _] = file.into_rows().expect("a test reads it");
            for (name, row) in self.rows().filter(|(_, row)| row.library == library && row.kind != Kind::Field) {
                let help = Some("convert without -roc, to hipBLAS".into());
                let replaced = rows.entry(name.into()).or_insert(Row { none: true, help, ..Row::default() });
                let Row { kind, library, header, signatures, only, .. } = row.clone();
                *replaced = Row { kind, library, header, signatures, only, ..replaced.clone() };
            }
            rows.into_iter().for_each(|(name, row)| self.add(&name, row));
        }
    }

    pub fn add(&mut self, name: &str, row: Row) {
        let (shape, bit) = schema::shape(name.as_bytes());
        self.shapes.to_mut()[shape] |= bit;
        self.custom.insert(name.as_bytes().into(), Row { name: name.into(), ..row });
    }

    #[inline]
    pub fn get(&self, name: &[u8]) -> Option<&Row> {
        if !self.may_have(name) {
            return None;
        }
        self.custom.get(name).or_else(|| self.compiled.find(name).map(|index| self.compiled.row(index)))
    }

    /// Most identifiers fail this quick test, and every row's name passes it.
    #[inline]
    pub fn may_have(&self, name: &[u8]) -> bool {
        let (shape, bit) = schema::shape(name);
        self.shapes[shape] & bit != 0
    }

    /// The rows come in order of name, with the user's last.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &Row)> {
        let built_in = (0..self.compiled.len()).map(|index| (self.compiled.name(index), self.compiled.row(index)));
        let mut custom: Vec<_> =
            self.custom.iter().filter_map(|(name, row)| Some((std::str::from_utf8(name).ok()?, row))).collect();
        custom.sort_by_key(|&(name, _)| name);
        built_in.filter(|(name, _)| !self.custom.contains_key(name.as_bytes())).chain(custom)
    }

    pub fn has_prefix(&self, prefix: &[u8]) -> bool {
        (0..self.compiled.len()).any(|index| self.compiled.name(index).as_bytes().starts_with(prefix))
    }

    /// This finds the row of a name in a namespace, or of a struct's field.
    pub fn member(&self, owner: &[u8], separator: &str, name: &[u8]) -> Option<&Row> {
        self.get_joined([owner, separator.as_bytes(), name])
    }

    /// A header with no row of its own gets that of the folder that it is in.
    pub fn header(&self, name: &[u8]) -> Option<&Row> {
        let folder = || name.iter().position(|&byte| byte == b'/').map(|slash| &name[..=slash]);
        self.exact_header(name).or_else(|| self.exact_header(folder()?))
    }

    pub fn exact_header(&self, name: &[u8]) -> Option<&Row> {
        self.get_joined([b"<", name, b">"])
    }

    fn get_joined(&self, parts: [&[u8]; 3]) -> Option<&Row> {
        let (first, last) = (parts[0].first()?, parts[2].last()?);
        let (shape, bit) = schema::shape_of(*first, *last, parts.iter().map(|part| part.len()).sum());
        (self.shapes[shape] & bit != 0).then(|| self.get(&parts.concat()))?
    }

    /// The set holds just this header of the other vendor's. It is empty if no name needs that header.
    pub fn target_header_set(&self, header: &str) -> HeaderSet {
        self.compiled.target_headers.binary_search(&header).map_or(0, |index| 1 << index)
    }
}

impl Kind {
    /// Code uses an identifier of these kinds by itself.
    pub const NAMES: &[Kind] = &[Kind::Name, Kind::Function, Kind::Type, Kind::Constant, Kind::Macro, Kind::Keyword];
}

impl Row {
    /// This finds the row for a call with this many arguments. `has_type` tells whether the one at an index has a type.
    pub fn for_call(&self, arguments: usize, has_type: impl Fn(usize, &str) -> bool) -> &Row {
        let fits =
            |(position, r#type): &(usize, String)| (1..=arguments).contains(position) && has_type(position - 1, r#type);
        self.calls
            .iter()
            .find(|call| call.args == Some(arguments) && call.given.as_ref().is_none_or(fits))
            .unwrap_or(self)
    }

    pub fn is_plain_rename(&self) -> bool {
        let in_cpp = |adapter: &Adapter| !matches!(adapter, Adapter::Insert { only_in_c: true, .. });
        let is_plain = |row: &Row| row.to == self.to && row.support.is_none() && !row.adapt.iter().any(in_cpp);
        self.to.is_some()
            && is_plain(self)
            && self.calls.iter().all(|call| call.none || call.given.is_some() || is_plain(call))
    }

    pub fn signatures(&self) -> impl Iterator<Item = Signature<'_>> {
        self.signatures.iter().map(|text| Signature::parse(text))
    }
}
