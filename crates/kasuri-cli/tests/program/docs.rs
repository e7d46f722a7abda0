//! Every `console` example in the docs is run. A last line of `...` stands for more output.

use std::fs;

use crate::{in_repository, kasuri};

const COMMAND_PREFIXES: [&str; 2] = ["kasuri ", "cargo run --release --bin kasuri -- "];

#[test]
fn console_examples_print_what_they_show() {
    let pages = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for page in pages
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([in_repository("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap().replace("\r\n", "\n");
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap();
            let (input, command) = command
                .strip_prefix("echo '")
                .and_then(|rest| rest.split_once("' | "))
                .unwrap_or(("", command));
            let arguments =
                COMMAND_PREFIXES.iter().find_map(|start| command.strip_prefix(start)).unwrap();
            let picture = format!("{}/example.svg", env!("CARGO_TARGET_TMPDIR"));
            let words = arguments
                .split(' ')
                .map(|word| if word.ends_with(".svg") { &picture } else { word });
            let outcome = kasuri(&words.collect::<Vec<_>>(), input);
            let printed = outcome.out + &outcome.errors;
            match shown.trim_end().strip_suffix("...") {
                Some(start) => {
                    assert!(printed.starts_with(start.trim_end()), "{command} printed {printed}")
                }
                None => assert_eq!(printed.trim_end(), shown.trim_end(), "{command}"),
            }
            examples += 1;
        }
    }
    assert!(examples >= 4);
}

/// The targets of a page's links.
fn links(page: &str) -> Vec<String> {
    let text = fs::read_to_string(in_repository(page)).unwrap();
    // In an example, these characters may start a lambda of C++.
    let prose: String = text.split("```").step_by(2).collect();
    prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap().to_owned()).collect()
}

#[test]
fn links_lead_to_files_and_headings_that_exist() {
    let docs = fs::read_dir(in_repository("docs")).unwrap();
    let pages = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    for page in pages.filter(|page| page.ends_with(".md")).chain(["README.md".to_owned()]) {
        for link in links(&page).iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let mut target = in_repository(&page);
            if !file.is_empty() {
                target.set_file_name(file);
            }
            assert!(target.exists(), "{page} links to {link}");
            let is_anchor = |line: &str| {
                let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                line.starts_with('#')
                    && title.replace(|c: char| !c.is_alphanumeric() && c != '-', "") == anchor
            };
            let has_anchor = || fs::read_to_string(&target).unwrap().lines().any(is_anchor);
            assert!(anchor.is_empty() || has_anchor(), "{page} links to {link}");
        }
    }
}

/// A registry shows a package's page without the files around it.
#[test]
fn the_pages_for_crates_io_and_nuget_link_to_no_other_file() {
    for link in ["docs/package.md", "docs/csharp.md"].into_iter().flat_map(links) {
        assert!(link.starts_with("https://") || link.starts_with('#'), "{link}");
    }
}
