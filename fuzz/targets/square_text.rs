//! See `boardless::fuzz::square_text`.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| boardless::fuzz::square_text(data));
