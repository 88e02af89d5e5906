//! What the rest of the tree tells about one file, by who knows it.

use crate::base::language::Language;
use crate::syntax::declarations::Declared;
use crate::table::HeaderSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub type Name = Box<[u8]>;

pub struct Context<'a> {
    pub file: usize,
    pub names: VisibleNames,
    pub included: Included,
    pub role: Role,
    pub pasted: &'a [PastedPart],
    pub surroundings: Surroundings,
}

/// From the declarations that the file can see.
#[derive(Default)]
pub struct VisibleNames {
    pub own: FxHashMap<Name, Vec<OwnName>>,
    /// Variables, members, functions and aliases of a vendor's type, each with the type's name.
    pub typed: FxHashMap<Name, Name>,
    pub namespace_aliases: FxHashMap<Name, Name>,
    pub open_namespaces: FxHashSet<Name>,
}

/// A name that has a row, and that the project declares outside any function.
#[derive(Clone, Debug)]
pub struct OwnName {
    pub file: usize,
    pub at: usize,
    pub what: Declared,
    pub owner: Option<Name>,
    pub is_member: bool,
}

/// From the files that it includes.
#[derive(Default)]
pub struct Included {
    /// The project's headers, by the spelling of the include.
    pub own_headers: FxHashMap<Name, Role>,
    /// The source vendor's headers and libraries, however indirectly.
    pub vendor_headers: FxHashSet<String>,
    pub libraries: FxHashSet<String>,
    /// It has device code, or includes a file that has.
    pub has_device_code: bool,
    /// It includes a header of either vendor, however indirectly.
    pub has_any_sdk: bool,
}

impl Included {
    pub fn has_header(&self, header: &str, language: Language) -> bool {
        self.vendor_headers.contains(header) || language == Language::Kernel && header == "cuda_runtime.h"
    }
}

/// From the translation units that it is part of.
#[derive(Clone, Copy, Default)]
pub struct Role {
    pub is_included: bool,
    /// A file includes it inside a namespace, a class or a function.
    pub is_nested: bool,
    /// It is a C file, or one includes it.
    pub is_compiled_as_c: bool,
    /// It is for the GPU compiler, or such a file includes it.
    pub is_in_gpu_unit: bool,
    pub already_ported: Evidence,
    /// Once converted, it includes the target's runtime.
    pub brings_runtime: bool,
    /// How much it counts on the runtime before anything that it includes has brought that.
    pub runtime_need: u8,
    /// The target's headers that one of the units needs, and that no converted include gives it.
    pub unmet_needs: HeaderSet,
    /// Kernels of one of the units count on the width of a warp.
    pub uses_warps: bool,
    /// Those of any file of the tree may.
    pub tree_uses_warps: bool,
    /// One of the units needs the support header's cooperative groups.
    pub uses_warp_groups: bool,
    /// It holds a part of a name that a macro pastes together.
    pub has_pasted_parts: bool,
}

/// What shows that a file is written for the target. Its kernels then spell much as the source vendor's do, and mean
/// the target's.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Evidence {
    #[default]
    None,
    /// The file, or one that it includes.
    Own,
    Includers,
}

/// Some bytes of the file that a macro, in any file, pastes into a vendor's name.
#[derive(Clone)]
pub struct PastedPart {
    pub span: Range<usize>,
    pub verdict: PasteVerdict,
}

#[derive(Clone)]
pub enum PasteVerdict {
    /// The start of these names, and the start of their counterparts.
    Prefix { new: String, names: Vec<String> },
    /// A vendor's prefix in a macro that has no use to check it against.
    UnusedPrefix { new: String },
    /// The start of both the vendor's names and the project's.
    MixedPrefix,
    /// The start of more names than this limit.
    PastLimit(usize),
    /// The rest of a name whose counterpart differs after the prefix too. None if no text in its place gives that.
    Rest { name: String, new: Option<String> },
}

/// From outside the sources: the build files, the settings and the run's other files.
#[derive(Default)]
pub struct Surroundings {
    /// A build file at or above its folder may make relocatable device code.
    pub is_separable: bool,
    /// The name of the neutral header that the file must go through.
    pub neutral_header: Option<String>,
    /// The project's headers that get new names, by the spelling of the include.
    pub renamed_includes: FxHashSet<Name>,
    /// Files are converted one at a time, so those that include this one may be the target's by now.
    pub includers_may_be_converted: bool,
}
