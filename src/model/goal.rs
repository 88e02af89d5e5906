//! A goal says what the code is to build for.

use crate::base::Vendor;
use crate::table::Table;
use crate::table::facts::{ARCH_LEVEL, GpuFamily};
use crate::table::names::Union;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
pub enum Warp {
    /// Keep CUDA's 32 lanes on any AMD GPU
    #[default]
    #[value(name = "32")]
    #[serde(rename = "32")]
    Cuda,
    /// Use the hardware's width, and report what assumes 32
    #[serde(rename = "native")]
    Native,
}

/// The project uses these macros of its own to tell the vendors apart.
#[derive(Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guards {
    pub cuda: Vec<String>,
    pub hip: Vec<String>,
}

#[derive(Clone)]
pub struct Goal {
    pub target: Vendor,
    /// This table has the rows for the names to convert.
    pub table: Table,
    pub target_table: Table,
    /// Only this version of the target's SDK must work. None means that every supported version must.
    pub version: Option<String>,
    /// The code may call gpuport's helpers.
    pub has_helpers: bool,
    /// The source vendor's macros, such as that of its compiler, are defined for the target too.
    pub(super) keeps_source_macros: bool,
    /// An earlier run may have given the source vendor's versions these names. Each comes with its value.
    pub renamed_versions: Vec<(String, i64)>,
    pub warp: Warp,
    /// The code is built for these GPUs.
    pub arch: Vec<String>,
    /// `__CUDA_ARCH__` counts as this value, unless its branch doesn't convert.
    pub level: i64,
    pub guards: Guards,
    /// The lexer picks these identifiers besides those that have rows.
    pub identifiers: &'static Union,
}

impl Goal {
    pub fn new(target: Vendor, identifiers: &'static Union) -> Goal {
        Goal {
            target,
            table: Table::new(target.other()),
            target_table: Table::new(target),
            version: None,
            has_helpers: true,
            keeps_source_macros: false,
            renamed_versions: Vec::new(),
            warp: Warp::Cuda,
            arch: Vec::new(),
            level: ARCH_LEVEL[0].number,
            guards: Guards::default(),
            identifiers,
        }
    }

    /// This is for the model alone, which then takes those macros for defined. Rules can't read it.
    pub fn keep_source_macros(&mut self, keeps: bool) {
        self.keeps_source_macros = keeps;
    }

    pub fn source(&self) -> Vendor {
        self.target.other()
    }

    pub fn has_textures(&self) -> bool {
        self.gpus().all(|gpu| gpu.has_textures)
    }

    /// The result has at least one family.
    pub fn gpus(&self) -> impl Iterator<Item = &'static GpuFamily> {
        let mut named = self.arch.iter().filter_map(|name| self.target.family_of(name)).peekable();
        let default = named.peek().is_none().then(|| self.target.default_family());
        named.chain(default)
    }
}
