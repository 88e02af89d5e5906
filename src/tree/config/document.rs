//! This module reads a file that the user wrote, and names the line of a mistake in it.

use crate::base::{Failure, OnFile, Result, suggestion};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub struct Document {
    path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Document> {
        let bytes = fs::read(path).on_file("read", path)?;
        if bytes.contains(&0) {
            return Err(Failure::Refused(format!(
                "{}:1: the file is in UTF-16 or is binary\n  help: save it as UTF-8",
                path.display()
            )));
        }
        Ok(Document {
            path: path.into(),
            text: String::from_utf8_lossy(&bytes[crate::base::bom_length(&bytes)..]).into(),
        })
    }

    pub fn empty(path: &Path) -> Document {
        Document { path: path.into(), text: String::new() }
    }

    pub fn mistake_on_line(&self, line: usize, message: &str, help: &str) -> Failure {
        Failure::Refused(format!("{}:{line}: {message}\n  help: {help}", self.path.display()))
    }

    pub fn mistake(&self, span: Range<usize>, message: &str, help: &str) -> Failure {
        self.mistake_on_line(
            self.text.as_bytes()[..span.start].iter().filter(|&&byte| byte == b'\n').count() + 1,
            message,
            help,
        )
    }

    pub fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            // serde quotes the unknown word first, and then the ones that it knows.
            let mut quoted = error.message().split('`').skip(1).step_by(2);
            let near = quoted
                .next()
                .filter(|_| error.message().starts_with("unknown"))
                .and_then(|word| suggestion(word, quoted));
            let help = near.unwrap_or("correct this line: docs/configuration.md has the format".into());
            self.mistake(error.span().unwrap_or(0..0), error.message(), &help)
        })
    }
}
