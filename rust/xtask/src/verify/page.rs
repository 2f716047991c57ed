//! Reads a tutorial as steps: see "Tutorials" in `docs/development.md`.

use anyhow::{Result, bail, ensure};

#[derive(Debug, PartialEq)]
pub(super) enum Step {
    /// Adds text to a file of the project.
    Write {
        file: String,
        text: String,
    },
    Run {
        words: Vec<String>,
        prints: String,
    },
}

/// Every block must be a step, so that none goes untested.
pub(super) fn steps(page: &str) -> Result<Vec<Step>> {
    let (mut lines, mut steps, mut before) = (page.lines().zip(1..), Vec::new(), "");
    while let Some((line, number)) = lines.next() {
        let Some(language) = line.strip_prefix("```") else {
            before = if line.is_empty() { before } else { line };
            continue;
        };
        let block = lines.by_ref().map(|(line, _)| line).take_while(|line| *line != "```");
        let text: String = block.flat_map(|line| [line, "\n"]).collect();
        let named = std::mem::take(&mut before).strip_suffix("`:").and_then(|start| start.rsplit_once("`res://"));
        match (language, named, steps.last_mut()) {
            ("sh", ..) => steps.extend(text.lines().filter(|line| !line.trim().is_empty()).map(|line| Step::Run {
                words: line.split_whitespace().map(str::to_owned).collect(),
                prints: String::new(),
            })),
            ("text", _, Some(Step::Run { prints, .. })) => *prints = text,
            (_, Some((_, file)), _) => steps.push(Step::Write { file: file.to_owned(), text }),
            _ => bail!("the block at line {number} is no command, no command's output and no named file"),
        }
    }
    Ok(steps)
}

pub(super) fn expect(shown: &str, output: &str) -> Result<()> {
    ensure!(output.contains(shown), "the page shows\n{shown}but the output is\n{output}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "Save `res://a/b.gd`:\n\n```gdscript\npass\n```\n\n```sh\ngodot -v\n```\n\n```text\n4\n```\n";

    #[test]
    fn blocks_are_files_commands_and_their_output() {
        let write = Step::Write { file: "a/b.gd".to_owned(), text: "pass\n".to_owned() };
        let run = Step::Run { words: vec!["godot".to_owned(), "-v".to_owned()], prints: "4\n".to_owned() };
        assert_eq!(steps(PAGE).unwrap(), [write, run]);
    }

    #[test]
    fn a_block_that_nothing_would_test_is_refused() {
        assert!(steps(&PAGE.replace("`:", "`.")).unwrap_err().to_string().contains("line 3"));
        assert!(steps(&PAGE.replace("```sh", "```bash")).unwrap_err().to_string().contains("line 7"));
    }
}
