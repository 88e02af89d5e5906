//! The porting estimate says how much of a tree converts, and where the rest is.

use super::{counted, tally};
use crate::base::{Diagnostic, Severity, printable};
use serde::Serialize;
use std::io::{self, Write};

#[derive(Serialize)]
pub struct Count {
    pub name: String,
    pub count: usize,
}

#[derive(Serialize)]
pub struct Statistics {
    pub files: usize,
    /// This many uses of the API convert.
    pub converted: usize,
    /// This many errors are left to fix by hand.
    pub remaining: usize,
    pub percent_converted: f64,
    /// Both lists count errors and warnings.
    pub by_rule: Vec<Count>,
    pub by_file: Vec<Count>,
}

impl Statistics {
    pub fn new(files: usize, converted: usize, diagnostics: &[Diagnostic]) -> Statistics {
        let remaining = diagnostics.iter().filter(|found| found.severity == Severity::Error).count();
        let counts = |key: fn(&Diagnostic) -> &str| {
            let keys = diagnostics.iter().filter(|found| found.severity != Severity::Note).map(key);
            tally(keys).into_iter().map(|(name, count)| Count { name: name.into(), count }).collect()
        };
        // The share is rounded down, so 100 means that nothing remains.
        let percent_converted =
            if remaining == 0 { 100.0 } else { (converted * 1000 / (converted + remaining)) as f64 / 10.0 };
        Statistics {
            files,
            converted,
            remaining,
            percent_converted,
            by_rule: counts(|found| found.rule),
            by_file: counts(|found| &found.path),
        }
    }

    pub fn headline(&self) -> String {
        let uses = counted(self.converted + self.remaining, "API use");
        format!(
            "{:.1}% converts: {} of {uses} in {}",
            self.percent_converted,
            self.converted,
            counted(self.files, "file")
        )
    }

    pub fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.headline())?;
        for (title, counts) in
            [("rule", &self.by_rule), ("file", &self.by_file)].into_iter().filter(|(_, counts)| !counts.is_empty())
        {
            writeln!(out, "\nErrors and warnings by {title}:")?;
            counts.iter().try_for_each(|Count { name, count }| writeln!(out, "{count:>7}  {}", printable(name)))?;
        }
        Ok(())
    }
}
