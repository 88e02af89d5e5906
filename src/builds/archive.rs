//! A tree keeps its toolkit in a few archives of text, which `with-*` unpacks outside the tree. So no build finds the
//! stand-in's headers by a search, and no formatter or `clean` rule takes its files for the project's.

use crate::base::Vendor;
use std::collections::BTreeMap;

/// Both maps give each file's text by its path from the folder of support files.
pub fn packed(files: BTreeMap<String, String>, source: Vendor) -> BTreeMap<String, String> {
    let (target, entry) = (source.other().key(), format!("with-{}", source.other().key()));
    let for_target = |text: &str| text.replace("@TARGET@", target);
    let mut kept = BTreeMap::from([
        (format!("{entry}.cmake"), for_target(include_str!("../../support/toolkit/with.cmake"))),
        (format!("toolkit/bin/{}", source.compiler()), for_target(include_str!("../../support/toolkit/entry"))),
        (".gitignore".into(), super::toolkit::NOTHING_IGNORED.into()),
        (".gitattributes".into(), ATTRIBUTES.into()),
    ]);
    for (path, text) in files {
        let archive = match path.rsplit_once('/') {
            _ if path == entry => {
                kept.insert(path, text);
                continue;
            }
            None => "toolkit/include/helpers.txt",
            Some(_) if path.starts_with("toolkit/include/") => "toolkit/include/headers.txt",
            Some(_) => "toolkit/programs.txt",
        };
        let archive = kept.entry(archive.into()).or_default();
        *archive += &format!("@{} {path}\n", if text.starts_with("#!") { "program" } else { "file" });
        // A hook for whitespace must find nothing to change.
        archive.extend(text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]));
    }
    kept
}

const ATTRIBUTES: &str = "# A shell takes no other line ends, and a reviewer needn't read the archives.\nwith-* text eol=lf\ntoolkit/** text eol=lf linguist-generated\n";
