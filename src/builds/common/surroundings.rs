//! What a build file's port depends on, besides its own text.

use crate::lower::text::BuildNeeds;

#[derive(Default)]
pub struct Surroundings<'a> {
    /// The makefiles that it includes, and those that include it.
    pub related: Vec<&'a [u8]>,
    /// What the sources at and under its folder need.
    pub needs: BuildNeeds,
    /// The way from its folder to the support files, ending in a slash.
    pub support_path: String,
    /// A folder above has a CMakeLists.txt.
    pub is_nested: bool,
}
