//! This module detects which vendor a file is written for.

use crate::base::Vendor;
use crate::model::project::map_files;
use crate::model::{Use, find_uses};
use crate::syntax::{Lexed, Source};
use crate::table::names::{BUILD_MARKS, BUILTINS};
use crate::table::{Kind, Table};
use crate::tree::walk::Tree;
use std::collections::BTreeMap;

/// The result is the number of CUDA's own names in a text, less the number of HIP's.
fn lean(text: &[u8]) -> isize {
    let (cuda, hip) = (Table::new(Vendor::Cuda), Table::new(Vendor::Hip));
    let lexed = Lexed::new(text);
    let words = lexed.pick(text, |word| cuda.may_have(word) | hip.may_have(word) | word.starts_with(b"__"));
    let source = Source::new(text, &lexed);
    let count = |vendor: Vendor, table: &Table| {
        let is_own = |used: &Use| {
            !matches!(used.row.kind, Kind::Field | Kind::Keyword)
                && (used.is_renamed() || used.row.to.is_none() && used.is_distinctive())
                && !used.name().starts_with(b"__")
        };
        let builtins = words.iter().filter(|&&at| BUILTINS.of(vendor).has(source.spelling(at))).count();
        (find_uses(&source, words.iter().copied(), table).filter(is_own).count() + builtins) as isize
    };
    count(Vendor::Cuda, &cuda) - count(Vendor::Hip, &hip)
}

fn lean_of(tree: &Tree, file: usize) -> isize {
    let path = &tree.files[file].path;
    if tree.files[file].is_odd {
        return 0;
    }
    let text = crate::tree::walk::read(path).unwrap_or_default();
    if crate::base::unreadable::check(&text).is_some() || crate::base::generated::is_generated(&text) {
        return 0;
    }
    let is_named_for_hip = crate::base::renamed(path.as_os_str().as_encoded_bytes(), Vendor::Cuda).is_some();
    2 * lean(&text) - isize::from(is_named_for_hip)
}

fn vendor_of(lean: isize) -> Vendor {
    if lean < 0 { Vendor::Hip } else { Vendor::Cuda }
}

pub fn main_vendor(tree: &Tree) -> Vendor {
    vendor_of(map_files(&Vec::from_iter(tree.sources.keys().copied()), |file| lean_of(tree, file)).iter().sum())
}

/// A source with neither vendor's names goes with the others of its folder, or of the folders above.
pub fn vendors(tree: &Tree) -> BTreeMap<usize, Vendor> {
    let sources = Vec::from_iter(tree.sources.keys().copied());
    let mut leans: BTreeMap<_, _> =
        sources.iter().copied().zip(map_files(&sources, |file| lean_of(tree, file))).collect();
    let mut folders = BTreeMap::new();
    let mut vendor = |file: usize| {
        let own = leans[&file];
        let within_program = tree.files[file]
            .path
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(&tree.files[file].program));
        let mut around = within_program.map(|folder| {
            *folders.entry(folder).or_insert_with(|| {
                let start = folder.join("");
                let first = tree.files.partition_point(|other| other.path.as_os_str() < start.as_os_str());
                let inside = (first..tree.files.len())
                    .take_while(|&other| tree.files[other].path.starts_with(folder))
                    .filter(|&other| !tree.files[other].is_odd)
                    .take(MOST_NEIGHBOURS);
                inside.map(|other| *leans.entry(other).or_insert_with(|| lean_of(tree, other))).sum::<isize>()
            })
        });
        vendor_of(if own != 0 { own } else { around.find(|&lean| lean != 0).unwrap_or(0) })
    };
    sources.iter().map(|&file| (file, vendor(file))).collect()
}

const MOST_NEIGHBOURS: usize = 100;

pub fn build_vendor(text: &[u8]) -> Vendor {
    let count = |vendor| {
        BUILD_MARKS.of(vendor).spellings.iter().map(|mark| memchr::memmem::find_iter(text, mark).count()).sum::<usize>()
    };
    vendor_of(count(Vendor::Cuda) as isize - count(Vendor::Hip) as isize)
}

/// This is a quick test that every file passes which has the vendor's names or assembly.
pub fn may_name(tree: &Tree, file: usize, vendor: Vendor) -> bool {
    let text = crate::tree::walk::read(&tree.files[file].path).unwrap_or_default();
    let marks: &[&str] =
        vendor.pick(&["cuda", "CUDA", "cublas", "cudnn", "asm"], &["hip/", " hip", "__builtin_amdgcn"]);
    marks.iter().any(|mark| memchr::memmem::find(&text, mark.as_bytes()).is_some())
}
