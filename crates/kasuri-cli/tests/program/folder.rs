use std::fs;

use tempfile::TempDir;

use crate::{Outcome, kasuri};

/// A folder for a test's files. In a command, `@` stands for it.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn words(&self, command: &str) -> Vec<String> {
        let folder = format!("{}/", self.0.path().display());
        command.split(' ').map(|word| word.replace('@', &folder)).collect()
    }

    pub fn run(&self, command: &str) -> Outcome {
        kasuri(&self.words(command).iter().map(String::as_str).collect::<Vec<_>>(), "")
    }

    /// The sorted names of the files in the folder, including hidden ones.
    pub fn files(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[track_caller]
    pub fn output(&self, command: &str) -> String {
        let outcome = self.run(command);
        assert_eq!((outcome.status, outcome.errors.as_str()), (0, ""), "{command}");
        outcome.out
    }

    #[track_caller]
    pub fn refuses(&self, command: &str, status: i32, words: &str) {
        let outcome = self.run(command);
        assert!(
            outcome.status == status && outcome.errors.contains(words),
            "{command} gave {}",
            outcome.errors
        );
        assert!(
            outcome.out.is_empty() && (status == 2 || outcome.errors.lines().count() == 1),
            "{command}"
        );
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }
}
