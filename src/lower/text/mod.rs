//! Every mode writes through this module, which turns a rewrite's steps into edits and adds the includes they need.

mod copies;
mod draft;
mod includes;
mod launches;
mod needs;
mod placement;
mod spelling;
mod steps;

pub use draft::Draft;
pub use needs::BuildNeeds;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LaunchStyle {
    /// Keep kernel<<<...>>>(...), which hipcc takes
    #[default]
    Chevrons,
    /// Write hipLaunchKernelGGL(kernel, ...)
    Ggl,
}

#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub launch: LaunchStyle,
    /// Helpers stand in the files that call them.
    pub inlines_support: bool,
}

#[derive(Default)]
pub struct Site {
    /// This path leads from the file's folder to the support files, and ends in a slash.
    pub support_path: String,
    /// This path leads from the file's folder to the mode's header.
    pub header_path: String,
    /// That header holds the libraries' names too.
    pub has_whole_header: bool,
}

#[derive(Clone, Copy)]
pub enum Spelling<'a> {
    Target,
    /// The sources keep their own vendor's names.
    Source,
    /// The names start with this prefix.
    Neutral(&'a str),
}
