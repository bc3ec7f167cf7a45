//! Standard output, diagnostics on standard error, and files.

use crate::Outcome;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;
use typeshade::import::Text;
use typeshade::{Code, Diagnostic};

/// Why a command failed, as its exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    Diagnostics = 1,
    WrongCall = 2,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn file_problem(verb: &str, path: &Path, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::File, format!("cannot {verb} {}: {why}", path.display()))
}

/// Shows a problem that has no excerpt, and gives the failure that it is.
pub fn wrong_call(problem: Diagnostic) -> Failure {
    show(&[problem], None);
    Failure::WrongCall
}

/// A reader that has stopped reading wants no more, which is no failure.
pub fn print(bytes: impl AsRef<[u8]>) -> Outcome {
    let mut out = std::io::stdout();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(wrong_call(file_problem("write", "standard output".as_ref(), error)))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Outcome {
    print(serde_json::to_string_pretty(value).expect("every key is text") + "\n")
}

/// Prints a line to standard error, with its colours only on a terminal.
pub fn say(line: &str) {
    // There is nowhere left to tell of a failure.
    _ = writeln!(anstream::stderr(), "{line}");
}

/// Prints diagnostics as rustc does, each with its line of the file.
pub fn show(problems: &[Diagnostic], text: Option<&Text>) {
    for Diagnostic { code, message, location, notes, help } in problems {
        let mut group = Group::with_title(Level::ERROR.primary_title(message).id(code.to_string()));
        if let Some(at) = location {
            group = match text.and_then(|text| text.excerpt(at)) {
                Some((line, word)) => group.element(
                    Snippet::source(line)
                        .path(&*at.file)
                        .line_start(at.line as usize)
                        .annotation(AnnotationKind::Primary.span(word)),
                ),
                None => group.element(
                    Origin::path(&*at.file).line(at.line as usize).char_column(at.column as usize),
                ),
            };
        }
        // A note can quote the file, so its control characters are escaped.
        let notes = notes
            .iter()
            .map(|note| (Level::NOTE, note))
            .chain(help.iter().map(|help| (Level::HELP, help)));
        let group =
            group.elements(notes.map(|(level, note)| {
                level.message(annotate_snippets::normalize_untrusted_str(note))
            }));
        say(&(Renderer::styled().render(&[group]) + "\n"));
    }
}

/// Writes every file or none: each is whole beside its place before any takes that place.
pub fn write_all(folder: &Path, files: &[(String, String)]) -> Result<(), Diagnostic> {
    std::fs::create_dir_all(folder).map_err(|error| file_problem("make", folder, error))?;
    let draft = |(name, text): &(String, String)| {
        let path = folder.join(name);
        let write = || {
            if path.is_dir() {
                return Err(ErrorKind::IsADirectory.into());
            }
            let mut draft =
                tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            draft.write_all(text.as_bytes()).map(|()| draft)
        };
        write().map_err(|error| file_problem("write", &path, error)).map(|draft| (draft, path))
    };
    let drafts = files.iter().map(draft).collect::<Result<Vec<_>, _>>()?;
    drafts.into_iter().try_for_each(|(draft, path)| {
        draft.persist(&path).map(drop).map_err(|error| file_problem("write", &path, error.error))
    })
}
