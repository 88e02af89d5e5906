//! Some files stay in memory from their summary until their analysis, and so are read and lexed once.

use crate::model::scan::{Scan, Scanned};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// This suits about 12 MB of sources. The rest of a larger tree is read again, so that memory doesn't grow with it.
const MOST_BYTES: usize = 48 << 20;

pub struct Kept<'a> {
    files: Vec<OnceLock<Box<Scanned<'a>>>>,
    bytes: AtomicUsize,
}

impl<'a> Kept<'a> {
    pub fn new(count: usize) -> Kept<'a> {
        Kept { files: (0..count).map(|_| OnceLock::new()).collect(), bytes: AtomicUsize::new(0) }
    }

    pub fn offer(&self, file: usize, text: Vec<u8>, scan: &Scan<'a>) {
        let size = text.len() + scan.lexed.bytes_held();
        let add = |held: usize| Some(held + size).filter(|&all| all <= MOST_BYTES);
        if self.bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok() {
            // A copy has no room to spare.
            self.files[file].get_or_init(|| Box::new(Scanned { text, scan: scan.clone() }));
        }
    }

    pub fn into_files(self) -> Vec<Option<Box<Scanned<'a>>>> {
        self.files.into_iter().map(OnceLock::into_inner).collect()
    }
}
