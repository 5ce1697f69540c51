//! From bytes to the numbered entries of a file.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{ReadError, fault};

/// The largest count or variable index that a header may give.
const LIMIT: u32 = 1 << 26;

/// The faults in entries after which reading stops.
const FAULTS: usize = 20;

/// An input or an output.
#[derive(Clone, Debug)]
pub struct Port {
    /// Its line, counting from 1.
    pub line: usize,
    /// Its literal in the file.
    pub literal: u32,
    /// Its name, if the symbol table has one, with accents composed as in the names of a specification.
    pub name: Option<String>,
}

/// A latch or a gate.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its line, counting from 1.
    pub line: usize,
    /// The file's literals: itself, next and reset for a latch; itself, left and right for a gate.
    pub literals: [u32; 3],
}

/// The entries of a file as they are written, as far as they can be read.
#[derive(Clone, Debug, Default)]
pub struct Netlist {
    /// Whether the verdict line, if there is one, says `REALIZABLE`.
    pub realizable: Option<bool>,
    /// The line of the header, or 0 if there is none.
    pub header: usize,
    /// The inputs, in order.
    pub inputs: Vec<Port>,
    /// The latches, in order.
    pub latches: Vec<Entry>,
    /// The names of latches, by their place in that order.
    pub latch_names: FxHashMap<usize, String>,
    /// The outputs, in order.
    pub outputs: Vec<Port>,
    /// The gates, in order.
    pub gates: Vec<Entry>,
    /// For each line of the symbol table, its number and that of the entry that it names.
    pub symbols: Vec<[usize; 2]>,
    /// What is wrong with single lines. An entry whose line is wrong keeps its place, with zeros for what is missing.
    pub faults: Vec<ReadError>,
}

impl Netlist {
    /// Reads all that it can.
    pub fn parse(bytes: &[u8]) -> Self {
        let rest = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut cursor = Cursor { rest, line: 0, largest_literal: 0, is_binary: false, faults: Vec::new() };
        let mut netlist = Self::default();
        let last = entries(&mut cursor, &mut netlist).and_then(|()| symbols(&mut cursor, &mut netlist));
        cursor.faults.extend(last.err());
        Self { faults: cursor.faults, ..netlist }
    }
}

struct Cursor<'a> {
    rest: &'a [u8],
    /// The number of the line that was read last.
    line: usize,
    largest_literal: u32,
    is_binary: bool,
    faults: Vec<ReadError>,
}

impl<'a> Cursor<'a> {
    /// The next line that is not blank, without its line break.
    fn line(&mut self) -> Option<&'a [u8]> {
        while let Some(line) = self.rest.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')).next() {
            let is_crlf = self.rest[line.len() - 1..].starts_with(b"\r\n");
            self.rest = &self.rest[line.len() + usize::from(is_crlf)..];
            self.line += 1;
            if !line.trim_ascii().is_empty() {
                return Some(line.trim_ascii());
            }
        }
        None
    }

    /// A line of `least` to `most` literals, padded with zeros.
    fn literals(&mut self, what: &str, least: usize, most: usize) -> Result<[u32; 3], ReadError> {
        let Some(line) = self.line() else {
            return fault(self.line, format!("the file ends, but its header promises {what}"));
        };
        let numbers = numbers(line).unwrap_or_default();
        let message = if (least..=most).contains(&numbers.len()) {
            let large = numbers.iter().find(|&&number| number > self.largest_literal.into());
            large.map(|large| format!("literal {large} is above {}, the header's limit", self.largest_literal))
        } else {
            Some(format!("expected {what}, found {}", quoted(line)))
        };
        match message {
            Some(message) if self.faults.len() == FAULTS => return fault(self.line, message),
            message => self.faults.extend(message.map(|message| ReadError { line: self.line, message })),
        }
        Ok(std::array::from_fn(|index| numbers.get(index).and_then(|&number| number.try_into().ok()).unwrap_or(0)))
    }

    /// The literal that lies a binary-coded distance below `literal`.
    fn below(&mut self, literal: u32) -> Option<u32> {
        let length = self.rest.iter().take(5).position(|byte| byte & 0x80 == 0)? + 1;
        let (code, rest) = self.rest.split_at(length);
        self.rest = rest;
        let distance = code.iter().rev().fold(0u64, |high, byte| high << 7 | u64::from(byte & 0x7f));
        literal.checked_sub(distance.try_into().ok()?)
    }

    /// The counts M, I, L, O and A of the header whose numbers are `text`.
    fn counts(&self, text: &[u8]) -> Result<[u32; 5], ReadError> {
        let Some(counts) = numbers(text).filter(|counts| (5..=9).contains(&counts.len())) else {
            return fault(self.line, "the header needs five numbers: variables, inputs, latches, outputs and gates");
        };
        if counts[5..].iter().any(|&count| count > 0) {
            return fault(self.line, "a strategy cannot have bad-state, constraint, justice or fairness properties");
        }
        if let Some(large) = counts.iter().find(|&&count| count > LIMIT.into()) {
            return fault(self.line, format!("{large} is above {LIMIT}, the limit for a number in the header"));
        }
        // Every entry takes at least a byte, if only for its name.
        let entries: u64 = counts[1..].iter().sum();
        if entries > self.rest.len() as u64 {
            return fault(self.line, format!("the header promises {entries} entries, but the file is too short"));
        }
        Ok(std::array::from_fn(|index| counts[index] as u32))
    }
}

fn numbers(line: &[u8]) -> Option<Vec<u64>> {
    /// More than any line may have.
    const ENOUGH: usize = 10;
    str::from_utf8(line).ok()?.split_ascii_whitespace().take(ENOUGH).map(|word| word.parse().ok()).collect()
}

fn quoted(line: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&line[..line.len().min(40)]))
}

/// Reads the header and all that it counts.
fn entries(cursor: &mut Cursor, netlist: &mut Netlist) -> Result<(), ReadError> {
    let mut header = cursor.line().unwrap_or_default();
    if matches!(header, b"REALIZABLE" | b"UNREALIZABLE") {
        netlist.realizable = Some(header == b"REALIZABLE");
        header = cursor.line().unwrap_or_default();
    }
    if header.contains(&0) || str::from_utf8(header).is_err() {
        return fault(cursor.line, "the header is not UTF-8; save the file as UTF-8");
    }
    let Some((magic @ (b"aag" | b"aig"), counts)) = header.split_at_checked(3) else {
        let found = if header.is_empty() { "the end of the file".into() } else { quoted(header) };
        return fault(cursor.line.max(1), format!("expected an AIGER header (`aag M I L O A`), found {found}"));
    };
    netlist.header = cursor.line;
    let binary = magic == b"aig";
    cursor.is_binary = binary;
    let [variables, inputs, latches, outputs, gates] = cursor.counts(counts)?;
    let defined = inputs + latches + gates;
    if variables < defined || (binary && variables > defined) {
        let message = format!("the header gives {variables} variables for {defined} inputs, latches and gates");
        return fault(cursor.line, message);
    }
    cursor.largest_literal = 2 * variables + 1;
    for index in 0..inputs {
        let literal = if binary { 2 * (index + 1) } else { cursor.literals("an input (one literal)", 1, 1)?[0] };
        netlist.inputs.push(Port { line: cursor.line, literal, name: None });
    }
    for index in inputs..inputs + latches {
        let literals = if binary {
            let [next, reset, _] = cursor.literals("a latch (its next value, and perhaps its reset value)", 1, 2)?;
            [2 * (index + 1), next, reset]
        } else {
            cursor.literals("a latch (its literal, its next value, and perhaps its reset value)", 2, 3)?
        };
        netlist.latches.push(Entry { line: cursor.line, literals });
    }
    for _ in 0..outputs {
        let [literal, ..] = cursor.literals("an output (one literal)", 1, 1)?;
        netlist.outputs.push(Port { line: cursor.line, literal, name: None });
    }
    for index in inputs + latches..defined {
        netlist.gates.push(if binary {
            let (line, gate) = (cursor.line + 1, 2 * (index + 1));
            let Some(literals) = cursor.below(gate).and_then(|left| Some([gate, left, cursor.below(left)?])) else {
                return fault(line, format!("the binary code of gate {gate} is cut off or out of range"));
            };
            Entry { line, literals }
        } else {
            let literals = cursor.literals("a gate (three literals)", 3, 3)?;
            Entry { line: cursor.line, literals }
        });
    }
    Ok(())
}

/// Reads the names, up to the comments.
fn symbols(cursor: &mut Cursor, netlist: &mut Netlist) -> Result<(), ReadError> {
    // ABC puts binary records directly after the `c`.
    let is_binary = cursor.is_binary;
    let starts_comments = |line: &[u8]| line == b"c" || line.starts_with(if is_binary { b"c" } else { b"c " });
    while let Some(line) = cursor.line().filter(|line| !starts_comments(line)) {
        let Ok(text) = str::from_utf8(line) else {
            return fault(cursor.line, "this name is not UTF-8; save the file as UTF-8");
        };
        let symbol = text.split_once([' ', '\t']).and_then(|(label, name)| {
            let (kind, index) = label.split_at_checked(1)?;
            Some((kind, index.parse::<usize>().ok()?, name.trim_ascii()))
        });
        let (ports, index, name) = match symbol {
            Some(("l", index, name)) if index < netlist.latches.len() => {
                netlist.symbols.push([cursor.line, netlist.latches[index].line]);
                netlist.latch_names.insert(index, name.into());
                continue;
            }
            Some(("i", index, name)) if index < netlist.inputs.len() => (&mut netlist.inputs, index, name),
            Some(("o", index, name)) if index < netlist.outputs.len() => (&mut netlist.outputs, index, name),
            Some((kind @ ("i" | "l" | "o"), index, _)) => {
                return fault(cursor.line, format!("there is no {kind}{index} to name; counting starts at 0"));
            }
            _ => {
                let expected = "a name such as `i0 request`, or `c`, after the entries that the header counts";
                return fault(cursor.line, format!("expected {expected}, found {}", quoted(line)));
            }
        };
        netlist.symbols.push([cursor.line, ports[index].line]);
        if let Some(earlier) = ports[index].name.replace(name.nfc().collect()) {
            return fault(cursor.line, format!("this port is already named {earlier:?}"));
        }
    }
    Ok(())
}
