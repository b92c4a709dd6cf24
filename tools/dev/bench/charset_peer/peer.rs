//! Each function converts all of its input into the caller's buffer, and returns the size written.

use encoding_rs::{CoderResult, Encoding};
use std::ffi::{c_char, CStr};
use std::slice;

unsafe fn encoding_for(label: *const c_char) -> &'static Encoding {
    Encoding::for_label(CStr::from_ptr(label).to_bytes()).expect("a known label")
}

#[no_mangle]
pub unsafe extern "C" fn decode(
    label: *const c_char,
    bytes: *const u8,
    size: usize,
    out: *mut u8,
    room: usize,
) -> usize {
    let mut decoder = encoding_for(label).new_decoder_without_bom_handling();
    let bytes = slice::from_raw_parts(bytes, size);
    let (result, _, written, _) =
        decoder.decode_to_utf8(bytes, slice::from_raw_parts_mut(out, room), true);
    assert_eq!(result, CoderResult::InputEmpty);
    written
}

/// Trusts the text to be UTF-8, which escpipe checks.
#[no_mangle]
pub unsafe extern "C" fn encode(
    label: *const c_char,
    text: *const u8,
    size: usize,
    out: *mut u8,
    room: usize,
) -> usize {
    let mut encoder = encoding_for(label).new_encoder();
    let text = std::str::from_utf8_unchecked(slice::from_raw_parts(text, size));
    let (result, _, written, _) =
        encoder.encode_from_utf8(text, slice::from_raw_parts_mut(out, room), true);
    assert_eq!(result, CoderResult::InputEmpty);
    written
}
