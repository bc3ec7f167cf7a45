//! Writes out the right side of a rule.

use super::*;

pub(super) fn transcribe(
    pieces: &[Piece],
    captures: &Captures,
    call: Span,
    mark: Mark,
) -> Result<TokenStream> {
    // The definition may be in another file than the function, whose lines errors give.
    let at_the_call = |mut token: TokenTree| {
        token.set_span(token.span().located_at(call));
        token
    };
    let mut tokens = TokenStream::new();
    for (at, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Token(TokenTree::Ident(name))
                if hygiene::may_be_local(name, &pieces[..at], &pieces[at + 1..]) =>
            {
                tokens.extend([at_the_call(hygiene::marked(name, mark).into())]);
            }
            Piece::Token(token) => tokens.extend([at_the_call(token.clone())]),
            Piece::Group(delimiter, inner) => {
                let mut group = Group::new(*delimiter, transcribe(inner, captures, call, mark)?);
                group.set_span(call);
                tokens.extend([TokenTree::from(group)]);
            }
            Piece::Variable(name, _) => match captures.iter().find(|(own, _)| name == own) {
                Some((_, Capture::One(matched))) => tokens.extend(matched.clone()),
                _ => {
                    return Err(Error::new(
                        call,
                        format!("a shader cannot tell what `${name}` is"),
                    ));
                }
            },
            Piece::Repetition(inner, separator, _) => {
                for (round, captures) in rounds(inner, captures).iter().enumerate() {
                    tokens.extend(separator.iter().filter(|_| round > 0).cloned().map(at_the_call));
                    tokens.extend(transcribe(inner, captures, call, mark)?);
                }
            }
        }
    }
    Ok(tokens)
}

/// What the variables of a repetition are in each of its rounds.
fn rounds(pieces: &[Piece], captures: &Captures) -> Vec<Captures> {
    let names = variables(pieces);
    let used = || captures.iter().filter(|(name, _)| names.contains(name));
    let counts = used().filter_map(|(_, capture)| match capture {
        Capture::Repeated(all) => Some(all.len()),
        Capture::One(_) => None,
    });
    let in_round = |round: usize| {
        let each = used().map(|(name, capture)| match capture {
            Capture::Repeated(all) => (name.clone(), all[round].clone()),
            Capture::One(_) => (name.clone(), capture.clone()),
        });
        each.collect()
    };
    (0..counts.min().unwrap_or(0)).map(in_round).collect()
}
