//! Reads the benchmark's folder: `dev.jsonl`, `skills/<name>/SKILL.md` and `licences/INDEX.tsv`.

use std::collections::HashMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use gray_matter::Matter;
use gray_matter::engine::YAML;
use knowhow_rank::Document;
use serde::Deserialize;
use serde_json::Value;

pub struct Data {
    /// In name order.
    pub skills: Vec<Skill>,
    /// Messages that call for a skill.
    pub requests: Vec<Request>,
    pub small_talk: Vec<String>,
}

pub struct Skill {
    pub name: String,
    pub description: String,
    pub body: String,
    pub repository: String,
}

pub struct Request {
    pub message: String,
    /// The right skills, as indices into [`Data::skills`].
    pub gold: Vec<usize>,
    pub source: String,
}

#[derive(Deserialize)]
struct Frontmatter {
    description: Value,
    #[serde(default)]
    when_to_use: Value,
}

#[derive(Deserialize)]
struct Line {
    query: String,
    gold: Vec<String>,
    source: String,
}

impl Data {
    pub fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let read = |path: &str| fs::read_to_string(folder.join(path)).map_err(|error| format!("{path}: {error}"));
        let mut skills = Vec::new();
        for row in read("licences/INDEX.tsv")?.lines().skip(1) {
            let mut cells = row.split('\t').map(str::to_owned);
            let (name, repository) = cells.next().zip(cells.next()).ok_or("INDEX.tsv has a short row")?;
            let file = Matter::<YAML>::new().parse::<Frontmatter>(&read(&format!("skills/{name}/SKILL.md"))?)?;
            let Frontmatter { description, when_to_use } = file.data.ok_or(format!("{name} has no frontmatter"))?;
            skills.push(Skill {
                name,
                description: format!("{} {}", text_of(&description), text_of(&when_to_use)),
                body: file.content,
                repository,
            });
        }
        skills.sort_by(|left, right| left.name.cmp(&right.name));

        let indices: HashMap<&String, usize> = skills.iter().map(|skill| &skill.name).zip(0..).collect();
        let (mut requests, mut small_talk) = (Vec::new(), Vec::new());
        for line in read("dev.jsonl")?.lines() {
            let Line { query: message, gold, source } = serde_json::from_str(line)?;
            if gold.is_empty() {
                small_talk.push(message);
                continue;
            }
            let gold = gold.iter().map(|name| indices.get(name).copied().ok_or(format!("no skill is named {name}")));
            requests.push(Request { message, gold: gold.collect::<Result<_, _>>()?, source });
        }
        Ok(Self { skills, requests, small_talk })
    }
}

impl Skill {
    pub fn document(&self) -> Document<'_> {
        Document { name: &self.name, description: &self.description, body: Some(&self.body), triggers: &[] }
    }
}

/// Some authors write a list where text is expected.
fn text_of(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(" "),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}
