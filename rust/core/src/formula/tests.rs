use proptest::prelude::*;

use super::*;

struct Constants(usize);

impl Resolve for Constants {
    type Variable = f64;
    const LOOKUPS: &[&str] = &["length"];
    const COLLECTIONS: &[&str] = &["statuses"];

    fn nesting(&mut self) -> &mut usize {
        &mut self.0
    }

    fn name(&mut self, path: &[&str]) -> Result<Expression<f64>, SyntaxError> {
        match path {
            ["zero"] => Ok(Expression::Variable(0.0)),
            ["stacks"] | ["力量"] => Ok(Expression::Variable(4.0)),
            ["statuses", "iron-skin" | "iron skin", "stacks"] => Ok(Expression::Variable(7.0)),
            _ => Err(SyntaxError::new("unknown")),
        }
    }

    fn lookup(&mut self, _: &str, arguments: &[Reference]) -> Result<Expression<f64>, SyntaxError> {
        Ok(Expression::Number(arguments[0][0].len().into()))
    }
}

fn value(text: &str) -> Result<f64, String> {
    let expression = parse(text, &mut Constants(0)).map_err(|error| error.message)?;
    expression.evaluate(&|value| Ok(Magnitude::new(*value))).map(Magnitude::get).map_err(|fault| fault.message)
}

#[test]
fn operators_and_functions_follow_ordinary_arithmetic() {
    for (text, expected) in [
        ("2 + 3 * 4", 14.0),
        ("(2 + 3) * 4", 20.0),
        ("10 - 3 - 2", 5.0),
        ("150 % 100 / 100", 0.5),
        ("200 % 100 / 100", 0.0),
        ("150.5 % 100 / 100", 0.505),
        ("-150 % 100", -50.0),
        ("stacks * 0.25", 1.0),
        ("1 < 2 && 2 <= 2 && 3 > 2 && !(1 >= 2) && 1 != 2 && 2 == 2", 1.0),
        ("0 || -1", 0.0),
        ("1 || 0 && 0", 1.0),
        ("min(3, 1, 2) + max(3, 5) + clamp(9, 0, 4) + clamp(-1, 0, 4)", 10.0),
        ("floor(-1.5) + ceil(1.2) + abs(-3) + sqrt(16) + POW(2, 3)", 15.0),
        ("round(2.5) + round(3.5)", 6.0),
        ("if(zero, 1 / zero, 7) + (zero && 1 / zero)", 7.0),
        ("1.5e2 + .5", 150.5),
        ("力量-stacks", 0.0),
        ("statuses.iron-skin.stacks-statuses.'iron skin'.stacks", 0.0),
        ("length(\"a.b\")", 3.0),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn faults_name_their_cause() {
    for (text, cause) in [
        ("150 % 0", "divided by zero"),
        ("10 / zero", "divided by zero"),
        ("stacks ^ 2", "pow(a, b), at character 8"),
        ("sqrt(-1)", "not a finite number"),
        ("5e15 * 2", "past 9,007,199,254,740,992"),
        ("1e309", "not a finite number"),
        ("", "expected a number"),
        ("(1", "expected `)`"),
        ("1 2", "expected an operator"),
        ("min(1)", "two or more"),
        ("clamp(1, 2)", "takes 3 arguments, not 2"),
        ("flor(1)", "no function `flor`"),
        (&"(".repeat(1000), "at most 64"),
        (&"1+".repeat(1000), "at most 128"),
    ] {
        let message = value(text).unwrap_err();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

proptest! {
    #[test]
    fn any_text_gives_a_finite_number_or_an_error(text in "([-+*/%()!<>=&|,.'\" 0-9e力]|stacks|min|if){0,24}") {
        prop_assert!(value(&text).map_or(true, f64::is_finite));
    }
}
