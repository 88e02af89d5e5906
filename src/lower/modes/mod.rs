//! The outputs, one to a file.

mod bridged;
mod neutral;
mod one_vendor;

pub use bridged::Bridged;
pub use one_vendor::OneVendor;

use crate::base::Vendor;
use crate::base::failure::{Result, refuse};
use crate::lower::header::Style;
use crate::lower::text::Draft;
use crate::rules::Rewrite;
use std::sync::Arc;

pub trait Mode: Send + Sync {
    /// Writes a rewrite, writes something else for it, or reports it.
    fn lower<'a>(&self, rewrite: Rewrite<'a>, draft: &mut Draft<'a>);

    /// Runs after a file's last rewrite.
    fn finish(&self, _: &mut Draft) {}

    /// Whether code that is written for the target stays as it is.
    fn leaves_ported_code(&self) -> bool {
        false
    }

    fn ports_builds(&self) -> bool {
        false
    }

    /// The header that converted sources include, at the tree's root.
    fn header(&self) -> Option<HeaderPlan<'_>> {
        None
    }
}

pub struct HeaderPlan<'a> {
    pub file_name: String,
    pub style: Style,
    pub stem: &'a str,
    /// The command that writes it again.
    pub command: String,
}

/// What `convert --to` takes.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Destination {
    /// NVIDIA's CUDA
    Cuda,
    /// AMD's HIP
    Hip,
    /// Names that start with --prefix, and a header that builds them for both
    Neutral,
}

/// What else the user asked of a conversion.
pub struct Request<'a> {
    pub prefix: &'a str,
    /// Files get new extensions, or launches another form.
    pub restyles: bool,
    /// Finds the vendor that the tree is written for. None without a tree.
    pub written_for: Option<&'a dyn Fn() -> Vendor>,
}

impl Destination {
    /// The vendor that rules aim at, and the mode.
    pub fn choose(self, request: &Request) -> Result<(Vendor, Arc<dyn Mode>)> {
        Ok(match (self, request.written_for) {
            (Destination::Cuda, _) => (Vendor::Cuda, Arc::new(OneVendor)),
            (Destination::Hip, _) => (Vendor::Hip, Arc::new(OneVendor)),
            (Destination::Neutral, Some(written_for)) if !request.restyles => {
                (written_for().other(), Arc::new(neutral::Neutral { prefix: request.prefix.into() }))
            }
            (Destination::Neutral, _) => {
                return refuse("--to neutral needs files, and takes neither --rename nor --launch");
            }
        })
    }
}
