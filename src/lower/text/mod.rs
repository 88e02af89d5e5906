//! What every mode writes with: a rewrite's steps as edits, and the includes that they need.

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

/// The user's choices among ways to write the same thing.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub launch: LaunchStyle,
    /// Helpers stand in the files that call them.
    pub inlines_support: bool,
}

/// Where a file lies in its tree.
#[derive(Default)]
pub struct Site {
    /// The way from its folder to the support files, ending in a slash.
    pub support_path: String,
    /// The way from there to the mode's header.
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
