//! What nuXmv or NuSMV prints.
#![no_main]

use std::path::Path;

use ltlsp_verify::outside::{Program, read_verdict};

/// The most bytes of a message that may reach the user.
const LONGEST: usize = 5000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let output = String::from_utf8_lossy(bytes);
    let banner = Program::from_banner(Path::new("checker"), &output);
    is_fit_to_show(&banner.map_or_else(|failure| failure.to_string(), |program| program.to_string()));
    match read_verdict(&output) {
        Ok(holds) => {
            let states =
                |line: &str| line.contains("specification") && line.trim_end().ends_with(&format!(" is {holds}"));
            assert!(output.lines().any(states), "a verdict is stated");
            assert!(read_verdict(&format!("{output}\n{output}")).is_err(), "two verdicts are none");
        }
        Err(failure) => is_fit_to_show(&failure.to_string()),
    }
});

fn is_fit_to_show(message: &str) {
    assert!(message.len() <= LONGEST && !message.contains(char::is_control), "{message:?} is shown to the user");
}
