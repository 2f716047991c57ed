//! Plants faults in a throwaway project, and requires the GDScript checks to fail on each for the right reason.

use std::fs;
use std::time::Duration;

use anyhow::Result;

use super::tally::Tally;
use super::{gdscript, runner};
use crate::files;
use crate::godot::{self, Flavour, Project};

const HANG_TIMEOUT: Duration = Duration::from_secs(1);
const TEST_FILE: &str = "tests/nested/test_planted.gd";

enum Plant {
    /// The lines of a test method, which start on line 3.
    Test(&'static [&'static str]),
    /// The same, run with a short timeout.
    Hang(&'static [&'static str]),
    /// A whole test file.
    TestFile(&'static str),
    /// A path outside the tests, and that file's text.
    Source(&'static str, &'static str),
    Nothing,
}

use Plant::{Hang, Nothing, Source, Test, TestFile};

const PASS: &str = "assert_true(true)";
const NEXT_FRAME: &str = "await get_tree().process_frame";
const PANIC: &str = "CombatPlantedPanic.trigger()";
const UNTYPED: &str = "has no static type";

/// Each fault's title, what is planted, and what the report must say.
const FAULTS: &[(&str, Plant, &[&str])] = &[
    ("a failed assertion", Test(&[PASS, "assert_eq(1 + 1, 3)"]), &["test_planted.gd:4: expected 3, got 2"]),
    ("a failed assertion after an await", Test(&[PASS, NEXT_FRAME, "fail('late')"]), &["gd:5: failed (late)"]),
    (
        "each kind of failed assertion",
        Test(&[
            "assert_true(1)",
            "assert_false(true)",
            "assert_ne('a', &'a')",
            "assert_null(self)",
            "assert_not_null(null)",
            "assert_near(NAN, 1.0)",
            "assert_contains([1], 2)",
        ]),
        &[
            "gd:3: expected",
            "gd:4: expected",
            "gd:5: expected",
            "gd:6: expected",
            "gd:7: expected",
            "gd:8: expected",
            "gd:9: expected",
        ],
    ),
    ("a test that asserts nothing", Test(&["pass"]), &["asserts nothing"]),
    ("a file without tests", TestFile("extends 'res://tests/support/case.gd'\n"), &["has no test_* method"]),
    ("a file with the wrong base", TestFile("extends RefCounted\nfunc test_it():\n\tpass\n"), &["must extend"]),
    (
        "a test that cannot be called",
        TestFile("extends 'res://tests/support/case.gd'\nfunc test_it(_argument):\n\tassert_true(true)\n"),
        &["test_it: SCRIPT ERROR", "argument"],
    ),
    ("a project without tests", Nothing, &["found no tests"]),
    ("a script error", Test(&[PASS, "var nothing = null", "nothing.go()"]), &["gd:5: script error", "'go'"]),
    ("a script error after an await", Test(&[PASS, NEXT_FRAME, "var no = null", "no.go()"]), &["gd:6: script error"]),
    ("a parse error", Test(&[PASS, "var = 1"]), &["Parse Error", "test_planted.gd:4"]),
    ("a pushed error", Test(&[PASS, "push_error('oops')"]), &["gd:4: unexpected error: oops"]),
    ("an expected error that never comes", Test(&["expect_error('oops')"]), &["\"oops\", but none came"]),
    (
        "a second error after the expected one",
        Test(&["expect_error('oops')", "push_error('oops 1')", "push_error('oops 2')"]),
        &["unexpected error: oops 2"],
    ),
    ("a Rust panic", Test(&[PASS, PANIC]), &["Rust panic", "planted_panic.rs", "planted in the extension"]),
    ("a Rust panic declared as expected", Test(&["expect_error('planted')", PANIC]), &["Rust panic"]),
    ("a leaked node", Test(&[PASS, "Node.new()"]), &["leaked 1 node"]),
    ("a leaked cycle", Test(&[PASS, "var a = RefCounted.new()", "a.set_meta('a', a)"]), &["leaked at exit"]),
    ("an endless loop", Hang(&[PASS, "while true: pass"]), &["test_it: Godot hung"]),
    ("an endless await", Hang(&[PASS, "await renamed"]), &["test_it: Godot hung"]),
    ("an early quit", Test(&[PASS, "get_tree().quit()", "await renamed"]), &["quit before the tests ended"]),
    ("an untyped variable in a game", Source("demo/loose.gd", "var health = 1\n"), &[UNTYPED, "demo/loose.gd:1"]),
    (
        "an untyped parameter in the addon",
        Source("addons/cardwright/loose.gd", "func heal(amount) -> void:\n\tprint(amount)\n"),
        &[UNTYPED, "cardwright/loose.gd:1"],
    ),
    (
        "an untyped script built into a resource",
        Source(
            "loose.tres",
            "[gd_resource type=\"Resource\" format=3]\n[sub_resource type=\"GDScript\" id=\"1\"]\n\
             script/source = \"extends Resource\nvar health = 1\"\n[resource]\nscript = SubResource(\"1\")\n",
        ),
        &[UNTYPED, "loose.tres"],
    ),
];

pub(super) fn test(filter: &str, tally: &mut Tally) -> Result<()> {
    let faults: Vec<_> = FAULTS.iter().filter(|(title, ..)| title.contains(filter)).collect();
    if faults.is_empty() {
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let project =
        Project::bare(folder.path(), godot::FOR_TESTS, Flavour { planted_panic: true, ..Flavour::default() })?;

    // Without these, checks that failed on everything could look right.
    let mut problems = report(&project, &Test(&[PASS]))?;
    problems.extend(report(&project, &Source("addons/cardwright/sound.gd", "var health: int = 1\n"))?);
    tally.record("accepts a sound test and a typed script", &problems);

    for (title, plant, reasons) in faults {
        let report = report(&project, plant)?.join("\n");
        let missing = reasons.iter().find(|reason| !report.contains(**reason));
        let problem = missing.map(|reason| format!("the report lacks {reason:?}:\n{report}"));
        tally.record(&format!("catches {title}"), problem.as_slice());
    }
    Ok(())
}

/// The problems that the real checks report while `plant` is in the project.
fn report(project: &Project, plant: &Plant) -> Result<Vec<String>> {
    let (path, text) = match plant {
        Test(lines) | Hang(lines) => {
            (TEST_FILE, format!("extends 'res://tests/support/case.gd'\nfunc test_it():\n\t{}\n", lines.join("\n\t")))
        }
        TestFile(text) => (TEST_FILE, (*text).to_owned()),
        Source(path, text) => (*path, (*text).to_owned()),
        Nothing => ("tests/helper.gd", String::new()),
    };
    let path = project.folder().join(path);
    files::write(&path, &text)?;
    let problems = match plant {
        Source(..) => gdscript::typed(project).map(|()| Vec::new()),
        Hang(_) => run_tests(project, HANG_TIMEOUT),
        _ => run_tests(project, runner::TEST_TIMEOUT),
    };
    fs::remove_file(path)?;
    Ok(problems.unwrap_or_else(|error| vec![format!("{error:#}")]))
}

fn run_tests(project: &Project, timeout: Duration) -> Result<Vec<String>> {
    let mut problems = Vec::new();
    for file in runner::discover(project)? {
        for outcome in runner::run_file(project, &file, "", timeout)? {
            problems.extend(outcome.problems.iter().map(|problem| format!("{}: {problem}", outcome.title)));
        }
    }
    Ok(problems)
}
