//! `.ltl` files and BoSy's JSON, in the same way as TLSF.
#![no_main]

use ltlsp_syntax::Language;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    ltlsp_fuzz::specification(if bytes.starts_with(b"{") { Language::Bosy } else { Language::Ltl }, bytes);
});
