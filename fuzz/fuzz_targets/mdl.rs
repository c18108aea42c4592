#![no_main]

libfuzzer_sys::fuzz_target!(|rest: &[u8]| halflight_fuzz::model("a.mdl", b"IDPO\x06\0\0\0", rest));
