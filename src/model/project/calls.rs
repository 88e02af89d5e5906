//! This module finds a macro's calls. It reads again only the files that may have one, and lexes only those that do.

use super::{Project, Reader};
use crate::model::Name;
use crate::syntax::{Lexed, Source, before};
use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A place is the index of a file and the index of a token in it.
type Place = (usize, usize);

type File = (Vec<u8>, OnceCell<Lexed>);

pub struct Calls<'a> {
    project: &'a Project<'a>,
    read: Reader<'a>,
    files: Vec<OnceCell<Box<File>>>,
    by_name: RefCell<FxHashMap<Name, Rc<[Place]>>>,
}

impl<'a> Calls<'a> {
    pub fn new(project: &'a Project<'a>, read: Reader<'a>) -> Calls<'a> {
        let files = project.files.iter().map(|_| OnceCell::new()).collect();
        Calls { project, read, files, by_name: RefCell::default() }
    }

    fn file(&self, file: usize) -> &File {
        self.files[file].get_or_init(|| Box::new(((self.read)(file), OnceCell::new())))
    }

    pub fn source(&self, file: usize) -> Source<'_> {
        let (text, lexed) = self.file(file);
        Source::new(text, lexed.get_or_init(|| Lexed::new(text)))
    }

    /// The places are in order.
    pub fn of(&self, name: &[u8]) -> Rc<[Place]> {
        let find = || {
            let may_call = |&file: &usize| {
                self.project.summaries[file].called.may_have(name) && self.file(file).0.contains_str(name)
            };
            let mut places = Vec::new();
            for file in (0..self.files.len()).filter(may_call) {
                let source = self.source(file);
                let is_call = |&at: &usize| source.is(at + 1, b'(') && source.spelling(before(at)) != b"define";
                places.extend(source.places_of(name).filter(is_call).map(|at| (file, at)));
            }
            places.into()
        };
        self.by_name.borrow_mut().entry(name.into()).or_insert_with(find).clone()
    }
}
