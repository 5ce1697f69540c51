//! Links between the pages.

use std::path::Path;

use crate::pages::{pages, text};
use crate::support::repository;

/// What a link calls each heading of `page`.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !(c.is_alphanumeric() || "-_".contains(c)), "")
    };
    text(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// The targets of the links of `page` that stay in the repository. Code can look like a link, as `r[i](x)` does.
fn links(page: &str) -> Vec<String> {
    let prose: String = text(page).split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
    let targets = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    targets.filter(|target| !target.contains("://")).map(String::from).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let file = if file.is_empty() { page.clone().into() } else { Path::new(&page).with_file_name(file) };
            let file = file.to_str().unwrap();
            if !repository(file).exists() || !(anchor.is_empty() || anchors(file).iter().any(|it| it == anchor)) {
                broken.push(format!("{page}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page_of_the_manual() {
    let listed = links("README.md");
    let unlisted: Vec<_> = pages().into_iter().filter(|it| it.starts_with("docs/") && !listed.contains(it)).collect();
    assert!(unlisted.is_empty(), "{unlisted:?}");
}
