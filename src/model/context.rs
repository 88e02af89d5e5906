//! A context holds what the rest of the tree tells about one file, grouped by where that knowledge comes from.

use super::Message;
use super::calls::CallGraph;
use super::closure::IncludeClosure;
use super::name::{Key, Name};
use super::remedies::Waiting;
use super::scan::Scanned;
use crate::table::HeaderSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

pub struct Context<'a> {
    pub file: usize,
    pub closure: IncludeClosure<'a>,
    /// Some file of the tree opens each of these namespaces of the vendor.
    pub opened_namespaces: &'a [Name],
    /// This maps the spelling of each include of a project header to that header's role.
    pub own_headers: FxHashMap<&'a [u8], &'a Role>,
    pub role: Role,
    pub pasted: &'a [PastedPart],
    pub calls: &'a CallGraph,
    pub waiting: Option<&'a Waiting>,
    pub surroundings: Surroundings,
    /// This is the file as its summary read it, or None if that wasn't kept.
    pub scanned: Option<&'a Scanned<'a>>,
}

/// A file's role follows from the translation units that it is part of, and from the files that it includes.
#[derive(Clone, Copy, Default)]
pub struct Role {
    pub is_included: bool,
    /// A file includes it inside a namespace, a class or a function.
    pub is_nested: bool,
    /// It is a C file, or one includes it.
    pub is_compiled_as_c: bool,
    /// It is for the GPU compiler, or such a file includes it.
    pub is_in_gpu_unit: bool,
    /// It is C++ with no device code, or such a file includes it.
    pub is_in_host_unit: bool,
    pub already_ported: Evidence,
    /// It has device code, or includes a file that has.
    pub sees_device_code: bool,
    /// It includes a header of the source vendor, however indirectly.
    pub sees_source_sdk: bool,
    pub sees_any_sdk: bool,
    /// One of its translation units needs these headers of the target, and no converted include provides them.
    pub unmet_needs: HeaderSet,
    /// Kernels of one of its translation units count on the width of a warp.
    pub uses_warps: bool,
    /// One of its translation units has a branch for AMD that takes a warp for a wavefront.
    pub has_wavefront_width: bool,
    /// The host of some program of the tree may ask for the compute capability.
    pub tree_reads_capability: bool,
    /// Its program has CUDA's vector types in place of HIP's.
    pub has_cuda_types: bool,
    pub has_pasted_parts: bool,
    pub has_device_routines: bool,
    /// Its threads wait for each other, or it has to do with a kernel whose threads do.
    pub has_waits: bool,
    /// These are the values of the facts that rules declare.
    pub(super) facts: [u16; 16],
}

/// This tells what shows that a file is written for the target. Its kernels then look much like the source vendor's,
/// but have the target's meaning.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Evidence {
    #[default]
    None,
    /// The file itself shows it, or a file that it includes does.
    Own,
    Includers,
}

/// A macro, in any file, pastes these bytes of the file into a vendor's name.
#[derive(Clone)]
pub struct PastedPart {
    pub span: Range<usize>,
    pub verdict: PasteVerdict,
}

#[derive(Clone)]
pub enum PasteVerdict {
    /// The part is the prefix of `names`, and `new` is the prefix of their counterparts.
    Prefix { new: String, names: Vec<String> },
    /// The part is a vendor's prefix in a macro that has no use to check it against.
    UnusedPrefix { new: String },
    /// The part starts both the vendor's names and the project's.
    MixedPrefix,
    /// The part starts more names than this limit allows.
    PastLimit(usize),
    /// The part ends a name whose counterpart differs after the prefix too. `new` is None if no replacement gives that.
    Rest { name: String, new: Option<String> },
}

/// These facts come from outside the sources: from the build files, the settings and the run's other files.
#[derive(Default)]
pub struct Surroundings {
    /// A compiler has said these of the file.
    pub messages: Vec<Message>,
    /// The file gets its repairs, and no other change.
    pub is_only_repaired: bool,
    /// The preprocessor has made these string literals of the text of each `asm` statement that starts at an offset.
    pub assembly_texts: FxHashMap<usize, Vec<Vec<String>>>,
    pub block_sizes: BlockSizes,
    /// Only one translation unit was read, so the rest of its program may do anything.
    pub is_one_unit: bool,
    /// A build file at or above its folder may make relocatable device code.
    pub is_separable: bool,
    /// Such a file may ask for fast maths.
    pub has_fast_math: bool,
    /// The architecture tests in the run's files make the tree count as this older architecture.
    pub arch: Option<i64>,
    /// These functions and macros take a warp for a wavefront, and are in headers that the run leaves as they are.
    pub wavefront_functions: Arc<FxHashSet<Key>>,
    /// The file must go through the neutral header of this name.
    pub neutral_header: Option<String>,
    /// These includes, as they are spelled, name project headers that get new names.
    pub renamed_includes: FxHashSet<Name>,
    /// Files are converted one at a time, so those that include this one may already be the target's.
    pub includers_may_be_converted: bool,
}

/// A compiler can tell the size of a kernel's largest block. A kernel is known by the offset of its `__global__`.
#[derive(Clone, Default)]
pub enum BlockSizes {
    #[default]
    Unknown,
    /// The text is for the compilation that tells.
    Asked,
    Known(FxHashMap<usize, i64>),
}
