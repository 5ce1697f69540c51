//! Traces as value change dumps, which waveform viewers open.

use super::verilog::Names;

/// A dump of `steps[time][signal]`, one step to a time unit, with the identifiers of the Verilog export.
///
/// If the steps from `loop_start` on repeat for ever, one more signal, `loop`, is 1 during them.
pub fn vcd(names: &[impl AsRef<str>], steps: &[Vec<bool>], loop_start: Option<usize>) -> String {
    let mut taken = Names::default();
    let all = names.iter().map(AsRef::as_ref).chain(loop_start.map(|_| "loop"));
    let identifiers: Vec<_> = all.map(|name| taken.legal(name)).collect();
    let value = |time: usize, signal: usize| match loop_start {
        Some(start) if signal == names.len() => time >= start,
        _ => steps[time][signal],
    };

    let mut text = String::from("$timescale 1 ns $end\n$scope module strategy $end\n");
    for (signal, name) in identifiers.iter().enumerate() {
        // Unescaped, `$end` would close the declaration and `a[0]` would be a bit of a vector.
        let simple = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        text += &format!("$var wire 1 s{signal} {}{name} $end\n", if simple { "" } else { "\\" });
    }
    text += "$upscope $end\n$enddefinitions $end\n";
    for time in 0..steps.len() {
        text += &format!("#{time}\n");
        let changed = (0..identifiers.len()).filter(|&at| time == 0 || value(time, at) != value(time - 1, at));
        text.extend(changed.map(|signal| format!("{}s{signal}\n", u8::from(value(time, signal)))));
    }
    text + &format!("#{}\n", steps.len())
}
