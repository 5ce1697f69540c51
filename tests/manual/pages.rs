//! The manual's pages, the commands that they show, and a shell to type those into.
#![allow(dead_code, reason = "each suite uses its own part")]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::{Run, repository, run};

/// Every Markdown file of the repository, by its path there.
pub fn pages() -> Vec<String> {
    let root = repository("");
    let is_ours = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || ["target", "node_modules", "dist"].contains(&&*name))
    };
    let files = WalkDir::new(&root).sort_by_file_name().into_iter().filter_entry(is_ours).map(Result::unwrap);
    let paths = files.map(|file| file.path().strip_prefix(&root).unwrap().display().to_string());
    paths.filter(|path| path.ends_with(".md")).collect()
}

pub fn text(page: &str) -> String {
    fs::read_to_string(repository(page)).unwrap()
}

/// A line of a `sh` block, which must succeed, or a `$` line of a `console` block, which must print what follows it.
#[derive(Debug)]
pub struct Shown {
    pub command: String,
    pub output: Option<String>,
}

pub fn commands(page: &str) -> Vec<Shown> {
    let mut all: Vec<Shown> = Vec::new();
    for block in text(page).replace("\\\n", "").split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        assert!(!["bash", "shell"].contains(&language), "{page}: a block of commands is `sh` or `console`");
        let language = if body.starts_with("$ ") { "console" } else { language };
        for line in body.lines() {
            match (language, line.strip_prefix("$ ")) {
                ("sh", _) if line.is_empty() || line.starts_with('#') => {}
                ("sh", _) => all.push(Shown { command: line.into(), output: None }),
                ("console", Some(command)) => all.push(Shown { command: command.into(), output: Some(String::new()) }),
                ("console", None) => *all.last_mut().unwrap().output.as_mut().unwrap() += &format!("{line}\n"),
                _ => {}
            }
        }
    }
    all
}

/// The one command of `page` that holds `words`.
pub fn command_with(page: &str, words: &str) -> Shown {
    let mut found: Vec<_> = commands(page).into_iter().filter(|shown| shown.command.contains(words)).collect();
    assert_eq!(found.len(), 1, "{words:?} in {page}");
    found.remove(0)
}

/// A new user: an empty home, a folder of examples outside the repository, and hardly any programs.
pub struct User {
    root: TempDir,
}

impl User {
    pub fn new() -> Self {
        let user = Self { root: tempfile::Builder::new().prefix("new usér's ").tempdir().unwrap() };
        for folder in ["home", "bin", "work/examples"] {
            fs::create_dir_all(user.path(folder)).unwrap();
        }
        for example in repository("examples").read_dir().unwrap().map(Result::unwrap) {
            fs::copy(example.path(), user.path("work/examples").join(example.file_name())).unwrap();
        }
        for tool in ["cat", "grep", "gzip", "head", "mkdir", "tail", "tar"] {
            user.add_program(&which::which(tool).unwrap());
        }
        user
    }

    /// One who has the program under test on `PATH`.
    pub fn with_ltlsp() -> Self {
        let user = Self::new();
        user.add_program(Path::new(env!("CARGO_BIN_EXE_ltlsp")));
        user
    }

    /// A path that starts with `home`, `work` or `bin`, which is the `PATH`.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    pub fn add_program(&self, program: &Path) {
        symlink(program, self.path("bin").join(program.file_name().unwrap())).unwrap();
    }

    pub fn shell(&self, line: &str) -> Command {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", line]).current_dir(self.path("work"));
        shell.env_clear().env("HOME", self.path("home")).env("PATH", self.path("bin"));
        shell
    }

    /// Runs a line that must succeed.
    #[track_caller]
    pub fn types(&self, line: &str) -> Run {
        let result = run(&mut self.shell(line), "");
        assert_eq!(result.code, Some(0), "{line}: {result:?}");
        result
    }

    /// A page may leave out what goes to standard error.
    pub fn follows(&self, Shown { command, output }: &Shown) {
        let Some(output) = output else { return drop(self.types(command)) };
        let Run { stdout, stderr, .. } = run(&mut self.shell(command), "");
        let both = format!("{stdout}{stderr}");
        assert!(fits(&lines(&stdout), &lines(output)) || fits(&lines(&both), &lines(output)), "$ {command}\n{both}");
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// A shown line `...` stands for any number of lines.
fn fits(printed: &[&str], shown: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| fits(&printed[skipped..], rest)),
        [first, rest @ ..] => printed.first() == Some(first) && fits(&printed[1..], rest),
    }
}
