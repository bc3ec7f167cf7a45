//! Fills the holes of templates, so that the result passes rustc.

use crate::grammar::*;
use fastrand::Rng;

#[derive(Clone)]
pub struct Variable {
    pub name: &'static str,
    pub ty: char,
    pub is_mutable: bool,
    pub is_reference: bool,
}

/// What can be used at some point.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// Templates.
    pub jumps: Vec<String>,
    /// The functions that there are to call, each with its result.
    pub functions: Vec<(String, char)>,
}

pub fn type_of(letter: char) -> &'static Type {
    TYPES.iter().find(|ty| ty.letter == letter).unwrap()
}

pub struct Expander(pub Rng);

impl Expander {
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.0.usize(..options.len())].clone()
    }

    pub fn any_type(&mut self) -> char {
        self.pick(&TYPES.iter().map(|ty| ty.letter).chain(['i', 'i']).collect::<Vec<_>>())
    }

    /// A variable or a part of one, with the variable's name.
    fn place(
        &mut self,
        scope: &Scope,
        ty: char,
        is_written: bool,
    ) -> Option<(String, &'static str)> {
        let usable = scope.variables.iter().filter(|variable| variable.is_mutable || !is_written);
        let places = usable.flat_map(|&Variable { name, ty: whole, is_reference, .. }| {
            let root = if is_reference { format!("(*{name})") } else { name.into() };
            let parts = PARTS.iter().copied().chain([(whole, whole, ""); 2]);
            parts
                .filter(move |part| (part.0, part.1) == (whole, ty))
                .map(move |part| (format!("{root}{}", part.2), name))
        });
        self.0.choice(places.collect::<Vec<_>>())
    }

    pub fn expression(&mut self, scope: &Scope, ty: char, depth: u32) -> String {
        loop {
            let templates = match self.0.u8(..8) {
                0..=2 if depth > 0 => type_of(ty).forms,
                3 | 4 if depth > 0 => ANY,
                7 => type_of(ty).leaves,
                _ => match self.place(scope, ty, false) {
                    Some(place) => return place.0,
                    None => continue,
                },
            };
            let template = self.pick(templates);
            if let Some(text) =
                self.expand(template, &mut scope.clone(), ty, depth.saturating_sub(1))
            {
                return text;
            }
        }
    }

    pub fn statements(&mut self, scope: &mut Scope, count: usize, depth: u32) -> String {
        let statement = |_| {
            let (is_binding, mut inner) = (self.0.u8(..4) == 0, scope.clone());
            let template = self.pick(if is_binding { BINDINGS } else { STATEMENTS });
            let text = self.expand(template, &mut inner, 'i', depth)?;
            if is_binding {
                *scope = inner;
            }
            Some(text + "\n")
        };
        (0..count).filter_map(statement).collect()
    }

    /// `None` if something that the template needs is not there.
    fn expand(
        &mut self,
        template: &str,
        scope: &mut Scope,
        made: char,
        depth: u32,
    ) -> Option<String> {
        let (mut start, other, label) =
            (scope.clone(), self.any_type(), format!("'l{}", self.0.u32(..)));
        let (mut names, mut jumps) = (Vec::<Variable>::new(), None);
        let mut text = String::new();
        for token in template.split(' ') {
            let (sigil, last) = token.split_at(token.len() - 1);
            let ty = match last.parse().unwrap() {
                'T' => made,
                'X' => other,
                letter => letter,
            };
            let is_type = TYPES.iter().any(|known| known.letter == ty);
            text += " ";
            text += &match (token, sigil) {
                (_, "$") if is_type => self.expression(scope, ty, depth),
                (_, "?") if is_type => {
                    let frozen = scope
                        .variables
                        .iter()
                        .map(|variable| Variable { is_mutable: false, ..*variable });
                    self.expression(
                        &Scope { variables: frozen.collect(), ..Scope::default() },
                        ty,
                        depth,
                    )
                }
                (_, "#" | "&") if is_type => {
                    let (place, name) = self.place(scope, ty, true)?;
                    for scope in [&mut *scope, &mut start].into_iter().filter(|_| sigil == "&") {
                        scope.variables.retain(|variable| variable.name != name);
                    }
                    place
                }
                (_, "@" | "@@" | "@*") if is_type => {
                    let free =
                        NAMES.iter().filter(|&&name| names.iter().all(|new| new.name != name));
                    let name = *self.pick(&free.collect::<Vec<_>>());
                    names.push(Variable {
                        name,
                        ty,
                        is_mutable: sigil != "@",
                        is_reference: sigil == "@*",
                    });
                    format!("{}{name}", if sigil == "@@" { "mut " } else { "" })
                }
                ("@=", _) => names.last()?.name.into(),
                ("[for" | "[loop" | "[block", _) => {
                    // One with no label is not allowed in a loop's condition, or in a labelled block.
                    scope.jumps.retain(|jump| jump.contains(' '));
                    let own = match token {
                        "[for" => vec!["break|continue".into(), format!("break|continue {label}")],
                        _ => vec![format!("break {label} ${made}")],
                    };
                    jumps = Some([scope.jumps.clone(), own].concat());
                    format!("{label}:")
                }
                (_, "[") if is_type => {
                    jumps = Some(vec![format!("return ${ty}")]);
                    continue;
                }
                ("!", _) => {
                    scope.variables.retain(|old| names.iter().all(|new| new.name != old.name));
                    scope.variables.append(&mut names);
                    scope.jumps = jumps.take().unwrap_or(scope.jumps.clone());
                    continue;
                }
                ("~", _) => {
                    scope.clone_from(&start);
                    continue;
                }
                ("%", _) if depth == 0 => {
                    self.expand("#i += $i ;", scope, made, 0).unwrap_or_default()
                }
                ("%", _) => {
                    let count = self.0.usize(1..3);
                    self.statements(scope, count, depth - 1)
                }
                ("^", _) => {
                    let jump = self.0.choice(&scope.jumps)?.clone();
                    self.expand(&jump, &mut scope.clone(), made, depth)?
                }
                (_, ":") if is_type => type_of(ty).name.into(),
                (_, "fn:") => {
                    let fitting = scope.functions.iter().filter(|function| function.1 == ty);
                    self.0.choice(fitting.collect::<Vec<_>>())?.0.clone()
                }
                ("try", _) => scope.jumps.contains(&"return $o".into()).then_some("?")?.into(),
                _ if token.split('|').all(|option| !option.is_empty()) => {
                    self.pick(&token.split('|').collect::<Vec<_>>()).into()
                }
                _ => token.into(),
            };
        }
        Some(text)
    }
}
