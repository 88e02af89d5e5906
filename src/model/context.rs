//! What the rest of the tree tells about one file, by who knows it.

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
    /// The vendor's namespaces that any file of the tree opens.
    pub opened_namespaces: &'a [Name],
    /// The project's headers that it includes, by the spelling of the include.
    pub own_headers: FxHashMap<&'a [u8], &'a Role>,
    pub role: Role,
    pub pasted: &'a [PastedPart],
    pub calls: &'a CallGraph,
    pub waiting: Option<&'a Waiting>,
    pub surroundings: Surroundings,
    /// The file as its summary read it, if that was kept.
    pub scanned: Option<&'a Scanned<'a>>,
}

/// From the translation units that it is part of, and the files that it includes.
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
    /// The same for either vendor.
    pub sees_any_sdk: bool,
    /// The target's headers that one of the units needs, and that no converted include gives it.
    pub unmet_needs: HeaderSet,
    /// Kernels of one of the units count on the width of a warp.
    pub uses_warps: bool,
    /// One of the units has a branch for AMD that takes a warp for a wavefront.
    pub has_wavefront_width: bool,
    /// The host of some program of the tree may ask for the compute capability.
    pub tree_reads_capability: bool,
    /// Its program has CUDA's vector types in place of HIP's.
    pub has_cuda_types: bool,
    /// It holds a part of a name that a macro pastes together.
    pub has_pasted_parts: bool,
    /// It has a function or a macro that the GPU runs.
    pub has_device_routines: bool,
    /// Its threads wait for each other, or it has to do with a kernel whose threads do.
    pub has_waits: bool,
    /// These are the values of the facts that rules declare.
    pub(super) facts: [u16; 16],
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
    /// The older architecture that the gates of the run's files have the tree count as.
    pub arch: Option<i64>,
    /// The functions and macros that take a warp for a wavefront, in headers that the run leaves as they are.
    pub wavefront_functions: Arc<FxHashSet<Key>>,
    /// The name of the neutral header that the file must go through.
    pub neutral_header: Option<String>,
    /// The project's headers that get new names, by the spelling of the include.
    pub renamed_includes: FxHashSet<Name>,
    /// Files are converted one at a time, so those that include this one may be the target's by now.
    pub includers_may_be_converted: bool,
}
