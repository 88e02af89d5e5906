//! A build file's port depends on its surroundings as well as on its own text.

use crate::lower::text::BuildNeeds;

#[derive(Default)]
pub struct Surroundings<'a> {
    /// The file includes these makefiles, or they include it.
    pub related: Vec<&'a [u8]>,
    /// The sources at and under the file's folder have these needs.
    pub needs: BuildNeeds,
    /// This path leads from the file's folder to the support files, and ends in a slash.
    pub support_path: String,
    /// A folder above has a CMakeLists.txt.
    pub is_nested: bool,
}
