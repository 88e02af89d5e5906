//! The system tells which files a build opens, whichever compiler it runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub struct Reads {
    /// A file that can't be watched counts as read.
    unwatched: Vec<PathBuf>,
    watched: BTreeMap<i32, PathBuf>,
    #[cfg(target_os = "linux")]
    queue: Option<rustix::fd::OwnedFd>,
}

#[cfg(target_os = "linux")]
impl Reads {
    pub fn watch(paths: impl Iterator<Item = PathBuf>) -> Reads {
        use rustix::fs::inotify::{CreateFlags, WatchFlags, add_watch, init};
        let queue = init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok();
        let (mut unwatched, mut watched) = (Vec::new(), BTreeMap::new());
        // Each watch gives two events, and the system's queue holds 16,384.
        for path in BTreeSet::from_iter(paths) {
            let add = |queue| add_watch(queue, &path, WatchFlags::OPEN | WatchFlags::ONESHOT).ok();
            match queue.as_ref().filter(|_| watched.len() < 8000).and_then(add) {
                Some(number) => unwatched.extend(watched.insert(number, path)),
                None => unwatched.push(path),
            }
        }
        Reads { unwatched, watched, queue }
    }

    pub fn finish(mut self) -> Vec<PathBuf> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
        if let Some(queue) = &self.queue {
            let mut events = rustix::fs::inotify::Reader::new(queue, &mut buffer);
            while let Ok(event) = events.next() {
                self.unwatched.extend(self.watched.remove(&event.wd()));
            }
        }
        self.unwatched
    }
}

#[cfg(not(target_os = "linux"))]
impl Reads {
    pub fn watch(paths: impl Iterator<Item = PathBuf>) -> Reads {
        Reads { unwatched: paths.collect(), watched: BTreeMap::new() }
    }

    pub fn finish(self) -> Vec<PathBuf> {
        self.unwatched
    }
}
