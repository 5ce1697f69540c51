//! Spot's answers, each measured once on each machine.

use std::fs::{File, OpenOptions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use rustc_hash::FxHashMap;

use super::Answer;
use crate::process;
use crate::spot::{Question, Spot};

pub struct Peer<'a> {
    spot: &'a Spot,
    limit: Duration,
    version: String,
    known: FxHashMap<u64, Option<Answer>>,
    cache: File,
}

impl<'a> Peer<'a> {
    pub fn open(spot: &'a Spot, path: &Path, limit: Duration) -> anyhow::Result<Self> {
        let cache = OpenOptions::new().create(true).read(true).append(true).open(path);
        let cache = cache.with_context(|| format!("cannot open {}", path.display()))?;
        let lines = serde_json::Deserializer::from_reader(std::io::BufReader::new(&cache)).into_iter();
        let known = lines.collect::<Result<_, _>>().with_context(|| format!("{} is damaged", path.display()))?;
        Ok(Self { spot, limit, version: spot.version()?, known, cache })
    }

    pub fn ask(&mut self, question: &Question, flag: &str) -> anyhow::Result<Option<Answer>> {
        let key = BuildHasherDefault::<DefaultHasher>::default().hash_one((&self.version, self.limit, question, flag));
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let (mut command, _formula) = self.spot.command(question, flag)?;
        let answer = process::run(&mut command, self.limit)?.as_ref().and_then(Answer::of);
        self.cache.write_all(format!("{}\n", serde_json::to_string(&(key, answer))?).as_bytes())?;
        Ok(answer)
    }
}
