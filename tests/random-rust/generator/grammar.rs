//! The forms of a random function. A template is Rust with these holes, between spaces:
//!
//! | Hole | Becomes |
//! | --- | --- |
//! | `$t`, `?t` | An expression of type `t`; one that writes nothing and does not jump |
//! | `#t`, `&t` | A place to write; one that stays borrowed to the end of the template |
//! | `@t`, `@@t`, `@*t` | A new name: plain, mutable, or of a `&mut` |
//! | `@=` | The last new name again |
//! | `[for`, `[loop`, `[block` | A label, for jumps with no value or with a `T` |
//! | `[t` | Nothing, but a closure that gives a `t` follows |
//! | `!`, `~` | Nothing, but the names and jumps before it start to count; they end |
//! | `%`, `^` | Statements; a jump |
//! | `:t`, `fn:t` | The type's name; an earlier function that gives one |
//! | `one\|other` | Either |
//! | `try` | `?`, where that returns an `Option` |
//!
//! A type is a letter of [`TYPES`], `T` for the type being made, or `X` for one more.

pub struct Type {
    pub letter: char,
    pub name: &'static str,
    /// Values made of the function's parameters and of constants.
    pub leaves: &'static [&'static str],
    pub forms: &'static [&'static str],
}

pub const TYPES: &[Type] = &[
    Type {
        letter: 'i',
        name: "i32",
        leaves: &["first", "0_i32|1_i32|7_i32|(-3_i32)|i32::MIN|i32::MAX|TABLE[1]"],
        forms: &[
            "( $i +|-|*|&|^ $i )",
            "( $i | $i )",
            "( $i + $i * $i )",
            "( $i <<|>> $u )",
            "( $i /|% ( $i & 7 | 1 ) )",
            "( -|! ( $i ))",
            "$i .min|.max|.wrapping_sub|.saturating_add|.saturating_sub ( $i )",
            "$i .rem_euclid|.div_euclid (( $i & 15) + 1)",
            "$i .signum()|.wrapping_abs()",
            "(( $u ) as i32)",
            "i32::from( $b )",
            "((( $i %100) as f32 * 0.25) .round()|.floor()|.trunc()|.abs() as i32)",
            "$v .x|.y|.max_element()|.element_sum()",
            "$v .dot( $v )",
            "$a [( $u %3) as usize]",
            "$t .0",
            "$s .count",
            "$o .unwrap_or( $i )",
            "$o try",
            "$e .area()",
            "bump(&mut &i , $i )",
            "&s .advance( $i )",
            "{ $a }.iter().sum::<i32>()",
            "{ $a }.iter().copied().fold( $i , [i | @i , @i | ! $i )",
            "{ $a }.iter().rev().enumerate().map( [i |(_, & @i )| ! $i ).sum::<i32>()",
            "(0..( $i & 3)).map( [i | @i | ! $i ).sum::<i32>()",
            "$w .count|.at.x|.weight()|.shape.area()",
            "({ let whole = $w ; count_of(&whole) })",
            "(*{ $w }).count",
            "&w .advance( $i )",
            "({ $i }).heavier( $i )",
            "$a .weight()|.heavier(3)",
            "({ $s }).heavier( $i )",
            "({ let whole = $w ; let part: &State = &whole; part.count })",
            "({ let mut items = $a .into_iter(); header(&mut items) - items.sum::<i32>() })",
            "({ let mut items = ( $i ..= $i ).take(4); items.any( [b | @i | ! $b ); header(&mut items) })",
            "({ let mut pair = ( $a .into_iter(), $i ); pair.0.all( [b | @i | ! $b ); pair.0.sum::<i32>() + pair.1 })",
            "({ let mut calls = 0; $a .into_iter().map( |item| { calls += 1; item * calls }) .skip(1)|.step_by(2)|.rev()|.take(2) .sum::<i32>() + calls })",
        ],
    },
    Type {
        letter: 'u',
        name: "u32",
        leaves: &["second", "0_u32|2_u32|33_u32|u32::MAX|4_000_000_001_u32"],
        forms: &[
            "( $u +|-|*|&|^|<<|>> $u )",
            "( $u /|% ( $u | 1 ) )",
            "(( $i ) as u32)",
            "$u .count_ones()|.leading_zeros()|.reverse_bits()|.swap_bytes()",
            "$u .rotate_left|.abs_diff|.min ( $u )",
            "$X .digest()",
            "({ $a }.iter().filter( [b |&& @i | ! $b ).count() as u32)",
            "(( $z ) as u32)",
            "$z .count_ones()|.leading_zeros()|.trailing_zeros()",
            "( $u ..=u32::MAX) .take(3)|.rev().take(2)|.step_by(1<<30) .fold( $u , [u | @u , @u | ! $u )",
            "{ $a }.iter().zip(0..=u32::MAX).map( |(item,at)| *item as u32 + at).sum::<u32>()",
        ],
    },
    Type {
        letter: 'z',
        name: "usize",
        leaves: &[
            "( second as usize )",
            "( first as usize )",
            "0_usize|3_usize|48_000_usize|(1_usize<<40)|usize::MAX",
        ],
        forms: &[
            "( $z +|-|*|&|^ $z )",
            "( $z /|% ( $z | 1 ) )",
            "( $z <<|>> $u )",
            "( $z <<|>>|/|%|* 8|33 )",
            "(! $z )",
            "(( $u ) as usize)",
            "(( $i ) as usize)",
            "$z .min|.max|.saturating_sub|.saturating_add|.abs_diff ( $z )",
            "(( $z as f32) as usize)",
            "( $z .. $z ) .len()|.skip(2).len()|.step_by(3).len()",
            "{ $a }.iter().position( [b |& @i | ! $b ) ~ .unwrap_or( $z )",
            "({ $a })[ $z %3..].len()",
        ],
    },
    Type {
        letter: 'w',
        name: "Wrapper",
        leaves: &["(Wrapper { count: first, state: START })"],
        forms: &[
            "(Wrapper { count: $i , state: $s })",
            "$w .clone()",
            "duplicate(&{ $w })",
            "duplicate(&Some( $w )).unwrap()",
            "duplicate(&Parcel( $w , $b )).0",
            "[ $w , $w ].iter().cloned().fold( $w , [w | @w , @w | ! $w )",
        ],
    },
    Type {
        letter: 'b',
        name: "bool",
        leaves: &["(first<5)|(second%2==0)|(second>6)|true|false"],
        forms: &[
            "( $i <|<=|==|!=|> $i )",
            "( $u <|>= $u )",
            "( $b && $b )",
            "( $b || $b )",
            "( $b &|^|== $b )",
            "(! $b )",
            "({ $X } ==|!= $X )",
            "matches!( $e , Shape::Dot | Shape::Line(1..))",
            "matches!( $o , Some( @i ) if ! ?b )",
            "$o .is_some_and( [b | @i | ! $b )",
            "{ $a }.iter() .any|.all ( [b |& @i | ! $b )",
            "(-4..9).contains(&{ $i })",
            "( $z <|<=|==|> $z )",
            "(Some( $X ) ==|!= Some( $X ))",
            "({ let one = $w ; Some(one) == Some(Wrapper { count: one.count + 360 * ( $i & 1), ..one }) })",
            "same(( $w , $X ), ( $w , $X ))",
            "(Parcel( $w , $b ) ==|!= Parcel( $w , $b ))",
        ],
    },
    Type {
        letter: 'v',
        name: "IVec2",
        leaves: &["ivec2(first,3)|IVec2::NEG_ONE"],
        forms: &[
            "ivec2( $i , $i )",
            "( $v +|-|* $v )",
            "( $v * $i )",
            "$v .yx()",
            "$s .at",
            "$v .min( $v )",
        ],
    },
    Type {
        letter: 'a',
        name: "[i32; 3]",
        leaves: &["[first,1,-2]|TABLE"],
        forms: &[
            "[ $i , $i , $i ]",
            "[ $i ; 3]",
            "$a .map( [i | @i | ! $i )",
            "$a .clone()",
            "core::array::from_fn::<i32, 3, _>( [i |at| ! at as i32 + $i )",
        ],
    },
    Type {
        letter: 't',
        name: "(i32, bool)",
        leaves: &["(first,true)|(4_i32,second>2)"],
        forms: &["( $i , $b )", "$o .zip(Some( $b )).unwrap_or( $t )"],
    },
    Type {
        letter: 'o',
        name: "Option<i32>",
        leaves: &["Some(first)|None::<i32>"],
        forms: &[
            "Some( $i )",
            "$b .then( [i || ! $i )",
            "$b .then_some( $i )",
            "$o .map( [i | @i | ! $i )",
            "$o .and_then( [o | @i | ! $o )",
            "$o .filter( [b |& @i | ! $b )",
            "$o .or( $o )",
            "$i .checked_add|.checked_div ( $i )",
            "{ $a }.get(( $u %5) as usize).copied()",
            "{ $a }.iter().copied().find( [b |& @i | ! $b )",
            "{ $a }.get( $z ).copied()",
            "({ let mut items = $a .into_iter(); items.next(); items.next() })",
            "({ let mut items = $a .into_iter().filter( [b |& @i | ! ?b ); items.next(); items.next() })",
            "(i32::MIN..= $i ) .next()|.rev().next()",
            "({ let mut pockets = Pockets([ $o , $o ]); if let Some(ref mut held) = pockets[ $b ] { *held += 9; } pockets[true] })",
        ],
    },
    Type {
        letter: 'e',
        name: "Shape",
        leaves: &["Shape::Dot|Shape::Line(first)"],
        forms: &["Shape::Line( $i )", "(Shape::Box { is_open: $b , size: $v })", "$s .shape"],
    },
    Type {
        letter: 's',
        name: "State",
        leaves: &["START"],
        forms: &[
            "(State { shape: $e , count: $i , at: $v })",
            "(State { count: $i , .. $s })",
            "({ $s } + $i )",
        ],
    },
];

/// Expressions of any type.
pub const ANY: &[&str] = &[
    "(if $b { $T } else { $T })",
    "(if $b { % $T } else if ~ $b { % ^ } else { ~ $T })",
    "({ % $T })",
    "({ % $T })",
    "(if let Some( @i ) = $o { ! $T } else { ~ $T })",
    "(if let Shape::Line( @i ) = $e && ! $b { $T } else { ~ $T })",
    "(match $i { 0 | 7 => $T , @i @ ..0 => ! $T , ~ @i if ! ?b => $T , ~ _ => $T })",
    "(match $u %4 { 0 => $T , 1 | 2 => { % $T } ~ _ => ^ })",
    "(match $e { Shape::Dot => $T , Shape::Line( @i ) => ! $T , ~ Shape::Box { size: @v , is_open: @b } => ! $T })",
    "(match ( $o , $b ) { (Some(1..=7), true) | (None, false) => $T , (Some( @i ), _) if ! ?b => $T , ~ _ => $T })",
    "(match $a { [0, .., @i ] | [ @= , 1, _] => ! $T , ~ [_, @i , @i ] => ! $T })",
    "(match $s { State { shape: Shape::Line( @i ), count: 0.., .. } => ! $T , ~ State { at: @v , .. } => ! $T })",
    "( [block { ! % if $b { ^ ; } $T })",
    "({ let mut left = $u %3; [loop loop { ! if left == 0 { break $T ; } left -= 1; % } })",
    "({ let (p, q) = ( $X , $X ); let mut f = [T | @X : :X | -> :T { ! % $T }; f(p); f(q) })",
    "twice( $T , [T | @T | ! $T )",
    "either( $b , $T , $T )",
    "core::mem::replace(&mut &T , $T )",
    "fn:T ( $i , $u , &mut #s )",
];

/// What they bind lasts to the end of the block.
pub const BINDINGS: &[&str] = &[
    "let @X = $X ; !",
    "let @@X : :X = $X ; !",
    "let ( @@i , @b ) = $t ; !",
    "let [ @i , _, @@i ] = $a ; !",
    "let State { count: @i , at: @@v , .. } = $s ; !",
    "let Some( @i ) = $o else { ^ }; !",
];

pub const STATEMENTS: &[&str] = &[
    "#X = $X ;",
    "#X = $X ;",
    "#i +=|-=|*=|^= $i ;",
    "#u +=|^=|>>= $u ;",
    "&v +=|*= $v ;",
    "#a [( $u %3) as usize] =|+= $i ;",
    "( #i , #b ) = $t ;",
    "_ = $X ;",
    "#u ^= $X .digest();",
    "core::mem::swap(&mut &X , &mut &X );",
    "{ let @*X = &mut &X ; ! % }",
    "if let Some( @*i ) = &mut &o { ! % }",
    "match &e { Shape::Line(ref mut @*i ) => { ! % } ~ Shape::Box { size: ref mut @*v , .. } => { ! % } _ => {} }",
    "&a .reverse()|.swap(0,2)|[1..].fill(first) ;",
    "if $b { % }",
    "if $b { % ^ ; }",
    "if $b { % } else { ~ % }",
    "[for for @u in 0..( $u %4) { ! % }",
    "[for for @i in (-1..=( $i & 3)) .rev()|.step_by(2) { ! % }",
    "[for for @i in $a { ! % }",
    "[for for @*i in &a .iter_mut() { ! % }",
    "[for for (& @i , @i ) in { $a }.iter().zip( $a ) .skip(1)|.take(2) { ! % }",
    "{ let mut left = 3; [for while left > 0 && $b { ! left -= 1; % } }",
    "{ let mut left = $u %4; [for while let Some( @u ) = left.checked_sub(1) { ! left -= 1; % } }",
    "#z +=|-=|*=|^= $z ;",
    "#a [ $z %3] =|+= $i ;",
    "&w .at.y ^= $i ;",
    "{ let _guard = Guard { total: &mut &i , by: $i }; % }",
    "{ let _guard = Guard { total: &mut &i , by: $i }; if $b { % ^ ; } }",
    "[for for @z in ( $z .. $z ).take(3) { ! % }",
    "[for for @u in ( $u ..= $u ) .take(2)|.rev().take(2) { ! % }",
    "{ let mut items = $a .into_iter(); [for for @i in &mut items { ! % } ~ #i ^= items.sum::<i32>(); }",
];

/// The parts of each type that can be written: the whole, the part's type, and how to get there.
pub const PARTS: &[(char, char, &str)] = &[
    ('v', 'i', ".y"),
    ('a', 'i', "[1]"),
    ('a', 'i', "[second as usize % 3]"),
    ('t', 'i', ".0"),
    ('t', 'b', ".1"),
    ('s', 'i', ".count"),
    ('s', 'i', ".at.x"),
    ('s', 'v', ".at"),
    ('s', 'e', ".shape"),
    ('w', 'i', ".count"),
    ('w', 'i', ".at.y"),
    ('w', 'e', ".shape"),
    ('w', 's', ".state"),
];

/// Few, so that they shadow each other.
pub const NAMES: &[&str] =
    &["a", "b", "c", "value", "sample", "input", "größe", "r#loop", "x_", "gl_x", "min", "result"];
