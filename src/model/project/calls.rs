//! Where a project calls a macro. Only the files that may do so are read again, and only those that do are lexed.

use super::{Project, Reader};
use crate::model::Name;
use crate::syntax::{Lexed, Source, before};
use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A file, and a token of it.
type Place = (usize, usize);

/// Its text and its tokens.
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

    /// In order.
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
