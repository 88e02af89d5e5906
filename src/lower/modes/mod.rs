//! Each output mode has a file of its own.

mod both;
mod bridged;
mod mode;
mod neutral;
mod one_vendor;

pub use both::Both;
pub use bridged::Bridged;
pub use mode::{Builds, HeaderPlan, Mode};
pub use one_vendor::OneVendor;

use crate::base::{Result, Vendor, refuse};
use std::sync::Arc;

/// What `convert --to` takes.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Destination {
    /// NVIDIA's CUDA
    Cuda,
    /// AMD's HIP
    Hip,
    /// Both vendors, from the same sources and builds, through a stand-in toolkit
    Both,
    /// Names that start with --prefix, and a header that builds them for both
    Neutral,
}

pub struct Request<'a> {
    pub prefix: &'a str,
    /// The neutral header has this path from the root of the tree.
    pub header: &'a str,
    /// Files get new extensions, or launches another form.
    pub restyles: bool,
    /// The builds are treated this way if the destination is one vendor.
    pub builds: Builds,
    /// The function finds the vendor that the tree is written for. It is None without a tree.
    pub written_for: Option<&'a dyn Fn() -> Vendor>,
}

impl Destination {
    /// The key is the spelling on the command line and in files.
    pub fn key(self) -> &'static str {
        self.vendor().map_or(if self == Destination::Both { "both" } else { "neutral" }, Vendor::key)
    }

    pub fn vendor(self) -> Option<Vendor> {
        Vendor::BOTH.into_iter().find(|vendor| vendor.pick(Destination::Cuda, Destination::Hip) == self)
    }

    /// The result is the vendor that rules aim at, and the mode.
    pub fn choose(self, request: &Request) -> Result<(Vendor, Arc<dyn Mode>)> {
        Ok(match (self, request.written_for) {
            (Destination::Cuda, _) => (Vendor::Cuda, Arc::new(OneVendor(request.builds))),
            (Destination::Hip, _) => (Vendor::Hip, Arc::new(OneVendor(request.builds))),
            (Destination::Neutral, Some(written_for)) if !request.restyles => (
                written_for().other(),
                Arc::new(neutral::Neutral { prefix: request.prefix.into(), header: request.header.into() }),
            ),
            (Destination::Both, Some(written_for)) if !request.restyles => {
                (written_for().other(), Arc::new(Both::shared()))
            }
            _ => {
                return refuse(format!("--to {} needs files, and takes neither --rename nor --launch", self.key()));
            }
        })
    }
}

/// A tree with a toolkit of these contents was converted in this mode.
pub fn of_toolkit(contents: &super::toolkit::Contents) -> Arc<dyn Mode> {
    if contents.is_for_builds { Arc::new(OneVendor(Builds::Redirected)) } else { Arc::new(Both::shared()) }
}
