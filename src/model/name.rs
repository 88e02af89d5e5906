//! The model stores and looks up names in these forms.

/// This is an identifier that outlives its file's text.
pub type Name = Box<[u8]>;

/// A key is a name's hash. An outline has every name of a file, and so can't keep their text.
pub type Key = u64;

pub fn key(name: &[u8]) -> Key {
    xxhash_rust::xxh3::xxh3_64(name)
}

/// At most this many earlier declarations of a name are tried for one that is in scope, which keeps time linear.
pub const NEAREST_DECLARATIONS: usize = 64;
