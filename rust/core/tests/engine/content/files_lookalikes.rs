//! Names as input methods, macOS and web pages hand them over.

use cardwright_core::Content;
use cardwright_core::package::MemoryFiles;

use crate::content_support::open;

const DISGUISE: &str = "differs in an invisible character, in width or in how an accent is encoded";
const TWINS: [(&str, &str); 3] = [("ｂｒａｖｅ", "brave"), ("e\u{301}lan", "élan"), ("bra\u{200b}ve", "brave")];

#[track_caller]
fn only_problem(files: &[(&str, String)]) -> String {
    let content = open(files);
    let [problem] = content.problems() else { panic!("{:#?}", content.problems()) };
    problem.to_string()
}

#[test]
fn a_tag_that_only_looks_like_another_is_warned_of_whichever_comes_first() {
    let cased = [("Brave", "brave", "letter case counts")];
    for (odd, usual, cause) in TWINS.map(|(odd, usual)| (odd, usual, DISGUISE)).into_iter().chain(cased) {
        for [first, second] in [[odd, usual], [usual, odd]] {
            let cards = format!(r#"{{ "a": {{ "tags": ["{first}"] }}, "b": {{ "tags": ["{second}"] }} }}"#);
            let problem = only_problem(&[("cards.json", cards)]);
            assert!(problem.contains("warning[lookalike_tag]") && problem.contains(cause), "{problem}");
        }
    }
}

#[test]
fn an_id_that_only_looks_like_another_is_refused_with_the_difference() {
    for (odd, usual) in TWINS {
        let statuses = ("status-effects.json", format!(r#"{{ "{usual}": {{}} }}"#));
        let problem =
            only_problem(&[statuses, ("entities.json", format!(r#"{{ "a": {{ "statuses": {{ "{odd}": 1 }} }} }}"#))]);
        assert!(problem.contains(DISGUISE) && problem.ends_with(&format!("did you mean `{usual}`?")), "{problem}");
        let content = open(&[("cards.json", format!(r#"{{ "{usual}": {{}} }}"#))]);
        assert!(content.describe_card(odd).unwrap_err().message.contains(DISGUISE));
    }
}

#[test]
fn an_empty_file_and_a_manifest_that_notepad_renamed_are_named_as_such() {
    assert!(only_problem(&[("cards.json", " // later\r\n".to_owned())]).contains("the file is empty"));
    for name in ["Package.json", "package.json.txt"] {
        let content = Content::open(&MemoryFiles::new([(format!("game/{name}"), "{}")]), "game");
        assert!(content.problems()[0].message.ends_with(&format!("rename `{name}`")));
    }
}
