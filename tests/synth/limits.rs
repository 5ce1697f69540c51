//! Long work: its limits, its progress and its interruption.

use std::process::Stdio;

use crate::support::{ltlsp, run};

/// The system must solve 48 dense quadratic equations: no BDD holds this, and the network does not take it.
fn equations() -> String {
    let product = "sum(k, i, n) = i > n : false otherwise : !((a[i] && b[(k * i + 7) % 48]) <-> sum(k, i + 1, n));";
    format!(
        "INFO {{ TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: Mealy TARGET: Mealy }} GLOBAL {{ DEFINITIONS {{ {product} }} }}
         MAIN {{ INPUTS {{ c[48]; }} OUTPUTS {{ a[48]; b[48]; }}
                 GUARANTEE {{ F (&&[0 <= k < 48] (c[k] <-> sum(k, 0, 47))); }} }}"
    )
}

#[test]
fn a_spent_budget_is_unknown() {
    for (flags, reason) in [(["--timeout", "0.2"], "out of time"), (["--memory", "2"], "out of memory")] {
        let answer = run(ltlsp().args(["synth", "-"]).args(flags), equations());
        assert_eq!((answer.code, answer.stdout.as_str()), (Some(3), "UNKNOWN\n"), "{answer:?}");
        assert!(answer.stderr.contains(reason), "{answer:?}");
    }
}

#[test]
fn the_timeout_holds_while_the_input_is_read() {
    let mut command = ltlsp();
    let mut child = command
        .args(["synth", "-", "--timeout=0.05"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _never_closed = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(3), &b"UNKNOWN\n"[..]));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "no answer: out of time (reading)\n");
}

#[test]
fn the_memory_cap_holds_while_the_input_is_read() {
    let text = format!(".inputs a\n.outputs b\n{}", "G (a -> X (b || a && !b))\n".repeat(200_000));
    let answer = run(ltlsp().args(["synth", "-", "--memory=20"]), text);
    assert_eq!((answer.code, answer.stdout.as_str()), (Some(3), "UNKNOWN\n"), "{answer:?}");
    assert_eq!(answer.stderr, "no answer: out of memory (reading)\n");
}

#[test]
fn a_pipe_gets_no_progress() {
    let answer = run(ltlsp().args(["synth", "-", "--timeout=0.6"]), equations());
    assert!(answer.stderr.lines().count() == 1 && !answer.stderr.contains('\r'), "{answer:?}");
}

#[test]
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the standard library has no terminals and no signals")]
fn a_terminal_shows_progress_and_ctrl_c_ends_the_work() {
    use std::io::Read;
    use std::os::fd::FromRawFd;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::ptr::{null, null_mut};

    let (mut screen, mut terminal) = (0, 0);
    // SAFETY: the call fills in two new descriptors, which the files then own.
    let [mut screen, terminal] = unsafe {
        assert_eq!(libc::openpty(&mut screen, &mut terminal, null_mut(), null(), null()), 0);
        [screen, terminal].map(|descriptor| std::fs::File::from_raw_fd(descriptor))
    };
    let file = tempfile::Builder::new().suffix(".tlsf").tempfile().unwrap();
    std::fs::write(&file, equations()).unwrap();
    let mut command = ltlsp();
    // SAFETY: `signal` may be called after a fork. A background job would pass on that it ignores Ctrl-C.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    let mut child =
        command.env("TERM", "xterm").args(["synth", "--timeout=60"]).arg(file.path()).stderr(terminal).spawn().unwrap();
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains("solving, ") {
        let mut chunk = [0; 256];
        let length = screen.read(&mut chunk).unwrap();
        shown.extend(&chunk[..length]);
        assert!(length > 0 && child.try_wait().unwrap().is_none(), "{}", String::from_utf8_lossy(&shown));
    }
    // SAFETY: the call takes no pointers.
    unsafe { libc::kill(child.id().cast_signed(), libc::SIGINT) };
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
}

#[test]
fn long_windows_chains_and_shared_formulas_respect_the_memory_cap() {
    let tlsf = |definitions: &str, guarantee: &str| {
        format!(
            "INFO {{ TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: Mealy TARGET: Mealy }}
             GLOBAL {{ DEFINITIONS {{ {definitions} }} }}
             MAIN {{ INPUTS {{ r[5000]; }} OUTPUTS {{ g; }} GUARANTEE {{ {guarantee}; }} }}"
        )
    };
    for (text, may_give_up) in [
        (tlsf("", "G (r[0] -> G[0:1000] g)"), false),
        (tlsf("chain(n) = n < 0 : g otherwise : r[n] -> chain(n - 1);", "chain(4999)"), false),
        // This one has 2^40 conjuncts, so the memory cap may end it.
        (tlsf("twice(n, p) = n == 0 : p otherwise : twice(n - 1, G p && X p);", "twice(40, g <-> r[0])"), true),
    ] {
        let answer = run(ltlsp().args(["synth", "-", "--engine", "symbolic", "--memory", "64"]), &text);
        let gave_up = answer.code == Some(3) && answer.stderr.contains("out of memory");
        assert!(answer.code == Some(0) || may_give_up && gave_up, "{text}: {}", answer.stderr);
    }
}
