//! A rule's formula, taken apart into what is done to what.

use std::iter::Peekable;

use crate::xlsx::formula::{Reference, Term, terms};

/// A formula of more tokens than this is not worked out, which also bounds how deep it nests.
const MOST_TOKENS: usize = 400;
/// The operators, from the loosest to the tightest. Within each, the longer spellings come first.
const OPERATORS: [&[&str]; 4] = [&["<>", "<=", ">=", "=", "<", ">"], &["&"], &["+", "-"], &["*", "/"]];
const PUNCTUATION: [&str; 3] = ["(", ")", ","];

#[derive(Debug, Clone)]
pub enum Expression {
    Number(f64),
    Text(String),
    /// With the name of its sheet, if it gives one.
    Cells(Option<String>, Reference),
    /// A defined name.
    Name(String),
    /// A function in capitals, or an operator, and what it is given.
    Call(String, Vec<Expression>),
}

enum ExpressionToken {
    Operand(Expression),
    Function(String),
    Sign(&'static str),
}

impl Expression {
    /// `None` if it has anything that we do not know, such as an array or a table's column.
    pub fn parse(formula: &str) -> Option<Self> {
        let tokens = tokens(formula)?;
        if tokens.len() > MOST_TOKENS {
            return None;
        }
        let mut parser = ExpressionParser(tokens.into_iter().peekable());
        let whole = parser.joined(0)?;
        parser.0.next().is_none().then_some(whole)
    }
}

fn tokens(formula: &str) -> Option<Vec<ExpressionToken>> {
    let mut tokens = Vec::new();
    let mut done = 0;
    for (span, term) in terms(formula) {
        let has_sheet = matches!(term, Term::Cells(Some(_), _));
        let between = &formula[done..span.start];
        add_signs(if has_sheet { without_sheet(between)? } else { between }, &mut tokens)?;
        done = span.end;
        tokens.push(match term {
            Term::Cells(sheet, cells) => ExpressionToken::Operand(Expression::Cells(sheet, cells)),
            Term::Function(name) => ExpressionToken::Function(name.to_ascii_uppercase()),
            Term::Name(name) if name.len() == span.len() => ExpressionToken::Operand(named(name)),
            Term::Name(_) | Term::Column => return None,
        });
    }
    add_signs(&formula[done..], &mut tokens)?;
    Some(tokens)
}

fn named(name: &str) -> Expression {
    let capitals = name.to_ascii_uppercase();
    match name.parse() {
        Ok(number) if !name.starts_with(char::is_alphabetic) => Expression::Number(number),
        _ if capitals == "TRUE" || capitals == "FALSE" => Expression::Call(capitals, Vec::new()),
        _ => Expression::Name(name.to_owned()),
    }
}

/// The text before the `Map!` or `'Old map'!` that it ends with.
fn without_sheet(text: &str) -> Option<&str> {
    let mut text = text.strip_suffix('!')?;
    if !text.ends_with('\'') {
        return Some(text.trim_end_matches(|c: char| c.is_alphanumeric() || "_.".contains(c)));
    }
    // A doubled apostrophe in the name looks like the end of one quotation and the start of the next.
    while let Some(inside) = text.strip_suffix('\'') {
        text = &inside[..inside.rfind('\'')?];
    }
    Some(text)
}

/// Adds the operators, brackets and strings that stand between two terms.
fn add_signs(text: &str, tokens: &mut Vec<ExpressionToken>) -> Option<()> {
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        if rest.starts_with('"') {
            let mut parts = Vec::new();
            while let Some(opened) = rest.strip_prefix('"') {
                let (part, after) = opened.split_once('"')?;
                parts.push(part);
                rest = after;
            }
            tokens.push(ExpressionToken::Operand(Expression::Text(parts.join("\""))));
        } else {
            let sign = OPERATORS.into_iter().flatten().chain(&PUNCTUATION).find(|sign| rest.starts_with(**sign))?;
            tokens.push(ExpressionToken::Sign(sign));
            rest = &rest[sign.len()..];
        }
        rest = rest.trim_start();
    }
    Some(())
}

struct ExpressionParser(Peekable<std::vec::IntoIter<ExpressionToken>>);

impl ExpressionParser {
    /// Takes the next token if it is one of these signs.
    fn sign(&mut self, signs: &[&str]) -> Option<&'static str> {
        let &ExpressionToken::Sign(sign) = self.0.peek()? else { return None };
        self.0.next_if(|_| signs.contains(&sign)).map(|_| sign)
    }

    /// Operands that are joined by operators of this tightness, or tighter.
    fn joined(&mut self, tightness: usize) -> Option<Expression> {
        let Some(operators) = OPERATORS.get(tightness) else { return self.operand() };
        let mut left = self.joined(tightness + 1)?;
        while let Some(operator) = self.sign(operators) {
            left = Expression::Call(operator.to_owned(), vec![left, self.joined(tightness + 1)?]);
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Expression> {
        match self.0.next()? {
            ExpressionToken::Operand(operand) => Some(operand),
            ExpressionToken::Sign(sign @ ("-" | "+")) => {
                Some(Expression::Call(sign.to_owned(), vec![Expression::Number(0.0), self.operand()?]))
            }
            ExpressionToken::Sign("(") => {
                let inside = self.joined(0)?;
                self.sign(&[")"])?;
                Some(inside)
            }
            ExpressionToken::Sign(_) => None,
            ExpressionToken::Function(name) => {
                self.sign(&["("])?;
                let mut arguments = Vec::new();
                while self.sign(&[")"]).is_none() {
                    if !arguments.is_empty() {
                        self.sign(&[","])?;
                    }
                    arguments.push(self.joined(0)?);
                }
                Some(Expression::Call(name, arguments))
            }
        }
    }
}
