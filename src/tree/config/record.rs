//! A record notes in `gpuport.toml` how a tree was made, so that later runs repeat its options.

use super::FILE_NAME;
use crate::base::{Result, bom_length, newline, refuse};
use crate::tree::output::Change;
use crate::tree::output::files::read_if_present;
use std::path::Path;
use toml_edit::{Array, DocumentMut, Item, Value};

#[derive(Clone, Default)]
pub struct Record {
    pub texts: Vec<(&'static str, String)>,
    /// Each list replaces the one that the file has.
    pub lists: Vec<(&'static str, Vec<String>)>,
}

impl Record {
    /// The result is None if the folder's `gpuport.toml` already has all of the options.
    pub fn change(&self, folder: &Path) -> Result<Option<Change>> {
        let path = folder.join(FILE_NAME);
        let before = read_if_present(&path)?;
        let old = before.as_deref().unwrap_or(b"version = 1\n");
        let (bom, text) = old.split_at(bom_length(old));
        let parsed = str::from_utf8(text).ok().and_then(|text| text.parse::<DocumentMut>().ok());
        let Some(mut document) = parsed.filter(|_| !path.is_symlink()) else {
            return refuse(format!("{} can't record this run: make it a plain file in UTF-8", path.display()));
        };
        let lists = self.lists.iter().map(|(key, list)| (*key, Value::from(Array::from_iter(list))));
        let mut is_changed = false;
        for (key, mut value) in self.texts.iter().map(|(key, text)| (*key, Value::from(text))).chain(lists) {
            let existing = document.get(key).and_then(Item::as_value);
            if existing.is_none_or(|existing| texts_of(existing) != texts_of(&value)) {
                existing.into_iter().for_each(|existing| *value.decor_mut() = existing.decor().clone());
                (document[key], is_changed) = (Item::Value(value), true);
            }
        }
        let after = [bom, document.to_string().replace("\r\n", "\n").replace('\n', newline(old)).as_bytes()].concat();
        Ok(is_changed.then(|| Change::whole_file(path, before, after)))
    }
}

fn texts_of(value: &Value) -> Vec<&str> {
    value.as_array().map_or(Vec::from_iter(value.as_str()), |list| list.iter().filter_map(Value::as_str).collect())
}
