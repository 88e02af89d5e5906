//! clang, GCC, nvcc and the linkers each print errors in their own way. This module reads all of them from one log.

use regex::Regex;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

#[derive(Clone)]
pub struct Place {
    pub path: PathBuf,
    /// The build last said that it was in this folder.
    pub folder: Option<PathBuf>,
    pub line: usize,
    /// The column counts bytes from 1.
    pub column: Option<usize>,
    /// nvcc gives no column, and prints the line as it read it. This is that line, cut at the place.
    pub snippet: Option<(String, String)>,
}

pub struct Remark {
    pub place: Option<Place>,
    pub text: String,
}

pub struct CompilerError {
    pub main: Remark,
    pub notes: Vec<Remark>,
    /// These includes and instantiations led to the error, the innermost first.
    pub path: Vec<Place>,
}

impl Remark {
    /// This note of clang's leads into the body of the macro.
    pub fn macro_name(&self) -> Option<&str> {
        self.text.strip_prefix("expanded from macro '")?.strip_suffix('\'')
    }

    /// This note tells how the compiler came to the error.
    pub fn is_on_the_way(&self) -> bool {
        self.macro_name().is_some()
            || ["in ", "while ", "called by ", "called from "].iter().any(|start| self.text.starts_with(start))
    }
}

impl CompilerError {
    /// The error's own place comes first, and then those that led to it, the innermost first.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        let remarks = [&self.main].into_iter().chain(self.notes.iter().filter(|note| note.is_on_the_way()));
        remarks.filter_map(|remark| remark.place.as_ref()).chain(&self.path)
    }

    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        [&mut self.main]
            .into_iter()
            .chain(&mut self.notes)
            .filter_map(|remark| remark.place.as_mut())
            .chain(&mut self.path)
    }

    pub fn context(&self) -> String {
        String::from_iter([&self.main].into_iter().chain(&self.notes).map(|remark| format!("{}\n", remark.text)))
    }
}

const PLACE: &str = r"(?<file>[^\s:][^:]*?)(?::(?<line>\d+)(?::(?<column>\d+))?|\((?<edg>\d+)\))";

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!($pattern, PLACE)).expect("it is valid"));)*
    };
}

patterns! {
    PLACED = r"^{}: (?:fatal |catastrophic )?(?<kind>error|warning|note|remark)(?: #\d+(?:-D)?)?: (?<text>.*)";
    ON_THE_WAY = r"^(?:In file included from |\s+from )?{}(?:[:,]$|: +(?:recursively )?required |: +in )";
    UNPLACED = r"^(?:\S+: )?(?:{}: )?(?:\S+: )??(?:(?:\S+ )?(?:fatal )?(?:error|fatal) *: (?<text>.*)|(?<link>(?:undefined reference to|multiple definition of|cannot find) .*))";
}
static INSTANTIATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s+(?:detected during )?(?:instantiation|implicit generation).* at line (\d+)(?: of (.*?))?\s*$")
        .expect("it is valid")
});
static FOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\S+: (Entering|Leaving) directory [`'](.*)'").expect("it is valid"));

/// These lines only say that earlier ones were errors.
const SUMMARIES: [&str; 6] = [
    "command failed with exit code",
    "ld returned",
    "too many errors",
    "Error limit reached",
    "assembly aborted",
    "undefined references to",
];

/// A build tool stops at a line of its own file in these words.
static STEP: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"CMake Error at (.*):(\d+) \(\w+\):\s+(.*(?:\n  .+)*)",
        r"(\S+):(\d+):(?:\d+: ERROR:| \*\*\*) (.*)",
        r"\S+: \*\*\* \[(.*?):(\d+): .*()",
    ];
    Regex::new(&format!("(?m)^(?:{})", forms.join("|"))).expect("it is valid")
});

/// The result has at least one error. Without any of a compiler's, that is the step that failed, or else the last line.
pub fn errors_of_failure(log: &str) -> Vec<CompilerError> {
    let all = errors(log);
    if !all.is_empty() {
        return all;
    }
    let last_line = |text: &str| {
        text.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it failed, and printed nothing").to_owned()
    };
    let step = STEP.captures(log).map(|found| {
        let (_, [path, line, text]) = found.extract();
        let before = &log[..found.get_match().start()];
        let folder = before.lines().rev().find_map(|line| FOLDER.captures(line)).map(|it| it[2].into());
        let place = Place { path: path.into(), folder, line: line.parse().unwrap_or(1), column: None, snippet: None };
        (place, if text.is_empty() { last_line(before) } else { Vec::from_iter(text.split_whitespace()).join(" ") })
    });
    let (place, text) = step.map_or((None, last_line(log)), |(place, text)| (Some(place), text));
    vec![CompilerError { main: Remark { place, text }, notes: Vec::new(), path: Vec::new() }]
}

/// These are the compilers' warnings and remarks that have a place.
pub fn remarks(log: &str) -> Vec<Remark> {
    let (log, mut folder, mut all) = (anstream::adapter::strip_str(log).to_string(), None, Vec::new());
    for line in log.lines() {
        if let Some(found) = PLACED.captures(line).filter(|found| matches!(&found["kind"], "warning" | "remark")) {
            all.push(Remark { place: place_in(&found, folder.as_ref()), text: found["text"].into() });
        } else if let Some(found) = FOLDER.captures(line).filter(|found| &found[1] == "Entering") {
            folder = Some(found[2].into());
        }
    }
    all
}

fn place_in(found: &regex::Captures, folder: Option<&PathBuf>) -> Option<Place> {
    let number = |name| found.name(name)?.as_str().parse().ok();
    let (path, line) = (found.name("file")?.as_str().into(), number("line").or(number("edg"))?);
    Some(Place { path, folder: folder.cloned(), line, column: number("column"), snippet: None })
}

fn errors(log: &str) -> Vec<CompilerError> {
    let log = anstream::adapter::strip_str(log).to_string().replace(['‘', '’'], "'");
    let lines = Vec::from_iter(log.lines());
    let (mut errors, mut folders, mut path) = (Vec::<CompilerError>::new(), Vec::<PathBuf>::new(), Vec::new());
    // A compiler shows the includes that lead to a header only before its first message there.
    let (mut is_in_error, mut ways) = (false, BTreeMap::<PathBuf, Vec<Place>>::new());
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !SUMMARIES.iter().any(|it| line.contains(it))) {
        let place = |found: &regex::Captures| place_in(found, folders.last());

        let last = errors.last_mut().filter(|_| is_in_error);
        if let Some(found) = PLACED.captures(line) {
            let mut remark = Remark { place: place(&found), text: found["text"].into() };
            if found.name("edg").is_some() {
                add_details(&mut remark, &lines[index + 1..]);
            }
            if let Some(way) = remark.place.as_ref().map(|place| ways.entry(place.path.clone()).or_default()) {
                if path.is_empty() { path.clone_from(way) } else { way.clone_from(&path) }
            }
            match (&found["kind"], last) {
                ("error", _) => {
                    errors.push(CompilerError { main: remark, notes: Vec::new(), path: std::mem::take(&mut path) })
                }
                ("note", last) => last.into_iter().next().map_or((), |error| error.notes.push(remark)),
                _ => {}
            }
            is_in_error = &found["kind"] == "error" || is_in_error && &found["kind"] == "note";
            path.clear();
        } else if let Some(found) = ON_THE_WAY.captures(line) {
            // clang lists the outermost include first, and GCC the innermost.
            path.splice(if line.starts_with("In file") { 0..0 } else { path.len()..path.len() }, place(&found));
        } else if let Some((found, error)) = INSTANTIATION.captures(line).zip(last) {
            let previous = error.path.last().or(error.main.place.as_ref()).cloned();
            let place = previous.zip(found[1].parse().ok()).map(|(previous, line)| Place {
                path: found.get(2).map_or(previous.path, |it| it.as_str().into()),
                folder: previous.folder,
                line,
                column: None,
                snippet: None,
            });
            error.path.extend(place);
        } else if let Some(found) = FOLDER.captures(line) {
            if &found[1] == "Entering" { folders.push(found[2].into()) } else { drop(folders.pop()) }
        } else if let Some(found) = UNPLACED.captures(line) {
            let text = found.name("text").or(found.name("link")).map_or("", |it| it.as_str()).into();
            errors.push(CompilerError {
                main: Remark { place: place(&found), text },
                notes: Vec::new(),
                path: Vec::new(),
            });
            is_in_error = true;
        }
    }
    errors
}

/// nvcc follows a message with indented details, the source line, and a caret under the place.
fn add_details(remark: &mut Remark, later: &[&str]) {
    let own = Vec::from_iter(later.iter().take_while(|line| line.starts_with("  ")));
    let caret = own.iter().position(|line| line.trim() == "^").filter(|&at| at > 0);
    remark.text.extend(own[..caret.map_or(own.len(), |at| at - 1)].iter().map(|line| format!("\n{}", line.trim())));
    if let Some((place, at)) = remark.place.as_mut().zip(caret) {
        place.snippet = own[at - 1]
            .split_at_checked(own[at].trim_end().len() - 1)
            .map(|(before, after)| (before.into(), after.into()));
    }
}

#[cfg(test)]
mod tests {
    /// Each error becomes its place, its text, and the places of its notes and its path.
    fn read(log: &str) -> Vec<String> {
        let shown = |place: &super::Place| format!("{}:{}", place.path.display(), place.line);
        let line = |error: &super::CompilerError| {
            let others = error.notes.iter().filter_map(|it| it.place.as_ref()).chain(&error.path).map(shown);
            format!(
                "{} {} [{}]",
                error.main.place.as_ref().map_or("-".into(), shown),
                error.main.text,
                Vec::from_iter(others).join(" ")
            )
        };
        super::errors(log).iter().map(line).collect()
    }

    #[test]
    fn an_error_has_its_notes_and_its_path_and_a_warning_has_none() {
        let log = "In file included from a.cu:1:\nIn file included from ./b c.h:2:\n/sdk/d.h:3:4: \x1b[1merror: \x1b[0mbad\n    3 | x\n\
            a.cu:9:1: note: here\na.cu:5:1: warning: odd\na.cu:6:1: note: its own\n1 error generated when compiling for host.\n";
        assert_eq!(read(log), ["/sdk/d.h:3 bad [a.cu:9 ./b c.h:2 a.cu:1]"]);
    }

    #[test]
    fn nvccs_details_and_caret_are_read() {
        let log = "c.h(10): error: no operator\n            operand types are: a = b\n    a = 2;\n      ^\n          detected during instantiation of \"f\" at line 4 of c.cu\n";
        assert_eq!(read(log), ["c.h:10 no operator\noperand types are: a = b [c.cu:4]"]);
        assert_eq!(super::errors(log)[0].main.place.clone().unwrap().snippet, Some(("    a ".into(), "= 2;".into())));
    }

    #[test]
    fn each_linker_is_read() {
        let log = "/usr/bin/ld: a.o: in function `main':\na.c:(.text+0x5): undefined reference to `f(int)'\n/usr/bin/ld: /s/b.c:7: undefined reference to `g'\n\
            /usr/bin/ld: cannot find -lnpp: No such file\ncollect2: error: ld returned 1 exit status\nld.lld: error: undefined symbol: h\n\
            nvlink error   : Undefined reference to '_Z1kv' in 'a.o'\nmake: *** [all] Error 1\n";
        let texts = [
            "- undefined reference to `f(int)' []",
            "/s/b.c:7 undefined reference to `g' []",
            "- cannot find -lnpp: No such file []",
            "- undefined symbol: h []",
            "- Undefined reference to '_Z1kv' in 'a.o' []",
        ];
        assert_eq!(read(log), texts);
    }
}
