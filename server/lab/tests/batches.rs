//! `batches` on directories that gain shards.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_secs(60);
const FINALLY: u64 = 16;

#[test]
fn a_shard_that_appears_during_the_run_is_drawn_more_often_than_a_used_one() {
    let directory = tempfile::tempdir().unwrap();
    let write_shard = |name: &str, text: &str| {
        std::fs::write(directory.path().join("partial"), text).unwrap();
        std::fs::rename(directory.path().join("partial"), directory.path().join(name)).unwrap();
    };
    write_shard("0.pairs", "6 17 50 | 3 242 8\n");
    write_shard("1.pairs", "6 17 50 | 3 242 8\n6 17 51 |\n");
    write_shard("1.open", "6 17 11 18 50 | 3 242 18\n");
    let mut command = Command::new(env!("CARGO_BIN_EXE_ltlsp-lab"));
    let mut child = command.args(["batches", "--rows=1"]).arg(directory.path()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stream, mut header) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stream.read_line(&mut header).unwrap();
    assert!(header.contains(r#""pairs":1"#), "{header}");

    // A row holds 53 targets of three tokens.
    let mut count_new_examples = || {
        let mut batch = vec![0; 8 * (4 * 512 + 5 * 160)];
        stream.read_exact(&mut batch).unwrap();
        batch.as_chunks().0[..512].iter().filter(|&&bytes| u64::from_le_bytes(bytes) == FINALLY).count()
    };
    assert_eq!(count_new_examples(), 0);
    std::fs::create_dir(directory.path().join("inner")).unwrap();
    write_shard("inner/0.pairs", "6 16 50 | 3 242 8\n");
    let start = Instant::now();
    let mut counts = std::iter::repeat_with(count_new_examples).take_while(|_| start.elapsed() < TIMEOUT);
    let count = counts.find(|&count| count > 0).expect("no batch holds the new shard");
    assert!(count >= 50, "{count}");
    drop(stream);
    assert!(child.wait().unwrap().success());
}
