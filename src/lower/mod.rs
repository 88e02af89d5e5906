//! How rewrites become text.

pub mod header;
pub mod options;
